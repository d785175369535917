"""feints.json. Times are seconds from the start of the clip that they describe."""

from pathlib import Path
from typing import Literal

from feint.result import Method, Pattern
from feintlab.user_files import checked, read_json
from strategy.record import Record

MANIFEST = "feints.json"
VERSION = 1


class FeintRecord(Record):
    """`file` holds the feint as the animation `clip`, and its trimmed attack as `source_clip`."""

    file: str
    clip: str
    source: str
    source_clip: str
    source_contact_s: float
    joint: str
    limb: str
    fps: float
    method: Method
    pattern: Pattern
    cut_frame: int
    reveal_s: float
    turn_s: float
    cancel_s: float
    duration_s: float
    measures: dict[str, float]


class RefusalRecord(Record):
    source: str
    method: Method | Literal["chain"]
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


class Manifest(Record):
    format: Literal["feintlab-feints"] = "feintlab-feints"
    version: int = VERSION
    feints: tuple[FeintRecord, ...]
    refused: tuple[RefusalRecord, ...]
    chains: tuple[ChainRecord, ...] = ()
    follows: tuple[FollowRecord, ...] = ()
    errors: tuple[str, ...] = ()


def read_feints(folder: Path) -> tuple[FeintRecord, ...]:
    path = folder / MANIFEST
    return checked(Manifest, read_json(path, VERSION), path).feints
