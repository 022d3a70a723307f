"""The words that Strava translates. One that is not listed defers to the workout's file."""

import re
from functools import cache, lru_cache
from unicodedata import normalize

from wearable_vo2.facts import Sex
from wearable_vo2.sources.source import Labels

# English, Dutch, German, French, Spanish, Italian, Portuguese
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


def letters(text: str) -> str:
    """What is left to compare once case, spacing and accents are set aside."""
    return re.sub("[^a-z]", "", normalize("NFKD", text).lower())


@lru_cache(maxsize=256)
def labels_for_type(activity_type: str) -> Labels:
    """An e-bike's file seldom says so, but many languages name it alike."""
    name = letters(activity_type.partition("(")[0])  # as in "Football (Soccer)"
    return _types().get(name, Labels(assisted=bool(_ELECTRIC.search(name))))


def sex_for(word: str) -> Sex | None:
    return next((sex for sex, words in _SEXES.items() if letters(word) in map(letters, words.split("|"))), None)


@cache
def _types() -> dict[str, Labels]:
    others = {Labels(name.lower()): name for name in _OTHER_SPORTS.split("|")}
    return {letters(name): labels for labels, names in (_TYPES | others).items() for name in names.split("|")}
