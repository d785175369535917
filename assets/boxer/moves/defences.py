"""Defences on the spot. Each covers quickly, holds and returns."""

from feintlab.assets.boxer.controls import Controls
from feintlab.assets.boxer.keys import Move, key


def _held(name: str, cover_s: float, release_s: float, duration_s: float, pose: Controls) -> Move:
    return Move(name, duration_s, [key(cover_s, **pose), key(release_s, **pose)])


# Gloves at the brow, forearms together, chin down.
BLOCK_HIGH = _held("block_high", 0.13, 0.35, 0.6, {
    "hips": (0, 0.885, -0.025), "chest": (-14, 18, 0), "pelvis": (-32, 4, 0), "head": (-6, 24, 0),
    "left_fist": (0.095, 0.385, 0.245), "right_fist": (-0.06, 0.385, 0.255),
    "left_elbow": (-0.1, -1, 0.3), "right_elbow": (0.1, -1, 0.3),
    "left_roll": -30, "right_roll": -30, "shrug": 10, "right_heel": 12,
})  # fmt: skip

# Sit down behind the elbows, which close over the ribs.
BLOCK_LOW = _held("block_low", 0.14, 0.35, 0.6, {
    "hips": (-0.01, 0.835, -0.06), "chest": (-16, 27, 0),
    "pelvis": (-32, 2, 0), "head": (-6, 12, 0),
    "left_fist": (0.085, 0.10, 0.28), "right_fist": (-0.07, 0.11, 0.27),
    "left_elbow": (0.1, -1, -0.1), "right_elbow": (-0.1, -1, -0.1),
    "left_roll": -25, "right_roll": -25, "shrug": -2, "right_heel": 12,
})  # fmt: skip

# The head leaves the centre line, to the outside of a jab.
SLIP = _held("slip", 0.16, 0.34, 0.64, {
    "hips": (-0.06, 0.85, 0.01), "chest": (-50, 27, 16),
    "pelvis": (-46, 10, 4), "head": (-8, 10, 16),
    "left_fist": (0.15, 0.27, 0.27), "right_fist": (-0.04, 0.26, 0.24),
    "left_heel": 12, "left_knee": (-10, 0), "right_heel": 12,
})  # fmt: skip

# From the knees, eyes up.
DUCK = _held("duck", 0.19, 0.36, 0.68, {
    "hips": (-0.01, 0.68, -0.03), "chest": (-24, 42, 0),
    "pelvis": (-34, 24, 0), "head": (-6, 14, 0),
    "left_fist": (0.135, 0.33, 0.22), "right_fist": (-0.085, 0.32, 0.21),
    "right_heel": 28, "right_knee": (14, 0), "left_knee": (8, 0), "shrug": 8,
})  # fmt: skip

# The rear palm pats the punch across while the head draws back.
PARRY = Move("parry", 0.55, [
    key(0.13, right_fist=(0.045, 0.30, 0.33), right_roll=35, right_elbow=(-0.55, -1, 0)),
    key(0.14, chest=(-14, 6, 4), pelvis=(-32, 2, 0), hips=(-0.025, 0.905, -0.035), head=(-2, 8, 6)),
    key(0.14, left_fist=(0.25, 0.20, 0.28)),
    key(0.27, right_fist=(0.08, 0.27, 0.32), right_roll=40, left_fist=(0.26, 0.20, 0.27)),
    key(0.30, chest=(-12, 7, 4), hips=(-0.025, 0.905, -0.04)),
])  # fmt: skip

DEFENCES = (BLOCK_HIGH, BLOCK_LOW, PARRY, SLIP, DUCK)
