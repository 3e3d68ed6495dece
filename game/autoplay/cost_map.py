"""Movement costs and safe paths, computed from the player's knowledge of the floor."""

import numpy as np

from game.autoplay.crossing import Crossing, get_terrain_hazard_mask, plan_crossing
from game.content.registry import cache_per_content, get_content, get_monster_spec
from game.core.geometry import Point, get_square_area
from game.core.masks import Mask, dilate_mask, mask_to_points
from game.core.pathfinding import (
    CostGrid,
    find_cheapest_path,
)
from game.ecs.components import AI, Creature
from game.ecs.world import PLAYER_ID, World
from game.model.floor import Floor, RememberedEntity, Room
from game.model.terrain import UNKNOWN_TERRAIN, get_terrain_table
from game.rules.naming import format_monster_name
from game.rules.player_knowledge import get_safe_mask, get_visible_enemies, is_avoided_fixture
from game.rules.protection import PERMANENT_TURNS, get_flight_turns
from game.rules.stats import get_stats
from game.rules.targeting import compute_burst_area, expand_through_water
from game.rules.telegraphs import get_telegraphed_cells

AVOIDED_CELL_COST = 6  # in steps; for a plant, a chest or a cell next to a sleeping monster
OBSTACLE_EXPIRY_TURNS = 25  # an obstacle out of sight may be gone by then


def find_known_monster_rooms(floor: Floor) -> list[Room]:
    """Return the unentered monster rooms with a known door; their noise identifies them."""
    return [
        room
        for room in floor.rooms
        if room.kind == "monster"
        and not room.entered
        and any(floor.memory.item(door) != UNKNOWN_TERRAIN for door in room.doors)
    ]


def is_possibly_trapped(sightings: tuple[RememberedEntity, ...]) -> bool:
    """Return whether taking an item from `sightings` could trigger a known or hidden trap."""
    fixtures = get_content().fixture
    return any(
        s.is_display_item or (s.fixture and fixtures[s.fixture].trigger == "removal")
        for s in sightings
    )


@cache_per_content
def get_locked_terrain_mask() -> Mask:
    """Return whether each terrain needs a key, indexed by terrain code."""
    return np.array([spec.key is not None for spec in get_terrain_table().specs])


def compute_frontier(floor: Floor) -> Mask:
    """Return the mask of non-solid cells adjacent to an unknown cell."""
    frontier_mask: Mask = dilate_mask(
        floor.memory == UNKNOWN_TERRAIN
    ) & ~get_terrain_table().solid.take(floor.memory)
    return frontier_mask


def _can_always_swap(world: World, ally: int) -> bool:
    """Return whether `ally` can exchange cells with the player, from any side."""
    return get_stats(world, ally).flags.isdisjoint(("pinned", "aquatic"))


