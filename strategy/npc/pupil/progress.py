"""What the pupil has learned, and what each level lets it do."""

from collections.abc import Mapping
from typing import Annotated, Literal, Self, get_args

from pydantic import Field

from feintlab.strategy.fight.moves import Fighter
from feintlab.strategy.record import Record

Stat = Literal["high", "low", "thrust", "dodge", "parry", "speed", "reaction", "health"]
STATS: tuple[Stat, ...] = get_args(Stat)
ATTACKS, DEFENCES = STATS[:3], STATS[3:5]

PUPIL_VERSION = 1
TOP_LEVEL = 10

# By level. From speed 8, the pupil's next thought comes within a wind-up of 24 ticks.
THINKING_TICKS = (150, 125, 105, 87, 72, 58, 45, 34, 23, 22, 20)
REACTION_TICKS = (120, 90, 68, 52, 40, 32, 26, 21, 18, 15, 13)
HEALTH = tuple(40.0 + 10 * level for level in range(TOP_LEVEL + 1))

Count = Annotated[int, Field(ge=0, le=10**9, strict=True)]


def experience_for(level: int) -> int:
    """The total that reaches a level. Each costs two points more than the one before."""
    return level * (level + 5)


class Experience(Record):
    high: Count = 0
    low: Count = 0
    thrust: Count = 0
    dodge: Count = 0
    parry: Count = 0
    speed: Count = 0
    reaction: Count = 0
    health: Count = 0


class Progress(Record):
    """A pupil, as it is saved. `wins` are its own."""

    format: Literal["feintlab-pupil"] = "feintlab-pupil"
    version: Literal[1] = 1
    fights: Count = 0
    wins: Count = 0
    experience: Experience = Experience()

    @classmethod
    def at_levels(cls, levels: Mapping[Stat, int]) -> Self:
        points = {str(stat): experience_for(level) for stat, level in levels.items()}
        return cls(experience=Experience(**points))

    @property
    def levels(self) -> dict[Stat, int]:
        steps = range(1, TOP_LEVEL + 1)
        return {s: sum(self.points(s) >= experience_for(level) for level in steps) for s in STATS}

    @property
    def has_mastered_all(self) -> bool:
        return min(self.levels.values()) == TOP_LEVEL

    def points(self, stat: Stat) -> int:
        return int(getattr(self.experience, stat))

    def after_fight(self, gains: Mapping[Stat, int], won: bool) -> Self:
        """Experience stops at the top level."""
        most = experience_for(TOP_LEVEL)
        points = {str(stat): min(self.points(stat) + gains.get(stat, 0), most) for stat in STATS}
        counts = {"fights": self.fights + 1, "wins": self.wins + won}
        return self.model_copy(update=counts | {"experience": Experience(**points)})

    def embodied(self, fighter: Fighter, name: str) -> Fighter:
        """`fighter`'s moves, with the pupil's health."""
        return fighter.model_copy(update={"name": name, "health": HEALTH[self.levels["health"]]})
