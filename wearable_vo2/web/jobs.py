"""Long work, done in the background while pages go on answering."""

import logging
import secrets
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Generic, Literal, NamedTuple, TypeVar

from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException

from wearable_vo2.errors import InputError
from wearable_vo2.progress import Progress
from wearable_vo2.web.forms import Notice
from wearable_vo2.web.wording import for_a_page

Result = TypeVar("Result")

_MOST_KEPT = 100


class Kind(NamedTuple):
    """Jobs of one kind run one after another."""

    title: str
    started_at: str  # the page to try again on
    shown_at: str  # the page that shows what came of it


class JobStatus(BaseModel):
    id: str
    state: Literal["running", "done", "failed"]
    task: str = Field(description="What it is doing, or did last.")
    done: int = Field(description="Steps of that task.")
    total: int = Field(description="0 where the number of steps is not known.")
    messages: list[str] = Field(description="What came of it, or why it failed.")


class Job(Generic[Result]):
    def __init__(self, kind: Kind, describe: Callable[[Result], Notice]) -> None:
        self.id = secrets.token_hex(8)
        self.kind = kind
        self.future: Future[Result] = Future()
        self.step = ("Getting ready", 0, 0)
        self.is_told = False  # whether anyone has heard how it ended
        self._describe = describe

    @property
    def notice(self) -> Notice:
        return self._describe(self.future.result())

    def status(self) -> JobStatus:
        task, done, total = self.step
        status = JobStatus(id=self.id, state="running", task=task, done=done, total=total, messages=[])
        if self.future.done():
            self.is_told, error = True, self.future.exception()
            status.state = "failed" if error else "done"
            status.messages = [for_a_page(error)] if error else [*self.notice.sentences, *self.notice.details]
        return status


class Jobs:
    def __init__(self) -> None:
        self._jobs: dict[str, Job[object]] = {}
        self._queues: dict[Kind, ThreadPoolExecutor] = {}
        self._lock = threading.RLock()
        self._stopping = threading.Event()

    def start(
        self,
        kind: Kind,
        work: Callable[[Progress], Result],
        describe: Callable[[Result], Notice],
        *,
        alone: bool = False,
    ) -> Job[Result]:
        """With `alone`, it is refused rather than queued while another of its kind runs."""
        job = Job(kind, describe)
        with self._lock:
            if alone and any(other.kind == kind and not other.future.done() for other in self._jobs.values()):
                raise HTTPException(409, f"{kind.title.lower()} is already under way; wait for it to finish")
            job.future = self._queues.setdefault(kind, ThreadPoolExecutor(1)).submit(self._run, job, work)
            self._jobs[job.id] = job  # type: ignore[assignment]
            for finished in [other for other in self._jobs.values() if other.future.done()][:-_MOST_KEPT]:
                del self._jobs[finished.id]
        return job

    def find(self, job_id: str) -> Job[object]:
        if job_id not in self._jobs:
            raise HTTPException(404, "there is no such job; jobs are forgotten when the app stops")
        return self._jobs[job_id]

    def untold(self) -> list[Job[object]]:
        with self._lock:
            return [job for job in self._jobs.values() if not job.is_told]

    def stop(self) -> None:
        """Each job ends at its next step. What it stores is written whole or not at all, so nothing is lost."""
        self._stopping.set()
        for queue in list(self._queues.values()):
            queue.shutdown()

    def _run(self, job: Job[Result], work: Callable[[Progress], Result]) -> Result:
        def progress(task: str, done: int, total: int) -> None:
            if self._stopping.is_set():
                raise InputError("the app was stopped")
            job.step = (task, done, total)

        try:
            return work(progress)
        except KeyboardInterrupt:  # Ctrl-C reaches worker processes too, and they hand it on
            raise InputError("the app was stopped") from None
        except Exception as error:
            if not (isinstance(error, InputError | OSError) or self._stopping.is_set()):
                logging.getLogger(__name__).exception("%s failed", job.kind.title)
            raise
