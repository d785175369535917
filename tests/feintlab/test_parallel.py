import os
import socket
import subprocess
import sys
import time

import pytest

from feintlab.errors import InputError
from feintlab.parallel import finish_tasks, map_tasks


@pytest.fixture(params=["one", "two", "cluster"])
def where(request):
    if request.param == "cluster":
        return {"scheduler": request.getfixturevalue("cluster").scheduler_address}
    return {"workers": {"one": 1, "two": 2}[request.param]}


def test_results_keep_the_order_of_the_tasks(where, capsys):
    tasks = [(sum, [n, n]) for n in range(7)]
    assert map_tasks(lambda task: task[0](task[1]), tasks, label="[b]Sums", **where) == [
        2 * n for n in range(7)
    ]
    printed = capsys.readouterr()
    assert not printed.out
    assert "[b]Sums" in printed.err
    assert "7/7" in printed.err


def test_a_task_raises_its_own_error(where):
    def refuse(task):
        raise InputError(f"no {task}")

    with pytest.raises(InputError, match="no luck"):
        map_tasks(refuse, ["luck", "luck"], label="", **where)


def test_results_come_as_they_finish_and_closing_stops_the_rest():
    results = finish_tasks(time.sleep, [3600, 0], label="", workers=2)
    assert next(results) == (1, None)
    results.close()


def test_a_lost_worker_costs_no_result(tmp_path):
    def die_once(task):
        if task == 3 and not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os._exit(1)
        return task

    assert map_tasks(die_once, range(6), label="", workers=2) == list(range(6))
    assert (tmp_path / "died").exists()


def test_a_task_that_always_kills_its_worker_is_an_error():
    with pytest.raises(InputError, match="workers keep dying"):
        map_tasks(os._exit, [1, 1], label="", workers=2)


def test_an_address_with_no_scheduler_is_an_error(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr("feintlab.parallel.CONNECT_TIMEOUT_S", 0.2)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="no Dask scheduler answers"):
            map_tasks(abs, [1], label="", scheduler=f"127.0.0.1:{silent.getsockname()[1]}")


def test_a_script_needs_no_main_guard(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "from feintlab.parallel import map_tasks\n"
        "def square(n): return n * n\n"
        "print(map_tasks(square, range(4), label='', workers=2))\n"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True)
    assert done.stdout == "[0, 1, 4, 9]\n"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"workers": 0}, "from 1"),
        ({"workers": 2, "scheduler": "unused"}, "not both"),
        ({"scheduler": " "}, "empty"),
    ],
)
def test_bad_options(options, cause):
    with pytest.raises(InputError, match=cause):
        map_tasks(abs, [1], label="", **options)


def test_a_scheduler_that_goes_away_is_an_error(cluster, monkeypatch):
    """This closes the module's cluster, so it comes last."""
    monkeypatch.setattr("feintlab.parallel.CONNECT_TIMEOUT_S", 3)
    results = finish_tasks(time.sleep, [60, 0], label="", scheduler=cluster.scheduler_address)
    assert next(results) == (1, None)
    cluster.close()
    with pytest.raises(InputError, match="went away"):
        next(results)
