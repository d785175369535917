"""Keeping a live fighter's weapons clear. Their clips are clear already; their blends are not."""

import numpy as np

from feintlab.animation.arrays import Floats
from feintlab.animation.bulk import Obstacles
from feintlab.animation.kinematics import world_matrices
from feintlab.animation.pose import Pose
from feintlab.animation.props import Prop
from feintlab.animation.weapons.swerve import Swing, as_obstacles
from feintlab.viewer.staging.anatomy.rig import MeasuredRig


class Clearing:
    """Each weapon is pushed out of what it touches, and then eases back to its clip.

    It also avoids the `opponent`, where that was last posed.
    """

    def __init__(self, rig: MeasuredRig) -> None:
        self.opponent: Clearing | None = None
        self._rig, self._tick = rig, -1
        self._world: Floats | None = None
        self._detours: dict[Prop, Floats] = {held: np.zeros((1, 6)) for held in rig.body.weapons}

    def world_matrices(self, pose: Pose, place: Floats, tick: int) -> Floats:
        """`place` leads from the file's world to the ring. A tick may be asked for twice."""
        rig, run = self._rig, pose[None]
        theirs = self.opponent.obstacles() if self.opponent and self._detours else None
        for weapon, last in self._detours.items():
            swing = Swing(rig.body, rig.bulk, weapon, run, place)
            passage = swing.passage(swing.own_obstacles + theirs if theirs else swing.own_obstacles)
            if tick != self._tick:
                self._detours[weapon] = passage.next_step(last)
            run = swing.moved(passage, self._detours[weapon])
        self._tick, self._world = tick, place @ world_matrices(rig.body.skeleton, run)
        return self._world[0]

    def obstacles(self) -> Obstacles | None:
        if self._world is None:
            return None
        return as_obstacles(self._rig.body, self._rig.bulk, self._world, np.zeros(1, bool))
