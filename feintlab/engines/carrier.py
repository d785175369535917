"""A user's rig and its clips, with their travel over the ground where the user wants it."""

import logging
from dataclasses import replace

import numpy as np

from feintlab.animation.clip import Clip
from feintlab.animation.errors import AnimationError
from feintlab.animation.formats.rooting import Rooting
from feintlab.animation.motion import root_motion
from feintlab.clips.library import Entry, Rig
from feintlab.engines.options import RootMotion
from feintlab.errors import as_input_error

log = logging.getLogger(__name__)


class Carrier:
    """`rig` is the given one, with a root bone added if motion is to be extracted onto one."""

    def __init__(self, rig: Rig, mode: RootMotion) -> None:
        self.rig, self._mode = rig, mode
        self._rooting: Rooting | None = None
        self._clips: dict[Clip, Clip] = {}
        body = rig.humanoid()
        if mode == "extract" and root_motion.root_bone(body) is None:
            log.warning("%s: a root bone is added above the hips, to carry root motion", rig.path)
            self._rooting = rooting = Rooting(rig.character, body.roles["hips"])
            with as_input_error(rig.path, AnimationError):
                character = rooting.character
            place = np.array([rooting.node(node) for node in range(len(body.skeleton))])
            body = body.rehung(character.skeleton, body.roles, rooting.pose(body.bind), place)
            self.rig = replace(rig, character=character, body=body)

    def clip(self, clip: Clip) -> Clip:
        """A clip of the given rig, on `rig`."""
        if clip not in self._clips:
            poses = self._rooting.pose(clip.poses) if self._rooting else clip.poses
            self._clips[clip] = with_root_motion(self.rig, replace(clip, poses=poses), self._mode)
        return self._clips[clip]

    def entry(self, entry: Entry) -> Entry:
        strikes = entry.strikes
        if self._rooting:
            strikes = tuple(replace(s, node=int(self._rooting.node(s.node))) for s in strikes)
        return replace(entry, rig=self.rig, clip=self.clip(entry.clip), strikes=strikes)


def with_root_motion(rig: Rig, clip: Clip, mode: RootMotion) -> Clip:
    """Doing this twice changes nothing more."""
    if mode == "keep":
        return clip
    move = root_motion.extracted if mode == "extract" else root_motion.in_place
    return move(rig.humanoid(), clip)
