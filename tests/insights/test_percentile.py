import pytest
from hypothesis import given
from hypothesis import strategies as st

from wearable_vo2.errors import InputError
from wearable_vo2.insights.percentile import standing


@pytest.mark.parametrize(
    ("vo2max", "sex", "age", "sport", "words"),
    [
        (38.6, "male", 35, "running", "50th percentile"),
        (37.5, "female", 45, "running", "90th percentile"),
        (21.7, "male", 55, "cycling", "25th percentile"),
        (18.1, "female", 65, "cycling", "75th percentile"),
        (42.0, "male", 30, "running", "50th percentile"),  # halfway between two decades' medians
        (39.2, "male", 35, "running", "52nd percentile"),
        (25.8, "male", 35, "running", "12th percentile"),
        (70.0, "male", 35, "running", "top 5%"),
        (10.0, "female", 35, "running", "bottom 5%"),
    ],
)
def test_percentiles_are_those_of_the_friend_tables(vo2max, sex, age, sport, words):
    assert standing(vo2max, sex, age, sport).percentile_words == words


@pytest.mark.parametrize(("vo2max", "words"), [(34.8, "45"), (32.1, "50"), (60, "25 or under"), (15, "85 or over")])
def test_fitness_age_is_where_the_value_is_the_median(vo2max, words):
    assert standing(vo2max, "male", 60).fitness_age_words == words


@pytest.mark.parametrize(("sex", "age"), [(None, 40), ("male", None), ("male", 15), ("female", 95)])
def test_nobody_is_ranked_without_a_reference(sex, age):
    assert standing(45, sex, age) is None


@pytest.mark.parametrize(
    ("vo2max", "sex", "sport", "cause"),
    [(45, "x", "running", "sex must"), (45, "male", "rowing", "not a sport"), (float("nan"), "male", "running", "nan")],
)
def test_bad_input_is_named(vo2max, sex, sport, cause):
    with pytest.raises(InputError, match=cause):
        standing(vo2max, sex, 40, sport)


@given(
    st.floats(8, 90),
    st.floats(0, 10),
    st.sampled_from(["male", "female"]),
    st.floats(20, 89),
    st.sampled_from(["running", "cycling"]),
)
def test_fitter_never_ranks_lower_or_older(vo2max, gain, sex, age, sport):
    before, after = standing(vo2max, sex, age, sport), standing(vo2max + gain, sex, age, sport)
    assert after.percentile >= before.percentile
    assert after.fitness_age <= before.fitness_age
