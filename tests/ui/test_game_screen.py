"""Tests of the game screen, its panels and the message log."""

import re

import pytest

from game.content.registry import get_content
from game.ecs.components import Health, StatusEffects
from game.ecs.events import Message
from game.ecs.messages import CreatureName, create_message
from game.ecs.run_state import TICKS_PER_TURN
from game.ecs.world import PLAYER_ID
from game.model.blueprint import ItemSpawn
from game.model.items import Item
from game.rules.progression import set_player_level
from game.storage.errors import SaveWriteError
from game.storage.session import Session
from game.ui.core.input import Key, Mouse, Paste
from game.ui.core.keymap import Keymap
from game.ui.hud.message_log import MessageLog
from game.ui.widgets.text import to_plain_text
from tests.support.map_fixture import MapFixture
from tests.support.ui_driver import UiDriver


@pytest.fixture
def arena():
    return MapFixture()


def test_status_bar_shows_health_floor_and_turn_at_any_width(arena):
    driver = UiDriver(arena.game)
    arena.get_statuses().update(poisoned=9, slowed=9, weakened=9, hasted=9, blessed=9)
    for driver.width in (40, 60, 80, 200):
        assert re.fullmatch(r"HP 20/20 .*Poison.* D:1 T:0", driver.render_lines()[-1])


def test_status_bar_shows_role_ability_cooldown(arena):
    driver, world = UiDriver(arena.game), arena.world
    ability = get_content().role[world.run.role].ability
    world.get_component(PLAYER_ID, StatusEffects).cooldowns[ability] = (
        world.run.clock + 2 * TICKS_PER_TURN
    )
    assert "(survey in 2)" in driver.render_lines()[-1]
    driver.send_keys("..")
    assert "(a in" not in driver.render_lines()[-1]


@pytest.mark.parametrize("keys", ["u", "9", "<page_up>"])
def test_letter_digit_and_numpad_keys_move_player(arena, keys):
    UiDriver(arena.game).send_keys(keys)
    assert arena.world.get_position(PLAYER_ID) == (9, 4)


def test_paste_does_not_move_player(arena):
    UiDriver(arena.game).send_events([Paste("llll")])
    assert arena.world.run.turn == 0


def test_rebound_key_works_and_appears_in_help(arena):
    driver = UiDriver(arena.game, keys=Keymap({"wait": ["f5"]}))
    driver.send_keys(".<f5>")
    assert arena.world.run.turn == 1
    assert "F5 wait a turn" in driver.read_unwrapped_text("?")


def test_threat_row_groups_monsters_most_dangerous_first(arena):
    for x in (6, 7):
        arena.spawn_monster("rat", (x, 3), asleep=True)
    arena.spawn_monster("ogre", (11, 2), asleep=True)
    assert (
        UiDriver(arena.game)
        .render_lines()[-2]
        .endswith("ogre, asleep, 3 NE | r rat x2, asleep, 2 NW")
    )


def test_threat_row_shows_cell_contents_without_threats(arena):
    arena.spawn_item("mace", (9, 5))
    driver = UiDriver(arena.game)
    assert "Here: a mace  g pick up" in driver.read_screen_text("l")
    assert "a  ) a mace" in driver.read_screen_text("gi")


def test_examine_starts_at_nearest_threat_and_shows_hit_chances(arena):
    arena.spawn_monster("sewer_crab", (11, 5), asleep=True)
    screen_text = UiDriver(arena.game).read_unwrapped_text("x")
    assert re.search(
        r"Sewer crab, asleep, .* You hit 100% .* It hits \d+% for up to \d+", screen_text
    )


def test_examine_highlights_summon_cells_of_revealed_mummy_trap(arena):
    arena.spawn_fixture("mummy_trap", (10, 5))
    arena.spawn_fixture("boulder", (11, 5))
    driver = UiDriver(arena.game)
    assert "rises on each marked square" in driver.read_unwrapped_text("xll")
    assert len(driver.app.top.get_overlay().area) == 7


