"""FBX and BVH files written back, and what a re-keyed clip keeps."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from feintlab.animation import formats
from feintlab.animation.arrays import dot
from feintlab.animation.errors import AnimationError
from feintlab.animation.formats import limits
from feintlab.animation.formats.fbx.scene import Scene
from feintlab.animation.formats.gltf.accessors import Accessors
from feintlab.animation.formats.in_betweens import keys_of
from feintlab.animation.formats.naming import respelt, with_prefix
from feintlab.animation.formats.rooting import Rooting
from feintlab.animation.formats.transforms import to_euler
from feintlab.animation.kinematics import world_matrices
from feintlab.animation.mesh import posed_vertices
from tests.animation.formats.samples import (
    TRIANGLE,
    FbxFile,
    GltfFile,
    about_z,
    bvh_figure,
    colour_of,
    glb_json,
    picture,
    skinned_fbx,
)

ORDERS = ("XYZ", "XZY", "YZX", "YXZ", "ZXY", "ZYX")
TIMES = np.arange(9) / 30


def rekeyed(character):
    return replace(character, clips=tuple(map(replace, character.clips)))


def motion(character):
    return world_matrices(character.skeleton, character.clips[0].poses)


def figure(**more):
    frames = [{"l arm": 50 * i, "chest": 3, "at": (0.1 * i, 0.95, 0)} for i in range(1, 10)]
    return bvh_figure(frames, **more)


@pytest.mark.parametrize("axes", ORDERS)
def test_euler_curves_run_on_through_poles_and_whole_turns(axes):
    steps = np.arange(0, 721, 5.0)
    degrees = np.stack(
        [
            np.stack([40 + 0 * steps, steps, -25 + 0 * steps], axis=1),
            np.stack([steps, 20 + 0 * steps, -steps], axis=1),
        ],
        axis=1,
    )
    turns = Rotation.from_euler(axes.lower(), degrees.reshape(-1, 3), degrees=True).as_quat()
    assert np.allclose(
        to_euler(turns.reshape(-1, 2, 4), axes, np.zeros((2, 3))), degrees, atol=1e-4
    )


@pytest.mark.parametrize("order", range(6))
@pytest.mark.parametrize("inherits", range(3))
def test_an_fbx_rig_of_any_kind_is_keyed_to_the_same_motion(order, inherits, load):
    chance, file, parent = np.random.default_rng([order, inherits]), FbxFile(UpAxis=order % 3), 0
    file.take()
    for number in range(4):
        turns = {name: chance.uniform(-90, 90, 3) for name in ("PreRotation", "PostRotation")}
        shifts = ("Lcl_Translation", "RotationPivot", "RotationOffset", "ScalingPivot")
        parent = file.model(
            f"bone{number}",
            parent,
            RotationOrder=order,
            InheritType=inherits,
            Lcl_Scaling=[chance.uniform(0.5, 2)] * 3,
            **turns,
            **{name: chance.uniform(-1, 1, 3) for name in shifts},
        )
        file.key(parent, "Rotation", TIMES, **{a: chance.uniform(-170, 170, 9) for a in "XYZ"})
    source = load(file.bytes(7400 + 300 * (order % 2)), "a.fbx")
    again = load(formats.file_bytes(rekeyed(source), ".fbx"), "b.fbx")
    assert np.allclose(motion(again), motion(source), atol=2e-4)


@pytest.mark.parametrize("fps", [24, 30, 45, 60, 30000 / 1001])
def test_an_fbx_takes_each_clips_name_and_rate(fps, load):
    source = load(skinned_fbx().bytes(), "a.fbx")
    clip = replace(source.clips[0], fps=fps, poses=source.clips[0].at(np.linspace(0, 0.1, 200)))
    clips = (replace(clip, name='a "b"/\N{BOXING GLOVE}'), replace(clip.trimmed(0, 99), name="c"))
    again = load(formats.file_bytes(replace(source, clips=clips), ".fbx"), "b.fbx")
    assert [(c.name, c.fps, len(c)) for c in again.clips] == [(c.name, fps, len(c)) for c in clips]
    assert again.meshes[1].material == source.meshes[1].material


def test_an_fbx_without_its_mesh_keeps_its_joints(load):
    source = load(skinned_fbx().bytes(), "a.fbx")
    data = formats.file_bytes(source, ".fbx", mesh=False)
    again = load(data, "b.fbx")
    assert (again.skeleton.names, again.meshes) == (("arm", "hand"), ())
    assert b"PNG" not in data and np.allclose(motion(again), motion(source)[:, :2], atol=1e-6)


def test_a_rekeyed_fbx_take_keeps_its_other_curves(load):
    file = FbxFile()
    arm = file.model("arm")
    file.take("wave").key(arm, "Rotation", 1 + TIMES, Z=range(9)).key(
        arm, "Smile", [1.1, 1.2], X=[0, 70]
    )
    source = load(file.bytes(), "a.fbx")
    resampled = replace(source, clips=(source.clips[0].resampled(60),))
    document = load(formats.file_bytes(resampled, ".fbx"), "b.fbx").document
    scene = Scene(document.data)
    groups = scene.inputs(scene.with_ids(document.models), "AnimationCurveNode")
    (smile,) = groups.sources[scene.index.equal(groups.slots, b"Smile")]
    (curve,) = map(scene.record, scene.attached(smile, "AnimationCurve"))
    assert scene.array(curve, "KeyTime") / scene.ticks_per_s == pytest.approx([0.1, 0.2])
    assert scene.array(curve, "KeyValueFloat").tolist() == [0, 70]


def test_an_fbx_that_would_take_minutes_is_refused_at_once(load):
    file = FbxFile()
    bones = [file.model(f"bone{number}") for number in range(30)]
    file.take()
    for _ in range(60):
        file.layer()
        for bone in bones:
            file.key(bone, "Rotation", [0, 16000], X=[0, 1])
    with pytest.raises(AnimationError, match="curve samples"):
        load(file.bytes(), "a.fbx")


@pytest.mark.parametrize("z_up", [False, True])
def test_a_bvh_keeps_its_hierarchy_and_motion(z_up, load):
    data = figure(z_up=z_up)
    source = load(data, "a.bvh")
    written = formats.file_bytes(source, ".bvh")
    again = load(written, "b.bvh")
    assert written.split(b"MOTION")[0] == data.split(b"MOTION")[0]
    assert np.allclose(again.document.bvh.table, source.document.bvh.table, atol=1e-5)
    assert again.clips[0].fps == 30


def test_a_bvh_refuses_what_its_channels_cannot_hold(load):
    source = load(figure(), "a.bvh")
    with pytest.raises(AnimationError, match="holds one clip, not 2"):
        formats.file_bytes(replace(source, clips=source.clips * 2), ".bvh")
    source.clips[0].poses.translation[3, source.skeleton.names.index("l knee")] += 0.01
    with pytest.raises(AnimationError, match="cannot hold the motion of 'l knee'"):
        formats.file_bytes(source, ".bvh")


SAMPLES = {
    ".fbx": lambda: skinned_fbx().bytes().replace(b"hand\0\1", b"a:hd\0\1"),
    ".bvh": lambda: figure(z_up=True).replace(b"JOINT head", b"JOINT a:hd"),
    ".glb": lambda: GltfFile().mesh().swing().glb().replace(b'"hand"', b'"a:hd"'),
}


@pytest.mark.parametrize("suffix", SAMPLES)
def test_a_root_and_new_names_reach_every_container(suffix, load, tmp_path, gltf_errors):
    source = load(SAMPLES[suffix](), "a" + suffix)
    rooted = with_prefix(Rooting(source, 0).character, "underscore")
    for container in suffix, ".glb":
        again = load(formats.file_bytes(rooted, container), "b" + container)
        names = again.skeleton.names
        nodes = [names.index(name.replace(":", "_")) for name in source.skeleton.names]
        root = again.skeleton.parents[nodes[0]]
        assert "a_hd" in names and names[root] == "root" and again.skeleton.is_joint[root]
        assert np.allclose(motion(again)[:, nodes], motion(source), atol=1e-5)
        for ours, theirs in zip(again.meshes, source.meshes, strict=True):
            points = (
                posed_vertices(ours, motion(again)[-1]),
                posed_vertices(theirs, motion(source)[-1]),
            )
            assert np.allclose(*points, atol=1e-5)
    assert gltf_errors(tmp_path / "b.glb") == []


@pytest.mark.parametrize(
    ("name", "stripped", "joined"),
    [
        ("mixamorig:Hips", "Hips", "mixamorig_Hips"),
        ("mixamorig12_Hips", "Hips", "mixamorig12_Hips"),
        ("mixamorigHips", "Hips", "mixamorig_Hips"),
        ("a:b:hand_l", "hand_l", "a_b_hand_l"),
        ("hand_l", "hand_l", "hand_l"),
        ("odd:", "odd:", "odd:"),
    ],
)
def test_prefixes(name, stripped, joined):
    assert [respelt(name, way) for way in ("keep", "strip", "underscore")] == [
        name,
        stripped,
        joined,
    ]


def test_stripping_may_not_make_two_names_one(load):
    source = load(GltfFile().swing().glb().replace(b'"finger"', b'"x:hand"'))
    with pytest.raises(AnimationError, match="'hand' and 'x:hand' would both be named 'hand'"):
        with_prefix(source, "strip")


def smiling(times):
    file = GltfFile().mesh({"uri": "skin.png"})
    file.primitive["targets"] = [
        {"POSITION": file.accessor(TRIANGLE, min=[0, 0, 0], max=[1, 1, 0])}
    ]
    turn = (0, "rotation", 1 + TIMES, about_z(range(9)))
    file.animate("smile", turn, (3, "weights", times, np.linspace(0, 1, len(times))))
    file.json["animations"][0]["extras"] = {"by": "the animator"}
    file.json["asset"]["copyright"] = "the studio"
    return file


@pytest.mark.parametrize(
    ("times", "weights"), [([1.0, 1.1, 1.2], [0, 0.5, 1]), ([1, 1.1, 1.1, 1.2], [0, 2 / 3, 1])]
)
def test_a_resampled_clip_keeps_its_morph_weights(times, weights, load, tmp_path, gltf_errors):
    source = load(smiling(times).glb())
    resampled = replace(source, clips=(source.clips[0].resampled(24),))
    gltf = load(formats.glb_bytes(resampled), "out.glb").document.gltf
    (animation,), accessors = gltf.json["animations"], Accessors(gltf, limits.Budget())
    (channel,) = [c for c in animation["channels"] if c["target"]["path"] == "weights"]
    sampler = animation["samplers"][channel["sampler"]]
    assert accessors.floats(sampler["input"]).ravel() == pytest.approx([0, 0.1, 0.2], abs=1e-6)
    assert accessors.floats(sampler["output"]).ravel() == pytest.approx(weights)
    assert animation["extras"] == {"by": "the animator"}
    assert gltf_errors(tmp_path / "out.glb") == []


def test_a_gltf_without_its_mesh_keeps_its_skin_and_copyright(load, tmp_path, gltf_errors):
    (tmp_path / "skin.png").write_bytes(picture())
    source = load(smiling([1.0, 1.2]).glb())
    data = formats.glb_bytes(source, mesh=False)
    assert np.allclose(motion(load(data, "out.glb")), motion(source), atol=1e-6)
    document = glb_json(data)
    assert b"PNG" not in data and not {"meshes", "materials", "images"} & document.keys()
    assert (document["asset"]["copyright"], len(document["skins"])) == ("the studio", 1)
    assert gltf_errors(tmp_path / "out.glb") == []


def test_only_a_textures_folder_beside_the_models_is_opened(load, tmp_path):
    for name in "pack/models", "pack/Textures", "pack/photos", "textures":
        (tmp_path / name).mkdir(parents=True)
        (tmp_path / name / "x.png").write_bytes(picture())

    def texture(uri):
        return (
            load(GltfFile().mesh({"uri": uri}).glb(), "pack/models/a.glb")
            .meshes[0]
            .material.texture
        )

    assert colour_of(texture("../textures/x.png")) == (200, 30, 10)
    for uri in "../photos/x.png", "../textures/../photos/x.png", "../../textures/x.png":
        assert texture(uri) is None
    try:
        (tmp_path / "pack/Textures/link.png").symlink_to(tmp_path / "pack/photos/x.png")
    except OSError:
        pytest.skip("needs the right to make symbolic links")
    assert texture("../Textures/link.png") is None


def test_in_betweens_are_added_only_where_a_joint_turns_far(load):
    source = load(
        GltfFile().animate("a", (0, "rotation", TIMES[:4], about_z([0, 5, 85, 90]))).glb()
    )
    (clip,) = source.clips
    times_s, poses = keys_of(source.skeleton, clip, in_betweens=True)
    assert (times_s * 30).round(6).tolist() == [0, 1, 1.25, 1.5, 1.75, 2, 3]
    assert np.allclose(np.abs(dot(poses.rotation[:, 0], about_z([0, 5, 25, 45, 65, 85, 90]))), 1)
