"""Reading users' TOML and JSON into checked models, with errors that name the file and the key."""

import json
import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError

from feintlab.animation.text import decoded
from feintlab.errors import InputError, as_input_error
from feintlab.strategy.spelling import suggestion

MAX_FILE_BYTES = 32 * 2**20
MAX_RESULT_BYTES = 512 * 2**20  # for what feintlab writes itself: JSON, and matrices
MAX_ERRORS_SHOWN = 5
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods", ".numbers")

Model = TypeVar("Model", bound=BaseModel)


def read_text(path: Path, is_result: bool = False) -> str:
    """Every line ends in a plain newline."""
    most_bytes = MAX_RESULT_BYTES if is_result else MAX_FILE_BYTES
    with as_input_error(path):
        if path.is_dir():
            raise InputError(f"{path}: is a folder; give the name of a file")
        if path.suffix.lower() in WORKBOOKS:
            raise InputError(f"{path}: is a workbook; save the sheet as CSV")
        if path.stat().st_size > most_bytes:
            raise InputError(f"{path}: larger than the limit of {most_bytes >> 20} MB")
        text = decoded(path.read_bytes()).replace("\r\n", "\n").replace("\r", "\n")
    if not text or text.isspace():
        raise InputError(f"{path}: the file is empty")
    return text


def read_toml(path: Path, version: int) -> dict[str, Any]:
    """The file's table, refused if its `version` key is newer than `version`."""
    return _parse(path, "TOML", version)


def read_json(path: Path, version: int) -> dict[str, Any]:
    """The file's object, refused if its `version` key is newer than `version`."""
    return _parse(path, "JSON", version)


def checked(model: type[Model], document: object, source: Path | str) -> Model:
    """`document` as a `model`, or an InputError that names `source` and each wrong key."""
    try:
        return model.model_validate(document)
    except ValidationError as error:
        # A misspelt key also shows as a missing one, and is the more useful of the two.
        faults = sorted(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
        lines = [_describe(model, document, dict(fault)) for fault in faults[:MAX_ERRORS_SHOWN]]
        raise InputError("\n".join(f"{source}: {line}" for line in lines)) from error


def _parse(path: Path, language: str, version: int) -> dict[str, Any]:
    text = read_text(path, is_result=language == "JSON")
    try:
        document = tomllib.loads(text) if language == "TOML" else json.loads(text)
    except RecursionError as error:
        raise InputError(f"{path}: nested too deeply") from error
    except ValueError as error:
        raise InputError(f"{path}: not valid {language}: {error}") from error
    if not isinstance(document, dict):
        raise InputError(f"{path}: expected a JSON object")
    found = document.get("version", version)
    if type(found) is not int or found < 1:
        raise InputError(f"{path}: version: expected a whole number from 1, not {found!r}")
    if found > version:
        raise InputError(
            f"{path}: version {found} is newer than this feintlab reads ({version}); "
            "upgrade feintlab"
        )
    return document


def _describe(model: type[BaseModel], document: object, fault: dict[str, Any]) -> str:
    location = fault["loc"]
    if fault["type"] == "extra_forbidden":
        cause = "unknown key" + _suggestion(model, location)
    elif fault["type"] == "missing":
        cause = "missing"
    else:
        cause = fault["msg"].removeprefix("Value error, ")
        if isinstance(fault["input"], str | int | float):
            cause += f", not {fault['input']!r:.40}"
    return f"{_key(document, location)}: {cause}" if location else cause


def _key(document: Any, location: Sequence[str | int]) -> str:
    """A dotted key. List entries go by their `name` if they have one, else by position from 1."""
    key = ""
    for part in location:
        if isinstance(part, int):
            document = document[part] if isinstance(document, list) and document[part:] else None
            name = document.get("name") if isinstance(document, dict) else None
            key += f"[{name!r}]" if isinstance(name, str) else f"[{part + 1}]"
        else:
            document = document.get(part) if isinstance(document, dict) else None
            key += f".{part}"
    return key.removeprefix(".")


def _suggestion(model: type[BaseModel], location: Sequence[str | int]) -> str:
    models = [model]
    for part in location[:-1]:
        fields = [m.model_fields[str(part)] for m in models if part in m.model_fields]
        models = [inner for field in fields for inner in _models_in(field.annotation)] or models
    keys = [field.alias or name for m in models for name, field in m.model_fields.items()]
    return suggestion(str(location[-1]), keys, 0.55) or f"; the keys here are {', '.join(keys)}"


def _models_in(annotation: object) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _models_in(argument)
