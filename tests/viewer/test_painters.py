"""The GL renderer and the CPU painter skin and project separately, so each checks the other."""

import io
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from feintlab.animation.kinematics import world_matrices
from feintlab.animation.mesh import Material, posed_vertices
from feintlab.viewer import sketch
from feintlab.viewer.bout.show import BoutShow
from feintlab.viewer.display import offscreen_painter
from feintlab.viewer.overlay.canvas import Canvas
from feintlab.viewer.overlay.painting import paint_overlay
from feintlab.viewer.player import ShowPlayer
from feintlab.viewer.scene.camera import framing
from feintlab.viewer.scene.costume import Costume, dressed
from feintlab.viewer.scene.lighting import decoded
from feintlab.viewer.scene.setting import studio
from feintlab.viewer.scene.shapes import capsule, is_solid
from feintlab.viewer.scene.shot import PosedCostume, Shot
from feintlab.viewer.show import Look

SIZE, SMALL = (480, 270), (192, 108)


def pixels(image):
    return np.asarray(image).astype(int)


def strongly(image, channel):
    """The pixels in which one channel far outweighs the others."""
    values = pixels(image)
    return values[..., channel] > 1.8 * np.delete(values, channel, axis=-1).max(axis=-1) + 20


def standing(boxer, costume, **more):
    world = boxer.body.to_stage @ world_matrices(boxer.body.skeleton, boxer.idle.at(0.0))
    return PosedCostume(costume, world, **more)


def portrait(actors, framed=None):
    points = [posed_vertices(m, a.world) for a in framed or actors for m in a.costume.meshes]
    camera = framing(np.concatenate(points), 240 / 300)
    return Shot(studio(), camera, tuple(actors), Canvas((240, 300)))


def painted(meshes, colour, **material):
    look = Material("own", (*colour, 1.0), **material)
    return tuple(
        replace(m, material=look, uvs=np.full((len(m.positions), 2), 0.25)) for m in meshes
    )


def test_gpu_skinning_covers_the_same_pixels_as_the_cpu(paint, show, boxers):
    shot = show.shot(107 / 60, SIZE, Look())
    green = Costume(painted(boxers[0].meshes, (0, 1, 0), roughness=1.0))
    shot = replace(shot, actors=tuple(replace(actor, costume=green) for actor in shot.actors))
    on_gpu, on_cpu = strongly(paint(shot), 1), strongly(sketch.paint(shot), 1)
    assert on_gpu.sum() > 4000
    assert (on_gpu & on_cpu).sum() / (on_gpu | on_cpu).sum() > 0.85


def test_seeking_gives_the_same_picture_as_playing(needs_gl, scripted, boxers):
    played, seen = ShowPlayer([BoutShow(scripted, boxers)], SMALL), {}
    with offscreen_painter() as painter:
        while played.time_s < 112 / 60:
            played.advance(0.23 if played.time_s < 1.5 else 0.041)
            seen[played.time_s] = pixels(painter(played.shot()))
    assert any(108 < time_s * 60 < 109 for time_s in seen), "hit-stop should be among them"
    sought = ShowPlayer([BoutShow(scripted, boxers)], SMALL)
    with offscreen_painter() as painter:
        for time_s in list(seen)[::-2]:
            sought.seek(time_s)
            assert (pixels(painter(sought.shot())) == seen[time_s]).all()


@pytest.mark.parametrize("plain", [False, True])
def test_the_corners_are_red_and_blue(boxers, plain):
    boxer = boxers[0]
    for side, (own, other) in enumerate([(0, 2), (2, 0)]):
        costume = dressed(boxer.body, () if plain else boxer.meshes, side)
        image = sketch.paint(portrait([standing(boxer, costume)]))
        assert strongly(image, own).sum() > 500 + 10 * strongly(image, other).sum()


