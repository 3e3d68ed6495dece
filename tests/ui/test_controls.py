"""Tests of ambiguous keys, travel and context-sensitive controls."""

import pytest

from game.content.registry import get_monster_spec
from game.core.errors import UserError
from game.core.geometry import Rect
from game.ecs.components import AI, Health, Windup
from game.ecs.world import PLAYER_ID
from game.model.blueprint import ItemSpawn
from game.model.floor import Room
from game.model.items import Item
from game.rules.movement import move_creature
from game.ui.app import Application
from game.ui.core.input import Key, Mouse, parse_keys
from game.ui.core.keymap import ACTION_GROUPS
from game.ui.core.settings import load_settings
from game.ui.screens.postmortem import create_unused_items_screen
from game.ui.widgets.pager import Pager
from tests.support.map_fixture import MapFixture
from tests.support.ui_driver import UiDriver


def test_uppercase_j_opens_journal_after_arrow_key_movement():
    arena = MapFixture()
    screen = UiDriver(arena.game).read_unwrapped_text("<left>JJ")
    assert "Journal" in screen and "run south" not in screen
    assert arena.world.run.turn == 1


def test_uppercase_j_can_be_rebound_after_letter_key_movement(tmp_path):
    arena, path = MapFixture(), tmp_path / "settings.toml"
    driver = UiDriver(arena.game, path=path)
    assert "Press J again, and it always will" in driver.read_unwrapped_text("hJ")
    assert arena.world.run.turn == 1
    assert "J now runs south, and : is the journal" in driver.read_unwrapped_text("J")
    assert arena.world.get_position(PLAYER_ID) == (7, 9)
    assert load_settings(path).j_runs


@pytest.mark.parametrize("keys", ["/j", "/J", "/2", "<shift+down>", "=h<esc>J"])
def test_each_run_binding_runs_south(keys):
    arena = MapFixture()
    UiDriver(arena.game).send_keys(keys)
    assert arena.world.get_position(PLAYER_ID) == (8, 9)


def test_run_prefix_applies_to_next_key_only():
    arena = MapFixture()
    driver = UiDriver(arena.game)
    assert "Run which way?" in driver.read_screen_text("/")
    driver.send_keys("<esc>j")
    assert arena.world.get_position(PLAYER_ID) == (8, 6)


def test_uppercase_j_jumps_map_cursor():
    driver = UiDriver(MapFixture().game)
    driver.send_keys("xJ")
    assert driver.app.top.position == (8, 10)


def test_repeated_y_key_does_not_confirm_lethal_move():
    arena = MapFixture("#### #=.# #.@# ####")
    driver = UiDriver(arena.game)
    assert "Only a capital Y will do" in driver.read_unwrapped_text("yyyy")
    assert arena.world.run.outcome == "playing"
    driver.send_keys("Y")
    assert arena.world.run.outcome == "died"


def test_merged_escape_closes_menu_and_handles_key():
    arena = MapFixture()
    driver = UiDriver(arena.game)
    driver.send_events([Key("i"), Key("alt+.")])
    assert (driver.is_on_game_screen, arena.world.run.turn) == (True, 1)


def test_merged_escape_on_map_screen_handles_key():
    arena = MapFixture()
    x, y = arena.world.get_position(PLAYER_ID)
    UiDriver(arena.game).send_events([Key("alt+j")])
    assert arena.world.get_position(PLAYER_ID) == (x, y + 1)


def test_merged_escape_that_closes_last_screen_exits():
    app = Application()
    app.push(Pager("Title", ["Text"]))
    app.handle_event(Key("alt+j"))
    assert app.is_finished


def test_only_read_only_actions_work_after_death():
    arena = MapFixture("#### #@=# ####", bare=False)
    driver = UiDriver(arena.game)
    driver.send_keys("lyr")
    assert driver.is_on_game_screen
    assert "Inventory" in driver.read_screen_text("i")


