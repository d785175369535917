"""Draws the manual's pictures again: xvfb-run python docs/pictures/redraw.py [NAME...]

A NAME is a picture's file name without its suffix. With none, all are drawn. Only the workbench
needs a display, or xvfb-run.
"""

import base64
import re
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import feints
import timeline
from PIL import Image

import feintlab
from feintlab.viewer.activity import Key
from feintlab.viewer.display import open_window
from feintlab.viewer.workbench import widgets
from feintlab.viewer.workbench.bench import Workbench
from feintlab.workbench.editing import open_session

HERE = Path(__file__).resolve().parent


def chart(study: feintlab.Study, alt: str) -> bytes:
    """The picture of the study's report whose description starts with these words."""
    with tempfile.TemporaryDirectory() as folder:
        report = study.save(folder).read_text("utf-8")
    return base64.b64decode(re.search(f'base64,([^"]+)" alt="{alt}', report)[1])


def paper(file: Path) -> None:
    file.write_bytes(chart(feintlab.study_paper(), "Figure 1"))


def balance(file: Path) -> None:
    study = feintlab.study_balance(HERE.parents[1] / "examples" / "brawler.csv")
    file.write_bytes(chart(study, "Use of each move, and"))


def bout(file: Path) -> None:
    """The same bout as the demo's in the ring."""
    with tempfile.TemporaryDirectory() as folder:
        film = feintlab.view(feintlab.bout(npc="reactive").replay, Path(folder) / file.name)
        file.write_bytes(film.path.read_bytes())


def workbench(file: Path) -> None:
    """The clips of the animator's tutorial, paused late in the first feint's way out."""
    with tempfile.TemporaryDirectory() as name:
        clips = Path(name) / "my-clips"
        for clip in ("jab", "cross", "slip", "guard_idle"):
            feintlab.convert("boxer", clips / f"{clip}.glb", clip=clip)
        session = open_session((clips,), Path(name) / "feints")
        with widgets.started():
            bench = Workbench(session)
            while session.tend() or isinstance(session.worth(True), str):
                time.sleep(0.01)
            for key in ("SPACE", *["RIGHT"] * 27):
                bench.press(Key(key))
            screenshot(bench).save(file)


def screenshot(bench: Workbench) -> Image.Image:
    with closing(open_window(bench.size, bench.title)):
        from pyglet.image import get_buffer_manager

        from feintlab.viewer.gl.renderer import Renderer

        renderer = Renderer(smooth=True)
        for _ in range(2):  # The widgets take their sizes from the frame before.
            renderer.present(bench.shot())
        pixels = get_buffer_manager().get_color_buffer().get_image_data()
        return Image.frombytes("RGB", bench.size, pixels.get_bytes("RGB", -3 * bench.size[0]))


PICTURES = {
    "balance.png": balance,
    "bout.gif": bout,
    "feints.jpg": feints.draw,
    "paper.png": paper,
    "timeline.png": timeline.draw,
    "workbench.png": workbench,
}

if __name__ == "__main__":
    files = {Path(name).stem: name for name in PICTURES}
    if unknown := set(sys.argv[1:]) - set(files):
        sys.exit(f"There is no picture {', '.join(unknown)}. There are: {', '.join(files)}")
    for name in map(files.get, sys.argv[1:] or files):
        PICTURES[name](HERE / name)
        print(f"Drew {name}")
