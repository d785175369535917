"""Painting without GL: triangles sorted from far to near, each filled with one colour."""

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from feintlab.animation.arrays import Floats, Ints, dot, length, smoothstep, unit
from feintlab.animation.mesh import Mesh, posed_vertices
from feintlab.viewer.colours import to_bytes, to_linear
from feintlab.viewer.overlay.canvas import Size
from feintlab.viewer.overlay.painting import paint_overlay
from feintlab.viewer.scene import lighting
from feintlab.viewer.scene.camera import FOCAL_LENGTH, NEAR_M, Camera
from feintlab.viewer.scene.setting import Scenery, Setting, rigging_fade_m
from feintlab.viewer.scene.shot import PosedCostume, Shot

OVERSAMPLING = 2
LONGEST_EDGE_M = 0.05
MAX_SPLITS = 4
SHADOW_SHRINK = 3
SHADOW_DARKNESS = 0.45
SHADOW_TRIANGLES = 2500


def paint(shot: Shot) -> Image.Image:
    """A shot as the GL renderer would draw it, more plainly and without the crowd."""
    size, camera, setting = shot.overlay.size, shot.camera, shot.setting
    image = _floor(setting, camera, size)
    solids = [_lit_triangles(actor, camera) for actor in shot.actors if actor.alpha >= 1]
    if solids:
        _cast_shadows(image, camera, np.concatenate([corners for corners, _ in solids]))
    image = image.resize((size[0] * OVERSAMPLING, size[1] * OVERSAMPLING), Image.Resampling.NEAREST)
    if setting.rigging:
        _fill(image, camera, *_rigging_triangles(setting.rigging, camera))
    for ghost in (actor for actor in shot.actors if actor.alpha < 1):
        layer = image.copy()
        _fill(layer, camera, *_lit_triangles(ghost, camera))
        image = Image.blend(image, layer, min(1.3 * ghost.alpha, 1.0))
    if solids:
        corners, colours = (np.concatenate(part) for part in zip(*solids, strict=True))
        _fill(image, camera, *_split(corners, colours))
    image = image.reduce(OVERSAMPLING)
    paint_overlay(image, shot.overlay)
    return image


def _floor(setting: Setting, camera: Camera, size: Size) -> Image.Image:
    """The floor's picture in perspective: each pixel's ray is followed down to y = 0."""
    right, up, back = camera.axes
    focal_px = FOCAL_LENGTH * size[1] / 2
    ray = np.stack([right, -up, -back * focal_px - right * size[0] / 2 + up * size[1] / 2], axis=1)
    floor = setting.floor.reduce(2)
    per_m = floor.width / 2 / setting.floor_half_width_m
    rows = [
        per_m
        * ((camera.eye[axis] + setting.floor_half_width_m) * ray[1] - camera.eye[1] * ray[axis])
        for axis in (0, 2)
    ]
    homography = np.concatenate([*rows, ray[1]]) / (ray[1, 2] or 1e-9)
    sky = to_bytes(setting.sky)
    image = floor.transform(
        size,
        Image.Transform.PERSPECTIVE,
        homography[:8].tolist(),
        Image.Resampling.BILINEAR,
        fillcolor=sky,
    )
    horizon_px = -ray[1, 2] / ray[1, 1]
    image.paste(sky, (0, 0, size[0], int(np.clip(horizon_px + 1, 0, size[1]))))
    return image


