"""Win-probability games: reading them, and solving one state."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from feintlab.assets.paths import GAMES
from feintlab.errors import InputError, as_input_error
from feintlab.files.documents import checked, read_toml
from feintlab.files.names import named
from feintlab.solutions.solving import MatrixSolution, solve_matrix
from feintlab.strategy.errors import FightError
from feintlab.strategy.games.game import Game, State
from feintlab.strategy.games.induction import SolvedGame, solve_backwards

GAME_VERSION = 1
JOSIE = "josie"


@dataclass(frozen=True, eq=False, kw_only=True)
class GameSolution(MatrixSolution):
    """One state, solved. Rows are the attacker's choices, and entries its chance of winning."""

    state: State
    solved: SolvedGame

    def to_dict(self) -> dict[str, Any]:
        game = {"game": self.solved.game.name, "states": self.solved.states}
        return super().to_dict() | game | {"state": self.state._asdict()}


def load_game(game: str | Path = JOSIE) -> Game:
    """`josie`, or a game file."""
    path = _path(game)
    document = read_toml(path, GAME_VERSION)
    document.pop("version", None)
    return checked(Game, {"name": path.stem} | document, path)


def solve_game(
    game: str | Path = JOSIE,
    state: str | Sequence[str | int] | None = None,
    *,
    workers: int | None = None,
) -> GameSolution:
    """The attacker's chance of winning from `state`, and both sides' strategies there.

    A state is a subgame, the attacker's health, the defender's health and the turns left, as a
    sequence or with commas between them. By default it is the start of the game.
    """
    loaded = load_game(game)
    with as_input_error("--state", InputError):
        start = loaded.start if state is None else _state(loaded, state)
    with as_input_error(game, FightError):
        solved = solve_backwards(loaded, start, workers)
    rows, columns = loaded.choices(start.subgame)
    labels = {"row_names": rows, "column_names": columns, "inputs": (_path(game),)}
    found: dict[str, Any] = vars(solve_matrix(solved.payoffs(start))) | labels
    return GameSolution(**found, state=start, solved=solved)


def _path(game: str | Path) -> Path:
    if isinstance(game, str) and game.lower() == JOSIE:
        return GAMES / f"{JOSIE}.toml"
    if not Path(game).exists():
        raise InputError(f"{game}: no such file; the built-in game is `{JOSIE}`")
    return Path(game)


def _state(game: Game, given: str | Sequence[str | int]) -> State:
    parts = given.rsplit(",", 3) if isinstance(given, str) else given
    try:
        subgame, *numbers = (str(part).strip() for part in parts)
        attacker, defender, turns = map(int, numbers)
    except ValueError:
        example = ",".join(map(str, game.start))
        raise InputError(
            f"expected SUBGAME,HEALTH,HEALTH,TURNS, such as {example}, not {given!r:.60}"
        ) from None
    for what, number, most in (
        ("the attacker's health", attacker, game.health),
        ("the defender's health", defender, game.health),
        ("the turns left", turns, game.turns),
    ):
        if not 1 <= number <= most:
            raise InputError(f"{what} must be from 1 to {most} in {game.name}, not {number}")
    try:
        return State(named(subgame, game.subgames, "subgame"), attacker, defender, turns)
    except InputError as error:
        raise InputError(f"{error} (the subgames are {', '.join(game.subgames)})") from error
