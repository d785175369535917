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
        bpy.ops.import_scene.gltf(filepath=str(folder / name))
        # The importer keeps each animation on an NLA track of the same name.
        tracks = [
            track
            for added in set(bpy.data.objects) - before
            if added.animation_data
            for track in added.animation_data.nla_tracks
            if track.name in clips
        ]
        for track in tracks:
            action = track.strips[0].action
            if not action.pose_markers:
                add_markers(action, clips[track.name]["markers"], render.fps / render.fps_base)
        print(f"feintlab: marked {len({track.name for track in tracks})} clips of {name!a}")


main()
