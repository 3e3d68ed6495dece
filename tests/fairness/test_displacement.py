"""No leap, blink, push, summon or teleport passes a wall or a lock, or strands the player."""

from random import Random

import pytest
from msgspec.structs import replace

from game.content.registry import get_content
from game.content.schemas import effects as fx
from game.core.pathfinding import flood_fill
from game.ecs.world import PLAYER_ID
from game.effects.context import EffectContext
from game.effects.dispatch import apply_power
from game.model import commands
from game.model.terrain import get_terrain_table
from game.rules.movement import push_creature
from game.rules.passability import get_reachable_mask
from game.rules.status_effects import apply_status, remove_status
from game.systems.base import dispatch_pending_events
from tests.support.combat_fixture import CombatFixture
from tests.support.content_walker import find_powers
from tests.support.map_fixture import EAST, MapFixture
from tests.support.ui_driver import UiDriver

# A locked room to the east, a secret room to the west and a lava island to the south.
SEALED_ROOMS_MAP = """
#############
#..#.....#..#
#..S.....L..#
#..#..@..#..#
#..#.....#..#
####.===.####
####.=.=.####
####.===.####
#############
"""
START_POSITION, MONSTER_POSITION, ISLAND_POSITION = (6, 3), (7, 2), (6, 6)
WALL_TARGETS = [(9, 3), (9, 2), (3, 3), (3, 2), (10, 3), (2, 3)]


def test_leap_at_the_wall_of_a_locked_room_lands_outside():
    arena = MapFixture(SEALED_ROOMS_MAP, role="valkyrie")
    UiDriver(arena.game).send_keys("alll<enter>")
    assert arena.world.get_position(PLAYER_ID)[0] == 8


@pytest.mark.parametrize(("role", "can_return"), [("knight", False), ("valkyrie", True)])
def test_leap_reaches_a_lava_island_only_with_a_way_back(role, can_return):
    arena = MapFixture(SEALED_ROOMS_MAP, role=role)
    letter = arena.give_item("runestone_of_blink")
    arena.execute_command(commands.Throw(letter, target=ISLAND_POSITION))
    assert (arena.world.get_position(PLAYER_ID) == ISLAND_POSITION) == can_return
    assert ("falls short" in arena.log_text) != can_return


@pytest.mark.parametrize("effect", [fx.Swap(), fx.Dash()])
def test_swap_and_dash_do_not_strand_the_player_behind_lava(effect):
    arena = CombatFixture(SEALED_ROOMS_MAP, role="knight")
    if isinstance(effect, fx.Swap):
        arena.spawn_monster("rat", ISLAND_POSITION)
    power = fx.Power(aim="beam", range=3, effects=(effect,))
    context = EffectContext(arena.world, PLAYER_ID, ISLAND_POSITION, 1, "a test")
    apply_power(context, power, ISLAND_POSITION)
    assert arena.world.get_position(PLAYER_ID) != ISLAND_POSITION


def test_push_stops_at_a_closed_door():
    arena = MapFixture("######## #@.+...# ########")
    push_creature(arena.world, PLAYER_ID, EAST, 4, None)
    assert arena.world.get_position(PLAYER_ID) == (2, 1)


def test_summons_do_not_overflow_through_a_wall():
    arena = MapFixture("###### #@#..# ######")
    power = fx.Power(effects=(fx.Summon(monsters=("rat",), count=2),))
    apply_power(EffectContext(arena.world, PLAYER_ID, (1, 1), 1, "a test"), power, (1, 1))
    assert arena.get_monsters() == {}


def test_phasing_that_ends_in_a_locked_room_returns_the_player(monkeypatch):
    statuses = get_content().status
    monkeypatch.setitem(statuses, "ghostly", replace(statuses["purified"], flags=("phasing",)))
    arena = MapFixture(SEALED_ROOMS_MAP)
    apply_status(arena.world, PLAYER_ID, "ghostly", 20)
    arena.move_player(*[EAST] * 4)
    assert arena.world.get_position(PLAYER_ID) == (10, 3)
    remove_status(arena.world, PLAYER_ID, "ghostly")
    dispatch_pending_events(arena.world)
    assert get_reachable_mask(arena.world, START_POSITION)[arena.world.get_position(PLAYER_ID)]


def list_displacement_faults(power, target, is_player_user, seed):
    """Apply `power` at `target` and describe each creature that is then in an invalid cell."""
    arena = CombatFixture(SEALED_ROOMS_MAP, role="knight", seed=seed)
    world, monster = arena.world, arena.spawn_monster("ogre", MONSTER_POSITION)
    user = PLAYER_ID if is_player_user else monster
    apply_power(EffectContext(world, user, target, 1, "a test"), power, target)
    dispatch_pending_events(world)
    open_mask = flood_fill(~get_terrain_table().solid[world.floor.terrain], START_POSITION)
    faults = [f"walled in at {cell}" for cell in world.creature_by_position if not open_mask[cell]]
    if world.get_position(PLAYER_ID) == ISLAND_POSITION:
        faults.append("the player is stranded")
    return faults


def test_no_content_displaces_a_creature_past_a_wall_or_strands_the_player():
    powers = find_powers(
        fx.Leap, fx.Dash, fx.Swap, fx.Teleport, fx.Push, fx.Summon, fx.Split, fx.RaiseDead
    )
    assert len(powers) > 50
    rng, faults = Random("displacement"), []
    for path, power in powers.items():
        for is_player_user, occupied_target in ((True, MONSTER_POSITION), (False, START_POSITION)):
            for target in (rng.choice([*WALL_TARGETS, ISLAND_POSITION]), occupied_target):
                faults += [
                    f"{path} at {target}: {fault}"
                    for fault in list_displacement_faults(power, target, is_player_user, path)
                ]
    assert faults == []
