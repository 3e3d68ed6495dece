"""Effects of using and throwing each consumable, wand and charm."""

import pytest

from game.content.registry import get_content
from game.ecs.components import AI
from game.model import commands
from game.model.items import Item
from tests.support.action_harness import (
    ADJACENT_POSITION,
    ANY,
    PLAYER_POSITION,
    TARGET_POSITION,
    ActionHarness,
    InRange,
    get_item_ids_by_class,
)
from tests.support.dummy_content import dummy_content  # noqa: F401
from tests.support.map_fixture import EAST

SEED_IDS = get_item_ids_by_class("seed")
# At depth 1, aimed at an enemy 3 cells away. No other state may change.
EXPECTED_USE_CHANGES = {
    "potion_of_healing": {"hp": 50},
    "potion_of_strength": {"strength": 1},
    "potion_of_levitation": {"you": "levitating"},
    "potion_of_invisibility": {"you": "invisible"},
    "potion_of_haste": {"you": "hasted"},
    "potion_of_mind_vision": {"you": "mind_vision"},
    "potion_of_liquid_flame": {"you": "burning", "fields": "fire"},
    "potion_of_frost": {"you": "chilled", "fields": "frost"},
    "potion_of_toxic_gas": {"hp": InRange(-2, -1), "fields": "toxic_gas"},
    "potion_of_purity": {"you": "purified"},
    "potion_of_experience": {"level": 1, "hp": 5, "max_hp": 5, "max_mana": 1},
    "potion_of_acid": {"you": "corroded oozed"},
    "potion_of_mana": {"mana": 1, "max_mana": 1},
    "scroll_of_teleportation": {"at": ANY},
    "scroll_of_recharging": {"you": "recharging"},
    "scroll_of_terror": {"enemy_statuses": "frightened"},
    "scroll_of_lullaby": {"enemy_statuses": "asleep_magically"},
    "scroll_of_rage": {"you": "enraged"},
    "scroll_of_retribution": {
        "damage_dealt": InRange(39, 43),
        "enemy_statuses": "blinded",
        "you": "weakened",
    },
    "scroll_of_mirror_image": {"allies": "mirror_image mirror_image"},
    "wand_of_magic_missile": {"damage_dealt": InRange(3, 9)},
    "wand_of_fireblast": {
        "damage_dealt": InRange(3, 9),
        "enemy_statuses": "burning",
        "fields": "fire",
    },
    "wand_of_frost": {"damage_dealt": InRange(3, 8), "enemy_statuses": "chilled"},
    "wand_of_lightning": {"damage_dealt": InRange(5, 12)},
    "wand_of_disintegration": {"damage_dealt": InRange(4, 11)},
    "wand_of_blast_wave": {"damage_dealt": InRange(2, 6), "enemy_position": (14, 5)},
    "wand_of_regrowth": {"enemy_statuses": "rooted", "terrain": "floor high_grass wall"},
    "wand_of_corruption": {"enemy_statuses": "vulnerable weakened"},
    "book_of_flames": {"spells": "fireball"},
    "book_of_frost": {"spells": "cone_of_cold"},
    "book_of_air": {"spells": "blink"},
    "book_of_earth": {"spells": "petrify"},
    "book_of_necromancy": {"spells": "agony"},
    "book_of_prayers": {"spells": "bless"},
    "necronomicon": {
        "spells": "torment",
        "max_mana": 4,
        "max_hp": -5,
    },
    "ration": {"food": 400},
    "pasty": {"food": 470},
    "chargrilled_meat": {"food": 250},
    "honeycomb": {"food": 200, "hp": 10},
    "royal_jelly": {"food": 300, "hp": 2, "max_hp": 2, "you": "regenerating"},
    "blandfruit": {"food": 100},
    "cooked_blandfruit": {"food": 470, "you": "regenerating"},
    "shattered_honeypot": {"food": 120, "hp": 15},
    "torch": {"you": "lit"},
    "candle": {"you": "lit"},
    "honeypot": {"allies": "golden_bee"},
    "box_of_beasts": {"allies": ANY},
    "warlords_horn": {"allies": "orc_warrior orc_warrior orc_warrior"},
    "spider_silk_sash": {"enemy_statuses": "rooted", "fields": "web"},
    "wardens_seal": {"enemy_statuses": "rooted weakened"},
    "sceptre_of_asmodeus": {"fields": "fire"},
    "veil_of_ereshkigal": {"damage_dealt": 40},
    "staff_of_dispater": {"damage_dealt": InRange(25, 45), "hp": -10},
    "orb_of_detection": {"you": "invisible mind_vision"},
    "mirror_of_merlin": {"allies": "mirror_image mirror_image"},
    "mitre_of_holiness": {"mana": 4},
    "heart_of_ahriman": {"you": "levitating"},
    "orb_of_fate": {"at": ANY},
} | {seed: {"fixtures": seed.removeprefix("seed_of_")} for seed in sorted(SEED_IDS)}
EXPECTED_USE_CHANGES["seed_of_fadeleaf"] = {"at": ANY}
EXPECTED_THROW_CHANGES = {
    "potion_of_levitation": {"enemy_statuses": "confused", "fields": "confusion_gas"},
    "potion_of_invisibility": {"fields": "smoke"},
    "potion_of_haste": {"enemy_statuses": "hasted"},
    "potion_of_liquid_flame": {"enemy_statuses": "burning", "fields": "fire"},
    "potion_of_frost": {"enemy_statuses": "chilled", "fields": "frost"},
    "potion_of_toxic_gas": {"damage_dealt": InRange(1, 2), "fields": "toxic_gas"},
    "potion_of_acid": {"damage_dealt": InRange(4, 10), "enemy_statuses": "corroded oozed"},
    "potion_of_strength": {"ground_items": "potion_of_strength"},
    "runestone_of_blink": {"at": (10, 5)},
    "runestone_of_blast": {"damage_dealt": InRange(5, 11)},
    "runestone_of_shock": {"damage_dealt": InRange(3, 8), "enemy_statuses": "paralysed"},
    "runestone_of_sleep": {"enemy_statuses": "asleep_magically"},
    "runestone_of_fear": {"enemy_statuses": "frightened"},
    "runestone_of_flock": {"allies": " ".join(["sheep"] * 8)},
    "bomb": {"damage_dealt": InRange(9, 18)},
    "fire_bomb": {"damage_dealt": InRange(4, 9), "enemy_statuses": "burning", "fields": "fire"},
    "frost_bomb": {"damage_dealt": InRange(4, 9), "enemy_statuses": "frozen"},
    "torch": {"enemy_statuses": "burning", "fields": "fire"},
    "honeypot": {"allies": "golden_bee"},
    "seed_of_sorrowmoss": {"enemy_statuses": "poisoned", "damage_dealt": 1},
}
# Each has a test of its own below.
INDIVIDUALLY_TESTED = {
    "potion_of_paralytic_gas", "scroll_of_upgrade", "scroll_of_identify", "scroll_of_remove_curse",
    "scroll_of_magic_mapping", "scroll_of_transmutation", "wand_of_digging", "raw_meat",
    "runestone_of_enchantment", "runestone_of_intuition", "runestone_of_clairvoyance",
    "sceptre_of_might",
}  # fmt: skip
SECRET_ROOM_MAP = """
    #############
    #@....S.....#
    #############
"""


