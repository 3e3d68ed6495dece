"""Auto-explore, and the summary of what remains on a floor."""

from functools import partial

import numpy as np

from game.autoplay.cost_map import compute_frontier, is_possibly_trapped
from game.autoplay.landmarks import (
    Landmark,
    LandmarkKind,
    format_bearing,
    format_group_location,
    get_harmful_field_name,
    get_safe_container_ids,
    is_branch_entrance,
    list_landmarks,
)
from game.autoplay.runner import AutoAction, AutoActionRunner
from game.autoplay.stop import COMPLETED, Stop, StopReason, create_stop
from game.autoplay.travel import (
    follow_path,
    get_neighbourhood_mask,
    get_refusal_reason,
    record_arrival,
    return_to_refuge,
    travel_to_nearest,
)
from game.content.registry import cache_per_content, get_content, get_monster_spec
from game.core.geometry import Point, compute_distance, get_direction
from game.core.masks import Mask
from game.core.pathfinding import find_cheapest_path
from game.ecs.components import AI, Creature, Inventory
from game.ecs.world import PLAYER_ID, World
from game.model.commands import Move, PickUp
from game.model.floor import Floor
from game.model.items import Item
from game.model.terrain import UNKNOWN_TERRAIN, get_terrain_table
from game.rules.inscriptions import list_unread_evidence
from game.rules.inventory import find_item_letter, has_inventory_space
from game.rules.item_stats import get_item_slot
from game.rules.player_knowledge import is_usable_sighting
from game.rules.progression import get_equipped_letters
from game.rules.quest_flags import has_flag, is_condition_met
from game.rules.stats import get_health_percent

CROWDED_INVENTORY_SIZE = 36  # from this item count, ordinary equipment is left on the floor
MAX_HIGH_GRASS_GOALS = 20  # above this count, open terrain is explored first
# Landmark kinds that auto-explore skips, with their suffix in the summary.
SUMMARY_SUFFIXES: dict[LandmarkKind, str] = {
    "stairs": "",
    "crowd": "",
    "person": ", not spoken to",
    "lock": "",
    "clue": ", unsearched",
    "container": ", unopened",
    "prize": ", not taken",
    "service": "",
}
KINDS_GROUPED_BY_NAME: tuple[LandmarkKind, ...] = ("stairs", "person", "lock", "service")


def should_auto_pick_up(world: World, position: Point) -> bool:
    """Return whether the top object at `position` is a free item that fits, or a safe container."""
    sightings = world.floor.remembered_entities.get(position)
    if not sightings or sightings[-1].price or is_possibly_trapped(sightings):
        return False
    if not (item := sightings[-1].item):
        return sightings[-1].fixture in get_safe_container_ids() and not sightings[-1].spent
    if item.spec.instant:  # such as dew, which would be wasted at full HP
        return get_health_percent(world, PLAYER_ID) < 100
    return (
        not item.spec.on_pickup
        and has_inventory_space(world, item)
        and not _is_surplus_equipment(world, item)
    )


def _is_surplus_equipment(world: World, item: Item) -> bool:
    """Return whether the inventory is nearly full and `item` is no apparent upgrade."""
    inventory, slot = world.get_component(PLAYER_ID, Inventory), get_item_slot(item)
    if len(inventory.items) < CROWDED_INVENTORY_SIZE or not (slot and item.spec.tier):
        return False
    if item.spec.vital or item.spec.proper or (item.known and (item.level > 0 or item.brand)):
        return False
    return any(
        inventory.items[letter].spec.tier + inventory.items[letter].level >= item.spec.tier
        for letter in get_equipped_letters(inventory, slot)
    )


