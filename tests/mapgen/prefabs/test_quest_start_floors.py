"""Quest start floors: the College, the Caves, Chan-Sune, Camelot and the Shrine."""

import pytest

from game.content.registry import get_content
from game.core.masks import mask_to_points
from game.model import commands
from game.model.blueprint import FixtureSpawn
from game.rules.entity_factory import spawn_entity
from tests.support.prefab_samples import (
    ELEMENTALS,
    get_prefab_samples,
    get_rect_cells,
    get_spawn_positions,
    measure_terrain_percent,
)
from tests.support.quest_driver import QuestDriver

COLLEGE, CAVES, CHAN_SUNE, CAMELOT, SHRINE = "Arc:1", "Cav:1", "Mon:1", "Kni:1", "Val:1"


def get_item_classes(items):
    return sorted(spawn.item.spec.item_class for spawn in items)


def get_hidden_items(level, area):
    """Assert that `area` is reachable only through a secret door; return its item spawns."""
    assert area <= level.find_reachable_cells() and not area & level.find_reachable_cells(
        use_secret_doors=False
    )
    return [item for item in level.get_item_spawns() if item.position in area]


def test_college_throne_is_in_the_hidden_storeroom_and_not_under_lord_carnarvon():
    for level in get_prefab_samples(COLLEGE):
        (throne,) = get_spawn_positions(level.get_fixtures("throne"))
        assert (
            throne not in get_spawn_positions(level.get_monsters())
            and get_hidden_items(level, {throne}) == []
        )


def test_college_storeroom_has_a_chest_a_scroll_and_a_weapon():
    for level in get_prefab_samples(COLLEGE):
        assert get_item_classes(get_hidden_items(level, get_rect_cells(41, 7, 41, 10))) == [
            "scroll",
            "weapon",
        ]
        assert level.get_chest_contents((41, 9))
    assert len({level.get_item_at((41, 7)).id for level in get_prefab_samples(COLLEGE)}) > 3


def test_college_other_storeroom_has_two_pieces_of_armour():
    for level in get_prefab_samples(COLLEGE):
        assert get_item_classes(get_hidden_items(level, get_rect_cells(6, 1, 7, 1))) == [
            "armour",
            "armour",
        ]


def test_college_hidden_room_with_the_sink_has_a_potion_of_acid():
    for level in get_prefab_samples(COLLEGE):
        (acid,) = get_hidden_items(level, get_rect_cells(62, 10, 65, 11) - {(62, 10)} | {(64, 10)})
        assert acid.item.id == "potion_of_acid" and get_spawn_positions(
            level.get_fixtures("sink")
        ) == {(65, 11)}


def test_college_has_three_random_spellbooks():
    assert all(len(level.get_item_spawns("book")) == 3 for level in get_prefab_samples(COLLEGE))
    assert len({level.get_item_at((31, 0)).id for level in get_prefab_samples(COLLEGE)}) > 2


def test_college_cemetery_has_two_headstones_that_can_be_walked_on():
    for level in get_prefab_samples(COLLEGE):
        assert get_spawn_positions(level.get_fixtures("headstone")) == {(73, 18), (75, 19)}
    driver = QuestDriver(COLLEGE)
    driver.walk_to((73, 18))
    assert "headstone reads" in driver.log_text


def test_college_has_nine_students_four_mimics_and_a_dry_path_to_every_spawn():
    for level in get_prefab_samples(COLLEGE):
        assert level.count_monsters() == {"lord_carnarvon": 1, "student": 9, "mimic": 4}
        assert (
            get_spawn_positions(level.spawns) | {level.exit_position}
            <= level.find_reachable_cells()
        )


def test_caves_cannot_be_dug():
    assert all(
        level.floor.no_dig.all() and not level.floor.can_dig_down
        for level in get_prefab_samples(CAVES)
    )


def test_caves_are_lit_only_outside_and_behind_the_barricades():
    for level in get_prefab_samples(CAVES):
        lit = set(mask_to_points(level.floor.lit))
        for beyond in ((18, 2), level.exit_position, (62, 18)):
            assert (
                level.find_reachable_cells(beyond) <= lit
                and beyond not in level.find_reachable_cells()
            )
        assert not level.find_reachable_cells() & lit


def test_caves_have_simple_armour_in_the_top_left():
    for level in get_prefab_samples(CAVES):
        armour = [
            s.item for s in level.get_item_spawns() if s.position in get_rect_cells(0, 4, 5, 6)
        ]
        assert len(armour) == 4 and all(i.spec.tier <= 2 and i.spec.armour for i in armour)


