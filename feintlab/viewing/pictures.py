"""A bout that is already cast: pictures of it for a report, and the window."""

from dataclasses import dataclass

from feintlab.errors import InputError
from feintlab.strategy.bouts.replay import Replay
from feintlab.viewer import recording, sketch, window
from feintlab.viewer.bout.show import BoutShow
from feintlab.viewer.display import offscreen_painter
from feintlab.viewer.errors import GraphicsError
from feintlab.viewer.performer import Performer
from feintlab.viewer.player import ShowPlayer
from feintlab.viewer.recording import RecordedTake
from feintlab.viewer.show import Look
from feintlab.viewing.odds import odds_tables

FRAME_SIZE = (560, 315)
FILMSTRIP_FRAMES = 6
GIF_S = 2.8


@dataclass(frozen=True)
class Pictures:
    """The bytes of a PNG and of a GIF. Without GL there is no GIF, and one line of `advice`."""

    filmstrip: bytes
    gif: bytes | None
    advice: str | None


def bout_pictures(replay: Replay, performers: tuple[Performer, Performer]) -> Pictures:
    """A filmstrip of the bout's telling moments, and its liveliest seconds. Needs no display."""
    show, look = BoutShow(replay, performers), Look()
    whole = [RecordedTake(show, 0.0, show.duration_s)]
    try:
        with offscreen_painter() as painter:
            filmstrip = recording.filmstrip(whole, FILMSTRIP_FRAMES, FRAME_SIZE, look, painter)
            gif = recording.gif(
                [RecordedTake(show, *show.highlight(GIF_S))], FRAME_SIZE, look, painter
            )
    except GraphicsError as error:
        filmstrip = recording.filmstrip(whole, FILMSTRIP_FRAMES, FRAME_SIZE, look, sketch.paint)
        return Pictures(recording.png(filmstrip), None, str(error))
    return Pictures(recording.png(filmstrip), gif, None)


def show_bout(replay: Replay, performers: tuple[Performer, Performer]) -> None:
    """Play the bout in a window until the user closes it. Raises InputError if none can open."""
    try:
        window.play(ShowPlayer([BoutShow(replay, performers, odds_tables(replay))]))
    except GraphicsError as error:
        raise InputError(str(error)) from error