def test_every_usable_item_is_tested():
    usable = {spec.id for spec in get_content().item.values() if spec.use or spec.lands}
    usable -= get_item_ids_by_class("artifact", "elixir", "trophy")  # see tests/gear
    assert usable <= {*EXPECTED_USE_CHANGES, *EXPECTED_THROW_CHANGES, *INDIVIDUALLY_TESTED}


@pytest.mark.parametrize("item", EXPECTED_USE_CHANGES)
def test_using_item_causes_expected_changes(item):
    harness = ActionHarness()
    spell_id = EXPECTED_USE_CHANGES[item].get("spells", "")
    harness.use_item(item, target=TARGET_POSITION, learn=spell_id)
    assert harness.get_changes() == EXPECTED_USE_CHANGES[item]
    assert (item in harness.get_inventory_counts()) == (
        item in get_item_ids_by_class("wand", "charm")
    )


@pytest.mark.parametrize("item", EXPECTED_THROW_CHANGES)
def test_throwing_item_causes_expected_changes(item):
    harness = ActionHarness()
    harness.throw_item(item)
    assert harness.get_changes() == EXPECTED_THROW_CHANGES[item]
    assert not harness.get_inventory_counts()


def test_seed_thrown_on_empty_cell_does_not_trigger_its_plant():
    harness = ActionHarness(enemy=None)
    harness.throw_item("seed_of_firebloom")
    assert harness.get_changes() == {"fixtures": "firebloom"}


