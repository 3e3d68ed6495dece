"""The game clock and the order of the ECS processors."""

import esper

from game.ecs.components import NextTurn
from game.ecs.run_state import TICKS_PER_TURN
from game.ecs.world import PLAYER_ID, World
from game.systems.base import is_simulation_active
from game.systems.boss_recovery import BossRecoveryProcessor
from game.systems.fields import FieldProcessor
from game.systems.hunger import HungerProcessor
from game.systems.mechanisms import MechanismProcessor
from game.systems.monster_ai import MonsterTurnProcessor
from game.systems.regeneration import RegenerationProcessor
from game.systems.resources import ResourceProcessor
from game.systems.status import CrowdingProcessor, StatusProcessor
from game.systems.traps import TrapProcessor

# One turn, in execution order.
PROCESSORS = (
    MonsterTurnProcessor(),
    StatusProcessor(),
    TrapProcessor(),
    MechanismProcessor(),
    FieldProcessor(),
    RegenerationProcessor(),
    ResourceProcessor(),
    HungerProcessor(),
    CrowdingProcessor(),
    BossRecoveryProcessor(),
)


def register_processors(world: World) -> None:
    """Add `PROCESSORS` to the esper world of `world`, in execution order."""
    world.activate_world()
    for index, processor in enumerate(PROCESSORS):
        esper.add_processor(processor, priority=-index)


def advance_clock(world: World, ticks: int) -> None:
    """Run the processors for `ticks` clock ticks, or until the run ends or the player leaves the
    floor.
    """
    run, next_turn = world.run, world.get_component(PLAYER_ID, NextTurn)
    next_turn.ready_tick = run.clock + ticks
    while run.clock < next_turn.ready_tick and is_simulation_active(world):
        run.clock = min(next_turn.ready_tick, run.next_turn_tick)
        esper.process(world)
        if run.clock == run.next_turn_tick:
            run.next_turn_tick += TICKS_PER_TURN
