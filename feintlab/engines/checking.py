"""How the skeletons of clips differ from a character's, found before an engine finds it."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from feintlab.animation import quaternion
from feintlab.animation.arrays import Floats, length
from feintlab.animation.character import Character
from feintlab.animation.formats import own_suffix
from feintlab.animation.formats.naming import respelt
from feintlab.animation.kinematics import world_positions, world_rotations
from feintlab.clips.library import Rig, load_rig, read_library
from feintlab.files.feint_records import Comparison, Difference

TOLERANCE_DEGREES = 1.0
TOLERANCE_M = 0.002


@dataclass(frozen=True)
class SkeletonCheck:
    character: Path
    files: tuple[Comparison, ...]
    errors: tuple[str, ...]

    @property
    def matches(self) -> bool:
        return not self.errors and not any(file.differences for file in self.files)

    def to_dict(self) -> dict[str, Any]:
        return {
            "character": str(self.character),
            "matches": self.matches,
            "files": [file.model_dump(mode="json") for file in self.files],
            "errors": list(self.errors),
        }


def check(*paths: Path | str, character: Path | str) -> SkeletonCheck:
    """Compare the joints' names, parents and rest pose in each file with the character's."""
    target, library = load_rig(Path(character)), read_library(paths)
    return SkeletonCheck(target.path, compared(library.rigs, target), library.errors)


def compared(rigs: Iterable[Rig], target: Rig) -> tuple[Comparison, ...]:
    theirs = _Joints(target.character)
    return tuple(
        Comparison(path=str(rig.path), differences=_differences(_Joints(rig.character), theirs))
        for rig in rigs
    )


class _Joints:
    """A skeleton's joints by name, without the armature and helper nodes between them."""

    def __init__(self, character: Character) -> None:
        self.skeleton = skeleton = character.skeleton
        self.names, self.suffix = skeleton.names, own_suffix(character)
        self.nodes = {self.names[node]: int(node) for node in np.flatnonzero(skeleton.is_joint)}
        self.above = skeleton.parents.copy()
        for node, parent in enumerate(skeleton.parents):
            if parent >= 0 and not skeleton.is_joint[parent]:
                self.above[node] = self.above[parent]
        # A last row for the world, which is where a parent of -1 points.
        self.positions = np.vstack([world_positions(skeleton, skeleton.rest), np.zeros(3)])
        self.turns = np.vstack([world_rotations(skeleton, skeleton.rest), quaternion.IDENTITY])

    def parent(self, name: str) -> str | None:
        above = self.above[self.nodes[name]]
        return self.names[above] if above >= 0 else None

    def helpers(self, name: str) -> str:
        """The nodes between the joint and its parent, or the top, as they stand in its path."""
        parents, nodes = self.skeleton.parents, []
        node = self.nodes[name]
        while (node := parents[node]) != self.above[self.nodes[name]]:
            nodes.append(node)
        if nodes and node < 0 and self.suffix == ".fbx" and np.count_nonzero(parents < 0) == 1:
            nodes.pop()  # Unity makes a lone empty at the top the model itself.
        return "/".join(self.names[node] for node in reversed(nodes))

    def rest(self, name: str) -> tuple[Floats, Floats]:
        """The joint's offset in metres and its turn, as its parent sees them."""
        node = self.nodes[name]
        back = quaternion.inverse(self.turns[self.above[node]])
        offset = self.positions[node] - self.positions[self.above[node]]
        return quaternion.rotate(back, offset), quaternion.multiply(back, self.turns[node])


def _differences(ours: _Joints, theirs: _Joints) -> tuple[Difference, ...]:
    unmatched = {_spelling(name): name for name in theirs.nodes if name not in ours.nodes}
    twins = {
        name: name if name in theirs.nodes else unmatched.pop(_spelling(name), None)
        for name in ours.nodes
    }
    found = []
    for name, twin in twins.items():
        if twin is None:
            found.append(Difference(kind="extra", joint=name, detail="the character lacks it"))
            continue
        if twin != name:
            found.append(Difference(kind="name", joint=name, detail=f"the character has {twin!r}"))
        parent, their_parent = ours.parent(name), theirs.parent(twin)
        if (twins[parent] or parent if parent else None) != their_parent:
            detail = f"under {parent or 'nothing'}, not {their_parent or 'at the top'}"
            found.append(Difference(kind="parent", joint=name, detail=detail))
        elif ours.suffix == theirs.suffix and ours.helpers(name) != theirs.helpers(twin):
            paths = (side.helpers(n) or "nothing" for side, n in ((ours, name), (theirs, twin)))
            detail = "its path in an engine leads through {}, not {}".format(*paths)
            found.append(Difference(kind="parent", joint=name, detail=detail))
        elif detail := _rest_gap(ours.rest(name), theirs.rest(twin)):
            found.append(Difference(kind="rest", joint=name, detail=detail))
    matched = set(twins.values())
    missing = (name for name in theirs.nodes if name not in matched)
    found += [
        Difference(kind="missing", joint=n, detail="only the character has it") for n in missing
    ]
    return tuple(found)


def _spelling(name: str) -> str:
    return "".join(filter(str.isalnum, respelt(name, "strip"))).casefold()


def _rest_gap(ours: tuple[Floats, Floats], theirs: tuple[Floats, Floats]) -> str:
    gap_m = float(length(ours[0] - theirs[0]))
    between = quaternion.multiply(quaternion.inverse(ours[1]), theirs[1])
    degrees = float(np.degrees(length(quaternion.to_rotation_vector(between))))
    if gap_m <= TOLERANCE_M and degrees <= TOLERANCE_DEGREES:
        return ""
    return f"rests {1000 * gap_m:.0f} mm and {degrees:.0f} degrees from the character's"
