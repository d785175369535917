import gc
import io
import os
import subprocess
import sys
import time

import pytest

from feintlab import parallel, sharing
from feintlab.sharing import share_tasks


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr(parallel, "usable_cores", lambda: 2)


@pytest.fixture(params=["forks", "fresh processes"])
def long_job(request, monkeypatch):
    """Shares 200 tasks, of which the first is slow. Each is told whether it is in a worker."""
    if request.param == "forks" and sys.platform != "linux":
        pytest.skip("only Linux forks")
    monkeypatch.setattr(sharing, "_may_fork", lambda: request.param == "forks")
    parent = os.getpid()

    def run(then):
        def task(number):
            time.sleep(0 if number else 0.03)
            return then(number, os.getpid() != parent)

        return share_tasks(task, range(200), label="")

    return run


def test_a_small_job_stays_in_this_process_and_prints_nothing(capsys):
    assert share_tasks(lambda n: (n, os.getpid()), range(2), label="") == [
        (n, os.getpid()) for n in range(2)
    ]
    assert share_tasks(abs, [], label="") == []
    assert capsys.readouterr() == ("", "")


def test_a_long_job_is_shared_and_keeps_its_order(long_job):
    assert long_job(lambda number, away: (number, away)) == [(n, n > 0) for n in range(200)]


def test_the_tasks_of_a_worker_that_dies_are_done_here(long_job):
    assert long_job(lambda n, away: os._exit(1) if away and n == 100 else n) == list(range(200))


def test_the_first_bad_task_gives_the_error(long_job):
    def fail_late(number, away):
        if number >= 150:
            raise ValueError(f"task {number}")

    with pytest.raises(ValueError, match="task 150"):
        long_job(fail_late)


def test_a_worker_leaves_this_process_s_garbage_alone(long_job, tmp_path):
    class Display:
        def __del__(self):
            (tmp_path / str(os.getpid())).touch()

    gc.disable()
    try:
        display = Display()
        display.circle = display
        del display
        long_job(lambda number, away: away and number == 1 and gc.collect())
    finally:
        gc.enable()
    gc.collect()
    assert [path.name for path in tmp_path.iterdir()] == [str(os.getpid())]


def test_a_terminal_that_is_kept_waiting_sees_a_bar(monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", Terminal())
    monkeypatch.setattr(sharing, "_BAR_AFTER_S", 0)
    share_tasks(abs, range(2), label="Reading")
    assert "Reading" in sys.stderr.getvalue()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
def test_forks_end_when_their_parent_is_killed():
    script = """if True:
        import os, time
        from feintlab import parallel, sharing
        parallel.usable_cores = lambda: 2
        def task(number):
            os.write(1, b"%d\\n" % os.getpid())
            time.sleep(3600 if number else 0.1)
        sharing.share_tasks(task, range(9), label="")
    """
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as parent:
        assert len({parent.stdout.readline() for _ in range(3)}) == 3
        parent.kill()
        assert parent.communicate(timeout=60)[0] == b""  # The pipe closes with its last holder.
