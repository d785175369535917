"""The commands `inspect`, `convert`, `feint` and `fighter`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from feintlab.cli.common import (
    CharacterOption,
    ForceOption,
    JsonOption,
    ShieldOption,
    WeaponOption,
    print_json,
    print_table,
)
from feintlab.cli.export import (
    EngineOption,
    FolderOption,
    FpsOption,
    MeshOption,
    Prefix,
    PrefixOption,
    RootMotion,
    RootMotionOption,
    SplitOption,
    print_next_step,
    typed_export,
)
from feintlab.cli.fight import MovesOption, RulesOption


class Method(StrEnum):
    recover = "recover"
    splice = "splice"
    windup = "windup"
    retract = "retract"


class Pattern(StrEnum):
    single = "single"
    double = "double"
    nested = "nested"


class Layer(StrEnum):
    FULL = "full"
    UPPER = "upper"


ClipOption = Annotated[str | None, typer.Option(metavar="NAME", help="Only this clip.")]
GuardOption = Annotated[
    str | None,
    typer.Option(metavar="CLIP", help="Recover to this clip's first pose; your idle by default."),
]
PathsArgument = Annotated[
    list[str],
    typer.Argument(metavar="PATH...", help="Clip files or folders, a fighter file, or `boxer`."),
]


def inspect(
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="PATH...", help="Clip files or folders, or one fighter file."),
    ],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="PAGE", help="Draw the strikes in this .html page."),
    ] = None,
    force: ForceOption = False,
    json: JsonOption = False,
) -> None:
    """Show each file's rig, and each clip's kind, strikes and stages. Doubtful ones come first."""
    from feintlab import inspection

    found = inspection.inspect(*paths, output=output, force=force)
    if json:
        return print_json(found.to_dict())
    for file in found.files:
        print(f"{file.path}: {file.summary}")
    clips = [clip for file in found.files for clip in file.clips]
    clips.sort(key=lambda clip: min((s.confidence for s in clip.strikes if s.doubt), default=1))
    rows = []
    for clip in clips:
        kind = f"{clip.kind} ({clip.purpose})" if clip.purpose else clip.kind
        strikes = "\n".join(
            f"{s.limb} to the {s.level}: {s.start_s:.2f}, {s.contact_s:.2f}, {s.end_s:.2f}"
            + (f"\n  doubtful: {s.doubt}" if s.doubt else "")
            for s in clip.strikes
        )
        sure = "\n".join(f"{s.confidence:.0%}" + "\n" * bool(s.doubt) for s in clip.strikes)
        rows.append((clip.name, f"{clip.duration_s:.2f}", f"{clip.fps:g}", kind, strikes, sure))
    if rows:
        print()
        headings = ["Clip", "Seconds", "fps", "Kind", "Strikes: start, contact, end", "Sure"]
        print_table(headings, rows)
    if output:
        print(f"\nDrew the strikes in {output}")
    elif any(strike.doubt for clip in clips for strike in clip.strikes):
        print("\nTo see the doubtful strikes drawn, add -o strikes.html")
    return None


def convert(
    file: Annotated[Path, typer.Argument(help="A glTF, GLB, FBX or BVH file.")],
    output: Annotated[
        Path,
        typer.Option(
            "--output",
            "-o",
            metavar="OUT",
            help="A .glb; or an .fbx or .bvh, if the character is one.",
        ),
    ],
    clip: ClipOption = None,
    mirror: Annotated[bool, typer.Option("--mirror", help="Swap left and right.")] = False,
    onto: Annotated[
        str | None,
        typer.Option(
            "--onto",
            "--character",
            metavar="CHARACTER",
            help="Retarget onto this file's character, or `boxer`.",
        ),
    ] = None,
    fps: Annotated[float | None, typer.Option(help="Resample to this frame rate.")] = None,
    root_motion: RootMotionOption = RootMotion.keep,
    prefix: PrefixOption = Prefix.keep,
    mesh: MeshOption = None,
    force: ForceOption = False,
    json: JsonOption = False,
) -> None:
    """Write a clip file as a GLB or in its own format, with every joint's name kept."""
    from feintlab.engines import converting

    clips = converting.convert(
        file,
        output,
        clip=clip,
        mirror=mirror,
        onto=onto,
        fps=fps,
        root_motion=root_motion.value,
        prefix=prefix.value,
        mesh=mesh is not False,
        force=force,
    )
    if json:
        print_json({"file": str(output), "clips": clips})
    else:
        print(f"Wrote {output} with {len(clips)} clip(s)")


