"""The boxer's attacks beside motion capture. `pytest -s` prints the table.

Mixamo's boxing clips set the scale for speed and turn; no keys come from them. All are measured at
30 fps on a body scaled to 1.8 m, from a third of a second before contact to one frame after it.
"""

import numpy as np
import pytest

from feintlab.animation.arrays import length
from feintlab.animation.formats import read
from feintlab.animation.humanoid import find_body
from tests.rigs import find_strikes

REAL = {
    "jab": "Lead Jab",
    "cross": "Jab Cross",
    "lead_hook": "Hook",
    "body_shot": "Hook",
    "uppercut": "Hook Punch",
    "rear_hook": "Hook Punch",
    "roundhouse_kick": "Mma Kick",
}
DRIVE_S = 0.35


def figures(character, clip):
    """Peak speed, and how far pelvis and shoulders turn, as the clip's last strike drives home."""
    body, clip = find_body(character), clip.resampled(30)
    strike = find_strikes(body, clip)[-1]
    drive = body.stage_positions(clip.poses)[
        strike.contact - int(DRIVE_S * 30) : strike.contact + 2
    ]
    turns = []
    for part in "thigh", "upper_arm":
        across = drive[:, body.roles[f"left_{part}"]] - drive[:, body.roles[f"right_{part}"]]
        turns.append(np.degrees(np.ptp(np.unwrap(np.arctan2(across[:, 2], across[:, 0])))))
    return np.array([length(np.diff(drive[:, strike.node], axis=0)).max() * 30, *turns])


@pytest.mark.parametrize("name", REAL)
def test_an_attack_is_like_a_real_one(name, boxer, moves, clips):
    real = read(clips / "mixamo" / "boxing" / f"{REAL[name]}.fbx")
    ours, theirs = figures(boxer, moves[name]), figures(real, real.clips[-1])
    cells = (f"{a:.{n}f} ({b:.{n}f})" for a, b, n in zip(ours, theirs, (1, 0, 0), strict=True))
    (strike,) = find_strikes(find_body(boxer), moves[name])
    startup_s = strike.contact / moves[name].fps
    print(f"\n| `{name}` | {startup_s:.2f} | {REAL[name]} | {' | '.join(cells)} |")
    assert ours == pytest.approx(theirs, rel=0.5)
