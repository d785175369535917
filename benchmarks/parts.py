"""The parts of the results page. Each is a module whose `results()` yields paragraphs and tables.

To add one, list it here and put its command on the page.
"""

import sys
from contextlib import redirect_stdout
from importlib import import_module

from benchmarks.timing import machine

# In the page's order, with roughly the seconds that each takes on two cores.
PARTS = {
    "fights.worth": 25,
    "fights.policies": 20,
    "fights.win": 100,
    "fights.tables": 30,
    "fights.learners": 45,
    "fights.ring": 180,
    "fights.levels": 60,
    "fights.challenge": 130,
    "fights.tabular": 70,
    "fights.neural": 80,
    "studies.paper": 25,
    "studies.josie": 5,
    "studies.ratings": 10,
    "clips.strikes": 20,
    "clips.unseen": 120,
    "clips.feints": 60,
    "clips.exports": 50,
    "clips.staging": 240,
    "clips.weapons": 120,
    "speed.pipeline": 75,
    "speed.cores": 140,
    "speed.reading": 10,
    "speed.kinematics": 5,
    "speed.solver": 65,
    "speed.large": 30,
    "speed.reactive": 70,
    "speed.studies": 20,
    "speed.batched": 10,
    "speed.drawing": 25,
    "speed.workbench": 10,
}
SLOW = {"fights.tabular", "fights.neural", "clips.unseen", "speed.large"}
WINDOWED = {"speed.drawing", "speed.workbench"}


def room_of(name: str) -> str:
    return name.partition(".")[0]


def is_timing(name: str) -> bool:
    return room_of(name) == "speed"


def chosen(names: list[str], with_slow: bool) -> list[str]:
    """The parts that these names of parts and rooms stand for. No names stand for every room."""
    rooms = set(map(room_of, PARTS))
    for name in set(names) - rooms - set(PARTS):
        raise KeyError(name)
    return [
        part
        for part in PARTS
        if part in names or (room_of(part) in (names or rooms) and (with_slow or part not in SLOW))
    ]


def text_of(name: str) -> str:
    with redirect_stdout(sys.stderr):
        blocks = list(import_module(f"benchmarks.{name}").results())
    return "\n\n".join([*blocks, machine()] if is_timing(name) else blocks)


if __name__ == "__main__":
    print(text_of(sys.argv[1]))
