"""The main mechanic of each of the eight original prefab floors, tested in play."""

from game.model import commands
from tests.mapgen.prefabs.test_quests import CHAPEL_POSITIONS
from tests.support.quest_driver import QuestDriver


def test_lifting_the_orb_drops_the_causeway_and_the_orb_finds_the_gallery():
    driver = QuestDriver("Arc:3")
    driver.remove_hostiles()
    driver.fetch_item("orb_of_detection")
    assert driver.get_terrain_id((42, 9)) == "chasm" and "frightened" in driver.get_statuses()
    driver.remove_hostiles()
    driver.toggle_equipment("orb_of_detection")
    gallery = next(
        position
        for position in ((47, 1), (47, 17))
        if driver.get_terrain_id(position) == "secret_door"
    )
    driver.walk_to((48, gallery[1]))
    assert driver.get_terrain_id(gallery) == "door"
    driver.travel_to_floor("Arc:2")
    assert "scramble" not in driver.log_text


def test_a_stone_on_each_plate_rolls_a_boulder_over_the_dragons_bed():
    for start_position, plate in (((53, 5), (52, 6)), ((57, 11), (56, 10)), ((48, 12), (49, 13))):
        driver = QuestDriver("Cav:2")
        driver.remove_hostiles("chromatic_dragon")
        (dragon,) = driver.find_monsters("chromatic_dragon")
        initial_hp = driver.get_hp(dragon)
        driver.teleport_to(start_position)
        driver.run_command(commands.Throw(driver.give_item("throwing_stone"), target=plate))
        assert driver.get_hp(dragon) < initial_hp - 8


def test_a_fall_in_the_stone_garden_hurts_and_the_hero_climbs_back():
    driver = QuestDriver("Mon:3", mortal=True)
    driver.remove_hostiles()
    driver.teleport_to((45, 9))
    initial_hp = driver.get_hp()
    driver.move_player((0, 1))
    assert driver.get_hp() < initial_hp and driver.get_terrain_id(driver.position) == "bridge"


def test_the_ogres_keys_free_three_knights_who_follow_the_hero():
    driver = QuestDriver("Kni:2")
    driver.remove_hostiles("ogre_lord")
    for cell in ((22, 7), (26, 7), (30, 7)):
        if driver.find_monsters("ogre_lord"):
            driver.kill_monster("ogre_lord")
        if not driver.find_item_letter("iron_key"):
            driver.fetch_item("iron_key")
        driver.walk_to(cell)
    assert [driver.get_side(knight) for knight in driver.find_monsters("camelot_knight")] == [
        "ally"
    ] * 3


def test_great_temple_undead_are_removed_when_nalzok_dies():
    driver = QuestDriver("Pri:1")
    assert driver.find_monsters("acolyte_zombie") and driver.find_monsters("skeletal_warrior")
    driver.run_command(commands.Goto("Pri:3"))
    driver.run_command(commands.KillAll())
    driver.run_command(commands.Goto("Pri:1"))
    assert not driver.find_monsters("acolyte_zombie") + driver.find_monsters("skeletal_warrior")
    assert len(driver.find_monsters("acolyte")) == 6


def test_each_chapel_sinks_one_slab_before_nalzok():
    driver = QuestDriver("Pri:3")
    driver.remove_hostiles()
    driver.floor.memory[:] = driver.floor.terrain
    for opened_count, chapel in enumerate(CHAPEL_POSITIONS):
        assert sum(not driver.floor.get_terrain((x, 9)).solid for x in (52, 54, 56)) == opened_count
        driver.walk_to(chapel)
    assert not any(driver.floor.get_remembered_terrain((x, 9)).solid for x in (52, 54, 56))
    driver.walk_to((60, 9))


def test_the_raid_on_the_oasis_begins_when_pelias_has_spoken():
    driver = QuestDriver("Bar:1")
    ogres = driver.find_monsters("ogre")
    driver.approach_entity(driver.find_monsters("pelias")[0])
    assert {driver.get_ai_state(ogre) for ogre in ogres} == {"asleep"}
    driver.start_dialogue("pelias")
    assert driver.get_terrain_id((38, 10)) == "rubble"
    assert {driver.get_side(chief) for chief in driver.find_monsters("chieftain")} == {"ally"}
    driver.wait_turns(30)
    assert (
        min(driver.world.get_position(ogre)[0] for ogre in ogres if driver.world.is_alive(ogre))
        < 42
    )


def count_boarding_giants(gangways_up):
    driver = QuestDriver("Val:3")
    driver.remove_hostiles("fire_giant")
    garrison = [
        giant
        for giant in driver.find_monsters("fire_giant")
        if driver.world.get_position(giant)[1] < 4
    ]
    driver.teleport_to((44, 7))
    if gangways_up:
        driver.run_command(commands.PickUp(offer=1))
    driver.walk_to((59, 12))
    driver.wait_turns(45)
    return sum(driver.world.get_position(giant)[1] > 6 for giant in garrison)


def test_surturs_garrison_comes_aboard_unless_the_gangways_are_drawn_up():
    assert (count_boarding_giants(gangways_up=False), count_boarding_giants(gangways_up=True)) == (
        3,
        0,
    )