def test_spell_hotkey_is_case_sensitive():
    arena = MapFixture(role="priest", bare=False)
    arena.spawn_monster("rat", (11, 5), asleep=True)
    assert "Zap, cast or use what?" in UiDriver(arena.game).read_screen_text("za")
    assert "Enter or f confirm" in UiDriver(arena.game).read_screen_text("zA")


def test_missile_targeting_shows_hit_chance():
    arena = MapFixture()
    arena.give_item("dart")
    arena.spawn_monster("rat", (11, 5), asleep=True)
    assert "Throw the dart where? You hit 100% for" in UiDriver(arena.game).read_screen_text("f")


def test_repeated_explore_visits_remaining_landmarks_without_opening_them():
    arena = MapFixture("######L## #@......# #.......# #########")
    arena.give_item("iron_key")
    arena.spawn_fixture("chest", (3, 2))
    driver = UiDriver(arena.game)
    assert "o go to what is left" in driver.read_screen_text("o")
    assert "You come to a chest" in driver.read_screen_text("o")
    assert "You come to a locked door" in driver.read_screen_text("i<esc>o")
    assert "go to what is left" not in driver.read_screen_text("ooo")
    assert (arena.get_terrain_id((6, 0)), arena.get_fixtures_at((3, 2))) == (
        "locked_door",
        ["chest"],
    )


@pytest.mark.parametrize("resume_keys", ["G<enter>", "<ctrl+f><enter>"])
def test_interrupted_travel_can_be_resumed(resume_keys):
    arena = MapFixture()
    arena.spawn_entity(ItemSpawn(Item("mace"), (1, 1), price=9))
    arena.spawn_item("ration", (9, 5))
    arena.player.food = 122
    driver = UiDriver(arena.game)
    assert "hungry" in driver.read_screen_text("<ctrl+f>shop weapon<enter>")
    assert arena.world.get_position(PLAYER_ID) != (1, 1)
    driver.send_keys(resume_keys)
    assert arena.world.get_position(PLAYER_ID) == (1, 1)
    assert "Go on to" not in driver.read_screen_text("<ctrl+f>")


def test_threat_row_counts_awake_monsters_in_group():
    arena = MapFixture()
    arena.spawn_monster("rat", (6, 3), asleep=True)
    arena.spawn_monster("rat", (13, 5))
    assert "rat x2, 1 " in UiDriver(arena.game).render_lines()[-2]


def test_revealed_trap_is_listed_with_its_item():
    arena = MapFixture()
    arena.spawn_fixture("mummy_trap", (9, 5))
    arena.spawn_entity(ItemSpawn(Item("mace"), (9, 5), is_display_item=True))
    assert "Here: a mace, a mummy trap" in UiDriver(arena.game).read_screen_text("l")


def test_narration_does_not_repeat_what_has_not_changed():
    arena = MapFixture()
    arena.spawn_item("ration", (3, 3))
    driver = UiDriver(arena.game, narrate=True)
    assert "Health 20 of 20. Open all round. A ration" in driver.read_unwrapped_text("h")
    arena.world.get_component(PLAYER_ID, Health).hp = 9
    driver.send_keys(".")
    assert driver.render_lines()[1] == "Health 9 of 20."


def test_listen_hint_is_shown_at_monster_room_door():
    arena = MapFixture("######### #@+.....# #########")
    arena.world.floor.rooms.append(Room("kobold_den", "monster", Rect(2, 0, 7, 3), [(2, 1)]))
    assert "s listen" in UiDriver(arena.game).render_lines()[-2]


def test_two_column_inventory_accepts_keys_and_mouse():
    arena = MapFixture()
    for level in range(40):
        arena.give_item("mace", level=level)
    driver = UiDriver(arena.game)
    assert "+29 mace" in driver.read_screen_text("d").splitlines()[15]
    driver.send_keys("<right><enter>")
    driver.send_keys("d")
    driver.send_events([Mouse("click", 50, 2)])
    assert [item.level for item in arena.get_items_at((8, 5))] == [15, 17]


