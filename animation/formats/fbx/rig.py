"""How an FBX model's three animated values, pivots and inherit type become a local transform."""

from dataclasses import replace

import numpy as np

from feintlab.animation import quaternion
from feintlab.animation.arrays import Floats, Ints, length
from feintlab.animation.errors import AnimationError
from feintlab.animation.formats import limits
from feintlab.animation.formats.fbx.properties import Properties
from feintlab.animation.formats.transforms import from_euler, to_euler
from feintlab.animation.pose import Pose

CHANNELS = (b"Lcl Translation", b"Lcl Rotation", b"Lcl Scaling")
# These are read once for each node, though a file may have keys for them.
FIXED_PROPERTIES = (
    *(b"PreRotation", b"PostRotation", b"RotationOffset", b"RotationPivot"),
    *(b"ScalingOffset", b"ScalingPivot"),
)
_ORDERS = ("XYZ", "XZY", "YZX", "YXZ", "ZXY", "ZYX")
# Inherit types, which the SDK calls RrSs, RSrs and Rrs.
_SCALE_BY_AXIS, _WHOLE_MATRIX, _NO_PARENT_SCALE = range(3)
_MOST_CORRECTIONS = 40
_INHERIT_COST = 40  # of one node in one frame, in curve samples


class FbxRig:
    """`defaults` is (nodes, 3, 3): each node's CHANNELS when nothing animates them."""

    def __init__(self, models: Properties, parents: Ints, budget: limits.Budget) -> None:
        column, numbers = models.vectors, models.numbers
        active = numbers(b"RotationActive") != 0
        self.parents, self.budget = parents, budget
        self.defaults = np.stack([column(c, c == b"Lcl Scaling") for c in CHANNELS], axis=1)
        self.orders = np.where(active, numbers(b"RotationOrder"), 0).astype(int) % len(_ORDERS)
        self.inherits = numbers(b"InheritType")
        self.before = from_euler(column(b"PreRotation") * active[:, None], "XYZ")
        self.after = quaternion.inverse(
            from_euler(column(b"PostRotation") * active[:, None], "XYZ")
        )
        self.scaling_pivot = column(b"ScalingPivot")
        self.outer_offset = column(b"RotationOffset") + column(b"RotationPivot")
        self.inner_offset = column(b"ScalingOffset") + self.scaling_pivot - column(b"RotationPivot")

    def turns(self, degrees: Floats) -> Floats:
        """Quaternions for (..., nodes, 3) Euler angles, each node in its own order."""
        turns = np.empty((*degrees.shape[:-1], 4))
        for order in np.unique(self.orders):
            nodes, axes = self.orders == order, _ORDERS[order]
            angles = degrees[..., nodes, :][..., ["XYZ".index(axis) for axis in axes]]
            turns[..., nodes, :] = from_euler(angles, axes)
        return turns

    def degrees(self, turns: Floats) -> Floats:
        """The inverse of `turns` for a run, as continuous curves that start near the defaults."""
        degrees = np.empty((*turns.shape[:-1], 3))
        for order in np.unique(self.orders):
            nodes, axes = self.orders == order, _ORDERS[order]
            columns = ["XYZ".index(axis) for axis in axes]
            found = to_euler(turns[:, nodes], axes, self.defaults[nodes, 1][:, columns])
            degrees[:, nodes] = found[..., np.argsort(columns)]
        return degrees

    def values(self, poses: Pose) -> Pose:
        """The inverse of `poses`. Inherit types are undone by correcting until the result fits."""
        turns = quaternion.multiply(
            quaternion.inverse(self.before),
            quaternion.multiply(poses.rotation, quaternion.inverse(self.after)),
        )
        values = Pose(poses.translation, turns, poses.scale)
        size = np.abs(poses.translation).max()
        for _ in range(_MOST_CORRECTIONS):
            found = self.poses(values)
            miss = poses.translation - found.translation
            ratio = np.divide(poses.scale, found.scale, np.ones_like(miss), where=found.scale != 0)
            if np.abs(ratio - 1).max() >= 1e-7:  # Translations depend on scales, so those go first.
                values = replace(values, scale=values.scale * ratio)
            elif np.abs(miss).max() > 1e-7 * size:
                shift = self._translation_for(miss, values, found)
                values = replace(values, translation=values.translation + shift)
            else:
                return values
        raise AnimationError("its joints inherit scale in a way that cannot be keyed; write a GLB")

    def _translation_for(self, shift: Floats, values: Pose, poses: Pose) -> Floats:
        """The change of `values` that shifts their `poses` so. Scale above a node stretches it."""
        if self._inherits_plainly(values.scale):
            return shift
        moved = (replace(values, translation=values.translation + step) for step in np.eye(3))
        stretch = np.stack([self.poses(m).translation - poses.translation for m in moved], axis=-1)
        return (np.linalg.pinv(stretch) @ shift[..., None])[..., 0]

    def rest(self) -> Pose:
        translation, degrees, scale = self.defaults.transpose(1, 0, 2)[:, None]
        return self.poses(Pose(translation, self.turns(degrees), scale))[0]

    def poses(self, values: Pose) -> Pose:
        """A run of local transforms from a run of the CHANNELS' values."""
        rotation = quaternion.multiply(
            self.before, quaternion.multiply(values.rotation, self.after)
        )
        translation = values.translation + self.outer_offset
        if self.inner_offset.any() or self.scaling_pivot.any():
            inner = self.inner_offset - values.scale * self.scaling_pivot
            translation += quaternion.rotate(rotation, inner)
        poses = Pose(translation, rotation, values.scale)
        return poses if self._inherits_plainly(poses.scale) else self._with_inherit_types(poses)

    def _inherits_plainly(self, scale: Floats) -> bool:
        special = (self.inherits != _WHOLE_MATRIX) & (self.parents >= 0)
        above = scale[:, self.parents[special]]
        plain = np.where((self.inherits[special] == _NO_PARENT_SCALE)[:, None], 1, above[..., :1])
        return bool((np.abs(above - plain) <= 1e-4 * np.abs(plain)).all())

    def _with_inherit_types(self, poses: Pose) -> Pose:
        """Local transforms that put every node where FBX does when their matrices are multiplied.

        Below an uneven scale that can need shear, which a Pose lacks. Positions are still exact.
        """
        self.budget.spend(
            limits.CURVE_SAMPLES, _INHERIT_COST * len(self.parents) * (len(poses) + 50)
        )
        out, turns = poses.copy(), quaternion.to_matrix(poses.rotation)
        # FBX's world matrix is `unscaled` times `scale`, of which `carried` came from above.
        unscaled, scale, carried = turns.copy(), poses.scale.copy(), np.ones_like(poses.scale)
        ours = turns * scale[..., None, :]
        for node in np.flatnonzero(self.parents >= 0):
            parent, inherits, turn = self.parents[node], self.inherits[node], turns[:, node]
            above = unscaled[:, parent] * scale[:, parent, None, :]
            if inherits == _WHOLE_MATRIX:
                unscaled[:, node] = above @ turn
            else:
                unscaled[:, node] = unscaled[:, parent] @ turn
                carried[:, node] = (scale if inherits == _SCALE_BY_AXIS else carried)[:, parent]
                scale[:, node] *= carried[:, node]
            step = np.linalg.pinv(ours[:, parent]) @ above @ poses.translation[:, node, :, None]
            out.translation[:, node] = step[..., 0]
            axes, wanted = ours[:, parent] @ turn, unscaled[:, node] * scale[:, node, None, :]
            have, want = length(axes.swapaxes(1, 2)), length(wanted.swapaxes(1, 2))
            size = want / np.where(have > 0, have, 1)
            out.scale[:, node] = np.where((axes * wanted).sum(axis=1) < 0, -size, size)
            ours[:, node] = axes * out.scale[:, node, None, :]
        return out


def geometric_matrices(models: Properties) -> Floats:
    """The transforms that move a model's mesh but not its children."""
    return Pose(
        models.vectors(b"GeometricTranslation"),
        from_euler(models.vectors(b"GeometricRotation"), "XYZ"),
        models.vectors(b"GeometricScaling", 1),
    ).matrices()
