"""Working out a fighter that has no clips: one from a table, or one written by hand."""

from feintlab.errors import InputError
from feintlab.fighters.sheet import Document, Sheet, numbers_of
from feintlab.strategy.fight import moves
from feintlab.strategy.fight.defaults import (
    NEEDED_DEFENCES,
    default_defence,
    default_feints,
    quickest,
)
from feintlab.strategy.fight.rules import Rules
from feintlab.strategy.fight.timing import attack_with

_RETURN_TICKS = 20


def tables_of(fighter: moves.Fighter) -> Document:
    """A fighter's numbers as the tables of a fighter file."""
    startups = {attack.name: attack.startup_ticks for attack in fighter.attacks}
    return {
        "health": fighter.health,
        "attacks": {attack.name: _table(attack) for attack in fighter.attacks},
        "feints": {
            feint.name: feint_table(feint, startups[feint.attack]) for feint in fighter.feints
        },
        "defences": {d.name: _table(d) | {"style": nearest_style(d)} for d in fighter.defences},
    }


def feint_table(feint: moves.Feint, startup_ticks: int) -> Document:
    return {
        "use": True,
        "attack": feint.attack,
        "reveal_share": round(feint.reveal_tick / startup_ticks, 4),
        "cancel_delay_ticks": feint.cancel_tick - feint.reveal_tick,
        "return_ticks": feint.total_ticks - feint.reveal_tick,
        "cost": feint.cost,
        "lockout_ticks": feint.lockout_ticks,
    }


def nearest_style(defence: moves.Defence) -> str:
    if defence.kind == "block":
        return (
            "block_high"
            if "head" in defence.levels and "legs" not in defence.levels
            else "block_low"
        )
    if defence.kind == "parry":
        return "parry"
    return "slip" if defence.levels == ("head",) else "step_back"


def defaults_for(given: Sheet, rules: Rules) -> Document:
    """What a hand-written fighter leaves out. It gets feints and defences only if it lists none."""
    attacks = []
    for name, table in given.attacks.items():
        if table.use:
            if table.startup_ticks is None:
                raise InputError(f"attacks.{name}: give startup_ticks, or a `source` of clips")
            default = attack_with(name, table.level or "head", table.startup_ticks, rules.timing)
            attacks.append(default.model_copy(update=numbers_of(name, table, moves.Attack)))
    if not attacks:
        raise InputError(
            "no attack is in use; give a `source` of clips, or an [attacks.NAME] table"
        )
    feints = () if given.feints else default_feints(quickest(attacks, rules), rules)
    defences = () if given.defences else [default_defence(s, s, rules) for s in NEEDED_DEFENCES]
    return tables_of(
        moves.Fighter(
            name=given.name, attacks=tuple(attacks), feints=tuple(feints), defences=tuple(defences)
        )
    )


def with_given_moves(proposed: Document, given: Sheet, rules: Rules) -> Document:
    """With defaults for the user's own feints, and for a defence whose style they chose."""
    feints = {
        name: {"cancel_delay_ticks": rules.timing.cancel_delay_ticks, "return_ticks": _RETURN_TICKS}
        for name in given.feints
    }
    defences = {
        name: proposed["defences"].get(name, {}) | _table(default_defence(name, table.style, rules))
        for name, table in given.defences.items()
        if table.style != proposed["defences"].get(name, {}).get("style")
    }
    return proposed | {
        "feints": proposed["feints"]
        | {n: t for n, t in feints.items() if n not in proposed["feints"]},
        "defences": proposed["defences"] | defences,
    }


def _table(move: moves.Attack | moves.Defence) -> Document:
    return {"use": True} | move.model_dump(mode="json", exclude={"name"})
