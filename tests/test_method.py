import dataclasses

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.plain_athlete import analysis_of, steady_runs
from wearable_vo2 import InputError, Method, analyse
from wearable_vo2.method import CORRECTIONS
from wearable_vo2.simulation import HOT_NORTH, Gear, Season

RUNS = steady_runs()


def test_a_shorter_window_holds_fewer_sessions():
    assert analysis_of(RUNS, method=Method(window_days=21)).latest("running").sessions == 11


def test_a_threshold_of_the_workers_reaches_cached_files(season_folder):
    def kept(method):
        return analyse(season_folder, method=method).sessions[0].kept_minutes

    assert [kept(Method()), kept(Method().changed({"minutes.warm_up_s": 600})) + 7] == [kept(Method())] * 2


def test_a_method_is_frozen():
    with pytest.raises(dataclasses.FrozenInstanceError):
        Method().window_days = 7


def test_every_number_in_the_file_has_its_unit_and_source():
    numbers = [
        line
        for line in Method().as_toml().splitlines()[2:]
        if " = " in line and not line.startswith(("card", "without"))
    ]
    assert len(numbers) > 150
    assert [line for line in numbers if "; " not in line.partition(" # ")[2]] == []


@settings(max_examples=5, deadline=None)
@given(st.integers(1, 400), st.floats(1, 200), st.sets(st.sampled_from(CORRECTIONS)), st.text())
def test_a_saved_method_loads_as_it_was(tmp_path_factory, days, lag_s, without, card):
    method = Method(window_days=days, without=without, card=card).changed({"sports.cycling.lag_s": lag_s})
    method.save(file := tmp_path_factory.mktemp("method") / "method.toml")
    assert Method.load(file) == method


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("window_day = 21", "did you mean window_days"),
        ("window_days = 2.5", "whole number"),
        ("window_days = 'six weeks'", "must be like 42"),
        ("[sports.cycling]\nlag_s = 0", "above 0"),
        ("[errors]\nday_sd = nan", "above 0"),
        ("without = ['wind']", "not a correction"),
        ("method_format = 2", "later release"),
        ("a,b\n1,2", "not a usable method file"),
    ],
)
def test_a_bad_file_is_named_with_its_fault(tmp_path, text, cause):
    (file := tmp_path / "mine.toml").write_text(text)
    with pytest.raises(InputError, match=rf"mine\.toml.*{cause}|mine\.toml is {cause}"):
        Method.load(file)


def test_each_correction_is_a_column_and_can_be_switched_off():
    gear = ((0, Gear("Old")), (6, Gear("New", 2, hr_reads=0.95)))
    season = Season(weeks=10, sports=("running",), step_s=10, place=HOT_NORTH, gear=gear)
    analysis = analyse([each.workout() for each in season.recordings()], **season.athlete._asdict())
    for name in ("drift", "grade", "starting_pulse", "effort", "heat", "sensor"):
        without = analysis.revised(method=Method(without=name)).sessions_frame()
        assert set(without[f"{name}_correction"].dropna()) == {1.0}
        assert analysis.sessions_frame()[f"{name}_correction"].std() > 0
