"""The feint paper's experiments: three scenarios, their matrices and strategies, and 75 feints."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from operator import call
from typing import Any

import numpy as np
from scipy import stats

from feintlab.errors import InputError, check_seed
from feintlab.experiments.studies import paper_lengths
from feintlab.experiments.studies.study import Row, Study
from feintlab.fighters.loading import load_fighter
from feintlab.fighters.rules_file import load_rules
from feintlab.files.matrix_table import MatrixTable, matrix_csv
from feintlab.parallel import check_workers, map_tasks
from feintlab.reports.paper import paper_report
from feintlab.strategy.fight.moves import Fighter
from feintlab.strategy.fight.rules import Rules
from feintlab.strategy.plans.bout import PlayedBout, play_bout
from feintlab.strategy.plans.matchup import SITUATIONS, Feinters, match
from feintlab.strategy.plans.matrix import reward_matrix
from feintlab.strategy.plans.policies.built_in import policy_odds
from feintlab.strategy.plans.policies.win.endings import endings
from feintlab.strategy.plans.situations import SolvedMatchup, solve_matchup
from feintlab.strategy.solve.minimax import minimax

UNIT_TICKS = 40
PAPER_RUNS, LARGE_RUNS = 20, 10_000
SCENARIOS: dict[str, tuple[Feinters, bool]] = {
    "no feints": ("none", False),
    "only A feints": ("a", False),
    "both feint": ("both", False),
    "control": ("a", True),
}
# One of feintlab's own choices changed at a time.
VARIANTS: dict[str, dict[str, Any]] = {
    "exchanges end at the first hit": {"scoring": "first_hit"},
    "reaction 8 ticks": {"reaction_ticks": (8,)},
    "reaction 14 ticks": {"reaction_ticks": (14,)},
    "reaction 8, 10 or 12 ticks": {"reaction_ticks": (8, 10, 12), "reaction_weights": (1, 1, 1)},
    "both always start together": {"start_offset_ticks": (0,)},
    "lookahead 4 units": {"lookahead_ticks": 4 * UNIT_TICKS},
    "lookahead 6.5 units": {"lookahead_ticks": 13 * UNIT_TICKS // 2},
    "every watch lasts 1 unit": {"watch_ticks": (UNIT_TICKS,)},
}


def study_paper(
    *,
    runs: int = LARGE_RUNS,
    seed: int = 0,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Study:
    """`runs` is the size of the large series. Its first 20 bouts stand for the paper's."""
    if not PAPER_RUNS <= runs <= 1_000_000:
        raise InputError("runs must be from 20 to 1,000,000")
    check_seed(seed)
    check_workers(workers, scheduler)
    fighter, rules = load_fighter("paper").moves, load_rules("paper")
    jobs: dict[str, list[Any]] = {
        "scenarios": [partial(_scenario, fighter, rules, name, runs, seed) for name in SCENARIOS],
        "lengths": [partial(paper_lengths.sweep, fighter, rules, a) for a in fighter.attacks],
        "variants": [partial(_variant, fighter, rules, name) for name in VARIANTS],
    }
    tasks = [job for group in jobs.values() for job in group]
    done = iter(map_tasks(call, tasks, label="Experiments", workers=workers, scheduler=scheduler))
    results = {kind: [next(done) for _ in group] for kind, group in jobs.items()}

    tables: dict[str, list[Row]] = defaultdict(list)
    for own in (*(own for own, _ in results["scenarios"]), *results["lengths"]):
        for name, rows in own.items():
            tables[name] += rows
    tables["variants"] = results["variants"]
    duels = tables["dual_actions"]
    figures = {
        "seed": seed,
        "unit_ticks": UNIT_TICKS,
        "fighter": fighter.model_dump(mode="json"),
        "rules": rules.model_dump(mode="json"),
        "verdicts": {"checked": len(duels), "agreeing": sum(duel["agrees"] for duel in duels)},
        "timelines": paper_lengths.timelines(fighter, rules, duels),
    }
    matrices = {name: found[1] for name, found in zip(SCENARIOS, results["scenarios"], strict=True)}
    return Study(
        "paper", _summary(figures | tables), figures, dict(tables), partial(_files, matrices)
    )


def _files(matrices: dict[str, MatrixTable], numbers: dict[str, Any]) -> dict[str, bytes]:
    sheets = {
        f"matrix-{n.lower().replace(' ', '-')}.csv": matrix_csv(m) for n, m in matrices.items()
    }
    return sheets | paper_report(numbers, matrices)


def _summary(numbers: dict[str, Any]) -> str:
    lines = [
        f"{row['scenario']:14} value {row['value']:z6.3f}; A's score in 25 units "
        f"{row['exact']:z5.2f} exactly, "
        f"{row['paper_mean']:z5.2f} +/- {row['paper_ci95']:.2f} in {PAPER_RUNS} runs, "
        f"{row['large_mean']:z5.2f} +/- {row['large_ci95']:.2f} in {row['runs']:,}"
        for row in numbers["scenarios"]
    ]
    verdicts = "{agreeing:,} of {checked:,}".format(**numbers["verdicts"])
    real = {r["scenario"]: r["quickest_among_attacks"] for r in numbers["diversity"][::2]}
    shares = ", ".join(f"{name} {share:.0%}" for name, share in real.items())
    lines.append(f"The quickest attack's share of A's real attacks: {shares}")
    return "\n".join([*lines, f"{verdicts} verdicts on feint lengths agree with the simulation."])


