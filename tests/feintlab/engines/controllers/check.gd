extends SceneTree
# As check.cpp, for Godot 3.


func _init():
	var paths = OS.get_cmdline_args()
	var file = File.new()
	var npc = load("res://feintlab_controller.gd").new()
	file.open(paths[-2], File.READ)
	var error = npc.load_policy(file.get_buffer(file.get_len()) if file.get_len() else PoolByteArray())
	file.open(paths[-1], File.READ)
	print(error if error else npc.first_wrong_line(file.get_as_text()))
	quit()
