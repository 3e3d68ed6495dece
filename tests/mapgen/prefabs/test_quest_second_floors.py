"""The Earth-Lord's monastery, the Demon Pass, Thoth Amon's lair and the Shattered Bridge."""

from collections import Counter

import pytest

from game.content.registry import get_content
from game.core.geometry import compute_distance
from game.core.masks import mask_to_points
from game.model import commands
from tests.support.prefab_samples import (
    ELEMENTALS,
    SEED_COUNT,
    collect_selected_options,
    get_prefab_samples,
    get_rect_cells,
    get_spawn_positions,
    measure_terrain_percent,
)
from tests.support.quest_driver import QuestDriver

VALLEY, PASS, LAIR, BRIDGE = "Mon:2", "Pri:2", "Bar:2", "Val:2"
TEMPLE = get_rect_cells(54, 6, 72, 13)
TEMPLE_ROOMS = [
    get_rect_cells(54, 6, 61, 7),
    get_rect_cells(65, 6, 72, 7),
    get_rect_cells(54, 12, 61, 13),
    get_rect_cells(65, 12, 72, 13),
]
WEST_FENCE, EAST_FENCE = (
    get_rect_cells(0, 9, 4, 9) | get_rect_cells(4, 10, 4, 13),
    get_rect_cells(50, 5, 50, 14),
)
BRIDGE_CELLS = get_rect_cells(20, 7, 55, 12)


def count_spawn_ids(spawns):
    return Counter(spawn.id for spawn in spawns)


def test_valley_cannot_be_dug_or_teleported_in():
    for floor in (level.floor for level in get_prefab_samples(VALLEY)):
        assert floor.no_dig.all() and floor.no_teleport.all() and not floor.can_dig_down
    driver = QuestDriver(VALLEY)
    read = driver.send_command(commands.Use(driver.give_item("scroll_of_teleportation")))
    assert "forbids teleporting" in read.rejection_message and driver.position == (0, 0)


def test_valley_is_lit_except_inside_the_building():
    assert all(
        set(mask_to_points(~level.floor.lit)) == get_rect_cells(63, 3, 73, 11)
        for level in get_prefab_samples(VALLEY)
    )


def test_valley_building_has_one_secret_outer_door_and_one_plain_inner_door():
    outer, inner = {(68, 3), (63, 7), (73, 7), (68, 11)}, {(68, 5), (66, 7), (70, 7), (68, 9)}
    assert collect_selected_options(VALLEY, outer, "secret_door") == outer
    assert collect_selected_options(VALLEY, inner, "door") == inner
    for level in get_prefab_samples(VALLEY):
        assert len(level.find_terrain_cells("wall") & (outer | inner)) == 6
        assert level.exit_position in level.find_reachable_cells(
            boulders_block=False
        ) - level.find_reachable_cells(use_secret_doors=False, boulders_block=False)


def test_valley_has_three_random_elementals_besides_those_drawn():
    for level in get_prefab_samples(VALLEY):
        assert (
            len(level.get_monsters(*ELEMENTALS)) == 14 + 3 and len(level.get_monsters("xorn")) == 7
        )
    assert {m.id for level in get_prefab_samples(VALLEY) for m in level.get_monsters()} == {
        *ELEMENTALS,
        "xorn",
    }


def test_valley_chests_in_the_buildings_corners_have_random_contents():
    corners = {(63, 3), (73, 3), (63, 11), (73, 11)}
    assert all(
        get_spawn_positions(level.get_fixtures("chest")) == corners
        for level in get_prefab_samples(VALLEY)
    )
    assert (
        len({level.get_chest_contents((63, 3))[0].id for level in get_prefab_samples(VALLEY)}) > 10
    )


def test_valley_has_ten_objects_within_reach():
    for level in get_prefab_samples(VALLEY):
        assert len(level.get_item_spawns()) == 10 and get_spawn_positions(
            level.get_item_spawns()
        ) <= level.find_reachable_cells(boulders_block=False)


def test_valley_has_five_boulders_and_each_rolling_boulder_trap_is_in_line_with_one():
    for level in get_prefab_samples(VALLEY):
        boulders = get_spawn_positions(level.get_fixtures("boulder"))
        assert len(boulders) == 5
        for x, y in get_spawn_positions(level.get_fixtures("rolling_boulder_trap")):
            assert any(x == a or y == b or abs(x - a) == abs(y - b) for a, b in boulders)


