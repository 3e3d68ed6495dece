"""Limited flight, deep water, the leaders' errands and the rescue of a stranded player."""

import pytest

from game.content.registry import get_content
from game.ecs.components import GroundItem
from game.mapgen.core.floor_ids import get_prefabs_by_floor
from game.model import commands
from game.model.terrain import get_terrain_table
from game.rules.quest_flags import set_flag
from game.rules.resources import get_resource, set_resource
from tests.support.quest_driver import QuestDriver
from tests.support.ui_driver import UiDriver

BOOTS = "boots_of_levitation"
LEADERS = {
    "Arc": "lord_carnarvon", "Cav": "shaman_karnov", "Mon": "grand_master", "Kni": "king_arthur",
    "Pri": "arch_priest", "Bar": "pelias", "Val": "norn",
}  # fmt: skip


def create_driver_on_bridge():
    driver = QuestDriver("Val:2", mortal=True)
    driver.remove_hostiles()
    driver.give_item(BOOTS)
    driver.toggle_equipment(BOOTS)
    return driver


@pytest.mark.parametrize(("is_mended", "expected_lift"), [(False, 1), (True, 4)])
def test_best_route_over_the_bridge_spends_less_lift_once_it_is_mended(is_mended, expected_lift):
    driver = create_driver_on_bridge()
    if is_mended:
        set_flag(driver.world, "killed:lord_surtur")
    driver.walk_to((70, 9))
    assert get_resource(driver.world, "lift") == expected_lift
    assert "hurl" not in driver.log_text


def test_straight_flight_over_the_bridge_throws_the_player_back_alive():
    driver = create_driver_on_bridge()
    driver.teleport_to((19, 9))
    initial_hp = driver.get_hp()
    while "hurl" not in driver.log_text:
        assert driver.move_player((1, 0)).ok
    assert driver.position[0] < 40 and 0 < driver.get_hp() < 0.6 * initial_hp
    assert (
        get_resource(driver.world, "lift") == 8
        and not driver.floor.get_terrain(driver.position).hazard
    )


def test_cloud_refills_lift_and_the_bridge_does_not():
    driver = create_driver_on_bridge()
    for position, expected_lift in (((15, 9), 2), ((19, 16), 8)):
        set_resource(driver.world, "lift", 2)
        driver.teleport_to(position)
        driver.wait_turns(3)
        driver.save_and_resume()
        assert get_resource(driver.world, "lift") == expected_lift


def test_boots_cannot_be_duplicated():
    driver = QuestDriver("Val:1")
    driver.remove_hostiles()
    driver.start_dialogue("norn")
    assert not driver.send_command(commands.Drop(driver.find_item_letter(BOOTS))).ok
    driver.start_dialogue("norn")
    position = driver.world.get_position(driver.find_monsters("norn")[0])
    driver.run_command(commands.Attack(target=position, confirmed=True))
    driver.kill_monster("norn")
    items = [*driver.inventory.items.values(), *(g.item for _, g in driver.world.query(GroundItem))]
    assert [item.id for item in items].count(BOOTS) == 1


@pytest.mark.parametrize(("floor_id", "position"), [("Kni:1", (29, 1)), ("Pri:2", (28, 9))])
def test_moat_and_river_cannot_be_waded(floor_id, position):
    driver = QuestDriver(floor_id, mortal=True)
    driver.remove_hostiles()
    driver.teleport_to(position)
    assert "kill you" in driver.send_command(commands.Move((1, 0))).input_request.prompt
    driver.move_player((1, 0))
    assert driver.world.run.end_cause == "drowned"


@pytest.mark.parametrize("terrain_id", ["wall", "lava", "chasm", "deep_water"])
def test_enclosed_player_scrambles_back_by_searching_twice(terrain_id):
    driver = QuestDriver("Kni:1", mortal=True)
    driver.remove_hostiles()
    driver.teleport_to((10, 10))
    for _ in range(2):
        driver.run_command(commands.Search())
    assert driver.position == (10, 10) and "cut off" not in driver.log_text
    driver.floor.terrain[8:13, 8:13] = get_terrain_table().code_by_id[terrain_id]
    driver.floor.terrain[10, 10] = get_terrain_table().code_by_id["floor"]
    driver.wait_turns(3)
    assert driver.log_text.count("cut off") == 1
    assert "Scramble" in driver.send_command(commands.Search()).input_request.prompt
    driver.run_command(commands.Search(confirmed=True))
    driver.walk_to(driver.floor.arrival_position)
    assert driver.world.run.outcome == "playing"


@pytest.mark.parametrize(("branch", "leader"), LEADERS.items())
def test_side_quest_on_first_floor_gives_its_reward_once(branch, leader):
    driver = QuestDriver(f"{branch}:1")
    driver.remove_hostiles("ogre_lord")
    driver.start_dialogue(leader)
    journal_text = UiDriver(driver.game).read_unwrapped_text(":")
    assert f"{branch}:1: Quest:" in journal_text and f"{branch}:1: Errand:" in journal_text
    reward_text = get_content().monster[leader].talk[0].text
    assert reward_text not in driver.start_dialogue(leader)[0]
    if branch == "Bar":
        driver.kill_monster("ogre_lord")
    for step in get_prefabs_by_floor()[f"{branch}:1"].rules:
        if step.on_entering:
            driver.walk_to(step.points[0])
            driver.remove_hostiles()
    assert reward_text in driver.start_dialogue(leader)[0]
    assert reward_text not in driver.start_dialogue(leader)[0]
