"""Adding data to a glTF document, and joining it all into a GLB."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from feintlab.animation.formats.gltf import container
from feintlab.animation.formats.gltf.accessors import COMPONENTS, WIDTHS
from feintlab.animation.formats.gltf.container import Json

VERTEX_DATA, INDEX_DATA = 34962, 34963
_CODES = {kind: code for code, kind in COMPONENTS.items()}
_TYPES = {width: name for name, width in WIDTHS.items()}


class Packer:
    """Owns `document`. `views` holds the bytes of each of its buffer views."""

    def __init__(self, document: Json, views: list[bytes]) -> None:
        self.document = document
        self._views = [bytearray(view) for view in views]
        self._known: dict[tuple[object, ...], int] = {}
        self._common_view: int | None = None

    def add(self, kind: str, entry: Json) -> int:
        self.document.setdefault(kind, []).append(entry)
        return len(self.document[kind]) - 1

    def view(self, data: bytes, target: int | None = None) -> int:
        self._views.append(bytearray(data))
        return self.add("bufferViews", {"target": target} if target else {})

    def accessor(
        self,
        values: NDArray[Any],
        target: int | None = None,
        bounds: bool = False,
        normalized: bool = False,
    ) -> int:
        """For (count, width) values. Equal data is stored once."""
        values = values.astype("<f4") if values.dtype.kind == "f" else values
        data = values.tobytes()
        key = (data, values.dtype, values.shape, target, bounds, normalized)
        if key not in self._known:
            alone = target or values.shape[1] == 16  # a view may hold only one kind of data
            entry: Json = (
                {"bufferView": self.view(data, target)} if alone else self._in_common(data)
            )
            entry |= {
                "componentType": _CODES[values.dtype],
                "count": len(values),
                "type": _TYPES[values.shape[1]],
            }
            if bounds:
                entry |= {"min": values.min(axis=0).tolist(), "max": values.max(axis=0).tolist()}
            if normalized:
                entry["normalized"] = True
            self._known[key] = self.add("accessors", entry)
        return self._known[key]

    def glb(self) -> bytes:
        binary = bytearray()
        for entry, data in zip(self.document.get("bufferViews", []), self._views, strict=True):
            entry.update(buffer=0, byteOffset=len(binary), byteLength=len(data))
            binary += data + bytes(-len(data) % 4)
        self.document["buffers"] = [{"byteLength": len(binary)}] if binary else []
        filled = {
            key: value for key, value in self.document.items() if value != [] or key == "extras"
        }
        return container.glb(filled, bytes(binary))

    def _in_common(self, data: bytes) -> Json:
        if self._common_view is None:
            self._common_view = self.view(b"")
        view = self._views[self._common_view]
        place = {"bufferView": self._common_view, "byteOffset": len(view)}
        view += data + bytes(-len(data) % 4)
        return place

    def inverse_binds(self, matrices: NDArray[Any]) -> int:
        columns = matrices.transpose(0, 2, 1).copy()
        columns[:, :, 3] = (0, 0, 0, 1)
        return self.accessor(np.reshape(columns, (-1, 16)))