def test_throwing_preselects_a_target_and_firing_repeats_it(arena):
    letter = arena.give_item("dart", count=3)
    arena.spawn_monster("ogre", (12, 5), asleep=True)
    driver = UiDriver(arena.game)
    driver.send_keys(f"t{letter}")
    assert driver.app.top.get_overlay().path == [(9, 5), (10, 5), (11, 5), (12, 5)]
    driver.send_keys("<enter>ff")
    assert arena.inventory.items[letter].count == 1


def test_area_effect_including_player_requires_confirmation(arena):
    letter = arena.give_item("bomb")
    arena.spawn_monster("rat", (9, 5), asleep=True)
    driver = UiDriver(arena.game)
    assert "You will be caught in it" in driver.read_screen_text(f"t{letter}<enter>")
    driver.send_keys("n")
    assert letter in arena.inventory.items


def test_item_details_show_actions_and_comparison_but_not_unidentified_level(arena):
    arena.inventory.equipped.append(arena.give_item("dagger"))
    letter = arena.give_item("quarterstaff", level=3, known=False)
    driver = UiDriver(arena.game)
    screen_text = driver.read_unwrapped_text(f"i{letter}")
    assert "Your totals in place of a dagger: damage" in screen_text
    assert "+3" not in screen_text
    assert "w wield" in screen_text
    assert "+3 quarterstaff" in driver.read_unwrapped_text("w")


def test_hazard_prompts_and_sets_danger_alert():
    arena = MapFixture("##### #@:.# #####")
    driver = UiDriver(arena.game)
    driver.app.handle_event(Key("l"))
    assert driver.app.consume_danger_alert()
    assert "Really step into the chasm? (y/n)" in driver.read_screen_text()
    driver.send_keys("<esc>")
    assert (arena.world.get_position(PLAYER_ID), arena.world.run.turn) == ((1, 1), 0)


def test_newly_visible_monster_sets_danger_alert_once():
    arena = MapFixture("######## #@+....# ########")
    arena.spawn_monster("rat", (6, 1), asleep=True)
    app = UiDriver(arena.game).app
    app.handle_event(Key("l"))
    assert app.consume_danger_alert()
    app.handle_event(Key("."))
    assert not app.consume_danger_alert()


def test_danger_overlay_shows_max_damage_per_cell(arena):
    arena.spawn_monster("rat", (9, 5))
    rows = [
        line[-16:-1].split()
        for line in UiDriver(arena.game).read_screen_text("D").splitlines()[3:6]
    ]
    max_damage = rows[0][1]
    assert int(max_damage) > 0
    assert rows == [
        ["0", max_damage, max_damage],
        ["0", f"[{max_damage}]", "-"],
        ["0", max_damage, max_damage],
    ]


def test_the_mouse_examines_travels_and_picks_from_menus(arena):
    arena.spawn_item("ration", (12, 7))
    driver = UiDriver(arena.game)
    driver.send_events([Mouse("move", *driver.get_screen_cell((12, 7)))])
    assert driver.render_lines()[-2].startswith("A ration")
    driver.send_events([Mouse("click", *driver.get_screen_cell((12, 7)))] * 2)
    row = next(
        y
        for y, line in enumerate(driver.read_screen_text("d").splitlines())
        if "% a ration" in line
    )
    driver.send_events([Mouse("click", 40, row)])
    assert arena.get_items_at((12, 7)) == [Item("ration")]
    assert not arena.inventory.items


def test_find_menu_travels_to_item_without_picking_it_up(arena):
    arena.spawn_entity(ItemSpawn(Item("long_sword"), (3, 3), is_display_item=True))
    arena.spawn_item("ration", (9, 5))
    UiDriver(arena.game).send_keys("<ctrl+f>SWORD<enter>")
    assert arena.world.get_position(PLAYER_ID) == (3, 3)
    assert not arena.inventory.items


def test_a_talent_is_flagged_until_it_is_chosen(arena):
    set_player_level(arena.world, 3)
    driver = UiDriver(arena.game)
    assert "Talent(T)" in driver.render_lines()[-1]
    driver.send_keys("Ta")
    assert len(arena.player.talents) == 1
    assert "Talent(T)" not in driver.render_lines()[-1]


