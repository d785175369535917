import meshopt
import numpy as np
import pytest
from scipy.interpolate import CubicHermiteSpline

from feintlab.animation import formats
from feintlab.animation.arrays import length, unit
from feintlab.animation.errors import AnimationError
from feintlab.animation.formats.gltf.compression import meshopt_view
from feintlab.animation.formats.limits import Budget
from feintlab.animation.kinematics import world_matrices, world_positions
from feintlab.animation.mesh import posed_vertices
from tests.animation.formats.samples import (
    TRIANGLE,
    GltfFile,
    about_z,
    colour_of,
    glb_json,
    picture,
)

POINTS = np.array([[0, 0, 0], [1, 2, 3], [4, 5, 6]], "f4")
THREE_FRAMES = np.arange(3) / 30


def hand(character, time_s):
    pose = character.clips[0].at(time_s)
    return world_positions(character.skeleton, pose)[..., character.skeleton.names.index("hand"), :]


@pytest.mark.parametrize("fps", [24, 25, 30, 60, 100, 120, 30000 / 1001, 15, 72])
@pytest.mark.parametrize("start_s", [0, 1 / 24, 100])
def test_frame_counts_are_exact_from_the_first_key(fps, start_s, load):
    character = load(GltfFile().swing(frames=301, fps=fps, start_s=start_s).glb())
    (clip,) = character.clips
    assert (clip.fps, len(clip)) == (fps, 301)
    assert hand(character, np.array([0, 300 / fps])) == pytest.approx(np.eye(3)[:2], abs=1e-6)


def test_key_times_rounded_to_milliseconds(load):
    track = (0, "translation", np.round(np.arange(20) / 30, 3), np.arange(60).reshape(20, 3))
    (clip,) = load(GltfFile().animate("walk", track).glb()).clips
    assert clip.fps == 30
    assert clip.poses.translation[:, 0].ravel().tolist() == list(range(60))


def test_sparse_keys_take_a_rate_that_has_them_all(load):
    track = (0, "rotation", [0, 5 / 24, 1], about_z([0, 90, 0]))
    character = load(GltfFile().animate("jab", track).glb())
    assert (character.clips[0].fps, len(character.clips[0])) == (24, 25)
    assert hand(character, 2.5 / 24) == pytest.approx([0.5**0.5, 0.5**0.5, 0], abs=1e-6)


def test_uneven_keys_are_followed(load):
    keys, heights = [0, 0.213, 0.377, 0.91], [0, 0.3, -0.1, 0.2]
    track = (0, "translation", keys, np.outer(heights, [0, 1, 0]))
    times = np.linspace(0, 1, 500)
    found = hand(load(GltfFile().animate("bob", track).glb()), times)[:, 1]
    assert found == pytest.approx(np.interp(times, keys, heights), abs=0.01)


def test_step_keys_hold(load):
    track = (0, "translation", [0, 0.5, 1], POINTS, "STEP")
    character = load(GltfFile().animate("hop", track).glb())
    assert hand(character, np.array([0.25, 0.49, 0.5, 0.99, 1]))[:, 1].tolist() == [0, 0, 2, 2, 5]


def test_cubic_keys_are_followed_between_frames(load):
    keys, values, slopes = [0, 0.3, 1], POINTS / 6, np.array([[1, 0, 2], [-2, 1, 0], [0, 3, 1]])
    rows = np.stack([slopes, values, slopes], axis=1).reshape(9, 3)
    character = load(GltfFile().animate("arc", (1, "translation", keys, rows, "CUBICSPLINE")).glb())
    times = np.linspace(0, 1, 333)
    expected = CubicHermiteSpline(keys, values, slopes)(times)
    assert hand(character, times) == pytest.approx(expected, abs=0.002)


def test_quaternion_signs_change_nothing(load):
    keys = about_z([0, 100, 200])
    plain, flipped = (
        load(GltfFile().animate("spin", (0, "rotation", [0, 0.5, 1], values)).glb()).clips[0]
        for values in (keys, keys * [[-1], [1], [-1]])
    )
    assert flipped.poses.rotation == pytest.approx(plain.poses.rotation)
    assert plain.at(0.75).rotation[0] == pytest.approx(about_z(150), abs=1e-6)


@pytest.mark.parametrize("kind", ["i1", "u1", "i2", "u2"])
def test_normalised_rotations(kind, load):
    file, top = GltfFile(), np.iinfo(kind).max
    keys = file.accessor(np.round(about_z([0, 45, 90]) * top), kind, normalized=True)
    character = load(file.animate("turn", (0, "rotation", THREE_FRAMES, keys)).glb())
    assert hand(character, 1 / 30) == pytest.approx([0.5**0.5, 0.5**0.5, 0], abs=2 / top + 1e-6)


