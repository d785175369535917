"""The manual is true: its examples run, its links resolve, and it leaves nothing public out.

Each page's examples run from top to bottom in one folder. A block after the words "Save this as
`NAME`:" is written to that file. The tutorials get only what a clone holds; other pages also get
stand-ins for the reader's own files. The README's install lines are left to CI.
"""

import re
import shlex
import shutil
import tomllib
from functools import partial
from pathlib import Path
from urllib.parse import unquote

import pytest
import typer

import feintlab
import feintlab.env
from feintlab.animation.formats import glb_bytes
from feintlab.cli.app import app
from feintlab.files.feint_records import FeintRecord, Manifest
from feintlab.strategy.bouts.replay import Replay
from feintlab.viewing import pictures
from tests import rigs

ROOT = Path(__file__).resolve().parent.parent
PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text("utf-8")
    for path in (ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md")))
}
BLOCK = re.compile(r"(?:Save\sthis\sas\s`([^`]+)`:\n\n)?^```(\w*)\n(.*?)^```$", re.M | re.S)
CLI = typer.main.get_command(app)

# These are slow, and have tests of their own. Nor is anything run that needs a window or a cluster.
ONLY_PARSED = re.compile(r"study (paper|josie)|study balance (?!examples)|lookahead 330|npc win")

# What a command is given besides, to be quick. The last of two values wins.
SHORTER = {
    "bout": "--count 2 --workers 1",
    "demo": "--no-window",
    "solve": "--workers 1",
    "spar": "--fights 1",
    "study balance": "--lookahead 60 --workers 1",
    "study matchup": "--count 4 --workers 1",
    "tournament": "--count 4 --lookahead 110 --workers 1",
    "view": "--size 96x64",
}
SHORTER_CALLS = {
    "play_bouts": {"count": 2},
    "solve": {"workers": 1},
    "study_balance": {"lookahead": 60, "workers": 1},
    "study_josie": {"games": 100, "workers": 1},
    "tournament": {"count": 4, "lookahead": 110, "workers": 1},
    "view": {"size": (96, 64), "end_s": 0.2},
}


def blocks(page, *languages):
    return [text for _, language, text in BLOCK.findall(PAGES[page]) if language in languages]


def prose(page):
    return BLOCK.sub("", PAGES[page])


def code_spans(page):
    return [" ".join(span.split()) for span in re.findall(r"`([^`]+)`", prose(page))]


def command_lines(text):
    """The arguments of each `feintlab` command in a shell block."""
    found = re.findall(r"^feintlab (.*)", text, re.M)
    return [shlex.split(line, comments=True) for line in found]


def commands_under(group, above=""):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands_under(command, f"{name} ")
        else:
            yield above + name, command


COMMANDS = dict(commands_under(CLI))


def split_command(words):
    length = 2 if " ".join(words[:2]) in COMMANDS else 1
    return " ".join(words[:length]), words[length:]


def options_of(*commands):
    return {word for c in commands for p in c.params for word in (*p.opts, *p.secondary_opts)}


