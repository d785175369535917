"""Accessors as arrays: strided, normalised, sparse, or with no data at all."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from feintlab.animation.arrays import Floats, Ints
from feintlab.animation.formats import limits
from feintlab.animation.formats.damage import damaged
from feintlab.animation.formats.gltf.container import Gltf, Json, pick, whole

COMPONENTS = {
    code: np.dtype(kind)
    for code, kind in {
        5120: "i1",
        5121: "u1",
        5122: "<i2",
        5123: "<u2",
        5125: "<u4",
        5126: "<f4",
    }.items()
}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}


class Accessors:
    """Every array is (count, width). None may be written to."""

    def __init__(self, gltf: Gltf, budget: limits.Budget) -> None:
        self.gltf, self.budget = gltf, budget
        self._floats: dict[int, Floats] = {}

    def floats(self, index: int) -> Floats:
        if index not in self._floats:
            self._floats[index] = as_floats(self.stored(index), self.gltf.item("accessors", index))
        return self._floats[index]

    def integers(self, index: int) -> Ints:
        return self.stored(index).astype(int)

    def stored(self, index: int) -> NDArray[Any]:
        """In the file's own component type."""
        accessor = self.gltf.item("accessors", index)
        kind = COMPONENTS[accessor["componentType"]]
        shape = (whole(accessor, "count"), WIDTHS[accessor["type"]])
        if "bufferView" in accessor:
            values = self._in_view(accessor, shape, kind)
        else:
            values = np.broadcast_to(np.zeros(1, kind), shape)
        self.budget.spend(limits.UNPACKED_BYTES, 8 * values.size)
        if "sparse" in accessor:
            sparse = accessor["sparse"]
            count, places = whole(sparse, "count"), sparse["indices"]
            rows = self._in_view(places, (count, 1), COMPONENTS[places["componentType"]])
            values = values.copy()
            values[rows[:, 0]] = self._in_view(sparse["values"], (count, shape[1]), kind)
        return values

    def _in_view(self, place: Json, shape: tuple[int, int], kind: np.dtype[Any]) -> NDArray[Any]:
        data = pick(self.gltf.views, place["bufferView"], "bufferViews")
        size = shape[1] * kind.itemsize
        stride = whole(self.gltf.json["bufferViews"][place["bufferView"]], "byteStride", 0) or size
        start = whole(place, "byteOffset", 0)
        if stride < size or start + stride * (shape[0] - 1) + size > len(data):
            raise damaged("an accessor claims more data than there is")
        return np.ndarray(shape, kind, data, start, (stride, kind.itemsize))


def as_floats(values: NDArray[Any], accessor: Json) -> Floats:
    if accessor.get("normalized") and values.dtype.kind != "f":
        return np.maximum(values / np.iinfo(values.dtype).max, -1.0)
    return values.astype(float)
