"""Going down and getting up. A knockdown and `get_up` together end where they began."""

from feintlab.assets.boxer.controls import GUARD, Controls
from feintlab.assets.boxer.keys import HOLD, Move, home, key, step

# On the back with the knees up.
DOWN: Controls = {
    "hips": (-0.05, 0.13, -0.80), "pelvis": (0, -86, 0), "chest": (0, -88, 0), "head": (0, -80, 8),
    "left_fist": (0.56, -0.22, -0.03), "left_elbow": (0.6, 0.6, -0.15),
    "right_fist": (-0.58, -0.16, -0.03), "right_elbow": (-0.6, 0.7, -0.15), "shrug": 0, "tuck": 0,
    "left_foot": (0.12, -0.03), "left_toes": 8, "left_heel": 0, "left_knee": (10, 70),
    "right_foot": (-0.24, -0.14), "right_toes": -14, "right_heel": 0, "right_knee": (-10, 65),
}  # fmt: skip

KNOCKDOWN = Move("knockdown", 1.3, end=DOWN, keys=[
    key(0.08, head=(-4, -32, 4)),
    key(0.66, tuck=20),
    key(0.16, chest=(-24, -14, 2), pelvis=(-32, -6, 0), hips=(-0.01, 0.89, -0.13)),
    # One step fails to catch the weight.
    *step("left", 0.14, 0.46, to=DOWN["left_foot"], height_m=0.09),
    *step("right", 0.50, 0.92, to=DOWN["right_foot"], height_m=0.06),
    key(0.24, left_fist=(0.36, 0.14, 0.40), right_fist=(-0.32, 0.12, 0.36), right_heel=0),
    key(0.38, hips=(-0.04, 0.68, -0.44), pelvis=(-16, -10, 0)),
    key(0.38, chest=(-12, -8, 0), head=(0, -10, 4)),
    key(0.38, left_knee=(5, 20), right_knee=(10, 20), left_toes=0, right_toes=HOLD),
    # The seat lands, then the shoulders, then the head and the gloves.
    key(0.62, hips=(-0.05, 0.17, -0.74), pelvis=(-4, -48, 0), chest=(-2, -30, 0), head=(0, -8, 0)),
    key(0.62, left_fist=(0.42, 0.06, 0.42), right_fist=(-0.42, 0.10, 0.40)),
    key(0.62, left_elbow=(0.7, -0.4, -0.5), right_elbow=(-0.7, -0.4, -0.5)),
    key(0.64, left_knee=DOWN["left_knee"], right_knee=DOWN["right_knee"]),
    key(0.70, hips=(-0.05, 0.145, -0.78)),
    key(0.82, pelvis=(0, -85, 0), chest=(0, -85, 0), head=(0, -62, 0), hips=(-0.05, 0.145, -0.80)),
    key(0.84, tuck=10),
    key(0.86, right_toes=DOWN["right_toes"]),
    key(0.90, head=(0, -80, 3), left_elbow=(0.8, 0.25, -0.25), right_elbow=(-0.8, 0.25, -0.25)),
    key(0.95, chest=(0, -84, 0), hips=DOWN["hips"]),
    key(1.02, left_fist=DOWN["left_fist"], right_fist=DOWN["right_fist"], head=(0, -74, 6)),
    key(1.02, left_elbow=DOWN["left_elbow"], right_elbow=DOWN["right_elbow"]),
    key(1.10, chest=DOWN["chest"], left_fist=(0.56, -0.22, -0.01)),
    key(1.10, right_fist=(-0.58, -0.16, -0.01)),
])  # fmt: skip

_RIGHT_POST = (-0.40, 0.092, -0.84)
GET_UP = Move("get_up", 2.1, start=DOWN, keys=[
    # Sit up onto the right glove.
    key(0.20, head=(0, -52, 0), chest=(-4, -74, 0), right_aim=_RIGHT_POST, right_reach=0.3),
    key(0.45, hips=(-0.06, 0.14, -0.79), right_reach=1, right_elbow=(-0.6, 0, -0.8)),
    key(0.52, pelvis=(-12, -40, 4), chest=(-22, -6, 14), head=(-8, 14, 4)),
    key(0.52, left_fist=(0.30, 0.14, 0.46), left_elbow=(0.8, -0.6, -0.2)),
    # Draw the feet under and push off it.
    *step("left", 0.30, 0.62, to=(0.08, -0.26)),
    *step("right", 0.58, 0.98, to=(-0.22, -0.57), height_m=0.05),
    key(0.62, hips=(-0.08, 0.17, -0.78), right_heel=HOLD, right_toes=HOLD),
    key(0.80, hips=(-0.12, 0.35, -0.75), pelvis=(-30, 0, 14), chest=(-40, 42, 30)),
    key(0.84, right_aim=_RIGHT_POST, right_reach=1),
    key(1.04, hips=(-0.07, 0.46, -0.62), pelvis=(-28, 26, 4), chest=(-26, 52, 6), head=(-8, 36, 0)),
    key(1.04, right_heel=42, right_toes=-30, left_knee=(8, 20), right_knee=(4, 15), left_toes=HOLD),
    key(1.20, right_reach=0, right_fist=(-0.24, -0.06, 0.36), left_fist=(0.27, 0.06, 0.38)),
    # Rise, and step up to the mark.
    key(1.38, hips=(-0.03, 0.82, -0.40), pelvis=(-28, 14, 0), chest=(-22, 28, 0), head=(-6, 18, 0)),
    *step("right", 1.30, 1.62, to=GUARD["right_foot"], height_m=0.06),
    key(1.62, hips=(-0.04, 0.90, -0.21), right_heel=8, left_heel=18),
    home(1.62, "right_toes", "right_knee", "left_knee", "right_elbow", "left_elbow"),
    *step("left", 1.60, 1.95, height_m=0.06),
    home(1.85, "left_fist", "right_fist"),
    key(1.96, hips=(0, 0.90, -0.02)),
])  # fmt: skip