def test_valley_has_a_bear_trap_in_the_first_seven_columns():
    assert all(
        get_spawn_positions(v.get_fixtures("bear_trap")) & get_rect_cells(0, 0, 6, 18)
        for v in get_prefab_samples(VALLEY)
    )


def test_valley_has_seven_other_traps_of_five_kinds():
    assert all(len(level.get_traps()) == 1 + 7 for level in get_prefab_samples(VALLEY))
    kinds = {trap.id for level in get_prefab_samples(VALLEY) for trap in level.get_traps()}
    assert kinds == {"pit", "spiked_pit", "rolling_boulder_trap", "bear_trap", "land_mine"}


def test_pass_is_dark_and_cannot_be_dug():
    for floor in (level.floor for level in get_prefab_samples(PASS)):
        assert not floor.lit.any() and floor.no_dig.all() and not floor.can_dig_down


def test_pass_lets_nothing_teleport_beyond_the_east_fence():
    for level in get_prefab_samples(PASS):
        assert set(mask_to_points(level.floor.no_teleport)) == get_rect_cells(51, 0, 76, 19)
    driver, landings = QuestDriver(PASS), set()
    driver.remove_hostiles()
    for _ in range(25):
        driver.run_command(commands.Use(driver.give_item("scroll_of_teleportation")))
        landings.add(driver.position)
    assert len(landings) > 15 and max(x for x, _ in landings) <= 50


def test_pass_south_bank_is_a_tenth_trees():
    assert measure_terrain_percent(PASS, "tree", get_rect_cells(30, 11, 40, 16)) == pytest.approx(
        10, abs=2
    )
    assert (
        measure_terrain_percent(
            PASS, "tree", get_rect_cells(6, 6, 20, 13) | get_rect_cells(41, 6, 49, 15)
        )
        == 0
    )


def test_pass_thicket_is_four_fifths_trees_with_a_way_through():
    # The path removes a few trees.
    assert 65 < measure_terrain_percent(PASS, "tree", get_rect_cells(1, 0, 12, 4)) <= 80
    assert all(
        level.exit_position in level.find_reachable_cells() for level in get_prefab_samples(PASS)
    )


def test_pass_has_clouds_on_the_left_and_at_the_right_edge():
    assert measure_terrain_percent(PASS, "cloud", get_rect_cells(6, 6, 20, 13)) == pytest.approx(
        3, abs=0.8
    )
    assert measure_terrain_percent(PASS, "cloud", get_rect_cells(71, 15, 75, 19)) == pytest.approx(
        3, abs=1.5
    )
    assert measure_terrain_percent(PASS, "cloud", TEMPLE) == 0


def test_pass_fences_each_lack_one_bar_and_a_chain_lies_there():
    for level in get_prefab_samples(PASS):
        openings = (WEST_FENCE | EAST_FENCE) - level.find_terrain_cells("iron_bars")
        assert len(openings & WEST_FENCE) == len(openings & EAST_FENCE) == 1
        assert {level.get_item_at(opening).id for opening in openings} == {"iron_chain"}


def test_pass_can_be_crossed_only_by_the_gap_and_the_temples_doors():
    for level in get_prefab_samples(PASS):
        for chokepoint in (
            EAST_FENCE,
            get_rect_cells(53, 9, 53, 10),
            get_rect_cells(73, 9, 73, 10),
        ):
            assert level.exit_position not in level.find_reachable_cells(blocked_cells=chokepoint)


def test_pass_has_five_pits_and_two_bear_traps():
    for level in get_prefab_samples(PASS):
        traps = count_spawn_ids(trap for trap in level.get_traps() if trap.position not in TEMPLE)
        assert traps["pit"] + traps["spiked_pit"] == 5 and traps["bear_trap"] == 2
        assert traps.total() == 7


def test_pass_has_three_mummies_and_six_more_monsters():
    for level in get_prefab_samples(PASS):
        assert len(level.get_monsters("human_mummy")) == 3
        assert (
            len(level.get_monsters()) - len(level.get_monsters("priest_of_moloch", "vampire_lord"))
            == 9
        )


