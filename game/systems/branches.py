"""Side branches: the status that each imposes, and the portal out of a cleared one."""

from game.content.registry import get_content
from game.core.floor_id import RETURN_PORTAL
from game.ecs.components import StatusEffects
from game.ecs.events import FlagSet, FloorEntered
from game.ecs.world import PLAYER_ID, World
from game.mapgen.core.floor_ids import get_regions_by_floor, get_relative_floor_id
from game.model.floor import FloorExit
from game.model.terrain import get_terrain_table
from game.rules.branch_rules import find_floor_rule
from game.rules.environment import set_terrain
from game.rules.open_paths import iter_connected_cells
from game.rules.quest_flags import has_flag
from game.rules.status_effects import set_conditional_status


def apply_floor_rule(world: World, event: FloorEntered) -> None:
    """Give the player the rule of the entered floor's region, and remove every other rule."""
    rule = find_floor_rule(event.floor_id)
    is_new = (
        rule is not None and rule.id not in world.get_component(PLAYER_ID, StatusEffects).statuses
    )
    for region in get_content().region.values():
        if region.rule:
            set_conditional_status(world, region.rule, rule is not None and rule.id == region.rule)
    if rule and is_new:
        world.log_message("branch.rule", region=world.floor.title, rule=rule.text)


def open_exit_portal(world: World, event: FlagSet | FloorEntered) -> None:
    """On a branch's last floor, once its rune is taken, open a portal to the branch's entrance."""
    floor = world.floor
    region = get_regions_by_floor().get(floor.floor_id)
    if (
        not (region and region.rune and region.entrance)
        or get_relative_floor_id(floor.floor_id, 1)
        or not has_flag(world, f"took:{region.rune}")
        or any(floor_exit.destination == RETURN_PORTAL for floor_exit in floor.exits.values())
    ):
        return
    for position in iter_connected_cells(floor, world.get_position(PLAYER_ID)):
        terrain = floor.get_terrain(position)
        is_ground = not (terrain.solid or terrain.hazard or terrain.stair)
        if is_ground and position not in world.objects_by_position:
            code = get_terrain_table().code_by_id["portal"]
            set_terrain(world, floor.create_mask([position]), code)
            floor.exits[position] = FloorExit(RETURN_PORTAL)
            world.log_message("branch.portal_opened", region=region.name)
            return
