"""The `study` commands: experiments, each written up as a report."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from feintlab.cli.common import CharacterOption, ForceOption, JsonOption, SeedOption, print_json
from feintlab.cli.fight import LookaheadOption, MovesOption, RulesOption, WorkersOption
from feintlab.files.output import check_replaceable

if TYPE_CHECKING:
    from feintlab.experiments.studies.study import Study

app = typer.Typer(no_args_is_help=True, help="Run an experiment, and write a report with plots.")

SchedulerOption = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on the Dask cluster of this scheduler.")
]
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
    from feintlab.experiments.studies.josie import study_josie

    check_replaceable([output / "report.html"], force)
    _show(study_josie(seed=seed, workers=workers), output, force, json)


@app.command()
def paper(
    output: FolderOption = Path("feintlab-paper"),
    runs: Annotated[int, typer.Option(min=20, help="Bouts in each large run.")] = 10_000,
    seed: SeedOption = 0,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    force: ForceOption = False,
    json: JsonOption = False,
) -> None:
    """Reproduce the feint paper: its scenarios, matrices, strategies and feint lengths."""
    from feintlab.experiments.studies.paper import study_paper

    check_replaceable([output / "report.html"], force)
    study = study_paper(runs=runs, seed=seed, workers=workers, scheduler=scheduler)
    _show(study, output, force, json)


@app.command()
def balance(
    fighter: Annotated[
        str,
        typer.Argument(
            metavar="[FIGHTER]", help="A built-in name, a fighter file, a table or clips."
        ),
    ] = "boxer",
    after: Annotated[
        str | None, typer.Argument(metavar="[AFTER]", help="A later version, to compare with it.")
    ] = None,
    output: FolderOption = Path("feintlab-balance"),
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="MOVE.KEY=VALUE", help="Try a change; may be repeated."),
    ] = None,
    sweep: Annotated[
        list[str] | None,
        typer.Option(metavar="MOVE.KEY[=FROM:TO]", help="Sweep a number; may be repeated."),
    ] = None,
    moves: MovesOption = None,
    lookahead: LookaheadOption = None,
    rules: RulesOption = None,
    character: CharacterOption = None,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    force: ForceOption = False,
    json: JsonOption = False,
) -> None:
    """Find which moves matter, which feint lengths work, and what a change to one number does."""
    from feintlab.experiments.studies.balance import study_balance

    check_replaceable([output / "report.html"], force)
    study = study_balance(
        fighter,
        after,
        settings=settings or (),
        sweeps=sweep or (),
        moves=moves,
        lookahead=lookahead,
        rules=rules,
        character=character,
        workers=workers,
        scheduler=scheduler,
    )
    _show(study, output, force, json)


@app.command()
def matchup(
    fighters: Annotated[
        list[str],
        typer.Argument(
            metavar="FIGHTER...", help="Two or more, or a workbook or folder of tables."
        ),
    ],
    output: FolderOption = Path("feintlab-matchup"),
    count: Annotated[int, typer.Option(min=1, help="Bouts for each pair.")] = 400,
    seed: SeedOption = 0,
    moves: MovesOption = None,
    lookahead: LookaheadOption = None,
    rules: RulesOption = None,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    force: ForceOption = False,
    json: JsonOption = False,
) -> None:
    """Report on two fighters' matchup, or chart every pair of a roster."""
    from feintlab.experiments.studies.matchups import study_matchup

    check_replaceable([output / "report.html"], force)
    study = study_matchup(
        fighters,
        count=count,
        seed=seed,
        moves=moves,
        lookahead=lookahead,
        rules=rules,
        workers=workers,
        scheduler=scheduler,
    )
    _show(study, output, force, json)


def _show(study: "Study", output: Path, force: bool, json: bool) -> None:
    typer.echo(f"Wrote {study.save(output, force=force)}", err=True)
    if json:
        print_json(study.to_dict())
    else:
        print(study.summary)
