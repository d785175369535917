"""The committed boxer's mesh, and the file as a whole."""

import subprocess
import sys

import numpy as np
import pytest
import trimesh
from scipy.spatial import KDTree

from feintlab.animation.arrays import dot, length
from feintlab.animation.kinematics import transform_points, world_matrices, world_positions
from feintlab.animation.mesh import posed_vertices
from feintlab.assets import BOXER_GLB
from feintlab.assets.boxer.character import build_boxer
from feintlab.assets.boxer.model.anatomy import SKIN
from feintlab.assets.boxer.model.kit import TRUNKS


def welded(meshes):
    parts = [trimesh.Trimesh(mesh.positions, mesh.triangles, process=False) for mesh in meshes]
    whole = trimesh.util.concatenate(parts)
    whole.merge_vertices(digits_vertex=8)
    return whole


def test_the_file_is_small_and_valid(gltf_errors):
    assert BOXER_GLB.stat().st_size < 3e6
    assert gltf_errors(BOXER_GLB) == []


def test_the_body_is_one_closed_surface(boxer):
    whole = welded(boxer.meshes)
    assert whole.is_volume
    assert whole.body_count == 1
    assert 9000 < len(whole.faces) < 12000
    assert whole.bounds[:, 1] == pytest.approx([0, 1.8], abs=0.015)


def test_normals_face_outwards(boxer):
    for mesh in boxer.meshes:
        faces = trimesh.Trimesh(mesh.positions, mesh.triangles, process=False)
        agree = dot(faces.face_normals, mesh.normals[mesh.triangles].mean(axis=1)) > 0.5
        assert np.average(agree, weights=faces.area_faces) > 0.98, mesh.name


def test_the_kit_is_team_red(boxer):
    team = [mesh.material for mesh in boxer.meshes if mesh.material.name.startswith("team")]
    assert len(team) == 3
    assert all(material.colour[0] > 10 * max(material.colour[1:3]) for material in team)


def test_vertices_follow_nearby_joints(boxer):
    rest = world_positions(boxer.skeleton, boxer.skeleton.rest)
    for mesh in boxer.meshes:
        assert mesh.weights.min() >= 0
        assert mesh.weights.sum(axis=1) == pytest.approx(1, abs=1e-3)
        away = length(rest[mesh.bones[mesh.influences]] - mesh.positions[:, None])
        assert away[mesh.weights > 0.01].max() < 0.5, mesh.name


def orthodox_frames(boxer):
    for clip in boxer.clips:
        if not clip.name.endswith("_southpaw"):
            yield clip.name, world_matrices(boxer.skeleton, clip.poses[::4])


def test_nothing_sinks_through_the_canvas(boxer):
    for name, frames in orthodox_frames(boxer):
        heights = [posed_vertices(mesh, world)[:, 1] for mesh in boxer.meshes for world in frames]
        assert np.concatenate(heights).min() > -0.01, name


@pytest.mark.parametrize(
    ("part", "shape", "heights_m"),
    [("Head", SKIN, (1.56, 1.8)), ("Spine2", SKIN, (1.15, 1.45)), ("Hips", TRUNKS, (0.9, 1.1))],
)
def test_gloves_stay_out_of_the_body(part, shape, heights_m, boxer, joint):
    gloves = next(mesh for mesh in boxer.meshes if mesh.material.name == "team_gloves")
    rest = world_matrices(boxer.skeleton, boxer.skeleton.rest)[joint[part]]
    for name, frames in orthodox_frames(boxer):
        to_rest = rest @ np.linalg.inv(frames[:, joint[part]])
        posed = np.array([posed_vertices(gloves, world) for world in frames])
        points = transform_points(to_rest[:, None], posed).reshape(-1, 3)
        x, y, _ = points.T
        near = points[(np.abs(x) < 0.16) & (heights_m[0] < y) & (y < heights_m[1])]
        assert shape(near).min(initial=0) > -0.01, name


def test_the_file_matches_its_source(boxer, paths):
    """If this fails, run `python -m feintlab.assets.boxer`. Triangles may differ by platform."""
    source = build_boxer()
    assert source.skeleton.names == boxer.skeleton.names[: len(source.skeleton)]
    assert [clip.name for clip in source.clips] == list(paths)
    for clip in source.clips:
        built = world_positions(source.skeleton, clip.poses)
        np.testing.assert_allclose(built, paths[clip.name], atol=2e-4, err_msg=clip.name)
    guard = world_matrices(source.skeleton, source.clips[0].poses[0])
    for built, stored in zip(source.meshes, boxer.meshes, strict=True):
        assert built.material.colour == pytest.approx(stored.material.colour)
        assert welded([built]).area == pytest.approx(welded([stored]).area, rel=0.03)
        apart, _ = KDTree(posed_vertices(built, guard)).query(posed_vertices(stored, guard))
        assert apart.mean() < 0.012, built.name


def test_the_path_needs_no_modelling_packages():
    code = "import feintlab.assets, sys; exit(bool({'manifold3d', 'trimesh'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
