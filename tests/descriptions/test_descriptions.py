"""Descriptions contain the actual values and reveal no unidentified properties."""

from typing import get_args

import pytest

from game.content.registry import get_content
from game.content.schemas.modifiers import Flag, Stat
from game.descriptions.builds import describe_subclass, describe_talent
from game.descriptions.contextual import (
    describe_fixture,
    describe_item,
    describe_monster,
    describe_spell,
)
from game.descriptions.modifiers import FLAG_DESCRIPTIONS, STAT_SUFFIXES
from game.descriptions.monsters import describe_monster_abilities
from game.descriptions.reference import (
    build_fixture_entry,
    build_item_entry,
    build_role_entry,
    build_spell_entry,
    describe_status,
    filter_non_empty,
)
from game.model.items import Item
from tests.support.action_harness import TARGET_POSITION, ActionHarness
from tests.support.dummy_content import dummy_content  # noqa: F401


def join_paragraphs(paragraphs):
    return " ".join(paragraphs)


def test_every_stat_and_flag_has_description():
    assert (set(STAT_SUFFIXES), set(FLAG_DESCRIPTIONS)) == (
        set(get_args(Stat)),
        set(get_args(Flag)),
    )


def build_monster_entry(kind):
    return filter_non_empty(get_content().monster[kind].text, *describe_monster_abilities(kind, 10))


@pytest.mark.parametrize(
    ("family", "describe"),
    [
        ("item", lambda item: build_item_entry(Item(item))),
        ("fixture", build_fixture_entry),
        ("spell", build_spell_entry),
        ("status", describe_status),
        ("talent", describe_talent),
        ("subclass", describe_subclass),
        ("role", build_role_entry),
        ("monster", build_monster_entry),
    ],
)
def test_everything_is_described_in_whole_sentences(family, describe):
    text_index = -1 if family in ("spell", "talent", "subclass") else 0  # rules come first
    for spec in getattr(get_content(), family).values():
        paragraphs = describe(spec.id)
        assert "dummy" in spec.id or not spec.text or paragraphs[text_index] == spec.text, spec.id
        for text in paragraphs:
            assert not text[0].islower() and text[-1] in '.!?"', text
            assert not any(
                invalid_fragment in text for invalid_fragment in ("_", "  ", "()", "None", ": .")
            ), text


def test_unidentified_potions_share_one_description():
    world = ActionHarness().world
    descriptions = {
        join_paragraphs(describe_item(world, Item(f"potion_of_{p}"))) for p in ("acid", "strength")
    }
    assert descriptions == {"You do not know this potion. Using it would tell."}


def test_unidentified_equipment_description_omits_hidden_properties():
    world = ActionHarness().world
    plain, cursed = Item("mace", known=False), Item("mace", 1, 2, "wayward", True, known=False)
    assert describe_item(world, plain) == describe_item(world, cursed)


def test_weapon_is_compared_with_equipped_weapon():
    harness = ActionHarness()
    harness.equip_item("dagger")
    assert describe_item(harness.world, Item("short_sword", level=1))[1:3] == [
        "Tier 2: 3-17 damage, 1 turn a blow, needs 11 strength.",
        "Your totals in place of a dagger: damage 1-8 → 3-17, turns a blow 1 → 1.2, "
        "accuracy 10 → 8. You lack 1 strength for it, which makes you clumsy.",
    ]


def test_values_scale_with_upgrades_depth_and_level():
    world = ActionHarness(depth=10).world
    wand = join_paragraphs(describe_item(world, Item("wand_of_magic_missile", level=2)))
    assert "Zap (a bolt, range 8): deals 7-15 magic damage. Holds 6 charges" in wand
    assert "deals 5-10 damage" in join_paragraphs(describe_fixture(world, "worn_dart_trap"))
    assert "deals 3-8 holy damage. Costs 3 mana." in join_paragraphs(describe_spell(world, "smite"))


def test_a_status_that_an_item_names_is_explained():
    assert "Crippled: -50% walking speed." in build_item_entry(Item("bolas"))


def test_monster_description_has_hit_chances_and_max_damage():
    harness = ActionHarness(enemy="sniping_dummy")
    assert describe_monster(harness.world, harness.enemy) == [
        "Level 1, 100 of 100 health. It is on guard.",
        "You hit it 100% of the time, for 1-4. It hits you 100% of the time, "
        "for at most 10 of your 50 health. It could kill you in 5 melee attacks.",
        "An attack takes it 1 turn.",
        "Cannot move.",
        "Dart (a bolt, range 8): deals 5 damage.",
    ]


def test_a_lurking_mimic_is_described_as_a_chest():
    harness = ActionHarness(enemy=None)
    mimic = harness.spawn_monster("mimic", TARGET_POSITION)
    assert describe_monster(harness.world, mimic) == describe_fixture(harness.world, "chest")


def test_flat_bonus_is_truncated_to_integer():
    assert describe_talent("bulwark")[0].startswith("+1 maximum armour. ")  # 1.1 at level 1
