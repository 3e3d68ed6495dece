"""Announces the choice of subclass."""

from game.content.registry import get_content
from game.ecs.events import FlagSet
from game.ecs.world import World
from game.rules.builds import get_available_subclasses


def announce_subclass_choice(world: World, event: FlagSet) -> None:
    """Log that a subclass may be chosen, if `event.flag` made one available."""
    subclasses = get_content().subclass
    if any(event.flag in subclasses[key].needs for key in get_available_subclasses(world)):
        world.log_message("build.subclass_available")
