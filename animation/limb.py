"""The parts of a body that can strike."""

from enum import StrEnum, auto
from functools import cached_property

SIDES = ("left", "right")
ARM = ("upper_arm", "forearm", "hand")
LEG = ("thigh", "shin", "foot")


class Limb(StrEnum):
    """An arm or a leg, named for the part of it that leads. Files spell it as its value.

    A hand's or a foot's value is also its role in a `Body`.
    """

    LEFT_HAND = auto()
    RIGHT_HAND = auto()
    LEFT_FOOT = auto()
    RIGHT_FOOT = auto()
    LEFT_ELBOW = auto()
    RIGHT_ELBOW = auto()
    LEFT_KNEE = auto()
    RIGHT_KNEE = auto()

    @cached_property
    def side(self) -> str:
        return SIDES[self._pair.index(self)]

    @cached_property
    def is_arm(self) -> bool:
        return self in HANDS + ELBOWS

    @cached_property
    def is_joint(self) -> bool:
        """Whether this is an elbow or a knee."""
        return self in ELBOWS + KNEES

    @cached_property
    def joint(self) -> "Limb":
        """The elbow or the knee of the same arm or leg."""
        return (ELBOWS if self.is_arm else KNEES)[self._pair.index(self)]

    @cached_property
    def opposite(self) -> "Limb":
        return self._pair[1 - self._pair.index(self)]

    @cached_property
    def roles(self) -> tuple[str, ...]:
        """The three roles of the whole arm or leg, from the trunk outwards."""
        return tuple(f"{self.side}_{part}" for part in (ARM if self.is_arm else LEG))

    @cached_property
    def label(self) -> str:
        """As it is written in a sentence: `left hand`."""
        return self.replace("_", " ")

    @cached_property
    def _pair(self) -> tuple["Limb", "Limb"]:
        return next(pair for pair in (HANDS, FEET, ELBOWS, KNEES) if self in pair)


# Each pair is in the order of SIDES.
HANDS = (Limb.LEFT_HAND, Limb.RIGHT_HAND)
FEET = (Limb.LEFT_FOOT, Limb.RIGHT_FOOT)
ELBOWS = (Limb.LEFT_ELBOW, Limb.RIGHT_ELBOW)
KNEES = (Limb.LEFT_KNEE, Limb.RIGHT_KNEE)
EXTREMITIES = HANDS + FEET
