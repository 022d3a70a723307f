import pytest

from wearable_vo2.errors import InputError
from wearable_vo2.measures import HEIGHT, WEIGHT


@pytest.mark.parametrize(
    ("measure", "typed", "value"),
    [
        (WEIGHT, "72", 72),
        (WEIGHT, " 72,5 KG ", 72.5),
        (WEIGHT, "165lb", 74.84),
        (HEIGHT, "1.80 m", 180),
        (HEIGHT, "5'11\"", 180.34),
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
