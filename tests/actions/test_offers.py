"""Offers of altars, wells, the alchemy pot and shopkeepers."""

import pytest

from game.content.registry import get_content
from game.model import commands
from game.model.blueprint import ItemSpawn
from game.model.items import Item
from game.model.terrain import get_terrain_table
from game.rules.secret_doors import create_secret_doors
from tests.support.action_harness import (
    ADJACENT_POSITION,
    ANY,
    PLAYER_POSITION,
    TARGET_POSITION,
    ActionHarness,
    get_item_ids_by_class,
)
from tests.support.dummy_content import dummy_content  # noqa: F401
from tests.support.map_fixture import EAST

CRYSTAL = "energy_crystal"
# For a player with 300 gold: (items paid, expected changes, items received).
FIXED_RESULT_OFFERS = {
    ("well_of_health", 0): ({}, {"hp": 50, "food": 470}, {}),
    ("fountain", 2): ({}, {"gold": -30, "you": "blessed"}, {}),
    ("throne", 1): ({}, {"ground_items": "gold"}, {}),
    ("altar_of_beogh", 0): ({}, {"max_hp": -5, "allies": "orc_warrior orc_warrior"}, {}),
    ("altar_of_jiyva", 0): ({"robe": 1}, {"max_hp": 8, "hp": 8, "you": "oozed"}, {}),
    ("altar_of_jiyva", 1): ({}, {"strength": -1, "allies": "acid_blob acid_blob acid_blob"}, {}),
    ("altar_of_moloch", 0): ({}, {"max_hp": -10, "strength": 1}, {}),
    ("lawful_altar", 0): ({}, {"gold": -100, "you": "blessed"}, {}),
    ("lawful_altar", 1): ({}, {"gold": -300}, {"runestone_of_enchantment": 1}),
    ("neutral_altar", 0): ({}, {"max_hp": -5, "max_mana": 3}, {}),
    ("neutral_altar", 1): ({}, {"max_hp": 5, "hp": 5, "max_mana": -3, "mana": -3}, {}),
    ("unaligned_altar", 0): ({}, {"hostiles": "wraith wraith"}, {}),
    ("brazier", 0): ({"raw_meat": 1}, {}, {"chargrilled_meat": 1}),
    ("brazier", 1): ({"blandfruit": 1}, {}, {"cooked_blandfruit": 1}),
}
RECIPES = {
    0: ({"potion_of_acid": 1}, {CRYSTAL: 2}),
    1: ({"scroll_of_rage": 1}, {CRYSTAL: 2}),
    2: ({"wand_of_frost": 1}, {CRYSTAL: 6}),
    4: ({"seed_of_sungrass": 1, CRYSTAL: 4}, {"potion_of_healing": 1}),
    5: ({"seed_of_firebloom": 1, CRYSTAL: 2}, {"potion_of_liquid_flame": 1}),
    6: ({"seed_of_icecap": 1, CRYSTAL: 2}, {"potion_of_frost": 1}),
    7: ({"seed_of_sorrowmoss": 1, CRYSTAL: 2}, {"potion_of_toxic_gas": 1}),
    8: ({"seed_of_stormvine": 1, CRYSTAL: 3}, {"potion_of_levitation": 1}),
    9: ({"seed_of_blindweed": 1, CRYSTAL: 3}, {"potion_of_invisibility": 1}),
    10: ({"seed_of_swiftthistle": 1, CRYSTAL: 3}, {"potion_of_haste": 1}),
    11: ({"seed_of_earthroot": 1, CRYSTAL: 3}, {"potion_of_paralytic_gas": 1}),
    12: ({"seed_of_fadeleaf": 1, CRYSTAL: 2}, {"potion_of_mind_vision": 1}),
    13: ({"seed_of_mageroyal": 1, CRYSTAL: 2}, {"potion_of_purity": 1}),
    14: ({"seed_of_starflower": 1, CRYSTAL: 8}, {"potion_of_experience": 1}),
    16: ({"runestone_of_fear": 1, CRYSTAL: 10}, {"runestone_of_enchantment": 1}),
    17: ({"bomb": 1, "seed_of_firebloom": 1}, {"fire_bomb": 1}),
    18: ({"bomb": 1, "seed_of_icecap": 1}, {"frost_bomb": 1}),
    19: ({"blandfruit": 1}, {"cooked_blandfruit": 1}),
}
# (potion, crystal count, elixir), in the order of the pot's offers.
DISTILLATIONS = [
    ("healing", 6, "renewal"), ("strength", 6, "might"), ("levitation", 4, "flight"),
    ("invisibility", 5, "shadows"), ("haste", 5, "quicksilver"), ("mind_vision", 4, "clairvoyance"),
    ("liquid_flame", 4, "dragonfire"), ("frost", 4, "winter"), ("toxic_gas", 4, "plague"),
    ("paralytic_gas", 4, "stillness"), ("purity", 4, "sanctity"), ("experience", 12, "mastery"),
    ("acid", 4, "dissolution"), ("mana", 5, "sorcery"),
]  # fmt: skip
RECIPES |= {
    index: ({f"potion_of_{potion}": 1, CRYSTAL: count}, {f"elixir_of_{elixir}": 1})
    for index, (potion, count, elixir) in enumerate(DISTILLATIONS, 20)
}
FIXED_RESULT_OFFERS |= {
    ("alchemy_pot", offer_index): (payment, {}, made)
    for offer_index, (payment, made) in RECIPES.items()
}
# (items paid, class of the items received, count received)
RANDOM_ITEM_OFFERS = {
    ("alchemy_pot", 3): ({"seed_of_icecap": 1, CRYSTAL: 2}, "potion", 1),
    ("alchemy_pot", 15): ({"scroll_of_rage": 1, CRYSTAL: 1}, "runestone", 2),
    ("neutral_altar", 2): ({"ring_of_haste": 1}, "ring", 1),
    ("unaligned_altar", 1): ({"scroll_of_rage": 1}, "potion", 2),
    ("altar_of_moloch", 1): ({}, "weapon", 1),
}
# Number of distinct outcomes.
RANDOM_EFFECT_OFFERS = {
    ("fountain", 0): 5,
    ("sink", 1): 4,
    ("throne", 0): 4,
    ("chaotic_altar", 0): 4,
}
STATUS_CURE_OFFERS = [("fountain", 1), ("sink", 0)]
INDIVIDUALLY_TESTED = {("well_of_awareness", 0), ("altar_of_beogh", 1), ("winch", 0), ("winch", 1)}
INDIVIDUALLY_TESTED |= {("toll_stone", index) for index in range(3)}  # in test_branch_arenas
ROLE_BY_ALIGNMENT = {"lawful": "knight", "neutral": "monk", "chaotic": "barbarian"}
ALIGNMENT_OFFERS = {("lawful_altar", 2), ("neutral_altar", 3), ("chaotic_altar", 1)}
INDIVIDUALLY_TESTED |= ALIGNMENT_OFFERS | {
    (altar, prayer + 1) for altar, prayer in ALIGNMENT_OFFERS
}


