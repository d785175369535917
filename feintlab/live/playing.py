"""`play`: a person against an NPC, by keyboard or gamepad."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from feintlab.errors import InputError, check_seed
from feintlab.fighters.loading import LoadedFighter, is_from_clips
from feintlab.fights.bouts import with_cast
from feintlab.fights.npcs import LoadedNpc, PolicySpec, load_npc, seated
from feintlab.fights.pupil_file import is_pupil_file
from feintlab.live.arcade import YOU, ReplayWriter, check_window, open_game, verdict
from feintlab.live.keys_file import keys_path, load_controls
from feintlab.solutions.booking import BookedFight, book
from feintlab.strategy.bouts.events import spoken
from feintlab.strategy.bouts.habits import habits
from feintlab.strategy.bouts.replay import Replay
from feintlab.strategy.bouts.runner import LiveBout
from feintlab.strategy.coaching.coach import CoachNote, coach
from feintlab.strategy.fight.moves import LEVELS as HEIGHTS
from feintlab.strategy.fight.moves import Fighter
from feintlab.strategy.fight.rules import Rules
from feintlab.strategy.npc.person import Person, for_a_person
from feintlab.strategy.reactive.levels import LEVELS, RING, SOLVED
from feintlab.viewer.live.cards import Card
from feintlab.viewer.live.game import Match, Review
from feintlab.viewing.odds import odds_tables

DEFAULT_REPLAY = Path("fight.json")
PLANS = "plans"  # the built-in rules that are not the ring's
_IN_THE_RING = (
    "Walk and guard with the left hand, by holding. Attack with the right.",
    "Each attack's button takes the blow that reaches. Press it again for the next.",
    "A feint draws the guard one way, and opens the other.",
    "No guard stops a throw. To break one, press the throw from behind your guard.",
    "Your opponent sees you a reaction time late, and never sees your keys.",
)
_FIRST_FIGHT = (
    "This fight has to be solved first, which takes a few minutes and is done only once. "
    f"Ctrl-C stops it, and `--rules {PLANS}` needs no such wait"
)

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class PlayedFight:
    """The person is side A. A fight that they left is not `finished`."""

    replay: Replay
    path: Path
    habits: tuple[str, ...]
    finished: bool
    coach: tuple[CoachNote, ...] = ()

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
            "coach": [note.model_dump() for note in self.coach],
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
    keys: str | Path | None = None,
    force: bool = False,
) -> list[PlayedFight]:
    """Open a window and fight `npc` until the person leaves. Each fight's replay is written.

    `you` is the boxer by default, and `opponent` the same as you. A pupil's file may stand for the
    opponent or for `npc`. Without a `seed`, the NPC makes other choices every time.

    Fighters made from clips meet under the ring's rules, and under those `easy`, `normal` and
    `hard` are the reactive levels. `keys` is a file of the person's own keys and buttons.
    """
    check_seed(seed)
    if is_pupil_file(you) and opponent is None:
        you, opponent = None, you
    opponent, policy = seated(opponent, load_npc(npc))
    if home := policy.home:
        you, opponent = you or home, opponent or home
    check_window(size, "`feintlab bout -o replay.json` lets two NPCs fight without one")
    keys_file, you = keys_path(keys), you or "boxer"
    are_clips = is_from_clips(you) and is_from_clips(opponent or you)
    booked = partial(book, you, opponent, rules=rules, character=character, moves=moves)
    fight = booked(base=policy.own_rules or (RING if are_clips else None))
    controls = load_controls(fight.fighters[0].moves, keys_file)
    inputs = (*fight.inputs, *policy.inputs, *filter(None, [keys_file]))
    writer = ReplayWriter(Path(output or DEFAULT_REPLAY), force, inputs, is_default=output is None)
    try:
        host = Challenge(fight, _at_its_level(policy, fight.rules), writer, seed)
    except InputError as error:
        if rules is not None or _at_its_level(policy, fight.rules) is policy:
            raise
        log.warning("%s\nSo this fight is under the rules `%s`", error, PLANS)
        fight = booked(rules=PLANS)
        host = Challenge(fight, policy, writer, seed)
        controls = load_controls(host.own, keys_file)
    open_game(host, fight.fighters, host.own, controls, "feintlab play", size)
    return host.fights


def _at_its_level(npc: LoadedNpc, rules: Rules) -> LoadedNpc:
    """Under rules that the reactive NPC can play, `easy`, `normal` and `hard` are its levels."""
    level = f"{SOLVED}-{npc.name}"
    return load_npc(level) if level in LEVELS and _suits_reactive(rules) else npc


def _suits_reactive(rules: Rules) -> bool:
    return rules.beat_ticks > 1 and rules.feints_cancel


class Challenge:
    """The host of `play`."""

    def __init__(
        self, fight: BookedFight, npc: LoadedNpc, writer: ReplayWriter, seed: int | None
    ) -> None:
        self._sides, self._writer = fight.fighters, writer
        own, self._rules = for_a_person(fight.fighters[0].moves, fight.rules)
        self._seed = int(np.random.default_rng().integers(2**31)) if seed is None else seed
        if npc.name in LEVELS and not fight.stored_reactive:
            log.info(_FIRST_FIGHT)
        other, self._opponent, _ = npc.contender(fight.booking, 1)
        self.own = own.model_copy(update={"name": YOU})
        self._npc, self._solution = npc.name, None
        if npc.name in LEVELS:
            self._solution = fight.reactive
        elif _suits_reactive(fight.rules):
            with suppress(InputError):  # It is too large to solve, so there is no coach.
                self._solution = fight.stored_reactive
        name = other.name if npc.home else f"{other.name} ({npc.name.removeprefix(f'{SOLVED}-')})"
        self._other = other.model_copy(update={"name": name})
        self.fights: list[PlayedFight] = []
        if self._solution:  # The first coaching is slow, and would stall the knockout.
            self._coach(self.begin().bout.replay(0))

    def welcome(self) -> Card:
        detail = f"You, in red, against {self._other.name}"
        if self.own.steps:
            return Card("FEINTLAB", detail, _IN_THE_RING)
        lines = [
            "The keys on the right attack, and those on the left defend.",
            "To feint, start an attack and cancel it early, by the feint or by any other move.",
            "Your opponent sees you a reaction time late, and never sees your keys.",
        ]
        if self._rules.combo_length > 1:
            lines.append("After a hit, a different attack skips its wind-up.")
        return Card("FEINTLAB", detail, lines + _stops(self.own))

    def begin(self) -> Match:
        rng, person = np.random.default_rng([self._seed, len(self.fights)]), Person()
        agents = person, self._opponent
        return Match(LiveBout((self.own, self._other), self._rules, agents, (rng, rng)), person)

    def finish(self, match: Match) -> tuple[Card, Review]:
        finished = match.bout.result is not None
        replay = with_cast(match.bout.replay(self._seed), self._sides, (YOU, self._npc))
        path = self._writer.keep(replay)
        notes = self._coach(replay)
        fight = PlayedFight(replay, path, habits(replay, 0), finished, notes)
        self.fights.append(fight)
        title, colour = verdict(replay.result)
        detail = f"by {replay.result.by}. The replay is in {path.name}"
        lines = fight.habits[:1] if notes else fight.habits
        card = Card(title, detail, lines, colour=colour, notes=notes)
        return card, Review(replay, odds_tables(replay, self._solution), notes)

    def _coach(self, replay: Replay) -> tuple[CoachNote, ...]:
        return coach(replay, 0, partial(self._solution.costs, side=0)) if self._solution else ()


def _stops(fighter: Fighter) -> list[str]:
    """Which defences stop an attack at each level."""
    by_level = {
        level: [spoken(d.name) for d in fighter.defences if level in d.levels] for level in HEIGHTS
    }
    return [
        f"To stop a blow to the {at}: {', '.join(ways)}." for at, ways in by_level.items() if ways
    ]
