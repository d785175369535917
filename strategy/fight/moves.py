"""A fighter as numbers.

Ticks count from a move's start: begun on tick t, it has age 0 on t, and one of `total_ticks` n
leaves the fighter free to start another on t + n.
"""

from collections import Counter
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from feintlab.strategy.record import (
    Metres,
    Name,
    Points,
    PositiveTicks,
    Record,
    Share,
    Ticks,
    WithOptions,
)

Level = Literal["head", "body", "legs"]
LEVELS: tuple[Level, ...] = ("head", "body", "legs")
DefenceKind = Literal["block", "parry", "evade", "break"]
Sort = Literal["strike", "unblockable", "throw"]
SORTS: tuple[Sort, ...] = ("strike", "unblockable", "throw")


class Attack(WithOptions):
    """It connects at age `startup_ticks`, and an opponent can see it from age `visible_tick`.

    The stuns count from the contact to the tick on which the victim or blocker is free.
    No block or parry stops an unblockable or a throw. An option that is None is left to the rules,
    or for `chip` to the block. The `counter_` numbers replace the others in a counter hit.

    One that is `ducked` passes over a defence that crouches. `escape` is the share of a throw's
    grabs that are broken afterwards, which is taken off its damage. An NPC spends `input_ticks` on
    the directions that come before the button.
    """

    OPTIONS = (
        "sort",
        "reach_m",
        "chip",
        "knockdown",
        "counter_damage",
        "counter_stun_ticks",
        "counter_knockdown",
        "ducked",
        "escape",
        "input_ticks",
    )

    name: Name
    startup_ticks: PositiveTicks
    active_ticks: PositiveTicks
    recovery_ticks: Ticks
    damage: Points
    level: Level
    visible_tick: Ticks
    hit_stun_ticks: PositiveTicks
    block_stun_ticks: PositiveTicks
    sort: Sort = "strike"
    reach_m: Metres | None = None
    chip: Share | None = None
    knockdown: bool | None = None
    counter_damage: Points | None = None
    counter_stun_ticks: PositiveTicks | None = None
    counter_knockdown: bool | None = None
    ducked: bool = False
    escape: Share = 0.0
    input_ticks: Ticks = 0

    @property
    def total_ticks(self) -> int:
        return self.startup_ticks + self.active_ticks + self.recovery_ticks


class Feint(Record):
    """It looks like `attack` up to and including age `reveal_tick`, and does no damage.

    So it is seen only if that attack's visible tick comes by the reveal. Another move may start
    from age `cancel_tick`; otherwise the return plays until `total_ticks`. Starting it loses `cost`
    health, and no feint may start until `lockout_ticks` after its cancel tick, or the next contact.
    """

    name: Name
    attack: Name
    reveal_tick: Ticks
    cancel_tick: PositiveTicks
    total_ticks: PositiveTicks
    cost: Points = 0.0
    lockout_ticks: Ticks = 0

    @model_validator(mode="after")
    def _check_order(self) -> Self:
        if not self.reveal_tick <= self.cancel_tick <= self.total_ticks:
            raise ValueError(f"feint {self.name!r} needs reveal_tick <= cancel_tick <= total_ticks")
        return self


class Defence(WithOptions):
    """A commitment. It stops attacks on `levels` from age `raise_ticks`, for `cover_ticks`.

    A block then holds its user for the attack's block stun; a parry or an evasion frees them
    `release_ticks` after the contact. The user takes `chip` of the attack's damage, and the
    attacker recovers `attacker_delay_ticks` later than usual. A break is a parry of throws alone.

    One that is `held` is no commitment: see `mechanics.guards`. One that `crouches` also evades
    the attacks that are `ducked`.
    """

    OPTIONS = ("held", "crouches")

    name: Name
    kind: DefenceKind
    levels: Annotated[tuple[Level, ...], Field(min_length=1)]
    raise_ticks: Ticks
    cover_ticks: PositiveTicks
    recovery_ticks: Ticks
    release_ticks: PositiveTicks = 1
    chip: Share = 0.0
    attacker_delay_ticks: Ticks = 0
    held: bool = False
    crouches: bool = False

    @property
    def total_ticks(self) -> int:
        return self.raise_ticks + self.cover_ticks + self.recovery_ticks

    @property
    def is_instant_guard(self) -> bool:
        """Whether it is held and up at once, so that an NPC can simply wait behind it."""
        return self.held and not self.raise_ticks

    def evades(self, attack: Attack) -> bool:
        """Whether an attack that it stops misses, and is not blocked."""
        return self.kind == "evade" or (self.crouches and attack.ducked)


class Footstep(Record):
    """Footwork, which brings its user `advance_m` nearer as it ends. A step out has less than 0."""

    name: Name
    total_ticks: PositiveTicks
    advance_m: Annotated[float, Field(ge=-100, le=100)]


Move = Attack | Feint | Defence | Footstep


class Fighter(WithOptions):
    """Move names are unique across attacks, feints, defences and steps.

    In a `forbidden_chains` pair (first, second), the second move may not directly follow the first.
    Each `bridge_ticks` entry (first, second, ticks) is a wait paid between two such moves.
    """

    OPTIONS = ("steps",)

    name: Name
    health: Annotated[float, Field(gt=0, le=1e9)] = 100.0
    attacks: Annotated[tuple[Attack, ...], Field(min_length=1)]
    feints: tuple[Feint, ...] = ()
    defences: tuple[Defence, ...] = ()
    steps: tuple[Footstep, ...] = ()
    forbidden_chains: tuple[tuple[Name, Name], ...] = ()
    bridge_ticks: tuple[tuple[Name, Name, Ticks], ...] = ()

    @property
    def moves(self) -> tuple[Move, ...]:
        """Attacks, feints, defences, steps. A raw input to the step is an index into this."""
        return (*self.attacks, *self.feints, *self.defences, *self.steps)

    def move(self, name: str) -> Move:
        return {move.name: move for move in self.moves}[name]

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        names = Counter(move.name for move in self.moves)
        for name, count in names.items():
            if count > 1:
                raise ValueError(f"{count} moves are named {name!r}")
        attacks = {attack.name: attack for attack in self.attacks}
        for feint in self.feints:
            if feint.attack not in attacks:
                raise ValueError(f"feint {feint.name!r} is of {feint.attack!r}, which is no attack")
            if feint.reveal_tick >= attacks[feint.attack].startup_ticks:
                raise ValueError(
                    f"feint {feint.name!r} must be revealed before {feint.attack!r} would land, "
                    f"on tick {attacks[feint.attack].startup_ticks}"
                )
        for first, second, *_ in (*self.forbidden_chains, *self.bridge_ticks):
            for name in (str(first), str(second)):
                if name not in names:
                    raise ValueError(f"a chain names {name!r}, which is no move")
        return self
