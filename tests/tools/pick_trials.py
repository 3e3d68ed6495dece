"""Short paired trials: one hero, floor and encounter, played once for each option of a choice."""

from collections import Counter
from contextlib import ExitStack, contextmanager
from typing import NamedTuple
from unittest.mock import patch

from msgspec.structs import replace

from game.bot.bot import Bot
from game.bot.equipment_tactics import equip_best_item
from game.bot.exploration_tactics import descend_stairs
from game.bot.inventory_view import InventoryView, get_nutrition
from game.bot.observation import Observation
from game.bot.religion_tactics import resolve_forbidden_descent
from game.bot.survival_tactics import retreat_upstairs
from game.content.registry import get_content, get_item_class
from game.content.schemas import effects as fx
from game.core.geometry import compute_distance, get_square_area
from game.core.masks import mask_to_points
from game.core.rng import create_rng
from game.ecs.components import AI, Creature, Health, Inventory, Player
from game.ecs.events import Damaged, Healed
from game.ecs.world import PLAYER_ID
from game.effects.handlers import (
    AREA_EFFECT_HANDLERS,
    CREATURE_EFFECT_HANDLERS,
    POINT_EFFECT_HANDLERS,
)
from game.engine.game import CommandResult
from game.engine.snapshot import create_snapshot, restore_snapshot
from game.mapgen.builders.dungeon_plan import create_dungeon_plan
from game.model import commands
from game.model.blueprint import FixtureSpawn, MonsterSpawn
from game.model.terrain import UNKNOWN_TERRAIN, get_terrain_table
from game.rules.builds import TALENT_LEVELS
from game.rules.entity_factory import spawn_entity
from game.rules.fov import update_player_perception
from game.rules.inventory import remove_from_inventory
from game.rules.occupancy import is_cell_free
from game.rules.passability import get_reachable_mask
from game.rules.stats import get_max_hp
from game.rules.targeting import compute_burst_area
from tests.tools.hero_cache import HERO_DEPTHS, NO_BUILD_STRATEGY

MAX_ENCOUNTER_SIZE = 7
MAX_FIGHT_TURNS = 60
WAVE_INTERVAL_TURNS = 60
HUNGRY_FOOD_TURNS = 100
# The encounter grows until the bot expects plain melee to cost this share of maximum HP.
TARGET_HP_FRACTION = 0.9
STANDARD_KIT = {"potion_of_healing": 2, "wand_of_magic_missile": 1, "ration": 1}
MISSILE_IDS = ("throwing_stone", "shuriken", "javelin", "javelin")  # by talent tier
MISSILE_COUNT = 8
STARTING_FOOD_TURNS = 250
# Costs, in percent of maximum HP.
DEATH_COST = 200  # replaces the cost of the fatal wave
SURVIVOR_COST = 80  # if no monster of an encounter was hurt
CONSUMABLE_COST = 10  # in addition to the HP that it healed
TURN_COST = 0.2  # in a fight
UNEXPLORED_COST = 60  # for a whole floor
FOOD_COST = 0.03  # per turn of nutrition
UNCOUNTED_EFFECT_TYPES = (fx.Burst, fx.Learn, fx.Recharge)  # none is a use of an option
# The hero stays on the floor, and keeps the equipment of the option under test.
EXCLUDED_TACTICS = (retreat_upstairs, resolve_forbidden_descent, descend_stairs, equip_best_item)
TRIAL_STRATEGY = NO_BUILD_STRATEGY._replace(
    tactics=tuple(t for t in NO_BUILD_STRATEGY.tactics if t not in EXCLUDED_TACTICS)
)


class Scenario(NamedTuple):
    monsters: str = "any"  # "any", "melee", "ranged", "undead" or "elite"
    terrain: str = ""  # laid around the hero
    is_dark: bool = False
    has_traps: bool = False
    is_asleep: bool = False
    is_in_doorway: bool = False
    is_exploring: bool = False  # the bot goes on to explore the floor, hungry


