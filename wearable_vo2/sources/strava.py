"""Strava's bulk export, in any account language, also after a spreadsheet has saved its tables again."""

import csv
import io
import re
from collections.abc import Iterator
from datetime import date
from functools import cache, lru_cache
from itertools import chain, dropwhile
from typing import TYPE_CHECKING, NamedTuple
from unicodedata import normalize

from charset_normalizer import from_bytes

from wearable_vo2.errors import UnreadableError
from wearable_vo2.facts import Facts, Sex, Units
from wearable_vo2.limits import MAX_TEXT_BYTES
from wearable_vo2.measures import KG_PER_LB, WEIGHT
from wearable_vo2.moments import possible_days
from wearable_vo2.sources.source import Labels, Source, cause_of, comparable, content_of, file_name

if TYPE_CHECKING:
    from wearable_vo2.readers import Reading

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_PROFILE_TABLES = ("profile.csv", "general_preferences.csv")
_NOT_WORKOUTS = ("routes/", "media/", "photos/", "clubs/")  # a route is a plan, even where its GPX has times
_FILE = re.compile(r"\s*activities[/\\][^/\\\s]+\.(?:fit|gpx|tcx)(?:\.gz)?\s*", re.IGNORECASE)
_NUMBER = re.compile(r"([-−(]?)(\d+(?:[.,]\d+)?(?:[eE][-+]?\d\d?)?)(-?)\s*\D{0,8}")  # perhaps with a unit
_USUAL_FILE_COLUMNS = range(9, 14)
_WIDTHS_OF_2020 = (62, 65)  # from the file column on
_COLDEST_C, _HOTTEST_C = -50, 55
_UNITS: dict[str, Units] = {"metri": "metric", "imperi": "imperial", "kg": "metric", "lb": "imperial"}
_WEIGHT_NAMES = "Weight|Gewicht|Poids|Peso"

# A word that is not listed defers to the file. English, Dutch, German, French, Spanish, Italian, Portuguese
_TYPES = {
    Labels("running"): "Run|Trail Run|Hardloopsessie|Hardlopen|Trailrun|Lauf|Laufen|Traillauf|Course à pied|Trail"
    "|Carrera|Carrera de montaña|Corsa|Corrida",
    Labels("running", indoor=True): "Virtual Run|Virtuele hardloopsessie|Virtueller Lauf|Course à pied virtuelle"
    "|Course virtuelle|Carrera virtual|Corsa virtuale|Corrida virtual",
    Labels("cycling"): "Ride|Gravel Ride|Mountain Bike Ride|Fietsrit|Radfahrt|Vélo|Sortie vélo|Bicicleta|Ciclismo"
    "|Pedalada",
    Labels("cycling", indoor=True): "Virtual Ride|Virtuele fietsrit|Virtuelle Radfahrt|Vélo virtuel|Bicicleta virtual"
    "|Pedalata virtuale|Pedalada virtual",
    Labels("cycling", assisted=True): "E-Bike Ride|E-Mountain Bike Ride|E-bikerit|E-fietsrit"
    "|Elektrische fietsrit|E-Bike-Fahrt|E-Bike-Radfahrt|Vélo électrique"
    "|Bicicleta eléctrica|Pedalada de bicicleta elétrica",
    Labels("walking"): "Walk|Wandeling|Wandelen|Spaziergang|Marche|Caminata|Camminata|Caminhada",
    Labels("hiking"): "Hike|Hiken|Wandern|Wanderung|Randonnée|Senderismo|Escursione|Trilha",
    Labels("swimming"): "Swim|Zwemmen|Schwimmen|Natation|Natación|Nuotata|Natação",
    Labels("training"): "Workout|Weight Training|Training|Krachttraining|Gewichtstraining|Entraînement"
    "|Entrenamiento|Allenamento|Treino",
}
_OTHER_SPORTS = (
    "Alpine Ski|Backcountry Ski|Badminton|Canoe|Canoeing|Crossfit|Elliptical|Golf|Handcycle|HIIT|Ice Skate"
    "|Inline Skate|Kayaking|Kitesurf|Nordic Ski|Padel|Pickleball|Pilates|Racquetball|Rock Climb|Rock Climbing"
    "|Roller Ski|Rowing|Sail|Skateboard|Snowboard|Snowshoe|Soccer|Football|Squash|Stair-Stepper"
    "|Stand Up Paddling|Surfing|Table Tennis|Tennis|Velomobile|Virtual Row|Wheelchair|Windsurf|Yoga"
    "|Basketball|Cricket|Dance|Volleyball|Physical Therapy|High Intensity Interval Training|Sailing|Skateboarding"
    "|Virtual Rowing|Voetbal|Fußball|Fútbol|Calcio|Futebol"
)
_ELECTRIC = re.compile("^e(mtb|mountain)|^el(cykel|sykkel)|ebike|ele[ckt]?tr")
_SEXES: dict[Sex, str] = {
    "male": "Male|M|Man|Mannelijk|Männlich|Mann|Homme|Masculin|Hombre|Masculino|Uomo|Maschio|Homem",
    "female": "Female|F|Woman|Vrouw|Vrouwelijk|Weiblich|Frau|Femme|Féminin|Mujer|Femenino|Donna|Femmina|Mulher"
    "|Feminino",
}


