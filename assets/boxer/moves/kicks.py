"""Kicks with the rear leg, to the body. The weight moves over the lead foot first."""

from feintlab.assets.boxer.controls import GUARD
from feintlab.assets.boxer.keys import HOLD, Move, home, key

FRONT_KICK = Move("front_kick", 1.35, [
    key(0.12, right_lift=0),
    key(0.15, hips=(0.02, 0.90, 0.08), right_heel=44, right_foot=HOLD, right_loose=0),
    key(0.22, chest=(-22, 15, 0), pelvis=(-26, 5, 0), right_toes=-30, right_lift=0.06),
    key(0.32, hips=(0.06, 0.905, 0.20), right_foot=(-0.14, 0.02), right_lift=0.17, right_loose=1),
    # Chamber the knee.
    key(0.52, right_foot=(-0.05, 0.56), right_lift=0.58, right_knee=(0, 45), right_point=20),
    key(0.52, hips=(0.07, 0.95, 0.29), pelvis=(0, -10, 0), chest=(-8, 6, 0), right_toes=0),
    key(0.52, right_heel=10, left_toes=5, right_fist=(-0.2, 0.06, 0.33)),
    # Push through with the hips; the right arm swings back against them.
    key(0.66, right_foot=(0, 1.36), right_lift=1.10, right_knee=(0, 85), right_heel=-55),
    key(0.67, hips=(0.06, 0.98, 0.39), pelvis=(14, -30, 0), chest=(-14, -12, 0), head=(0, 12, 0)),
    key(0.68, left_toes=22, left_heel=16, right_point=10, right_fist=(-0.40, -0.42, 0.02)),
    key(0.68, right_elbow=(-0.3, -0.3, -0.9), left_fist=(0.12, 0.25, 0.28)),
    key(0.70, right_foot=(0, 1.35), right_lift=1.09),
    # Fold the leg and put it back.
    key(0.88, right_foot=(-0.06, 0.56), right_lift=0.52, right_knee=(0, 40), right_heel=15),
    key(0.88, hips=(0.06, 0.93, 0.28), pelvis=(-4, -8, 0), chest=(-14, 6, 0), right_toes=-4),
    key(0.92, right_fist=(-0.24, 0.0, 0.36)),
    key(0.98, right_loose=1, left_heel=3),
    key(1.10, right_foot=GUARD["right_foot"], right_heel=36, right_loose=0),
    home(1.12, "right_lift", "right_toes", "right_knee", "left_toes", "right_fist", "right_elbow"),
    key(1.20, hips=(0, 0.895, 0.02)),
])  # fmt: skip

ROUNDHOUSE_KICK = Move("roundhouse_kick", 1.45, [
    key(0.13, right_lift=0),
    key(0.16, hips=(0.03, 0.895, 0.08), right_heel=44, right_foot=HOLD, right_loose=0),
    key(0.16, left_toes=HOLD, chest=(-34, 14, 0), pelvis=(-34, 5, 0)),
    # The chest opens first and drags the hip round.
    key(0.34, hips=(0.08, 0.895, 0.19), right_foot=(-0.33, -0.14), right_lift=0.17, right_loose=1),
    key(0.36, chest=(6, 12, -6), pelvis=(-8, 4, -6), right_toes=-15, left_toes=12, left_heel=12),
    key(0.40, right_fist=(-0.16, 0.18, 0.38), right_knee=(8, 5)),
    key(0.56, right_foot=(-0.62, 0.42), right_lift=0.74, right_knee=(25, 25), right_toes=15),
    key(0.56, pelvis=(44, -8, -32), chest=(30, 2, -20), hips=(0.08, 0.98, 0.29), right_heel=30),
    key(0.55, right_fist=(-0.40, -0.10, 0.34), right_elbow=(-0.3, -0.7, -0.6)),
    # The support heel points at the target as the shin whips across.
    key(0.65, right_foot=(-0.29, 1.16), right_lift=1.04),
    key(0.70, right_foot=(0.04, 1.35), right_lift=1.12, right_knee=(40, 15), right_toes=50),
    key(0.71, pelvis=(78, -8, -52), chest=(40, -4, -32)),
    key(0.71, hips=(0.07, 1.02, 0.36), head=(12, 8, -12)),
    key(0.71, left_toes=92, left_heel=22, right_point=44, right_heel=0),
    key(0.71, right_fist=(-0.56, -0.36, -0.08), right_elbow=(0, -0.2, -1)),
    key(0.71, left_fist=(0.05, 0.26, 0.25)),
    key(0.76, right_foot=(0.12, 1.30), right_lift=1.10, pelvis=(82, -8, -52), left_toes=HOLD),
    # Recoil.
    key(0.96, right_foot=(-0.40, 0.50), right_lift=0.56, right_knee=(20, 25), right_toes=10),
    key(0.96, pelvis=(32, -2, -22), chest=(10, 6, -14), hips=(0.07, 0.96, 0.27), right_heel=30),
    key(1.00, right_fist=(-0.32, 0.02, 0.33), right_elbow=(-0.3, -0.7, -0.6)),
    key(1.08, right_loose=1),
    key(1.20, right_foot=GUARD["right_foot"], right_heel=36, right_loose=0),
    home(1.22, "right_lift", "right_toes", "right_knee", "right_fist", "right_elbow"),
    home(1.24, "left_toes", "left_heel"),
    key(1.30, hips=(0, 0.895, 0.02), pelvis=(-36, 5, 0), chest=(-28, 13, 0)),
])  # fmt: skip

KICKS = (FRONT_KICK, ROUNDHOUSE_KICK)
