"""The `SecretDoor` entities of the current floor."""

from game.core.masks import Mask, mask_to_points
from game.ecs.components import SecretDoor
from game.ecs.world import World
from game.model.terrain import get_terrain_table


def create_secret_doors(world: World) -> None:
    """Create a `SecretDoor` entity for each cell that a search would change, if it has none."""
    is_searchable = get_terrain_table().searchable.take(world.floor.terrain)
    for position in mask_to_points(is_searchable & ~get_hidden_door_mask(world)):
        world.create_entity(SecretDoor(position))


def get_hidden_door_mask(world: World) -> Mask:
    """Return an [x, y] mask of the secret doors that have not been found."""
    doors = world.get_components(SecretDoor)
    return world.floor.create_mask(door.point for _, (door,) in doors if not door.is_found)
