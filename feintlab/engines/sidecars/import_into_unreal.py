"""Import the clips in this folder onto an existing skeleton, and make a montage of each.

In Unreal 5.3 or later, select the Skeleton asset in the Content Browser, then choose this file
under Tools > Execute Python Script. Each fighter has a folder of its own under /Game/Feintlab.
Assets that already exist are left alone, and named in an error if they came from other clips.
"""

import hashlib
import json
from pathlib import Path

import unreal

SOURCE_TAG = "FeintlabSource"
TRACK = "Feintlab"
BLEND_IN_S, BLEND_OUT_S = 0.05, 0.1  # the usual 0.25 s would swallow a short feint

assets = unreal.EditorAssetLibrary
tools = unreal.AssetToolsHelpers.get_asset_tools()


def configured(target: unreal.Object, **properties: object) -> unreal.Object:
    for name, value in properties.items():
        target.set_editor_property(name, value)
    return target


def selected_skeleton() -> unreal.Skeleton:
    selected = unreal.EditorUtilityLibrary.get_selected_assets()
    skeletons = [asset for asset in selected if isinstance(asset, unreal.Skeleton)]
    if len(skeletons) != 1:
        raise RuntimeError("Select one Skeleton asset in the Content Browser, and run this again.")
    return skeletons[0]


def fbx_options(skeleton: unreal.Skeleton, fps: int) -> unreal.Object:
    options = configured(
        unreal.FbxImportUI(),
        automated_import_should_detect_type=False,
        mesh_type_to_import=unreal.FBXImportType.FBXIT_ANIMATION,
        import_mesh=False,
        import_materials=False,
        import_textures=False,
        import_animations=True,
        skeleton=skeleton,
    )
    configured(
        options.get_editor_property("anim_sequence_import_data"),
        animation_length=unreal.FBXAnimationLengthImportType.FBXALIT_EXPORTED_TIME,
        use_default_sample_rate=False,
        custom_sample_rate=fps,
    )
    return options


def glb_options(skeleton: unreal.Skeleton, fps: int) -> unreal.Object:
    pipeline = unreal.InterchangeGenericAssetsPipeline()
    part = pipeline.get_editor_property
    common = part("common_skeletal_meshes_and_animations_properties")
    configured(common, import_only_animations=True, skeleton=skeleton)
    configured(
        part("animation_pipeline"), import_animations=True, custom_bone_animation_sample_rate=fps
    )
    options = unreal.InterchangePipelineStackOverride()
    options.add_pipeline(pipeline)
    return options


def source_digest(folder: Path, clip: dict, skeleton: unreal.Skeleton) -> str:
    """Of all that a montage is made from."""
    settings = json.dumps([clip["markers"], skeleton.get_path_name()]).encode()
    return hashlib.sha256(settings + (folder / clip["own_file"]).read_bytes()).hexdigest()


def import_sequence(
    folder: Path, clip: dict, skeleton: unreal.Skeleton, destination: str
) -> unreal.AnimSequence:
    file, fps = folder / clip["own_file"], round(clip["fps"])
    task = configured(
        unreal.AssetImportTask(),
        filename=str(file),
        destination_path=f"{destination}/Clips",
        automated=True,
        replace_existing=False,
        save=True,
    )
    if file.suffix == ".fbx":
        configured(task, factory=unreal.FbxFactory(), options=fbx_options(skeleton, fps))
    else:
        configured(task, options=glb_options(skeleton, fps))
    tools.import_asset_tasks([task])
    return next((a for a in task.get_objects() if isinstance(a, unreal.AnimSequence)), None)


