"""The public lab tables that the model is fitted on."""

from pathlib import Path
from typing import NamedTuple

import pandas as pd

from wearable_vo2.research.cohort import fingerprint, read_cohort

SUBMAXIMAL_SHARE_OF_HR_MAX = (0.65, 0.88)  # where steady training happens
HIGHEST_CREDIBLE_NHANES_VO2MAX = 75  # its values are extrapolated from walking, and some run past 130
_FILES = {
    "the Dublin table": "dublin_stages.csv",
    "the ordinary ramps": "ordinary/ramps.csv",
    "the Illinois table": "illinois.csv",
    "the NHANES table": "nhanes.csv",
}


class Lab(NamedTuple):
    dublin: pd.DataFrame  # trained runners and cyclists, measured VO2max; a row for each stage
    ramps: pd.DataFrame  # ordinary adults on a cycle, measured VO2max; a row for each stage
    illinois: pd.DataFrame  # general adults, measured VO2max
    nhanes: pd.DataFrame  # general adults with resting heart rate and two walking stages, estimated VO2max


def submaximal(stages: pd.DataFrame) -> pd.DataFrame:
    return stages[(stages.hr / stages.hr_max).between(*SUBMAXIMAL_SHARE_OF_HR_MAX)]


def read_lab(data: Path) -> Lab:
    dublin, ramps, illinois, nhanes = (
        pd.read_csv(path).assign(bmi=lambda table: table.weight_kg / (table.height_cm / 100) ** 2)
        for path in _paths(data).values()
    )
    nhanes = nhanes.rename(columns={"vo2max_estimated": "vo2max"})
    return Lab(
        dublin,
        ramps.assign(person=ramps.id),
        illinois.dropna(subset="bmi").assign(person=illinois.id),
        nhanes[nhanes.vo2max <= HIGHEST_CREDIBLE_NHANES_VO2MAX].dropna(subset="bmi").assign(person=nhanes.id),
    )


def walks(nhanes: pd.DataFrame) -> pd.DataFrame:
    """A row for each of NHANES's stages."""
    names = ("speed_kmh", "grade_pct", "hr")
    stages = [nhanes.rename(columns={f"stage{number}_{name}": name for name in names}) for number in (1, 2)]
    return pd.concat(stages, ignore_index=True).dropna(subset=list(names)).assign(sport="walking")


def fingerprints(data: Path) -> dict[str, str]:
    """Of each table's tests, so that `validate` can recognise them."""
    records = {title: read_cohort(path).records for title, path in _paths(data).items()}
    return {title: " ".join(sorted(set(map(fingerprint, tests)))) for title, tests in records.items()}


def _paths(data: Path) -> dict[str, Path]:
    folder = data / "lab" if (data / "lab").is_dir() else data
    return {title: folder / name for title, name in _FILES.items()}
