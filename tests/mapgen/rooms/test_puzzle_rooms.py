"""Puzzle rooms: each solution is played through the keys, and the checker rejects broken ones."""

from random import Random

import pytest
from msgspec.structs import replace

from game.cli.main import main
from game.content.registry import get_content
from game.core.geometry import get_direction
from game.core.rng import create_rng
from game.debug.puzzle_checker import check_puzzle_rooms
from game.debug.puzzle_script import PuzzleScript
from game.ecs.components import Fixture, Health
from game.ecs.world import PLAYER_ID
from game.mapgen.builders.dungeon_plan import create_dungeon_plan
from game.mapgen.room_insertion import build_standalone_room
from game.mapgen.sweep.secret_sweep import check_puzzle_rewards
from game.model import commands
from game.model.blueprint import FixtureSpawn
from game.model.items import Item
from game.model.terrain import UNKNOWN_TERRAIN, get_terrain_table
from tests.support.console_harness import KEY_BY_DIRECTION, ConsoleHarness

PUZZLES = [spec for spec in get_content().room.values() if spec.solutions]


def send_command_keys(harness, command):
    """Type the keys that send `command`, and accept a confirmation prompt."""
    driver = harness.driver
    match command:
        case commands.Move():
            driver.send_keys(KEY_BY_DIRECTION[command.direction])
        case commands.Wait():
            driver.send_keys(".")
        case commands.PickUp():
            driver.send_keys("g")
        case commands.Use():
            driver.send_keys(f"q{command.letter}")
        case commands.Throw():
            driver.send_keys(f"t{command.letter}")
            while (cursor := driver.app.top.position) != command.target:
                driver.send_keys(KEY_BY_DIRECTION[get_direction(cursor, command.target)])
            driver.send_keys("<enter>")
    if not driver.is_on_game_screen:
        driver.send_keys("Y")


def build_room(room_id, seed="0"):
    return build_standalone_room(room_id, "D:8", create_rng(seed, "room"))


def test_twelve_special_rooms_have_two_solutions_and_one_needs_no_outside_item():
    assert len(PUZZLES) >= 12
    for spec in PUZZLES:
        assert spec.kind == "special" and spec.is_random and len(spec.solutions) >= 2
        assert not all(solution.brings for solution in spec.solutions)


@pytest.mark.parametrize("solution_index", [0, 1])
@pytest.mark.parametrize("spec", PUZZLES, ids=lambda spec: spec.id)
def test_a_spawned_puzzle_is_solved_through_the_keys(spec, solution_index):
    harness, solution = ConsoleHarness(f"puzzle-{solution_index}"), spec.solutions[solution_index]
    harness.run_commands(f"spawn room {spec.id}", *(f"give {item}" for item in solution.brings))
    world, room = harness.world, harness.world.floor.rooms[-1]
    health = world.get_component(PLAYER_ID, Health)
    initial_hp = health.hp
    # The script raises an error unless every prize enters the inventory.
    for command in PuzzleScript(world, room).iter_commands(solution):
        send_command_keys(harness, command)
        assert health.hp == initial_hp
    assert harness.position == room.doors[0]


@pytest.mark.parametrize("spec", PUZZLES, ids=lambda spec: spec.id)
def test_the_checker_accepts_each_puzzle(spec):
    assert not list(check_puzzle_rooms(create_dungeon_plan("0"), build_room(spec.id)))


@pytest.mark.parametrize("roll", [0.0, 0.999_999])
@pytest.mark.parametrize("spec", PUZZLES, ids=lambda spec: spec.id)
def test_no_puzzle_depends_on_a_roll(spec, roll, monkeypatch):
    """Generation cannot play a room, so its verdict must hold when every roll succeeds or fails."""
    rng = Random(0)
    monkeypatch.setattr(rng, "random", lambda: roll)
    monkeypatch.setattr("game.engine.game.create_rng", lambda *names: rng)
    assert not list(check_puzzle_rooms(create_dungeon_plan("0"), build_room(spec.id, str(roll))))


def test_only_a_layout_that_passes_is_recorded_as_proven():
    plan, blueprint, proven_layouts = create_dungeon_plan("0"), build_room("boulder_run"), set()
    assert not list(check_puzzle_rooms(plan, blueprint, proven_layouts))
    blueprint.spawns = [s for s in blueprint.spawns if getattr(s, "id", "") == "chest"]
    for _ in range(2):
        assert list(check_puzzle_rooms(plan, blueprint, proven_layouts))
    assert len(proven_layouts) == 1


