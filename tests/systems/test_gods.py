"""Gods: joining, conduct, piety, wrath, and each god's defining move played through keys."""

import pytest

from game.bot.bot import Bot
from game.bot.strategies import STRATEGIES
from game.content.registry import get_content
from game.core.geometry import Rect
from game.ecs.components import AI, Creature
from game.ecs.world import PLAYER_ID
from game.engine.game import Game
from game.engine.snapshot import create_snapshot, restore_snapshot
from game.mapgen.builders.dungeon_plan import create_dungeon_plan
from game.mapgen.generator import generate_floor
from game.model import commands
from game.model.floor import FloorExit, Room
from game.model.terrain import get_terrain_table
from game.rules.religion import get_god, get_gods_by_altar, get_piety, get_wrath_floor_counts
from game.rules.secret_doors import create_secret_doors
from game.rules.spell_letters import get_spell_letters
from game.rules.stats import get_stats
from tests.support.action_harness import ADJACENT_POSITION, PLAYER_POSITION, ActionHarness
from tests.support.console_harness import ConsoleHarness
from tests.support.ui_driver import UiDriver

GOD_IDS = ["beogh", "jiyva", "moloch", "tyr", "odin", "loki"]


class ReligionHarness(ActionHarness):
    """A player with 50 of 100 HP and a UI, who worships `god_id` with 50 piety if it is set."""

    def __init__(self, god_id="", **options):
        super().__init__(enemy=None, role="barbarian", **options)
        if god_id:
            self.execute_command(commands.SetGod(god_id))
            self.execute_command(commands.SetPiety(50))
        self.driver = UiDriver(self.game)

    @property
    def piety(self):
        return get_piety(self.world)

    def send_keys(self, keys):
        return self.driver.read_unwrapped_text(keys)

    def invoke_power(self, spell_id, target_keys=""):
        letter = get_spell_letters(self.world)[spell_id]
        return self.send_keys(f"z{letter}{target_keys}")

    def set_terrain(self, position, terrain_id):
        self.world.floor.terrain[position] = get_terrain_table().code_by_id[terrain_id]

    def add_stairs(self):
        self.set_terrain(PLAYER_POSITION, "exit")
        self.world.floor.exits[PLAYER_POSITION] = FloorExit("D:2")
        self.world.floor.memory[PLAYER_POSITION] = self.world.floor.terrain[PLAYER_POSITION]

    def add_hidden_room(self, door):
        self.set_terrain(door, "secret_door")
        create_secret_doors(self.world)
        self.world.floor.rooms.append(Room("hidden_larder", "hidden", Rect(*door, 1, 1), [door]))

    def step_bot(self):
        Bot(self.world, self.game.step, STRATEGIES["careful"]).take_turn()


def test_beogh_conscripts_a_wounded_enemy_and_forbids_wands():
    harness = ReligionHarness("beogh")
    enemy = harness.spawn_dummy((10, 5), "orc_warrior")
    harness.set_hp(enemy, 3)
    harness.invoke_power("conscript", "<enter>")
    assert harness.world.get_component(enemy, Creature).faction == "ally"
    assert harness.piety == 35
    result = harness.game.step(commands.Use(harness.give_item("wand_of_frost")))
    assert "Beogh forbids you to use any wand" in result.input_request.prompt


@pytest.mark.parametrize(
    ("monster_id", "expected_text"),
    [(None, "Aim it at a monster"), ("orc_warrior", "50% of its health"), ("goo", "A boss never")],
)
def test_conscript_costs_nothing_if_it_cannot_convert_its_target(monster_id, expected_text):
    harness = ReligionHarness("beogh")
    if monster_id:
        harness.spawn_monster(monster_id, (10, 5), boss=monster_id == "goo")
    assert expected_text in harness.invoke_power("conscript", "<enter>")
    assert (harness.piety, harness.world.run.turn) == (50, 0)


def test_god_does_not_ask_about_a_spell_that_cannot_be_cast():
    harness = ReligionHarness("moloch")
    harness.player.spells, harness.player.mana = ["mend_wounds"], 0
    result = harness.game.step(commands.Cast("mend_wounds"))
    assert not result.input_request and "you have 0" in result.rejection_message


def test_summoning_gift_states_its_limit():
    assert "summons 2 orcs (at most 2 at a time)" in ReligionHarness("beogh").send_keys("p")


def test_jiyva_dissolves_a_wall_and_feeds_on_the_kill():
    harness = ReligionHarness("jiyva")
    harness.set_terrain((10, 5), "wall")
    harness.set_hp(harness.spawn_dummy(ADJACENT_POSITION, "rat"), 1)
    harness.invoke_power("dissolve", "<enter>")
    assert harness.get_monsters() == {}
    assert harness.get_terrain_id(ADJACENT_POSITION) == "water"
    assert not harness.world.floor.get_terrain((10, 5)).solid
    assert harness.player.food == 130 + 60 - 1


