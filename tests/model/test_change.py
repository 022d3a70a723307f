import math
from datetime import timedelta

import pytest

from tests.plain_athlete import analysis_of, day, ride, run, steady_runs


def after_six_weeks_at(speed_mps):
    return analysis_of(steady_runs() + [run(number, speed_mps=speed_mps) for number in range(86, 127, 2)])


@pytest.mark.parametrize(("speed_mps", "verdict"), [(3.02, "within noise"), (3.15, "up"), (2.85, "down")])
def test_a_change_must_exceed_the_noise_of_both_values(speed_mps, verdict):
    analysis = after_six_weeks_at(speed_mps)
    change, latest = analysis.changes("running")["6 weeks"], analysis.latest("running")
    assert change.verdict == verdict
    assert change.difference == pytest.approx(change.since.value * (speed_mps / 3 - 1), abs=0.15)
    assert 1 <= change.noise / math.hypot(change.since.margin, latest.margin) < 1.4


@pytest.mark.parametrize(("resumed", "since"), [(120, 35), (200, None)])
def test_a_gap_is_bridged_only_by_a_value_close_to_the_period(resumed, since):
    runs = [run(number) for number in [0, 1, 2, 3, *range(resumed, resumed + 7, 2)]]
    change = analysis_of(runs).changes("running")["3 months"]
    assert (change and change.since.date) == (since and day(since))


def test_values_that_share_sessions_are_not_compared():
    assert analysis_of(steady_runs(42)).changes("running")["6 weeks"] is None
    assert analysis_of([*steady_runs(40), ride(60)]).changes("running")["6 weeks"] is None


def test_after_a_break_changes_are_of_the_headlines_day():
    analysis = analysis_of([*steady_runs(), ride(200)])
    assert analysis.changes("running")["6 weeks"].since.date == analysis.latest("running").date - timedelta(42)


def test_a_value_that_has_held_for_weeks_keeps_its_changes():
    held, fresh = (analysis_of(steady_runs() + later).changes("running")["6 weeks"] for later in ([ride(104)], []))
    assert (held.since.date, held.verdict) == (fresh.since.date, fresh.verdict) == (day(42), "within noise")


def test_a_few_odd_runs_after_a_break_are_neither_a_loss_nor_the_start_of_a_gain():
    with_the_dog = [run(number, speed_mps=2.3) for number in (140, 142, 144, 146, 148, 149)]
    so_far = analysis_of(steady_runs() + with_the_dog)
    odd, before = so_far.latest("running"), so_far.trends["running"][84]
    assert odd.value + odd.margin > 0.95 * before.value
    assert odd.high > before.value
    later = analysis_of(steady_runs() + with_the_dog + [run(number) for number in range(210, 241, 2)])
    assert later.changes("running")["3 months"].verdict == "within noise"
