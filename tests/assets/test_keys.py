import numpy as np
import pytest

from feintlab.assets.boxer.controls import GUARD
from feintlab.assets.boxer.keys import HOLD, Move, curves, key


def test_a_curve_meets_its_keys_without_overshoot():
    shrug = curves(Move("shrug", 1.0, [key(0.6, shrug=HOLD), key(0.2, shrug=20)]))["shrug"]
    assert shrug[[0, -1]] == pytest.approx(GUARD["shrug"])
    assert shrug[12:37] == pytest.approx(20)
    assert shrug.max() == pytest.approx(20)


def test_a_control_passes_through_keys_that_do_not_name_it():
    alone = [key(0.5, shrug=20)]
    with_others = [*alone, key(0.25, tuck=0)]
    np.testing.assert_array_equal(
        *(curves(Move("m", 1.0, k))["shrug"] for k in (alone, with_others))
    )


def test_mistakes_are_named():
    with pytest.raises(ValueError, match="left_fsit"):
        key(0.1, left_fsit=(0, 0, 0))
    with pytest.raises(ValueError, match=r"late has a key at 1\.2 s"):
        curves(Move("late", 1.0, [key(1.2, shrug=0)]))
