"""A finished experiment: its numbers, and the files that show them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from feintlab.files.csv_files import csv_bytes
from feintlab.files.output import json_bytes, write_files

Row = dict[str, Any]

REPORT = "report.html"


@dataclass(frozen=True, eq=False)
class Study:
    """`tables` holds lists of flat records. `draw` makes the report and its files, by name."""

    name: str
    summary: str
    figures: dict[str, Any]
    tables: dict[str, list[Row]]
    draw: Callable[[dict[str, Any]], Mapping[str, bytes]]
    inputs: tuple[Path, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        return {"format": f"feintlab-study-{self.name}", "version": 1} | self.figures | self.tables

    def save(self, folder: str | Path, *, force: bool = False) -> Path:
        """Write the report, the JSON and a CSV file for each table. Returns the report's path."""
        numbers = self.to_dict()
        files = {f"{self.name}.json": json_bytes(numbers), **self.draw(numbers)}
        for name, rows in self.tables.items():
            lines: list[list[object]] = [list(row) for row in rows[:1]]
            lines += [[_cell(value) for value in row.values()] for row in rows]
            files[f"{name.replace('_', '-')}.csv"] = csv_bytes(lines)
        write_files({Path(folder) / name: data for name, data in files.items()}, force, self.inputs)
        return Path(folder) / REPORT


def _cell(value: object) -> object:
    return " | ".join(value) if isinstance(value, list) else value
