"""What an earlier run left in an output folder, and the new run does not write again."""

import json
import logging
from collections.abc import Container, Iterable, Iterator, Mapping
from pathlib import Path

from feintlab.errors import as_input_error
from feintlab.files.output import check_replaceable, is_own_output, json_bytes, write_files

EARLIER = "earlier"
CLIP_LISTS = ("feints.json", "npc.json")
_UNFINISHED = ".feintlab-unfinished"  # The first file to be renamed, and the last to be removed.

log = logging.getLogger(__name__)


def listed_clip_files(folder: Path, lists: Iterable[str] = CLIP_LISTS) -> Iterator[Path]:
    """The clip files that a feints.json or npc.json in this folder names."""
    for name in lists:
        try:
            clips = json.loads((folder / name).read_bytes())["clips"]
            names = {clip[key] for clip in clips for key in ("file", "own_file")} - {None}
            yield from sorted(folder / Path(name).name for name in names)
        except (OSError, ValueError, LookupError, TypeError, RecursionError):
            continue  # There is none, or it is not one that feintlab wrote.


def write_feint_files(
    folder: Path,
    files: Mapping[Path, bytes],
    force: bool,
    inputs: Iterable[Path],
    sidecars: Iterable[str] = (),
    left: Container[Path] = (),
) -> None:
    """As `write_files`. The last run's other clips and `sidecars` move to `earlier`, unless edited.

    Left beside the new files they would pass for current ones, and deleted they would be lost.
    Those of `files` that are `left` are not written.
    """
    inputs = tuple(inputs)
    with as_input_error(folder):
        rewritten = {name for name in CLIP_LISTS if folder / name in files}
        old = [*listed_clip_files(folder, rewritten), *(folder / name for name in sidecars)]
        record = folder / "-".join([_UNFINISHED, *sorted(rewritten)])
        old = list(dict.fromkeys([*old, *_names_in(record)]))
        others = listed_clip_files(folder, set(CLIP_LISTS) - rewritten)
        kept = {path.name.casefold() for path in (*files, *others)}
        sources = {path.resolve() for path in inputs}
        stale = [path for path in old if _is_stale(path, kept, sources)]
        moved = {folder / EARLIER / path.name: path.read_bytes() for path in stale}
        names = [path.name for path in (*old, *files) if path.parent == folder]
        check_replaceable((path for path in files if path not in left), force, inputs)
        new = {p: content for p, content in files.items() if not (p in left or _holds(p, content))}
        write_files({record: json_bytes(names), **moved, **new}, force, inputs)
        for path in (*stale, record):
            path.unlink(missing_ok=True)
    if stale:
        log.info("%d file(s) of an earlier run were moved to %s", len(stale), folder / EARLIER)


def _holds(path: Path, content: bytes) -> bool:
    """Such a file is left alone, as an engine imports again whatever has a new date."""
    return path.is_file() and path.read_bytes() == content and is_own_output(path)


def _names_in(record: Path) -> list[Path]:
    """The files of a run that was killed before it could list them or put them aside."""
    if not (record.is_file() and is_own_output(record)):
        return []
    return [record.with_name(name) for name in json.loads(record.read_bytes())]


def _is_stale(path: Path, kept: Container[str], sources: Container[Path]) -> bool:
    in_use = path.name.casefold() in kept or path.resolve() in sources
    return not in_use and path.is_file() and is_own_output(path)