def _scenario(
    fighter: Fighter, rules: Rules, name: str, runs: int, seed: int
) -> tuple[dict[str, list[Row]], MatrixTable]:
    feints, invisible = SCENARIOS[name]
    matchup = match(
        fighter, fighter, rules.model_copy(update={"invisible_feints": invisible}), feints
    )
    solved = solve_matchup(matchup, 1)
    odds = policy_odds(solved, ("minimax", "minimax"))
    # Each scenario has bouts of its own, so that their intervals are independent.
    first = list(SCENARIOS).index(name) * 10**7
    dealt = np.array([_dealt(play_bout(matchup, odds, seed, first + n)) for n in range(runs)])
    scores, neutral = dealt[:, 0] - dealt[:, 1], solved.equilibria["neutral"]
    record = {
        "scenario": name,
        "value": round(neutral.value, 12) + 0.0,
        "value_ahead": round(solved.equilibria["a_ahead"].value, 12) + 0.0,
        "value_behind": round(solved.equilibria["b_ahead"].value, 12) + 0.0,
        "exploitability": max(found.exploitability for found in solved.equilibria.values()),
        "exact": round(_exact_score(solved), 9) + 0.0,
        **_interval("paper", scores[:PAPER_RUNS]),
        **_interval("large", scores),
        "runs": runs,
        "sd": float(scores.std(ddof=1)),
        "dealt_by_a": float(dealt[:, 0].mean()),
        "dealt_by_b": float(dealt[:, 1].mean()),
    }
    names = [tuple(plan.name for plan in plans) for plans in matchup.plans]
    matrix = MatrixTable(names[0], names[1], solved.matrices["neutral"])
    tables = {
        "scenarios": [record],
        "runs": [
            {"scenario": name, "run": n, "score": float(score)}
            for n, score in enumerate(scores[:PAPER_RUNS], start=1)
        ],
        "strategies": list(_strategies(name, solved)),
        "diversity": [_diversity(name, solved, side) for side in (0, 1)],
    }
    return tables, matrix


def _dealt(bout: PlayedBout) -> tuple[float, float]:
    (a, b), (health_a, health_b) = bout.matchup.fighters, bout.result.healths
    return b.health - health_b, a.health - health_a


def _interval(name: str, scores: np.ndarray) -> Row:
    half_width = stats.t.ppf(0.975, len(scores) - 1) * stats.sem(scores)
    return {f"{name}_mean": float(scores.mean()), f"{name}_ci95": float(half_width)}


def _exact_score(solved: SolvedMatchup) -> float:
    """A's expected score over one round without footwork or knockouts, by ticks left."""
    matchup, stages = solved.matchup, []
    for situation in SITUATIONS:
        found = solved.equilibria[situation]
        rows, columns = np.flatnonzero(found.row), np.flatnonzero(found.column)
        weights = np.einsum(
            "i,j,d->ijd", found.row[rows], found.column[columns], matchup.draws[situation]["weight"]
        )
        stages.append(
            (found.value, weights.ravel(), endings(matchup, situation, rows, columns).ravel())
        )
    expected = np.zeros((matchup.rules.round_ticks + 1, len(SITUATIONS)))
    for left in range(1, len(expected)):
        for number, (value, weights, ends) in enumerate(stages):
            later = expected[np.maximum(left - ends["ticks"], 0), ends["situation"]]
            expected[left, number] = value + weights @ later
    return float(expected[-1, 0])


def _strategies(name: str, solved: SolvedMatchup) -> Iterator[Row]:
    found = solved.equilibria["neutral"]
    for side, plans, mix in zip("AB", solved.matchup.plans, (found.row, found.column), strict=True):
        for at in np.argsort(-mix, kind="stable")[: np.count_nonzero(mix)]:
            yield {
                "scenario": name,
                "side": side,
                "plan": plans[at].name,
                "probability": float(mix[at]),
            }


def _diversity(name: str, solved: SolvedMatchup, side: int) -> Row:
    """Plans that always score alike count as one. `effective_plans` is e to the entropy."""
    found, matrix = solved.equilibria["neutral"], solved.matrices["neutral"]
    mix, payoffs = (found.column, matrix.T) if side else (found.row, matrix)
    merged = np.bincount(np.unique(payoffs, axis=0, return_inverse=True)[1].ravel(), mix)
    fighter, plans = solved.matchup.fighters[side], solved.matchup.plans[side]
    planned = np.zeros(len(fighter.moves))
    for plan, probability in zip(plans, mix, strict=True):
        np.add.at(planned, [step.moves[0] for step in plan.steps if step.moves], probability)
    strikes = fighter.moves[: len(fighter.attacks) + len(fighter.feints)]
    shares = planned[: len(strikes)] / planned[: len(strikes)].sum()
    real = planned[: len(fighter.attacks)] / planned[: len(fighter.attacks)].sum()
    return {
        "scenario": name,
        "side": "AB"[side],
        "plans": len(plans),
        "plans_used": int(np.count_nonzero(merged)),
        "effective_plans": float(np.exp(stats.entropy(merged))),
        **{move.name: float(share) for move, share in zip(strikes, shares, strict=True)},
        "quickest_among_attacks": float(real[0]),
        "effective_attacks": float(np.exp(stats.entropy(real))),
        "attacks_never_used": [
            a.name for a, n in zip(fighter.attacks, real, strict=True) if n < 1e-6
        ],
    }


def _variant(fighter: Fighter, rules: Rules, name: str) -> Row:
    def value(invisible: bool) -> float:
        changed = rules.model_copy(update=VARIANTS[name] | {"invisible_feints": invisible})
        matrix = reward_matrix(match(fighter, fighter, changed, "a"), "neutral", 1)
        return round(minimax(matrix).value, 12) + 0.0

    return {"variant": name, "value": value(False), "control": value(True)}
