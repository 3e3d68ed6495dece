"""Tests of travel, NPC interaction, rewards and previously visited floors."""

from game.autoplay.explore import summarize_remaining
from game.autoplay.floor_cache import FloorCache
from game.ecs.world import PLAYER_ID
from game.engine.game import Game
from game.model.commands import Goto
from game.model.floor import FloorExit
from game.model.items import Item
from game.model.terrain import get_terrain_table
from game.rules.quest_flags import set_flag
from tests.support.map_fixture import MapFixture
from tests.support.ui_driver import UiDriver


def test_unclaimed_reward_is_listed_and_explore_returns_to_it():
    arena = MapFixture("######## #@.....# ########")
    arena.spawn_monster("sad_ghost", (6, 1))
    driver = UiDriver(arena.game)
    assert "nothing is left" in driver.read_unwrapped_text("oogHo")
    set_flag(arena.world, "ghost:avenged")
    assert "a sad ghost with a reward for you" in driver.read_unwrapped_text("J")
    remaining_text = summarize_remaining(driver.app.screens[0].controller.auto_runner).message
    assert "a sad ghost, with a reward for you" in remaining_text
    assert "Take the ghost's +2 spear" in driver.read_unwrapped_text("<esc>og")
    journal_text = driver.read_unwrapped_text("a.<esc>:").partition("Journal")[2]
    assert (
        "quest is done" in journal_text
        and "reward" not in journal_text
        and "wants" not in journal_text
    )


def test_floor_cache_decodes_floor_again_only_after_visit():
    game = Game.start_run("atlas", "knight", scored=False)
    floor_cache = FloorCache(game)
    game.step(Goto("D:2"))
    floor_cache.preload_floors()
    cached_floor = floor_cache.get_floor("D:1")
    game.step(Goto("D:3"))
    assert floor_cache.get_floor("D:1") is cached_floor
    game.step(Goto("D:1"))
    game.world.floor.searched[:] = True
    game.step(Goto("D:3"))
    assert floor_cache.get_floor("D:1").searched.all() and not cached_floor.searched.all()


def test_explore_collects_chest_contents_and_continues_to_next_chest():
    arena = MapFixture("######### #@......# #########")
    for x in (3, 7):
        arena.spawn_fixture("chest", (x, 1), contents=(Item("ration"),))
    driver = UiDriver(arena.game)
    assert "a chest, unopened" in driver.read_unwrapped_text("o")
    assert "You get a ration [a]. You come to a chest (1 E)." in driver.read_unwrapped_text("ogo")


def test_entrance_destination_appears_in_message_summary_and_journal():
    arena = MapFixture(f"{'#' * 20} #@{'.' * 17}# {'#' * 20}")
    floor = arena.world.floor
    floor.terrain[15, 1] = get_terrain_table().code_by_id["exit"]
    floor.exits[15, 1] = FloorExit("Lair:1", warning="It smells of beasts.")
    driver = UiDriver(arena.game)
    assert "You see stairs down to Lair:1" in driver.read_unwrapped_text("o")
    assert "Left: stairs down to Lair:1" in driver.read_unwrapped_text("o")
    assert "D:1: stairs down to Lair:1, not visited" in driver.read_unwrapped_text(":")
    assert "It smells of beasts." in driver.read_unwrapped_text("<esc><ctrl+f>lair")
    assert "(y/n)" in driver.read_unwrapped_text("<esc>Glair<enter>")
    assert "go on with the journey" not in driver.read_unwrapped_text("n")


def test_selling_shows_the_price_that_is_then_paid():
    arena = MapFixture("##### #@..# #####")
    arena.spawn_monster("shopkeeper", (2, 1))
    letter = arena.give_item("scale_armour")
    driver = UiDriver(arena.game)
    assert driver.read_unwrapped_text("l").count("Sell something") == 1
    assert f"{letter} $60 [ scale armour" in driver.read_unwrapped_text("a")
    driver.send_keys(f"{letter}y")
    assert arena.player.gold == 60


def test_upgrade_preview_hides_unidentified_item_level():
    arena = MapFixture()
    arena.give_item("scale_armour", level=5, known=False)
    scroll = arena.give_item("scroll_of_upgrade")
    screen_text = UiDriver(arena.game).read_unwrapped_text(f"r{scroll}")
    assert "Upgraded: armour 0-8 → 1-12, needs Str 16 → 15." in screen_text


def test_find_menu_omits_ordinary_stairs_of_other_floors():
    game = Game.start_run("atlas", "knight", scored=False)
    for floor_id in ("D:2", "D:3"):
        game.step(Goto(floor_id))
    driver = UiDriver(game)
    assert "here stairs up" in driver.read_unwrapped_text("<ctrl+f>stairs")
    assert "Nothing matches" in driver.read_unwrapped_text(" D:2")


def test_travel_to_npc_stops_adjacent_and_allows_dialogue():
    arena = MapFixture("######## #@.....# ########")
    arena.spawn_monster("shopkeeper", (6, 1))
    driver = UiDriver(arena.game)
    assert "You come to a shopkeeper (1 E)." in driver.read_unwrapped_text(".<ctrl+f>keeper<enter>")
    assert "Sell something" in driver.read_unwrapped_text("g")


def test_interrupted_travel_shows_resume_hint_and_ignores_known_npcs():
    arena = MapFixture(f"{'#' * 40} #@{'.' * 37}# #{'.' * 38}# {'#' * 40}")
    floor = arena.world.floor
    floor.memory[:] = floor.terrain
    arena.spawn_monster("shopkeeper", (30, 2))
    floor.npc_positions["shopkeeper"] = 30, 2
    arena.spawn_fixture("chest", (14, 2))
    driver = UiDriver(arena.game)
    driver.app.screens[0].controller.travel_to_cell((38, 1))
    assert "G and Enter go on" in driver.read_unwrapped_text("<esc>G<enter>")
    driver.send_keys("G<enter>")
    assert arena.world.get_position(PLAYER_ID) == (38, 1)


def test_failed_search_messages_are_merged():
    assert "You search, and find nothing. (x3)" in UiDriver(MapFixture().game).read_unwrapped_text(
        "sss"
    )


def test_explored_floor_hints_end_when_a_script_changes_floor():
    arena = MapFixture("######## #@.....# ########")
    driver = UiDriver(arena.game)
    assert "find" in driver.read_screen_text("oo")
    arena.game.step(Goto("D:2"))
    assert "find" not in driver.read_screen_text()


def test_travel_goes_around_an_ally_that_cannot_move():
    arena = MapFixture("""
        #######
        #@....#
        #.....#
        #######
    """)
    arena.spawn_monster("demon_spawner", (3, 1), side="ally")
    driver = UiDriver(arena.game)
    driver.send_keys("_llll<enter>")
    assert arena.world.get_position(PLAYER_ID) == (5, 1)


def test_pickup_key_uses_the_fixture_underfoot_after_travel_to_a_neighbour():
    arena = MapFixture("""
        #######
        #@....#
        #######
    """)
    arena.spawn_fixture("lawful_altar", (4, 1))
    arena.spawn_monster("shopkeeper", (5, 1), side="peaceful")
    driver = UiDriver(arena.game)
    assert "g use" in driver.read_unwrapped_text("<ctrl+f>shopkeeper<enter>")
    assert "Sell" not in driver.read_unwrapped_text("g")
