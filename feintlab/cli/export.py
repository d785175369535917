"""The commands `check`, `npc` and `bake`, and the options that say how clips are written."""

from dataclasses import fields, replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from feintlab.cli.common import CharacterOption, ForceOption, JsonOption, print_json, print_table
from feintlab.cli.fight import FeintsOption, LookaheadOption, MovesOption, RulesOption, Who

if TYPE_CHECKING:
    from feintlab.engines.options import ExportOptions

DIFFERENCES_SHOWN = 12


class Engine(StrEnum):
    unreal = "unreal"
    unity = "unity"
    godot = "godot"
    blender = "blender"


class RootMotion(StrEnum):
    keep = "keep"
    in_place = "in-place"
    extract = "extract"


class Prefix(StrEnum):
    keep = "keep"
    stripped = "strip"
    underscore = "underscore"


FolderOption = Annotated[
    Path, typer.Option("--output", "-o", metavar="DIR", help="The folder to write.")
]
EngineOption = Annotated[
    Engine | None,
    typer.Option("--for", case_sensitive=False, help="Add this engine's import script."),
]
FpsOption = Annotated[
    float | None, typer.Option(help="The clips' frame rate; their own by default, 30 for Unreal.")
]
RootMotionOption = Annotated[
    RootMotion,
    typer.Option(
        case_sensitive=False,
        help="Travel over the ground: left alone, taken out, or moved to a root bone.",
    ),
]
PrefixOption = Annotated[
    Prefix,
    typer.Option(
        case_sensitive=False, help="Joint names like mixamorig:Hips, Hips or mixamorig_Hips."
    ),
]
SplitOption = Annotated[
    bool, typer.Option("--split", help="Also a GLB for each clip. FBX and BVH always get one each.")
]
MeshOption = Annotated[
    bool | None,
    typer.Option("--mesh/--no-mesh", help="Write the character's mesh, or only joints."),
]


def export_options(
    engine: Engine | None,
    fps: float | None,
    root_motion: RootMotion,
    prefix: Prefix,
    split: bool,
    mesh: bool | None,
) -> "ExportOptions":
    from feintlab.engines.options import ExportOptions

    return ExportOptions(
        None if engine is None else engine.value, fps, root_motion.value, prefix.value, split, mesh
    )


def typed_export(context: typer.Context, usual: "ExportOptions") -> "ExportOptions":
    """`usual`, but for the options that are on the command line."""
    sources = {field.name: context.get_parameter_source(field.name) for field in fields(usual)}
    typed = [name for name, source in sources.items() if source and source.name == "COMMANDLINE"]
    values = {name: context.params[name] for name in typed}
    return replace(usual, **{name: getattr(v, "value", v) for name, v in values.items()})


def print_next_step(engine: str | None, folder: Path) -> None:
    from feintlab.engines.scripts import SCRIPTS

    if engine:
        print(f"For {engine.title()}, follow the steps at the top of {folder / SCRIPTS[engine]}")


def check(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Clip files or folders.")],
    character: Annotated[Path, typer.Option(help="The file that your game's character came from.")],
    json: JsonOption = False,
) -> None:
    """List how the clips' joint names, parents and rest pose differ from a character's."""
    from feintlab.engines import checking

    found = checking.check(*paths, character=character)
    if json:
        return print_json(found.to_dict())
    for file in found.files:
        print(f"{file.path}: {file.summary}")
        if shown := file.by_gravity[:DIFFERENCES_SHOWN]:
            print_table(["Kind", "Joint", ""], [(d.kind, d.joint, d.detail) for d in shown])
    if any(file.differences for file in found.files):
        print("--json lists them all. `feint --character` and `convert --onto` retarget clips.")
    return None


def npc(
    output: FolderOption,
    fighter: Annotated[
        str, typer.Argument(help="The NPC: boxer, a fighter file, a .csv table, or clips.")
    ] = "boxer",
    opponent: Annotated[str | None, typer.Argument(help="By default the same fighter.")] = None,
    policy: Annotated[
        str | None,
        typer.Option(
            "--npc",
            help="reactive, reactive-easy, -normal, -hard or minimax. "
            "By default reactive for fighters made from clips, and otherwise minimax.",
        ),
    ] = None,
    feints: FeintsOption = Who.both,
    lookahead: LookaheadOption = None,
    rules: RulesOption = None,
    character: CharacterOption = None,
    moves: MovesOption = None,
    engine: EngineOption = None,
    fps: FpsOption = None,
    root_motion: RootMotionOption = RootMotion.keep,
    prefix: PrefixOption = Prefix.keep,
    split: SplitOption = False,
    mesh: MeshOption = None,
    force: ForceOption = False,
    json: JsonOption = False,
) -> None:
    """Write a solved NPC for a game: its numbers, the code that plays it, and its moves' clips."""
    from feintlab.engines.npc import make_npc, solve_for_export

    export = export_options(engine, fps, root_motion, prefix, split, mesh)
    solution = solve_for_export(
        fighter,
        opponent,
        npc=policy,
        feints=feints.value,
        lookahead=lookahead,
        rules=rules,
        character=character,
        moves=moves,
    )
    made = make_npc(solution, export, npc=policy)
    made.save(output, force=force)
    if json:
        return print_json(made.to_dict())
    print(
        f"Wrote the {made.document.npc} NPC to {output}, with {len(made.clip_export.items)} clips"
    )
    print(f"Its numbers are in npc.json. Play it with {' or '.join(made.code)}")
    return print_next_step(engine, output)


def bake(
    replay: Annotated[Path, typer.Argument(help="A replay, as `bout -o` writes.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="OUT.glb", help="The file to write.")
    ],
    fps: Annotated[float, typer.Option(help="Keys a second.")] = 30,
    start: Annotated[float, typer.Option("--from", metavar="SECONDS", help="Where to start.")] = 0,
    end: Annotated[
        float | None, typer.Option("--to", metavar="SECONDS", help="Where to end.")
    ] = None,
    character: CharacterOption = None,
    force: ForceOption = False,
    json: JsonOption = False,
) -> None:
    """Write a bout as one GLB with both fighters animated."""
    from feintlab.engines import baking

    seconds = baking.bake(
        replay, output, fps=fps, start_s=start, end_s=end, character=character, force=force
    )
    if json:
        print_json({"file": str(output), "duration_s": seconds})
    else:
        print(f"Wrote {output}: {seconds:.1f} s at {fps:g} fps")