def test_moloch_rewards_a_burnt_offering_and_protects_from_the_fire():
    harness = ReligionHarness("moloch")
    enemy = harness.spawn_dummy(ADJACENT_POSITION, "orc_warrior")
    harness.invoke_power("pyre")
    assert "burning" in harness.get_statuses(enemy)
    assert harness.world.floor.fields["fire"][PLAYER_POSITION]
    harness.set_hp(enemy, 1)
    harness.send_keys("...")
    assert harness.piety == 50 - 4 + 6
    assert harness.get_hp() >= 50


def test_tyr_forbids_striking_a_sleeper_and_waiting_wakes_it():
    harness = ReligionHarness("tyr")
    harness.set_hp(PLAYER_ID, 100)
    enemy = harness.spawn_dummy(ADJACENT_POSITION, "orc_warrior")
    harness.world.get_component(enemy, AI).state = "asleep"
    assert "Tyr forbids you to strike" in harness.send_keys("l")
    harness.send_keys("<esc>.")
    assert "ready" in harness.get_statuses()
    assert "forbids" not in harness.send_keys("l")
    assert (harness.world.run.turn, harness.piety) == (2, 50)


def test_odin_forbids_the_stairs_until_the_secret_door_is_found():
    harness = ReligionHarness("odin")
    harness.add_stairs()
    harness.add_hidden_room((10, 5))
    harness.give_item("potion_of_haste")
    assert "hidden room on the floor is undiscovered" in harness.send_keys(">")
    harness.send_keys("<esc>s")
    assert harness.piety == 58
    assert "potion_of_haste" in harness.world.run.identified
    harness.send_keys(">")
    assert harness.world.floor.floor_id == "D:2"


def test_loki_confuses_on_a_surprise_attack_and_forbids_a_crowded_melee():
    harness = ReligionHarness("loki")
    enemy = harness.spawn_dummy(ADJACENT_POSITION, "orc_warrior")
    harness.world.get_component(enemy, AI).sees_player = False
    harness.send_keys("l")
    assert "confused" in harness.get_statuses(enemy)
    for position in ((7, 5), (8, 4)):
        harness.spawn_dummy(position, "rat")
    assert "with 3 or more foes adjacent" in harness.send_keys("l")


def test_a_secret_found_by_the_ravens_earns_no_piety():
    harness = ReligionHarness("odin")
    harness.add_hidden_room((14, 5))
    harness.invoke_power("send_ravens")
    assert (harness.get_terrain_id((14, 5)), harness.piety) == ("door", 40)


@pytest.mark.parametrize(("summoner", "level", "piety"), [(None, 1, 51), (0, 1, 50), (None, 9, 50)])
def test_only_a_kill_worth_experience_earns_piety(summoner, level, piety):
    harness = ReligionHarness("moloch")
    harness.execute_command(commands.SetLevel(level))
    enemy = harness.spawn_dummy(ADJACENT_POSITION, "rat")
    harness.world.get_component(enemy, AI).summoner = summoner
    harness.execute_command(commands.KillAll())
    assert harness.piety == piety


@pytest.mark.parametrize("god_id", GOD_IDS)
def test_the_altar_recruits_and_keeps_its_bargain(god_id):
    harness, god = ReligionHarness(), get_content().god[god_id]
    harness.spawn_fixture(god.altar, PLAYER_POSITION)
    assert "p worship" in harness.send_keys("")
    assert "Conduct Never" in harness.send_keys("gp")
    harness.send_keys("w")
    assert get_god(harness.world) is god
    assert "Piety 20/100. Invoke" in harness.send_keys("p")
    assert get_content().fixture[god.altar].offers[0].label[:20] in harness.send_keys("<esc>g")
    assert len(god.grants) == 2


def test_violations_cost_piety_and_then_expel():
    harness = ReligionHarness("jiyva")
    letter = harness.give_item("ration", count=3)
    assert "-20 piety" in harness.send_keys(f"e{letter}")
    harness.send_keys(f"ye{letter}y")
    assert harness.piety == 10
    assert "You will be expelled" in harness.send_keys(f"e{letter}")
    harness.send_keys("y")
    assert (get_god(harness.world), get_wrath_floor_counts(harness.world)) == (None, {"jiyva": 3})


def test_the_conduct_does_not_reveal_an_unidentified_item():
    harness = ReligionHarness("moloch")
    letter = harness.give_item("potion_of_healing", count=2)
    harness.execute_command(commands.Use(letter))
    assert harness.piety == 50
    assert "Moloch forbids" in harness.game.step(commands.Use(letter)).input_request.prompt


