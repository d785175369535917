"""Each punch shows a tell, loads, and then fires from the floor up: pelvis, chest, fist."""

from feintlab.assets.boxer.controls import CHIN_HEIGHT_M as CHIN
from feintlab.assets.boxer.controls import RIBS_HEIGHT_M as RIBS
from feintlab.assets.boxer.keys import HOLD, Move, home, key, step

JAB = Move("jab", 0.85, [
    # Tell: the lead foot steps and the glove paws out, far enough to make a feint.
    *step("left", 0.03, 0.33, to=(0.09, 0.52)),
    key(0.14, hips=(0, 0.895, 0.055), left_reach=0.11),
    key(0.27, pelvis=(-36, 4, 0), right_heel=22),
    key(0.30, hips=(0, 0.88, 0.10), chest=(-27, 13, 0), left_elbow=HOLD, left_roll=20, shrug=4),
    key(0.25, left_reach=0.20),
    key(0.347, left_reach=0.22),
    # Snap.
    key(0.39, pelvis=(-58, 8, 0), right_heel=40),
    key(0.41, chest=(-64, 13, 0), head=(-12, 14, 5), right_fist=(-0.015, 0.245, 0.24)),
    key(0.42, left_reach=1, left_aim=(0, CHIN, 1.04), left_elbow=(0.35, -0.8, -0.5), left_roll=55),
    key(0.43, hips=(0, 0.87, 0.18), shrug=9),
    key(0.45, left_reach=0.98, chest=(-64, 13, 0)),
    # Back along the same line.
    key(0.62, left_reach=0.08, chest=(-34, 12, 1), pelvis=(-41, 4, 0), hips=(0, 0.895, 0.06)),
    home(0.66, "left_elbow", "left_roll", "shrug"),
    *step("left", 0.56, 0.80),
])  # fmt: skip

CROSS = Move("cross", 0.95, [
    # Tell: a step, with the rear glove easing off the cheek as the weight sinks.
    *step("left", 0.03, 0.28, to=(0.13, 0.50)),
    key(0.15, hips=(0, 0.89, 0.05), right_reach=0.09),
    key(0.24, pelvis=(-43, 4, 0), right_toes=HOLD, right_heel=HOLD, left_fist=(0.21, 0.23, 0.38)),
    key(0.29, hips=(0.005, 0.855, 0.085), chest=(-36, 13, 1), right_elbow=HOLD, right_roll=HOLD),
    key(0.35, right_reach=0.13, shrug=4),
    # The rear heel spins out and the right side comes through.
    key(0.43, pelvis=(12, 8, 0), right_toes=-8, right_heel=56, right_knee=(8, -10)),
    key(0.46, chest=(44, 21, -8), head=(6, 14, -6), left_fist=(0.075, 0.24, 0.23)),
    key(0.47, right_reach=1, right_aim=(0, CHIN, 1.06), right_elbow=(-0.4, -0.8, -0.4)),
    key(0.48, hips=(0.04, 0.85, 0.20), right_roll=55, shrug=9),
    key(0.51, right_reach=0.98, chest=(46, 21, -8), pelvis=HOLD, right_toes=HOLD, right_heel=HOLD),
    key(0.72, right_reach=0.06, chest=(-14, 13, 0), pelvis=(-30, 5, 0), hips=(0.01, 0.895, 0.06)),
    home(0.78, "right_elbow", "right_roll", "shrug"),
    *step("left", 0.66, 0.90),
])  # fmt: skip

LEAD_HOOK = Move("lead_hook", 1.0, [
    # Load the lead leg, turning left as the glove swings wide.
    *step("left", 0.03, 0.26, to=(0.13, 0.47)),
    key(0.17, left_aim=(0.36, 1.40, 0.44), left_reach=0.35, hips=(0.02, 0.895, 0.05)),
    key(0.30, pelvis=(-12, 9, 0), left_toes=HOLD, left_heel=HOLD, right_heel=32, right_toes=-40),
    key(0.35, chest=(14, 23, -9), hips=(0.06, 0.835, 0.14), head=(2, 12, -4)),
    key(0.37, right_fist=(-0.11, 0.255, 0.26)),
    key(0.39, left_aim=(0.48, 1.30, 0.44), left_reach=0.9, left_elbow=(0.5, -0.8, -0.4)),
    # Pivot on the lead foot, with the elbow level behind the glove.
    key(0.47, left_aim=(0.31, 1.45, 0.72), left_reach=1, left_elbow=(0.8, -0.1, -0.6)),
    key(0.50, pelvis=(-62, 4, 0), left_toes=-58, left_heel=26, right_heel=12, right_toes=-52),
    key(0.52, left_aim=(0, CHIN, 0.80), chest=(-66, 9, 4), right_fist=(-0.03, 0.245, 0.24)),
    key(0.53, hips=(0.0, 0.86, 0.14), head=(-16, 12, 4), left_roll=15),
    key(0.59, left_aim=(-0.11, 1.45, 0.71), left_reach=1, chest=(-76, 9, 4), pelvis=(-65, 4, 0)),
    key(0.60, left_elbow=(0.7, -0.1, -0.7), left_toes=HOLD, left_heel=HOLD),
    key(0.80, left_reach=0.08, left_aim=(0, 1.45, 0.6), chest=(-36, 12, 1), pelvis=(-43, 4, 0)),
    home(0.84, "left_elbow", "left_toes", "left_heel"),
    *step("left", 0.74, 0.96),
])  # fmt: skip

