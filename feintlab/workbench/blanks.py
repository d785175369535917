"""An attack made ready for cutting, which keeps the feints that have been tried on it."""

from dataclasses import replace
from functools import cached_property, lru_cache

from feintlab.animation.errors import AnimationError
from feintlab.feint.cuts.batch import Order, cut_feints
from feintlab.feint.cuts.palindrome import stage_frames
from feintlab.feint.cuts.result import FeintClip, Method, Refusal
from feintlab.feint.cuts.single import feint_at
from feintlab.feint.cuts.style import parse_amount
from feintlab.feints.jobs import Cuts
from feintlab.feints.rebuilds.cut_cache import cut_all
from feintlab.feints.recipe.tables import RecipeFeint, table_of
from feintlab.feints.requests import Wish
from feintlab.feints.sources import Source
from feintlab.feints.workshop import Workshop
from feintlab.files.feint_records import Extras

_FEINTS_KEPT = 1000


class Blank:
    """It is cut from the same job as `feint` makes, so what is shown is what will be written."""

    def __init__(self, workshop: Workshop, source: Source) -> None:
        self.workshop, self.source = workshop, source
        self.job = workshop.job(Wish(source, [Order()], Extras()))
        self.attack, self.rig = self.job.attack, workshop.rig(source)
        self.fps, self.guard = self.attack.clip.fps, workshop.guard(source)
        self.short_list: Cuts | None = None
        self._listed: dict[Order, FeintClip] = {}

    def take_short_list(self, cuts: Cuts) -> None:
        self.short_list = cuts
        self._listed = {self._order(table_of(self.attack, f)): f for f in cuts.feints}

    @cached_property
    def short_tables(self) -> tuple[RecipeFeint, ...]:
        cuts = self.short_list or cut_all([self.job])[0]
        self.take_short_list(cuts)
        return tuple(table_of(self.attack, feint) for feint in cuts.feints)

    def stage(self, method: Method) -> int:
        return stage_frames(self.attack, method)

    def frames(self, time: str, whole: int) -> int:
        return parse_amount(time).frames(self.fps, whole)

    def feint(self, table: RecipeFeint) -> FeintClip | Refusal:
        """Under the name that it has when the table gives none."""
        order = self._order(table)
        return self._listed.get(order) or _made(self, order)

    def _order(self, table: RecipeFeint) -> Order:
        return replace(self.workshop.fitted(table.order), name=None)


@lru_cache(maxsize=_FEINTS_KEPT)
def _made(blank: Blank, order: Order) -> FeintClip | Refusal:
    """An exact order skips `cut_feints`, whose search for advice is too slow for a drag."""
    attack, guard, method = blank.attack, blank.job.guard, order.method
    try:
        if method is None or order.cut is None:
            feints, refusals = cut_feints(attack, order, guard)
            return feints[0] if feints else refusals[0]
        cut = order.cut.frames(blank.fps, blank.stage(method))
        frames = order.length.frames(blank.fps, len(attack.clip) - 1) if order.length else None
        return feint_at(attack, method, cut, order.style, guard, frames)
    except AnimationError as error:
        return Refusal(method or "recover", str(error))
