"""A game of subgames: each turn, the attacker and the defender choose at once.

A player whose health reaches 0 loses. When the turns run out the healthier player wins. A tie, or a
double knockout, is a coin flip.
"""

from collections.abc import Iterator
from typing import Annotated, NamedTuple, Self

from pydantic import Field, model_validator

from feintlab.strategy.record import Name, Record
from feintlab.strategy.spelling import suggestion

MAX_CHOICES = 40
MAX_TURNS = 10_000

Damage = Annotated[int, Field(ge=0, le=10**9, strict=True)]


class Outcome(Record):
    """The attacker `deals` and `takes` damage. With `swap`, the defender attacks in `next`."""

    next: Name
    deals: Damage = 0
    takes: Damage = 0
    swap: bool = False


Replies = Annotated[dict[Name, Outcome], Field(min_length=1, max_length=MAX_CHOICES)]
Subgame = Annotated[dict[Name, Replies], Field(min_length=1, max_length=MAX_CHOICES)]


class State(NamedTuple):
    subgame: str
    attacker_health: int
    defender_health: int
    turns: int


class Game(Record):
    """`subgames` holds the outcomes by subgame, attacker's choice and defender's choice."""

    name: Name
    health: Annotated[int, Field(ge=1, le=10**9, strict=True)]
    turns: Annotated[int, Field(ge=1, le=MAX_TURNS, strict=True)]
    subgames: Annotated[dict[Name, Subgame], Field(min_length=1)]

    @property
    def start(self) -> State:
        return State(next(iter(self.subgames)), self.health, self.health, self.turns)

    def choices(self, subgame: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The attacker's and the defender's, the latter in the order of the first row."""
        rows = self.subgames[subgame]
        return tuple(rows), tuple(next(iter(rows.values())))

    def outcomes(self, subgame: str) -> Iterator[tuple[int, int, Outcome]]:
        """Each cell, after its row and column."""
        rows, columns = self.choices(subgame)
        for i, row in enumerate(rows):
            for j, column in enumerate(columns):
                yield i, j, self.subgames[subgame][row][column]

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        for subgame, rows in self.subgames.items():
            (first, *_), columns = self.choices(subgame)
            for row, replies in rows.items():
                key = f"subgames.{subgame}.{row}"
                for column, outcome in replies.items():
                    if column not in columns:
                        cause = f"{first!r} has no such reply{suggestion(column, columns)}"
                        raise ValueError(f"{key}.{column}: {cause}")
                    if outcome.next not in self.subgames:
                        hint = suggestion(outcome.next, self.subgames)
                        raise ValueError(f"{key}.{column}.next: no subgame {outcome.next!r}{hint}")
                if missing := [column for column in columns if column not in replies]:
                    raise ValueError(f"{key}: has no outcome against {missing[0]!r}")
        return self
