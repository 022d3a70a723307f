"""Exports and formats that cannot be used. Each gets one line that says what to do, and is not searched."""

from wearable_vo2.sources.source import Source, comparable, file_name, glance_at

# By a part of the path.
_EXPORTS = {
    "takeout/fitbit": "a Fitbit export",
    "takeout/google health": "a Fitbit export",
    "myfitbitdata": "a Fitbit export",
    "com.samsung.": "a Samsung Health export",
    "physiological_cycles.csv": "a Whoop export",
}
_FORMATS = {".kmz": "a KMZ map", ".kml": "a KML map", ".sml": "Suunto's own format"}
_SUUNTO_MARKS = (b'"DeviceLog"', b"suunto/sml")
_MOST_GLANCES = 20


def claim(files: list[Source]) -> list[Source]:
    for sign, what in _EXPORTS.items():
        if own := [file for file in files if file.kind == "unknown" and sign in comparable(file.name)]:
            first = own[0]
            root = comparable(first.name).partition(sign)[0]
            usable = any(file.kind == "workout" and comparable(file.name).startswith(root + sign) for file in files)
            if not first.named and (folder := first.name[: len(root)].rstrip("/\\")):
                first = first._replace(name=folder)
            files = _without(files, own, [] if usable else [first], what)
    workouts = {_stem(file) for file in files if file.kind == "workout"}
    lone = [file for file in files if file.kind in ("unknown", "zip") and _stem(file) not in workouts]
    for suffix, what in _FORMATS.items():
        own = [file for file in lone if file.name.lower().endswith(suffix)]
        files = _without(files, own, own[:1], what)
    texts = [file for file in lone if file.name.lower().endswith(".json") and not file.problem]
    own = [file for file in texts[:_MOST_GLANCES] if any(map(glance_at(file).__contains__, _SUUNTO_MARKS))]
    return _without(files, own, own[:1], "Suunto's JSON")


def _without(files: list[Source], unusable: list[Source], named: list[Source], what: str) -> list[Source]:
    problem = f"{what}, which cannot be used. Export the workouts from their app as FIT, TCX or GPX"
    names = {file.name for file in unusable}
    return [file for file in files if file.name not in names] + [f._replace(named=True, problem=problem) for f in named]


def _stem(file: Source) -> str:
    return file_name(file.name).partition(".")[0]
