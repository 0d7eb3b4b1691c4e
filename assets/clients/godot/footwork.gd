# Footwork's client for Godot 3: streams a game's movement to Footwork, or writes it to a file.
# Lengths are Godot's metres, except in settings; times are seconds of game time. MIT licence.
extends Node

# In the order in which a full queue gives them up.
enum Kind { FRAME, EVENT, SETUP, REPLY }

const TICK_MSEC: int = 5
const CONNECT_MSEC: int = 2000
const RETRY_MSEC: int = 500
const LINGER_MSEC: int = 1000
const MAX_LINE: int = 1 << 20
const BATCH: int = 1 << 16
const MAX_INBOX: int = 64

# If set, the trace goes to this file and not to the socket.
export var file: String = ""
export var address: String = "127.0.0.1"
export var port: int = 7878
# Which point of a body its position is.
export(String, "feet", "center") var origin: String = "feet"
# In a network game, a name that no other machine has: "server", "owner", "observer"...
export var machine: String = ""
# The game calls hit() for every hit, so an attack without one has missed.
export var reports_hits: bool = false
# Bounds both the lines that wait and the setup that is kept for a new connection.
export var queue_bytes: int = 8 << 20

# func(key: String, value) -> bool, called on the main thread. False refuses the key.
var on_set: FuncRef
var dropped_frames: int = 0
var dropped_others: int = 0
# Whether it is connected, or has its file open.
var is_open: bool = false

var _thread: Thread = Thread.new()
# Guards all below and the counts. It is never held across input or output.
var _mutex: Mutex = Mutex.new()
# For each kind, its waiting lines by number, oldest first.
var _lines: Array = [{}, {}, {}, {}]
var _setup: Dictionary = {}
var _inbox: Array = []
var _bytes: int = 0
var _setup_bytes: int = 0
var _pushed: int = 0
var _resend: bool = false
var _deadline: int = -1


class Line:
	var kind: int
	var bytes: PoolByteArray
	# Of a setup line: a later line on the same subject replaces it.
	var subject: String


func _process(_delta: float) -> void:
	_mutex.lock()
	var mail: Array = _inbox
	_inbox = []
	_mutex.unlock()
	for message in mail:
		_apply(message)


func _exit_tree() -> void:
	close()


# Starts the writer, with the options as they are now.
func start() -> void:
	if _thread.is_active():
		return
	pause_mode = PAUSE_MODE_PROCESS
	_deadline = -1
	var header: Dictionary = {"type": "header", "version": 1, "engine": "godot"}
	header.origin = origin
	if machine:
		header.machine = machine
	header.reports_hits = reports_hits
	if _thread.start(self, "_write_file" if file else "_write_socket", _encode(header)) != OK:
		push_error("Footwork: cannot start a thread")


# Writes what waits: to a file all of it, to the socket for up to a second. Only this call waits.
func close() -> void:
	if _thread.is_active():
		_deadline = OS.get_ticks_msec() + LINGER_MSEC
		_thread.wait_to_finish()
		is_open = false
		_discard()


# Any part of a scenario, in centimetres.
func settings(values: Dictionary, sources: Dictionary = {}) -> void:
	_push(Kind.SETUP, {"type": "settings", "values": values, "sources": sources}, _json(values))


# With all its fields, again whenever one changes: radius, half_height, team, style, alive...
func actor(actor_name: String, fields: Dictionary) -> void:
	var record: Dictionary = _with({"type": "actor", "name": actor_name}, fields)
	_push(Kind.SETUP, record, "actor " + actor_name)


func box(center: Vector3, size: Vector3, yaw: float = 0.0, traversable: bool = false) -> void:
	var shape: Dictionary = {"center": center, "size": size, "yaw": yaw, "traversable": traversable}
	if _json(center) and _json(size):
		_push(Kind.SETUP, {"type": "geometry", "boxes": [shape]}, "box " + _json(shape))
	else:
		_lose(Kind.SETUP)


# A body as frame() takes it. `fields` adds velocity, montage, montage_time, values...
func sample(body: Spatial, fields: Dictionary = {}) -> Dictionary:
	var pose: Transform = body.global_transform
	return _with({"name": body.name, "position": pose.origin, "forward": -pose.basis.z}, fields)


# Once a physics frame, after movement. An actor with no finite position is left out.
# A network client also gives its estimate of the server's time.
func frame(time: float, samples: Array, server_time: float = NAN) -> void:
	var actors: Array = []
	for each in samples:
		if _json(each.get("position")):
			actors.append(each)
	var record: Dictionary = {"type": "frame", "time": time, "actors": actors}
	if not is_nan(server_time):
		record.server_time = server_time
	_push(Kind.FRAME, record)


