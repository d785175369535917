"""Gamepads, by pyglet's controller API. Sticks and triggers count as buttons."""

import logging
from collections.abc import Callable
from typing import Any

PAD = "Pad "  # before a button's name, where it stands among keys
_BUTTONS = {
    "a": "A",
    "b": "B",
    "x": "X",
    "y": "Y",
    "leftshoulder": "LB",
    "rightshoulder": "RB",
    "lefttrigger": "LT",
    "righttrigger": "RT",
    "leftstick": "LS",
    "rightstick": "RS",
    "back": "Back",
    "start": "Start",
}
_WAYS = {"Left": (-1, 0), "Right": (1, 0), "Up": (0, 1), "Down": (0, -1)}
BUTTONS = (*_BUTTONS.values(), *_WAYS)
_PRESSED, _RELEASED = 0.55, 0.4  # They differ, so that a trembling stick does not chatter.

log = logging.getLogger(__name__)


class Gamepads:
    """All that are plugged in, now or later, as one. The left stick doubles the d-pad.

    `changed` is given a button's name, after PAD, and whether it is down.
    """

    def __init__(self, changed: Callable[[str, bool], None], unplugged: Callable[[], None]) -> None:
        import pyglet.input

        self._changed, self._unplugged = changed, unplugged
        self._down: set[tuple[Any, str, str]] = set()  # by controller, part and button
        self._open: list[Any] = []
        try:
            self._manager = pyglet.input.ControllerManager()
        except OSError as error:  # A container has no /dev/input.
            log.debug("no gamepads: %s", error)
            return
        self._manager.push_handlers(on_connect=self._connect, on_disconnect=self._disconnect)
        for controller in self._manager.get_controllers():
            self._connect(controller)

    def close(self) -> None:
        while self._open:
            self._open.pop().close()

    def on_button_press(self, controller: Any, button: str) -> None:
        self._set(controller, "button", _BUTTONS.get(button), 1)

    def on_button_release(self, controller: Any, button: str) -> None:
        self._set(controller, "button", _BUTTONS.get(button), 0)

    def on_trigger_motion(self, controller: Any, trigger: str, value: float) -> None:
        self._set(controller, "trigger", _BUTTONS.get(trigger), value)

    def on_dpad_motion(self, controller: Any, vector: Any) -> None:
        self._lean(controller, "dpad", vector)

    def on_stick_motion(self, controller: Any, stick: str, vector: Any) -> None:
        if stick == "leftstick":
            self._lean(controller, stick, vector)

    def _connect(self, controller: Any) -> None:
        from pyglet.input import DeviceException

        try:
            controller.open()
        except DeviceException as error:
            log.warning("cannot use the gamepad %s: %s", controller.name, error)
            return
        controller.push_handlers(self)
        self._open.append(controller)

    def _disconnect(self, controller: Any) -> None:
        if controller in self._open:
            self._open.remove(controller)
            controller.remove_handlers(self)
            for source in [source for source in self._down if source[0] is controller]:
                self._set(*source, 0)
            self._unplugged()

    def _lean(self, controller: Any, part: str, vector: Any) -> None:
        for button, (right, up) in _WAYS.items():
            self._set(controller, part, button, right * vector.x + up * vector.y)

    def _set(self, controller: Any, part: str, button: str | None, amount: float) -> None:
        if button is None:
            return
        source, was_down = (controller, part, button), self._is_down(button)
        if amount > _PRESSED:
            self._down.add(source)
        elif amount < _RELEASED:
            self._down.discard(source)
        if self._is_down(button) != was_down:
            self._changed(PAD + button, not was_down)

    def _is_down(self, button: str) -> bool:
        return any(name == button for _, _, name in self._down)
