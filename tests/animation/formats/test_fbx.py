import numpy as np
import pytest
from scipy.interpolate import CubicHermiteSpline
from scipy.spatial.transform import Rotation

from feintlab.animation.formats.fbx.records import tree
from feintlab.animation.kinematics import world_matrices, world_positions
from feintlab.animation.mesh import posed_vertices
from tests.animation.formats.samples import (
    FIGURE,
    Encoded,
    FbxFile,
    colour_of,
    fbx_bytes,
    fbx_tree,
    picture,
    skinned_fbx,
)


def shift(vector):
    matrix = np.eye(4)
    matrix[:3, 3] = vector
    return matrix


def turn(degrees, order="xyz"):
    matrix = np.eye(4)
    angles = [degrees["xyz".index(axis)] for axis in order]
    matrix[:3, :3] = Rotation.from_euler(order, angles, degrees=True).as_matrix()
    return matrix


def at_rest(character):
    return world_positions(character.skeleton, character.skeleton.rest)


def slider(*key_arguments, **axes):
    file = FbxFile()
    node = file.model("node")
    file.model("tip", node, Lcl_Translation=(0, 1, 0))
    return file.take().key(node, "Translation", *key_arguments, **axes)


@pytest.mark.parametrize(
    ("code", "order"), list(enumerate(["xyz", "xzy", "yzx", "yxz", "zxy", "zyx"]))
)
@pytest.mark.parametrize("version", [7400, 7700])
def test_pivots_and_rotation_orders_follow_the_formula_of_the_sdk(code, order, version, load):
    random = np.random.default_rng(code)
    t, r_offset, r_pivot, s_offset, s_pivot = random.normal(size=(5, 3))
    before, r, after = random.uniform(-170, 170, (3, 3))
    s = random.uniform(0.5, 2, 3)
    file = FbxFile()
    node = file.model(
        "mixamorig:Hips",
        RotationOrder=code,
        Lcl_Translation=t,
        Lcl_Scaling=s,
        RotationOffset=r_offset,
        RotationPivot=r_pivot,
        ScalingOffset=s_offset,
        ScalingPivot=s_pivot,
        PreRotation=before,
        PostRotation=after,
    )
    file.take().key(node, "Rotation", [0, 1 / 30], X=[0, r[0]], Y=[0, r[1]], Z=[0, r[2]])
    character = load(file.bytes(version))
    expected = shift(t + r_offset + r_pivot) @ turn(before) @ turn(r, order) @ turn(after).T
    expected = expected @ shift(s_offset + s_pivot - r_pivot) @ np.diag([*s, 1]) @ shift(-s_pivot)
    assert character.skeleton.names == ("mixamorig:Hips",)
    assert character.clips[0].poses[1].matrices()[0] == pytest.approx(expected, abs=1e-5)


def test_pre_rotation_counts_only_when_active_and_templates_give_defaults(load):
    file = FbxFile()
    file.defaults = {"Lcl_Translation": (1, 0, 0)}
    file.model("tip", file.model("root", RotationActive=0, PreRotation=(0, 0, 90)))
    assert at_rest(load(file.bytes()))[1] == pytest.approx([2, 0, 0])


@pytest.mark.parametrize(("inherit", "reach"), [(0, 2), (1, 3), (2, 1)])
def test_inherit_types(inherit, reach, load):
    file = FbxFile()
    root = file.model("root", Lcl_Scaling=(2, 3, 4))
    arm = file.model(
        "arm", root, InheritType=inherit, Lcl_Translation=(1, 0, 0), Lcl_Rotation=(0, 0, 90)
    )
    file.model("tip", arm, Lcl_Translation=(1, 0, 0))
    assert at_rest(load(file.bytes()))[1:] == pytest.approx(np.array([[2, 0, 0], [2, reach, 0]]))


@pytest.mark.parametrize(
    ("declared_cm", "real_m"), [(1.0, 0.01), (1.0, 1), (100.0, 0.01), (2.54, 0.0254), (0.0, 0.001)]
)
@pytest.mark.parametrize("up", [1, 2])
def test_a_body_comes_out_in_metres_with_y_up(declared_cm, real_m, up, load):
    file, nodes = FbxFile(UnitScaleFactor=declared_cm, UpAxis=up), {None: 0}
    for name, parent, (x, y, _) in FIGURE:
        offset = np.array((x, y, 0) if up == 1 else (x, 0, y)) / real_m
        nodes[name] = file.model(name, nodes[parent], Lcl_Translation=offset)
    character = load(file.bytes())
    assert at_rest(character)[character.skeleton.names.index("l hand")] == pytest.approx(
        [0.8, 0.45, 0]
    )
    assert np.ptp(at_rest(character)[:, 1]) == pytest.approx(1.75)
    assert (character.skeleton.rest.scale == 1).all()
    assert character.document.placement.unit_m == pytest.approx(real_m)


