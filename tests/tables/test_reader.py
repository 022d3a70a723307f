import csv
import io
from datetime import datetime

import openpyxl
import pandas as pd
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from wearable_vo2.errors import InputError
from wearable_vo2.model.prediction import Stage
from wearable_vo2.tables import grid
from wearable_vo2.tables.reader import read_roster, read_table, table_from_rows

CLEAN = """id,centre,date,sport,sex,age,weight_kg,height_cm,speed_kmh,hr,vo2max
1,Zürich,2024-03-15,running,male,29.5,72.5,180,12.5,142,57.6
1,Zürich,2024-03-15,running,male,29.5,72.5,180,14,162,57.6
2,Genève,2024-04-02,running,female,41,61.2,166.5,10,140,44.1
"""


@pytest.fixture
def read(tmp_path):
    def read_text(text, encoding="utf-8", **columns):
        (tmp_path / "tests.csv").write_bytes(text.encode(encoding))
        return read_table(tmp_path / "tests.csv", columns)

    return read_text


def content(table):
    return [(record.id, record.values, record.stages, record.problems) for record in table.records]


def one(**cells):
    (record,) = table_from_rows([{"id": "A", **cells}]).records
    return record


def test_rows_that_share_an_id_are_the_stages_of_one_test(read):
    first, second = read(CLEAN).records
    assert first.stages == (Stage(142, 12.5), Stage(162, 14))
    assert first.values["bmi"] == pytest.approx(22.38, abs=0.01)
    assert (second.id, second.row, second.text("centre"), second.values["vo2max"]) == ("2", 4, "Genève", 44.1)


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t").replace("\n", "\r"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Lab tests, 2024\nSex: both\n\n" + CLEAN + ",,,\nTotal,,,,,100,206.2\n",
        CLEAN.replace("weight_kg,height_cm", "Body mass (kg), Height").replace("sex", "GENDER").replace("female", "F"),
        CLEAN.replace("_kg", "").replace("vo2max\n", "vo2max\n,,,,,years,kg,cm,km/h,bpm,ml/kg/min\n"),
        CLEAN.replace("2024-03-15", "15/03/2024").replace("2024-04-02", "02/04/2024"),
        CLEAN.replace("2024-03-15", "3/15/24").replace("2024-04-02", "4/2/24"),
        CLEAN.replace("2024-03-15", "15 Mar 2024").replace("2024-04-02", "45384"),
        CLEAN.replace("\n1,", "\n1.0,", 1).replace("180", "1.80 m").replace("72.5", "72.5 kg"),
        CLEAN.replace("ü", "u\N{COMBINING DIAERESIS}", 1).replace("running", "Treadmill"),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(read, saved):
    assert content(read(saved)) == content(read(CLEAN))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_encodings_that_spreadsheets_save(read, encoding):
    assert content(read(CLEAN, encoding)) == content(read(CLEAN))


@example("Иди1")
@example("00Ͱ")
@given(st.text(st.characters(categories=["Lu", "Ll", "Nd"], max_codepoint=0x45F), min_size=1, max_size=8))
def test_a_name_in_any_script_is_read_as_it_would_be_from_a_program(tmp_path_factory, name):
    path = tmp_path_factory.mktemp("names") / "tests.csv"
    path.write_text(f"id,centre\nA,{name}\n", encoding="utf-8")
    assert read_table(path).records[0].values == one(centre=name).values


