import json
from datetime import date

import pytest

from tests.exports import strava_export, zipped
from wearable_vo2.errors import InputError
from wearable_vo2.facts import Facts
from wearable_vo2.home.profile_file import load_settings
from wearable_vo2.profile_values import FACTS, VALUES, stated_facts
from wearable_vo2.settings import Settings
from wearable_vo2.simulation import simulate, to_gpx


def test_each_declaration_reaches_its_record_the_file_and_the_options(run, home):
    run("profile", "--sex", "f")
    text, options = (home / "profile.toml").read_text(), run("profile", "--help").stdout
    for key, value in VALUES.items():
        assert value.field in (Settings if value.kind == "preference" else Facts)._fields
        assert value.option in options
        assert (f"\n{key} = " in text) == (key != "age")
    assert all(value.option in run("trend", "--help").stdout for value in FACTS.values())


def test_a_program_may_give_numbers_dates_or_text():
    given = {
        "sex": "F",
        "birth_date": date(1988, 4, 14),
        "height_cm": "1.80",
        "weight_kg": float("nan"),
        "hr_max_bpm": 190,
    }
    assert stated_facts(given) == Facts(sex="female", birth_date=date(1988, 4, 14), height_cm=180, hr_max_bpm=190)
    with pytest.raises(InputError) as raised:
        stated_facts({"weight_kg": 7})
    assert (raised.value.code, raised.value.field) == ("out_of_range", "weight_kg")
    with pytest.raises(TypeError, match="weight_kg"):
        stated_facts({"weight": 70})


def test_a_bare_option_is_in_the_profiles_units(run, tmp_path):
    (tmp_path / "run.gpx").write_bytes(to_gpx(simulate(minutes=20)))
    run("profile", "--units", "imperial", "--sex", "male", "--age", 35, "--height", 70)

    def vo2max(weight):
        return json.loads(run("sessions", tmp_path, "--weight", weight, "--format", "json").stdout)[0]["vo2max"]

    assert vo2max("200") == vo2max("200 lb") != vo2max("200 kg")


@pytest.mark.parametrize(("typed", "used"), [("165", "165 lb"), ("70", "154.3 lb"), ("100kg", "220.5 lb")])
def test_a_bare_weight_follows_an_imperial_export_where_it_can_be_pounds(run, tmp_path, typed, used):
    (export := tmp_path / "export.zip").write_bytes(zipped(strava_export([0], "150 lb")))
    assert f"weight {used} (given)" in run("trend", export, "--weight", typed, "--format", "csv").stderr


def test_a_time_zone_may_be_a_city_and_a_near_miss_is_pointed_out(run, home):
    run("profile", "--time-zone", "new york")
    assert load_settings(home).time_zone == "America/New_York"
    assert "did you mean Europe/London?" in run("profile", "--time-zone", "Londn").stderr
    for offset in ("UTC+2", "etc/gmt-2"):
        assert "name a large city" in run("profile", "--time-zone", offset).stderr
