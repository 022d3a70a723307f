"""Measure the shipped method on the lab tables and athletes' archives in DATA, and write docs/accuracy.md."""

import argparse
import sys
from collections.abc import Mapping
from pathlib import Path

import jinja2
from fitting import field_results
from fitting.archives import read_archives
from fitting.lab import read_lab
from fitting.lab_results import lab_sections, markdown

DOCS = Path(__file__).parent.parent / "docs"
TEMPLATE = Path(__file__).parent / "fitting" / "accuracy.md.jinja"


def page(data: Path, lab: Mapping[str, str], splits: int = 40, seeds: int = 20) -> str:
    archives = list(read_archives(data))
    tables = {
        "noise": field_results.noise_table(archives, splits),
        "faults": field_results.fault_table(archives),
        "scenarios": field_results.scenario_table(seeds),
        "corrections": field_results.correction_table(archives, max(splits // 4, 1)),
        "watch": field_results.watch_table(data, archives),
    }
    runners = tables["noise"].dropna()
    template = jinja2.Template(
        TEMPLATE.read_text("utf-8"), undefined=jinja2.StrictUndefined, keep_trailing_newline=True
    )
    return template.render(
        {name: markdown(table) for name, table in tables.items()},
        lab=lab,
        splits=splits,
        seeds=seeds,
        steadier={peer: (runners[peer] / runners["Noise %"]).median() for peer in ("Runalyze", "Plain ratio")},
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds lab/, athletes/ and long/")
    data = parser.parse_args().data
    try:
        (DOCS / "accuracy.md").write_text(page(data, lab_sections(read_lab(data), DOCS / "images")), "utf-8")
    except OSError as error:
        sys.exit(f"{error.filename}: {error.strerror}")


if __name__ == "__main__":
    main()