def test_a_workbook_is_read_from_the_sheet_that_holds_the_table(read, tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Notes on age"])
    sheet = workbook.create_sheet()
    header, *rows = csv.reader(io.StringIO(CLEAN))
    sheet.append(header)
    for row in rows:
        sheet.append([int(row[0]), row[1], datetime.fromisoformat(row[2]), *row[3:5], *map(float, row[5:])])
    workbook.save(tmp_path / "tests.xlsx")
    assert content(read_table(tmp_path / "tests.xlsx")) == content(read(CLEAN))


def test_of_several_sheets_of_tests_none_is_passed_over_in_silence(tmp_path):
    workbook = openpyxl.Workbook()
    for title, age in (("Men", 30), ("Women", 40)):
        sheet = workbook.create_sheet(title)
        sheet.append(["id", "age", "weight"])
        sheet.append([1, age, 70])
    workbook.save(path := tmp_path / "tests.xlsx")
    with pytest.raises(InputError, match="'Men', 'Women' each hold tests") as refusal:
        read_table(path)
    assert (refusal.value.code, refusal.value.field) == ("several_sheets", "sheet")
    assert read_table(path, sheet="women").records[0].values["age"] == 40
    with pytest.raises(InputError, match="no sheet 'Boys'"):
        read_table(path, sheet="Boys")


def test_bare_numbers_that_look_like_another_unit_are_not_used(read):
    text = "id,weight,height,vo2max\nA,165,70,3.1\nB,128,64,2.2\nC,190,73,3.6\nD,80 kg,,\n"
    table = read(text)
    assert [record.values for record in table.records] == [{}, {}, {}, {"weight_kg": 80}]
    assert {problem.message.split()[-1] for problem in table.problems} == {"weight_lb", "height_in", "vo2max_l_min"}
    stated = read(text, weight_lb="weight", height_in="height", vo2max_l_min="vo2max")
    assert stated.records[0].values["vo2max"] == pytest.approx(41.42, abs=0.01)
    assert read(text, weight_kg="weight").records[0].values == {"weight_kg": 165}


def test_a_person_or_centre_is_one_however_it_is_typed(read):
    table = read("Patient No.,site\np1,North\nP1,NORTH\n007,north\n7,South\n")
    assert [(record.person, record.text("centre")) for record in table.records] == [
        ("p1", "North"),
        ("p1", "North"),
        ("007", "North"),
        ("007", "South"),
    ]


def test_a_cell_formatted_as_a_percentage_means_what_it_shows(tmp_path):
    workbook = openpyxl.Workbook()
    for row in (["id", "speed_kmh", "grade", "hr"], ["A", 5, 0.05, 120]):
        workbook.active.append(row)
    workbook.active["C2"].number_format = "0%"
    workbook.save(tmp_path / "tests.xlsx")
    assert read_table(tmp_path / "tests.xlsx").records[0].stages == (Stage(120, 5, grade_pct=5),)


@pytest.mark.parametrize(
    ("cells", "column", "value"),
    [
        ({"Weight (lbs)": 165}, "weight_kg", 74.84),
        ({"weight_kg": "165 lb"}, "weight_kg", 74.84),
        ({"height": "5'11\""}, "height_cm", 180.34),
        ({"height": 1.8}, "height_cm", 180),
        ({"Height in inches": 71}, "height_cm", 180.34),
        ({"% body fat": "21,5%"}, "body_fat_pct", 21.5),
        ({"VO₂peak (mL·kg⁻¹·min⁻¹)": 45}, "vo2max", 45),
        ({"VO2max (L/min)": 3.5, "mass": 70}, "vo2max", 50),
        ({"vo2max_ml_min": 3500, "mass": 70}, "vo2max", 50),
        ({"VO2max METs": 10}, "vo2max", 35),
        ({"mile walk time": "14:30"}, "mile_walk_min", 14.5),
    ],
)
def test_units(cells, column, value):
    assert one(**cells).values[column] == pytest.approx(value, abs=0.01)


@pytest.mark.parametrize(
    ("cells", "stages"),
    [
        ({"pace": "5:00", "hr": 150}, [Stage(150, 12)]),
        ({"speed_m_s": 2.5, "hr": 150}, [Stage(150, 9)]),
        ({"sport": "cycling", "speed_kmh": 34, "power": 200, "hr": 150}, [Stage(150, power_w=200)]),
        ({"sport": "running", "speed_kmh": 12, "power": 250, "hr": 150}, [Stage(150, 12)]),
        ({"speed_kmh": 0, "power": 200, "hr": 150}, [Stage(150, power_w=200)]),
        (
            {"stage1_speed_kmh": 9, "stage1_hr": 130, "Stage 2 speed (km/h)": 11, "stage2_hr": 150},
            [Stage(130, 9), Stage(150, 11)],
        ),
    ],
)
def test_stages(cells, stages):
    record = one(**cells)
    assert (list(record.stages), record.problems) == (stages, ())


@pytest.mark.parametrize(
    ("cells", "unused", "cause"),
    [
        ({"age": 250}, "age", "outside 6 to 100"),
        ({"age": "inf"}, "age", "must be a number"),
        ({"height": 71}, "height_cm", "outside 120 to 230 cm"),
        ({"sex": 1}, "sex", "write male or female"),
        ({"date": "03/04/2024"}, "date", "could be 2024-03-04 or 2024-04-03"),
        ({"date": "2024-02-30"}, "date", "not a date"),
        ({"weight": 60, "lean mass": 70}, "lean_mass_kg", "above weight"),
        ({"speed_kmh": 10, "grade": 300, "hr": 150}, "stages", "grade of 300"),
        ({"speed_kmh": 45, "hr": 150}, "stages", "speed on foot"),
        ({"speed_kmh": 12, "power": 250, "hr": 150}, "stages", "give the sport"),
    ],
)
def test_an_impossible_or_ambiguous_value_is_reported_and_not_used(cells, unused, cause):
    record = one(**cells)
    assert not record.has(unused)
    assert [(problem.row, problem.column, cause in problem.message) for problem in record.problems] == [
        (1, unused, True)
    ]


def test_rows_of_one_id_must_agree(read):
    record = read(CLEAN.replace("162,57.6", "162,60")).records[0]
    assert not record.has("vo2max")
    assert str(record.problems[0]).startswith("row 3: VO2max differs between the rows of one id; give each test")


def test_stages_of_different_days_are_never_merged(read):
    record = read(CLEAN.replace("2024-03-15", "2024-09-15", 1)).records[0]
    assert (record.values, record.stages) == ({}, ())
    assert "title this column person" in record.problems[0].message


@pytest.mark.parametrize(
    ("work", "sport"), [({"speed_kmh": 5}, "walking"), ({"speed_kmh": 9}, "running"), ({"power": 90}, "cycling")]
)
def test_a_blank_sport_follows_from_the_stages(work, sport):
    assert one(hr=120, **work).text("sport") == sport


def test_a_row_with_a_stray_separator_is_not_read_askew(read):
    record = read(CLEAN.replace("61.2", "61,2")).records[1]
    assert (record.id, record.values) == ("2", {})
    assert "more cells than the header" in record.problems[0].message


def test_mapping_wins_over_a_known_title_and_may_carry_a_unit(read):
    table = read("id,weight,Gewicht\nA,1,165\nA,1,170\n", weight_lb="gewicht", person="id")
    assert [round(record.values["weight_kg"]) for record in table.records] == [75, 77]


def test_unknown_columns_are_named_and_kept_if_they_hold_one_number_for_each_test(read):
    table = read("id,grip,lactate,remark\nA,41,1.1,fine\nA,41,2.4,ok\n")
    assert table.extra_columns == ("grip",)
    assert "grip, lactate, remark" in table.notes[0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "it is empty"),
        ("id,age\n", "a header but no rows"),
        ("a,b\n1,2\n", "no row has known column titles"),
        ("id,mass,weight\nA,70,71\n", "'mass' and 'weight' both give weight_kg"),
        ("id,age,weight\n,years,bags\nA,30,11\n", "the unit 'bags'"),
        ('id,age\n"A,30\nB,40\n', "unclosed quote"),
        ("PK\x03\x04 and no more", "not a readable xlsx workbook"),
    ],
)
def test_a_file_that_cannot_be_used_is_refused_by_name_and_cause(read, text, cause):
    with pytest.raises(InputError, match=f"tests.csv: .*{cause}"):
        read(text)