class CostMap:
    """Movement costs for one floor, including remembered fields and monsters.

    The map memory stores neither, so paths would otherwise return to them once out of sight.
    """

    def __init__(self, world: World, uses_protection: bool = False) -> None:
        """With `uses_protection`, paths may cross hazards during temporary flight or immunity."""
        self.world, self.floor, self._uses_protection = world, world.floor, uses_protection
        self.crossing = Crossing()
        self._field_id_by_position: dict[Point, str] = {}  # for the fields in `_obstacles`
        self.visited_positions: set[Point] = set()
        self.summary_shown = False  # auto-explore has listed the remaining landmarks
        self.landmark_visit_turns: dict[Point, int] = {}  # turn of arrival, by landmark position
        self._obstacles: dict[Point, tuple[str, int]] = {}  # name and turn last seen
        self._expired_positions: set[Point] = set()
        # By stationary or aquatic monster.
        self._threat_zones: dict[int, tuple[Point, str, Mask]] = {}

    def update(self, visible_monsters: list[int]) -> None:
        """Record the player's position, the visible harmful fields and `visible_monsters`."""
        world, floor, turn = self.world, self.floor, self.world.run.turn
        self.visited_positions.add(world.get_position(PLAYER_ID))
        self._obstacles = {
            position: o
            for position, o in self._obstacles.items()
            if not floor.visible.item(position)
        }
        # A field that can harm the player is recorded last, so that it overrides any other.
        for field in sorted(floor.fields, key=lambda f: f not in self.crossing.field_ids):
            spec, strength = get_content().field[field], floor.fields[field]
            if spec.harmful:
                field_mask = floor.visible & (strength > 0)
                if spec.spreads != "no" and not (dilated_mask := dilate_mask(field_mask)).item(
                    world.get_position(PLAYER_ID)
                ):
                    field_mask = dilated_mask  # add a margin unless it would cover the player
                field_positions = mask_to_points(field_mask)
                self._obstacles |= dict.fromkeys(field_positions, (spec.name, turn))
                self._field_id_by_position |= dict.fromkeys(field_positions, field)
        self._update_crossing()
        for monster, (position, _, _) in list(self._threat_zones.items()):
            if floor.visible.item(position) and not world.is_alive(monster):
                del self._threat_zones[monster]
        for monster in visible_monsters:
            creature, position = world.get_component(monster, Creature), world.get_position(monster)
            if creature.faction == "ally":
                self._threat_zones.pop(monster, None)
                if _can_always_swap(world, monster):
                    continue
            self._obstacles[position] = format_monster_name(creature.kind), turn
            self._field_id_by_position.pop(position, None)
            if (
                creature.faction == "hostile"
                and (threat_mask := self._compute_threat_mask(monster)) is not None
            ):
                self._threat_zones[monster] = (
                    position,
                    format_monster_name(creature.kind),
                    threat_mask,
                )

    def _update_crossing(self) -> None:
        self._field_id_by_position = {
            position: field_id
            for position, field_id in self._field_id_by_position.items()
            if position in self._obstacles
        }
        if not self._uses_protection:
            self.crossing = Crossing(get_flight_turns(self.world) == PERMANENT_TURNS)
            return
        field_entries = self._field_id_by_position.items()
        field_mask_by_id = {
            field_id: self.floor.create_mask(p for p, f in field_entries if f == field_id)
            for field_id in dict.fromkeys(self._field_id_by_position.values())
        }
        self.crossing = plan_crossing(self.world, field_mask_by_id)

    def _is_obstructed(self, position: Point) -> bool:
        """Return whether `position` has a monster or a field that can harm the player."""
        return (
            position in self._obstacles
            and self._field_id_by_position.get(position) not in self.crossing.field_ids
        )

    def _compute_threat_mask(self, monster: int) -> Mask | None:
        """Return the cells that a stationary or aquatic `monster` threatens; None for others."""
        world, floor = self.world, self.floor
        position, spec = (
            world.get_position(monster),
            get_monster_spec(world.get_component(monster, Creature).kind),
        )
        flags, abilities = spec.flags, spec.abilities
        if "aquatic" in flags:
            return dilate_mask(
                floor.create_mask(expand_through_water(floor, [position], floor.memory))
            )
        if "pinned" not in flags:
            return None
        ranges = [ability.range for ability in abilities if ability.aim != "self"]
        radius = max(ranges, default=int("harmless" not in flags))
        return floor.create_mask(compute_burst_area(floor, position, radius, floor.memory))

    def compute_costs(self, allow_threatened: bool = False) -> CostGrid:
        """Return the cost of entering each cell, indexed [x, y]; 0 is impassable.

        With `allow_threatened`, cells within a monster's reach have no penalty.
        """
        world, floor = self.world, self.floor
        costs = get_safe_mask(floor, self.crossing.field_ids).astype(np.int16)
        if self.crossing.can_fly:
            costs[get_terrain_hazard_mask(world)] = 1
        for position, sightings in floor.remembered_entities.items():
            if (
                sightings[0].fixture
                and get_content().fixture[sightings[0].fixture].kind != "feature"
            ):
                costs[position] *= AVOIDED_CELL_COST
        for room in floor.rooms:
            if room.kind == "monster" and not room.entered:
                costs[room.rect.slices] = 0
        if not allow_threatened:
            for _, _, threat_mask in self._threat_zones.values():
                costs[threat_mask] *= (
                    AVOIDED_CELL_COST if threat_mask.item(world.get_position(PLAYER_ID)) else 0
                )
            for monster in get_visible_enemies(world):
                if world.get_component(monster, AI).state == "asleep":
                    adjacent_costs = costs[get_square_area(world.get_position(monster), 1).slices]
                    adjacent_costs[adjacent_costs == 1] = AVOIDED_CELL_COST
        for position in (
            *filter(self._is_obstructed, self._obstacles),
            *get_telegraphed_cells(world),
        ):
            costs[position] = 0
        if self.crossing.forbidden_mask is not None:
            costs[self.crossing.forbidden_mask] = 0
        return costs

    def is_safe_step(self, position: Point) -> bool:
        """Return whether `position` is still safe to enter, without computing the cost grid."""
        player_position = self.world.get_position(PLAYER_ID)
        forbidden_mask = self.crossing.forbidden_mask
        return not (
            self._is_obstructed(position)
            or (forbidden_mask is not None and forbidden_mask.item(position))
            or self.floor.get_remembered_terrain(position).solid
            or (self.floor.get_remembered_terrain(position).hazard and not self.crossing.can_fly)
            or any(
                threat_mask.item(position) and not threat_mask.item(player_position)
                for _, _, threat_mask in self._threat_zones.values()
            )
            or any(
                is_avoided_fixture(sighting)
                for sighting in self.floor.remembered_entities.get(position, ())
            )
        )

    def find_path(self, goals: Mask, allow_threatened: bool = False) -> list[Point] | None:
        """Return a reversed safe path to `goals` or None, retrying without expired obstacles."""
        player_position = self.world.get_position(PLAYER_ID)
        path = find_cheapest_path(self.compute_costs(allow_threatened), player_position, goals)
        if path is None and self._expire_obstacles():
            return find_cheapest_path(self.compute_costs(allow_threatened), player_position, goals)
        return path

    def find_optimistic_step(self, goals: Mask) -> Point | None:
        """Return a safe first step towards `goals`, assuming that unknown cells are passable."""
        costs = self.compute_costs(allow_threatened=True)
        costs[self.floor.memory == UNKNOWN_TERRAIN] = 2
        path = find_cheapest_path(costs, self.world.get_position(PLAYER_ID), goals)
        return path[-1] if path and self.is_safe_step(path[-1]) else None

    def filter_unthreatened(self, goals: Mask) -> Mask:
        """Return `goals` without the cells in any threat zone."""
        for _, _, threat_mask in self._threat_zones.values():
            goals = goals & ~threat_mask
        return goals

    def find_obstacle(self, goals: Mask) -> tuple[str, Point] | None:
        """Return the name and position of the first obstacle on the best unsafe path to `goals`.

        Return None if no such path is known.
        """
        floor, safe_mask = self.floor, self.compute_costs() > 0
        passable_mask = (~get_terrain_table().solid | get_locked_terrain_mask()).take(floor.memory)
        for room in find_known_monster_rooms(floor):
            passable_mask[room.rect.slices] = False
        costs = np.where(safe_mask, 1, 100 * passable_mask).astype(np.int16)
        temporary_obstacles = floor.create_mask(
            self._obstacles
        ) & get_terrain_table().walkable.take(floor.memory)
        costs[temporary_obstacles] = 2  # preferred, since gas disperses and monsters move
        path = find_cheapest_path(costs, self.world.get_position(PLAYER_ID), goals) or []
        return next(
            (
                self._describe_obstacle(position)
                for position in reversed(path)
                if not safe_mask.item(position)
            ),
            None,
        )

    def _describe_obstacle(self, position: Point) -> tuple[str, Point]:
        """Return the name and position of the obstacle at `position`.

        For a threat zone, return the monster's position, since the threatened cell looks empty.
        """
        if position in self._obstacles:
            return self._obstacles[position][0], position
        for sighting in self.floor.remembered_entities.get(position, ()):
            if sighting.fixture and is_avoided_fixture(sighting):
                return f"the {get_content().fixture[sighting.fixture].name}", position
        terrain_spec = self.floor.get_remembered_terrain(position)
        if terrain_spec.hazard or terrain_spec.key:
            return f"the {terrain_spec.name}", position
        threats = (
            (name, monster_position)
            for monster_position, name, threat_mask in self._threat_zones.values()
            if threat_mask.item(position)
        )
        return next(threats, ("danger", position))

    def reset_obstacle_expiry(self) -> None:
        """Allow obstacles that have already expired once to expire again."""
        self._expired_positions.clear()

    def _expire_obstacles(self) -> bool:
        """Remove old obstacles, at most once per position. Return whether any was removed."""
        cutoff_turn = self.world.run.turn - OBSTACLE_EXPIRY_TURNS
        expired = [
            position for position, (_, turn) in self._obstacles.items() if turn < cutoff_turn
        ]
        expired = [position for position in expired if position not in self._expired_positions]
        for position in expired:
            del self._obstacles[position]
        self._expired_positions.update(expired)
        return bool(expired)
