"""The page of `study josie`, drawn from the same numbers as its JSON."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from feintlab.reports.page import figure_url, page
from feintlab.reports.plots import AMBER, BLUE, GREEN, GREY, INK, PINK, RED, new_figure, style
from feintlab.strategy.games.game import Game

Row = dict[str, Any]

_COLOURS = (BLUE, RED, GREEN, PINK, AMBER)


def josie_report(game: Game, numbers: dict[str, Any]) -> dict[str, bytes]:
    sweeps = {
        name: figure_url(_health_figure(game, name, numbers["health_sweep"]))
        for name in game.subgames
    }
    report = page(
        "josie.html",
        game=game,
        numbers=numbers,
        sweeps=sweeps,
        time=figure_url(_time_figure(game, numbers["time_sweep"], numbers["gamble_sweep"])),
        length=figure_url(_length_figure(numbers["endings"], numbers["length"]["exact"])),
    )
    return {"report.html": report}


def _having(rows: Sequence[Row], **wanted: object) -> list[Row]:
    return [row for row in rows if wanted.items() <= row.items()]


def _curve(axes: Axes, rows: Sequence[Row], x: str, y: str, **look: Any) -> None:
    axes.plot(*zip(*sorted((row[x], row[y]) for row in rows), strict=True), **look)


def _style(axes: Axes, **labels: Any) -> None:
    style(axes, **labels)
    axes.grid(alpha=0.25)


def _health_figure(game: Game, subgame: str, sweep: Sequence[Row]) -> Figure:
    figure = new_figure(11.5, 6)
    grid = figure.subplots(2, 3, sharey=True)
    for line, (falling, full) in enumerate([("attacker", "defender"), ("defender", "attacker")]):
        rows = _having(sweep, subgame=subgame, **{f"{full}_health": game.health})
        x, label = f"{falling}_health", f"{falling.title()}'s health ({full} at {game.health})"
        _curve(grid[line, 0], rows, x, "value", color=INK)
        sides = zip(("attacker", "defender"), game.choices(subgame), strict=True)
        for axes, (side, choices) in zip(grid[line, 1:], sides, strict=True):
            for choice, colour in zip(choices, _COLOURS, strict=False):
                used = _having(rows, side=side, choice=choice)
                _curve(axes, used, x, "probability", label=choice, color=colour, marker=".", ms=4)
        for axes in grid[line]:
            _style(axes, xlabel=label, ylim=(-0.03, 1.03))
        grid[line, 0].set_ylabel("Probability")
    titles = "Attacker's chance of winning", "Attacker's strategy", "Defender's strategy"
    for axes, title in zip(grid[0], titles, strict=True):
        axes.set_title(title)
    for axes in grid[1, 1:]:
        axes.legend(ncols=3, fontsize=9, frameon=False, loc=(0, -0.42), columnspacing=1)
    return figure


def _time_figure(game: Game, sweep: Sequence[Row], gambles: Sequence[Row]) -> Figure:
    figure = new_figure(11.5, 4)
    left, right = figure.subplots(1, 2)
    subgame, choice = gambles[0]["subgame"], gambles[0]["choice"]
    swept = dict.fromkeys(row["attacker_health"] for row in sweep)
    for health, colour in zip(swept, _COLOURS, strict=False):
        rows = _having(sweep, subgame=subgame, attacker_health=health)
        _curve(left, rows, "turns", "value", label=health, color=colour)
    left.legend(title="Attacker's health", ncols=4, frameon=False, loc="upper right")
    _style(left, xlabel="Turns left", ylabel="Attacker's chance of winning", ylim=(-0.02, 0.8))
    left.set_title(f"Value of {subgame}, defender at {game.health}")

    healths = sorted({row["attacker_health"] for row in gambles})
    shares = np.array([row["probability"] for row in gambles], float).reshape(game.turns, -1)
    mesh = right.pcolormesh(np.arange(1, game.turns + 1), healths, shares.T, cmap="Oranges", vmin=0)
    right.set(xlabel="Turns left", ylabel="Attacker's health", facecolor=GREY)
    right.set_title(f"Use of {choice}, defender at {game.health}")
    figure.colorbar(mesh, label="Probability")
    return figure


def _length_figure(endings: Sequence[Row], exact: dict[str, Any]) -> Figure:
    figure = new_figure(7, 3.6)
    axes = figure.subplots()
    turns, played = ([row[key] for row in endings] for key in ("turn", "knockout_simulated"))
    axes.bar(turns, played, width=1, color="#a9cbe6", label="Knockout, simulated")
    _curve(axes, endings, "turn", "knockout_exact", color=_COLOURS[0], label="Knockout, exact")
    axes.bar(turns[-1] + 2, exact["time_out_share"], 2, color=_COLOURS[1], label="Time-out, exact")
    axes.axvline(exact["mean_turns"], color=INK, ls="--", lw=1, label="Mean")
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=1))
    axes.legend(frameon=False, loc="upper left", fontsize=9)
    _style(axes, xlabel="Turn on which the game ends", ylabel="Share of games")
    return figure
