"""Interactions of fire, frost, shock, blasts and falls with terrain, items and creatures."""

import pytest

from game.content.schemas.effects import Damage
from game.effects.context import EffectContext
from game.effects.dispatch import apply_effects
from game.model import commands
from game.model.items import Item
from tests.support.action_harness import (
    ADJACENT_POSITION,
    PLAYER_POSITION,
    TARGET_POSITION,
    ActionHarness,
    InRange,
)
from tests.support.dummy_content import dummy_content  # noqa: F401
from tests.support.map_fixture import EAST, WEST


def create_corridor_harness(row, **options):
    """Return a harness whose map is `row` enclosed by walls, with its first cell at (1, 1)."""
    wall = "#" * (len(row) + 2)
    return ActionHarness(f"{wall} #{row}# {wall}", **{"enemy": None} | options)


def get_terrain_row(harness, first_x, last_x):
    return [harness.get_terrain_id((x, 1)) for x in range(first_x, last_x + 1)]


def test_fire_burns_a_bookshelf_away():
    harness = create_corridor_harness("@...BB.")
    harness.throw_item("potion_of_liquid_flame", (5, 1))
    harness.wait_turns(12)
    assert get_terrain_row(harness, 4, 7) == ["floor", "embers", "embers", "floor"]
    assert not harness.world.floor.fields


def test_fire_spreads_through_grass_and_door_and_stops_at_water():
    harness = create_corridor_harness('@..,"+,~,')
    harness.throw_item("torch", (4, 1))
    harness.wait_turns(15)
    assert get_terrain_row(harness, 4, 9) == ["embers"] * 4 + ["water", "grass"]


def test_burning_creature_ignites_grass():
    harness = create_corridor_harness("@...,,", enemy="dummy", enemy_position=(5, 1))
    harness.get_statuses(harness.enemy)["burning"] = 2
    harness.wait_turns(12)
    assert get_terrain_row(harness, 5, 6) == ["embers", "embers"]
    assert not harness.get_statuses(harness.enemy)


def test_frost_puts_out_fire():
    harness = ActionHarness()
    harness.throw_item("potion_of_liquid_flame")
    harness.throw_item("potion_of_frost")
    assert list(harness.world.floor.fields) == ["frost"]
    assert "burning" not in harness.get_statuses(harness.enemy)


@pytest.mark.parametrize("status", ["burning", "oozed"])
def test_water_removes_status(status):
    harness = create_corridor_harness("@~")
    harness.get_statuses()[status] = 10
    harness.move_player(EAST)
    assert not harness.get_statuses()


def test_creature_in_water_cannot_be_oozed():
    harness = create_corridor_harness("@...~", enemy="dummy", enemy_position=(5, 1))
    harness.throw_item("potion_of_acid", (5, 1))
    assert list(harness.get_statuses(harness.enemy)) == ["corroded"]


def test_frost_freezes_water_and_lava_and_fire_thaws_the_ice():
    harness = create_corridor_harness("@...~=")
    harness.throw_item("frost_bomb", (5, 1))
    assert get_terrain_row(harness, 5, 6) == ["ice", "rubble"]
    harness.throw_item("torch", (5, 1))
    assert harness.get_terrain_id((5, 1)) == "water"


def test_water_conducts_shock():
    harness = create_corridor_harness("@.~~~~~.", enemy="dummy", enemy_position=(3, 1))
    enemy_in_water, enemy_on_floor = harness.spawn_dummy((7, 1)), harness.spawn_dummy((8, 1))
    harness.cast_spell("spark", (3, 1))
    assert (harness.get_hp(enemy_in_water), harness.get_hp(enemy_on_floor), harness.get_hp()) == (
        InRange(91, 99),
        100,
        50,
    )


def test_closed_door_blocks_gas():
    harness = create_corridor_harness("@...+..")
    enemy_behind_door = harness.spawn_dummy((6, 1))
    harness.throw_item("potion_of_toxic_gas", (3, 1))
    harness.world.run.god_mode = True
    harness.wait_turns(10)
    assert harness.get_hp(enemy_behind_door) == 100


def test_gas_fills_a_room_and_then_clears():
    harness = ActionHarness(enemy_position=(13, 5))
    harness.world.run.god_mode = True
    harness.throw_item("potion_of_toxic_gas")
    harness.wait_turns(40)
    assert harness.get_hp(harness.enemy) < 95
    assert not harness.world.floor.fields


def test_fire_clears_webs():
    harness = ActionHarness(enemy=None)
    harness.use_item("spider_silk_sash", target=TARGET_POSITION)
    harness.throw_item("potion_of_liquid_flame")
    assert list(harness.world.floor.fields) == ["fire"]


