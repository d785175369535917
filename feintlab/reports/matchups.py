"""The page of `study matchup`, drawn from the same numbers as its JSON."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from feintlab.reports.page import figure_url, page
from feintlab.reports.plots import INK, literal, new_figure


def matchup_report(numbers: dict[str, Any]) -> dict[str, bytes]:
    chart = figure_url(_chart(numbers)) if len(numbers["fighters"]) > 2 else None
    return {"report.html": page("matchup.html", **numbers, chart=chart)}


def _chart(numbers: dict[str, Any]) -> Figure:
    """Wins in ten bouts, for the fighter of the row. The strongest come first."""
    names = [row["fighter"] for row in numbers["tiers"]]
    wins = np.full((len(names), len(names)), np.nan)
    is_clear = np.zeros(wins.shape, bool)
    for row in numbers["matchups"]:
        a, b = names.index(row["a"]), names.index(row["b"])
        wins[a, b] = round(10 * row["win_share"], 1)
        wins[b, a] = 10 - wins[a, b]
        is_clear[a, b] = is_clear[b, a] = abs(row["win_share"] - 0.5) > row["ci95"]
    side_in = 2 + 0.45 * len(names)
    figure = new_figure(side_in, side_in)
    axes = figure.subplots()
    axes.imshow(wins, cmap="RdBu", vmin=-1, vmax=11)
    for row, column in np.argwhere(~np.isnan(wins)):
        colour = "white" if abs(wins[row, column] - 5) > 3.5 else INK
        weight = "bold" if is_clear[row, column] else "normal"
        label = f"{wins[row, column]:.1f}"
        axes.text(column, row, label, ha="center", va="center", color=colour, weight=weight)
    labels = [literal(name, 24) for name in names]
    axes.xaxis.tick_top()
    axes.set_xticks(range(len(names)), labels, rotation=45, ha="left", rotation_mode="anchor")
    axes.set_yticks(range(len(names)), labels)
    axes.spines[:].set_visible(False)
    return figure
