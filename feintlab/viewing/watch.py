"""`view`: a replay, clips or a fresh bout, in a window or into a file."""

import math
from collections.abc import Sequence
from pathlib import Path

from feintlab.clips.arms import Arms
from feintlab.errors import InputError
from feintlab.files.output import check_replaceable, write_files
from feintlab.strategy.bouts.replay import Replay
from feintlab.viewer import window
from feintlab.viewer.display import require_display
from feintlab.viewer.errors import GraphicsError
from feintlab.viewer.player import ShowPlayer
from feintlab.viewer.show import Look, Show, chosen_layers
from feintlab.viewing.recordings import Recording, Request, record

SIDE_LIMITS_PX = (64, 4096)


def view(
    source: str | Path | Replay | None = None,
    output: str | Path | None = None,
    *,
    clip: str | None = None,
    character: str | Path | None = None,
    weapon: str | Path | None = None,
    shield: str | Path | None = None,
    at_s: float | None = None,
    start_s: float | None = None,
    end_s: float | None = None,
    size: tuple[int, int] | None = None,
    meter: bool = False,
    skeleton: bool = False,
    seed: int = 0,
    force: bool = False,
    progress: bool = False,
) -> Recording | None:
    """Show `source` in a window until it is closed, or record it to `output`.

    `source` is a replay or its file, a clip file, a folder of clips, a fighter file, or a folder
    that `feint` wrote. Without one, two boxers fight a bout from `seed`. `output` is a .gif, an
    .mp4, or a .png: a filmstrip, or with `at_s` one frame. `meter` adds the frame meter to a
    recording, with the plans, or under the ring's rules the range, sight and odds.
    """
    _check_numbers(size, {"--at": at_s, "--from": start_s, "--to": end_s})
    source = Path(source) if isinstance(source, str) else source
    character = None if character is None else Path(character)
    arms = Arms(weapon, shield)
    look = Look(chosen_layers(meter, skeleton))
    try:
        if output is None:
            if end_s is not None:
                raise InputError("--to ends a recording, so it needs -o FILE")
            require_display()
            player = ShowPlayer(_shows(source, clip, character, arms, seed), size, skeleton)
            player.seek(at_s or start_s or 0.0)
            player.paused = at_s is not None
            window.play(player)
            return None
        request = Request(Path(output), at_s, start_s, end_s, size)
        inputs = [path for path in (source, character, *arms.files) if isinstance(path, Path)]
        check_replaceable([request.path], force, inputs)
        content, recording = record(
            _shows(source, clip, character, arms, seed), request, look, progress
        )
    except GraphicsError as error:
        raise InputError(str(error)) from error
    write_files({request.path: content}, force, inputs)
    return recording


def _check_numbers(size: tuple[int, int] | None, times_s: dict[str, float | None]) -> None:
    for option, time_s in times_s.items():
        if time_s is not None and not 0 <= time_s < math.inf:
            raise InputError(f"{option}: expected seconds from 0, not {time_s:g}")
    check_size(size)


def check_size(size: tuple[int, int] | None) -> None:
    least, most = SIDE_LIMITS_PX
    if size is not None and not all(least <= side <= most for side in size):
        raise InputError(f"--size: each side is {least} to {most} pixels, not {size[0]}x{size[1]}")


def _shows(
    source: Path | Replay | None, clip: str | None, character: Path | None, arms: Arms, seed: int
) -> Sequence[Show]:
    """Each branch imports its own needs: a clip should not wait for the solver to load."""
    from feintlab.viewing.clips import clip_shows, holds_clips

    if isinstance(source, Path) and holds_clips(source):
        return clip_shows(source, clip, character, arms)
    if clip is not None:
        raise InputError("--clip chooses among clips; give a clip file or a folder, not a bout")

    from feintlab.fights.bouts import bout, load_replay
    from feintlab.viewer.bout.show import BoutShow
    from feintlab.viewing.casting import performers
    from feintlab.viewing.odds import odds_tables

    if source is None:
        source = bout(seed=seed).replay
    replay = source if isinstance(source, Replay) else load_replay(source)
    cast = performers(replay, character=character, arms=arms)
    return [BoutShow(replay, cast, odds_tables(replay))]
