import os
import subprocess
import sys
import time
from types import SimpleNamespace

import psutil
import pytest

from wearable_vo2 import workers

TWO_CALLS = """
import os, sys, threading
from wearable_vo2 import workers
workers._cores, workers._SPAWN_COST = lambda: 2, 1
if sys.argv[1] == "spawned":
    threading.Thread(target=threading.Event().wait, daemon=True).start()
def own_id(_):
    return os.getpid()
with workers.shared_workers():
    print(*{each for _ in "ab" for each in workers.in_parallel(own_id, range(99))}, flush=True)
    os._exit(9)
"""


@pytest.mark.parametrize("start", ["forked", "spawned"])
def test_calls_share_their_workers_which_never_outlive_their_parent(start):
    command = [sys.executable, "-c", TWO_CALLS, start]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as parent:
        ids = set(map(int, parent.stdout.readline().split()))
    assert (len(ids) in (1, 2), parent.pid in ids) == (True, False)

    def runs(process):
        return process.pid in ids and process.info["status"] != psutil.STATUS_ZOMBIE

    deadline = time.monotonic() + 20
    while any(map(runs, psutil.process_iter(["status"]))):
        assert time.monotonic() < deadline
        time.sleep(0.1)


def test_on_windows_a_worker_waits_on_its_parent_and_not_on_a_change_of_id(monkeypatch):
    events = []
    monkeypatch.setattr(workers, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr("multiprocessing.parent_process", lambda: SimpleNamespace(join=lambda: events.append("gone")))
    monkeypatch.setattr(os, "_exit", events.append)
    workers._exit_after(os.getppid())
    assert events == ["gone", 1]


def test_threads_keep_the_order():
    assert list(workers.in_parallel(lambda n: time.sleep(0.01 / n) or n, [1, 2, 3], threads=True)) == [1, 2, 3]
