"""The one way in which work is spread over the cores."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from concurrent.futures import Executor

Item = TypeVar("Item")
Result = TypeVar("Result")

_MOST_PROCESSES = 6  # each holds its own numpy, so more would pass 500 MB
_MOST_THREADS = 4  # the rest of each task is Python, which runs on one at a time
_SPAWN_COST = 8  # how many times longer a process takes to start afresh than to fork
_USUAL_BATCH = 16
_MOST_BATCHES = 400  # each costs as much as reading a few tiny files


def in_parallel(
    function: Callable[[Item], Result], items: Sequence[Item], *, threads: bool = False, least_each: float = 1
) -> Iterator[Result]:
    """The results in order. Where processes cannot start or one dies, this one does the rest.

    `threads` suit work that waits or leaves Python. `least_each` is how many items pay for the start of a process.
    """
    if threads:
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(min(_cores(), _MOST_THREADS)) as pool:
            yield from pool.map(function, items)
        return
    done, processes = 0, _shared.get() or _Processes()
    try:
        with suppress(OSError, RuntimeError, ImportError):
            for result in processes.map(function, items, least_each):
                done += 1
                yield result
    finally:
        if processes is not _shared.get():
            processes.stop()
    yield from map(function, items[done:])


@contextmanager
def shared_workers() -> Iterator[None]:
    """Within this block, all work uses the same processes, which start only once there is enough of it."""
    if _shared.get():
        yield
        return
    token = _shared.set(processes := _Processes())
    try:
        yield
    finally:
        _shared.reset(token)
        processes.stop()


class _Processes:
    def __init__(self) -> None:
        self._pool: Executor | None = None
        self._size = 1
        self._paid_for = 0.0  # the processes whose start the work so far would have paid for

    def map(self, function: Callable[[Item], Result], items: Sequence[Item], least_each: float) -> Iterator[Result]:
        """Nothing if the work is too little for them."""
        self._paid_for += len(items) / least_each
        starts = int(self._paid_for if _can_fork() else self._paid_for / _SPAWN_COST)
        if (size := min(_cores(), _MOST_PROCESSES, starts)) > self._size:
            self.stop()
            self._pool, self._size = _start(size), size
        if self._pool is None:
            return iter(())
        batch = max(min(len(items) // (8 * self._size), _USUAL_BATCH), len(items) // _MOST_BATCHES, 1)
        return self._pool.map(function, items, chunksize=batch)

    def stop(self) -> None:
        if self._pool:
            self._pool.shutdown()
        self._pool = None


_shared: ContextVar[_Processes | None] = ContextVar("shared", default=None)
_is_worker = threading.Event()


def _cores() -> int:
    """A worker has one, so that work within work starts no more."""
    if _is_worker.is_set():
        return 1
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _can_fork() -> bool:
    return sys.platform == "linux" and threading.active_count() == 1


def _start(size: int) -> "Executor":
    if _can_fork():
        from concurrent.futures import ProcessPoolExecutor
        from multiprocessing import get_context

        return ProcessPoolExecutor(size, get_context("fork"), _become_worker, (os.getpid(),))
    # The standard library's way of spawning would run the caller's script again in each worker.
    import loky  # type: ignore[import-untyped]

    pool: Executor = loky.ProcessPoolExecutor(size, initializer=_become_worker, initargs=(os.getpid(),))
    return pool


def _become_worker(parent_id: int) -> None:
    """Leave Ctrl-C to the parent, and never outlive it."""
    bytes(30 << 20)  # freeing one large block teaches glibc to keep memory, and not to ask the kernel for each file
    _is_worker.set()
    _shared.set(None)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_after, args=(parent_id,), daemon=True).start()


def _exit_after(parent_id: int) -> None:
    from multiprocessing import parent_process

    if sys.platform == "win32" and (parent := parent_process()):
        parent.join()  # there, an orphan keeps the id of its parent
    else:
        while os.getppid() == parent_id:
            time.sleep(0.5)
    os._exit(1)
