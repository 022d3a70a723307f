import itertools
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wearable_vo2 import InputError, Method, Person, Stage, predict
from wearable_vo2.research.predict import predict_rows

RUNNER = Person("male", 30, 70, 180, hr_max_bpm=190, hr_rest_bpm=55)
RUN = Stage(hr_bpm=156.25, speed_kmh=12)  # 75 % of the reserve


def stage_for(vo2max, sport, person, reserve=0.75):
    """The stage that someone of this fitness would hold, by the published index."""
    hr_bpm = person.hr_rest_bpm + reserve * (person.hr_max_bpm - person.hr_rest_bpm)
    fitted = Method().level.exercise[sport]
    aged = math.exp(fitted.per_year * (person.age_years - 30))
    cost = vo2max / fitted.scale / aged * math.exp(fitted.per_effort * (reserve**0.5 - 0.75**0.5))
    if sport == "walking":
        return Stage(hr_bpm, speed_kmh=4, grade_pct=((cost - 2.3) / (4 / 0.6) - 1) / 0.18)
    if sport == "running":
        return Stage(hr_bpm, speed_kmh=0.3 * cost)
    return Stage(hr_bpm, power_w=(cost - 3.5) / 10.8 * person.weight_kg)


def width(prediction):
    return prediction.high / prediction.low


def test_a_run_gives_the_value_worked_out_by_hand():
    index, prior = 1.3561 * 40, math.exp(3.8341)
    general = index**0.8 * (prior * math.exp(-0.0038 * (55 - 71.5364))) ** 0.2
    trained = index**0.75 * (prior * math.exp(0.3996)) ** 0.25
    odds = (index / 45) ** 12 * (prior / 40) ** -4
    assert predict(RUNNER, [RUN]).vo2max == pytest.approx(
        general * (trained / general) ** (odds / (1 + odds)), abs=0.01
    )


def test_each_further_input_narrows_the_range():
    nested = [
        predict(Person()),
        predict(Person(age_years=30)),
        predict(Person("male", 30)),
        predict(Person("male", 30, 70, 180)),
        predict(Person("male", 30, 70, 180, hr_rest_bpm=55)),
        predict(RUNNER._replace(hr_max_bpm=None), [RUN]),
        predict(RUNNER, [RUN]),
    ]
    assert all(width(fewer) > width(more) for fewer, more in itertools.pairwise(nested))
    assert [prediction.basis for prediction in nested[3:6]] == ["body measures", "resting heart rate", "running"]


@pytest.mark.parametrize("sport", ["running", "cycling", "walking"])
@pytest.mark.parametrize("sex", ["male", "female"])
def test_the_grid_of_ages_and_fitness_stays_sensible(sport, sex):
    for age in (18, 30, 45, 60, 75, 85):
        person = Person(sex, age, 70, 172, 208 - 0.7 * age, 60)
        truths = [round(predict(person).vo2max * times) for times in (0.7, 0.85, 1, 1.2, 1.4, 1.6)]
        results = {truth: predict(person, [stage_for(truth, sport, person)]) for truth in truths}
        by_exercise = [(truth, result) for truth, result in results.items() if result.basis == sport]
        for (lower, first), (higher, second) in itertools.pairwise(by_exercise):
            assert 0.5 < math.log(second.vo2max / first.vo2max) / math.log(higher / lower) < 1.5
        assert all(result.low < truth < result.high for truth, result in by_exercise)


@pytest.mark.parametrize(
    ("person", "sport", "vo2max"),
    [
        (Person("female", 70, 68, 162, 155, 72), "cycling", 18),
        (Person("male", 68, 82, 176, 155, 70), "cycling", 24),
        (Person("female", 60, 95, 163, 160, 76), "walking", 18),
        (Person("male", 55, 150, 174, 165, 78), "walking", 18),
        (Person("male", 45, 90, 178, 176, 72), "running", 33),
        (Person("male", 25, 65, 178, 195, 45), "running", 72),
        (Person("female", 60, 55, 165, 170, 52, 6), "running", 42),
    ],
)
def test_neither_the_unfit_are_flattered_nor_the_fit_marked_down(person, sport, vo2max):
    result = predict(person, [stage_for(vo2max, sport, person)])
    assert (result.basis, result.vo2max) == (sport, pytest.approx(vo2max, rel=0.06))


def test_training_counts_most_where_the_index_leaves_it_in_doubt():
    def gain(stages):
        idle, keen = (predict(RUNNER._replace(training_h_per_week=hours), stages).vo2max for hours in (0, 8))
        return keen / idle

    unfit, doubtful, elite = (gain([stage_for(vo2max, "running", RUNNER)]) for vo2max in (30, 48, 75))
    assert max(unfit, elite) < 1.01 < 1.05 < doubtful < 1.12 < gain([]) < 1.25


def test_the_range_widens_where_the_tests_thin_out():
    def width_of(age, weight_kg, vo2max, reserve=0.75):
        person = Person("male", age, weight_kg, 175, 170, 70)
        return width(predict(person, [stage_for(vo2max, "walking", person, reserve)]))

    usual = width_of(45, 80, 26)
    assert all(
        width_of(*thin) > 1.03 * usual for thin in [(80, 80, 26), (45, 153, 26), (45, 80, 15), (45, 80, 26, 0.25)]
    )


