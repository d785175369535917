"""The commands `play` and `spar`."""

from pathlib import Path
from typing import Annotated

import typer

from feintlab.cli.common import CharacterOption, ForceOption, JsonOption, print_json, print_table
from feintlab.cli.fight import MovesOption, RulesOption
from feintlab.cli.view import parsed_size

FreshSeedOption = Annotated[
    int | None, typer.Option(min=0, help="Fix the opponent's luck; by default it is new each time.")
]
SizeOption = Annotated[str | None, typer.Option(metavar="WIDTHxHEIGHT", help="Of the window.")]
KeysOption = Annotated[
    Path | None, typer.Option(metavar="KEYS.toml", help="Your own keys and gamepad buttons.")
]


def play(
    you: Annotated[
        str | None, typer.Argument(metavar="[FIGHTER]", help="Yours; by default the boxer.")
    ] = None,
    opponent: Annotated[
        str | None, typer.Argument(metavar="[FIGHTER]", help="The NPC's; by default the same.")
    ] = None,
    npc: Annotated[
        str,
        typer.Option(
            metavar="P", help="easy, normal, hard, minimax, or any other policy that bout takes."
        ),
    ] = "normal",
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="REPLAY.json",
            help="Where the replay goes; by default fight.json, numbered if that exists.",
        ),
    ] = None,
    seed: FreshSeedOption = None,
    rules: RulesOption = None,
    character: CharacterOption = None,
    moves: MovesOption = None,
    size: SizeOption = None,
    keys: KeysOption = None,
    force: ForceOption = False,
    json: JsonOption = False,
) -> None:
    """Fight an NPC by keyboard or gamepad, in a window."""
    from feintlab.live import playing

    fights = playing.play(
        you,
        opponent,
        npc=npc,
        output=output,
        seed=seed,
        rules=rules,
        character=character,
        moves=moves,
        size=None if size is None else parsed_size(size),
        keys=keys,
        force=force,
    )
    if json:
        print_json({"fights": [fight.to_dict() for fight in fights]})
        return
    for fight in fights:
        print(f"{fight.outcome}. Wrote {fight.path}", *fight.habits, *fight.coach, sep="\n  ")


def spar(
    pupil: Annotated[
        Path, typer.Argument(metavar="[PUPIL.json]", help="Its progress; a new name starts afresh.")
    ] = Path("pupil.json"),
    teacher: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="A script teaches in your place, with no window: thorough, high, low or thrust.",
        ),
    ] = None,
    fights: Annotated[
        int | None, typer.Option(min=1, help="The most that the script gives; 20 by default.")
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="REPLAY.json", help="Write each fight's replay."),
    ] = None,
    seed: FreshSeedOption = None,
    size: SizeOption = None,
    keys: KeysOption = None,
    force: ForceOption = False,
    json: JsonOption = False,
) -> None:
    """Teach a pupil to fight, by sparring with it."""
    from feintlab.live import sparring

    training = sparring.spar(
        pupil,
        teacher=teacher,
        fights=fights,
        output=output,
        seed=seed,
        size=None if size is None else parsed_size(size),
        keys=keys,
        force=force,
    )
    if json:
        print_json(training.to_dict())
    elif count := training.after.fights - training.before.fights:
        before, after = training.before.levels, training.after.levels
        print_table(["Stat", "Was", "Level"], [(s, before[s], after[s]) for s in after])
        print(f"\nFights: {count}. Wrote {', '.join(map(str, (pupil, *training.replays)))}")
    elif teacher:
        print(f"{pupil} has nothing left to learn")
