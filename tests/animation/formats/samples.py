"""Small glTF, FBX and BVH files, written without the code under test."""

import base64
import io
import json
import struct
import zlib

import numpy as np
from PIL import Image

from feintlab.animation.formats.fbx.records.index import RecordIndex
from feintlab.animation.formats.limits import Budget

SECOND = 46186158000  # in FBX's ticks
LOCAL = ("Translation", "Rotation", "Scaling")
TRIANGLE = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0]], "f4")


def picture(kind="PNG", colour=(200, 30, 10)):
    data = io.BytesIO()
    Image.new("RGB", (2, 2), colour).save(data, kind, lossless=True)
    return data.getvalue()


def colour_of(texture):
    return Image.open(io.BytesIO(texture), formats=["PNG", "JPEG"]).convert("RGB").getpixel((0, 0))


def about_z(degrees):
    half = np.radians(np.asarray(degrees, float)) / 2
    return np.stack([0 * half, 0 * half, np.sin(half), np.cos(half)], axis=-1)


def glb_json(data):
    return json.loads(data[20 : 20 + struct.unpack_from("<I", data, 12)[0]])


class GltfFile:
    """An arm of three nodes, to which tests add."""

    def __init__(self):
        self.binary = b""
        self.json = {
            "asset": {"version": "2.0"},
            "scene": 0,
            "scenes": [{"nodes": [0]}],
            "nodes": [
                {"name": "arm", "children": [1]},
                {"name": "hand", "translation": [1, 0, 0], "children": [2]},
                {"name": "finger", "translation": [0.2, 0, 0]},
            ],
        }

    def add(self, kind, entry):
        self.json.setdefault(kind, []).append(entry)
        return len(self.json[kind]) - 1

    def view(self, data, **more):
        entry = {"buffer": 0, "byteOffset": len(self.binary), "byteLength": len(data), **more}
        self.binary += data + bytes(-len(data) % 4)
        return self.add("bufferViews", entry)

    def accessor(self, values, kind="f4", **more):
        values = np.asarray(values, kind).reshape(len(values), -1)
        entry = {
            "bufferView": self.view(values.tobytes()),
            "componentType": {"i1": 5120, "u1": 5121, "i2": 5122, "u2": 5123, "f4": 5126}[kind],
            "count": len(values),
            "type": {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}[values.shape[1]],
        }
        return self.add("accessors", entry | more)

    def animate(self, name, *tracks):
        """Each track is (node, path, times, values or an accessor[, interpolation])."""
        samplers = [
            {
                "input": self.accessor(times),
                "output": values if isinstance(values, int) else self.accessor(values),
                "interpolation": kind[0] if kind else "LINEAR",
            }
            for _, _, times, values, *kind in tracks
        ]
        channels = [
            {"sampler": i, "target": {"node": track[0], "path": track[1]}}
            for i, track in enumerate(tracks)
        ]
        self.add("animations", {"name": name, "samplers": samplers, "channels": channels})
        return self

    def swing(self, name="swing", frames=11, fps=30, start_s=0):
        times = start_s + np.arange(frames) / fps
        return self.animate(name, (0, "rotation", times, about_z(np.linspace(0, 90, frames))))

    def mesh(self, image=None):
        """A triangle skinned to the hand, textured if `image` is an entry for `images`."""
        attributes = {
            "POSITION": self.accessor(TRIANGLE, min=[0, 0, 0], max=[1, 1, 0]),
            "TEXCOORD_0": self.accessor(TRIANGLE[:, :2]),
            "JOINTS_0": self.accessor([[1, 0, 0, 0]] * 3, "u1"),
            "WEIGHTS_0": self.accessor([[255, 0, 0, 0]] * 3, "u1", normalized=True),
        }
        surface = {"baseColorFactor": [0.5, 0.25, 1, 1]}
        if image:
            texture = self.add("textures", {"source": self.add("images", image)})
            surface["baseColorTexture"] = {"index": texture}
        material = self.add("materials", {"name": "glove", "pbrMetallicRoughness": surface})
        self.primitive = {"attributes": attributes, "material": material}
        mesh = self.add("meshes", {"primitives": [self.primitive]})
        binds = self.accessor([np.eye(4)] * 3)
        skin = self.add("skins", {"joints": [0, 1, 2], "inverseBindMatrices": binds})
        node = self.add("nodes", {"name": "body", "mesh": mesh, "skin": skin})
        self.json["scenes"][0]["nodes"].append(node)
        return self

    def text(self, uri=None):
        uri = uri or "data:application/gltf-buffer;base64," + base64.b64encode(self.binary).decode()
        buffers = [{"uri": uri, "byteLength": len(self.binary)}, *self.json.get("buffers", [])]
        return json.dumps(self.json | {"buffers": buffers}).encode()

    def glb(self):
        text = json.dumps(self.json | {"buffers": [{"byteLength": len(self.binary)}]}).encode()
        text += b" " * (-len(text) % 4)
        body = struct.pack("<I4s", len(text), b"JSON") + text
        body += struct.pack("<I4s", len(self.binary), b"BIN\0") + self.binary
        return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body


