import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.plain_athlete import analysis_of, ride, run
from wearable_vo2.errors import InputError
from wearable_vo2.insights.selection import SessionFilter, choices, page_of


@pytest.fixture(scope="module")
def sessions():
    workouts = [
        run(0, name="With Rex", watch="Garmin fenix 5"),
        run(1, name="REX again", indoor=True, watch="Coros Pace 2", hr_sensor="strap"),
        ride(2, power_meter="Wahoo Kickr"),
        run(3, sport="open_water"),
    ]
    return analysis_of(workouts).sessions


@pytest.mark.parametrize(
    ("typed", "days"),
    [
        ({"name": " ", "date": ""}, [1, 2, 3, 4]),
        ({"date": "2024-01-02"}, [2]),
        ({"date": "2 Jan 2024..3 Jan 2024"}, [2, 3]),
        ({"first": "2024-01-03"}, [3, 4]),
        ({"last": "2024-01-01"}, [1]),
        ({"sport": "Running"}, [1, 2]),
        ({"date": "2024"}, [1, 2, 3, 4]),
        ({"date": "2024-01"}, [1, 2, 3, 4]),
        ({"date": "2023-12"}, []),
        ({"sport": "ride"}, [3]),
        ({"sport": "bike"}, [3]),
        ({"sport": "hike"}, []),
        ({"verdict": "rejected"}, [2, 4]),
        ({"verdict": "Counts"}, [1, 3]),
        ({"sport": "open water"}, [4]),
        ({"verdict": "counted"}, [1, 3]),
        ({"verdict": "Not counted"}, [2, 4]),
        ({"verdict": "treadmill"}, [2]),
        ({"device": "strap"}, [2]),
        ({"device": "kickr"}, [3]),
        ({"name": "rex"}, [1, 2]),
        ({"name": "rex", "device": "garmin"}, [1]),
        ({"name": ".*"}, []),
    ],
)
def test_a_session_must_meet_every_field(sessions, typed, days):
    assert [session.start.day for session in SessionFilter.parse(typed).select(sessions)] == days


def test_a_field_that_alone_matches_nothing_says_what_there_is(sessions):
    hints = SessionFilter(sport="rowing", device="coros").hints(sessions)
    assert list(hints) == ["The sport may be: cycling; open water; running."]


def test_every_offered_choice_finds_something(sessions):
    for field, values in choices(sessions).items():
        assert values
        assert all(SessionFilter.parse({field: value}).select(sessions) for value in values)


@pytest.mark.parametrize(
    ("typed", "field"), [({"date": "soon"}, "date"), ({"first": "2024-02-01", "last": "2024-01-01"}, "last")]
)
def test_a_bad_date_names_its_field(typed, field):
    with pytest.raises(InputError) as raised:
        SessionFilter.parse(typed)
    assert raised.value.field == field


@given(st.integers(0, 40), st.integers(1, 9))
def test_pages_hold_each_item_once(total, size):
    items = list(range(total))
    pages = page_of(items, 1, size).pages
    assert [item for number in range(1, pages + 1) for item in page_of(items, number, size).items] == items
    assert page_of(items, pages + 5, size) == page_of(items, pages, size)
