"""Contents and layout of each hidden room."""

from collections import Counter
from functools import cache
from random import Random
from statistics import mean

import pytest

from game.content.registry import get_content
from game.content.schemas.base import ItemRoll
from game.core.geometry import compute_distance, get_neighbours
from game.model.item_generation import generate_item
from tests.support.room_harness import PaintedRoom, sample_rooms


def count_item_classes(room):
    return Counter(spawn.item.spec.item_class for spawn in room.items)


def get_side_lengths(rooms):
    return {side for room in rooms for side in (room.rect.width, room.rect.height)}


def test_twelve_hidden_rooms_are_random_and_all_thirteen_have_one_secret_door():
    hidden = [spec for spec in get_content().room.values() if spec.kind == "hidden"]
    assert len(hidden) == 13
    assert [spec.id for spec in hidden if not spec.weight] == ["rat_king"]
    for spec in hidden:
        room = PaintedRoom(spec)
        assert spec.door_limit == 1 and room.find_terrain_cells("secret_door") == room.doors


def test_golden_chests_stand_over_a_chasm_with_keys_in_the_corners():
    rooms = sample_rooms("hidden_golden_chests", 40)
    assert get_side_lengths(rooms) == {8, 9}
    assert rooms[0].spec.asks == ("potion_of_levitation",)
    for room in rooms:
        inner = room.rect.to_inset()
        corners = {(x, y) for x in (inner.x, inner.right) for y in (inner.y, inner.bottom)}
        assert room.get_item_ids() == ["golden_key"] * 4
        assert {key.position for key in room.items} == corners
        chests = room.get_fixtures("golden_chest")
        assert [len(chest.contents) for chest in chests] == [1] * 4
        assert all(compute_distance(chest.position, inner.centre) <= 1 for chest in chests)
        assert len(room.find_terrain_cells("chasm")) == len(room.interior_cells) - 8


def compute_min_looting_turns(room):
    """Return the minimum turns to collect every key, open every chest and return to the door."""
    door = room.doors[0]
    keys = frozenset(key.position for key in room.items)

    @cache
    def compute_remaining_turns(position, keys, chests):
        turn_counts = [
            compute_distance(position, key) + 1 + compute_remaining_turns(key, keys - {key}, chests)
            for key in keys
        ]
        if len(chests) > len(keys):  # the player holds a key
            turn_counts += [
                compute_distance(position, c) + 2 + compute_remaining_turns(c, keys, chests - {c})
                for c in chests
            ]
        return min(turn_counts, default=compute_distance(position, door))

    return compute_remaining_turns(door, keys, frozenset(chest.position for chest in room.fixtures))


def test_one_levitation_cannot_empty_the_golden_chests_and_two_can():
    (floating,) = get_content().item["potion_of_levitation"].use.effects
    shortest, longest = floating.get_amount_range(25)
    assert get_content().status[floating.status].stacks
    for room in sample_rooms("hidden_golden_chests", 60):
        turns = compute_min_looting_turns(room)
        assert turns - 1 > longest  # levitation may expire on the last step, onto solid ground
        assert turns + 2 <= 2 * shortest  # even if drinking each potion costs one turn


def test_artillery_room_has_a_statue_and_three_bomb_or_thrown_stacks():
    bombs = 0
    for room in sample_rooms("hidden_artillery", 300):
        assert [f.id for f in room.fixtures] == ["statue"] and len(room.items) == 3
        for item in (spawn.item for spawn in room.items):
            bombs += item.id == "bomb"
            assert (item.id, item.count) == ("bomb", 2) or item.spec.item_class == "thrown"
    assert bombs / 900 == pytest.approx(0.5, abs=0.05)


@pytest.mark.parametrize(
    ("depth", "traps"), [(9, {"rockfall_trap", "poison_dart_trap"}), (11, {"disintegration_trap"})]
)
def test_a_hoard_has_eight_piles_and_one_kind_of_trap(depth, traps):
    seen = set()
    for room in sample_rooms("hidden_hoard", 30, depth=depth):
        assert room.get_item_ids() == ["gold"] * 8
        (kind,) = {trap.id for trap in room.fixtures}
        seen.add(kind)
    assert seen == traps


def test_honeypot_room_has_three_items_and_a_bee():
    for room in sample_rooms("hidden_honeypot", 20):
        assert room.get_item_ids() == ["bomb", "honeypot", "shattered_honeypot"]
        assert {spawn.item.count for spawn in room.items} == {1}
        assert [monster.id for monster in room.monsters] == ["golden_bee"]


def test_laboratory_has_a_pot_energy_crystals_and_potions():
    rooms = sample_rooms("hidden_laboratory", 300)
    assert all(len(room.get_fixtures("alchemy_pot")) == 1 for room in rooms)
    energy = {s.item.count for room in rooms for s in room.items if s.item.id == "energy_crystal"}
    assert energy == {4, 5, 6}
    assert {count_item_classes(room)["potion"] for room in rooms} == {2, 3}
    assert not any("potion_of_strength" in room.get_item_ids() for room in rooms)


