"""The command `demo`."""

from pathlib import Path
from typing import Annotated

import typer

from feintlab.cli.common import (
    CharacterOption,
    ForceOption,
    JsonOption,
    SeedOption,
    ShieldOption,
    WeaponOption,
    print_json,
)


def demo(
    path: Annotated[
        str, typer.Argument(help="Your clips or a fighter file; the bundled boxer by default.")
    ] = "boxer",
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="The folder to write.")
    ] = Path("feintlab-demo"),
    character: CharacterOption = None,
    weapon: WeaponOption = None,
    shield: ShieldOption = None,
    window: Annotated[bool, typer.Option(help="Show the bout, where there is a display.")] = True,
    seed: SeedOption = 0,
    force: ForceOption = False,
    json: JsonOption = False,
) -> None:
    """Run the whole pipeline: feints, a strategy, a bout and a report."""
    from feintlab.demonstration import pipeline

    result = pipeline.demo(
        path, output, character=character, weapon=weapon, shield=shield, seed=seed, force=force
    )
    if json:
        print_json(result.to_dict())
    else:
        print(f"Wrote {result.report}", flush=True)
    if window and not json:
        result.show()
