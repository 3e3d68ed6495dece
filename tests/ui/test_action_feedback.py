"""Feedback from containers, gates and abilities, and what exploring and pickup collect."""

import pytest

from game.content.schemas.conditions import Condition
from game.core.geometry import Rect
from game.descriptions.conditions import describe_condition
from game.ecs.components import AI, StatusEffects, Switch
from game.ecs.world import PLAYER_ID
from game.engine.game import Game
from game.model import commands
from game.model.floor import Room
from game.model.items import Item
from game.model.terrain import get_terrain_table
from game.rules.damage import apply_damage
from game.systems.base import dispatch_pending_events
from game.ui.screens.postmortem import create_unused_items_screen, list_unused_survival_items
from tests.support.console_harness import ConsoleHarness
from tests.support.map_fixture import MapFixture
from tests.support.ui_driver import UiDriver


def test_container_names_each_item_once():
    arena = MapFixture("#### #@.# ####")
    arena.spawn_fixture("chest", (1, 1), contents=(Item("ration"),))
    UiDriver(arena.game).read_unwrapped_text("g")
    assert "You loot the chest." in arena.log_text
    assert arena.log_text.count("ration") == 1


def test_gate_in_view_is_reported_when_it_opens_and_closes():
    arena = MapFixture("###### #.@..# ######")
    arena.world.floor.terrain[4, 1] = get_terrain_table().code_by_id["portcullis"]
    lever = arena.spawn_fixture("lever", (1, 1))
    arena.world.add_component(lever, Switch(cells=((4, 1),)))
    driver = UiDriver(arena.game)
    assert "A gate opens." in driver.read_unwrapped_text("h")
    assert "A gate closes." not in arena.log_text
    assert "A gate closes." in driver.read_unwrapped_text("h")


def test_exploring_enters_the_rooms_of_a_mapped_floor():
    harness = ConsoleHarness()
    harness.run_commands("god", "kill all", "give scroll_of_magic_mapping")
    items = harness.get_inventory()
    letter = next(key for key, item in items.items() if item.id == "scroll_of_magic_mapping")
    harness.send_keys(f"r{letter}" + "o" * 30)
    rooms = [room for room in harness.world.floor.rooms if room.kind == "standard"]
    assert len(rooms) > 3
    assert all(room.entered for room in rooms)


def test_exploring_enters_a_monster_room_that_was_cleared_from_its_door():
    arena = MapFixture("######### #.@.....# #########")
    room = Room("kobold_den", "monster", Rect(2, 0, 7, 3), [(2, 1)])
    arena.world.floor.rooms.append(room)
    rats = [arena.spawn_monster("rat", (x, 1)) for x in (3, 4)]
    arena.spawn_item("ration", (7, 1))
    for rat in rats:
        assert "falls silent" not in arena.log_text
        apply_damage(arena.world, rat, 100, PLAYER_ID, "a test")
        dispatch_pending_events(arena.world)
    assert arena.log_text.count("The crowded room falls silent.") == 1
    UiDriver(arena.game).send_keys("oo")
    assert not arena.get_items_at((7, 1))


def test_travel_to_a_locked_door_lets_the_next_key_unlock_it():
    arena = MapFixture("######## #@.....# ########")
    arena.world.floor.terrain[5, 1] = get_terrain_table().code_by_id["locked_door"]
    arena.give_item("iron_key")
    arena.wait_turns()
    driver = UiDriver(arena.game)
    assert "You come to a locked door (1 E)." in driver.read_unwrapped_text("<ctrl+f>locked<enter>")
    assert "You turn the iron key in the lock." in driver.read_unwrapped_text("g")


def test_condition_on_a_status_is_grammatical():
    assert describe_condition(Condition(user_not=("raven_sight",), user=("on:water",))) == [
        "while on water",
        "not with the status raven sight",
    ]


def test_pick_up_skips_an_item_that_was_dropped_on_top():
    arena = MapFixture("#### #@.# ####")
    arena.spawn_item("ration", (1, 1))
    letter = arena.give_item("mace")
    ui = UiDriver(arena.game)
    assert "ration and 1 more" in ui.read_unwrapped_text(f"d{letter}").lower()
    ui.send_keys("g")
    assert len(arena.get_items_at((1, 1))) == 1
    assert "You get a ration" in arena.log_text