def test_strided_and_sparse_accessors(load):
    file = GltfFile()
    view = file.view(np.hstack([-POINTS, POINTS]).tobytes(), byteStride=24)
    strided = file.accessor(POINTS * 0, bufferView=view, byteOffset=12)
    sparse = {
        "count": 2,
        "indices": {"bufferView": file.view(bytes([1, 2])), "componentType": 5121},
        "values": {"bufferView": file.view(POINTS[1:].tobytes())},
    }
    zeros = file.add(
        "accessors", {"componentType": 5126, "count": 3, "type": "VEC3", "sparse": sparse}
    )
    file.animate(
        "a", (0, "translation", THREE_FRAMES, strided), (1, "translation", THREE_FRAMES, zeros)
    )
    moved = load(file.glb()).clips[0].poses.translation
    assert moved[:, 0].tolist() == moved[:, 1].tolist() == POINTS.tolist()


def test_meshopt_views_are_unpacked_and_written_plain(load, tmp_path, gltf_errors):
    file = GltfFile().animate("move", (0, "translation", THREE_FRAMES, POINTS))
    packed = meshopt.encode_gltf_buffer(POINTS, "ATTRIBUTES")
    source = {"buffer": 0, "byteOffset": len(file.binary), "byteLength": len(packed)}
    file.binary += packed
    name = "EXT_meshopt_compression"
    layout = {"count": 3, "byteStride": 12, "mode": "ATTRIBUTES"}
    file.json["bufferViews"][1] = {
        "buffer": 1,
        "byteLength": 36,
        "extensions": {name: source | layout},
    }
    file.json["buffers"] = [{"byteLength": 36, "extensions": {name: {"fallback": True}}}]
    file.json["extensionsUsed"] = file.json["extensionsRequired"] = [name]
    character = load(file.text())
    assert character.clips[0].poses.translation[:, 0].tolist() == POINTS.tolist()
    (tmp_path / "out.glb").write_bytes(formats.glb_bytes(character))
    assert b"meshopt" not in (tmp_path / "out.glb").read_bytes()
    assert gltf_errors(tmp_path / "out.glb") == []


@pytest.mark.parametrize("kind", ["i1", "i2"])
def test_meshopt_normals_have_unit_length(kind):
    normals = unit(np.random.default_rng(0).normal(size=(2000, 3)))
    rows, size = np.pad(normals, ((0, 0), (0, 1))).astype("f4"), np.dtype(kind).itemsize
    packed = meshopt.encode_gltf_buffer(
        meshopt.encode_filter_oct(rows, 4 * size, 8 * size), "ATTRIBUTES"
    )
    view = meshopt_view(packed, 2000, 4 * size, "ATTRIBUTES", "OCTAHEDRAL", Budget())
    found = np.frombuffer(view, kind).reshape(-1, 4)[:, :3] / np.iinfo(kind).max
    assert np.abs(found - normals).max() < 0.025
    assert np.abs(length(found) - 1).max() < 0.00674  # the validator's bound


def test_a_turned_and_scaled_armature_listed_last_takes_part_but_is_no_joint(load):
    file = GltfFile().mesh().swing()
    matrix = [2, 0, 0, 0, 0, 0, 2, 0, 0, -2, 0, 0, 0, 0, 5, 1]
    armature = file.add("nodes", {"name": "Armature", "matrix": matrix, "children": [0]})
    file.add("nodes", {"name": "in no scene"})
    file.json["scenes"][0]["nodes"][0] = armature
    character = load(file.glb())
    joints = dict(zip(character.skeleton.names, character.skeleton.is_joint, strict=True))
    assert joints == {"body": False, "Armature": False, "arm": True, "hand": True, "finger": True}
    assert hand(character, 1) == pytest.approx([0, 0, 7], abs=1e-6)


def test_without_a_skin_the_animated_hierarchy_is_the_joints(load):
    file = GltfFile().animate("wave", (1, "rotation", [0, 1], about_z([0, 90])))
    assert load(file.glb()).skeleton.is_joint.tolist() == [False, True, True]


@pytest.mark.parametrize(
    ("takes", "expected"),
    [
        (["Armature|mixamo.com|Layer0.001"], ["Hook"]),
        ([""], ["Hook"]),
        (["Take 001"], ["Hook"]),
        (["Armature|Jab"], ["Armature|Jab"]),
        (["Jab", "jab", "Jab_2"], ["Jab", "jab_3", "Jab_2"]),
        (["mixamo.com", "mixamo.com"], ["mixamo.com", "mixamo.com_2"]),
    ],
)
def test_clip_names(takes, expected, load):
    file = GltfFile()
    for take in takes:
        file.swing(take)
    assert [clip.name for clip in load(file.glb(), "Hook.GLB").clips] == expected


def test_a_still_take_has_one_frame_and_leaves_the_file_name_to_the_moving_one(load):
    file = GltfFile().animate("Take 001").swing("mixamo.com", frames=1).swing("mixamo.com")
    clips = load(file.glb(), "Hook.glb").clips
    assert [(clip.name, len(clip)) for clip in clips] == [("mixamo.com", 1), ("Hook", 11)]


