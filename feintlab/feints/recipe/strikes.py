"""The attacks that were found, with a recipe's corrections and additions."""

import logging
from dataclasses import replace
from pathlib import Path

from feintlab.clips.library import Entry
from feintlab.errors import InputError, as_input_error
from feintlab.feints.recipe.tables import STAGES, AttackRecipe, Recipe
from feintlab.feints.sources import Footage, Source
from feintlab.fighters.roster import strike_of
from feintlab.fighters.sheet import STRIKE_KEYS, AttackTable
from feintlab.files.names import named
from feintlab.strategy.spelling import suggestion

log = logging.getLogger(__name__)


def corrected_source(footage: Footage, name: str, table: AttackRecipe) -> Source | None:
    """None if the footage has neither the attack nor its clip."""
    found = next((s for s in footage.sources if s.name.casefold() == name.casefold()), None)
    clip = (table.clip or (found.entry.name if found else name)).casefold()
    if found and found.entry.name.casefold() != clip:
        name, found = found.name, None
    given = table.model_dump(include=set(STRIKE_KEYS), exclude_none=True)
    if found and not given:
        return found
    entry = next((e for e in footage.library.entries if e.name.casefold() == clip), None)
    if entry is None:
        return None
    if found:
        name, given = found.name, _stages(found.entry) | given
    strike = strike_of(name, AttackTable(**given), entry)
    return Source(name, entry.with_strikes([strike]))


def corrected_sources(footage: Footage, recipe: Recipe, file: Path) -> list[Source]:
    """Those that the recipe drops are among them. Raises if it does not fit the clips."""
    if recipe.guard and not (file.parent.resolve() / recipe.guard).resolve().is_file():
        with as_input_error(f"{file}: guard", InputError):
            named(recipe.guard, [entry.name for entry in footage.library.entries], "clip")
    sources = {source.name: source for source in footage.sources}
    absent = []
    for name in dict.fromkeys([*sources, *recipe.described]):
        with as_input_error(file, InputError):
            source = corrected_source(footage, name, recipe.of(name))
        if source:
            sources[source.name] = source
        else:
            absent.append(name)
    if absent:
        others = f" and {len(absent) - 1} more" if absent[1:] else ""
        hint = suggestion(absent[0], sources, 0.6)
        log.warning("%s: attacks.%s%s: not among these clips%s", file, absent[0], others, hint)
    return list(sources.values())


def corrected_footage(footage: Footage, recipe: Recipe, file: Path) -> Footage:
    """With the attacks that are in use. The library stays as it was read, for its idles."""
    sources = [s for s in corrected_sources(footage, recipe, file) if recipe.of(s.name).use]
    if footage.sources and not sources:
        raise InputError(f"{file}: every attack has use = false")
    return replace(footage, sources=sources)


def with_corrected_library(footage: Footage) -> Footage:
    """Its clips hold the strikes of its sources, so that a fighter is made from those."""
    entries = tuple(
        e.with_strikes([s.entry.strikes[0] for s in footage.sources if s.entry.name == e.name])
        for e in footage.library.entries
    )
    return replace(footage, library=replace(footage.library, entries=entries))


def _stages(entry: Entry) -> dict[str, object]:
    strike = entry.strikes[0]
    times_s = {f"{stage}_s": getattr(strike, stage) / entry.clip.fps for stage in STAGES}
    return {"limb": strike.limb, **times_s}
