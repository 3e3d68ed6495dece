"""Each quest played from its portal and back, including its NPCs and rewards."""

import os

import pytest

from game.ai.provocation import PROVOKED_TURNS
from game.content.registry import get_content
from game.core.floor_id import FloorId
from game.ecs.components import Creature, Fixture
from game.mapgen.core.floor_ids import get_prefabs_by_floor
from game.mapgen.validation.reachability import get_item_tools
from game.model import commands
from tests.support.prefab_samples import get_prefab_samples
from tests.support.quest_driver import QuestDriver

RUN_COUNT = int(os.environ.get("UNDERVAULT_QUESTS", 1))
QUESTS = {
    "archeologist": ("lord_carnarvon", "minion_of_huhetotl", "orb_of_detection"),
    "caveman": ("shaman_karnov", "chromatic_dragon", "sceptre_of_might"),
    "monk": ("grand_master", "master_kaen", "eyes_of_the_overworld"),
    "knight": ("king_arthur", "ixoth", "mirror_of_merlin"),
    "priest": ("arch_priest", "nalzok", "mitre_of_holiness"),
    "barbarian": ("pelias", "thoth_amon", "heart_of_ahriman"),
    "valkyrie": ("norn", "lord_surtur", "orb_of_fate"),
}
CHAPEL_POSITIONS = [(25, 3), (22, 16), (53, 3)]


def list_branch_floor_ids(branch):
    return sorted(
        floor_id for floor_id in get_prefabs_by_floor() if FloorId.parse(floor_id).branch == branch
    )


def create_driver_on_portal_floor(role, seed, portal_destination="quest:own"):
    driver = QuestDriver(seed=seed, role=role)
    floors = driver.game.plan.floors.items()
    driver.run_command(
        commands.Goto(
            next(
                p
                for p, f in floors
                if portal_destination in [w.destination for _, w in f.exit_rooms]
            )
        )
    )
    return driver


@pytest.mark.parametrize("seed", range(RUN_COUNT))
@pytest.mark.parametrize("role", QUESTS)
def test_a_quest_is_finished_from_the_portal_and_back(role, seed):
    leader, nemesis, artifact = QUESTS[role]
    driver, branch = (
        create_driver_on_portal_floor(role, f"quest {seed}"),
        get_content().role[role].quest,
    )
    origin, (home, *later_floor_ids) = driver.floor.floor_id, list_branch_floor_ids(branch)
    driver.travel_to_floor(home)
    assert not driver.start_dialogue(leader)[1]
    assert any(note.kind == "quest" for note in driver.world.run.notes)
    if driver.find_item_letter("boots_of_levitation"):
        driver.toggle_equipment("boots_of_levitation")
    for floor_id in later_floor_ids:
        driver.travel_to_floor(floor_id)
    for chapel in CHAPEL_POSITIONS if nemesis == "nalzok" else ():
        driver.walk_to(chapel)
    if driver.find_monsters(nemesis):  # a trap may already have killed it
        driver.kill_monster(nemesis)
    driver.fetch_item(artifact)
    driver.save_and_resume()
    for floor_id in reversed([home, *later_floor_ids[:-1]]):
        driver.travel_to_floor(floor_id)
    assert len(driver.start_dialogue(leader)[1].options) >= 2
    driver.start_dialogue(leader, offer=0)
    assert f"{branch.lower()}:done" in driver.flags and not driver.start_dialogue(leader)[1]
    driver.travel_to_floor(origin)
    assert driver.floor.floor_id == origin and driver.get_terrain_id(driver.position) == "portal"


@pytest.mark.parametrize("role", ["archeologist", "monk"])
def test_the_other_portal_leads_to_another_quest_and_back(role):
    driver = create_driver_on_portal_floor(role, "1", "quest:other")
    origin, destination = (
        driver.floor.floor_id,
        "Arc:1" if role == "monk" else driver.game.plan.fallback_quest,
    )
    driver.travel_to_floor(destination)
    assert FloorId.parse(driver.floor.floor_id).branch != get_content().role[role].quest
    driver.travel_to_floor(origin)
    assert driver.floor.floor_id == origin and driver.get_terrain_id(driver.position) == "portal"