def test_a_table_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(grid, "MAX_TABLE_BYTES", 100)
    with pytest.raises(InputError, match="past the limit"):
        read(CLEAN)


def test_rows_from_a_program_cannot_spell_one_column_in_two_ways():
    with pytest.raises(InputError, match="both give weight_kg"):
        table_from_rows([{"id": 1, "weight_kg": 70}, {"id": 2, "weight": 80}])


def test_a_data_frame_reads_as_its_file_does(read):
    frame = pd.read_csv(io.StringIO(CLEAN), parse_dates=["date"]).assign(hr_max=float("nan"), hr_rest=pd.NA)
    assert content(read_table(frame)) == content(read_table(frame.set_index("id"))) == content(read(CLEAN))
    frame.loc[2, ["date", "centre", "age"]] = None
    last = read_table(frame).records[-1]
    assert (last.problems, last.values.keys() & {"date", "centre", "age"}) == ((), set())


@pytest.mark.parametrize(
    ("text", "speeds_kmh"),
    [
        ("id,speed,hr\nA,8.0,150\nB,9.5,150\n", None),
        ("id,pace,hr\nA,8:30,150\n", None),
        ("id,Weight (lb),pace,hr\nA,165,5:00,150\n", None),
        ("id,speed,hr\nA,10,150\nB,13,150\n", [10, 13]),
        ("id,Weight (lb),speed,hr\nA,165,16,150\n", [16]),
        ("id,speed,hr\nA,8 km/h,150\nB,5 mph,150\n", [8, 8.05]),
        ("id,pace_min_mile,hr\nA,8:00,150\n", [12.07]),
    ],
)
def test_a_speed_or_pace_with_no_unit_is_refused_where_it_is_in_doubt(read, text, speeds_kmh):
    table = read(text)
    assert [round(stage.speed_kmh, 2) for record in table.records for stage in record.stages] == (speeds_kmh or [])
    assert ["has no unit" in problem.message for problem in table.problems] == [True] * (
        0 if speeds_kmh else len(table.records)
    )


