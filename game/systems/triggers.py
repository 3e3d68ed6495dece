"""Scripted floor triggers."""

from game.core.geometry import Point
from game.ecs.events import FlagSet, FloorEntered, Moved
from game.ecs.world import PLAYER_ID, World
from game.effects.context import EffectContext
from game.effects.dispatch import apply_effects
from game.model.floor import Trigger
from game.model.terrain import UNKNOWN_TERRAIN
from game.rules.quest_flags import has_flag
from game.rules.search import reveal_map_area


def fire_floor_triggers(world: World, event: Moved | FlagSet | FloorEntered) -> None:
    """Remove and run each floor trigger whose area and flag conditions are met."""
    floor, player_position = world.floor, world.get_position(PLAYER_ID)
    for trigger in [t for t in floor.triggers if _should_fire_trigger(world, t, player_position)]:
        floor.triggers.remove(trigger)
        area, previous_terrain = list(trigger.cells) or [player_position], floor.terrain.copy()
        apply_effects(
            EffectContext(world, None, area[0], floor.depth, floor.title), trigger.effects, area
        )
        # Trigger changes are announced to the player, so update the remembered terrain too.
        reveal_map_area(
            world, (floor.terrain != previous_terrain) & (floor.memory != UNKNOWN_TERRAIN)
        )


def _should_fire_trigger(world: World, trigger: Trigger, player_position: Point) -> bool:
    is_inside = trigger.area is None or trigger.area.contains_point(player_position)
    is_ready = is_inside and (not trigger.flag or has_flag(world, trigger.flag))
    return is_ready and not has_flag(world, trigger.cancel_flag)
