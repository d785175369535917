"""The page of `study paper`, and its figures as PDF files."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter

from feintlab.files.matrix_table import MatrixTable
from feintlab.reports.page import figure_url, page
from feintlab.reports.plots import (
    AMBER,
    BLUE,
    GREEN,
    GREY,
    INK,
    PINK,
    RED,
    SKY,
    new_figure,
    pdf_bytes,
    style,
)

Row = dict[str, Any]

_TITLES = {
    "no feints": "1. No feints",
    "only A feints": "2. Only A feints",
    "both feint": "3. Both feint",
    "control": "Control: 2, unseen",
}
_VERDICTS = {"too short": SKY, "proper": GREEN, "too long": RED}
_KINDS = {"feint": AMBER, "attack": BLUE, "defence": GREEN}


def paper_report(numbers: dict[str, Any], matrices: Mapping[str, MatrixTable]) -> dict[str, bytes]:
    figures = {
        "scenarios": _scenarios(numbers["scenarios"], numbers["runs"]),
        "matrices": _matrices(matrices, numbers["strategies"]),
        "strategies": _strategies(numbers["strategies"]),
        "diversity": _diversity(numbers["diversity"], numbers["fighter"]),
        "lengths": _lengths(numbers["lengths"], numbers["dual_actions"], numbers["unit_ticks"]),
        "timelines": _timelines(numbers["timelines"], numbers["fighter"]["defences"][0]),
    }
    pictures = {name: figure_url(figure) for name, figure in figures.items()}
    files = {
        f"figure-{n}-{name}.pdf": pdf_bytes(figures[name]) for n, name in enumerate(figures, 1)
    }
    return files | {"report.html": page("paper.html", **numbers, pictures=pictures, titles=_TITLES)}


def _scenarios(scenarios: Sequence[Row], runs: Sequence[Row]) -> Figure:
    figure = new_figure(10.5, 4)
    left, right = figure.subplots(1, 2)
    places = np.arange(len(scenarios))
    for at, row in enumerate(scenarios):
        scores = [run["score"] for run in runs if run["scenario"] == row["scenario"]]
        left.scatter(
            at + np.linspace(-0.25, 0.25, len(scores)),
            scores,
            12,
            GREY,
            label=None if at else "One run",
        )
    titles = "20 runs, as in the paper", f"{scenarios[0]['runs']:,} runs"
    for axes, size, title in zip((left, right), ("paper", "large"), titles, strict=True):
        means, errors = ([row[f"{size}_{key}"] for row in scenarios] for key in ("mean", "ci95"))
        axes.axhline(0, color=INK, lw=0.6)
        axes.hlines(
            [row["exact"] for row in scenarios],
            places - 0.3,
            places + 0.3,
            RED,
            lw=2,
            label="Exact",
        )
        axes.errorbar(
            places, means, errors, fmt="o", color=BLUE, capsize=4, label="Mean, 95% interval"
        )
        axes.set_xticks(
            places, [_TITLES[row["scenario"]].replace(": ", ":\n") for row in scenarios], size=9
        )
        style(axes, title=title, ylabel="A's score in 25 units")
    figure.legend(
        *left.get_legend_handles_labels(), loc="outside lower center", ncols=3, frameon=False
    )
    return figure


def _by_actions(names: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """The paper's order, from the fewest attacks and feints to the most, and those counts."""
    counts = np.array([len(re.findall(r"\b[AF]\d", name)) for name in names])
    order = np.argsort(counts, kind="stable")
    return order, counts[order]


