"""The default rules make a lively game of made-up fighters, and feints pay by being seen."""

import pytest

from tests.strategy.fighters import made_fighter, plausible_fighter
from tests.strategy.liveliness import assert_feints_pay_only_when_seen, assert_lively

FIGHTERS = pytest.mark.parametrize(
    "fighter",
    [made_fighter(), *map(plausible_fighter, (1, 3, 9))],
    ids=lambda fighter: fighter.name,
)


@FIGHTERS
def test_bouts_are_lively(fighter):
    assert_lively(fighter)


@FIGHTERS
def test_feints_pay_only_when_seen(fighter):
    assert_feints_pay_only_when_seen(fighter)