def create_fixture_harness(fixture, item_counts=(), **options):
    harness = ActionHarness(enemy=None, **options)
    harness.player.gold = 300
    harness.spawn_fixture(fixture, PLAYER_POSITION)
    for item, count in dict(item_counts).items():
        harness.give_item(item, count=count)
    harness.record_baseline()
    return harness


def accept_offer(harness, offer):
    """Accept `offer`, paying with the first valid item if prompted."""
    if input_request := harness.game.step(commands.PickUp(offer=offer)).input_request:
        harness.execute_command(commands.PickUp(offer=offer, choice=input_request.letters[0]))


def test_every_offer_is_tested():
    specs = [spec for spec in get_content().fixture.values() if spec.id != "ritual_marker"]
    specs = [spec for spec in specs if not spec.appears_on]  # see tests/gear
    offer_keys = {
        (spec.id, offer_index) for spec in specs for offer_index in range(len(spec.offers))
    }
    assert offer_keys == {
        *FIXED_RESULT_OFFERS,
        *RANDOM_ITEM_OFFERS,
        *RANDOM_EFFECT_OFFERS,
        *STATUS_CURE_OFFERS,
        *INDIVIDUALLY_TESTED,
    }


@pytest.mark.parametrize(("fixture", "offer"), FIXED_RESULT_OFFERS)
def test_fixed_offer_causes_expected_changes(fixture, offer):
    payment, changes, expected_items = FIXED_RESULT_OFFERS[fixture, offer]
    harness = create_fixture_harness(fixture, payment)
    harness.world.run.identified += payment
    accept_offer(harness, offer)
    assert (harness.get_changes(), harness.get_inventory_counts()) == (changes, expected_items)