func attack(time: float, who: String, move: String, target: String = "") -> void:
	event(time, who, "attack", {"move": move, "target": target})


func hit(time: float, who: String, target: String) -> void:
	event(time, who, "hit", {"target": target})


func attack_end(time: float, who: String, interrupted: bool = false) -> void:
	event(time, who, "attack_end", {"interrupted": interrupted})


func event(time: float, who: String, what: String, fields: Dictionary = {}) -> void:
	_push(Kind.EVENT, _with({"type": "event", "time": time, "actor": who, "event": what}, fields))


func log_line(time: float, who: String, category: String, text: String) -> void:
	var record: Dictionary = {"type": "log", "time": time, "actor": who}
	_push(Kind.EVENT, _with(record, {"category": category, "text": text}))


func _apply(message: Dictionary) -> void:
	var refused: Array = []
	var values: Dictionary = message["values"]
	for key in values:
		if on_set and on_set.call_func(key, values[key]):
			# A later listener has to learn that the game no longer runs on its first settings.
			_push(Kind.SETUP, {"type": "settings", "values": {key: values[key]}}, "key " + key)
		else:
			refused.append(key)
	_push(Kind.REPLY, {"type": "applied", "id": message.get("id"), "refused": refused})


func _with(record: Dictionary, fields: Dictionary) -> Dictionary:
	for key in fields:
		record[key] = fields[key]
	return record


# Empty for what JSON cannot hold. to_json() would write NaN, and vectors as text.
func _json(value) -> String:
	var parts: PoolStringArray = []
	var text: String = ""
	match typeof(value):
		TYPE_BOOL, TYPE_INT:
			text = to_json(value)
		TYPE_REAL:
			text = to_json(value).replace(",", ".") if abs(value) < 1e12 else ""
		TYPE_STRING:
			text = _quote(value)
		TYPE_VECTOR3:
			text = _json([value.x, value.y, value.z])
		TYPE_ARRAY:
			for item in value:
				parts.append(_json(item))
			text = "" if "" in Array(parts) else "[" + parts.join(",") + "]"
		TYPE_DICTIONARY:
			for key in value:
				var item: String = "null" if typeof(value[key]) == TYPE_NIL else _json(value[key])
				if item:
					parts.append(_quote(str(key)) + ":" + item)
			text = "{" + parts.join(",") + "}"
	return text


func _quote(text: String) -> String:
	var escaped: String = text.replace("\\", "\\\\").replace('"', '\\"')
	if escaped.strip_escapes() != escaped:
		for code in range(1, 32):
			escaped = escaped.replace(char(code), "\\u" + "%04x" % code)
	return '"' + escaped + '"'


func _encode(record: Dictionary) -> PoolByteArray:
	return (_json(record) + "\n").to_utf8()


func _push(kind: int, record: Dictionary, subject: String = "") -> void:
	var line: Line = Line.new()
	line.kind = kind
	line.bytes = _encode(record)
	line.subject = subject
	if line.bytes.size() > MAX_LINE or not _json(record.get("time", 0)):
		_lose(kind)
		return
	_mutex.lock()
	_pushed += 1
	_lines[kind][_pushed] = line
	_bytes += line.bytes.size()
	for each in Kind.values():
		while _bytes > queue_bytes and _lines[each]:
			_give_up(each)
	_mutex.unlock()


func _lose(kind: int) -> void:
	_mutex.lock()
	if kind == Kind.FRAME:
		dropped_frames += 1
	else:
		dropped_others += 1
	_mutex.unlock()


func _first_key(ordered: Dictionary):
	for key in ordered:
		return key


func _give_up(kind: int) -> void:
	if _pop(kind).kind == Kind.SETUP:
		_resend = true
	else:
		_lose(kind)


# Setup is kept as it leaves the queue, so what is kept always comes before what still waits.
func _pop(kind: int) -> Line:
	var number: int = _first_key(_lines[kind])
	var line: Line = _lines[kind][number]
	_lines[kind].erase(number)
	_bytes -= line.bytes.size()
	if kind == Kind.SETUP:
		_forget(line.subject)
		_setup[line.subject] = line
		_setup_bytes += line.bytes.size()
		while _setup_bytes > queue_bytes:
			_forget(_most_expendable())
			_lose(kind)
	return line


func _most_expendable() -> String:
	for subject in _setup:
		if subject.begins_with("box "):
			return subject
	return _first_key(_setup)


