"""Actions whose command depends on the player's position."""

from functools import partial

from game.actions.dig_down import can_dig_down
from game.autoplay.explore import get_just_visited_landmark, open_adjacent_landmark
from game.autoplay.travel import travel_to_stairs
from game.core.geometry import Point, compute_distance, get_direction
from game.ecs.world import PLAYER_ID, World
from game.model.commands import Attack, Move, PickUp, TakeStairs, Wait
from game.model.terrain import get_terrain_table
from game.rules.fov import is_line_clear
from game.rules.player_knowledge import get_visible_enemies, is_usable_sighting
from game.rules.stats import get_stats
from game.ui.screens.game_controller import GameController
from game.ui.widgets.menu import Menu, MenuEntry


def pick_up_or_interact(controller: GameController) -> None:
    if position := get_just_visited_landmark(controller.auto_runner):
        controller.start_auto_action(open_adjacent_landmark(controller.auto_runner, position))
    else:
        controller.send_command(PickUp())


def use_or_travel_to_stairs(controller: GameController, direction: str) -> None:
    floor, position = controller.world.floor, controller.world.get_position(PLAYER_ID)
    stair = floor.get_remembered_terrain(position).stair
    if stair == direction or (stair == "portal" and position in floor.exits):
        controller.send_command(TakeStairs())
    elif direction == "down" and can_dig_down(controller.world):
        _dig_down_or_travel(controller)
    else:
        controller.start_auto_action(travel_to_stairs(controller.auto_runner, direction))


def _dig_down_or_travel(controller: GameController) -> None:
    """Dig through the floor; if stairs down are known, first ask which way to take."""
    floor, dig_down = controller.world.floor, partial(controller.send_command, TakeStairs())
    if not any(floor.get_remembered_terrain(cell).stair == "down" for cell in floor.exits):
        dig_down()
        return
    travel = partial(controller.start_auto_action, travel_to_stairs(controller.auto_runner, "down"))
    entries = [
        MenuEntry("Walk to the stairs", travel, controller.keymap.get_primary_key("descend")),
        MenuEntry("Dig through the floor", dig_down, "d"),
    ]
    controller.stack.push(Menu("Go down how?", entries))


def handle_map_click(controller: GameController, position: Point) -> None:
    floor, player_position = controller.world.floor, controller.world.get_position(PLAYER_ID)
    if _is_enemy_within_reach(controller.world, position):
        controller.send_command(Attack(target=position))
    elif compute_distance(player_position, position) > 1:
        controller.travel_to_cell(position)
    elif position != player_position:
        controller.send_command(Move(get_direction(player_position, position)))
    elif any(map(is_usable_sighting, floor.remembered_entities.get(position, ()))):
        controller.send_command(PickUp())
    else:
        controller.send_command(
            TakeStairs() if floor.get_remembered_terrain(position).stair else Wait()
        )


def _is_enemy_within_reach(world: World, position: Point) -> bool:
    """Return whether a visible enemy at `position` can be struck without being adjacent."""
    player_position = world.get_position(PLAYER_ID)
    return (
        1 < compute_distance(player_position, position) <= get_stats(world, PLAYER_ID).reach
        and world.creature_by_position.get(position) in get_visible_enemies(world)
        and is_line_clear(
            world.floor, ~get_terrain_table().blocks_projectiles, player_position, position
        )
    )