def explore_floor(runner: AutoActionRunner, auto_pickup: bool = True) -> AutoAction:
    """Explore until no goal is safely reachable; collect items if `auto_pickup` is true."""
    world, floor, cost_map = runner.world, runner.world.floor, runner.cost_map
    if cost_map.crossing.is_overdue and not get_refusal_reason(runner, require_safety=False):
        yield from return_to_refuge(runner)
    if (
        get_harmful_field_name(world)
        and not get_refusal_reason(runner, require_safety=False)
        and not runner.list_pursuers()
    ):
        safe_mask = cost_map.compute_costs() > 0
        safe_mask[world.get_position(PLAYER_ID)] = False
        yield from follow_path(runner, cost_map.find_path(safe_mask) or [])
    if stop := get_refusal_reason(runner):
        return stop
    while runner.cost_map is cost_map:
        if cost_map.crossing.is_overdue:
            yield from return_to_refuge(runner)
        if auto_pickup and should_auto_pick_up(world, world.get_position(PLAYER_ID)):
            yield PickUp()
            continue
        loot_positions = (
            [
                position
                for position in floor.remembered_entities
                if should_auto_pick_up(world, position)
            ]
            if auto_pickup
            else []
        )
        evidence_positions = list_unread_evidence(world)
        mapped_room_mask = _compute_mapped_room_mask(world)
        frontier_mask = compute_frontier(floor) | mapped_room_mask
        frontier_mask |= floor.create_mask(evidence_positions)
        frontier_mask &= ~floor.create_mask(cost_map.visited_positions)
        goals = cost_map.filter_unthreatened(frontier_mask | floor.create_mask(loot_positions))
        if not cost_map.filter_unthreatened(
            floor.create_mask([world.get_position(PLAYER_ID)])
        ).any():
            # Retreat: a safe cell farther in could be left only through the threat zone.
            retreat_goals = cost_map.filter_unthreatened(
                floor.create_mask(cost_map.visited_positions)
            )
            if (retreat_path := cost_map.find_path(retreat_goals)) and (
                yield from follow_path(runner, retreat_path)
            ):
                continue
        high_grass_goals = goals & _get_high_grass_mask().take(floor.memory)
        defer_high_grass = np.count_nonzero(high_grass_goals) > MAX_HIGH_GRASS_GOALS
        path = (
            defer_high_grass and cost_map.find_path(goals & ~high_grass_goals)
        ) or cost_map.find_path(goals)
        if not path or not cost_map.is_safe_step(path[-1]):
            yield from return_to_refuge(runner)
            return summarize_remaining(runner)
        if path[0] in evidence_positions or mapped_room_mask[path[0]]:
            yield from follow_path(runner, path)
            continue
        yield from follow_path(
            runner, path, partial(_is_goal_valid, world, path[0], path[0] in loot_positions)
        )
    return COMPLETED


def explore_or_visit(runner: AutoActionRunner, auto_pickup: bool = True) -> AutoAction:
    """Explore; if the summary was already shown and nothing new is found, visit a landmark."""
    cost_map = runner.cost_map
    unknown_mask = cost_map.floor.memory == UNKNOWN_TERRAIN
    stop = yield from explore_floor(runner, auto_pickup)
    if stop.reason is not StopReason.EXPLORED:
        return stop
    is_repeat = (
        cost_map.summary_shown and (cost_map.floor.memory[unknown_mask] == UNKNOWN_TERRAIN).all()
    )
    cost_map.summary_shown = True
    if is_repeat and (landmark := find_next_landmark(runner)):
        return (yield from _visit_landmark(runner, landmark))
    return stop


def _compute_mapped_room_mask(world: World) -> Mask:
    """Return the interiors of the unentered rooms, if the floor has been magically mapped.

    Mapping leaves no frontier, but does not show the items in those rooms.
    """
    floor = world.floor
    mask = floor.create_mask(())
    if has_flag(world, f"mapped:{floor.floor_id}"):
        for room in floor.rooms:
            if not room.entered and room.kind != "connection":
                mask[room.rect.to_inset().slices] = True
    return mask


