"""What is saved is used, changes nothing that it should not, and is confirmed."""

from datetime import date

import pytest

from tests.plain_athlete import analysis_of, day, ride, run, steady_runs
from wearable_vo2.editing import choose, confirmed_edit
from wearable_vo2.facts import Facts, Origin
from wearable_vo2.home.exclusions import exclude_days
from wearable_vo2.home.profile_edits import add_lab_test, add_race, add_sensor_change, set_values
from wearable_vo2.home.profile_file import load_settings
from wearable_vo2.naming import workouts_of

KNOWN = Facts(sex="male", age_years=35, height_cm=178, hr_max_bpm=190)
WEIGHED = [Facts(day(0), weight_kg=80, hr_rest_bpm=57)]
RUNS, RIDES = steady_runs(120), [ride(number) for number in range(0, 121, 2)]


class Athlete:
    def __init__(self, home, workouts, in_files=(), known=KNOWN):
        self.home, self._read = home, analysis_of(workouts, known, in_files=in_files)

    def analysis(self, **options):
        return self._read.revised(settings=load_settings(self.home), **options)

    def rows(self, **options):
        return next(iter(self.analysis(**options).trends.values()))

    def edit(self, change):
        said, effects = confirmed_edit(self.home, change, lambda settings: self._read.revised(settings=settings))
        return " ".join([*said, *effects])

    def save(self, function=set_values, **typed):
        return self.edit(lambda draft: function(draft, {key: str(value) for key, value in typed.items()}))


@pytest.mark.parametrize("workouts", [RUNS, RIDES], ids=["runs", "rides"])
def test_an_undated_value_applies_to_the_latest_result_at_once(home, workouts):
    athlete = Athlete(home, workouts, WEIGHED)
    before = athlete.rows()
    said = athlete.save(weight=75, hr_rest=48)
    after = athlete.rows()
    assert f"went from {before[-1].value:.1f} to {after[-1].value:.1f}" in said
    assert after[-1].value > before[-1].value
    assert [row.value for row in after[:-1]] == [row.value for row in before[:-1]]


def test_an_undated_value_reaches_a_latest_result_that_lies_before_the_last_workout(home):
    athlete = Athlete(home, [*RIDES, ride(400, power_w=None)], WEIGHED)
    before = athlete.analysis().latest("cycling").value
    athlete.save(weight=72)
    assert athlete.analysis().latest("cycling").value == pytest.approx(before * 80 / 72, rel=0.02)


@pytest.mark.parametrize("workouts", [RUNS, RIDES], ids=["runs", "rides"])
@pytest.mark.parametrize("in_files", [WEIGHED, []], ids=["in the files", "not in the files"])
@pytest.mark.parametrize("typed", [{"weight": 62}, {"hr_rest": 45}], ids=["weight", "hr_rest"])
def test_a_dated_value_changes_no_day_before_its_date(home, workouts, in_files, typed):
    athlete = Athlete(home, workouts, in_files)
    if workouts is RIDES and not in_files:
        athlete.save(weight=80)
    for since, other in [(90, 0), (20, 3)]:
        before = athlete.rows()
        athlete.save(date=day(since), **{key: value + other for key, value in typed.items()})
        after = athlete.rows()
        assert after[:since] == before[:since]
        assert after[since + 10].value != before[since + 10].value


def test_a_first_weight_holds_for_the_past_and_can_be_corrected(home):
    athlete = Athlete(home, RIDES)
    assert "The latest cycling value is" in athlete.save(weight=57)
    athlete.save(weight=75)
    athlete.save(weight=70, date=day(60))
    athlete.save(weight=72, date=date.today())
    weights = athlete.analysis().profile.weight_kg
    assert [weights.on(day(number)) for number in (0, 59, 60, 120)] == [75, 75, 70, 75]
    athlete.save(weight=68)
    weights = athlete.analysis().profile.weight_kg
    assert [weights.on(day(number)) for number in (0, 119, 120)] == [75, 70, 68]


def weight_line(athlete, on):
    line = next(line for line in athlete.analysis().profile.lines(day(on)) if line.name == "weight_kg")
    return line.value, line.origin, line.detail


@pytest.mark.parametrize("in_files", [WEIGHED, []], ids=["in the files", "not in the files"])
def test_filling_in_the_past_leaves_the_current_weight_in_use_and_open_to_correction(home, in_files):
    athlete = Athlete(home, RIDES, in_files)
    athlete.save(weight=62)
    assert "takes over at the latest result: 62 kg" in athlete.save(weight=60, date=day(30))
    assert [weight_line(athlete, on)[0] for on in (30, 119, 120)] == [60, 60, 62]
    assert "Removed weight: 62 kg" in athlete.save(weight=61)
    assert [weight_line(athlete, on)[0] for on in (30, 119, 120)] == [60, 60, 61]


def test_a_weight_dated_at_the_latest_result_wins_there_until_a_newer_word(home):
    athlete = Athlete(home, RIDES, WEIGHED)
    athlete.save(weight=62)
    assert "takes over with the next result: 62 kg" in athlete.save(weight=60, date=day(120))
    assert weight_line(athlete, 120)[0] == 60
    athlete.save(weight=61)
    assert weight_line(athlete, 120)[0] == 61


