"""Reading a recipe, and changing its text no more than an edit needs."""

import os
import re
import tomllib
from collections.abc import MutableMapping
from pathlib import Path
from typing import Any

import tomlkit
from pydantic import BaseModel
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import InlineTable

from feintlab.clips.arms import Arms
from feintlab.errors import as_input_error
from feintlab.feints.recipe.tables import VERSION, Recipe
from feintlab.fighters.from_recipe import RECIPE
from feintlab.files.documents import checked, read_text, read_toml

NEW_TEXT = f"""\
# The recipe for this folder. `feintlab edit` saves to it, and `feintlab feint` follows it.
# You may edit it too: your comments are kept.
version = {VERSION}
"""
_VERSION_LINE = re.compile(r"^version *=.*\n", re.MULTILINE)
_CRAMPED = re.compile(r"^([^#\n].*\n)(?=\[+attacks)", re.MULTILINE)  # no blank line above a table


def read_recipe(folder: Path | None) -> Recipe:
    """An empty one if there is none."""
    if folder is None or not os.path.lexists(path := folder / RECIPE):
        return Recipe()
    return checked(Recipe, read_toml(path, VERSION), path)


def recipe_text(folder: Path) -> str:
    return read_text(folder / RECIPE) if os.path.lexists(folder / RECIPE) else NEW_TEXT


def as_typed(folder: Path | None, stored: str | None) -> str | None:
    """A name or a file that is stored in this folder, as an option would give it."""
    file = (folder / stored).resolve() if folder and stored else None
    return str(file) if file and file.is_file() else stored


def as_stored(folder: Path | None, given: str | None) -> str | None:
    """The other way round: a file is stored by its path from the folder."""
    if folder is None or given is None or not Path(given).is_file():
        return given
    with as_input_error(given, ValueError):  # There is no such path to another drive.
        return Path(os.path.relpath(Path(given).resolve(), folder.resolve())).as_posix()


def arms_of(recipe: Recipe, folder: Path | None) -> Arms:
    return Arms(as_typed(folder, recipe.weapon), as_typed(folder, recipe.shield))


def rewritten(text: str, old: Recipe, new: Recipe, path: Path) -> str:
    """`text`, which holds `old`, with only the values changed that differ in `new`."""
    with as_input_error(path, TOMLKitError, tomllib.TOMLDecodeError, ValueError):
        document = tomlkit.parse(_with_settings(text, _values(new)))
        _update(document, _values(old), _values(new))
        is_spaced, text = not _CRAMPED.search(text), tomlkit.dumps(document)
        text = _CRAMPED.sub(r"\1\n", text) if is_spaced else text
        if _values(Recipe.model_validate(tomllib.loads(text))) != _values(new):
            raise ValueError("the edit does not fit its layout; put each attack's tables together")
    return text


def _with_settings(text: str, values: dict[str, Any]) -> str:
    """New top-level keys go first, or after the version. tomlkit may put them inside a table."""
    known = {"attacks", *tomllib.loads(text)}
    lines = tomlkit.dumps({key: value for key, value in values.items() if key not in known})
    at = version.end() if (version := _VERSION_LINE.search(text)) else 0
    return text[:at] + lines + text[at:]


def _values(model: BaseModel) -> dict[str, Any]:
    values = model.model_dump(mode="json", exclude_defaults=True)
    return values | {"attacks": {k: v for k, v in values.get("attacks", {}).items() if v}}


def _update(table: MutableMapping[str, Any], old: dict[str, Any], new: dict[str, Any]) -> None:
    for key in old.keys() - new.keys():
        if isinstance(old[key], dict):
            _update(table[key], old[key], {})
        if not isinstance(old[key], dict) or "#" not in tomlkit.dumps({key: table[key]}):
            _remove(table, key)
    for key, value in new.items():
        before = old.get(key)
        if value == before:
            continue
        if isinstance(value, dict) and key in table:
            _update(table[key], before or {}, value)
        elif isinstance(value, list) and before and len(before) <= len(value):
            for index, item in enumerate(value):
                if index < len(before):
                    _update(table[key][index], before[index], item)
                else:
                    table[key].append(item)
        elif isinstance(value, list) and isinstance(table, InlineTable):
            table[key] = tomlkit.array()
            table[key].extend(value)
        else:
            table[key] = value


def _remove(table: Any, key: str) -> None:
    """A line with the user's comment on it stays, with the value that means the same as none."""
    defaults = {"use": True, "keep": True, "best": False, "hold": "0", "return_speed": 1.0}
    item = table.item(key) if hasattr(table, "item") else None
    comment = item.trivia.comment if item is not None else ""
    if comment and key in defaults:
        table[key] = defaults[key]
        return
    del table[key]
    if comment:
        table.add(tomlkit.comment(comment.lstrip("# ")))
