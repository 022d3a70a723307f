from datetime import date, timedelta

import pytest

from tests.plain_athlete import analysis_of, ride, steady_runs
from wearable_vo2.analysis import TrendDay
from wearable_vo2.model.change import change_over


def trend(*stretches):
    """From (days, value, margin)."""
    rows = [(value, margin) for days, value, margin in stretches for _ in range(days)]
    return [
        TrendDay(date(2024, 1, 1) + timedelta(position), "running", value, None, margin, None, None, 12)
        for position, (value, margin) in enumerate(rows)
    ]


@pytest.mark.parametrize(("latest", "is_real"), [(50.9, False), (51.1, True), (48.9, True)])
def test_a_change_must_exceed_the_noise_of_both_values(latest, is_real):
    change = change_over(trend((10, 50, 0.6), (42, latest, 0.8)), 42, 42)
    assert (change.difference, change.noise) == pytest.approx((latest - 50, 1.0))
    assert change.is_real == is_real


def test_the_period_ends_at_the_last_value():
    assert change_over(trend((1, 45, 1), (42, 50, 1), (100, None, None)), 42, 42).difference == 5


def test_a_gap_is_bridged_only_by_a_value_close_to_the_period():
    assert change_over(trend((1, 45, 1), (99, None, None), (1, 50, 1)), 91, 42).since.date == date(2024, 1, 1)
    assert change_over(trend((1, 45, 1), (140, None, None), (1, 50, 1)), 91, 42) is None


def test_values_that_share_sessions_are_not_compared():
    assert change_over(trend((42, 50, 1)), 42, 42) is None
    assert change_over([], 42, 42) is None


def test_after_a_break_changes_are_of_the_headlines_day():
    analysis = analysis_of([*steady_runs(), ride(200)])
    latest = analysis.latest("running").date
    assert analysis.changes("running")["6 weeks"].since.date == latest - timedelta(42)
