"""What one animation file holds."""

from dataclasses import dataclass

from feintlab.animation.clip import Clip
from feintlab.animation.mesh import Mesh
from feintlab.animation.skeleton import Skeleton


@dataclass(frozen=True, eq=False)
class Character:
    """A skeleton with its meshes and clips. Clip names are unique.

    `document` is the reader's own record of the file, which lets a writer give the user's file back
    with only its animations changed. Code that changes the skeleton or the meshes sets it to None.
    `notes` tell the user what the reader left out or changed, without the file's name.
    """

    name: str
    skeleton: Skeleton
    meshes: tuple[Mesh, ...] = ()
    clips: tuple[Clip, ...] = ()
    document: object = None
    notes: tuple[str, ...] = ()

    @property
    def has_skin(self) -> bool:
        return any(mesh.skinned for mesh in self.meshes)
