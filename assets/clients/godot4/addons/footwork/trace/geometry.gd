extends RefCounted
## Finds the collision that stands still, and turns it into `geometry` lines.

const Lines := preload("lines.gd")
const Shapes := preload("shapes.gd")

## Metres that a 2D level reaches to each side of z = 0.
const HALF_DEPTH: float = 2.0
## Boxes or triangles, which keeps a line under 1 MB.
const PER_LINE: int = 4000

var _waiting: Array[int] = []
var _waiting_2d: Array[int] = []
# Hashes of what was sent, since a scene that is loaded again brings the same shapes.
var _sent: Dictionary[int, bool] = {}
var _level: String
var _pixels_per_metre: float
var _boxes: Array[Dictionary] = []
var _corners := PackedVector3Array()


func notice(node: Node) -> void:
	if node is AnimatableBody2D or node is AnimatableBody3D:
		return
	if node is StaticBody3D or node is CSGShape3D or node is GridMap:
		_waiting.append(node.get_instance_id())
	elif node is StaticBody2D or node is TileMapLayer or node is TileMap:
		_waiting_2d.append(node.get_instance_id())


## Footwork forgets the shapes of the level before.
func enter(level: String) -> void:
	if level != _level:
		_level = level
		_sent.clear()


## The lines for what is new. A 2D level waits until its scale is known.
func collect(pixels_per_metre: float) -> Array[Dictionary]:
	var records: Array[Dictionary] = []
	if pixels_per_metre > 0.0 and _waiting_2d:
		_pixels_per_metre = pixels_per_metre
		_waiting.append_array(_waiting_2d)
		_waiting_2d.clear()
	if _waiting.is_empty():
		return records
	for id: int in _waiting:
		var node: Node = instance_from_id(id)
		if node and node.is_inside_tree() and node.get(&"collision_layer") != 0:
			_add(node)
			_drain(records)
	_waiting.clear()
	return records


func _drain(records: Array[Dictionary]) -> void:
	var mark: int = hash([_boxes, _corners])
	if not _sent.has(mark):
		_sent[mark] = true
		for start: int in range(0, _boxes.size(), PER_LINE):
			records.append({"type": "geometry", "boxes": _boxes.slice(start, start + PER_LINE)})
		var triangles: Array[Array] = []
		for first: int in range(0, _corners.size() - 2, 3):
			# Godot winds its faces clockwise.
			var a: Array[float] = Lines.point(_corners[first])
			triangles.append(
				[a, Lines.point(_corners[first + 2]), Lines.point(_corners[first + 1])]
			)
		for start: int in range(0, triangles.size(), PER_LINE):
			records.append(
				{"type": "geometry", "triangles": triangles.slice(start, start + PER_LINE)}
			)
	_boxes.clear()
	_corners.clear()


func _add(node: Node) -> void:
	if node is CSGShape3D:
		_add_csg(node as CSGShape3D)
	elif node is GridMap:
		_add_grid(node as GridMap)
	elif node is TileMapLayer:
		var layer := node as TileMapLayer
		if layer.enabled and layer.collision_enabled:
			for cell: Vector2i in layer.get_used_cells():
				var pose: Transform2D = layer.global_transform.translated_local(
					layer.map_to_local(cell)
				)
				_add_tile(
					layer.tile_set,
					layer.get_cell_tile_data(cell),
					layer.get_cell_alternative_tile(cell),
					pose
				)
	elif node is TileMap:
		var map := node as TileMap
		for layer: int in range(map.get_layers_count()).filter(map.is_layer_enabled):
			for cell: Vector2i in map.get_used_cells(layer):
				var pose: Transform2D = map.global_transform.translated_local(
					map.map_to_local(cell)
				)
				_add_tile(
					map.tile_set,
					map.get_cell_tile_data(layer, cell),
					map.get_cell_alternative_tile(layer, cell),
					pose
				)
	else:
		for pair: Array in Shapes.of(node):
			var pose: Variant = node.get(&"global_transform") * pair[1]
			(_add_shape if node is StaticBody3D else _add_shape_2d).call(pair[0], pose)


func _add_csg(csg: CSGShape3D) -> void:
	if not (csg.is_root_shape() and csg.use_collision):
		return
	if csg is CSGBox3D and csg.find_children("*", "CSGShape3D", false, false).is_empty():
		_add_box((csg as CSGBox3D).size, csg.global_transform)
	elif csg.get_meshes():
		var mesh: Mesh = csg.get_meshes()[1]
		_corners.append_array(csg.global_transform * mesh.get_faces())