class Encoded(bytes):
    """An FBX value that goes into the file as it is."""


class Letter(Encoded):
    def __new__(cls, letter):
        return super().__new__(cls, b"C" + letter.encode())


def fbx_value(value):
    if isinstance(value, Encoded):
        return value
    if isinstance(value, np.ndarray):
        kind = {"f4": b"f", "f8": b"d", "i4": b"i", "i8": b"l"}[value.dtype.str[1:]]
        packed = value.size > 8
        data = zlib.compress(value.tobytes()) if packed else value.tobytes()
        return kind + struct.pack("<III", value.size, packed, len(data)) + data
    if isinstance(value, str | bytes):
        kind, data = (b"S", value.encode()) if isinstance(value, str) else (b"R", value)
        return kind + struct.pack("<I", len(data)) + data
    return (
        b"L" + struct.pack("<q", value)
        if isinstance(value, int)
        else b"D" + struct.pack("<d", value)
    )


def fbx_bytes(records, version=7400):
    """Each record is (name, values, *children)."""
    head = struct.Struct("<QQQB" if version >= 7500 else "<IIIB")

    def encoded(records, at):
        out = b""
        for name, values, *children in records:
            data = b"".join(map(fbx_value, values))
            body = name.encode() + data
            start = at + len(out) + head.size
            body += encoded(children, start + len(body)) if children else b""
            out += head.pack(start + len(body), len(values), len(data), len(name)) + body
        return out + bytes(head.size)

    header = b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", version)
    return header + encoded(records, 27) + bytes(176)


def fbx_tree(data):
    return RecordIndex(data, Budget()).tree()


def fbx_text(records, version=7400):
    """The same records as ASCII FBX."""

    def spelt(value):
        if isinstance(value, Letter):
            return chr(value[1])
        if isinstance(value, bytes):
            return f',\n"{base64.b64encode(value).decode()}"'
        if isinstance(value, str):
            return '"{}"'.format("::".join(reversed(value.split("\0\1"))).replace('"', "&quot;"))
        return f"{value:.17g}".removesuffix(".0") if isinstance(value, float) else str(value)

    def lines(name, values, *children):
        if values and isinstance(array := values[0], np.ndarray):
            array = array.view("i4") if name == "KeyAttrDataFloat" and version >= 7200 else array
            return f"{name}: *{array.size} {{\n\ta: {wrapped(array.ravel().tolist())}\n}}\n"
        below = "".join(lines(*child) for child in children)
        is_block = children or not values or name.startswith("Animation")
        return f"{name}: {wrapped(values)}" + (f" {{\n{below}}}\n" if is_block else "\n")

    def wrapped(values):
        rows = (values[at : at + 9] for at in range(0, len(values), 9))
        return "\n,".join(",".join(map(spelt, row)) for row in rows)

    head = f"; FBX {version // 1000}.{version // 100 % 10}.0 project file\n"
    return (head + "".join(lines(*record) for record in records)).encode()


