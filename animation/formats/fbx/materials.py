"""An FBX material's base colour, and its texture from inside the file or beside it."""

from pathlib import Path, PureWindowsPath

import numpy as np

from feintlab.animation.formats import links
from feintlab.animation.formats.fbx.records.index import ABSENT
from feintlab.animation.formats.fbx.records.tree import FbxRecord
from feintlab.animation.formats.fbx.scene import Scene, text
from feintlab.animation.mesh import Material

_COLOUR_SLOTS = (b"diffusecolor", b"basecolor", b"base_color_map", b"tex_color_map")


class Materials:
    def __init__(self, scene: Scene, path: Path) -> None:
        self.scene, self.path = scene, path
        # Where several textures use one image, only one of their videos holds it.
        self._embedded = {
            _link(video): video.value("Content")
            for video in map(scene.record, scene.all("Video"))
            if video.value("Content")
        }
        self._images: dict[str, bytes | None] = {}

    def material(self, material: int, textured: bool) -> Material:
        own = self.scene.properties([material], "Material")
        texture = self.texture(material) if textured else ABSENT
        image = None if texture == ABSENT else self._image(texture)
        (colour,) = own.vectors(b"DiffuseColor", 0.8) * own.numbers(b"DiffuseFactor", 1)
        (roughness,) = (2 / (2 + own.numbers(b"ShininessExponent", 2).clip(0))) ** 0.25
        shown = np.nan_to_num([*(np.ones(3) if image else colour), roughness])
        red, green, blue, roughness = shown.clip(0, 1).tolist()
        return Material(self.scene.names([material])[0], (red, green, blue, 1.0), image, roughness)

    def texture(self, material: int) -> int:
        """The texture on a material's base colour, or ABSENT: the lowest, if they are layered."""
        for kind in ("Texture", "LayeredTexture"):
            found = self.scene.inputs([material], kind)
            for texture, slot in zip(
                found.sources, self.scene.index.read(found.slots), strict=True
            ):
                if slot and slot.lower().split(b"|")[-1] in _COLOUR_SLOTS:
                    return next(iter(self.scene.attached(texture, "Texture")), texture)
        return ABSENT

    def _image(self, texture: int) -> bytes | None:
        holder = next(iter(self.scene.attached(texture, "Video")), texture)
        link = _link(self.scene.record(holder))
        if link not in self._images:
            self._images[link] = links.as_texture(self._embedded.get(link) or self._beside(link))
        return self._images[link]

    def _beside(self, link: str) -> bytes | None:
        name = PureWindowsPath(link).name
        places = (link, name, f"{self.path.stem}.fbm/{name}", f"textures/{name}")
        found = (links.linked_image(self.path.parent, place, self.scene.budget) for place in places)
        return next(filter(None, found), None)


def _link(record: FbxRecord) -> str:
    names = (record.value(key) for key in ("RelativeFilename", "Filename", "FileName"))
    return text(next(filter(None, names), record.values[1]))