def feint(
    context: typer.Context,
    paths: PathsArgument,
    output: FolderOption,
    clip: ClipOption = None,
    method: Annotated[
        Method | None, typer.Option(case_sensitive=False, help="By default, whichever looks best.")
    ] = None,
    lengths: Annotated[
        int | None,
        typer.Option(metavar="N", help="N feints by each method, not the short list."),
    ] = None,
    cut: Annotated[
        str | None,
        typer.Option(metavar="TIME", help="One feint, cut here: 8f, 250ms, or 60% of the stage."),
    ] = None,
    length: Annotated[
        str | None, typer.Option(metavar="TIME", help="One feint of this total length.")
    ] = None,
    hold: Annotated[str, typer.Option(metavar="TIME", help="A wait at the furthest point.")] = "0",
    return_speed: Annotated[
        float, typer.Option(help="Of the way back, against the way out.")
    ] = 1.0,
    pattern: Annotated[
        Pattern, typer.Option(case_sensitive=False, help="One thrust, or two.")
    ] = Pattern.single,
    guard: GuardOption = None,
    then: Annotated[
        list[str] | None,
        typer.Option(
            metavar="ATTACK",
            help="Also bake each feint into this attack, or into feint:ATTACK. Repeatable.",
        ),
    ] = None,
    body: Annotated[
        bool, typer.Option("--body", help="Also shoulder, head, level and step feints.")
    ] = False,
    returns: Annotated[
        bool, typer.Option("--returns", help="Also each way back alone, to cancel an attack into.")
    ] = False,
    layer: Annotated[
        Layer,
        typer.Option(case_sensitive=False, help="`upper` adds each feint for the upper body."),
    ] = Layer.FULL,
    additive: Annotated[
        bool, typer.Option("--additive", help="Also each feint as a difference from a pose.")
    ] = False,
    character: CharacterOption = None,
    weapon: WeaponOption = None,
    shield: ShieldOption = None,
    engine: EngineOption = None,
    fps: FpsOption = None,
    root_motion: RootMotionOption = RootMotion.keep,
    prefix: PrefixOption = Prefix.keep,
    split: SplitOption = False,
    mesh: MeshOption = None,
    force: ForceOption = False,
    json: JsonOption = False,
) -> None:
    """Cut feint clips from every strike, or as DIR/feints.toml says, and write a report."""
    from feintlab.files.output import check_replaceable

    check_replaceable([output / "feints.json", output / "report.html"], force)
    from feintlab.feints.making import write_feints
    from feintlab.feints.requests import folder_export

    export = typed_export(context, folder_export(output, in_part=bool(clip or method)))
    manifest = write_feints(
        paths,
        output,
        force,
        clip=clip,
        method=method.value if method else None,
        lengths=lengths,
        cut=cut,
        length=length,
        hold=hold,
        return_speed=return_speed,
        pattern=pattern.value,
        guard=guard,
        then=then or (),
        body=body,
        returns=returns,
        layer=layer.value,
        additive=additive,
        character=character,
        weapon=weapon,
        shield=shield,
        export=export,
    )
    if json:
        return print_json(manifest.model_dump(mode="json"))
    files = {record.name: record.own_file or record.file for record in manifest.clips}
    rows = [
        (
            f.clip,
            "best" if f.best else str(f.rank),
            *(f"{value:.2f}" for value in (f.reveal_s, f.duration_s, f.measures["travel"])),
        )
        for f in manifest.feints
    ]
    rows += [
        (f.clip, "", "", f"{f.duration_s:.2f}", f"{f.measures['travel']:.2f}")
        for f in manifest.body_feints
    ]
    rows += [(chain.clip, "", "", f"{chain.duration_s:.2f}", "") for chain in manifest.chains]
    if rows:
        header = ["Clip", "Rank", "Reveal, s", "Length, s", "Travel", "File"]
        print_table(header, [(*row, files[row[0]]) for row in rows])
    for refusal in manifest.refused:
        print(f"Refused {refusal.source}, {refusal.method}: {refusal.reason}")
    count = len(manifest.feints) + len(manifest.body_feints)
    print(f"Wrote {count} feint(s); see {output / 'report.html'}")
    return print_next_step(export.engine, output)


def fighter(
    path: Annotated[str, typer.Argument(help="Clips, a .csv table, or a built-in fighter.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE.toml", help="Your edits in it are kept.")
    ],
    keep_timing: Annotated[
        bool, typer.Option("--keep-timing", help="Use the clips' own timing, not game time.")
    ] = False,
    moves: MovesOption = None,
    rules: RulesOption = None,
    character: CharacterOption = None,
    weapon: WeaponOption = None,
    shield: ShieldOption = None,
    force: Annotated[
        bool, typer.Option("--force", help="Start afresh, dropping your edits.")
    ] = False,
    json: JsonOption = False,
) -> None:
    """Work out a fighter's moves and frame data, as a file for you to edit."""
    from feintlab.fighters.writing import write_fighter

    made = write_fighter(
        path,
        output,
        character=character,
        weapon=weapon,
        shield=shield,
        keep_timing=keep_timing,
        moves=moves,
        rules=rules,
        force=force,
    )
    if made is None:
        return print_json({"attacks": [], "feints": [], "defences": []}) if json else None
    if json:
        return print_json(made.moves.model_dump(mode="json"))
    print_table(
        ["Attack", "Level", "Ticks before contact", "Active", "Recovery", "Damage"],
        [
            (a.name, a.level, a.startup_ticks, a.active_ticks, a.recovery_ticks, a.damage)
            for a in made.moves.attacks
        ],
    )
    print(
        f"Wrote {output}, with {len(made.moves.feints)} feint(s) "
        f"and {len(made.moves.defences)} defence(s)"
    )
    return None
