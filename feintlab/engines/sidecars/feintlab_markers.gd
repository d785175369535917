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
			elif clip["file"] == get_source_file().get_file():
				push_error("feintlab: %s was not imported under that name" % clip["name"])
	return scene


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