def _matrices(matrices: Mapping[str, MatrixTable], strategies: Sequence[Row]) -> Figure:
    figure = new_figure(11.5, 4.4)
    shown = list(matrices)[:3]
    limit = max(np.abs(matrices[name].entries).max() for name in shown)
    grid = figure.subplots(1, 3)
    for axes, name in zip(grid, shown, strict=True):
        table = matrices[name]
        (rows, row_counts), (columns, column_counts) = map(
            _by_actions, (table.row_names, table.column_names)
        )
        image = axes.imshow(
            table.entries[np.ix_(rows, columns)],
            "RdBu",
            vmin=-limit,
            vmax=limit,
            aspect="auto",
            interpolation="none",
        )
        used = {(s["side"], s["plan"]) for s in strategies if s["scenario"] == name}
        down = [at for at, row in enumerate(rows) if ("A", table.row_names[row]) in used]
        across = [
            at for at, column in enumerate(columns) if ("B", table.column_names[column]) in used
        ]
        marks: Row = {
            "color": INK,
            "ls": "",
            "ms": 6,
            "clip_on": False,
            "scalex": False,
            "scaley": False,
        }
        axes.plot([len(columns) + 1.5] * len(down), down, marker="_", **marks)
        axes.plot(across, [-2.5] * len(across), marker="|", **marks)
        for axis, rule, counts in (
            (axes.yaxis, axes.axhline, row_counts),
            (axes.xaxis, axes.axvline, column_counts),
        ):
            groups = np.unique(counts)
            axis.set_ticks([np.flatnonzero(counts == group).mean() for group in groups], groups)
            for edge in np.flatnonzero(np.diff(counts)):
                rule(edge + 0.5, color=INK, lw=0.6)
        axes.set_title(f"{_TITLES[name]} ({len(rows)} by {len(columns)})", pad=12)
        axes.set(xlabel="B's plans, by number of actions")
    grid[0].set_ylabel("A's plans, by number of actions")
    figure.colorbar(image, ax=grid, label="A's expected score")
    return figure


def _strategies(strategies: Sequence[Row]) -> Figure:
    panels = [
        ("no feints", "A"),
        ("only A feints", "A"),
        ("only A feints", "B"),
        ("both feint", "A"),
    ]
    mixes = [[s for s in strategies if (s["scenario"], s["side"]) == panel] for panel in panels]
    longest = max(map(len, mixes))
    figure = new_figure(11, 1.5 + 0.36 * longest)
    for axes, (name, side), mix in zip(
        figure.subplots(2, 2, sharex=True).flat, panels, mixes, strict=True
    ):
        colours = [AMBER if "F1" in row["plan"] else BLUE for row in mix]
        axes.barh([row["plan"] for row in mix], [row["probability"] for row in mix], color=colours)
        axes.tick_params(labelsize=9)
        who = f"side {side}" if name == "only A feints" else "either side"
        style(axes, title=f"{_TITLES[name]}: {who}", ylim=(longest - 0.4, -0.6))
    figure.supxlabel("Probability (amber: the plan has a feint)", size=10)
    return figure


def _diversity(diversity: Sequence[Row], fighter: Row) -> Figure:
    rows = [r for r in diversity if r["scenario"] == "only A feints" or (r["side"] == "A")]
    labels = [
        _TITLES[r["scenario"]] + (f": {r['side']}" if r["scenario"] == "only A feints" else "")
        for r in rows
    ]
    figure = new_figure(11, 3)
    left, right = figure.subplots(1, 2, sharey=True)
    used = left.barh(labels, [row["plans_used"] for row in rows], color=GREY, label="Plans used")
    effective = left.barh(
        labels, [row["effective_plans"] for row in rows], 0.5, color=BLUE, label="Effective number"
    )
    left.bar_label(used, padding=3)
    left.bar_label(effective, fmt="%.1f", padding=-24, color="white")
    left.invert_yaxis()
    start = np.zeros(len(rows))
    moves = [move["name"] for move in (*fighter["attacks"], *fighter["feints"])]
    for move, colour in zip(moves, (BLUE, SKY, GREEN, PINK, RED, AMBER), strict=True):
        shares = [row[move] for row in rows]
        right.barh(labels, shares, left=start, color=colour, label=move)
        start += shares
    right.xaxis.set_major_formatter(PercentFormatter(1))
    for axes, title in ((left, "Plans in the strategy"), (right, "Share of planned actions")):
        style(axes, title=title)
        axes.legend(
            ncols=6, frameon=False, loc="upper center", bbox_to_anchor=(0.5, -0.12), columnspacing=1
        )
    return figure


