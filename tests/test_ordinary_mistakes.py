"""Random syncs, undos, edits and saves, by the command or the API, against a plain model of what should remain."""

import copy
import json
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

import pytest
from fastapi.testclient import TestClient
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from wearable_vo2.simulation import ATHLETE, simulate, to_fit
from wearable_vo2.web.app import create_app
from wearable_vo2.web.guard import Access

STARTS = [datetime(2025, 3, 3, 7, tzinfo=UTC) + timedelta(day) for day in range(6)]
SPELLS = [(0, 5), (0, 2), (2, 4), (3, 4)]  # the days of a first and a last run: nested, overlapping and adjoining
TODAY = str(date.today())
OWNER = ATHLETE._replace(sex="male", height_cm=186, weight_kg=84)
STRANGER = ATHLETE._replace(sex="female", height_cm=166, weight_kg=58)
VISIT = {"date": "2025-03-01", "sex": "female", "age": 34, "speed_kmh": 11}

by_api = st.booleans()
runs = st.sampled_from(range(len(STARTS)))
people = st.sampled_from(["P1", "P2"])


@dataclass
class Profile:
    values: list = field(default_factory=list)  # name, date and number, as first saved; TODAY stands for no date
    spells: set = field(default_factory=set)  # those excluded
    counts: dict = field(default_factory=dict)  # by run, where it was chosen on its own

    def dates(self, name):
        return [day for other, day, _ in self.values if other == name and day]

    def save(self, name, day, number):
        """It corrects the one of its date, or with no date the one that was saved so today."""
        if day is None and self.dates(name) == [TODAY]:  # "always" corrects a lone first answer
            self.remove(name, TODAY)
        same = [at for at, saved in enumerate(self.values) if saved[:2] == (name, day)]
        if same:
            self.values[same[-1]] = name, day, number
        else:
            self.values.append((name, day, number))

    def remove(self, name, day):
        self.values = [saved for saved in self.values if saved[:2] != (name, day)]

    def excludes(self, run):
        return not self.counts.get(run, not any(first <= run <= last for first, last in self.spells))

    def exclude(self, first, last):
        if not any(start <= first and last <= end for start, end in self.spells):
            self.spells.add((first, last))
        self.counts = {run: counts for run, counts in self.counts.items() if not (counts and first <= run <= last)}

    def include(self, first, last):
        """Shorter spells within these days stay, unless nothing else can be meant."""
        touched = {(start, end) for start, end in self.spells if start <= last and first <= end}
        within = {(start, end) for start, end in touched if first <= start and end <= last} - {(first, last)}
        cut = (touched - within) or within
        sides = {side for start, end in cut for side in [(start, first - 1), (last + 1, end)] if side[0] <= side[1]}
        self.spells = (self.spells - cut) | sides


@dataclass
class Batch:
    """A sync, or an addition to the clinic's records."""

    brought: object
    counts: bool = True
    review: str | None = None


