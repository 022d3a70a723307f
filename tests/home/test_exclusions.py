from datetime import date, datetime, timedelta, timezone

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wearable_vo2.home.exclusions import choose_workouts, exclude_days, exclude_workout, include_days
from wearable_vo2.home.profile_draft import Draft
from wearable_vo2.moments import parse_start
from wearable_vo2.settings import ExcludedDays, Settings, WorkoutChoice

TOKYO = timezone(timedelta(hours=9))
STARTS = [datetime(2025, 3, day, hour, 30, 12, tzinfo=TOKYO) for day in range(1, 8) for hour in (7, 18)]


def include_workout(draft, start, duration_s=None):
    return choose_workouts(draft, [WorkoutChoice(start, True, duration_s=duration_s)])


notes = st.sampled_from(["", "flu", 'a "hot" week'])
spans = st.lists(st.dates(date(2025, 3, 1), date(2025, 3, 7)), min_size=2, max_size=2).map(sorted)
starts = st.sampled_from([*STARTS, *(parse_start(f"{start:%Y-%m-%d %H:%M}") for start in STARTS)])
choices = st.one_of(
    st.tuples(st.just(exclude_workout), st.tuples(starts, notes)),
    st.tuples(st.just(include_workout), st.tuples(starts)),
    st.tuples(st.just(exclude_days), st.builds(lambda span, note: (*span, note), spans, notes)),
    st.tuples(st.just(include_days), spans),
)


def empty():
    return Draft("", Settings())


def excluded(draft):
    return {start for start in STARTS if draft.settings().exclusion(start)}


def march(day):
    return date(2025, 3, day)


@given(st.lists(choices, min_size=4, max_size=10))
def test_a_choice_touches_only_what_it_names(sequence):
    draft = empty()
    for choose, args in sequence:
        if choose in (exclude_days, include_days):
            named = {start for start in STARTS if args[0] <= start.date() <= args[1]}
        else:
            named = {start for start in STARTS if abs(start - args[0]) < timedelta(minutes=1)}
        before, said = excluded(draft), " ".join(choose(draft, *args))
        if choose is include_days and "on its own" in said:
            assert before - named <= excluded(draft) <= before
        else:
            assert excluded(draft) == (before | named if choose in (exclude_days, exclude_workout) else before - named)
            text = draft.text()
            choose(draft, *args)
            assert draft.text() == text
        draft = Draft(draft.text(), draft.settings())


def test_including_a_sick_week_keeps_what_was_excluded_inside_it():
    draft = empty()
    exclude_workout(draft, STARTS[2], "stroller")
    exclude_days(draft, march(1), march(7), "flu")
    exclude_days(draft, march(5), march(5), "travel")
    exclude_workout(draft, STARTS[4])
    assert include_days(draft, march(1), march(7)) == [
        "Included 2025-03-01 to 2025-03-07 (flu).",
        "Still excluded on its own: the workout of 2025-03-02 07:30 (stroller).",
        "Still excluded on its own: 2025-03-05 (travel).",
        "Still excluded on its own: the workout of 2025-03-03 07:30.",
    ]
    assert excluded(draft) == {STARTS[2], STARTS[4], STARTS[8], STARTS[9]}
    include_days(draft, march(2), march(2))
    assert STARTS[2] not in excluded(draft)


@pytest.mark.parametrize("duration_s", [2700, None], ids=["known", "typed"])
def test_a_false_start_is_not_excluded_with_the_run_after_it(duration_s):
    draft, false_start = empty(), STARTS[0] - timedelta(seconds=90)
    exclude_workout(draft, STARTS[0], duration_s=duration_s)
    assert draft.settings().exclusion(false_start, 45) is None
    include_workout(draft, false_start, 45)
    assert draft.settings().exclusion(STARTS[0], 2700)


def test_days_cut_out_of_a_range_can_be_put_back():
    draft = empty()
    exclude_days(draft, march(1), march(7), "flu")
    assert include_days(draft, march(3), march(4)) == [
        "Included 2025-03-03 to 2025-03-04 (flu).",
        "Still excluded: 2025-03-01 to 2025-03-02 (flu).",
        "Still excluded: 2025-03-05 to 2025-03-07 (flu).",
    ]
    exclude_days(draft, march(3), march(4), "flu")
    assert draft.settings().excluded_days == (ExcludedDays(march(1), march(7), "flu"),)


def test_another_export_of_the_workout_is_excluded_too():
    draft = empty()
    exclude_workout(draft, STARTS[0], "stroller\n\x1b")
    exported_again = STARTS[0].astimezone(timezone(timedelta(0))) + timedelta(seconds=40)
    assert draft.settings().exclusion(exported_again).note == "stroller"
