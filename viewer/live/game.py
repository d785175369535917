"""A run of fights, and what the keys do at each moment of it. It knows nothing of any window."""

from typing import Literal, NamedTuple, Protocol

from feintlab.strategy.bouts.replay import Replay
from feintlab.strategy.bouts.runner import LiveBout
from feintlab.strategy.fight.sight import read_view
from feintlab.strategy.npc.person import Person
from feintlab.strategy.npc.pupil.agent import Pupil
from feintlab.strategy.record import TICKS_PER_SECOND
from feintlab.viewer.bout.impacts import force
from feintlab.viewer.bout.show import BoutShow
from feintlab.viewer.colours import CYAN, GOLD, SLATE, VIOLET, WHITE, Colour
from feintlab.viewer.live.cards import Card, draw_card
from feintlab.viewer.live.keys import FEINT_KEY, ORDER_KEY, Keymap, bar_height, draw_keys
from feintlab.viewer.live.rehearsal import rehearse
from feintlab.viewer.live.scene import LiveScene
from feintlab.viewer.overlay.canvas import Canvas, Size
from feintlab.viewer.overlay.scoreboard import MARGIN, draw_banner
from feintlab.viewer.performer import Performer
from feintlab.viewer.scene.shot import Shot

Screen = Literal["welcome", "get ready", "fighting", "paused", "ending", "result", "closed"]

LONGEST_STEP_S = 0.1  # A slower frame slows the fight down, rather than hiding some of it.
READY_TICKS, FIGHT_CALL_TICKS, ENDING_TICKS = 70, 25, 150
HIT_STOP_TICKS = (2, 6)  # for a touch, and more for a knockdown
KEY_LIGHT_TICKS = 9
PAUSE_CARD = Card("PAUSED", "Leaving ends the fight as it stands.")


class Match(NamedTuple):
    """The person is side 0. Orders go to `trainee`, if there is one."""

    bout: LiveBout
    person: Person
    trainee: Pupil | None = None


class Host(Protocol):
    """Sets each fight up, with the same moves every time, and keeps what comes of it."""

    def welcome(self) -> Card: ...

    def begin(self) -> Match: ...

    def finish(self, match: Match) -> tuple[Card, Replay]:
        """Called once for each fight that has started, even one that is left unfinished."""


class LiveGame:
    """`watching` is set when the person asks for the replay, for the window to take and play."""

    def __init__(self, host: Host, performers: tuple[Performer, Performer]) -> None:
        self._host, self._performers = host, performers
        _warm_up(host.begin())
        self.match = host.begin()
        self._aims = rehearse(self.match.bout.fighters, performers)
        self.scene = LiveScene(self.match.bout, performers, self._aims)
        self.keymap = Keymap.of(self.match.bout.fighters[0])
        self.screen: Screen = "welcome"
        self.watching: BoutShow | None = None
        self._card = host.welcome()
        self._replay: Replay | None = None
        self._clock = self._screen_from = self._stopped_ticks = 0
        self._owed_ticks = 0.0
        self._pressed: dict[str, int] = {}

    def press(self, key: str, shift: bool = False) -> None:
        """`key` is as on its cap: `J`, `1`, `Space`, `Enter`, `Esc`."""
        self._pressed[key] = self._clock
        if key == "Esc" and self.screen in ("fighting", "get ready"):
            self.pause()
        elif self.screen == "fighting":
            self._fight_with(key, shift)
        elif self.screen == "ending":
            if key in ("Enter", "Esc"):
                self._show("result")
        elif key == "Esc":
            self.close()
        elif key == "Enter" and self.screen != "get ready":
            if self.screen == "result":
                self.match = self._host.begin()
                self.scene = LiveScene(self.match.bout, self._performers, self._aims)
            self._show("fighting" if self.match.bout.tick else "get ready")
        elif key == "V" and self.screen == "result" and self._replay:
            self.watching = BoutShow(self._replay, self._performers)

    def pause(self) -> None:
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
        canvas, footer = Canvas(size), bar_height(self.keymap)
        shot = self.scene.shot(canvas, footer)
        draw_keys(canvas, self.keymap, self._lights(), self.match.trainee is not None)
        age_s = (self._clock - self._screen_from) / TICKS_PER_SECOND
        if self.screen == "welcome":
            draw_card(canvas, self._card, [("Enter", "fight"), ("Esc", "quit")], age_s, footer)
        elif self.screen == "paused":
            draw_card(canvas, PAUSE_CARD, [("Enter", "go on"), ("Esc", "leave")], age_s, footer)
        elif self.screen == "result":
            choices = [("Enter", "fight again"), ("V", "view the replay"), ("Esc", "quit")]
            draw_card(canvas, self._card, choices, age_s, footer)
        else:
            self._draw_banner(canvas)
            self._draw_order(canvas)
        return shot

    def _show(self, screen: Screen) -> None:
        self.screen, self._screen_from = screen, self._clock

    def _fight_with(self, key: str, shift: bool) -> None:
        bout, person, pupil = self.match
        move = self.keymap.move(key)
        if move and shift and pupil:
            self._pressed[ORDER_KEY] = self._clock
            pupil.order(move, bout.tick)
        elif move:
            person.press(move)
        elif key == FEINT_KEY:
            person.pull_back()

    def _tick(self) -> None:
        bout, age_ticks = self.match.bout, self._clock - self._screen_from
        if self.screen in ("fighting", "ending", "result"):
            known = len(bout.recorder.contacts)
            bout.advance()
            for blow in bout.recorder.contacts[known:]:
                if blow.outcome == "hit":
                    self._stopped_ticks = round(HIT_STOP_TICKS[0] + HIT_STOP_TICKS[1] * force(blow))
        self.scene.advance()
        if self.screen == "get ready" and age_ticks >= READY_TICKS:
            self._show("fighting")
        elif self.screen == "fighting" and bout.result:
            self._show("ending")
            self._card, self._replay = self._host.finish(self.match)
        elif self.screen == "ending" and age_ticks >= ENDING_TICKS:
            self._show("result")

    def _lights(self) -> dict[str, Colour]:
        """Keys just pressed, the feint key while it would work, and keys that would combo."""
        bout, lights = self.match.bout, {}
        view, corner = read_view(bout.batch.views[0, 0].item()), bout.batch.corners[0]
        if self.screen == "fighting" and view.tick < view.own.ready_tick and view.own.move >= 0:
            if view.tick < view.own.commit_tick:
                lights[FEINT_KEY] = VIOLET
            elif view.tick >= view.own.link_tick:
                for key, name in self.keymap.attacks.items():
                    if corner.may_start(view, corner.inputs[name]):
                        lights[key] = GOLD
        fresh = (key for key, at in self._pressed.items() if self._clock - at < KEY_LIGHT_TICKS)
        return lights | dict.fromkeys(fresh, WHITE)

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
