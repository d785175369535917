"""A very large fight, in a process of its own so that the peak memory is its own."""

from collections.abc import Iterator

from benchmarks.speed.solver import fight_of
from benchmarks.table import row, table
from benchmarks.timing import peak_gb, timed
from feintlab.fighters.loading import load_fighter
from feintlab.strategy.plans.situations import solve_matchup


def results() -> Iterator[str]:
    boxer = load_fighter("boxer").moves
    solve_matchup(fight_of(boxer, lookahead_ticks=100)[0])  # It may have to compile.
    run = timed(lambda: solve_matchup(fight_of(boxer, lookahead_ticks=330)[0]))
    worst = max(found.exploitability for found in run.result.equilibria.values())
    yield table(
        [f"{len(run.result.matchup.plans[0]):,} plans a side", "Result"],
        row(f"Solved, and certified to {worst:.0e}", "{:.0f} s", run.clock_s, most=60),
        row("Memory", "{:.2f} GB", peak_gb(), most=2),
    )
