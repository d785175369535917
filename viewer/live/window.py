"""The game in the window."""

from feintlab.viewer import window
from feintlab.viewer.activity import Activity, Key
from feintlab.viewer.live.bindings import NAMED_KEYS
from feintlab.viewer.live.game import LiveGame
from feintlab.viewer.overlay.canvas import Size
from feintlab.viewer.player import DEFAULT_SIZE
from feintlab.viewer.scene.shot import Shot
from feintlab.viewer.watching import Watching

_CAPS = NAMED_KEYS | {"ESCAPE": "Esc", "RETURN": "Enter", "ENTER": "Enter", "NUM_ENTER": "Enter"}


def play(game: LiveGame, title: str, size: Size | None) -> None:
    """Return when the person leaves. However that comes about, the fight in hand is finished."""
    window.run(Playing(game, title, size or DEFAULT_SIZE))


class Playing(Activity):
    def __init__(self, game: LiveGame, name: str, size: Size) -> None:
        self._game, self._name, self.title, self.size = game, name, name, size

    def advance(self, elapsed_s: float) -> bool:
        game = self._game
        game.advance(elapsed_s)
        self.title, self.done = f"{self._name}: {game.screen}", game.screen == "closed"
        if game.watching:
            game.watching.size = self.size
            self.guest = Watching(game.watching, f"{self._name}: replay")
            game.watching = None
        return True

    def shot(self) -> Shot:
        return self._game.shot(self.size)

    def press(self, key: Key) -> None:
        self._game.press(_cap(key), key.shift)

    def lift(self, key: Key) -> None:
        self._game.lift(_cap(key))

    def lose_focus(self) -> None:
        self._game.lose_focus()

    def close(self) -> None:
        self._game.close()


def _cap(key: Key) -> str:
    return _CAPS.get(key.name, key.name.removeprefix("NUM").removeprefix("_"))
