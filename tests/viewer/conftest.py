import pytest

from feintlab.viewer.bout.show import BoutShow
from feintlab.viewer.display import offscreen_painter
from feintlab.viewing.casting import performers
from tests.viewer.scripted import scripted_replay


@pytest.fixture(scope="session")
def scripted():
    return scripted_replay()


@pytest.fixture(scope="session")
def boxers(scripted):
    return performers(scripted)


@pytest.fixture(scope="session")
def show(scripted, boxers):
    return BoutShow(scripted, boxers)


@pytest.fixture
def paint(needs_gl):
    with offscreen_painter() as painter:
        yield painter
