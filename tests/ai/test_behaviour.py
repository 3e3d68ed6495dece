"""Movement of monster groups, skirmishers, fleeing monsters and allies."""

from game.core.geometry import compute_distance, get_neighbours
from game.ecs.components import Inventory
from game.ecs.world import PLAYER_ID
from game.rules.stats import get_stats
from tests.support.combat_fixture import CombatFixture
from tests.support.map_fixture import EAST, WEST

WIDE_ROOM_MAP = "\n".join(["#" * 40, *["#" + "." * 38 + "#"] * 5, "#" * 40])
DOORWAY_MAP = """
#########
###.....#
###.....#
#.@.....#
###.....#
###.....#
#########
"""


def get_distance_to_player(fight, entity):
    return compute_distance(fight.world.get_position(entity), fight.world.get_position(PLAYER_ID))


def test_monster_group_surrounds_the_player():
    fight = CombatFixture()
    for x in (13, 14):
        for y in range(3, 8):
            fight.spawn_hunting_monster("orc", (x, y))
    fight.wait_turns(14)
    assert all(position in fight.get_monsters() for position in get_neighbours((8, 5)))


def test_surrounded_status_needs_four_enemies_and_a_doorway_prevents_it():
    for map_text, expect_surrounded in (
        (DOORWAY_MAP, False),
        (DOORWAY_MAP.replace("@..", "..@"), True),
    ):
        fight = CombatFixture(map_text)
        fight.inventory.equipped.append(fight.give_item("leather_armour", level=2))
        initial_evasion = get_stats(fight.world, PLAYER_ID).evasion
        for y in range(1, 6):
            fight.spawn_hunting_monster("orc", (7, y))
        fight.wait_turns(10)
        assert ("surrounded" in fight.get_statuses()) == expect_surrounded
        assert (get_stats(fight.world, PLAYER_ID).evasion < initial_evasion) == expect_surrounded


def test_surrounded_status_ends_below_four_adjacent_enemies():
    fight = CombatFixture()
    adjacent_monsters = [
        fight.spawn_hunting_monster("rat", position) for position in get_neighbours((8, 5))[:4]
    ]
    fight.wait_turns()
    assert "surrounded" in fight.get_statuses()
    fight.damage_to_percent(adjacent_monsters[0], 0)
    assert "surrounded" not in fight.get_statuses()


def test_archer_shoots_and_keeps_its_distance():
    fight = CombatFixture()
    archer = fight.spawn_hunting_monster("deep_elf_archer", (14, 5))
    for _ in range(20):
        fight.wait_turns()
        assert get_distance_to_player(fight, archer) >= 3
    assert fight.damage_taken


def test_skirmisher_retreats_when_adjacent():
    fight = CombatFixture()
    archer = fight.spawn_hunting_monster("deep_elf_archer", (9, 5))
    fight.wait_until(lambda: get_distance_to_player(fight, archer) >= 3)


def test_only_a_territorial_monster_abandons_the_chase():
    fight = CombatFixture(WIDE_ROOM_MAP)
    bee, hound = (
        fight.spawn_hunting_monster("killer_bee", (18, 1)),
        fight.spawn_hunting_monster("prison_hound", (18, 5)),
    )
    for _ in range(40):
        if fight.world.get_position(PLAYER_ID)[0] < 37:
            step_y = next(dy for dy in (0, 1, -1) if is_next_cell_free(fight, dy))
            fight.move_player((1, step_y))
    fight.wait_turns(15)
    assert compute_distance(fight.world.get_position(bee), (18, 1)) <= 5
    assert get_distance_to_player(fight, hound) == 1


def is_next_cell_free(fight, dy):
    x, y = fight.world.get_position(PLAYER_ID)
    return (
        fight.get_terrain_id((x + 1, y + dy)) == "floor"
        and (x + 1, y + dy) not in fight.get_monsters()
    )


def test_thief_flees_with_the_stolen_item_and_drops_it_on_death():
    fight = CombatFixture(WIDE_ROOM_MAP)
    fight.give_item("ration")
    thief = fight.spawn_hunting_monster("crazy_thief", (21, 3))
    fight.wait_until(lambda: fight.world.get_component(thief, Inventory).items)
    fight.wait_turns(12)
    assert get_distance_to_player(fight, thief) > fight.world.floor.sight_radius
    position = fight.world.get_position(thief)
    fight.damage_to_percent(thief, 0)
    assert "ration" in [item.id for item in fight.get_items_at(position)]


def test_ally_follows_the_player():
    fight = CombatFixture(WIDE_ROOM_MAP)
    wolf = fight.spawn_monster("wolf", (19, 3), side="ally")
    fight.move_player(*[EAST] * 15)
    assert get_distance_to_player(fight, wolf) <= 3


def test_ally_and_hostile_monster_damage_each_other():
    fight = CombatFixture()
    yak, troll = (
        fight.spawn_monster("yak", (10, 5), side="ally"),
        fight.spawn_hunting_monster("troll", (14, 5)),
    )
    initial_hp = fight.get_hp(yak), fight.get_hp(troll)
    fight.wait_until(lambda: fight.get_hp(troll) < initial_hp[1])
    fight.wait_until(lambda: fight.get_hp(yak) < initial_hp[0])


def test_a_piranha_stays_in_its_pool():
    fight = CombatFixture("######## #..@~~~# ########")
    piranha = fight.spawn_hunting_monster("piranha", (6, 1))
    fight.wait_until(lambda: fight.damage_taken)
    fight.move_player(WEST, WEST)
    fight.wait_turns(5)
    assert fight.get_terrain_id(fight.world.get_position(piranha)) == "water"


def test_mummies_do_not_cause_the_surrounded_status():
    fight = CombatFixture()
    for position in get_neighbours((8, 5)):
        fight.spawn_hunting_monster("human_mummy", position)
    fight.wait_turns(2)
    assert "surrounded" not in fight.get_statuses()
