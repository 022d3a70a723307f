from datetime import date, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wearable_vo2.errors import InputError
from wearable_vo2.moments import (
    day_parser,
    duration_in_words,
    parse_day,
    parse_days,
    parse_duration_s,
    parse_past_day,
    parse_start,
    possible_days,
)


@pytest.mark.parametrize(
    "text",
    [
        *("2025-03-14", " 2025/3/14 ", "20250314", "14.03.2025", "14/3/2025", "3/14/2025", "2025-03-14 00:00:00"),
        *("14 March 2025", "MAR 14th, 2025", "14-Mar-2025", "14.3.25", "14/3/25", "14. März 2025"),
        *("14 de marzo de 2025", "Fri, 14 Mar 2025", "2025\u201103\u201114"),
    ],
)
def test_every_spelling_of_a_day_is_the_same_day(text):
    assert parse_day(text) == date(2025, 3, 14)


@pytest.mark.parametrize(
    ("column", "day"),
    [
        (["3.4.2025"], date(2025, 4, 3)),
        (["3/4/2025", "13/4/2025"], date(2025, 4, 3)),
        (["3/4/25 07:30", "3/14/25"], date(2025, 3, 4)),
        (["45730"], date(2025, 3, 14)),
    ],
)
def test_a_column_of_days_shows_its_own_order(column, day):
    assert day_parser(column)(column[0]) == day


def test_a_short_year_lies_in_the_past_and_may_leave_the_day_in_doubt():
    assert parse_day("14.4.88") == date(1988, 4, 14)
    assert possible_days("25-03-14, 12:00:00 AM") == [date(2014, 3, 25), date(2025, 3, 14)]


def test_a_results_day_may_be_a_pasted_start():
    assert parse_past_day("2025-03-14T07:30:05+01:00") == date(2025, 3, 14)


@pytest.mark.parametrize("text", ["42'30", "42\u201930\u201d", "42 minutes 30 seconds"])
def test_minutes_and_seconds_may_be_marked_or_spelt_out(text):
    assert parse_duration_s(text) == 2550


def test_days_can_be_relative():
    assert parse_day("Today") - parse_day("yesterday") == timedelta(1)


def test_an_ambiguous_day_names_both_readings():
    with pytest.raises(InputError, match="2024-01-02 or 2024-02-01"):
        parse_day("01/02/2024")
    assert parse_day("02/02/2024") == date(2024, 2, 2)


@pytest.mark.parametrize(
    "text", ["", "2025-02-30", "1 2 3", "junk 12 5 1990", "2025", "March 2025", "0025-03-14", "2025-03-14.fit"]
)
def test_what_is_no_day_is_refused(text):
    with pytest.raises(InputError, match="not a date"):
        parse_day(text)


@pytest.mark.parametrize("between", ["..", " .. ", " to ", " TO ", " - ", "–"])
def test_a_range_of_days(between):
    assert parse_days(f"2025-03-10{between}16 March 2025") == (date(2025, 3, 10), date(2025, 3, 16))


def test_a_backward_range_is_refused():
    with pytest.raises(InputError, match="comes before"):
        parse_days("2025-03-16..2025-03-10")


@pytest.mark.parametrize("text", ["2025-03-14 19:30", "2025-03-14T19:30:00", "14 March 2025, 7:30 pm"])
@pytest.mark.parametrize("offset", ["+09:00", "-05:00"])
def test_a_start_with_no_offset_is_what_the_watch_showed_anywhere(text, offset):
    watch = datetime.fromisoformat(f"2025-03-14T19:31{offset}")
    assert watch - parse_start(text) == -(parse_start(text) - watch) == timedelta(minutes=1)


def test_a_start_with_an_offset_is_an_instant():
    assert parse_start("2025-03-14T07:30:05+01:00") == parse_start("2025-03-14 06:30:05Z")


@pytest.mark.parametrize(
    ("text", "seconds"),
    [("42:30", 2550), ("1:35:10", 5710), ("1h35", 5700), ("42 min 30 s", 2550), ("42m30", 2550), ("45", 2700)],
)
def test_durations(text, seconds):
    assert parse_duration_s(text) == seconds


@pytest.mark.parametrize("text", ["", "42:75", "42.30", "fast", "-5"])
def test_what_is_no_duration_is_refused(text):
    with pytest.raises(InputError, match="not a time"):
        parse_duration_s(text)


@given(st.integers(1, 10**7))
def test_a_duration_reads_back(hundredths):
    assert parse_duration_s(duration_in_words(hundredths / 100)) == pytest.approx(hundredths / 100)


@pytest.mark.parametrize("parse", [parse_day, parse_days, parse_start, parse_duration_s])
@given(text=st.text("0123456789:-./ thmsz²", max_size=30))
def test_any_text_is_read_or_refused_by_name(parse, text):
    try:
        result = parse(text)
    except InputError as error:
        result = str(error)
    assert result != ""
