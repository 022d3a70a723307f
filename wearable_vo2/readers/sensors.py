"""What recorded a workout, named alike whichever format tells of it."""

import json
import re
import unicodedata
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from fastcrc import crc32

from wearable_vo2.workout import HrSensor

NAMES = Path(__file__).with_name("device_names.json")  # written by `scripts/make_tables.py`
GARMIN = 1  # its number among FIT's manufacturers

_NO_SERIALS = ("", "0", "1", "2147483647", "4294967295")  # what apps write for want of one
_GARMIN_FAMILY = re.compile(
    r"(garmin )?(forerunner|fenix|edge|vivo|venu|epix|instinct|enduro|marq|tactix|descent|quatix|lily)", re.IGNORECASE
)
_WATCH_MAKER = re.compile(
    r"\b(garmin|polar|suunto|coros|amazfit|huawei|wahoo|elemnt|karoo|bryton|igpsport|tomtom|fitbit|watch)\b",
    re.IGNORECASE,
)
# These only pass a file on. A maker's name alone, or with one of these words, is its service and no model of watch.
_SERVICE = re.compile(
    r"^\S*$|\b(app|connect|flow|desktop|export\w*|wearables|health|fitness|training|basecamp)\b|gpx|tcx|http|\.com",
    re.IGNORECASE,
)


class Sensors(NamedTuple):
    """As in a Workout."""

    watch: str = ""
    watch_id: str = ""
    hr_sensor: HrSensor = ""
    power_meter: str = ""


NO_SENSORS = Sensors()


def short_hash(serial: object) -> str:
    """Enough to tell one household's devices apart, and too little to give the serial number back."""
    text = str(serial or "").strip()
    return "" if text in _NO_SERIALS else f"{crc32.iso_hdlc(text.encode(errors='replace')) % 16**5:05x}"


@lru_cache(maxsize=64)
def watch_named(creator: str) -> str:
    """The watch that a GPX or TCX file names as its creator, or "" if that is an app."""
    name = tidy_name(creator).removesuffix(" with barometer").removesuffix(" with Barometer")
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()  # fēnix, vívoactive
    if family := _GARMIN_FAMILY.match(plain):
        return f"Garmin {garmin_spelling(plain[family.start(2) :])}"
    return name if _WATCH_MAKER.search(name) and not _SERVICE.search(name) else ""


def watch_numbered(maker: int | None, product: int | None, product_name: str = "") -> str:
    """The watch that a FIT file gives by its maker's and its product's numbers, and perhaps by name."""
    brand, name = maker_named(maker), tidy_name(product_name)
    if maker == GARMIN and (model := _names()["garmin"].get(str(product))):
        return "" if _SERVICE.search(f"{brand} {model}") else f"{brand} {model}"
    if name:
        return name if name.lower().startswith(brand.lower()) else f"{brand} {name}"
    return f"{brand or 'Device'} {product}" if product else brand


def maker_named(maker: int | None) -> str:
    return _names()["makers"].get(str(maker), "")


def sport_named(number: float) -> str:
    return _names()["sports"].get(f"{number:g}", "other")


def garmin_spelling(model: str) -> str:
    """`fenix6x`, `Fenix 6X` and `FENIX_6x` are one watch."""
    words = re.findall(r"[a-z]+|\d+(?:[a-z]{1,2}(?![a-z]))?", model.lower())
    return " ".join(word.upper() if word[0].isdigit() or word in ("hr", "lte") else word.title() for word in words)


def tidy_name(text: str) -> str:
    return " ".join("".join(filter(str.isprintable, text[:60])).split())


@cache
def _names() -> dict[str, dict[str, str]]:
    return json.loads(NAMES.read_bytes())
