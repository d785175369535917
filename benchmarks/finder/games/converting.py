"""The games' labelled clips, as GLB files in the user's cache.

The first run fetches 2.4 GB of packages, and keeps 11 MB. It needs apt-get, dpkg-deb, tar and pip.
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from platformdirs import user_cache_path

from benchmarks.finder.games import deepmimic, lugaru, red_eclipse, zero_ad
from benchmarks.finder.labelled import Labelled, listed, rows_of
from feintlab.animation.formats.gltf.writer import glb_bytes

SURVEY = Path(__file__).with_name("survey.tsv")
FOLDER = user_cache_path("feintlab-benchmarks") / "games"
# Each has `fetch(downloads)`, which gives a source, and `read(source, name)`.
PACKS = {"lugaru": lugaru, "deepmimic": deepmimic, "0ad": zero_ad, "redeclipse": red_eclipse}


def games() -> Iterator[Labelled]:
    files = [PurePosixPath(row["file"]) for row in rows_of(SURVEY)]
    for pack in PACKS:
        if missing := [f for f in files if f.parts[0] == pack and not (FOLDER / f).exists()]:
            _convert(pack, missing)
    return listed(SURVEY, FOLDER)


def _convert(pack: str, files: list[PurePosixPath]) -> None:
    with tempfile.TemporaryDirectory() as downloads:
        source = PACKS[pack].fetch(Path(downloads))
        for file in files:
            character = PACKS[pack].read(source, str(file.relative_to(pack).with_suffix("")))
            (FOLDER / file).parent.mkdir(parents=True, exist_ok=True)
            (FOLDER / file).write_bytes(glb_bytes(character))
