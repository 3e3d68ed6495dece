"""Every outcome lies within its preview, and the promises in texts hold."""

import re
from random import Random

from game.content.registry import get_content, get_item_class
from game.ecs.components import AI, Health
from game.ecs.events import Damaged
from game.ecs.world import PLAYER_ID
from game.model import commands
from game.model.items import Item
from game.rules.combat import resolve_strike
from game.rules.damage_forecast import forecast_damage_by_cell
from game.rules.item_stats import get_item_slot
from game.rules.status_effects import apply_status
from game.systems.base import dispatch_pending_events
from game.ui.hud.cell_description import describe_player_attack
from tests.support.combat_fixture import CombatFixture
from tests.support.map_fixture import EAST, MapFixture
from tests.support.ui_driver import UiDriver

STRIKE_COUNT = 12


def test_surprise_throw_preview_includes_the_bonus():
    previews = []
    for is_asleep in (False, True):
        arena = CombatFixture(role="archeologist")
        arena.give_item("dart")
        rat = arena.spawn_monster("rat", (10, 5), asleep=is_asleep)
        arena.get_ai_state(rat).sees_player = not is_asleep
        screen_text = UiDriver(arena.game).read_unwrapped_text("ta")
        previews.append(int(re.search(r"You hit \d+% for \d+-(\d+)", screen_text)[1]))
    assert previews[1] > previews[0]


def test_every_weapon_hits_within_its_preview_for_every_talent():
    content, rng = get_content(), Random("previews")
    weapons = [
        Item(spec.id, level=rng.randrange(3)) for spec in content.item.values() if spec.damage
    ]
    monster_ids = [spec.id for spec in content.monster.values() if not spec.peaceful]
    talent_ids, hit_count = list(content.talent), 0
    for index in range(max(len(weapons), len(talent_ids))):
        weapon, arena = weapons[index % len(weapons)], CombatFixture(seed=str(index))
        arena.player.talents.append(talent_ids[index % len(talent_ids)])
        if get_item_slot(weapon):
            arena.inventory.equipped.append(arena.give_item(weapon.id, level=weapon.level))
        missile = weapon if get_item_class(weapon.id).missile else None
        world, monster = arena.world, arena.spawn_monster(rng.choice(monster_ids), (9, 5))
        for _ in range(STRIKE_COUNT):
            health = world.get_component(monster, Health)
            health.hp = health.base_max_hp = 1000
            world.get_component(monster, AI).sees_player = rng.random() < 0.5
            preview = describe_player_attack(world, monster, missile)
            resolve_strike(world, PLAYER_ID, monster, missile, always_hits=True)
            bounds = [int(n) for n in re.findall(r"(?<=for )\d+|(?<=-)\d+", preview)] or [0]
            assert bounds[0] <= 1000 - health.hp <= bounds[-1], (weapon, preview)
            hit_count += health.hp < 1000
    assert hit_count > len(weapons)


def test_every_brand_hits_within_its_preview():
    branded_hit_count = 0
    for brand in get_content().brand.values():
        if brand.slot != "weapon":
            continue
        arena = CombatFixture(seed=brand.id)
        arena.inventory.equipped[:] = [arena.give_item("dagger", level=3, brand=brand.id)]
        world, monster = arena.world, arena.spawn_monster("rat", (9, 5))
        health = world.get_component(monster, Health)
        for _ in range(STRIKE_COUNT):
            health.hp = health.base_max_hp = 1000
            preview = describe_player_attack(world, monster)
            match = re.search(r"for (?:\d+-)?(\d+)(?:, plus up to (\d+))?", preview)
            strike_max, on_hit_max = map(int, match.groups("0"))
            resolve_strike(world, PLAYER_ID, monster, always_hits=True)
            dispatch_pending_events(world)
            assert 1000 - health.hp <= strike_max + on_hit_max, (brand.id, preview)
            branded_hit_count += 1000 - health.hp > strike_max
    assert branded_hit_count


def test_no_monster_exceeds_the_danger_forecast():
    faults, hit_count = [], 0
    for spec in get_content().monster.values():
        if spec.peaceful or "invisible" in spec.flags:
            continue
        for position in ((9, 5), (11, 5)):
            arena = CombatFixture(seed=spec.id)
            monster = arena.spawn_hunting_monster(spec.id, position)
            for _ in range(4):
                forecast = forecast_damage_by_cell(arena.world)[arena.world.get_position(PLAYER_ID)]
                is_visible = bool(forecast) or "invisible" not in arena.get_statuses(monster)
                turn_tick = arena.world.run.clock
                events = arena.execute_command(commands.Wait()).events
                damage = sum(
                    event.amount
                    for event in events
                    if isinstance(event, Damaged)
                    and (event.entity, event.source) == (PLAYER_ID, monster)
                )
                if is_visible and arena.world.run.clock - turn_tick == 100 and damage > forecast:
                    faults.append(f"{spec.id} at {position}: {damage} > {forecast}")
                hit_count += damage > 0
                if not arena.world.is_alive(monster):
                    break
    assert faults == [] and hit_count > len(get_content().monster)


def create_hovering_arena(potion_turns):
    arena = MapFixture("##### #@=.# #####")
    letter = arena.give_item("boots_of_levitation")
    arena.execute_command(commands.Equip(letter))
    arena.move_player(EAST)
    if potion_turns:
        apply_status(arena.world, PLAYER_ID, "levitating", potion_turns)
    return arena.game.step(commands.Equip(letter)).input_request.prompt


def test_removing_flight_boots_counts_the_remaining_levitation():
    assert create_hovering_arena(0) == "Without it you will drop into the lava. Go on?"
    assert create_hovering_arena(23) == "Without it you will drop into the lava in 23 turns. Go on?"


def test_key_text_allows_any_floor():
    arena = MapFixture("##### #@L.# #####")
    arena.give_item("iron_key")
    driver = UiDriver(arena.game)
    assert "on any floor" in driver.read_unwrapped_text("ia")
    assert "the way in is from above" in driver.read_unwrapped_text("<esc><esc>xl")


def test_fadeleaf_planted_underfoot_teleports():
    arena = MapFixture()
    arena.give_item("seed_of_fadeleaf")
    UiDriver(arena.game).send_keys("za")
    assert arena.world.get_position(PLAYER_ID) != (8, 5)


def test_warded_teleport_gives_the_reason():
    arena = MapFixture()
    arena.world.floor.no_teleport[:] = True
    arena.give_item("scroll_of_teleportation")
    assert "a ward here forbids teleporting" in UiDriver(arena.game).read_unwrapped_text("ra")


def test_upgrade_menu_shows_one_damage_range():
    arena = MapFixture()
    arena.player.strength = 15
    arena.give_item("scroll_of_upgrade")
    arena.give_item("dagger")
    screen_text = UiDriver(arena.game).read_unwrapped_text("ra")
    assert re.findall(r"\d+-\d+(?: → \d+-\d+)?", screen_text) == ["1-14 → 2-16"]
