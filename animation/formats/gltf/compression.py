"""Draco meshes and meshopt buffer views. Both decoders are native, so sizes are checked first."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from feintlab.animation.arrays import unit
from feintlab.animation.formats import limits
from feintlab.animation.formats.damage import damaged

DRACO = "KHR_draco_mesh_compression"
MESHOPT = ("EXT_meshopt_compression", "KHR_meshopt_compression")
_STRIDES = {
    ("TRIANGLES", "NONE"): (2, 4),
    ("INDICES", "NONE"): (2, 4),
    ("ATTRIBUTES", "NONE"): range(4, 257, 4),
    ("ATTRIBUTES", "EXPONENTIAL"): range(4, 257, 4),
    ("ATTRIBUTES", "OCTAHEDRAL"): (4, 8),
    ("ATTRIBUTES", "COLOR"): (4, 8),
    ("ATTRIBUTES", "QUATERNION"): (8,),
}


def meshopt_view(
    data: bytes, count: int, stride: int, mode: str, filter_name: str, budget: limits.Budget
) -> bytes:
    import meshopt

    if stride not in _STRIDES.get((mode, filter_name), ()) or (mode == "TRIANGLES" and count % 3):
        raise damaged("a meshopt view has an impossible layout")
    budget.spend(limits.UNPACKED_BYTES, count * stride)
    octahedral = filter_name == "OCTAHEDRAL"
    try:
        rows = meshopt.decode_gltf_buffer(
            data, count, stride, mode, None if octahedral else filter_name
        )
    except (RuntimeError, ValueError) as error:
        raise damaged("its meshopt data does not unpack") from error
    return (_unit_vectors(rows.view(f"<i{stride // 4}")) if octahedral else rows).tobytes()


def _unit_vectors(rows: NDArray[Any]) -> NDArray[Any]:
    """Undo the octahedral filter. The library's result on ARM is too rough to be valid glTF."""
    xy = rows[:, :2].astype(float)
    z = rows[:, 2:3] - np.abs(xy).sum(axis=1, keepdims=True)
    xy += np.where(xy >= 0, 1, -1) * np.minimum(z, 0)
    vectors = np.round(unit(np.hstack([xy, z])) * np.iinfo(rows.dtype).max)
    return np.hstack([vectors, rows[:, 3:]]).astype(rows.dtype)


def draco_mesh(data: bytes) -> tuple[dict[int, NDArray[Any]], NDArray[Any]]:
    """The attributes by their Draco id, and the corners of the triangles."""
    import DracoPy

    try:
        mesh = DracoPy.decode(data)
        attributes = {entry["unique_id"]: np.asarray(entry["data"]) for entry in mesh.attributes}
        return attributes, np.asarray(mesh.faces, int).ravel()
    except Exception as error:  # its own kinds derive from nothing narrower
        raise damaged("its Draco mesh does not unpack") from error
