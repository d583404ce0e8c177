# The conformance game in Godot 3. See ../README.md.
extends Node2D

var _reverses_blend: bool = OS.get_environment("MISTAKE") == "reversed-blend"
var _previous: Vector2 = Vector2.ZERO
var _game_time: float = 0.0
var _ticks: int = 0
var _frames: int = 0


func _ready() -> void:
	Tickscope.watch($Ball, $Smoothed)


func _physics_process(delta: float) -> void:
	_previous = $Ball.position
	_game_time += delta
	$Ball.position += Vector2(0, 300).rotated(1.5 * _game_time) * delta
	if _frames > 0:  # the recorder leaves out the first frame, which holds the load time
		_ticks += 1


func _process(_delta: float) -> void:
	var alpha: float = Engine.get_physics_interpolation_fraction()
	if _reverses_blend:
		alpha = 1.0 - alpha
	$Smoothed.position = _previous.linear_interpolate($Ball.position, alpha)
	_frames += 1
	if _frames % 100 == 0:
		OS.delay_msec(200 + _frames / 7)
	if _frames == 450:
		printerr("ticks: ", _ticks)
		get_tree().quit()
