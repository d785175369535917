"""What the workbench shows, as plain data, and the edits that it may ask for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from feintlab.animation.limb import Limb
from feintlab.viewer.inspection import ClipShow


class Selection(NamedTuple):
    """A feint by its number among its attack's, or with None the attack's strike."""

    attack: str
    feint: int | None = None


class FeintRow(NamedTuple):
    name: str
    kept: bool
    best: bool
    refused: bool


class AttackRow(NamedTuple):
    """A row without a `strike` is a clip in which none was found."""

    name: str
    strike: bool
    used: bool
    doubt: str | None
    feints: Sequence[FeintRow]


class Tuning(NamedTuple):
    """Times are frames. With a `length`, the hold and the return are fitted to it."""

    method: str
    cut: int
    hold: int
    return_speed: float
    pattern: str
    length: int | None


class Stages(NamedTuple):
    """Frames of the whole clip."""

    limb: Limb
    start: int
    contact: int
    release: int
    end: int


class Readout(NamedTuple):
    """`strain` is how much of its limit a measure uses, from 0 to 1."""

    label: str
    text: str
    meaning: str
    strain: float | None = None


@dataclass(frozen=True, eq=False)
class FeintSheet:
    """`show` plays the feint over its attack; if it is refused, `refusal` says why.

    A cut runs from 1 to `stage`, and counts `backwards` from the attack's end in some methods.
    `heading_rad` is where the opponent stands.
    """

    row: FeintRow
    show: ClipShow
    attack: ClipShow
    tuning: Tuning
    stage: int
    backwards: bool
    contact_s: float
    heading_rad: float
    figures: Sequence[Readout] = ()
    flaws: Sequence[str] = ()
    refusal: str | None = None


@dataclass(frozen=True, eq=False)
class StrikeSheet:
    """`show` plays the whole clip. `stages` is None if it has no strike."""

    row: AttackRow
    show: ClipShow
    stages: Stages | None
    heading_rad: float
    corrected: bool
    refusals: Sequence[str] = ()


class Worth(NamedTuple):
    """For each reaction time: whether the feint draws a defence, and which follow-ups then land,
    on an opponent who guards again and on one who counters.
    """

    reactions_s: Sequence[float]
    bitten: Sequence[bool]
    beats_guard: Mapping[str, Sequence[bool]]
    beats_counter: Mapping[str, Sequence[bool]]


class Editor(Protocol):
    """Edits apply to `place`, and show at once. `commit` saves them as one step of undo.

    An edit that cannot be made changes nothing, and `problem` says why.
    """

    title: str
    methods: Sequence[str]
    patterns: Sequence[str]
    place: Selection
    problem: str | None

    def rows(self) -> Sequence[AttackRow]: ...
    def sheet(self) -> FeintSheet | StrikeSheet: ...
    def select(self, place: Selection) -> None: ...
    def workable_cuts(self) -> Mapping[int, bool]:
        """Of the selected feint, as far as they have been tried."""

    def worth(self, game_time: bool) -> Worth | str:
        """Or why there is none yet."""

    def tend(self) -> bool:
        """Do a little background work, and say whether there is anything new to show."""

    def tune(self, tuning: Tuning) -> None: ...
    def keep(self, kept: bool) -> None:
        """Keep or reject a feint; use or drop a strike."""

    def rename(self, name: str) -> None: ...
    def make_best(self) -> None: ...
    def duplicate(self) -> None: ...
    def add_feint(self) -> None: ...
    def restage(self, stages: Stages) -> None: ...
    def add_strike(self, contact: int) -> None: ...
    def reset_strike(self) -> None: ...
    def commit(self) -> None: ...
    def undo(self) -> None: ...
    def redo(self) -> None: ...
    def can_undo(self) -> bool: ...
    def can_redo(self) -> bool: ...
