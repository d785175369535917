"""The base of the fight model's plain data."""

from typing import Annotated, Any, ClassVar

from pydantic import BaseModel, ConfigDict, Field, SerializerFunctionWrapHandler, model_serializer

TICKS_PER_SECOND = 60
MAX_MOVE_TICKS = 60 * TICKS_PER_SECOND

Name = Annotated[str, Field(min_length=1)]
Ticks = Annotated[int, Field(ge=0, le=MAX_MOVE_TICKS)]
PositiveTicks = Annotated[int, Field(ge=1, le=MAX_MOVE_TICKS)]
Points = Annotated[float, Field(ge=0, le=1e9)]
Metres = Annotated[float, Field(ge=0, le=100)]
Share = Annotated[float, Field(ge=0, le=1)]


class Record(BaseModel):
    """Frozen, checked once on the way in, and refusing keys that it does not know."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class WithOptions(Record):
    """A record whose `OPTIONS` are written out only where they differ from their defaults."""

    OPTIONS: ClassVar[tuple[str, ...]] = ()

    @model_serializer(mode="wrap")
    def _without_defaults(self, serialize: SerializerFunctionWrapHandler) -> dict[str, Any]:
        fields = type(self).model_fields
        unused = [key for key in self.OPTIONS if getattr(self, key) == fields[key].default]
        return {key: value for key, value in serialize(self).items() if key not in unused}
