"""KHR_animation_pointer, where it only spells a node's transform in another way."""

import re

from feintlab.animation.formats.gltf.container import Json

_EXTENSION = "KHR_animation_pointer"
_TRANSFORM = re.compile(r"/nodes/(\d{1,9})/(translation|rotation|scale|matrix)(/.*)?")


def resolve(document: Json) -> list[str]:
    """Turn such pointers into plain channels, which every engine reads. Returns any notes."""
    channels = (c for a in document.get("animations", []) for c in a.get("channels", []))
    pointing = [channel for channel in channels if channel["target"]["path"] == "pointer"]
    notes = []
    for channel in pointing:
        pointer = channel["target"].get("extensions", {}).get(_EXTENSION, {}).get("pointer", "")
        if not (found := _TRANSFORM.fullmatch(pointer)):
            continue
        if found[2] == "matrix" or found[3]:
            notes = [f"the keys on {pointer[:60]!r} are not read; key the whole of a transform"]
        else:
            channel["target"] = {"node": int(found[1]), "path": found[2]}
    if pointing and all(channel["target"]["path"] != "pointer" for channel in pointing):
        for key in ("extensionsUsed", "extensionsRequired"):
            if names := [name for name in document.pop(key, []) if name != _EXTENSION]:
                document[key] = names
    return notes