def test_the_larder_grows_with_each_region():
    for meals, depth in enumerate((3, 8, 13, 18, 23), start=2):
        for room in sample_rooms("hidden_larder", 10, depth=depth):
            assert len(room.items) == meals and set(room.get_item_ids()) <= {
                "pasty",
                "chargrilled_meat",
            }
            assert [plant.id for plant in room.fixtures] == ["blandfruit_bush"]


def test_the_library_is_lined_with_shelves():
    rooms = sample_rooms("hidden_library", 300)
    assert (
        {len(room.items) for room in rooms}
        == {count_item_classes(r)["scroll"] for r in rooms}
        == {2, 3}
    )
    for room in rooms:
        assert "scroll_of_upgrade" not in room.get_item_ids()
        lining = set(room.interior_cells) - set(room.rect.to_inset(2).list_points())
        assert all(
            compute_distance(position, room.doors[0]) <= 2
            for position in lining - set(room.find_terrain_cells("bookshelf"))
        )


def test_the_maze_hides_one_chest_far_from_its_door():
    rooms = sample_rooms("hidden_maze", 60)
    assert get_side_lengths(rooms) == {14, 15, 16, 17, 18}
    for room in rooms:
        (chest,) = room.fixtures
        assert (
            room.find_reachable_cells() == {*room.find_terrain_cells("floor"), *room.doors}
            and chest.position in room.find_reachable_cells()
        )
        assert (
            len(room.find_terrain_cells("floor")) < 0.62 * len(room.interior_cells)
            and len(chest.contents) == 1
        )


def test_the_maze_prize_is_uncursed_often_upgraded_and_of_a_higher_tier():
    (prize,) = get_content().room["hidden_maze"].place[-1].holds
    rng = Random(0)
    prizes = [generate_item(rng, prize, 7) for _ in range(20_000)]
    usual = [
        generate_item(rng, ItemRoll(item_class=("weapon", "armour")), 7) for _ in range(20_000)
    ]
    assert {item.spec.item_class for item in prizes} == {"weapon", "armour"}
    assert not any(item.cursed for item in prizes)
    extra = mean(item.level for item in prizes) - mean(item.level for item in usual)
    assert extra == pytest.approx(0.33, abs=0.015)
    assert mean(i.spec.tier for i in prizes) > mean(i.spec.tier for i in usual) + 0.3


def test_the_enchantment_stone_lies_behind_the_shelves():
    for room in sample_rooms("hidden_runestone", 30):
        assert count_item_classes(room) == {"runestone": 3}
        beyond = [
            spawn for spawn in room.items if spawn.position not in room.find_reachable_cells()
        ]
        assert [spawn.item.id for spawn in beyond] == ["runestone_of_enchantment"]
        assert beyond[0].position in room.find_reachable_cells(also_passable=["bookshelf"])


def test_garden_has_four_plants_on_grass():
    gardens = set()
    for room in sample_rooms("hidden_garden", 30):
        gardens.add(tuple(sorted(plant.id for plant in room.fixtures)))
        assert len(room.find_terrain_cells("grass") + room.find_terrain_cells("high_grass")) == len(
            room.interior_cells
        )
    assert gardens == {
        ("dewcatcher", "dewcatcher", "seedpod", "starflower"),
        ("dewcatcher", "seedpod", "seedpod", "starflower"),
    }


def test_a_narrow_bridge_leads_to_the_well():
    wells = set()
    for room in sample_rooms("hidden_well", 30):
        (well,) = room.fixtures
        wells.add(well.id)
        assert well.position == room.rect.centre and well.position in room.find_reachable_cells()
        assert (
            sum(
                position in room.find_terrain_cells("chasm")
                for position in get_neighbours(well.position)
            )
            >= 6
        )
    assert wells == {"well_of_health", "well_of_awareness"}


def test_the_summoning_room_is_all_hidden_traps_but_for_the_remains():
    rooms = sample_rooms("hidden_summoning", 40)
    assert {side - 2 for side in get_side_lengths(rooms)} == {3, 4, 5, 6}
    for room in rooms:
        (remains,) = room.get_fixtures("skeletal_remains")
        assert (
            len(remains.contents) == 1 and compute_distance(remains.position, room.rect.centre) <= 1
        )
        traps = {trap.position for trap in room.get_fixtures("summoning_trap") if trap.hidden}
        assert traps == set(room.interior_cells) - {remains.position}


def test_the_rat_king_sits_among_his_chests():
    rooms = sample_rooms("rat_king", 60)
    assert max(get_side_lengths(rooms)) == 7
    piles = set()
    for room in rooms:
        assert [monster.id for monster in room.monsters] == ["rat_king"]
        assert 8 <= len(room.get_fixtures("chest")) <= 16
        assert not any(
            room.rect.to_inset(2).contains_point(chest.position) for chest in room.fixtures
        )
        piles |= {(item.id, item.count) for chest in room.fixtures for item in chest.contents}
    assert piles == {("gold", count) for count in range(10, 26)}
