"""Feints from a user's clips."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import get_args

from feintlab.animation.errors import AnimationError
from feintlab.clips.arms import Arms
from feintlab.clips.library import Library
from feintlab.engines.checking import compared
from feintlab.engines.options import ExportOptions
from feintlab.errors import InputError, as_input_error
from feintlab.feint.cuts.batch import Order
from feintlab.feint.cuts.result import METHODS, Method
from feintlab.feint.cuts.style import Pattern, Style, parse_amount
from feintlab.feints.feint_set import FeintSet
from feintlab.feints.jobs import Job
from feintlab.feints.sources import Footage, load_footage, select
from feintlab.feints.variants import Layer, Variants
from feintlab.feints.workshop import Workshop, evasions
from feintlab.fighters.sheet import BOXER
from feintlab.files.feint_records import Comparison
from feintlab.sharing import share_tasks

MAX_LENGTHS = 100

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class FeintRequest:
    """Which feints to cut from each attack, or from those of `clip`, and how to write them."""

    order: Order = field(default_factory=Order)
    then: Sequence[str] = ()
    export: ExportOptions = field(default_factory=ExportOptions)
    clip: str | None = None
    guard: str | None = None
    body: bool = False
    variants: Variants = field(default_factory=Variants)


def make_feints(
    *paths: Path | str,
    clip: str | None = None,
    method: Method | None = None,
    lengths: int | None = None,
    cut: str | float | None = None,
    length: str | float | None = None,
    hold: str | float = "0",
    return_speed: float = 1.0,
    pattern: Pattern = "single",
    guard: Path | str | None = None,
    then: Sequence[str] = (),
    body: bool = False,
    returns: bool = False,
    layer: Layer = "full",
    additive: bool = False,
    character: Path | str | None = None,
    weapon: Path | str | None = None,
    shield: Path | str | None = None,
    export: ExportOptions | None = None,
) -> FeintSet:
    """Cut feints from every strike in the clip files or folders, or in a fighter file.

    Each attack gives a short ranked list by default, or `lengths` by each method, or the one that
    is cut at `cut` or whose total is `length`. Those two and `hold` are written like `8f`, `250ms`
    or `60%`. `guard` names the clip, or clip file, on whose first pose recoveries end. `then` names
    attacks to bake onto each feint as a chain. `body` adds body feints. `returns`, `layer="upper"`
    and `additive` add other forms of each feint. `export` says how the clips are written, and for
    Unreal also solves the fighter that they make. Nothing is written until `FeintSet.save`.
    """
    if method not in (None, *METHODS):
        raise InputError(f"method: expected {', '.join(METHODS)}, not {method!r}")
    if pattern not in get_args(Pattern):
        raise InputError(f"pattern: expected {', '.join(get_args(Pattern))}, not {pattern!r}")
    if lengths is not None and (cut, length) != (None, None):
        raise InputError("give only one of --lengths and --cut or --length")
    if lengths is not None and not 1 <= lengths <= MAX_LENGTHS:
        raise InputError(f"--lengths: expected 1 to {MAX_LENGTHS}, not {lengths}")
    with as_input_error("the feint's timing", AnimationError):
        at, total = (None if text is None else parse_amount(str(text)) for text in (cut, length))
        style = Style(parse_amount(str(hold)), return_speed, pattern)
    order = Order(method, at, total, lengths, style)
    variants = Variants(returns, layer, additive)
    named_guard = None if guard is None else str(guard)
    request = FeintRequest(
        order, then, export or ExportOptions(), clip, named_guard, body, variants
    )
    return feints_from(load_footage(paths or (BOXER,), character, Arms(weapon, shield)), request)


def feints_from(footage: Footage, request: FeintRequest) -> FeintSet:
    library, export = footage.library, request.export
    with as_input_error(", ".join(map(str, footage.paths)), InputError, AnimationError):
        workshop = Workshop(footage, export, request.guard)
        chosen = select(
            library, footage.sources + (evasions(library) if request.body else []), request.clip
        )
        jobs = [
            workshop.job(source, [request.order], request.then, body=request.body)
            for source in chosen
        ]
        results = share_tasks(Job.cut, jobs, label="Cutting")
        cuttings = tuple(map(workshop.cutting, chosen, jobs, results))
    comparisons = _character_check(library) if footage.character else ()
    made = FeintSet(
        cuttings, workshop.follow_table(), library, export, request.variants, comparisons
    )
    return _with_npc(made, footage) if export.engine == "unreal" else made


def _character_check(library: Library) -> tuple[Comparison, ...]:
    if library.host is None:
        return ()
    rigs = [rig for rig in library.rigs if rig is not library.host]
    comparisons = compared(rigs, library.host)
    alike: dict[tuple[str, bool], list[Path]] = {}
    for rig, found in zip(rigs, comparisons, strict=True):
        if found.differences:
            stays = any(entry.rig is rig for entry in library.entries)
            alike.setdefault((found.summary, stays), []).append(rig.path)
    for (summary, stays), paths in alike.items():
        files = f"{paths[0]}" + (f" and {len(paths) - 1} more" if paths[1:] else "")
        outcome = "stay on their own skeleton" if stays else "are retargeted"
        log.warning("%s, against %s: %s. The clips %s.", files, library.host.path, summary, outcome)
    return comparisons


def _with_npc(made: FeintSet, footage: Footage) -> FeintSet:
    from feintlab.engines.npc import make_npc  # The solver is slow to import.
    from feintlab.solutions.solving import solve

    taken = (record.name for record in made.manifest.clips)
    try:
        return replace(made, npc=make_npc(solve(footage.fighter), made.export, taken=taken))
    except InputError as error:
        log.warning("no DataTables are written, since the clips make no fighter: %s", error)
        return made
