"""Each attack's feints, kept under a digest of its job and of the installation."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel

from feintlab.animation import clip, pose
from feintlab.feint import body_feints, chains
from feintlab.feint.cuts import measures, result, style
from feintlab.feints.jobs import Cuts, Job
from feintlab.feints.rebuilds.installation import installation
from feintlab.files.cache import cache_path, read_arrays, write_arrays
from feintlab.files.feint_records import RefusalRecord
from feintlab.sharing import OtherWork, nothing, share_tasks

_CUT_S = 0.05  # Few attacks are cut in less.
# Reading an entry makes objects of no other class.
_STORED = {
    kind.__name__: kind
    for kind in (
        *(Cuts, RefusalRecord, result.FeintClip, body_feints.BodyFeint, chains.Chain),
        *(style.Style, style.Amount, measures.Measures, clip.Clip, pose.Pose),
    )
}


def cut_all(jobs: Sequence[Job], meanwhile: OtherWork = nothing) -> list[Cuts]:
    """`[job.cut() for job in jobs]`. Those that have not been cut before share the cores."""
    paths = [cache_path("cuts", _digest(job)) for job in jobs]
    known = {path: cuts for path in paths if (cuts := _read(path))}
    new = {path: job for path, job in zip(paths, jobs, strict=True) if path not in known}
    made = share_tasks(
        _cut_and_keep, new.items(), label="Cutting", least_s=_CUT_S, meanwhile=meanwhile
    )
    known.update(zip(new, made, strict=True))
    return [known[path] for path in paths]


def _cut_and_keep(task: tuple[Path, Job]) -> Cuts:
    path, job = task
    cuts, arrays = job.cut(), dict[str, np.ndarray]()
    write_arrays(path, {"tree": json.dumps(_flattened(cuts, arrays)), **arrays})
    return cuts


def _digest(job: Job) -> str:
    arrays: dict[str, np.ndarray] = {}
    digest = hashlib.sha256(json.dumps([installation(), _flattened(job, arrays)]).encode())
    for array in arrays.values():
        digest.update(f"{array.dtype}{array.shape}".encode() + array.tobytes())
    return digest.hexdigest()


def _read(path: Path) -> Cuts | None:
    arrays = read_arrays(path)
    return _rebuilt(json.loads(str(arrays["tree"])), arrays) if arrays else None


def _flattened(value: Any, arrays: dict[str, np.ndarray]) -> Any:
    """Every field, as JSON can hold it. Arrays are added to `arrays`, and stand as their keys."""
    if isinstance(value, bytes):  # A prop's texture, in a job.
        return hashlib.sha256(value).hexdigest()
    if isinstance(value, np.ndarray):
        arrays[key := str(len(arrays))] = value
        return {"array": key}
    if is_dataclass(value) or isinstance(value, BaseModel):
        names = [f.name for f in fields(value)] if is_dataclass(value) else list(dict(value))
        parts = {name: _flattened(getattr(value, name), arrays) for name in names}
        return {"class": type(value).__name__, "fields": parts}
    if isinstance(value, Mapping | list | tuple):
        items = value.items() if isinstance(value, Mapping) else value
        return [_flattened(item, arrays) for item in items]
    return value.item() if isinstance(value, np.generic) else value


def _rebuilt(value: Any, arrays: Mapping[str, np.ndarray]) -> Any:
    if isinstance(value, list):
        return tuple(_rebuilt(item, arrays) for item in value)
    if not isinstance(value, dict):
        return value
    if "array" in value:
        return arrays[value["array"]]
    parts = {name: _rebuilt(part, arrays) for name, part in value["fields"].items()}
    return _STORED[value["class"]](**parts)
