"""Tombs, monster room devices, the choice vault and shops, played through the key map."""

import pytest

from game.content.registry import get_content
from game.core.geometry import compute_distance
from game.ecs.components import (
    Creature,
    ExclusiveChoice,
    GroundItem,
    Health,
    Inventory,
    Player,
    StatusEffects,
    Switch,
)
from game.ecs.world import PLAYER_ID
from game.engine.snapshot import create_snapshot, restore_snapshot
from game.mapgen.builders.corridors import get_door_front
from game.mapgen.builders.dungeon_plan import create_dungeon_plan
from game.model.blueprint import FixtureSpawn, SwitchLink
from game.rules.entity_factory import spawn_entity
from game.rules.environment import apply_force
from game.rules.naming import format_item_name
from tests.support.console_harness import ConsoleHarness
from tests.support.room_harness import sample_rooms
from tests.support.tomb_solutions import TOMB_SOLUTIONS, TombSolver


def spawn_room(room_id, *setup_commands):
    harness = ConsoleHarness()
    harness.run_commands(*setup_commands, f"spawn room {room_id}")
    return harness, harness.world.floor.rooms[-1]


def get_room_items(harness, room):
    world = harness.world
    return {
        world.get_position(entity): ground_item.item
        for entity, ground_item in world.query(GroundItem)
        if room.rect.contains_point(world.get_position(entity))
    }


def get_hp(harness, entity=PLAYER_ID):
    return harness.world.get_component(entity, Health).hp


@pytest.mark.parametrize("room_id", TOMB_SOLUTIONS)
def test_prepared_solution_takes_bait_and_leaves_few_attackers(room_id):
    harness, room = spawn_room(room_id, "level 3")
    (bait,) = get_room_items(harness, room).values()
    hp = get_hp(harness)
    TombSolver(harness).run_solution()
    assert bait.known and bait in harness.get_inventory().values()
    assert not harness.find_fixtures("mummy_trap", room.rect)
    harness.send_keys("." * 6)
    assert len(harness.list_hostiles()) <= 2 or room_id.endswith(("island", "gatehouse"))
    assert get_hp(harness) > hp / 2


@pytest.mark.parametrize("room_id", TOMB_SOLUTIONS)
def test_unprepared_tomb_raises_eight_mummies_of_hero_level(room_id):
    harness, _ = spawn_room(room_id, "level 9", "god")
    TombSolver(harness).take_bait()
    creatures = [harness.world.get_component(e, Creature) for e in harness.list_hostiles()]
    assert [(c.kind, c.level) for c in creatures] == [("orc_mummy", 9)] * 8


def test_orb_trap_asks_first_and_its_lever_leaves_one_mummy():
    harness = ConsoleHarness()
    harness.run_commands("level 17", "goto Arc:3", "kill all", "teleport 65 9")
    assert "spring the mummy trap" in harness.send_keys("g")
    harness.send_keys("n")
    harness.bump_cell((62, 7))
    harness.walk_to((65, 9))
    harness.pick_up()
    assert "took:orb_of_detection" in harness.world.run.flags
    assert len(harness.list_hostiles()) == 1


def test_vault_seals_the_rest_after_a_reload():
    harness, room = spawn_room("choice_vault")
    harness = ConsoleHarness(game=restore_snapshot(create_snapshot(harness.session.game), {}))
    items = get_room_items(harness, room)
    position = next(p for p, item in items.items() if item.spec.item_class == "ring")
    harness.walk_to(position)
    assert items[position].spec.name in harness.send_keys("g")
    harness.send_keys("y")
    assert items[position] in harness.get_inventory().values()
    assert not get_room_items(harness, room)
    assert len(harness.find_fixtures("sealed_case", room.rect)) == 4


def test_blast_over_whole_vault_frees_at_most_one_item():
    harness, room = spawn_room("choice_vault")
    apply_force(harness.world, harness.world.floor.create_mask(room.rect.list_points()), "blast")
    assert len(get_room_items(harness, room)) <= 1
    assert not harness.world.query(ExclusiveChoice)


