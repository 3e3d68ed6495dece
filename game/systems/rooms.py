"""Tracks which rooms the player has entered or cleared."""

from game.content.registry import get_content
from game.ecs.components import Creature
from game.ecs.events import Died, RoomEntered
from game.ecs.run_state import JournalNote
from game.ecs.world import PLAYER_ID, World
from game.model.floor import Room


def mark_room_entered(world: World, room: Room) -> None:
    """Set `room.entered`, emit `RoomEntered`, and note a hidden room in the journal."""
    room.entered = True
    world.emit_event(RoomEntered(room.id, room.kind))
    if room.kind == "hidden":
        name = get_content().room[room.id].name
        world.run.notes.append(JournalNote("secret", world.floor.floor_id, f"Entered the {name}"))


def mark_cleared_monster_rooms(world: World, event: Died) -> None:
    """Treat a monster room as entered once it is empty and the player can see its door.

    Automatic actions avoid an unentered monster room, so they would otherwise skip its loot after
    a fight in the doorway.
    """
    floor = world.floor
    for room in floor.rooms:
        if (
            room.kind == "monster"
            and not room.entered
            and event.entity != PLAYER_ID
            and any(map(floor.visible.item, room.doors))
            and not _contains_enemy(world, room)
        ):
            world.log_message("search.room_silent")
            mark_room_entered(world, room)


def _contains_enemy(world: World, room: Room) -> bool:
    return any(
        room.rect.contains_point(position)
        and world.get_component(entity, Creature).faction == "hostile"
        for position, entity in world.creature_by_position.items()
    )
