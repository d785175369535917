import gc
import io
import os
import random
import subprocess
import sys
import time
from itertools import chain, pairwise

import pytest

from feintlab import parallel, sharing
from feintlab.forks import Claims
from feintlab.sharing import share_tasks


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr(parallel, "usable_cores", lambda: 2)


@pytest.fixture(params=["forks", "fresh processes"])
def long_job(request, monkeypatch, tmp_path_factory):
    """Shares 200 tasks, of which the first is slow. Each is told whether it is in a worker."""
    if request.param == "forks" and sys.platform != "linux":
        pytest.skip("only Linux forks")
    monkeypatch.setattr(sharing, "_may_fork", lambda: request.param == "forks")
    parent, started = os.getpid(), tmp_path_factory.mktemp("job") / "started"

    def run(then, **options):
        def task(number):
            is_away = os.getpid() != parent
            time.sleep(0 if number else 0.03)
            if is_away:
                started.touch()
            for _ in range(200 if number == 1 else 0):  # Or this process might do them all.
                time.sleep(0 if started.exists() else 0.01)
            return then(number, is_away)

        return share_tasks(task, range(200), label="", **options)

    return run


def test_a_small_job_stays_in_this_process_and_prints_nothing(capsys):
    assert share_tasks(lambda n: (n, os.getpid()), range(2), label="") == [
        (n, os.getpid()) for n in range(2)
    ]
    assert share_tasks(abs, [], label="") == []
    assert capsys.readouterr() == ("", "")


def test_a_long_job_is_shared_and_keeps_its_order(long_job):
    numbers, away = zip(*long_job(lambda number, away: (number, away)), strict=True)
    assert numbers == tuple(range(200))
    assert any(away) and not away[0]


def test_other_work_is_done_here_once_and_only_if_there_are_workers(long_job):
    calls = []
    share_tasks(abs, range(2), label="", meanwhile=lambda: calls.append("small"))
    long_job(lambda number, away: number, meanwhile=lambda: calls.append("long"))
    assert calls == ["long"]


def test_an_error_in_other_work_is_left_for_when_that_is_needed(long_job):
    assert long_job(lambda number, away: number, meanwhile=lambda: 1 / 0) == list(range(200))


@pytest.mark.parametrize("workers", [2, 3, 8])
def test_workers_take_each_task_once_and_mostly_beside_their_last(workers):
    claims, chance = Claims(500, done=7), random.Random(workers)
    takers = {n: claims.taken_from(7 + n * 60) for n in range(workers)}
    taken = {n: [] for n in takers}
    while takers:
        (n,) = chance.choices(list(takers), [1 + n for n in takers])
        if (place := next(takers[n], None)) is None:
            del takers[n]
        else:
            taken[n].append(place)
    assert sorted(chain(*taken.values())) == list(range(7, 500))
    assert sum(b != a + 1 for own in taken.values() for a, b in pairwise(own)) < 8 * workers


def test_the_tasks_of_a_worker_that_dies_are_done_here(long_job):
    assert long_job(lambda n, away: os._exit(1) if away and n % 10 == 0 else n) == list(range(200))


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
        long_job(lambda number, away: away and number in (1, 100) and gc.collect())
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
        assert len({parent.stdout.readline() for _ in range(3)}) == 2
        parent.kill()
        assert parent.communicate(timeout=60)[0] == b""  # The pipe closes with its last holder.


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
def test_ctrl_c_while_a_fork_starts_is_neither_lost_nor_shown():
    script = """if True:
        import os, signal
        from feintlab import parallel, sharing
        parallel.usable_cores = lambda: 2
        signal.signal(signal.SIGINT, signal.default_int_handler)
        ctrl_c = lambda: signal.raise_signal(signal.SIGINT)
        os.register_at_fork(after_in_parent=ctrl_c, after_in_child=ctrl_c)
        try:
            sharing.share_tasks(abs, range(9), label="", least_s=1)
        except KeyboardInterrupt:
            print("stopped")
    """
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=60)
    assert (ran.stdout, ran.stderr) == ("stopped\n", "")
