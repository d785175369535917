"""The throw that the ring's rules lend a fighter, and the break that answers it.

Neither may be taken for a strike, or the boxer would gain an attack. Casting asks for them by name.
"""

from feintlab.assets.boxer.keys import HOLD, Move, home, key, step

# Both palms go to the chest, and the legs do the pushing. The arms stay out, as no punch does.
SHOVE = Move("walking_shove", 1.65, [
    *step("left", 0.04, 0.36, to=(0.10, 0.50)),
    key(0.22, hips=(0, 0.86, 0.05), pelvis=(-26, 10, 0), chest=(-8, 20, 0), head=(-2, 8, 0)),
    key(0.22, left_fist=(0.15, 0.15, 0.28), right_fist=(-0.13, 0.15, 0.28)),
    key(0.22, left_elbow=(0.7, -0.8, -0.3), right_elbow=(-0.7, -0.8, -0.3)),
    key(0.22, left_aim=(0.09, 1.22, 0.80), right_aim=(-0.09, 1.22, 0.80)),
    key(0.22, left_reach=0, right_reach=0, left_roll=60, right_roll=60),
    key(0.50, hips=(0, 0.855, 0.17), pelvis=(-14, 14, 0), chest=(-2, 22, 0), shrug=10),
    key(0.50, right_heel=48, right_toes=-24),
    key(0.52, left_reach=0.85, right_reach=0.85),
    key(0.66, left_reach=1, right_reach=1, left_aim=(0.09, 1.22, 0.86)),
    key(0.66, right_aim=(-0.09, 1.22, 0.86), hips=(0, 0.865, 0.19), chest=(-2, 19, 0)),
    key(1.11, left_reach=HOLD, right_reach=HOLD, hips=HOLD, chest=HOLD, pelvis=HOLD, shrug=HOLD),
    key(1.11, left_aim=HOLD, right_aim=HOLD, right_heel=HOLD, right_toes=HOLD),
    key(1.11, left_elbow=HOLD, right_elbow=HOLD, left_roll=HOLD, right_roll=HOLD),
    key(1.45, left_reach=0.05, right_reach=0.05, hips=(0, 0.895, 0.05)),
    home(1.49, "left_fist", "right_fist", "right_toes"),
    *step("left", 1.33, 1.59),
])  # fmt: skip

# The forearms drop inside the other's arms, and sweep them apart.
BREAK = Move("throw_break", 0.66, [
    key(0.11, left_fist=(0.11, 0.13, 0.36), right_fist=(-0.07, 0.13, 0.34)),
    key(0.14, hips=(0, 0.86, -0.05), pelvis=(-30, 8, 0), chest=(-10, 16, 0), right_heel=10),
    key(0.25, left_fist=(0.36, 0.08, 0.33), right_fist=(-0.34, 0.08, 0.32), shrug=9),
    key(0.25, left_elbow=(0.4, -1, -0.3), right_elbow=(-0.4, -1, -0.3)),
    key(0.25, left_roll=45, right_roll=45),
    key(0.38, left_fist=(0.38, 0.10, 0.30), right_fist=(-0.36, 0.10, 0.29), chest=(-12, 10, 0)),
    key(0.38, hips=(0, 0.865, -0.06)),
])  # fmt: skip

CLINCH = (SHOVE, BREAK)
