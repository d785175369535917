"""Costumes on the GPU: skinned in the vertex shader, and lit, or flattened into shadows."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from pyglet import gl

from feintlab.animation.arrays import Floats
from feintlab.animation.mesh import Mesh
from feintlab.viewer.colours import to_linear
from feintlab.viewer.gl.resources import Geometry, Program, Texture
from feintlab.viewer.scene import lighting
from feintlab.viewer.scene.camera import Camera
from feintlab.viewer.scene.costume import Costume
from feintlab.viewer.scene.shapes import is_solid
from feintlab.viewer.scene.shot import PosedCostume

BONES_A_ROW = 256

SKINNING = f"""
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec4 bones;
layout(location = 4) in vec4 weights;
layout(location = 5) in vec4 paint;  // Linear colour, then roughness.
uniform sampler2D palette;  // Three texels a bone: the rows of its matrix.

mat3x4 bone(float index) {{
    ivec2 at = ivec2(int(index) % {BONES_A_ROW} * 3, int(index) / {BONES_A_ROW});
    return mat3x4(
        texelFetch(palette, at, 0),
        texelFetch(palette, at + ivec2(1, 0), 0),
        texelFetch(palette, at + ivec2(2, 0), 0));
}}

mat3x4 skin() {{
    return bone(bones.x) * weights.x + bone(bones.y) * weights.y
        + bone(bones.z) * weights.z + bone(bones.w) * weights.w;
}}
"""

LIT = (
    SKINNING
    + """
uniform mat4 camera;
out vec3 facing;
out vec4 surface;
out vec2 texel;

void main() {
    mat3x4 rows = skin();
    facing = normalize(vec4(normal, 0.0) * rows);
    surface = paint;
    texel = uv;
    gl_Position = camera * vec4(vec4(position, 1.0) * rows, 1.0);
}
""",
    f"""
in vec3 facing;
in vec4 surface;
in vec2 texel;
uniform sampler2D picture;
uniform vec3 key, to_eye, halfway, rim;
uniform float flash, alpha;
out vec4 colour;

