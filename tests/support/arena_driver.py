"""A `QuestDriver` that is alone with a boss in its generated arena."""

from functools import cache

from game.content.registry import get_content, get_monster_spec
from game.core.geometry import (
    DIRECTIONS,
    add_points,
    compute_distance,
    get_direction,
    get_square_area,
)
from game.ecs.components import AI, Health, StatusEffects
from game.ecs.events import Damaged
from game.ecs.world import PLAYER_ID
from game.engine.snapshot import create_snapshot, restore_snapshot
from game.model import commands
from game.rules.fov import has_line_of_fire
from game.rules.occupancy import is_cell_free
from game.rules.stats import get_max_hp
from game.rules.status_effects import apply_status
from tests.support.combat_fixture import PLAYER_HP
from tests.support.quest_driver import QuestDriver

DISABLED_UNTIL_TICK = 10**9
LONG_DURATION_TURNS = 3000


def find_boss_floor_id(boss_id):
    """Return the id of the floor whose arena or prefab places `boss_id`."""
    registry = get_content()
    floor_ids = [
        room.always
        for room in registry.room.values()
        if any(step.monster == boss_id for step in room.place)
    ] + [
        level.place
        for level in registry.level.values()
        if any(getattr(step, "monster", None) == boss_id for step in level.legend.values())
    ]
    (floor_id,) = floor_ids
    return floor_id


@cache
def _create_arena_snapshot(boss_id):
    driver = QuestDriver(find_boss_floor_id(boss_id), mortal=True)
    driver.remove_hostiles(boss_id)
    health = driver.world.get_component(PLAYER_ID, Health)
    health.hp = health.base_max_hp = PLAYER_HP
    return create_snapshot(driver.game)


class ArenaDriver(QuestDriver):
    """The boss can use only `abilities`. Player commands go through the keys."""

    def __init__(self, boss_id, *abilities, hp_percent=100):
        self.game = restore_snapshot(_create_arena_snapshot(boss_id), {})
        (self.boss,) = self.find_monsters(boss_id)
        self.spec, self.home = get_monster_spec(boss_id), self.boss_position
        self.damage_taken = 0  # cumulative, because the player's HP regenerates
        self.enable_abilities(*abilities)
        self.set_boss_health(hp_percent)

    @property
    def boss_position(self):
        return self.world.get_position(self.boss)

    @property
    def boss_ai(self):
        return self.world.get_component(self.boss, AI)

    @property
    def boss_statuses(self):
        return self.world.get_component(self.boss, StatusEffects).statuses

    def send_command(self, command):
        result = super().send_command(command)
        self.damage_taken += sum(
            event.amount
            for event in result.events
            if isinstance(event, Damaged) and event.entity == PLAYER_ID
        )
        return result

    def enable_abilities(self, *names):
        """Make the abilities `names` ready, and disable the others."""
        assert set(names) <= {ability.name for ability in self.spec.abilities}
        self.world.get_component(self.boss, StatusEffects).cooldowns = {
            ability.name: DISABLED_UNTIL_TICK
            for ability in self.spec.abilities
            if ability.name not in names
        }

    def set_boss_health(self, percent):
        """Set the boss's HP and the matching phase, without applying any phase effects."""
        health = self.world.get_component(self.boss, Health)
        health.hp = get_max_hp(self.world, self.boss) * percent // 100
        self.boss_ai.phase = sum(percent <= phase.below for phase in self.spec.phases)

    def apply_boss_status(self, status_id):
        apply_status(self.world, self.boss, status_id, LONG_DURATION_TURNS)

    def start_fight(self, player_position, boss_position=None):
        """Place the player and the boss, which is hunting."""
        self.world.set_position(self.boss, boss_position or self.boss_position)
        self.teleport_to(player_position)
        self.boss_ai.state, self.boss_ai.goal = "hunting", player_position

    def list_fixtures(self, fixture_id):
        """Return the positions of `fixture_id`, nearest to the boss's start position first."""
        positions = sorted(self.find_fixture_positions(fixture_id))
        return sorted(positions, key=lambda position: compute_distance(position, self.home))

    def find_cell(self, centre, distance, predicate=lambda cell: True):
        """Return a free, empty cell at `distance` from `centre`, in its line of fire."""
        return next(
            cell
            for cell in get_square_area(centre, distance).list_points()
            if compute_distance(cell, centre) == distance
            and is_cell_free(self.world, cell)
            and cell not in self.world.objects_by_position
            and has_line_of_fire(self.floor, centre, cell)
            and predicate(cell)
        )

    def find_line(self, centre, offsets, predicate=lambda cells: True):
        """Return the free cells at `offsets` steps along some straight line through `centre`."""
        lines = (
            [add_points(centre, (dx * offset, dy * offset)) for offset in offsets]
            for dx, dy in DIRECTIONS
        )
        return next(
            cells
            for cells in lines
            if all(cell == self.boss_position or is_cell_free(self.world, cell) for cell in cells)
            and predicate(cells)
        )

    def step_to(self, cell, **answers):
        """Press the move key towards `cell`."""
        assert self.move_player(get_direction(self.position, cell), **answers).ok

    def use_fixture(self, position, **answers):
        """Teleport beside the fixture at `position`, and move into it."""
        self.teleport_to(self.find_cell(position, 1))
        self.step_to(position, **answers)

    def attack_boss(self):
        self.run_command(commands.Attack(target=self.boss_position, confirmed=True))

    def wait_for_windup(self, max_turns=30):
        """Wait until the boss starts a wind-up, and return it; None after `max_turns`."""
        for _ in range(max_turns):
            if self.boss_ai.windup:
                break
            self.wait_turns()
        return self.boss_ai.windup

    def wait_out_windup(self):
        while self.boss_ai.windup:
            self.wait_turns()

    def has_used_ability(self, name):
        return next(a for a in self.spec.abilities if a.name == name).says in self.log_text