SCENARIOS = {
    "crowd": Scenario("melee"),
    "doorway": Scenario("melee", is_in_doorway=True),
    "casters": Scenario("ranged"),
    "elite": Scenario("elite"),
    "undead": Scenario("undead"),
    "water": Scenario(terrain="water"),
    "grass": Scenario(terrain="trampled_grass"),
    "darkness": Scenario(is_dark=True),
    "traps": Scenario(has_traps=True),
    "sleepers": Scenario(is_asleep=True),
    "hunger": Scenario(is_exploring=True),
}


class Trial(NamedTuple):
    snapshot: bytes
    seed: str
    scenario: Scenario
    monster_ids: list[str]


class TrialResult(NamedTuple):
    cost: float
    has_died: bool
    effect_counts: Counter  # effects applied, by the `source_name` of their context


@contextmanager
def observe_effects(callback):
    """Call `callback(context, events)` after each primitive effect that the player causes."""

    def wrap_handler(handler):
        def run_handler(context, effect, target):
            event_count = len(context.world.command_events)
            handler(context, effect, target)
            if context.user == PLAYER_ID and not isinstance(effect, UNCOUNTED_EFFECT_TYPES):
                callback(context, context.world.command_events[event_count:])

        return run_handler

    with ExitStack() as stack:
        for handlers in (
            CREATURE_EFFECT_HANDLERS,
            AREA_EFFECT_HANDLERS,
            POINT_EFFECT_HANDLERS,
        ):
            wrapped_handlers = {key: wrap_handler(value) for key, value in handlers.items()}
            stack.enter_context(patch.dict(handlers, wrapped_handlers))
        yield


def run_commands(game, setup_commands):
    for command in setup_commands:
        result = game.step(command)
        assert result.ok, (command, result.rejection_message, result.input_request)


def _standardize_inventory(game, tier):
    """Keep the hero's weapon, armour and rings, without curses; replace the rest with a kit."""
    inventory = game.world.get_component(PLAYER_ID, Inventory)
    for letter, item in list(inventory.items.items()):
        if letter not in inventory.equipped or not get_item_class(item.id).upgradable:
            remove_from_inventory(game.world, letter)
        elif item.brand and get_content().brand[item.brand].curse:
            inventory.items[letter] = replace(item, brand="", cursed=False)
    kit = STANDARD_KIT | {MISSILE_IDS[tier]: MISSILE_COUNT}
    run_commands(game, [commands.Give(*stack) for stack in kit.items()])


def start_new_floor(hero_snapshot, tier, seed):
    """Return a game with the hero of talent tier `tier` on the next floor, generated by `seed`."""
    game = restore_snapshot(hero_snapshot, {})
    world, game.plan = game.world, create_dungeon_plan(seed)
    world.rng.seed(seed)
    level = max(TALENT_LEVELS[tier], world.get_component(PLAYER_ID, Creature).level)
    _standardize_inventory(game, tier)
    for entity, creature in world.query(Creature):
        if entity != PLAYER_ID and creature.faction == "ally":
            world.delete_entity(entity)
    floor_id = f"D:{HERO_DEPTHS[tier] + 1}"
    run_commands(game, [commands.SetLevel(level), commands.Goto(floor_id), commands.HealFully()])
    return game


def create_trial(hero_snapshot, tier, seed, scenario, build_commands=()):
    """Arrange `scenario` on a new floor, and choose an encounter that is hard for the hero."""
    game, rng = start_new_floor(hero_snapshot, tier, seed), create_rng(seed, "trial")
    world = game.world
    _prepare_trial_site(world, scenario, rng)
    run_commands(game, build_commands)
    snapshot = create_snapshot(game)
    candidate_ids, monster_ids = _list_monster_ids(world, scenario.monsters), []
    while len(monster_ids) < MAX_ENCOUNTER_SIZE and not _is_fight_hard(world):
        monster_ids.append(rng.choice(candidate_ids))
        _spawn_encounter(world, monster_ids[-1:], rng, is_asleep=False, distances=(1, 2))
    return Trial(snapshot, seed, scenario, monster_ids)


