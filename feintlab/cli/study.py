"""The `study` commands: experiments, each written up as a report."""

from pathlib import Path
from typing import Annotated

import typer

from feintlab.cli.common import ForceOption, JsonOption, SeedOption, print_json
from feintlab.cli.fight import WorkersOption

app = typer.Typer(no_args_is_help=True, help="Run an experiment, and write a report with plots.")

FolderOption = Annotated[
    Path, typer.Option("--output", "-o", metavar="DIR", help="The folder to write.")
]


@app.command()
def josie(
    output: FolderOption = Path("feintlab-josie"),
    seed: SeedOption = 0,
    workers: WorkersOption = None,
    force: ForceOption = False,
    json: JsonOption = False,
) -> None:
    """Reproduce the Tekken 7 subgames article, and find how long its games last."""
    from feintlab.studies.josie import study_josie

    study = study_josie(seed=seed, workers=workers)
    report = study.save(output, force=force)
    typer.echo(f"Wrote {report}", err=True)
    if json:
        print_json(study.to_dict())
    else:
        print(study.summary)
