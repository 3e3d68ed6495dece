"""Buried caches, trap tells and the Tomb's murals, solved from what the player is shown."""

import re

import numpy as np
import pytest

from game.bot.inventory_view import get_nutrition
from game.content.registry import get_content
from game.core.geometry import add_points, get_neighbours
from game.core.pathfinding import compute_distance_map, flood_fill
from game.ecs.components import Fixture
from game.mapgen.builders.dungeon_plan import create_dungeon_plan
from game.mapgen.generator import generate_floor
from game.mapgen.validation.reachability import get_spawn_items
from game.model.blueprint import FixtureSpawn
from game.model.terrain import get_terrain_table
from game.rules.entity_factory import spawn_entity
from tests.support.console_harness import ConsoleHarness
from tests.support.prefab_samples import get_prefab_samples

STEPS = {"north": (0, -1), "south": (0, 1), "east": (1, 0), "west": (-1, 0)}
TRAIL_IDS = ("floor_special", "corridor")
ORDINALS = ["first", "second", "third", "fourth", "fifth"]


def apply_offset_text(origin, text):
    x, y = origin
    for count, name in re.findall(r"(\d+) (north|south|east|west)", text):
        x, y = x + int(count) * STEPS[name][0], y + int(count) * STEPS[name][1]
    return x, y


def list_fixtures(world, fixture_id):
    return [(world.get_position(e), f) for e, f in world.query(Fixture) if f.id == fixture_id]


def find_gaze_targets(world, journal_text):
    lines = []
    for (x, y), fixture in list_fixtures(world, "stone_watcher"):
        dx, dy = STEPS[re.search(r"due (\w+)", fixture.detail)[1]]
        lines.append({(x + dx * count, y + dy * count) for count in range(80)})
    return lines[0] & lines[1]


def find_paces_targets(world, journal_text):
    note_text = " ".join(journal_text.partition("Evidence")[2].replace("│", " ").split())
    return {apply_offset_text(world.floor.arrival_position, note_text)}


def find_map_targets(world, journal_text):
    rows, floor = re.findall(r"[#.?X]{11}", journal_text), world.floor
    assert len(rows) == 7
    return {
        (x + 5, y + 3)
        for x in range(floor.width - 10)
        for y in range(floor.height - 6)
        if all(
            character == "?" or floor.get_terrain((x + dx, y + dy)).solid == (character == "#")
            for dy, row in enumerate(rows)
            for dx, character in enumerate(row)
        )
    }


def find_symmetry_targets(world, journal_text):
    (((x, y), _),) = list_fixtures(world, "ring_plinth")
    stones = {position for position, _ in list_fixtures(world, "standing_stone")}
    return {(2 * x - stone_x, 2 * y - stone_y) for stone_x, stone_y in stones} - stones


SOLVERS = {
    "stone_watcher": find_gaze_targets,
    "surveyors_stone": find_paces_targets,
    "map_scrap": find_map_targets,
    "ring_plinth": find_symmetry_targets,
}


def enter_floor_with_evidence(evidence_id):
    """Try several seeds, because a floor with no space for its planned evidence has another."""
    for index in range(10):
        harness = ConsoleHarness(f"caches{index or ''}")
        for floor_id, plan in harness.session.game.plan.floors.items():
            if plan.evidence == evidence_id:
                harness.run_commands(f"goto {floor_id}", "god", "kill all")
                if list_fixtures(harness.world, evidence_id):
                    return harness
                break
    raise AssertionError(f"no floor has {evidence_id}")


@pytest.mark.parametrize("evidence_id", SOLVERS)
def test_the_evidence_gives_the_one_cell_where_a_search_finds_the_cache(evidence_id):
    harness = enter_floor_with_evidence(evidence_id)
    world = harness.world
    for position, _ in list_fixtures(world, evidence_id):
        harness.run_commands("teleport {} {}".format(*position))
    journal_text = harness.driver.read_screen_text("J")
    assert "Evidence" in journal_text
    harness.send_keys("<esc>")
    (target,) = SOLVERS[evidence_id](world, journal_text)
    ((_, cache),) = list_fixtures(world, "buried_cache")
    neighbour = next(p for p in get_neighbours(target) if not world.floor.get_terrain(p).solid)
    harness.run_commands("teleport {} {}".format(*neighbour), "keys s")
    assert cache.hidden
    harness.run_commands("teleport {} {}".format(*target))
    assert "buried cache" in harness.send_keys("s")
    prize_id = cache.contents[0].id
    harness.send_keys("g")
    assert prize_id in [item.id for item in harness.get_inventory().values()]


