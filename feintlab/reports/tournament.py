"""The page of `tournament`."""

from typing import TYPE_CHECKING

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from feintlab.reports.page import figure_url, page
from feintlab.reports.plots import BLUE, GREY, literal, new_figure, style

if TYPE_CHECKING:
    from feintlab.tournaments.results import Tournament


def tournament_report(tournament: "Tournament") -> bytes:
    return page("tournament.html", tournament=tournament, plot=figure_url(_shares(tournament)))


def _shares(tournament: "Tournament") -> Figure:
    standings = tournament.standings
    figure = new_figure(8, 0.9 + 0.3 * len(standings))
    axes, rows = figure.subplots(), range(len(standings))
    axes.axvline(0.5, color=GREY, zorder=0)
    lows, highs = zip(*(tally.interval for tally in standings.values()), strict=True)
    axes.hlines(rows, lows, highs, BLUE)
    axes.plot([tally.share for tally in standings.values()], rows, "o", color=BLUE, clip_on=False)
    axes.set_yticks(rows, [literal(name) for name in standings])
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    style(axes, xlim=(0, 1), ylim=(len(rows) - 0.5, -0.5), xlabel="Bouts won, with 95% interval")
    return figure
