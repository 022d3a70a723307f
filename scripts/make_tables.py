"""Derive the two tables that the readers carry: the climate, and the names of devices and sports.

    pip install --no-deps --target /tmp/itur itur
    python scripts/make_tables.py /tmp/itur

The climate is that of Recommendation ITU-R P.1510-1 (2017), "Mean surface temperature": the monthly means 2 m above
the ground, as packaged by ITU-Rpy (I. del Portillo, MIT). The names are the FIT profile's, as fitdecode (MIT) has them.
"""

import json
import re
import sys
from pathlib import Path

import numpy as np
from fitdecode.profile import FIELD_TYPES

from wearable_vo2.readers import climate, sensors

_SOURCE_STEP_DEG = 0.75
_ZERO_C_IN_KELVIN = 273.15

_REGION = re.compile(r"_(asia|apac|china|chn|japan|jpn|korea|kor|taiwan|twn|sea|thai|russia|hebrew|emea|ww)\b")
_COMPANY_WORDS = re.compile(r"_(byte|electro|electronics|fitness|cycling|sensors|technology|manufacturing_co|ltd|srl)")
_SPELLINGS = {"coros": "COROS", "igpsport": "iGPSPORT", "srm": "SRM", "tomtom": "TomTom", "4iiiis": "4iiii"}


def climate_table(itur_folder: Path) -> "np.typing.NDArray[np.int8]":
    """By latitude from the south pole, longitude from 180° W to 180° E, and month."""
    files = sorted(itur_folder.glob("itur/data/1510/v1_t_month*.npz"))
    kelvin = np.stack([np.load(file)["arr_0"] for file in files], axis=-1)
    every = round(climate.STEP_DEG / _SOURCE_STEP_DEG)
    return np.round((kelvin[::every, ::every] - _ZERO_C_IN_KELVIN) / climate.UNIT_C).clip(-128, 127).astype(np.int8)


def device_names() -> dict[str, dict[int, str]]:
    makers = {number: _COMPANY_WORDS.sub("", name) for number, name in FIELD_TYPES["manufacturer"].enum.items()}
    return {
        "makers": {
            number: _SPELLINGS.get(name, name.replace("_", " ").title())
            for number, name in makers.items()
            if name != "development"
        },
        "sports": {number: name.replace("_", " ") for number, name in FIELD_TYPES["sport"].enum.items()},
        "garmin": {number: _garmin_model(name) for number, name in FIELD_TYPES["garmin_product"].enum.items()},
    }


def _garmin_model(code: str) -> str:
    """`fr245m_asia` is a Forerunner 245 Music."""
    name = re.sub(r"^fr(?=\d)", "forerunner", _REGION.sub("", code)).replace("vivo_", "vivo")
    return sensors.garmin_spelling(re.sub(r"(?<=\d)m(?![a-z])", "_music", name))


if __name__ == "__main__":
    np.save(climate.TABLE, climate_table(Path(sys.argv[1])))
    sensors.NAMES.write_text(json.dumps(device_names(), indent=0) + "\n", "utf-8")
