"""The command line, outside files and programs, and the rule that CI may skip nothing."""

import json
import logging
import os
import shutil
import subprocess

import pytest

from benchmarks.outside import ROOT, SHARED
from feintlab.cli import main
from feintlab.viewer.display import offscreen_painter
from feintlab.viewer.errors import GraphicsError


class CommandLine:
    """Runs `feintlab` in this process. A call returns what it printed, as `.out` and `.err`."""

    def __init__(self, capsys, monkeypatch):
        self.capsys, self.monkeypatch = capsys, monkeypatch

    def __call__(self, *arguments, status=0):
        self.monkeypatch.setattr("sys.argv", ["feintlab", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        printed = self.capsys.readouterr()
        assert stopped.value.code == status, printed.err
        return printed

    def json(self, *arguments):
        return json.loads(self(*arguments, "--json").out)

    def error(self, *arguments):
        """The message of a refusal."""
        return self(*arguments, status=2).err


@pytest.fixture
def cli(capsys, monkeypatch):
    yield CommandLine(capsys, monkeypatch)
    logging.getLogger("feintlab").handlers.clear()


@pytest.fixture(scope="session", autouse=True)
def _private_solution_cache(tmp_path_factory):
    """No test, and no process that one starts, may use the user's cache or settings."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FEINTLAB_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("FEINTLAB_CONFIG_DIR", str(tmp_path_factory.mktemp("config")))
        yield


@pytest.fixture(scope="session")
def shared():
    """The folder of real clips, tables and measuring tools beside the checkout."""
    if not (SHARED / "clips").is_dir():
        pytest.skip("needs the real clips in ../shared")
    return SHARED


@pytest.fixture(scope="session")
def clips(shared):
    return shared / "clips"


@pytest.fixture(scope="session")
def gltf_errors():
    """A function from .glb paths to the errors that the Khronos validator finds in them."""
    script = ROOT / "tests" / "validate_gltf.cjs"
    node = shutil.which("node")
    if node is None or subprocess.run([node, script], capture_output=True).returncode:
        pytest.skip("needs Node.js and `npm install gltf-validator`")

    def errors(*paths):
        done = subprocess.run([node, script, *paths], capture_output=True, text=True, check=True)
        return done.stdout.splitlines()

    return errors


@pytest.fixture(scope="module")
def cluster():
    """Two Dask workers, each a process, on loopback and with no dashboard."""
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        protocol="tcp",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},  # Its health checks take any port.
    ) as started:
        yield started


@pytest.fixture(scope="session")
def needs_gl():
    try:
        with offscreen_painter():
            pass
    except GraphicsError as error:
        pytest.skip(str(error))


def _fail_skips_in_ci(report):
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"skipped in CI: {report.longrepr}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _fail_skips_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _fail_skips_in_ci((yield))
