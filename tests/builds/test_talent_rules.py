"""The rule of each talent: the same scenario is played with and without it."""

import pytest

from game.content.registry import get_content
from game.ecs.components import AI, StatusEffects
from game.ecs.events import RoomEntered
from game.ecs.world import PLAYER_ID
from game.model import commands
from game.rules.abilities import get_ability_id
from game.rules.damage import kill_creature
from game.systems.base import dispatch_pending_events
from tests.support.action_harness import ADJACENT_POSITION, PLAYER_POSITION
from tests.support.build_harness import BuildHarness, find_talent_owner
from tests.support.dummy_content import dummy_content  # noqa: F401

WEST_POSITION, BYSTANDER_POSITION, STEP_POSITION = (7, 5), (9, 4), (8, 4)

# Talent id: (steps of `run_step`, the key of `observe_state` that the talent changes).
SCENARIOS = {
    "trap_sense": ("cooldown hidden_trap search", "cooldown"),
    "dirty_fighting": ("unaware attack", "enemy_statuses"),
    "narrow_escape": ("ability", "you"),
    "tomb_robber": ("room", "you"),
    "antiquarian": ("hidden_trap use:scroll_of_recharging", "log"),
    "curse_proof": ("enemy_trap granted", "enemy_statuses"),
    "mammoth_hunter": ("throw", "enemy_position"),
    "fire_keeper": ("granted", "fields"),
    "cave_eyes": ("granted", "you"),
    "thick_hide": ("terrain:grass wait", "you"),
    "hamstring": ("throw", "enemy_statuses"),
    "waste_nothing": ("use:ration", "you"),
    "flurry": ("ability", "bystander"),
    "reed_in_wind": ("wait", "you"),
    "yielding_throw": ("granted", "at"),
    "pressure_points": ("unaware attack", "enemy_statuses"),
    "still_mind": ("you:weakened wait", "you"),
    "wind_walker": ("wait", "spells"),
    "bulwark": ("terrain:corridor wait", "you"),
    "riposte": ("crowd struck", "damage_dealt"),
    "shield_bash": ("granted", "enemy_position"),
    "valour": ("cooldown room", "cooldown"),
    "hospitaller": ("wait", "spells"),
    "dragon_slayer": ("ability", "you"),
    "zeal": ("smite", "you"),
    "last_rites": ("cooldown undead_kill", "cooldown"),
    "anointed_arms": ("use:potion_of_haste", "you"),
    "martyr": ("granted", "mana"),
    "providence": ("hidden_trap search", "mana"),
    "heresy": ("wait", "spells"),
    "bloodlust": ("kill", "you"),
    "sweeping_blows": ("crowd attack", "bystander"),
    "mighty_thews": ("granted", "enemy_position"),
    "too_angry_to_die": ("cooldown dying struck", "cooldown"),
    "dreadful_roar": ("wounded ability", "enemy_statuses"),
    "scorn_of_sorcery": ("you:weakened ability", "you"),
    "winters_edge": ("terrain:water attack", "terrain"),
    "stormborn": ("wait", "spells"),
    "spear_dance": ("kill", "you"),
    "chooser_of_the_slain": ("corpse ability", "allies"),
    "shieldmaiden": ("ability", "you"),
    "swan_cloak": ("ability", "you"),
    "salvage": ("empty enemy:rooted kill", "resources"),
    "powder_charge": ("ability", "bystander"),
    "hunters_blind": ("ability", "you"),
    "minefield": ("granted", "fixtures"),
    "live_bait": ("ability", "allies"),
    "deadfall": ("enemy:rooted throw", "enemy_statuses"),
    "canopic_jars": ("ability ally_dies", "hp"),
    "pallbearers": ("granted", "at"),
    "grave_goods": ("room", "allies"),
    "funeral_pyre": ("ability granted_on_ally", "allies"),
    "pharaohs_curse": ("ability ally_dies", "enemy_statuses"),
    "royal_procession": ("ability wait", "ally_state"),
    "fire_trail": ("granted step", "fields"),
    "smoke_hunter": ("terrain:embers wait", "you"),
    "cautery": ("granted", "hp"),
    "wildfire": ("enemy:burning kill", "bystander"),
    "fire_ring": ("granted", "enemy_position"),
    "hot_stones": ("throw", "enemy_statuses"),
    "shared_meat": ("use:ration", "ally_state"),
    "bloodhound": ("search", "enemy_statuses"),
    "flanking_throw": ("enemy:marked throw", "enemy_statuses"),
    "long_howl": ("wounded granted", "enemy_statuses"),
    "den_mother": ("ally_hurt wait", "ally_state"),
    "blood_feud": ("cooldown ally_dies", "cooldown"),
    "passing_cut": ("step", "damage_dealt"),
    "wall_run": ("empty wall step", "resources"),
    "skipping_stone": ("granted_on_floor", "at"),
    "whirlwind": ("granted", "bystander"),
    "afterimage": ("ability", "allies"),
    "endless_dance": ("cooldown kill", "cooldown"),
    "iron_shirt": ("granted", "you"),
    "inner_eye": ("granted", "you"),
    "distant_palm": ("distant granted", "enemy_position"),
    "quivering_palm": ("wounded ability", "enemy_statuses"),
    "lotus_sleep": ("granted", "enemy_state"),
    "empty_mirror": ("wait", "you"),
    "gatekeeper": ("terrain:corridor attack", "enemy_statuses"),
    "challenge": ("distant granted", "enemy_position"),
    "steady_advance": ("ability step", "damage_dealt"),
    "stone_squire": ("granted", "allies"),
    "unbroken_line": ("ability wait wait wait wait kill", "status_turns"),
    "shield_slam": ("wait granted", "enemy_position"),
    "wheel_about": ("cooldown kill", "cooldown"),
    "battering_ram": ("terrain:barricade granted", "terrain"),
    "unhorse": ("ability", "enemy_statuses"),
    "trample": ("distant ability", "enemy_position"),
    "couched_lance": ("wait", "you"),
    "pennant": ("cooldown room", "cooldown"),
    "interrogation": ("hidden_trap enemy:condemned kill", "log"),
    "guilt_by_association": ("search", "enemy_statuses"),
    "shackles": ("enemy:condemned ability", "enemy_statuses"),
    "the_stake": ("enemy:condemned throw", "enemy_statuses"),
    "recantation": ("enemy:condemned wounded granted", "ally_state"),
    "summary_justice": ("cooldown enemy:condemned kill", "cooldown"),
    "undertow": ("terrain:water attack", "enemy_statuses"),
    "ablution": ("terrain:water you:weakened wait", "you"),
    "walk_on_water": ("terrain:water step", "you"),
    "deluge": ("granted", "terrain"),
    "winter_baptism": ("terrain:water granted", "enemy_statuses"),
    "holy_spring": ("terrain:water use:potion_of_haste", "hp"),
    "blood_price": ("empty granted", "resources"),
    "door_kicker": ("empty room", "resources"),
    "red_leap": ("distant granted", "at"),
    "headsman": ("wounded granted", "damage_dealt"),
    "pain_is_fuel": ("empty you:poisoned step", "resources"),
    "deathless": ("dying struck", "you"),
    "rubble_thrower": ("terrain:rubble granted", "damage_dealt"),
    "sounding_blow": ("search", "enemy_statuses"),
    "dust_cloud": ("ability", "enemy_statuses"),
    "cave_in": ("wall granted", "bystander"),
    "caber_toss": ("granted", "enemy_position"),
    "aftershock": ("terrain:rubble kill", "bystander"),
    "cloudburst": ("granted", "terrain"),
    "lightning_rod": ("throw", "bystander"),
    "thunderclap": ("ability", "enemy_position"),
    "forked_bolt": ("granted", "damage_dealt"),
    "eye_of_the_storm": ("struck", "damage_dealt"),
    "updraught": ("granted", "you"),
    "shatter": ("enemy:chilled kill", "bystander"),
    "ice_bridge": ("terrain:water granted", "terrain"),
    "skater": ("terrain:ice step", "damage_dealt"),
    "glacier": ("terrain:ice wait", "you"),
    "white_out": ("enemy:chilled granted", "enemy_state"),
    "cold_hearth": ("enemy:chilled throw", "enemy_statuses"),
}


