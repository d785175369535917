"""What the studies' plots have in common."""

import io
from functools import cache
from pathlib import Path
from typing import Any

from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text

from feintlab.viewer.overlay.fonts import system_font_for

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


def lend_fonts(figure: Figure) -> None:
    """Let each label fall back on a system font for the letters that the usual one lacks."""
    for label in figure.findobj(Text):
        if path := system_font_for(label.get_text()):
            label.set_fontfamily(["DejaVu Sans", _family_of(path)])


@cache
def _family_of(path: Path) -> str:
    font_manager.fontManager.addfont(path)  # Its list may be older than the font.
    return str(font_manager.get_font(path).family_name)


def pdf_bytes(figure: Figure) -> bytes:
    document = io.BytesIO()
    lend_fonts(figure)
    figure.savefig(document, format="pdf", metadata={"CreationDate": None})
    return document.getvalue()