def test_journal_lists_secrets_and_locks():
    driver = UiDriver(MapFixture("###L### #.....# S.@...# #######").game)
    screen_text = driver.read_unwrapped_text("s:")
    assert "Unopened locks D:1: a locked door" in screen_text
    assert "Secrets found D:1: A secret door" in screen_text


def test_describe_key_narrates_surroundings():
    arena = MapFixture("###### #@...# ######")
    arena.spawn_monster("rat", (4, 1), asleep=True)
    assert "Health 20 of 20. A rat, asleep, 3 east. Open east." in UiDriver(
        arena.game
    ).read_unwrapped_text("v")


def test_hints_appear_for_first_item_clue_damage_and_monster_unless_disabled():
    arena = MapFixture(bare=False)
    driver = UiDriver(arena.game, hints=True)
    driver.send_keys("...")
    for trigger_hint, expected_hint in [
        (lambda: arena.spawn_item("ration", (3, 3)), "to take it"),
        (lambda: arena.spawn_fixture("draught", (8, 1)), "That clue"),
        (lambda: setattr(arena.world.get_component(PLAYER_ID, Health), "hp", 9), "You are hurt"),
        (lambda: arena.spawn_monster("rat", (3, 5), asleep=True), "Walk into a monster"),
    ]:
        assert expected_hint not in driver.read_screen_text()
        trigger_hint()
        assert expected_hint in driver.read_screen_text()
    assert "Hint" not in driver.read_screen_text("=a<esc>")


def test_repeated_messages_collapse():
    message_log = MessageLog()
    for _ in range(3):
        message_log.mark_read()
        message_log.add_message(Message("You search."))
    assert [to_plain_text(line) for line in message_log.format_rows(80)] == ["You search. (x3)"]


@pytest.mark.parametrize("count", [3, 20, 150])
def test_every_overflowing_message_is_displayed(arena, count):
    driver = UiDriver(arena.game)
    driver.send_keys(".")
    for number in range(count):
        driver.app.top.controller.show_message(f"Message<{number}> arrives.")
    screen_text = driver.read_screen_text()
    if "-- more --" in screen_text:
        screen_text += driver.read_screen_text("l")
        while not driver.is_on_game_screen:
            screen_text += driver.read_screen_text("<space>")
    assert all(f"<{number}>" in screen_text for number in range(count))
    assert arena.world.run.turn == 1


def test_too_small_screen_shows_warning_and_ignores_input(arena):
    driver = UiDriver(arena.game)
    driver.width, driver.height = 39, 12
    assert "Too small" in driver.read_screen_text("lo.")
    assert arena.world.run.turn == 0


def test_unidentified_scroll_is_identified_and_prompts_for_item(arena):
    scroll, mace = arena.give_item("scroll_of_upgrade"), arena.give_item("mace")
    driver = UiDriver(arena.game)
    assert "is a scroll of upgrade" in driver.read_unwrapped_text(f"r{scroll}")
    driver.send_keys(mace)
    assert arena.inventory.items == {mace: Item("mace", level=1)}


def test_fixture_offer_can_be_listed_and_selected(arena):
    arena.spawn_fixture("well_of_health", (9, 5))
    arena.world.get_component(PLAYER_ID, Health).hp = 3
    driver = UiDriver(arena.game)
    driver.send_keys("lg")
    assert "The well of health" in driver.read_screen_text()
    driver.send_keys("a")
    assert arena.get_hp() == 20


def test_save_error_is_shown_and_can_be_retried(arena, monkeypatch):
    def raise_save_error(_):
        raise SaveWriteError("the disk is full")

    session = Session.create_unsaved(arena.game)
    driver = UiDriver(session=session)
    with monkeypatch.context() as patch:
        patch.setattr(session, "_commit_entry", raise_save_error)
        assert "the disk is full" in driver.read_screen_text(".")
    assert driver.read_screen_text("r").endswith("T:1")


def test_narration_follows_each_turn(arena):
    arena.spawn_monster("rat", (12, 5), asleep=True)
    assert "A rat, asleep, 5 east." in UiDriver(arena.game, narrate=True).read_unwrapped_text("h")