def apply_setup_step(harness, name, argument):
    """Change the state directly. Return False if `name` is not a setup step."""
    world, enemy = harness.world, harness.enemy
    match name:
        case "terrain" if argument == "barricade":
            harness.set_terrain((10, 5), argument)
        case "terrain":
            for position in (PLAYER_POSITION, ADJACENT_POSITION, STEP_POSITION):
                harness.set_terrain(position, argument)
        case "wall":
            harness.set_terrain((9, 3), "wall")
        case "you" | "enemy":
            harness.get_statuses(PLAYER_ID if name == "you" else enemy)[argument] = 20
        case "cooldown":
            cooldowns = world.get_component(PLAYER_ID, StatusEffects).cooldowns
            cooldowns[get_ability_id(world)] = 5000
        case "empty":
            harness.set_resources(0)
        case "wounded" | "dying":
            harness.set_hp(
                enemy if name == "wounded" else PLAYER_ID, 100 if name == "wounded" else 20
            )
        case "ally_hurt":
            harness.set_hp(harness.get_allies()[0], 5)
        case "unaware":
            world.get_component(enemy, AI).sees_player = False
        case "distant":
            world.set_position(enemy, (11, 5))
        case "crowd":
            harness.spawn_dummy(WEST_POSITION)
        case "hidden_trap":
            harness.spawn_fixture("bear_trap", (6, 5), hidden=True)
        case "enemy_trap":
            harness.spawn_fixture("bear_trap", ADJACENT_POSITION)
        case "corpse":
            harness.spawn_fixture("corpse", WEST_POSITION, detail="rat")
        case _:
            return False
    return True


