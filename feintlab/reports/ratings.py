"""The plot of `rate`."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import FancyArrowPatch

from feintlab.reports.page import png_bytes
from feintlab.reports.plots import BLUE, GREY, new_figure
from feintlab.strategy.ratings.patterns import Cycle

_MOST_NAMED = 40
_MOST_WITH_NUMBERS = 12
_LONGEST_NAME = 24
_CORNERS = np.array([[0.0, 0.85], [0.8, -0.5], [-0.8, -0.5]])
_CONFIRMED, _DOUBTFUL = BLUE, "#8a93a5"


def cycles_png(
    players: Sequence[str], chances: np.ndarray, model: str, cycles: Sequence[Cycle], verdict: str
) -> bytes:
    """The table of win probabilities, NaN where unknown, and beside it each cycle as a triangle."""
    columns = math.ceil(len(cycles) / 3) if len(cycles) != 1 else 1.5
    figure = new_figure(7.5 + 3.2 * columns, 6.8)
    if cycles:
        grid = figure.add_gridspec(1, 2, width_ratios=[7.5, 3.2 * columns])
        left, right = figure.add_subfigure(grid[0]), figure.add_subfigure(grid[1])
        _draw_table(left.subplots(), players, chances, model)
        right.suptitle("Cycles under three strengths: an arrow means beats")
        across = math.ceil(len(cycles) / 3)
        for at, cycle in enumerate(cycles, start=1):
            _draw_cycle(right.add_subplot(math.ceil(len(cycles) / across), across, at), cycle)
    else:
        _draw_table(figure.subplots(), players, chances, model)
        figure.supxlabel(verdict)
    return png_bytes(figure)


def _short(name: str) -> str:
    """A long name keeps both its ends, since names often share a beginning."""
    half = _LONGEST_NAME // 2
    return name if len(name) <= _LONGEST_NAME else f"{name[: half - 1]}…{name[-half:]}"


def _draw_table(axes: Axes, players: Sequence[str], chances: np.ndarray, model: str) -> None:
    count = len(players)
    is_known = ~np.isnan(chances) & ~np.eye(count, dtype=bool)
    chances = np.where(is_known, chances, np.nan)
    reach = max(np.nanmax(chances) - 0.5, 0.1)
    image = axes.imshow(chances, cmap="RdBu", vmin=0.5 - reach, vmax=0.5 + reach)
    axes.figure.colorbar(image, shrink=0.7)
    axes.set(title=f"Chance that the row beats the column ({model})", facecolor=GREY)
    if count > _MOST_NAMED:
        axes.set(xlabel="Players, best first", ylabel="Players, best first")
        return
    names = [_short(name) for name in players]
    size = 10 if count <= _MOST_WITH_NUMBERS else 8
    axes.set_yticks(range(count), names, parse_math=False, size=size)
    axes.set_xticks(range(count), names, parse_math=False, size=size)
    for label in axes.get_xticklabels() if count * max(map(len, names)) > 50 else ():
        label.set(rotation=45, ha="right", rotation_mode="anchor")
    for row, column in np.argwhere(is_known) if count <= _MOST_WITH_NUMBERS else ():
        colour = "white" if abs(chances[row, column] - 0.5) > 0.6 * reach else "black"
        axes.text(column, row, f"{chances[row, column]:.0%}", ha="center", va="center", c=colour)


def _draw_cycle(axes: Axes, cycle: Cycle) -> None:
    colour = _CONFIRMED if cycle.is_confirmed else _DOUBTFUL
    for start, end, meeting in zip(_CORNERS, np.roll(_CORNERS, -1, 0), cycle.meetings, strict=True):
        axes.add_patch(
            FancyArrowPatch(start, end, mutation_scale=16, arrowstyle="-|>", lw=2, color=colour)
        )
        middle, is_base = (start + end) / 2, start[1] == end[1]
        label = f"{meeting.win_probability:.0%}\nwon {meeting.wins:.10g} of {meeting.games}"
        if is_base:
            axes.text(0, middle[1] + 0.07, label, ha="center", va="bottom", size=8)
        else:
            side = "left" if middle[0] > 0 else "right"
            axes.text(1.2 * middle[0], middle[1], label, ha=side, va="bottom", size=8)
    places = zip((0, 0.95, -0.95), (1.02, -0.72, -0.72), cycle.players, strict=True)
    for x, y, name in places:
        axes.text(
            x, y, _short(name), ha="center", va="center", parse_math=False, weight="bold", size=9
        )
    axes.text(0, -1.0, "confirmed" if cycle.is_confirmed else "unconfirmed", ha="center", c=colour)
    axes.set(xlim=(-1.6, 1.6), ylim=(-1.2, 1.2), aspect="equal")
    axes.set_axis_off()
