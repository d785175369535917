"""An FBX material's base colour, and its texture from inside the file or beside it."""

from pathlib import Path, PureWindowsPath

import numpy as np

from feintlab.animation.formats import links
from feintlab.animation.formats.fbx.scene import Scene, name_of, number, text, vector
from feintlab.animation.formats.fbx.tree import FbxRecord
from feintlab.animation.mesh import Material

_COLOUR_SLOTS = (b"diffusecolor", b"basecolor", b"base_color_map", b"tex_color_map")


class Materials:
    def __init__(self, scene: Scene, path: Path) -> None:
        self.scene, self.path = scene, path
        # Where several textures use one image, only one of their videos holds it.
        self._embedded = {
            _link(video): video.value("Content")
            for video in scene.all("Video")
            if video.value("Content")
        }
        self._images: dict[str, bytes | None] = {}

    def material(self, record: FbxRecord, textured: bool) -> Material:
        properties = self.scene.properties(record)
        texture = self.texture(record) if textured else None
        image = self._image(texture) if texture else None
        colour = np.array(vector(properties, b"DiffuseColor", 0.8))
        colour = np.ones(3) if image else colour * number(properties, b"DiffuseFactor", 1)
        roughness = (2 / (2 + max(number(properties, b"ShininessExponent", 2), 0))) ** 0.25
        red, green, blue, roughness = np.nan_to_num([*colour, roughness]).clip(0, 1).tolist()
        return Material(name_of(record), (red, green, blue, 1.0), image, roughness)

    def texture(self, material: FbxRecord) -> FbxRecord | None:
        """The texture on a material's base colour: the lowest one, if they are layered."""
        for kind in ("Texture", "LayeredTexture"):
            for record, slot in self.scene.inputs(material, kind):
                if slot.lower().split(b"|")[-1] in _COLOUR_SLOTS:
                    return next(iter(self.scene.attached(record, "Texture")), record)
        return None

    def _image(self, texture: FbxRecord) -> bytes | None:
        link = _link(next(iter(self.scene.attached(texture, "Video")), texture))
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
