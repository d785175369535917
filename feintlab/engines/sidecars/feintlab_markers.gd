@tool
extends EditorScenePostImport
## Adds a method track with feintlab's markers to each of its clips.
##
## Set this file as the GLB's Import Script and reimport. At each marker, every node of the scene
## that has `feintlab_marker(marker: String)` is called.


func _post_import(scene: Node) -> Object:
	var path: String = get_source_file().get_base_dir().path_join("feintlab-import.json")
	var listed: Variant = JSON.parse_string(FileAccess.get_file_as_string(path))
	if not (listed is Dictionary and listed["version"] == 1):
		push_error("feintlab: %s is missing, or is not the one written with this script" % path)
		return scene
	for player in scene.find_children("*", "AnimationPlayer", true, false):
		for clip in listed["clips"]:
			if player.has_animation(clip["name"]):
				_mark(player.get_animation(clip["name"]), clip)
				if clip["mask"]:
					_save_layer(player.get_animation(clip["name"]), clip["mask"])
			elif clip["file"] == get_source_file().get_file():
				push_error("feintlab: %s was not imported under that name" % clip["name"])
	return scene


## Saves a OneShot node for an AnimationTree, whose filter lets only the masked bones through.
func _save_layer(animation: Animation, mask: Array) -> void:
	var bones: Array = mask.map(func(joint): return joint.validate_node_name())
	var layer := AnimationNodeOneShot.new()
	layer.filter_enabled = true
	layer.fadein_time = 0.05
	layer.fadeout_time = 0.1
	for track in animation.get_track_count():
		var path: NodePath = animation.track_get_path(track)
		if String(path.get_concatenated_subnames()).validate_node_name() in bones:
			layer.set_filter_path(path, true)
	ResourceSaver.save(layer, get_source_file().get_basename() + "_upper.tres")


func _mark(animation: Animation, clip: Dictionary) -> void:
	# Godot loops any animation whose name starts or ends with "loop" or "cycle".
	animation.loop_mode = Animation.LOOP_LINEAR if clip["kind"] == "idle" else Animation.LOOP_NONE
	for marker in clip["markers"]:
		# A track holds one key at any time, and markers can coincide, so each has its own.
		var track: int = animation.add_track(Animation.TYPE_METHOD)
		animation.track_set_path(track, NodePath("."))
		_add_call(animation, track, marker["time_s"], marker["name"])
		if marker["duration_s"] > 0:
			var end_s: float = marker["time_s"] + marker["duration_s"]
			_add_call(animation, track, end_s, marker["name"] + "_end")


func _add_call(animation: Animation, track: int, time_s: float, marker: String) -> void:
	var key: Dictionary = {"method": &"propagate_call", "args": [&"feintlab_marker", [marker]]}
	animation.track_insert_key(track, minf(time_s, animation.length), key)
