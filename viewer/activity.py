"""What a window shows and passes its input to. Nothing here needs a window, or pyglet."""

from abc import ABC, abstractmethod
from typing import NamedTuple

from feintlab.viewer.overlay.canvas import Size
from feintlab.viewer.scene.shot import Shot


class Key(NamedTuple):
    """`name` is pyglet's, such as `A`, `_1` or `ESCAPE`. `control` is Cmd on a Mac.

    A gamepad's buttons are keys too, such as `Pad A`.
    """

    name: str
    shift: bool = False
    control: bool = False


class Activity(ABC):
    """Subclasses override the input that they want. Positions are pixels from the top left.

    The window keeps `size` and the screen's `density` up to date, and draws again after any key,
    click or drag. While `guest` is set, that activity has the window until it is `done`.
    """

    title: str
    size: Size
    density = 1.0
    done = False
    guest: "Activity | None" = None
    repeating_keys: tuple[str, ...] = ()

    @abstractmethod
    def advance(self, elapsed_s: float) -> bool:
        """Let time pass, and say whether the picture may have changed."""

    @abstractmethod
    def shot(self) -> Shot: ...

    def press(self, key: Key) -> None:
        return

    def lift(self, key: Key) -> None:
        return

    def write(self, text: str) -> None:
        return

    def hover(self, x: float, y: float) -> None:
        return

    def click(self, x: float, y: float) -> None:
        return

    def drag(self, x: float, y: float, right: float, down: float) -> None:
        return

    def release(self) -> None:
        return

    def scroll(self, x: float, y: float, clicks: float) -> None:
        return

    def lose_focus(self) -> None:
        return

    def close(self) -> None:
        """Save what would be lost. Called once, between frames, however the activity ends."""
        return