def claim(files: list[Source]) -> list[Source]:
    for table in [file for file in files if file_name(file.name).lower() == "activities.csv" and not file.named]:
        files = _labelled_by(table, files)
    return files


def read(source: Source) -> "Reading":
    """The athlete, as one of the profile tables describes them."""
    from wearable_vo2.readers.reading import Reading, believable  # which a warm run never needs

    rows = _rows(source)
    header = next(rows, [])
    read_row = _profile if file_name(source.name).lower() == "profile.csv" else _preferences
    stated = [facts for row in rows if any(facts := read_row(header, row))]
    return Reading(facts=believable(*stated[:1]), routine=True)


def _labelled_by(table: Source, files: list[Source]) -> list[Source]:
    """Where the table is not Strava's, the files stay as they are."""
    root = table.name.removesuffix(file_name(table.name))
    inside = {file.name: comparable(file.name[len(root) :]) for file in files if file.name.startswith(root)}
    labels: dict[str, Labels] = {}
    problem = ""
    try:
        labels = _labels_by_file(_rows(table))
    except (OSError, UnreadableError) as error:
        if not any(path.startswith("routes/") or path in _PROFILE_TABLES for path in inside.values()):
            return files
        problem = f"{cause_of(error)}, so the sports set in Strava are not applied"

    if missing := len(labels.keys() - set(map(_stem, inside.values()))):
        problem = (
            f"names {len(labels):,} workout files, of which {missing:,} {'is' if missing == 1 else 'are'} missing. "
            "Give the whole archive, or request it from Strava again"
        )

    def marked(file: Source) -> Source:
        path = inside.get(file.name, "")
        if path in _PROFILE_TABLES:
            return file._replace(kind="table", vendor="strava", export=root)
        return file._replace(labels=labels[_stem(path)], export=root) if _stem(path) in labels else file

    problems = [table._replace(named=True, problem=problem)] if problem else []
    return problems + [marked(file) for file in files if not inside.get(file.name, "").startswith(_NOT_WORKOUTS)]


def _stem(name: str) -> str:
    """The same before and after the athlete has gunzipped the file."""
    return comparable(name).removesuffix(".gz")


def _column(header: list[str], names: str) -> int | None:
    """The first that has one of these names, which are separated by `|`. Some names occur twice."""
    wanted = set(map(_letters, names.split("|")))
    return next((position for position, name in enumerate(header) if _letters(name) in wanted), None)


def _rows(table: Source) -> Iterator[list[str]]:
    """The header, and each row that is not empty."""
    if len(content := content_of(table)) > MAX_TEXT_BYTES:
        raise UnreadableError(f"larger than the limit of {MAX_TEXT_BYTES // 10**6} MB for an export's table")
    # Only the header is sure to have no free text in it, so the encoding and the separator are judged there.
    if (decoded := from_bytes(content, steps=1, chunk_size=64, threshold=1, cp_isolation=_ENCODINGS).best()) is None:
        raise UnreadableError("not text")
    text = str(decoded)
    header = re.search(r"(?m)^(?:.*?[,;\t|]){2}.*", text[:20_000])
    try:
        delimiter = csv.Sniffer().sniff(header[0], ",;\t|").delimiter if header else ","
        rows = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
        yield from filter(any, dropwhile(lambda row: sum(map(bool, row)) < 2, rows))  # past any title
    except csv.Error as error:
        raise UnreadableError(f"not valid CSV ({error})") from None


def _cell(row: list[str], column: int | None) -> str:
    return row[column].strip() if column is not None and column < len(row) else ""


def _number(text: str) -> float | None:
    """With a decimal point or comma. No column that is read has thousands."""
    match = _NUMBER.fullmatch(normalize("NFKC", text))
    return float(match[2].replace(",", ".")) * (-1 if match[1] or match[3] else 1) if match else None


class _Columns(NamedTuple):
    name: int | None
    type: int | None
    weight: int | None
    watts: int | None
    power_count: int | None
    weather: int | None
    race: int | None


def _labels_by_file(rows: Iterator[list[str]]) -> dict[str, Labels]:
    header = next(rows, [])
    skipped = []
    file = _column(header, "Filename|Bestandsnaam|Dateiname|Nom du fichier")
    while file is None and (row := next(rows, None)):  # in another language, its cells give the column away
        file = next((position for position, text in enumerate(row) if _FILE.fullmatch(text)), None)
        skipped.append(row)
    if file is None:
        raise UnreadableError("no column names the workout files")
    columns = _columns(header, file)
    return {_stem(name): _labels(row, columns) for row in chain(skipped, rows) if "." in (name := _cell(row, file))}