def test_npcs_are_remembered_and_explore_lists_unvisited_ones():
    arena = MapFixture("######## #@..+..# ########")
    arena.spawn_monster("shopkeeper", (6, 1))
    driver = UiDriver(arena.game)
    assert "a shopkeeper, not spoken to" in driver.read_unwrapped_text("oo")
    assert "People D:1: a shopkeeper" in driver.read_unwrapped_text("J")
    assert "not spoken to" not in driver.read_unwrapped_text("<esc>H<ctrl+f>keeper<enter>l<esc>oo")


def test_available_recipes_are_listed_first_and_not_truncated():
    arena = MapFixture()
    arena.spawn_fixture("alchemy_pot", (9, 5))
    arena.give_item("seed_of_sungrass")
    arena.give_item("energy_crystal", count=9)
    driver = UiDriver(arena.game)
    available_text, _, unavailable_text = driver.read_unwrapped_text("lg").partition("Unavailable")
    assert (
        "Brew healing" in available_text
        and "Brew frost" not in available_text
        and "Brew frost" in unavailable_text
    )
    assert "(needs a" in driver.read_unwrapped_text("<end>")


def test_unrelated_key_declines_prompt_and_is_forwarded():
    arena = MapFixture("##### #=@.# #####")
    driver = UiDriver(arena.game)
    assert "y yes  n no" in driver.read_screen_text("hh")
    driver.send_keys("l")
    assert driver.is_on_game_screen
    assert (arena.world.get_position(PLAYER_ID), arena.world.run.turn) == ((3, 1), 1)


def test_a_book_is_read_with_the_read_key():
    arena = MapFixture()
    arena.give_item("book_of_air")
    assert "You learn spark" in UiDriver(arena.game).read_unwrapped_text("r<enter><enter>")


def test_equip_menu_preselects_newest_item():
    arena = MapFixture(bare=False)
    arena.give_item("dagger")
    UiDriver(arena.game).send_keys("w<enter>")
    assert "dagger" in [arena.inventory.items[letter].id for letter in arena.inventory.equipped]


def test_pickup_messages_merge_into_one_sentence():
    arena = MapFixture("########### #@........# ###########")
    for x, kind in enumerate(("dagger", "gold", "ration", "gold", "bomb", "torch", "spear"), 2):
        arena.spawn_item(kind, (x, 1), count=7 if kind == "gold" else 1)
    screen_text = UiDriver(arena.game).read_unwrapped_text("o")
    assert screen_text.count("You get") == 1
    assert "a spear [e] and 14 gold." in screen_text


def test_targeting_warns_when_area_includes_player():
    arena = MapFixture()
    arena.give_item("bomb")
    driver = UiDriver(arena.game)
    assert "In the way: YOU." in driver.read_screen_text("t<enter>l")
    assert "YOU" not in driver.read_screen_text("lll")


def test_threat_row_warns_on_telegraphed_cell():
    arena = MapFixture()
    goo = arena.spawn_monster("goo", (10, 5))
    arena.world.get_component(goo, AI).windup = Windup("burst", (8, 5), [(8, 5)], 2)
    driver = UiDriver(arena.game)
    assert driver.render_lines()[-2].startswith("× Move! J Goo")
    assert "Move!" not in driver.read_screen_text("h")


def test_find_menu_lists_nearest_of_each_kind_and_scenery_last():
    arena = MapFixture()
    for position in ((7, 5), (5, 5)):
        arena.spawn_fixture("headstone", position)
    arena.spawn_item("dagger", (12, 5))
    assert "4 E a dagger 1 W a headstone (+1 more)" in UiDriver(arena.game).read_unwrapped_text(
        "<ctrl+f>"
    )


def test_the_first_page_of_help_has_every_key():
    page = UiDriver(MapFixture().game).read_unwrapped_text("?")
    actions = [group[name] for group in ACTION_GROUPS.values() for name in group if name != "help"]
    assert [action.description for action in actions if action.description not in page] == []


