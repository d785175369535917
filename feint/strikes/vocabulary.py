"""General words that animators put in clips' names. A pair such as `get hit` counts as one word."""

from typing import Literal

Kind = Literal["attack", "defence", "reaction", "transition", "other"]


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Beginnings of words for what is no attack, tried in this order, with its kind and purpose.
MEANINGS: tuple[tuple[str, Kind, str | None], ...] = (
    ("getup getting standup kipup rising", "reaction", "get_up"),
    ("knockout knockedout", "reaction", "knockout"),
    ("knock death dying die defeat", "reaction", "knockdown"),
    ("receiv react hit hurt damage impact flinch stagger stun dizzy taking", "reaction", "hit"),
    (
        "gethit gothit behit takehit punched kicked stabbed slashed struck attacked",
        "reaction",
        "hit",
    ),
    ("dead killed victim stumbl reviv pain wound injur", "reaction", None),
    ("parry deflect", "defence", "parry"),
    ("block defend defence defense shield", "defence", "block"),
    ("dodg evad evasi avoid esquiva slip duck weav sidestep stepback backstep", "defence", "evade"),
    ("victor cheer celebrat", "other", "victory"),
    ("danc swim climb sit crawl talk", "other", None),
    ("prepare enter", "transition", "prepare"),
    ("pivot turn", "transition", "pivot"),
    ("idle stance guard", "transition", "idle"),
    ("step", "transition", "step"),
    ("walk run jog sprint dash straf sneak advanc retreat ginga exit", "transition", None),
    ("jump crouch roll land fall dive slid vault tumbl", "transition", None),
    ("flip backflip frontflip cartwheel somersault", "transition", None),
    ("draw sheath unsheath equip unequip holster disarm aim reload", "other", None),
    (
        "wav clap point salut greet bye taunt gestur emote angry roar scream yell laugh",
        "other",
        None,
    ),
    ("pickup picking drink eat consum carry catch interact activat useitem open", "other", None),
    ("powerup boost buff summon flex stretch relax spawn sleep", "other", None),
)

# Whole words or their endings, with or without -s and -ing.
BY_BLADE = _words("slash slice stab cleave")
BY_ARM = BY_BLADE | _words(
    "punch jab cross hook uppercut overhand backfist haymaker elbow slap"
    " chop swipe swiping bash whack zuki soco"
)
BY_LEG = _words(
    "kick knee roundhouse crescent stomp geri patada"
    " armada martelo chapa bencao meialua queixada rasteira"
)
BY_EITHER = _words("strike striking sweep smash slam thrust")
BY_ANY_MEANS = _words("attack atack atk ataque attaque angriff golpe combo combination")
THROWN = _words("throw toss cast spell magic fireball projectile grenade shoot ranged")
UNMISTAKABLE = _words("punch kick attack slash")  # these count anywhere in a word
EVERYDAY = _words("cross hook knee sweep")  # these have other meanings too

# Whole words that hold one of those, but name no blow.
LOOKALIKES = _words("across crossing attacker kicker puncher slasher kickboxer kickboxing")

# Whole words.
WEAPONS = _words(
    "weapon sword greatsword longsword katana blade saber sabre dagger knife machete"
    " axe hammer mace club baton staff spear polearm halberd lance pike scythe"
)
IN_EACH_HAND = _words("dual dualwield twin double claw claws")
FIREARMS = _words("bow crossbow arrow gun pistol rifle shotgun range")
FIGHTING = _words(
    "melee boxing kickboxing fight combat claw swing cut lunge scratch"
    " counter finisher onetwo closerange shortrange midrange hp hk mk lk"
)
ANY_MOVE = _words("move motion anim animation clip take ability skill special ultimate")
WHERE_AND_HOW = _words(
    "left right front forward back side down high middle upper lower body head"
    " straight round spin heavy light strong weak fast slow long short"
)
NOT_BY_A_LIMB = _words("headbutt bite biting")
AFTERMATH = _words("rec recover recovery return recoil followthrough pose")
AROUND_A_BLOW = _words("start begin end ready charge hold windup")
# Words for a reaction that also say what an attack does, or what it is thrown from.
TWO_WAYS = _words("rising getup standup knockout knockdown knockback stun stunning")
SUFFERED = _words("by from get got take taking receive receiving react reaction knocked victim")
SEVERAL = _words("combo combination double triple quad flurry onetwo")
SIDE_WORDS = {"left": "left", "l": "left", "right": "right", "r": "right"}