# Flat out, with the arms flung wide.
OUT: Controls = DOWN | {
    "hips": (-0.10, 0.13, -0.86), "head": (0, -88, 0),
    "left_fist": (0.66, 0.40, -0.03), "left_elbow": (0.5, -0.8, -0.12),
    "right_fist": (-0.72, -0.10, -0.03), "right_elbow": (-0.3, 0.9, -0.12),
    "left_foot": (0.17, 0.08), "left_lift": 0.165, "left_heel": -62, "left_toes": 14,
    "right_foot": (-0.36, 0.05), "right_lift": 0.165, "right_heel": -62, "right_toes": -16,
    "left_loose": 1, "right_loose": 1, "left_knee": (60, 55), "right_knee": (-60, 50),
}  # fmt: skip

KNOCKOUT = Move("knockout", 1.8, end=OUT, keys=[
    key(0.08, head=(-30, -34, 12)),
    key(0.18, chest=(-36, -14, 6), pelvis=(-38, -4, 0), hips=(-0.02, 0.90, -0.09), right_heel=0),
    # The arms drop, and he goes over like a tree.
    key(0.42, left_fist=(0.36, -0.30, 0.24), right_fist=(-0.34, -0.32, 0.20), shrug=0),
    key(0.42, left_elbow=(0.5, -0.2, -0.8), right_elbow=(-0.5, -0.2, -0.8)),
    key(0.44, hips=(-0.05, 0.82, -0.28), pelvis=(-26, -16, 0)),
    key(0.44, chest=(-26, -20, 4), head=(-24, -26, 12)),
    key(0.26, left_lift=0, left_loose=0, left_heel=HOLD),
    key(0.30, left_foot=HOLD),
    key(0.48, right_lift=0),
    key(0.56, right_loose=0, right_heel=0, left_lift=0.12),
    key(0.60, right_lift=0.04, right_foot=HOLD, right_toes=HOLD),
    key(0.66, hips=(-0.08, 0.56, -0.60), pelvis=(-12, -44, 0)),
    key(0.66, chest=(-12, -44, 2), head=(-10, -36, 6)),
    key(0.70, left_knee=(10, 55), right_knee=(10, 45)),
    key(0.78, left_fist=(0.50, 0.04, 0.42), right_fist=(-0.50, -0.08, 0.40)),
    key(0.86, hips=(-0.10, 0.15, -0.82), pelvis=(0, -84, 0), chest=(0, -80, 0), head=(0, -58, 0)),
    key(0.86, left_loose=1, right_loose=1),
    key(0.86, left_elbow=(0.6, -0.6, -0.5), right_elbow=(-0.6, 0.2, -0.7)),
    # The legs fly up and drop.
    key(0.95, chest=(0, -89, 0), head=(0, -88, 0), hips=(-0.10, 0.14, -0.85)),
    key(1.02, left_lift=0.52, right_lift=0.42, left_heel=-62, right_heel=-62),
    key(1.02, left_foot=(0.12, -0.02), right_foot=(-0.32, -0.06), right_toes=OUT["right_toes"]),
    key(1.04, hips=(-0.10, 0.165, -0.86), pelvis=(0, -94, 0), chest=(0, -86, 0), head=(0, -76, 0)),
    key(1.10, left_fist=OUT["left_fist"], right_fist=OUT["right_fist"]),
    key(1.10, left_elbow=OUT["left_elbow"], right_elbow=OUT["right_elbow"]),
    key(1.22, hips=OUT["hips"], pelvis=OUT["pelvis"], chest=OUT["chest"], head=(0, -88, 0)),
    key(1.28, left_lift=OUT["left_lift"], right_lift=OUT["right_lift"], left_knee=(10, 80)),
    key(1.28, left_foot=OUT["left_foot"], right_foot=OUT["right_foot"], right_knee=(-10, 80)),
])  # fmt: skip

FALLS = (KNOCKDOWN, GET_UP, KNOCKOUT)
