"""Searching for secrets, listening at doors and map revelation."""

from collections import Counter

import numpy as np

from game.content.registry import get_content, get_item_class, get_monster_spec
from game.core.geometry import Point, compute_distance, get_square_area
from game.core.grammar import add_indefinite_article, to_plural, to_sentence_case
from game.core.masks import Mask, dilate_mask
from game.ecs.components import AI, Creature, Fixture, GroundItem, Inventory
from game.ecs.events import TrapFound
from game.ecs.run_state import JournalNote
from game.ecs.world import World
from game.model.floor import Room
from game.model.items import Item
from game.model.terrain import get_terrain_table
from game.rules.environment import apply_force_to_terrain
from game.rules.fov import record_cell_objects
from game.rules.naming import format_monster_name
from game.rules.player_knowledge import get_disguise, is_cell_visible
from game.rules.secret_doors import get_hidden_door_mask
from game.rules.trap_tells import remove_stale_tells

SEARCH_RADIUS = 2


def reveal_secrets(world: World, area: Mask, search_origin: Point | None = None) -> None:
    """Reveal the secret doors, hidden fixtures and visible disguised monsters in `area`.

    If `search_origin` is given, a buried fixture is revealed only on that cell.
    """
    apply_force_to_terrain(world, area & get_hidden_door_mask(world), "search")
    for entity, fixture in world.query(Fixture):
        if fixture.hidden and area.item(position := world.get_position(entity)):
            spec = get_content().fixture[fixture.id]
            if spec.buried and search_origin not in (None, position):
                continue
            fixture.hidden, name = False, add_indefinite_article(spec.name)
            remove_stale_tells(world, position)
            record_cell_objects(world, position)
            if spec.buried:
                note = JournalNote("secret", world.floor.floor_id, to_sentence_case(name))
                world.run.notes.append(note)
            if is_cell_visible(world, position):
                world.log_message("search.fixture_found", fixture=name)
                if spec.kind == "trap":
                    world.emit_event(TrapFound(position))
    for entity, ai_state in world.query(AI):
        if (
            area.item(position := world.get_position(entity))
            and is_cell_visible(world, position)
            and get_disguise(world, entity)
        ):
            world.log_message(
                "search.mimic_found",
                fixture=get_content().fixture[get_disguise(world, entity)].name,
            )
            ai_state.state = "guarding"


def reveal_map_area(world: World, area: Mask) -> None:
    """Copy `area` into the player's map memory, excluding solid cells with no open neighbour."""
    floor, terrain_table = world.floor, get_terrain_table()
    apparent_terrain = terrain_table.apparent_code[floor.terrain]
    np.copyto(
        floor.memory,
        apparent_terrain,
        where=area & dilate_mask(~terrain_table.solid[apparent_terrain]),
    )
    for position in sorted(world.objects_by_position):
        if area.item(position) and not world.get_components_at(position, GroundItem):
            record_cell_objects(world, position)


def search_area(world: World, position: Point, radius: int) -> None:
    """Reveal every secret within `radius` of `position` and mark those cells as searched."""
    area = world.floor.create_mask(())
    area[get_square_area(position, radius).slices] = True
    world.floor.searched |= area
    reveal_secrets(world, area, position)


def find_adjacent_unentered_room(world: World, position: Point) -> Room | None:
    """Return an unentered room with a non-secret door within one cell of `position`, or `None`."""
    floor = world.floor
    for room in floor.rooms:
        if not room.entered and room.kind != "connection":
            doors = [door for door in room.doors if compute_distance(door, position) <= 1]
            if any(not floor.get_terrain(door).looks_like for door in doors):
                return room
    return None


def list_audible_occupants(world: World, room: Room) -> list[tuple[Creature, AI]]:
    """Return the monsters that the player can hear from a door of `room`."""
    return [
        (world.get_component(entity, Creature), ai_state)
        for entity, ai_state in world.query(AI)
        if room.rect.contains_point(world.get_position(entity)) and ai_state.state != "lurking"
    ]


def describe_room_occupants(world: World, room: Room) -> str:
    """Return an approximate summary, such as "about 14 orcs and a leader, asleep"."""
    occupants = list_audible_occupants(world, room)
    if not occupants:
        return "nothing"
    monster_counts = Counter(creature.kind for creature, _ in occupants if not creature.boss)
    phrases = [_describe_monster_group(monster_counts)] if monster_counts else []
    if monster_counts.total() < len(occupants):
        phrases.append("a leader" if monster_counts else "something formidable")
    sleeping_count = sum(ai_state.state == "asleep" for _, ai_state in occupants)
    alertness_text = (
        "asleep" if sleeping_count == len(occupants) else "stirring" if sleeping_count else "awake"
    )
    return f"{' and '.join(phrases)}, {alertness_text}"


def list_audible_prizes(world: World, room: Room) -> list[Item]:
    """Return the identified equipment that the monsters in the monster room `room` carry."""
    return [
        item
        for entity, _ in world.query(AI)
        if room.kind == "monster" and room.rect.contains_point(world.get_position(entity))
        for item in world.get_component(entity, Inventory).items.values()
        if item.known and get_item_class(item.id).upgradable
    ]


def _describe_monster_group(monster_counts: Counter[str]) -> str:
    """Name each type in a group of one or two types; otherwise name the most common one."""
    ranked_counts, total_count = monster_counts.most_common(), monster_counts.total()
    most_common_id, most_common_count = ranked_counts[0]
    if total_count == most_common_count <= 4:
        return format_monster_name(most_common_id, total_count)
    specs = [get_monster_spec(monster_id) for monster_id, _ in ranked_counts]
    names = [spec.plural or to_plural(spec.name) for spec in specs]
    approximate_count = f"about {total_count + total_count % 2}"
    if len(names) == 1:
        return f"{approximate_count} {names[0]}"
    quantifier = "mostly" if 2 * most_common_count > total_count else "some"
    type_text = " and ".join(names) if len(names) == 2 else f"{quantifier} {names[0]}"
    return f"{approximate_count} creatures ({type_text})"
