import pytest

from feintlab.animation.limb import Limb
from feintlab.feint.strikes.name_clues import Claim, name_clues

CLAIMS = {
    Claim.PROMISE: [
        "Sword And Shield Slash",
        "G3_SidekickLeading",
        "Running Attack",
        "standing melee attack 360 high",
        "Hit-Man@Unarmed-Attack-L1",
        "midkickfront",
        "Mid_Range_Attack",
        "Pickaxe_Attack",
        "meia lua de frente",
        "Throwing A Punch",
        "Spinning Back Fist",
        "UpperCut",
        "Close Range Attack",
    ],
    Claim.HINT: [
        "Sword_Heavy_A",
        "Block_Attack",
        "Knockout Punch",
        "Rising Uppercut",
        "3 Hit Combo",
        "Punch_End",
        "Fall To Knees",
        "Cross Jumps",
        "Deadly Strike",
        "Injured Punch",
        "Kickboxing",
    ],
    Claim.NOTHING: ["Take 3", "002_05", "StaffHit", "Ability_Q", "b_straight_left"],
    Claim.OTHER_WORDS: ["Kneeling", "Image 2"],
    Claim.DOUBT: [
        "Melee Walk",
        "Punch_Enter",
        "Punch Idle",
        "great sword jump",
        "Kickboxer_Walk",
        "Attacker_Run",
        "Walk Across",
    ],
    Claim.DENIAL: [
        "Receiving An Uppercut",
        "Knockdown By Kick",
        "Hit_Punch_Front",
        "Punched",
        "Damage Taken",
        "Sword-GetHit-F1",
        "Sword Block Hit",
        "Attack_A_Recovery",
        "draw a great sword",
        "Stable Crossbow",
        "Pistol Attack",
        "Headbutt Attack",
        "Range Attack",
        "Stab_Victim",
        "Killed By Slash",
        "Kickboxing_Dodge",
    ],
    Claim.MISSILE: ["Throw Grenade", "attack_ranged", "Spellcast_02", "1H Magic Attack"],
}


@pytest.mark.parametrize("claim", CLAIMS)
def test_what_a_name_claims(claim):
    names = CLAIMS[claim]
    assert {name: name_clues(name).claim for name in names} == dict.fromkeys(names, claim)


@pytest.mark.parametrize(
    ("name", "by_arm", "several", "with_one_weapon"),
    [
        ("Sword And Shield Slash", True, False, True),
        ("great sword attack", None, False, True),
        ("great sword kick", False, False, False),
        ("Dualwield_Slice", True, False, False),
        ("Leg Sweep", False, False, False),
        ("Hook Kick", False, False, False),
        ("Kickboxing Jab", True, False, False),
        ("Hook Punch", True, False, False),
        ("Jab Cross", True, True, False),
        ("Punch_Kick_Combo", None, True, False),
    ],
)
def test_what_a_name_says_of_the_blows(name, by_arm, several, with_one_weapon):
    clues = name_clues(name)
    assert (clues.by_arm, clues.promises_several) == (by_arm, several)
    assert clues.with_one_weapon == with_one_weapon


@pytest.mark.parametrize(
    ("name", "meant", "other"),
    [
        ("Front Kick", Limb.LEFT_FOOT, Limb.LEFT_KNEE),
        ("Flying Knee", Limb.LEFT_KNEE, Limb.LEFT_FOOT),
        ("Elbow Punch", Limb.RIGHT_ELBOW, Limb.RIGHT_HAND),
    ],
)
def test_a_name_tells_a_joint_from_the_end_of_its_limb(name, meant, other):
    clues = name_clues(name)
    assert (clues.is_other_part(meant), clues.is_other_part(other)) == (False, True)
