"""The demo's page: the bout, what feints are worth, the strategy and the moves."""

from dataclasses import dataclass

import numpy as np
from matplotlib.figure import Figure

from feintlab.feints.feint_set import FeintSet
from feintlab.fights.bouts import BoutSeries
from feintlab.reports.drawings import CHART_SIZE, drawing, stage_drawing
from feintlab.reports.page import data_url, figure_url, page
from feintlab.solutions.solving import Solution
from feintlab.viewer.performer import Performer
from feintlab.viewing import Pictures

_PLANS_SHOWN = 12
_FEINTS_SHOWN = 4


@dataclass(frozen=True)
class FeintWorth:
    """Damage an exchange to the side that alone may feint, with its feints seen and unseen."""

    seen: float
    unseen: float


@dataclass(frozen=True, eq=False)
class ShownBouts:
    bouts: BoutSeries
    cast: tuple[Performer, Performer]
    pictures: Pictures


def demo_report(
    feints: FeintSet,
    bouts: BoutSeries,
    worth: FeintWorth,
    pictures: Pictures,
    reactive: ShownBouts | None,
) -> bytes:
    solution = bouts.solution
    fighter = solution.fighters[0]
    used = {attack.name for attack in fighter.moves.attacks}
    cuttings = sorted(feints.cuttings, key=lambda cutting: cutting.attack.clip.name not in used)
    return page(
        "demo.html",
        fighter=fighter.moves,
        solution=solution,
        totals=bouts.statistics,
        worth=worth,
        advice=pictures.advice,
        filmstrip=data_url(pictures.filmstrip, "png"),
        reactive=reactive and reactive.bouts,
        reactive_filmstrip=reactive and data_url(reactive.pictures.filmstrip, "png"),
        has_gif=pictures.gif is not None,
        matrix=figure_url(_matrix_figure(solution)),
        plans=sorted(((p, name) for name, p in solution.row.items() if p), reverse=True)[
            :_PLANS_SHOWN
        ],
        made=feints,
        stages=stage_drawing,
        samples=[(c.attack, c.feints[0]) for c in cuttings if c.feints][:_FEINTS_SHOWN],
        drawing=drawing,
        chart_size=CHART_SIZE,
    )


def _matrix_figure(solution: Solution) -> Figure:
    figure = Figure(figsize=(5.2, 4.2))
    axes = figure.subplots()
    limit = float(np.abs(solution.matrix).max()) or 1.0
    image = axes.imshow(solution.matrix, cmap="RdBu_r", vmin=-limit, vmax=limit, aspect="auto")
    axes.set(xlabel="Blue's plan", ylabel="Red's plan")
    figure.colorbar(image, label="Red's expected lead in damage")
    return figure
