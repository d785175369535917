from dataclasses import replace

import numpy as np
import pytest

from feintlab.animation import formats
from feintlab.animation.arrays import dot
from feintlab.animation.clip import Clip
from feintlab.animation.errors import AnimationError
from feintlab.animation.formats.gltf.accessors import Accessors
from feintlab.animation.formats.limits import Budget
from feintlab.animation.kinematics import world_matrices
from feintlab.animation.mesh import posed_vertices
from tests.animation.formats.samples import (
    TRIANGLE,
    FbxFile,
    GltfFile,
    about_z,
    bvh_figure,
    glb_json,
    picture,
    skinned_fbx,
    waving,
)


def keys(character, animation):
    """{(node, path): (times, values)} as stored."""
    gltf = character.document.gltf
    entry, read = gltf.json["animations"][animation], Accessors(gltf, Budget()).floats
    return {
        (channel["target"]["node"], channel["target"]["path"]): (
            read(entry["samplers"][channel["sampler"]]["input"]).ravel().tolist(),
            read(entry["samplers"][channel["sampler"]]["output"]).tolist(),
        )
        for channel in entry["channels"]
    }


def rich_file():
    file = GltfFile().swing("first", start_s=0.5)
    file.mesh({"uri": "skin.png", "name": "skin"})
    file.primitive["targets"] = [
        {"POSITION": file.accessor(TRIANGLE, min=[0, 0, 0], max=[1, 1, 0])}
    ]
    rows = np.arange(18).reshape(6, 3)
    file.animate("smile", (3, "weights", [1, 2], [0, 1]), (1, "scale", [1, 2], rows, "CUBICSPLINE"))
    file.json["animations"][1]["extras"] = {"loop": True}
    file.json["asset"]["copyright"] = "© Studio 名"
    file.json["extras"] = {"bufferView": 0, "list": []}
    file.json["extensionsUsed"] = ["KHR_materials_unlit"]
    file.json["materials"][0]["extensions"] = {"KHR_materials_unlit": {}}
    return file


def test_the_users_document_comes_back(load, tmp_path):
    (tmp_path / "skin.png").write_bytes(picture())
    file = rich_file()
    source = load(file.glb())
    written = formats.glb_bytes(source)
    (tmp_path / "skin.png").unlink()
    again, document = load(written), glb_json(written)
    for key in ("asset", "nodes", "scenes", "materials", "textures", "extras", "extensionsUsed"):
        assert document[key] == file.json[key]
    assert document["animations"][1]["extras"] == {"loop": True}
    assert [keys(again, i) for i in (0, 1)] == [keys(source, i) for i in (0, 1)]
    assert again.meshes[0].material.texture == picture()
    assert again.meshes[0].positions.tolist() == TRIANGLE.tolist()
    assert formats.glb_bytes(source) == written


@pytest.mark.parametrize("extension", ["KHR_materials_unlit", "STUDIO_unknown"])
def test_a_dropped_clip_takes_its_data_along(extension, load):
    file = GltfFile().swing("long", frames=5000).mesh().swing("short")
    file.json["extensionsUsed"] = [extension]
    source = load(file.glb())
    written = formats.glb_bytes(replace(source, clips=source.clips[1:]))
    again = load(written)
    assert len(written) < 4000
    assert [clip.name for clip in again.clips] == ["short"]
    assert again.meshes[0].positions.tolist() == TRIANGLE.tolist()
    keeps_numbers = glb_json(written)["meshes"] == file.json["meshes"]
    assert keeps_numbers == (extension == "STUDIO_unknown")


def test_new_clips_start_at_zero_with_continuous_signs(load):
    source = load(GltfFile().swing(start_s=1).glb())
    poses = source.clips[0].poses.copy()
    poses.rotation[::2] *= -1
    again = load(
        formats.glb_bytes(replace(source, clips=(*source.clips, Clip("swing", 30, poses))))
    )
    times, values = map(np.array, keys(again, 1)[0, "rotation"])
    assert [clip.name for clip in again.clips] == ["swing", "swing_2"]
    assert times == pytest.approx(np.arange(11) / 30)
    assert dot(values[1:], values[:-1]).min() > 0


