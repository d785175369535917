"""A user's own weapon or shield, in any units and along any axis."""

from pathlib import Path
from typing import Any

import numpy as np

from feintlab.animation import formats
from feintlab.animation.errors import AnimationError
from feintlab.animation.formats.damage import require_finite
from feintlab.animation.formats.limits import Limit
from feintlab.animation.kinematics import world_matrices
from feintlab.animation.mesh import Mesh, rigid
from feintlab.animation.props import PropKind
from feintlab.animation.weapons import shape
from feintlab.animation.weapons.models import STEEL, PropModel, faceted

_BARE_SUFFIXES = (".obj", ".stl", ".ply")  # read without their materials
MESH_SUFFIXES = (".glb", ".gltf", ".fbx", *_BARE_SUFFIXES)

_LIGHTER = "export the prop alone, with a lighter mesh"
_BYTES = Limit(64 << 20, "bytes", _LIGHTER)
_TRIANGLES = Limit(200_000, "triangles", _LIGHTER)
_METRES_PER_UNIT = (1.0, 0.01, 0.001, 100.0)  # The last is metres that were declared as cm.
_SIZES_M = {"weapon": (0.25, 1.0, 3.0), "shield": (0.25, 0.6, 1.6)}  # least, usual, most


def read_model(path: Path, kind: PropKind) -> PropModel:
    """It keeps its size if that is a likely one in metres, centimetres or millimetres.

    Raises OSError, or AnimationError without the path.
    """
    _BYTES.check(path.stat().st_size)
    if not path.is_file():
        raise AnimationError("it is not a file")
    meshes = _bare(path) if path.suffix.lower() in _BARE_SUFFIXES else _with_materials(path)
    if not (meshes := [mesh for mesh in meshes if len(mesh.triangles)]):
        raise AnimationError("it has no triangles; export the prop's mesh")
    points = shape.scattered(meshes)
    frame = shape.weapon_frame(points) if kind == "weapon" else shape.shield_frame(points)
    to_grip = np.linalg.inv(frame)
    size = PropModel(path.stem, kind, tuple(rigid(mesh, 0, to_grip) for mesh in meshes)).length_m
    least, usual, most = _SIZES_M[kind]
    scale = next((s for s in _METRES_PER_UNIT if least <= s * size <= most), usual / size)
    to_grip[:3] *= scale
    return PropModel(path.stem, kind, tuple(rigid(mesh, 0, to_grip) for mesh in meshes))


def _with_materials(path: Path) -> list[Mesh]:
    found = formats.read(path)
    _TRIANGLES.check(sum(len(mesh.triangles) for mesh in found.meshes))
    if found.has_skin and found.skeleton.is_joint.sum() > 10:
        raise AnimationError("it is a whole character; give that as --character")
    world = world_matrices(found.skeleton, found.skeleton.rest)
    return [rigid(mesh, 0, world[mesh.bones[0]] @ mesh.inverse_binds[0]) for mesh in found.meshes]


def _bare(path: Path) -> list[Mesh]:
    import trimesh  # Slow to import, and most fighters are unarmed.

    suffix = path.suffix.lower()[1:]
    try:
        with path.open("rb") as file:
            mesh: Any = trimesh.load(file, suffix, force="mesh", process=False, skip_materials=True)
        positions, triangles = np.array(mesh.vertices), np.array(mesh.faces)
        corners = positions[triangles]
    except OSError:
        raise
    except Exception as error:  # Its readers raise whatever the damage leads to.
        raise AnimationError(f"it is not a sound {suffix.upper()} file; export it again") from error
    _TRIANGLES.check(len(triangles))
    require_finite("the mesh", corners)
    return [faceted(path.stem, positions, triangles, STEEL)] if len(triangles) else []