func _forget(subject: String) -> void:
	if subject in _setup:
		_setup_bytes -= _setup[subject].bytes.size()
		_setup.erase(subject)


# The oldest lines, after the setup so far if the other end lacks it.
func _take() -> Array:
	_mutex.lock()
	var batch: Array = _setup.values() if _resend else []
	_resend = false
	var size: int = 0
	while size < BATCH and _bytes > 0:
		var oldest: int = -1
		for kind in Kind.values():
			if not _lines[kind]:
				continue
			if oldest < 0 or _first_key(_lines[kind]) < _first_key(_lines[oldest]):
				oldest = kind
		batch.append(_pop(oldest))
		size += batch.back().bytes.size()
	_mutex.unlock()
	return batch


# Nobody listens. Old events go with the old frames, since they would mislead without them.
func _discard() -> void:
	_mutex.lock()
	for kind in Kind.values():
		while _lines[kind]:
			_give_up(kind)
	_inbox = []
	_resend = true
	_mutex.unlock()


func _is_late() -> bool:
	return _deadline >= 0 and OS.get_ticks_msec() > _deadline


func _write_file(header: PoolByteArray) -> void:
	var out: File = File.new()
	if out.open(file, File.WRITE) != OK:
		push_error("Footwork: cannot write to " + file)
		return
	is_open = true
	out.store_buffer(header)
	while true:
		var is_last: bool = _deadline >= 0
		var batch: Array = _take()
		for line in batch:
			out.store_buffer(line.bytes)
		if not batch:
			if is_last:
				break
			# Seeking flushes, and works before Godot 3.3 too.
			out.seek_end()
			OS.delay_msec(TICK_MSEC)
	out.close()


func _write_socket(header: PoolByteArray) -> void:
	if not address.is_valid_ip_address():
		push_error("Footwork: %s is not an IP address" % address)
		return
	while true:
		var peer: StreamPeerTCP = StreamPeerTCP.new()
		if _connect(peer):
			is_open = true
			peer.set_no_delay(true)
			_stream(peer, header)
			is_open = false
		peer.disconnect_from_host()
		_discard()
		var again: int = OS.get_ticks_msec() + RETRY_MSEC
		while _deadline < 0 and OS.get_ticks_msec() < again:
			OS.delay_msec(TICK_MSEC)
		if _deadline >= 0:
			return


func _connect(peer: StreamPeerTCP) -> bool:
	var limit: int = OS.get_ticks_msec() + CONNECT_MSEC
	if peer.connect_to_host(address, port) != OK:
		return false
	while peer.get_status() == peer.STATUS_CONNECTING:
		if _is_late() or OS.get_ticks_msec() > limit:
			return false
		OS.delay_msec(TICK_MSEC)
	return peer.get_status() == peer.STATUS_CONNECTED


func _stream(peer: StreamPeerTCP, header: PoolByteArray) -> void:
	var unsent: PoolByteArray = header
	var received: PoolByteArray = []
	# The first of these is the line being sent.
	var batch: Array = []
	while not _is_late() and peer.get_status() == peer.STATUS_CONNECTED:
		received = _read_lines(peer, received)
		if received.size() > MAX_LINE:
			break
		if not unsent:
			var is_last: bool = _deadline >= 0
			batch = batch if batch else _take()
			if not batch:
				if is_last:
					break
				OS.delay_msec(TICK_MSEC)
				continue
			unsent = batch[0].bytes
		var result: Array = peer.put_partial_data(unsent)
		if result[0] != OK:
			break
		if result[1] == unsent.size():
			unsent = PoolByteArray()
			batch.pop_front()
		else:
			unsent = unsent.subarray(result[1], -1)
			OS.delay_msec(TICK_MSEC)
	for line in batch:
		if line.kind != Kind.SETUP:
			_lose(line.kind)


# Returns the start of a line that is still on its way.
func _read_lines(peer: StreamPeerTCP, partial: PoolByteArray) -> PoolByteArray:
	var count: int = peer.get_available_bytes()
	_mutex.lock()
	var is_full: bool = _inbox.size() >= MAX_INBOX
	_mutex.unlock()
	if count <= 0 or is_full:
		return partial
	for byte in peer.get_partial_data(count)[1]:
		if byte != ord("\n"):
			partial.append(byte)
			continue
		var message = JSON.parse(partial.get_string_from_utf8()).result
		partial = PoolByteArray()
		if message is Dictionary and message.get("type") == "set":
			if message.get("values") is Dictionary:
				_mutex.lock()
				_inbox.append(message)
				_mutex.unlock()
	return partial
