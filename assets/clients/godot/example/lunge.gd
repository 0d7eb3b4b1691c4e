# A knight lunges at a bandit 6 m away, too slowly. Each time Footwork sends a value he walks back
# and tries again, and the scene ends when he hits. Takes --port=N or --file=PATH.
extends Spatial

enum State { RETURNING, ATTACKING, WAITING }

# Metres and seconds.
const RADIUS: float = 0.34
const STOP_GAP: float = 1.5
const REACH: float = 1.8
const WALK_SPEED: float = 1.5
const LUNGE_SPEED: float = 6.0
const LUNGE_START: float = 0.15
const SWING_START: float = 0.5
const SWING_END: float = 0.75
const LENGTH: float = 1.1
const WINDOW: String = "montage.lunge.window.0."

var _speed: float = LUNGE_SPEED
var _overrides_speed: bool = false
var _is_limited: bool = true
var _speed_override: float = LUNGE_SPEED
var _state: int = State.RETURNING
var _time: float = 0.0
var _attack_time: float = 0.0
var _has_hit: bool = false
var _is_retuned: bool = false

onready var _knight: KinematicBody = $knight
onready var _bandit: KinematicBody = $bandit


func _ready() -> void:
	for argument in OS.get_cmdline_args():
		if argument.begins_with("--port="):
			Footwork.port = int(argument.trim_prefix("--port="))
		if argument.begins_with("--file="):
			Footwork.file = argument.trim_prefix("--file=")
	Footwork.reports_hits = true
	Footwork.on_set = funcref(self, "_take_value")
	Footwork.start()
	Footwork.settings(_settings())
	Footwork.actor("knight", {"radius": RADIUS, "half_height": 0.88, "team": 0})
	Footwork.actor("bandit", {"radius": RADIUS, "half_height": 0.88, "team": 1})
	Footwork.box(Vector3(0, -0.5, 0), Vector3(30, 1, 30))
	_send_frame()


func _physics_process(delta: float) -> void:
	if _state == State.RETURNING and _knight.translation.length() < 0.001:
		_state = State.ATTACKING
		_attack_time = 0.0
		_is_retuned = false
		Footwork.attack(_time, "knight", "lunge", "bandit")
	_time += delta
	match _state:
		State.ATTACKING:
			_play_attack(delta)
		State.RETURNING:
			_move(_knight.translation.move_toward(Vector3.ZERO, WALK_SPEED * delta))
		State.WAITING:
			if _has_hit or Footwork.file:
				get_tree().quit()
			elif _is_retuned:
				_state = State.RETURNING
	_send_frame()


func _play_attack(delta: float) -> void:
	var before: float = max(_attack_time, LUNGE_START)
	_attack_time += delta
	var seconds: float = min(_attack_time, SWING_START) - before
	if seconds > 0.0:
		var speed: float = max(_gap() - STOP_GAP, 0.0) / (SWING_START - before)
		if not _overrides_speed:
			speed = min(speed, _speed)
		elif _is_limited:
			speed = min(speed, _speed_override)
		_move(_knight.translation.move_toward(_bandit.translation, speed * seconds))
	var is_swinging: bool = _attack_time >= SWING_START and _attack_time <= SWING_END
	if is_swinging and not _has_hit and _gap() <= REACH:
		_has_hit = true
		Footwork.hit(_time, "knight", "bandit")
	if _attack_time >= LENGTH:
		_state = State.WAITING
		Footwork.attack_end(_time, "knight")
		print("hit" if _has_hit else "missed")


func _move(to: Vector3) -> void:
	_knight.move_and_collide(to - _knight.translation)


func _gap() -> float:
	return _knight.translation.distance_to(_bandit.translation) - 2.0 * RADIUS


func _send_frame() -> void:
	var playing: Dictionary = {}
	if _state == State.ATTACKING:
		playing = {"montage": "lunge", "montage_time": _attack_time}
	Footwork.frame(_time, [Footwork.sample(_knight, playing), Footwork.sample(_bandit)])


# The lunge in Footwork's terms, and so in centimetres.
func _settings() -> Dictionary:
	var style: Dictionary = {
		"speed_limit": "fixed_speed",
		"max_approach_speed": LUNGE_SPEED * 100.0,
		"stop_distance": STOP_GAP * 100.0,
	}
	var approach: Dictionary = {"kind": "approach", "start": LUNGE_START, "end": SWING_START}
	var swing: Dictionary = {"kind": "melee_trace", "start": SWING_START, "end": SWING_END}
	swing.reach = REACH * 100.0
	return {
		"style": {"default": style},
		"montage": {"lunge": {"length": LENGTH, "window": [approach, swing]}},
		"move": {"lunge": {"montage": "lunge"}},
	}


func _take_value(key: String, value) -> bool:
	if key == WINDOW + "override_speed_limit" and value is bool:
		_overrides_speed = value
	elif key == WINDOW + "speed_limit_override" and value in ["fixed_speed", "unlimited"]:
		_is_limited = value == "fixed_speed"
	elif key == "style.default.max_approach_speed" and value is float:
		_speed = value / 100.0
	elif key == WINDOW + "max_approach_speed_override" and value is float:
		_speed_override = value / 100.0
	else:
		return false
	_is_retuned = true
	return true
