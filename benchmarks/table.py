"""Markdown tables, in which a figure that misses its target says so."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

MISSED = "**missed**"


class Figure(NamedTuple):
    """A number to hold against the target, and the words to show in its place."""

    value: float
    text: str


def tally(flags: Iterable[bool]) -> Figure | None:
    """The share that are true, shown as "3 of 4"."""
    flags = list(flags)
    return Figure(sum(flags) / len(flags), f"{sum(flags):,} of {len(flags):,}") if flags else None


def span(form: str, values: Iterable[float]) -> str:
    values = list(values)
    return " to ".join(dict.fromkeys(form.format(end(values)) for end in (min, max)))


def row(
    label: str,
    form: str,
    *figures: float | Figure | str | None,
    least: float | None = None,
    most: float | None = None,
) -> list[str]:
    """The label, each figure in the format `form`, and the target. None leaves a cell empty."""

    def cell(figure: float | Figure | str | None) -> str:
        if figure is None or isinstance(figure, str):
            return figure or ""
        value, text = figure if isinstance(figure, Figure) else (figure, form.format(figure))
        is_met = (least is None or value >= least) and (most is None or value <= most)
        return text if is_met else f"{text}, {MISSED}"

    bounds = [sign + form.format(n) for sign, n in (("≥", least), ("≤", most)) if n is not None]
    return [label, *map(cell, figures), ", ".join(bounds)]


def table(heads: Sequence[str], *rows: Sequence[str]) -> str:
    """The rows come from `row`. Their targets get a column, if there are any."""
    has_targets = any(cells[-1] for cells in rows)
    lines = [cells if has_targets else cells[:-1] for cells in ([*heads, "Target"], *rows)]
    head, *body = (
        "|" + "".join(f" {c} |".replace("  ", " ") for c in _escaped(cells)) for cells in lines
    )
    return "\n".join([head, "|---" * len(lines[0]) + "|", *body])


def _escaped(cells: Sequence[str]) -> list[str]:
    return [cell.replace("|", r"\|") for cell in cells]
