"""Fit the shipped coefficients from the lab tables in DATA, and validate them with folds grouped by person.

usage: python scripts/fit_model.py DATA [--write]

Without --write it only says whether the fit reproduces `wearable_vo2/method/level.json`.
"""

import argparse
import json
import sys
from pathlib import Path

from fitting.cross_validation import cross_validated, scores
from fitting.fit import fit
from fitting.lab import read_lab

from wearable_vo2.method.level import FILE


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path, help="the folder that holds lab/, or lab/ itself")
    parser.add_argument("--write", action="store_true", help="replace the shipped coefficients")
    arguments = parser.parse_args()
    try:
        lab = read_lab(arguments.data)
    except OSError as error:
        sys.exit(f"{error.filename}: {error.strerror}")

    fitted = fit(lab)
    print(json.dumps(fitted, indent=2))
    print("\nCross-validated, in folds grouped by person:")
    for sport, tests in cross_validated(lab, "stages").groupby("sport"):
        print(f"{sport}: " + ", ".join(f"{name} {value:.3g}" for name, value in scores(tests).items()))

    if arguments.write:
        Path(FILE).write_text(json.dumps(fitted, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")
    same = json.loads(Path(FILE).read_bytes()) == fitted
    print("\nThis is the shipped model." if same else "\nThis differs from the shipped model; --write replaces it.")
    return 0 if same else 1


if __name__ == "__main__":
    sys.exit(main())
