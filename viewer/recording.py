"""Shows as the bytes of a PNG, a GIF or an MP4."""

import io
import tempfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageChops

from feintlab.viewer.colours import INK, MUTED, SIGNALS, to_bytes
from feintlab.viewer.errors import GraphicsError
from feintlab.viewer.overlay.canvas import Canvas, Size
from feintlab.viewer.overlay.painting import paint_overlay
from feintlab.viewer.scene.shot import Painter
from feintlab.viewer.show import Look, Show

GIF_FPS = 25
MP4_FPS = 30
STEADY_UP_TO_S = 8.0
PALETTE_FRAMES = 6
GRAIN_LEVELS = 8
FILMSTRIP_ASPECT = 5.2  # The width of a row over its height.
GUTTER_PX = 6
CAPTION_PX = 30

Progress = Callable[[Sequence["Still"]], Iterable["Still"]]


class RecordedTake(NamedTuple):
    show: Show
    start_s: float
    end_s: float


class Still(NamedTuple):
    show: Show
    time_s: float
    look: Look


def png(image: Image.Image) -> bytes:
    stored = io.BytesIO()
    image.save(stored, "PNG")
    return stored.getvalue()


def filmstrip(
    takes: Sequence[RecordedTake], count: int, size: Size, look: Look, painter: Painter
) -> Image.Image:
    """Up to `count` captioned frames of each take, each of `size`. A take starts a new row."""
    columns = max(round(FILMSTRIP_ASPECT * size[1] / size[0]), 2)
    cells = []
    for show, start_s, end_s in takes:
        told = [(show, moment) for moment in show.moments(start_s, end_s, count)]
        cells += [told[first : first + columns] for first in range(0, len(told), columns)]
    step_x, step_y = size[0] + GUTTER_PX, size[1] + CAPTION_PX + GUTTER_PX
    sheet_size = (GUTTER_PX + step_x * max(map(len, cells)), GUTTER_PX + step_y * len(cells))
    sheet, captions = Image.new("RGB", sheet_size, to_bytes(INK)), Canvas(sheet_size, scale=1)
    for row, frames in enumerate(cells):
        for column, (show, moment) in enumerate(frames):
            x, y = GUTTER_PX + column * step_x, GUTTER_PX + row * step_y
            sheet.paste(painter(show.shot(moment.time_s, size, look)), (x, y))
            y += size[1] + CAPTION_PX // 2
            used = 12 + captions.text(f"{moment.time_s:.2f} s", x + 4, y, 13, MUTED)
            captions.text(moment.caption, x + used, y, 14, style="bold", room=size[0] - used - 4)
    paint_overlay(sheet, captions)
    return sheet


def frames_of(takes: Sequence[RecordedTake], fps: int, look: Look) -> list[Still]:
    """Evenly spaced in playing time, so hit-stop is in them."""
    frames = []
    for show, start_s, end_s in takes:
        first_s, last_s = show.pace.played_s(start_s), show.pace.played_s(end_s)
        for index in range(max(round((last_s - first_s) * fps), 1)):
            frames.append(Still(show, show.pace.time_s(first_s + index / fps), look))
    return frames


def gif(
    takes: Sequence[RecordedTake],
    size: Size,
    look: Look,
    painter: Painter,
    progress: Progress = iter,
) -> bytes:
    """A short take is shot from one camera: a GIF stores only the pixels that change."""
    frames = []
    for take in takes:
        steady = take.end_s - take.start_s <= STEADY_UP_TO_S
        camera = take.show.steady_camera(take.start_s, take.end_s, size[0] / size[1])
        frames += frames_of([take], GIF_FPS, replace(look, camera=camera) if steady else look)
    chosen = frames[:: len(frames) // PALETTE_FRAMES + 1]
    samples = {id(frame): _painted(frame, size, painter) for frame in chosen}
    palette = _palette(list(samples.values()))
    images = (
        samples.get(id(frame)) or _painted(frame, size, painter) for frame in progress(frames)
    )
    grain = _grain(size)
    first, *rest = (
        ImageChops.add(image, grain, offset=-GRAIN_LEVELS // 2).quantize(
            palette=palette, dither=Image.Dither.NONE
        )
        for image in images
    )
    stored = io.BytesIO()
    first.save(stored, "GIF", save_all=True, append_images=rest, duration=1000 // GIF_FPS, loop=0)
    return stored.getvalue()


def require_video() -> None:
    try:
        import imageio_ffmpeg

        imageio_ffmpeg.get_ffmpeg_exe()
    except (ImportError, RuntimeError) as error:
        raise GraphicsError(
            "recording an MP4 needs the video extra: pip install imageio-ffmpeg, or record a .gif"
        ) from error


def mp4(
    takes: Sequence[RecordedTake],
    size: Size,
    look: Look,
    painter: Painter,
    progress: Progress = iter,
) -> bytes:
    """H.264, which needs an even width and height: an odd one gains a pixel."""
    require_video()
    import imageio_ffmpeg

    size = (size[0] + size[0] % 2, size[1] + size[1] % 2)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "recording.mp4"
        options = ["-crf", "20", "-preset", "veryfast", "-movflags", "+faststart"]
        encoder = imageio_ffmpeg.write_frames(
            str(path), size, fps=MP4_FPS, quality=None, macro_block_size=2, output_params=options
        )
        encoder.send(None)
        try:
            for frame in progress(frames_of(takes, MP4_FPS, look)):
                encoder.send(_painted(frame, size, painter).tobytes())
        finally:
            encoder.close()
        return path.read_bytes()


def _painted(frame: Still, size: Size, painter: Painter) -> Image.Image:
    return painter(frame.show.shot(frame.time_s, size, frame.look))


def _palette(images: Sequence[Image.Image]) -> Image.Image:
    """One palette for all frames, so that nothing flickers. One entry is left for "unchanged"."""
    pixels = np.concatenate([np.asarray(image)[::3, ::3] for image in images])
    # A brief mark may be in none of the samples.
    pixels[: len(SIGNALS), :10] = np.array([to_bytes(colour) for colour in SIGNALS])[:, None]
    return Image.fromarray(pixels).quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=1)


def _grain(size: Size) -> Image.Image:
    """An ordered dither. It hides banding and, unlike error diffusion, does not shimmer."""
    tile = np.array([[0, 2], [3, 1]], np.uint8) * (GRAIN_LEVELS // 4) + 1
    levels = np.tile(tile, (size[1] // 2 + 1, size[0] // 2 + 1))[: size[1], : size[0]]
    return Image.fromarray(levels).convert("RGB")
