"""The Tomb of the Toltec Kings."""

from collections import Counter
from itertools import product

import pytest

from game.content.registry import get_content
from game.core.geometry import get_neighbours
from game.core.pathfinding import flood_fill
from game.ecs.components import Creature
from game.mapgen.core.floor_ids import get_prefabs_by_floor
from game.mapgen.prefabs.generator import generate_prefab_floor
from game.mapgen.prefabs.parser import get_variant_options
from game.mapgen.sweep.prefab_sweep import iter_prefab_variants, validate_prefab_variant
from game.model import commands
from game.model.terrain import get_terrain_table
from tests.support.prefab_samples import (
    SEED_COUNT,
    PrefabSample,
    collect_selected_options,
    get_prefab_samples,
    get_rect_cells,
    get_spawn_positions,
)
from tests.support.quest_driver import QuestDriver

TOMB = "Arc:2"
DOOR_SETS = [
    [(75, 6), (74, 7), (75, 8)],
    [(64, 7), (66, 7), (68, 5)],
    [(50, 5), (53, 13)],
    [(64, 14), (66, 16), (66, 17), (66, 18)],
    [(61, 12), (62, 13)],
    [(72, 10), (74, 12)],
    [(68, 8), (69, 9)],
]
WALL_SETS = [[(61, 6), (65, 2), (69, 3)], [(62, 11), (70, 2)], [(53, 2), (54, 14)]]
ALTAR_POSITIONS = {(73, 2), (64, 5), (52, 12), (68, 13), (71, 17)}
FIXED_MUMMY_TRAPS = {(71, 8), (57, 13), (54, 16)}
CHESTS = {(75, 7), (63, 11), (70, 15), (72, 15)}
TRAP_ROOM, LOWER_HALL, INTERIOR_CELLS = (
    get_rect_cells(57, 7, 62, 9),
    get_rect_cells(60, 16, 65, 18),
    get_rect_cells(48, 1, 75, 18),
)


def test_the_stair_is_on_the_west_edge_with_a_clear_path_to_the_avenue():
    assert len({level.floor.arrival_position for level in get_prefab_samples(TOMB)}) > 8
    for level in get_prefab_samples(TOMB):
        assert level.floor.arrival_position in get_rect_cells(0, 2, 0, 17)
        assert (34, 8) in level.find_reachable_cells(
            blocked_cells=level.find_terrain_cells("high_grass")
        )


def test_walls_cannot_be_dug_but_the_floor_can():
    assert all(
        level.floor.no_dig.all() and level.floor.can_dig_down for level in get_prefab_samples(TOMB)
    )
    driver = QuestDriver(TOMB)
    driver.give_item("pick_axe")
    driver.teleport_to((39, 8))
    assert "too hard" in driver.move_player((1, 0)).rejection_message
    driver.run_command(commands.TakeStairs(confirmed=True))
    assert driver.floor.floor_id == "Arc:3"


def test_magic_mapping_is_rejected():
    driver = QuestDriver(TOMB)
    read = commands.Use(driver.give_item("scroll_of_magic_mapping"))
    assert "refuses to be mapped" in driver.send_command(read).rejection_message
    driver.world.run.identified.clear()  # an unidentified scroll is consumed without effect
    driver.run_command(read)
    assert "refuses to be mapped" in driver.log_text
    assert not driver.floor.memory[40:].any() and driver.get_terrain_id((48, 8)) == "secret_door"


@pytest.mark.parametrize("doors", DOOR_SETS)
def test_one_door_of_each_set_is_secret_and_the_rest_are_wall(doors):
    assert collect_selected_options(TOMB, doors, "secret_door") == set(doors)
    assert all(
        len(level.find_terrain_cells("wall") & {*doors}) == len(doors) - 1
        for level in get_prefab_samples(TOMB)
    )


def test_no_door_is_plain_and_each_has_a_clue_beside_it():
    for level in get_prefab_samples(TOMB):
        assert not level.find_terrain_cells("door", "open_door", "locked_door")
        assert len(level.find_terrain_cells("secret_door")) == 23 + len(DOOR_SETS)
        clues = get_spawn_positions(
            s for s in level.get_fixtures() if get_content().fixture[s.id].clue
        )
        for x, y in level.find_terrain_cells("secret_door", "secret_corridor"):
            assert clues & get_rect_cells(x - 2, y - 2, x + 2, y + 2)