def test_caves_have_food_in_the_bottom_chamber():
    for level in get_prefab_samples(CAVES):
        assert (
            get_item_classes(
                s for s in level.get_item_spawns() if s.position in get_rect_cells(42, 15, 51, 19)
            )
            == ["food"] * 6
        )


def test_caves_dwelling_has_armour_a_weapon_and_food():
    for level in get_prefab_samples(CAVES):
        inside = level.find_reachable_cells((62, 18))
        assert get_item_classes(s for s in level.get_item_spawns() if s.position in inside) == [
            "armour",
            "food",
            "weapon",
        ]


def test_caves_open_ground_is_not_empty():
    assert measure_terrain_percent(CAVES, "grass", get_rect_cells(66, 0, 75, 19)) > 25
    assert measure_terrain_percent(CAVES, "tree", get_rect_cells(66, 0, 75, 19)) > 1


def test_caves_hot_spring_has_clouds_and_fountains():
    assert measure_terrain_percent(CAVES, "cloud", get_rect_cells(0, 14, 9, 19)) > 2
    assert all(
        get_spawn_positions(level.get_fixtures("fountain")) == {(3, 15), (2, 16)}
        for level in get_prefab_samples(CAVES)
    )


def test_caves_crypt_is_secret_has_no_loot_and_has_epitaphs_of_its_own():
    college_epitaphs = {
        stone.detail
        for level in get_prefab_samples(COLLEGE)
        for stone in level.get_fixtures("headstone")
    }
    for level in get_prefab_samples(CAVES):
        stones = level.get_fixtures("headstone")
        assert len(stones) == 9 and all(
            s.detail and s.detail not in college_epitaphs for s in stones
        )
        crypt = level.find_reachable_cells((20, 6), use_secret_doors=False)
        assert (
            get_spawn_positions(stones) <= crypt
            and (18, 2) not in crypt
            and not get_spawn_positions(level.get_item_spawns()) & crypt
        )


def test_caves_hold_the_shaman_eight_neanderthals_and_fifteen_bugbears():
    for level in get_prefab_samples(CAVES):
        assert level.count_monsters() == {"shaman_karnov": 1, "neanderthal": 8, "bugbear": 15}


@pytest.mark.parametrize(
    ("start_position", "push_direction", "goal"),
    [((20, 15), (0, -1), (17, 2)), ((56, 10), (1, 1), (76, 10)), ((64, 15), (-1, 1), (62, 18))],
)
def test_caves_barricades_open_to_the_right_push(start_position, push_direction, goal):
    driver = QuestDriver(CAVES)
    driver.remove_hostiles()
    driver.teleport_to(start_position)
    for _ in range(2):
        driver.run_command(commands.Move(push_direction))
    assert goal in get_prefab_samples(CAVES)[1].find_reachable_cells(
        driver.position,
        boulders_block=False,
        blocked_cells=driver.find_fixture_positions("boulder"),
    )


def test_caves_boulder_pushed_badly_can_be_squeezed_past():
    driver = QuestDriver(CAVES)
    driver.remove_hostiles()
    driver.teleport_to((56, 10))
    assert "will not move" in driver.move_player((0, 1)).rejection_message
    for position in ((57, 12), (58, 12)):  # block both diagonal pushes
        spawn_entity(driver.world, FixtureSpawn("boulder", position))
    assert "Squeeze" in driver.send_command(commands.Move((0, 1))).input_request.prompt
    assert driver.move_player((0, 1)).ok and driver.position == (56, 11)


@pytest.mark.parametrize("floor_id", [CHAN_SUNE, SHRINE])
def test_lit_with_diggable_walls_a_hard_floor_and_teleporting(floor_id):
    for floor in (level.floor for level in get_prefab_samples(floor_id)):
        assert floor.lit.all() and not (
            floor.no_dig.any() or floor.can_dig_down or floor.no_teleport.any()
        )


def test_chan_sune_altar_is_unaligned_and_unattended():
    for level in get_prefab_samples(CHAN_SUNE):
        assert get_spawn_positions(level.get_fixtures("unaligned_altar")) == {(44, 18)}


def test_chan_sune_has_four_earth_elementals_outside_the_outer_wall():
    for level in get_prefab_samples(CHAN_SUNE):
        assert level.count_monsters(get_rect_cells(0, 0, 17, 19)) == {"earth_elemental": 4}


def test_chan_sune_has_two_xorns_at_fixed_positions():
    assert all(
        get_spawn_positions(level.get_monsters("xorn")) == {(21, 8), (21, 11)}
        for level in get_prefab_samples(CHAN_SUNE)
    )


