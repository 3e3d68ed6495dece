"""Choosing subclasses, talents and spells."""

from contextlib import closing

import pytest
from msgspec.structs import replace

from game.actions.use import get_spell_power
from game.content.registry import get_content, set_content
from game.content.schemas import effects as fx
from game.debug.console import Console
from game.descriptions.builds import describe_subclass
from game.descriptions.contextual import describe_spell
from game.ecs.components import Player
from game.ecs.world import PLAYER_ID
from game.engine.snapshot import create_snapshot, restore_snapshot
from game.model import commands
from game.rules.abilities import get_ability_id, get_spell_slot_count
from game.rules.builds import get_available_talents
from game.rules.stats import get_max_mana
from game.storage.session import Session
from tests.storage.test_released_saves import copy_save
from tests.support.action_harness import TARGET_POSITION, ActionHarness
from tests.support.dummy_content import dummy_content  # noqa: F401
from tests.support.ui_driver import UiDriver


@pytest.fixture
def override_content():
    """Yield a function that replaces fields of one entry until the test ends."""
    original_content = get_content()

    def replace_entry(family, key, **fields):
        entries = getattr(original_content, family)
        entries = entries | {key: replace(entries[key], **fields)}
        set_content(replace(original_content, **{family: entries}))

    yield replace_entry
    set_content(original_content)


def test_every_subclass_and_talent_is_offered_exactly_once():
    registry = get_content()
    roles = [role for role in registry.role.values() if role.id != "dummy"]
    assert sorted(key for role in roles for key in role.subclasses) == sorted(registry.subclass)
    tiers = [tier for owner in (*roles, *registry.subclass.values()) for tier in owner.talent_tiers]
    assert (len(registry.subclass), len(registry.talent)) == (14, 126)
    assert {len(tier) for tier in tiers} == {3}
    assert sorted(key for tier in tiers for key in tier) == sorted(registry.talent)


def test_killing_tengu_offers_the_subclass_and_unlocks_its_talents():
    harness = ActionHarness(role="knight", enemy="tengu")
    harness.execute_command(commands.SetLevel(18))
    driver = UiDriver(harness.game)
    driver.send_keys("TaTa")
    assert get_available_talents(harness.world) == []
    assert "Subclasses, after killing Tengu" in driver.read_screen_text("T")
    driver.send_keys("<esc>")
    assert harness.assert_rejected(commands.ChooseSubclass("lancer")).endswith("not on offer.")
    harness.execute_command(commands.KillAll())
    assert "You may now choose a subclass." in harness.log_text
    assert "Subclass(T)" in driver.read_screen_text()
    assert "Charges through a line of foes" in driver.read_screen_text("T")
    driver.send_keys("bTaTa")
    assert harness.player.talents == ["bulwark", "valour", "wheel_about", "trample"]
    assert get_ability_id(restore_snapshot(create_snapshot(harness.game), {}).world) == "charge"


@pytest.mark.parametrize("role_id", get_content().role)
def test_choice_menus_show_whole_rows(role_id):
    harness = ActionHarness(role=role_id)
    harness.execute_command(commands.SetLevel(18))
    registry, driver = get_content(), UiDriver(harness.game)
    for subclass_id in registry.role[role_id].subclasses:
        harness.execute_command(commands.SetSubclass(subclass_id))
        while talent_ids := get_available_talents(harness.world):
            text = driver.read_screen_text("T")
            assert all(registry.talent[key].summary in text for key in talent_ids)
            driver.send_keys("a")


def test_flat_talent_list_is_offered_at_every_level(override_content):
    talent_ids = ("flurry", "zeal", "valour", "bulwark", "martyr")
    override_content("role", "monk", talents=talent_ids, talent_tiers=(), subclasses=())
    harness = ActionHarness(role="monk")
    harness.execute_command(commands.SetLevel(30))
    for index, talent_id in enumerate(talent_ids[:4]):
        assert get_available_talents(harness.world) == list(talent_ids[index:])
        harness.execute_command(commands.ChooseTalent(talent_id))
    assert get_available_talents(harness.world) == []


def test_console_sets_and_reports_the_build():
    console = Console(Session.create_unsaved(ActionHarness(role="barbarian").game))
    assert len(console.execute_line("list subclasses").data["ids"]) == 14
    assert len(console.execute_line("list talents").data["ids"]) == 126
    assert "berserker and wrecker" in console.execute_line("subclass lancer").data["error"]
    for line in ("subclass wrecker", "talent cave_in", "subclass Berserker", "talent red_leap"):
        assert console.execute_line(line).ok
    hero = console.execute_line("state").data["hero"]
    assert [hero[key] for key in ("subclass", "talents", "spells", "resources")] == [
        "berserker", ["red_leap"], ["pounce"], {"rage": 0},
    ]  # fmt: skip