@pytest.mark.parametrize("walls", WALL_SETS)
def test_one_wall_of_each_set_is_a_gap(walls):
    assert collect_selected_options(TOMB, walls, "floor") == set(walls)


def test_the_pairs_of_walls_open_together():
    for level in get_prefab_samples(TOMB):
        assert (
            level.get_terrain_id((53, 2))
            == level.get_terrain_id((54, 2))
            != level.get_terrain_id((55, 14))
        )


def test_the_mummies_are_human_and_asleep():
    for level in get_prefab_samples(TOMB):
        mummies = [m for m in level.get_monsters() if "mummy" in m.id]
        assert [(m.id, m.asleep) for m in mummies] == [("human_mummy", True)] * 22


def test_the_four_chests_hold_something():
    for level in get_prefab_samples(TOMB):
        assert get_spawn_positions(level.get_fixtures("chest")) == CHESTS
        assert all(level.get_chest_contents(position) for position in CHESTS)


def test_each_trap_room_cell_has_a_50_percent_trap_chance():
    trap_counts = Counter(
        position
        for level in get_prefab_samples(TOMB)
        for position in get_spawn_positions(level.get_traps()) & TRAP_ROOM
    )
    assert set(trap_counts) == TRAP_ROOM
    assert trap_counts.total() / (len(TRAP_ROOM) * SEED_COUNT) == pytest.approx(0.5, abs=0.06)


def test_ten_other_traps_lie_on_the_floor_of_the_tombs():
    for level in get_prefab_samples(TOMB):
        special = TRAP_ROOM | get_spawn_positions(
            level.get_fixtures("mummy_trap", "rolling_boulder_trap")
        )
        others = get_spawn_positions(level.get_traps()) - special
        assert len(others) == 10 and others <= INTERIOR_CELLS & level.find_terrain_cells("floor")


def test_each_mummy_trap_is_hidden_under_a_very_good_item():
    for level in get_prefab_samples(TOMB):
        traps = level.get_fixtures("mummy_trap")
        assert len(traps) == 4 and get_spawn_positions(traps) > FIXED_MUMMY_TRAPS
        for trap in traps:
            bait = level.get_item_at(trap.position)
            assert trap.hidden and bait.level >= 2 and not bait.cursed


@pytest.mark.parametrize("position", sorted(FIXED_MUMMY_TRAPS))
def test_taking_the_bait_spawns_a_mummy_on_every_free_cell_and_frightens(position):
    driver = QuestDriver(TOMB)
    driver.remove_hostiles()
    driver.teleport_to(position)
    assert position in driver.find_fixture_positions("mummy_trap")
    boulders = driver.find_fixture_positions("boulder")
    free = [
        n
        for n in get_neighbours(position)
        if not driver.floor.get_terrain(n).solid and n not in boulders
    ]
    driver.run_command(commands.PickUp())
    spawned_kinds = [
        driver.world.get_component(driver.world.creature_by_position[neighbour], Creature).kind
        for neighbour in free
    ]
    assert spawned_kinds and all("mummy" in kind for kind in spawned_kinds)
    assert "frightened" in driver.get_statuses() and position not in driver.find_fixture_positions(
        "mummy_trap"
    )


def test_the_statues_are_of_golems_and_a_few_men_and_block_nothing():
    statues = [
        statue for level in get_prefab_samples(TOMB) for statue in level.get_fixtures("statue")
    ]
    subjects = Counter(statue.detail.partition(",")[0] for statue in statues)
    assert set(subjects) == {"A golem of stone", "A golem of clay", "A man"}
    assert subjects["A man"] < len(statues) / 4 and not get_content().fixture["statue"].blocks


