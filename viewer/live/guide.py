"""The guided round: one thing to try at a time, against a partner who sets each up."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from feintlab.strategy.bouts.agent import Agent
from feintlab.strategy.bouts.events import spoken
from feintlab.strategy.bouts.runner import LiveBout
from feintlab.strategy.fight.moves import Attack, Defence, Fighter
from feintlab.strategy.fight.rules import Rules
from feintlab.strategy.fight.sight import View, other_place_mm
from feintlab.strategy.fight.state import NO_MOVE
from feintlab.strategy.npc.person import Person
from feintlab.viewer.colours import GOLD, GREEN, INK, MUTED, WHITE
from feintlab.viewer.live.bindings import FEINT, THROW, Control
from feintlab.viewer.overlay.canvas import Canvas

PRAISE_TICKS = 40
_ATTACK_EVERY_TICKS = 110
_ROUND_TICKS, _HEALTH = 36_000, 10_000.0
_WIDTH, _TOP, PANEL_HEIGHT = 760, 88, 66


class Task(NamedTuple):
    """`words` has a `{}` for the key of `control`. Meanwhile the partner keeps making `feed`."""

    control: Control
    words: str
    is_done: Callable[[LiveBout, int], bool]  # by anything since that tick
    feed: Attack | Defence | None = None


class Partner(Agent):
    """It holds a guard, or walks into reach and throws an attack now and then."""

    feed: Attack | Defence | None = None
    next_tick = 0

    def act(self, view: View) -> int:
        inputs, corner = self.corner.inputs, self.corner
        if not isinstance(self.feed, Attack):
            return inputs[self.feed.name] if self.feed else NO_MOVE
        attack = inputs[self.feed.name]
        if view.tick < self.next_tick or not corner.may_start(view, attack):
            return NO_MOVE
        if view.own.place_mm + other_place_mm(view) > corner.moves[attack].reach_mm:
            step = max(corner.fighter.steps, key=lambda step: step.advance_m)
            self.next_tick = view.tick + step.total_ticks + corner.rules.beat_ticks
            return inputs[step.name]
        self.next_tick = view.tick + _ATTACK_EVERY_TICKS
        return attack


class Guide:
    """Nobody is hurt much, and no clock runs out. The person is side 0 of `bout`."""

    def __init__(
        self, fighters: tuple[Fighter, Fighter], rules: Rules, controls: Sequence[Control]
    ) -> None:
        own, other = (fighter.model_copy(update={"health": _HEALTH}) for fighter in fighters)
        other = other.model_copy(update={"name": "partner"})
        rules = rules.model_copy(update={"round_ticks": _ROUND_TICKS, "rounds": 1})
        self.person, self._partner = Person(), Partner()
        self.bout = LiveBout((own, other), rules, (self.person, self._partner))
        self._tasks = list(_tasks({c.name: c for c in controls if c.is_action}, other))
        self._at = self._since_tick = 0
        self._done_tick: int | None = None

    @property
    def task(self) -> Task | None:
        """None once the round is over."""
        is_over = self._at == len(self._tasks) or self.bout.result
        return None if is_over else self._tasks[self._at]

    def watch(self) -> None:
        """Call it after each tick of the bout."""
        task, tick = self.task, self.bout.tick
        if task and self._done_tick is None:
            self._partner.feed = task.feed
            if task.is_done(self.bout, self._since_tick):
                self._done_tick, self._partner.feed = tick, None
        elif self._done_tick is not None and tick >= self._done_tick + PRAISE_TICKS:
            self._at, self._since_tick, self._done_tick = self._at + 1, tick, None
            self._partner.next_tick = tick + _ATTACK_EVERY_TICKS

    def draw(self, canvas: Canvas, on_gamepad: bool) -> None:
        if (task := self.task) is None:
            return
        middle, is_done = canvas.width / 2, self._done_tick is not None
        words = "Good!" if is_done else task.words.replace("{}", task.control.cap(on_gamepad), 1)
        skip = "Start" if on_gamepad else "Enter"
        note = f"{self._at + 1} of {len(self._tasks)}.  {skip} skips to the fight"
        canvas.box(middle - _WIDTH / 2, _TOP, _WIDTH, PANEL_HEIGHT, INK, 0.85)
        canvas.box(middle - _WIDTH / 2, _TOP, _WIDTH, 3, GREEN if is_done else GOLD)
        colour = GREEN if is_done else WHITE
        canvas.text(words, middle, _TOP + 26, 20, colour, align=0.5, style="bold", room=_WIDTH - 16)
        canvas.text(note, middle, _TOP + 52, 13, MUTED, align=0.5)


def _tasks(actions: dict[str, Control], partner: Fighter) -> Iterator[Task]:
    """Those that these two fighters have the moves for."""
    if walk := actions.get("forward"):
        yield Task(
            walk, "Hold {} to walk in. An attack's name dims when it is too far.", _made(walk)
        )
    if quick := actions.get("quick"):
        yield Task(quick, "Get close, and land a quick blow with {}.", _landed(quick))
    slowest_first = sorted(partner.attacks, key=lambda attack: -attack.startup_ticks)
    for name, words in (
        ("guard_high", "Hold {} to guard your head."),
        ("guard_low", "Hold {} to guard your body."),
    ):
        guard = actions.get(name)
        levels = getattr(guard.moves[0], "levels", ()) if guard else ()
        feed = next((a for a in slowest_first if a.sort == "strike" and a.level in levels), None)
        if guard and feed:
            yield Task(guard, words, _stopped(guard), feed)
    guards = [defence for defence in partner.defences if defence.held]
    for name, words in (
        ("low", "Their guard is high. Go under it with {}."),
        ("heavy", "Their guard is low. Go over it with {}."),
        (THROW, "No guard stops a throw. Walk right up, and press {}."),
    ):
        if blow := actions.get(name):
            levels = {move.level for move in blow.moves if isinstance(move, Attack)}
            open_guard = next(
                (g for g in guards if name == THROW or levels.isdisjoint(g.levels)), None
            )
            plain = f"Get close, and land a {spoken(blow.moves[0].name)} with {{}}."
            yield Task(blow, words if open_guard else plain, _landed(blow), open_guard)
    if feint := actions.get(FEINT):
        yield Task(feint, "Feint with {}: alone, or to pull a slow blow back.", _feinted)


def _made(control: Control) -> Callable[[LiveBout, int], bool]:
    return lambda bout, since: any(
        press.side == 0 and press.tick >= since and press.move == control.moves[0].name
        for press in bout.recorder.inputs[-4:]
    )


def _landed(control: Control) -> Callable[[LiveBout, int], bool]:
    names = {move.name for move in control.moves}
    return lambda bout, since: any(
        (blow.attacker, blow.outcome) == (0, "hit") and blow.tick >= since and blow.move in names
        for blow in bout.recorder.contacts[-2:]
    )


def _stopped(control: Control) -> Callable[[LiveBout, int], bool]:
    return lambda bout, since: any(
        blow.attacker == 1 and blow.tick >= since and blow.defence == control.moves[0].name
        for blow in bout.recorder.contacts[-2:]
    )


def _feinted(bout: LiveBout, since: int) -> bool:
    spans = bout.recorder.moves[-2:]
    return any((s.side, s.kind) == (0, "feint") and s.end_tick >= since for s in spans)
