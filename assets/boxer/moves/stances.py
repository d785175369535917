"""Standing: before the bell, in the guard, and after a win."""

from feintlab.assets.boxer.controls import Controls
from feintlab.assets.boxer.keys import HOLD, Move, home, key, step

# Two bounces on the balls of the feet, forwards and back, with the gloves a beat behind.
GUARD_IDLE = Move("guard_idle", 1.2, [
    key(0.30, hips=(0.008, 0.874, 0.022), right_heel=16, left_heel=1, pelvis=(-38, 5, 0)),
    key(0.36, chest=(-25, 15, -1), head=(-5, 13, -1)),
    key(0.40, left_fist=(0.205, 0.242, 0.38), right_fist=(-0.065, 0.246, 0.275)),
    key(0.60, hips=(0.004, 0.905, 0.012), right_heel=23, left_heel=5),
    key(0.66, chest=(-28, 13, 0)),
    key(0.70, left_fist=(0.22, 0.265, 0.365), right_fist=(-0.062, 0.26, 0.268)),
    key(0.90, hips=(-0.008, 0.877, -0.016), right_heel=12, left_heel=2, pelvis=(-42, 4, 0)),
    key(0.93, chest=(-31, 14, 1), head=(-7, 13, 1)),
    key(0.96, left_fist=(0.215, 0.246, 0.35), right_fist=(-0.067, 0.248, 0.267)),
])  # fmt: skip

AT_EASE: Controls = {
    "hips": (-0.03, 0.955, -0.27), "pelvis": (-8, 0, 0), "chest": (-4, 1, 0), "head": (0, 2, 0),
    "left_fist": (0.29, -0.48, 0.12), "right_fist": (-0.29, -0.48, 0.12), "shrug": -3, "tuck": 4,
    "left_elbow": (0.4, 0, -1), "right_elbow": (-0.4, 0, -1), "left_roll": 15, "right_roll": 15,
    "left_foot": (0.16, -0.14), "left_toes": 8, "left_heel": 0,
    "right_toes": -20, "right_heel": 0, "right_knee": (0, 0),
}  # fmt: skip

# Loosen the neck, knock the gloves together and step into the guard.
PREPARE = Move("prepare", 1.7, start=AT_EASE, keys=[
    key(0.22, head=(4, 4, 14), shrug=6),
    key(0.48, head=(-4, 4, -13), shrug=0),
    key(0.56, left_fist=(0.23, -0.04, 0.34), right_fist=(-0.23, -0.04, 0.34), chest=(-4, 2, 0)),
    key(0.56, left_elbow=(0.8, -0.7, -0.3), right_elbow=(-0.8, -0.7, -0.3)),
    key(0.78, left_fist=(0.086, 0.02, 0.33), right_fist=(-0.086, 0.02, 0.33), head=(0, 12, 0)),
    key(0.80, hips=(-0.05, 0.945, -0.24), chest=(-6, 9, 0), pelvis=(-9, 2, 0), shrug=7),
    key(0.90, right_toes=HOLD, right_heel=HOLD, left_toes=HOLD),
    key(0.98, left_fist=(0.15, 0.09, 0.33), right_fist=(-0.13, 0.09, 0.31)),
    *step("left", 0.92, 1.32, height_m=0.06),
    home(1.30, "left_toes", "right_toes"),
    key(1.42, hips=(0, 0.885, 0.0), chest=(-28, 15, 0), pelvis=(-37, 5, 0)),
])  # fmt: skip

_ARMS_UP: Controls = AT_EASE | {
    "chest": (-4, -7, 0), "head": (0, -14, 0), "shrug": 4,
    "left_fist": (0.44, 0.78, 0.10), "right_fist": (-0.44, 0.78, 0.10),
    "left_elbow": (0.8, -0.4, -0.5), "right_elbow": (-0.8, -0.4, -0.5),
    "left_roll": -20, "right_roll": -20,
}  # fmt: skip

# Step back and raise both gloves, which stay up.
VICTORY = Move("victory", 2.2, end=_ARMS_UP, keys=[
    *step("left", 0.12, 0.52, to=AT_EASE["left_foot"], height_m=0.05),
    key(0.50, hips=(-0.04, 0.92, -0.22), pelvis=(-12, 6, 0), chest=(-8, 15, 0), head=(0, 18, 0)),
    key(0.50, left_toes=AT_EASE["left_toes"], right_toes=AT_EASE["right_toes"], right_heel=0),
    key(0.50, left_fist=(0.22, 0.16, 0.28), right_fist=(-0.22, 0.16, 0.28), left_heel=0),
    key(0.50, left_elbow=(0.4, -1, 0), right_elbow=(-0.4, -1, 0)),
    key(1.10, **_ARMS_UP),
    key(1.50, left_fist=(0.46, 0.64, 0.16), right_fist=(-0.46, 0.64, 0.16), head=(14, -8, 0)),
    key(1.50, hips=(-0.03, 0.95, -0.25), chest=(2, -3, 0)),
    key(1.95, **_ARMS_UP),
])  # fmt: skip

STANCES = (GUARD_IDLE, PREPARE, VICTORY)