def test_chan_sune_has_four_random_elementals_between_the_inner_wall_and_the_hall():
    kinds = set()
    for level in get_prefab_samples(CHAN_SUNE):
        gardens = level.find_reachable_cells(
            level.exit_position, blocked_cells=level.find_terrain_cells("door")
        )
        assert (49, 9) not in gardens and level.floor.arrival_position not in gardens
        assert (
            level.count_monsters(gardens).total() == 4 and len(level.get_monsters(*ELEMENTALS)) == 8
        )
        kinds |= set(level.count_monsters(gardens))
    assert kinds == set(ELEMENTALS)


def test_chan_sune_has_no_loot_but_two_chests_of_monks_gear():
    extras = set()
    for level in get_prefab_samples(CHAN_SUNE):
        gear = [*level.get_chest_contents((51, 8)), *level.get_chest_contents((51, 11))]
        assert not level.get_item_spawns() and len(level.get_fixtures("chest")) == 2
        assert {("gloves", 2), ("robe", 1)} <= {(item.id, item.level) for item in gear}
        extras.add(frozenset(item.spec.item_class for item in gear))
    assert frozenset.intersection(*extras) == {"weapon", "armour", "food"}
    assert frozenset.union(*extras) - {"weapon", "armour", "food"} == {"scroll", "book", "potion"}


def test_chan_sune_leader_and_stair_lie_beyond_the_inner_gate():
    for level in get_prefab_samples(CHAN_SUNE):
        assert not {level.exit_position, (49, 9)} & level.find_reachable_cells(
            blocked_cells=[(25, 9), (25, 10)]
        )
        assert len(level.get_monsters("abbot")) == 7


def test_camelot_is_lit_cannot_be_dug_and_allows_teleporting():
    for floor in (level.floor for level in get_prefab_samples(CAMELOT)):
        assert floor.lit.all() and floor.no_dig.all()
        assert not floor.can_dig_down and not floor.no_teleport.any()


def test_camelot_has_arthur_on_the_throne_six_knights_and_five_pages():
    for level in get_prefab_samples(CAMELOT):
        assert (
            get_spawn_positions(level.get_monsters("king_arthur"))
            == get_spawn_positions(level.get_fixtures("throne"))
            == {(57, 9)}
        )
        knights = {(59, 8), (59, 10), (32, 2), (65, 2), (32, 16), (65, 16)}
        assert get_spawn_positions(level.get_monsters("camelot_knight")) == knights
        random_positions = get_spawn_positions(level.get_monsters("page")) - {(52, 8), (52, 10)}
        assert (
            len(level.get_monsters("page")) == 5
            and len(random_positions & get_rect_cells(32, 2, 65, 16)) == 3
        )


def test_camelot_drawbridges_start_down_and_each_is_the_only_dry_way_in():
    for level in get_prefab_samples(CAMELOT):
        assert (57, 9) in level.find_reachable_cells(
            blocked_cells=get_spawn_positions(level.get_fixtures("pit"))
        )
        assert all(
            (57, 9) not in level.find_reachable_cells(blocked_cells=[gate])
            for gate in ((24, 9), (32, 9))
        )


@pytest.mark.parametrize(("winch", "gate"), [((24, 7), (24, 9)), ((33, 8), (32, 9))])
def test_camelot_winches_raise_and_lower_their_own_drawbridge(winch, gate):
    driver = QuestDriver(CAMELOT)
    driver.walk_to(winch)
    driver.run_command(commands.PickUp(offer=1))
    assert [
        position for position in ((24, 9), (32, 9)) if driver.floor.get_terrain(position).solid
    ] == [gate]
    driver.run_command(commands.PickUp(offer=0))
    assert driver.get_terrain_id(gate) == "drawbridge"


def test_camelot_ditch_is_of_visible_pits():
    for level in get_prefab_samples(CAMELOT):
        assert [pit.hidden for pit in level.get_fixtures("pit")] == [False] * 18


def test_camelot_trees_cover_two_percent_of_either_side():
    sides = get_rect_cells(0, 0, 20, 19) | get_rect_cells(69, 0, 75, 19)
    assert measure_terrain_percent(CAMELOT, "tree", sides) == pytest.approx(2, abs=0.4)
    assert all(level.find_terrain_cells("tree") <= sides for level in get_prefab_samples(CAMELOT))


def test_camelot_stair_is_anywhere_on_the_right_edge_and_reached_along_the_bottom_row():
    assert len({level.exit_position for level in get_prefab_samples(CAMELOT)}) > 10
    for level in get_prefab_samples(CAMELOT):
        assert level.exit_position[0] == 75
        assert level.exit_position in level.find_reachable_cells() - level.find_reachable_cells(
            blocked_cells=[(50, 19), (33, 19)]
        )


