"""`solve --reactive`."""

from pathlib import Path
from typing import Any

import typer

from feintlab.cli.common import print_json, print_table
from feintlab.files.output import check_replaceable

_LEAST_SHARE = 0.02


def solve_reactive(
    a: str, b: str | None, options: dict[str, Any], output: Path | None, force: bool, json: bool
) -> None:
    from feintlab.solutions import booking
    from feintlab.solutions.reactive_report import REACTIVE_FILE, REPORT_FILE

    if output:
        check_replaceable([output / REACTIVE_FILE, output / REPORT_FILE], force)
    report = booking.solve_reactive(a, b, **options)
    if output:
        report.save(output, force=force)
        typer.echo(f"Wrote {REPORT_FILE} and {REACTIVE_FILE} in {output}", err=True)
    (print_json if json else _print_report)(report.to_dict())


def _print_report(document: dict[str, Any]) -> None:
    """`document` is that of `--json`."""
    found, is_symmetric = document["reactive"], document["symmetric"]
    gain, dealt = found["best_response_per_minute"], found["damage_per_minute"]
    if found["stalemate"]:
        print("These rules make a stalemate: hardly a blow lands. What would break it:")
        print("".join(f"  - {cure}\n" for cure in found["stalemate_cures"]))
    share = "" if found["stalemate"] else f" ({gain / dealt:.1%} of that)"
    print(f"Damage dealt in even play: {dealt:.1f} a minute")
    print(f"The best opponent gains at most: {gain:.1f} a minute{share}")
    if not is_symmetric:
        low, high = found["value_range"]
        print(f"Value to A: {found['value_per_minute']:+.1f} a minute ({low:+.1f} to {high:+.1f})")
    if worth := found["feint_worth"]:
        limits = f"{worth['at_least']:+.1f} to {worth['at_most']:+.1f}"
        print(f"If A alone may feint, it gains: {worth['per_minute']:+.1f} a minute ({limits})")
    titles = (
        ["The NPC"]
        if is_symmetric
        else [f"{s}, {n}," for s, n in zip("AB", document["fighters"], strict=True)]
    )
    for title, side in zip(titles, found["sides"], strict=False):
        _print_conduct(title, side)
        print(f"Dead moves: {', '.join(side['dead_moves']) or 'none'}")
    _print_conduct(
        "Its best opponent" if is_symmetric else "B's best opponent", found["best_opponent"]
    )
    print()
    print_table(
        ["NPC", "Reaction, ticks", "Best opponent's gain"],
        [
            (name, f"{level['reaction_ticks']:.1f}", f"{level['best_response_per_minute']:.1f}")
            for name, level in found["levels"].items()
        ],
    )


def _print_conduct(title: str, side: dict[str, Any]) -> None:
    print(
        f"\n{title} deals {side['dealt']:.0f} and takes {side['taken']:.0f}. "
        f"It feints {side['feint_share']:.0%} of its attacks; of those thrown, "
        f"{side['landed_share']:.0%} land and {side['trade_share']:.0%} are trades."
    )
    print_table(
        ["Gap, m", "Time", "Feinted", "When free"],
        [
            (
                f"{at['gap_m']:.2f}",
                f"{at['time_share']:.0%}",
                f"{at['feint_share']:.0%}",
                _listed(at["choices"]),
            )
            for at in side["gaps"]
            if at["time_share"] >= 0.005
        ],
    )
    feints = sum(side["feinted"].values()) or 1
    print(f"Throws: {_listed(side['attack_shares'])}")
    print(f"Feints: {_listed({name: n / feints for name, n in side['feinted'].items()})}")


def _listed(shares: dict[str, float]) -> str:
    ranked = sorted(shares.items(), key=lambda pair: -pair[1])
    return (
        ", ".join(f"{name} {share:.0%}" for name, share in ranked if share >= _LEAST_SHARE)
        or "none"
    )
