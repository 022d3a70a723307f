"""The watch, heart-rate sensor and power meter that a FIT file lists."""

from functools import lru_cache
from typing import NamedTuple

from wearable_vo2.readers.fit.messages import FitFile, Row
from wearable_vo2.readers.fit.profile import DeviceInfo, FileId
from wearable_vo2.readers.sensors import GARMIN, Sensors, maker_named, short_hash, watch_numbered
from wearable_vo2.workout import HrSensor

_STRAP, _METER, _TRAINER, _WRIST = "strap", "power meter", "trainer", "wrist"
_BLUETOOTH, _BUILT_IN = 3, 5
# A device's type means one thing on ANT+, another on Bluetooth and a third inside the watch.
_ANT_KINDS: dict[int | None, str] = {120: _STRAP, 11: _METER, 17: _TRAINER}
_KINDS: dict[int | None, dict[int | None, str]] = {
    _BLUETOOTH: {**_ANT_KINDS, 1: _STRAP, 2: _METER, 7: _TRAINER},
    _BUILT_IN: {10: _WRIST},
}
_WATCH_FIELDS = FileId.MANUFACTURER, FileId.PRODUCT, FileId.SERIAL
_LISTED_FIELDS = DeviceInfo.SOURCE, DeviceInfo.TYPE, DeviceInfo.MANUFACTURER, DeviceInfo.SERIAL, DeviceInfo.ANT_NUMBER


class _Listing(NamedTuple):
    source: int | None
    type: int | None
    maker: int | None
    serial: int | None
    ant_number: int | None


def read_sensors(file: FitFile) -> Sensors:
    watch = next(iter(file.rows(FileId.NUMBER, _WATCH_FIELDS)), (None, None, None))
    name = file.first_text(FileId.NUMBER, FileId.PRODUCT_NAME)
    if not name and file.first(DeviceInfo.NUMBER, DeviceInfo.INDEX) == 0:
        name = file.first_text(DeviceInfo.NUMBER, DeviceInfo.PRODUCT_NAME)
    return _sensors(watch, name, tuple(dict.fromkeys(file.rows(DeviceInfo.NUMBER, _LISTED_FIELDS))))


@lru_cache(maxsize=64)  # one athlete's files list the same few devices
def _sensors(watch_row: Row, name: str, rows: tuple[Row, ...]) -> Sensors:
    maker, product, serial = watch_row
    listed: dict[str | None, list[_Listing]] = {}
    for listing in map(_Listing._make, rows):
        listed.setdefault(_KINDS.get(listing.source, _ANT_KINDS).get(listing.type), []).append(listing)
    name = name if any(map(str.isalpha, name)) else ""  # Magene puts the unit's own number there
    watch = watch_numbered(maker, product, name)
    # A name can outlive a change of hardware, as the product's number does not.
    watch_id = short_hash(serial) or (f"model {product}" if name and product else "")
    return Sensors(watch, watch_id if watch else "", _hr_sensor(listed, maker), _power_meter(listed))


def _hr_sensor(listed: dict[str | None, list[_Listing]], maker: int | None) -> HrSensor:
    """A watch prefers a strap to its own sensor. Newer Garmins list every strap, but not always that sensor."""
    if _STRAP in listed:
        return "strap"
    lists_all = maker == GARMIN and any(listing.source == _BUILT_IN for listing in listed.get(None, ()))
    return "wrist" if _WRIST in listed or lists_all else ""


def _power_meter(listed: dict[str | None, list[_Listing]]) -> str:
    """Where both are paired, the meter gives the power, unless it is only the trainer on its other channel."""
    meter, trainer = (_identity(listed.get(kind, [])) for kind in (_METER, _TRAINER))
    if _TRAINER in listed and (_METER not in listed or (meter == trainer and any(meter))):
        return f"{trainer[0]} {_TRAINER} {trainer[1]}".strip()
    return f"{meter[0]} {_METER} {meter[1]}".strip() if _METER in listed else ""


def _identity(listings: list[_Listing]) -> tuple[str, str]:
    """Maker and hashed serial. A sensor is listed as soon as it is heard, and again once it has said what it is."""
    maker = next((listing.maker for listing in listings if listing.maker), None)
    numbers = [listing.serial for listing in listings] + [listing.ant_number for listing in listings]
    return maker_named(maker), next(filter(None, map(short_hash, numbers)), "")
