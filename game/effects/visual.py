"""Records the missiles and blasts that the player sees."""

from game.ecs.events import VisualEffect
from game.ecs.world import World
from game.rules.player_knowledge import is_cell_visible


def show_visual_effect(world: World, visual_effect: VisualEffect) -> None:
    """Record `visual_effect` for display, restricted to its visible cells."""
    if visible_cells := tuple(
        position for position in visual_effect.cells if is_cell_visible(world, position)
    ):
        world.command_events.append(
            VisualEffect(visual_effect.kind, visible_cells, visual_effect.colour)
        )
