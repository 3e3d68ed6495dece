"""Starting kits and talent effects."""

import pytest

from game.content.registry import get_content
from game.ecs.components import Creature
from game.ecs.world import PLAYER_ID
from game.model import commands
from game.rules.item_stats import get_item_slot, get_required_strength
from game.rules.stats import get_max_hp, get_max_mana, get_stats
from tests.support.action_harness import (
    ADJACENT_POSITION,
    ActionHarness,
    collect_side_effects,
    join_sorted,
)
from tests.support.dummy_content import dummy_content  # noqa: F401
from tests.support.map_fixture import EAST, MapFixture

# Expected changes to the player's stats and flags at level 3.
PASSIVE_TALENT_CHANGES = {
    "trap_sense": {"evasion": 10, "flags": "dowsing"},
    "tomb_robber": {"stealth": 50, "surprise_might": 20},
    "antiquarian": {"recharge": 60, "power": 2},
    "curse_proof": {"dark": 50, "poison": 50, "immune": "drained frightened"},
    "mammoth_hunter": {"thrown_might": 50, "accuracy": 10},
    "thick_hide": {"armour": 1.3},
    "cave_eyes": {"stealth": 40, "evasion": 10, "flags": "luminous sees_invisible"},
    "flurry": {"attack_speed": 20},
    "reed_in_wind": {"evasion": 18},
    "still_mind": {"warding": 20, "immune": "charmed confused frightened"},
    "wind_walker": {"spell_slots": 2, "max_mana": 2, "spells": "blink gale"},
    "bulwark": {"armour": 1.3},
    "hospitaller": {"spell_power": 25, "spell_slots": 1, "max_mana": 2, "spells": "mend_wounds"},
    "dragon_slayer": {"warding": 30, "accuracy": 10},
    "zeal": {"power": 2.6},
    "heresy": {"spell_slots": 2, "spells": "animate_dead mend_wounds smite vampiric_touch"},
    "too_angry_to_die": {"tenacity": 45},
    "mighty_thews": {"strength": 1, "might": 10},
    "scorn_of_sorcery": {"magic": 50, "warding": 15, "immune": "charmed slowed"},
    "stormborn": {
        "spell_power": 25,
        "spell_slots": 1,
        "shock": 100,
        "max_mana": 2,
        "spells": "spark",
    },
    "shieldmaiden": {"protection": 12},
    "swan_cloak": {"speed": 15, "evasion": 10},
    "spear_dance": {"attack_speed": 12, "accuracy": 15},
}
ON_HIT_SIDE_EFFECTS = {
    "dirty_fighting": "blinded",
    "fire_keeper": "burning",
    "hamstring": "crippled",
    "pressure_points": "paralysed",
    "shield_bash": "pushed",
    "sweeping_blows": "splash",
    "winters_edge": "chilled",
}
ON_STRUCK_SIDE_EFFECTS = {
    "narrow_escape": "you_hasted",
    "yielding_throw": "pushed",
    "providence": "you_shielded",
}
ON_KILL_CHANGED_KEYS = {
    "waste_nothing": "hp",
    "valour": "you",
    "last_rites": "mana",
    "bloodlust": "you",
    "dreadful_roar": "enemy_statuses",
    "chooser_of_the_slain": "allies",
}
INDIVIDUALLY_TESTED = {"riposte", "martyr", "anointed_arms"}


def get_role_talent_ids(role):
    return [talent for tier in role.talent_tiers for talent in tier]


def create_harness_for_talent(talent):
    role = next(role for role in get_content().role.values() if talent in get_role_talent_ids(role))
    harness = ActionHarness(role=role.id, enemy_position=ADJACENT_POSITION)
    harness.world.get_component(PLAYER_ID, Creature).level = 3
    return harness


def create_harness_with_talent(talent):
    harness = create_harness_for_talent(talent)
    harness.execute_command(commands.AddTalent(talent))
    return harness


def test_every_role_talent_is_tested():
    roles = get_content().role.values()
    assert {talent for role in roles for talent in get_role_talent_ids(role)} == {
        *PASSIVE_TALENT_CHANGES,
        *ON_HIT_SIDE_EFFECTS,
        *ON_STRUCK_SIDE_EFFECTS,
        *ON_KILL_CHANGED_KEYS,
        *INDIVIDUALLY_TESTED,
    }


