"""Weapons, missiles, armour, rings, brands and equipped charms."""

import pytest

from game.content.registry import get_content
from game.ecs.components import AI
from game.ecs.world import PLAYER_ID
from game.model import commands
from game.rules.combat import resolve_strike
from game.rules.stats import get_max_hp, get_max_mana, get_stats
from tests.support.action_harness import (
    ADJACENT_POSITION,
    PLAYER_POSITION,
    TARGET_POSITION,
    ActionHarness,
    InRange,
    collect_side_effects,
    get_item_ids_by_class,
)
from tests.support.dummy_content import dummy_content  # noqa: F401
from tests.support.map_fixture import EAST

# (min damage, max damage, attack ticks, reach, side effects observed in 40 attacks)
WEAPONS = {
    "dagger": (1, 8, 100, 1, ""),
    "bullwhip": (1, 8, 100, 2, ""),
    "club": (2, 10, 100, 1, ""),
    "gloves": (1, 5, 50, 1, ""),
    "quarterstaff": (1, 9, 100, 1, ""),
    "short_sword": (2, 14, 100, 1, ""),
    "spear": (2, 18, 140, 2, ""),
    "hand_axe": (2, 13, 100, 1, "bleeding splash"),
    "dirk": (2, 12, 100, 1, ""),
    "pick_axe": (2, 14, 120, 1, ""),
    "long_sword": (3, 20, 100, 1, ""),
    "mace": (4, 18, 100, 1, "vulnerable"),
    "scimitar": (3, 16, 80, 1, ""),
    "sai": (2, 10, 50, 1, ""),
    "lance": (4, 24, 150, 2, "pushed"),
    "battleaxe": (4, 24, 120, 1, "splash"),
    "flail": (4, 34, 100, 1, ""),
    "glaive": (5, 32, 140, 2, ""),
    "assassins_blade": (4, 20, 100, 1, ""),
    "greatsword": (5, 31, 100, 1, ""),
    "great_mace": (8, 40, 140, 1, ""),
    "war_hammer": (5, 27, 100, 1, "pushed"),
    "scythe": (5, 34, 100, 1, "bleeding splash"),
}
MISSILES = {
    "throwing_stone": (2, 6, ""),
    "dart": (1, 4, "poisoned"),
    "shuriken": (3, 8, ""),
    "bolas": (4, 10, "crippled"),
    "javelin": (8, 22, ""),
    "tomahawk": (8, 22, "bleeding"),
    "rock": (1, 4, ""),
    "iron_chain": (2, 7, "rooted"),
}
MAX_BLOCKED_DAMAGE = {
    "cloth_armour": 2, "robe": 1, "leather_armour": 4, "mail_armour": 6, "scale_armour": 8,
    "plate_armour": 10, "small_shield": 1, "kite_shield": 3, "tower_shield": 6,
}  # fmt: skip
WEAPON_BRANDS = {
    "flaming": "burning",
    "freezing": "chilled",
    "draining": "drained",
    "shocking": "splash",
    "venom": "poisoned",
    "vampiric": "healed",
    "sacrificial": "you_bleeding",
}


def create_harness_with_required_strength(item, **options):
    harness = ActionHarness(enemy_position=ADJACENT_POSITION, **options)
    harness.player.strength = 8 + 2 * get_content().item[item].tier
    return harness


def parse_logged_damage(harness):
    """Return the damage of each melee and missile hit on the dummy in the message log."""
    return [
        message.arguments["amount"]
        for message in harness.world.run.log
        if message.template_id == "combat.hit"
    ]


def test_all_equipment_is_tested():
    assert get_item_ids_by_class("weapon", "thrown", "armour", "shield") == {
        *WEAPONS,
        *MISSILES,
        *MAX_BLOCKED_DAMAGE,
    }


@pytest.mark.parametrize("weapon", WEAPONS)
def test_weapon_has_expected_damage_speed_reach_and_side_effects(weapon):
    low, high, ticks, reach, expected_side_effects = WEAPONS[weapon]
    harness = create_harness_with_required_strength(weapon)
    harness.equip_item(weapon)
    assert collect_side_effects(harness, lambda: harness.move_player(EAST)) == expected_side_effects
    assert (
        low
        <= min(parse_logged_damage(harness))
        < (low + high) / 2
        < max(parse_logged_damage(harness))
        <= high
    )
    assert harness.world.run.clock == 40 * ticks
    harness.world.set_position(harness.enemy, (10, 5))
    assert harness.game.step(commands.Attack(target=(10, 5))).ok == (reach == 2)


@pytest.mark.parametrize("missile", MISSILES)
def test_missile_has_expected_damage_and_side_effects(missile):
    low, high, expected_side_effects = MISSILES[missile]
    harness = create_harness_with_required_strength(missile)
    assert (
        collect_side_effects(harness, lambda: harness.throw_item(missile, ADJACENT_POSITION))
        == expected_side_effects
    )
    assert (
        low
        <= min(parse_logged_damage(harness))
        < (low + high) / 2
        < max(parse_logged_damage(harness))
        <= high
    )
    assert [item.count for item in harness.get_items_at(ADJACENT_POSITION)] == [40]