def test_book_teaches_one_spell_and_replaces_one_when_slots_are_full():
    harness = ActionHarness(role="knight")
    driver = UiDriver(harness.game)
    driver.send_keys(f"r{harness.give_item('book_of_air')}c")
    assert harness.player.spells == ["blink"]
    keys = f"r{harness.give_item('book_of_frost')}a"
    assert "Forget which spell" in driver.read_screen_text(keys)
    driver.send_keys("<esc>")
    assert (harness.player.spells, harness.get_inventory_counts()) == (
        ["blink"],
        {"book_of_frost": 1},
    )
    driver.send_keys(f"{keys}a")
    assert (harness.player.spells, harness.get_inventory_counts()) == (["frostbite"], {})


@pytest.mark.parametrize(
    ("role_id", "level", "expected_count"),
    [
        ("barbarian", 5, 0),
        ("barbarian", 6, 1),
        ("knight", 1, 1),
        ("knight", 18, 4),
        ("priest", 1, 3),
    ],
)
def test_slot_count_depends_on_role_and_level(role_id, level, expected_count):
    harness = ActionHarness(role=role_id)
    harness.execute_command(commands.SetLevel(level))
    assert get_spell_slot_count(harness.world) == expected_count


@pytest.mark.parametrize(
    ("role_id", "expected_range"),
    [("priest", "10-20"), ("monk", "10-20"), ("knight", "6-13"), ("barbarian", "6-13")],
)
def test_martial_roles_cast_spells_at_half_power(role_id, expected_range):
    harness = ActionHarness(role=role_id)
    harness.execute_command(commands.SetLevel(12))
    assert f"deals {expected_range} holy damage" in describe_spell(harness.world, "smite")[0]
    ability = get_content().spell[get_ability_id(harness.world)]
    assert get_spell_power(harness.world, ability) == 12


def test_book_is_rejected_without_a_slot():
    harness = ActionHarness(role="caveman")
    command = commands.Use(harness.give_item("book_of_air"))
    assert harness.assert_rejected(command) == "You have no spell slot until level 6."


def test_book_without_choose_teaches_every_spell(override_content):
    power = fx.Power(effects=(fx.Learn(spells=("spark", "gale", "blink")),))
    override_content("item", "book_of_air", use=power)
    harness = ActionHarness(role="barbarian")
    harness.use_item("book_of_air")
    assert harness.player.spells == ["spark", "gale", "blink"]


@pytest.mark.parametrize(("armour", "expected_cost"), [("leather_armour", 2), ("plate_armour", 5)])
def test_heavy_armour_raises_the_mana_cost(armour, expected_cost):
    harness = ActionHarness()
    harness.equip_item(armour)
    harness.cast_spell("spark", TARGET_POSITION)
    assert get_max_mana(harness.world) - harness.player.mana == expected_cost
    assert f"spark ({expected_cost} mana)" in UiDriver(harness.game).read_screen_text("z")


@pytest.mark.parametrize("subclass_id", get_content().subclass)
def test_subclass_menu_shows_every_rule(subclass_id):
    role = next(role for role in get_content().role.values() if subclass_id in role.subclasses)
    harness = ActionHarness(role=role.id)
    harness.world.run.flags["killed:tengu"] = 0
    keys = "T" + "<down>" * role.subclasses.index(subclass_id)
    text = UiDriver(harness.game).read_unwrapped_text(keys)
    rules = describe_subclass(subclass_id, include_glossary=False)[:-2]
    assert [rule for rule in rules if rule not in text] == []


def test_released_run_keeps_its_build_and_is_offered_a_subclass(directory):
    copy_save("format-1", directory.path)
    with closing(directory.open_session("Old")) as session:
        player = session.game.world.get_component(PLAYER_ID, Player)
        talents, spells = list(player.talents), list(player.spells)
        assert (talents[1], len(talents), spells[1], len(spells)) == (
            "stormborn",
            4,
            "frostbite",
            4,
        )
        driver = UiDriver(session=session)
        assert "Subclass(T)" in driver.read_screen_text()
        driver.send_keys("Tb")
        assert (player.subclass, player.talents, player.spells) == ("rimeborn", talents, spells)
