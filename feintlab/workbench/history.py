"""A recipe that is saved at every step, and the steps to undo."""

from pathlib import Path
from typing import NamedTuple

from feintlab.errors import InputError
from feintlab.feints.recipe.file import read_recipe, recipe_text, rewritten
from feintlab.feints.recipe.tables import Recipe
from feintlab.fighters.from_recipe import RECIPE
from feintlab.files.locks import locked
from feintlab.files.output import write_files
from feintlab.viewer.workbench.editor import Selection


class Revision(NamedTuple):
    """`place` is where the edit that led here was made."""

    text: str
    recipe: Recipe
    place: Selection | None = None


class History:
    """What a text editor or another window saves is a step too, and is never overwritten."""

    def __init__(self, folder: Path) -> None:
        self._folder, self.path = folder, folder / RECIPE
        self._steps = [Revision(recipe_text(folder), read_recipe(folder))]
        self._at = 0

    @property
    def recipe(self) -> Recipe:
        return self._steps[self._at].recipe

    def can_go(self, steps: int) -> bool:
        return 0 <= self._at + steps < len(self._steps)

    def go(self, steps: int) -> Selection | None:
        """One step back or on. Gives the place that it changes."""
        self._write(self._steps[self._at + steps].text)
        self._at += steps
        return self._steps[max(self._at, self._at - steps)].place

    def save(self, recipe: Recipe, place: Selection | None = None) -> None:
        text = rewritten(self._steps[self._at].text, self.recipe, recipe, self.path)
        if text != self._steps[self._at].text:
            self._write(text)
            self._add(Revision(text, recipe, place))

    def start_from(self, recipe: Recipe) -> None:
        """Save it as a step that cannot be undone."""
        self.save(recipe)
        self._steps, self._at = [self._steps[self._at]], 0

    def reload(self) -> bool:
        """Whether someone else has changed the file. Raises while it cannot be read."""
        text = recipe_text(self._folder)
        if changed := text != self._steps[self._at].text:
            self._add(Revision(text, read_recipe(self._folder)))
        return changed

    def _add(self, step: Revision) -> None:
        self._at += 1
        self._steps[self._at :] = [step]

    def _write(self, text: str) -> None:
        with locked(self._folder):
            if self.reload():
                raise InputError(f"{self.path}: has just been changed elsewhere; edit again")
            content = {self.path.resolve(): text.encode()}  # A link to a shared recipe stays one.
            write_files(content, force=True, durable=True, users_own=True)