class Home(RuleBasedStateMachine):
    def __init__(self, run, files):
        super().__init__()
        self.scratch = tempfile.TemporaryDirectory()
        self.home, self.files, self.run = Path(self.scratch.name, "home"), files, run
        self.app = create_app(self.home, Access("token"))
        self.api = TestClient(self.app, base_url="http://127.0.0.1/api/", headers={"Authorization": "Bearer token"})
        self.syncs, self.additions = [], []
        self.profile, self.before, self.undone = Profile(), [], []

    def teardown(self):
        self.app.state.stop_jobs()
        self.scratch.cleanup()

    def command(self, *arguments):
        return self.run(*arguments, "--home", self.home)

    def listed(self, *arguments):
        return json.loads(self.command(*arguments, "--format", "json").stdout or "[]")

    def succeeds(self, by_api, path, *arguments):
        return self.api.post(path).is_success if by_api else self.command(*arguments).exit_code == 0

    @property
    def synced(self):
        return {run for sync in self.syncs if sync.counts for run in sync.brought}

    def send(self, by_api, files):
        if by_api:
            self.api.post("upload", files=[("files", (file.name, file.read_bytes())) for file in files])
        else:
            self.command("sync", *files)

    @rule(by_api=by_api, some=st.sets(runs, min_size=1, max_size=4))
    def sync(self, by_api, some):
        self.send(by_api, [self.files[run] for run in sorted(some)])
        if some not in [sync.brought for sync in self.syncs if sync.counts]:
            self.syncs.append(Batch(some))

    @precondition(lambda self: self.synced and all(sync.brought for sync in self.syncs))
    @rule(by_api=by_api)
    def sync_a_strangers_run(self, by_api):
        self.send(by_api, [self.files["stranger"]])
        self.syncs.append(Batch(set(), counts=False))

    @rule(by_api=by_api)
    def sync_the_wrong_file(self, by_api):
        self.send(by_api, [self.files["junk"]])

    @precondition(lambda self: self.syncs)
    @rule(by_api=by_api, restores=st.booleans(), data=st.data())
    def take_back_or_restore_a_sync(self, by_api, restores, data):
        number, sync = data.draw(st.sampled_from([each for each in enumerate(self.syncs, 1) if each[1].brought]))
        step = "restore" if restores else "undo"
        assert self.succeeds(by_api, f"syncs/{number}/{step}", "sync", f"--{step}", number) == (sync.counts != restores)
        sync.counts = restores

    def edit(self, act):
        """Returns the model of the profile to change. What changed the file is one step to undo."""
        file = self.home / "profile.toml"
        text = file.exists() and file.read_text()
        act()
        if text != (file.exists() and file.read_text()):
            self.before, self.undone = [*self.before, copy.deepcopy(self.profile)], []
        return self.profile

    @rule(
        by_api=by_api,
        value=st.sampled_from([("weight", 80), ("weight", 88), ("hr_rest", 48), ("hr_rest", 55)]),
        day=st.sampled_from(["2025-02-01", "2025-03-02", "always", None]),
    )
    def save_a_value(self, by_api, value, day):
        name, number = value

        def act():
            if by_api:
                self.api.patch("profile", json={name: number, "date": day}).raise_for_status()
            else:
                dated = ["--date", day] if day else []
                assert self.command("profile", f"--{name.replace('_', '-')}", number, *dated).exit_code == 0

        self.edit(act).save(name, {"always": None, None: TODAY}.get(day, day), number)

    @rule()
    def mistype_one_of_two_values(self):
        assert self.api.patch("profile", json={"weight": 70, "hr_max": 1900}).status_code == 422

    @rule(name=st.sampled_from(["weight", "hr_rest"]), day=st.sampled_from(["2025-02-01", "2025-03-02"]))
    def remove_a_dated_value(self, name, day):
        self.edit(lambda: self.command("profile", "--remove", name, "--date", day)).remove(name, day)

    @rule(by_api=by_api, run=runs, counts=st.booleans())
    def choose_a_run(self, by_api, run, counts):
        def act():
            if by_api and run in self.synced:
                choice = {"start": STARTS[run].isoformat(), "excluded": not counts}
                self.api.patch("sessions", json=choice).raise_for_status()
            else:
                assert self.command("include" if counts else "exclude", self.files[run]).exit_code == 0

        self.edit(act).counts[run] = counts

    @rule(spell=st.sampled_from(SPELLS), action=st.sampled_from(["exclude", "include"]))
    def choose_days(self, spell, action):
        days = "..".join(str(STARTS[run].date()) for run in spell)
        getattr(self.edit(lambda: self.command(action, days)), action)(*spell)

    @rule(by_api=by_api, step=st.sampled_from(["undo", "redo"]))
    def undo_or_redo_an_edit(self, by_api, step):
        source, target = (self.before, self.undone) if step == "undo" else (self.undone, self.before)
        assert self.succeeds(by_api, f"profile/{step}", "profile", f"--{step}") == bool(source)
        if source:
            target.append(self.profile)
            self.profile = source.pop()

    def entered(self, person, kind):
        """The additions that gave one person such a value, of which the last stands."""
        return [each for each in self.additions if each.counts and (person, kind) in each.brought]

    def records(self, person, kind):
        return [each.brought[person, kind] for each in self.entered(person, kind)]

    def add_record(self, by_api, row):
        if by_api:
            self.api.post("measurements", json=[row])
        else:
            (table := Path(self.scratch.name, "row.csv")).write_text(
                f"{','.join(row)}\n{','.join(map(str, row.values()))}"
            )
            self.command("monitor", "add", table)

    @rule(
        by_api=by_api, person=people, value=st.sampled_from([("hr", 140), ("hr", 160), ("vo2max", 40), ("vo2max", 45)])
    )
    def save_a_record(self, by_api, person, value):
        kind, number = value
        self.add_record(
            by_api, {"person": person, **(VISIT if kind == "hr" else {"date": VISIT["date"]}), kind: number}
        )
        if number not in self.records(person, kind):
            self.additions.append(Batch({(person, kind): number}))

    @rule(by_api=by_api, person=people)
    def save_someone_else_under_a_used_pseudonym(self, by_api, person):
        if self.records(person, "hr"):
            self.add_record(by_api, {"person": person, **VISIT, "sex": "male", "age": 60, "hr": 150})

    @rule(by_api=by_api, person=people, accept=st.booleans())
    def review_an_estimate(self, by_api, person, accept):
        for row in self.api.get("measurements", params={"person": person}).json()["estimates"]:
            if by_api:
                self.api.patch(f"measurements/{row['record']}", json={"accept": accept}).raise_for_status()
            else:
                assert self.command("monitor", "accept" if accept else "reject", row["record"]).exit_code == 0
            self.entered(person, "hr")[-1].review = "accepted" if accept else "rejected"

    @precondition(lambda self: any(each.brought for each in self.additions))
    @rule(by_api=by_api, restores=st.booleans(), data=st.data())
    def take_back_or_restore_an_addition(self, by_api, restores, data):
        number, added = data.draw(st.sampled_from([each for each in enumerate(self.additions, 1) if each[1].brought]))
        step = "restore" if restores else "undo"
        assert self.succeeds(by_api, f"additions/{number}/{step}", "monitor", step, number) == (
            added.counts != restores
        )
        added.counts = restores

    @rule(by_api=by_api, person=people)
    def erase_a_person(self, by_api, person):
        if by_api:
            self.api.post("measurements/erase", json={"person": person})
        else:
            self.command("monitor", "erase", person, "--yes")
        for added in self.additions:
            added.brought = {key: value for key, value in added.brought.items() if key[0] != person}
        assert not any(f'"{person}"' in file.read_text() for file in self.home.glob("research/**/*.json"))

    @invariant()
    def the_workouts_remain(self):
        rows = self.api.get("sessions").json()
        assert rows == self.listed("sessions")
        found = [(datetime.fromisoformat(row["start"]), "excluded" in row["reason"]) for row in rows]
        assert found == [(STARTS[run], self.profile.excludes(run)) for run in sorted(self.synced)]
        assert [row["state"] == "counted" for row in self.api.get("syncs").json()] == [s.counts for s in self.syncs]

    @invariant()
    def the_values_remain_and_an_undated_one_is_in_use(self):
        rows = self.listed("profile")
        saved = [(row["name"], row["date"], row["value"]) for row in rows if row["status"] == "saved"]
        assert Counter(saved) == Counter(self.profile.values)
        in_use = {row["name"]: row["value"] for row in rows if row["status"] == "in use"}
        undated = {
            name: value for name, day, value in self.profile.values if day == TODAY == self.profile.dates(name)[-1]
        }
        assert not self.synced or undated.items() <= in_use.items()

    @invariant()
    def the_records_remain(self):
        records = self.api.get("measurements").json()
        for person in ("P1", "P2"):
            rows = [VISIT | {"hr": hr} for hr in self.records(person, "hr")[-1:]]
            estimated = [row["vo2max"] for row in self.api.post("predict", json=rows).json()] if rows else []
            own = {
                name: [row["vo2max"] for row in records[name] if row["person"] == person]
                for name in ("estimates", "measurements")
            }
            assert own == {"estimates": estimated, "measurements": self.records(person, "vo2max")[-1:]}
            statuses = {row["status"] for row in records["estimates"] if row["person"] == person}
            assert statuses - {"usual", "held"} == {each.review for each in self.entered(person, "hr")[-1:]} - {None}


@pytest.fixture
def files(tmp_path):
    contents = {
        run: to_fit(simulate(start=start, minutes=16, step_s=10, athlete=OWNER, seed=run))
        for run, start in enumerate(STARTS)
    }
    contents["stranger"] = to_fit(
        simulate(start=STARTS[0] + timedelta(hours=9), minutes=16, step_s=10, athlete=STRANGER)
    )
    contents["junk"] = b"a shopping list"
    for name, content in contents.items():
        (tmp_path / f"{name}.fit").write_bytes(content)
    return {name: tmp_path / f"{name}.fit" for name in contents}


def test_only_what_was_named_ever_changes(run, files):
    run_state_machine_as_test(lambda: Home(run, files), settings=settings(max_examples=12, stateful_step_count=25))
