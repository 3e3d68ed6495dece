"""Bot tactics outside combat: exploring, looting, unlocking, searching and descending."""

from game.autoplay.cost_map import compute_frontier
from game.autoplay.landmarks import find_known_stairs, get_harmful_field_name
from game.autoplay.search import find_search_positions
from game.bot.consumable_tactics import should_acquire_item
from game.bot.navigation import Navigator, create_move
from game.bot.observation import Observation
from game.content.registry import get_content
from game.content.schemas.effects import Summon
from game.content.schemas.environment import FixtureSpec
from game.core.floor_id import is_same_branch
from game.core.geometry import Point, compute_distance, get_square_area
from game.core.masks import mask_to_points
from game.model.commands import Command, Move, PickUp, Search, TakeStairs
from game.model.floor import RememberedEntity
from game.model.terrain import UNKNOWN_TERRAIN, get_terrain_table
from game.systems.stranding import has_recent_stranding_hint

MAX_GOAL_ATTEMPTS = 12  # paths planned to one cell before it is skipped
MIN_LEVEL_FOR_TOMBS = 4
MAX_EXPLORATION_TURNS = 900  # per floor; afterwards the bot heads for the stairs
LOW_FOOD_TURNS = 150  # applies when the inventory has no food


def _should_leave_floor(observation: Observation, navigator: Navigator) -> bool:
    is_low_on_food = (
        not observation.inventory_view.food_reserve and observation.player.food < LOW_FOOD_TURNS
    )
    return navigator.turn_count > (
        MAX_EXPLORATION_TURNS / 3 if is_low_on_food else MAX_EXPLORATION_TURNS
    )


def _has_item(observation: Observation, item_id: str | None) -> bool:
    return any(item.id == item_id for item in observation.items.values())


def _is_haunted(observation: Observation, spec: FixtureSpec) -> bool:
    """Return whether the container `spec` visibly summons monsters that are not worth the risk."""
    is_unprepared = (
        observation.level < MIN_LEVEL_FOR_TOMBS or observation.hp < 0.7 * observation.max_hp
    )
    is_haunted_form = spec.haunted_form == spec.id  # inherited from the form that it replaces
    return is_haunted_form or (
        is_unprepared
        and spec.kind == "container"
        and any(isinstance(effect, Summon) for effect in spec.effects)
    )


def _is_loot_target(
    observation: Observation,
    navigator: Navigator,
    position: Point,
    sightings: tuple[RememberedEntity, ...],
) -> bool:
    if position in navigator.finished_positions or not (
        sightings[-1].item or get_content().fixture[sightings[-1].fixture].kind == "container"
    ):
        return False
    fixtures = [get_content().fixture[s.fixture] for s in sightings if s.fixture and not s.spent]
    if navigator.loot_policy != "rash" and any(
        spec.trigger == "removal" or _is_haunted(observation, spec) for spec in fixtures
    ):
        return False
    if sightings[-1].price or (navigator.loot_policy == "idle" and sightings[-1].is_display_item):
        return False
    if any(s.item and should_acquire_item(observation, s.item) for s in sightings):
        return True
    return any(
        spec.kind == "container" and (not spec.key or _has_item(observation, spec.key))
        for spec in fixtures
    )


def pick_up_loot(observation: Observation, navigator: Navigator) -> Command | None:
    """Pick up a useful item or open a container at the player's position."""
    sightings = observation.floor.remembered_entities.get(observation.player_position)
    if (
        not sightings
        or observation.attackers
        or not _is_loot_target(observation, navigator, observation.player_position, sightings)
    ):
        return None
    navigator.interaction_attempts[observation.player_position] += 1
    if navigator.interaction_attempts[observation.player_position] > len(sightings) + 4:
        navigator.finished_positions.add(observation.player_position)
    return PickUp(confirmed=True)


def search_under_display_item(observation: Observation, navigator: Navigator) -> Command | None:
    """Search for a trap before taking a display item."""
    sightings = observation.floor.remembered_entities.get(observation.player_position)
    on_display_item = (
        sightings
        and sightings[-1].is_display_item
        and observation.player_position not in navigator.finished_positions
    )
    return (
        Search()
        if on_display_item
        and not observation.attackers
        and not observation.floor.searched[observation.player_position]
        else None
    )


def search_for_traps(observation: Observation, navigator: Navigator) -> Command | None:
    """Search the adjacent cells in a hidden room, which may contain many traps."""
    floor = observation.floor
    in_hidden_room = any(
        room.kind == "hidden"
        and (
            observation.player_position in room.doors
            or room.rect.to_inset().contains_point(observation.player_position)
        )
        for room in floor.rooms
    )
    should_search = in_hidden_room and not observation.attackers
    return (
        Search()
        if should_search
        and not floor.searched[get_square_area(observation.player_position, 1).slices].all()
        else None
    )


