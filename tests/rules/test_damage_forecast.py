"""Compares the damage forecast with the damage that monsters deal."""

from random import Random

from game.content.registry import get_content
from game.ecs.components import Health
from game.ecs.events import Damaged
from game.ecs.run_state import TICKS_PER_TURN
from game.ecs.world import PLAYER_ID
from game.model import commands
from game.rules.damage_forecast import forecast_damage_by_cell
from game.rules.player_knowledge import get_visible_enemies
from game.rules.progression import restore_player_resources, set_player_level
from tests.support.map_fixture import MapFixture


def iter_damage_and_forecast(monster_id):
    """Yield `(actual_damage, forecast_damage)` for random moves near a monster of `monster_id`."""
    arena, rng = MapFixture(role="knight", bare=False), Random(monster_id)
    world = arena.world
    set_player_level(world, 30)
    arena.spawn_monster(monster_id, rng.choice([(9, 5), (10, 4), (5, 5)]))
    for _ in range(8):
        world.get_component(PLAYER_ID, Health).hp = 150
        arena.get_statuses().clear()
        restore_player_resources(world)
        forecast, visible_threats, start_clock = (
            forecast_damage_by_cell(world),
            get_visible_enemies(world),
            world.run.clock,
        )
        destination, (x, y) = rng.choice(list(forecast)), world.get_position(PLAYER_ID)
        command = (
            commands.Wait()
            if destination == (x, y)
            else commands.Move((destination[0] - x, destination[1] - y))
        )
        damage_events = [e for e in arena.game.step(command).events if isinstance(e, Damaged)]
        if (
            world.get_position(PLAYER_ID) == destination
            and world.run.clock - start_clock == TICKS_PER_TURN
        ):
            yield (
                sum(
                    e.amount
                    for e in damage_events
                    if e.entity == PLAYER_ID and e.source in visible_threats
                ),
                forecast[destination],
            )


def test_forecast_is_a_tight_upper_bound_on_damage():
    hostile_ids = [
        monster_id for monster_id, spec in get_content().monster.items() if not spec.peaceful
    ]
    samples = [
        (monster_id, *pair)
        for monster_id in hostile_ids
        for pair in iter_damage_and_forecast(monster_id)
    ]
    assert not [
        (monster_id, actual_damage, forecast_damage)
        for monster_id, actual_damage, forecast_damage in samples
        if actual_damage > forecast_damage
    ]
    assert any(
        0 < actual_damage == forecast_damage for _, actual_damage, forecast_damage in samples
    )
