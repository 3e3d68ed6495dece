"""The toolbar and the quickslot buttons, in views that have sprites."""

from collections.abc import Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from game.core.grammar import to_sentence_case
from game.ecs.world import World
from game.rules.abilities import get_ability_id
from game.ui.core.colours import DisplaySettings
from game.ui.core.frame import Area, Button, Frame
from game.ui.core.icons import IconSprite, draw_icon
from game.ui.core.keymap import QUICKSLOT_ACTIONS, Keymap, get_action_description
from game.ui.hud.quickslots import Quickslots, Shortcut, create_spell_shortcut
from game.ui.hud.toolbar_handlers import ToolbarHandlers
from game.ui.widgets.text import KEY_COLOUR, PANEL_COLOUR, Text

TOOLBAR_ACTIONS = ("explore", "fight", "rest", "search", "ability", "inventory", "menu")
LARGE_TOOLBAR_HEIGHT = 3
_ICON_BY_ACTION = {
    action: IconSprite(f"button/{action}", "white", False, "?") for action in TOOLBAR_ACTIONS
}
_EMPTY_SLOT_ICON = IconSprite("button/empty", "dark", False, "+")


class _Tool(NamedTuple):
    action: str
    icon: IconSprite
    shortcut: Shortcut | None = None


class _ToolFace(NamedTuple):
    """Everything that affects the cells of a button."""

    icon: IconSprite
    key_label: str
    badge: str = ""
    is_ready: bool = True


def draw_toolbar(
    frame: Frame,
    area: Area,
    world: World,
    keymap: Keymap,
    quickslots: Quickslots,
    handlers: ToolbarHandlers | None,
) -> None:
    """Draw the buttons centred in `area`: large if it has `LARGE_TOOLBAR_HEIGHT` rows.

    Quickslots that do not fit are omitted. Without `handlers` the buttons are inert.
    """
    ability = create_spell_shortcut(world, get_ability_id(world))
    tools = [
        _Tool(action, icon, ability if action == "ability" else None)
        for action, icon in _ICON_BY_ACTION.items()
    ]
    tools += [
        _Tool(action, shortcut.icon if shortcut else _EMPTY_SLOT_ICON, shortcut)
        for action, shortcut in zip(QUICKSLOT_ACTIONS, quickslots.resolve_slots(world), strict=True)
    ]
    width = 6 if area.width > 6 * len(tools) else 5
    tools = tools[: (area.width - 1) // width]
    left = area.x + (area.width - width * len(tools) - 1) // 2
    frame.panels.append(Area(left, area.y, width * len(tools) + 1, area.height))
    frame.buttons.append(Button(frame.panels[-1]))
    faces = tuple(
        _ToolFace(icon, keymap[action], shortcut.badge, shortcut.is_ready)
        if shortcut
        else _ToolFace(icon, keymap[action])
        for action, icon, shortcut in tools
    )
    for x, group in _render_groups(faces, width, area.height, frame.display_settings):
        frame.draw_frame(left + x, area.y, group)
    if handlers is None:
        return
    for index, tool in enumerate(tools):
        slot_index = index - len(TOOLBAR_ACTIONS)
        tool_area = Area(left + index * width + (slot_index >= 0), area.y, width, area.height)
        frame.buttons.append(
            Button(
                tool_area,
                partial(handlers.run_action, tool.action),
                partial(_describe_tool, tool, keymap[tool.action]),
                partial(handlers.configure_quickslot, slot_index) if slot_index >= 0 else None,
            )
        )


@lru_cache(maxsize=8)
def _render_groups(
    faces: tuple[_ToolFace, ...], width: int, height: int, display_settings: DisplaySettings
) -> list[tuple[int, Frame]]:
    """Return the column and the cells of the actions, and of the quickslots one column apart."""
    groups = []
    for start, end in ((0, len(TOOLBAR_ACTIONS)), (len(TOOLBAR_ACTIONS), len(faces))):
        group = Frame(width * len(faces[start:end]), height, display_settings)
        for index, face in enumerate(faces[start:end]):
            background = "slot" if (start + index) % 2 else PANEL_COLOUR
            _draw_tool(group, Area(index * width, 0, width, height), face, background)
        groups.append((start * width + bool(start), group))
    return groups


def _draw_tool(frame: Frame, area: Area, face: _ToolFace, background: str) -> None:
    x, y, width, height = area
    icon, key_label, badge, is_ready = face
    icon = icon._replace(dimmed=not is_ready)
    frame.fill_area(area, background=background)
    if height < LARGE_TOOLBAR_HEIGHT:
        draw_icon(frame, x, y, icon, background)
        frame.draw_text(x + 2, y, key_label, KEY_COLOUR, background, width=width - 2)
        return
    draw_icon(frame, x + (width - 4) // 2, y, icon, background, scale=2)
    end_x = frame.draw_text(
        x + max(width - len(key_label) - len(badge) - bool(badge), 0) // 2,
        y + 2,
        key_label,
        KEY_COLOUR,
        background,
        width=width,
    )
    badge_x = min(end_x + 1, x + width - len(badge))
    frame.draw_text(badge_x, y + 2, badge, "white" if is_ready else "red", background)


def _describe_tool(tool: _Tool, key_label: str) -> Sequence[Text]:
    is_slot = tool.action in QUICKSLOT_ACTIONS
    if tool.shortcut:
        title, details = tool.shortcut.get_name(), tool.shortcut.describe()[:2]
    elif is_slot:
        title, details = "empty quickslot", ["Click to fill it."]
    else:
        title, details = get_action_description(tool.action), []
    return [
        [(to_sentence_case(title), "white"), (f" ({key_label})", KEY_COLOUR)],
        *details,
        *[[("Right-click to change it.", "dark")]] * bool(is_slot and tool.shortcut),
    ]