def explore_nearest_goal(observation: Observation, navigator: Navigator) -> Command | None:
    """Move towards the nearest loot or unexplored cell."""
    floor = observation.floor
    if navigator.path_purpose == "explore" and navigator.path:
        goal = navigator.path[0]
        borders_unknown = UNKNOWN_TERRAIN in floor.memory[get_square_area(goal, 1).slices].tobytes()
        if (borders_unknown or goal in floor.remembered_entities) and (
            move := navigator.resume_path(observation, "explore")
        ):
            return move
    if navigator.path_purpose in (
        "leave",
        "search",
        "unlock",
        "patrol",
        "risk",
    ) and navigator.is_following_path(observation):
        return None
    if _should_leave_floor(observation, navigator) and _find_open_down_stairs(observation):
        return None
    loot_positions = [
        position
        for position, sightings in floor.remembered_entities.items()
        if _is_loot_target(observation, navigator, position, sightings)
    ]
    goals = (
        compute_frontier(floor)
        & ~floor.create_mask(navigator.cost_map.visited_positions | navigator.finished_positions)
    ) | floor.create_mask(loot_positions)
    goals[observation.player_position] = False
    if move := navigator.plan_safe_path(
        observation, "explore", navigator.cost_map.filter_unthreatened(goals)
    ):
        navigator.goal_attempts[goal := navigator.path[0]] += 1
        if navigator.goal_attempts[goal] > MAX_GOAL_ATTEMPTS:
            navigator.finished_positions.add(goal)
    return move


def unlock_doors(observation: Observation, navigator: Navigator) -> Command | None:
    """Move towards or open a locked door whose key is in the inventory."""
    floor = observation.floor
    if move := navigator.resume_path(observation, "unlock"):
        return move
    if navigator.path_purpose in (
        "leave",
        "search",
        "risk",
        "patrol",
    ) and navigator.is_following_path(observation):
        return None
    unlockable_codes = [
        code
        for code, spec in enumerate(get_terrain_table().specs)
        if spec.key and _has_item(observation, spec.key)
    ]
    lock_positions = [
        position for code in unlockable_codes for position in mask_to_points(floor.memory == code)
    ]
    if adjacent_locks := [
        position
        for position in lock_positions
        if compute_distance(position, observation.player_position) == 1
    ]:
        return create_move(observation, adjacent_locks[0])
    approach_positions = [
        neighbour for position in lock_positions for neighbour in floor.list_neighbours(position)
    ]
    return navigator.plan_safe_path(observation, "unlock", floor.create_mask(approach_positions))


def search_for_secrets(observation: Observation, navigator: Navigator) -> Command | None:
    """Search at clues and dead ends."""
    if move := navigator.resume_path(observation, "search"):
        return move
    if _should_leave_floor(observation, navigator) or (
        navigator.path_purpose in ("leave", "risk", "patrol")
        and navigator.is_following_path(observation)
    ):
        return None
    goals = find_search_positions(observation.floor)
    return (
        Search()
        if goals[observation.player_position]
        else navigator.plan_safe_path(observation, "search", goals)
    )


def _find_open_down_stairs(observation: Observation) -> list[Point]:
    floor, flags = observation.floor, observation.world.run.flags
    return [
        position
        for position in find_known_stairs(floor)
        if floor.get_remembered_terrain(position).stair == "down"
        and is_same_branch(floor.exits[position].destination, floor.floor_id)
        and all(flag in flags for flag in floor.exits[position].required_flags)  # boss must be dead
    ]


def descend_stairs(observation: Observation, navigator: Navigator) -> Command | None:
    """Move towards or take the stairs to the next floor of this branch."""
    if move := navigator.resume_path(observation, "leave"):
        return move
    stair_positions = _find_open_down_stairs(observation)
    if observation.player_position in stair_positions:
        return TakeStairs()
    return navigator.plan_safe_path(
        observation, "leave", observation.floor.create_mask(stair_positions), allow_threatened=True
    )


def follow_unsafe_path(observation: Observation, navigator: Navigator) -> Command | None:
    """Continue along an already chosen unsafe path while standing in a harmful field."""
    if (
        navigator.path_purpose != "risk"
        or observation.attackers
        or not get_harmful_field_name(observation.world)
    ):
        return None
    return (
        TakeStairs()
        if observation.player_position in _find_open_down_stairs(observation)
        else navigator.resume_path(observation, "risk")
    )


def seek_shield_source(observation: Observation, navigator: Navigator) -> Command | None:
    """Patrol for the monsters that shield a boss, if any are suspected."""
    return _follow_patrol_path(observation, navigator) if navigator.shield_source_ids else None


def _follow_patrol_path(observation: Observation, navigator: Navigator) -> Move | None:
    navigator.unpatrolled &= ~observation.floor.visible
    return navigator.resume_path(observation, "patrol") or navigator.plan_safe_path(
        observation, "patrol", navigator.unpatrolled, allow_threatened=True
    )


def force_progress(observation: Observation, navigator: Navigator) -> Command | None:
    """Take an unsafe path when no safe one remains; failing that, restart the floor patrol."""
    floor = observation.floor
    if move := navigator.resume_path(observation, "risk"):
        return move
    frontier_mask = compute_frontier(floor) & ~floor.create_mask(
        navigator.cost_map.visited_positions
    )
    if move := navigator.plan_unsafe_path(
        observation, "risk", floor.create_mask(_find_open_down_stairs(observation))
    ):
        return move
    if move := _follow_patrol_path(observation, navigator) or navigator.plan_unsafe_path(
        observation, "risk", frontier_mask
    ):
        return move
    goals = frontier_mask | floor.create_mask(_find_open_down_stairs(observation))
    if move := navigator.plan_unsafe_path(observation, "risk", goals, through_boulders=True):
        return move
    navigator.unpatrolled = get_terrain_table().walkable.take(floor.memory)
    navigator.chase_steps.clear()
    return None


def escape_enclosure(observation: Observation, navigator: Navigator) -> Command | None:
    """Search in place after the message that the player is cut off from every stair."""
    return Search(confirmed=True) if has_recent_stranding_hint(observation.world) else None
