import pytest

from feintlab.animation.limb import Limb


@pytest.mark.parametrize("limb", Limb)
def test_a_limb_is_what_its_stored_spelling_says(limb):
    side, part = limb.value.split("_")
    is_arm = part in ("hand", "elbow")
    assert (limb.side, limb.is_arm, limb.is_joint) == (side, is_arm, part in ("elbow", "knee"))
    assert limb.joint is Limb(f"{side}_elbow" if is_arm else f"{side}_knee")
    assert limb.opposite is Limb(f"right_{part}" if side == "left" else f"left_{part}")
    assert limb.roles[1] == (f"{side}_forearm" if is_arm else f"{side}_shin")
