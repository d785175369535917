"""What a recipe holds. Whatever it leaves out is found or chosen as if there were no recipe."""

from collections import Counter
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, model_validator

from feintlab.animation.errors import AnimationError
from feintlab.animation.limb import Limb
from feintlab.engines.options import FPS_RANGE, Engine, ExportOptions, RootMotion
from feintlab.feint.cuts.batch import Order
from feintlab.feint.cuts.palindrome import stage_frames
from feintlab.feint.cuts.result import FeintClip, Method
from feintlab.feint.cuts.style import MAX_SECONDS, Pattern, Style, parse_amount
from feintlab.feint.strikes.attack import AttackClip
from feintlab.fighters.sheet import Seconds
from feintlab.strategy.record import Name, Record

VERSION = 1
MAX_FEINTS = 400  # of one attack
MAX_NAME_LETTERS = 100
EXPORT_KEYS = ("engine", "fps", "root_motion")
STAGES = ("start", "contact", "release", "end")


def _time(value: object) -> str:
    try:
        amount = parse_amount(str(value))
    except AnimationError:
        raise ValueError('expected a time like "8f", "250ms", "0.25s" or "60%"') from None
    if amount.unit == "seconds" and amount.value > MAX_SECONDS:
        raise ValueError(f"expected at most {MAX_SECONDS:g} s")
    return str(value)


def _word(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


Time = Annotated[str, BeforeValidator(_time)]
_ANY_CASE = BeforeValidator(_word)


class RecipeFeint(Record):
    """One feint. Its keys mean what the options of `feint` do."""

    name: Annotated[Name, Field(max_length=MAX_NAME_LETTERS)] | None = None
    method: Annotated[Method | None, _ANY_CASE] = None
    cut: Time | None = None
    length: Time | None = None
    hold: Time = "0"
    return_speed: Annotated[float, Field(ge=0.1, le=4)] = 1.0
    pattern: Annotated[Pattern, _ANY_CASE] = "single"
    keep: bool = True
    best: bool = False

    @model_validator(mode="after")
    def _check_is_one_feint(self) -> Self:
        if self.cut is None and self.length is None:
            raise ValueError("give a cut or a length")
        return self

    @property
    def order(self) -> Order:
        cut, length = (None if t is None else parse_amount(t) for t in (self.cut, self.length))
        style = Style(parse_amount(self.hold), self.return_speed, self.pattern)
        return Order(self.method, cut, length, style=style, name=self.name)


class AttackRecipe(Record):
    """The stages are seconds in `clip`, as in a fighter file. Without `feints`, the short list."""

    use: bool = True
    clip: Name | None = None
    limb: Annotated[Limb | None, _ANY_CASE] = None
    start_s: Seconds | None = None
    contact_s: Seconds | None = None
    release_s: Seconds | None = None
    end_s: Seconds | None = None
    feints: Annotated[tuple[RecipeFeint, ...], Field(max_length=MAX_FEINTS)] | None = None

    @property
    def strike(self) -> "AttackRecipe":
        """Only what says where the strike is."""
        return self.model_copy(update={"use": True, "feints": None})

    @property
    def kept(self) -> list[RecipeFeint]:
        """In the order of their ranks."""
        return sorted(
            (table for table in self.feints or () if table.keep), key=lambda t: not t.best
        )


class Recipe(Record):
    """`guard`, `weapon` and `shield` are names, or files by their path from the recipe's folder.

    `source` and `character` are paths too. They let it stand for a fighter file.
    """

    version: int = VERSION
    source: str | None = None
    character: str | None = None
    engine: Annotated[Engine | None, _ANY_CASE] = None
    fps: Annotated[float, Field(ge=FPS_RANGE[0], le=FPS_RANGE[1])] | None = None
    root_motion: Annotated[RootMotion, _ANY_CASE] = "keep"
    guard: Name | None = None
    weapon: Name | None = None
    shield: Name | None = None
    attacks: dict[Name, AttackRecipe] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        if self.engine == "unreal" and (self.fps or 0) % 1:
            raise ValueError(f"fps: Unreal imports at a whole rate, not {self.fps:g}")
        names = Counter(t.name.casefold() for a in self.attacks.values() for t in a.kept if t.name)
        for name, count in names.items():
            if count > 1:
                raise ValueError(f"name: {count} feints are named {name!r}")
        return self

    @property
    def export(self) -> ExportOptions:
        return ExportOptions(self.engine, self.fps, self.root_motion)

    @property
    def described(self) -> list[str]:
        """Its attacks, but for those that it only drops, which need not exist."""
        return [n for n, table in self.attacks.items() if table.use or table.contact_s is not None]

    def of(self, attack: str) -> AttackRecipe:
        return self.attacks.get(self._key(attack), AttackRecipe())

    def with_attack(self, attack: str, **changes: object) -> "Recipe":
        table = self.of(attack).model_copy(update=changes)
        return self.model_copy(update={"attacks": self.attacks | {self._key(attack): table}})

    def _key(self, attack: str) -> str:
        """In whatever letter case the user typed it."""
        alike = (key for key in self.attacks if key.casefold() == attack.casefold())
        return attack if attack in self.attacks else next(alike, attack)


def written_time(frames: int, fps: float) -> str:
    """Not in frames, so that it means the same at another frame rate."""
    return f"{round(1000 * frames / fps)}ms" if frames else "0"


def table_of(attack: AttackClip, feint: FeintClip) -> RecipeFeint:
    """The settings that give just this feint."""
    fps, style = attack.clip.fps, feint.style
    return RecipeFeint(
        method=feint.method,
        cut=written_time(feint.cut, fps),
        hold=written_time(style.hold.frames(fps, stage_frames(attack, feint.method)), fps),
        return_speed=style.return_speed,
        pattern=style.pattern,
    )
