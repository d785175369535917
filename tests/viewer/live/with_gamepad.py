"""`feintlab`, with a gamepad that is worked from standard input: lines such as `leftx 32767`.

The controller is pyglet's own, on a device that exists only here. `unplug` disconnects it.
"""

import queue
import sys
import threading

import pyglet.input
from pyglet.input import base
from pyglet.input.controller import Relation

from feintlab.cli import main

BUTTONS = (
    "a",
    "b",
    "x",
    "y",
    "back",
    "start",
    "leftshoulder",
    "rightshoulder",
    "dpleft",
    "dpright",
)
AXES = {"leftx": -32768, "lefty": -32768, "lefttrigger": 0, "righttrigger": 0}  # the least of each


class Device(base.Device):
    def __init__(self):
        super().__init__(None, "simulated")
        self.parts = {name: base.Button(name) for name in BUTTONS}
        self.parts |= {name: base.AbsoluteAxis(name, low, 32767) for name, low in AXES.items()}

    def get_controls(self):
        return list(self.parts.values())


class Manager(base.ControllerManager):
    def __init__(self):
        mapping = {name: Relation("button", at) for at, name in enumerate(BUTTONS)}
        mapping |= {name: Relation("axis", at) for at, name in enumerate(AXES)}
        self.controller = base.Controller(Device(), mapping | {"name": "simulated"})

    def get_controllers(self):
        return [self.controller]

    def obey(self, line):
        if line.strip() == "unplug":
            self.dispatch_event("on_disconnect", self.controller)
        else:
            part, value = line.split()
            self.controller.device.parts[part].value = int(value)


def from_standard_input():
    manager, lines = Manager(), queue.SimpleQueue()
    threading.Thread(target=lambda: [*map(lines.put, sys.stdin)], daemon=True).start()

    def poll(_):
        while not lines.empty():
            manager.obey(lines.get())

    pyglet.clock.schedule_interval(poll, 0.01)
    return manager


if __name__ == "__main__":
    pyglet.input.ControllerManager = from_standard_input
    main()