@pytest.mark.parametrize(("fixture", "offer"), RANDOM_ITEM_OFFERS)
def test_random_item_offer_gives_expected_class_and_count(fixture, offer):
    payment, item_class, count = RANDOM_ITEM_OFFERS[fixture, offer]
    harness = create_fixture_harness(fixture, payment)
    accept_offer(harness, offer)
    assert set(harness.get_inventory_counts()) <= get_item_ids_by_class(item_class)
    assert sum(harness.get_inventory_counts().values()) == count


@pytest.mark.parametrize(("fixture", "offer"), RANDOM_EFFECT_OFFERS)
def test_random_effect_offer_has_expected_outcome_count(fixture, offer):
    outcomes = set()
    for seed in range(24):
        harness = create_fixture_harness(fixture, seed=str(seed))
        harness.execute_command(commands.PickUp(offer=offer))
        inventory_classes = [item.spec.item_class for item in harness.inventory.items.values()]
        ground_classes = [item.spec.item_class for item in harness.get_items_at(PLAYER_POSITION)]
        changes = harness.get_changes()
        outcomes.add((*sorted(changes), changes.get("you"), *inventory_classes, *ground_classes))
    assert len(outcomes) == RANDOM_EFFECT_OFFERS[fixture, offer]


@pytest.mark.parametrize(("fixture", "offer"), STATUS_CURE_OFFERS)
def test_cure_offer_removes_oozed_status(fixture, offer):
    harness = create_fixture_harness(fixture)
    harness.get_statuses()["oozed"] = 20
    harness.execute_command(commands.PickUp(offer=offer))
    assert not harness.get_statuses()


def test_altar_is_single_use():
    harness = create_fixture_harness("altar_of_moloch")
    harness.equip_item("robe")
    harness.execute_command(commands.PickUp(offer=1))
    assert [item.cursed for item in harness.inventory.items.values()] == [True, True]
    assert (
        harness.assert_rejected(commands.PickUp(offer=0))
        == "The altar of Moloch has nothing more to give."
    )


@pytest.mark.parametrize(("alignment", "role"), ROLE_BY_ALIGNMENT.items())
@pytest.mark.parametrize(("altar", "last_offer_index"), sorted(ALIGNMENT_OFFERS))
def test_altar_offer_depends_on_player_alignment(altar, last_offer_index, alignment, role):
    harness = create_fixture_harness(altar, role=role)
    assert len(harness.game.step(commands.PickUp()).input_request.options) == last_offer_index + 1
    harness.execute_command(
        commands.PickUp(offer=last_offer_index, choice=harness.give_item("dagger"))
    )
    changes = harness.get_changes()
    if altar.startswith(alignment):
        assert changes["hp"] >= 50 and not {"gold", "hostiles"} & set(changes)
    else:
        assert changes["gold"] == 250 and len(changes["hostiles"].split()) == 3


def test_beogh_altar_pacifies_only_orcs():
    harness = create_fixture_harness("altar_of_beogh", {"dagger": 1})
    for kind, position in (("orc", TARGET_POSITION), ("rat", (2, 2))):
        harness.spawn_dummy(position, kind)
    accept_offer(harness, 1)
    assert (harness.get_discrete_state()["hostiles"], harness.get_inventory_counts()) == ("rat", {})


def test_well_of_awareness_identifies_items_and_reveals_secrets():
    harness = create_fixture_harness("well_of_awareness", {"potion_of_acid": 1})
    harness.world.floor.terrain[0, 5] = get_terrain_table().code_by_id["secret_door"]
    create_secret_doors(harness.world)
    harness.execute_command(commands.PickUp(offer=0))
    assert ("potion_of_acid" in harness.world.run.identified, harness.get_terrain_id((0, 5))) == (
        True,
        "door",
    )


