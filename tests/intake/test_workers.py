import subprocess
import sys

import pytest

from tests.exports import fits, summaries, write
from wearable_vo2 import workers
from wearable_vo2.intake import collect, digesting

UNGUARDED_SCRIPT = """
import pathlib, sys, threading
from wearable_vo2 import workers
from wearable_vo2.intake import collect
workers._cores = lambda: 2
workers._SPAWN_COST = 1
workers.map = lambda _, rest: [] if not rest else sys.exit("read without the workers")
if sys.argv[2] == "threaded":
    threading.Thread(target=threading.Event().wait, daemon=True).start()
print([entry.summary.start_unix_s for entry in collect(sys.argv[1:2], pathlib.Path()).entries])
"""


@pytest.fixture
def folder(tmp_path):
    return write(tmp_path / "runs", fits(range(10, 40), minutes=2))


@pytest.mark.parametrize("setting", ["alone", "threaded"])
def test_workers_serve_a_script_with_no_main_guard(folder, tmp_path, setting):
    script = write(tmp_path / "script.py", UNGUARDED_SCRIPT)
    result = subprocess.run([sys.executable, script, folder, setting], capture_output=True, text=True, timeout=60)
    assert (result.stdout, result.stderr) == (f"{[1741935909.0 + 86400 * day for day in range(30)]}\n", "")


def test_where_workers_cannot_start_the_work_is_still_done_with_progress(folder, home, monkeypatch):
    def refuse(count):
        raise OSError("no semaphores")

    monkeypatch.setattr(workers, "_SPAWN_COST", 1)
    monkeypatch.setattr(workers, "_start", refuse)
    steps = []
    assert len(summaries(collect([folder], home, lambda *step: steps.append(step)))) == 30
    assert steps[-1] == ("Reading workouts", 30, 30)


def test_a_fault_on_one_file_spares_the_others(tmp_path, home, monkeypatch):
    summarise = digesting.summarise
    monkeypatch.setattr(digesting, "summarise", lambda run, _: summarise(run) if run.sport == "running" else 1 / 0)
    intake = collect([write(tmp_path, fits([0]) | fits([1], sport="cycling"))], home)
    assert (len(summaries(intake)), "ZeroDivisionError" in intake.notes[0]) == (1, True)
