"""Individual bot tactics, each on a small map."""

from game.bot.bot import Bot
from game.bot.inventory_view import InventoryView
from game.bot.navigation import Navigator
from game.bot.observation import Observation
from game.bot.strategies import STRATEGIES
from game.content.registry import get_content
from game.core.geometry import get_square_area
from game.ecs.components import AI, Health
from game.ecs.world import PLAYER_ID
from game.model.blueprint import ItemSpawn
from game.model.commands import Attack, Move, Search, Throw, Use
from game.model.floor import FloorExit
from game.model.items import Item
from game.model.terrain import get_terrain_table
from tests.support.map_fixture import DEFAULT_MAP, MapFixture

DOORWAY_MAP = """
    ###############
    #.....#.......#
    #.....#.......#
    #.....+@......#
    #.....#.......#
    #.....#.......#
    ###############
"""


def run_bot(arena, turn_count, strategy_name="careful"):
    sent_commands = []

    def step(command):
        sent_commands.append(command)
        return arena.game.step(command)

    bot = Bot(arena.world, step, STRATEGIES[strategy_name])
    for _ in range(turn_count):
        bot.take_turn()
    return sent_commands


def spawn_hunting_monster(arena, monster_id, position):
    monster = arena.spawn_monster(monster_id, position)
    ai_state = arena.world.get_component(monster, AI)
    ai_state.state, ai_state.goal = "hunting", arena.world.get_position(PLAYER_ID)
    return monster


def list_equipped_items(arena):
    return [arena.inventory.items[letter] for letter in arena.inventory.equipped]


def test_bot_equips_best_weapon_within_its_strength():
    arena = MapFixture(role="knight")
    for weapon in ("dagger", "short_sword", "greatsword"):
        arena.give_item(weapon)
    run_bot(arena, 5)
    assert [item.id for item in list_equipped_items(arena)] == ["short_sword"]


def test_bot_upgrades_equipment_and_drinks_strength_potion():
    arena = MapFixture(role="knight")
    arena.world.run.identified += ["scroll_of_upgrade", "potion_of_strength"]
    for item in ("short_sword", "scroll_of_upgrade", "potion_of_strength"):
        arena.give_item(item)
    strength = arena.player.strength
    run_bot(arena, 5)
    assert [item.level for item in list_equipped_items(arena)] == [1]
    assert arena.player.strength == strength + 1


def test_bot_heals_only_when_next_hit_could_kill():
    for hp, expected_potion_count in ((3, 0), (20, 1)):
        arena = MapFixture(role="knight")
        arena.world.run.identified.append("potion_of_healing")
        arena.give_item("potion_of_healing")
        spawn_hunting_monster(arena, "gnoll_scout", (9, 5))
        arena.world.get_component(PLAYER_ID, Health).hp = hp
        run_bot(arena, 1)
        assert len(arena.inventory.items) == expected_potion_count


def test_bot_dodges_telegraphed_attack():
    arena = MapFixture(role="knight")
    goo = spawn_hunting_monster(arena, "goo", (9, 5))
    arena.wait_turns()
    telegraphed_cells = arena.world.get_component(goo, AI).windup.cells
    assert arena.world.get_position(PLAYER_ID) in telegraphed_cells
    run_bot(arena, 2)
    assert arena.world.get_position(PLAYER_ID) not in telegraphed_cells
    assert arena.get_hp() == 20


def test_bot_retreats_to_chokepoint_against_group():
    arena = MapFixture(DOORWAY_MAP, role="knight")
    arena.move_player((-1, 0), (-1, 0), (1, 0), (1, 0))
    for y in (2, 3, 4):
        spawn_hunting_monster(arena, "gnoll_scout", (12, y))
    run_bot(arena, 3)
    assert arena.world.get_position(PLAYER_ID) == (5, 3)


def test_bot_searches_display_item_and_skips_it_if_trapped():
    arena = MapFixture()
    arena.spawn_fixture("mummy_trap", (9, 5), hidden=True)
    arena.spawn_entity(ItemSpawn(Item("short_sword"), (9, 5), is_display_item=True))
    sent_commands = run_bot(arena, 10)
    assert Search() in sent_commands
    assert arena.get_items_at((9, 5))
    assert not arena.get_monsters()