def test_a_graded_walk_follows_acsms_cost_along_heart_rate_reserve():
    index_alone = Method().changed(
        {f"level.exercise.walking.{kind}.index_weight": 1 for kind in ("general", "trained")}
    )
    cost = 5 / 0.06 * (0.1 + 1.8 * 0.08)
    result = predict(Person("female", 30, hr_max_bpm=190, hr_rest_bpm=70), [Stage(148, 5, None, 8)], method=index_alone)
    assert (result.basis, result.vo2max) == ("walking", pytest.approx(3.5 + cost / 0.65, rel=0.02))


def test_a_brisk_walk_is_told_from_a_jog_by_its_sport_or_its_other_stages():
    brisk = Stage(140, speed_kmh=6.5)
    assert predict(RUNNER, [brisk]).basis == "running"
    assert predict(RUNNER, [brisk], sport="walking").basis == "walking"
    assert predict(RUNNER, [Stage(120, speed_kmh=5), brisk]).basis == "walking"


def test_body_measures_follow_the_population_norms():
    """FRIEND 2022 treadmill medians, for people of that registry's build."""
    medians = {
        "male": [45.4, 38.6, 34.8, 29.4, 24.4, 20.6, 17.7],
        "female": [35.6, 28.3, 25.9, 23.1, 19.4, 17.1, 15.1],
    }
    for sex, by_decade in medians.items():
        for age, median in zip(range(25, 95, 10), by_decade, strict=True):
            assert predict(Person(sex, age, 80, 172)).vo2max == pytest.approx(median, rel=0.09)


@pytest.mark.parametrize("sport", ["running", "cycling"])
@given(reserve=st.floats(0.55, 0.95))
def test_effort_does_not_change_the_estimate(sport, reserve):
    at = [predict(RUNNER, [stage_for(55, sport, RUNNER, effort)]).vo2max for effort in (0.75, reserve)]
    assert at[0] == pytest.approx(at[1], rel=0.002)


def test_five_beats_of_maximum_heart_rate_move_the_result_by_about_three_percent():
    higher = predict(RUNNER._replace(hr_max_bpm=195), [RUN]).vo2max
    assert higher / predict(RUNNER, [RUN]).vo2max == pytest.approx(1.03, abs=0.005)


def test_a_climb_counts_as_more_work():
    assert predict(RUNNER, [RUN._replace(grade_pct=3)]).vo2max > 1.1 * predict(RUNNER, [RUN]).vo2max


@pytest.mark.parametrize(
    ("person", "flagged"),
    [
        (RUNNER._replace(age_years=88), "age_years"),
        (RUNNER._replace(weight_kg=150), "bmi"),
        (RUNNER._replace(hr_rest_bpm=30), "hr_rest_bpm"),
    ],
)
def test_input_unlike_the_cohorts_is_flagged(person, flagged):
    assert predict(RUNNER, [RUN]).flags == ()
    flag = predict(person, [RUN]).flags[0]
    assert (flag.code, flag.field) == ("untested", flagged)


def test_a_pulse_a_little_over_the_stated_maximum_becomes_the_maximum():
    stages = [RUN, Stage(198, speed_kmh=17)]
    passed, known = predict(RUNNER, stages), predict(RUNNER._replace(hr_max_bpm=198), stages)
    assert (passed.vo2max, passed.flags[0].code) == (known.vo2max, "maximum_raised")
    assert width(passed) > width(known)


def test_a_test_on_a_blunted_pulse_gets_a_value_with_a_wide_range():
    test = {"sex": "male", "age": 78, "weight_kg": 80, "hr_rest": 78, "power_w": 50}
    blunted, usual = predict_rows([test | {"hr_max": 104, "hr": 97.5}, test | {"hr_max": 158, "hr": 138}]).rows
    assert (blunted.vo2max, blunted.unusual) == (usual.vo2max, True)
    assert width(blunted) > 1.2 * width(usual)


def test_a_walk_before_a_run_is_left_out_and_said_to_be():
    prediction = predict(RUNNER, [Stage(110, speed_kmh=5), RUN])
    assert prediction.vo2max == predict(RUNNER, [RUN]).vo2max
    assert "walk" in prediction.flags[0]


@pytest.mark.parametrize(
    ("person", "stages", "cause"),
    [
        (Person(), [Stage(150, power_w=200)], "needs a weight"),
        (RUNNER, [Stage(210, speed_kmh=12)], "above the maximum"),
        (RUNNER, [Stage(150)], "needs a speed or a power"),
        (RUNNER, [Stage(150, speed_kmh=12, power_w=300)], "both a speed and a power"),
        (Person(), [Stage(300, speed_kmh=12)], "heart rate of 300"),
        (RUNNER, [RUN, Stage(150, power_w=200)], "different tests"),
        (RUNNER, [Stage(120, speed_kmh=60)], "check their units"),
        (Person(training_h_per_week=-1), [], "training of -1"),
        (Person(weight_kg=7), [], "weight of 7"),
        (Person(hr_max_bpm=110, hr_rest_bpm=100), [], "too close"),
    ],
)
def test_contradictions_are_refused_with_their_cause(person, stages, cause):
    with pytest.raises(InputError, match=cause):
        predict(person, stages)