def _is_fight_hard(world):
    observation = Observation(world, InventoryView(world))
    return observation.expected_hp_loss >= TARGET_HP_FRACTION * observation.max_hp


def _list_monster_ids(world, kind):
    """Return the monsters of `kind` that suit the floor. Spawning raises them to its level."""
    registry, depth = get_content(), world.floor.depth
    native_ids = world.floor.summon_monster_ids
    if kind == "any":
        return native_ids
    regional_ids = {key for region in registry.region.values() for key in region.monsters}

    def is_candidate(spec):
        is_ranged = any(
            isinstance(effect, fx.Damage) and ability.range > 2
            for ability in spec.abilities
            for effect in ability.effects
        )
        if spec.peaceful or {"aquatic", "pinned", "lurker", "harmless"} & set(spec.flags):
            return False
        if kind == "elite":
            return spec.unique_on and spec.level <= depth + 3
        if kind == "melee":
            return spec.id in native_ids and not is_ranged
        is_kind = is_ranged if kind == "ranged" else "undead" in spec.tags
        return is_kind and spec.id in regional_ids and spec.level <= depth + 2

    specs = sorted(filter(is_candidate, registry.monster.values()), key=lambda spec: -spec.level)
    return [spec.id for spec in specs[:5]] or native_ids


def _prepare_trial_site(world, scenario, rng):
    """Move the hero to the largest standard room, and apply the terrain of `scenario`."""
    floor, table = world.floor, get_terrain_table()
    rooms = [room for room in floor.rooms if room.kind == "standard" and room.doors]
    room = max(rooms, key=lambda room: room.rect.width * room.rect.height)
    centre = room.doors[0] if scenario.is_in_doorway else room.rect.centre
    cells = mask_to_points(get_reachable_mask(world, floor.arrival_position))
    for entity, _ in world.query(AI):
        is_distant = compute_distance(world.get_position(entity), centre) > 6
        if not (is_distant and scenario.is_exploring):
            world.delete_entity(entity)
    start = min(
        (cell for cell in cells if is_cell_free(world, cell)),
        key=lambda cell: compute_distance(cell, centre),
    )
    world.set_position(PLAYER_ID, start)
    if scenario.is_in_doorway:
        floor.terrain[start] = table.code_by_id["open_door"]
    for cell in get_square_area(start, 4).list_points():
        if not floor.get_terrain(cell).plain or cell in world.objects_by_position:
            continue
        if scenario.terrain and rng.random() < 0.75:
            floor.terrain[cell] = table.code_by_id[scenario.terrain]
        if scenario.has_traps and cell != start and rng.random() < 0.12:
            spawn_entity(world, FixtureSpawn(rng.choice(("bear_trap", "land_mine")), cell))
    floor.lit[:] &= not scenario.is_dark
    food = HUNGRY_FOOD_TURNS if scenario.is_exploring else STARTING_FOOD_TURNS
    world.get_component(PLAYER_ID, Player).food = food
    world.set_floor(floor)
    update_player_perception(world)


def _spawn_encounter(world, monster_ids, rng, is_asleep, distances=(3, 5)):
    """Spawn `monster_ids` in the hero's line of fire, within `distances` if there is room."""
    origin, monsters = world.get_position(PLAYER_ID), []
    cells = compute_burst_area(world.floor, origin, 7, world.floor.terrain)
    rng.shuffle(cells)
    cells.sort(key=lambda cell: not distances[0] <= compute_distance(cell, origin) <= distances[1])
    free_cells = (cell for cell in cells if is_cell_free(world, cell))
    for monster_id, cell in zip(monster_ids, free_cells, strict=False):
        monster = spawn_entity(world, MonsterSpawn(monster_id, cell, is_asleep, scaled=True))
        if not is_asleep:
            ai_state = world.get_component(monster, AI)
            ai_state.state, ai_state.goal, ai_state.sees_player = "hunting", origin, True
        monsters.append(monster)
    update_player_perception(world)
    return monsters


def _count_supplies(world):
    """Return the turns of food that the hero has eaten or carries."""
    items = world.get_component(PLAYER_ID, Inventory).items.values()
    carried_food = sum(get_nutrition(item) * item.count for item in items)
    return world.get_component(PLAYER_ID, Player).food + carried_food


