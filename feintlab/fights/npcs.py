"""Policies as users name them: built in, a Python callable, or `file.py:name`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from feintlab.errors import InputError, blaming
from feintlab.fights.own_policies import Asker, OwnPolicy, function_in
from feintlab.fights.pupil_file import is_pupil_file, load_pupil
from feintlab.strategy.errors import FightError
from feintlab.strategy.npc.pupil.progress import Progress
from feintlab.strategy.plans.policies.built_in import POLICIES
from feintlab.strategy.plans.policies.policy import Policy
from feintlab.strategy.plans.policies.seat import Seat
from feintlab.strategy.plans.situations import SolvedMatchup
from feintlab.strategy.record import MAX_MOVE_TICKS
from feintlab.strategy.spelling import suggestion

PolicySpec = str | OwnPolicy


@dataclass(frozen=True, eq=False)
class Npc:
    """A policy that has been found, and not yet given a fight. `inputs` are the files read.

    A `pupil` has no policy over plans, and fights only in live bouts.
    """

    name: str
    build: Callable[[Seat], Policy]
    inputs: tuple[Path, ...] = ()
    pupil: Progress | None = None

    def policy(self, solved: SolvedMatchup, side: int) -> Policy:
        with blaming(f"npc {self.name}", FightError):
            return self.build(Seat(solved, side))


def load_npc(spec: PolicySpec) -> Npc:
    """A built-in name in any letter case, a callable, `file.py:name`, or a pupil's file."""
    if callable(spec):
        return _own(getattr(spec, "__name__", type(spec).__name__), spec, ())
    spec = spec.strip()
    if spec.lower() in POLICIES:
        return Npc(spec.lower(), POLICIES[spec.lower()])
    if is_pupil_file(spec):
        return Npc(spec, _no_plans, (Path(spec),), load_pupil(spec))
    file, _, name = spec.rpartition(":")
    if file.lower().endswith(".py"):
        return _own(spec, function_in(Path(file), name), (Path(file),))
    if spec.lower().endswith(".py"):
        raise InputError(f"npc: name the function too, as in {spec}:my_policy")
    raise InputError(
        f"npc: no policy is named {spec!r}{suggestion(spec, POLICIES) or '.'} "
        f"Choose from {', '.join(POLICIES)}, or give your own as FILE.py:FUNCTION"
    )


def load_npcs(specs: PolicySpec | Sequence[PolicySpec]) -> tuple[Npc, Npc]:
    """One policy for both sides, or one for each: a pair, or `"hard,random"`."""
    if isinstance(specs, str):
        specs = specs.split(",")
    found = [load_npc(spec) for spec in ([specs] if callable(specs) else specs)]
    if len(found) not in (1, 2):
        raise InputError(f"npc: give a policy for each of the two sides, not {len(found)}")
    return found[0], found[-1]


def _no_plans(seat: Seat) -> Policy:
    raise FightError("a pupil follows no plans; it can enter `bout`, `tournament` and `play`")


def _own(name: str, function: OwnPolicy, inputs: tuple[Path, ...]) -> Npc:
    slower_ticks = getattr(function, "slower_ticks", 0)
    if not isinstance(slower_ticks, int) or not 0 <= slower_ticks <= MAX_MOVE_TICKS:
        raise InputError(
            f"npc {name}: slower_ticks must be a whole number from 0 to {MAX_MOVE_TICKS}, "
            f"not {slower_ticks!r}"
        )
    return Npc(
        name,
        lambda seat: Policy(Asker(name, function, seat), seat.reaction.slower(slower_ticks)),
        inputs,
    )