@pytest.fixture(scope="module")
def stand_ins(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stand-ins")
    for clips in ("my-clips", "clips", "downloads"):
        (folder / clips).mkdir()
        (folder / clips / "a.glb").write_bytes(glb_bytes(rigs.boxer("jab", "slip")))
    for name in ("Lead Jab.fbx", "hero.fbx", "hero.glb"):  # Files are read by their contents.
        (folder / name).write_bytes(glb_bytes(rigs.boxer("jab")))
    table = "Move,Damage,Startup\njab,5,11\n1,5,10\ndf+1,9,13\nd+1,7,18\ndb+2,12,26\nFLK.1,6,12\n"
    texts = dict.fromkeys(("moves.csv", "rival.csv", "steve.csv"), table) | {
        "game.csv": "2,-1\n-1,1\n",
        "results.csv": "winner,loser\nAda,Bo\nBo,Cy\nCy,Ada\n",
        "poke.toml": blocks("docs/experiments/win-probability-games.md", "toml")[0],
        "my_npc.py": blocks("docs/fights/npcs.md", "python")[0],
        "pupil.json": blocks("docs/playing/spar.md", "json")[0],
        "mine.py": "def policy(turn):\n    return turn.minimax\n",
    }
    for name, text in texts.items():
        (folder / name).write_text(text, "utf-8")
    feintlab.bout().save_replay(folder / "replay.json")
    return folder


class Reader:
    """Follows a page, in the current folder."""

    def __init__(self, cli):
        self.cli = cli

    def follow(self, page):
        for file, language, text in BLOCK.findall(PAGES[page]):
            if file:
                Path(file).parent.mkdir(exist_ok=True)
                Path(file).write_text(text, "utf-8")
            elif language == "python":
                exec(compile(text, page, "exec"), {"__name__": "__main__"})
            elif language in ("", "sh"):
                for words in command_lines(text):
                    self.type(words)

    def type(self, words):
        name, arguments = split_command(words)
        given = COMMANDS[name].make_context(name, list(arguments)).params
        needs_window = {
            "edit": True,
            "play": True,
            "spar": not given.get("teacher"),
            "view": not given.get("output"),
        }.get(name)
        if needs_window or given.get("scheduler") or ONLY_PARSED.search(" ".join(words)):
            return
        is_film = str(given.get("output")).endswith((".gif", ".mp4"))
        self.cli(*words, *SHORTER.get(name, "").split(), *(["--to", 0.2] if is_film else []))
        assert not given.get("output") or Path(given["output"]).exists()


def overridden(function, fixed, *arguments, **options):
    return function(*arguments, **options | fixed)


@pytest.fixture
def quick(monkeypatch):
    for name, fixed in SHORTER_CALLS.items():
        monkeypatch.setattr(feintlab, name, partial(overridden, getattr(feintlab, name), fixed))
    for name, value in {"FRAME_SIZE": (96, 64), "FILMSTRIP_FRAMES": 1, "GIF_S": 0.1}.items():
        monkeypatch.setattr(pictures, name, value)


def has_examples(page):
    return blocks(page, "python") or command_lines("".join(blocks(page, "", "sh")))


@pytest.mark.parametrize("page", [page for page in PAGES if has_examples(page)])
def test_examples_run(page, cli, stand_ins, quick, tmp_path, monkeypatch):
    if "tutorials" not in page:
        shutil.copytree(stand_ins, tmp_path, dirs_exist_ok=True)
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    (tmp_path / "assets").mkdir()
    shutil.copy(ROOT / "assets" / "boxer.glb", tmp_path / "assets")
    monkeypatch.chdir(tmp_path)
    Reader(cli).follow(page)


@pytest.mark.parametrize("page", PAGES)
def test_commands_and_options_in_prose_exist(page):
    every_option = options_of(CLI, *COMMANDS.values()) | {"--help"}
    for span in code_spans(page):
        words, known = span.split(), every_option
        if words[0] == "feintlab" and words[1:] and words[1].isalpha() and words[1].islower():
            name = split_command(words[1:])[0]
            assert name in COMMANDS, span
            known = options_of(COMMANDS[name])
        elif words[0] != "feintlab" and not span.startswith("--"):
            continue
        assert set(re.findall(r"(?<![\w-])--[a-z][a-z-]*", span)) <= known, span


def links(page):
    """Each relative link's file and anchor."""
    for target in re.findall(r"\]\(([^)\s]+)\)", prose(page)):
        if "://" not in target:
            path, _, anchor = unquote(target).partition("#")
            file = ((ROOT / page).parent / path).resolve() if path else ROOT / page
            yield file.relative_to(ROOT).as_posix(), anchor


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w\- ]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_links_resolve():
    broken = [
        f"{page}: {file}#{anchor}"
        for page in PAGES
        for file, anchor in links(page)
        if not (ROOT / file).exists() or (anchor and anchor not in anchors(file))
    ]
    assert not broken


def test_source_files_that_are_named_exist():
    ours = r"(?:animation|assets|benchmarks|examples|feint|feintlab|strategy|tests|viewer)"
    named = {
        path
        for text in PAGES.values()
        for path in re.findall(rf"(?<![\w/.-]){ours}/[\w/]+\.(?:py|toml|csv|glb)\b", text)
    }
    assert named
    assert not [path for path in named if not (ROOT / path).exists()]


def test_the_readme_links_to_every_page():
    assert set(PAGES) - {file for file, _ in links("README.md")} == {"README.md"}


def words_in_code(page):
    return {word for span in code_spans(page) for word in re.findall(r"\w+", span)}


def test_every_command_is_documented():
    table = prose("docs/commands.md").partition("## Conventions")[0]
    rows = re.findall(r"^\| `([a-z ]+)` \|", table, re.M)
    assert set(rows) == set(COMMANDS)


@pytest.mark.parametrize("group", [[], ["study"]])
def test_help_cuts_no_summary_short(group, cli):
    assert "..." not in cli(*group, "--help").out.partition("Commands:")[2]


def test_every_public_name_is_documented():
    assert {*feintlab.__all__, *feintlab.env.__all__} <= words_in_code("docs/api.md")


def test_every_extra_is_documented():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert set(project["optional-dependencies"]) <= words_in_code("docs/commands.md")


@pytest.mark.parametrize("record", [Manifest, FeintRecord, Replay])
def test_every_stored_key_is_documented(record):
    assert set(record.model_fields) <= words_in_code("docs/file-formats.md")


def keys_within(document):
    if isinstance(document, dict):
        return set(document) | keys_within(list(document.values()))
    return set().union(*map(keys_within, document)) if isinstance(document, list) else set()


@pytest.mark.parametrize(
    "line", ["inspect my-clips", "feint my-clips -o out", "solve", "bout", "rate results.csv"]
)
def test_promised_json_keys_are_printed(line, cli, stand_ins, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(stand_ins, tmp_path / "work"))
    table = PAGES["docs/commands.md"].partition("## JSON")[2]
    row = re.search(rf"^\| `{line.split()[0]}` \|(.*)", table, re.M)[1]
    assert set(re.findall(r"`(\w+)`", row)) <= keys_within(cli.json(*line.split()))


def test_the_rules_shown_are_the_defaults(tmp_path):
    (tmp_path / "rules.toml").write_text(blocks("docs/fights/fight-model.md", "toml")[0], "utf-8")
    assert feintlab.load_rules(tmp_path / "rules.toml") == feintlab.load_rules()