def test_exploring_reads_the_evidence_and_auto_search_misses_the_cache():
    harness = ConsoleHarness("caches")
    floors = harness.session.game.plan.floors
    floor_id = next(key for key, plan in floors.items() if plan.evidence)
    harness.run_commands(f"goto {floor_id}", "god", "kill all")
    for _ in range(40):
        harness.driver.send_keys("o<esc>O<esc>")
    assert any(note.kind == "evidence" for note in harness.world.run.notes)
    ((_, cache),) = list_fixtures(harness.world, "buried_cache")
    assert cache.hidden


def test_each_region_plans_one_cache_and_a_plan_without_evidence_builds_none():
    plan = create_dungeon_plan("caches")
    floor_ids = [key for key, floor_plan in plan.floors.items() if floor_plan.evidence]
    assert [(int(key.removeprefix("D:")) - 1) // 5 for key in floor_ids] == [0, 1, 2, 3, 4]
    plan.floors[floor_ids[0]].evidence = ""  # as in a format-1 save
    spawns = generate_floor(plan, floor_ids[0]).spawns
    assert "buried_cache" not in [getattr(spawn, "id", "") for spawn in spawns]


def test_every_trap_that_triggers_on_entry_has_a_tell():
    specs = get_content().fixture.values()
    assert not [s.id for s in specs if s.kind == "trap" and s.harms_on_entry() and not s.tell]


@pytest.mark.parametrize("keys", ["s", "l"])
def test_a_tell_is_removed_when_its_trap_is_found_or_triggered(keys):
    harness = ConsoleHarness()
    harness.clear_area(2)
    position = add_points(harness.position, (1, 0))
    spawn_entity(harness.world, FixtureSpawn("bear_trap", position, hidden=True))
    spawn_entity(harness.world, FixtureSpawn("loose_flagstone", position))
    harness.send_keys(keys)
    remaining_ids = [f.id for _, f in harness.world.get_components_at(position, Fixture)]
    assert remaining_ids == (["bear_trap"] if keys == "s" else [])


def test_exploring_stops_for_a_tell_and_triggers_no_hidden_trap():
    harness = ConsoleHarness("tells")
    harness.run_commands("goto D:12", "god", "kill all")
    specs = get_content().fixture
    traps = [f for _, f in harness.world.query(Fixture) if f.hidden and specs[f.id].tell]
    screens = " ".join(harness.send_keys("<esc>o") for _ in range(50))
    assert traps and not any(trap.use_count for trap in traps)
    assert any(specs[specs[trap.id].tell].name in screens for trap in traps)


def test_the_tombs_trail_and_murals_lead_to_the_stair():
    table = get_terrain_table()
    for level in get_prefab_samples("Arc:2"):
        floor, murals = level.floor, level.get_fixtures("mural")
        trail_mask = np.isin(floor.terrain, [table.code_by_id[key] for key in TRAIL_IDS])
        assert flood_fill(trail_mask, floor.arrival_position)[murals[1].position]
        passable = table.walkable[floor.terrain]
        for mural in murals[1:]:
            assert flood_fill(passable, floor.arrival_position)[mural.position]
            for sentence in mural.detail.split(". "):
                target = apply_offset_text(mural.position, sentence)
                assert table.secret[floor.terrain[target]] or "goes down" in sentence
                passable[target] = True
        assert floor.get_terrain(target).id == "exit"
        assert flood_fill(passable, floor.arrival_position)[target]


def test_the_tomb_holds_food_for_the_walk_to_its_stair_and_back():
    table = get_terrain_table()
    for level in get_prefab_samples("Arc:2"):
        floor = level.floor
        passable = (table.walkable | table.secret)[floor.terrain]
        distances = compute_distance_map(passable, floor.arrival_position)
        items = [item for spawn in level.spawns for item in get_spawn_items(spawn)]
        nutrition = sum(get_nutrition(item) * item.count for item in items)
        assert nutrition >= 2 * max(distances[position] for position in floor.exits)


def test_the_first_mural_names_the_stair_and_the_baited_shrine():
    shrines = [(73, 2), (64, 5), (52, 12), (68, 13), (71, 17)]
    for level in get_prefab_samples("Arc:2"):
        words = re.findall("|".join(ORDINALS), level.get_fixtures("mural")[0].detail)
        stair, bait = (shrines[ORDINALS.index(word)] for word in words)
        assert level.get_terrain_id(stair) == "exit"
        assert bait in [trap.position for trap in level.get_fixtures("mummy_trap")]