def test_a_bare_weight_beside_inches_is_in_doubt(read):
    assert "weight_kg or weight_lb" in read("id,weight,Height (in)\nA,105,62\n").problems[0].message


def test_a_roster_names_its_athletes(tmp_path):
    (tmp_path / "roster.csv").write_text("Name;Gender;Date of birth;Weight\nRunner A;f;14.3.1990;58,5\n")
    (record,) = read_roster(tmp_path / "roster.csv").records
    assert record.values == {"person": "Runner A", "sex": "female", "birth_date": "1990-03-14", "weight_kg": 58.5}


def test_the_columns_of_a_study():
    record = one(workouts=" my  runs/007.0 ", activity="90 min", index=48.5, dob="1990-03-14", date="2025-03-13")
    assert [record.values[name] for name in ("workouts", "activity", "index", "age")] == [
        "my  runs/007.0",
        1.5,
        48.5,
        34,
    ]


@pytest.mark.parametrize("height", ["5'11\"", "5ft 11", "71 in"])
def test_imperial_cells_put_a_bare_weight_and_speed_in_doubt(height):
    record = one(height=height, weight=165, speed=12, hr=150)
    assert (record.has("weight_kg"), record.stages) == (False, ())
    assert all("has no unit" in problem.message for problem in record.problems)
    assert one(height=height, weight=72).values["weight_kg"] == 72


def test_a_pace_that_a_spreadsheet_took_for_a_time_of_day():
    for pace in ("04:30:00", "00:04:30", "4:30"):
        assert one(pace_min_km=pace, hr=150).stages[0].speed_kmh == pytest.approx(60 / 4.5)


def test_a_patient_on_beta_blockers_may_peak_below_100():
    assert one(hr_max=92).values["hr_max"] == 92
