"""Turning what a broken file does to a parser into one kind of error."""

import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from feintlab.animation.arrays import Floats
from feintlab.animation.character import Character
from feintlab.animation.errors import AnimationError
from feintlab.animation.formats import limits


def damaged(cause: str) -> AnimationError:
    return AnimationError(f"the file is damaged ({cause}); export or download it again")


def cut_off() -> AnimationError:
    return AnimationError("the file is cut off before its end; export or download it again")


def of_the_wrong_type() -> AnimationError:
    return damaged("a field has the wrong type or size")


def require_finite(what: str, *arrays: Floats) -> None:
    for array in arrays:
        if array.size and not -limits.MAGNITUDE < array.min() <= array.max() < limits.MAGNITUDE:
            raise damaged(f"{what} has a value that is not a number, or is absurdly large")


def check_clips(character: Character) -> None:
    """Before writing."""
    for clip in character.clips:
        poses = clip.poses
        if poses.rotation.shape[1:] != (len(character.skeleton), 4):
            raise AnimationError(f"clip {clip.name!r} is for another skeleton; retarget it first")
        if not all(np.isfinite(t).all() for t in (poses.translation, poses.rotation, poses.scale)):
            raise AnimationError(f"clip {clip.name!r} has a value that is not a number")


@contextmanager
def reporting_damage() -> Iterator[None]:
    """Around code that takes a file's fields on trust: any may be absent or of the wrong type."""
    try:
        with np.errstate(all="ignore"):
            yield
    except AnimationError:
        raise
    except KeyError as error:
        raise damaged(f"{str(error)[:60]} is missing or unknown") from error
    except RecursionError as error:
        raise damaged("it is nested too deeply") from error
    except MemoryError as error:
        raise AnimationError(
            f"it needs more memory than is free; {limits.FILE_BYTES.remedy}"
        ) from error
    except (
        ArithmeticError,
        AttributeError,
        IndexError,
        TypeError,
        ValueError,
        struct.error,
        zlib.error,
    ) as error:
        raise of_the_wrong_type() from error