def create_monster_message(template_id, name, **arguments):
    subject = CreatureName(f"the {name}", (name.replace(" ", "_"),), is_generic=True)
    return create_message(template_id, {"subject": subject, **arguments}, turn=0)


def create_burn_message(name, amount):
    return create_monster_message(
        "damage.monster", name, source="fire", verb="burns", amount=amount
    )


def create_hit_message(name, amount):
    return create_monster_message(
        "combat.hit_player", name, verb="hits", target="you", amount=amount
    )


def test_similar_messages_merge_but_remain_in_history():
    message_log = MessageLog()
    woke = [create_monster_message("creature.woke", name) for name in ("orc", "orc priest")]
    for message in [*woke, create_burn_message("rat", 3)] * 6:
        message_log.add_message(message)
    for message in (
        create_hit_message("orc", 2),
        create_hit_message("rat", 1),
        create_burn_message("orc", 4),
    ):
        message_log.add_message(message)
    assert " ".join(to_plain_text(line) for line in message_log.format_rows(80)) == (
        "6 orcs and 6 orc priests wake. Fire burns the rat and the orc (3-4). (x7) "
        "The orc hits you (2). The rat hits you (1)."
    )
    assert to_plain_text(message_log.format_history()[0]).count("wakes") == 12


def test_an_old_message_is_shown_from_its_start():
    message_log = MessageLog()
    for text in ("The rat bites you.", "The rat is hurt.", "The rat dies."):
        message_log.add_message(Message(text))
    message_log.mark_read()
    message_log.add_message(Message("You wait."))
    assert [to_plain_text(line) for line in message_log.format_rows(40)] == [
        "The rat is hurt. The rat dies.",
        "You wait.",
    ]


@pytest.mark.parametrize("row", [1, 18])
def test_overflow_messages_are_contiguous_and_avoid_player_and_danger_panel(row):
    rows = ["#" * 9, *["#" + "." * 7 + "#"] * 18, "#" * 9]
    rows[row] = "#...@...#"
    driver = UiDriver(MapFixture(" ".join(rows)).game)
    driver.send_keys("D")
    words = " ".join(f"word{number}" for number in range(45))
    driver.app.top.controller.show_message(words)
    assert words[1:] in driver.read_unwrapped_text()
    assert "@" in driver.read_screen_text()
    assert "Worst case" in driver.read_screen_text()


def test_repeat_followed_by_new_message_starts_new_batch():
    message_log = MessageLog()
    for turn in (["You miss."], ["You miss.", "The rat bites."]):
        message_log.mark_read()
        for text in turn:
            message_log.add_message(Message(text))
    assert [to_plain_text(line) for line in message_log.format_rows(80)] == [
        "You miss.",
        "You miss. The rat bites.",
    ]


def test_scripted_input_skips_more_prompt(arena):
    driver = UiDriver(arena.game)
    driver.app.is_scripted = True
    for number in range(150):
        driver.app.top.controller.show_message(f"Message<{number}> arrives.")
    assert driver.read_screen_text("..").endswith("T:2")


def test_similar_messages_stay_merged_after_being_read():
    message_log = MessageLog()
    for name in ("hydra", "griffon", "orc", "rat", "orc priest", "orc", "rat"):
        message_log.add_message(
            create_monster_message("content.creature_phrase", name, predicate="catches fire.")
        )
    message_log.mark_read()
    assert [to_plain_text(line) for line in message_log.format_rows(80)] == [
        "Several monsters catch fire. (x7)"
    ]


def test_two_death_messages_are_not_merged():
    message_log = MessageLog()
    orc_death, rat_death = (
        create_monster_message("death.monster_killed", name) for name in ("orc", "rat")
    )
    for message in [
        orc_death,
        *[create_hit_message("rat", 1), Message("You miss.")] * 6,
        rat_death,
    ]:
        message_log.add_message(message)
    screen_text = " ".join(to_plain_text(line) for line in message_log.format_rows(80))
    assert screen_text == "The orc dies. The rat hits you (1). (x6) You miss. (x6) The rat dies."
