"""Per-turn update of fire, gas and web fields."""

from game.content.registry import get_content
from game.core.rng import roll_chance
from game.ecs.world import World
from game.effects.context import EffectContext
from game.effects.dispatch import apply_effects
from game.rules.fields import advance_fields
from game.systems.base import TurnProcessor


class FieldProcessor(TurnProcessor):
    """Applies each field's effects to the creatures in it, then spreads and decays the fields."""

    def process_turn(self, world: World) -> None:
        floor = world.floor
        for field_id, strength in list(floor.fields.items()):
            spec = get_content().field[field_id]
            for position in sorted(filter(strength.item, world.creature_by_position)):
                apply_effects(
                    EffectContext(world, None, position, floor.depth, spec.name), spec.effects
                )
                if spec.snaps and roll_chance(world.rng, spec.snaps):
                    strength[position] = 0
        advance_fields(world)