def test_fire_cooks_food_and_destroys_non_vital_scrolls():
    harness = ActionHarness(enemy=None)
    for item in ("raw_meat", "blandfruit", "scroll_of_terror", "scroll_of_upgrade"):
        harness.spawn_item(item, TARGET_POSITION)
    harness.throw_item("torch")
    assert (
        harness.get_changes()["ground_items"]
        == "chargrilled_meat cooked_blandfruit scroll_of_upgrade"
    )


def test_fire_detonates_bomb_which_breaks_potion():
    harness = ActionHarness(enemy_position=(13, 4))
    harness.spawn_item("bomb", (12, 5))
    harness.spawn_item("potion_of_toxic_gas", (13, 5))
    harness.throw_item("torch", (12, 5))
    assert harness.get_hp(harness.enemy) <= 91
    assert "toxic_gas" in harness.world.floor.fields


def test_a_blast_breaks_a_boulder_and_opens_a_secret_door():
    harness = ActionHarness("####S## #@....# #######", enemy=None)
    harness.spawn_fixture("boulder", (5, 1))
    harness.throw_item("bomb", (4, 1))
    assert (harness.get_terrain_id((4, 0)), harness.get_fixtures_at((5, 1))) == ("door", [])
    assert "You find a secret door" in harness.log_text


@pytest.mark.parametrize(
    ("terrain_glyph", "expected_message"), [(":", "falls out of sight"), ("=", "perishes")]
)
def test_monster_pushed_into_hazard_dies(terrain_glyph, expected_message):
    harness = create_corridor_harness(
        "@.." + terrain_glyph * 4, enemy="dummy", enemy_position=(3, 1)
    )
    harness.use_item("wand_of_blast_wave", target=(3, 1))
    assert not harness.get_monsters()
    assert f"The dummy {expected_message}" in harness.log_text


def test_boss_is_not_pushed_into_chasm():
    harness = create_corridor_harness("@..::::", enemy="boss_dummy", enemy_position=(3, 1))
    harness.cast_spell("gale", (3, 1))
    assert harness.get_monsters() == {(3, 1): "boss_dummy"}


def test_levitation_ending_over_a_chasm_drops_the_hero():
    harness = create_corridor_harness("@:")
    harness.use_item("potion_of_levitation")
    harness.move_player(EAST)
    harness.wait_turns(22)
    assert harness.world.floor.floor_id == "D:1"
    harness.wait_turns()
    assert harness.world.floor.floor_id == "D:2"
    assert "The fall hurts you (20)." in harness.log_text


def test_levitation_boots_grant_flight_until_unequipped():
    harness = create_corridor_harness("@=")
    boots = harness.equip_item("boots_of_levitation")
    harness.execute_command(commands.Move(EAST))
    assert (
        harness.assert_rejected(commands.Equip(boots))
        == "Without it you will drop into the lava. Go on?"
    )
    harness.execute_command(commands.Equip(boots, confirmed=True))
    assert harness.world.run.end_cause == "sank into lava"


def test_what_falls_into_a_chasm_is_found_on_the_floor_below():
    harness = create_corridor_harness("@::")
    harness.throw_item("dart", (3, 1))
    assert harness.world.run.fallen_items == {"D:2": [Item("dart")]}
    harness.move_player(EAST)
    assert "dart" in harness.get_discrete_state()["ground_items"].split()


def test_a_boulder_is_pushed_and_then_dug():
    harness = create_corridor_harness("@..")
    harness.spawn_fixture("boulder", (2, 1))
    harness.move_player(EAST)
    assert harness.get_fixtures_at((3, 1)) == ["boulder"]
    harness.give_item("pick_axe")
    harness.move_player(EAST)
    assert harness.get_fixtures_at((3, 1)) == []


def test_a_carried_pick_digs_walls():
    harness = create_corridor_harness(".#@")
    harness.give_item("pick_axe")
    harness.move_player(WEST)
    assert harness.get_terrain_id((2, 1)) == "rubble"


def test_hit_on_frozen_target_deals_bonus_damage_and_ends_status():
    harness = ActionHarness(enemy_position=ADJACENT_POSITION)
    harness.get_statuses(harness.enemy)["frozen"] = 5
    harness.throw_item("throwing_stone", ADJACENT_POSITION)
    assert (harness.get_changes()["damage_dealt"], harness.get_statuses(harness.enemy)) == (
        InRange(3, 12),
        {},
    )


def test_enemy_effect_without_damage_reports_that_the_player_is_unharmed():
    harness = ActionHarness()
    context = EffectContext(harness.world, harness.enemy, PLAYER_POSITION, 0, "a dart")
    apply_effects(context, (Damage(amount=0),))
    assert harness.world.run.log[-1].text == "You are unharmed."
