"""The user's own glTF document, emptied of its animations and made self-contained."""

import io
import json
from collections.abc import Iterator
from typing import Any

import numpy as np

from feintlab.animation.formats import limits, links
from feintlab.animation.formats.gltf.accessors import Accessors
from feintlab.animation.formats.gltf.compression import MESHOPT
from feintlab.animation.formats.gltf.container import Gltf, Json
from feintlab.animation.formats.gltf.packing import Packer

# Extensions that number no accessor, and no buffer view except under the key `bufferView`, or
# whose numbers are followed below. With any other, what is dropped leaves a stub in its place.
_UNDERSTOOD = ("KHR_", "EXT_mesh_gpu_instancing", "EXT_meshopt_", "EXT_texture_", "VRM")
_APART_FROM_MESHES = (
    "asset",
    "scene",
    "scenes",
    "nodes",
    "skins",
    "cameras",
    "extras",
    "extensions",
)
_MESHLESS = ("KHR_lights_punctual", "KHR_xmp_json_ld")
_STUB_ACCESSOR = {"componentType": 5126, "count": 1, "type": "SCALAR"}


def without_animations(gltf: Gltf) -> Packer:
    document = json.loads(json.dumps(gltf.json | {"animations": []}))
    renumber = all(name.startswith(_UNDERSTOOD) for name in document.get("extensionsUsed", []))
    # Exporters put bind matrices in one view with keys, so those are stored anew as well.
    skins = [skin for skin in document.get("skins", []) if "inverseBindMatrices" in skin]
    loose = {skin["inverseBindMatrices"] for skin in skins} | {
        sampler[key]
        for animation in gltf.json.get("animations", [])
        for sampler in animation.get("samplers", [])
        for key in ("input", "output")
    }
    references = list(_accessor_references(document))
    loose -= {owner[key] for owner, key in references}
    emptied = {o[k] for index in loose for o, k in _view_references(gltf.item("accessors", index))}
    _drop(document, "accessors", loose, references, None if renumber else _STUB_ACCESSOR)
    references = list(_view_references(document))
    emptied -= {owner[key] for owner, key in references}
    views = [
        b"\0" if index in emptied else view
        for index, view in enumerate(gltf.views)
        if index not in emptied or not renumber
    ]
    _drop(document, "bufferViews", emptied, references, None if renumber else {})
    _forget_compression(document)
    packer = Packer(document, views)
    _store_binds(gltf, packer)
    _embed_images(packer, gltf.images)
    return packer


def without_meshes(gltf: Gltf) -> Packer:
    """As `without_animations`, with only the nodes, skins and what needs no binary data."""
    kept = {key: gltf.json[key] for key in _APART_FROM_MESHES if key in gltf.json}
    document = json.loads(json.dumps(kept))
    for node in document["nodes"]:
        for key in ("mesh", "skin", "weights"):
            node.pop(key, None)
    used: set[str] = set()
    for owner in _objects(document):
        if left := {k: v for k, v in owner.pop("extensions", {}).items() if k in _MESHLESS}:
            owner["extensions"] = left
            used |= left.keys()
    document["extensionsUsed"] = sorted(used)
    packer = Packer(document, [])
    _store_binds(gltf, packer)
    return packer


def _store_binds(gltf: Gltf, packer: Packer) -> None:
    accessors = Accessors(gltf, limits.Budget())
    for skin in packer.document.get("skins", []):
        if "inverseBindMatrices" in skin:
            stored = accessors.stored(skin["inverseBindMatrices"])
            skin["inverseBindMatrices"] = packer.accessor(stored)


def copied_animation(animation: Json, accessors: Accessors, packer: Packer) -> Json:
    """An animation of the source, with its keys stored anew just as they were."""

    def copied(index: int, bounds: bool) -> int:
        normalized = bool(accessors.gltf.item("accessors", index).get("normalized"))
        return packer.accessor(accessors.stored(index), bounds=bounds, normalized=normalized)

    samplers = animation["samplers"]
    inputs = {index: copied(index, True) for index in dict.fromkeys(s["input"] for s in samplers)}
    outputs = {
        index: copied(index, False) for index in dict.fromkeys(s["output"] for s in samplers)
    }
    return animation | {
        "samplers": [
            s | {"input": inputs[s["input"]], "output": outputs[s["output"]]} for s in samplers
        ]
    }