@cache_per_content
def _get_high_grass_mask() -> Mask:
    return np.array(
        [spec.opaque and "trample" in spec.reacts for spec in get_terrain_table().specs]
    )


def _is_goal_valid(world: World, goal: Point, is_loot: bool) -> bool:
    if is_loot:
        return should_auto_pick_up(world, goal)
    x, y = goal
    return (
        UNKNOWN_TERRAIN
        in world.floor.memory[max(x - 1, 0) : x + 2, max(y - 1, 0) : y + 2].tobytes()
    )


def summarize_remaining(runner: AutoActionRunner) -> Stop:
    """Return the stop whose message lists unexplored areas and remaining landmarks."""
    world, floor, player_position = (
        runner.world,
        runner.world.floor,
        runner.world.get_position(PLAYER_ID),
    )
    entries = []
    if obstacle := runner.cost_map.find_obstacle(
        compute_frontier(floor) & ~floor.create_mask(runner.cost_map.visited_positions)
    ):
        entries.append(
            f"whatever lies past {obstacle[0]} ({format_bearing(player_position, obstacle[1])})"
        )
    floor_landmarks = sorted(
        list_landmarks(world, floor),
        key=lambda landmark: compute_distance(player_position, landmark.position),
    )
    annotated_landmarks = [
        (landmark, suffix)
        for landmark in floor_landmarks
        if (suffix := _get_summary_suffix(runner, landmark)) is not None
    ]
    for kind in (*SUMMARY_SUFFIXES, "item"):
        groups: dict[str, list[tuple[Landmark, str]]] = {}
        for landmark, suffix in annotated_landmarks:
            if landmark.kind == kind:  # chests form one group; altars and wells do not
                groups.setdefault(landmark.name * (kind in KINDS_GROUPED_BY_NAME), []).append(
                    (landmark, suffix)
                )
        for group in groups.values():
            landmark, suffix = group[0]
            entries.append(
                f"{landmark.name}{suffix} "
                f"{format_group_location(world, [landmark for landmark, _ in group])}"
            )
    if entries:
        return create_stop(StopReason.EXPLORED, "autoplay.explored", landmarks="; ".join(entries))
    return create_stop(StopReason.EXPLORED, "autoplay.fully_explored")


def _get_summary_suffix(runner: AutoActionRunner, landmark: Landmark) -> str | None:
    """Return the text that follows `landmark` in the summary, or None to omit the landmark."""
    if landmark.kind == "stairs":
        floor, game = runner.world.floor, runner.game
        visited = game.resolve_destination(floor.exits[landmark.position]) in game.stored_floors
        return "" if is_branch_entrance(floor, landmark.position) and not visited else None
    if landmark.kind == "lock":
        return ", which your key fits" * has_matching_key(
            runner.world, runner.world.floor, landmark.position
        )
    if landmark.kind == "person" and has_unclaimed_reward(
        runner.world, runner.world.floor, landmark.position
    ):
        return ", with a reward for you"
    if landmark.kind == "person" and not _is_unmet_npc(runner.world, landmark):
        return None
    if landmark.kind != "item":
        return SUMMARY_SUFFIXES.get(landmark.kind)
    item = runner.world.floor.remembered_entities[landmark.position][-1].item
    if item is None or item.spec.instant:
        return None
    if not has_inventory_space(runner.world, item):
        return ", for want of room"
    return (
        ""
        if runner.cost_map.find_path(runner.world.floor.create_mask([landmark.position]))
        is not None
        else ", out of reach"
    )


def _is_unmet_npc(world: World, npc: Landmark) -> bool:
    monster_ids = [
        monster_id
        for monster_id, position in world.floor.npc_positions.items()
        if position == npc.position
    ]
    return not any(
        creature.kind in monster_ids and world.get_component(entity, AI).dialogue_count
        for entity, creature in world.query(Creature)
    )


