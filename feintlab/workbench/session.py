"""The edits that the window asks for, each made as a change to the recipe."""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import count
from typing import get_args

from feintlab.animation.errors import AnimationError
from feintlab.errors import InputError
from feintlab.feint.cuts.result import METHODS, FeintClip
from feintlab.feint.cuts.style import Pattern
from feintlab.feints.recipe.tables import MAX_FEINTS, MAX_NAME_LETTERS, Recipe, RecipeFeint
from feintlab.fighters.sheet import STRIKE_KEYS
from feintlab.viewer.workbench.editor import (
    AttackRow,
    FeintSheet,
    Selection,
    Stages,
    StrikeSheet,
    Tuning,
    Worth,
)
from feintlab.workbench.draft import Draft
from feintlab.workbench.history import History
from feintlab.workbench.restaging import guessed_stages, stage_keys, with_cuts_kept
from feintlab.workbench.sheets import feint_sheet, strike_sheet
from feintlab.workbench.tuning import at_other_cuts, tuned, tuning_of, with_cut
from feintlab.workbench.worth import Appraiser, Question

_RELOAD_EVERY_S = 0.5


class Session:
    """An `Editor`. `draft` runs ahead of the saved recipe only while a handle or slider is held."""

    methods: Sequence[str] = METHODS
    patterns: Sequence[str] = get_args(Pattern)

    def __init__(self, draft: Draft, history: History) -> None:
        self._stock, self._history, self.title = draft.stock, history, str(history.path)
        self._saved = self.draft = draft
        first = next((row for row in self.draft.rows if row.feints), self.draft.rows[0])
        self.place = Selection(first.name, 0 if first.feints else None)
        self.problem: str | None = None
        self._file_problem: str | None = None
        self._sheet: tuple[Draft, Selection, FeintSheet | StrikeSheet] | None = None
        self._tried: tuple[object, dict[int, bool]] = None, {}
        self._appraiser, self._reloaded_s = Appraiser(), time.monotonic()

    def rows(self) -> Sequence[AttackRow]:
        """A strike's feints are cut again only once its handle is let go."""
        return (self._saved if self.place.feint is None else self.draft).rows

    def sheet(self) -> FeintSheet | StrikeSheet:
        if self._sheet is None or self._sheet[:2] != (self.draft, self.place):
            self._sheet = self.draft, self.place, self._new_sheet()
        return self._sheet[2]

    def select(self, place: Selection) -> None:
        self.commit()
        self.place, self.problem = place, self._file_problem

    def workable_cuts(self) -> Mapping[int, bool]:
        return self._cuts_tried()

    def worth(self, game_time: bool) -> Worth | str:
        name = self.place.attack
        feint = self.draft.blank(name).feint(self._table)
        if not isinstance(feint, FeintClip):
            return feint.reason
        blanks = map(self.draft.blank, dict.fromkeys([name, *self.draft.in_use]))
        return self._appraiser.ask(Question(feint, tuple(blanks), game_time))

    def tend(self) -> bool:
        has_news, self._appraiser.has_news = self._appraiser.has_news, False
        if time.monotonic() - self._reloaded_s > _RELOAD_EVERY_S:
            has_news |= self._reload()
        return self._try_a_cut() or has_news

    def tune(self, tuning: Tuning) -> None:
        with self._editing():
            self._set_table(tuned(self.draft.blank(self.place.attack), self._table, tuning))

    def keep(self, kept: bool) -> None:
        with self._editing():
            if self.place.feint is not None:
                self._set_table(self._table.model_copy(update={"keep": kept}))
            elif self.place.attack in self.draft.sources:
                self._set(use=kept)

    def rename(self, name: str) -> None:
        with self._editing():
            name, own = name.strip(), self.sheet().row.name
            if name and name != own:
                if not name.isprintable() or len(name) > MAX_NAME_LETTERS:
                    raise InputError(f"A name is one line of up to {MAX_NAME_LETTERS} letters")
                if name.casefold() in self._names() - {own.casefold()}:
                    raise InputError(f"There is already a clip named {name!r}")
                self._set_table(self._table.model_copy(update={"name": name}))

    def make_best(self) -> None:
        if self.place.feint is not None:
            with self._editing():
                self._set(feints=tuple(t.model_copy(update={"best": False}) for t in self._tables))
                self._set_table(self._table.model_copy(update={"best": True, "keep": True}))

    def duplicate(self) -> None:
        with self._editing():
            stem = self.sheet().row.name[: MAX_NAME_LETTERS - 4]
            name = self._free_name(stem) if self._table.name else None
            blank = self.draft.blank(self.place.attack)
            exact = with_cut(blank, self._table, tuning_of(blank, self._table).cut)
            self._add(exact.model_copy(update={"name": name, "keep": True, "best": False}))

    def add_feint(self) -> None:
        if self.place.attack in self.draft.in_use:
            with self._editing():
                blank = self.draft.blank(self.place.attack)
                wanted = [RecipeFeint(method=method, cut="60%") for method in METHODS]
                tables = (table for each in wanted for table in at_other_cuts(blank, each))
                working = (table for table in tables if isinstance(blank.feint(table), FeintClip))
                self._add(next(working, wanted[0]))

    def restage(self, stages: Stages) -> None:
        with self._editing():
            name = self.place.attack
            entry, feints = self._saved.sources[name].entry, self._saved.recipe.of(name).feints
            keys = stage_keys(stages, entry) | ({} if name == entry.name else {"clip": entry.name})
            self._set(**keys, feints=with_cuts_kept(feints, entry, stages.start))

    def add_strike(self, contact: int) -> None:
        with self._editing():
            name, draft = self.place.attack, self.draft
            entry = draft.others.get(name) or draft.sources[name].entry
            keys = stage_keys(guessed_stages(entry, contact), entry)
            if name not in draft.others:
                name, keys = self._free_name(entry.name), keys | {"clip": entry.name}
            self._apply(draft.recipe.with_attack(name, use=True, **keys))
            self.place = Selection(name)
            self.commit()

    def reset_strike(self) -> None:
        with self._editing():
            name = self.place.attack
            entry, feints = self.draft.sources[name].entry, self.draft.recipe.of(name).feints
            found = next(source for source in self._stock.footage.sources if source.name == name)
            feints = with_cuts_kept(feints, entry, found.entry.strikes[0].start)
            self._set(**dict.fromkeys(("clip", *STRIKE_KEYS)), feints=feints)

    def commit(self) -> None:
        if self.draft is self._saved:
            return
        try:
            if self._file_problem:
                raise InputError(self._file_problem)
            self._history.save(self.draft.recipe, self.place)
            self._saved = self.draft
        except InputError as error:
            self.problem = f"Not saved: {error}"
            self._show_saved()

    def undo(self) -> None:
        self._go(-1)

    def redo(self) -> None:
        self._go(1)

    def can_undo(self) -> bool:
        return self._history.can_go(-1)

    def can_redo(self) -> bool:
        return self._history.can_go(1)

    @property
    def _tables(self) -> tuple[RecipeFeint, ...]:
        return self.draft.tables(self.place.attack)

    @property
    def _table(self) -> RecipeFeint:
        return self._tables[self.place.feint or 0]

    @contextmanager
    def _editing(self) -> Iterator[None]:
        self.problem = None
        try:
            yield
        except (InputError, AnimationError) as error:
            self.problem = str(error)

    def _apply(self, recipe: Recipe) -> None:
        if recipe != self.draft.recipe:
            self.draft = Draft(self._stock, self._stock.with_origin(recipe))

    def _set(self, **changes: object) -> None:
        self._apply(self.draft.recipe.with_attack(self.place.attack, **changes))

    def _set_table(self, table: RecipeFeint) -> None:
        """The attack's whole list is written out, so that it no longer follows the short list."""
        at = self.place.feint
        self._set(feints=tuple(table if n == at else t for n, t in enumerate(self._tables)))

    def _add(self, table: RecipeFeint) -> None:
        if len(self._tables) >= MAX_FEINTS:
            raise InputError(f"An attack has at most {MAX_FEINTS} feints")
        self._set(feints=(*self._tables, table))
        self.place = Selection(self.place.attack, len(self._tables) - 1)

    def _names(self) -> set[str]:
        names = [row.name for row in self.draft.rows]
        names += [feint.name for row in self.draft.rows for feint in row.feints]
        names += [f"{name}_attack" for name in self.draft.sources]
        for name, table in self.draft.recipe.attacks.items():
            names += [name, *(feint.name for feint in table.feints or () if feint.name)]
        return {name.casefold() for name in names}

    def _free_name(self, stem: str) -> str:
        taken = self._names()
        return next(name for n in count(2) if (name := f"{stem}_{n}").casefold() not in taken)

    def _go(self, steps: int) -> None:
        self.commit()
        if self._history.can_go(steps):
            with self._editing():
                self.place = self._history.go(steps) or self.place
            self._show_saved()

    def _reload(self) -> bool:
        """Take up what a text editor has saved, and say whether anything changed."""
        self._reloaded_s, before = time.monotonic(), (self.draft, self.problem)
        try:
            self._history.reload()
        except InputError as error:
            self.problem = self._file_problem = str(error)
        else:
            self._show_saved()
        return before != (self.draft, self.problem)

    def _show_saved(self) -> None:
        """The last recipe that fitted the clips stays on show while the file does not."""
        self.problem = None if self.problem == self._file_problem else self.problem
        self.draft, self._file_problem = self._saved, None
        try:
            if self._saved.recipe != self._history.recipe:
                draft = Draft(self._stock, self._history.recipe)
                draft.cut_short_lists()
                self._saved = self.draft = draft
        except InputError as error:
            self.problem = self._file_problem = str(error)
        rows = {row.name: row for row in self.draft.rows}
        name, feint = self.place if self.place.attack in rows else Selection(next(iter(rows)))
        last = len(rows[name].feints) - 1
        self.place = Selection(name, None if feint is None or last < 0 else min(feint, last))

    def _new_sheet(self) -> FeintSheet | StrikeSheet:
        (name, feint), draft = self.place, self.draft
        if feint is not None:
            return feint_sheet(draft.blank(name), self._table, draft.row(name).feints[feint])
        row, table = self._saved.row(name), draft.recipe.of(name)
        if name in draft.others:
            return strike_sheet(draft.others[name], row, corrected=False)
        was_found = any(source.name == name for source in self._stock.footage.sources)
        corrected = was_found and any(getattr(table, key) is not None for key in STRIKE_KEYS)
        is_bare = row.used and not row.feints and table.feints is None
        cuts = self._saved.blank(name).short_list if is_bare else None
        reasons = [refusal.reason for refusal in cuts.refusals] if cuts else []
        return strike_sheet(draft.sources[name].entry, row, corrected, reasons)

    def _cuts_tried(self) -> dict[int, bool]:
        """They hold for as long as only the cut changes."""
        blank = self.draft.blank(self.place.attack)
        key = blank, with_cut(blank, self._table, 0).model_copy(update={"name": None})
        if self._tried[0] != key:
            self._tried = key, {}
        return self._tried[1]

    def _try_a_cut(self) -> bool:
        """The nearest that is left. Those that work are then ready for a drag."""
        sheet = self.sheet()
        if not isinstance(sheet, FeintSheet):
            return False
        tried, blank = self._cuts_tried(), self.draft.blank(self.place.attack)
        if left := set(range(1, sheet.stage + 1)) - tried.keys():
            cut = min(left, key=lambda cut: abs(cut - sheet.tuning.cut))
            tried[cut] = isinstance(blank.feint(with_cut(blank, self._table, cut)), FeintClip)
        return bool(left)