func _add_grid(grid: GridMap) -> void:
	if not grid.mesh_library:
		return
	for cell: Vector3i in grid.get_used_cells():
		var basis: Basis = grid.get_cell_item_basis(cell).scaled(Vector3.ONE * grid.cell_scale)
		var pose: Transform3D = grid.global_transform * Transform3D(basis, grid.map_to_local(cell))
		var shapes: Array = grid.mesh_library.get_item_shapes(grid.get_cell_item(cell))
		for index: int in range(0, shapes.size(), 2):
			var shape: Shape3D = shapes[index]
			var within: Transform3D = shapes[index + 1]
			_add_shape(shape, pose * within)


func _add_shape(shape: Shape3D, pose: Transform3D) -> void:
	if shape is BoxShape3D:
		_add_box((shape as BoxShape3D).size, pose)
	elif shape:
		_corners.append_array(pose * Shapes.faces(shape))


func _add_box(size: Vector3, pose: Transform3D) -> void:
	# A trace's boxes can only turn about the up axis.
	if pose.basis.y.normalized().is_equal_approx(Vector3.UP):
		var yaw: float = snappedf(rad_to_deg(atan2(-pose.basis.x.z, pose.basis.x.x)), 0.001)
		var scaled: Vector3 = size * pose.basis.get_scale().abs()
		_boxes.append({"center": Lines.point(pose.origin), "size": Lines.point(scaled), "yaw": yaw})
	else:
		var mesh := BoxMesh.new()
		mesh.size = size
		_corners.append_array(pose * mesh.get_faces())


func _add_tile(tiles: TileSet, tile: TileData, alternative: int, pose: Transform2D) -> void:
	if not tile:
		return
	if alternative & TileSetAtlasSource.TRANSFORM_FLIP_H:
		pose *= Transform2D.FLIP_X
	if alternative & TileSetAtlasSource.TRANSFORM_FLIP_V:
		pose *= Transform2D.FLIP_Y
	if alternative & TileSetAtlasSource.TRANSFORM_TRANSPOSE:
		pose *= Transform2D(Vector2.DOWN, Vector2.RIGHT, Vector2.ZERO)
	for layer: int in tiles.get_physics_layers_count():
		for index: int in tile.get_collision_polygons_count(layer):
			_add_polygon(pose * tile.get_collision_polygon_points(layer, index))


func _add_shape_2d(shape: Shape2D, pose: Transform2D) -> void:
	_add_polygon(pose * Shapes.outline(shape))
	var ends: PackedVector2Array = pose * Shapes.edges(shape, _pixels_per_metre)
	for index: int in range(0, ends.size() - 1, 2):
		_add_wall(ends[index], ends[index + 1])


func _add_polygon(corners: PackedVector2Array) -> void:
	if corners.size() < 3:
		return
	var rect := Rect2(corners[0], Vector2.ZERO)
	var area: float = 0.0
	for index: int in corners.size():
		rect = rect.expand(corners[index])
		area += (corners[index - 1] - corners[0]).cross(corners[index] - corners[0]) / 2.0
	if is_equal_approx(absf(area), rect.get_area()):
		var size: Vector3 = _lift(rect.size, 2.0 * HALF_DEPTH).abs()
		_add_box(size, Transform3D(Basis.IDENTITY, _lift(rect.get_center(), 0.0)))
		return
	if area < 0.0:
		corners.reverse()
	for index: int in corners.size():
		_add_wall(corners[index - 1], corners[index])
	var order: PackedInt32Array = Geometry2D.triangulate_polygon(corners)
	for depth: float in [HALF_DEPTH, -HALF_DEPTH]:
		for index: int in order:
			_corners.append(_lift(corners[index], depth))
		order.reverse()


func _add_wall(from: Vector2, to: Vector2) -> void:
	var near: Vector3 = _lift(from, HALF_DEPTH)
	var far: Vector3 = _lift(to, -HALF_DEPTH)
	_corners.append_array([near, _lift(from, -HALF_DEPTH), far, near, far, _lift(to, HALF_DEPTH)])


func _lift(point: Vector2, depth: float) -> Vector3:
	return Vector3(point.x / _pixels_per_metre, -point.y / _pixels_per_metre, depth)
