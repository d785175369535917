"""Moves that travel and end in the guard somewhere else. The foot nearest the way goes first."""

from feintlab.assets.boxer.controls import guard_at
from feintlab.assets.boxer.keys import HOLD, Move, key, step

_AHEAD = guard_at(0, 0.3)
STEP_IN = Move("step_in", 0.55, end=_AHEAD, keys=[
    *step("left", 0.03, 0.26, to=_AHEAD["left_foot"]),
    key(0.14, hips=(0, 0.91, 0.08), chest=(-30, 14, 0)),
    key(0.24, right_heel=42),
    key(0.28, hips=(0, 0.89, 0.20)),
    *step("right", 0.23, 0.47, to=_AHEAD["right_foot"]),
])  # fmt: skip

_BACK = guard_at(0, -0.34)
STEP_BACK = Move("step_back", 0.6, end=_BACK, keys=[
    *step("right", 0.0, 0.21, to=_BACK["right_foot"]),
    key(0.16, chest=(-32, 1, 0), head=(-6, 10, 0), right_heel=28, left_fist=(0.18, 0.25, 0.31)),
    key(0.22, hips=(0, 0.885, -0.22), left_heel=14),
    *step("left", 0.18, 0.42, to=_BACK["left_foot"]),
    key(0.40, hips=(0, 0.90, -0.345), chest=(-30, 7, 0)),
])  # fmt: skip

_ASIDE = guard_at(-0.36, 0)
SIDE_STEP = Move("side_step", 0.6, end=_ASIDE, keys=[
    *step("right", 0.0, 0.22, to=_ASIDE["right_foot"]),
    key(0.18, chest=(-32, 17, 9), head=(2, 10, 5), left_heel=18),
    key(0.23, hips=(-0.24, 0.865, 0)),
    *step("left", 0.19, 0.43, to=_ASIDE["left_foot"]),
    key(0.42, hips=(-0.365, 0.90, 0), chest=(-28, 13, 2)),
])  # fmt: skip

_TURNED = guard_at(0, 0, yaw=-45)
PIVOT = Move("pivot", 0.65, end=_TURNED, keys=[
    key(0.08, left_toes=HOLD),
    key(0.16, hips=(0.04, 0.895, 0.07), left_heel=16, right_heel=30),
    *step("right", 0.12, 0.48, to=_TURNED["right_foot"], height_m=0.045),
    key(0.12, right_toes=HOLD),
    key(0.46, left_toes=_TURNED["left_toes"], right_toes=_TURNED["right_toes"], left_heel=12),
    key(0.48, hips=(0.24, 0.895, 0.06), chest=(-72, 14, 0), pelvis=(-80, 5, 0)),
])  # fmt: skip

FOOTWORK = (STEP_IN, STEP_BACK, SIDE_STEP, PIVOT)
