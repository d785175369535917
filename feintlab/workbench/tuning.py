"""Between the window's sliders, which count frames, and a feint's table in the recipe."""

from collections.abc import Iterator
from typing import Any

from feintlab.errors import InputError
from feintlab.feint.cuts.result import FeintClip
from feintlab.feints.recipe.tables import RecipeFeint, table_of, written_time
from feintlab.viewer.workbench.editor import Tuning
from feintlab.workbench.blanks import Blank

_PALINDROMES = ("windup", "retract")  # The methods that have patterns.
_NEAREST_TRIED = 24


def tuning_of(blank: Blank, table: RecipeFeint) -> Tuning:
    """With what the table leaves open as it turned out."""
    feint = blank.feint(table)
    exact = table_of(blank.attack, feint) if isinstance(feint, FeintClip) else table
    stage = blank.stage(feint.method)
    return Tuning(
        feint.method,
        min(blank.frames(exact.cut or "50%", stage), stage),
        blank.frames(exact.hold, stage),
        exact.return_speed,
        exact.pattern,
        blank.frames(table.length, len(blank.attack.clip) - 1) if table.length else None,
    )


def tuned(blank: Blank, table: RecipeFeint, wanted: Tuning) -> RecipeFeint:
    """Raises if that would spoil a feint that works. Another method takes its nearest cut."""
    was = tuning_of(blank, table)
    changed = _changed(blank, table, was, wanted)
    restyled = (wanted.method, wanted.pattern) != (was.method, was.pattern)
    for nearby in (changed, *(at_other_cuts(blank, changed) if restyled else ())):
        if isinstance(blank.feint(nearby), FeintClip):
            return nearby
    refusal = blank.feint(changed)
    if isinstance(refusal, FeintClip) or not isinstance(blank.feint(table), FeintClip):
        return changed
    raise InputError(f"Not changed: {refusal.reason}")


def with_cut(blank: Blank, table: RecipeFeint, cut: int) -> RecipeFeint:
    was = tuning_of(blank, table)
    return _changed(blank, table, was, was._replace(cut=cut))


def at_other_cuts(blank: Blank, table: RecipeFeint) -> Iterator[RecipeFeint]:
    """The nearest first."""
    stage = blank.stage(table.method or "recover")
    here = blank.frames(table.cut or "50%", stage)
    cuts = range(1, stage + 1, stage // _NEAREST_TRIED + 1)
    for cut in sorted(cuts, key=lambda cut: abs(cut - here)):
        yield table.model_copy(update={"cut": written_time(cut, blank.fps)})


def _changed(blank: Blank, table: RecipeFeint, was: Tuning, wanted: Tuning) -> RecipeFeint:
    """What has not moved stays as the user wrote it."""
    if wanted.hold != was.hold:
        wanted = wanted._replace(length=None)  # Or the length would decide the hold again.
    if wanted.pattern != "single" and wanted.method not in _PALINDROMES:
        is_new = wanted.pattern != was.pattern
        wanted = wanted._replace(method="windup") if is_new else wanted._replace(pattern="single")
    keys = {key for key in Tuning._fields if getattr(wanted, key) != getattr(was, key)}
    keys |= {key for key in ("method", "cut") if getattr(table, key) is None}
    if was.length and not wanted.length:
        keys |= {"hold", "return_speed"}
    values: dict[str, Any] = wanted._asdict()
    for key in ("cut", "hold", "length"):
        values[key] = None if values[key] is None else written_time(values[key], blank.fps)
    return table.model_copy(update={key: values[key] for key in keys})