@pytest.mark.parametrize("role", get_content().role)
def test_new_player_can_use_starting_kit(role):
    arena = MapFixture(role=role, bare=False)
    equipped_items = [arena.inventory.items[letter] for letter in arena.inventory.equipped]
    assert "weapon" in map(get_item_slot, equipped_items)
    assert (
        max(map(get_required_strength, equipped_items))
        <= get_stats(arena.world, PLAYER_ID).strength
    )
    assert (arena.get_hp(), arena.player.mana) == (
        get_max_hp(arena.world, PLAYER_ID),
        get_max_mana(arena.world),
    )
    arena.execute_command(
        commands.Cast(get_content().role[role].ability, target=ADJACENT_POSITION, confirmed=True)
    )


@pytest.mark.parametrize("talent", PASSIVE_TALENT_CHANGES)
def test_passive_talent_modifies_stats(talent):
    harness = create_harness_for_talent(talent)
    before, spells = get_stats(harness.world, PLAYER_ID), join_sorted(harness.player.spells)
    harness.execute_command(commands.AddTalent(talent))
    after, previous_values = (
        get_stats(harness.world, PLAYER_ID),
        {**before.bonuses, **before.resistances},
    )
    differences = {
        k: round(n - previous_values.get(k, 0), 2)
        for k, n in {**after.bonuses, **after.resistances}.items()
    }
    differences |= {
        "flags": join_sorted(after.flags),
        "immune": join_sorted(after.status_immunities),
    }
    differences["spells"] = join_sorted(harness.player.spells) != spells and join_sorted(
        harness.player.spells
    )
    assert {key: value for key, value in differences.items() if value} == PASSIVE_TALENT_CHANGES[
        talent
    ]


@pytest.mark.parametrize("talent", ON_HIT_SIDE_EFFECTS)
def test_talent_applies_side_effect_on_hit(talent):
    harness = create_harness_with_talent(talent)
    assert (
        collect_side_effects(harness, lambda: harness.move_player(EAST))
        == ON_HIT_SIDE_EFFECTS[talent]
    )


@pytest.mark.parametrize("talent", ON_STRUCK_SIDE_EFFECTS)
def test_talent_applies_side_effect_when_struck(talent):
    harness = create_harness_with_talent(talent)
    assert (
        collect_side_effects(harness, harness.receive_enemy_hit) == ON_STRUCK_SIDE_EFFECTS[talent]
    )


@pytest.mark.parametrize("talent", ON_KILL_CHANGED_KEYS)
def test_talent_changes_state_on_kill(talent):
    harness, changed_keys = create_harness_with_talent(talent), set()
    harness.player.mana = 0
    harness.record_baseline()
    for _ in range(1 if ON_KILL_CHANGED_KEYS[talent] in ("hp", "mana") else 15):
        harness.set_hp(harness.spawn_dummy((7, 5)), 1)
        harness.move_player((-1, 0))
        changed_keys |= set(harness.get_changes())
        if ON_KILL_CHANGED_KEYS[talent] in changed_keys:
            break
    assert ON_KILL_CHANGED_KEYS[talent] in changed_keys


def test_riposte_and_martyr_trigger_when_struck():
    knight, priest = create_harness_with_talent("riposte"), create_harness_with_talent("martyr")
    priest.player.mana = 0
    for harness in (knight, priest):
        for _ in range(20):
            harness.set_hp(PLAYER_ID, 50)
            harness.receive_enemy_hit()
    assert knight.get_hp(knight.enemy) < 100
    assert priest.player.mana > 0


def test_anointed_arms_deals_holy_damage():
    harness = create_harness_with_talent("anointed_arms")
    harness.move_player(EAST)
    assert "Your anointed arms smite the dummy" in harness.log_text


def test_level_three_grants_one_talent_choice():
    harness = create_harness_with_talent("flurry")
    assert (
        harness.assert_rejected(commands.ChooseTalent("still_mind"))
        == "That talent is not on offer."
    )
