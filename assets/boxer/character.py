"""The finished boxer."""

from dataclasses import replace

from feintlab.animation.character import Character
from feintlab.animation.humanoid import find_body
from feintlab.animation.motion.mirror import mirrored
from feintlab.assets.boxer.model.assembly import build_meshes
from feintlab.assets.boxer.moves import MOVES
from feintlab.assets.boxer.posing import animate
from feintlab.assets.boxer.rig import SKELETON


def build_boxer() -> Character:
    """The skinned body with every move, first orthodox and then southpaw."""
    boxer = Character("boxer", SKELETON, build_meshes())
    body = find_body(boxer)
    orthodox = [animate(move) for move in MOVES]
    southpaw = [replace(mirrored(body, clip), name=f"{clip.name}_southpaw") for clip in orthodox]
    return replace(boxer, clips=(*orthodox, *southpaw))
