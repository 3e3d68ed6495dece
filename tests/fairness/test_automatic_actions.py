"""No held key or automatic action ends in a known hazard, and protection is put to use."""

from itertools import accumulate, cycle, islice
from random import Random

import pytest

from game.backends.core import main_loop
from game.content.registry import get_content
from game.ecs.components import Health
from game.ecs.world import PLAYER_ID
from game.model.items import Item
from game.model.terrain import get_terrain_table
from game.rules.fields import add_field
from game.rules.fov import update_player_perception
from game.rules.passability import get_reachable_mask
from game.rules.protection import get_field_protection_turns
from game.rules.status_effects import apply_status
from game.ui.core.frame import Frame
from game.ui.core.input import Key
from tests.backends.core.test_main_loop import ScriptedBackend
from tests.support.combat_fixture import CombatFixture
from tests.support.map_fixture import EAST, MapFixture
from tests.support.ui_driver import UiDriver

MOAT_MAP = """
##############
#@..====.....#
#...====.###.#
#...====.#...#
##############
"""
AUTOMATIC_KEYS = ["o", "O", "Z", "L", "H", "N", "<tab>", "_llll<enter>", "_L<enter>"]


def create_flying_arena(turns, map_text=MOAT_MAP, **options):
    arena = CombatFixture(map_text, **options)
    arena.world.get_component(PLAYER_ID, Health).hp -= 2000  # so that resting has work to do
    apply_status(arena.world, PLAYER_ID, "levitating", turns)
    return arena


def test_rest_is_refused_over_lava():
    arena = create_flying_arena(20)
    arena.move_player(*[EAST] * 3)
    assert "Your flight will end." in UiDriver(arena.game).read_unwrapped_text("ZZ")
    assert arena.world.run.turn == 3


@pytest.mark.parametrize(("turns", "is_fetched"), [(12, False), (60, True)])
def test_explore_crosses_lava_only_if_flight_lasts_for_the_return(turns, is_fetched):
    arena = create_flying_arena(turns)
    arena.spawn_item("ration", (9, 1))
    UiDriver(arena.game).send_keys("oo")
    assert bool(arena.inventory.items) == is_fetched
    assert arena.world.get_position(PLAYER_ID)[0] <= 3


def test_no_automatic_action_ends_in_a_terrain_hazard_or_stranded():
    rng, terrain_table = Random("hazards"), get_terrain_table()
    hazard_ids = [spec.id for spec in terrain_table.specs if spec.hazard]
    for index in range(24):
        arena = create_flying_arena(rng.randint(1, 40), seed=str(index))
        world, floor = arena.world, arena.world.floor
        hazard_code = terrain_table.code_by_id[hazard_ids[index % len(hazard_ids)]]
        floor.terrain[floor.terrain == terrain_table.code_by_id["lava"]] = hazard_code
        arena.spawn_item("ration", rng.choice([(9, 1), (12, 3), (10, 3)]))
        driver, history = UiDriver(arena.game), []
        for keys in rng.choices(AUTOMATIC_KEYS, k=5):
            history.append(keys)
            driver.send_keys(keys)
            assert (world.run.outcome, world.floor) == ("playing", floor), (index, history)
            position = world.get_position(PLAYER_ID)
            assert not floor.get_terrain(position).hazard, (index, history)
            if "levitating" not in arena.get_statuses():
                assert get_reachable_mask(world, (1, 1))[position], (index, history)


def create_field_arena(field_id):
    arena = CombatFixture("########## #@.......# ##########")
    arena.spawn_item("ration", (8, 1))
    add_field(arena.world, field_id, arena.world.floor.create_mask([(4, 1), (5, 1)]), 250)
    update_player_perception(arena.world)
    return arena


@pytest.mark.parametrize("field_id", [f.id for f in get_content().field.values() if f.harmful])
def test_no_automatic_action_ends_in_a_harmful_field(field_id):
    for keys in ("o", "L", "Z", "_L<enter>"):
        arena = create_field_arena(field_id)
        arena.world.get_component(PLAYER_ID, Health).hp -= 2000
        hp = arena.get_hp()
        UiDriver(arena.game).send_keys(keys)
        assert arena.get_hp() >= hp and not arena.get_statuses(), keys