@pytest.mark.parametrize("room_id", ["rat_warren", "gnoll_camp", "crab_midden"])
def test_listening_names_the_prize_that_the_leader_drops(room_id):
    harness, room = spawn_room(room_id, "level 12", "god")
    world = harness.world
    assert room.kind == "monster" and 6 <= len(harness.list_hostiles()) <= 10
    (boss,) = [e for e in harness.list_hostiles() if world.get_component(e, Creature).boss]
    (prize,) = world.get_component(boss, Inventory).items.values()
    assert format_item_name(world, prize) in harness.send_keys("s")
    for _ in range(200):
        if not (hostiles := harness.list_hostiles()):
            break
        positions = [world.get_position(entity) for entity in hostiles]
        harness.bump_cell(min(positions, key=lambda cell: compute_distance(cell, harness.position)))
    ground_items = [ground_item.item for _, ground_item in world.query(GroundItem)]
    assert prize in [*ground_items, *world.get_component(PLAYER_ID, Inventory).items.values()]


def spawn_device(fixture_id):
    """Return a gnoll camp, whose only device is `fixture_id`, in the player's cell."""
    harness, room = spawn_room("gnoll_camp", "god")
    door = room.doors[0]
    front = get_door_front(room.rect, door)
    for entity, _ in harness.world.query(Switch):
        harness.world.delete_entity(entity)
    link = SwitchLink((door, *room.rect.to_inset().list_points()))
    spawn_entity(harness.world, FixtureSpawn(fixture_id, front, link=link))
    return harness, room


@pytest.mark.parametrize("fixture_id", ["oil_brazier", "vent_bellows"])
def test_harmful_device_weakens_the_horde_but_leaves_a_fight(fixture_id):
    harness, _ = spawn_device(fixture_id)
    initial_hp = sum(get_hp(harness, entity) for entity in harness.list_hostiles())
    harness.send_keys("g" + "." * 10)
    assert 0 < sum(get_hp(harness, e) for e in harness.list_hostiles()) < 0.85 * initial_hp


def test_sluice_floods_and_chills():
    harness, room = spawn_device("sluice")
    harness.send_keys("g")
    assert harness.get_terrain_id(room.rect.centre) == "water"
    for entity in harness.list_hostiles():
        assert "chilled" in harness.world.get_component(entity, StatusEffects).statuses


def test_portcullis_crank_closes_and_reopens_the_door():
    harness, room = spawn_device("portcullis_crank")
    harness.send_keys("g")
    assert harness.get_terrain_id(room.doors[0]) == "dropped_portcullis"
    harness.send_keys("g")
    assert harness.get_terrain_id(room.doors[0]) == "open_door"


def test_poised_boulder_rolls_through_the_door():
    harness, room = spawn_device("poised_boulder")
    (door_x, door_y), (x, y) = room.doors[0], harness.position
    behind = (2 * x - door_x, 2 * y - door_y)
    harness.set_terrain(behind, "floor")
    harness.run_commands(f"teleport {behind[0]} {behind[1]}")
    victim_position = (2 * door_x - x, 2 * door_y - y)
    if victim_position not in harness.world.creature_by_position:
        harness.world.set_position(harness.list_hostiles()[0], victim_position)
    victim = harness.world.creature_by_position[victim_position]
    harness.bump_cell((x, y))
    assert not harness.world.is_alive(victim)
    assert harness.find_fixtures("loosed_boulder", room.rect)


def test_showpiece_is_bought_at_its_price():
    harness, _ = spawn_room("shop as D:6", "give gold 650")
    world = harness.world
    entity, showpiece = max(world.query(GroundItem), key=lambda pair: pair[1].price)
    gold = world.get_component(PLAYER_ID, Player).gold
    harness.walk_to(world.get_position(entity))
    harness.pick_up()
    assert showpiece.item in harness.get_inventory().values()
    assert world.get_component(PLAYER_ID, Player).gold == gold - 650


def test_summoning_remains_are_cursed_about_one_time_in_three():
    rooms = sample_rooms("hidden_summoning", 200)
    assert 52 <= sum(r.get_fixtures("skeletal_remains")[0].contents[0].cursed for r in rooms) <= 82


@pytest.mark.parametrize("seed", range(10))
def test_plan_gives_each_region_a_monster_room_and_one_vault(seed):
    plan, specs = create_dungeon_plan(str(seed)), get_content().room
    for top in range(1, 26, 5):
        room_ids = [r for depth in range(top, top + 4) for r in plan.floors[f"D:{depth}"].rooms]
        assert room_ids.count("choice_vault") == 1
        assert any(specs[room_id].kind == "monster" for room_id in room_ids)


def test_no_floor_has_two_tombs():
    floor_plans = [p for seed in range(30) for p in create_dungeon_plan(str(seed)).floors.values()]
    assert max(sum(r in TOMB_SOLUTIONS for r in p.rooms) for p in floor_plans) == 1