def test_pass_vampire_lord_is_asleep():
    assert all(
        [m.asleep for m in level.get_monsters("vampire_lord")] == [True]
        for level in get_prefab_samples(PASS)
    )


def test_pass_altar_of_moloch_has_a_peaceful_priest_and_a_hostile_one_above_it():
    assert all(
        get_spawn_positions(level.get_fixtures("altar_of_moloch")) == {(63, 10)}
        for level in get_prefab_samples(PASS)
    )
    for level in get_prefab_samples(PASS):
        priests = {m.position: m.side for m in level.get_monsters("priest_of_moloch")}
        assert priests == {(63, 9): "hostile", (64, 10): None}
    driver = QuestDriver(PASS)
    assert sorted(map(driver.get_side, driver.find_monsters("priest_of_moloch"))) == [
        "hostile",
        "peaceful",
    ]


def test_pass_temple_has_four_items_in_each_room():
    for level in get_prefab_samples(PASS):
        assert [
            len(get_spawn_positions(level.get_item_spawns()) & room) for room in TEMPLE_ROOMS
        ] == [4] * 4


def test_pass_temple_has_a_trap_in_each_room_and_two_more():
    for level in get_prefab_samples(PASS):
        traps = get_spawn_positions(level.get_traps())
        assert all(traps & room for room in TEMPLE_ROOMS) and len(traps & TEMPLE) == 6


def get_village_cells(level):
    return level.find_reachable_cells((57, 8))


def test_lair_is_dark_with_diggable_walls_a_hard_floor_and_no_teleporting():
    for floor in (level.floor for level in get_prefab_samples(LAIR)):
        assert floor.no_teleport.all() and not (
            floor.lit.any() or floor.no_dig.any() or floor.can_dig_down
        )


def test_lair_has_thoth_amon_on_an_altar_with_the_heart_in_a_ring_of_rocks():
    for level in get_prefab_samples(LAIR):
        assert get_spawn_positions(level.get_fixtures("lawful_altar")) == get_spawn_positions(
            level.get_monsters("thoth_amon")
        )
        assert level.get_item_at((57, 8)).id == "heart_of_ahriman"
        assert (
            sum(
                compute_distance(position, (57, 8)) in (2, 3)
                for position in get_spawn_positions(level.get_item_spawns("rock"))
            )
            == 12
        )


def test_lair_village_has_186_cells_and_its_own_monsters():
    for level in get_prefab_samples(LAIR):
        assert len(get_village_cells(level)) == 186
        assert level.count_monsters(get_village_cells(level)) == {
            "thoth_amon": 1, "orc_shaman": 5, "olog_hai": 2, "ogre_king": 3, "kobold_lord": 1,
            "kobold_shaman": 2,
        }  # fmt: skip


def test_lair_has_twenty_squeaky_boards_in_the_village_and_twenty_just_outside():
    for level in get_prefab_samples(LAIR):
        boards, village = (
            get_spawn_positions(level.get_fixtures("squeaky_board")),
            get_village_cells(level),
        )
        assert len(boards & village) == len(boards - village) == 20
        assert all(
            village & get_rect_cells(x - 5, y - 5, x + 5, y + 5) for x, y in boards - village
        )


def test_lair_has_ten_bear_traps_and_ten_spiked_pits():
    for level in get_prefab_samples(LAIR):
        assert count_spawn_ids(level.get_traps()) == {
            "squeaky_board": 40,
            "bear_trap": 10,
            "spiked_pit": 10,
        }


def test_lair_steppe_has_two_percent_trees_and_8_plus_2d4_boulders():
    assert measure_terrain_percent(LAIR, "tree", get_rect_cells(0, 0, 30, 19)) == pytest.approx(
        2, abs=0.4
    )
    scattered = [len(level.get_fixtures("boulder")) - 28 for level in get_prefab_samples(LAIR)]
    assert min(scattered) >= 10 and max(scattered) <= 16
    assert sum(scattered) / SEED_COUNT == pytest.approx(13, abs=0.7)