def test_winch_toggles_drawbridge_but_not_locked_door():
    harness = create_fixture_harness("winch")
    for position, terrain in ((TARGET_POSITION, "drawbridge"), ((9, 4), "locked_door")):
        harness.world.floor.terrain[position] = get_terrain_table().code_by_id[terrain]
    monster_on_bridge = harness.spawn_dummy(TARGET_POSITION)
    harness.execute_command(commands.PickUp(offer=1))
    assert harness.get_terrain_id(TARGET_POSITION) == "raised_drawbridge"
    assert harness.world.get_position(monster_on_bridge) != TARGET_POSITION
    harness.execute_command(commands.PickUp(offer=0))
    assert (harness.get_terrain_id(TARGET_POSITION), harness.get_terrain_id((9, 4))) == (
        "drawbridge",
        "locked_door",
    )


def test_alchemy_pot_lists_recipes_with_missing_ingredients():
    harness = create_fixture_harness("alchemy_pot", {"seed_of_sungrass": 1})
    options = harness.game.step(commands.PickUp()).input_request.options
    assert options[4] == (ANY, "needs 4 energy crystals")
    assert harness.assert_rejected(commands.PickUp(offer=4)) == "That needs 4 energy crystals."


def test_player_chooses_payment_and_vital_item_is_rejected():
    harness = create_fixture_harness(
        "alchemy_pot", {"potion_of_strength": 1, "potion_of_acid": 1, "potion_of_mana": 1}
    )
    assert harness.game.step(commands.PickUp(offer=0)).input_request.letters == ["a", "b", "c"]
    harness.world.run.identified.append("potion_of_strength")
    assert harness.game.step(commands.PickUp(offer=0)).input_request.letters == ["b", "c"]
    assert (
        harness.assert_rejected(commands.PickUp(offer=0, choice="a"))
        == "That will not do as payment."
    )
    harness.execute_command(commands.PickUp(offer=0, choice="c"))
    assert set(harness.get_inventory_counts()) == {"potion_of_strength", "potion_of_acid", CRYSTAL}


def test_a_shop_sells_and_buys():
    harness = ActionHarness(enemy=None)
    harness.spawn_entity(ItemSpawn(Item("mace"), PLAYER_POSITION, price=100))
    harness.spawn_monster("shopkeeper", ADJACENT_POSITION)
    assert (
        harness.assert_rejected(commands.PickUp())
        == "The price of a mace is 100 gold, and you have 0."
    )
    harness.player.gold = 100
    harness.execute_command(commands.PickUp(confirmed=True))
    assert (harness.player.gold, harness.get_inventory_counts()) == (0, {"mace": 1})
    harness.execute_command(commands.Move(EAST, offer=0, choice="a", confirmed=True))
    assert (harness.player.gold, harness.get_inventory_counts()) == (45, {})


def test_shopkeeper_charges_only_for_completed_services():
    harness = ActionHarness(enemy="shopkeeper", enemy_position=ADJACENT_POSITION)
    harness.player.gold = 900
    assert harness.assert_rejected(commands.Move(EAST, offer=2)) == "You have nothing to enchant."
    mace, potion = harness.give_item("mace"), harness.give_item("potion_of_acid")
    harness.execute_command(commands.Move(EAST, offer=1, choice=potion))
    harness.execute_command(commands.Move(EAST, offer=2, choice=mace))
    assert "potion_of_acid" in harness.world.run.identified
    assert harness.inventory.items[mace].brand
    assert harness.player.gold == 50
    assert harness.assert_rejected(commands.Move(EAST, offer=2)) == "That needs 700 gold."


def test_sell_menu_includes_unidentified_vital_potion():
    harness = ActionHarness(enemy="shopkeeper", enemy_position=ADJACENT_POSITION)
    letter = harness.give_item("potion_of_strength")
    assert harness.game.step(commands.Move(EAST, offer=0)).input_request.letters == [letter]
    sell_command = commands.Move(EAST, offer=0, choice=letter, confirmed=True)
    harness.execute_command(sell_command)
    assert (harness.player.gold, harness.get_inventory_counts()) == (10, {})
    assert "potion_of_strength" not in harness.world.run.identified
