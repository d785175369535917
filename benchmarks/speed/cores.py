"""Commands on a folder of clips, on one core and on two. Both must give the same bytes."""

import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.outside import MIXAMO, outside
from benchmarks.table import Figure, row, table
from benchmarks.timing import command

CLIPS = 100


def inspecting(folder: Path) -> list[str]:
    downloads = sorted(outside(MIXAMO).glob("*.fbx"))
    folder.mkdir()
    for number in range(CLIPS):
        download = downloads[number % len(downloads)]
        shutil.copy(download, folder / f"{number} {download.name}")
    # The first run may compile.
    _, one, two = (command("inspect", "--json", folder, LOKY_MAX_CPU_COUNT=n) for n in (2, 1, 2))
    if one.output != two.output:
        raise RuntimeError("inspect prints something else on two cores")
    label = f"`inspect` on {CLIPS} FBX clips"
    return row(label, "{:.1f} s", f"{one.clock_s:.1f} s", two.clock_s, most=3)


def cutting(label: str, clips: Path, folder: Path) -> list[str]:
    outs = {cores: folder / str(cores) for cores in (1, 2)}
    one, two = (command("feint", clips, "-o", o, LOKY_MAX_CPU_COUNT=n) for n, o in outs.items())
    first, second = ({p.name: p.read_bytes() for p in o.glob("[!.]*")} for o in outs.values())
    if first != second:
        raise RuntimeError("feint writes something else on two cores")
    ratio = one.clock_s / two.clock_s
    faster = Figure(ratio, f"{two.clock_s:.1f} s, {ratio:.2f}× as fast")
    return row(label, "{}×", f"{one.clock_s:.1f} s", faster, least=1.8)


def results() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        yield table(
            ["Command", "One core", "Two"],
            inspecting(folder / "clips"),
            cutting("`feint` on the ACCAD pack", outside("packs/accad"), folder / "accad"),
        )