def test_a_fist_stays_clenched_and_opens_again_in_the_next_clip(load):
    source = load(GltfFile().swing().glb())
    fist = source.clips[0].poses.copy()
    fist.rotation[:, 2], fist.translation[:, 2] = about_z(80), (0.125, 0, 0)
    clips = (Clip("fist", 30, fist), replace(source.clips[0], name="open"))
    again = load(formats.glb_bytes(replace(source, clips=clips)))
    clenched, opened = keys(again, 0), keys(again, 1)
    assert clenched.keys() == opened.keys()
    assert clenched[2, "rotation"][1][0] == pytest.approx(about_z(80))
    assert opened[2, "rotation"][1][0] == [0, 0, 0, 1]
    assert opened[2, "translation"][1][0] == pytest.approx([0.2, 0, 0])


def test_equal_tracks_and_times_are_stored_once(load):
    source = load(bvh_figure(waving(200)), "a.bvh")
    many = tuple(replace(source.clips[0], name=str(i)) for i in range(100))
    one, hundred = (glb_json(formats.glb_bytes(replace(source, clips=c))) for c in (many[:1], many))
    assert hundred["buffers"] == one["buffers"]
    assert len(hundred["accessors"]) == len(one["accessors"]) == 6


def test_a_still_clip_keeps_its_rate_and_length(load):
    source = load(GltfFile().glb())
    clips = tuple(Clip(str(n), 25, source.skeleton.rest.repeated(n)) for n in (1, 26))
    again = load(formats.glb_bytes(replace(source, clips=clips)))
    assert [(clip.fps, len(clip)) for clip in again.clips] == [(25, 1), (25, 26)]


def two_rooted_fbx():
    file = FbxFile()
    left, right = file.model("left"), file.model("right", Lcl_Translation=(2, 0, 0))
    squares = file.squares(file.model("body", kind="Mesh"))
    file.skin(squares, (left, 0, [0, 3], [1, 1]), (right, 2, [2, 5], [1, 1]))
    file.squares(file.model("sword", right, "Mesh", GeometricScaling=(-1, 2, 1)))
    return file.take().key(right, "Rotation", [0, 1], Z=[0, 90])


@pytest.mark.parametrize("make", [skinned_fbx, two_rooted_fbx])
def test_meshes_move_the_same_in_a_new_document(make, load):
    source = load(make().bytes())
    again = load(formats.glb_bytes(source))
    for mesh in source.meshes:
        (twin,) = (m for m in again.meshes if (m.name, m.material) == (mesh.name, mesh.material))
        ours, theirs = (
            posed_vertices(m, world_matrices(c.skeleton, c.clips[0].at(0.1)))[m.triangles]
            for m, c in ((mesh, source), (twin, again))
        )
        assert theirs == pytest.approx(ours, abs=1e-6)


def test_everything_written_is_valid_and_has_its_joints_in_a_skin(load, tmp_path, gltf_errors):
    repeated = GltfFile().animate(
        "jump", (0, "rotation", [0, 0.5, 0.5, 1], about_z([0, 9, 50, 90]))
    )
    early = GltfFile().swing(start_s=-1)
    long_quaternions = GltfFile().animate("big", (0, "rotation", [0, 1], 2 * about_z([0, 90])))
    matrix = GltfFile().swing()
    matrix.json["nodes"][0]["matrix"] = np.diag([2.0, 2, 2, 1]).ravel().tolist()
    flat = GltfFile().swing()
    flat.json["nodes"][1]["scale"] = [0, 0, 0]
    unknown = GltfFile().swing().mesh()
    unknown.json["extensionsUsed"] = ["STUDIO_unknown"]
    files = [
        f.glb() for f in (repeated, early, long_quaternions, matrix, flat, unknown, rich_file())
    ]
    files += [skinned_fbx().bytes(), two_rooted_fbx().bytes(), bvh_figure(waving())]
    for number, data in enumerate(files):
        source = load(data, "source")
        for label, character in (("own", source), ("new", replace(source, document=None))):
            written = formats.glb_bytes(character)
            (tmp_path / f"{number}-{label}.glb").write_bytes(written)
            document = glb_json(written)
            skinned = {document["nodes"][j]["name"] for s in document["skins"] for j in s["joints"]}
            assert skinned == set(np.array(source.skeleton.names)[source.skeleton.is_joint])
    assert gltf_errors(*tmp_path.glob("*.glb")) == []


def test_clips_that_cannot_be_written_are_refused(load):
    source = load(GltfFile().swing().glb())
    with pytest.raises(AnimationError, match="another skeleton"):
        formats.glb_bytes(replace(source, clips=load(bvh_figure(waving())).clips))
    source.clips[0].poses.translation[3, 0] = np.nan
    with pytest.raises(AnimationError, match="not a number"):
        formats.glb_bytes(source)
