"""An invalid or incomplete command returns a message and leaves the state unchanged."""

import pytest

from game.model import commands
from tests.support.action_harness import (
    ADJACENT_POSITION,
    PLAYER_POSITION,
    TARGET_POSITION,
    ActionHarness,
)
from tests.support.dummy_content import dummy_content  # noqa: F401
from tests.support.map_fixture import EAST

# (item at inventory letter "a", command, expected message)
REJECTION_CASES = [
    ("rock", commands.Use("z"), "You have no such item."),
    ("mace", commands.Use("a"), "The mace cannot be used like that."),
    ("bomb", commands.Use("a"), "The bomb cannot be used like that. Throw it."),
    ("orb_of_fate", commands.Use("a"), "You must put the Orb of Fate on first."),
    ("wand_of_frost", commands.Use("a"), "Aim the wand of frost where?"),
    ("wand_of_frost", commands.Use("a", target=PLAYER_POSITION), "Aim it away from yourself."),
    ("wand_of_frost", commands.Use("a", target=(-1, 99)), "That is off the map."),
    ("runestone_of_enchantment", commands.Use("a"), "You have nothing to enchant."),
    (
        "bomb",
        commands.Throw("a", target=ADJACENT_POSITION),
        "You will be caught in it yourself. Go on?",
    ),
    ("rock", commands.Throw("a"), "Throw the rock where?"),
    ("ration", commands.Equip("a"), "You cannot wear or wield a ration."),
    ("rock", commands.Cast("fireball"), "You do not know that spell."),
    ("rock", commands.Cast("no_such_spell"), "You do not know that spell."),
    ("rock", commands.Attack(target=TARGET_POSITION), "That is out of reach."),
    ("rock", commands.PickUp(), "There is nothing here to pick up."),
    ("rock", commands.TakeStairs(), "There are no stairs here."),
    ("rock", commands.Close(), "There is no open door beside you."),
    ("rock", commands.Move((2, 0)), "That is not a direction."),
]


@pytest.mark.parametrize(("item", "command", "expected_message"), REJECTION_CASES)
def test_invalid_command_returns_expected_message(item, command, expected_message):
    harness = ActionHarness()
    harness.give_item(item)
    assert harness.assert_rejected(command) == expected_message


@pytest.mark.parametrize(
    ("spell", "target", "expected_message"),
    [
        ("fireball", TARGET_POSITION, "Fireball takes 5 mana; you have 4."),
        ("animate_dead", None, "There is no corpse that you know of within reach."),
        ("agony", (13, 5), "That is too far: the range is 3."),
    ],
)
def test_a_spell_that_cannot_work_costs_no_mana(spell, target, expected_message):
    harness = ActionHarness()
    harness.player.spells.append(spell)
    assert harness.assert_rejected(commands.Cast(spell, target=target)) == expected_message


def test_scroll_prompt_identifies_without_consuming():
    harness = ActionHarness()
    use_command, mace = (
        commands.Use(harness.give_item("scroll_of_upgrade")),
        harness.give_item("mace"),
    )
    result = harness.game.step(use_command)
    assert (result.state_changed, result.input_request.letters) == (True, [mace])
    assert harness.assert_rejected(use_command) == "Upgrade which item?"
    assert (harness.world.run.clock, harness.get_inventory_counts()["scroll_of_upgrade"]) == (0, 1)


def test_seed_on_occupied_cell_and_known_book_are_rejected():
    harness = ActionHarness()
    harness.use_item("seed_of_icecap")
    harness.player.spells += ["spark", "gale", "blink"]
    assert (
        harness.assert_rejected(commands.Use(harness.give_item("seed_of_icecap")))
        == "There is no room for it here."
    )
    assert harness.assert_rejected(commands.Use(harness.give_item("book_of_air"))).startswith(
        "You already know"
    )


def test_rooted_player_cannot_leap():
    harness = ActionHarness(role="monk")
    harness.get_statuses()["rooted"] = 3
    cast_command = commands.Cast("flying_kick", target=TARGET_POSITION)
    assert harness.assert_rejected(cast_command) == "You cannot leap while you are held."


def test_full_inventory_rejects_pickup():
    harness = ActionHarness()
    for _ in range(52):
        harness.give_item("dagger")
    harness.spawn_item("mace", PLAYER_POSITION)
    assert harness.assert_rejected(commands.PickUp()) == "Your pack is full."


def test_peaceful_monster_in_blast_requires_confirmation():
    harness = ActionHarness()
    harness.spawn_monster("shopkeeper", (12, 5))
    throw_command = commands.Throw(harness.give_item("bomb"), target=TARGET_POSITION)
    assert (
        harness.assert_rejected(throw_command)
        == "That will hit the shopkeeper, who is peaceful. Go on?"
    )


@pytest.mark.parametrize(
    ("terrain_glyph", "expected_message"),
    [
        (":", "Really step into the chasm?"),
        ("=", "Really step into the lava? It will kill you."),
        ("L", "The locked door needs an iron key."),
        ("B", "The way is blocked by a bookshelf."),
    ],
)
def test_hazardous_or_blocked_move_returns_expected_message(terrain_glyph, expected_message):
    assert (
        ActionHarness(f"#### #@{terrain_glyph}# ####", enemy=None).assert_rejected(
            commands.Move(EAST)
        )
        == expected_message
    )


def test_charmed_player_cannot_attack():
    harness = ActionHarness(enemy_position=ADJACENT_POSITION)
    harness.get_statuses()["charmed"] = 3
    assert harness.assert_rejected(commands.Move(EAST)).startswith("You are too charmed to strike.")


@pytest.mark.parametrize(
    ("scroll", "expected_text"),
    [("scroll_of_magic_mapping", "refuses to be mapped"), ("scroll_of_teleportation", "forbids")],
)
def test_identified_ineffective_scroll_is_rejected(scroll, expected_text):
    harness = ActionHarness()
    harness.world.floor.mappable, harness.world.floor.no_teleport[:] = False, True
    use_command = commands.Use(harness.give_item(scroll, count=2))
    harness.execute_command(use_command)
    assert expected_text in harness.assert_rejected(use_command)
