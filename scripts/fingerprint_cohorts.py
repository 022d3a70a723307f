"""Record which tests the shipped model is fitted on, so that `validate` can recognise them.

Usage: python scripts/fingerprint_cohorts.py FOLDER, the folder of lab tables that `fit_model.py` reads.
"""

import json
import sys
from pathlib import Path

from wearable_vo2.research.cohort import fingerprint, read_cohort
from wearable_vo2.research.predictors import FINGERPRINTS_FILE

COHORTS = {"the Dublin table": "dublin_stages", "the Illinois table": "illinois", "the NHANES table": "nhanes"}


def main(folder: Path) -> None:
    records = {title: read_cohort(folder / f"{name}.csv").records for title, name in COHORTS.items()}
    document = {title: " ".join(sorted(set(map(fingerprint, tests)))) for title, tests in records.items()}
    FINGERPRINTS_FILE.write_text(json.dumps(document, indent=2) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
