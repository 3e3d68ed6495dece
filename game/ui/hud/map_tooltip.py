"""The description of the map cell under the pointer."""

from collections.abc import Sequence

from game.core.geometry import Point
from game.ecs.world import World
from game.ui.core.frame import Area, Frame
from game.ui.hud.cell_description import get_visible_monster_at
from game.ui.hud.item_comparison import format_item_comparison
from game.ui.widgets.text import Line, draw_row
from game.ui.widgets.tooltip import draw_tooltip


def draw_map_tooltip(
    frame: Frame, cell_area: Area | None, world: World, position: Point, summary: Sequence[Line]
) -> None:
    """Draw the `summary` of a monster or object at `position` beside `cell_area`.

    Without `cell_area`, draw a monster's summary over the rows above the status row.
    """
    has_monster = get_visible_monster_at(world, position) is not None
    sightings = world.floor.remembered_entities.get(position, ())
    if cell_area is None:
        for y, line in enumerate(summary if has_monster else (), frame.height - 3):
            draw_row(frame, y, line)
    elif (has_monster or sightings) and cell_area.overlaps_area(frame.area):
        item = None if has_monster else sightings[-1].item
        comparison = format_item_comparison(world, item) if item else []
        draw_tooltip(frame, cell_area, [*summary[:1], *comparison, *summary[1:]])
