"""A job of unknown size on all cores, at no cost when it turns out small.

This process starts on the tasks, and hands the rest to workers once those so far show that enough
is left. On Linux the workers are forks, which have the tasks already. Elsewhere they are fresh
processes, which take a second to start. `parallel` is for jobs that are known to be long, for
users' own code, and for clusters.
"""

import gc
import multiprocessing
import os
import sys
import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing, contextmanager, suppress
from functools import partial
from typing import Any, TypeVar

from threadpoolctl import threadpool_limits

from feintlab import parallel

# The work that makes it worth starting one more worker.
_WORK_FOR_A_FORK_S = 0.04
_WORK_FOR_A_FRESH_PROCESS_S = 1.5
_BAR_AFTER_S = 0.5

Task = TypeVar("Task")
Result = TypeVar("Result")

_inherited: list[Callable[[int], Any]] = []  # In a fork: what gives the result of a task's index.


def share_tasks(
    function: Callable[[Task], Result], tasks: Iterable[Task], *, label: str
) -> list[Result]:
    """`[function(task) for task in tasks]`, with a progress bar if a terminal is kept waiting.

    The function, tasks and results may be copied to and from another process. So the function must
    depend on its argument alone, change no object and log nothing, and may be run twice. The error
    raised is that of the first bad task, as on one core.
    """
    waiting, results = list(tasks), []
    # BLAS's threads would fight over the cores, and their number can change a sum's last bits.
    with (
        threadpool_limits(1),
        _progress(label, len(waiting)) as advance,
        closing(_results(function, waiting)) as finished,
    ):
        for result in finished:
            results.append(result)
            advance()
    return results


def _results(
    function: Callable[[Task], Result], tasks: Sequence[Task]
) -> Generator[Result, None, None]:
    forks = _may_fork()
    enough_s = _WORK_FOR_A_FORK_S if forks else _WORK_FOR_A_FRESH_PROCESS_S
    cores = 1 if multiprocessing.parent_process() else parallel.usable_cores()
    done, began_s = 0, time.perf_counter()
    while done < len(tasks):
        yield function(tasks[done])
        done += 1
        task_s, left = (time.perf_counter() - began_s) / done, len(tasks) - done
        if (workers := min(cores, left, int(task_s * left / enough_s))) > 1:
            cores = 1  # Whatever workers leave undone, for any reason, is done here.
            batch = 1 + int(enough_s / 4 / task_s)  # Quick tasks travel together.
            away = (_in_forks if forks else _in_fresh)(function, tasks[done:], workers, batch)
            with suppress(Exception), closing(away):
                for result in away:
                    done += 1
                    yield result


def _may_fork() -> bool:
    """Windows cannot, macOS's libraries break, and a lock that another thread holds stays shut."""
    return sys.platform == "linux" and threading.active_count() == 1


def _in_fresh(
    function: Callable[[Task], Result], tasks: Sequence[Task], workers: int, batch: int
) -> Generator[Result, None, None]:
    pool = parallel.process_pool(workers)
    try:
        yield from pool.map(partial(parallel.on_one_thread, function), tasks, chunksize=batch)
    finally:
        pool.shutdown(kill_workers=True)


def _in_forks(
    function: Callable[[Task], Result], tasks: Sequence[Task], workers: int, batch: int
) -> Generator[Result, None, None]:
    forking = multiprocessing.get_context("fork")
    start = partial(_begin_fork, lambda index: function(tasks[index]))
    pool = ProcessPoolExecutor(workers, forking, start)
    # A fork must not collect this process's garbage: closing an OpenGL display there waits for
    # threads that the fork does not have.
    gc.freeze()
    try:
        yield from pool.map(_inherited_result, range(len(tasks)), chunksize=batch)
    finally:
        gc.unfreeze()
        pool.shutdown(cancel_futures=True)


def _begin_fork(result_of: Callable[[int], Any]) -> None:
    _inherited.append(result_of)
    parallel.leave_ctrl_c_to_parent()
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """The fork of a parent that was killed would wait for tasks for ever."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _inherited_result(index: int) -> Any:
    return _inherited[0](index)


@contextmanager
def _progress(label: str, total: int) -> Iterator[Callable[[], None]]:
    """Gives what to call after each task. The bar has no thread of its own, to allow forks."""
    progress = parallel.progress_bar(transient=True, auto_refresh=False)
    bar, due_s = progress.add_task(label, total=total), time.perf_counter() + _BAR_AFTER_S

    def advance() -> None:
        nonlocal due_s
        progress.advance(bar)
        if progress.console.is_terminal and time.perf_counter() > due_s:
            progress.start()
            progress.refresh()
            due_s = time.perf_counter() + 0.1

    try:
        yield advance
    finally:
        if progress.live.is_started:
            progress.stop()
