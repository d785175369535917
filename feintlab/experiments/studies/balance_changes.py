"""One number of one move, as a designer names it: `jab.startup=12`, or `jab.damage=4:8`."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from feintlab.errors import InputError, as_input_error
from feintlab.experiments.studies.study import Row
from feintlab.files.documents import checked
from feintlab.files.names import named
from feintlab.strategy.fight.frame_data import frame_data
from feintlab.strategy.fight.moves import Attack, Fighter, Move
from feintlab.strategy.fight.rules import Rules

SWEEP_POINTS, MAX_SWEEP_POINTS = 9, 100

# An attack's columns in `feintlab frames`, and the field that each one moves.
_FRAME_KEYS = {
    "startup": "startup_ticks",
    "active": "active_ticks",
    "recovery": "recovery_ticks",
    "on_hit": "hit_stun_ticks",
    "on_block": "block_stun_ticks",
    "visible_from": "visible_tick",
}
_SPEC = re.compile(r"(?P<move>.+)\.(?P<key>[A-Za-z_ ]+?)\s*(?:(?P<sign>[+-]?)=(?P<value>[^=]*))?")


@dataclass(frozen=True)
class Dial:
    """`key` reads `offset` more than the move's `field`, and now stands at `value`."""

    move: str
    key: str
    field: str
    offset: int
    value: float

    @property
    def is_whole(self) -> bool:
        return "_tick" in self.field

    def turned(self, fighter: Fighter, value: float) -> Fighter:
        """Feints keep their share of a changed startup, as they do in a fighter file."""
        document = fighter.model_dump()
        moves = [*document["attacks"], *document["feints"], *document["defences"]]
        move = next(move for move in moves if move["name"] == self.move)
        before, move[self.field] = move[self.field], value - self.offset
        for feint in document["feints"]:
            if (
                self.field == "startup_ticks"
                and feint["attack"] == self.move
                and move[self.field] > 0
            ):
                tick = round(feint["reveal_tick"] * move[self.field] / before)
                shift = min(tick, move[self.field] - 1) - feint["reveal_tick"]
                for key in ("reveal_tick", "cancel_tick", "total_ticks"):
                    feint[key] += shift
        return checked(Fighter, document, f"{self.move}.{self.key}={value:g}")

    def possible(self, fighter: Fighter, value: float) -> Fighter | None:
        try:
            return self.turned(fighter, value)
        except InputError:
            return None


def dial(fighter: Fighter, rules: Rules, move_name: str, key: str) -> Dial:
    move = fighter.move(named(move_name, (move.name for move in fighter.moves), "move"))
    fields = [name for name, value in move if isinstance(value, int | float)]
    keys = [*(_FRAME_KEYS if isinstance(move, Attack) else ()), *fields]
    key = key.strip().lower().replace(" ", "_")
    key = next((key + end for end in ("", "_ticks", "_tick") if key + end in keys), key)
    try:
        key = named(key, keys, "number")
    except InputError as error:
        raise InputError(f"{error} (the keys of {move.name} are {', '.join(keys)})") from error
    field, offset = _FRAME_KEYS.get(key, key), int(key in ("startup", "visible_from"))
    if isinstance(move, Attack) and key in ("on_hit", "on_block"):
        on_block = frame_data(fighter, fighter, rules)[fighter.attacks.index(move)].on_block_ticks
        busy_ticks = move.active_ticks + move.recovery_ticks
        offset = -busy_ticks if key == "on_hit" else on_block - move.block_stun_ticks
    return Dial(move.name, key, field, offset, getattr(move, field) + offset)


def with_setting(fighter: Fighter, rules: Rules, setting: str) -> Fighter:
    """`setting` is MOVE.KEY=VALUE, or the same with += or -=."""
    with as_input_error(f"--set {setting}", InputError):
        parts = _SPEC.fullmatch(setting.strip())
        if not parts or parts["value"] is None:
            raise InputError("expected MOVE.KEY=VALUE, such as jab.damage=6 or jab.recovery+=2")
        found, number = dial(fighter, rules, parts["move"], parts["key"]), _number(parts["value"])
    value = {"": number, "+": found.value + number, "-": found.value - number}[parts["sign"]]
    return found.turned(fighter, value)


def sweep_of(fighter: Fighter, rules: Rules, sweep: str) -> tuple[Dial, dict[float, Fighter]]:
    """`sweep` is MOVE.KEY, or MOVE.KEY=FROM:TO with an optional :STEP. Gives a fighter a value."""
    with as_input_error(f"--sweep {sweep}", InputError):
        parts = _SPEC.fullmatch(sweep.strip())
        ends = parts["value"].split(":") if parts and parts["value"] is not None else []
        if not parts or parts["sign"] or len(ends) not in (0, 2, 3):
            raise InputError("expected MOVE.KEY, or MOVE.KEY=FROM:TO, such as jab.damage=4:8")
        found = dial(fighter, rules, parts["move"], parts["key"])
        if not ends:
            return found, nearby(fighter, found)
        values = _range(found, *map(_number, ends))
    return found, {value: found.turned(fighter, value) for value in values}


def nearby(fighter: Fighter, found: Dial) -> dict[float, Fighter]:
    """The possible values among a few on either side of the present one."""
    step = (
        max(round((found.value - found.offset) / 16), 1)
        if found.is_whole
        else found.value / 8 or 0.125
    )
    values = found.value + step * (np.arange(SWEEP_POINTS) - SWEEP_POINTS // 2)
    turned = {value: found.possible(fighter, value) for value in values.round(9).tolist()}
    return {value: changed for value, changed in turned.items() if changed}


def differences(before: Fighter, after: Fighter) -> Iterator[Row]:
    def fields(move: Move | None) -> dict[str, Any]:
        listed = move.model_dump() if move else {}
        return {k: " ".join(v) if isinstance(v, tuple) else v for k, v in listed.items()}

    old, new = ({move.name: move for move in fighter.moves} for fighter in (before, after))
    for name in old | new:
        was, now = fields(old.get(name)), fields(new.get(name))
        if was.keys() != now.keys():
            was, now = ({"kind": kind_of(m[name]) if name in m else "none"} for m in (old, new))
        for key in was:
            if was[key] != now[key]:
                yield {"move": name, "key": key, "before": was[key], "after": now[key]}
    for key in ("health", "forbidden_chains", "bridge_ticks"):
        values = [getattr(fighter, key) for fighter in (before, after)]
        if values[0] != values[1]:
            shown = values if key == "health" else [f"{len(chains)} rules" for chains in values]
            yield {"move": "", "key": key, "before": shown[0], "after": shown[1]}


def kind_of(move: Move) -> str:
    return type(move).__name__.lower()


def _number(text: str) -> float:
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not abs(number) <= 1e9:
        raise InputError(f"expected a number of at most a billion, not {text.strip()!r}")
    return number


def _range(found: Dial, first: float, last: float, step: float | None = None) -> list[float]:
    low, high = sorted((first, last))
    if step is None:
        step = (high - low) / (SWEEP_POINTS - 1) or 1.0
        step = max(round(step), 1) if found.is_whole else step
    if step <= 0 or (high - low) / step >= MAX_SWEEP_POINTS:
        raise InputError(f"expected a step above 0 that gives at most {MAX_SWEEP_POINTS} values")
    return sorted({*np.arange(low, high, step).round(9).tolist(), high})
