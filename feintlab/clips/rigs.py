"""One of a user's files, and the body in it."""

import logging
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from feintlab.animation import formats
from feintlab.animation.body import Body
from feintlab.animation.character import Character
from feintlab.animation.errors import AnimationError
from feintlab.animation.humanoid import NotHumanoidError, find_body
from feintlab.animation.weapons.rack import with_own_props
from feintlab.errors import InputError, as_input_error

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Rig:
    """One file. Where it holds no humanoid, `body` is None and `problem` says what it is."""

    path: Path
    character: Character
    body: Body | None
    problem: str | None = None

    def humanoid(self) -> Body:
        if self.body is None:
            raise InputError(f"{self.path}: {self.problem}")
        return self.body


def read_rig(path: Path, joints: Mapping[str, str] | None = None) -> Rig:
    """`joints` maps body parts to joint names; those not in this file are passed over."""
    with as_input_error(path, AnimationError):
        character = formats.read(path)
        names = character.skeleton.names
        own = {role: name for role, name in (joints or {}).items() if name in names}
        try:
            return Rig(path, character, with_own_props(find_body(character, own), character.meshes))
        except NotHumanoidError as error:
            return Rig(path, character, None, str(error))


def log_notes(rigs: Iterable[Rig]) -> None:
    """What the readers had to say. A note that fits a whole pack is given once."""
    paths: dict[str, list[Path]] = {}
    for rig in rigs:
        for note in rig.character.notes:
            paths.setdefault(note, []).append(rig.path)
    for note, (first, *others) in paths.items():
        log.warning("%s%s: %s", first, f" and {len(others)} more" if others else "", note)