def test_skinned_and_rigid_meshes(load):
    file = GltfFile().mesh().swing()
    file.json["nodes"][2]["mesh"] = 0
    character = load(file.glb())
    sword, body = character.meshes
    world = world_matrices(character.skeleton, character.clips[0].at(1))
    turned = TRIANGLE[:, [1, 0, 2]] * (-1, 1, 1)
    assert (sword.skinned, body.skinned) == (False, True)
    assert posed_vertices(body, world) - (0, 1, 0) == pytest.approx(turned, abs=1e-6)
    assert posed_vertices(sword, world) - (0, 1.2, 0) == pytest.approx(turned, abs=1e-6)
    assert body.material.colour == (0.5, 0.25, 1, 1)
    assert body.normals.tolist() == [[0, 0, 1]] * 3


@pytest.mark.parametrize(("mode", "second"), [(5, [1, 0, 2]), (6, [2, 0, 0])])
def test_strips_and_fans(mode, second, load):
    file = GltfFile().mesh()
    file.primitive.update(mode=mode, indices=file.accessor([0, 1, 2, 0], "u2"))
    assert load(file.glb()).meshes[0].triangles[1].tolist() == second


def test_texture_transform(load):
    file = GltfFile().mesh({"uri": "absent.png"})
    change = {"offset": [0, 1], "rotation": np.pi / 2, "scale": [0.5, 0.5]}
    slot = file.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]
    slot["extensions"] = {"KHR_texture_transform": change}
    assert load(file.glb()).meshes[0].uvs == pytest.approx(np.array([[0, 1], [0, 0.5], [0.5, 1]]))


@pytest.mark.parametrize("kind", ["PNG", "WEBP"])
def test_files_beside_it_are_found_in_any_letter_case(kind, load, tmp_path):
    file = GltfFile().mesh({"uri": "Maps/my%20skin.img"}).swing()
    (tmp_path / "maps").mkdir()
    (tmp_path / "maps" / "My Skin.img").write_bytes(picture(kind))
    (tmp_path / "data.bin").write_bytes(file.binary)
    character = load(file.text("Data.BIN"), "sample.gltf")
    assert colour_of(character.meshes[0].material.texture) == (200, 30, 10)


def test_links_bring_in_nothing_from_outside_and_nothing_but_images(load, tmp_path):
    (tmp_path / "pack").mkdir()
    photo = picture(colour=(1, 2, 3))
    (tmp_path / "photo.png").write_bytes(photo)
    (tmp_path / "pack" / "notes.png").write_bytes(b"private notes")
    outside = tmp_path / "photo.png"
    for uri in ("../photo.png", "..%2Fphoto.png", str(outside), outside.as_uri(), "notes.png", "."):
        character = load(GltfFile().mesh({"uri": uri}).swing().glb(), "pack/a.glb")
        written = formats.glb_bytes(character)
        assert character.meshes[0].material.texture is None
        assert photo not in written and b"private" not in written
        assert "baseColorTexture" not in glb_json(written)["materials"][0]["pbrMetallicRoughness"]


@pytest.mark.parametrize("uri", ["../data.bin", "absent.bin", "notes.txt", "other.bin", "link.bin"])
def test_buffers_must_be_bin_files_in_the_folder(uri, load, tmp_path):
    file = GltfFile().swing()
    (tmp_path / "pack").mkdir()
    (tmp_path / "data.bin").write_bytes(file.binary)
    (tmp_path / "pack" / "notes.txt").write_bytes(file.binary)
    (tmp_path / "pack" / "other.bin").write_bytes(file.binary * 2)
    if uri == "link.bin":
        try:
            (tmp_path / "pack" / uri).symlink_to(tmp_path / "data.bin")
        except OSError:
            pytest.skip("needs the right to make symbolic links")
    with pytest.raises(AnimationError, match=f"its data file '{uri}' is not"):
        load(file.text(uri), "pack/a.gltf")


def test_a_pointer_to_a_transform_is_read_and_written_as_a_plain_channel(load):
    plain, file = load(GltfFile().swing().glb()), GltfFile().swing()
    pointer = {"pointer": "/nodes/0/rotation"}
    target = {"path": "pointer", "extensions": {"KHR_animation_pointer": pointer}}
    file.json["animations"][0]["channels"][0]["target"] = target
    file.json["extensionsUsed"] = file.json["extensionsRequired"] = ["KHR_animation_pointer"]
    assert formats.glb_bytes(load(file.glb())) == formats.glb_bytes(plain)
    pointer["pointer"] = "/nodes/0/matrix"
    assert "'/nodes/0/matrix' are not read" in load(file.glb()).notes[0]


def test_two_clips_with_one_name_get_a_note(load):
    assert "named 'swing'" in load(GltfFile().swing().swing().glb()).notes[0]
