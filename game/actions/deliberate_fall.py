"""Predicts, from the player's knowledge, whether a command ends in a fall."""

from game.actions.dig_down import can_dig_down, is_power_digging_down
from game.content.registry import get_content
from game.content.schemas import effects as fx
from game.core.geometry import Point, add_points
from game.ecs.world import PLAYER_ID, World
from game.model import commands
from game.rules.factions import get_faction
from game.rules.player_knowledge import is_harmful_trap
from game.rules.protection import get_flight_turns
from game.rules.stats import get_stats


def is_deliberate_fall(world: World, command: commands.Command, power: fx.Power | None) -> bool:
    """Return whether the player knows that `command`, which releases `power`, ends in a fall."""
    position, removed_letter = world.get_position(PLAYER_ID), ""
    if not world.floor.floor_below_id:
        return False
    match command:
        case commands.TakeStairs():
            return can_dig_down(world)
        case commands.Use() if power and is_power_digging_down(world, command, power):
            return True
        case commands.Move() if _can_step(world, command.direction):
            position = add_points(position, command.direction)
        case commands.Equip() | commands.Drop() | commands.Throw():
            removed_letter = command.letter
        case commands.Cheat() | commands.ChooseTalent() | commands.ChooseSubclass():
            return False
        case commands.SetItemLetter() | commands.SetSpellLetter():
            return False
    for effect in power.effects if power else ():
        if isinstance(effect, fx.Leap) and command.target:
            return _has_known_trapdoor(world, command.target)
        if isinstance(effect, fx.Teleport) or (
            isinstance(effect, fx.Status) and "flying" in get_content().status[effect.status].flags
        ):
            return False
    if world.floor.get_remembered_terrain(position).hazard == "fall":
        return get_flight_turns(world, removed_letter) <= 1
    return position != world.get_position(PLAYER_ID) and _has_known_trapdoor(world, position)


def _can_step(world: World, direction: Point) -> bool:
    destination = add_points(world.get_position(PLAYER_ID), direction)
    occupant = world.creature_by_position.get(destination)
    return (
        world.floor.contains_point(destination)
        and "pinned" not in get_stats(world, PLAYER_ID).flags
        and not (occupant and get_faction(world, occupant) == "hostile")
    )


def _has_known_trapdoor(world: World, position: Point) -> bool:
    is_flying = "flying" in get_stats(world, PLAYER_ID).flags
    return any(
        isinstance(effect, fx.Fall)
        for sighting in world.floor.remembered_entities.get(position, ())
        if is_harmful_trap(sighting, is_flying)
        for effect in get_content().fixture[sighting.fixture].effects
    )
