"""The whole known floor on one screen."""

from game.core.geometry import Point
from game.core.grammar import to_sentence_case
from game.ui.core.frame import Area, Frame, measure_text_width
from game.ui.core.input import Key, Mouse
from game.ui.core.screen import Screen
from game.ui.render.overview import draw_overview
from game.ui.render.render_state_builder import build_render_state
from game.ui.screens.context_actions import handle_map_click
from game.ui.screens.game_controller import GameController
from game.ui.widgets.text import draw_line, format_key_hints, to_plain_text


class OverviewScreen(Screen):
    """Any key closes it, and a click acts as a click on the map."""

    is_opaque = True

    def __init__(self, controller: GameController) -> None:
        self._controller = controller
        self._position_by_cell: dict[Point, Point] = {}

    def draw(self, frame: Frame) -> None:
        floor, y = self._controller.world.floor, frame.height - 1
        self._position_by_cell = draw_overview(
            frame, Area(0, 0, frame.width, y), build_render_state(self._controller.world)
        )
        key_hints = format_key_hints(("Esc", "close"))
        x = frame.width - measure_text_width(to_plain_text(key_hints))
        title = f"Overview of {floor.floor_id}. {to_sentence_case(floor.title)}"
        frame.draw_text(0, y, title, "white", width=x - 1)
        draw_line(frame, x, y, key_hints, frame.width - x)

    def handle_key(self, key: Key) -> None:
        self.close()

    def handle_mouse(self, mouse: Mouse) -> None:
        if mouse.action != "click":
            super().handle_mouse(mouse)
            return
        self.close()
        position = self._position_by_cell.get((mouse.x, mouse.y))
        if position and not self._controller.is_game_over:
            handle_map_click(self._controller, position)
