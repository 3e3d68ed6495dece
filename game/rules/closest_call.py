"""The lowest health that the player survived, excluding a fight that is not over."""

from msgspec.structs import replace

from game.ecs.components import ClosestCall
from game.ecs.world import PLAYER_ID, World

MAX_FIGHT_GAP_TURNS = 20  # a record at most this old belongs to the current fight


def get_call_before_fight(world: World) -> ClosestCall | None:
    """Return the record as it was before the current fight."""
    call = world.try_component(PLAYER_ID, ClosestCall)
    if call and world.run.turn - call.turn <= MAX_FIGHT_GAP_TURNS:
        return call.earlier
    return call and replace(call, earlier=None)


def get_survived_call(world: World) -> ClosestCall | None:
    """Return the record to report: the fight that killed the player does not count."""
    if world.run.outcome == "died":
        return get_call_before_fight(world)
    return world.try_component(PLAYER_ID, ClosestCall)
