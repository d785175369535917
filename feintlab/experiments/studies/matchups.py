"""Who beats whom: a report on two fighters, or a chart of a roster."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, combinations, zip_longest
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from feintlab.errors import InputError, as_input_error, check_seed
from feintlab.experiments.studies.caveats import bout_caveats, model_caveats
from feintlab.experiments.studies.study import Row, Study
from feintlab.fighters.frame_report import frames
from feintlab.fighters.loaded import LoadedFighter
from feintlab.fighters.loading import load_fighter, load_sides
from feintlab.fighters.rules_file import load_rules, rules_inputs
from feintlab.fighters.sheet import TABLE_SUFFIXES, file_and_sheet, is_built_in, is_table
from feintlab.fighters.tables.sources import grids_in
from feintlab.parallel import check_workers, map_tasks
from feintlab.reports.matchups import matchup_report
from feintlab.solutions.booking import BookedFight
from feintlab.strategy.errors import FightError
from feintlab.strategy.fight.rules import Rules
from feintlab.strategy.npc.contender import Place, bouts_between
from feintlab.strategy.npc.registry import NPCS
from feintlab.strategy.plans.balance.outlook import outlook
from feintlab.strategy.plans.matchup import match
from feintlab.strategy.plans.situations import solve_matchup

BOUTS, MAX_BOUTS, MAX_FIGHTERS = 400, 100_000, 100

Spec = str | Path | LoadedFighter


class MatchupResult(NamedTuple):
    """`thrown` counts each side's attacks and feints over all the bouts, by side and name."""

    record: Row
    thrown: Counter[tuple[int, str]]


