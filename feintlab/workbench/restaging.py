"""A strike's stages as the recipe holds them, and a first guess at those of a missed strike."""

import numpy as np

from feintlab.animation.arrays import length
from feintlab.animation.limb import EXTREMITIES
from feintlab.clips.library import Entry
from feintlab.feint.cuts.style import parse_amount
from feintlab.feint.strikes.track import Track
from feintlab.feints.recipe.tables import STAGES, RecipeFeint, written_time
from feintlab.viewer.workbench.editor import Stages

_LONGEST_STRETCH_S, _LONGEST_RETRACTION_S = 0.8, 1.0


def stage_keys(stages: Stages, entry: Entry) -> dict[str, object]:
    times_s = {f"{stage}_s": round(getattr(stages, stage) / entry.clip.fps, 3) for stage in STAGES}
    return {"limb": stages.limb, **times_s}


def guessed_stages(entry: Entry, contact: int) -> Stages:
    """By the limb that has come furthest, as seen from the hips."""
    track, last = Track(entry.rig.humanoid(), entry.clip), len(entry.clip) - 1
    contact = min(max(contact, 1), last - 1)
    start = max(contact - track.frames(_LONGEST_STRETCH_S), 0)
    paths = [(track.tip(limb) - track["hips"])[start : contact + 1] for limb in EXTREMITIES]
    limb = EXTREMITIES[int(np.argmax([length(path - path[-1]).max() for path in paths]))]
    end = min(contact + track.frames(_LONGEST_RETRACTION_S), last)
    return Stages(limb, start, contact, contact, end)


def with_cuts_kept(
    feints: tuple[RecipeFeint, ...] | None, entry: Entry, start: int
) -> tuple[RecipeFeint, ...] | None:
    """A cut counts from the strike's start, and should stay on its pose when that is moved."""
    fps, shift = entry.clip.fps, entry.strikes[0].start - start

    def shifted(table: RecipeFeint) -> RecipeFeint:
        if table.cut is None or table.method == "retract":
            return table
        amount = parse_amount(table.cut)
        if amount.unit == "fraction":
            return table
        cut = max(amount.frames(fps, 0) + shift, 1)
        return table.model_copy(update={"cut": written_time(cut, fps)})

    return tuple(map(shifted, feints)) if feints and shift else feints
