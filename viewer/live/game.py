"""A run of fights, and what the keys do at each moment of it. It knows nothing of any window."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, Protocol

from feintlab.strategy.bouts.replay import Replay
from feintlab.strategy.bouts.runner import LiveBout
from feintlab.strategy.coaching.coach import CoachNote
from feintlab.strategy.npc.person import Person
from feintlab.strategy.npc.pupil.agent import Pupil
from feintlab.strategy.record import TICKS_PER_SECOND
from feintlab.viewer.bout.impacts import force
from feintlab.viewer.bout.minds import Tables
from feintlab.viewer.bout.notes import moment_s
from feintlab.viewer.bout.show import BoutShow
from feintlab.viewer.colours import CYAN, GOLD, SLATE, WHITE
from feintlab.viewer.gamepad import PAD
from feintlab.viewer.live.bindings import ORDER_KEY, Control, default_controls
from feintlab.viewer.live.cards import Card, draw_card
from feintlab.viewer.live.guide import PANEL_HEIGHT, Guide
from feintlab.viewer.live.hands import Hands
from feintlab.viewer.live.keys import ShownKey, bar_height, draw_keys
from feintlab.viewer.live.rehearsal import rehearse
from feintlab.viewer.live.scene import LiveScene
from feintlab.viewer.overlay.canvas import Canvas, Size
from feintlab.viewer.overlay.scoreboard import MARGIN, draw_banner
from feintlab.viewer.performer import Performer
from feintlab.viewer.player import ShowPlayer
from feintlab.viewer.scene.shot import Shot

Screen = Literal[
    "welcome", "guided", "get ready", "fighting", "paused", "ending", "result", "closed"
]

LONGEST_STEP_S = 0.1  # A slower frame slows the fight down, rather than hiding some of it.
READY_TICKS, FIGHT_CALL_TICKS, ENDING_TICKS = 70, 25, 150
HIT_STOP_TICKS = (2, 6)  # for a touch, and more for a knockdown
PAUSE_CARD = Card("PAUSED", "Leaving ends the fight as it stands.")
BUTTONS = {"Enter": "Start", "Esc": "Back", "V": "Y", "G": "X"}  # for the keys of the menus


class Match(NamedTuple):
    """The person is side 0. Orders go to `trainee`, if there is one."""

    bout: LiveBout
    person: Person
    trainee: Pupil | None = None


class Review(NamedTuple):
    """A fight to watch again. See `BoutShow`."""

    replay: Replay
    tables: Tables = (None, None)
    notes: Sequence[CoachNote] = ()


class Host(Protocol):
    """Sets each fight up, with the same moves every time, and keeps what comes of it."""

    def welcome(self) -> Card: ...

    def begin(self) -> Match: ...

    def finish(self, match: Match) -> tuple[Card, Review]:
        """Called once for each fight that has started, even one that is left unfinished."""


class LiveGame:
    """`watching` is set when the person asks for the replay, for the window to take and play.

    A fighter that can walk has a guided round. It comes first while the person `is_novice`.
    """

    def __init__(
        self,
        host: Host,
        performers: tuple[Performer, Performer],
        controls: Sequence[Control] | None = None,
        is_novice: bool = False,
    ) -> None:
        self._host, self._performers = host, performers
        _warm_up(host.begin())
        match = host.begin()
        self._controls = controls or default_controls(match.bout.fighters[0])
        self._aims = rehearse(match.bout.fighters, performers)
        self._down: list[str] = []
        self._begin(match)
        self._has_guide, self.is_novice = all(f.steps for f in match.bout.fighters), is_novice
        self.guide: Guide | None = None
        self.screen: Screen = "welcome"
        self.watching: ShowPlayer | None = None
        self._card = host.welcome()
        self._review: Review | None = None
        self._clock = self._screen_from = self._stopped_ticks = 0
        self._owed_ticks = 0.0
        self._on_gamepad = False

    def press(self, key: str, shift: bool = False) -> None:
        """`key` is as on its cap: `J`, `1`, `Space`, `Enter`, `Esc`, `Pad A`."""
        self._on_gamepad = key.startswith(PAD)
        self._down.append(key)
        if self.screen in ("fighting", "guided") and (control := self._hands.control(key)):
            self._fight_with(control, key, shift)
        else:
            self._hands.hold(key)
            menu_keys = {PAD + button: menu_key for menu_key, button in BUTTONS.items()}
            is_pause = key == f"{PAD}Start" and self.screen in ("fighting", "get ready")
            self._choose("Esc" if is_pause else menu_keys.get(key, key))

    def lift(self, key: str) -> None:
        self._down = [down for down in self._down if down != key]
        self._hands.lift(key)

    def lose_focus(self) -> None:
        """The window will not hear of keys that come up."""
        for key in self._down:
            self.lift(key)
        if self.screen in ("fighting", "get ready"):
            self._show("paused")

    def close(self) -> None:
        is_fighting = self.screen in ("fighting", "paused") and self.match.bout.tick
        self._show("closed")
        if is_fighting:
            self._host.finish(self.match)

    def advance(self, elapsed_s: float) -> None:
        self._owed_ticks += min(elapsed_s, LONGEST_STEP_S) * TICKS_PER_SECOND
        while self._owed_ticks >= 1:
            self._owed_ticks -= 1
            self._clock += 1
            if self._stopped_ticks:
                self._stopped_ticks -= 1
            elif self.screen not in ("paused", "closed"):
                self._tick()

    def shot(self, size: Size) -> Shot:
        canvas, keys = Canvas(size), self._shown_keys()
        shot = self.scene.shot(canvas, bar_height(keys), PANEL_HEIGHT * bool(self.guide))
        draw_keys(canvas, keys)
        if choices := self._choices():
            age_s = (self._clock - self._screen_from) / TICKS_PER_SECOND
            card = PAUSE_CARD if self.screen == "paused" else self._card
            caps = [(self._menu_cap(key), what) for key, what in choices.items()]
            draw_card(canvas, card, caps, age_s, bar_height(keys))
        elif self.guide:
            self.guide.draw(canvas, self._on_gamepad)
        else:
            self._draw_banner(canvas)
            self._draw_order(canvas)
        return shot

    def _choices(self) -> dict[str, str]:
        """The keys of this screen's card, if it has one."""
        guided = {"G": "guided round"} if self._has_guide and not self.is_novice else {}
        match self.screen:
            case "welcome":
                start = "guided round" if self._has_guide and self.is_novice else "fight"
                return {"Enter": start, **guided, "Esc": "quit"}
            case "paused":
                return {"Enter": "go on", "Esc": "leave"}
            case "result":
                return {"Enter": "fight again", "V": "view the replay", "Esc": "quit"}
        return {}

    def _menu_cap(self, key: str) -> str:
        return BUTTONS[key] if self._on_gamepad else key

    def _choose(self, key: str) -> None:
        match self.screen, key:
            case "fighting" | "get ready", "Esc":
                self._show("paused")
            case "ending", "Enter" | "Esc":
                self._show("result")
            case _, "Esc":
                self.close()
            case "welcome", "Enter" | "G" if self._has_guide and (self.is_novice or key == "G"):
                bout = self.match.bout
                self.guide = Guide(bout.fighters, bout.rules, self._controls)
                self._begin(Match(self.guide.bout, self.guide.person))
                self._show("guided")
            case "guided" | "result", "Enter":
                self._next_fight()
            case "welcome" | "paused", "Enter":
                self._show("fighting" if self.match.bout.tick else "get ready")
            case "result", _ if self._review:
                self._watch(self._review, key)

    def _watch(self, review: Review, key: str) -> None:
        """V plays the replay, and the number of a coach's note opens it at that note's moment."""
        notes = {str(number): note for number, note in enumerate(review.notes, 1)}
        if key == "V" or key in notes:
            show = BoutShow(review.replay, self._performers, review.tables, review.notes)
            self.watching = ShowPlayer([show])
            self.lose_focus()
            if key in notes:
                self.watching.seek(moment_s(notes[key]))

    def _begin(self, match: Match) -> None:
        self.match, self._hands = match, Hands(self._controls, match.bout, match.person)
        self.scene = LiveScene(match.bout, self._performers, self._aims)
        for key in self._down:
            self._hands.hold(key)

    def _next_fight(self) -> None:
        self.guide, self.is_novice = None, self.is_novice and not self.guide
        self._begin(self._host.begin())
        self._show("get ready")

    def _show(self, screen: Screen) -> None:
        self.screen, self._screen_from = screen, self._clock

    def _fight_with(self, control: Control, key: str, shift: bool) -> None:
        bout, _, pupil = self.match
        if shift and pupil and control.moves:
            pupil.order(control.moves[0].name, bout.tick)
        else:
            self._hands.press(key)

    def _tick(self) -> None:
        bout, age_ticks = self.match.bout, self._clock - self._screen_from
        if self.screen in ("guided", "fighting", "ending", "result"):
            known = len(bout.recorder.contacts)
            bout.advance()
            for blow in bout.recorder.contacts[known:]:
                if blow.outcome == "hit":
                    self._stopped_ticks = round(HIT_STOP_TICKS[0] + HIT_STOP_TICKS[1] * force(blow))
        self.scene.advance()
        if self.guide:
            self.guide.watch()
            if self.guide.task is None:
                self._next_fight()
        elif self.screen == "get ready" and age_ticks >= READY_TICKS:
            self._show("fighting")
        elif self.screen == "fighting" and bout.result:
            self._show("ending")
            self._card, self._review = self._host.finish(self.match)
        elif self.screen == "ending" and age_ticks >= ENDING_TICKS:
            self._show("result")

    def _shown_keys(self) -> list[ShownKey]:
        task = self.guide.task if self.guide else None
        keys = self._hands.shown(self._on_gamepad, task.control if task else None)
        if self.match.trainee:
            keys.append(ShownKey("left", ORDER_KEY, "+ key: order"))
        pause = "Start" if self._on_gamepad and not self.guide else self._menu_cap("Esc")
        return [*keys, ShownKey("middle", pause, "quit" if self.guide else "pause")]

    def _draw_banner(self, canvas: Canvas) -> None:
        bout = self.match.bout
        if self.screen == "ending":
            age_ticks = self._clock - self._screen_from
            if (alpha := min((age_ticks - ENDING_TICKS / 3) / 10, 1)) > 0:
                draw_banner(canvas, self._card.title, "", self._card.colour, alpha)
        elif self.screen == "get ready" or bout.phase == "break":
            draw_banner(canvas, f"ROUND {len(bout.rounds) + 1}", "", WHITE, 1.0)
        elif bout.phase == "bell":
            draw_banner(canvas, "TIME", "", WHITE, 1.0)
        elif (left_ticks := bout.round_start_tick + FIGHT_CALL_TICKS - bout.tick) > 0:
            draw_banner(canvas, "FIGHT", "", GOLD, min(left_ticks / 10, 1))

    def _draw_order(self, canvas: Canvas) -> None:
        """The order that the pupil is taking in, and how much of its reaction time has passed."""
        bout, _, pupil = self.match
        if pupil and pupil.ordered and self.screen == "fighting":
            right, width = canvas.width - MARGIN, 190
            heard = min(1 - (pupil.obey_tick - bout.tick) / pupil.reaction_ticks, 1)
            order = f"“{pupil.ordered.upper()}!”"
            canvas.text(order, right, 112, 28, CYAN, align=1, style="shout", outlined=True)
            canvas.box(right - width, 134, width, 7, SLATE)
            canvas.box(right - width * heard, 134, width * heard, 7, CYAN)


def _warm_up(match: Match) -> None:
    """Compile the fight's kernels on a match that is thrown away, and not during the real one."""
    match.person.press(match.bout.fighters[0].attacks[0].name)
    match.bout.advance()
