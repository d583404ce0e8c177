# Records a Godot 3 or 4 game's loop for tickscope. Add this file as an autoload named Tickscope.
#
#   Tickscope.watch($Ball)             # optional: a node that physics moves
#   Tickscope.watch($Ball, $Smoothed)  # if another node shows it, with the same origin
#
# Each run writes a new file in user://traces and prints its path. The environment variable
# TICKSCOPE_TRACE names another file or a folder.
extends Node

const COLUMNS: String = (
	"dt_ns,update_ns,ticks,sim_ns,tick_ns,x,y,prev_x,prev_y,strayed,"
	+ "drawn_x,drawn_y,screen_x,screen_y"
)
const FAR_PRIORITY: int = 1000000000

# All that differs between the versions. Neither can parse the other's, so each is compiled on use.
const GODOT_3: String = """extends Reference
func microseconds() -> int: return OS.get_ticks_usec()
func is_folder(path: String) -> bool: return Directory.new().dir_exists(path)
func make_folder(path: String) -> int: return Directory.new().make_dir_recursive(path)
func file_exists(path: String) -> bool: return File.new().file_exists(path)
func create(path: String) -> File:
	var file: File = File.new()
	return file if file.open(path, File.WRITE) == OK else null
func refresh_rate() -> float:
	return OS.call("get_screen_refresh_rate") if OS.has_method("get_screen_refresh_rate") else 0.0
func has_vsync() -> bool: return OS.is_vsync_enabled()
func set_up(node: Node, priority: int) -> void:
	node.set_pause_mode(Node.PAUSE_MODE_PROCESS)
	node.set_process_priority(priority)
func before_drawing(node: Node, method: String) -> int:
	return VisualServer.connect("frame_pre_draw", node, method)
"""
const GODOT_4: String = """extends RefCounted
func microseconds() -> int: return Time.get_ticks_usec()
func is_folder(path: String) -> bool: return DirAccess.dir_exists_absolute(path)
func make_folder(path: String) -> int: return DirAccess.make_dir_recursive_absolute(path)
func file_exists(path: String) -> bool: return FileAccess.file_exists(path)
func create(path: String) -> FileAccess: return FileAccess.open(path, FileAccess.WRITE)
func refresh_rate() -> float: return DisplayServer.screen_get_refresh_rate()
func has_vsync() -> bool:
	return DisplayServer.window_get_vsync_mode() == DisplayServer.VSYNC_ENABLED
func set_up(node: Node, priority: int) -> void:
	node.set_process_mode(Node.PROCESS_MODE_ALWAYS)
	node.set_process_priority(priority)
	node.set_physics_process_priority(priority)
func before_drawing(node: Node, method: String) -> int:
	return RenderingServer.connect("frame_pre_draw", Callable(node, method))
"""

var _engine: Object
var _file: Object
var _bytes_written: int = 0
var _watched: WeakRef = weakref(null)
var _shown: WeakRef = weakref(null)

# Times are in microseconds, and -1 is none. A position is a Vector2, or null if it is unknown.
var _frame_start: int = -1
var _tick_start: int = -1
var _in_frame: bool = false
var _row: Dictionary = {}
var _position = null
var _previous = null
var _seen = null


# This node's callbacks run before the game's, and those of its Closer after them.
class Closer:
	extends Node

	func _physics_process(_delta: float) -> void:
		get_parent().call("_after_physics_process")

	func _process(_delta: float) -> void:
		get_parent().call("_after_process")


# Follows a 2D node, or a 3D node's x and z.
func watch(node: Node, shown: Node = null) -> void:
	_watched = weakref(node)
	_shown = weakref(node if shown == null else shown)
	_seen = null


func _ready() -> void:
	var version: Dictionary = Engine.get_version_info()
	var adapter: GDScript = GDScript.new()
	adapter.source_code = GODOT_3 if version["major"] == 3 else GODOT_4
	if adapter.reload() != OK:
		_stop("cannot record: this version of Godot is not supported")
		return
	_engine = adapter.new()
	_open(OS.get_environment("TICKSCOPE_TRACE"))
	if _file == null:
		return
	var closer: Node = Closer.new()
	add_child(closer)
	_engine.call("set_up", self, -FAR_PRIORITY)
	_engine.call("set_up", closer, FAR_PRIORITY)
	_engine.call("before_drawing", self, "_before_drawing")
	_write("# tickscope trace 1\n# source: godot %d.%d\n" % [version["major"], version["minor"]])
	_write("# display-hz: %.3f\n" % max(_engine.call("refresh_rate"), 0.0))
	_write("# vsync: %d\n%s\n" % [int(_engine.call("has_vsync")), COLUMNS])


func _exit_tree() -> void:
	if _file != null:
		_end_tick(_engine.call("microseconds"))
		_write_row()
		_file = null


