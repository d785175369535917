"""How many real attacks get a feint that is quickly back in guard."""

import math
from collections.abc import Iterator

import feintlab
from benchmarks.outside import outside
from benchmarks.table import row, table, tally
from feintlab.feint.cuts.merit import back_s

FOLDERS = (
    "clips/mixamo/boxing",
    "clips/open/kaykit",
    "clips/open/mesh2motion",
    "clips/open/quaternius-ual",
    "packs/accad",
    "packs/mixamo-assorted",
    "packs/mixamo-sword-and-shield",
)
PUNCH_WORDS = ("jab", "cross", "hook", "uppercut", "punch", "body_shot", "backfist")


def results() -> Iterator[str]:
    attacks, punches = [], []
    for source in ("boxer", *map(outside, FOLDERS)):
        for cutting in feintlab.make_feints(source).cuttings:
            attacks.append(min(map(back_s, cutting.recoveries), default=math.inf))
            if any(word in cutting.attack.clip.name.lower() for word in PUNCH_WORDS):
                punches.append(attacks[-1])
    rows = (
        row(
            f"{what}, within {limit_s} s",
            "{:.0%}",
            tally(s <= limit_s + 1e-6 for s in found),
            least=0.9,
        )
        for what, found, limit_s in (("Attacks", attacks, 0.7), ("Punches", punches, 0.45))
    )
    yield f"The boxer and {len(FOLDERS)} packs, on which the pace was tuned."
    yield table(["Back in guard after the reveal", "Count"], *rows)
