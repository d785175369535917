"""The soldiers and citizens of 0 A.D., by Wildfire Games (https://www.wildfiregames.com/), under
CC BY-SA 3.0 (https://creativecommons.org/licenses/by-sa/3.0/).

The game ships its clips compiled, as PSA files. A frame is every bone's place and quaternion in the
model's left-handed space, in the order of the skeleton's XML. So is a PMD mesh's rest pose.
"""

import struct
from pathlib import Path, PurePosixPath
from zipfile import ZipFile

import numpy as np
from defusedxml import ElementTree

from benchmarks.finder.games.bones import clip_of, local_poses, skeleton_of
from benchmarks.finder.games.packages import from_debian
from feintlab.animation.character import Character
from feintlab.animation.pose import Pose

_ARCHIVE = "usr/share/games/0ad/mods/public/public.zip"
_TO_RIGHT_HANDED = np.array([1, 1, -1, -1, -1, 1, 1])
_METRES = 0.45


def fetch(downloads: Path) -> ZipFile:
    return ZipFile(from_debian("0ad-data", f"./{_ARCHIVE}", downloads) / _ARCHIVE)


def read(source: ZipFile, name: str) -> Character:
    figure = ElementTree.fromstring(source.read("art/skeletons/biped.xml"))[0]
    bones = list(figure.iter("bone"))
    above = {child: number for number, bone in enumerate(bones) for child in bone}
    parents = [above.get(bone, -1) for bone in bones]
    mesh = source.read("art/meshes/skeletal/new/m_naked.dae.cached.pmd")
    rest = _poses(mesh, _after_faces(mesh) + 4, 1, parents)[0]

    data = source.read(f"art/animation/biped/{name}.dae.cached.psa")
    header = 16 + struct.unpack_from("<I", data, 12)[0]
    frame_ms, _, frames = struct.unpack_from("<fII", data, header)
    keys = _poses(data, header + 12, frames, parents)
    clip = clip_of(PurePosixPath(name).name, keys, np.arange(frames) * frame_ms / 1000)
    skeleton = skeleton_of([bone.get("name") for bone in bones], parents, rest)
    return Character(clip.name, skeleton, clips=(clip,))


def _after_faces(mesh: bytes) -> int:
    vertices, uv_sets = struct.unpack_from("<II", mesh, 12)
    faces_at = 20 + vertices * (44 + 8 * uv_sets)
    return faces_at + 4 + 6 * struct.unpack_from("<I", mesh, faces_at)[0]


def _poses(data: bytes, start: int, frames: int, parents: list[int]) -> Pose:
    numbers = np.frombuffer(data, "<f4", frames * len(parents) * 7, start)
    places, turns = np.split(numbers.reshape(frames, -1, 7) * _TO_RIGHT_HANDED, [3], axis=-1)
    return local_poses(places * _METRES, turns, parents)
