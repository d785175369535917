"""The public API's arguments, fitted to its annotations before any work starts."""

import inspect
import os
import sys
from collections import abc
from collections.abc import Callable
from functools import cache, wraps
from numbers import Integral, Real
from pathlib import Path
from types import NoneType, SimpleNamespace, UnionType
from typing import Any, Literal, TypeVar, Union, cast, get_args, get_origin, get_type_hints

import numpy as np

from feintlab.errors import InputError

Function = TypeVar("Function", bound=Callable[..., Any])

_WORDS = {
    NoneType: "None",
    bool: "True or False",
    int: "a whole number",
    float: "a number",
    str: "a string",
    Path: "a path",
    abc.Callable: "a function",
}


def with_fitted_arguments(function: Function) -> Function:
    """Let a function take what its caller plainly means, and refuse the rest with an InputError.

    NumPy's numbers become Python's, a path may stand for a string, one item for a list of them,
    and lists of paths for `*paths`.
    """
    signature = inspect.signature(function)

    @wraps(function)
    def fitting(*arguments: Any, **options: Any) -> Any:
        bound = signature.bind(*arguments, **options)
        for name, value in bound.arguments.items():
            kind, hint = signature.parameters[name].kind, _hint(function, name)
            if kind is inspect.Parameter.VAR_POSITIONAL:
                items = [each for one in value for each in (one if _is_list(one) else [one])]
                bound.arguments[name] = tuple(_argument(name, item, hint) for item in items)
            elif kind is not inspect.Parameter.VAR_KEYWORD:
                bound.arguments[name] = _argument(name, value, hint)
        return function(*bound.args, **bound.kwargs)

    return cast(Function, fitting)


class _MisfitError(Exception):
    pass


class _PublicNames(dict[str, Any]):
    """Annotations may name public classes that their modules import only for type checkers."""

    def __missing__(self, name: str) -> Any:
        package = sys.modules["feintlab"]
        if name not in package.__all__:
            raise KeyError(name)
        return getattr(package, name)


@cache
def _hint(function: Callable[..., Any], name: str) -> Any:
    annotated = SimpleNamespace(__annotations__={name: function.__annotations__.get(name, Any)})
    return get_type_hints(annotated, function.__globals__, _PublicNames())[name]


def _argument(name: str, value: object, hint: Any) -> object:
    try:
        return _fitted(value, hint)
    except _MisfitError:
        shown = repr(value) if len(repr(value)) <= 60 else f"this {type(value).__name__}"
        raise InputError(f"{name}: expected {_described(hint)}, not {shown}") from None


def _options(hint: Any) -> tuple[Any, ...]:
    return get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)


def _fitted(value: Any, hint: Any) -> object:
    options = _options(hint)
    if type(value) in options or (isinstance(value, Path) and Path in options):
        return value
    # A lone item is made a list only as a last resort.
    for option in sorted(options, key=lambda option: get_origin(option) is abc.Sequence):
        try:
            return _as(value, option)
        except _MisfitError:
            continue
    raise _MisfitError


def _as(value: Any, hint: Any) -> object:
    kind, inner = get_origin(hint) or hint, get_args(hint)
    if kind is Literal:
        _require(isinstance(value, str) and value in inner)
        return inner[inner.index(value)]
    if kind is bool:
        _require(isinstance(value, Integral | np.bool_) and value in (0, 1))
        return bool(value)
    if kind in (int, float):
        _require(isinstance(value, Integral if kind is int else Real) and type(value) is not bool)
        return int(value) if isinstance(value, Integral) else float(value)
    if kind in (str, Path):
        _require(isinstance(value, str | os.PathLike))
        return kind(os.fsdecode(value))
    if kind is abc.Sequence:
        return tuple(_fitted(item, inner[0]) for item in (value if _is_list(value) else [value]))
    if kind is tuple and ... not in inner:
        items = tuple(value) if _is_list(value) else ()
        _require(len(items) == len(inner))
        return tuple(map(_fitted, items, inner))
    if isinstance(kind, type) and kind is not Any and not getattr(kind, "_is_protocol", False):
        _require(isinstance(value, kind))
    return value


def _require(fits: bool) -> None:
    if not fits:
        raise _MisfitError


def _is_list(value: object) -> bool:
    """Records and mappings can be iterated too, but nobody means that."""
    if isinstance(value, np.ndarray):
        return value.ndim > 0
    is_plural = isinstance(value, abc.Collection | abc.Iterator)
    return is_plural and not isinstance(value, str | bytes | abc.Mapping)


def _described(hint: Any) -> str:
    words: list[str] = []
    for option in _options(hint):
        kind, inner = get_origin(option) or option, get_args(option)
        if kind is Literal:
            words += map(str, inner)
        elif kind is abc.Sequence:
            words.append("a list of those" if words else f"a list, each {_described(inner[0])}")
        elif kind is tuple:
            words.append(f"{len(inner)} values, each {_described(inner[0])}")
        elif kind is abc.Iterable:
            words.append("a list")
        else:
            words.append(_WORDS.get(kind) or f"a {kind.__name__}")
    return " or ".join(filter(None, (", ".join(words[:-1]), words[-1])))
