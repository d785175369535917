"""How well two armed fighters are staged, by the measures of rulers/weapons.py."""

from collections.abc import Iterator

from benchmarks.clips.staging import within, worst
from benchmarks.outside import outside
from benchmarks.rulers.weapons import LIMITS, measure_series
from benchmarks.table import table

BOUTS = 3
SAMPLES = {
    "Mixamo, sword and shield": ("packs/mixamo-sword-and-shield", "sword"),
    "KayKit Barbarian": ("clips/open/kaykit", None),
}


def results() -> Iterator[str]:
    columns = [
        measure_series(outside(folder), BOUTS, weapon=weapon) for folder, weapon in SAMPLES.values()
    ]
    near = f"within {100 * LIMITS['weapon_hit_error_m']:g} cm"
    yield f"{BOUTS} short random bouts. Staging was tuned on these fighters."
    yield table(
        ["", *SAMPLES],
        within(f"Hits {near}", columns, LIMITS, "weapon_hit_error_m", least=0.9),
        within(f"Blocks {near}", columns, LIMITS, "blocked_error_m"),
        within("Misses that touch nothing", columns, LIMITS, "evasion_depth_m"),
        within("Poses clear of the owner, as animated", columns, LIMITS, "in_owner_in_clips_m"),
        within("As staged", columns, LIMITS, "in_owner_m"),
        worst("Worst depth, as staged", columns, LIMITS, "in_owner_m"),
        within("Poses that pierce no prop", columns, LIMITS, "pierces_a_prop"),
        within(f"Follow-throughs {near}", columns, LIMITS, "follow_through_m"),
        within("Feints that go home clear", columns, LIMITS, "feint_added_depth_m"),
        worst(
            "Worst drift of a second hand",
            columns,
            LIMITS,
            "bout_grip_drift_m",
            "feint_grip_drift_m",
        ),
    )