def run_step(harness, talent_id, step):
    world, (name, _, argument) = harness.world, step.partition(":")
    if apply_setup_step(harness, name, argument):
        return
    target = world.get_position(harness.enemy)
    match name:
        case "wait" | "search":
            harness.execute_command(commands.Wait() if name == "wait" else commands.Search())
        case "step":
            harness.execute_command(commands.Move((0, -1), confirmed=True))
        case "attack" | "kill" | "undead_kill":
            if name == "undead_kill":
                harness.spawn_dummy(target := WEST_POSITION, "undead_dummy")
            if name != "attack":
                harness.set_hp(world.creature_by_position[target], 1)
            harness.execute_command(commands.Attack(target=target))
        case "throw":
            harness.throw_item("throwing_stone", target)
        case "use":
            harness.use_item(argument)
        case "struck":
            harness.receive_enemy_hit()
        case "ability" | "smite":
            spell_id = get_ability_id(world) if name == "ability" else name
            harness.execute_command(commands.Cast(spell_id, target=target))
        case "granted" | "granted_on_floor" | "granted_on_ally":
            target = (5, 5) if name == "granted_on_floor" else target
            if name == "granted_on_ally":
                target = world.get_position(harness.get_allies()[0])
            (spell_id,) = get_content().talent[talent_id].grants
            # Rejected in the run without the talent.
            harness.game.step(commands.Cast(spell_id, target=target, confirmed=True))
        case "room":
            world.emit_event(RoomEntered("hidden_hoard", "hidden"))
        case "ally_dies":
            kill_creature(world, harness.get_allies()[0], None, "")
        case _:
            raise ValueError(f"unknown step {step!r}")
    dispatch_pending_events(world)


def observe_state(talent_id, has_talent):
    role, subclass = find_talent_owner(talent_id)
    harness = BuildHarness(subclass, role)
    world, bystander = harness.world, harness.spawn_dummy(BYSTANDER_POSITION)
    harness.equip_item("club", level=2)
    harness.set_resources(100)
    if has_talent:
        harness.execute_command(commands.AddTalent(talent_id))
    world.run.log.clear()
    for step in SCENARIOS[talent_id][0].split():
        run_step(harness, talent_id, step)
    return {
        **harness.get_numeric_state(),
        **harness.get_discrete_state(),
        "log": "You find a bear trap" in harness.log_text,
        "cooldown": harness.get_ability_cooldown(),
        "resources": harness.get_resources(),
        "status_turns": harness.get_statuses(),
        "enemy_state": world.is_alive(harness.enemy)
        and world.get_component(harness.enemy, AI).state,
        "bystander": harness.get_hp(bystander) < 100,
        "ally_state": [(harness.get_hp(a), harness.get_statuses(a)) for a in harness.get_allies()],
    }


def test_every_talent_has_a_scenario():
    assert set(SCENARIOS) == set(get_content().talent)


@pytest.mark.parametrize("talent_id", SCENARIOS)
def test_talent_changes_the_outcome_of_its_scenario(talent_id):
    key = SCENARIOS[talent_id][1]
    assert observe_state(talent_id, True)[key] != observe_state(talent_id, False)[key]