@pytest.mark.parametrize("fps", [24, 25, 30, 60, 100, 120])
def test_the_moving_take_is_named_after_the_file_and_starts_at_its_first_key(fps, load):
    file = FbxFile()
    node = file.model("node")
    file.take("Take 001").take().key(node, "Translation", (7 + np.arange(50)) / fps, X=range(50))
    (clip,) = load(file.bytes(), "Lead Jab.FBX").clips
    assert (clip.name, clip.fps) == ("Lead Jab", fps)
    assert clip.poses.translation[:, 0, 0].tolist() == list(range(50))


def test_the_newer_clock(load):
    times = np.arange(5) / 24 * 141_120_000 / 46_186_158_000
    (clip,) = load(slider(times, X=range(5)).bytes(7700, time_code=0)).clips
    assert (clip.fps, len(clip)) == (24, 5)


def test_cubic_keys(load):
    (clip,) = load(slider([0, 1], FbxFile.CUBIC, (3, -2, 0, 0), X=[0, 1]).bytes()).clips
    times = np.linspace(0, 1, 99)
    expected = CubicHermiteSpline([0, 1], [0, 1], [3, -2])(times)
    assert clip.at(times).translation[:, 0, 0] == pytest.approx(expected, abs=0.002)


def test_curves_that_each_have_their_own_keys_do_not_run_into_each_other(load):
    random, file, expected = np.random.default_rng(0), FbxFile().take(), []
    times = np.arange(31) / 30
    for node in range(6):
        keys = np.sort(np.append([0, 1], random.choice(times[1:-1], node, replace=False)))
        values, slopes = random.normal(size=(2, len(keys))).astype("f4")
        data = np.column_stack([slopes, np.roll(slopes, -1), np.zeros((len(keys), 2))])
        flags = [FbxFile.CUBIC] * len(keys)
        file.key(file.model(f"node{node}"), "Translation", keys, flags, data, X=values)
        expected.append(CubicHermiteSpline(keys, values, slopes)(times))
    found = load(file.bytes()).clips[0].at(times).translation[:, :, 0]
    assert pytest.approx(np.array(expected), abs=1e-5) == found.T


def test_weighted_tangents(load):
    weights = np.array([8000, 1000], "<u2").view("<f4")[0]
    file = slider([0, 1], FbxFile.CUBIC | 0x3000000, (0.5, 0, weights, 0), X=[0, 1])
    t = np.linspace(0, 1, 50)[:, None]
    points = np.array([[0, 0], [0.8, 0.4], [0.9, 1], [1, 1]])
    times, expected = (
        np.hstack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t**3]) @ points
    ).T
    found = load(file.bytes()).clips[0].at(times).translation[:, 0, 0]
    assert found == pytest.approx(expected, abs=0.003)


def test_automatic_tangents_left_at_zero_do_not_stop_at_each_key(load):
    (clip,) = load(slider([0, 1, 2, 3], 0x2108, X=[0, 1, 2, 3]).bytes()).clips
    assert clip.at(1.2).translation[0, 0] == pytest.approx(1.2)


@pytest.mark.parametrize(
    ("flags", "data", "slopes"),
    [
        (0x2108, (0, 0, 0, 0), (2, 1)),
        (0x6108, (0, 0, 0, 0), (0, 1)),
        (0x208, (0.5, 0, 0, 0), (1, 0.625)),
    ],
)
def test_automatic_clamped_and_tension_tangents(flags, data, slopes, load):
    (clip,) = load(slider([0, 0.5, 1.5], flags, data, X=[0, 1, 1.5]).bytes()).clips
    expected = CubicHermiteSpline([0, 0.5], [0, 1], slopes)(0.2)
    assert clip.at(0.2).translation[0, 0] == pytest.approx(expected, abs=1e-5)


def test_constant_keys(load):
    (clip,) = load(slider([0, 0.5, 1], FbxFile.CONSTANT, X=[0, 1, 2]).bytes()).clips
    assert clip.at(np.array([0.49, 0.5, 0.9, 1])).translation[:, 0, 0].tolist() == [0, 1, 1, 2]