def with_channels(animation: Json, channels: list[Json]) -> Json:
    """With only these of its channels, and the samplers that they use."""
    place = {old: new for new, old in enumerate(sorted({c["sampler"] for c in channels}))}
    return animation | {
        "channels": [channel | {"sampler": place[channel["sampler"]]} for channel in channels],
        "samplers": [animation["samplers"][old] for old in place],
    }


def carry_channels(
    source: Json, start_s: float, animation: Json, accessors: Accessors, packer: Packer
) -> None:
    """Add the channels of `source` to `animation`, `start_s` earlier and with no repeated time."""
    targets = set()
    for channel in source["channels"]:
        sampler, target = source["samplers"][channel["sampler"]], json.dumps(channel["target"])
        times_s = (accessors.floats(sampler["input"]) - start_s).astype(np.float32)
        if not len(times_s) or target in targets:
            continue
        targets.add(target)
        distinct = np.append(np.diff(times_s[:, 0]) > 0, True)
        rows = accessors.floats(sampler["output"])
        values = rows.reshape(len(times_s), -1)[distinct].reshape(-1, rows.shape[1])
        keys = {
            "input": packer.accessor(times_s[distinct], bounds=True),
            "output": packer.accessor(values),
        }
        animation["channels"].append(channel | {"sampler": len(animation["samplers"])})
        animation["samplers"].append(sampler | keys)


def _drop(
    document: Json,
    kind: str,
    unused: set[int],
    references: list[tuple[Json, str]],
    stub: Json | None,
) -> None:
    entries = document.get(kind, [])
    if stub is not None:
        document[kind] = [dict(stub) if i in unused else entry for i, entry in enumerate(entries)]
        return
    kept = [index for index in range(len(entries)) if index not in unused]
    document[kind] = [entries[index] for index in kept]
    place = {index: i for i, index in enumerate(kept)}
    for owner, key in references:
        owner[key] = place[owner[key]]


def _accessor_references(document: Json) -> Iterator[tuple[Json, str]]:
    tables = [
        node.get("extensions", {}).get("EXT_mesh_gpu_instancing", {}).get("attributes", {})
        for node in document.get("nodes", [])
    ]
    for mesh in document.get("meshes", []):
        for primitive in mesh["primitives"]:
            tables += [primitive["attributes"], *primitive.get("targets", [])]
            if "indices" in primitive:
                yield primitive, "indices"
    yield from ((table, key) for table in tables for key in table)


def _view_references(value: Any) -> Iterator[tuple[Json, str]]:
    return ((owner, "bufferView") for owner in _objects(value) if "bufferView" in owner)


def _objects(value: Any) -> list[Json]:
    """Every object in a piece of JSON, apart from the user's extras."""
    found, waiting = [], [value]
    while waiting:
        value = waiting.pop()
        if isinstance(value, dict):
            found.append(value)
            waiting.extend(inner for key, inner in value.items() if key != "extras")
        elif isinstance(value, list):
            waiting.extend(value)
    return found


def _forget_compression(document: Json) -> None:
    """The views were unpacked on reading."""
    for view in document["bufferViews"]:
        others = {k: v for k, v in view.pop("extensions", {}).items() if k not in MESHOPT}
        if others:
            view["extensions"] = others
    for key in ("extensionsUsed", "extensionsRequired"):
        document[key] = [name for name in document.get(key, []) if name not in MESHOPT]


def _embed_images(packer: Packer, images: list[bytes | None]) -> None:
    """A missing image becomes one white pixel, and materials stop using it."""
    document = packer.document
    for entry, data in zip(document.get("images", []), images, strict=True):
        stored = data or _white_pixel()
        if entry.pop("uri", None) is not None or "bufferView" not in entry or data is None:
            entry["bufferView"] = packer.view(stored)
        entry["mimeType"] = links.image_type(stored)
    missing = {index for index, data in enumerate(images) if data is None}
    lost = set()
    for index, texture in enumerate(document.get("textures", [])):
        if (
            sources := {owner["source"] for owner in _objects(texture) if "source" in owner}
            & missing
        ):
            lost.add(index)
            texture.pop("extensions", None)
            texture["source"] = min(sources)
    for owner in _objects(document.get("materials", [])):
        for key in [key for key in owner if key.endswith("Texture")]:
            if isinstance(owner[key], dict) and owner[key].get("index") in lost:
                del owner[key]


def _white_pixel() -> bytes:
    from PIL import Image

    png = io.BytesIO()
    Image.new("RGB", (1, 1), "white").save(png, "PNG")
    return png.getvalue()
