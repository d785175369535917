"""Import the clips in this folder onto an existing skeleton, and make a montage of each.

In Unreal 5.3 or later, select the Skeleton asset in the Content Browser, then choose this file
under Tools > Execute Python Script. Assets that already exist are left alone.
"""

import json
from pathlib import Path

import unreal

DESTINATION = "/Game/Feintlab"  # the Montage column of DT_FeintlabMoves.csv points here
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


def import_sequence(folder: Path, clip: dict, skeleton: unreal.Skeleton) -> unreal.AnimSequence:
    file, fps = folder / clip["own_file"], round(clip["fps"])
    task = configured(
        unreal.AssetImportTask(),
        filename=str(file),
        destination_path=f"{DESTINATION}/Clips",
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
    name: str, sequence: unreal.AnimSequence, skeleton: unreal.Skeleton
) -> unreal.AnimMontage:
    factory = configured(
        unreal.AnimMontageFactory(), target_skeleton=skeleton, source_animation=sequence
    )
    montage = tools.create_asset(name, DESTINATION, unreal.AnimMontage, factory)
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
    skeleton, failed = selected_skeleton(), []
    for clip in listed["clips"]:
        name = "AM_" + clip["name"]
        if assets.does_asset_exist(f"{DESTINATION}/{name}"):
            unreal.log(f"feintlab: {name} exists; delete it and its clip to import them again")
        elif sequence := import_sequence(folder, clip, skeleton):
            configured(sequence, enable_root_motion=listed["root_motion"] == "extract")
            montage = make_montage(name, sequence, skeleton)
            add_notifies(montage, clip["markers"])
            assets.save_loaded_asset(sequence)
            assets.save_loaded_asset(montage)
        else:
            failed.append(clip["own_file"])
    if failed:
        raise RuntimeError(
            f"Not imported: {', '.join(failed)}. See the Output Log, and run `feintlab check`."
        )


main()
