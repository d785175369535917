"""What a run makes of each attack, by its options, its folder's recipe and the run before."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from feintlab.animation.errors import AnimationError
from feintlab.clips.arms import Arms
from feintlab.engines.options import ExportOptions
from feintlab.errors import as_input_error
from feintlab.feint.cuts.batch import Order
from feintlab.feints.rebuilds.last_run import LastRun, last_run
from feintlab.feints.rebuilds.leftovers import Leftovers
from feintlab.feints.recipe.file import arms_of, as_typed, read_recipe
from feintlab.feints.recipe.tables import EXPORT_KEYS, Recipe
from feintlab.feints.sources import Source
from feintlab.fighters.from_recipe import RECIPE
from feintlab.files.feint_records import Extras, RefusalRecord


@dataclass(frozen=True)
class Wish:
    """The feints of one attack, ranked in the order of `orders` unless `by_merit`.

    `refusals` are those of the last run that still stand.
    """

    source: Source
    orders: Sequence[Order]
    extras: Extras
    refusals: Sequence[RefusalRecord] = ()
    by_merit: bool = False


@dataclass(frozen=True)
class FeintRequest:
    """Which feints to cut from each attack, or from those of `clip`, and how to write them.

    With a `folder`, its recipe is followed, and what `clip` and the order's method do not name
    stays as the last run there left it.
    """

    order: Order = field(default_factory=Order)
    extras: Extras = field(default_factory=Extras)
    given_export: ExportOptions | None = None
    clip: str | None = None
    folder: Path | None = None

    @property
    def recipe_path(self) -> Path:
        return (self.folder or Path()) / RECIPE

    @cached_property
    def recipe(self) -> Recipe:
        return read_recipe(self.folder)

    @cached_property
    def export(self) -> ExportOptions:
        return self.given_export or folder_export(self.folder, self.in_part)

    def arms(self, given: Arms) -> Arms:
        own, last = arms_of(self.recipe, self.folder), self._last.manifest.arms
        return Arms(
            given.weapon or own.weapon or as_typed(self.folder, last.get("weapon")),
            given.shield or own.shield or as_typed(self.folder, last.get("shield")),
        )

    def wishes(self, sources: Sequence[Source], chosen: Sequence[Source]) -> list[Wish]:
        """`chosen` are the sources that `clip` names."""
        last, earlier = self._last, self._last.attacks
        return [
            self._wish(s, s.name in earlier)
            if s in chosen
            else Wish(s, last.orders(s.name), last.extras(s.name), last.refusals(s.name))
            for s in sources
            if s in chosen or s.name in earlier
        ]

    def leftovers(self, chosen: Sequence[Source]) -> Leftovers:
        return self._last.leftovers({source.name for source in chosen}, self.order.method)

    @property
    def in_part(self) -> bool:
        return bool(self.clip or self.order.method)

    @cached_property
    def _last(self) -> LastRun:
        return last_run(self.folder if self.in_part else None)

    def _wish(self, source: Source, was_cut: bool) -> Wish:
        """The options' feints are added to the recipe's, and take the place of the short list."""
        name, method, last = source.name, self.order.method, self._last
        listed, own = self.recipe.of(name).feints, self._recipe_orders(source)
        is_plain = listed is not None and (
            self.order == Order() or self.order in (Order(table.method) for table in listed)
        )
        asked = [] if is_plain else [self.order]
        if not (method and was_cut):
            return Wish(source, [*own, *asked], self.extras)
        others, named = (
            last.orders(name, but=method),
            [o for o in own if o.method in (method, None)],
        )
        orders = [*named, *others] if own and own[0].method == method else [*others, *named]
        extras = last.extras(name).model_copy(update=self.extras.model_dump(exclude_defaults=True))
        refusals = last.refusals(name, but=method)
        return Wish(source, [*orders, *asked], extras, refusals, by_merit=listed is None)

    def _recipe_orders(self, source: Source) -> list[Order]:
        orders = [table.order for table in self.recipe.of(source.name).kept]
        clip, strike = source.entry.clip, source.entry.strikes[0]
        with as_input_error(f"{self.recipe_path}: attacks.{source.name}.feints", AnimationError):
            for order in orders:
                for amount in filter(None, (order.cut, order.length, order.style.hold)):
                    amount.frames(clip.fps, strike.end - strike.start)  # It raises past its limit.
        return orders


def folder_export(folder: Path | None, in_part: bool) -> ExportOptions:
    """How clips are written where a run does not say: by the recipe, and in part as last time."""
    last, recipe = last_run(folder if in_part else None), read_recipe(folder)
    stated = recipe.model_dump(include=set(EXPORT_KEYS), exclude_defaults=True)
    return replace(last.export, **stated)
