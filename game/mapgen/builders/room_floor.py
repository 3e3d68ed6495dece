"""Build a floor from a `RoomLayout`: paint its rooms, then merge and erode their walls."""

from random import Random

from game.content.registry import get_content
from game.core.geometry import get_square_area
from game.core.masks import Mask, count_neighbourhood, dilate_mask
from game.core.pathfinding import flood_fill
from game.core.rng import choose_weighted, roll_chance
from game.mapgen.builders.dungeon_plan import DungeonPlan
from game.mapgen.builders.region_builder import RegionBuilder
from game.mapgen.builders.room_graph import RoomGraphBuilder, get_room_weights
from game.mapgen.builders.room_layout import RoomLayout, RoomNode, get_shared_wall
from game.mapgen.core.mask_ops import create_interior_mask, select_patches
from game.mapgen.rooms.room_painter import paint_room
from game.model.floor import FloorExit, Room
from game.model.terrain import get_terrain_table

SHORTCUT_CHANCE = 65
SECRET_SHORTCUT_CHANCE = 25
VOID_WALL_PERCENT = 60  # of the room walls adjacent to the void


def build_room_floor(plan: DungeonPlan, floor_id: str, rng: Random) -> RegionBuilder:
    """Build the terrain and rooms of a floor whose region has style "rooms"."""
    layout = RoomGraphBuilder(plan, floor_id, rng).build_layout()
    secret_pairs = _add_shortcut_doors(layout)
    builder = RegionBuilder(plan, floor_id, rng, layout.normalize_origin())
    _paint_rooms(builder, layout, secret_pairs)
    _merge_rooms(builder, layout, secret_pairs)
    if builder.region.erosion:
        _erode_walls(builder)
    if builder.feeling.void:
        _replace_walls_with_void(builder, builder.feeling.void)
    return builder


def _add_shortcut_doors(layout: RoomLayout) -> list[tuple[RoomNode, RoomNode]]:
    """Add optional doors between adjacent rooms; return the node pairs whose door is secret."""
    secret_pairs = []
    for a, b in layout.find_unconnected_neighbours():
        has_common_neighbour = any(b in neighbour.doors.values() for neighbour in a.doors.values())
        door = (
            not has_common_neighbour
            and roll_chance(layout.rng, SHORTCUT_CHANCE)
            and layout.place_door(a, b)
        )
        if door and a.room_id and b.room_id and roll_chance(layout.rng, SECRET_SHORTCUT_CHANCE):
            secret_pairs += [(a, b), (b, a)]
    return secret_pairs


def _paint_rooms(
    builder: RegionBuilder, layout: RoomLayout, secret_pairs: list[tuple[RoomNode, RoomNode]]
) -> None:
    exit_rooms = list(builder.floor_plan.exit_rooms)
    for node in layout.nodes:
        for door, neighbour in node.doors.items():
            if (node, neighbour) in secret_pairs:
                builder.set_terrain(door, "secret_door")
            elif not node.is_closed and not neighbour.is_closed:
                joins_passages = not node.room_id and not neighbour.room_id
                has_door = not joins_passages and roll_chance(builder.rng, builder.region.doors)
                builder.set_terrain(door, "door" if has_door else "floor")
    for node in layout.nodes:
        spec = get_content().room[node.room_id or _choose_passage_spec_id(builder, node)]
        floor_exit: FloorExit | None = builder.up_exit if spec.role == "entrance" else None
        if exit_room := next(
            (exit_room for exit_room in exit_rooms if exit_room[0] == spec.id), None
        ):
            exit_rooms.remove(exit_room)
            floor_exit = exit_room[1]
        room = Room(spec.id, spec.kind, node.rect, list(node.doors))
        builder.floor.rooms.append(room)
        paint_room(builder, spec, room, floor_exit)


def _choose_passage_spec_id(builder: RegionBuilder, node: RoomNode) -> str:
    specs, weights = get_content().room, get_room_weights(builder.floor_id, "connection", "")
    _, _, width, height = node.rect
    fitting_weights = {r: w for r, w in weights.items() if specs[r].width[0] <= width}
    fitting_weights = {r: w for r, w in fitting_weights.items() if specs[r].height[0] <= height}
    if not fitting_weights:
        return min(weights, key=lambda r: specs[r].width[0] * specs[r].height[0])
    return choose_weighted(builder.rng, fitting_weights)


def _merge_rooms(
    builder: RegionBuilder, layout: RoomLayout, secret_pairs: list[tuple[RoomNode, RoomNode]]
) -> None:
    """Remove the wall between some connected rooms wherever both sides are walkable."""
    passable_mask = builder.get_safe_mask() & ~builder.get_private_mask()
    nodes = [node for node in layout.nodes if node.room_id and not node.is_closed]
    for index, a in enumerate(nodes):
        for b in nodes[index + 1 :]:
            is_connected = b in a.doors.values() and (a, b) not in secret_pairs
            if not is_connected or not roll_chance(builder.rng, builder.region.merges):
                continue
            for x, y in get_shared_wall(a.rect, b.rect):
                dx, dy = (1, 0) if x in (a.rect.x, a.rect.right) else (0, 1)
                if passable_mask[x + dx, y + dy] and passable_mask[x - dx, y - dy]:
                    builder.set_terrain((x, y), "floor")


def _get_removable_walls(builder: RegionBuilder) -> Mask:
    """Return the mask of walls that neither frame a door nor enclose a private room."""
    terrain_table, terrain = get_terrain_table(), builder.floor.terrain
    protected_mask = builder.get_private_mask() | ~create_interior_mask(terrain.shape)
    for room in builder.floor.rooms:
        if get_content().room[room.id].role == "maze":
            protected_mask[room.rect.slices] = True
        for door in room.doors:
            protected_mask[get_square_area(door, 1).slices] |= not terrain_table.plain[
                terrain[door]
            ]
    walls: Mask = terrain == terrain_table.code_by_id[builder.region.wall]
    return walls & ~protected_mask


def _erode_walls(builder: RegionBuilder) -> None:
    """Erode the walls of public rooms to round their corners."""
    passable_mask = builder.get_public_mask()
    eroded_mask = select_patches(
        builder.rng, _get_removable_walls(builder), builder.region.erosion, 1.2
    )
    eroded_mask &= dilate_mask(dilate_mask(passable_mask))
    eroded_mask &= count_neighbourhood(eroded_mask | passable_mask) >= 5
    builder.set_terrain(
        eroded_mask & flood_fill(eroded_mask | passable_mask, builder.floor.arrival_position),
        "floor",
    )


def _replace_walls_with_void(builder: RegionBuilder, void_terrain: str) -> None:
    """Replace the walls of passages, and some adjacent room walls, with `void_terrain`."""
    walls = _get_removable_walls(builder)
    void_mask = walls.copy()
    for room in builder.floor.rooms:
        if room.kind != "connection":
            void_mask[room.rect.slices] = False
    void_mask |= select_patches(
        builder.rng, walls & ~void_mask & dilate_mask(void_mask), VOID_WALL_PERCENT, 1.5
    )
    builder.set_terrain(void_mask, void_terrain)
