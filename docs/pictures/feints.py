"""Draws the README's picture of one of the boxer's attacks above its feints."""

from pathlib import Path

import numpy as np
from PIL import Image

import feintlab
from feintlab.viewer.colours import GOLD, INK, MUTED, to_bytes
from feintlab.viewer.display import offscreen_painter
from feintlab.viewer.inspection import ClipShow
from feintlab.viewer.overlay.canvas import Canvas
from feintlab.viewer.overlay.painting import paint_overlay
from feintlab.viewer.scene.camera import framing
from feintlab.viewer.scene.costume import dressed
from feintlab.viewer.scene.subject import Subject
from feintlab.viewer.show import Look

ATTACK = "roundhouse_kick"
COLUMNS = 6
WIDTH, HEIGHT, MARGIN, HEADER = 210, 200, 150, 30


def draw(file: Path) -> None:
    (cutting,) = feintlab.make_feints("boxer", clip=ATTACK).cuttings
    attack, body = cutting.attack, cutting.attack.body
    subject = Subject(body.skeleton, dressed(body, cutting.rig.character.meshes), body.to_stage)
    feints = sorted(cutting.recoveries, key=lambda feint: -feint.cut)
    rows = [("The attack", attack.clip, attack.strike.contact)]
    names = ("Deep feint", "Half feint", "Twitch")
    rows += [(name, feint.clip, feint.turn) for name, feint in zip(names, feints, strict=True)]
    contact, end = attack.strike.contact, len(feints[0].clip) - 1
    frames = np.array([0, feints[2].turn, feints[1].turn, contact, (contact + end) // 2 - 2, end])
    times_s = frames / attack.clip.fps
    outline = np.concatenate([subject.outline(at) for at in subject.world(attack.clip, times_s)])
    look = Look(frozenset({"trail"}), camera=framing(outline, WIDTH / HEIGHT, -1.25, fill=0.92))

    size = (MARGIN + COLUMNS * WIDTH, HEADER + len(rows) * HEIGHT)
    sheet, words = Image.new("RGB", size, to_bytes(INK)), Canvas(size, scale=1)
    with offscreen_painter() as painter:
        for row, (name, clip, furthest) in enumerate(rows):
            show, y = (
                ClipShow(name, "", subject, clip, trail_nodes=[attack.strike.node]),
                HEADER + row * HEIGHT,
            )
            words.text(name, 14, y + HEIGHT / 2, 20, style="bold")
            for column, time_s in enumerate(times_s):
                x = MARGIN + column * WIDTH
                shot = show.shot(time_s, (2 * WIDTH - 4, 2 * HEIGHT - 4), look)
                sheet.paste(painter(shot).reduce(2), (x, y))
                if column == np.abs(frames - furthest).argmin():
                    words.text("turn" if row else "contact", x + 8, y + 16, 16, GOLD, style="bold")
    for column, time_s in enumerate(times_s):
        words.text(f"{time_s:.2f} s", MARGIN + column * WIDTH + 8, HEADER / 2, 16, MUTED)
    paint_overlay(sheet, words)
    sheet.save(file, quality=88)
