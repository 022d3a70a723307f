import math
from datetime import date

import pytest

from tests.plain_athlete import PROFILE, analysis_of, day, run, steady_runs
from wearable_vo2.facts import Facts, Origin
from wearable_vo2.simulation import SimulatedAthlete, simulate

RUNS = steady_runs(20)
AGED_40 = Facts(sex="male", age_years=40)


def used(analysis, name, on=20):
    line = next(line for line in analysis.profile.lines(day(on)) if line.name == name)
    return line.value, line.origin


def races(*peaks_bpm):
    return [run(21 + at, speed_mps=3.9, hr_bpm=(160, peak)) for at, peak in enumerate(peaks_bpm)]


def test_options_win_over_the_saved_profile_which_wins_over_the_files():
    option, saved, in_files = Facts(weight_kg=70), (Facts(weight_kg=72),), [Facts(day(0), weight_kg=74)]
    assert used(analysis_of(RUNS, option, saved, in_files), "weight_kg") == (70, Origin.OPTION)
    assert used(analysis_of(RUNS, Facts(), saved, in_files), "weight_kg") == (72, Origin.SAVED)
    assert used(analysis_of(RUNS, Facts(), (), in_files), "weight_kg") == (74, Origin.FILES)
    assert used(analysis_of(RUNS, Facts()), "weight_kg") == (None, None)


def test_a_dated_weight_leaves_the_files_earlier_ones_standing():
    analysis = analysis_of(
        RUNS, Facts(), (Facts(day(10), weight_kg=72),), [Facts(day(0), weight_kg=80), Facts(day(15), weight_kg=90)]
    )
    assert [used(analysis, "weight_kg", on)[0] for on in (9, 10, 20)] == [80, 72, 72]


def test_a_value_dated_after_every_workout_is_not_said_to_be_used():
    later = (Facts(day(90), weight_kg=70, hr_max_bpm=170),)
    analysis = analysis_of(RUNS, AGED_40, later, [Facts(day(0), weight_kg=74)])
    assert used(analysis, "weight_kg") == (74, Origin.FILES)
    assert used(analysis, "hr_max_bpm") == (180, Origin.ASSUMED)


def test_junk_in_the_files_is_missing():
    analysis = analysis_of(RUNS, Facts(), in_files=[Facts(day(0), age_years=0, weight_kg=6553, hr_rest_bpm=255)])
    assert used(analysis, "age_years") == used(analysis, "weight_kg") == (None, None)
    assert used(analysis, "hr_rest_bpm") == (60, Origin.ASSUMED)
    assert analysis.missing == ("sex", "age")


def test_age_is_at_the_last_workout_or_counted_from_birth():
    assert used(analysis_of(RUNS, AGED_40), "age_years", on=20 - 365)[0] == 39
    assert used(analysis_of(RUNS, Facts(), (Facts(birth_date=date(1990, 1, 21)),)), "age_years")[0] == 34


@pytest.mark.parametrize(
    ("in_files", "peaks_bpm", "expected"),
    [
        (None, (), (180, Origin.ASSUMED)),
        (180, (), (180, Origin.ASSUMED)),
        (191, (), (191, Origin.FILES)),
        (191, (187, 188, 189), (191, Origin.FILES)),
        (185, (193, 194, 195), (193, Origin.INFERRED)),
        (None, (215,), (180, Origin.ASSUMED)),
        (None, (215, 225, 186, 187, 188), (186, Origin.INFERRED)),
    ],
)
def test_maximum_heart_rate_is_the_setting_or_the_formula_raised_to_repeated_peaks(in_files, peaks_bpm, expected):
    analysis = analysis_of(RUNS + races(*peaks_bpm), AGED_40, in_files=[Facts(day(0), hr_max_bpm=in_files)])
    assert used(analysis, "hr_max_bpm") == (pytest.approx(expected[0], abs=1), expected[1])


def test_a_changed_watch_setting_draws_no_step():
    settings = [Facts(day(number), hr_max_bpm=186 if number < 10 else 196) for number in range(21)]
    trend = [row.value for row in analysis_of(RUNS, AGED_40, in_files=settings).trends["running"][6:]]
    assert max(trend) - min(trend) < 0.05


def test_an_assumed_maximum_widens_the_range():
    assumed, given = (analysis_of(RUNS, PROFILE._replace(hr_max_bpm=bpm)).latest("running") for bpm in (None, 183.5))
    assert assumed.value == pytest.approx(given.value, abs=0.05)
    assumed_sd, given_sd = (math.log(each.high / each.low) / (2 * 1.645) for each in (assumed, given))
    assert 0.03 < math.sqrt(assumed_sd**2 - given_sd**2) < 0.08  # about 10 bpm in a reserve of 133


@pytest.mark.parametrize(
    "fields", [{"sport": "swimming", "speed_mps": 3.9}, {"speed_mps": 2.8}], ids=["a swim", "no faster than usual"]
)
def test_a_peak_that_the_work_does_not_support_sets_no_maximum(fields):
    doubtful = [run(21 + number, hr_bpm=(190, 195), **fields) for number in range(3)]
    assert used(analysis_of(RUNS + doubtful, AGED_40), "hr_max_bpm")[1] == Origin.ASSUMED


def test_hard_intervals_do_set_the_maximum():
    athlete = SimulatedAthlete(age_years=55, hr_max_bpm=200)
    workouts = [simulate(kind="intervals", athlete=athlete, seed=seed).workout() for seed in range(4)]
    assert used(analysis_of(workouts, AGED_40), "hr_max_bpm", on=486)[0] == pytest.approx(194, abs=6)


def test_a_watch_setting_far_above_anyones_is_ignored():
    assert used(analysis_of(RUNS, AGED_40, in_files=[Facts(day(0), hr_max_bpm=220)]), "hr_max_bpm")[1] == Origin.ASSUMED


def test_a_given_maximum_that_workouts_exceed_is_questioned():
    assert "Several workouts sustained 198" in analysis_of(RUNS + races(199, 200, 201)).notes[0]
    assert analysis_of(RUNS + races(189, 190, 191)).notes == ()
