"""A neural learner from a standard library against the reactive boxer."""

from collections.abc import Iterator

from benchmarks.challengers.scripts import win_share
from benchmarks.fights.challenge import ring
from benchmarks.table import row, table
from feintlab import load_rules

BEATS = 1_500_000


def results() -> Iterator[str]:
    from benchmarks.challengers.neural import trained_ppo

    beat_ticks = load_rules("ring").beat_ticks
    choose = trained_ppo(ring(256, ticks_per_step=beat_ticks), BEATS)
    share = win_share(ring(ticks_per_step=beat_ticks), choose)
    yield table(
        ["sb3-contrib's MaskablePPO", "Wins"],
        row(f"After {BEATS / 1e6:g} million beats", "{:.0%}", share, most=0.65),
    )
