"""The command `edit`."""

import shlex
from typing import Annotated

import typer

from feintlab.cli.clips import GuardOption, PathsArgument
from feintlab.cli.common import CharacterOption, ShieldOption, WeaponOption
from feintlab.cli.export import (
    EngineOption,
    FolderOption,
    FpsOption,
    RootMotion,
    RootMotionOption,
    typed_export,
)
from feintlab.cli.view import parsed_size


def edit(
    context: typer.Context,
    paths: PathsArgument,
    output: FolderOption,
    guard: GuardOption = None,
    character: CharacterOption = None,
    weapon: WeaponOption = None,
    shield: ShieldOption = None,
    engine: EngineOption = None,
    fps: FpsOption = None,
    root_motion: RootMotionOption = RootMotion.keep,
    size: Annotated[str | None, typer.Option(metavar="WIDTHxHEIGHT", help="Of the window.")] = None,
) -> None:
    """Tune, keep and reject feints in a window. Every edit is saved in DIR/feints.toml."""
    from feintlab.feints.recipe.file import read_recipe
    from feintlab.fighters.from_recipe import RECIPE
    from feintlab.workbench import editing

    export = typed_export(context, read_recipe(output).export)
    pixels = None if size is None else parsed_size(size)
    editing.edit(
        *paths,
        folder=output,
        guard=guard,
        character=character,
        weapon=weapon,
        shield=shield,
        export=export,
        size=pixels,
    )
    words = [*paths, "-o", str(output), *(["--character", str(character)] if character else [])]
    print(f"To write the clips: feintlab feint {shlex.join(words)}")
    if read_recipe(output).source:
        print(f"To see these strikes in a fight: feintlab demo {shlex.quote(str(output / RECIPE))}")