def study_matchup(
    fighters: Spec | Sequence[Spec],
    *,
    count: int = BOUTS,
    seed: int = 0,
    moves: str | Sequence[str] | None = None,
    lookahead: int | None = None,
    rules: Rules | str | Path | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Study:
    """Solve every pair of `fighters`, and play `count` bouts of each between minimax NPCs.

    A workbook, a table with a Character column or a folder of tables stands for all that it holds.
    """
    check_seed(seed)
    check_workers(workers, scheduler)
    if not 1 <= count <= MAX_BOUTS:
        raise InputError(f"count: expected 1 to {MAX_BOUTS:,} bouts, not {count}")
    chosen = load_rules(rules, lookahead=lookahead)
    roster = _roster(fighters, chosen, moves)
    pairs = list(combinations(roster, 2))
    meetings = map_tasks(
        partial(_meet, chosen, count, seed),
        [(roster[a], roster[b]) for a, b in pairs],
        label="Matchups",
        workers=workers,
        scheduler=scheduler,
    )
    rows = [{"a": a, "b": b} | met.record for (a, b), met in zip(pairs, meetings, strict=True)]
    names = list(roster)
    *sides, fought = load_sides(roster[names[0]], roster[names[1]], rules=chosen)
    opponents = dict(zip(names, sides[::-1], strict=True)) if len(names) == 2 else {}
    data = {n: frames(f, opponents.get(n), rules=chosen) for n, f in roster.items()}
    each = ([f"{name}: {caveat}" for caveat in data[name].caveats] for name in names)
    caveats = [
        *model_caveats(fought, [fighter.moves for fighter in roster.values()]),
        *bout_caveats(fought, list(roster.values())),
        *filter(None, chain(*zip_longest(*each))),  # Every fighter's weightiest come first.
    ]
    figures = {
        "fighters": names,
        "bouts": count,
        "seed": seed,
        "caveats": caveats,
        "rules": fought.model_dump(mode="json"),
    }
    tables = {
        "matchups": rows,
        "tiers": sorted(_tiers(names, rows), key=lambda r: (-r["win_share"], r["fighter"])),
        "moves": [
            {"fighter": name, "per_bout": meetings[0].thrown[side, move["move"]] / count} | move
            for side, name in enumerate(opponents)
            for move in data[name].to_dict()["moves"]
        ],
    }
    inputs = (*(path for f in roster.values() for path in f.inputs), *rules_inputs(rules))
    return Study("matchup", _summary(figures | tables), figures, tables, matchup_report, inputs)


def _roster(
    fighters: Spec | Sequence[Spec], rules: Rules, moves: str | Sequence[str] | None
) -> dict[str, LoadedFighter]:
    """By name. Namesakes are numbered."""
    given = [fighters] if isinstance(fighters, Spec) else fighters
    specs = [each for spec in given for each in _held_in(spec)]
    if not 2 <= len(specs) <= MAX_FIGHTERS:
        raise InputError(f"a matchup needs 2 to {MAX_FIGHTERS} fighters, not {len(specs)}")
    if moves and not any(map(is_table, specs)):
        raise InputError("--moves chooses rows of a table, and no fighter is one")
    roster: dict[str, LoadedFighter] = {}
    for spec in specs:
        loaded = load_fighter(spec, rules=rules, moves=moves if is_table(spec) else None)
        names = (loaded.moves.name + f" ({n})" * (n > 1) for n in range(1, len(specs) + 1))
        roster[next(name for name in names if name not in roster)] = loaded
    return roster


def _held_in(spec: Spec) -> list[Spec]:
    if isinstance(spec, LoadedFighter) or is_built_in(spec):
        return [spec]
    if Path(spec).is_dir():  # Without tables or fighter files, it is one fighter's clips.
        files = (p for p in sorted(Path(spec).iterdir()) if not p.name.startswith((".", "~$")))
        held = [path for path in files if path.suffix.lower() in (*TABLE_SUFFIXES, ".toml")]
        return [each for path in held for each in _held_in(path)] if held[1:] else [spec]
    if is_table(spec) and not file_and_sheet(spec)[1] and len(names := grids_in(Path(spec))) > 1:
        return [f"{spec}:{name}" for name in names]
    return [spec]


def _meet(
    rules: Rules, count: int, seed: int, pair: tuple[LoadedFighter, LoadedFighter]
) -> MatchupResult:
    a, b, rules = load_sides(*pair, rules=rules)
    with as_input_error(f"{a.moves.name} against {b.moves.name}", FightError):
        matchup = match(a.moves, b.moves, rules)
        points, solved = outlook(matchup).value, solve_matchup(matchup, 1)
    booking = BookedFight((a, b), rules, workers=1).booking._replace(get_plans=lambda: solved)
    first, second = (NPCS["minimax"](Place(booking, side)) for side in (0, 1))
    play = bouts_between(booking, first, second, predicts=False)
    winners, thrown = Counter[int | None](), Counter[tuple[int, str]]()
    for number in range(count):
        account = play(seed, number).account()
        winners[account.result.winner] += 1
        thrown.update(
            {(side, name): n for (side, kind, name), n in account.acts.items() if kind != "bite"}
        )
    share = (winners[0] + winners[None] / 2) / count
    record = {
        "points": points,
        "win_share": share,
        "ci95": 1.96 * math.sqrt(max(share * (1 - share), 1 / count) / count),
        "wins_a": winners[0],
        "wins_b": winners[1],
        "draws": winners[None],
        "health_a": a.moves.health,
        "health_b": b.moves.health,
    }
    return MatchupResult(record, thrown)


def _tiers(names: Sequence[str], rows: Sequence[Row]) -> Iterator[Row]:
    for name in names:
        shares = {row["b"]: row["win_share"] for row in rows if row["a"] == name}
        shares |= {row["a"]: 1 - row["win_share"] for row in rows if row["b"] == name}
        yield {
            "fighter": name,
            "win_share": round(float(np.mean(list(shares.values()))), 9),
            "best_against": max(shares, key=shares.__getitem__),
            "worst_against": min(shares, key=shares.__getitem__),
        }


def _summary(numbers: dict[str, Any]) -> str:
    if len(numbers["fighters"]) > 2:
        lines = [f"Notes that could change the chart: {len(numbers['caveats'])}; see the report"]
        lines += [
            f"{row['win_share']:4.0%}  {row['fighter']} (best against {row['best_against']}, "
            f"worst against {row['worst_against']})"
            for row in numbers["tiers"]
        ]
        return "\n".join(lines)
    row = numbers["matchups"][0]
    return "\n".join(
        [
            *(f"Note: {caveat}" for caveat in numbers["caveats"]),
            f"{row['a']} wins {row['win_share']:.0%} +/- {row['ci95']:.0%} of "
            f"{numbers['bouts']:,} bouts against {row['b']}, and scores {row['points']:+z.2f} "
            "points over two exchanges",
        ]
    )