def properties(**values):
    def row(name, value):
        name = name.replace("Lcl_", "Lcl ").replace("d_", "d|")
        if np.ndim(value):
            return "P", [name, name if "Lcl" in name else "Vector3D", "", "A", *map(float, value)]
        if name.startswith("LocalSt"):
            return "P", [name, "KTime", "Time", "", round(value * SECOND)]
        return "P", [name, "enum" if isinstance(value, int) else "double", "", "", value]

    return "Properties70", [], *(row(name, value) for name, value in values.items())


class FbxFile:
    LINEAR, CONSTANT, CUBIC = 0x4, 0x2, 0x408

    def __init__(self, **settings):
        self.settings = {"UnitScaleFactor": 100.0} | settings
        self.objects, self.links, self.defaults = [], [], {}

    def add(self, kind, name, subkind, *children, to=None, slot=None):
        identity = 1000 + len(self.objects)
        self.objects.append((kind, [identity, f"{name}\0\1{kind}", subkind], *children))
        if to is not None:
            self.link(identity, to, slot)
        return identity

    def link(self, source, target, slot=None):
        self.links.append(("C", ["OP", source, target, slot] if slot else ["OO", source, target]))

    def model(self, name, parent=0, kind="LimbNode", **values):
        values = {"RotationActive": 1, "InheritType": 1} | values
        return self.add("Model", name, kind, properties(**values), to=parent)

    def take(self, name="mixamo.com", **values):
        self.stack = self.add("AnimationStack", name, "", properties(**values))
        return self.layer()

    def layer(self, **values):
        self.top = self.add("AnimationLayer", "layer", "", properties(**values), to=self.stack)
        return self

    def key(self, model, channel, times, flags=LINEAR, data=(0, 0, 0, 0), more=(), **axes):
        group = self.add("AnimationCurveNode", channel[0], "", to=self.top)
        self.link(group, model, f"Lcl {channel}" if channel in LOCAL else channel)
        runs = [1] * len(times) if np.ndim(flags) else [len(times)]
        for axis, values in axes.items():
            self.add(
                "AnimationCurve",
                "",
                "",
                ("KeyTime", [np.round(np.array(times) * SECOND).astype("i8")]),
                ("KeyValueFloat", [np.array(values, "f4")]),
                ("KeyAttrFlags", [np.array(flags, "i4").ravel()]),
                ("KeyAttrDataFloat", [np.array(data, "f4").ravel()]),
                ("KeyAttrRefCount", [np.array(runs, "i4")]),
                *more,
                to=group,
                slot=f"d|{axis}",
            )
        return self

    def squares(self, model):
        """Two unit squares side by side, each with its own material slot."""

        def layer(kind, mapping, *arrays):
            return (
                f"LayerElement{kind}",
                [0],
                ("MappingInformationType", [mapping]),
                ("ReferenceInformationType", ["IndexToDirect"]),
                *((name, [values]) for name, values in arrays),
            )

        points = np.array([[x, y, 0.0] for y in (0, 1) for x in (0, 1, 2)])
        uvs = (
            ("UV", np.array([0, 0, 1, 0, 1, 1, 0, 1.0])),
            ("UVIndex", np.arange(8, dtype="i4") % 4),
        )
        return self.add(
            "Geometry",
            "",
            "Mesh",
            ("Vertices", [points.ravel()]),
            ("PolygonVertexIndex", [np.array([0, 1, 4, ~3, 1, 2, 5, ~4], "i4")]),
            layer("UV", "ByPolygonVertex", *uvs),
            layer("Material", "ByPolygon", ("Materials", np.array([0, 1], "i4"))),
            to=model,
        )

    def skin(self, geometry, *clusters):
        """Each cluster is (bone, its x when bound, vertices, weights)."""
        skin = self.add("Deformer", "", "Skin", to=geometry)
        for bone, x, vertices, weights in clusters:
            link = np.eye(4)
            link[3, 0] = x
            cluster = self.add(
                "Deformer",
                "",
                "Cluster",
                ("Indexes", [np.array(vertices, "i4")]),
                ("Weights", [np.array(weights, float)]),
                ("Transform", [np.linalg.inv(link).ravel()]),
                ("TransformLink", [link.ravel()]),
                to=skin,
            )
            self.link(bone, cluster)

    def texture(self, material, link, content=b""):
        texture = self.add("Texture", "", "", to=material, slot="DiffuseColor")
        self.add(
            "Video", "", "Clip", ("RelativeFilename", [link]), ("Content", [content]), to=texture
        )

    def bytes(self, version=7400, time_code=127, encode=fbx_bytes):
        template = ("PropertyTemplate", ["FbxNode"], properties(**self.defaults))
        flags = ("OtherFlags", [], ("TCDefinition", [time_code]))
        records = [
            ("FBXHeaderExtension", [], ("FBXHeaderVersion", [1004]), flags),
            ("GlobalSettings", [], properties(**self.settings)),
            ("Definitions", [], ("ObjectType", ["Model"], template)),
            ("Objects", [], *self.objects),
            ("Connections", [], *self.links),
        ]
        return encode(records, version)


