"""The finished boxer."""

from dataclasses import replace

from animation.character import Character
from animation.humanoid import find_body
from animation.mirror import mirrored
from assets.boxer.model.assembly import build_meshes
from assets.boxer.moves import MOVES
from assets.boxer.posing import animate
from assets.boxer.rig import SKELETON


def build_boxer() -> Character:
    """The skinned body with every move, first orthodox and then southpaw."""
    boxer = Character("boxer", SKELETON, build_meshes())
    body = find_body(boxer)
    orthodox = [animate(move) for move in MOVES]
    southpaw = [replace(mirrored(body, clip), name=f"{clip.name}_southpaw") for clip in orthodox]
    return replace(boxer, clips=(*orthodox, *southpaw))
