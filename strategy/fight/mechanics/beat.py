"""The beat: moves start only on every few ticks, and last a whole number of beats.

A fight then has few enough states to be solved, and nobody gains by acting between beats. The step
drops an input that comes between them, so a bout holds it over until the next.
"""

from feintlab.strategy.compiled import also_in_kernels


@also_in_kernels
def next_beat(tick: int, beat_ticks: int) -> int:
    """`tick` itself, if it is a beat."""
    return tick + -tick % beat_ticks if beat_ticks > 1 else tick