def _columns(header: list[str], file: int) -> _Columns:
    """By name where it is known, and otherwise by place, which is the same in every language and in 2018."""
    by_place = _column(header, "Activity Type") is None and file in _USUAL_FILE_COLUMNS

    # The tables of 2020 lack two columns between the watts and the power count.
    later = file - 2 if len(header) - file in _WIDTHS_OF_2020 else file

    def find(names: str, place: int) -> int | None:
        named = _column(header, names)
        return place if named is None and by_place and place < len(header) else named

    return _Columns(
        name=find("Activity Name", 2),
        type=find("Activity Type|Activiteitstype|Aktivitätsart|Type d'activité", 3),
        weight=find("Athlete Weight|Gewicht sporter|Sportlergewicht|Poids de l'athlète", file + 1),
        watts=find("Average Watts|Gemiddeld wattage", file + 21),
        power_count=find("Power Count|Aantal vermogensgegevens", later + 35),
        weather=find("Weather Temperature|Buitentemperatuur|Wetter: Temperatur", later + 44),
        race=find("Competition", file + 83),
    )


def _labels(row: list[str], columns: _Columns) -> Labels:
    weight_kg, air_c = _number(_cell(row, columns.weight)), _number(_cell(row, columns.weather))
    race = _cell(row, columns.race)
    has_count = columns.power_count is not None and columns.power_count < len(row)
    unmetered = has_count and not re.search("[1-9]", _cell(row, columns.power_count))
    return _labels_for_type(_cell(row, columns.type))._replace(
        name=" ".join(_cell(row, columns.name)[:200].split()),
        estimated_power=unmetered and bool(_number(_cell(row, columns.watts))),
        air_temperature_c=air_c if air_c is not None and _COLDEST_C <= air_c <= _HOTTEST_C else None,
        weight_kg=weight_kg if weight_kg and WEIGHT.is_possible(weight_kg) else None,
        race=bool(_number(race)) or race.lower() == "true",
    )


def _profile(header: list[str], row: list[str]) -> Facts:
    word = _letters(_named_or_placed(header, row, "Sex|Gender|Geslacht|Geschlecht|Sexe|Sexo|Sesso", 4))
    sex = next((sex for sex, words in _SEXES.items() if word in map(_letters, words.split("|"))), None)
    return Facts(sex=sex, weight_kg=_weight_kg(_named_or_placed(header, row, _WEIGHT_NAMES, 6)))


def _preferences(header: list[str], row: list[str]) -> Facts:
    weight = _named_or_placed(header, row, _WEIGHT_NAMES, 1)  # it names its unit even if it is empty
    preference = f"{_named_or_placed(header, row, 'Measurement Preference', 5)} {weight}".lower()
    return Facts(
        units=next((units for word, units in _UNITS.items() if word in preference), None),
        birth_date=_birth_date(_named_or_placed(header, row, "Date of Birth", 0)),
        weight_kg=_weight_kg(weight),
        hr_max_bpm=_number(_named_or_placed(header, row, "Maximum Heartrate|Maximum Heart Rate", 3)) or None,
    )


def _named_or_placed(header: list[str], row: list[str], names: str, place: int) -> str:
    """Places are trusted only in a translated table: an English one that lacks the name lacks the column."""
    column = _column(header, names)
    english = _column(header, "Weight|Sex|Date of Birth") is not None
    return _cell(row, place if column is None and not english else column)


def _weight_kg(text: str) -> float | None:
    weight = _number(text)
    return round(weight * (KG_PER_LB if "lb" in text.lower() else 1), 1) if weight else None


def _birth_date(text: str) -> date | None:
    """Where the month is in doubt the middle of the year stands in, which moves an estimate by under 0.1 %."""
    days = [day for day in possible_days(text) if 1900 < day.year < date.today().year - 5]
    if len({day.year for day in days}) != 1:
        return None
    return days[0] if len(days) == 1 else date(days[0].year, 7, 1)


def _letters(text: str) -> str:
    """What is left to compare once case, spacing and accents are set aside."""
    return re.sub("[^a-z]", "", normalize("NFKD", text).lower())


@lru_cache(maxsize=256)
def _labels_for_type(activity_type: str) -> Labels:
    """An e-bike's file seldom says so, but many languages name it alike."""
    name = _letters(activity_type.partition("(")[0])  # as in "Football (Soccer)"
    return _types().get(name, Labels(assisted=bool(_ELECTRIC.search(name))))


@cache
def _types() -> dict[str, Labels]:
    others = {Labels(name.lower()): name for name in _OTHER_SPORTS.split("|")}
    return {_letters(name): labels for labels, names in (_TYPES | others).items() for name in names.split("|")}