def test_thrown_healing_potion_heals_target():
    harness = ActionHarness()
    harness.set_hp(harness.enemy, 10)
    harness.throw_item("potion_of_healing")
    assert harness.get_hp(harness.enemy) == 55


def test_thrown_purity_damages_undead_but_not_living():
    harness = ActionHarness(enemy="undead_dummy")
    living = harness.spawn_dummy((11, 6))
    harness.throw_item("potion_of_purity")
    assert (harness.get_hp(harness.enemy), harness.get_hp(living)) == (InRange(87, 93), 100)


def test_paralytic_gas_paralyses():
    harness = ActionHarness()
    harness.throw_item("potion_of_paralytic_gas")
    harness.wait_turns(2)
    assert "The dummy is paralysed." in harness.log_text


def test_purity_grants_gas_immunity():
    harness = ActionHarness(enemy=None)
    harness.use_item("potion_of_purity")
    harness.use_item("potion_of_toxic_gas")
    harness.use_item("potion_of_paralytic_gas")
    harness.wait_turns(5)
    assert harness.get_hp() >= 50
    assert list(harness.get_statuses()) == ["purified"]


def test_raw_meat_feeds_and_sometimes_poisons():
    harnesses = [ActionHarness(seed=str(seed)) for seed in range(12)]
    for harness in harnesses:
        harness.use_item("raw_meat")
    assert {harness.get_changes()["food"] for harness in harnesses} == {150}
    assert {harness.get_changes().get("you") for harness in harnesses} == {None, "poisoned"}


def test_upgrade_increments_level_and_lifts_curse_but_keeps_brand():
    harness = ActionHarness()
    sword = harness.equip_item("short_sword", cursed=True, brand="wayward")
    harness.use_item("scroll_of_upgrade", choice=sword)
    assert harness.inventory.items == {sword: Item("short_sword", level=1, brand="wayward")}


@pytest.mark.parametrize("item_id", ["scroll_of_identify", "runestone_of_intuition"])
def test_identify_reveals_item_type_and_level(item_id):
    harness = ActionHarness()
    harness.use_item(item_id, choice=harness.give_item("ring_of_haste", level=2, known=False))
    assert "You have a +2 ring of haste [a]." in harness.log_text


def test_remove_curse_does_not_identify_uncursed_items():
    harness = ActionHarness()
    harness.equip_item("mace", cursed=True, brand="wayward")
    harness.give_item("ring_of_haste", level=2, known=False)
    harness.use_item("scroll_of_remove_curse")
    assert [*harness.inventory.items.values()] == [
        Item("mace"),
        Item("ring_of_haste", 1, 2, known=False),
    ]


def test_transmutation_keeps_the_tier_and_the_upgrades():
    harness = ActionHarness()
    letter = harness.give_item("mace", level=3)
    harness.use_item("scroll_of_transmutation", choice=letter)
    assert harness.inventory.items[letter].id in ("long_sword", "scimitar", "sai", "lance")
    assert harness.inventory.items[letter].level == 3


