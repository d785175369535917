from functools import cache

from feintlab.feint.strikes.attack import cut_attack
from tests import rigs
from tests.rigs import find_strikes


@cache
def attack(name):
    body, clip = rigs.body_and_clip(rigs.boxer(name))
    return cut_attack(body, clip, find_strikes(body, clip)[0], name)