def has_unclaimed_reward(world: World, floor: Floor, npc_position: Point) -> bool:
    """Return whether the NPC at `npc_position` has a one-time offer that is earned but
    unclaimed.
    """
    return any(
        offer.needs and offer.unless and not offer.gold and is_condition_met(world, offer)
        for monster_id, position in floor.npc_positions.items()
        if position == npc_position
        for offer in get_monster_spec(monster_id).offers
    )


def has_matching_key(world: World, floor: Floor, lock_position: Point) -> bool:
    """Return whether the player carries the key for the door or container at `lock_position`."""
    fixtures = [s.fixture for s in floor.remembered_entities.get(lock_position, ()) if s.fixture]
    keys = [
        floor.get_remembered_terrain(lock_position).key,
        *(get_content().fixture[f].key for f in fixtures),
    ]
    return any(
        key and find_item_letter(world.get_component(PLAYER_ID, Inventory), key) for key in keys
    )


def find_next_landmark(runner: AutoActionRunner) -> Landmark | None:
    """Return the nearest unvisited, safely reachable container, unlockable lock or NPC."""
    world, floor, player_position = (
        runner.world,
        runner.world.floor,
        runner.world.get_position(PLAYER_ID),
    )
    floor_landmarks = [
        landmark
        for landmark in list_landmarks(world, floor)
        if runner.cost_map.landmark_visit_turns.get(landmark.position, -1)
        < _get_relevant_since_turn(world, landmark)
    ]
    floor_landmarks.sort(key=lambda landmark: compute_distance(player_position, landmark.position))
    costs = runner.cost_map.compute_costs()
    paths = (
        (
            landmark,
            find_cheapest_path(
                costs, player_position, get_neighbourhood_mask(floor, landmark.position)
            ),
        )
        for landmark in floor_landmarks
    )
    return next((landmark for landmark, path in paths if path is not None), None)


def _get_relevant_since_turn(world: World, landmark: Landmark) -> int:
    """Return the turn since which `landmark` has been worth visiting, or -1 if it is not."""
    if landmark.kind == "person" and has_unclaimed_reward(world, world.floor, landmark.position):
        return max(world.run.flags.values(), default=0)  # revisit once the reward is earned
    is_relevant = (
        landmark.kind == "container"
        or (landmark.kind == "lock" and has_matching_key(world, world.floor, landmark.position))
        or (landmark.kind == "person" and _is_unmet_npc(world, landmark))
    )
    return 0 if is_relevant else -1


def _visit_landmark(runner: AutoActionRunner, landmark: Landmark) -> AutoAction:
    """Walk next to `landmark` without opening it, since a chest may be a mimic."""
    stop = yield from travel_to_nearest(
        runner, get_neighbourhood_mask(runner.world.floor, landmark.position)
    )
    # Even if blocked, to prevent a retry.
    arrival = record_arrival(runner, landmark.name, landmark.position)
    return arrival if stop == COMPLETED else stop


def get_just_visited_landmark(runner: AutoActionRunner) -> Point | None:
    """Return the position of the adjacent landmark reached this turn, unless something
    underfoot can be taken or used.
    """
    world, player_position = runner.world, runner.world.get_position(PLAYER_ID)
    if runner.cost_map.floor is not world.floor or any(
        map(is_usable_sighting, world.floor.remembered_entities.get(player_position, ()))
    ):
        return None
    position, turn = next(
        reversed(runner.cost_map.landmark_visit_turns.items()), (player_position, -1)
    )
    return (
        position
        if turn == world.run.turn and compute_distance(player_position, position) == 1
        else None
    )


def open_adjacent_landmark(runner: AutoActionRunner, position: Point) -> AutoAction:
    """Move into `position`, which unlocks a door or starts a dialogue, then open any container."""
    yield Move(get_direction(runner.world.get_position(PLAYER_ID), position))
    if (
        runner.world.get_position(PLAYER_ID) == position
        and position in runner.world.floor.remembered_entities
    ):
        yield PickUp()
    return COMPLETED
