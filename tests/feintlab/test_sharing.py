import os
import time

import pytest

from feintlab import parallel
from feintlab.sharing import share_tasks


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr(parallel, "usable_cores", lambda: 2)


def once_a_worker_has_joined(folder, then):
    """A task that is slow in this process until a worker has had one."""
    parent, sign = os.getpid(), folder / "joined"

    def task(number):
        if os.getpid() != parent:
            sign.touch()
        elif not sign.exists():
            time.sleep(0.3)
        return then(number, os.getpid() != parent)

    return task


def test_a_small_job_stays_in_this_process_and_prints_nothing(capsys):
    assert share_tasks(lambda n: (n, os.getpid()), range(3), label="") == [
        (n, os.getpid()) for n in range(3)
    ]
    assert share_tasks(abs, [], label="") == []
    assert capsys.readouterr() == ("", "")


def test_a_long_job_is_shared_and_keeps_its_order(tmp_path):
    task = once_a_worker_has_joined(tmp_path, lambda number, away: (number, away))
    numbers, away = zip(*share_tasks(task, range(200), label=""), strict=True)
    assert numbers == tuple(range(200))
    assert set(away) == {False, True}


def test_the_tasks_of_a_worker_that_dies_are_done_here(tmp_path):
    task = once_a_worker_has_joined(tmp_path, lambda number, away: os._exit(1) if away else number)
    assert share_tasks(task, range(200), label="") == list(range(200))


def test_the_first_bad_task_gives_the_error(tmp_path):
    def fail_late(number, away):
        if number >= 150:
            raise ValueError(f"task {number}")

    with pytest.raises(ValueError, match="task 150"):
        share_tasks(once_a_worker_has_joined(tmp_path, fail_late), range(200), label="")