def test_camelot_has_an_armour_shop_and_a_weapon_shop():
    for level in get_prefab_samples(CAMELOT):
        for shop, wares in (
            (get_rect_cells(37, 5, 42, 6), {"armour", "shield"}),
            (get_rect_cells(35, 11, 37, 13), {"weapon", "thrown"}),
        ):
            stock = [spawn for spawn in level.get_item_spawns() if spawn.position in shop]
            assert len(stock) >= 7 and set(get_item_classes(stock)) == wares
            assert (
                all(spawn.price for spawn in stock)
                and level.count_monsters(shop)["shopkeeper"] == 1
            )


def test_camelot_king_gives_the_player_gold_for_the_shops():
    driver = QuestDriver(CAMELOT)
    assert "armourers" in driver.start_dialogue("king_arthur")[0]
    initial_gold = driver.player.gold
    driver.fetch_item("lance")
    assert 0 <= driver.player.gold < initial_gold


def test_camelot_has_a_chest_in_one_turret_and_two_behind_the_throne():
    turrets = set()
    for level in get_prefab_samples(CAMELOT):
        ((x, y),) = get_spawn_positions(level.get_fixtures("chest")) - {(59, 11), (60, 11)}
        assert len(level.get_fixtures("chest")) == 3 and level.get_chest_contents((x, y))
        assert x in (32, 33, 34, 63, 64, 65) and y in (2, 3, 15, 16)
        turrets.add((x < 50, y < 10))
    assert len(turrets) == 4


def test_shrine_has_thirteen_vents_of_lava_ringed_with_water():
    for level in get_prefab_samples(SHRINE):
        lava, pools = level.find_terrain_cells("lava"), []
        for x, y in sorted(lava):
            around = get_rect_cells(x - 1, y - 1, x + 1, y + 1) & get_rect_cells(0, 0, 75, 19)
            assert around <= lava | level.find_terrain_cells("water")
            touching = [pool for pool in pools if pool & around]
            pools = [p for p in pools if p not in touching] + [{(x, y)}.union(*touching)]
        assert len(pools) == 13
        assert {(28, 10), level.exit_position} <= level.find_reachable_cells()


def test_shrine_ice_is_a_tenth_floor():
    field = get_rect_cells(0, 0, 25, 19)
    floor, ice = (
        measure_terrain_percent(SHRINE, "floor", field),
        measure_terrain_percent(SHRINE, "ice", field),
    )
    assert 100 * floor / (floor + ice) == pytest.approx(10, abs=1)


def test_shrine_has_one_of_its_two_fountains():
    position_sets = [
        get_spawn_positions(level.get_fixtures("fountain")) for level in get_prefab_samples(SHRINE)
    ]
    assert {frozenset(positions) for positions in position_sets} == {
        frozenset({position}) for position in ((17, 2), (65, 2))
    }


def test_shrine_has_ten_warriors_and_the_two_in_the_north_room_sleep():
    for level in get_prefab_samples(SHRINE):
        warriors = level.get_monsters("warrior")
        assert len(warriors) == 10 and get_spawn_positions(w for w in warriors if w.asleep) == {
            (33, 5),
            (37, 5),
        }


def test_shrine_armoury_is_topped_by_a_fine_spear_and_small_shield():
    for level in get_prefab_samples(SHRINE):
        spear, shield = level.get_item_at((39, 4)), level.get_item_at((41, 4))
        assert (spear.id, spear.level, shield.id, shield.level) == ("spear", 3, "small_shield", 3)
        rest = [s for s in level.get_item_spawns() if s.position in get_rect_cells(39, 5, 41, 6)]
        assert get_item_classes(rest) == ["armour", "armour", "weapon", "weapon"]


def test_shrine_chest_holds_a_book_that_teaches_cone_of_cold():
    for level in get_prefab_samples(SHRINE):
        (book,) = level.get_chest_contents((43, 8))
        assert "cone_of_cold" in get_content().item[book.id].use.effects[0].spells


def test_shrine_has_four_giants_on_the_right_and_five_fire_ants_outside():
    for level in get_prefab_samples(SHRINE):
        inside = level.find_reachable_cells((42, 10), blocked_cells=[(28, 10), (43, 13)])
        giants, ants = (
            get_spawn_positions(level.get_monsters("fire_giant")),
            get_spawn_positions(level.get_monsters("fire_ant")),
        )
        assert (len(giants), len(ants)) == (4, 5)
        assert all(x >= 38 for x, _ in giants) and not (giants | ants) & inside
