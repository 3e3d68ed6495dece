"""The inventory as a grid of icons beside the equipment slots."""

from collections.abc import Sequence

from game.ecs.components import Inventory
from game.ecs.world import PLAYER_ID, World
from game.rules.item_stats import SLOT_CAPACITIES, get_current_charges, get_item_slot
from game.ui.core.frame import Area, Frame
from game.ui.core.icons import draw_icon
from game.ui.core.input import Key, Mouse
from game.ui.hud.item_comparison import format_item_tooltip
from game.ui.hud.item_icons import get_item_icon
from game.ui.widgets.menu import Menu, MenuEntry
from game.ui.widgets.text import KEY_COLOUR, PANEL_COLOUR, draw_panel

CELL_WIDTH, CELL_HEIGHT = 7, 2
EQUIPMENT_COLUMN_COUNT, PACK_COLUMN_COUNT = 2, 8
_PANEL_WIDTH = (EQUIPMENT_COLUMN_COUNT + PACK_COLUMN_COUNT) * CELL_WIDTH + 2
_MIN_DETAIL_HEIGHT, _MAX_DETAIL_HEIGHT = 5, 10
_ARROW_STEPS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}


class InventoryGrid(Menu):
    """`entries` are keyed by inventory letter. Without sprites or room it is drawn as a list."""

    def __init__(self, title: str, entries: Sequence[MenuEntry], world: World) -> None:
        super().__init__(title, entries)
        self._world, self._inventory = world, world.get_component(PLAYER_ID, Inventory)
        self._area_by_index: dict[int, Area] = {}  # empty while drawn as a list

    def draw(self, frame: Frame) -> None:
        equipment = self._list_equipment_slots()
        equipped_indexes = [index for _, index in equipment]
        pack = [i for i, e in enumerate(self.entries) if e.key and i not in equipped_indexes]
        row_count = max(
            -(-len(pack) // PACK_COLUMN_COUNT), -(-len(equipment) // EQUIPMENT_COLUMN_COUNT)
        )
        grid_height = 1 + row_count * CELL_HEIGHT
        self._area_by_index = {}
        if not (
            frame.capabilities.sprites
            and self._inventory.items
            and frame.width >= _PANEL_WIDTH + 4
            and frame.height >= grid_height + _MIN_DETAIL_HEIGHT + 2
        ):
            super().draw(frame)
            return
        x, y, width, height = draw_panel(
            frame, _PANEL_WIDTH, grid_height + _MAX_DETAIL_HEIGHT, self.title, self.footer
        )
        pack_x = x + width - PACK_COLUMN_COUNT * CELL_WIDTH
        pack_cells = [("", index) for index in pack]
        pack_cells += [("", -1)] * (row_count * PACK_COLUMN_COUNT - len(pack))
        for heading, left, column_count, cells in (
            ("Equipment", x, EQUIPMENT_COLUMN_COUNT, equipment),
            ("Pack", pack_x, PACK_COLUMN_COUNT, pack_cells),
        ):
            frame.draw_text(left, y, heading, "cyan", PANEL_COLOUR)
            for number, (slot_name, index) in enumerate(cells):
                row, column = divmod(number, column_count)
                area = Area(
                    left + column * CELL_WIDTH, y + 1 + row * CELL_HEIGHT, CELL_WIDTH, CELL_HEIGHT
                )
                self._draw_cell(frame, area, index, slot_name, (row + column) % 2 == 0)
        item = self._inventory.items[self.entries[self.selected_index].key]
        self.draw_paragraphs(
            frame,
            Area(x, y + grid_height, width, height - grid_height),
            format_item_tooltip(self._world, item),
        )

    def handle_key(self, key: Key) -> None:
        if not self._area_by_index or key.name not in _ARROW_STEPS:
            super().handle_key(key)
            return
        (dx, dy), origin = _ARROW_STEPS[key.name], self._area_by_index[self.selected_index]
        # The nearest cell in that direction, preferring the same row or column.
        candidates = [
            (abs((area.x - origin.x) * dy + (area.y - origin.y) * dx), distance, index)
            for index, area in self._area_by_index.items()
            if (distance := (area.x - origin.x) * dx + (area.y - origin.y) * dy) > 0
        ]
        if candidates:
            self.selected_index = min(candidates)[2]

    def find_entry_index(self, mouse: Mouse) -> int | None:
        if not self._area_by_index:
            return super().find_entry_index(mouse)
        areas = self._area_by_index.items()
        return next((index for index, area in areas if area.contains_point(mouse.x, mouse.y)), None)

    def _list_equipment_slots(self) -> list[tuple[str, int]]:
        """Return `(slot name, entry index)` for each equipment slot; the index is -1 if empty."""
        slots = []
        for slot, capacity in SLOT_CAPACITIES.items():
            indexes = [
                index
                for index, entry in enumerate(self.entries)
                if entry.key in self._inventory.equipped
                and get_item_slot(self._inventory.items[entry.key]) == slot
            ]
            empty_count = capacity - len(indexes)
            if capacity > EQUIPMENT_COLUMN_COUNT:  # one empty cell stands for the rest
                empty_count = min(empty_count, 1)
            slots += [(str(slot), index) for index in indexes + [-1] * empty_count]
        return slots

    def _draw_cell(
        self, frame: Frame, area: Area, index: int, slot_name: str, is_light: bool
    ) -> None:
        is_selected = index == self.selected_index
        background = "selected" if is_selected else "slot" if is_light else "dark_slot"
        frame.fill_area(area, background=background)
        if index < 0:
            frame.draw_text(area.x, area.y, slot_name, "dark", background)
            return
        self._area_by_index[index] = area
        letter = self.entries[index].key
        item = self._inventory.items[letter]
        draw_icon(frame, area.x, area.y, get_item_icon(self._world, item), background, scale=2)
        frame.draw_text(area.x + 4, area.y, letter, KEY_COLOUR, background)
        if not item.known:
            badge, colour = "?", "grey"
        elif item.spec.charges:
            badge, colour = str(get_current_charges(item)), "cyan"
        elif item.count > 1:
            badge, colour = str(item.count), "white"
        else:
            badge, colour = f"{item.level:+}" * bool(item.level), "lime"
        frame.draw_text(area.x + 4, area.y + 1, badge, colour, background, width=3)
        if item.known and item.cursed:
            frame.draw_text(area.x + 5, area.y, "†", "red", background)
        if is_selected:
            frame.cursor = area.x + 4, area.y