def test_bot_does_not_throw_bomb_within_blast_radius():
    arena = MapFixture(role="barbarian")
    arena.give_item("bomb")
    for position in ((9, 4), (9, 5), (9, 6)):
        spawn_hunting_monster(arena, "sewer_crab", position)
    arena.world.run.god_mode = True
    assert not any(isinstance(command, Throw) for command in run_bot(arena, 3))


def test_bot_unlocks_door_and_collects_loot():
    arena = MapFixture(DOORWAY_MAP.replace("+", "L"))
    arena.give_item("iron_key")
    arena.spawn_item("ration", (2, 2))
    run_bot(arena, 30)
    assert [item.id for item in arena.inventory.items.values()] == ["ration"]


def test_reckless_bot_uses_no_consumables():
    arena = MapFixture(role="knight")
    arena.world.run.identified.append("potion_of_healing")
    arena.give_item("potion_of_healing")
    spawn_hunting_monster(arena, "gnoll_scout", (9, 5))
    arena.world.get_component(PLAYER_ID, Health).hp = 3
    assert [type(command) for command in run_bot(arena, 1, "reckless")] == [Attack]


def test_bot_resumes_path_into_stationary_threat_zone():
    """Regression: the barbarian on seed 10 oscillated at the edge of a pylon's range."""
    arena = MapFixture(DEFAULT_MAP.replace("#.", "#@", 1), role="knight")
    arena.spawn_monster("power_pylon", (8, 1))
    observation, navigator = (
        Observation(arena.world, InventoryView(arena.world)),
        Navigator(arena.world, "prudent"),
    )
    navigator.update(observation)
    move = navigator.plan_safe_path(
        observation, "hunt", arena.world.floor.create_mask([(7, 1)]), allow_threatened=True
    )
    assert not navigator.cost_map.is_safe_step((2, 1))
    assert navigator.resume_path(observation, "hunt") == move == Move((1, 0), confirmed=True)


def test_bot_takes_stairs_covered_by_gas():
    """Regression: on seeds 42 and 44 the bot stepped on and off the stairs until the gas
    killed it.
    """
    arena = MapFixture(role="knight")
    floor, stairs = arena.world.floor, (11, 5)
    floor.terrain[stairs], floor.exits[stairs] = (
        get_terrain_table().code_by_id["exit"],
        FloorExit("D:2"),
    )
    arena.world.run.god_mode = True
    bot = Bot(arena.world, arena.game.step, STRATEGIES["careful"])
    for _ in range(60):
        if arena.world.floor is floor:
            floor.fields["toxic_gas"] = 9 * floor.create_mask(
                get_square_area(stairs, 1).list_points()
            ).astype("uint8")
            bot.take_turn()
    assert arena.world.floor.floor_id == "D:2"


def test_bot_fires_no_bolt_at_reflecting_monster():
    reflecting_id = next(
        spec.id for spec in get_content().monster.values() if "reflecting" in spec.flags
    )
    for monster_id, expected_to_zap in ((reflecting_id, False), ("golem", True)):
        arena = MapFixture(role="knight")
        wand = arena.give_item("wand_of_magic_missile", level=5)
        spawn_hunting_monster(arena, monster_id, (12, 5))
        arena.world.run.god_mode = True
        assert (Use(wand, target=(12, 5)) in run_bot(arena, 2)) == expected_to_zap


def test_unsafe_path_avoids_blocking_fixture():
    """Regression: the priest on seed 129 walked into a brazier until it starved."""
    arena = MapFixture()
    arena.spawn_fixture("brazier", (9, 5))
    floor = arena.world.floor
    arena.wait_turns()
    floor.fields["toxic_gas"] = 9 * floor.create_mask(
        get_square_area((8, 5), 3).list_points()
    ).astype("uint8")
    navigator = Navigator(arena.world, "prudent")
    assert navigator.plan_unsafe_path(
        Observation(arena.world, InventoryView(arena.world)), "risk", floor.create_mask([(10, 5)])
    )
    assert (9, 5) not in navigator.path


def test_shield_warning_starts_search_for_protector():
    """Regression: the bot stayed next to a shielded boss without attacking."""
    arena = MapFixture(DOORWAY_MAP, role="knight")
    arena.world.run.god_mode = True
    arena.spawn_monster("dwarf_king", (8, 3))
    protector = arena.spawn_monster("dwarf_monk", (3, 1), guards=True)
    initial_hp = arena.get_hp(protector)
    run_bot(arena, 60)
    assert (
        not arena.world.is_alive(protector)
        or arena.world.get_component(protector, Health).hp < initial_hp
    )
