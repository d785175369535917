"""The commands `solve` and `bout`."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from feintlab.cli.common import (
    CharacterOption,
    ForceOption,
    JsonOption,
    SeedOption,
    print_json,
    print_table,
)
from feintlab.cli.reactive import solve_reactive
from feintlab.errors import InputError
from feintlab.files.output import check_replaceable

if TYPE_CHECKING:
    from feintlab.solutions.solving import MatrixSolution
    from feintlab.strategy.bouts.statistics import Statistics

CHOICES_SHOWN = 15


class Who(StrEnum):
    none = "none"
    a = "a"
    b = "b"
    both = "both"


FighterA = Annotated[
    str | None,
    typer.Argument(
        metavar="[FIGHTER]",
        help="Side A: boxer (the default), paper, mettle, a fighter file, a .csv table, or clips.",
    ),
]
FighterB = Annotated[
    str | None, typer.Argument(metavar="[FIGHTER]", help="Side B; by default the same as A.")
]
FeintsOption = Annotated[Who, typer.Option(case_sensitive=False, help="Who may feint.")]
LookaheadOption = Annotated[
    int | None, typer.Option(min=1, metavar="TICKS", help="The longest plan, at 60 ticks a second.")
]
RulesOption = Annotated[
    Path | None,
    typer.Option(metavar="FILE.toml|ring", help="Changes to the default rules, or built-in ones."),
]
InvisibleOption = Annotated[
    bool, typer.Option("--invisible-feints", help="The control: feints that nobody can see.")
]
MovesOption = Annotated[
    list[str] | None,
    typer.Option(metavar="A;B", help="A table's rows to play: names, patterns, plain or all."),
]
WorkersOption = Annotated[int | None, typer.Option(min=1, help="Cores to use; all by default.")]


def solve(
    a: FighterA = None,
    b: FighterB = None,
    feints: FeintsOption = Who.both,
    lookahead: LookaheadOption = None,
    reactive: Annotated[
        bool,
        typer.Option(
            "--reactive", help="Solve and certify the NPC that reacts, in place of plans."
        ),
    ] = False,
    matrix: Annotated[
        Path | None,
        typer.Option(metavar="FILE.csv", help="Solve this zero-sum matrix instead of a fight."),
    ] = None,
    game: Annotated[
        str | None,
        typer.Option(metavar="FILE.toml|josie", help="Solve this win-probability game instead."),
    ] = None,
    state: Annotated[
        str | None,
        typer.Option(
            metavar="SUBGAME,HEALTH,HEALTH,TURNS",
            help="The state of --game, the attacker's health first; its start by default.",
        ),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="DIR", help="Write the strategy and the matrix here."
        ),
    ] = None,
    rules: RulesOption = None,
    character: CharacterOption = None,
    moves: MovesOption = None,
    invisible_feints: InvisibleOption = False,
    workers: WorkersOption = None,
    force: ForceOption = False,
    json: JsonOption = False,
) -> None:
    """Find the minimax strategies of two fighters, a zero-sum matrix or a game file."""
    from feintlab.solutions import solving

    options = a, lookahead, reactive, rules, character, moves, invisible_feints, feints != Who.both
    is_fight = any(options)
    if game is not None and (is_fight or matrix):
        raise InputError("--game is a whole game: give no fighter, matrix or fight's options")
    if state is not None and game is None:
        raise InputError("--state needs --game, such as --game josie")
    if matrix and is_fight:
        raise InputError("--matrix is a whole game: give no fighter, and none of a fight's options")
    if reactive:
        if lookahead or invisible_feints:
            raise InputError("--lookahead and --invisible-feints are for plans, not for --reactive")
        fight = {"feints": feints.value, "rules": rules, "character": character, "moves": moves}
        solve_reactive(a or "boxer", b, fight | {"workers": workers}, output, force, json)
        return
    if output:
        check_replaceable([output / solving.STRATEGY_FILE, output / solving.MATRIX_FILE], force)
    if matrix:
        solution = solving.solve_matrix(matrix)
    elif game is not None:
        from feintlab.solutions.games import solve_game

        solution = solve_game(game, state, workers=workers)
    else:
        solution = solving.solve(
            "boxer" if a is None else a,
            b,
            feints=feints.value,
            lookahead=lookahead,
            rules=rules,
            character=character,
            moves=moves,
            invisible_feints=invisible_feints,
            workers=workers,
        )
    if output:
        solution.save(output, force=force)
        typer.echo(f"Wrote {solving.STRATEGY_FILE} and the reward matrix in {output}", err=True)
        if isinstance(solution, solving.Solution) and solution.is_large:
            typer.echo("The game is large, so the matrix has only the plans in play", err=True)
    if json:
        print_json(solution.to_dict())
    elif game is not None:
        _print_solution(solution, ("Attacker", "Defender"))
    else:
        _print_solution(solution, ("Row", "Column") if matrix else ("A", "B"))


def bout(
    a: FighterA = None,
    b: FighterB = None,
    feints: FeintsOption = Who.both,
    npc: Annotated[
        str,
        typer.Option(
            metavar="P,P",
            help="Each side's policy: minimax, win, random; easy, normal, hard; aggressive, "
            "counter-puncher, trickster; reactive, reactive-easy, reactive-normal, reactive-hard; "
            "a PUPIL.json; or your own, as FILE.py:FUNCTION.",
        ),
    ] = "minimax,minimax",
    count: Annotated[int, typer.Option(min=1, help="How many bouts to play.")] = 1,
    seed: SeedOption = 0,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="REPLAY.json", help="Write the first bout's replay."
        ),
    ] = None,
    lookahead: LookaheadOption = None,
    rules: RulesOption = None,
    character: CharacterOption = None,
    moves: MovesOption = None,
    invisible_feints: InvisibleOption = False,
    workers: WorkersOption = None,
    force: ForceOption = False,
    json: JsonOption = False,
) -> None:
    """Play bouts between two NPCs."""
    from feintlab.fights import bouts

    if output:
        if output.suffix.lower() != ".json":
            raise InputError(f"{output}: a replay is a .json file; `feintlab view` makes pictures")
        check_replaceable([output], force)
    series = bouts.bout(
        "boxer" if a is None else a,
        b,
        feints=feints.value,
        npc=npc,
        count=count,
        seed=seed,
        lookahead=lookahead,
        rules=rules,
        character=character,
        moves=moves,
        invisible_feints=invisible_feints,
        workers=workers,
    )
    if output:
        series.save_replay(output, force=force)
        typer.echo(f"Wrote {output}", err=True)
    if json:
        print_json(series.to_dict())
    else:
        _print_statistics(series.statistics)


def _print_solution(solution: "MatrixSolution", sides: tuple[str, str]) -> None:
    is_noise = abs(solution.value) < 1e-12 * solution.stakes
    rows, columns = solution.shape
    print(f"Value to {sides[0]}: {0 if is_noise else solution.value:.6g}")
    print(f"Exploitability: {solution.exploitability:.1e}, over {rows} x {columns} choices")
    mixes = dict(zip(sides, (solution.row, solution.column), strict=True))
    if sides == ("A", "B") and _shown(solution.row) == _shown(solution.column):
        mixes = {"Each side": solution.row}
    for side, mix in mixes.items():
        print()
        print_table([f"{side} plays", "Probability"], _shown(mix))


def _shown(mix: dict[str, float]) -> list[tuple[str, str]]:
    played = sorted(((p, name) for name, p in mix.items() if p), key=lambda x: -round(x[0], 9))
    shown, others = played[:CHOICES_SHOWN], played[CHOICES_SHOWN:]
    if others:
        shown.append((sum(p for p, _ in others), f"({len(others)} more; see --json)"))
    return [(name, f"{p:.4f}") for p, name in shown]


def _print_statistics(totals: "Statistics") -> None:
    score = totals.score_per_exchange
    print_table(
        ["Side", "Fighter", "Wins", "Thrown", "Landed", "Feints", "Defences", "Fooled"],
        [
            (side, f.name, wins, sum(f.thrown.values()), f.landed, f.feints, f.defences, f.bites)
            for side, f, wins in zip("AB", totals.fighters, totals.wins, strict=True)
        ],
    )
    print(f"\nBouts: {totals.bouts} (knockouts {totals.knockouts}, draws {totals.draws})")
    print(f"Exchanges: {totals.exchanges} (trades {totals.trades})")
    predicted = "" if score.predicted is None else f", predicted {score.predicted:z.3f}"
    print(f"A's score per exchange: {score.mean:.3f} +/- {score.ci95:.3f} (95%){predicted}")
    for side, fighter in zip("AB", totals.fighters, strict=True):
        print(f"{side} threw: " + "; ".join(f"{name} x{n}" for name, n in fighter.thrown.items()))
