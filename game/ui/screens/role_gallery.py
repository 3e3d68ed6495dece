"""The role menu as a row of large portraits, in views that have sprites."""

from collections.abc import Sequence

from game.content.registry import get_content
from game.content.schemas.creatures import RoleSpec
from game.core.grammar import to_sentence_case
from game.ui.core.frame import Area, Frame
from game.ui.core.icons import IconSprite, draw_icon
from game.ui.core.input import Key, Mouse
from game.ui.widgets.buttons import create_key_button
from game.ui.widgets.menu import Menu, MenuEntry
from game.ui.widgets.text import KEY_COLOUR, PANEL_COLOUR, draw_line, draw_panel, to_plain_text

_PORTRAIT_SCALE = 4
_CARD_WIDTH, _CARD_HEIGHT = 10, _PORTRAIT_SCALE + 1
_MAX_CARD_COUNT = 7  # more roles scroll
_WIDTH = _CARD_WIDTH * _MAX_CARD_COUNT + 4
_HEADING_HEIGHT, _DETAIL_HEIGHT = 3, 10
_HEIGHT = _CARD_HEIGHT + _HEADING_HEIGHT + _DETAIL_HEIGHT + 1


class RoleGallery(Menu):
    """`entries` has one entry for each of `roles`, then one for options.

    Without sprites or room it is drawn as a list.
    """

    def __init__(self, title: str, entries: Sequence[MenuEntry], roles: Sequence[RoleSpec]) -> None:
        super().__init__(title, entries, keep_open=True, detail_rows=_DETAIL_HEIGHT)
        self._roles, self._first_index = roles, 0
        self._area_by_index: dict[int, Area] = {}  # empty while drawn as a list

    def draw(self, frame: Frame) -> None:
        self._area_by_index = {}
        if not frame.capabilities.sprites or frame.width < _WIDTH + 4 or frame.height < _HEIGHT + 2:
            super().draw(frame)
            return
        x, y, width, _ = draw_panel(frame, _WIDTH, _HEIGHT, self.title, self.footer)
        role_index = min(self.selected_index, len(self._roles) - 1)
        lowest_first_index = max(role_index - _MAX_CARD_COUNT + 1, self._first_index)
        self._first_index = min(lowest_first_index, role_index)
        indexes = range(len(self._roles))[self._first_index :][:_MAX_CARD_COUNT]
        name_widths = [max(len(self._roles[index].name), _CARD_WIDTH) for index in indexes]
        card_widths = name_widths if sum(name_widths) <= width - 2 else [_CARD_WIDTH] * len(indexes)
        left = x + (width - sum(card_widths)) // 2
        for index, card_width in zip(indexes, card_widths, strict=True):
            self._draw_card(frame, Area(left, y, card_width, _CARD_HEIGHT), index)
            left += card_width
        for is_hidden, arrow_x, arrow in (
            (indexes[0], x, "◄"),
            (len(self._roles) - 1 - indexes[-1], x + width - 1, "►"),
        ):
            if is_hidden:
                key_name = "left" if arrow_x == x else "right"
                line = [(create_key_button(arrow, key_name), KEY_COLOUR)]
                draw_line(frame, arrow_x, y + 2, line, 1, PANEL_COLOUR)
        self._draw_options_entry(frame, Area(x, y + _CARD_HEIGHT, width, 1))
        y += _CARD_HEIGHT + 1
        if role_index == self.selected_index:
            _draw_heading(frame, Area(x, y, width, 2), self._roles[role_index])
        self.draw_detail(frame, Area(x, y + 2, width, _DETAIL_HEIGHT + 1))

    def handle_key(self, key: Key) -> None:
        aliases = {"left": "up", "right": "down"} if self._area_by_index else {}
        super().handle_key(Key(aliases.get(key.name, key.name)))

    def find_entry_index(self, mouse: Mouse) -> int | None:
        if not self._area_by_index:
            return super().find_entry_index(mouse)
        areas = self._area_by_index.items()
        return next((index for index, area in areas if area.contains_point(mouse.x, mouse.y)), None)

    def _draw_options_entry(self, frame: Frame, area: Area) -> None:
        index = len(self._roles)
        entry, is_selected = self.entries[index], index == self.selected_index
        self._area_by_index[index] = area
        line = [(f" {entry.key} ", KEY_COLOUR), (to_plain_text(entry.label), "grey")]
        draw_line(
            frame, area.x, area.y, line, area.width, "selected" if is_selected else PANEL_COLOUR
        )
        if is_selected:
            frame.cursor = area.x, area.y

    def _draw_card(self, frame: Frame, area: Area, index: int) -> None:
        role, is_selected = self._roles[index], index == self.selected_index
        background = "selected" if is_selected else "slot" if index % 2 else "dark_slot"
        self._area_by_index[index] = area
        frame.fill_area(area, background=background)
        icon = IconSprite(f"role/{role.id}", role.colour, False, "@")
        draw_icon(
            frame,
            area.x + area.width // 2 - _PORTRAIT_SCALE,
            area.y,
            icon,
            background,
            _PORTRAIT_SCALE,
        )
        frame.draw_text(area.x, area.y, self.entries[index].key, KEY_COLOUR, background)
        name = to_sentence_case(role.name)
        label = name if len(name) <= area.width else f"{name[: area.width - 1]}…"
        name_y = area.y + _PORTRAIT_SCALE
        frame.draw_text(area.x, name_y, label.center(area.width), role.colour, background)
        if is_selected:
            frame.cursor = area.x, name_y


def _draw_heading(frame: Frame, area: Area, role: RoleSpec) -> None:
    """Draw the name of `role`, and the icons of its ability, spells and fixed starting items."""
    content, name = get_content(), to_sentence_case(role.name)
    frame.draw_text(area.x, area.y + 1, name, role.colour, PANEL_COLOUR, bold=True)
    items = [content.item[roll.item] for roll in role.kit if isinstance(roll.item, str)]
    icons = [
        *(IconSprite(f"spell/{id_}", "white", False, "*") for id_ in (role.ability, *role.spells)),
        *(IconSprite(f"item/{item.id}", item.colour, False, "?") for item in items),
    ][: (area.width - len(name)) // 5]
    for index, icon in enumerate(icons):
        x = area.x + area.width - 5 * (len(icons) - index) + 1
        draw_icon(frame, x, area.y, icon, PANEL_COLOUR, scale=2)