def _cast_shadows(image: Image.Image, camera: Camera, corners: Floats) -> None:
    """Small triangles add little to a blurred shadow, so only the largest are drawn."""
    slant_x, slant_z = lighting.SHADOW_SLANT
    flat = corners + corners[..., 1:2] * (slant_x, -1.0, slant_z)
    areas = np.abs(np.cross(flat[:, 1] - flat[:, 0], flat[:, 2] - flat[:, 0])[:, 1])
    shade = Image.new("L", (image.width // SHADOW_SHRINK, image.height // SHADOW_SHRINK))
    draw = ImageDraw.Draw(shade)
    seen = camera.project(flat[np.argsort(-areas)[:SHADOW_TRIANGLES]], *shade.size)
    for outline in seen[..., :2].reshape(-1, 6).tolist():
        draw.polygon(outline, int(255 * SHADOW_DARKNESS))
    shade = shade.filter(ImageFilter.GaussianBlur(shade.height / 110))
    image.paste((8, 10, 28), mask=shade.resize(image.size, Image.Resampling.BILINEAR))


def _rigging_triangles(rigging: Scenery, camera: Camera) -> tuple[Floats, Floats]:
    corners, colours = rigging.positions[rigging.triangles], rigging.colours[rigging.triangles]
    depths_m = camera.project(corners, 1, 1)[..., 2].min(axis=1)
    shown = depths_m > rigging_fade_m(camera.distance_m)[1]
    return corners[shown], colours[shown].mean(axis=1)


def _lit_triangles(actor: PosedCostume, camera: Camera) -> tuple[Floats, Floats]:
    """(triangles, 3, 3) corners and (triangles, 3) sRGB colours."""
    meshes = actor.costume.meshes
    if not meshes:
        return np.empty((0, 3, 3)), np.empty((0, 3))
    corners = np.concatenate([posed_vertices(m, actor.world)[m.triangles] for m in meshes])
    normals = unit(np.concatenate([_posed_normals(m, actor.world, m.triangles) for m in meshes]))
    lit = smoothstep((dot(normals, lighting.key_direction(camera)) + 0.25) / 1.2)[:, None]
    edge = 1 - np.abs(dot(normals, camera.axes[2]))[:, None]
    if actor.alpha < 1:
        return corners, np.sqrt(np.array(lighting.GHOST_COLOUR) * (0.35 + 0.5 * lit + edge))
    albedo = np.concatenate([_albedo(mesh) for mesh in meshes])
    upward = 0.5 + 0.5 * normals[:, 1:2]
    ambient = upward * lighting.SKY_COLOUR + (1 - upward) * lighting.BOUNCE_COLOUR
    corner = actor.costume.corner
    rim = lighting.RIM_COLOUR if corner is None else lighting.CORNER_RIM * to_linear(corner)
    light = albedo * (ambient + lit * lighting.KEY_COLOUR) + edge**3 * (0.2 + 0.8 * upward) * rim
    return corners, np.sqrt(light / np.sqrt(1 + 0.35 * light**2))


def _posed_normals(mesh: Mesh, world: Floats, triangles: Ints) -> Floats:
    """One for each triangle, turned by its first vertex's heaviest bone."""
    first = triangles[:, 0]
    bones = mesh.influences[first, mesh.weights[first].argmax(axis=1)]
    turns = (world[mesh.bones] @ mesh.inverse_binds)[bones, :3, :3]
    return np.einsum("tij,tj->ti", turns, mesh.normals[triangles].sum(axis=1))


def _albedo(mesh: Mesh) -> Floats:
    albedo = np.tile(mesh.material.colour[:3], (len(mesh.triangles), 1))
    if mesh.material.texture is None or mesh.uvs is None:
        return albedo
    texture = np.asarray(lighting.decoded(mesh.material.texture))
    u, v = (np.nan_to_num(mesh.uvs[mesh.triangles].mean(axis=1)) % 1).T
    rows, columns = (
        (v * (texture.shape[0] - 1)).astype(int),
        (u * (texture.shape[1] - 1)).astype(int),
    )
    return albedo * (texture[rows, columns, :3] / 255) ** 2


def _split(corners: Floats, colours: Floats) -> tuple[Floats, Floats]:
    """Halve long triangles, which have no one depth to be sorted by."""
    for _ in range(MAX_SPLITS):
        edges_m = length(np.roll(corners, -1, axis=1) - corners)
        long = edges_m.max(axis=1) > LONGEST_EDGE_M
        order = (edges_m[long].argmax(axis=1)[:, None] + np.arange(3)) % 3
        a, b, c = np.take_along_axis(corners[long], order[..., None], axis=1).swapaxes(0, 1)
        halves = [np.stack([end, (a + b) / 2, c], axis=1) for end in (a, b)]
        corners = np.concatenate([corners[~long], *halves])
        colours = np.concatenate([colours[~long], colours[long], colours[long]])
    return corners, colours


def _fill(image: Image.Image, camera: Camera, corners: Floats, colours: Floats) -> None:
    seen = camera.project(corners, *image.size)
    depths_m = seen[..., 2]
    order = np.argsort(-depths_m.mean(axis=1))
    order = order[depths_m[order].min(axis=1) > NEAR_M]
    inks = (255 * np.clip(colours[order], 0, 1)).astype(int)
    draw = ImageDraw.Draw(image)
    outlines = seen[order, :, :2].reshape(-1, 6).tolist()
    for outline, ink in zip(outlines, (inks @ (1, 1 << 8, 1 << 16)).tolist(), strict=True):
        draw.polygon(outline, ink)
