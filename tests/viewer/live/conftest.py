import pytest

from feintlab.solutions.booking import book
from feintlab.viewing.casting import performers_of


@pytest.fixture(scope="session")
def ring_fight():
    return book("boxer", rules="ring")


@pytest.fixture(scope="session")
def ring_cast(ring_fight):
    return performers_of(*ring_fight.fighters)
