"""The workbench's recipe, read as the fighter file that its clips, strikes and weapons make."""

from pathlib import Path

from feintlab.errors import InputError
from feintlab.fighters.sheet import VERSION, Document, overlaid, with_absolute_paths
from feintlab.files.documents import read_toml

RECIPE = "feints.toml"

_ONLY_FOR_FEINTS = ("engine", "fps", "root_motion", "guard")


def is_recipe(path: Path | str) -> bool:
    return Path(path).name == RECIPE


def recipe_as_fighter(path: Path) -> Document:
    """With absolute paths. Where its source is a fighter file, the recipe's edits lie over that."""
    recipe = {k: v for k, v in read_toml(path, VERSION).items() if k not in _ONLY_FOR_FEINTS}
    attacks = recipe.get("attacks", {})
    if isinstance(attacks, dict):
        recipe["attacks"] = {name: edits for name, t in attacks.items() if (edits := _strike(t))}
    recipe = with_absolute_paths(recipe, path)
    if (file := Path(_source(recipe, path))).suffix.lower() == ".toml":
        del recipe["source"]
        fighter = with_absolute_paths(read_toml(file, VERSION), file)
        return overlaid({"name": file.stem} | fighter, recipe)
    return {"name": file.stem} | recipe


def source_of(path: Path) -> str:
    """The clips or the fighter file that the recipe was edited on."""
    return _source(with_absolute_paths(read_toml(path, VERSION), path), path)


def _source(recipe: Document, path: Path) -> str:
    source = recipe.get("source")
    if not isinstance(source, str):
        raise InputError(f'{path}: does not say where its clips are; add source = "../my-clips"')
    return source


def _strike(table: object) -> object:
    """An attack's table without its feints. What is no table is left for the sheet to refuse."""
    if not isinstance(table, dict):
        return table
    edits = {key: value for key, value in table.items() if key != "feints"}
    return edits | ({"limb": str(edits["limb"]).strip().lower()} if "limb" in edits else {})
