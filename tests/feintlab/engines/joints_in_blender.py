"""Run by Blender with JOBS.json and OUT.json. Notes where it puts each bone at each time.

A job has `file`, `clip` and `times`. With `script`, that is run in place of an importer,
in a scene that has the `rate` (fps, fps_base) if one is given. With `over`, the clip
then plays over that one.
"""

import io
import json
import runpy
import sys
from pathlib import Path

import bpy
import numpy
from io_anim_bvh import import_bvh

# Debian's Blender 3.4 runs on a Python and a NumPy that are newer than its importers expect.
numpy.__dict__.setdefault("bool", bool)
import_bvh.open = lambda path, _mode: io.StringIO(Path(path).read_text("utf-8"))


def layer(data, clip, over):
    """As a user would: a strip of `over`, and above it the one that the script made of `clip`."""
    data.action, data.use_nla = None, True
    for track in data.nla_tracks:
        track.mute = True
    for name in over, clip:
        given = data.nla_tracks[name].strips[0]
        data.nla_tracks.new().strips.new(name, 0, given.action).blend_type = given.blend_type


def load(job):
    """Returns the frame on which the clip starts."""
    path, scene = job["file"], bpy.context.scene
    if "script" in job:
        if job.get("rate"):
            bpy.data.actions.new("the user's own")
            scene.render.fps, scene.render.fps_base = job["rate"]
        runpy.run_path(job["script"])
        for data in filter(None, (thing.animation_data for thing in scene.objects)):
            if "over" in job:
                layer(data, job["clip"], job["over"])
        return 0
    if path.endswith(".fbx"):
        bpy.ops.import_scene.fbx(filepath=path, anim_offset=0)
        return 0
    if path.endswith(".bvh"):
        bpy.ops.import_anim.bvh(filepath=path, update_scene_fps=True)
        return 1
    bpy.ops.import_scene.gltf(filepath=path)
    for thing in scene.objects:
        if data := thing.animation_data:
            track = data.nla_tracks.get(job["clip"])
            data.action, data.use_nla = track and track.strips[0].action, False
            if track and bpy.app.version >= (4, 4):
                data.action_slot = track.strips[0].action_slot
    return 0


def posed(job):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    first, scene = load(job), bpy.context.scene
    fps = scene.render.fps / scene.render.fps_base
    armatures = [thing for thing in scene.objects if thing.type == "ARMATURE"]
    joints = {armature.name: {} for armature in armatures}
    for time_s in job["times"]:
        frame, part = divmod(first + time_s * fps, 1)
        scene.frame_set(int(frame), subframe=part)
        for armature in armatures:
            for bone in armature.pose.bones:
                x, y, z = armature.matrix_world @ bone.head
                joints[armature.name].setdefault(bone.name, []).append((x, z, -y))
    markers = {
        track.name: {mark.name: mark.frame for mark in track.strips[0].action.pose_markers}
        for armature in armatures
        for track in (armature.animation_data.nla_tracks if armature.animation_data else ())
    }
    playing = {
        track.name: data.action.frame_range[1]
        for data in filter(None, (armature.animation_data for armature in armatures))
        for track in data.nla_tracks
        if track.strips[0].action == data.action
    }
    return {
        "armatures": joints,
        "fps": fps,
        "markers": markers,
        "playing": playing,
        "meshes": len(bpy.data.meshes),
    }


jobs, out = map(Path, sys.argv[-2:])
out.write_text(json.dumps([posed(job) for job in json.loads(jobs.read_text("utf-8"))]))
