"""A job of unknown size on all cores, at no cost when it turns out small.

This process starts on the tasks at once. Workers take about a second to start, so they are called
in only when the tasks so far show that enough work is left, and nobody waits for them to be ready.
`parallel` is for jobs that are known to be long, and for clusters.
"""

import multiprocessing
import pickle
import time
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from contextlib import suppress
from functools import partial
from threading import Event, Thread
from typing import Generic, TypeVar

from threadpoolctl import threadpool_limits

_WORK_FOR_A_WORKER_S = 1.0
_BATCH_S = 0.05  # Quick tasks travel together, so that the trip is a small part of the work.
_BAR_AFTER_S = 0.5
_LOOK_EVERY_S = 0.15

Task = TypeVar("Task")
Result = TypeVar("Result")


def share_tasks(
    function: Callable[[Task], Result], tasks: Iterable[Task], *, label: str
) -> list[Result]:
    """`[function(task) for task in tasks]`, with a progress bar if a terminal is kept waiting.

    The function, tasks and results may be copied to and from another process. So the function must
    depend on its argument alone, change nothing and log nothing. Whatever fails in a worker is done
    again here, so the error raised is that of the first bad task, as on one core.
    """
    job = _Job(function, list(tasks))
    # BLAS's threads would fight over the cores, and their number can change a sum's last bits.
    with threadpool_limits(1):
        foreman = Thread(target=job.oversee, args=(label,), daemon=True)
        foreman.start()
        try:
            job.work_here()
        finally:
            job.over.set()
            foreman.join()
        return [
            job.results[index] if index in job.results else function(task)
            for index, task in enumerate(job.tasks)
        ]


class _Job(Generic[Task, Result]):
    def __init__(self, function: Callable[[Task], Result], tasks: list[Task]) -> None:
        self.function, self.tasks = function, tasks
        self.waiting = deque(range(len(tasks)))
        self.results: dict[int, Result] = {}
        self.over = Event()
        self._in_hand: list[Event] = []  # one for each batch sent out, set when it is back
        self._began_s = time.perf_counter()

    def work_here(self) -> None:
        while batch := self._take(1):
            try:
                self.results[batch[0]] = self.function(self.tasks[batch[0]])
            except Exception:
                if not self._in_hand:
                    raise
                self.waiting.clear()  # An earlier task may yet fail in a worker.
        for back in self._in_hand:
            back.wait()

    def oversee(self, label: str) -> None:
        """Shows the bar, and calls in workers once they would pay, until the job is over."""
        if self.over.wait(_LOOK_EVERY_S):
            return
        from feintlab import parallel

        spare_cores = 0 if multiprocessing.parent_process() else parallel.usable_cores() - 1
        progress, pool = parallel.progress_bar(transient=True), None
        bar = progress.add_task(label, total=len(self.tasks))
        try:
            while True:
                passed_s = time.perf_counter() - self._began_s
                task_s = passed_s / (len(self.results) + 1)
                worth = int(task_s * len(self.waiting) / _WORK_FOR_A_WORKER_S)
                if pool is None and (count := min(spare_cores, len(self.waiting), worth)):
                    spare_cores = 0
                    with suppress(OSError):  # If none can be started, this process does it all.
                        pool = parallel.process_pool(count)
                        self._start_feeding(pool, count, 1 + int(_BATCH_S / task_s))
                progress.update(bar, completed=len(self.results))
                if passed_s > _BAR_AFTER_S and progress.console.is_terminal:
                    progress.start()
                if self.over.wait(_LOOK_EVERY_S):
                    return
        finally:
            if progress.live.is_started:
                progress.stop()
            if pool:
                pool.shutdown(kill_workers=True)

    def _start_feeding(self, pool: Executor, workers: int, size: int) -> None:
        """Each worker has a second batch ready, except near the end, when that would only wait."""
        for leave in (0, 3 * workers * size) * workers:
            Thread(target=self._feed, args=(pool, size, leave), daemon=True).start()

    def _feed(self, pool: Executor, size: int, leave: int) -> None:
        with suppress(Exception):  # What a worker leaves undone is done by `share_tasks`.
            run = partial(_run_batch, self.function)
            pool.submit(run, []).result()  # The worker has now imported what the function needs.
            while len(self.waiting) > leave and not self.over.is_set():
                self._in_hand.append(back := Event())
                try:
                    batch = self._take(size)
                    done = pool.submit(run, [self.tasks[index] for index in batch]).result()
                    self.results.update(zip(batch, pickle.loads(done), strict=True))
                finally:
                    back.set()

    def _take(self, most: int) -> list[int]:
        batch: list[int] = []
        with suppress(IndexError):
            while len(batch) < most:
                batch.append(self.waiting.popleft())
        return batch


def _run_batch(function: Callable[[Task], Result], tasks: list[Task]) -> bytes:
    """Pickled here, because the pool's own pickler is slower on many small objects."""
    with threadpool_limits(1):
        return pickle.dumps([function(task) for task in tasks], pickle.HIGHEST_PROTOCOL)
