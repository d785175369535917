"""`play`: a person against an NPC, by keyboard."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from feintlab.errors import check_seed
from feintlab.fighters.loading import LoadedFighter
from feintlab.fights.bouts import with_cast
from feintlab.fights.npcs import LoadedNpc, PolicySpec, load_npc, seated
from feintlab.fights.pupil_file import is_pupil_file
from feintlab.live.arcade import YOU, ReplayWriter, check_window, open_game, verdict
from feintlab.solutions.booking import BookedFight, book
from feintlab.strategy.bouts.events import spoken
from feintlab.strategy.bouts.habits import habits
from feintlab.strategy.bouts.replay import Replay
from feintlab.strategy.bouts.runner import LiveBout
from feintlab.strategy.fight.moves import LEVELS, Fighter
from feintlab.strategy.fight.rules import Rules
from feintlab.strategy.npc.person import Person, for_a_person
from feintlab.viewer.live.cards import Card
from feintlab.viewer.live.game import Match
from feintlab.viewer.live.keys import Keymap

DEFAULT_REPLAY = Path("fight.json")

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class PlayedFight:
    """The person is side A. A fight that they left is not `finished`."""

    replay: Replay
    path: Path
    habits: tuple[str, ...]
    finished: bool

    @property
    def outcome(self) -> str:
        result = self.replay.result
        if not self.finished:
            return "You left the fight"
        return f"{verdict(result)[0].capitalize()} by {result.by}"

    def to_dict(self) -> dict[str, Any]:
        return self.replay.result.model_dump(mode="json") | {
            "finished": self.finished,
            "replay": str(self.path),
            "habits": list(self.habits),
        }


def play(
    you: str | Path | LoadedFighter | None = None,
    opponent: str | Path | LoadedFighter | None = None,
    *,
    npc: PolicySpec = "normal",
    output: str | Path | None = None,
    seed: int | None = None,
    rules: Rules | str | Path | None = None,
    character: str | Path | None = None,
    moves: str | Sequence[str] | None = None,
    size: tuple[int, int] | None = None,
    force: bool = False,
) -> list[PlayedFight]:
    """Open a window and fight `npc` until the person leaves. Each fight's replay is written.

    `you` is the boxer by default, and `opponent` the same as you. A pupil's file may stand for the
    opponent or for `npc`. Without a `seed`, the NPC makes other choices every time.
    """
    check_seed(seed)
    if is_pupil_file(you) and opponent is None:
        you, opponent = None, you
    opponent, policy = seated(opponent, load_npc(npc))
    if home := policy.home:
        you, opponent = you or home, opponent or home
    check_window(size, "`feintlab bout -o replay.json` lets two NPCs fight without one")
    fight = book(
        you or "boxer",
        opponent,
        rules=rules,
        base=policy.own_rules,
        character=character,
        moves=moves,
    )
    inputs = (*fight.inputs, *policy.inputs)
    writer = ReplayWriter(Path(output or DEFAULT_REPLAY), force, inputs, is_default=output is None)
    host = Challenge(fight, policy, writer, seed)
    open_game(host, fight.fighters, host.own, "feintlab play", size)
    return host.fights


class Challenge:
    """The host of `play`."""

    def __init__(
        self, fight: BookedFight, npc: LoadedNpc, writer: ReplayWriter, seed: int | None
    ) -> None:
        self._sides, self._writer = fight.fighters, writer
        own, self._rules = for_a_person(fight.fighters[0].moves, fight.rules)
        self._seed = int(np.random.default_rng().integers(2**31)) if seed is None else seed
        other, self._opponent, _ = npc.contender(fight.booking, 1)
        self.own = own.model_copy(update={"name": YOU})
        name = other.name if npc.home else f"{other.name} ({npc.name})"
        self._other = other.model_copy(update={"name": name})
        self.fights: list[PlayedFight] = []
        keymap = Keymap.of(own)
        if unbound := len(own.attacks) + len(own.defences) - sum(map(len, keymap)):
            log.info("%s has more moves than there are keys; %d are left out", own.name, unbound)

    def welcome(self) -> Card:
        lines = [
            "The keys on the right attack, and those on the left defend.",
            "To feint, start an attack and cancel it early: with Space, or with any other move.",
            "Your opponent sees you a reaction time late, and never sees your keys.",
        ]
        if self._rules.combo_length > 1:
            lines.append("After a hit, a different attack skips its wind-up.")
        return Card(
            "FEINTLAB", f"You, in red, against {self._other.name}", lines + _stops(self.own)
        )

    def begin(self) -> Match:
        rng, person = np.random.default_rng([self._seed, len(self.fights)]), Person()
        agents = person, self._opponent
        return Match(LiveBout((self.own, self._other), self._rules, agents, (rng, rng)), person)

    def finish(self, match: Match) -> tuple[Card, Replay]:
        finished = match.bout.result is not None
        replay = with_cast(match.bout.replay(self._seed), self._sides)
        fight = PlayedFight(replay, self._writer.keep(replay), habits(replay, 0), finished)
        self.fights.append(fight)
        title, colour = verdict(replay.result)
        detail = f"by {replay.result.by}. The replay is in {fight.path.name}"
        return Card(title, detail, fight.habits, colour=colour), replay


def _stops(fighter: Fighter) -> list[str]:
    """Which defences stop an attack at each level."""
    by_level = {
        level: [spoken(d.name) for d in fighter.defences if level in d.levels] for level in LEVELS
    }
    return [
        f"To stop a blow to the {at}: {', '.join(ways)}." for at, ways in by_level.items() if ways
    ]
