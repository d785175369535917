"""The results page and the parts that measure it hold together. No part is run here."""

import re
from importlib import import_module

import pytest

from benchmarks import __main__ as runner
from benchmarks import outside, page, parts
from benchmarks.table import MISSED, Figure, row, table, tally

TEXT = page.PATH.read_text("utf-8")


def test_the_page_has_each_part_once_and_in_order():
    assert [part[2] for part in page.PART.finditer(TEXT)] == list(parts.PARTS)


def test_each_module_in_a_room_of_parts_is_one():
    rooms = {parts.room_of(name) for name in parts.PARTS}
    paths = [
        path for room in rooms for path in (outside.ROOT / "benchmarks" / room).glob("[!_]*.py")
    ]
    assert {f"{path.parent.name}.{path.stem}" for path in paths} == set(parts.PARTS)
    assert all(callable(import_module(f"benchmarks.{name}").results) for name in parts.PARTS)
    assert set(parts.PARTS) >= parts.SLOW | parts.WINDOWED


def test_no_figure_stands_outside_a_part():
    assert re.findall(r"\d+%?", page.PART.sub("", TEXT)) == ["95%"]


def test_names_choose_parts_and_slow_ones_must_be_asked_for():
    assert parts.chosen([], True) == list(parts.PARTS)
    assert set(parts.chosen([], False)) == set(parts.PARTS) - parts.SLOW
    assert parts.chosen(["speed.large"], False) == ["speed.large"]
    assert parts.chosen(["studies"], False) == ["studies.paper", "studies.josie", "studies.ratings"]
    with pytest.raises(KeyError):
        parts.chosen(["sped"], False)


@pytest.fixture
def copy(tmp_path, monkeypatch):
    monkeypatch.setattr(page, "PATH", tmp_path / "results.md")
    page.PATH.write_text(TEXT, "utf-8")
    return page.PATH


@pytest.mark.parametrize("name", ["fights.policies", "fights.tables", list(parts.PARTS)[-1]])
def test_a_part_is_rewritten_alone(name, copy, monkeypatch):
    old = next(part[0] for part in page.PART.finditer(TEXT) if part[2] == name)
    monkeypatch.setattr(runner, "measured", lambda _: "One.\n\nTwo \\1.\n")
    assert not runner.main([name, "--print"]) and copy.read_text("utf-8") == TEXT
    assert not runner.main([name])
    new = f"`python -m benchmarks {name}`\n\nOne.\n\nTwo \\1.\n"
    assert copy.read_text("utf-8") == TEXT.replace(old, new)


def test_a_part_that_fails_keeps_its_text_and_says_so(copy, monkeypatch, capsys):
    monkeypatch.setattr(runner, "chosen", lambda *_: ["fights.worth"])
    monkeypatch.setattr(runner, "ROOT", copy.parent)  # Its process finds no benchmarks there.
    assert runner.main([])
    assert copy.read_text("utf-8") == TEXT
    assert "left as they were: fights.worth" in capsys.readouterr().out


def test_a_part_without_its_clips_names_them():
    with pytest.raises(SystemExit, match="no-such-pack"):
        outside.outside("no-such-pack")


def test_a_figure_that_misses_its_target_says_so():
    figures = 0.5, 0.7, tally([True, False, False, False]), Figure(float("nan"), "?"), None
    assert table(list("abcdef"), row("x|y", "{:.0%}", *figures, least=0.3, most=0.6)) == (
        "| a | b | c | d | e | f | Target |\n|---|---|---|---|---|---|---|\n"
        f"| x\\|y | 50% | 70%, {MISSED} | 1 of 4, {MISSED} | ?, {MISSED} | | ≥30%, ≤60% |"
    )
    assert table(["a", "b"], row("x", "{}", 1)) == "| a | b |\n|---|---|\n| x | 1 |"


@pytest.mark.parametrize(
    ("in_readme", "on_page"),
    [
        (r"gains about ([\d.]+) damage", r"only A may feint \| ([\d.]+)"),
        (r"by more than ([\d.]+)%", r"opponent gains[^|]*\| [\d.]+ \(([\d.]+)%"),
    ],
)
def test_the_readmes_figures_are_the_pages(in_readme, on_page):
    said = re.search(in_readme, (outside.ROOT / "README.md").read_text("utf-8"))[1]
    decimals = len(said.partition(".")[2])
    assert round(float(re.search(on_page, TEXT)[1]), decimals) == float(said)