def test_enchantment_gives_a_new_brand():
    harness = ActionHarness()
    letter = harness.give_item("mail_armour", brand="thorns")
    harness.use_item("runestone_of_enchantment", choice=letter)
    assert harness.inventory.items[letter].brand in ("swiftness", "warding")


def test_mapping_shows_the_floor_and_its_secret_doors():
    harness = ActionHarness(SECRET_ROOM_MAP, enemy=None)
    harness.use_item("scroll_of_magic_mapping")
    assert (
        harness.get_terrain_id((6, 1)),
        harness.world.floor.get_remembered_terrain((11, 1)).id,
    ) == ("door", "floor")


def test_clairvoyance_reveals_cells_behind_wall():
    harness = ActionHarness(SECRET_ROOM_MAP, enemy=None)
    harness.throw_item("runestone_of_clairvoyance", (6, 1))
    assert (
        harness.get_terrain_id((6, 1)),
        harness.world.floor.get_remembered_terrain((11, 1)).id,
    ) == ("door", "floor")


def test_digging_wand_digs_five_cells():
    harness = ActionHarness("######### #@####### #########", enemy=None)
    harness.use_item("wand_of_digging", target=(2, 1))
    assert [harness.get_terrain_id((x, 1)) for x in (2, 6, 7)] == ["rubble", "rubble", "wall"]


def test_a_second_bolt_of_frost_freezes():
    harness = ActionHarness()
    harness.use_item("wand_of_frost", target=TARGET_POSITION)
    harness.use_item("wand_of_frost", target=TARGET_POSITION)
    assert "frozen" in harness.get_statuses(harness.enemy)


@pytest.mark.parametrize(("kind", "expect_conversion"), [("dummy", True), ("boss_dummy", False)])
def test_corruption_converts_low_hp_monster_but_not_boss(kind, expect_conversion):
    harness = ActionHarness(enemy=kind)
    harness.set_hp(harness.enemy, 35)
    harness.use_item("wand_of_corruption", target=TARGET_POSITION)
    assert ("joins you" in harness.log_text) == expect_conversion


def test_sceptre_of_might_pushes_and_confuses_adjacent_enemy():
    harness = ActionHarness(enemy_position=ADJACENT_POSITION)
    harness.use_item("sceptre_of_might")
    assert harness.get_changes() == {"enemy_statuses": "confused", "enemy_position": (12, 5)}


def test_upgraded_wand_deals_more_damage_and_recharges():
    harness = ActionHarness()
    command = commands.Use(
        harness.give_item("wand_of_magic_missile", level=4, recharge_turns_left=175),
        target=TARGET_POSITION,
    )
    harness.execute_command(command)
    assert harness.get_changes() == {"damage_dealt": InRange(11, 21)}
    assert (
        harness.assert_rejected(command) == "The wand of magic missile needs 24 turns to recharge."
    )
    harness.wait_turns(24)
    harness.execute_command(command)


def test_rage_scroll_wakes_distant_monster():
    harness = ActionHarness(enemy=None)
    sleeping_monster = harness.spawn_monster("dummy", (1, 1), asleep=True)
    harness.use_item("scroll_of_rage")
    assert harness.world.get_component(sleeping_monster, AI).state != "asleep"


def test_dewdrop_heals_on_entering_its_cell():
    harness = ActionHarness()
    harness.spawn_item("dewdrop", ADJACENT_POSITION)
    harness.move_player(EAST)
    assert harness.get_changes() == {"hp": 5, "at": ADJACENT_POSITION}
    assert not harness.get_inventory_counts()


def test_picking_up_amulet_wins_run():
    harness = ActionHarness()
    harness.spawn_item("amulet_of_yendor", PLAYER_POSITION)
    harness.execute_command(commands.PickUp(offer=0))
    assert (harness.world.run.outcome, harness.world.run.end_cause) == (
        "won",
        "took the Amulet of Yendor",
    )
