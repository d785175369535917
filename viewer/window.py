"""The window: it passes keys and mouse to a player, and draws whatever that shows."""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, Any

from feintlab.viewer.display import open_window
from feintlab.viewer.player import ShowPlayer

if TYPE_CHECKING:
    from feintlab.viewer.gl.renderer import Renderer

SMALLEST_SIZE = (320, 200)
FRAME_S = 1 / 120
IDLE_S = 0.015
REPEATING_KEYS = ("LEFT", "RIGHT", "UP", "DOWN")
REPEAT_AFTER_S, REPEAT_EVERY_S = 0.4, 0.05


@contextmanager
def opened(size: tuple[int, int], title: str) -> Iterator[tuple[Any, "Renderer"]]:
    """A pyglet window, and the renderer that draws into it."""
    with closing(open_window(size, title)) as window:
        from feintlab.viewer.gl.renderer import Renderer, is_software

        window.set_minimum_size(*SMALLEST_SIZE)
        yield window, Renderer(smooth=not is_software())


def play(player: ShowPlayer) -> None:
    """Open a window of the player's size, and return when the user closes it."""
    with opened(player.size, "feintlab") as (window, renderer):
        run(window, renderer, player)


def run(window: Any, renderer: "Renderer", player: ShowPlayer) -> None:
    """Play in a window that is already open, until the user leaves."""
    events = _PlayerEvents(window, player)
    window.push_handlers(events)
    last_s = time.perf_counter()
    while not events.closed:
        now_s = time.perf_counter()
        moving = player.playing
        player.advance(now_s - last_s)
        last_s = now_s
        window.switch_to()
        window.dispatch_events()
        events.repeat_held_key()
        player.size = window.get_framebuffer_size()
        if (moving or events.stale) and min(player.size) > 0:
            events.stale = False
            renderer.present(player.shot())
            window.flip()
        time.sleep(max(now_s + (FRAME_S if moving else IDLE_S) - time.perf_counter(), 0))
    window.remove_handlers(events)


class _PlayerEvents:
    """pyglet's handlers. Its mouse positions run up from the bottom left."""

    def __init__(self, window: Any, player: ShowPlayer) -> None:
        from pyglet.window import key

        self._window, self._player, self._key = window, player, key
        self._held: tuple[str, bool] | None = None
        self._repeat_at_s = 0.0
        self.closed = False
        self.stale = True

    def repeat_held_key(self) -> None:
        if self._held and time.perf_counter() >= self._repeat_at_s:
            self._press(*self._held, wait_s=REPEAT_EVERY_S)

    def on_key_press(self, symbol: int, modifiers: int) -> bool:
        name, shift = self._key.symbol_string(symbol), bool(modifiers & self._key.MOD_SHIFT)
        if name == "ESCAPE" and self._player.helping:
            name = "H"
        self.closed = self.closed or name in ("ESCAPE", "Q")
        self._held = (name, shift) if name in REPEATING_KEYS else None
        self._press(name, shift, wait_s=REPEAT_AFTER_S)
        return True

    def on_key_release(self, symbol: int, modifiers: int) -> None:
        self._held = None

    def on_deactivate(self) -> None:
        self._held = None

    def on_mouse_press(self, x: int, y: int, button: int, modifiers: int) -> None:
        self._player.click(*self._pixel(x, y))
        self.stale = True

    def on_mouse_drag(self, x: int, y: int, dx: int, dy: int, buttons: int, modifiers: int) -> None:
        (x0, y0), (x1, y1) = self._pixel(x - dx, y - dy), self._pixel(x, y)
        self._player.drag(x1, x1 - x0, y1 - y0)
        self.stale = True

    def on_mouse_release(self, x: int, y: int, button: int, modifiers: int) -> None:
        self._player.release()
        self.stale = True

    def on_mouse_scroll(self, x: int, y: int, scroll_x: float, scroll_y: float) -> None:
        self._player.scroll(*self._pixel(x, y), scroll_y)
        self.stale = True

    def on_resize(self, width: int, height: int) -> None:
        self.stale = True

    def on_expose(self) -> None:
        self.stale = True

    def on_close(self) -> None:
        self.closed = True

    def _press(self, name: str, shift: bool, wait_s: float) -> None:
        self._player.press(name, shift)
        self._repeat_at_s = time.perf_counter() + wait_s
        self.stale = True

    def _pixel(self, x: float, y: float) -> tuple[float, float]:
        width, height = self._window.get_size()
        return x / width * self._player.size[0], (1 - y / height) * self._player.size[1]