@pytest.mark.parametrize("armour", MAX_BLOCKED_DAMAGE)
def test_armour_reduces_damage(armour):
    harness = create_harness_with_required_strength(armour)
    harness.equip_item(armour)
    damage_taken = set()
    for _ in range(60):
        harness.set_hp(PLAYER_ID, 100)
        resolve_strike(harness.world, harness.enemy, PLAYER_ID, always_hits=True)
        damage_taken.add(100 - harness.get_hp())
    assert (
        10 - MAX_BLOCKED_DAMAGE[armour]
        <= min(damage_taken)
        <= 10 - MAX_BLOCKED_DAMAGE[armour] * 0.7
    )


@pytest.mark.parametrize("brand", WEAPON_BRANDS)
def test_weapon_brand_applies_side_effect(brand):
    harness = create_harness_with_required_strength("dagger")
    harness.equip_item("dagger", brand=brand)
    assert collect_side_effects(harness, lambda: harness.move_player(EAST)) == WEAPON_BRANDS[brand]


def test_weapon_brand_does_not_apply_to_missile():
    harness = create_harness_with_required_strength("dagger")
    harness.equip_item("dagger", brand="flaming")
    assert (
        collect_side_effects(harness, lambda: harness.throw_item("rock", ADJACENT_POSITION)) == ""
    )


@pytest.mark.parametrize(
    ("item", "brand", "expected_side_effects"),
    [
        ("cloth_armour", "thorns", "bleeding"),
        ("jelly_crown", "", "corroded oozed"),
        ("veil_of_ereshkigal", "", "frightened"),
        ("hydra_heart", "", "you_regenerating"),
    ],
)
def test_equipment_hook_runs_when_player_is_hit(item, brand, expected_side_effects):
    harness = ActionHarness(enemy_position=ADJACENT_POSITION)
    harness.equip_item(item, brand=brand)
    assert collect_side_effects(harness, harness.receive_enemy_hit) == expected_side_effects


@pytest.mark.parametrize(
    ("item", "brand", "before", "after"),
    [
        ("ring_of_accuracy", "", 10, 13),
        ("dagger", "wayward", 10, 6.5),
    ],
)
def test_equipment_modifies_accuracy(item, brand, before, after):
    harness = ActionHarness()
    assert get_stats(harness.world, PLAYER_ID).accuracy == before
    harness.execute_command(commands.Equip(harness.give_item(item, brand=brand)))
    assert get_stats(harness.world, PLAYER_ID).accuracy == after


@pytest.mark.parametrize(
    ("item", "options", "ticks"),
    [
        ("ring_of_haste", {}, 83),
        ("ring_of_haste", {"level": 3}, 67),
        ("ring_of_haste", {"cursed": True}, 125),
        ("cloth_armour", {"brand": "swiftness"}, 87),
        ("cloth_armour", {"brand": "bulky"}, 118),
        ("leather_armour", {}, 144),  # strength deficit of 2
        ("leather_armour", {"level": 2}, 100),
    ],
)
def test_equipment_modifies_move_duration(item, options, ticks):
    harness = ActionHarness()
    harness.equip_item(item, **options)
    harness.move_player(EAST)
    assert harness.world.run.clock == ticks


def test_furor_ring_reduces_attack_duration():
    harness = ActionHarness(enemy_position=ADJACENT_POSITION)
    harness.equip_item("ring_of_furor")
    harness.move_player(EAST)
    assert harness.world.run.clock == 87


def test_might_evasion_and_energy_rings_modify_stats():
    harness = ActionHarness()
    for ring in ("might", "evasion", "energy"):
        harness.equip_item(f"ring_of_{ring}", level=1)
    stats = get_stats(harness.world, PLAYER_ID)
    assert (stats.strength, get_max_hp(harness.world, PLAYER_ID), get_max_mana(harness.world)) == (
        12,
        108,
        7,
    )
    assert stats.evasion == pytest.approx(6.6)
    harness.player.mana = 0
    harness.wait_turns(8)
    assert harness.player.mana == 1


@pytest.mark.parametrize(
    ("item", "brand", "expected_damage"),
    [("ring_of_elements", "", 15), ("robe", "warding", 15), ("lich_phylactery", "", 10)],
)
def test_warding_reduces_dark_damage(item, brand, expected_damage):
    harness = ActionHarness(enemy=None)
    harness.equip_item(item, brand=brand)
    harness.cast_spell("torment")
    assert harness.get_changes()["hp"] == -expected_damage


