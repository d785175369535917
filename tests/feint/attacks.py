from functools import cache

from feintlab.feint.strikes.attack import cut_attack
from feintlab.feint.strikes.stages import find_strikes
from tests import rigs


@cache
def attack(name):
    body, clip = rigs.body_and_clip(rigs.boxer(name))
    return cut_attack(body, clip, find_strikes(body, clip)[0], name)