BODY_SHOT = Move("body_shot", 1.05, [
    # Step in and drop the level, left shoulder over the lead knee.
    *step("left", 0.03, 0.29, to=(0.13, 0.47)),
    key(0.18, left_aim=(0.28, 1.18, 0.40), left_reach=0.3, hips=(0.02, 0.875, 0.05)),
    key(0.33, pelvis=(-14, 14, 0), left_toes=HOLD, left_heel=HOLD, right_heel=40, right_toes=-36),
    key(0.38, chest=(8, 32, -14), hips=(0.06, 0.79, 0.13), head=(4, 8, -8)),
    key(0.42, left_aim=(0.38, 1.00, 0.42), left_reach=0.9, left_elbow=(0.25, -0.8, -0.6)),
    # Dig in under the elbow.
    key(0.50, left_aim=(0.24, 1.06, 0.68), left_reach=1, left_roll=-25),
    key(0.53, pelvis=(-54, 8, 0), left_toes=-44, left_heel=18, right_heel=28, right_toes=-48),
    key(0.55, left_aim=(0, RIBS, 0.85), chest=(-54, 20, -10), left_elbow=(0.6, -0.6, -0.6)),
    key(0.56, hips=(0.02, 0.825, 0.16), head=(-10, 12, -6), right_fist=(-0.02, 0.25, 0.22)),
    key(0.62, left_aim=(-0.05, 1.17, 0.79), left_reach=1, chest=(-61, 19, -8), pelvis=(-56, 8, 0)),
    key(0.84, left_reach=0.08, left_aim=(0.08, 1.25, 0.55), chest=(-34, 14, 0), pelvis=(-42, 5, 0)),
    key(0.84, hips=(0.005, 0.89, 0.06)),
    home(0.88, "left_elbow", "left_roll", "left_toes", "left_heel"),
    *step("left", 0.76, 1.0),
])  # fmt: skip

UPPERCUT = Move("uppercut", 1.1, [
    # Dip to the right and drop the rear glove.
    *step("left", 0.03, 0.30, to=(0.09, 0.44)),
    key(0.19, right_aim=(-0.22, 1.12, 0.30), right_reach=0.25, hips=(-0.015, 0.88, 0.04)),
    key(0.35, pelvis=(-48, 10, 0), right_toes=HOLD, right_heel=20, left_fist=(0.19, 0.26, 0.33)),
    key(0.40, chest=(-42, 26, 12), hips=(-0.03, 0.815, 0.08), head=(-8, 8, 6)),
    key(0.44, right_aim=(-0.29, 1.04, 0.33), right_reach=0.9, right_elbow=(-0.7, -0.7, -0.4)),
    # The legs drive it up, palm to the face.
    key(0.52, right_aim=(-0.10, 1.18, 0.63), right_reach=1, right_roll=-55),
    key(0.55, pelvis=(10, 2, 0), right_toes=-8, right_heel=52, right_knee=(8, -10)),
    key(0.58, right_aim=(0, CHIN + 0.03, 0.75), chest=(38, 6, 4), right_elbow=(-0.1, -1, 0.1)),
    key(0.60, hips=(0.02, 0.895, 0.16), head=(4, 8, 0), left_fist=(0.085, 0.24, 0.23)),
    key(0.65, right_aim=(0.02, 1.62, 0.69), right_reach=1, chest=(44, 2, 2), right_roll=-65),
    key(0.66, pelvis=(13, 2, 0), right_toes=HOLD, right_heel=HOLD),
    key(0.88, right_reach=0.06, right_aim=(0, 1.48, 0.55), chest=(-14, 11, 0), pelvis=(-30, 4, 0)),
    key(0.88, hips=(0.005, 0.9, 0.06)),
    *step("left", 0.81, 1.05),
])  # fmt: skip

REAR_HOOK = Move("rear_hook", 1.18, [
    # Wind away to the right.
    *step("left", 0.04, 0.33, to=(0.15, 0.50)),
    key(0.20, right_aim=(-0.38, 1.38, 0.22), right_reach=0.35, hips=(-0.02, 0.895, 0.03)),
    key(0.35, pelvis=(-58, 8, 0), right_toes=HOLD, right_heel=HOLD, left_fist=(0.26, 0.23, 0.35)),
    key(0.41, chest=(-60, 18, 8), hips=(-0.03, 0.83, 0.07), head=(-16, 10, 3)),
    key(0.45, right_aim=(-0.55, 1.30, 0.14), right_reach=0.85, right_elbow=(-0.5, -0.8, -0.4)),
    # The whole right side swings round the lead leg.
    key(0.56, right_aim=(-0.39, 1.47, 0.63), right_reach=1, right_elbow=(-0.8, -0.05, -0.6)),
    key(0.59, pelvis=(20, 8, 0), right_toes=0, right_heel=56, right_knee=(8, -10)),
    key(0.62, right_aim=(0, CHIN, 0.86), chest=(50, 16, -8), left_fist=(0.075, 0.24, 0.23)),
    key(0.64, hips=(0.06, 0.855, 0.20), head=(12, 14, -6), right_roll=15),
    key(0.70, right_aim=(0.20, 1.43, 0.75), right_reach=1, chest=(64, 18, -8), pelvis=(25, 8, 0)),
    key(0.71, right_elbow=(-0.7, -0.1, -0.7), right_toes=HOLD, right_heel=HOLD),
    key(0.95, right_reach=0.06, right_aim=(0, 1.44, 0.5), chest=(-12, 13, 0), pelvis=(-28, 5, 0)),
    key(0.95, hips=(0.015, 0.895, 0.06)),
    home(1.08, "right_elbow"),
    *step("left", 0.88, 1.13),
])  # fmt: skip

PUNCHES = (JAB, CROSS, LEAD_HOOK, BODY_SHOT, UPPERCUT, REAR_HOOK)
