"""How many real attacks in ../shared get a quick recovery, and how fast feints are cut."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import feintlab
from feintlab.feint.cuts.merit import back_s
from feintlab.feint.cuts.single import feint_at
from feintlab.feint.cuts.style import Style
from feintlab.feint.recovery.guard import stood_for

SHARED = Path(__file__).resolve().parents[2] / "shared"
FOLDERS = (
    "clips/mixamo/boxing",
    "clips/open/kaykit",
    "clips/open/mesh2motion",
    "clips/open/quaternius-ual",
    "packs/accad",
    "packs/mixamo-assorted",
    "packs/mixamo-sword-and-shield",
)
PUNCH_WORDS = ("jab", "cross", "hook", "uppercut", "punch", "body_shot", "backfist")


def recoveries() -> None:
    quickest, cutting_s = {}, []
    for source in ("boxer", *(SHARED / folder for folder in FOLDERS)):
        for cutting in feintlab.make_feints(source).cuttings:
            attack, guard = cutting.attack, cutting.guard
            quickest[source, attack.clip.name] = min(
                map(back_s, cutting.recoveries), default=np.inf
            )
            home = stood_for(attack, guard.clip.poses[0]) if guard else None
            began = time.process_time()
            feint_at(attack, "recover", max(round(0.7 * attack.strike.contact), 1), Style(), home)
            cutting_s.append(time.process_time() - began)
    punches = {k: s for k, s in quickest.items() if any(w in k[1].lower() for w in PUNCH_WORDS)}
    for what, found, limit_s in ("attacks", quickest, 0.7), ("punches", punches, 0.45):
        late = [name for (_, name), seconds in found.items() if seconds > limit_s + 1e-6]
        print(f"{len(found) - len(late)} of {len(found)} {what} recover in {limit_s} s; not {late}")
    print(
        f"one recovery: median {np.median(cutting_s):.3f} s, most {max(cutting_s):.3f} (target 0.1)"
    )


def cores() -> None:
    taken_s, written = [], []
    for count in 1, 2:
        with tempfile.TemporaryDirectory() as folder:
            command = [
                sys.executable,
                "-m",
                "feintlab",
                "feint",
                SHARED / "packs/accad",
                "-o",
                folder,
            ]
            began, limited = time.perf_counter(), os.environ | {"LOKY_MAX_CPU_COUNT": str(count)}
            subprocess.run(command, env=limited, check=True, capture_output=True)
            taken_s.append(time.perf_counter() - began)
            written.append({path.name: path.read_bytes() for path in Path(folder).glob("[!.]*")})
    print(
        f"feint on accad: {taken_s[0]:.1f} s on one core, {taken_s[0] / taken_s[1]:.2f} times "
        f"as fast on two (target 1.8); the same files: {written[0] == written[1]}"
    )


if __name__ == "__main__":
    recoveries()
    cores()
