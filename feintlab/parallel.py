"""Independent tasks on all cores, or on a Dask cluster.

Workers are fresh processes on every system, and never import the caller's script, so it needs no
`__main__` guard. The function, the tasks and the results travel by cloudpickle. A task whose worker
is lost runs again: it must depend on its argument alone, seed included, and change nothing else.
"""

import signal
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, as_completed
from contextlib import closing
from functools import partial
from typing import TypeVar

import loky
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn
from threadpoolctl import threadpool_limits

from feintlab.errors import InputError
from feintlab.strategy.cores import usable_cores

CONNECT_TIMEOUT_S = 10
MAX_LOSSES_IN_A_ROW = 3
_IDLE_WORKER_S = 20  # Ends the workers of a parent that was killed.
_LOST = "workers keep dying; they may be short of memory, or a policy may be ending its process"

Task = TypeVar("Task")
Result = TypeVar("Result")


def map_tasks(
    function: Callable[[Task], Result],
    tasks: Iterable[Task],
    *,
    label: str,
    workers: int | None = None,
    scheduler: str | None = None,
) -> list[Result]:
    """`function` of each task, in the tasks' order. See `finish_tasks`."""
    results = dict(finish_tasks(function, tasks, label=label, workers=workers, scheduler=scheduler))
    return [results[index] for index in range(len(results))]


def finish_tasks(
    function: Callable[[Task], Result],
    tasks: Iterable[Task],
    *,
    label: str,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Generator[tuple[int, Result], None, None]:
    """Each task's index and result as it finishes, under a progress bar on standard error.

    `workers` is all cores by default; one worker is this process. `scheduler` is the address of a
    Dask scheduler. A task's error is raised here. That, or closing the generator, stops the rest.
    """
    check_workers(workers, scheduler)
    waiting = list(tasks)
    if not waiting:
        return
    run = partial(on_one_thread, function)
    count = min(workers or usable_cores(), len(waiting))
    if scheduler is not None:
        results = _on_cluster(run, waiting, scheduler)
    elif count > 1:
        results = _on_processes(run, waiting, count)
    else:
        results = ((index, run(task)) for index, task in enumerate(waiting))
    with closing(results), progress_bar() as progress:
        bar = progress.add_task(label, total=len(waiting))
        for finished in results:
            progress.advance(bar)
            yield finished


def check_workers(workers: int | None, scheduler: str | None) -> None:
    if workers is not None and workers < 1:
        raise InputError(f"workers: expected a whole number from 1, not {workers}")
    if workers is not None and scheduler is not None:
        raise InputError("give workers or a scheduler, not both: a cluster has its own workers")
    if scheduler is not None and not scheduler.strip():
        raise InputError("scheduler: the address is empty; expected one like tcp://HOST:8786")


def process_pool(workers: int) -> loky.ProcessPoolExecutor:
    return loky.ProcessPoolExecutor(
        workers, timeout=_IDLE_WORKER_S, initializer=leave_ctrl_c_to_parent
    )


def on_one_thread(function: Callable[[Task], Result], task: Task) -> Result:
    """Threads in BLAS would fight over the cores, and their number can change a sum's last bits."""
    with threadpool_limits(1):
        return function(task)


def leave_ctrl_c_to_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _on_processes(
    run: Callable[[Task], Result], tasks: Sequence[Task], count: int
) -> Generator[tuple[int, Result], None, None]:
    waiting, losses = dict(enumerate(tasks)), 0
    while waiting:
        pool = process_pool(count)
        try:
            futures = {pool.submit(run, task): index for index, task in waiting.items()}
            for future in as_completed(futures):
                index, result = futures.pop(future), future.result()
                del waiting[index]
                losses = 0
                yield index, result
        except BrokenExecutor as error:
            losses += 1
            if losses == MAX_LOSSES_IN_A_ROW:
                raise InputError(f"{_LOST}; try fewer workers") from error
        finally:
            pool.shutdown(kill_workers=bool(waiting))


def _on_cluster(
    run: Callable[[Task], Result], tasks: Sequence[Task], address: str
) -> Generator[tuple[int, Result], None, None]:
    try:
        import distributed
    except ImportError as error:
        raise InputError("a scheduler needs Dask: pip install 'feintlab[cluster]'") from error
    try:
        client = distributed.Client(address, timeout=CONNECT_TIMEOUT_S, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"{address}: no Dask scheduler answers there ({error})") from error
    with client:
        # Bound to the function, a task's lists and strings are not searched for Dask's own keys.
        futures = {
            client.submit(partial(run, task), pure=False): index for index, task in enumerate(tasks)
        }
        try:
            for future in distributed.as_completed(futures, loop=client.loop):
                yield futures.pop(future), future.result()
        except CancelledError as error:
            raise InputError(f"{address}: the scheduler went away, or dropped the work") from error
        except distributed.KilledWorker as error:
            raise InputError(f"{address}: {_LOST}") from error


def progress_bar(transient: bool = False, auto_refresh: bool = True) -> Progress:
    """A bar that redraws on a terminal, and elsewhere is one line at the end."""
    return Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(elapsed_when_finished=True),
        console=Console(stderr=True),
        redirect_stdout=False,
        transient=transient,
        auto_refresh=auto_refresh,
    )
