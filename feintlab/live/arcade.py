"""What `play` and `spar` share: the window, the replays that they leave, and the result's words."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, count, takewhile
from pathlib import Path

from feintlab.errors import InputError
from feintlab.fighters.loading import LoadedFighter
from feintlab.fights.bouts import replay_bytes
from feintlab.files.locks import locked
from feintlab.files.output import check_replaceable, is_own_output, write_files
from feintlab.live.keys_file import config_folder
from feintlab.strategy.bouts.replay import Replay, Result
from feintlab.strategy.fight.moves import Fighter
from feintlab.viewer.colours import CORNERS, WHITE, Colour, mixed
from feintlab.viewer.display import RECORD_ADVICE, has_display
from feintlab.viewer.errors import GraphicsError
from feintlab.viewer.live import window
from feintlab.viewer.live.bindings import Control
from feintlab.viewer.live.game import Host, LiveGame
from feintlab.viewing.casting import performers_of
from feintlab.viewing.watch import check_size

YOU = "you"


class ReplayWriter:
    """Keeps each fight's replay under the first free name of `path`, `NAME-2.json` and on.

    A fight cannot be fought again, so only `force` replaces the replays of an earlier run, and then
    all of them. With `is_default`, the user did not choose the name, so nothing is replaced.
    """

    def __init__(
        self, path: Path, force: bool, inputs: Sequence[Path], is_default: bool = False
    ) -> None:
        if path.suffix.lower() != ".json":
            raise InputError(f"{path}: a replay is a .json file")
        if not is_default:
            check_replaceable([path], force, inputs)
        check_writable(path)
        self._path, self._inputs = path, inputs
        self._replaces = force and not is_default

    def keep(self, replay: Replay) -> Path:
        first, replaces = self._path, self._replaces
        later = (first.with_stem(f"{first.stem}-{number}") for number in count(2))
        with locked(first.parent):
            names = chain([first], later)
            path = first if replaces else next(p for p in names if not os.path.lexists(p))
            write_files({path: replay_bytes(replay, path)}, replaces, self._inputs)
            for old in filter(is_own_output, takewhile(Path.is_file, later if replaces else ())):
                old.unlink()
        self._replaces = False
        return path


def check_writable(path: Path) -> None:
    """Find out before the fight, not after it."""
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise InputError(f"{path}: cannot write in {folder}; choose another place")


def check_window(size: tuple[int, int] | None, instead: str) -> None:
    check_size(size)
    if not has_display():
        raise InputError(f"there is no display to play on; {instead}")


def open_game(
    host: Host,
    sides: Sequence[LoadedFighter],
    moves: Fighter,
    controls: Sequence[Control],
    title: str,
    size: tuple[int, int] | None,
) -> None:
    """`moves` are the person's: those of `sides[0]`, and perhaps more feints."""
    cast = performers_of(replace(sides[0], moves=moves), sides[1])
    guided = config_folder() / "guided"
    game = LiveGame(host, cast, controls, is_novice=not os.path.lexists(guided))
    was_novice = game.is_novice
    try:
        window.play(game, title, size)
    except GraphicsError as error:
        cause = str(error).removesuffix(RECORD_ADVICE).removesuffix("or ").removesuffix("; ")
        raise InputError(cause) from error
    finally:
        if was_novice and not game.is_novice:
            with suppress(OSError):  # At worst the guided round is offered again.
                guided.parent.mkdir(parents=True, exist_ok=True)
                guided.touch()


def verdict(result: Result) -> tuple[str, Colour]:
    if result.winner is None:
        return "DRAW", WHITE
    return ("YOU WIN", "YOU LOSE")[result.winner], mixed(CORNERS[result.winner], WHITE, 0.2)