def test_a_whole_turn_between_two_keys_is_kept(load):
    file = FbxFile()
    file.take().key(node := file.model("node"), "Rotation", [0, 1], Z=[0, 360])
    file.model("tip", node, Lcl_Translation=(1, 0, 0))
    character = load(file.bytes())
    tip = world_positions(character.skeleton, character.clips[0].at(0.25))[1]
    assert tip == pytest.approx([0, 1, 0], abs=1e-6)


@pytest.mark.parametrize(
    ("layer", "x"), [({}, 6), ({"Weight": 50.0}, 4), ({"BlendMode": 1}, 4), ({"Mute": 1}, 2)]
)
def test_layers(layer, x, load):
    file = FbxFile()
    node = file.model("node")
    file.take().key(node, "Translation", [0, 1], X=[0, 2])
    file.layer(**layer).key(node, "Translation", [0, 1], X=[0, 4])
    assert load(file.bytes()).clips[0].at(1).translation[0, 0] == pytest.approx(x)


def test_skin_materials_and_an_embedded_texture(load):
    character = load(skinned_fbx().bytes())
    plain, painted = character.meshes
    assert character.skeleton.is_joint.tolist() == [True, True, False]
    assert plain.material.colour == (0.5, 0.25, 0, 1)
    assert (painted.material.colour, painted.material.texture) == ((1, 1, 1, 1), picture())
    posed = posed_vertices(painted, world_matrices(character.skeleton, character.clips[0].at(1)))
    by_uv = {
        tuple(uv): tuple(p)
        for uv, p in zip(painted.uvs.tolist(), posed[:, :2].round(6), strict=True)
    }
    assert by_uv == {(0, 1): (1, 0), (1, 1): (1, 1), (1, 0): (0, 1), (0, 0): (0.5, 0.5)}


def test_a_geometric_transform_moves_the_mesh_but_not_the_children(load):
    file = FbxFile()
    sword = file.model(
        "sword", kind="Mesh", GeometricTranslation=(0, 0, 5), GeometricScaling=(-2, 1, 1)
    )
    file.squares(sword)
    file.model("tip", sword, Lcl_Translation=(1, 0, 0))
    character = load(file.bytes())
    (mesh,) = character.meshes
    points = posed_vertices(mesh, world_matrices(character.skeleton, character.skeleton.rest))
    a, b, c = points[mesh.triangles[0]]
    assert not mesh.skinned
    assert (points.min(axis=0).tolist(), points.max(axis=0).tolist()) == ([-4, 0, 5], [0, 1, 5])
    assert np.cross(b - a, c - a)[2] > 0 < mesh.normals[0, 2]
    assert at_rest(character)[1].tolist() == [1, 0, 0]


@pytest.mark.parametrize(
    ("place", "found"),
    [
        ("pack/skin.tga", True),
        ("pack/a.fbm/Skin.TGA", True),
        ("skin.tga", False),
        ("pack/other.tga", False),
    ],
)
def test_a_texture_beside_the_file(place, found, load, tmp_path):
    (tmp_path / "pack" / "a.fbm").mkdir(parents=True)
    (tmp_path / place).write_bytes(picture("TGA"))
    file = FbxFile()
    file.squares(body := file.model("body", kind="Mesh"))
    file.texture(file.add("Material", "painted", "", to=body), "..\\skin.tga")
    texture = load(file.bytes(), "pack/a.fbx").meshes[0].material.texture
    assert (texture and colour_of(texture)) == ((200, 30, 10) if found else None)


@pytest.mark.parametrize("version", [7400, 7700])
def test_the_tree_keeps_enough_to_rebuild_every_byte(version):
    def plain(record):
        values = [
            Encoded(
                v.kind.encode()
                + np.array([v.count, v.compressed, len(v.data)], "<u4").tobytes()
                + v.data
            )
            if isinstance(v, tree.Array)
            else (v.decode() if kind == "S" else v)
            for kind, v in zip(record.kinds, record.values, strict=True)
        ]
        assert record.closed == bool(record.children)
        return record.name, values, *map(plain, record.children)

    data = skinned_fbx().bytes(version)
    parsed = fbx_tree(data)
    assert fbx_bytes(map(plain, parsed.root.children), parsed.version) == data
    assert (parsed.header, parsed.footer) == (data[:23], bytes(176))
