"""How well the boxer and the Mixamo folder are staged, by the measures of rulers/staging.py."""

from collections.abc import Iterator

from benchmarks.outside import MIXAMO, outside
from benchmarks.rulers.staging import LIMITS, measure_series
from benchmarks.table import Figure, row, span, table, tally

BOUTS, RING_BOUTS = 20, 10
PUNCH_M_S = 5, 12
Found = dict[str, list[float]]


def within(label: str, columns: list[Found], limits: dict, *names: str, least=None) -> list[str]:
    """A row of how many values of these measures keep their limits."""
    tallies = (
        tally(value <= limits[name] for name in names for value in found.get(name, ()))
        for found in columns
    )
    return row(label, "{:.0%}", *tallies, least=least)


def worst(label: str, columns: list[Found], limits: dict, *names: str) -> list[str]:
    """A row of the greatest value of these measures, which share a limit."""
    form, scale = ("{:z.1f} cm", 100) if names[0].endswith("_m") else ("{:.2f}", 1)
    values = ([scale * v for name in names for v in found.get(name, ())] for found in columns)
    greatest = (max([0, *column]) if column else None for column in values)
    return row(label, form, *greatest, most=scale * limits[names[0]])


def punch_speeds(boxer: Found, *others: Found) -> list[str]:
    """Only the first column has the target, which its slowest and fastest punch must both meet."""
    speeds, (least, most) = boxer["fist_m_s"], PUNCH_M_S
    furthest = max(speeds, key=lambda speed: abs(speed - (least + most) / 2))
    own = Figure(furthest, span("{:.1f}", speeds))
    return row(
        "Punches' peak speed, m/s", "{}", own, *(None for _ in others), least=least, most=most
    )


def results() -> Iterator[str]:
    mixamo = outside(MIXAMO)
    columns = [
        measure_series(["boxer"], BOUTS, "minimax"),
        measure_series([mixamo], BOUTS, "minimax"),
        measure_series(["boxer"], RING_BOUTS, "reactive", "ring"),
        measure_series([mixamo], RING_BOUTS, "random", "ring"),
    ]
    near = f"within {100 * LIMITS['hit_error_m']:g} cm"
    yield (
        f"The drawn meshes over {BOUTS} minimax bouts, and {RING_BOUTS} in the ring: the boxer's "
        "`reactive`, and Mixamo's `random`. `benchmarks/rulers/staging.py` defines each measure."
    )
    yield table(
        ["", "Boxer", "Mixamo", "Boxer, ring", "Mixamo, ring"],
        within(f"Hits {near}", columns, LIMITS, "hit_error_m", least=0.95),
        within(f"Blocks {near}", columns, LIMITS, "blocked_error_m"),
        within(
            "Misses that touch nothing", columns, LIMITS, "evasion_depth_m", "miss_depth_m", least=1
        ),
        worst("Worst foot slide", columns, LIMITS, "slide_m"),
        worst("Worst sink", columns, LIMITS, "sink_m"),
        worst("Worst overlap of torsos", columns, LIMITS, "torso_depth_m"),
        worst("Deepest glove in a face", columns, LIMITS, "glove_in_face_m"),
        worst("Furthest through the ropes", columns, LIMITS, "beyond_ropes_m"),
        worst("Worst jolt at a join", columns, LIMITS, "join_jolt"),
        punch_speeds(*columns),
    )
