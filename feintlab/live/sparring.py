"""`spar`: teaching the pupil of Mettle Up! by fighting it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from feintlab.errors import InputError, check_seed
from feintlab.fighters.loading import load_fighter
from feintlab.fighters.rules_file import load_rules
from feintlab.fights.bouts import with_cast
from feintlab.fights.pupil_file import METTLE, is_pupil_file, load_pupil, save_pupil
from feintlab.files.locks import locked
from feintlab.files.names import named
from feintlab.live.arcade import (
    YOU,
    ReplayWriter,
    check_window,
    check_writable,
    open_game,
    verdict,
)
from feintlab.live.keys_file import keys_path, load_controls
from feintlab.live.report_card import between_fights, welcome
from feintlab.strategy.bouts.replay import Replay
from feintlab.strategy.bouts.runner import LiveBout
from feintlab.strategy.fight.moves import Fighter
from feintlab.strategy.npc.person import Person
from feintlab.strategy.npc.pupil.agent import Pupil
from feintlab.strategy.npc.pupil.lessons import lessons
from feintlab.strategy.npc.pupil.progress import Progress
from feintlab.strategy.npc.pupil.teachers import TEACHERS, teach
from feintlab.viewer.live.cards import Card
from feintlab.viewer.live.game import Match, Review

MAX_FIGHTS = 1000


@dataclass(frozen=True, eq=False)
class Training:
    """The pupil before and after, and the replays that were written."""

    path: Path
    before: Progress
    after: Progress
    replays: tuple[Path, ...]

    def to_dict(self) -> dict[str, Any]:
        return self.after.model_dump(mode="json", exclude={"format", "version"}) | {
            "pupil": str(self.path),
            "levels": self.after.levels,
            "levels_before": self.before.levels,
            "replays": [str(path) for path in self.replays],
        }


def spar(
    pupil: str | Path = "pupil.json",
    *,
    teacher: str | None = None,
    fights: int | None = None,
    output: str | Path | None = None,
    seed: int | None = None,
    size: tuple[int, int] | None = None,
    keys: str | Path | None = None,
    force: bool = False,
) -> Training:
    """Teach the pupil in this file, or a new one, in a window. It is saved after every fight.

    A scripted `teacher` takes the person's place and needs no display: `thorough`, or `high`, `low`
    or `thrust` for one who uses only that attack. It gives 20 `fights` by default, and stops early
    once there is nothing left to learn. With `output`, each fight's replay is written.
    """
    path = Path(pupil)
    if not is_pupil_file(path):
        raise InputError(f"{path}: a pupil's file ends in .json")
    if fights is not None and (teacher is None or not 1 <= fights <= MAX_FIGHTS):
        raise InputError(f"fights: expected 1 to {MAX_FIGHTS} fights, and a scripted teacher")
    check_seed(seed)
    if output is not None and Path(output).resolve() == path.resolve():
        raise InputError(f"{output}: is the pupil's own file; choose another name for the replay")
    check_writable(path)
    gym = Gym(path, None if output is None else ReplayWriter(Path(output), force, [path]), seed)
    before = gym.progress
    if teacher is None:
        check_window(size, "`feintlab spar --teacher thorough` trains a pupil without one")
        sides, moves = (gym.mettle, gym.mettle), gym.mettle.moves
        open_game(gym, sides, moves, load_controls(moves, keys_path(keys)), "feintlab spar", size)
    else:
        gym.run_course(named(teacher, TEACHERS, "teacher"), fights or 20)
    return Training(path, before, gym.progress, tuple(gym.replays))


class Gym:
    """The host of `spar`."""

    def __init__(self, path: Path, writer: ReplayWriter | None, seed: int | None) -> None:
        self._path, self._writer = path, writer
        self._seed = int(np.random.default_rng().integers(2**31)) if seed is None else seed
        self.progress = Progress()
        self._reload()
        self.mettle, self._rules = load_fighter(METTLE), load_rules(METTLE)
        self.replays: list[Path] = []

    def welcome(self) -> Card:
        return welcome(self.progress, self._path)

    def begin(self) -> Match:
        person, pupil, rng = Person(), Pupil(self.progress), self._rng()
        bout = LiveBout(self._fighters(YOU), self._rules, (person, pupil), (rng, rng))
        return Match(bout, person, pupil)

    def finish(self, match: Match) -> tuple[Card, Review]:
        bout, _, pupil = match
        assert pupil
        before, replay = self._learn(bout, pupil)
        return between_fights(before, self.progress, self._path, *verdict(replay.result)), Review(
            replay
        )

    def run_course(self, teacher: str, fights: int) -> None:
        for _ in range(fights):
            if self.progress.has_mastered_all:
                return
            pupil, fighters = Pupil(self.progress), self._fighters("teacher")
            self._learn(teach(TEACHERS[teacher], pupil, fighters, self._rules, self._rng()), pupil)

    def _rng(self) -> np.random.Generator:
        return np.random.default_rng([self._seed, self.progress.fights])

    def _fighters(self, teacher: str) -> tuple[Fighter, Fighter]:
        moves = self.mettle.moves
        own = moves.model_copy(update={"name": teacher})
        return own, self.progress.embodied(moves, self._path.stem)

    def _learn(self, bout: LiveBout, pupil: Pupil) -> tuple[Progress, Replay]:
        """Save what the fight taught. Returns the pupil as it was before, and the replay."""
        is_finished = bout.result is not None
        replay = with_cast(bout.replay(self._seed), (self.mettle, self.mettle))
        gains = lessons(replay, 1, pupil.orders, is_finished)
        won = is_finished and replay.result.winner == 1
        with locked(self._path.resolve().parent):
            before = self._reload()  # Another run may have taught it meanwhile.
            self.progress = before.after_fight(gains, won=won)
            save_pupil(self.progress, self._path)
        if self._writer:
            self.replays.append(self._writer.keep(replay))
        return before, replay

    def _reload(self) -> Progress:
        if self._path.exists():
            self.progress = load_pupil(self._path)
        return self.progress