def _lengths(lengths: Sequence[Row], duels: Sequence[Row], unit_ticks: int) -> Figure:
    attacks = list(dict.fromkeys(row["attack"] for row in lengths))
    figure = new_figure(11.5, 5.2)
    grid = figure.subplots(2, len(attacks), sharex="col", sharey="row")
    for (upper, lower), attack in zip(grid.T, attacks, strict=True):
        own = [d for d in duels if d["attack"] == attack and d["counter"] == attacks[0]]
        upper.scatter(
            [duel["length_ticks"] / unit_ticks for duel in own],
            [duel["follow_up"] for duel in own],
            44,
            ["white" if not d["bitten"] else _VERDICTS[d["verdict"]] for d in own],
            edgecolors=[_VERDICTS[duel["verdict"]] for duel in own],
        )
        values = [
            (r["length_ticks"] / unit_ticks, r["value"]) for r in lengths if r["attack"] == attack
        ]
        lower.plot(*zip(*values, strict=True), ".-", color=INK)
        style(upper, title=f"Feints of {attack}", ylim=(len(attacks) - 0.5, -0.5))
        style(lower, xlabel="Length, in units")
    grid[0, 0].set_ylabel("Follow-up")
    grid[1, 0].set_ylabel("Value to A, per exchange")
    keys = [
        Patch(color=colour, label=verdict.capitalize()) for verdict, colour in _VERDICTS.items()
    ]
    keys.insert(0, Patch(facecolor="white", edgecolor=SKY, label="Too short to draw a defence"))
    figure.legend(handles=keys, loc="outside upper center", ncols=4, frameon=False)
    return figure


def _timelines(cases: Sequence[Row], guard: Row) -> Figure:
    figure = new_figure(10, 6)
    for axes, case in zip(figure.subplots(len(cases), sharex=True), cases, strict=True):
        _timeline(axes, case, guard)
    axes.set_xlabel("Ticks (40 to a unit)")
    keys = [Patch(color=colour, label=kind.capitalize()) for kind, colour in _KINDS.items()]
    keys += [
        Patch(color=GREEN, alpha=0.35, label="Defence, not covering"),
        Patch(color=GREY, label="Stunned"),
    ]
    figure.legend(handles=keys, loc="outside lower center", ncols=5, frameon=False)
    return figure


def _timeline(axes: Axes, case: Row, guard: Row) -> None:
    def bar(side: int, start: int, end: int, colour: str, alpha: float = 1.0) -> None:
        axes.barh(side, end - start, 0.6, start, color=colour, alpha=alpha, edgecolor="white")

    contact = case["contacts"][0]
    for move in case["moves"]:
        side, start, end = move["side"], move["start_tick"], move["end_tick"]
        if start > contact["tick"]:
            continue
        bar(side, start, end, _KINDS[move["kind"]], 0.35 if move["kind"] == "defence" else 1.0)
        if move["kind"] == "defence":
            bar(side, start + guard["raise_ticks"], min(case["t_B1"], end), GREEN)
    for stun in case["stuns"]:
        if stun["kind"] != "block" and stun["start_tick"] == contact["tick"]:
            bar(stun["side"], stun["start_tick"], stun["end_tick"], GREY)
    for key, height in (("t_B1", 1.5), ("t_B2", 1.5), ("t_A2", -0.5)):
        axes.vlines(case[key], -0.4, 1.4, INK, ls="--", lw=1)
        axes.text(
            case[key],
            height,
            f"$t_{{{key[2:]}}}$ = {case[key]}",
            ha="center",
            va="top" if height > 0 else "bottom",
        )
    axes.plot(contact["tick"], contact["attacker"], "*", color="white", mec=INK, ms=16)
    axes.set_yticks([0, 1], ["A", "B"])
    fate = "lands" if case["simulated"] == "landed" else f"is {case['simulated']}"
    title = f"a feint of {case['length_ticks']} ticks, and A's attack {fate}"
    axes.set_title(f"{case['verdict'].capitalize()}: {title}", loc="left")
    style(axes, ylim=(2, -1), xlim=(0, 80))
