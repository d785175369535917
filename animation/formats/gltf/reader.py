"""A glTF's default scene as a Character, in the file's own world space."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from feintlab.animation.arrays import Flags
from feintlab.animation.character import Character
from feintlab.animation.clip import Clip
from feintlab.animation.errors import AnimationError
from feintlab.animation.formats import hierarchy, limits, naming, sampling
from feintlab.animation.formats.damage import damaged, require_finite
from feintlab.animation.formats.gltf import container, pointers
from feintlab.animation.formats.gltf.accessors import Accessors
from feintlab.animation.formats.gltf.container import Gltf, Json
from feintlab.animation.formats.gltf.curves import Animation, read_animation, unit_rotations
from feintlab.animation.formats.gltf.meshes import read_meshes
from feintlab.animation.formats.transforms import decomposed
from feintlab.animation.pose import Pose
from feintlab.animation.skeleton import Skeleton


@dataclass(frozen=True, eq=False)
class Original:
    """`start_s` is the time of its first key. One that is not `valid` glTF must be keyed anew."""

    json: Json
    start_s: float
    valid: bool


@dataclass(frozen=True, eq=False)
class GltfDocument:
    """`nodes` gives the file's index of each skeleton node, and `originals` each clip's animation
    in the file."""

    gltf: Gltf
    nodes: list[int]
    originals: dict[Clip, Original]


def read_gltf(data: bytes, path: Path) -> Character:
    budget = limits.Budget()
    gltf = container.load(data, path.parent, budget)
    accessors = Accessors(gltf, budget)
    order, skeleton = _skeleton(gltf)
    place = {node: i for i, node in enumerate(order)}
    limits.CLIPS.check(len(gltf.json.get("animations", [])))
    notes = pointers.resolve(gltf.json) + _unread(gltf)
    animations = [
        animation
        for entry in gltf.json.get("animations", [])
        if (animation := read_animation(entry, accessors, place, skeleton.rest))
    ]
    if not skeleton.is_joint.any():
        nodes = [gltf.item("nodes", node) for node in order]
        skeleton = replace(skeleton, is_joint=_animated_hierarchy(skeleton, nodes, animations))
    clips = sampling.sampled([animation.take for animation in animations], skeleton.rest, budget)
    notes += naming.notes_on_repeats(clips)
    named = naming.named(clips, path.stem)
    originals = {
        clip: Original(animation.json, animation.take.start_s, animation.valid)
        for clip, animation in zip(named, animations, strict=True)
    }
    meshes = tuple(read_meshes(accessors, place))
    document = GltfDocument(gltf, order, originals)
    return Character(path.stem, skeleton, meshes, named, document, tuple(notes))


def _unread(gltf: Gltf) -> list[str]:
    if not any("VRMC_node_constraint" in n.get("extensions", ()) for n in gltf.json["nodes"]):
        return []
    return ["its VRM node constraints are not followed; bake the animation when you export it"]


def _skeleton(gltf: Gltf) -> tuple[list[int], Skeleton]:
    nodes = gltf.json.get("nodes", [])
    if not nodes:
        raise AnimationError("it has no nodes; export it again with the armature selected")
    parents = [-1] * len(nodes)
    for index, node in enumerate(nodes):
        for child in node.get("children", []):
            if container.pick(parents, child, "nodes") >= 0:
                raise damaged("a node has two parents")
            parents[child] = index
    order = _in_scene(gltf, parents)
    joints = {joint for skin in gltf.json.get("skins", []) for joint in skin["joints"]}
    return order, Skeleton(
        tuple(str(nodes[node].get("name") or node) for node in order),
        hierarchy.renumbered(parents, order),
        _rest([nodes[node] for node in order]),
        np.array([node in joints for node in order]),
    )


def _in_scene(gltf: Gltf, parents: list[int]) -> list[int]:
    """The default scene's nodes and the joints of its skins, or all if it shows nothing."""
    order = hierarchy.parents_first(parents)
    scene = gltf.item("scenes", gltf.json.get("scene", 0)) if gltf.json.get("scenes") else {}
    roots = hierarchy.roots_of(parents, order).tolist()
    shown = {container.pick(roots, node, "nodes") for node in scene.get("nodes", [])}
    nodes = [gltf.item("nodes", node) for node in order if roots[node] in shown]
    for skin in {node["skin"] for node in nodes if "skin" in node}:
        shown |= {container.pick(roots, j, "nodes") for j in gltf.item("skins", skin)["joints"]}
    return [node for node in order if roots[node] in shown] or order


def _rest(nodes: list[Json]) -> Pose:
    def column(key: str, default: tuple[int, ...]) -> np.ndarray:
        values = np.array([node.get(key, default) for node in nodes], float)
        require_finite("the rest pose", values)
        return values.reshape(len(nodes), len(default))

    rest = Pose(
        column("translation", (0, 0, 0)),
        unit_rotations(column("rotation", (0, 0, 0, 1))),
        column("scale", (1, 1, 1)),
    )
    given = np.array(["matrix" in node for node in nodes])
    split = decomposed(column("matrix", (0,) * 16)[given].reshape(-1, 4, 4).transpose(0, 2, 1))
    rest.translation[given], rest.scale[given] = split.translation, split.scale
    rest.rotation[given] = split.rotation
    return rest


def _animated_hierarchy(
    skeleton: Skeleton, nodes: list[Json], animations: list[Animation]
) -> Flags:
    """The animated nodes, and the nodes below them that hold nothing."""
    animated = np.zeros(len(skeleton), bool)
    for animation in animations:
        for curves in animation.curves:
            animated[curves.nodes] = True
    below = hierarchy.with_descendants(skeleton, animated)
    has = {key: np.array([key in node for node in nodes]) for key in ("mesh", "camera")}
    return (animated | (below & ~has["mesh"])) & ~has["camera"]
