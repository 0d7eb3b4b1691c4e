extends Node
## Sends a frame for each physics tick, and everything else that a trace holds.

const Actors := preload("actors.gd")
const FrameEnd := preload("../frame_end.gd")
const Geometry := preload("geometry.gd")
const Inputs := preload("../replay/inputs.gd")
const Lines := preload("lines.gd")
const Nodes := preload("../nodes.gd")
const Output := preload("output.gd")
const Settings := preload("../settings.gd")
const Snapshots := preload("../replay/snapshots.gd")
const Tunables := preload("tunables.gd")

## Seconds of game time. It stands still in a pause, and runs on across scenes.
var time: float
var actors: Actors

var _output: Output
var _geometry := Geometry.new()
var _tunables := Tunables.new()
var _inputs := Inputs.new()
var _snapshots := Snapshots.new()
var _interval: float = Settings.read("replay/snapshot_interval")
var _snapshot_at: float = 0.0
var _scene_began: float = 0.0
# What this tick reads. Null in a pause.
var _input_read: Variant
var _is_snapshot_ready: bool = false


func _init(output: Output, start: float) -> void:
	_output = output
	time = start
	_scene_began = start
	actors = Actors.new(output.send)
	process_physics_priority = Nodes.LAST


func _ready() -> void:
	_output.send(Lines.header())
	Nodes.watch(self, _found)
	get_tree().physics_frame.connect(_begin_tick)
	get_tree().process_frame.connect(_begin_drawn_frame)
	get_tree().root.window_input.connect(_inputs.notice.bind(get_tree().root))


func _physics_process(_delta: float) -> void:
	FrameEnd.new(get_tree(), _end_tick)


func _exit_tree() -> void:
	_output.close()


func is_open() -> bool:
	return _output.is_open


func _found(node: Node) -> void:
	actors.notice(node)
	_geometry.notice(node)
	_tunables.notice(node)
	_snapshots.notice(node)
	if node == get_tree().current_scene:
		_snapshot_at = 0.0
		_scene_began = time
		_geometry.enter(node.scene_file_path)
		_output.send({"type": "level", "name": node.scene_file_path})


func _begin_tick() -> void:
	_is_snapshot_ready = false
	var delta: float = get_physics_process_delta_time()
	if get_tree().paused or delta <= 0.0:
		_input_read = null
		_inputs.pause()
		_snapshot_at = 0.0
	else:
		time += delta
		_input_read = _inputs.tick(delta)


func _end_tick() -> void:
	if _input_read == null or not is_open():
		return
	actors.admit()
	for record: Dictionary in _geometry.collect(actors.pixels_per_metre):
		_output.send(record)
	var values: Dictionary = _tunables.collect()
	if values:
		_output.send({"type": "tunables", "values": values})
	actors.send_frame({"type": "frame", "time": _stamp(), "input": _input_read})
	# A snapshot cannot hold "just pressed", so one that is not urgent waits for a calm tick.
	var is_calm: bool = not _inputs.has_changed or _snapshot_at == 0.0
	if _interval > 0.0 and time >= _snapshot_at and is_calm:
		_snapshots.prepare()
		_is_snapshot_ready = true


func _begin_drawn_frame() -> void:
	# By now the physics server has stepped, and no script has run since the tick.
	if _is_snapshot_ready and get_tree().current_scene:
		_send_snapshot()
	_is_snapshot_ready = false
	if _input_read != null:
		_inputs.draw(get_process_delta_time())
	var message: Dictionary = _output.receive()
	if message:
		_answer(message)


func _send_snapshot() -> void:
	_snapshot_at = time + _interval - 1e-6
	var state: Dictionary = _snapshots.take(get_tree(), actors)
	state.age = time - _scene_began
	state.held = _inputs.held
	state.tunables = _tunables.save()
	var data: Dictionary = Snapshots.pack(state)
	if data:
		_output.send({"type": "state", "time": _stamp(), "data": data})
	else:
		push_warning("Footwork: the game's state is too large to send, so there are no replays")
		_interval = 0.0
	if Settings.read("replay/reseed"):
		_inputs.reseed()


func _answer(message: Dictionary) -> void:
	if message.get("type") == "error":
		push_warning("Footwork: %s" % message.get("text"))
	if message.get("type") != "set" or message.get("values") is not Dictionary:
		return
	var refused: Array[String] = []
	for key: String in message.values:
		var value: Variant = message.values[key]
		if not (key.begins_with("game.") and _tunables.change(key.trim_prefix("game."), value)):
			refused.append(key)
	_output.send({"type": "applied", "id": Lines.id_of(message), "refused": refused})
	_snapshot_at = 0.0


func _stamp() -> float:
	return roundf(time * 1e6) / 1e6