def test_tenacity_grows_as_health_falls():
    harness, damage_taken = ActionHarness(enemy_position=ADJACENT_POSITION), []
    harness.equip_item("ring_of_tenacity")
    for hp in (100, 12):
        harness.set_hp(PLAYER_ID, hp)
        resolve_strike(harness.world, harness.enemy, PLAYER_ID, always_hits=True)
        damage_taken.append(hp - harness.get_hp())
    assert damage_taken == [10, 7]


def test_stealth_wakes_fewer_monsters():
    def count_woken_monsters(*item_ids):
        harness = ActionHarness(enemy=None)
        for ring in item_ids:
            harness.equip_item(ring, level=5)
        sleeping_monsters = [
            harness.spawn_monster("dummy", (x, y), asleep=True) for x in (5, 11) for y in (3, 5, 7)
        ]
        harness.world.run.god_mode = True
        harness.wait_turns(8)
        return sum(harness.world.get_component(e, AI).state != "asleep" for e in sleeping_monsters)

    assert count_woken_monsters("ring_of_stealth", "elven_cloak") < count_woken_monsters()


def test_ravenous_ring_raises_hunger_and_clamorous_ring_wakes_monsters():
    harness = ActionHarness("######## #@.#..## ########", enemy=None)
    harness.equip_item("ring_of_accuracy", brand="ravenous")
    harness.wait_turns(5)
    assert harness.player.food == 122
    harness.equip_item("ring_of_accuracy", brand="clamorous")
    sleeping_monster = harness.spawn_monster("dummy", (4, 1), asleep=True)
    harness.move_player(*[EAST, (-1, 0)] * 40)
    assert harness.world.get_component(sleeping_monster, AI).state != "asleep"


def test_dagger_deals_75_percent_more_to_unaware_target():
    harness = ActionHarness(enemy_position=ADJACENT_POSITION)
    harness.equip_item("dagger", level=20)  # 21-48 damage to an aware target
    for _ in range(20):
        harness.set_hp(harness.enemy, 100)
        harness.world.get_component(harness.enemy, AI).sees_player = False
        harness.move_player(EAST)
    assert sum(parse_logged_damage(harness)) / 20 == InRange(54, 67)
    assert "unawares" in harness.log_text


@pytest.mark.parametrize(
    ("item", "expected_changes"),
    [
        ("scythe", {"hp": 3}),
        ("elven_cloak", {"you": "invisible"}),
        ("lich_phylactery", {"mana": 2}),
        ("heart_of_ahriman", {"hp": 5, "you": "hasted"}),
    ],
)
def test_equipment_on_kill_hook_causes_expected_changes(item, expected_changes):
    harness = create_harness_with_required_strength("scythe")
    harness.equip_item(item)
    harness.set_hp(harness.enemy, 1)
    harness.record_baseline()
    harness.move_player(EAST)
    assert (
        harness.get_changes()
        == {"damage_dealt": 1, "enemy_statuses": "gone", "enemy_position": None} | expected_changes
    )


def test_frozen_heart_applies_chilled_on_hit():
    harness = ActionHarness(enemy_position=ADJACENT_POSITION)
    harness.equip_item("frozen_heart")
    assert collect_side_effects(harness, lambda: harness.move_player(EAST)) == "chilled"


def test_telepathy_detects_monster_behind_wall():
    harness = ActionHarness("##### #@#.# #####", enemy_position=(3, 1))
    attack = commands.Attack(target=(3, 1))
    assert harness.assert_rejected(attack) == "You see nobody there."
    harness.equip_item("eyes_of_the_overworld")
    assert harness.assert_rejected(attack) == "That is out of reach."
    harness.equip_item("spear")
    assert harness.assert_rejected(attack) == "There is no clear line to that square."


def test_mirror_reflects_bolts():
    harness = ActionHarness(enemy=None)
    harness.equip_item("mirror_of_merlin")
    archer = harness.spawn_monster("sniping_dummy", TARGET_POSITION)
    harness.wait_turns(3)
    assert harness.get_hp(archer) < 100
    assert harness.get_hp() >= 50


def test_sash_grants_web_immunity():
    harness = ActionHarness(enemy=None)
    harness.use_item("spider_silk_sash", target=PLAYER_POSITION, confirmed=True)
    harness.move_player(EAST)
    assert (harness.world.get_position(PLAYER_ID), harness.get_statuses()) == (
        ADJACENT_POSITION,
        {},
    )


def test_equipping_identifies_item_and_curse_prevents_removal():
    harness = ActionHarness()
    ring = harness.give_item("ring_of_might", cursed=True, known=False)
    harness.execute_command(commands.Equip(ring))
    assert "You put on a cursed ring of might." in harness.log_text
    for command in (
        commands.Equip(ring),
        commands.Drop(ring),
        commands.Throw(ring, target=TARGET_POSITION),
    ):
        assert (
            harness.assert_rejected(command)
            == "The ring of might is cursed, and will not come off."
        )
