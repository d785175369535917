"""The page that shows each feint over its attack."""

from typing import TYPE_CHECKING

from feint import measures
from feintlab.reports.drawings import CHART_SIZE, drawing
from feintlab.reports.page import page

if TYPE_CHECKING:
    from feintlab.feint_set import FeintSet


def feint_report(made: "FeintSet") -> bytes:
    follows = {(record.after, record.first, record.then): record for record in made.follows}
    return page(
        "feints.html",
        made=made,
        drawing=drawing,
        chart_size=CHART_SIZE,
        limits=measures,
        follows=follows,
        attacks=list(dict.fromkeys(record.first for record in made.follows)),
    )
