"""The built-in NPCs, by the names that users give them."""

from importlib import import_module

from feintlab.strategy.npc.contender import NpcKind

_MODULES = [  # Each has an NPCS of its own.
    "plan_follower",
    "reactive",
]
NPCS: dict[str, NpcKind] = {
    name: kind
    for module in _MODULES
    for name, kind in import_module(f"{__package__}.{module}").NPCS.items()
}
