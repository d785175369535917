"""NPCs as users name them: built in, a Python callable, `file.py:name`, or a pupil's file."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

from feintlab.errors import InputError, as_input_error
from feintlab.fights.own_policies import Asker, OwnPolicy, function_in
from feintlab.fights.pupil_file import METTLE, is_pupil_file, load_pupil
from feintlab.strategy.errors import FightError
from feintlab.strategy.npc.contender import Booking, Contender, NpcKind, Place
from feintlab.strategy.npc.plan_follower import following
from feintlab.strategy.npc.pupil.agent import pupil_contender
from feintlab.strategy.npc.registry import NPCS
from feintlab.strategy.plans.policies.policy import Policy
from feintlab.strategy.plans.policies.seat import Seat
from feintlab.strategy.reactive.levels import LEVELS, RING
from feintlab.strategy.record import MAX_MOVE_TICKS
from feintlab.strategy.spelling import suggestion

PolicySpec = str | OwnPolicy
FighterGiven = TypeVar("FighterGiven")


@dataclass(frozen=True, eq=False)
class LoadedNpc:
    """An NPC that has been found, and not yet given a fight. `inputs` are the files read.

    One that was made for a built-in fighter and its rules has their name as its `home`.
    """

    name: str
    kind: NpcKind
    inputs: tuple[Path, ...] = ()
    home: str | None = None

    @property
    def own_rules(self) -> str | None:
        """The name of the built-in rules that it brings, if any."""
        return RING if self.name in LEVELS else self.home

    def contender(self, booking: Booking, side: int) -> Contender:
        with as_input_error(f"npc {self.name}", FightError):
            return self.kind(Place(booking, side))


def load_npc(spec: PolicySpec) -> LoadedNpc:
    """A built-in name in any letter case, a callable, `file.py:name`, or a pupil's file."""
    if callable(spec):
        return _own(getattr(spec, "__name__", type(spec).__name__), spec, ())
    spec = spec.strip()
    if spec.lower() in NPCS:
        return LoadedNpc(spec.lower(), NPCS[spec.lower()])
    if is_pupil_file(spec):
        kind = partial(pupil_contender, load_pupil(spec), Path(spec).stem)
        return LoadedNpc(spec, kind, (Path(spec),), METTLE)
    file, _, name = spec.rpartition(":")
    if file.lower().endswith(".py"):
        return _own(spec, function_in(Path(file), name), (Path(file),))
    if spec.lower().endswith(".py"):
        raise InputError(f"npc: name the function too, as in {spec}:my_policy")
    raise InputError(
        f"npc: no policy is named {spec!r}{suggestion(spec, NPCS) or '.'} "
        f"Choose from {', '.join(NPCS)}, or give your own as FILE.py:FUNCTION"
    )


def load_npcs(specs: PolicySpec | Sequence[PolicySpec]) -> tuple[LoadedNpc, LoadedNpc]:
    """One policy for both sides, or one for each: a pair, or `"hard,random"`."""
    if isinstance(specs, str):
        specs = specs.split(",")
    found = [load_npc(spec) for spec in ([specs] if callable(specs) else specs)]
    if len(found) not in (1, 2):
        raise InputError(f"npc: give a policy for each of the two sides, not {len(found)}")
    return found[0], found[-1]


def rules_brought(*npcs: LoadedNpc) -> str | None:
    """The built-in rules that a fight with these NPCs starts from. The reactive ones come first."""
    brought = [npc.own_rules for npc in npcs if npc.own_rules]
    return RING if RING in brought else next(iter(brought), None)


def seated(fighter: FighterGiven, npc: LoadedNpc) -> tuple[FighterGiven | str, LoadedNpc]:
    """A pupil's file, given as a fighter, stands for `mettle` with that pupil as its policy."""
    return (METTLE, load_npc(str(fighter))) if is_pupil_file(fighter) else (fighter, npc)


def _own(name: str, function: OwnPolicy, inputs: tuple[Path, ...]) -> LoadedNpc:
    slower_ticks = getattr(function, "slower_ticks", 0)
    if not isinstance(slower_ticks, int) or not 0 <= slower_ticks <= MAX_MOVE_TICKS:
        raise InputError(
            f"npc {name}: slower_ticks must be a whole number from 0 to {MAX_MOVE_TICKS}, "
            f"not {slower_ticks!r}"
        )

    def policy(seat: Seat) -> Policy:
        return Policy(Asker(name, function, seat), seat.reaction.slower(slower_ticks))

    return LoadedNpc(name, following(policy), inputs)