def test_five_positions_are_shuffled_among_three_altars_the_stair_and_a_mummy_trap():
    for level in get_prefab_samples(TOMB):
        kinds = [
            s.id for s in level.get_fixtures() if s.position in ALTAR_POSITIONS and "altar" in s.id
        ]
        assert sorted(kinds) == ["chaotic_altar", "lawful_altar", "neutral_altar"]
        (fourth,) = get_spawn_positions(level.get_fixtures("mummy_trap")) - FIXED_MUMMY_TRAPS
        assert {level.exit_position, fourth} == ALTAR_POSITIONS - get_spawn_positions(
            level.get_fixtures(*kinds)
        )
    assert {level.exit_position for level in get_prefab_samples(TOMB)} == ALTAR_POSITIONS


def test_each_column_of_the_lower_hall_has_one_rolling_boulder_trap():
    seen = set()
    for level in get_prefab_samples(TOMB):
        plates = get_spawn_positions(level.get_fixtures("rolling_boulder_trap"))
        assert sorted(x for x, _ in plates) == list(range(60, 66))
        seen |= plates
    assert seen == LOWER_HALL


def test_each_boulder_rolls_along_its_own_column_and_stays_on_the_map():
    driver = QuestDriver(TOMB, mortal=True)
    driver.remove_hostiles()
    for x, y in sorted(driver.find_fixture_positions("rolling_boulder_trap")):
        driver.run_command(commands.HealFully())
        before, initial_hp = driver.find_fixture_positions("boulder"), driver.get_hp()
        driver.teleport_to((x, y))
        (start,), (end,) = (
            before - driver.find_fixture_positions("boulder"),
            driver.find_fixture_positions("boulder") - before,
        )
        assert start[0] == end[0] == x and {start[1], end[1]} <= {14, 15, 19}
        assert driver.get_hp() < initial_hp


def test_snakes_and_spiders_live_in_the_tomb_and_more_snakes_in_the_jungle():
    for level in get_prefab_samples(TOMB):
        assert level.count_monsters(INTERIOR_CELLS) == {
            "human_mummy": 22,
            "snake": 6,
            "cave_spider": 4,
        }
        assert level.count_monsters(get_rect_cells(0, 0, 38, 19)) == {"snake": 5}


def test_the_gold_is_reached_by_a_diagonal_step():
    for level in get_prefab_samples(TOMB):
        assert (41, 11) in level.find_reachable_cells() - level.find_reachable_cells(
            blocked_cells=[(40, 13)]
        )


def test_all_6912_variants_connect_and_in_768_a_boulder_blocks_one_altar():
    level, terrain_table, spec = (
        get_prefab_samples(TOMB)[0],
        get_terrain_table(),
        get_prefabs_by_floor()[TOMB],
    )
    options = get_variant_options(spec)
    base_passable = (terrain_table.walkable | terrain_table.secret)[level.floor.terrain]
    for option in (option for choice in options for option in choice):
        base_passable &= ~option
    boulders, unreachable_counts = (
        level.floor.create_mask(get_spawn_positions(level.get_fixtures("boulder"))),
        Counter(),
    )
    goals = ALTAR_POSITIONS | FIXED_MUMMY_TRAPS | CHESTS
    for variant in product(*options):
        passable = base_passable.copy()
        for option in variant:
            passable |= option
        reachable = flood_fill(passable & ~boulders, (34, 8))
        missed = tuple(position for position in goals if not reachable[position])
        unreachable_counts[missed] += 1
        assert not missed or flood_fill(passable, (34, 8))[missed[0]]
    assert unreachable_counts == {(): 6144, ((64, 5),): 768}


def test_the_stair_is_never_behind_a_boulder():
    assert all(
        level.exit_position in level.find_reachable_cells() for level in get_prefab_samples(TOMB)
    )
    blocking_cells = [(66, 7), (68, 8), (61, 6)]
    choices = get_variant_options(get_prefabs_by_floor()[TOMB])
    variant = [
        next((o for o in c if any(o[position] for position in blocking_cells)), c[0])
        for c in choices
    ]
    exits = {
        PrefabSample(generate_prefab_floor(str(seed), TOMB, variant)).exit_position
        for seed in range(25)
    }
    assert exits == ALTAR_POSITIONS - {(64, 5)}


def test_sampled_variants_are_valid():
    variants = list(iter_prefab_variants())
    assert sum(floor_id == TOMB for floor_id, _ in variants) == 6912
    assert [
        error for variant_key in variants[::211] for error in validate_prefab_variant(variant_key)
    ] == []
