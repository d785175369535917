"""Commands on a folder of clips, on one core and on two. Both must give the same bytes."""

import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.outside import MIXAMO, WITH_SKIN, outside
from benchmarks.table import Figure, row, table
from benchmarks.timing import command


def project(folder: Path, clips: int, pack: str = MIXAMO) -> Path:
    """The Mixamo downloads over and over. Each copy has its own name, so each is cut."""
    downloads = sorted(outside(pack).glob("*.fbx"))
    folder.mkdir()
    for number in range(clips):
        download = downloads[number % len(downloads)]
        shutil.copy(download, folder / f"{number} {download.name}")
    return folder


def inspecting(label: str, folder: Path) -> list[str]:
    # The first run may compile.
    _, one, two = (command("inspect", "--json", folder, LOKY_MAX_CPU_COUNT=n) for n in (2, 1, 2))
    if one.output != two.output:
        raise RuntimeError("inspect prints something else on two cores")
    return row(label, "{:.1f} s", f"{one.clock_s:.1f} s", two.clock_s, most=3)


def cutting(label: str, clips: Path) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        outs = {cores: Path(folder, str(cores)) for cores in (1, 2)}
        one, two = (command("feint", clips, "-o", o, LOKY_MAX_CPU_COUNT=n) for n, o in outs.items())
        first, second = ({p.name: p.read_bytes() for p in o.glob("[!.]*")} for o in outs.values())
    if first != second:
        raise RuntimeError("feint writes something else on two cores")
    ratio = one.clock_s / two.clock_s
    faster = Figure(ratio, f"{two.clock_s:.1f} s, {ratio:.2f}× as fast")
    return row(label, "{}×", f"{one.clock_s:.1f} s", faster, least=1.8)


def results() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        small, large = (project(Path(folder, str(clips)), clips) for clips in (100, 400))
        yield table(
            ["Command", "One core", "Two"],
            inspecting("`inspect` on 100 FBX clips", small),
            inspecting("On 100 with skin", project(Path(folder, "skins"), 100, WITH_SKIN)),
            cutting("`feint` on 100 FBX clips", small),
            cutting("On 400", large),
            cutting("On the ACCAD pack", outside("packs/accad")),
        )
