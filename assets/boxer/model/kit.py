"""Gloves, trunks and boots. Gloves and boots are drawn for the left side.

Each shape runs on past its hem or sole, where it is later cut off square.
"""

from feintlab.assets.boxer.model.anatomy import ARM_AXES
from feintlab.assets.boxer.model.shapes import Shape, blend, both_sides, egg, limb, placed
from feintlab.assets.boxer.rig import REST

HEM_M = 0.68
WAISTBAND_M = (1.03, 1.095)
BOOT_TOP_M = 0.27
CUFF_END = REST["LeftHand"] - 0.07 * ARM_AXES[0]
FOOT_X = REST["LeftFoot"][0]


def at_wrist(shape: Shape) -> Shape:
    return placed(REST["LeftHand"], ARM_AXES, shape)


_mitt = blend(
    0.03,
    egg((0.1, 0.008, 0), (0.095, 0.06, 0.069)),
    limb((0.142, -0.008, -0.014), 0.056, (0.142, -0.008, 0.012), 0.056),  # curled fingers
)
_thumb = limb((0.055, -0.018, 0.042), 0.03, (0.122, -0.04, 0.06), 0.025)
_cuff = limb((-0.08, 0, 0), 0.052, (0.03, 0, 0), 0.048)
GLOVE = at_wrist(blend(0.008, _mitt, _thumb, _cuff))

_seat = blend(
    0.04,
    egg((0, 0.99, 0), (0.145, 0.17, 0.108)),
    egg((0.055, 0.93, -0.032), (0.085, 0.095, 0.088)),
    limb((0.076, 0.92, 0.002), 0.087, (0.117, HEM_M - 0.02, 0.01), 0.096),
)
TRUNKS = both_sides(_seat)
WAISTBAND = egg((0, 0.98, 0.0), (0.155, 0.27, 0.118))

BOOT = blend(
    0.03,
    limb((FOOT_X, 0.09, -0.018), 0.038, (0.145, BOOT_TOP_M + 0.01, -0.013), 0.053),
    egg((FOOT_X, 0.03, -0.025), (0.041, 0.055, 0.052)),  # heel
    limb((FOOT_X, 0.062, 0.0), 0.04, (FOOT_X, 0.022, 0.11), 0.033),  # instep
    egg((FOOT_X, 0.012, 0.115), (0.05, 0.04, 0.085)),  # toe cap
)