def test_a_texture_is_kept_the_right_way_up_and_the_corners_still_differ(paint, boxers):
    texture, stored = Image.new("RGB", (8, 8), "black"), io.BytesIO()
    texture.paste((0, 255, 0), (0, 0, 4, 4))
    texture.save(stored, "PNG")
    meshes = painted(boxers[0].meshes, (1, 1, 1), texture=stored.getvalue())
    shots = [portrait([standing(boxers[0], dressed(boxers[0].body, meshes, s))]) for s in (0, 1)]
    for painter in (paint, sketch.paint):
        red, blue = map(painter, shots)
        assert min(strongly(red, 1).sum(), strongly(blue, 1).sum()) > 3000
        difference = pixels(red) - pixels(blue)
        assert ((difference[..., 0] > 40) & (difference[..., 2] < -40)).sum() > 500


def test_an_unreadable_texture_leaves_the_colour(paint, boxers):
    meshes = painted(boxers[0].meshes, (0, 1, 0), texture=b"not a picture")
    assert strongly(paint(portrait([standing(boxers[0], Costume(meshes))])), 1).sum() > 3000


def test_a_16_bit_grey_texture_keeps_its_shades():
    stored = io.BytesIO()
    Image.fromarray(257 * np.array([[0, 78, 255]], np.uint16)).save(stored, "PNG")
    assert pixels(decoded(stored.getvalue()))[0, :, 0].tolist() == [0, 78, 255]


def test_a_body_darkens_the_floor_and_a_ghost_does_not(paint, boxers):
    costume = Costume(painted(boxers[0].meshes, (0, 1, 0)))
    solid, ghost = standing(boxers[0], costume), standing(boxers[0], costume, alpha=0.4)
    for painter in (paint, sketch.paint):
        empty, lit, haunted = (
            pixels(painter(portrait(a, [solid]))) for a in ([], [solid], [ghost])
        )
        assert (lit[..., 1] < empty[..., 1] - 15).sum() > 300
        assert (haunted[..., 2] < empty[..., 2] - 15).sum() == 0
        assert (haunted[..., 2] > empty[..., 2] + 15).sum() > 3000


def test_lettering_survives_a_full_atlas(paint, boxers):
    shot = portrait([], [standing(boxers[0], Costume(boxers[0].meshes))])
    for number in range(1000, 1040):
        canvas = Canvas((320, 160), scale=1)
        canvas.text(str(number), 5, 80, 150, outlined=True)
        drawn = paint(replace(shot, overlay=canvas))
    expected = paint(replace(shot, overlay=Canvas((320, 160))))
    paint_overlay(expected, canvas)
    assert np.abs(pixels(drawn) - pixels(expected)).max() <= 3


def test_the_plain_figure_stands_on_the_floor_at_a_persons_height(boxers):
    body = boxers[0].body
    rest = body.to_stage @ world_matrices(body.skeleton, body.skeleton.rest)
    heights = np.concatenate(
        [posed_vertices(mesh, rest)[:, 1] for mesh in dressed(body, ()).meshes]
    )
    assert (heights.min(), heights.max()) == (
        pytest.approx(0, abs=0.03),
        pytest.approx(1.8, abs=0.06),
    )


def test_only_a_closed_outward_surface_may_lose_its_back_faces():
    rod = capsule(np.zeros(3), np.ones(3), (0.2, 0.2))
    corners = np.array([[0.0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]])
    faces = np.array([[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]])
    assert is_solid(corners, faces)
    assert not is_solid(corners, faces[:, ::-1])
    assert not is_solid(rod.positions, rod.triangles[30:])


def test_each_hand_keeps_one_weapon_of_its_rack_and_a_hat_is_kept(clips):
    from feintlab.clips.library import load_rig

    rig = load_rig(next(clips.glob("open/**/Barbarian.glb")))
    worn = {mesh.name for mesh in dressed(rig.body, rig.character.meshes).meshes}
    hidden = {mesh.name for mesh in rig.character.meshes} - worn
    assert len(hidden) == 3
    assert sum(not mesh.skinned and mesh.name in worn for mesh in rig.character.meshes) == 4
