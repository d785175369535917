"""feints.json. Times are seconds from the start of the clip that they describe."""

from collections import Counter
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from feintlab.feint.body_feints import BodyKind
from feintlab.feint.cuts.result import Method
from feintlab.feint.cuts.style import Pattern
from feintlab.files.documents import checked, read_json
from feintlab.strategy.record import Record

MANIFEST = "feints.json"
VERSION = 1

Layer = Literal["full", "upper"]
ClipKind = Literal[
    "attack",
    "feint",
    "chain",
    "defence",
    "step",
    "reaction",
    "idle",
    "return",
    "layer",
    "additive",
    "pose",
]
Form = Literal["return", "upper", "additive", "reference"]
DifferenceKind = Literal["parent", "name", "missing", "extra", "rest"]  # the gravest first
_DIFFERENCES: dict[DifferenceKind, str] = {
    "parent": "with another parent",
    "name": "spelt differently",
    "missing": "only in the character",
    "extra": "not in the character",
    "rest": "with another rest pose",
}


class Marker(Record):
    """A moment, or with a duration a window."""

    name: str
    time_s: float
    duration_s: float


class ClipRecord(Record):
    """The animation `name` of the GLB `file`. `own_file` holds it alone, in the user's format.

    With a `mask`, it is played on those joints alone, the lowest of which comes first.
    """

    name: str
    kind: ClipKind
    file: str
    own_file: str | None
    fps: float
    duration_s: float
    markers: tuple[Marker, ...]
    mask: tuple[str, ...] = ()


class FeintRecord(Record):
    """`file` holds the feint as the animation `clip`, and its trimmed attack as `source_clip`.

    That attack begins `source_start_s` into the user's clip. Breaking it off within
    `source_cancel_s` makes a feint at run time. A recovery ends on the first pose of `guard_clip`,
    or without one in its attack's stance. `rank` counts from 1 among the feints of that attack.
    An attack that is cancelled within `return_window_s` plays on to that window's end, and then
    gives way to the `return` among `forms`, which names the feint's other clips.
    """

    file: str
    own_file: str | None
    clip: str
    source: str
    source_clip: str
    source_start_s: float
    source_contact_s: float
    source_cancel_s: tuple[float, float] | None
    joint: str
    limb: str
    fps: float
    method: Method
    pattern: Pattern
    cut_frame: int
    reveal_s: float
    turn_s: float
    cancel_s: float
    recovered_s: float
    duration_s: float
    measures: dict[str, float]
    guard_clip: str | None = None
    return_speed: float = 1.0
    hold_s: float = 0.0
    rank: int = 1
    best: bool = False
    depth: float | None = None
    flaws: tuple[str, ...] = ()
    forms: dict[Form, str] = Field(default_factory=dict)
    return_window_s: tuple[float, float] | None = None


class BodyFeintRecord(Record):
    """A feint of the `kind` shoulder, head, level or step, made from the move `source`."""

    file: str
    own_file: str | None
    clip: str
    source: str
    kind: BodyKind
    guard_clip: str | None
    fps: float
    turn_s: float
    duration_s: float
    measures: dict[str, float]
    forms: dict[Form, str]


class RefusalRecord(Record):
    source: str
    method: Method | Literal["chain", "body"]
    reason: str


class ChainRecord(Record):
    """`parts` are the clips that were joined, and `starts_s` when each begins."""

    file: str
    clip: str
    parts: tuple[str, ...]
    starts_s: tuple[float, ...]
    fps: float
    duration_s: float
    measures: dict[str, float]


class FollowRecord(Record):
    """Whether the attack `then`, or its feint, may follow the attack `first` or its feint."""

    first: str
    after: Literal["attack", "feint"]
    then: str
    allowed: bool
    gap: float
    bridge_s: float
    reason: str | None


class Difference(Record):
    kind: DifferenceKind
    joint: str
    detail: str


class Comparison(Record):
    """How the joints in the file `path` differ from a character's."""

    path: str
    differences: tuple[Difference, ...]

    @property
    def by_gravity(self) -> list[Difference]:
        return sorted(self.differences, key=lambda found: list(_DIFFERENCES).index(found.kind))

    @property
    def summary(self) -> str:
        counts = Counter(found.kind for found in self.by_gravity)
        listed = ", ".join(f"{count} {_DIFFERENCES[kind]}" for kind, count in counts.items())
        return f"joints differ: {listed}" if counts else "the same names, parents and rest pose"


class Extras(Record):
    """The options that a run was given for one attack, besides its cuts."""

    guard: str | None = None
    then: tuple[str, ...] = ()
    body: bool = False
    returns: bool = False
    layer: Layer = "full"
    additive: bool = False


class Manifest(Record):
    format: Literal["feintlab-feints"] = "feintlab-feints"
    version: int = VERSION
    feints: tuple[FeintRecord, ...]
    refused: tuple[RefusalRecord, ...]
    body_feints: tuple[BodyFeintRecord, ...] = ()
    chains: tuple[ChainRecord, ...] = ()
    clips: tuple[ClipRecord, ...] = ()
    follows: tuple[FollowRecord, ...] = ()
    character_check: tuple[Comparison, ...] = ()
    errors: tuple[str, ...] = ()
    arms: dict[str, Any] = Field(default_factory=dict)  # as in a fighter file
    export: dict[str, Any] = Field(default_factory=dict)
    extras: dict[str, Extras] = Field(default_factory=dict)


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    return checked(Manifest, read_json(path, VERSION), path)
