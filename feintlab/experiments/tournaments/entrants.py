"""Who enters a tournament: each fighter with each policy, and any pupils."""

import hashlib
import inspect
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import cloudpickle

from feintlab.errors import InputError
from feintlab.experiments.rating.games import player_key
from feintlab.fighters.loading import LoadedFighter, load_sides, own_rules
from feintlab.fighters.rules_file import load_rules
from feintlab.fights.npcs import LoadedNpc, PolicySpec, load_npc
from feintlab.fights.pupil_file import METTLE, is_pupil_file, load_pupil
from feintlab.strategy.fight.rules import Rules
from feintlab.strategy.reactive.levels import LEVELS, RING

MAX_ENTRANTS = 100
LADDER = ("minimax", "hard", "normal", "easy", "random")

FighterSpec = str | Path | LoadedFighter


@dataclass(frozen=True, eq=False)
class PolicyEntry:
    """`load` gives a fresh NPC in any process. `digest` stands for all that is known of its play.

    A policy that `is_own` is the user's code, which may also depend on things that are not known.
    """

    name: str
    load: Callable[[], LoadedNpc]
    digest: str
    is_own: bool
    inputs: tuple[Path, ...]


@dataclass(frozen=True, eq=False)
class Entrant:
    """`name` is as short as the field allows. `full_name` does not change when others join."""

    name: str
    full_name: str
    fighter: LoadedFighter
    policy: PolicyEntry


def enter(
    fighters: Sequence[FighterSpec],
    policies: Sequence[PolicySpec] | None,
    rules: Rules | str | Path | None,
    lookahead: int | None,
) -> tuple[list[Entrant], Rules]:
    """The entrants, and the one set of rules that they all fight under.

    A pupil's file may stand in either list. It enters once, as `mettle`, and brings those rules.
    """
    pupils = [str(spec) for spec in (*fighters, *(policies or ())) if is_pupil_file(spec)]
    bodies = [spec for spec in fighters if not is_pupil_file(spec)]
    if not bodies and (policies or len(pupils) < 2):
        bodies = [METTLE if pupils else "boxer"]
    if policies is None:
        policies = LADDER if len(bodies) == 1 else LADDER[:1]
    minds = [spec for spec in policies if not is_pupil_file(spec)]
    count = len(bodies) * len(minds) + len(pupils)
    if not 2 <= count <= MAX_ENTRANTS:
        raise InputError(
            f"a tournament has 2 to {MAX_ENTRANTS} entrants, not {count}; "
            "each fighter enters once with each policy"
        )
    entries, taught = [_entry(spec) for spec in minds], [_entry(spec) for spec in pupils]
    brought = {own_rules(body) for body in bodies}
    base = METTLE if pupils else brought.pop() if len(brought) == 1 else None
    base = RING if any(entry.name in LEVELS for entry in entries) else base
    loaded, chosen = _loaded(
        [*bodies, *[METTLE] * bool(pupils)], load_rules(rules, base=base, lookahead=lookahead)
    )
    entrants = []
    for fighter in loaded[: len(bodies)]:
        for entry in entries:
            full_name = f"{fighter.moves.name}/{entry.name}"
            is_short = len(entries) == 1 and len(bodies) > 1
            name = entry.name if len(bodies) == 1 else fighter.moves.name if is_short else full_name
            entrants.append(Entrant(name, full_name, fighter, entry))
    entrants += [Entrant(entry.name, entry.name, loaded[-1], entry) for entry in taught]
    return _told_apart(entrants), chosen


def _loaded(specs: Sequence[FighterSpec], rules: Rules) -> tuple[list[LoadedFighter], Rules]:
    """A table among them changes the rules for everyone."""
    sides = [load_sides(spec, None, rules=rules) for spec in specs]
    changed = (own for _, _, own in sides if own != rules)
    return [fighter for fighter, _, _ in sides], next(changed, rules)


def _entry(spec: PolicySpec) -> PolicyEntry:
    npc = load_npc(spec)
    if callable(spec):
        return _callable_entry(npc.name, spec)
    if is_pupil_file(spec):
        progress = load_pupil(spec).model_dump_json()
        return PolicyEntry(Path(spec).stem, lambda: npc, progress, False, npc.inputs)
    if not npc.inputs:
        return PolicyEntry(npc.name, partial(load_npc, npc.name), npc.name, False, ())
    file, function = npc.inputs[0], npc.name.rpartition(":")[2]
    digest = hashlib.sha256(file.read_bytes() + function.encode()).hexdigest()
    load = partial(load_npc, f"{file.resolve()}:{function}")
    return PolicyEntry(f"{file.name}:{function}", load, digest, True, npc.inputs)


def _callable_entry(name: str, function: Callable[..., object]) -> PolicyEntry:
    """Each batch of bouts gets its own copy, so that state kept in it cannot depend on workers."""
    try:
        packed = cloudpickle.dumps(function)
    except Exception as error:
        raise InputError(
            f"npc {name}: cannot be copied to a worker ({error}); give it as FILE.py:FUNCTION"
        ) from error
    digest = hashlib.sha256(packed)
    with suppress(TypeError, OSError):  # A function of a module is packed by its name alone.
        digest.update(inspect.getsource(function).encode())
    return PolicyEntry(
        name, lambda: load_npc(cloudpickle.loads(packed)), digest.hexdigest(), True, ()
    )


def _told_apart(entrants: Sequence[Entrant]) -> list[Entrant]:
    """Those that `rate` would take for one player are numbered, in the order given."""
    taken: dict[str, Entrant] = {}
    for entrant in entrants:
        name = " ".join(entrant.name.split()) or "unnamed"
        tags = ("", *(f" ({number})" for number in range(2, len(entrants) + 2)))
        tag = next(tag for tag in tags if player_key(name + tag) not in taken)
        told = replace(entrant, name=name + tag, full_name=entrant.full_name + tag)
        taken[player_key(told.name)] = told
    return list(taken.values())