def test_unused_items_screen_lists_seed_and_its_effect():
    arena = MapFixture()
    for kind in ("seed_of_fadeleaf", "ration"):
        arena.give_item(kind)
    driver = UiDriver(arena.game)
    driver.app.push(create_unused_items_screen(arena.world))
    assert "A seed of fadeleaf Teleports far." in driver.read_unwrapped_text()
    assert "ration" not in driver.read_unwrapped_text()


def test_pick_up_key_opens_last_explore_target():
    arena = MapFixture("######L## #@......# #.......# #########")
    arena.give_item("iron_key")
    arena.spawn_fixture("chest", (4, 2))
    driver = UiDriver(arena.game)
    assert "g open it" in driver.read_screen_text("oo")
    assert "chest" in driver.read_screen_text("g").splitlines()[1]
    assert arena.world.get_position(PLAYER_ID) == (4, 2)
    assert "You turn the iron key" in driver.read_screen_text("oog")


def test_repeated_explore_skips_landmarks_without_safe_path():
    arena = MapFixture("########### #.==@.....# #.==......# ###########")
    for position in ((1, 1), (9, 1)):
        arena.spawn_fixture("chest", position)
    assert "You come to a chest (1 E)" in UiDriver(arena.game).read_unwrapped_text("oo")


def test_auto_fight_reports_last_seen_threat_position():
    arena = MapFixture("######## #.@...## #.###..# ########")
    rat = arena.spawn_monster("rat", (5, 1), asleep=True)
    driver = UiDriver(arena.game)
    driver.send_keys("<tab>")
    move_creature(arena.world, rat, (6, 2))
    assert "You have lost sight of a rat, last seen 4 E." in driver.read_unwrapped_text("hh<tab>")
    assert "There is nothing to fight." in driver.read_unwrapped_text(".....<tab>")


def test_npc_out_of_sight_stays_on_map_and_is_travel_target():
    arena = MapFixture("######### #.....@.# #.####### #...##### #########")
    arena.spawn_monster("shopkeeper", (7, 1))
    driver = UiDriver(arena.game)
    driver.send_keys("Zhhhhhjjl")
    x, y = driver.get_screen_cell((7, 1))
    assert driver.render_lines()[y][x] == get_monster_spec("shopkeeper").glyph
    assert "only way" not in driver.read_screen_text("<ctrl+f>keeper<enter>")
    assert arena.world.get_position(PLAYER_ID) == (6, 1)


def test_find_menu_compares_item_with_equipment():
    arena = MapFixture(bare=False)
    arena.spawn_item("mace", (12, 5))
    assert "Your totals in place of a +1 bullwhip" in UiDriver(arena.game).read_unwrapped_text(
        "<ctrl+f>mace"
    )


def test_examine_starts_at_player_cell_unless_threatened():
    arena = MapFixture()
    arena.spawn_item("mace", arena.world.get_position(PLAYER_ID))
    arena.spawn_monster("shopkeeper", (10, 5))
    assert UiDriver(arena.game).read_screen_text("x").startswith("You and a mace")
    arena.spawn_monster("rat", (12, 5))
    assert UiDriver(arena.game).read_screen_text("x").startswith("Rat")


def test_misspelled_script_key_is_rejected_before_any_input():
    arena = MapFixture()
    with pytest.raises(UserError, match="unknown key 'entr'; nearest: enter"):
        UiDriver(arena.game).send_keys("h<entr>")
    assert arena.world.run.turn == 0
    assert parse_keys("<return><hjkl>") == parse_keys("<enter><") + parse_keys("hjkl>")


def test_threat_row_sorts_awake_before_stronger_sleeping_monster():
    arena = MapFixture()
    arena.spawn_monster("ogre", (10, 5), asleep=True)
    arena.spawn_monster("rat", (12, 5))
    assert UiDriver(arena.game).render_lines()[-2].startswith("r rat")
