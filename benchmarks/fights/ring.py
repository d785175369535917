"""The reactive NPC against itself, and the bound on its best opponent."""

from collections.abc import Iterator

import feintlab
from benchmarks.outside import MIXAMO, outside
from benchmarks.table import Figure, row, table

COMMON_SHARE = 0.03


def bound(figures: dict) -> Figure:
    gain = figures["best_response_per_minute"]
    share = gain / figures["damage_per_minute"]
    return Figure(share, f"{gain:.1f} ({share:.1%})")


def common_attacks(side: dict) -> Figure:
    shares = side["attack_shares"].values()
    count = sum(share >= COMMON_SHARE for share in shares)
    return Figure(count, f"{count} of {len(shares)}")


def feint_worth(figures: dict) -> Figure:
    worth = figures["feint_worth"]
    return Figure(worth["at_least"], "{at_least:.0f} to {at_most:.0f}".format(**worth))


def results() -> Iterator[str]:
    specs = "boxer", outside(MIXAMO)
    both = [feintlab.solve_reactive(spec).to_dict()["reactive"] for spec in specs]
    sides = [figures["sides"][0] for figures in both]
    yield "The reactive NPC against itself. Damage and gains are a minute's."
    yield table(
        ["", "Boxer", "Mixamo"],
        row("Damage dealt", "{:.0f}", *(f["damage_per_minute"] for f in both), least=30),
        row("The most that any opponent gains", "{:.0%}", *map(bound, both), most=0.15),
        row("Attacks feinted", "{:.0%}", *(s["feint_share"] for s in sides), least=0.1, most=0.4),
        row("Attacks landed", "{:.0%}", *(s["landed_share"] for s in sides), least=0.25, most=0.55),
        row("Trades", "{:.0%}", *(s["trade_share"] for s in sides), most=0.15),
        row(f"Attacks used {COMMON_SHARE:.0%} or more", "{}", *map(common_attacks, sides), least=5),
        row("Gain when one side alone may feint", "{}", *map(feint_worth, both), least=0),
    )