def test_lair_grass_thickens_with_distance_from_the_village_and_never_enters_it():
    assert all(
        not get_village_cells(level) & level.find_terrain_cells("grass")
        for level in get_prefab_samples(LAIR)
    )
    shares = [
        measure_terrain_percent(LAIR, "grass", get_rect_cells(x, 0, x + 9, 19))
        for x in (40, 30, 20, 10, 0)
    ]
    assert shares == sorted(shares) and shares[0] < 10 and shares[-1] > 75


def test_lair_horde_lies_in_a_line_before_the_village():
    for level in get_prefab_samples(LAIR):
        horde = [m for m in level.get_monsters() if m.position not in get_village_cells(level)]
        assert get_spawn_positions(horde) <= get_rect_cells(31, 0, 41, 19)
        family_counts = Counter(
            next(k for k in ("ogre", "troll", "orc", "kobold") if k in m.id) for m in horde
        )
        assert family_counts == {"ogre": 10 + 4, "troll": 8 + 6, "orc": 3, "kobold": 4}
        assert count_spawn_ids(horde)["ogre"] >= 10 and count_spawn_ids(horde)["rock_troll"] >= 8


def test_lair_camp_has_3_plus_1d5_candles_which_give_light():
    camp = get_rect_cells(33, 0, 39, 19)
    counts = [
        len(get_spawn_positions(level.get_item_spawns("candle")) & camp)
        for level in get_prefab_samples(LAIR)
    ]
    assert {4, 5, 6, 7, 8} <= set(counts) <= set(range(4, 10))  # a random object may be one too
    driver = QuestDriver(LAIR)
    driver.remove_hostiles()
    x, y = next(
        position
        for position in sorted(
            get_spawn_positions(get_prefab_samples(LAIR)[1].get_item_spawns("candle"))
        )
        if position[1] > 9
    )
    driver.walk_to((x - 6, y))
    assert driver.floor.visible[x, y] and not driver.floor.visible[x - 12, y]


def test_lair_has_ten_other_objects():
    for level in get_prefab_samples(LAIR):
        others = (
            len(level.get_item_spawns())
            - len(level.get_item_spawns("candle", "heart_of_ahriman"))
            - 12
        )
        assert others == 10 or (
            others < 10 and len(level.get_item_spawns("candle")) >= 4 + 10 - others
        )


def test_lair_village_opens_to_a_pick_and_not_to_a_squeeze():
    driver = QuestDriver(LAIR)
    driver.remove_hostiles()
    driver.teleport_to((58, 15))
    assert "will not move" in driver.move_player((-1, -1)).rejection_message
    driver.teleport_to((57, 13))  # inside, with no pick
    assert "Squeeze" in driver.send_command(commands.Move((0, 1))).input_request.prompt
    driver.teleport_to((58, 15))
    driver.give_item("pick_axe")
    driver.run_command(commands.Move((-1, -1)))
    assert (57, 14) not in driver.find_fixture_positions("boulder")


def create_levitating_driver(mortal=False):
    driver = QuestDriver(BRIDGE, mortal=mortal)
    driver.give_item("boots_of_levitation")
    driver.toggle_equipment("boots_of_levitation")
    return driver


def find_bridge_gaps(driver):
    return {position for position in BRIDGE_CELLS if driver.get_terrain_id(position) == "air"}


def test_bridge_air_requires_confirmation_and_kills_a_walking_player():
    driver = QuestDriver(BRIDGE, mortal=True)
    driver.teleport_to((19, 8))
    assert "kill you" in driver.send_command(commands.Move((1, 0))).input_request.prompt
    driver.move_player((1, 0))
    assert driver.world.run.outcome != "playing" and "air" in driver.world.run.end_cause


def test_bridge_air_can_be_flown_over_and_its_clouds_stood_on():
    driver = create_levitating_driver(mortal=True)
    driver.walk_to((20, 17))
    driver.toggle_equipment("boots_of_levitation")
    driver.run_command(commands.Move((1, 0)))
    assert (
        driver.get_terrain_id(driver.position) == "cloud" and driver.world.run.outcome == "playing"
    )


def test_bridge_has_no_route_on_foot_and_the_boots_cannot_be_left_behind():
    assert all(
        max(x for x, _ in level.find_reachable_cells()) < 40 for level in get_prefab_samples(BRIDGE)
    )
    driver = create_levitating_driver()
    boots = driver.find_item_letter("boots_of_levitation")
    for command in (commands.Drop(boots), commands.Throw(boots, target=(1, 1))):
        assert "never get back" in driver.game.step(command).rejection_message


