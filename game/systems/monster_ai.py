"""The monster turn processor, and interruption of telegraphed abilities."""

import esper

from game import ai
from game.ecs.components import AI, Creature, Health, NextTurn, Position
from game.ecs.events import Damaged, Moved
from game.ecs.world import PLAYER_ID, World
from game.rules.naming import log_creature_message
from game.systems.base import dispatch_pending_events, is_simulation_active


def interrupt_windup(world: World, event: Moved) -> None:
    """Cancel the wind-up of a moved monster, so that it cannot hit cells that were not
    telegraphed.
    """
    ai_state = world.try_component(event.entity, AI)
    if ai_state and ai_state.windup:
        ai_state.windup = None
        log_creature_message(world, event.entity, "creature.ability_interrupted")


def interrupt_windup_on_damage(world: World, event: Damaged) -> None:
    """Cancel the wind-up of a monster whose HP has fallen to `Windup.interrupt_hp`."""
    ai_state = world.try_component(event.entity, AI)
    windup = ai_state and ai_state.windup
    if ai_state and windup and world.get_component(event.entity, Health).hp <= windup.interrupt_hp:
        ai_state.windup = None
        log_creature_message(world, event.entity, "creature.ability_interrupted")


class MonsterTurnProcessor(esper.Processor):
    """Runs each monster, in entity id order, until its `ready_tick` reaches the clock."""

    def process(self, world: World) -> None:
        clock, creatures, is_exposed = (
            world.run.clock,
            world.query(Creature),
            world.exposed_mask.item,
        )
        allies = [e for e, creature in creatures if creature.faction == "ally" and e != PLAYER_ID]
        hostiles = (
            [e for e, creature in creatures if creature.faction == "hostile"] if allies else []
        )
        actors = world.get_components(AI, NextTurn, Position)
        for entity, (ai_state, next_turn, position) in actors:
            if ai_state.state == "asleep" and not is_exposed(position.point):
                next_turn.ready_tick = clock
            while (
                next_turn.ready_tick < clock
                and is_simulation_active(world)
                and world.is_alive(entity)
            ):
                opponents = hostiles if entity in allies else allies
                next_turn.ready_tick += ai.behaviour.take_monster_turn(world, entity, opponents)
                if world.event_queue:
                    dispatch_pending_events(world)
