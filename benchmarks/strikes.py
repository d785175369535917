"""Precision and recall of strike finding over the real clips in ../shared/clips.

The labels are model-labelled: a clip counts as an attack if it shows a punch, kick, elbow or weapon
swing. Throws, spells and shots do not count.
"""

import re
import sys
from pathlib import Path

import feintlab

ATTACK = re.compile(
    r"Attack|Jab|Cross$|Punching|Punch$|punch$|Hook|Kick$|Upper$|^002_05$|^Boxing_Toes$"
)


def main(folder: Path) -> None:
    clips = [
        clip for file in feintlab.inspect(folder).files if file.humanoid for clip in file.clips
    ]
    labelled = {clip.name for clip in clips if ATTACK.search(clip.name)}
    found = {clip.name for clip in clips if clip.kind == "attack"}
    print(f"{len(clips)} humanoid clips, {len(labelled)} labelled attacks")
    print(f"precision {len(found & labelled)}/{len(found)}; also taken: {sorted(found - labelled)}")
    print(f"recall {len(found & labelled)}/{len(labelled)}; missed: {sorted(labelled - found)}")


if __name__ == "__main__":
    main(
        Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).resolve().parents[2] / "shared/clips"
    )
