"""The game's window. Each frame takes the keys, then plays the ticks that are due, then draws."""

import time
from contextlib import closing
from typing import Any

from feintlab.viewer.live.game import LiveGame
from feintlab.viewer.player import DEFAULT_SIZE, ShowPlayer
from feintlab.viewer.window import FRAME_S, opened, run

_CAPS = {
    "SPACE": "Space",
    "ESCAPE": "Esc",
    "RETURN": "Enter",
    "ENTER": "Enter",
    "NUM_ENTER": "Enter",
}


def play(game: LiveGame, title: str, size: tuple[int, int] | None) -> None:
    """Return when the person leaves. However that comes about, the fight in hand is finished."""
    with closing(game), opened(size or DEFAULT_SIZE, title) as (window, renderer):
        events = _Events(game)  # pyglet keeps only a weak reference.
        window.push_handlers(events)
        last_s = time.perf_counter()
        while game.screen != "closed":
            window.switch_to()
            window.dispatch_events()
            now_s = time.perf_counter()
            game.advance(now_s - last_s)
            last_s = now_s
            if min(pixels := window.get_framebuffer_size()) > 0:
                renderer.present(game.shot(pixels))
                window.flip()
            if window.caption != (caption := f"{title}: {game.screen}"):
                window.set_caption(caption)
            if game.watching:
                window.set_caption(f"{title}: replay")
                run(window, renderer, ShowPlayer([game.watching], pixels))
                game.watching = None
            time.sleep(max(now_s + FRAME_S - time.perf_counter(), 0))


class _Events:
    def __init__(self, game: LiveGame) -> None:
        from pyglet.window import key

        self._game = game
        self._key: Any = key

    def on_key_press(self, symbol: int, modifiers: int) -> bool:
        name = self._key.symbol_string(symbol)
        cap = _CAPS.get(name, name.removeprefix("NUM").removeprefix("_"))
        self._game.press(cap, bool(modifiers & self._key.MOD_SHIFT))
        return True

    def on_deactivate(self) -> None:
        self._game.pause()

    def on_close(self) -> bool:
        self._game.close()
        return True