func _physics_process(delta: float) -> void:
	if _file == null:
		return
	var now: int = _enter_frame()
	_end_tick(now)
	_tick_start = now
	_row["ticks"] += 1
	_row["simulated"] += delta


# The engine moves rigid bodies just before these callbacks, so only here is every kind up to date.
func _after_physics_process() -> void:
	if _file == null:
		return
	_previous = _seen if _position == null else _position
	_look()
	_position = _seen


func _process(_delta: float) -> void:
	if _file == null:
		return
	_end_tick(_enter_frame())
	if _row["ticks"] > 0:
		_look()
		_position = _seen


func _after_process() -> void:
	if _file == null or not _in_frame:
		return
	var before = _seen
	_look()
	if before != null and _seen != null:
		_row["strayed"] = before.distance_to(_seen)
	_row["drawn"] = _drawn_position()
	_row["update"] = _engine.call("microseconds") - _frame_start
	_in_frame = false


# A camera may still move after _process. A server never gets here.
func _before_drawing() -> void:
	var shown = _shown.get_ref()
	if _row.get("drawn") != null and shown is CanvasItem and shown.is_inside_tree():
		_row["drawn"] = _drawn_position()
		_row["screen"] = shown.get_global_transform_with_canvas().origin


# Reads the wall clock: Godot's delta is limited and smoothed, and hides most of a stall.
func _enter_frame() -> int:
	var now: int = _engine.call("microseconds")
	if not _in_frame:
		_write_row()
		_row = {"ticks": 0, "simulated": 0.0, "tick_work": 0}
		# The first frame holds the load time, and gets no row.
		_row["dt"] = -1 if _frame_start < 0 else now - _frame_start
		_frame_start = now
		_in_frame = true
	return now


# The physics server steps after the callbacks, so a tick lasts until whatever comes next.
func _end_tick(now: int) -> void:
	if _tick_start >= 0:
		_row["tick_work"] += now - _tick_start
	_tick_start = -1


func _look() -> void:
	_seen = _locate(_watched.get_ref())
	if _seen == null:
		_position = null
		_previous = null


func _locate(node):
	if node == null or not node.is_inside_tree() or not node.has_method("get_global_transform"):
		return null
	return _flatten(node.get_global_transform().origin)


func _flatten(origin) -> Vector2:
	return Vector2(origin.x, origin.z) if origin is Vector3 else origin


# The engine's own interpolation shows a script its result only in 3D.
func _drawn_position():
	var shown = _shown.get_ref()
	var found = _locate(shown)
	if found == null or not shown.has_method("is_physics_interpolated_and_enabled"):
		return found
	if not shown.is_physics_interpolated_and_enabled():
		return found
	if shown.has_method("get_global_transform_interpolated"):
		return _flatten(shown.get_global_transform_interpolated().origin)
	return null


func _write_row() -> void:
	if _row.get("dt", -1) < 0:
		return
	var text: String = "%d," % (_row["dt"] * 1000)
	text += ("%d," % (_row["update"] * 1000)) if _row.has("update") else ","
	text += "%d,%.0f,%d," % [_row["ticks"], _row["simulated"] * 1e9, _row["tick_work"] * 1000]
	text += "%s,%s," % [_cells(_position), _cells(_previous)]
	text += "%s,%s," % [_cell(_row.get("strayed")), _cells(_row.get("drawn"))]
	_write(text + _cells(_row.get("screen")) + "\n")


func _cell(length) -> String:
	return "" if length == null or is_nan(length) or is_inf(length) else "%.9f" % length


func _cells(point) -> String:
	return "," if point == null else _cell(point.x) + "," + _cell(point.y)


func _open(destination: String) -> void:
	var path: String = destination
	if path == "-":
		_stop("cannot record to standard output; record to a file, and follow that")
		return
	if path == "":
		path = "user://traces"
		_engine.call("make_folder", path)
	if _engine.call("is_folder", path):
		path = path.trim_suffix("/") + "/tickscope.csv"
	var extension: String = "" if path.get_extension() == "" else "." + path.get_extension()
	var stem: String = path.trim_suffix(extension)
	var number: int = 1
	while _engine.call("file_exists", path):
		number += 1
		path = "%s-%d%s" % [stem, number, extension]
	_file = _engine.call("create", path)
	if _file == null:
		_stop("cannot record to " + path)
	else:
		printerr("tickscope: recording to ", ProjectSettings.globalize_path(path))


func _write(text: String) -> void:
	if _file == null:
		return
	_file.call("store_string", text)
	_file.call("seek_end")  # flushes, in versions that have no flush()
	_bytes_written += text.length()
	if _file.call("get_position") < _bytes_written:
		_stop("recording stopped: the file cannot be written")


func _stop(message: String) -> void:
	printerr("tickscope: ", message)
	_file = null
