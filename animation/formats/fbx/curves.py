"""FBX curves, each with the constant, linear and cubic keys of a single number."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from feintlab.animation.arrays import Floats, Ints
from feintlab.animation.formats.damage import damaged, require_finite
from feintlab.animation.formats.fbx import tangents
from feintlab.animation.formats.fbx.records.index import ABSENT, RecordIndex
from feintlab.animation.formats.fbx.scene import Scene
from feintlab.animation.formats.sampling import segments_of_each

NO_CURVE = -1
_WEIGHTED_COST = 10  # of one sample, in plain samples: such tangents are solved by bisection


@dataclass(frozen=True, eq=False)
class _Field:
    """One array of each curve. Those that several curves have, as in a baked take, are kept once.

    `bounds` has each different array's start and stop in `numbers`, and last an empty one for a
    curve that has none. `which` is each curve's row there.
    """

    numbers: Floats
    bounds: Ints
    which: Ints

    @classmethod
    def read(cls, index: RecordIndex, curves: Ints, name: str) -> "_Field":
        values = index.values(index.child(curves, name), 0)
        given, which = values != ABSENT, np.full(len(values), -1)
        keys = index.keys[values[given]]
        _, first, which[given] = np.unique(keys, return_index=True, return_inverse=True)
        numbers, sizes = index.joined(values[given][first])
        edges = np.concatenate([[0], sizes, [0]]).cumsum()
        return cls(numbers, np.column_stack([edges[:-1], edges[1:]]), which)

    @property
    def sizes(self) -> Ints:
        return (self.bounds[:, 1] - self.bounds[:, 0])[self.which]

    @property
    def owners(self) -> Ints:
        """For each of `numbers`, its row in `bounds`."""
        return np.arange(len(self.bounds)).repeat(self.bounds[:, 1] - self.bounds[:, 0])


class FbxCurves:
    """Many curves, read and sampled at once. Each goes by its place in `objects`."""

    def __init__(self, scene: Scene, objects: Ints) -> None:
        self._index, self._objects = scene.index, objects
        self._ticks, self._values, self._flags = (
            _Field.read(scene.index, objects, name)
            for name in ("KeyTime", "KeyValueFloat", "KeyAttrFlags")
        )
        self._times_s = self._ticks.numbers / scene.ticks_per_s
        self.have_keys = self._ticks.sizes > 0
        require_finite("a curve", self._times_s, self._values.numbers)
        if ((np.diff(self._times_s) < 0) & (np.diff(self._ticks.owners) == 0)).any():
            raise damaged("a curve's keys are out of order")
        if ((self._values.sizes != self._ticks.sizes) & self.have_keys).any():
            raise damaged("a curve's keys do not match their times")
        costs = np.ones(len(self._flags.bounds), int)
        is_weighted = self._flags.numbers.astype(int) & sum(tangents.WEIGHTED) > 0
        costs[self._flags.owners[is_weighted]] = _WEIGHTED_COST
        self.costs = costs[self._flags.which]

    def key_times_s(self, curves: Ints) -> list[Floats]:
        """Times that several of these share are given once."""
        clocks = list(dict.fromkeys(self._ticks.which[curves].tolist()))
        return [self._times_s[start:stop] for start, stop in self._ticks.bounds[clocks].tolist()]

    def at(self, curves: Ints, times_s: Floats) -> Floats:
        """(curves, times)."""
        clocks, clock_of = np.unique(self._ticks.which[curves], return_inverse=True)
        before, share = segments_of_each(self._times_s, self._ticks.bounds[clocks], times_s)
        starts = self._values.bounds[self._values.which[curves], :1]
        values = self._values.numbers[starts + before[clock_of]]
        if share.any():
            keys, bounds = self._keys
            tangents.between(keys, bounds[curves], before[clock_of], share[clock_of], values)
        return values

    @cached_property
    def _keys(self) -> tuple[tangents.CurveKeys, Ints]:
        """For `between`. A curve whose runs do not fit each other gets none, and so is linear."""
        flags = self._flags
        data, runs = (
            _Field.read(self._index, self._objects, name)
            for name in ("KeyAttrDataFloat", "KeyAttrRefCount")
        )
        fields = self._ticks, self._values, flags, data, runs
        bounds = np.stack([field.bounds[field.which] for field in fields], axis=1)
        bounds[(runs.sizes != flags.sizes) | (data.sizes != 4 * flags.sizes), 2:] = 0
        passed = np.append(0, runs.numbers.astype(int).cumsum())
        ends = passed[1:] - passed[runs.bounds[runs.owners, 0]]
        numbers = self._values.numbers, flags.numbers.astype(int), data.numbers
        return tangents.CurveKeys(self._times_s, *numbers, ends), bounds