def add_notifies(montage: unreal.AnimMontage, markers: list[dict]) -> None:
    library, last_ms = unreal.AnimationLibrary, int(1000 * montage.get_play_length()) - 5
    taken: set[int] = set()

    def own_time_s(wanted_s: float) -> float:
        """Montage notifies are branching points, and of two at one time only one fires."""
        time_ms = min(round(1000 * wanted_s), last_ms)
        while time_ms in taken:
            time_ms += 1
        taken.add(time_ms)
        return time_ms / 1000

    library.add_animation_notify_track(montage, TRACK)
    for marker in markers:
        start_s = own_time_s(marker["time_s"])
        if marker["duration_s"]:
            duration_s = own_time_s(marker["time_s"] + marker["duration_s"]) - start_s
            notify = library.add_animation_notify_state_event(
                montage, TRACK, start_s, duration_s, unreal.AnimNotify_PlayMontageNotifyWindow
            )
        else:
            notify = library.add_animation_notify_event(
                montage, TRACK, start_s, unreal.AnimNotify_PlayMontageNotify
            )
        configured(notify, notify_name=marker["name"])


def make_montage(
    name: str, sequence: unreal.AnimSequence, skeleton: unreal.Skeleton, destination: str
) -> unreal.AnimMontage:
    factory = configured(
        unreal.AnimMontageFactory(), target_skeleton=skeleton, source_animation=sequence
    )
    montage = tools.create_asset(name, destination, unreal.AnimMontage, factory)
    for end, seconds in (("blend_in", BLEND_IN_S), ("blend_out", BLEND_OUT_S)):
        blend = configured(montage.get_editor_property(end), blend_time=seconds)
        montage.set_editor_property(end, blend)
    # Blend out after the last frame, so that markers near the end fire and the return is seen.
    return configured(montage, blend_out_trigger_time=0.0)


def main() -> None:
    folder = Path(__file__).resolve().parent
    listed = json.loads((folder / "feintlab-import.json").read_text("utf-8"))
    if listed["version"] != 1:
        raise RuntimeError("Use the script that was written with this feintlab-import.json.")
    skeleton, destination, failed, stale = selected_skeleton(), listed["unreal_folder"], [], []
    for clip in listed["clips"]:
        name, digest = "AM_" + clip["name"], source_digest(folder, clip, skeleton)
        if assets.does_asset_exist(path := f"{destination}/{name}"):
            if assets.get_metadata_tag(assets.load_asset(path), SOURCE_TAG) != digest:
                stale.append(name)
        elif sequence := import_sequence(folder, clip, skeleton, destination):
            root_motion = clip.get("root_motion", listed["root_motion"])
            configured(sequence, enable_root_motion=root_motion == "extract")
            if clip["kind"] == "additive":
                configured(
                    sequence,
                    additive_anim_type=unreal.AdditiveAnimationType.AAT_LOCAL_SPACE_BASE,
                    ref_pose_type=unreal.AdditiveBasePoseType.ABPT_LOCAL_ANIM_FRAME,
                    ref_frame_index=0,
                )
            montage = make_montage(name, sequence, skeleton, destination)
            if [marker["name"] for marker in clip["markers"]] == ["cover"]:  # a held guard
                configured(montage, enable_auto_blend_out=False)
            add_notifies(montage, clip["markers"])
            assets.set_metadata_tag(montage, SOURCE_TAG, digest)
            assets.save_loaded_asset(sequence)
            assets.save_loaded_asset(montage)
        else:
            failed.append(clip["own_file"])
    for bone in {clip["mask"][0] for clip in listed["clips"] if clip["mask"]}:
        unreal.log(f"feintlab: blend the upper-body montages from the bone {bone}")
    problems = []
    if failed:
        problems.append(
            f"Not imported: {', '.join(failed)}. See the Output Log, and run `feintlab check`."
        )
    if stale:
        problems.append(
            f"Made from other clips or for another skeleton, in {destination}: {', '.join(stale)}. "
            "Delete them and their sequences to import them again. If they are another "
            "fighter's, give this fighter or its character's file another name."
        )
    if problems:
        raise RuntimeError(" ".join(problems))
    unreal.log(f"feintlab: the montages are in {destination}")


main()
