"""Feints from a user's clips."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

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
from feintlab.feints.rebuilds.cut_cache import cut_all
from feintlab.feints.rebuilds.unchanged import Receipt
from feintlab.feints.recipe.file import as_stored, as_typed, read_recipe
from feintlab.feints.recipe.strikes import corrected_footage, with_corrected_library
from feintlab.feints.requests import FeintRequest
from feintlab.feints.sources import Footage, load_footage, select
from feintlab.feints.workshop import Workshop, evasions
from feintlab.fighters.sheet import BOXER
from feintlab.files.feint_records import Comparison, Extras, Layer, Manifest, read_manifest

MAX_LENGTHS = 100

log = logging.getLogger(__name__)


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
    folder: Path | str | None = None,
) -> FeintSet:
    """Cut feints from every strike in the clip files or folders, or in a fighter file.

    Each attack gives a short ranked list by default, or `lengths` by each method, or the one that
    is cut at `cut` or whose total is `length`. Those two and `hold` are written like `8f`, `250ms`
    or `60%`. `guard` names the clip, or clip file, on whose first pose recoveries end. `then` names
    attacks to bake onto each feint as a chain. `body` adds body feints. `returns`, `layer="upper"`
    and `additive` add other forms of each feint. `export` says how the clips are written, and for
    Unreal also solves the fighter that they make. Nothing is written until `FeintSet.save`.

    `folder` is where they will be saved. Its feints.toml is followed, and whatever `clip` and
    `method` do not name stays as it is there.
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
        wait = parse_amount(str(hold))
        style = Style(wait if wait.value else Style.hold, return_speed, pattern)
    order = Order(method, at, total, lengths, style)
    if layer not in get_args(Layer):
        raise InputError(f"--layer: expected {', '.join(get_args(Layer))}, not {layer!r}")
    place, word = None if folder is None else Path(folder), None if guard is None else str(guard)
    extras = Extras(
        guard=as_stored(place, word),
        then=tuple(then),
        body=body,
        returns=returns,
        layer=layer,
        additive=additive,
    )
    request = FeintRequest(order, extras, export, clip, place)
    arms = request.arms(Arms(weapon, shield))
    return feints_from(load_footage(paths or (BOXER,), character, arms), request)


def write_feints(paths: Sequence[str], folder: Path, force: bool, **options: Any) -> Manifest:
    """`make_feints` and `save`, unless the folder already holds just what they would write."""
    receipt = Receipt(paths, folder, options)
    if not force and receipt.holds():
        log.info("Nothing has changed since the last run")
        return read_manifest(folder)
    made = make_feints(*paths, folder=folder, **options)
    written = made.save(folder, force=force)
    if not any(path.lower().endswith(".toml") for path in paths):  # It names further inputs.
        guards = [read_recipe(folder).guard, *(e.guard for e in made.manifest.extras.values())]
        files = {Path(file) for guard in guards if (file := as_typed(folder, guard))}
        receipt.write(made.library, filter(Path.is_file, files), written)
    return made.manifest


def feints_from(found: Footage, request: FeintRequest) -> FeintSet:
    recipe, library, export = request.recipe, found.library, request.export
    footage = corrected_footage(found, recipe, request.recipe_path)
    blamed = ", ".join(map(str, footage.paths))
    bodily = evasions(library, footage.sources)
    if request.clip and not recipe.of(request.clip).use:
        raise InputError(f"{request.recipe_path}: attacks.{request.clip}: has use = false")
    with as_input_error(blamed, InputError):
        chosen = select(library, footage.sources + bodily * request.extras.body, request.clip)
    wishes = request.wishes(footage.sources + bodily, chosen)
    guards = {w.source.name: as_typed(request.folder, w.extras.guard) for w in wishes}
    best = {s.name: kept[0].order for s in footage.sources if (kept := recipe.of(s.name).kept)}
    with as_input_error(blamed, InputError, AnimationError):
        workshop = Workshop(footage, export, as_typed(request.folder, recipe.guard), guards, best)
        jobs = workshop.jobs(wishes)
        cuts = cut_all(jobs, meanwhile=lambda: workshop.follows)
        cuttings = tuple(map(workshop.cutting, wishes, jobs, cuts))
    comparisons = _character_check(library) if footage.character else ()
    earlier = request.leftovers(chosen) if request.in_part else None
    made = FeintSet(cuttings, workshop.follows, library, export, comparisons, earlier)
    if export.engine != "unreal":
        return made
    is_corrected = footage.sources != found.sources
    return _with_npc(made, with_corrected_library(footage) if is_corrected else found)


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