@pytest.mark.parametrize("god_id", GOD_IDS)
def test_wrath_applies_once_on_each_of_three_new_floors_and_survives_a_save(god_id):
    harness = ReligionHarness(god_id)
    harness.spawn_fixture(get_content().god[god_id].altar, PLAYER_POSITION)
    harness.send_keys("pRy")
    assert "still angry" in harness.game.step(commands.JoinGod()).rejection_message
    game = restore_snapshot(create_snapshot(harness.game), {})
    remaining_counts = []
    for floor_id in ("D:2", "D:1", "D:2", "D:3", "D:4"):
        game.step(commands.Goto(floor_id))
        remaining_counts.append(get_wrath_floor_counts(game.world).get(god_id, 0))
    assert remaining_counts == [2, 2, 2, 1, 0]
    assert sum(message.template_id == "religion.wrath" for message in game.world.run.log) == 3


def test_three_different_altars_are_planned_on_the_early_floors():
    seen_altars = set()
    for seed in range(10):
        floors = create_dungeon_plan(str(seed)).floors
        altars = {key: plan.features[0] for key, plan in floors.items() if plan.features}
        assert len(set(altars.values())) == 3
        assert set(altars) <= {"D:2", "D:3", "D:4", "D:6"}
        seen_altars.update(altars.values())
    assert seen_altars == set(get_gods_by_altar())


def test_a_floor_has_an_altar_only_if_its_plan_has_one():
    plan = create_dungeon_plan("altar")
    floor_id, floor_plan = next(entry for entry in plan.floors.items() if entry[1].features)
    *other_spawns, altar = generate_floor(plan, floor_id, is_populated=False).spawns
    assert altar.id == floor_plan.features.pop()  # a format-1 plan has no features
    assert generate_floor(plan, floor_id, is_populated=False).spawns == other_spawns


def test_the_bot_walks_to_an_altar_and_worships():
    harness = ReligionHarness()
    harness.set_hp(PLAYER_ID, 100)
    harness.spawn_fixture("altar_of_moloch", (11, 5))
    for _ in range(4):
        harness.step_bot()
    assert get_god(harness.world).id == "moloch"


def test_the_bot_heals_with_its_power_instead_of_a_forbidden_potion():
    harness = ReligionHarness("moloch")
    letter = harness.give_item("potion_of_healing", count=5)
    harness.world.run.identified.append("potion_of_healing")
    harness.spawn_dummy(ADJACENT_POSITION, "orc_warrior")
    harness.set_hp(PLAYER_ID, 2)
    harness.step_bot()
    assert (harness.piety, harness.inventory.items[letter].count) == (34, 5)
    assert harness.get_hp() == 2 + 70


def test_the_worship_cheats_reject_bad_input():
    game = Game.start_run("cheat", "monk")
    assert "needs a god" in game.step(commands.SetPiety(5)).rejection_message
    assert "unknown god" in game.step(commands.SetGod("zeus")).rejection_message
    assert game.step(commands.SetGod("tyr")).ok
    assert "0 to 100" in game.step(commands.SetPiety(101)).rejection_message


@pytest.mark.parametrize(("god_id", "enemy_hp", "piety"), [("moloch", 40, 46), ("beogh", 12, 35)])
def test_the_bot_invokes_its_offensive_power(god_id, enemy_hp, piety):
    harness = ReligionHarness(god_id)
    enemy = harness.spawn_dummy(ADJACENT_POSITION, "orc_warrior")
    harness.world.get_component(enemy, AI).state = "hunting"
    harness.set_hp(enemy, enemy_hp)
    harness.set_hp(PLAYER_ID, 100)
    bot = Bot(harness.world, harness.game.step, STRATEGIES["careful"])
    for _ in range(2):  # the role's free ability may come first
        if harness.piety == 50:
            bot.take_turn()
    assert harness.piety == piety


@pytest.mark.parametrize(
    ("god_id", "expected_text"),
    [
        ("jiyva", "+2 for a kill if the foe is corroded or oozed."),
        ("jiyva", "+2 for a kill while you are on water."),
        ("beogh", "+3 for a kill by an ally."),
        ("odin", "+8 when you find a secret door unless you have the status raven sight."),
    ],
)
def test_deed_description_names_the_subject_of_its_condition(god_id, expected_text):
    assert expected_text in ReligionHarness(god_id).send_keys("p")


def test_gift_that_affects_only_the_player_does_not_name_the_attacker():
    assert "When hit in melee: blinks" in ReligionHarness("loki").send_keys("p")


def test_jiyva_pacifies_the_jellies_of_a_cavern_floor():
    harness = ConsoleHarness()
    harness.run_commands("worship jiyva", "goto Slime:2")
    world = harness.world
    factions = [
        creature.faction
        for entity, creature in world.query(Creature)
        if "jelly" in get_stats(world, entity).tags
    ]
    assert len(factions) > 3
    assert set(factions) == {"peaceful"}
