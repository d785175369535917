"""The pupil's file: its progress as JSON."""

from pathlib import Path

from feintlab.errors import InputError
from feintlab.files.documents import checked, read_json
from feintlab.files.output import json_bytes, write_files
from feintlab.strategy.npc.pupil.progress import PUPIL_VERSION, Progress

METTLE = "mettle"


def is_pupil_file(spec: object) -> bool:
    return isinstance(spec, str | Path) and Path(spec).suffix.lower() == ".json"


def load_pupil(path: str | Path) -> Progress:
    document = read_json(Path(path), PUPIL_VERSION)
    if document.get("format") != Progress.model_fields["format"].default:
        raise InputError(f"{path}: not a pupil; `feintlab spar NEW.json` starts one")
    return checked(Progress, document, path)


def save_pupil(progress: Progress, path: Path) -> None:
    """Replaces the file in one move, once the new one is on the disk. Load it first."""
    content = json_bytes(progress.model_dump(mode="json"))
    write_files({path.resolve(): content}, force=True, durable=True, users_own=True)