@pytest.mark.parametrize(
    ("item_count", "item_id", "expects_pickup"),
    [(5, "club", True), (36, "club", False), (36, "glaive", True), (36, "ration", True)],
)
def test_exploring_leaves_surplus_equipment_once_the_inventory_is_crowded(
    item_count, item_id, expects_pickup
):
    arena = MapFixture("###### #@...# ######", role="valkyrie", bare=False)
    for level in range(item_count - len(arena.inventory.items)):
        arena.give_item("mace", level=level)
    arena.spawn_item(item_id, (4, 1))
    arena.wait_turns()
    UiDriver(arena.game).send_keys("oo")
    assert (not arena.get_items_at((4, 1))) == expects_pickup


def test_threat_row_shows_a_parrying_monster():
    arena = MapFixture("###### #@...# ######")
    rat = arena.spawn_monster("rat", (4, 1))
    arena.wait_turns()
    arena.world.get_component(rat, AI).state = "hunting"
    arena.world.get_component(rat, StatusEffects).statuses["parrying"] = 3
    assert "rat, parrying" in UiDriver(arena.game).render_lines()[-2]


def test_ability_without_a_mana_cost_is_named_without_a_possessive():
    arena = MapFixture("###### #@...# ######", role="valkyrie")
    arena.spawn_monster("sewer_crab", (3, 1))
    UiDriver(arena.game).send_keys("a<enter>")
    assert "Thunderfall shocks the sewer crab" in arena.log_text


def test_unused_items_list_healing_first_and_use_the_artifact_level():
    arena = MapFixture(depth=20)
    arena.give_item("tide_shell")
    arena.give_item("potion_of_healing")
    assert list_unused_survival_items(arena.world)[0].id == "potion_of_healing"
    driver = UiDriver(arena.game)
    driver.app.push(create_unused_items_screen(arena.world))
    assert "deals 2-5 damage" in driver.read_unwrapped_text("")


@pytest.mark.parametrize(("distance", "should_ask"), [(1, False), (3, True)])
def test_an_attack_around_the_player_asks_if_no_monster_is_in_range(distance, should_ask):
    arena = MapFixture()
    arena.execute_command(commands.Equip(letter := arena.give_item("storm_jar")))
    x, y = arena.world.get_position(PLAYER_ID)
    arena.spawn_monster("sewer_crab", (x + distance, y))
    assert bool(arena.game.step(commands.Use(letter)).input_request) == should_ask


@pytest.mark.parametrize("is_identified", [True, False])
def test_the_range_question_does_not_reveal_an_unidentified_scroll(is_identified):
    arena = MapFixture()
    letter = arena.give_item("scroll_of_terror")
    arena.world.run.identified[:] = ["scroll_of_terror"] * is_identified
    assert bool(arena.game.step(commands.Use(letter)).input_request) == is_identified


@pytest.mark.parametrize(("item_id", "can_drop"), [("boots_of_levitation", False), ("dart", True)])
def test_item_details_offer_to_drop_only_what_can_be_dropped(item_id, can_drop):
    arena = MapFixture()
    letter = arena.give_item(item_id)
    assert ("d drop" in UiDriver(arena.game).read_unwrapped_text(f"i{letter}")) == can_drop


def test_authored_hook_text_replaces_the_generated_description():
    arena = MapFixture()
    letter = arena.give_item("boots_of_levitation")
    screen_text = UiDriver(arena.game).read_unwrapped_text(f"i{letter}")
    assert "They hold 8 lift" in screen_text and "Each turn:" not in screen_text


def test_stair_key_on_a_closed_portal_travels_to_the_stairs():
    game = Game.start_run("1", "knight", scored=False)
    for command in (commands.Goto("Ascent:3"), commands.KillAll(), commands.RevealFloor()):
        game.step(command)
    UiDriver(game).send_keys("<lt>")
    assert game.world.get_position(PLAYER_ID) != game.world.floor.arrival_position
