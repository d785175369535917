"""The window: on pyglet's event loop, it passes input to an activity and draws what that shows."""

import time
from contextlib import ExitStack, closing
from typing import TYPE_CHECKING, Any

from feintlab.signals import signals_deferred
from feintlab.viewer.activity import Activity, Key
from feintlab.viewer.display import open_window
from feintlab.viewer.gamepad import Gamepads
from feintlab.viewer.player import ShowPlayer
from feintlab.viewer.quitting import before_cocoa_quits
from feintlab.viewer.watching import Watching

if TYPE_CHECKING:
    from feintlab.viewer.gl.renderer import Renderer

SMALLEST_SIZE = (320, 200)
FRAME_S = 1 / 120
IDLE_S = 0.015
INPUT_S = 0.002  # Left free after even the slowest frame: macOS hands over one event at a time.
REPEAT_AFTER_S, REPEAT_EVERY_S = 0.4, 0.05


def play(player: ShowPlayer) -> None:
    """Open a window of the player's size, and return when the user closes it."""
    run(Watching(player))


def run(activity: Activity) -> None:
    """Open a window of the activity's size, and return when the user leaves.

    The activity is closed first, be it by its own keys, the close button, Cmd-Q, Ctrl-C, a kill or
    an error. A signal then has its usual effect.
    """
    with closing(open_window(activity.size, activity.title)) as window:
        from feintlab.viewer.gl.renderer import Renderer, is_software

        window.set_minimum_size(*SMALLEST_SIZE)
        renderer = Renderer(smooth=not is_software())
        with (
            signals_deferred() as signals,
            closing(_Loop(window, renderer, activity, signals)) as loop,
            before_cocoa_quits(loop.close),
        ):
            loop.run()


class _Loop:
    """Frames, and the activities that are open: the last has the window, as the others' guest."""

    def __init__(
        self, window: Any, renderer: "Renderer", activity: Activity, signals: list[int]
    ) -> None:
        import pyglet.app

        self._app, self._clock = pyglet.app, pyglet.clock.get_default()
        self._window, self._renderer, self._signals = window, renderer, signals
        self._activities = [activity]
        self._input = _Input(window, activity)
        self._last_s = time.perf_counter()
        self._error: Exception | None = None

    def run(self) -> None:
        self._window.push_handlers(self._input, on_draw=self._draw)
        self._clock.schedule_once(self._frame, 0)
        try:
            with closing(Gamepads(self._input.work_button, self._input.on_deactivate)):
                self._app.run(None)
        finally:
            self._clock.unschedule(self._frame)
            self._window.pop_handlers()
        if self._error:
            raise self._error

    def close(self) -> None:
        """Guests first. One that fails to save does not keep the others from saving."""
        activities, self._activities = self._activities, []
        with ExitStack() as closings:
            for activity in activities:
                closings.callback(activity.close)

    def _frame(self, _: float) -> None:
        started_s = time.perf_counter()
        try:
            self._hand_over()
            if self._activities[0].done or self._input.closed or self._signals:
                self._app.exit()
                return
            moving = self._step(started_s - self._last_s)
        except Exception as error:  # On some Macs this is called from C, which would swallow it.
            self._error = error
            self._app.exit()
            return
        self._last_s = started_s
        left_s = started_s + (FRAME_S if moving else IDLE_S) - time.perf_counter()
        self._clock.update_time()  # It would count the delay from the start of this frame.
        self._clock.schedule_once(self._frame, max(left_s, INPUT_S))

    def _hand_over(self) -> None:
        if guest := self._activities[-1].guest:
            self._activities.append(guest)
        elif self._activities[-1].done and len(self._activities) > 1:
            self._activities.pop().close()
            self._activities[-1].guest = None
        self._input.direct_to(self._activities[-1])

    def _step(self, elapsed_s: float) -> bool:
        activity, size = self._activities[-1], self._window.get_framebuffer_size()
        if is_visible := min(size) > 0:
            activity.size, activity.density = size, self._window.scale
        self._input.repeat_held_key()
        moving = activity.advance(elapsed_s)
        if (moving or self._input.stale) and is_visible:
            self._input.stale = False
            self._window.draw(elapsed_s)
        if self._window.caption != activity.title:
            self._window.set_caption(activity.title)
        return moving

    def _draw(self) -> None:
        """Windows also calls this by itself, while the window is dragged."""
        self._renderer.present(self._activities[-1].shot())