def test_the_checker_reports_a_missing_part_and_an_open_vault():
    plan, blueprint = create_dungeon_plan("0"), build_room("counterweight_hall")
    blueprint.spawns = [s for s in blueprint.spawns if getattr(s, "id", "") != "boulder"]
    (error,) = check_puzzle_rooms(plan, blueprint)
    assert "solution 1 fails: no safe path" in error
    blueprint = build_room("storm_pool")
    blueprint.spawns = [s for s in blueprint.spawns if getattr(s, "id", "") != "storm_coil"]
    assert "without a solution" in list(check_puzzle_rooms(plan, blueprint))[-1]


@pytest.mark.parametrize("spec", PUZZLES, ids=lambda spec: spec.id)
def test_exploring_enters_a_puzzle_and_finishes_without_damage(spec):
    harness = ConsoleHarness("explore")
    harness.run_commands("reveal", f"spawn room {spec.id}")
    health = harness.world.get_component(PLAYER_ID, Health)
    initial_hp = health.hp
    stop_text = "Step aside" if spec.id == "smoke_gallery" else "Explored"  # the sentry takes aim
    assert any(stop_text in harness.send_keys("o") for _ in range(40))
    assert harness.world.floor.rooms[-1].entered and health.hp == initial_hp


def test_the_storm_coil_charges_every_cell_of_its_pool():
    harness = ConsoleHarness()
    harness.run_commands("spawn room storm_pool", "keys .")
    floor = harness.world.floor
    window = floor.rooms[-1].rect.slices
    wet_mask = get_terrain_table().wet[floor.terrain[window]]
    assert wet_mask.any() and floor.fields["sparks"][window][wet_mask].all()


def test_a_heavy_plate_ignores_an_item():
    harness = ConsoleHarness()
    harness.run_commands("spawn room counterweight_hall")
    world = harness.world
    plate = next(e for e, fixture in world.query(Fixture) if fixture.id == "heavy_plate")
    harness.run_commands("spawn item ration at {} {}".format(*world.get_position(plate)))
    harness.send_keys(".")
    assert world.get_component(plate, Fixture).id == "heavy_plate"


ROOMS_THAT_USE_ITEMS = [
    spec.id
    for spec in get_content().room.values()
    if spec.kind != "quest"
    and (spec.solutions or any(not Item(item_id).spec.vital for item_id in spec.asks))
]


@pytest.mark.parametrize("room_id", ROOMS_THAT_USE_ITEMS)
def test_the_reward_exceeds_the_cost(room_id):
    for seed in range(12):
        assert not list(check_puzzle_rewards(build_room(room_id, str(seed))))


def test_a_poor_reward_is_reported():
    blueprint = build_room("chasm_island")
    blueprint.spawns = [s for s in blueprint.spawns if isinstance(s, FixtureSpawn)]
    blueprint.spawns = [replace(spawn, contents=()) for spawn in blueprint.spawns]
    assert list(check_puzzle_rewards(blueprint)) == ["chasm_island pays 0 for items that cost 40"]


@pytest.mark.parametrize(("terrain_id", "is_attacked"), [("water", False), ("ice", True)])
def test_a_whip_reaches_a_piranha_only_out_of_the_water(terrain_id, is_attacked):
    harness = ConsoleHarness(role="archeologist")
    harness.clear_area(2)
    x, y = harness.position
    harness.set_terrain((x + 2, y), "water")
    harness.run_commands(f"spawn monster piranha at {x + 2} {y}")
    harness.set_terrain((x + 2, y), terrain_id)
    screen_text = harness.send_keys("<tab>")
    assert harness.world.run.turn == is_attacked
    assert ("dives" in screen_text) != is_attacked


def test_the_first_terrain_is_the_one_that_the_map_memory_uses_for_unseen_cells():
    assert get_terrain_table().ids[UNKNOWN_TERRAIN] == "unknown"


def test_check_reports_a_mod_puzzle_whose_solution_fails(tmp_path, capsys, directory):
    (tmp_path / "room.toml").write_text(
        '[room.broken_lock]\nextends = "lever_lock"\n'
        'solutions = [{ text = "Pull one.", steps = [{ do = "bump", at = [1, 1] }] }]\n'
    )
    assert main(["check", str(tmp_path)]) == 2
    assert "solution 1 fails: no safe path" in capsys.readouterr().err
