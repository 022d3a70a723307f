"""The watch, heart-rate sensor and power meter that a FIT file lists."""

from wearable_vo2.readers.fit.messages import FitFile, Message
from wearable_vo2.readers.fit.profile import DeviceInfo, FileId
from wearable_vo2.readers.sensors import GARMIN, Sensors, maker_named, short_hash, watch_numbered
from wearable_vo2.workout import HrSensor

_STRAP, _METER, _TRAINER, _WRIST = "strap", "power meter", "trainer", "wrist"
_BLUETOOTH, _BUILT_IN = 3, 5
# A device's type means one thing on ANT+, another on Bluetooth and a third inside the watch.
_ANT_KINDS: dict[float | None, str] = {120: _STRAP, 11: _METER, 17: _TRAINER}
_KINDS: dict[float | None, dict[float | None, str]] = {
    _BLUETOOTH: {**_ANT_KINDS, 1: _STRAP, 2: _METER, 7: _TRAINER},
    _BUILT_IN: {10: _WRIST},
}


def read_sensors(file: FitFile) -> Sensors:
    listed: dict[str | None, list[Message]] = {}
    for device in file.messages(DeviceInfo.NUMBER):
        kind = _KINDS.get(device.get(DeviceInfo.SOURCE), _ANT_KINDS).get(device.get(DeviceInfo.TYPE))
        listed.setdefault(kind, []).append(device)
    maker = _whole(file.first(FileId.NUMBER, FileId.MANUFACTURER))
    product = _whole(file.first(FileId.NUMBER, FileId.PRODUCT))
    name = file.first_text(FileId.NUMBER, FileId.PRODUCT_NAME)
    own = next((device for device in listed.get(None, ()) if device.get(DeviceInfo.INDEX) == 0), None)
    if own and own.get(DeviceInfo.MANUFACTURER) == maker:
        name = name or own.text(DeviceInfo.PRODUCT_NAME)
    name = name if any(map(str.isalpha, name)) else ""  # Magene puts the unit's own number there
    watch = watch_numbered(maker or 0, product, name)
    serial = short_hash(_whole(file.first(FileId.NUMBER, FileId.SERIAL)))
    lists_all = maker == GARMIN and own is not None and own.get(DeviceInfo.SOURCE) == _BUILT_IN
    # A name can outlive a change of hardware, as the product's number does not.
    watch_id = serial or (f"model {product}" if name and product else "")
    return Sensors(watch, watch_id if watch else "", _hr_sensor(listed, lists_all), _power_meter(listed))


def _hr_sensor(listed: dict[str | None, list[Message]], lists_all: bool) -> HrSensor:
    """A watch prefers a strap to its own sensor. Newer Garmins list every strap, but not always that sensor."""
    if _STRAP in listed:
        return "strap"
    return "wrist" if _WRIST in listed or lists_all else ""


def _power_meter(listed: dict[str | None, list[Message]]) -> str:
    """Where both are paired, the meter gives the power, unless it is only the trainer on its other channel."""
    meter, trainer = (_identity(listed.get(kind, [])) for kind in (_METER, _TRAINER))
    if _TRAINER in listed and (_METER not in listed or (meter == trainer and any(meter))):
        return f"{trainer[0]} {_TRAINER} {trainer[1]}".strip()
    return f"{meter[0]} {_METER} {meter[1]}".strip() if _METER in listed else ""


def _identity(listings: list[Message]) -> tuple[str, str]:
    """Maker and hashed serial. A sensor is listed as soon as it is heard, and again once it has said what it is."""
    maker, serial, ant_number = (
        next(filter(None, (_whole(listing.get(field)) for listing in reversed(listings))), None)
        for field in (DeviceInfo.MANUFACTURER, DeviceInfo.SERIAL, DeviceInfo.ANT_NUMBER)
    )
    return maker_named(maker), short_hash(serial) or short_hash(ant_number)


def _whole(number: float | None) -> int | None:
    return None if number is None else int(number)
