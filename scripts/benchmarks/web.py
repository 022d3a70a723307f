"""The web app on loopback, beside the commands that do the same work."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import datetime
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import httpx2

from benchmarks import histories
from benchmarks.measuring import Sizes, Table, measure
from wearable_vo2.research.simulation import simulated_cohort, simulated_follow_up

_CLIENTS, _REQUESTS_EACH = 20, 12
_REPEATS = 5
_PATHS = ("/", "/profile", "/calculator", "/models", "/api/trend", "/api/sessions")
_OTHER_PAGES = ("/sessions", "/sessions?verdict=counted", "/upload", "/profile", "/api/races", "/api/bests")


def run(scratch: Path, sizes: Sizes) -> Iterator[Table]:
    uploads, exclusions, pages = [], [], []
    for count in sizes.workouts:
        case = scratch / str(count)
        folder = histories.write_folder(case / "workouts", count)
        commands_s = measure("sync", folder, scratch=case).seconds + _trend_s(case)
        with serving(case / "app") as client:
            upload_s = _upload_s(client, folder)
            page_s, api_s = _exclusion_s(client, "/"), _exclusion_s(client, "/api/trend")
            pages.append([f"{count:,}", *(f"{seconds:.3f}" for seconds in _pages_s(client))])
        warm_s = statistics.median(_trend_s(case) for _ in range(_REPEATS))
        uploads.append([f"{count:,}", f"{upload_s:.2f}", f"{commands_s:.2f}", f"{upload_s / commands_s:.2f}"])
        exclusions.append([f"{count:,}", f"{page_s:.3f}", f"{api_s:.3f}", f"{warm_s:.3f}"])
    columns = ["Workouts", "Upload to report page, s", "`sync` and `trend`, s", "Ratio"]
    yield Table("Uploading a folder", columns, uploads)
    columns = ["Workouts", "Report page, s", "`/api/trend`, s", "Warm `trend`, s"]
    yield Table(f"From an exclusion to the new trend, median of {_REPEATS}", columns, exclusions)
    yield Table(f"Other pages, median of {_REPEATS}, s", ["Workouts", *_OTHER_PAGES, "Excluding a month"], pages)

    count = statistics.median_low(sizes.workouts)
    with serving(scratch / str(count) / "app") as client:
        rows = _under_load(client)
    columns = ["Load", "Requests", "Errors", "Median, s", "Slowest, s"]
    yield Table(f"Pages and the API under load, with {count:,} workouts", columns, rows)


@contextmanager
def serving(scratch: Path, *options: str) -> Iterator[httpx2.Client]:
    environment = os.environ | {"XDG_CACHE_HOME": str(scratch / "cache"), "WEARABLE_VO2_HOME": str(scratch / "home")}
    command = [sys.executable, "-m", "wearable_vo2", "serve", "--port", "0", "--no-browser", *options]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        assert server.stdout
        link = server.stdout.readline().decode().strip()
        try:
            with httpx2.Client(base_url=link.partition("?")[0], timeout=600, trust_env=False) as client:
                assert client.get(link).is_redirect
                yield client
        finally:
            server.terminate()


def _trend_s(case: Path) -> float:
    return measure("trend", "--format", "csv", scratch=case).seconds


def _seconds(*requests: Callable[[], httpx2.Response]) -> float:
    started = time.perf_counter()
    for request in requests:
        request().raise_for_status()
    return time.perf_counter() - started


def _upload_s(client: httpx2.Client, folder: Path) -> float:
    def upload() -> httpx2.Response:
        return client.post(
            "/api/upload", files=[("files", (file.name, file.read_bytes())) for file in folder.iterdir()]
        )

    return _seconds(upload, lambda: client.get("/"))


def _exclusion_s(client: httpx2.Client, path: str) -> float:
    """Another workout each time, since the app keeps its last analysis."""
    times_s = []
    for row in (client.get("/api/sessions").json() * _REPEATS)[-_REPEATS:]:
        session = f"/sessions/{round(datetime.fromisoformat(row['start']).timestamp())}"
        started = time.perf_counter()
        assert client.post(f"{session}/exclude").is_redirect
        client.get(path).raise_for_status()
        times_s.append(time.perf_counter() - started)
        client.post(f"{session}/include")
    return statistics.median(times_s)


def _pages_s(client: httpx2.Client) -> Iterator[float]:
    for path in _OTHER_PAGES:
        yield statistics.median(_seconds(partial(client.get, path)) for _ in range(_REPEATS))
    months = [f"/api/sessions/matching?date=2011-{month:02}-01..2011-{month:02}-28" for month in range(1, _REPEATS + 1)]
    yield statistics.median(_seconds(partial(client.patch, month, json={"excluded": True})) for month in months)
    client.patch("/api/sessions/matching?date=2011-01-01..2011-12-31", json={"excluded": False})


def _under_load(client: httpx2.Client) -> list[list[object]]:
    def timed(path: str) -> tuple[float, bool]:
        started = time.perf_counter()
        is_success = client.get(path).is_success
        return time.perf_counter() - started, is_success

    def while_running(started: httpx2.Response) -> list[tuple[float, bool]]:
        job = started.raise_for_status().json()
        results: list[tuple[float, bool]] = []
        while job["state"] == "running":
            results += map(timed, _PATHS)
            time.sleep(1)
            job = client.get(f"/api/jobs/{job['id']}").json()
        assert job["state"] == "done", job["messages"]
        return results

    while_running(client.post("/api/models", json=simulated_cohort(200)))
    client.post("/api/measurements", json=simulated_follow_up(200)).raise_for_status()
    paths = list(islice(cycle(_PATHS), _CLIENTS * _REQUESTS_EACH))
    alone = list(map(timed, paths[: _REPEATS * len(_PATHS)]))
    with ThreadPoolExecutor(_CLIENTS) as clients:
        crowded = list(clients.map(timed, paths))
    retraining = while_running(client.post("/api/models/retrain"))
    loads = {"One client": alone, f"{_CLIENTS} clients at once": crowded, "One client, during a retrain": retraining}
    return [[load, *_summary(results)] for load, results in loads.items()]


def _summary(results: list[tuple[float, bool]]) -> list[object]:
    times_s, errors = [seconds for seconds, _ in results], sum(not is_success for _, is_success in results)
    return [len(results), errors, f"{statistics.median(times_s):.3f}", f"{max(times_s):.2f}"]
