"""What the studies' plots have in common."""

import io
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

# Safe for colour blindness.
BLUE, RED, GREEN, PINK, AMBER, SKY = (
    "#0072b2",
    "#d55e00",
    "#009e73",
    "#cc79a7",
    "#e69f00",
    "#56b4e9",
)
INK, GREY = "#1d2330", "#c9ced8"


def new_figure(width_in: float, height_in: float) -> Figure:
    return Figure(figsize=(width_in, height_in), layout="constrained")


def style(axes: Axes, **labels: Any) -> None:
    axes.set(**labels)
    axes.spines[["top", "right"]].set_visible(False)


def literal(text: str, most_letters: int = 40) -> str:
    """A user's text as a label: never read as mathematics, and short enough to fit."""
    return (text if len(text) <= most_letters else text[: most_letters - 1] + "…").replace(
        "$", r"\$"
    )


def pdf_bytes(figure: Figure) -> bytes:
    document = io.BytesIO()
    figure.savefig(document, format="pdf", metadata={"CreationDate": None})
    return document.getvalue()
