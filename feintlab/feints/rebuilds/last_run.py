"""What a folder's last run made, as orders that will make it again."""

from collections.abc import Container
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

from feintlab.engines.options import Engine, ExportOptions
from feintlab.engines.scripts import IMPORT_LIST, SCRIPTS
from feintlab.errors import InputError
from feintlab.feint.cuts.batch import Order
from feintlab.feint.cuts.result import METHODS, Method
from feintlab.feint.cuts.style import Amount, Style
from feintlab.feints.chaining import FEINT_PREFIX
from feintlab.feints.rebuilds.leftovers import Leftovers
from feintlab.files.documents import read_json
from feintlab.files.feint_records import (
    MANIFEST,
    Extras,
    FeintRecord,
    Manifest,
    RefusalRecord,
    read_manifest,
)


@dataclass(frozen=True)
class LastRun:
    folder: Path
    manifest: Manifest

    @property
    def attacks(self) -> set[str]:
        lists = self.manifest.feints, self.manifest.body_feints, self.manifest.refused
        return {record.source for records in lists for record in records}

    @property
    def export(self) -> ExportOptions:
        """The first release recorded none, but its files show most of them."""
        if self.manifest.export or not self.manifest.clips:
            return ExportOptions(**self.manifest.export)
        engine = next((e for e in get_args(Engine) if (self.folder / SCRIPTS[e]).is_file()), None)
        owns = [clip.own_file or "" for clip in self.manifest.clips]
        split = engine != "unreal" and any(name.endswith(".glb") for name in owns)
        listed = self.folder / IMPORT_LIST
        stated = read_json(listed, 1) if listed.is_file() else {}
        return ExportOptions(engine, root_motion=stated.get("root_motion", "keep"), split=split)

    def extras(self, attack: str) -> Extras:
        """The first release recorded none, but its chains show what followed."""
        feints = {feint.clip: feint.source for feint in self.manifest.feints}
        chains = (c.parts[1:] for c in self.manifest.chains if feints.get(c.parts[0]) == attack)
        then = [FEINT_PREFIX + feints[p] if p in feints else p for p in next(chains, ())]
        attacks = self.attacks | {pair.then for pair in self.manifest.follows}
        known = all(part.removeprefix(FEINT_PREFIX) in attacks for part in then)
        return self.manifest.extras.get(attack, Extras(then=tuple(then) if known else ()))

    def leftovers(self, attacks: Container[str], method: Method | None) -> Leftovers:
        """All that cannot be made again, but for the feints of these attacks by this method."""
        old = self.manifest
        feints = tuple(
            feint
            for feint in old.feints
            if not (
                _is_repeatable(feint)
                or (feint.source in attacks and method in (None, feint.method))
            )
        )
        names = {name for feint in feints for name in (feint.clip, feint.source_clip)}
        chains = tuple(chain for chain in old.chains if chain.parts[0] in names)
        names |= {chain.clip for chain in chains}
        clips = tuple(clip for clip in old.clips if clip.name in names)
        return Leftovers(
            self.folder, Manifest(feints=feints, refused=(), chains=chains, clips=clips)
        )

    def orders(self, attack: str, but: Method | None = None) -> list[Order]:
        return [
            Order(
                feint.method,
                Amount(feint.cut_frame / feint.fps, "seconds"),
                style=Style(Amount(feint.hold_s, "seconds"), feint.return_speed, feint.pattern),
                name=feint.clip,
            )
            for feint in self.manifest.feints
            if feint.source == attack and feint.method != but and _is_repeatable(feint)
        ]

    def refusals(self, attack: str, but: Method | None = None) -> list[RefusalRecord]:
        """Those of chains and body feints are left out, as they are found again."""
        methods = set(METHODS) - {but}
        return [no for no in self.manifest.refused if no.source == attack and no.method in methods]


def _is_repeatable(feint: FeintRecord) -> bool:
    """A depth has been recorded for as long as the hold and the return speed have."""
    return feint.depth is not None


def last_run(folder: Path | None) -> LastRun:
    """An empty one if the folder has no feints.json that can be read; `--force` replaces that."""
    try:
        if folder and (folder / MANIFEST).is_file():
            return LastRun(folder, read_manifest(folder))
    except InputError:
        pass
    return LastRun(folder or Path(), Manifest(feints=(), refused=()))
