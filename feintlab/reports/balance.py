"""The page of `study balance`, drawn from the same numbers as its JSON."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from feintlab.reports.page import figure_url, page
from feintlab.reports.plots import (
    AMBER,
    BLUE,
    GREEN,
    GREY,
    INK,
    RED,
    SKY,
    literal,
    new_figure,
    style,
)

Row = dict[str, Any]

MOST_BARS, MOST_FOLLOW_UPS = 30, 12
_KINDS = {"attack": BLUE, "feint": AMBER, "defence": GREEN}
_OPENINGS = {
    "Draws no defence": "#eef0f4",
    "Follow-up fails": GREY,
    "Lands at some reaction times": "#f3dca6",
    "Beats a counter": SKY,
    "Beats a second guard too": BLUE,
}


def balance_report(numbers: dict[str, Any]) -> dict[str, bytes]:
    figures = {"moves": _moves(numbers["moves"]), "sweeps": _sweeps(numbers["sweeps"])}
    if numbers["feint_values"]:
        figures["feints"] = _feints(numbers)
    if numbers["comparison"]:
        figures["comparison"] = _comparison(numbers["use_change"])
    pictures = {name: figure_url(figure) for name, figure in figures.items()}
    return {"report.html": page("balance.html", **numbers, pictures=pictures)}


def _grouped(rows: Sequence[Row], *keys: str) -> dict[tuple[Any, ...], list[Row]]:
    groups: dict[tuple[Any, ...], list[Row]] = {}
    for row in rows:
        groups.setdefault(tuple(row[key] for key in keys), []).append(row)
    return groups


def _moves(moves: Sequence[Row]) -> Figure:
    rows = [move for move in moves if move["is_used"] or move["loss_without"]][:MOST_BARS]
    figure = new_figure(11, 1.3 + 0.28 * len(rows))
    panels = {
        "per_100_exchanges": ("Started in 100 even exchanges", "%.1f"),
        "per_100_ahead": ("When ahead", "%.1f"),
        "per_100_behind": ("When behind", "%.1f"),
        "loss_without": ("Points lost without it", "%.2f"),
    }
    panels = {key: panel for key, panel in panels.items() if key in moves[0]}
    colours = [_KINDS.get(row["kind"], GREY) for row in rows]
    for axes, (key, (title, digits)) in zip(
        figure.subplots(1, len(panels), sharey=True), panels.items(), strict=True
    ):
        bars = axes.barh(range(len(rows)), [row[key] or 0 for row in rows], color=colours)
        axes.bar_label(
            bars, ["" if r[key] is None else digits % r[key] for r in rows], padding=3, size=9
        )
        axes.set_yticks(range(len(rows)), [literal(row["move"]) for row in rows])
        axes.margins(x=0.05 * len(panels))
        style(axes, title=title, ylim=(len(rows) - 0.4, -0.6))
    keys = [Patch(color=colour, label=kind.capitalize()) for kind, colour in _KINDS.items()]
    figure.legend(handles=keys, loc="outside lower center", ncols=3, frameon=False)
    return figure


def _feints(numbers: dict[str, Any]) -> Figure:
    values, openings = (_grouped(numbers[n], "attack") for n in ("feint_values", "feint_openings"))
    quickest = sorted(numbers["frame_data"], key=lambda attack: attack["startup"])
    follow_ups = [attack["move"] for attack in quickest[:MOST_FOLLOW_UPS]]
    figure = new_figure(min(3 + 3.5 * len(values), 11.5), 3.6 + 0.24 * len(follow_ups))
    heights = 2, 0.24 * len(follow_ups) + 0.3
    grid = figure.subplots(
        2, len(values), sharex="col", sharey="row", squeeze=False, height_ratios=heights
    )
    for (upper, lower), ((attack,), rows) in zip(grid.T, values.items(), strict=True):
        upper.plot(
            [row["reveal_tick"] for row in rows],
            [row["value"] for row in rows],
            "o-",
            color=INK,
            ms=4,
        )
        for feint in numbers["feints"]:
            if feint["attack"] == attack:
                upper.axvline(feint["reveal_tick"], color=RED, ls="--", lw=1)
        style(upper, title=literal(f"Feints of {attack}"))
        cells = {
            (row["follow_up"], row["reveal_tick"]): _grade(row)
            for row in openings.get((attack,), [])
        }
        if ticks := sorted({tick for _, tick in cells}):
            grades = [[cells.get((move, tick), np.nan) for tick in ticks] for move in follow_ups]
            shades = ListedColormap(list(_OPENINGS.values()))
            lower.pcolormesh(
                ticks,
                range(len(follow_ups)),
                grades,
                cmap=shades,
                vmin=0,
                vmax=len(_OPENINGS) - 1,
                ec="white",
                lw=0.5,
            )
        lower.set_yticks(range(len(follow_ups)), map(literal, follow_ups))
        lower.xaxis.set_major_locator(MaxNLocator(integer=True))
        lower.set(xlabel="Tick of the reveal", ylim=(len(follow_ups) - 0.5, -0.5))
    grid[0, 0].set_ylabel("Points, as the only feint")
    grid[1, 0].set_ylabel("Follow-up")
    keys = [Patch(color=colour, label=label) for label, colour in _OPENINGS.items()]
    figure.legend(
        handles=keys,
        loc="outside lower center",
        ncols=5 if len(values) > 1 else 2,
        frameon=False,
        fontsize=9,
    )
    return figure


def _grade(opening: Row) -> int:
    if opening["beats_counter"] == 1:
        return 4 if opening["beats_guard"] == 1 else 3
    return 2 if opening["beats_counter"] else int(opening["bitten"] > 0)


def _sweeps(sweeps: Sequence[Row]) -> Figure:
    groups = _grouped(sweeps, "move", "key")
    columns = min(len(groups), 3)
    lines = math.ceil(len(groups) / columns)
    figure = new_figure(min(6 * columns, 11.5), 3.2 * lines)
    for number, ((move, key), rows) in enumerate(groups.items(), start=1):
        axes = figure.add_subplot(lines, columns, number)
        axes.axhline(0, color=GREY, lw=1)
        axes.axvline(rows[0]["now"], color=RED, ls="--", lw=1)
        axes.plot(
            *zip(*sorted((row["setting"], row["value"]) for row in rows), strict=True),
            "o-",
            color=BLUE,
        )
        style(
            axes,
            title=f"Sweep of {literal(move)}",
            xlabel=key,
            ylabel="Points against the original",
        )
    return figure


def _comparison(use: Sequence[Row]) -> Figure:
    used = [row for row in use if row["before"] or row["after"]]
    rows = sorted(used, key=lambda row: -abs((row["after"] or 0) - (row["before"] or 0)))[
        :MOST_BARS
    ]
    figure = new_figure(8, 1.2 + 0.34 * len(rows))
    axes, places = figure.subplots(), np.arange(len(rows))
    for key, shift, colour in (("before", -0.2, GREY), ("after", 0.2, BLUE)):
        axes.barh(
            places + shift, [row[key] or 0 for row in rows], 0.4, color=colour, label=key.title()
        )
    axes.set_yticks(places, [literal(row["move"]) for row in rows])
    figure.legend(frameon=False, loc="outside upper center", ncols=2)
    style(axes, xlabel="Started in 100 even exchanges", ylim=(len(rows) - 0.4, -0.6))
    return figure
