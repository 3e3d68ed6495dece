"""Records the lowest health that the player survived."""

from game.ecs.components import ClosestCall, Creature, Health
from game.ecs.events import Damaged
from game.ecs.world import PLAYER_ID, World
from game.rules.closest_call import get_call_before_fight
from game.rules.stats import get_max_hp


def record_closest_call(world: World, event: Damaged) -> None:
    """Replace `ClosestCall` if `event` left the player alive at a lower fraction of maximum HP."""
    if event.entity != PLAYER_ID or not event.amount:
        return
    hp, max_hp = world.get_component(PLAYER_ID, Health).hp, get_max_hp(world, PLAYER_ID)
    previous = world.try_component(PLAYER_ID, ClosestCall)
    if hp <= 0 or (previous and hp * previous.max_hp >= previous.hp * max_hp):
        return
    attacker = world.try_component(event.source, Creature) if event.source else None
    monster_id = attacker.kind if attacker and event.source != PLAYER_ID else ""
    floor_id, earlier = world.floor.floor_id, get_call_before_fight(world)
    world.add_component(
        PLAYER_ID, ClosestCall(hp, max_hp, floor_id, world.run.turn, monster_id, earlier)
    )
