"""A recipe applied to the user's clips: each attack, its feints, and their names."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import Path

from feintlab.animation.errors import AnimationError
from feintlab.assets.paths import BOXER_GLB
from feintlab.clips.arms import Arms
from feintlab.clips.library import Entry, clip_path
from feintlab.engines.clip_names import free_names
from feintlab.engines.options import ExportOptions
from feintlab.errors import InputError, as_input_error
from feintlab.feint.cuts.result import FeintClip
from feintlab.feints.rebuilds.cut_cache import cut_all
from feintlab.feints.recipe.file import arms_of, as_typed
from feintlab.feints.recipe.strikes import corrected_source
from feintlab.feints.recipe.tables import AttackRecipe, Recipe, RecipeFeint
from feintlab.feints.sources import Footage, Source
from feintlab.feints.workshop import Workshop
from feintlab.fighters.sheet import with_relative_paths
from feintlab.viewer.workbench.editor import AttackRow, FeintRow
from feintlab.workbench.blanks import Blank

_ATTACKS_KEPT = 20_000


class Stock:
    """The footage, which was read with `arms`, and the work on it that outlasts an edit."""

    def __init__(self, footage: Footage, file: Path, arms: Arms) -> None:
        self.footage, self.file, self.arms = footage, file, arms
        self.source = lru_cache(_ATTACKS_KEPT)(self._source)
        self.workshop = lru_cache(4)(self._workshop)
        self.blank = lru_cache(_ATTACKS_KEPT)(Blank)

    def with_origin(self, recipe: Recipe) -> Recipe:
        """Naming the clips, unless they are several paths or it names some that still exist."""
        folder, (path, *others) = self.file.parent, self.footage.paths
        if others or (recipe.source and (folder / recipe.source).exists()):
            return recipe
        given = {"source": path, "character": self.footage.character}
        paths = {
            k: str(v if clip_path(v) == BOXER_GLB else Path(v).resolve())
            for k, v in given.items()
            if v
        }
        return recipe.model_copy(update=with_relative_paths(paths, self.file))

    def _source(self, name: str, table: AttackRecipe) -> Source | None:
        with as_input_error(self.file, InputError):
            return corrected_source(self.footage, name, table)

    def _workshop(self, export: ExportOptions, guard: str | None) -> Workshop:
        return Workshop(self.footage, export, as_typed(self.file.parent, guard))


class Draft:
    """`sources` has dropped attacks too. Raises if the recipe's strikes do not fit their clips."""

    def __init__(self, stock: Stock, recipe: Recipe) -> None:
        self.stock, self.recipe, footage = stock, recipe, stock.footage
        if arms_of(recipe, stock.file.parent) != stock.arms:
            raise InputError(
                f"{stock.file}: for another weapon or shield, open the workbench again"
            )
        names = [*(source.name for source in footage.sources), *recipe.described]
        found = (self.stock.source(name, recipe.of(name).strike) for name in names)
        order = {entry.name: index for index, entry in enumerate(footage.library.entries)}
        in_order = sorted(filter(None, found), key=lambda source: order[source.entry.name])
        self.sources = {source.name: source for source in in_order}

    @cached_property
    def others(self) -> dict[str, Entry]:
        """The clips of humanoids in which there is no strike."""
        taken = {*self.sources, *(source.entry.name for source in self.sources.values())}
        return {
            entry.name: replace(entry, strikes=())
            for entry in self.stock.footage.library.entries
            if entry.name not in taken and entry.rig.body and len(entry.clip) > 2
        }

    @cached_property
    def rows(self) -> list[AttackRow]:
        rows = []
        for name, source in self.sources.items():
            used, doubt = self.recipe.of(name).use, source.entry.strikes[0].doubt
            rows.append(
                AttackRow(name, True, used, doubt, [*self._feint_rows(name)] if used else [])
            )
        return rows + [AttackRow(name, False, False, None, ()) for name in self.others]

    @property
    def in_use(self) -> list[str]:
        return [name for name in self.sources if self.recipe.of(name).use]

    def row(self, name: str) -> AttackRow:
        return next(row for row in self.rows if row.name == name)

    def blank(self, name: str) -> Blank:
        stock, recipe = self.stock, self.recipe
        with as_input_error(stock.file, InputError, AnimationError):
            return stock.blank(stock.workshop(recipe.export, recipe.guard), self.sources[name])

    def tables(self, name: str) -> tuple[RecipeFeint, ...]:
        listed = self.recipe.of(name).feints
        return self.blank(name).short_tables if listed is None else listed

    def cut_short_lists(self) -> None:
        """All at once, on all cores."""
        every = {name: self.blank(name) for name in self.in_use}
        unlisted = (blank for name, blank in every.items() if self.recipe.of(name).feints is None)
        blanks = [blank for blank in unlisted if blank.short_list is None]
        for blank, cuts in zip(blanks, cut_all([blank.job for blank in blanks]), strict=True):
            blank.take_short_list(cuts)

    def _feint_rows(self, name: str) -> Iterator[FeintRow]:
        """Named and ranked as `feint` will write them."""
        blank, tables = self.blank(name), self.tables(name)
        feints = list(map(blank.feint, tables))
        wanted = [
            table.name or (feint.clip.name if isinstance(feint, FeintClip) else feint.method)
            for table, feint in zip(tables, feints, strict=True)
        ]
        written = [n for n, f in enumerate(feints) if tables[n].keep and isinstance(f, FeintClip)]
        written.sort(key=lambda n: not tables[n].best)
        own = (clip.name for clip in blank.rig.character.clips)
        free = free_names([wanted[n] for n in written], own, for_engine=bool(self.recipe.engine))
        names = dict(enumerate(wanted)) | dict(zip(written, free, strict=True))
        for n, (table, feint) in enumerate(zip(tables, feints, strict=True)):
            yield FeintRow(
                names[n], table.keep, written[:1] == [n], not isinstance(feint, FeintClip)
            )
