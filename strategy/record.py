"""The base of the fight model's plain data."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

TICKS_PER_SECOND = 60
MAX_MOVE_TICKS = 60 * TICKS_PER_SECOND

Name = Annotated[str, Field(min_length=1)]
Ticks = Annotated[int, Field(ge=0, le=MAX_MOVE_TICKS)]
PositiveTicks = Annotated[int, Field(ge=1, le=MAX_MOVE_TICKS)]
Points = Annotated[float, Field(ge=0, le=1e9)]
Share = Annotated[float, Field(ge=0, le=1)]


class Record(BaseModel):
    """Frozen, checked once on the way in, and refusing keys that it does not know."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)
