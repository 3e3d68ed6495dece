"""Handlers for `Searched` and `DoorFound`."""

from game.core.geometry import Point, get_compass_label
from game.ecs.components import SecretDoor
from game.ecs.events import DoorFound, Searched
from game.ecs.run_state import JournalNote
from game.ecs.world import PLAYER_ID, World
from game.model.floor import Floor
from game.rules.search import find_adjacent_unentered_room, search_area


def on_searched(world: World, event: Searched) -> None:
    """Search around `event.position`, and log a message if nothing is found."""
    previous_event_count = len(world.command_events)
    search_area(world, event.position, event.radius)
    if len(world.command_events) == previous_event_count and not find_adjacent_unentered_room(
        world, event.position
    ):
        world.log_message("search.nothing_found")


def on_door_found(world: World, event: DoorFound) -> None:
    """Mark the `SecretDoor` as found, and add it to the map memory, the log and the journal."""
    for _, (door,) in world.get_components(SecretDoor):
        door.is_found |= door.point == event.position
    floor = world.floor
    floor.memory[event.position] = floor.terrain[event.position]
    door_noun = "door" if "open" in floor.get_terrain(event.position).reacts else "passage"
    world.log_message(
        "search.door_found",
        door=door_noun,
        direction=get_compass_label(world.get_position(PLAYER_ID), event.position),
    )
    note = f"A secret {door_noun} in {_describe_floor_sector(floor, event.position)}"
    world.run.notes.append(JournalNote("secret", floor.floor_id, note, "secret doors"))


def _describe_floor_sector(floor: Floor, position: Point) -> str:
    """Return the sector of `position` in a 3x3 division of `floor`, such as "the north-west"."""
    row_name = ("north", "", "south")[3 * position[1] // floor.height]
    column_name = ("west", "", "east")[3 * position[0] // floor.width]
    return f"the {'-'.join(filter(None, (row_name, column_name))) or 'middle'}"
