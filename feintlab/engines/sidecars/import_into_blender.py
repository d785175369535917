"""Import the clips in this folder into Blender, as actions with pose markers.

Open this file in the Text Editor and run it, or: blender --python import_into_blender.py
"""

import json
from pathlib import Path

import bpy
import numpy


def own_folder() -> Path:
    # In the Text Editor, __file__ is the text block's name and not where it was opened from.
    text = bpy.data.texts.get(Path(__file__).name)
    return Path(bpy.path.abspath(text.filepath) if text else __file__).resolve().parent


def add_markers(action: bpy.types.Action, markers: list[dict], fps: float) -> None:
    for marker in markers:
        start_s, duration_s = marker["time_s"], marker["duration_s"]
        action.pose_markers.new(marker["name"]).frame = round(start_s * fps)
        if duration_s:
            end = action.pose_markers.new(marker["name"] + "_end")
            end.frame = round((start_s + duration_s) * fps)


def curve_sets(action: bpy.types.Action) -> list:
    if bpy.app.version < (4, 4):
        return [action.fcurves]
    bags = (bag for layer in action.layers for strip in layer.strips for bag in strip.channelbags)
    return [bag.fcurves for bag in bags]


def import_glb(path: Path) -> None:
    """The scene plays fps / fps_base frames a second, but the importer ignores fps_base or, in
    later versions, multiplies by it. So it sees a base of 1, and its keys are moved afterwards.
    """
    render, before = bpy.context.scene.render, set(bpy.data.actions)
    base, render.fps_base = render.fps_base, 1
    try:
        bpy.ops.import_scene.gltf(filepath=str(path))
    finally:
        render.fps_base = base
    for action in set(bpy.data.actions) - before if base != 1 else ():
        for curve in (curve for curves in curve_sets(action) for curve in curves):
            frames_and_values = numpy.empty(2 * len(curve.keyframe_points), numpy.float32)
            curve.keyframe_points.foreach_get("co", frames_and_values)
            frames_and_values[::2] /= base
            curve.keyframe_points.foreach_set("co", frames_and_values)
            curve.update()


def make_layer(strip: bpy.types.NlaStrip, clip: dict) -> None:
    """Over another action, a masked clip must move no other bone, and an additive one must add."""
    action, paths = strip.action, tuple(f'pose.bones["{name}"]' for name in clip["mask"])
    for curves in curve_sets(action) if paths else ():
        for curve in [curve for curve in curves if not curve.data_path.startswith(paths)]:
            curves.remove(curve)
    if clip["kind"] == "additive":
        strip.blend_type = "COMBINE"
    if paths or clip["kind"] == "additive":
        strip.extrapolation = "NOTHING"


def show(track: bpy.types.NlaTrack) -> None:
    """From Blender 4.4, an action moves nothing until one of its slots is chosen too."""
    playing, strip = track.id_data.animation_data, track.strips[0]
    playing.action = strip.action
    if bpy.app.version >= (4, 4):
        playing.action_slot = strip.action_slot


def main() -> None:
    folder = own_folder()
    listed = json.loads((folder / "feintlab-import.json").read_text("utf-8"))
    if listed["version"] != 1:
        raise RuntimeError("use the script that was written with this feintlab-import.json")
    if bpy.app.version < (3, 5):
        numpy.__dict__.setdefault("bool", bool)  # its importer uses a name that NumPy dropped
    clips, render = {clip["name"]: clip for clip in listed["clips"]}, bpy.context.scene.render
    if clips and not bpy.data.actions:  # a scene that is already animated keeps its rate
        rate = max(clip["fps"] for clip in clips.values())
        render.fps, render.fps_base = round(rate), round(rate) / rate
    for name in dict.fromkeys(clip["file"] for clip in clips.values()):
        before = set(bpy.data.objects)
        import_glb(folder / name)
        # The importer keeps each animation on an NLA track of the same name.
        tracks = [
            track
            for added in set(bpy.data.objects) - before
            if added.animation_data
            for track in added.animation_data.nla_tracks
            if track.name in clips
        ]
        marked = [clip for clip in clips if any(track.name == clip for track in tracks)]
        shown = sorted(marked, key=lambda clip: clips[clip]["kind"] != "feint")[:1]
        for track in tracks:
            if track.name in shown:
                show(track)
            make_layer(track.strips[0], clips[track.name])
            action = track.strips[0].action
            if not action.pose_markers:
                add_markers(action, clips[track.name]["markers"], render.fps / render.fps_base)
        print(f"feintlab: marked {len(marked)} clips of {name!a}")


main()
