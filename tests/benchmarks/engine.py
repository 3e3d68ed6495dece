"""Benchmark the engine's worst-case turns without a terminal: `python -m
tests.benchmarks.engine`.
"""

import os
import time
from statistics import median, quantiles

from game.core.masks import mask_to_points
from game.ecs.components import AI
from game.ecs.world import PLAYER_ID
from game.mapgen.builders.dungeon_plan import create_dungeon_plan
from game.mapgen.core.floor_ids import list_floor_ids
from game.mapgen.generator import generate_floor
from game.model.commands import Move, ToggleGod, Wait
from game.rules.fields import add_field
from tests.support.map_fixture import EAST, WEST, MapFixture

SEED = os.urandom(3).hex()


def measure_milliseconds(action, *arguments):
    start = time.process_time()
    action(*arguments)
    return (time.process_time() - start) * 1000


def create_largest_floor(terrain_glyph):
    arena = MapFixture(
        "\n".join(["#" * 78, *["#" + terrain_glyph * 76 + "#"] * 34, "#" * 78]), seed=SEED
    )
    arena.execute_command(ToggleGod())
    return arena


def measure_fire_and_gas_turns():
    """Yield turn times in milliseconds with fire and two gases in every cell, as the grass burns
    out.
    """
    for _ in range(20):
        arena = create_largest_floor('"')
        full_mask = ~arena.world.floor.create_mask(())
        for field, strength in (("fire", 5), ("toxic_gas", 60), ("smoke", 60)):
            add_field(arena.world, field, full_mask, strength)
        yield from (measure_milliseconds(arena.game.step, Wait()) for _ in range(5))


def measure_hunting_turns(monster_count):
    """Yield turn times in milliseconds while `monster_count` monsters chase a moving player."""
    for _ in range(5):
        arena = create_largest_floor(".")
        world = arena.world
        free_cells = [
            position
            for position in mask_to_points(world.floor.terrain == world.floor.terrain[1, 1])
            if position not in world.creature_by_position
        ]
        free_cells.sort(key=lambda position: abs(position[0] - 39) + abs(position[1] - 18))
        for position in world.rng.sample(free_cells[30 : 30 + monster_count * 4], monster_count):
            arena.spawn_monster(world.rng.choice(("orc", "orc", "orc_warrior", "ogre")), position)
        for turn in range(20):
            for _, ai_state in world.query(AI):
                ai_state.state, ai_state.goal = "hunting", world.get_position(PLAYER_ID)
            yield measure_milliseconds(arena.game.step, Move((EAST, WEST)[turn % 2]))


def measure_floor_generation(floor_ids):
    for seed in range(10):
        plan = create_dungeon_plan(f"{SEED} {seed}")
        yield from (measure_milliseconds(generate_floor, plan, floor_id) for floor_id in floor_ids)


def main():
    print(f"Seed {SEED}\n\n| | Median (ms) | 99th percentile (ms) |\n|---|---|---|")
    for name, samples in {
        "a turn on a floor full of fire and gas": measure_fire_and_gas_turns(),
        "a turn with 27 monsters hunting": measure_hunting_turns(27),
        "a turn with 270 monsters hunting": measure_hunting_turns(270),
        "building a floor of D:1-26": measure_floor_generation(
            [f"D:{depth}" for depth in range(1, 27)]
        ),
        "building any floor": measure_floor_generation(list_floor_ids()),
    }.items():
        times = list(samples)
        print(f"| {name} | {median(times):.2f} | {quantiles(times, n=100)[-1]:.2f} |")


if __name__ == "__main__":
    main()
