"""Labelled clips that are made here, for what the real packs have too little of."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from benchmarks.finder.labelled import Labelled, boxer
from benchmarks.outside import ROOT
from feintlab.animation import quaternion
from feintlab.animation.arrays import smoothstep
from feintlab.animation.clip import Clip
from feintlab.animation.kinematics import world_rotations
from feintlab.animation.limb import FEET, Limb
from feintlab.animation.motion.retarget import retargeted
from feintlab.animation.motion.root_motion import in_place
from feintlab.animation.pose import at_frames, mix
from feintlab.clips.rigs import read_rig
from feintlab.feint.strikes.track import Track

OUR_OWN = "our own"
COMBINED, IN_A_TAKE = "Combined", "In a take"
_OTHERS_AN_ATTACK = 2
_BOXERS = {
    **dict.fromkeys(("jab", "lead_hook", "body_shot"), "left_hand"),
    **dict.fromkeys(("cross", "uppercut", "rear_hook"), "right_hand"),
    **dict.fromkeys(("front_kick", "roundhouse_kick"), "right_foot"),
}
_ODD_CLIPS = {
    "uppercut.glb": "left_hand",
    "kick_and_arm_swing.glb": "right_foot",
    "knee.glb": "right_knee",
    "leg_sweep.glb": "right_foot",
    "side_on_stance.fbx": "left_hand",
    "plain.glb": "right_hand",
}
# Frames at 30 fps, and whether the arm is out at each: slow, held, stepped, left out and cut off.
_BLOCKED_OUT = (
    ((0, 30, 60), (0, 1, 0)),
    ((0, 6, 36, 45), (0, 1, 1, 0)),
    ((0, 5, 6, 11, 12, 17), (0, 0, 1, 1, 0, 0)),
    ((0, 9, 20), (0, 1, 1)),
    ((0, 8), (0, 1)),
)
_LEG_RAISE = (0, 70, 140), (0, 1, 0)  # a kick so slow that it is none
_CONTACTS = {"jab": 25, "front_kick": 39}  # the frames that those are keyed from
_DRAFTED = ("jab", "lead_hook", "rear_hook", "front_kick", "plain")
_FPS = 30


def our_own() -> Iterator[Labelled]:
    """The boxer and the tests' stick figures, and some of their attacks as first drafts."""
    for each in _finished():
        yield each
        if each.track.clip.name in _DRAFTED:
            yield _one_limb_of(each)


def _finished() -> Iterator[Labelled]:
    for clip in boxer().character.clips:
        limbs = (_BOXERS[clip.name],) if clip.name in _BOXERS else ()
        if "southpaw" not in clip.name:
            yield Labelled(OUR_OWN, Track(boxer().humanoid(), clip), limbs)
        if clip.name == "jab":
            yield from (Labelled(OUR_OWN, _keyed(clip, *keys), limbs) for keys in _BLOCKED_OUT)
        if clip.name == "front_kick":
            yield Labelled(OUR_OWN, _keyed(clip, *_LEG_RAISE), ())
    for name, limb in _ODD_CLIPS.items():
        rig = read_rig(ROOT / "tests" / "odd_clips" / name)
        yield Labelled(OUR_OWN, Track(rig.humanoid(), rig.character.clips[0]), (limb,))


def _one_limb_of(attack: Labelled) -> Labelled:
    """The striking limb points as it did. The rest is still, on the legs of the rest pose."""
    body, clip = attack.track.body, attack.track.clip
    poses = clip.poses[np.zeros(len(clip), int)]
    legs = [node for foot in FEET for node in body.chain(foot)]
    limb = list(body.chain(Limb(attack.limbs[0])))
    poses.rotation[:, legs] = body.skeleton.rest.rotation[legs]
    poses.rotation[:, limb] = clip.poses.rotation[:, limb]
    above = world_rotations(body.skeleton, poses)[:, body.skeleton.parents[limb[0]]]
    aimed = attack.track.rotations[:, limb[0]]
    poses.rotation[:, limb[0]] = quaternion.multiply(quaternion.inverse(above), aimed)
    return replace(attack, track=Track(body, Clip("draft", clip.fps, poses)))


def _keyed(attack: Clip, frames: tuple[int, ...], out: tuple[int, ...]) -> Track:
    """Straight in-betweens from the attack's first pose to that of its contact."""
    keys = attack.poses[np.array([0, _CONTACTS[attack.name]])]
    poses = at_frames(keys, np.interp(range(frames[-1] + 1), frames, out))
    return Track(boxer().humanoid(), Clip("take", _FPS, poses))


def cut_short(attack: Labelled) -> Labelled:
    """As games keep the links of a combination: from wound up to just after the blow."""
    clip, (contact_s,) = attack.track.clip, attack.contacts_s
    first, last = (round((contact_s + shift) * clip.fps) for shift in (-0.3, 0.25))
    first, last = max(first, 0), min(last, len(clip) - 1)
    track = Track(attack.track.body, clip.trimmed(first, last))
    return replace(
        attack, track=track, contacts_s=(contact_s - first / clip.fps,), variation="Cut short"
    )


def combinations(attacks: Sequence[Labelled], others: Sequence[Labelled]) -> Iterator[Labelled]:
    """Each attack, blended within its pack: into another at once and after a pause, and into clips
    that are no attack. The attacks have one strike each, with its limb and time.
    """
    draw = random.Random(13)
    for first in attacks:
        second = draw.choice([each for each in attacks if each.pack == first.pack])
        # A fighter needs longer to strike again with the same limb, or to change legs.
        is_quick = first.limbs != second.limbs and all(
            "hand" in a.limbs[0] for a in (first, second)
        )
        yield _combination(first, second, draw.uniform(*(0.35, 0.7) if is_quick else (0.6, 1.2)))
        yield replace(_combination(first, second, draw.uniform(1.2, 3)), variation=IN_A_TAKE)
        own = [each for each in others if each.pack == first.pack]
        for other in draw.sample(own, min(len(own), _OTHERS_AN_ATTACK)):
            take = _combination(first, other, draw.uniform(1.2, 3))
            yield replace(take, variation=IN_A_TAKE)


def _combination(first: Labelled, second: Labelled, apart_s: float) -> Labelled:
    """`apart_s` is from the first's contact to the second's, or to its middle if it has none."""
    body = boxer().humanoid()
    one, two = (
        in_place(body, retargeted(e.track.clip, e.track.body, body)) for e in (first, second)
    )
    (first_s,), (second_s,) = first.contacts_s, second.contacts_s or (two.duration_s / 2,)
    delay_s = first_s + apart_s - second_s
    times = np.arange(0, delay_s + two.duration_s, 1 / _FPS)
    share = smoothstep(((times - first_s) / apart_s - 0.1) / 0.6)
    poses = mix(one.at(times), two.at(times - delay_s), share)
    track, limbs = Track(body, Clip("take", _FPS, poses)), first.limbs + second.limbs
    contacts_s = (first_s, first_s + apart_s)[: len(limbs)]
    return Labelled(first.pack, track, limbs, contacts_s, variation=COMBINED)
