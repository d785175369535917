"""A player in the window."""

from feintlab.viewer.activity import Activity, Key
from feintlab.viewer.gamepad import PAD
from feintlab.viewer.player import ShowPlayer
from feintlab.viewer.scene.shot import Shot

_BUTTONS = {
    "A": "SPACE",
    "B": "ESCAPE",
    "Back": "ESCAPE",
    "X": "N",
    "Y": "S",
    "Left": "LEFT",
    "Right": "RIGHT",
}


class Watching(Activity):
    repeating_keys = ("LEFT", "RIGHT", "UP", "DOWN")

    def __init__(self, player: ShowPlayer, title: str = "feintlab") -> None:
        self._player, self.title, self.size = player, title, player.size

    def advance(self, elapsed_s: float) -> bool:
        moving, self._player.size = self._player.playing, self.size
        self._player.advance(elapsed_s)
        return moving

    def shot(self) -> Shot:
        return self._player.shot()

    def press(self, key: Key) -> None:
        key = (
            key._replace(name=_BUTTONS.get(key.name.removeprefix(PAD), ""))
            if key.name.startswith(PAD)
            else key
        )
        if key.name == "ESCAPE" and self._player.helping:
            self._player.helping = False
        elif key.name in ("ESCAPE", "Q"):
            self.done = True
        else:
            self._player.press(key.name, key.shift)

    def click(self, x: float, y: float) -> None:
        self._player.click(x, y)

    def drag(self, x: float, y: float, right: float, down: float) -> None:
        self._player.drag(x, right, down)

    def release(self) -> None:
        self._player.release()

    def scroll(self, x: float, y: float, clicks: float) -> None:
        self._player.scroll(x, y, clicks)