def assert_bridge_permanently_repaired(driver):
    for _ in range(2):
        assert not find_bridge_gaps(driver) and driver.get_terrain_id((66, 9)) == "lava"
        assert {driver.floor.tints.item(x, y) - y for x, y in BRIDGE_CELLS} == {-6}
        driver.save_and_resume()
    driver.run_command(commands.Goto("Val:1"))
    driver.save_and_resume()
    driver.run_command(commands.Goto(BRIDGE))
    assert not find_bridge_gaps(driver) and driver.log_text.count("Bifrost is whole") == 1


def test_bridge_is_repaired_on_return_when_surtur_died_elsewhere():
    driver = create_levitating_driver()
    driver.run_command(commands.Goto("Val:3"))
    driver.run_command(commands.Goto(BRIDGE))
    assert find_bridge_gaps(driver)
    driver.run_command(commands.Goto("Val:3"))
    driver.kill_monster("lord_surtur")
    driver.save_and_resume()
    driver.travel_to_floor(BRIDGE)
    assert_bridge_permanently_repaired(driver)


def test_bridge_is_repaired_immediately_when_surtur_dies_on_it():
    driver = create_levitating_driver()
    driver.remove_hostiles()
    driver.run_command(commands.Goto("Val:3"))
    driver.remove_hostiles("lord_surtur")
    (surtur,) = driver.find_monsters("lord_surtur")
    driver.world.set_position(surtur, (2, 6))
    driver.wait_turns()
    driver.travel_to_floor(BRIDGE)
    assert find_bridge_gaps(driver) and driver.find_monsters("lord_surtur")
    driver.kill_monster("lord_surtur")
    assert_bridge_permanently_repaired(driver)


def test_bridge_rainbow_is_plain_ground_with_a_colour_to_each_row():
    terrain_spec = get_content().terrain["rainbow"]
    assert not (terrain_spec.solid or terrain_spec.hazard or terrain_spec.opaque)
    for level in get_prefab_samples(BRIDGE):
        assert {
            level.floor.tints.item(x, y) - y for x, y in level.find_terrain_cells("rainbow")
        } == {-6}


def test_bridge_walls_can_be_dug_only_on_the_left():
    for level in get_prefab_samples(BRIDGE):
        assert all(
            level.floor.no_dig[position] == (position[0] > 57)
            for position in level.find_terrain_cells("wall")
        )
        assert not level.floor.can_dig_down


def test_bridge_has_a_path_free_of_ice_from_the_stair():
    assert (
        len({frozenset(level.find_terrain_cells("ice")) for level in get_prefab_samples(BRIDGE)})
        > SEED_COUNT / 4
    )
    assert all(
        (13, 9) in level.find_reachable_cells(blocked_cells=level.find_terrain_cells("ice"))
        for level in get_prefab_samples(BRIDGE)
    )


def test_bridge_has_two_giants_asleep_on_the_bank_five_within_and_nobody_on_the_left():
    for level in get_prefab_samples(BRIDGE):
        bank, within = (
            level.find_reachable_cells((58, 9)),
            level.find_reachable_cells(level.exit_position),
        )
        assert (
            level.count_monsters() == {"fire_giant": 7}
            and level.count_monsters(within).total() == 5
        )
        assert [
            m.asleep for m in level.get_monsters() if m.position in bank and m.position[0] >= 58
        ] == [True] * 2


def test_bridge_has_thirteen_fire_traps_and_four_others_on_the_right():
    for level in get_prefab_samples(BRIDGE):
        assert (len(level.get_traps()), len(level.get_fixtures("fire_trap"))) == (17, 13)
        assert all(x >= 58 for x, _ in get_spawn_positions(level.get_traps()))


def test_bridge_lava_behind_the_wall_is_five_percent_and_leaves_a_path_to_the_stair():
    assert measure_terrain_percent(BRIDGE, "lava", get_rect_cells(72, 0, 75, 18)) == pytest.approx(
        5, abs=1.2
    )
    assert all(
        level.exit_position in level.find_reachable_cells((70, 9))
        for level in get_prefab_samples(BRIDGE)
    )