@pytest.mark.parametrize("keys", ["o", "lllllll"])
def test_immune_player_crosses_gas_without_a_prompt(keys):
    arena = create_field_arena("toxic_gas")
    apply_status(arena.world, PLAYER_ID, "purified", 50)
    assert get_field_protection_turns(arena.world, get_content().field["toxic_gas"]) == 50
    UiDriver(arena.game).send_keys(keys)
    assert [item.id for item in arena.inventory.items.values()] == ["ration"]


def test_expiring_immunity_restores_the_gas_prompt():
    arena = create_field_arena("toxic_gas")
    apply_status(arena.world, PLAYER_ID, "purified", 4)
    assert "Really step into the toxic gas?" in UiDriver(arena.game).read_unwrapped_text("lll")


@pytest.mark.parametrize(("interval_seconds", "is_ignored"), [(0.03, True), (0.3, False)])
def test_held_key_stops_at_the_first_damage(monkeypatch, interval_seconds, is_ignored):
    arena = CombatFixture()
    arena.spawn_hunting_monster("rat", (9, 5))
    backend = ScriptedBackend(*["."] * 30)
    backend.create_frame = lambda display_settings: Frame(80, 24, display_settings)
    monkeypatch.setattr(main_loop, "monotonic", lambda: -len(backend.batches) * interval_seconds)
    main_loop.MainLoop(UiDriver(arena.game).app, backend).run()
    hit_count = sum(m.template_id == "combat.hit_player" for m in arena.world.run.log)
    assert hit_count == 1 if is_ignored else hit_count > 1


@pytest.mark.parametrize(
    ("intervals", "infers_key_repeat", "is_ignored"),
    [
        ([0.2], True, True),
        ([0.125], True, True),
        ([0.2, 0.17, 0.19], True, False),
        ([0.03], False, False),
    ],
)
def test_slow_repeat_stops_at_danger_and_deliberate_presses_do_not(
    monkeypatch, intervals, infers_key_repeat, is_ignored
):
    arena = CombatFixture()
    arena.spawn_hunting_monster("rat", (14, 5))
    times = list(accumulate(islice(cycle(intervals), 31)))
    backend = ScriptedBackend(*["."] * 30)
    backend.create_frame = lambda display_settings: Frame(80, 24, display_settings)
    monkeypatch.setattr(main_loop, "monotonic", lambda: times[30 - len(backend.batches)])
    app = UiDriver(arena.game).app
    main_loop.MainLoop(app, backend, infers_key_repeat=infers_key_repeat).run()
    hit_count = sum(m.template_id == "combat.hit_player" for m in arena.world.run.log)
    assert hit_count == 1 if is_ignored else hit_count > 1


def test_fresh_key_press_enables_repeat_again():
    arena = MapFixture()
    driver = UiDriver(arena.game)
    driver.app.ignores_key_repeat = True
    driver.send_events([Key(".", is_repeat=True), Key("."), Key(".", is_repeat=True)])
    assert arena.world.run.turn == 2


def test_unopened_barricade_is_listed_by_explore_and_the_journal():
    arena = MapFixture("####### #@.#..# #######")
    arena.world.floor.terrain[3, 1] = get_terrain_table().code_by_id["barricade"]
    update_player_perception(arena.world)
    driver = UiDriver(arena.game)
    assert "Left: a barricade" in driver.read_unwrapped_text("o")
    assert "D:1: a barricade" in driver.read_unwrapped_text("J")


def test_refusals_of_both_fight_and_explore_say_what_to_do():
    arena = MapFixture()
    arena.spawn_monster("rat", (12, 5))
    arena.world.get_component(PLAYER_ID, Health).hp = 3
    driver = UiDriver(arena.game)
    assert "Fight, or walk away." in driver.read_unwrapped_text("o")
    assert "Heal, flee, or attack" in driver.read_unwrapped_text("<tab>")


def test_opening_a_chest_takes_everything_in_one_turn():
    arena = MapFixture()
    arena.spawn_fixture("chest", (8, 5), contents=(Item("mace"), Item("ration"), Item("gold", 7)))
    gold = arena.player.gold
    UiDriver(arena.game).send_keys("g")
    assert [item.id for item in arena.inventory.items.values()] == ["mace", "ration"]
    assert (arena.player.gold - gold, arena.world.run.turn) == (7, 1)
