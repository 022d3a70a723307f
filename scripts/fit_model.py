"""Fit the shipped coefficients from the lab tables in DATA, and validate them with folds grouped by person.

usage: python scripts/fit_model.py DATA [--write]

Without --write it only says whether the fit reproduces `wearable_vo2/method/level.json`.
"""

import argparse
import json
import sys
from pathlib import Path

from fitting.cross_validation import EXERCISE_COLUMNS, predictions, scores, without_people
from fitting.fit import fit
from fitting.lab import fingerprints, read_lab

from wearable_vo2.method.level import FILE
from wearable_vo2.research.predictors import FINGERPRINTS_FILE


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
    print(json.dumps(fitted, indent=2), "\n\nCross-validated, in folds grouped by person:")
    for table in ("dublin", "ramps"):
        for sport, tests in predictions(list(without_people(lab, table)), EXERCISE_COLUMNS).groupby("sport"):
            print(f"{table}, {sport}: " + ", ".join(f"{name} {value:.3g}" for name, value in scores(tests).items()))

    if arguments.write:
        for path, document in ((FILE, fitted), (FINGERPRINTS_FILE, fingerprints(arguments.data))):
            path.write_text(json.dumps(document, indent=2) + "\n", encoding="utf-8")
    same = json.loads(FILE.read_bytes()) == fitted
    print("\nThis is the shipped model." if same else "\nThis differs from the shipped model; --write replaces it.")
    return 0 if same else 1


if __name__ == "__main__":
    sys.exit(main())
