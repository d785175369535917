"""The list of commands."""

from typing import Annotated

import typer

from feintlab.cli import clips, demo, edit, export, fight, frames, play, rate, study, view

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

for command in (
    demo.demo,
    clips.inspect,
    clips.convert,
    clips.feint,
    edit.edit,
    clips.fighter,
    frames.frames,
    fight.solve,
    fight.bout,
    view.view,
    play.play,
    play.spar,
    rate.tournament,
    rate.rate,
    export.check,
    export.npc,
    export.bake,
):
    app.command()(command)
app.add_typer(study.app, name="study")

# A list of commands would otherwise cut each summary off at the end of its line.
for listed in (*app.registered_commands, *study.app.registered_commands):
    listed.short_help = " ".join(str(listed.callback.__doc__).partition("\n\n")[0].split())


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"feintlab {version('feintlab')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Feint animations, minimax strategies and NPC bouts from attack clips."""
