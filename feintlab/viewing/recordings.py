"""What to record, from the user's options and the kind of file asked for."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from feintlab.errors import InputError
from feintlab.viewer import recording
from feintlab.viewer.display import offscreen_painter
from feintlab.viewer.overlay.canvas import Size
from feintlab.viewer.recording import RecordedTake, Still
from feintlab.viewer.show import Look, Show

SIZES: dict[str, Size] = {".png": (1280, 720), ".gif": (640, 360), ".mp4": (960, 540)}
BOUT_FRAME_SIZE, CLIP_FRAME_SIZE = (640, 360), (320, 380)
DEFAULT_LENGTHS_S = {".gif": 5.0, ".mp4": 8.0}
BOUT_FRAMES, CLIP_FRAMES = 9, 6
FILMSTRIP_CLIPS = 8
MAX_GIF_PIXELS = 400_000_000
MAX_FILMSTRIP_SIDE_PX = 1920


@dataclass(frozen=True)
class Recording:
    """`covers` says in words what is in the file."""

    path: Path
    covers: str


@dataclass(frozen=True)
class Request:
    """Checked as far as can be without the show, so that a slip is refused at once."""

    path: Path
    at_s: float | None
    start_s: float | None
    end_s: float | None
    size: Size | None

    def __post_init__(self) -> None:
        if self.kind not in SIZES:
            raise InputError(f"{self.path}: a recording's name must end in .png, .gif or .mp4")
        if self.at_s is not None and (self.kind != ".png" or self.has_span):
            raise InputError("--at picks one frame: it needs a .png, and no --from or --to")
        if self.end_s is not None and self.end_s <= (self.start_s or 0.0):
            raise InputError(f"--to: {self.end_s:g} s is not after {self.start_s or 0:g} s")
        if self.is_filmstrip and self.size and max(self.size) > MAX_FILMSTRIP_SIDE_PX:
            raise InputError(
                f"--size: a filmstrip's frames are at most {MAX_FILMSTRIP_SIDE_PX} pixels a side; "
                "--at gives one larger frame"
            )
        if self.kind == ".mp4":
            recording.require_video()

    @property
    def kind(self) -> str:
        return self.path.suffix.lower()

    @property
    def has_span(self) -> bool:
        return self.start_s is not None or self.end_s is not None

    @property
    def is_filmstrip(self) -> bool:
        return self.kind == ".png" and self.at_s is None


def record(
    shows: Sequence[Show], request: Request, look: Look, progress: bool
) -> tuple[bytes, Recording]:
    takes, size = _takes(shows, request), request.size or SIZES[request.kind]
    seconds = sum(take.end_s - take.start_s for take in takes)
    if request.kind == ".gif" and seconds * recording.GIF_FPS * math.prod(size) > MAX_GIF_PIXELS:
        raise InputError(
            f"{request.path}: {seconds:.0f} s at {size[0]}x{size[1]} is too much for a GIF; "
            "record an .mp4, or less with --from, --to or --size"
        )
    with offscreen_painter() as painter:
        if request.at_s is not None:
            content = recording.png(painter(shows[0].shot(takes[0].start_s, size, look)))
        elif request.is_filmstrip:
            clips = shows[0].loops
            count = CLIP_FRAMES if clips else BOUT_FRAMES
            size = request.size or (CLIP_FRAME_SIZE if clips else BOUT_FRAME_SIZE)
            content = recording.png(recording.filmstrip(takes, count, size, look, painter))
        else:
            encode = recording.gif if request.kind == ".gif" else recording.mp4
            content = encode(takes, size, look, painter, _with_bar if progress else iter)
    return content, Recording(request.path, _described(takes, len(shows)))


def _takes(shows: Sequence[Show], request: Request) -> list[RecordedTake]:
    """Times apply to the first show. Without any, as many shows as fit are taken."""
    first = shows[0]
    if request.at_s is not None or request.has_span:
        start_s = request.at_s or request.start_s or 0.0
        if round(start_s, 2) > round(first.duration_s, 2):
            option = "--from" if request.at_s is None else "--at"
            raise InputError(
                f"{option}: {start_s:g} s is past the end of {first.title}, "
                f"which lasts {first.duration_s:.2f} s"
            )
        end_s = start_s if request.at_s is not None else request.end_s or math.inf
        return [RecordedTake(first, min(start_s, first.duration_s), min(end_s, first.duration_s))]
    if request.is_filmstrip:
        return [RecordedTake(show, 0.0, show.duration_s) for show in shows[:FILMSTRIP_CLIPS]]
    left_s = DEFAULT_LENGTHS_S[request.kind]
    takes = [RecordedTake(first, *first.highlight(left_s))]
    for show in shows[1:]:
        left_s -= max(takes[-1].end_s - takes[-1].start_s, 1 / recording.GIF_FPS)
        if show.duration_s > left_s:
            break
        takes.append(RecordedTake(show, 0.0, show.duration_s))
    return takes


def _described(takes: Sequence[RecordedTake], shows: int) -> str:
    show, start_s, end_s = takes[0]
    if len(takes) > 1:
        covers = f"{len(takes)} of {shows} clips"
    elif start_s == end_s:
        covers = f"{show.title} at {start_s:.2f} s"
    else:
        covers = f"{show.title}, {start_s:.2f} to {end_s:.2f} s of {show.duration_s:.2f} s"
    return covers + ("; --clip chooses another" if len(takes) < shows else "")


def _with_bar(frames: Sequence[Still]) -> Iterable[Still]:
    from rich.console import Console
    from rich.progress import track

    console = Console(stderr=True)
    return track(
        frames, "Recording", console=console, transient=True, disable=not console.is_terminal
    )
