"""The most that one file may hold. Each limit is far above real use."""

from dataclasses import dataclass, field

from feintlab.animation.errors import AnimationError


@dataclass(frozen=True)
class Limit:
    most: int
    what: str
    remedy: str = "export only the character and the clips that you need"

    def check(self, amount: float) -> None:
        if not amount <= self.most:
            raise AnimationError(f"it has more than {self.most:,} {self.what}; {self.remedy}")


FILE_BYTES = Limit(1 << 30, "bytes")
TEXT_BYTES = Limit(1 << 28, "bytes of text")
UNPACKED_BYTES = Limit(1 << 30, "bytes of data once unpacked")
RECORDS = Limit(3_000_000, "records")
RECORD_VISITS = Limit(50_000_000, "uses of its records")
RECORD_DEPTH = Limit(64, "records inside one another", "export it again")
NODES = Limit(20_000, "nodes")
NODE_DEPTH = Limit(500, "nodes below one another")
LAYERS = Limit(64, "animation layers in one take", "merge them before exporting")
CLIPS = Limit(20_000, "clips")
FRAMES = Limit(500_000, "frames in one clip", "export a shorter part of the take")
NODE_FRAMES = Limit(16_000_000, "frames times nodes", "export fewer or shorter clips")
CURVE_SAMPLES = Limit(200_000_000, "curve samples", NODE_FRAMES.remedy)
MESHES = Limit(20_000, "meshes")
VERTICES = Limit(8_000_000, "vertices", "export it without its mesh, or with a lighter one")
TRIANGLES = Limit(8_000_000, "triangles", VERTICES.remedy)
TEXTURE_PIXELS = 8192 * 8192
MAGNITUDE = 1e15  # of any coordinate or scale, so that products still fit 32-bit floats


@dataclass
class Budget:
    """Running totals for one file. Spend before allocating."""

    spent: dict[Limit, float] = field(default_factory=dict)

    def spend(self, limit: Limit, amount: float) -> None:
        self.spent[limit] = self.spent.get(limit, 0) + max(amount, 0)
        limit.check(self.spent[limit])