def skinned_fbx():
    file = FbxFile()
    arm = file.model("arm")
    hand = file.model("hand", arm, Lcl_Translation=(1, 0, 0))
    body = file.model("body", kind="Mesh")
    file.skin(
        file.squares(body),
        (arm, 0, [0, 3, 1, 4], [1, 1, 2, 2]),
        (hand, 1, [1, 4, 2, 5], [2, 2, 1, 1]),
    )
    file.add(
        "Material", "plain", "", properties(DiffuseColor=(1, 0.5, 0), DiffuseFactor=0.5), to=body
    )
    file.texture(file.add("Material", "painted", "", to=body), "skin.png", picture())
    return file.take().key(hand, "Rotation", np.arange(4) / 30, Z=[0, 30, 60, 90])


def fbx_6(keys, encode=fbx_text, count=None):
    """A skinned, textured triangle on an arm. `keys` move the arm along X, in FBX 6's own words."""

    def thing(kind, name, subkind, *children, **values):
        rows = (("Property", [k.replace("_", " "), "Vector", "A", *v]) for k, v in values.items())
        return kind, [f"{name}\0\1{kind}", subkind], ("Properties60", [], *rows), *children

    def layer(kind, *arrays):
        modes = ("MappingInformationType", ["AllSame"]), ("ReferenceInformationType", ["Direct"])
        return f"LayerElement{kind}", [0], *modes, *arrays

    words = [Letter(word) if isinstance(word, str) else word for key in keys for word in key]
    curve = ("KeyVer", [4005]), ("KeyCount", [count or len(keys)]), ("Key", words)
    axes = ("Channel", ["X"], ("Default", [0.0]), *curve), ("Channel", ["Y"], ("Default", [2.0]))
    moves = "Model", ["arm\0\1Model"], ("Channel", ["Transform"], ("Channel", ["T"], *axes))
    surface = (
        ("Vertices", TRIANGLE.ravel().tolist()),
        ("PolygonVertexIndex", [0, 1, ~2]),
        layer("UV", ("UV", [0.0, 0.0])),
        layer("Material", ("Materials", [0])),
        layer("Texture", ("TextureId", [0])),
    )
    binds = ((name, np.eye(4).ravel().tolist()) for name in ("Transform", "TransformLink"))
    unit = "Properties60", [], ("Property", ["UnitScaleFactor", "double", "", 100.0])
    objects = (
        thing("Model", "arm", "Limb"),
        thing("Model", "hand", "Limb", Lcl_Translation=(1.0, 0.0, 0.0)),
        thing("Model", "body", "Mesh", *surface),
        thing("Model", "Producer Top", "Camera"),
        thing("Material", "paint", ""),
        thing("Texture", "skin", "TextureVideoClip"),
        thing("Video", "skin", "Clip", ("RelativeFilename", ["a.png"]), ("Content", [picture()])),
        thing("Deformer", "skin", "Skin"),
        thing(
            "Deformer", "grip", "Cluster", ("Indexes", [0, 1, 2]), ("Weights", [1.0] * 3), *binds
        ),
        ("GlobalSettings", [], unit),
    )
    links = (
        "Model arm Model Scene, Model hand Model arm, Model body Model Scene, "
        "Material paint Model body, Texture skin Model body, Video skin Texture skin, "
        "Deformer skin Model body, Deformer grip Deformer skin, Model hand Deformer grip"
    )
    connections = (
        ("Connect", ["OO", f"{name}\0\1{kind}", f"{owner}\0\1{owner_kind}"])
        for kind, name, owner_kind, owner in map(str.split, links.split(","))
    )
    records = [
        ("FBXHeaderExtension", [], ("FBXVersion", [6100])),
        ("Definitions", [], ("Version", [100])),
        ("Objects", [], *objects),
        ("Connections", [], *connections),
        ("Takes", [], ("Take", ["swing"], ("LocalTime", [0, 9 * SECOND]), moves)),
    ]
    return encode(records, 6100)