def test_a_value_in_use_shows_its_own_origin_and_start(home):
    athlete = Athlete(home, RIDES, WEIGHED)
    athlete.save(weight=60, date=day(30))
    athlete.save(weight=61)
    assert [weight_line(athlete, on) for on in (29, 119, 120)] == [
        (80, Origin.FILES, ""),
        (60, Origin.SAVED, f"in force since {day(30)}"),
        (61, Origin.SAVED, f"in force since {day(120)}"),
    ]


@pytest.mark.parametrize("saved_on", [60, 200])
def test_version_1s_first_values_still_hold_for_the_whole_past(home, saved_on):
    home.mkdir(exist_ok=True)
    (home / "profile.toml").write_text(
        f"version = 1\nhistory = [{{ date = {day(saved_on)}, weight = 95, hr_rest = 45 }}]"
    )
    athlete = Athlete(home, RUNS)
    expected = analysis_of(RUNS, KNOWN._replace(weight_kg=95, hr_rest_bpm=45)).trends["running"]
    assert athlete.rows() == expected
    athlete.save(time_zone="UTC")
    assert athlete.rows() == expected


def test_a_lab_test_that_carries_a_dated_weight_into_the_past_is_named(home):
    athlete = Athlete(home, RIDES, WEIGHED)
    athlete.save(add_lab_test, vo2max=50, sport="cycling", date=day(100))
    assert "rescales earlier days" in athlete.save(weight=72, date=day(90))
    before = athlete.rows()
    assert "rescales" not in athlete.save(weight=70, date=day(110))
    assert athlete.rows()[:110] == before[:110]


def test_under_until_later_facts_do_not_exist_but_an_age_and_a_first_weight_do(home):
    athlete = Athlete(home, RIDES, known=KNOWN._replace(age_years=None))
    athlete.save(age=40, weight=80)
    before = athlete.rows(until=day(60))
    athlete.save(weight=62, hr_rest=45, date=day(61))
    athlete.save(add_lab_test, vo2max=70, sport="cycling", date=day(61))
    athlete.save(add_race, distance="10k", time="40:00", date=day(61))
    athlete.save(weight=65, date=date.today())
    then = athlete.analysis(until=day(60))
    assert then.trends["cycling"] == before
    assert before[-1].value
    assert then.settings.races == ()
    assert then.profile.age_years.on(date.today()) == pytest.approx(40)


@pytest.mark.parametrize(
    ("function", "typed", "reason"),
    [
        (set_values, {"weight": 70, "date": day(200)}, "dated after the latest result, of 2024-04-30"),
        (set_values, {"weight": 80, "date": day(10)}, "already the one in use"),
        (add_lab_test, {"vo2max": 50, "sport": "running", "date": day(500)}, "is not used"),
        (add_lab_test, {"vo2max": 50, "sport": "cycling", "date": day(50)}, "no cycling value"),
        (add_race, {"distance": "10k", "time": "45:00", "date": day(100)}, "race time"),
    ],
)
def test_a_confirmation_says_why_nothing_moved(home, function, typed, reason):
    athlete = Athlete(home, RUNS, WEIGHED)
    before = athlete.rows()
    assert reason in athlete.save(function, **typed)
    assert athlete.rows() == before


def test_an_undated_maximum_corrects_the_one_behind_the_latest_result(home):
    athlete = Athlete(home, RUNS, known=KNOWN._replace(hr_max_bpm=None))
    assert "With no date it would apply at once" in athlete.save(hr_max=195, date=date.today())
    assert "went from" in athlete.save(hr_max=195)


def test_a_dated_sensor_change_takes_most_of_its_step_out_and_says_so(home):
    athlete = Athlete(home, [run(at, hr_bpm=(150, 155) if at < 60 else (143, 148)) for at in range(0, 121, 2)])
    step = athlete.rows()[-1].value / athlete.rows()[58].value - 1
    assert "From 2024-03-01, running reads +" in athlete.save(add_sensor_change, date=day(60), note="strap")
    assert athlete.rows()[-1].value / athlete.rows()[58].value - 1 < 0.4 * step


def test_excluded_days_with_no_workout_are_pointed_out(home):
    said = Athlete(home, RUNS).edit(lambda draft: exclude_days(draft, day(1), day(1), "flu"))
    assert said == "Excluded 2024-01-02 (flu). There is no workout on 2024-01-02, so nothing moved."


def test_including_a_rejected_workout_overrules_what_can_be(home):
    athlete = Athlete(home, [*RUNS, run(121, speed_mps=4.3), run(122, hr_bpm=None)])
    odd, pulseless = workouts_of(athlete.analysis().sessions[-2:])
    assert not odd.session.qualifies
    athlete.edit(lambda draft: choose(draft, [odd], counts=True))
    assert athlete.analysis().sessions[-2].qualifies
    assert "count: no heart rate" in athlete.edit(lambda draft: choose(draft, [pulseless], counts=True))


def test_units_are_an_exports_until_the_profile_sets_them(home):
    athlete = Athlete(home, RUNS, [Facts(units="imperial")])
    assert "Saved weight: 165 lb" in athlete.save(weight=165)
    assert athlete.analysis().settings.units == "imperial"
    athlete.save(units="metric")
    assert athlete.analysis().settings.units == "metric"