def _compute_remaining_hp_share(world, monsters):
    return sum(
        world.get_component(monster, Health).hp / get_max_hp(world, monster)
        for monster in monsters
        if world.is_alive(monster) and world.get_component(monster, Creature).faction == "hostile"
    ) / max(len(monsters), 1)


class TrialRun:
    """One playthrough of a `Trial`. `cost` is in percent of the hero's maximum HP."""

    def __init__(self, trial, apply_option):
        self.trial, self.cost, self.effect_counts = trial, 0.0, Counter()
        self.game = restore_snapshot(trial.snapshot, {})
        self.world = self.game.world
        self.world.floor.floor_below_id = ""
        self.max_hp = get_max_hp(self.world, PLAYER_ID)
        with observe_effects(self._count_effect):
            apply_option(self.game)
        self.bot = Bot(self.world, self._step, TRIAL_STRATEGY)

    def _count_effect(self, context, events):
        self.effect_counts[context.source_name] += 1

    def _step(self, command):
        if isinstance(command, commands.TakeStairs):
            return CommandResult(False)
        items = self.world.get_component(PLAYER_ID, Inventory).items
        item = items[command.letter] if isinstance(command, commands.Use | commands.Throw) else None
        result = self.game.step(command)
        is_consumed = item and get_item_class(item.id).consumed and not get_nutrition(item)
        self.cost += CONSUMABLE_COST * bool(is_consumed and result.ok)
        for event in result.events:
            if isinstance(event, Damaged) and event.entity == PLAYER_ID:
                self.cost += 100 * event.amount / self.max_hp
            elif isinstance(event, Healed) and event.entity == PLAYER_ID and not is_consumed:
                self.cost -= 100 * event.amount / self.max_hp
        return result

    def _play_turns(self, turn_count, is_finished=lambda: False):
        """Play up to `turn_count` decisions, and return the number of turns that passed."""
        run, start_turn = self.world.run, self.world.run.turn
        for _ in range(turn_count):
            if run.outcome != "playing" or is_finished():
                break
            self.bot.take_turn()
        return run.turn - start_turn

    def _play_wave(self, index):
        world, trial = self.world, self.trial
        rng = create_rng(trial.seed, "wave", index)
        monsters = _spawn_encounter(world, trial.monster_ids, rng, trial.scenario.is_asleep)
        fight_turns = self._play_turns(
            MAX_FIGHT_TURNS, lambda: not _compute_remaining_hp_share(world, monsters)
        )
        self.cost += TURN_COST * fight_turns
        self.cost += SURVIVOR_COST * _compute_remaining_hp_share(world, monsters)

    def play_waves(self, wave_count):
        """Fight the encounter `wave_count` times, exploring and then healing between waves."""
        world, initial_food = self.world, _count_supplies(self.world)
        with observe_effects(self._count_effect):
            for index in range(wave_count):
                if index:
                    self._play_turns(WAVE_INTERVAL_TURNS)
                    if world.run.outcome != "playing":
                        break
                    world.get_component(PLAYER_ID, Health).hp = get_max_hp(world, PLAYER_ID)
                earlier_cost = self.cost
                self._play_wave(index)
                if world.run.outcome == "died":
                    self.cost = earlier_cost + DEATH_COST / 2 * (wave_count - index - 1)
            if self.trial.scenario.is_exploring and world.run.outcome == "playing":
                self._play_turns(2 * WAVE_INTERVAL_TURNS)
                walkable_mask = get_terrain_table().walkable.take(world.floor.terrain)
                is_unknown = world.floor.memory[walkable_mask] == UNKNOWN_TERRAIN
                self.cost += UNEXPLORED_COST * float(is_unknown.mean())
                self.cost += FOOD_COST * (initial_food - _count_supplies(world))
        has_died = world.run.outcome == "died"
        return TrialResult(
            round(self.cost + DEATH_COST * has_died, 1), has_died, self.effect_counts
        )