class _Input:
    """pyglet's handlers. Its mouse positions run up from the bottom left."""

    def __init__(self, window: Any, activity: Activity) -> None:
        from pyglet.window import key

        self._window, self._activity, self._keys = window, activity, key
        self._held: Key | None = None
        self._repeat_at_s = 0.0
        self.closed = False
        self.stale = True

    def direct_to(self, activity: Activity) -> None:
        if activity is not self._activity:
            self._activity, self._held, self.stale = activity, None, True

    def repeat_held_key(self) -> None:
        if self._held and time.perf_counter() >= self._repeat_at_s:
            self._press(self._held, wait_s=REPEAT_EVERY_S)

    def work_button(self, name: str, is_down: bool) -> None:
        (self._activity.press if is_down else self._activity.lift)(Key(name))
        self.stale = True

    def on_key_press(self, symbol: int | None, modifiers: int) -> bool:
        """macOS gives None for a key that pyglet has no name for."""
        if symbol is not None:
            key = self._key(symbol, modifiers)
            self._held = key if key.name in self._activity.repeating_keys else None
            self._press(key, wait_s=REPEAT_AFTER_S)
        return True  # Or pyglet would close the window on Esc.

    def on_key_release(self, symbol: int | None, modifiers: int) -> None:
        self._held = None
        if symbol is not None:
            self._activity.lift(self._key(symbol, modifiers))
            self.stale = True

    def on_text(self, text: str) -> None:
        self._activity.write(text)

    def on_mouse_motion(self, x: int, y: int, dx: int, dy: int) -> None:
        self._activity.hover(*self._pixel(x, y))

    def on_deactivate(self) -> None:
        self._held, self.stale = None, True
        self._activity.lose_focus()

    def on_mouse_press(self, x: int, y: int, button: int, modifiers: int) -> None:
        self._activity.click(*self._pixel(x, y))
        self.stale = True

    def on_mouse_drag(self, x: int, y: int, dx: int, dy: int, buttons: int, modifiers: int) -> None:
        (x0, y0), (x1, y1) = self._pixel(x - dx, y - dy), self._pixel(x, y)
        self._activity.drag(x1, y1, x1 - x0, y1 - y0)
        self.stale = True

    def on_mouse_release(self, x: int, y: int, button: int, modifiers: int) -> None:
        self._activity.release()
        self.stale = True

    def on_mouse_scroll(self, x: int, y: int, scroll_x: float, scroll_y: float) -> None:
        self._activity.scroll(*self._pixel(x, y), scroll_y)
        self.stale = True

    def on_resize(self, width: int, height: int) -> None:
        self.stale = True

    def on_expose(self) -> None:
        self.stale = True

    def on_close(self) -> bool:
        self.closed = True
        return True

    def _key(self, symbol: int, modifiers: int) -> Key:
        keys = self._keys
        shift, control = bool(modifiers & keys.MOD_SHIFT), bool(modifiers & keys.MOD_ACCEL)
        return Key(keys.symbol_string(symbol), shift, control)

    def _press(self, key: Key, wait_s: float) -> None:
        self._activity.press(key)
        self._repeat_at_s = time.perf_counter() + wait_s
        self.stale = True

    def _pixel(self, x: float, y: float) -> tuple[float, float]:
        width, height = self._window.get_size()
        return x / width * self._activity.size[0], (1 - y / height) * self._activity.size[1]
