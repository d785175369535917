"""The commands `tournament` and `rate`."""

from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from feintlab.cli.common import ForceOption, JsonOption, SeedOption, print_json, print_table
from feintlab.cli.fight import LookaheadOption, RulesOption, WorkersOption
from feintlab.cli.study import FolderOption, SchedulerOption

if TYPE_CHECKING:
    from feintlab.experiments.rating import Ratings
    from feintlab.experiments.tournaments.results import Tally, Tournament

ROWS_SHOWN = 40
PAIRINGS_SHOWN = 5


def tournament(
    fighters: Annotated[
        list[str] | None,
        typer.Argument(metavar="[FIGHTER]...", help="Fighters or pupils' files; boxer by default."),
    ] = None,
    npc: Annotated[
        str | None,
        typer.Option(
            metavar="P,P,...",
            help="Each fighter enters with each policy. By default minimax, and for a lone "
            "fighter also hard, normal, easy and random.",
        ),
    ] = None,
    count: Annotated[int, typer.Option(min=1, help="Bouts for each pair, in each seat.")] = 100,
    seed: SeedOption = 0,
    output: FolderOption = Path("feintlab-tournament"),
    lookahead: LookaheadOption = None,
    rules: RulesOption = None,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    force: ForceOption = False,
    json: JsonOption = False,
) -> None:
    """Play a round robin. If it is interrupted, the same command resumes it."""
    from feintlab.experiments import tournaments

    finished = tournaments.tournament(
        fighters or (),
        npc=npc,
        count=count,
        seed=seed,
        output=output,
        rules=rules,
        lookahead=lookahead,
        workers=workers,
        scheduler=scheduler,
        force=force,
    )
    typer.echo(f"Wrote report.html, tournament.json and results.csv in {output}", err=True)
    if json:
        print_json(finished.to_dict())
    else:
        _print_tournament(finished)


def rate(
    results: Annotated[
        Path, typer.Argument(metavar="RESULTS.csv", help="One row a game: winner,loser.")
    ],
    model: Annotated[
        str | None,
        typer.Option(
            metavar="elo|bradley-terry|triple",
            help="By default Bradley-Terry, unless another predicts held-out games clearly better.",
        ),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="DIR", help="Write a report and its plot here."),
    ] = None,
    seed: SeedOption = 0,
    force: ForceOption = False,
    json: JsonOption = False,
) -> None:
    """Rate players from wins and losses, and find cycles and even pairings."""
    from feintlab.experiments import rating

    ratings = rating.rate(results, model=model, seed=seed)
    if output:
        typer.echo(f"Wrote {ratings.save(output, force=force)}", err=True)
    if json:
        print_json(ratings.to_dict())
    else:
        _print_ratings(ratings)
        _print_patterns(ratings)
    for note in ratings.notes:
        typer.echo(f"note: {note}", err=True)


def _print_tournament(finished: "Tournament") -> None:
    def figures(tally: "Tally") -> tuple[str, ...]:
        interval = "{:.1%} to {:.1%}".format(*tally.interval)
        return f"{tally.share:.1%}", interval, f"{tally.wins}-{tally.losses}-{tally.draws}"

    headings = "Share", "95% interval", "Won-lost-drawn"
    standings = finished.standings
    print_table(["Entrant", *headings], [(name, *figures(row)) for name, row in standings.items()])
    pairs = list(combinations(standings, 2))
    if 1 < len(pairs) <= ROWS_SHOWN:
        print()
        rows = [(*pair, *figures(finished.head_to_head(*pair))) for pair in pairs]
        print_table(["Entrant", "Against", *headings], rows)


def _print_ratings(ratings: "Ratings") -> None:
    print(f"{len(ratings.players)} players, {len(ratings.results)} games; model: {ratings.model}\n")
    print_table(
        ["Player", "Beats field", "Won-lost-drawn", "Elo", "Bradley-Terry", "Three strengths"],
        [
            (
                row.name,
                f"{row.against_field:.1%}",
                f"{row.wins}-{row.losses}-{row.draws}",
                f"{row.elo:.0f}",
                f"{row.bradley_terry:.0f} +/- {row.bradley_terry_ci95:.0f}",
                " ".join(f"{strength:.3g}" for strength in row.strengths),
            )
            for row in ratings.standings[:ROWS_SHOWN]
        ],
    )
    if len(ratings.players) > ROWS_SHOWN:
        print(f"({len(ratings.players) - ROWS_SHOWN} more; see --json)")
    print()
    if not ratings.held_out:
        print("Too few games to compare the models on held-out ones.")
        return
    print_table(
        ["On held-out games", "Log loss", "Gain on Bradley-Terry (95%)", "Favourite won"],
        [
            (
                model,
                f"{score.log_loss:.4f}",
                "" if model == "bradley-terry" else f"{score.gain:+.4f} +/- {score.gain_ci95:.4f}",
                f"{score.accuracy:.1%}",
            )
            for model, score in ratings.held_out.items()
        ],
    )


def _print_patterns(ratings: "Ratings") -> None:
    print(f"\n{ratings.cycles_verdict}")
    for cycle in ratings.cycles:
        odds = ", ".join(f"{meeting.win_probability:.0%}" for meeting in cycle.meetings)
        status = "confirmed" if cycle.is_confirmed else "unconfirmed"
        print(f"  {' > '.join((*cycle.players, cycle.players[0]))}  ({odds}; {status})")
    print("\nThe most even pairings:")
    for meeting in ratings.even_pairings[:PAIRINGS_SHOWN]:
        print(f"  {' against '.join(meeting.players)}: {meeting.win_probability:.1%}")
