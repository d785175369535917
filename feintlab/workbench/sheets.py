"""A feint or a strike as the window shows it."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from feintlab.clips.library import Entry
from feintlab.feint.cuts import measures as limits
from feintlab.feint.cuts.merit import back_s, depth, flaws
from feintlab.feint.cuts.result import FeintClip, Refusal
from feintlab.feints.recipe.tables import RecipeFeint
from feintlab.viewer.inspection import ClipShow
from feintlab.viewer.workbench.editor import (
    AttackRow,
    FeintRow,
    FeintSheet,
    Readout,
    Stages,
    StrikeSheet,
)
from feintlab.viewing.clips import feint_bands, rig_subject, strike_bands
from feintlab.workbench.blanks import Blank
from feintlab.workbench.tuning import tuning_of

_subject = lru_cache(maxsize=8)(rig_subject)


def feint_sheet(blank: Blank, table: RecipeFeint, row: FeintRow) -> FeintSheet:
    attack, feint, fps = blank.attack, blank.feint(table), blank.fps
    whole = _attack_show(blank)
    still = replace(attack.clip, poses=attack.clip.poses[:1])
    sheet = FeintSheet(
        row=row,
        show=replace(whole, clip=still, ghost=attack.clip, bands=(), key_moments=()),
        attack=whole,
        tuning=tuning_of(blank, table),
        stage=blank.stage(feint.method),
        backwards=feint.method == "retract",
        contact_s=attack.strike.contact / fps,
        heading_rad=attack.strike.heading_rad,
    )
    if isinstance(feint, Refusal):
        return replace(sheet, refusal=feint.reason)
    bands = feint_bands(feint.reveal / fps, feint.cancel / fps, feint.clip.duration_s)
    show = replace(sheet.show, clip=feint.clip, bands=bands)
    return replace(sheet, show=show, figures=_figures(blank, feint), flaws=flaws(attack, feint))


def strike_sheet(
    entry: Entry, row: AttackRow, corrected: bool, refusals: Sequence[str] = ()
) -> StrikeSheet:
    """`entry` holds the one strike, or none."""
    show = ClipShow(row.name, "", _subject(entry.rig), entry.clip)
    if not entry.strikes:
        return StrikeSheet(row, show, None, 0.0, corrected)
    (strike,) = entry.strikes
    show = replace(show, bands=strike_bands(strike, entry.clip.fps), trail_nodes=[strike.node])
    stages = Stages(strike.limb, strike.start, strike.contact, strike.release, strike.end)
    return StrikeSheet(row, show, stages, strike.heading_rad, corrected, refusals)


@lru_cache(maxsize=8)
def _attack_show(blank: Blank) -> ClipShow:
    clip, strike = blank.attack.clip, blank.attack.strike
    bands = strike_bands(strike, clip.fps)
    return ClipShow(clip.name, "", _subject(blank.rig), clip, bands, trail_nodes=[strike.node])


def _figures(blank: Blank, feint: FeintClip) -> list[Readout]:
    found = feint.measures

    def timed(label: str, time_s: float, meaning: str) -> Readout:
        return Readout(label, f"{1000 * time_s:.0f} ms", meaning)

    def limited(
        label: str, value: float, limit: float, meaning: str, word: str = "most"
    ) -> Readout:
        strain = value / limit if word == "most" else limit / value
        text = f"{value:.3f}" if limit < 0.1 else f"{value:.2f}"
        return Readout(label, text, f"{meaning}; at {word} {limit:g}", min(strain, 1))

    return [
        timed("Reveal", feint.reveal / blank.fps, "How long it passes for the attack"),
        timed("Back in", back_s(feint), "From the reveal to the guard"),
        Readout("Depth", f"{depth(blank.attack, feint):.0%}", "Of the limb's way to the contact"),
        Readout("Travel", f"{found.travel:.2f}", "How far the limb goes, in body heights"),
        limited("Jolt", found.jolt, limits.MAX_JOLT, "Peak acceleration over the attack's"),
        limited("Slide", found.slide, limits.MAX_SLIDE, "Of a planted foot, in heights"),
        limited(
            "Clearance",
            found.clearance or math.inf,
            limits.MIN_CLEARANCE,
            "From the contact point, in heights",
            "least",
        ),
        limited("End gap", found.end_gap, limits.MAX_END_GAP, "From the guard, in heights"),
    ]
