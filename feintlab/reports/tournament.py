"""The plot of `tournament`."""

from collections.abc import Mapping

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from feintlab.reports.plots import BLUE, GREY, literal, new_figure, style


def shares_figure(standings: Mapping[str, tuple[float, float, float]]) -> Figure:
    """From each entrant's share of bouts won, and the two ends of its interval."""
    figure = new_figure(8, 0.9 + 0.3 * len(standings))
    axes, rows = figure.subplots(), range(len(standings))
    axes.axvline(0.5, color=GREY, zorder=0)
    shares, lows, highs = zip(*standings.values(), strict=True)
    axes.hlines(rows, lows, highs, BLUE)
    axes.plot(shares, rows, "o", color=BLUE, clip_on=False)
    axes.set_yticks(rows, [literal(name) for name in standings])
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    style(axes, xlim=(0, 1), ylim=(len(rows) - 0.5, -0.5), xlabel="Bouts won, with 95% interval")
    return figure
