"""Invariants of buried caches, trap tells and the rewards of rooms that use up items."""

from collections.abc import Iterator

from game.content.registry import get_content
from game.mapgen.validation.floor import compute_directly_reachable_mask
from game.mapgen.validation.reachability import get_spawn_items
from game.model.blueprint import Blueprint, FixtureSpawn
from game.model.items import Item

ROOMS_WITHOUT_TELLS = ("hidden_summoning",)
MIN_REWARD_PERCENT = 150  # of the price of the items that the room uses up
COST_MULTIPLIERS = {"hidden_golden_chests": 2}  # it takes a second potion to empty the chests


def _list_fixtures(blueprint: Blueprint) -> list[FixtureSpawn]:
    return [spawn for spawn in blueprint.spawns if isinstance(spawn, FixtureSpawn)]


def check_region_cache(blueprints: list[Blueprint]) -> Iterator[str]:
    """Check that a region has one cache that auto-search cannot find, with reachable evidence."""
    specs = get_content().fixture
    caches = [(b, s) for b in blueprints for s in _list_fixtures(b) if specs[s.id].buried]
    if len(caches) != 1:
        yield f"has {len(caches)} buried caches"
    for blueprint, cache in caches:
        fixtures, reachable = _list_fixtures(blueprint), compute_directly_reachable_mask(blueprint)
        evidence = [spawn for spawn in fixtures if specs[spawn.id].locates]
        if not evidence or not all(reachable[spawn.position] for spawn in (cache, *evidence)):
            yield f"the cache at {cache.position} or its evidence is missing or unreachable"
        if sum(spawn.position == cache.position for spawn in blueprint.spawns) > 1:
            yield f"the cache at {cache.position} shares its cell"


def check_trap_tells(blueprint: Blueprint) -> Iterator[str]:
    """Check that each hidden trap that triggers on entry has its tell."""
    specs, fixtures = get_content().fixture, _list_fixtures(blueprint)
    visible_fixtures = {(spawn.id, spawn.position) for spawn in fixtures if not spawn.hidden}
    for spawn in fixtures:
        if spawn.hidden and specs[spawn.id].harms_on_entry():
            room = blueprint.floor.get_room_at(spawn.position)
            is_exempt = room and room.id in ROOMS_WITHOUT_TELLS
            if not is_exempt and (specs[spawn.id].tell, spawn.position) not in visible_fixtures:
                yield f"the hidden {spawn.id} at {spawn.position} has no tell"


def _compute_item_value(item: Item) -> int:
    """Return the base price of the stack, plus half for each upgrade; gold is its count."""
    if item.id == "gold":
        return item.count
    return item.spec.price * item.count * (2 + max(item.level, 0)) // 2


def check_puzzle_rewards(blueprint: Blueprint) -> Iterator[str]:
    """Check that each room's items exceed `MIN_REWARD_PERCENT` of its costliest solution."""
    content = get_content()
    for room in blueprint.floor.rooms:
        if room.kind == "quest":  # its reward comes from dialogue
            continue
        spec = content.room[room.id]
        cost = COST_MULTIPLIERS.get(room.id, 1) * max(
            sum(content.item[item].price for item in items if not content.item[item].vital)
            for items in (spec.asks, *(spec.asks + s.brings for s in spec.solutions))
        )
        reward = sum(
            _compute_item_value(item)
            for spawn in (blueprint.spawns if cost else ())
            if room.rect.contains_point(spawn.position)
            for item in get_spawn_items(spawn)
        )
        if cost and 100 * reward <= MIN_REWARD_PERCENT * cost:
            yield f"{room.id} pays {reward} for items that cost {cost}"
