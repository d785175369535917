"""A fighter's balance: which moves matter, which feints work, and what one number does."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from operator import call
from pathlib import Path
from typing import Any

from feintlab.errors import InputError, as_input_error
from feintlab.experiments.studies import balance_changes as changes
from feintlab.experiments.studies.balance_tables import Survey, feint_ranges
from feintlab.experiments.studies.caveats import model_caveats
from feintlab.experiments.studies.study import Row, Study
from feintlab.fighters.frame_report import Frames, frames
from feintlab.fighters.loading import LoadedFighter, load_sides, own_rules
from feintlab.fighters.rules_file import load_rules, rules_inputs
from feintlab.parallel import check_workers, map_tasks
from feintlab.reports.balance import balance_report
from feintlab.strategy.errors import FightError
from feintlab.strategy.fight.moves import Fighter
from feintlab.strategy.fight.rules import Rules
from feintlab.strategy.plans.matchup import match
from feintlab.strategy.plans.tree import FEW_ENDINGS
from feintlab.strategy.plans.turns import takes_turns

MAX_PLANS, EVEN_HANDED_PLANS = 10_000, 5_000


def study_balance(
    fighter: str | Path | LoadedFighter = "boxer",
    after: str | Path | LoadedFighter | None = None,
    *,
    settings: str | Sequence[str] = (),
    sweeps: str | Sequence[str] = (),
    moves: str | Sequence[str] | None = None,
    lookahead: int | None = None,
    rules: Rules | str | Path | None = None,
    character: str | Path | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Study:
    """Study `fighter` against itself, and compare it with `after`, changed by any `settings`.

    A setting is like `"jab.damage=6"`, and a sweep like `"jab.startup"` or `"jab.damage=4:8"`.
    With no sweep given, the startup of the most used attack is swept.
    """
    check_workers(workers, scheduler)
    chosen = load_rules(rules, base=own_rules(fighter), lookahead=lookahead)
    loaded, other, chosen = load_sides(
        fighter, after, rules=chosen, character=character, moves=moves
    )
    before, changed = loaded.moves, other.moves
    for setting in _listed(settings):
        changed = changes.with_setting(changed, chosen, setting)
    swept = [changes.sweep_of(before, chosen, sweep) for sweep in _listed(sweeps)]

    with as_input_error(before.name, FightError):
        chosen = _even_handed(before, changed, chosen)
        survey, data = Survey(before, chosen), frames(loaded, rules=chosen)
        if not swept:
            found = changes.dial(before, chosen, survey.most_used_attacks[0].name, "startup")
            swept = [(found, changes.nearby(before, found))]
        figures: Row = {
            "fighter": before.name,
            "plans": len(survey.mix),
            "value_of_feinting": survey.value_of_feinting(),
            "caveats": [*data.caveats, *model_caveats(chosen, [before])],
            "comparison": None,
            "feints": [feint.model_dump() for feint in before.feints],
            "rules": chosen.model_dump(mode="json"),
        }
        tables = _tables(survey, data) | {
            "sweeps": [row for sweep in swept for row in survey.sweep(*sweep)]
        }
        if after is not None or settings:
            figures["comparison"], compared = _comparison(survey, changed)
            tables |= compared
        rows = [figures, figures["comparison"] or {}, *(r for t in tables.values() for r in t)]
        _run_jobs(rows, workers, scheduler)
    inputs = (*loaded.inputs, *other.inputs, *rules_inputs(rules))
    return Study("balance", _summary(figures | tables), figures, tables, balance_report, inputs)


def _listed(given: str | Sequence[str]) -> Sequence[str]:
    return [given] if isinstance(given, str) else given


def _even_handed(before: Fighter, after: Fighter, rules: Rules) -> Rules:
    """Rules under which as many attacks as time allows, and mostly all, may end a long plan.

    Otherwise the few that may would look better than the rest.
    """

    def plans(attacks: int) -> int:
        wider = rules.model_copy(update={"combination_attacks": attacks})
        return max(map(len, match(before, after, wider).plans))

    most = max(len(before.attacks), len(after.attacks))
    fewest = rules.combination_attacks or (most if rules.every_plan else FEW_ENDINGS)
    if (count := plans(fewest)) > MAX_PLANS:
        raise InputError(
            f"{before.name}: {count:,} plans are past this study's limit of {MAX_PLANS:,}; "
            "use a shorter lookahead or fewer moves"
        )
    if takes_turns(before, rules):  # Any attack may end any of its plans.
        return rules
    more = range(fewest + 1, most + 1)
    attacks = fewest + bisect_right(more, EVEN_HANDED_PLANS, key=plans)
    return rules.model_copy(update={"combination_attacks": attacks})


def _tables(survey: Survey, data: Frames) -> dict[str, list[Row]]:
    openings = list(survey.feint_openings())
    return {
        "moves": list(survey.moves()),
        "strategy": list(survey.strategy()),
        "advantage": list(survey.advantage()),
        "feint_values": list(survey.feint_values()),
        "feint_openings": openings,
        "feint_ranges": list(feint_ranges(openings)),
        "sensitivity": list(survey.sensitivity()),
        "frame_data": data.to_dict()["moves"],
        "notes": [asdict(note) for note in data.notes],
        "changes": [],  # Written even when empty, so that no earlier run's file is left behind.
        "use_change": [],
    }


def _comparison(survey: Survey, changed: Fighter) -> tuple[Row, dict[str, list[Row]]]:
    later = Survey(changed, survey.rules)
    figures = {
        "fighter": changed.name,
        "value": partial(survey.baseline.value_of, changed),
        "value_of_feinting": later.value_of_feinting(),
    }
    use = [
        {"move": name, "before": survey.use.get(name), "after": later.use.get(name)}
        for name in survey.use | later.use
    ]
    return figures, {
        "changes": list(changes.differences(survey.fighter, changed)),
        "use_change": use,
    }


def _run_jobs(rows: Sequence[Row], workers: int | None, scheduler: str | None) -> None:
    """Replace each job in the rows by its result."""
    places = [(row, key) for row in rows for key, cell in row.items() if callable(cell)]
    jobs = [row[key] for row, key in places]
    results = map_tasks(call, jobs, label="Solving changes", workers=workers, scheduler=scheduler)
    for (row, key), result in zip(places, results, strict=True):
        row[key] = result


def _summary(numbers: dict[str, Any]) -> str:
    moves = numbers["moves"]
    needed = sorted(
        (m for m in moves if m["loss_without"] and m["kind"] == "attack"),
        key=lambda m: -m["loss_without"],
    )
    unused = [m["move"] for m in moves if not m["is_used"] and m["loss_without"] == 0]
    lines = [
        *(f"Note: {caveat}" for caveat in numbers["caveats"]),
        f"{numbers['fighter']} against itself, in points over two exchanges",
        "Attacks most missed: "
        + (", ".join(f"{m['move']} ({m['loss_without']:.2f})" for m in needed[:5]) or "none"),
        f"Neither used nor missed ({len(unused)} of {len(moves)}): {'; '.join(unused) or 'none'}",
        f"Feinting is worth {numbers['value_of_feinting']:z.2f}"
        if numbers["feints"]
        else "It has no feints",
        "With one number changed, against the original:",
    ]
    for row in numbers["sweeps"]:
        lines.append(f"  {row['move']}.{row['key']}={row['setting']:<6g} {row['value']:+z.2f}")
    if compared := numbers["comparison"]:
        lines.append(f"The changed fighter scores {compared['value']:+z.2f} against the original")
    return "\n".join(lines)
