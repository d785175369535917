"""Threads that share the runs of a sweep."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import NamedTuple, TypeVar

Run = TypeVar("Run")


class Crew(NamedTuple):
    size: int = 1
    pool: ThreadPoolExecutor | None = None

    def share(self, work: Callable[[int, Run], object], runs: Sequence[Run]) -> None:
        """Call `work` once for each run, with the number of the thread that takes it."""
        waiting = iter(runs)

        def take_runs(thread: int) -> None:
            for run in waiting:
                work(thread, run)

        others = [self.pool.submit(take_runs, n) for n in range(1, self.size) if self.pool]
        take_runs(0)
        for other in others:
            other.result()


@contextmanager
def crew_of(size: int) -> Iterator[Crew]:
    with ThreadPoolExecutor(size) as pool:
        yield Crew(size, pool)
