"""Queries limited to player knowledge. The UI and bots use these instead of the actual
floor state.
"""

from collections.abc import Container

from game.content.registry import get_content, get_monster_spec
from game.content.schemas.creatures import StatusSpec
from game.content.schemas.modifiers import FlagSet
from game.core.geometry import Point, compute_distance
from game.core.masks import Mask
from game.ecs.components import AI, Creature, StatusEffects
from game.ecs.world import PLAYER_ID, World
from game.model.floor import Floor, RememberedEntity
from game.model.items import Item
from game.model.terrain import UNKNOWN_TERRAIN, get_terrain_table
from game.rules.item_stats import compute_sale_price
from game.rules.protection import is_field_dangerous
from game.rules.stats import Stats, get_stats
from game.rules.trap_tells import get_tell_ids


def is_cell_visible(world: World, position: Point) -> bool:
    return world.floor.contains_point(position) and bool(world.floor.visible.item(position))


def get_disguise(world: World, monster: int) -> str:
    """Return the id of the fixture that `monster` is disguised as, or ""."""
    is_lurking = world.get_component(monster, AI).state == "lurking"
    return (
        get_monster_spec(world.get_component(monster, Creature).kind).disguise if is_lurking else ""
    )


def is_creature_visible(world: World, entity: int) -> bool:
    """Return whether the player perceives `entity` by sight or telepathy."""
    if entity == PLAYER_ID:
        return True
    flags = get_stats(world, PLAYER_ID).flags
    is_in_range = "telepathic" in flags or world.floor.visible.item(world.get_position(entity))
    return is_in_range and not _is_concealed(world, entity, flags)


def _is_concealed(world: World, monster: int, player_flags: FlagSet) -> bool:
    """Return whether a disguise or invisibility hides `monster` despite `player_flags`."""
    if get_disguise(world, monster):
        return True
    return (
        "telepathic" not in player_flags
        and "sees_invisible" not in player_flags
        and "invisible" in get_stats(world, monster).flags
    )


def get_visible_monsters(world: World) -> list[int]:
    """Return the monsters that the player perceives, nearest first."""
    player_position, creatures = world.get_position(PLAYER_ID), world.creature_by_position
    flags = get_stats(world, PLAYER_ID).flags
    positions = creatures if "telepathic" in flags else filter(world.floor.visible.item, creatures)
    candidates = [
        (compute_distance(player_position, position), creatures[position])
        for position in positions
        if position != player_position
    ]
    return [entity for _, entity in sorted(candidates) if not _is_concealed(world, entity, flags)]


def get_visible_enemies(world: World) -> list[int]:
    """Return the hostile monsters in line of sight, nearest first."""
    return [
        entity
        for entity in get_visible_monsters(world)
        if world.get_component(entity, Creature).faction == "hostile"
        and is_cell_visible(world, world.get_position(entity))
    ]


def is_asleep(world: World, monster: int) -> bool:
    """Return whether `monster` sleeps, naturally or under a status that damage would end."""
    specs = map(
        get_content().status.__getitem__, world.get_component(monster, StatusEffects).statuses
    )
    return world.get_component(monster, AI).state == "asleep" or any(
        "helpless" in spec.flags and "damage" in spec.broken_by for spec in specs
    )


def is_parrying(stats: Stats) -> bool:
    """Return whether a status makes a creature answer blows instead of attacking."""
    return "harmless" in stats.flags and any(
        isinstance(source, StatusSpec) for _, _, source in stats.hooks["on_struck"]
    )


def is_item_identified(world: World, item_id: str) -> bool:
    return item_id not in world.run.appearances or item_id in world.run.identified


def get_sale_price(world: World, item: Item) -> int:
    """Return the gold that a shop pays for `item`, given what the player knows about it."""
    return compute_sale_price(item, is_item_identified(world, item.id))


def is_known_vital(world: World, item: Item) -> bool:
    """Return whether `item` is vital and identified.

    An unidentified vital item can be sold or offered like any other, because a rejection would
    identify it.
    """
    return item.spec.vital and is_item_identified(world, item.id)


def is_harmful_trap(remembered_entity: RememberedEntity, is_flying: bool = False) -> bool:
    """Return whether entering the cell of `remembered_entity` would trigger a harmful fixture."""
    if not remembered_entity.fixture or remembered_entity.spent:
        return False
    return get_content().fixture[remembered_entity.fixture].harms_on_entry(is_flying)


def is_usable_sighting(remembered_entity: RememberedEntity) -> bool:
    """Return whether `PickUp` would take, open or use `remembered_entity`."""
    if remembered_entity.item or remembered_entity.spent:
        return bool(remembered_entity.item)
    spec = get_content().fixture[remembered_entity.fixture]
    return spec.kind == "container" or bool(spec.offers) or spec.is_operated_by_hand


def is_avoided_fixture(remembered_entity: RememberedEntity) -> bool:
    """Return whether a safe path excludes `remembered_entity`: an obstacle, a trap or a tell."""
    fixture_id = remembered_entity.fixture
    return bool(fixture_id) and (
        get_content().fixture[fixture_id].blocks
        or fixture_id in get_tell_ids()
        or is_harmful_trap(remembered_entity)
    )


def get_known_hazard(world: World, position: Point) -> str:
    """Return the name of a known hazard at `position`, or ""."""
    floor, is_flying = world.floor, "flying" in get_stats(world, PLAYER_ID).flags
    if floor.get_remembered_terrain(position).hazard and not is_flying:
        return floor.get_remembered_terrain(position).name
    for remembered_entity in floor.remembered_entities.get(position, ()):
        if is_harmful_trap(remembered_entity, is_flying):
            return get_content().fixture[remembered_entity.fixture].name
    for field_id, strength in floor.fields.items():
        if (
            is_cell_visible(world, position)
            and strength.item(position)
            and is_field_dangerous(world, get_content().field[field_id])
        ):
            return get_content().field[field_id].name
    return ""


def get_safe_mask(floor: Floor, harmless_field_ids: Container[str] = ()) -> Mask:
    """Return the mask of cells that the player knows to be walkable and harmless."""
    safe_mask: Mask = get_terrain_table().walkable[floor.memory] & (floor.memory != UNKNOWN_TERRAIN)
    for position, remembered_entities in floor.remembered_entities.items():
        if any(map(is_avoided_fixture, remembered_entities)):
            safe_mask[position] = False
    for field_id, strength in floor.fields.items():
        if get_content().field[field_id].harmful and field_id not in harmless_field_ids:
            safe_mask &= ~(floor.visible & (strength > 0))
    return safe_mask
