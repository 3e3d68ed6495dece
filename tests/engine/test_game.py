"""The clock, the event queue, and floor generation that depends only on the seed and floor id."""

import os
import subprocess
import sys

import pytest

from game.ecs.components import Creature, Fixture, GroundItem, Position
from game.ecs.events import Moved, Noise
from game.ecs.world import PLAYER_ID
from game.engine.event_handlers import EVENT_HANDLERS
from game.engine.game import Game
from game.engine.serialization import encode_msgpack
from game.engine.snapshot import compute_state_hash
from game.mapgen.builders.dungeon_plan import create_dungeon_plan
from game.mapgen.generator import generate_floor
from game.model import commands
from game.model.blueprint import FixtureSpawn, ItemSpawn, MonsterSpawn
from game.rules.status_effects import apply_status
from game.systems.base import dispatch_pending_events
from tests.support.map_fixture import EAST, WEST, MapFixture

SEED = "same"
STATIC_FLOOR_FIELDS = ("terrain", "lit", "no_dig", "no_teleport", "exits", "arrival_position")


def describe_current_floor(game):
    world, entities = game.world, []
    for entity, position in world.query(Position)[1:]:
        component = world.try_component(entity, GroundItem) or world.try_component(entity, Fixture)
        identity = (
            component.item if isinstance(component, GroundItem) else component and component.id
        )
        entities.append((identity or world.get_component(entity, Creature).kind, position.point))
    return encode_msgpack([getattr(world.floor, name) for name in STATIC_FLOOR_FIELDS]), entities


def describe_generated_floor(floor_id):
    """Return the same description for the blueprint that the `map` subcommand prints."""
    blueprint = generate_floor(create_dungeon_plan(SEED), floor_id)
    identity_fields = {ItemSpawn: "item", MonsterSpawn: "id", FixtureSpawn: "id"}
    entities = [
        (getattr(spawn, identity_fields[type(spawn)]), spawn.position) for spawn in blueprint.spawns
    ]
    return encode_msgpack(
        [getattr(blueprint.floor, name) for name in STATIC_FLOOR_FIELDS]
    ), entities


def take_stairs(game, destination):
    stairs_position = next(
        position
        for position, floor_exit in game.world.floor.exits.items()
        if floor_exit.destination == destination
    )
    for command in (commands.KillAll(), commands.TeleportTo(stairs_position)):
        assert game.step(command).ok
    # items dropped into a chasm by flying monsters would land below
    game.world.run.fallen_items.clear()
    assert game.step(commands.TakeStairs(confirmed=True)).ok


@pytest.mark.parametrize(
    ("floor_above_id", "floor_id"), [("D:3", "D:4"), ("D:22", "D:23"), ("Orc:1", "Orc:2")]
)
def test_floor_is_identical_via_goto_stairs_and_direct_generation(floor_above_id, floor_id):
    goto_game, stairs_game = Game.start_run(SEED, "monk"), Game.start_run(SEED, "knight")
    goto_game.step(commands.Goto(floor_id))
    stairs_game.step(commands.ToggleGod())
    for other_floor_id in ("Lair:2", "D:12", "D:2", floor_above_id):
        stairs_game.step(commands.Goto(other_floor_id))
        for _ in range(10):
            stairs_game.step(commands.Search())
    stairs_game.preload_adjacent_floor()
    take_stairs(stairs_game, floor_id)
    assert stairs_game.world.floor.floor_id == floor_id
    assert (
        describe_current_floor(goto_game)
        == describe_current_floor(stairs_game)
        == describe_generated_floor(floor_id)
    )


def test_revisited_floor_keeps_its_state_and_stairs_are_paired():
    game = Game.start_run(SEED, "monk")
    take_stairs(game, "D:2")
    take_stairs(game, "D:1")
    assert game.world.floor.exits[game.world.get_position(PLAYER_ID)].destination == "D:2"
    expected = describe_current_floor(game)
    assert expected != describe_generated_floor("D:1")
    for floor_id in ("D:2", "D:1"):
        game.step(commands.Goto(floor_id))
    assert describe_current_floor(game) == expected


def test_state_hash_is_independent_of_pythonhashseed():
    script = (
        "from tests.engine.test_game import play_scripted_game;"
        "from game.engine.snapshot import compute_state_hash;"
        "print(compute_state_hash(play_scripted_game()))"
    )
    environment = os.environ | {"PYTHONHASHSEED": "12345"}
    output = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert output.strip() == compute_state_hash(play_scripted_game())


def play_scripted_game():
    game = Game.start_run(SEED, "priest")
    for command in (commands.ToggleGod(), commands.Goto("D:17"), commands.SpawnRoom("morgue")):
        assert game.step(command).ok
    game.world.emit_event(Noise(game.world.get_position(PLAYER_ID), 99))
    for _ in range(60):
        game.step(commands.Wait())
    return game


@pytest.mark.parametrize(("status", "turns"), [("hasted", 2), ("slowed", 8)])
def test_hunger_follows_the_clock_regardless_of_player_speed(status, turns):
    arena = MapFixture()
    apply_status(arena.world, PLAYER_ID, status, 50)
    food = arena.player.food
    arena.move_player(EAST, WEST, EAST, WEST)
    assert (arena.world.run.turn, food - arena.player.food) == (4, turns)


def test_events_are_dispatched_in_fifo_order(monkeypatch):
    world, handled_radii = MapFixture().world, []

    def record_and_reemit(world, event):
        handled_radii.append(event.radius)
        if event.radius < 10:
            world.emit_event(Noise(event.position, event.radius + 10))

    monkeypatch.setitem(EVENT_HANDLERS, Noise, (record_and_reemit,))
    for radius in (1, 2):
        world.emit_event(Noise((1, 1), radius))
    dispatch_pending_events(world)
    assert handled_radii == [1, 2, 11, 12]


def test_infinite_event_loop_raises_runtime_error(monkeypatch):
    arena = MapFixture()
    monkeypatch.setitem(EVENT_HANDLERS, Moved, (lambda world, event: world.emit_event(event),))
    with pytest.raises(RuntimeError, match="exceeded MAX_EVENTS_PER_DISPATCH"):
        arena.move_player(EAST)


def test_finished_run_rejects_commands():
    arena = MapFixture()
    arena.spawn_item("amulet_of_yendor", arena.world.get_position(PLAYER_ID))
    arena.execute_command(commands.PickUp(offer=0))
    assert arena.world.run.outcome == "won"
    assert arena.game.step(commands.Wait()).rejection_message == "The run is over."


def test_state_hash_depends_on_the_seed_but_not_on_scored():
    hashes = [
        compute_state_hash(Game.start_run(*arguments))
        for arguments in [("1", "monk"), ("1", "monk", False), ("2", "monk")]
    ]
    assert hashes[0] == hashes[1] != hashes[2]
