"""Making an early feint show.

A fight may need a punch to be broken off before the fist has left the guard. Once it is revealed, a
feint no longer has to keep the attack's pace, so the arm and shoulders can dart ahead and back.
"""

from dataclasses import replace

import numpy as np

from feintlab.animation.arrays import length, smoothstep
from feintlab.animation.clip import Clip
from feintlab.animation.motion.followers import Followers
from feintlab.animation.pose import mix
from feintlab.animation.weapons.second_hand import second_hand
from feintlab.feint.cuts.measures import measure, positions
from feintlab.feint.cuts.result import FeintClip
from feintlab.feint.layers import upper_body, upper_nodes
from feintlab.feint.strikes.attack import AttackClip

_SHOWS = 0.55  # of the way that the fist goes in the attack, as seen from the hips
_OUT = 0.42  # share of the time after the reveal that is spent going out
_STRENGTHS = (1.0, 0.8, 0.6, 0.4)


def sold(attack: AttackClip, feint: FeintClip) -> Clip:
    """Its clip, with as much of a dart after the reveal as it needs and the limits allow."""
    body, clip, strike = attack.body, feint.clip, attack.strike
    upper = upper_nodes(body, attack.clip.poses)

    def gone(at: np.ndarray) -> np.ndarray:
        limb = at[:, attack.tip] - at[:, body.roles["hips"]]
        return length(limb - limb[0])

    whole = gone(positions(attack, attack.clip.poses[: strike.contact + 1]))
    enough = _SHOWS * whole[-1]
    if not (strike.limb.is_arm and upper) or gone(positions(attack, clip.poses)).max() >= enough:
        return clip
    ahead = attack.clip.poses[int((whole >= enough).argmax())].repeated(len(clip))
    ahead = upper_body(body, ahead, clip.poses)
    after = (np.arange(len(clip)) - feint.reveal) / max(len(clip) - 1 - feint.reveal, 1)
    dart = smoothstep(np.minimum(after / _OUT, (1 - after) / (1 - _OUT)))
    followers = Followers.of(body, attack.clip.poses)
    for strength in _STRENGTHS:
        poses = clip.poses.copy()
        poses.rotation[:, upper] = mix(clip.poses, ahead, strength * dart).rotation[:, upper]
        if hand := second_hand(body, clip.poses):
            poses = hand.kept(clip.poses, poses, hand.closed(clip.poses))
        poses = followers.attached(poses, followers.offsets(clip.poses))
        if not measure(attack, positions(attack, poses), feint.reveal + 1).faults():
            return replace(clip, poses=poses)
    return clip
