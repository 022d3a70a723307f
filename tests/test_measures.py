import pytest

from wearable_vo2.errors import InputError
from wearable_vo2.measures import DISTANCE, HEIGHT, WEIGHT, parse_distance_m


@pytest.mark.parametrize(
    ("measure", "typed", "value"),
    [
        (WEIGHT, "72", 72),
        (WEIGHT, " 72,5 KG ", 72.5),
        (WEIGHT, "165lb", 74.84),
        (WEIGHT, "165 pounds", 74.84),
        (WEIGHT, "11 st 11", 74.84),
        (HEIGHT, "1.80", 180),
        (HEIGHT, "1.80 m", 180),
        (HEIGHT, "5'11\"", 180.34),
        (HEIGHT, "1m80", 180),
        (HEIGHT, "6ft", 182.88),
        (HEIGHT, "71 in", 180.34),
    ],
)
def test_values_are_read_as_people_type_them(measure, typed, value):
    assert measure.parse(typed) == pytest.approx(value, abs=0.01)


@pytest.mark.parametrize("typed", ["", "nan", "72 ?", "72 cm", "-72", "7200"])
def test_anything_else_is_refused_by_name(typed):
    with pytest.raises(InputError, match="weight"):
        WEIGHT.parse(typed)


@pytest.mark.parametrize(
    ("measure", "typed", "value"),
    [
        (WEIGHT, "165", 74.84),
        (WEIGHT, "72 kg", 72),
        (HEIGHT, "71", 180.34),
        (HEIGHT, "180", 180),
        (DISTANCE, "10", 16.09),
    ],
)
def test_with_imperial_units_a_bare_number_is_imperial(measure, typed, value):
    assert measure.parse_in(typed, "imperial") == pytest.approx(value, abs=0.01)


def test_a_weight_that_no_adult_has_in_pounds_needs_its_unit():
    with pytest.raises(InputError, match="72 could be either unit") as raised:
        WEIGHT.parse_in("72", "imperial")
    assert raised.value.code == "ambiguous_unit"


@pytest.mark.parametrize("units", ["metric", "imperial"])
@pytest.mark.parametrize("typed", ["5k", "5 km", "5000", "5,000 m", "5,0 K"])
def test_every_spelling_of_a_distance(typed, units):
    assert parse_distance_m(typed, units) == 5000
