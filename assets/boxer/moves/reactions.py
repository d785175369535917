"""Taking a blow and staying up. The part that is struck moves first, and the rest follows."""

from feintlab.assets.boxer.keys import Move, key, step

HIT_HEAD = Move("hit_head", 0.7, [
    key(0.08, head=(-4, -28, 3)),
    key(0.13, chest=(-30, -9, 2), pelvis=(-38, -2, 0), shrug=9),
    key(0.18, hips=(-0.01, 0.895, -0.09), right_heel=4),
    key(0.18, left_fist=(0.27, 0.12, 0.36), right_fist=(-0.17, 0.13, 0.30)),
    key(0.20, head=(-6, -20, 4)),
    key(0.42, head=(-6, 16, 0), chest=(-28, 13, 0), hips=(0, 0.895, -0.04)),
])  # fmt: skip

HIT_HEAD_LEFT = Move("hit_head_left", 0.75, [
    key(0.08, head=(-58, 0, 20)),
    key(0.15, chest=(-54, 10, 15), pelvis=(-46, 4, 3), shrug=8),
    key(0.20, hips=(-0.07, 0.88, -0.05), left_heel=14, right_heel=6),
    key(0.20, left_fist=(0.28, 0.10, 0.32), right_fist=(-0.16, 0.11, 0.29)),
    key(0.23, head=(-60, 10, 20)),
    key(0.48, head=(-8, 15, 0), chest=(-32, 15, 3), hips=(-0.025, 0.895, -0.02)),
])  # fmt: skip

HIT_HEAD_RIGHT = Move("hit_head_right", 0.75, [
    key(0.08, head=(44, 0, -20)),
    key(0.15, chest=(4, 5, -17), pelvis=(-24, 2, -3), shrug=8),
    key(0.20, hips=(0.06, 0.88, -0.03), right_heel=26),
    key(0.20, left_fist=(0.24, 0.10, 0.31), right_fist=(-0.20, 0.12, 0.29)),
    key(0.23, head=(48, 10, -20)),
    key(0.48, head=(0, 15, 0), chest=(-22, 14, -3), hips=(0.02, 0.895, -0.01)),
])  # fmt: skip

HIT_CENTRE = Move("hit_centre", 0.8, [
    key(0.08, chest=(-20, -4, 0), head=(-6, 24, 0), shrug=12),
    *step("right", 0.03, 0.23, to=(-0.22, -0.37)),
    key(0.15, left_fist=(0.27, 0.13, 0.38), right_fist=(-0.20, 0.12, 0.33)),
    key(0.22, hips=(-0.02, 0.875, -0.15), chest=(-24, -2, 0), head=(-6, 2, 0), left_heel=8),
    key(0.45, hips=(-0.01, 0.89, -0.09), chest=(-28, 16, 0), head=(-6, 13, 0)),
    *step("right", 0.50, 0.74),
])  # fmt: skip

HIT_BODY = Move("hit_body", 0.85, [
    key(0.10, hips=(0, 0.885, -0.10), pelvis=(-34, 10, 0), chest=(-22, 34, -3), head=(-6, 16, 0)),
    key(0.16, left_fist=(0.12, 0.0, 0.27), right_fist=(-0.06, -0.06, 0.24), shrug=12),
    key(0.16, left_elbow=(0.6, -0.7, -0.3), right_elbow=(-0.8, -0.6, -0.3)),
    key(0.26, hips=(0, 0.83, -0.12), pelvis=(-32, 16, 0), chest=(-18, 46, -6), head=(-6, 40, -4)),
    key(0.38, left_fist=(0.12, 0.03, 0.27), right_fist=(-0.06, -0.04, 0.24), right_heel=10),
    key(0.42, hips=(0, 0.84, -0.10), chest=(-20, 40, -4), head=(-6, 26, -2)),
])  # fmt: skip

REACTIONS = (HIT_HEAD, HIT_HEAD_LEFT, HIT_HEAD_RIGHT, HIT_CENTRE, HIT_BODY)