void main() {{
    vec3 albedo = surface.rgb;
#ifdef TEXTURED
    vec4 painted = texture(picture, texel);
    if (painted.a < 0.3) discard;
    albedo *= painted.rgb * painted.rgb;
#endif
    vec3 n = normalize(facing);
    float lit = smoothstep(-0.25, 0.95, dot(n, key));
    vec3 ambient = mix(vec3{lighting.BOUNCE_COLOUR}, vec3{lighting.SKY_COLOUR}, 0.5 + 0.5 * n.y);
    float edge = 1.0 - abs(dot(n, to_eye));
#ifdef GHOST
    vec3 light = vec3{lighting.GHOST_COLOUR} * (0.35 + 0.5 * lit + edge);
    colour = vec4(sqrt(light), min(alpha * (0.7 + 1.5 * edge * edge), 1.0));
#else
    float gloss = (1.0 - surface.a) * (1.0 - surface.a);
    float aligned = max(dot(n, halfway), 0.0);
    float shine = aligned / (aligned + (1.0 - aligned) * (14.0 + 170.0 * gloss));
    vec3 light = albedo * (ambient + vec3{lighting.KEY_COLOUR} * lit)
        + shine * shine * gloss * 0.9
        + rim * edge * edge * edge * (0.6 + 0.4 * n.y)
        + flash * vec3(1.0, 0.8, 0.55) * (0.05 + 1.5 * edge * edge);
    colour = vec4(sqrt(light * inversesqrt(1.0 + 0.35 * light * light)), 1.0);
#endif
}}
""",
)


class TriangleRun(NamedTuple):
    """Triangles that are drawn at once. Skipping the backs of a `solid` run halves its cost."""

    texture: Texture | None
    geometry: Geometry
    solid: bool


class Model:
    """One costume: a run of triangles for each texture, over one palette of bones."""

    def __init__(self, costume: Costume) -> None:
        groups: dict[bytes | None, list[Mesh]] = defaultdict(list)
        for mesh in costume.meshes:
            groups[mesh.material.texture if mesh.uvs is not None else None].append(mesh)
        self._bones: dict[tuple[int, bytes], int] = {}
        self.runs = [self._run(texture, meshes) for texture, meshes in groups.items()]
        self.mirrored = False
        self._nodes = np.array([node for node, _ in self._bones], int)
        self._binds = np.array([np.frombuffer(bind) for _, bind in self._bones]).reshape(-1, 4, 4)
        self._palette = Texture()

    def pose(self, world: Floats) -> None:
        """Upload this pose's palette, and leave it on texture unit 0."""
        rows = len(self._nodes) // BONES_A_ROW + 1
        palette = np.zeros((rows * BONES_A_ROW, 3, 4), np.float32)
        palette[: len(self._nodes)] = world[self._nodes, :3] @ self._binds
        self.mirrored = bool((np.linalg.det(palette[: len(self._nodes), :, :3]) < 0).any())
        self._palette.fill(palette.reshape(rows, -1, 4))

    def _run(self, texture: bytes | None, meshes: Sequence[Mesh]) -> TriangleRun:
        columns, triangles, start = [], [], 0
        for mesh in meshes:
            count = len(mesh.positions)
            keys = zip(mesh.bones, mesh.inverse_binds.astype(float), strict=True)
            slots = [self._bones.setdefault((n, b.tobytes()), len(self._bones)) for n, b in keys]
            uvs = np.zeros((count, 2)) if mesh.uvs is None else mesh.uvs
            paint = np.tile([*mesh.material.colour[:3], mesh.material.roughness], (count, 1))
            bones = np.array(slots)[mesh.influences]
            columns.append((mesh.positions, mesh.normals, uvs, bones, mesh.weights, paint))
            triangles.append(mesh.triangles.astype(int) + start)
            start += count
        whole = [np.concatenate(column) for column in zip(*columns, strict=True)]
        faces = np.concatenate(triangles)
        picture = None
        if texture:
            picture = Texture(gl.GL_REPEAT).paint(lighting.decoded(texture)).with_mipmaps()
        return TriangleRun(picture, Geometry().fill(whole, faces), is_solid(whole[0], faces))


class ActorPass:
    def __init__(self) -> None:
        self._models: dict[Costume, Model] = {}
        self._programs = {
            flag: Program(LIT, flag, samplers=("palette", "picture"))
            for flag in ("PLAIN", "TEXTURED", "GHOST")
        }

    def posed(self, actor: PosedCostume) -> Model:
        if actor.costume not in self._models:
            self._models[actor.costume] = Model(actor.costume)
        model = self._models[actor.costume]
        model.pose(actor.world)
        return model

    def draw(self, actor: PosedCostume, camera: Camera, matrix: Floats) -> None:
        key, corner = lighting.key_direction(camera), actor.costume.corner
        halfway = key + camera.axes[2]
        model = self.posed(actor)
        for texture, geometry, solid in model.runs:
            flag = "GHOST" if actor.alpha < 1 else "TEXTURED" if texture else "PLAIN"
            self._programs[flag].use(
                camera=matrix,
                key=key,
                to_eye=camera.axes[2],
                halfway=halfway / np.linalg.norm(halfway),
                rim=lighting.RIM_COLOUR
                if corner is None
                else lighting.CORNER_RIM * to_linear(corner),
                flash=actor.flash,
                alpha=actor.alpha,
            )
            if texture:
                texture.bind(1)
            geometry.draw(fronts_only=solid and not model.mirrored)

    def draw_ghost(self, actor: PosedCostume, camera: Camera, matrix: Floats) -> None:
        """Only its nearest surface, and not where it coincides with a solid actor."""
        gl.glEnable(gl.GL_POLYGON_OFFSET_FILL)
        gl.glPolygonOffset(1.0, 600.0)
        gl.glColorMask(False, False, False, False)
        self.draw(actor, camera, matrix)
        gl.glColorMask(True, True, True, True)
        self.draw(actor, camera, matrix)
        gl.glDisable(gl.GL_POLYGON_OFFSET_FILL)
