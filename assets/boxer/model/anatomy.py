"""The boxer's skin and hair, drawn for the left side. What the kit hides is left out."""

import numpy as np

from feintlab.assets.boxer.model.shapes import (
    Shape,
    above,
    behind,
    blend,
    both_sides,
    egg,
    limb,
    outside,
    placed,
    trim,
)
from feintlab.assets.boxer.rig import ALONG_ARM, REST, SHOULDER, UPPER_ARM_M

# Along the arm, towards the back of the hand, and towards the thumb.
ARM_AXES = np.array([ALONG_ARM, np.cross([0, 0, 1], ALONG_ARM), [0, 0, 1]])
HEAD_SCALE = 1.07  # a little over life size, so that the face reads from the ringside


def on_head(shape: Shape) -> Shape:
    """A shape drawn on a life-size head, grown downwards from the crown."""
    crown = REST["HeadTop_End"]
    return lambda points: HEAD_SCALE * shape(crown + (points - crown) / HEAD_SCALE)


_core = blend(
    0.04,
    egg((0, 1.325, -0.005), (0.156, 0.178, 0.115)),  # ribs
    egg((0, 1.12, 0.0), (0.131, 0.17, 0.097)),  # belly
    limb((0.06, 1.17, -0.025), 0.04, (0.118, 1.35, -0.04), 0.06),  # lats
    limb((0.015, 1.525, -0.048), 0.036, (0.165, 1.456, -0.025), 0.037),  # trapezius
)
_torso = blend(
    0.016,
    _core,
    blend(
        0.03,
        egg((0.07, 1.36, 0.07), (0.09, 0.05, 0.043)),  # pectoral
        limb((0.04, 1.405, 0.058), 0.042, (0.15, 1.415, 0.02), 0.042),
    ),
    blend(
        0.04,
        egg((0.068, 1.36, -0.076), (0.068, 0.09, 0.044)),  # shoulder blade
        limb((0.04, 1.44, -0.062), 0.04, (0.16, 1.42, -0.04), 0.042),
    ),
    limb((0.03, 1.08, -0.062), 0.034, (0.036, 1.3, -0.082), 0.034),  # beside the spine
)
_abdominals = blend(
    0.01,
    egg((0.032, 1.262, 0.082), (0.042, 0.036, 0.031)),
    egg((0.03, 1.2, 0.079), (0.04, 0.036, 0.03)),
    egg((0.028, 1.135, 0.074), (0.04, 0.042, 0.03)),
)
_arm = placed(
    SHOULDER,
    ARM_AXES,
    blend(
        0.014,
        limb((0, 0, 0), 0.05, (UPPER_ARM_M, 0, 0), 0.041),
        egg((0.042, 0.002, 0), (0.102, 0.07, 0.074)),  # deltoid
        egg((0.175, 0, 0.018), (0.088, 0.048, 0.05)),  # biceps
        egg((0.15, 0.004, -0.02), (0.105, 0.051, 0.048)),  # triceps
        limb((UPPER_ARM_M, 0, 0), 0.04, (0.5, 0, 0), 0.036),
        egg((0.365, 0.002, 0), (0.105, 0.05, 0.051)),  # forearm
        egg((UPPER_ARM_M, 0, -0.024), (0.028, 0.024, 0.024)),  # point of the elbow
    ),
)
_leg = blend(
    0.02,
    limb((0.104, 0.74, 0.004), 0.078, REST["LeftLeg"], 0.053),
    egg((0.113, 0.65, 0.02), (0.071, 0.125, 0.071)),  # quadriceps
    egg((0.125, 0.515, 0.04), (0.032, 0.038, 0.028)),  # kneecap
    limb(REST["LeftLeg"], 0.051, (0.147, 0.23, -0.012), 0.038),
    egg((0.135, 0.38, -0.02), (0.059, 0.11, 0.063)),  # calf
)

_skull = blend(
    0.025,
    egg((0, 1.705, 0.005), (0.079, 0.085, 0.095)),
    egg((0, 1.645, 0.03), (0.064, 0.066, 0.068)),  # cheeks
    limb((0.046, 1.625, 0.008), 0.018, (0.018, 1.592, 0.064), 0.017),  # jaw
    egg((0, 1.592, 0.072), (0.028, 0.021, 0.023)),  # chin
)
_face = blend(
    0.012,
    trim(0.014, _skull, outside(egg((0.036, 1.688, 0.112), (0.028, 0.014, 0.022)))),  # eye socket
    limb((0.008, 1.707, 0.088), 0.012, (0.046, 1.713, 0.074), 0.011),  # brow
)
_head = blend(
    0.008,
    _face,
    limb((0, 1.695, 0.094), 0.007, (0, 1.657, 0.108), 0.012),  # nose
    egg((0.011, 1.652, 0.099), (0.011, 0.008, 0.011)),  # nostril
    trim(
        0.006,
        egg((0.076, 1.675, -0.001), (0.017, 0.027, 0.019)),  # ear
        outside(egg((0.097, 1.675, 0.002), (0.007, 0.014, 0.009))),
    ),
)
_neck = limb((0, 1.47, -0.018), 0.064, (0, 1.63, -0.008), 0.056)

_upper_body = blend(0.022, blend(0.01, _torso, _abdominals), _arm, _neck)
SKIN = both_sides(blend(0.012, trim(0.01, _upper_body, above(1.04)), on_head(_head), _leg))

_crop = blend(
    0.03,
    egg((0, 1.71, 0.004), (0.084, 0.086, 0.099)),
    egg((0, 1.772, 0.028), (0.062, 0.034, 0.074)),  # fuller on top
    egg((0, 1.662, -0.023), (0.057, 0.046, 0.056)),  # down to the nape
)
_hairline = blend(
    0.012,
    above(1.752),
    trim(0.01, above(1.708), behind((0, 1.73, 0.05), (0, -0.25, 1))),  # temple
    trim(0.006, above(1.675), behind((0, 0, 0.036), (0, 0, 1)), behind((0, 0, 0.019), (0, 0, -1))),
    trim(0.02, above(1.648), behind((0, 1.69, -0.025), (0, -0.45, 1))),  # nape
)
HAIR = both_sides(on_head(trim(0.005, _crop, _hairline)))
