"""A job of unknown size on all cores, at no cost when it turns out small.

This process starts on the tasks, and calls in workers once those so far show that enough is left.
On Linux the workers are forks, which have the tasks already. Elsewhere they are fresh processes,
which take a second to start. `parallel` is for jobs that are known to be long, for users' own code,
and for clusters.
"""

import multiprocessing
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from typing import TypeVar

from threadpoolctl import threadpool_limits

from feintlab import parallel
from feintlab.forks import forks_at_work

# The work that makes it worth starting one more worker.
_WORK_FOR_A_FORK_S = 0.04
_WORK_FOR_A_FRESH_PROCESS_S = 1.5
_BAR_AFTER_S = 0.5

Task = TypeVar("Task")
Result = TypeVar("Result")
OtherWork = Callable[[], object]
Show = Callable[[int], None]  # Takes the number of tasks that are done.


def nothing() -> None:
    """For when there is no other work."""


def share_tasks(
    function: Callable[[Task], Result],
    tasks: Iterable[Task],
    *,
    label: str,
    least_s: float = 0,
    meanwhile: OtherWork = nothing,
) -> list[Result]:
    """`[function(task) for task in tasks]`, with a progress bar if a terminal is kept waiting.

    The function, tasks and results may be copied to and from another process. So the function must
    depend on its argument alone, change no object and log nothing, and may be run twice. The error
    raised is that of the first bad task, as on one core.

    `least_s` is how long a task is known to take, so that workers need not wait for the first.
    If there are workers, this process calls `meanwhile` once they have started. It is for getting
    ahead with what will be needed next, such as a cached property.
    """
    waiting, results = list(tasks), dict[int, Result]()
    forks = _may_fork()
    enough_s = _WORK_FOR_A_FORK_S if forks else _WORK_FOR_A_FRESH_PROCESS_S
    cores = 1 if multiprocessing.parent_process() else parallel.usable_cores()
    # BLAS's threads would fight over the cores, and their number can change a sum's last bits.
    with threadpool_limits(1), _progress(label, len(waiting)) as show:
        began_s = time.perf_counter()
        for place, task in enumerate(waiting):
            task_s = (time.perf_counter() - began_s) / place if place else least_s
            left = len(waiting) - place
            if (workers := min(cores, left, int(task_s * left / enough_s))) > 1:
                cores = 1  # Whatever is left undone, for any reason, is done here.
                away = _with_forks if forks else partial(_in_fresh, task_s=task_s)
                with suppress(Exception):
                    away(function, waiting, results, workers, meanwhile, show)
            if place not in results:
                results[place] = function(task)
                show(len(results))
    return [results[place] for place in range(len(waiting))]


def _may_fork() -> bool:
    """Windows cannot, macOS's libraries break, and a lock that another thread holds stays shut."""
    return sys.platform == "linux" and threading.active_count() == 1


def _with_forks(
    function: Callable[[Task], Result],
    tasks: Sequence[Task],
    results: dict[int, Result],
    workers: int,
    meanwhile: OtherWork,
    show: Show,
) -> None:
    """This process is one of the workers: its own results need no copying."""
    first = len(results)
    with forks_at_work(lambda n: function(tasks[n]), len(tasks), results, workers - 1) as claims:
        meanwhile()
        for place in claims.taken_from(first):
            results[place] = function(tasks[place])
            show(len(claims) - workers + 1)


def _in_fresh(
    function: Callable[[Task], Result],
    tasks: Sequence[Task],
    results: dict[int, Result],
    workers: int,
    meanwhile: OtherWork,
    show: Show,
    task_s: float,
) -> None:
    pool, first = parallel.process_pool(workers), len(results)
    batch = 1 + int(_WORK_FOR_A_FRESH_PROCESS_S / 4 / task_s)  # Quick tasks travel together.
    try:
        run = partial(parallel.on_one_thread, function)
        finished = pool.map(run, tasks[first:], chunksize=batch)
        meanwhile()
        for place, result in enumerate(finished, start=first):
            results[place] = result
            show(len(results))
    finally:
        pool.shutdown(kill_workers=True)


@contextmanager
def _progress(label: str, total: int) -> Iterator[Show]:
    """The bar has no thread of its own, to allow forks."""
    progress = parallel.progress_bar(transient=True, auto_refresh=False)
    bar, due_s = progress.add_task(label, total=total), time.perf_counter() + _BAR_AFTER_S

    def show(done: int) -> None:
        nonlocal due_s
        if progress.console.is_terminal and time.perf_counter() > due_s:
            progress.update(bar, completed=done)
            progress.start()
            progress.refresh()
            due_s = time.perf_counter() + 0.1

    try:
        yield show
    finally:
        if progress.live.is_started:
            progress.stop()
