"""The extra strikes of the `cleaving` and `lunging` flags."""

from game.core.geometry import Point, add_points, get_neighbours
from game.ecs.components import Creature
from game.ecs.world import PLAYER_ID, World
from game.rules.combat import resolve_strike
from game.rules.damage import is_damage_immune
from game.rules.fov import has_line_of_fire
from game.rules.player_knowledge import get_disguise, is_creature_visible
from game.rules.stats import get_stats

CLEAVE_DAMAGE_PERCENT = 60


def _find_enemy_at(world: World, position: Point) -> int | None:
    """Return the visible, undisguised and vulnerable hostile monster at `position`, or None."""
    entity = world.creature_by_position.get(position)
    is_valid_target = (
        entity
        and world.get_component(entity, Creature).faction == "hostile"
        and is_creature_visible(world, entity)
        and not get_disguise(world, entity)
        and not is_damage_immune(world, entity)
    )
    return entity if is_valid_target else None


def find_cleave_targets(world: World, defender: int) -> list[int]:
    """Return the other enemies that the player's melee attack on `defender` would strike."""
    if "cleaving" not in get_stats(world, PLAYER_ID).flags:
        return []
    enemies = (_find_enemy_at(world, p) for p in get_neighbours(world.get_position(PLAYER_ID)))
    return [enemy for enemy in enemies if enemy and enemy != defender]


def perform_cleave(world: World, defender: int) -> None:
    for enemy in find_cleave_targets(world, defender):
        resolve_strike(world, PLAYER_ID, enemy, percent=CLEAVE_DAMAGE_PERCENT)


def find_lunge_target(world: World, direction: Point) -> int | None:
    """Return the enemy that the player would strike by stepping in `direction`, or None."""
    flags, origin = get_stats(world, PLAYER_ID).flags, world.get_position(PLAYER_ID)
    if "lunging" not in flags or not flags.isdisjoint(("afraid", "charmed", "confused")):
        return None
    if "invisible" in flags:  # a step must not end invisibility
        return None
    destination = add_points(origin, direction)
    if destination in world.creature_by_position:
        return None
    position = add_points(destination, direction)
    enemy = _find_enemy_at(world, position)
    return enemy if enemy and has_line_of_fire(world.floor, origin, position) else None


def perform_lunge(world: World, defender: int) -> int:
    """Strike `defender` without a hit roll, and return the ticks of the step and the strike."""
    stats = get_stats(world, PLAYER_ID)
    world.log_message("gear.lunged")
    resolve_strike(world, PLAYER_ID, defender, always_hits=True)
    return max(stats.move_ticks, stats.attack_ticks)
