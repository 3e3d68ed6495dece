"""Fixtures that appear when a run flag is set, such as the reward for a boss."""

from game.content.registry import get_content
from game.ecs.events import FlagSet
from game.ecs.world import PLAYER_ID, World
from game.model.blueprint import FixtureSpawn
from game.rules.entity_factory import spawn_entity
from game.rules.occupancy import is_cell_free
from game.rules.open_paths import iter_connected_cells


def spawn_flag_fixtures(world: World, event: FlagSet) -> None:
    """Create each fixture whose `appears_on` is `event.flag`, on a free cell near the player."""
    for spec in get_content().fixture.values():
        if spec.appears_on != event.flag:
            continue
        origin = world.get_position(PLAYER_ID)
        free_cells = (
            position
            for position in iter_connected_cells(world.floor, origin)
            if is_cell_free(world, position) and position not in world.objects_by_position
            if not world.floor.get_terrain(position).stair
        )
        spawn_entity(world, FixtureSpawn(spec.id, next(free_cells, origin)))
        world.log_message("gear.reward_appeared", fixture=spec.name)