@pytest.mark.parametrize(
    "floor_id", [floor_id for floor_id, level in get_prefabs_by_floor().items() if level.tools]
)
def test_required_tool_is_checked_at_the_first_stair_and_given_by_the_leader(floor_id):
    home = list_branch_floor_ids(floor_id[:3])[0]
    level = get_prefab_samples(home)[0]
    (item,) = [
        need.removeprefix("has:") for need in level.floor.exits[level.exit_position].required_flags
    ]
    assert set(get_prefabs_by_floor()[floor_id].tools) <= get_item_tools(item)
    driver = QuestDriver(home)
    driver.remove_hostiles()
    driver.teleport_to(level.exit_position)
    assert driver.send_command(commands.TakeStairs()).rejection_message
    driver.teleport_to(level.floor.arrival_position)
    driver.start_dialogue(next(q[0] for q in QUESTS.values() if driver.find_monsters(q[0])))
    assert driver.find_item_letter(item)


@pytest.mark.parametrize(
    ("home", "leader", "item"),
    [("Val:1", "norn", "boots_of_levitation"), ("Bar:1", "pelias", "pick_axe")],
)
def test_lost_tool_is_replaced_for_a_player_without_gold(home, leader, item):
    driver = QuestDriver(home)
    driver.start_dialogue(leader)
    del driver.inventory.items[driver.find_item_letter(item)]
    driver.player.gold = 0
    driver.start_dialogue(leader)
    assert driver.find_item_letter(item)


@pytest.mark.parametrize(
    ("floor_id", "kind"),
    [
        ("Arc:1", "student"), ("Cav:1", "neanderthal"), ("Mon:1", "abbot"), ("Kni:1", "page"),
        ("Kni:1", "camelot_knight"), ("Pri:1", "acolyte"), ("Pri:2", "priest_of_moloch"),
        ("Bar:1", "chieftain"), ("Val:1", "warrior"),
    ],
)  # fmt: skip
def test_peaceful_monsters_talk_and_become_hostile_when_attacked(floor_id, kind):
    driver = QuestDriver(floor_id)
    driver.remove_hostiles()
    driver.toggle_equipment("greatsword")
    assert driver.start_dialogue(kind)[0] != driver.start_dialogue(kind)[0]
    victim = driver.find_monsters(kind)[0]
    driver.approach_entity(victim)
    attack_arguments = {"target": driver.world.get_position(victim)}
    assert (
        "Really attack"
        in driver.send_command(commands.Attack(**attack_arguments)).input_request.prompt
    )
    driver.run_command(commands.Attack(**attack_arguments, confirmed=True))
    assert "turns on you" in driver.log_text
    assert (
        not driver.world.is_alive(victim)
        or driver.world.get_component(victim, Creature).faction == "hostile"
    )


@pytest.mark.parametrize("role", QUESTS)
def test_provoked_leader_becomes_peaceful_while_the_player_is_away(role):
    leader, home = QUESTS[role][0], f"{get_content().role[role].quest}:1"
    driver = QuestDriver(home)
    driver.remove_hostiles()
    (entity,) = driver.find_monsters(leader)
    driver.approach_entity(entity)
    driver.run_command(commands.Attack(target=driver.world.get_position(entity), confirmed=True))
    assert driver.get_side(entity) == "hostile"
    driver.run_command(commands.Goto("D:1"))
    driver.wait_turns(PROVOKED_TURNS)
    driver.run_command(commands.Goto(home))
    assert driver.get_side(entity) == "peaceful" and driver.start_dialogue(leader)[0]


@pytest.mark.parametrize(
    ("home", "leader", "item"),
    [("Val:1", "norn", "boots_of_levitation"), ("Bar:1", "pelias", "pick_axe")],
)
def test_killed_leader_drops_the_required_tool(home, leader, item):
    driver = QuestDriver(home)
    driver.remove_hostiles()
    (entity,) = driver.find_monsters(leader)
    driver.approach_entity(entity)
    driver.run_command(commands.Attack(target=driver.world.get_position(entity), confirmed=True))
    driver.kill_monster(leader)
    driver.fetch_item(item)
    assert driver.find_item_letter(item)


@pytest.mark.parametrize(
    ("floor_id", "role", "shared"),
    [("Cav:1", "caveman", True), ("Pri:1", "priest", True), ("Bar:2", "barbarian", False)],
)
def test_a_home_altar_is_co_aligned_and_thoth_amons_is_cross_aligned(floor_id, role, shared):
    fixtures = QuestDriver(floor_id).world.query(Fixture)
    (altar,) = [fixture.id for _, fixture in fixtures if fixture.id.endswith("_altar")]
    assert (altar.removesuffix("_altar") in get_content().role[role].tags) == shared