# A T-pose 1.75 m tall: name, parent and offset. The hips are 0.95 m up.
FIGURE = [
    ("hips", None, (0, 0, 0)),
    ("chest", "hips", (0, 0.45, 0)),
    ("head", "chest", (0, 0.35, 0)),
]
for side, x in (("l", 1), ("r", -1)):
    FIGURE += [
        (f"{side} arm", "chest", (0.2 * x, 0, 0)),
        (f"{side} elbow", f"{side} arm", (0.3 * x, 0, 0)),
        (f"{side} hand", f"{side} elbow", (0.3 * x, 0, 0)),
        (f"{side} thigh", "hips", (0.1 * x, 0, 0)),
        (f"{side} knee", f"{side} thigh", (0, -0.45, 0)),
        (f"{side} foot", f"{side} knee", (0, -0.5, 0)),
    ]


def bvh_figure(frames, unit_m=0.01, frame_time="0.033333", offsets=None, z_up=False):
    """Each frame maps joints to a turn about Z, and `at` to the root's position channels."""
    order = []

    def numbers(point):
        x, y, z = np.array(point) / unit_m
        return f"{x} {-z} {y}" if z_up else f"{x} {y} {z}"

    def joint(name, parent, offset):
        order.append(name)
        moves = "3" if parent else "6 Xposition Yposition Zposition"
        below = "".join(joint(*row) for row in FIGURE if row[1] == name)
        return (
            f"{'JOINT' if parent else 'ROOT'} {name}\n{{\n"
            f"OFFSET {numbers((offsets or {}).get(name, offset))}\n"
            f"CHANNELS {moves} Zrotation Xrotation Yrotation\n"
            + (below or "End Site\n{\nOFFSET 0 0 0\n}\n")
            + "}\n"
        )

    text = (
        f"HIERARCHY\n{joint(*FIGURE[0])}MOTION\nFrames: {len(frames)}\nFrame Time: {frame_time}\n"
    )
    for frame in frames:
        turns = (frame.get(name, 0) for name in order)
        row = " ".join(f"0 0 {-turn}" if z_up else f"{turn} 0 0" for turn in turns)
        text += f"{numbers(frame.get('at', (0, 0.95, 0)))} {row}\n"
    return text.encode()


def waving(frames=8, **more):
    return [{"l arm": -70 + i, "r arm": 60 - i, **more} for i in range(frames)]
