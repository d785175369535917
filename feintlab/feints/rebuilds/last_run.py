"""What a folder's last run made, as orders that will make it again."""

from dataclasses import dataclass
from pathlib import Path

from feintlab.engines.options import ExportOptions
from feintlab.errors import InputError
from feintlab.feint.cuts.batch import Order
from feintlab.feint.cuts.result import METHODS, Method
from feintlab.feint.cuts.style import Amount, Style
from feintlab.files.feint_records import MANIFEST, Extras, Manifest, RefusalRecord, read_manifest


@dataclass(frozen=True)
class LastRun:
    manifest: Manifest

    @property
    def attacks(self) -> set[str]:
        lists = self.manifest.feints, self.manifest.body_feints, self.manifest.refused
        return {record.source for records in lists for record in records}

    @property
    def export(self) -> ExportOptions:
        return ExportOptions(**self.manifest.export)

    def extras(self, attack: str) -> Extras:
        return self.manifest.extras.get(attack, Extras())

    def orders(self, attack: str, but: Method | None = None) -> list[Order]:
        return [
            Order(
                feint.method,
                Amount(feint.cut_frame / feint.fps, "seconds"),
                style=Style(Amount(feint.hold_s, "seconds"), feint.return_speed, feint.pattern),
                name=feint.clip,
            )
            for feint in self.manifest.feints
            if feint.source == attack and feint.method != but
        ]

    def refusals(self, attack: str, but: Method | None = None) -> list[RefusalRecord]:
        """Those of chains and body feints are left out, as they are found again."""
        methods = set(METHODS) - {but}
        return [no for no in self.manifest.refused if no.source == attack and no.method in methods]


def last_run(folder: Path | None) -> LastRun:
    """An empty one if the folder has no feints.json that can be read; `--force` replaces that."""
    try:
        if folder and (folder / MANIFEST).is_file():
            return LastRun(read_manifest(folder))
    except InputError:
        pass
    return LastRun(Manifest(feints=(), refused=()))
