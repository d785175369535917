"""The command `view`."""

import re
from pathlib import Path
from typing import Annotated

import typer

from feintlab.cli.common import CharacterOption, ForceOption, SeedOption, ShieldOption, WeaponOption
from feintlab.errors import InputError


def view(
    source: Annotated[
        Path | None,
        typer.Argument(
            metavar="[REPLAY|PATH]",
            help="A replay, clips, a fighter file or a folder of feints. By default, a fresh bout.",
        ),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="Record a .png filmstrip, a .gif or an .mp4."
        ),
    ] = None,
    at: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="One frame, not a filmstrip.")
    ] = None,
    start: Annotated[
        float | None,
        typer.Option(
            "--from",
            metavar="SECONDS",
            help="Where to start. With neither --from nor --to, a film is the liveliest seconds.",
        ),
    ] = None,
    end: Annotated[
        float | None, typer.Option("--to", metavar="SECONDS", help="Where a recording ends.")
    ] = None,
    size: Annotated[
        str | None, typer.Option(metavar="WIDTHxHEIGHT", help="Of the window, or of each frame.")
    ] = None,
    clip: Annotated[str | None, typer.Option(metavar="NAME", help="Show only this clip.")] = None,
    character: CharacterOption = None,
    weapon: WeaponOption = None,
    shield: ShieldOption = None,
    meter: Annotated[
        bool, typer.Option("--meter", help="Record the frame meter, and the plans or odds.")
    ] = False,
    skeleton: Annotated[bool, typer.Option("--skeleton", help="Draw the bones.")] = False,
    seed: SeedOption = 0,
    force: ForceOption = False,
) -> None:
    """Watch a bout or inspect clips in a window (H for help), or record them without a display."""
    from feintlab import viewing

    recording = viewing.view(
        source,
        output,
        clip=clip,
        character=character,
        weapon=weapon,
        shield=shield,
        at_s=at,
        start_s=start,
        end_s=end,
        size=None if size is None else parsed_size(size),
        meter=meter,
        skeleton=skeleton,
        seed=seed,
        force=force,
        progress=True,
    )
    if recording:
        print(f"Wrote {recording.path}: {recording.covers}")


def parsed_size(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"\s*(\d{1,6})\s*[x\N{MULTIPLICATION SIGN}]\s*(\d{1,6})\s*", text.lower())
    if found is None:
        raise InputError(f"--size: expected WIDTHxHEIGHT, such as 1280x720, not {text!r}")
    return int(found[1]), int(found[2])
