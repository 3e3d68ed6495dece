"""Overlay of the worst-case damage that visible monsters can deal next turn."""

from game.core.geometry import Point, add_points, get_neighbours
from game.ecs.components import Health
from game.ecs.world import PLAYER_ID, World
from game.ui.core.frame import Area, Frame
from game.ui.widgets.text import PANEL_COLOUR


def _get_damage_colour(damage: int, hp: int) -> str:
    return "red" if damage >= hp else "yellow" if damage else "green"


def format_danger_labels(
    world: World, damage_by_cell: dict[Point, int], is_wide: bool
) -> dict[Point, tuple[str, str]]:
    """Return a `(text, colour)` map label for each adjacent cell of `damage_by_cell`.

    `!` means lethal; `+` means too many digits for the cell, which holds two if `is_wide`.
    """
    hp, max_label_value = world.get_component(PLAYER_ID, Health).hp, 99 if is_wide else 9
    return {
        position: (
            "!" if damage >= hp else "+" if damage > max_label_value else str(damage),
            _get_damage_colour(damage, hp),
        )
        for position, damage in damage_by_cell.items()
        if position != world.get_position(PLAYER_ID)
    }


def draw_danger_panel(
    frame: Frame, bounds: Area, world: World, damage_by_cell: dict[Point, int]
) -> None:
    """Draw `damage_by_cell` as a 3x3 grid in the top corner of `bounds` opposite the cursor."""
    width, player_position, hp = (
        17,
        world.get_position(PLAYER_ID),
        world.get_component(PLAYER_ID, Health).hp,
    )
    align_left = frame.cursor is not None and frame.cursor[0] > bounds.x + bounds.width // 2
    x = bounds.x if align_left else bounds.x + bounds.width - width
    if bounds.height < 5:
        return
    frame.draw_box(Area(x, bounds.y, width, 5), "Worst case", background=PANEL_COLOUR)
    for dx, dy in ((0, 0), *get_neighbours((0, 0))):
        damage = damage_by_cell.get(add_points(player_position, (dx, dy)))
        text = "-" if damage is None else f"{damage}{'!' * (damage >= hp)}"
        colour = "dark" if damage is None else _get_damage_colour(damage, hp)
        text = f"[{text}]" if dx == dy == 0 else text
        frame.draw_text(x + 6 + 5 * dx, bounds.y + 2 + dy, text.center(5), colour, PANEL_COLOUR)
