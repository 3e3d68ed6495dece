"""Main map screen, which translates input into commands."""

from functools import partial

from msgspec.structs import replace

from game import autoplay
from game.core.geometry import Point
from game.core.grammar import to_sentence_case
from game.engine.game import Game
from game.model.commands import Attack, Cast, Close, Move, Search, Unscore, Wait
from game.rules.abilities import get_ability_id
from game.rules.damage_forecast import forecast_damage_by_cell
from game.storage.errors import SaveWriteError
from game.storage.session import Session
from game.ui import hud, screens, widgets
from game.ui.core.capabilities import TEXT_TERMINAL
from game.ui.core.frame import Frame
from game.ui.core.input import Key, Mouse
from game.ui.core.keymap import (
    ACTION_GROUPS,
    MOVE_DIRECTIONS,
    RUN_DIRECTIONS,
    format_key_label,
)
from game.ui.core.screen import Screen
from game.ui.core.settings import SETTING_RANGES
from game.ui.hud.key_hints import get_explored_floor_hints
from game.ui.hud.layout import get_map_area, get_terminal_zoom, get_terminal_zoom_range
from game.ui.hud.message_log import MESSAGE_ROW_COUNT
from game.ui.hud.monster_list import format_threat_row
from game.ui.hud.screen_reader import Narrator
from game.ui.hud.toolbar_handlers import ToolbarHandlers
from game.ui.hud.tutorial_hints import get_tutorial_hint
from game.ui.render.render_state import Overlay
from game.ui.screens.debug_console import ConsoleLauncher
from game.ui.screens.game_controller import GameController
from game.ui.screens.game_host import GameHost
from game.ui.screens.screen_actions import ActionHandlers, build_screen_actions
from game.ui.screens.tile_toggle import TileToggle
from game.ui.widgets.text import KEY_COLOUR, Line, format_key_hints, join_lines

GAME_OVER_ACTIONS = {
    *ACTION_GROUPS["Finding out"],
    *ACTION_GROUPS["The game"],
    "inventory",
    "menu",
    "zoom_in",
    "zoom_out",
}


class GameScreen(Screen):
    """Bottom screen of a run: draws the map and dispatches key-map actions."""

    is_opaque = has_actions = True

    def __init__(self, session: Session, app: GameHost) -> None:
        self.app = app
        self.controller = GameController(
            session, app, lambda *request: screens.command_prompts.prompt_for_input(*request)
        )
        self._hovered_cell: Point | None = None
        self._is_danger_overlay_visible = False
        self._narrator = Narrator(session.game.world)
        self._awaiting_run_direction = False  # set by the run key until the next input
        self._pressed_keys: set[str] = set()  # used to detect movement with letter keys
        self._overflow_lines: list[Line] = []  # message lines beyond the first page
        self._tile_toggle = TileToggle(app)
        self._capabilities = TEXT_TERMINAL  # of the last frame
        self._action_handlers = self._build_action_handlers()
        self._toolbar_handlers = ToolbarHandlers(
            self.run_action,
            lambda slot_index: screens.action_menu.show_shortcut_menu(self.controller, slot_index),
        )
        self._map_zoom, self._zoom_range = 0, range(0)  # of the last frame with sprites
        self._save_error_reported = False
        self._shown_notice_count = 0
        self._show_new_notices()

    def _show_new_notices(self) -> None:
        notices = self.controller.session.notices
        for notice in notices[self._shown_notice_count :]:
            self.controller.show_message(notice, "warning")
        self._shown_notice_count = len(notices)

    def _build_action_handlers(self) -> ActionHandlers:
        controller, app = self.controller, self.app
        send, start, push = controller.send_command, controller.start_auto_action, app.push
        return {
            **{name: partial(send, Move(step)) for name, step in MOVE_DIRECTIONS.items()},
            **{name: partial(self._start_running, step) for name, step in RUN_DIRECTIONS.items()},
            **build_screen_actions(controller, self.run_action),
            "zoom_in": partial(self._zoom_map, 1),
            "zoom_out": partial(self._zoom_map, -1),
            "run": partial(setattr, self, "_awaiting_run_direction", True),
            "explore": lambda: start(
                autoplay.explore.explore_or_visit(controller.auto_runner, app.settings.gather)
            ),
            "fight": lambda: start(
                autoplay.actions.fight_nearest_threat(
                    controller.auto_runner, app.settings.fight_above
                )
            ),
            "wait": partial(send, Wait()),
            "rest": lambda: start(autoplay.actions.rest_until_recovered(controller.auto_runner)),
            "search": partial(send, Search()),
            "probe": lambda: start(autoplay.search.search_clues(controller.auto_runner)),
            "close": partial(send, Close()),
            "ability": lambda: send(Cast(get_ability_id(controller.world))),
            "attack": partial(send, Attack()),
            "tiles": lambda: controller.show_message(
                self._tile_toggle.toggle_tiles(self._capabilities)
            ),
            "danger": self._toggle_danger_overlay,
            "describe": lambda: controller.show_message(
                Narrator(controller.world).describe_changes(controller.world)
            ),
            "journal": self._open_journal,
            "messages": lambda: push(
                widgets.pager.Pager(
                    "Messages", controller.message_log.format_history(), from_end=True
                )
            ),
            "console": ConsoleLauncher(controller, app.create_console).open_console,
            "save": app.clear,
        }

    def draw(self, frame: Frame) -> None:
        controller, world, settings = self.controller, self.controller.world, self.app.settings
        self._capabilities = frame.capabilities
        controller.sync_message_log()
        if settings.narrate and world.run.turn != self._narrator.turn and not self.is_busy:
            controller.show_message(self._narrator.describe_changes(world))
        overlay = Overlay(cursor=self._hovered_cell, follow_cursor=False)
        footer: Line | None = None
        hint = (
            get_tutorial_hint(world, controller.keymap)
            if settings.hints and not self.is_busy
            else ()
        )
        is_floating = frame.capabilities.map_layer  # such rows have margins, and no fixed count
        lines = controller.message_log.format_rows(frame.width - 2 * is_floating, hint, is_floating)
        hover_lines = (
            hud.cell_description.summarize_cell(controller.game, self._hovered_cell)
            if self._hovered_cell
            else []
        )
        page_height = max(get_map_area(frame).height // 2, MESSAGE_ROW_COUNT)
        self._overflow_lines = [] if self.app.is_scripted else lines[page_height:]
        if self._overflow_lines:
            lines, footer = (
                lines[:page_height],
                [("-- more --  ", KEY_COLOUR), *format_key_hints(("Space", "read on"))],
            )
        elif self._awaiting_run_direction:
            footer = [("Run which way?", "white")]
        elif hover_lines:
            footer = hover_lines[0]
        elif controller.is_game_over:
            footer = [
                (f"{to_sentence_case(world.run.end_cause)}.  ", "white"),
                *format_key_hints(("Enter", "go on")),
            ]
        elif (
            (auto_runner := controller.auto_runner).stop_message
            and auto_runner.finished
            and auto_runner.cost_map.summary_shown
            and auto_runner.cost_map.floor is world.floor  # a script can change floors
        ):
            footer = format_threat_row(
                world, controller.keymap, frame.width, get_explored_floor_hints(auto_runner)
            )
        damage_by_cell = (
            forecast_damage_by_cell(world)
            if self._is_danger_overlay_visible and not controller.is_game_over
            else {}
        )
        if damage_by_cell:
            overlay = replace(
                overlay,
                labels=hud.danger_overlay.format_danger_labels(
                    world, damage_by_cell, frame.capabilities.sprites
                ),
            )
        visible_map_area = controller.layout.draw(
            frame, world, controller.keymap, lines, overlay, footer, handlers=self._toolbar_handlers
        )
        if frame.map_layer:
            self._map_zoom, self._zoom_range = frame.map_layer.zoom, SETTING_RANGES["map_zoom"][1:]
        elif frame.capabilities.sprites:
            self._map_zoom = get_terminal_zoom(frame)
            self._zoom_range = get_terminal_zoom_range(frame)
        if self._hovered_cell:
            cell_area = controller.layout.map_renderer.get_cell_area(self._hovered_cell)
            hud.map_tooltip.draw_map_tooltip(
                frame, cell_area, world, self._hovered_cell, hover_lines
            )
        if damage_by_cell:
            hud.danger_overlay.draw_danger_panel(frame, visible_map_area, world, damage_by_cell)

    def handle_key(self, key: Key) -> None:
        controller, action = self.controller, self.controller.keymap.get_action(key)
        if self._awaiting_run_direction:
            direction_action = controller.keymap.with_j_running.get_action(key)
            action = (
                f"run_{direction_action}"
                if direction_action in MOVE_DIRECTIONS
                else direction_action
                if direction_action in RUN_DIRECTIONS
                else action
            )
        if action != "save" and not self._prepare_for_input():
            return
        if action:
            self._pressed_keys.add(key.name)
            self._dispatch_action(action)
        elif key.name not in ("enter", "space"):
            controller.show_message(f"The key {format_key_label(key.name)} does nothing.")
            controller.show_key_hint("Press {help} for the keys.")
        elif controller.is_game_over:
            self._show_game_over_menu()

    def run_action(self, action: str) -> None:
        if self._prepare_for_input():
            self._dispatch_action(action)

    def _dispatch_action(self, action: str) -> None:
        if not self.controller.is_game_over or action in GAME_OVER_ACTIONS:
            self.controller.last_action = action
            self._action_handlers[action]()

    def _zoom_map(self, step: int) -> None:
        if not self._capabilities.sprites:
            self.controller.show_key_hint("Only tiles zoom. {overview} shows the whole floor.")
        elif self._map_zoom + step in self._zoom_range:
            self._map_zoom += step
            name = "map_zoom" if self._capabilities.map_layer else "terminal_zoom"
            self.controller.show_message(
                screens.settings.change_setting(self.app, name, self._map_zoom)
            )

    def on_cancel(self) -> None:
        self._overflow_lines, self._is_danger_overlay_visible = [], False
        self._prepare_for_input()

    def handle_mouse(self, mouse: Mouse) -> None:
        controller = self.controller
        position = controller.layout.find_map_position(mouse)
        if mouse.action == "move":
            is_known = position and (
                controller.world.floor.memory.item(position)
                or hud.cell_description.get_visible_monster_at(controller.world, position)
            )
            self._hovered_cell = position if is_known and not self._overflow_lines else None
        elif self._capabilities.sprites and mouse.action in ("wheel_up", "wheel_down"):
            self._hovered_cell = None
            self._zoom_map(1 if mouse.action == "wheel_up" else -1)
        elif mouse.action == "wheel_up":
            self._action_handlers["messages"]()
        elif mouse.action == "wheel_down" or not self._prepare_for_input() or position is None:
            return
        elif mouse.action == "right_click":
            screens.examine.show_cell_details(controller, position)
        elif controller.is_game_over:
            self._show_game_over_menu()
        else:
            screens.context_actions.handle_map_click(controller, position)

    @property
    def is_busy(self) -> bool:
        return self.controller.auto_runner.active

    def step_auto_action(self) -> None:
        self.controller.step_auto_action()

    def stop_auto_action(self) -> None:
        self.controller.auto_runner.stop()

    def on_idle(self, is_paused: bool) -> None:
        self.controller.session.camera_state = self.controller.layout.map_renderer.camera.state
        if not is_paused:
            self.controller.session.run_idle_tasks()
            return
        self.controller.auto_runner.floor_cache.preload_floors()
        if not self._save_error_reported:
            self.controller.store_ui_state()
            try:
                self.controller.session.sync_to_disk()
            except SaveWriteError as error:
                self._save_error_reported = True
                self.controller.show_message(f"{error}. Every turn so far is saved.", "warning")
        self._show_new_notices()

    def release_resources(self) -> None:
        self.controller.store_ui_state()
        try:
            self.controller.session.close()
        except SaveWriteError as error:
            self.app.exit_message = str(error)

    def _prepare_for_input(self) -> bool:
        """Reset transient state and mark messages as read.

        Return False if the input was consumed to show overflowing messages.
        """
        overflow_lines, self._overflow_lines, self._hovered_cell = self._overflow_lines, [], None
        self._awaiting_run_direction = False
        self.controller.message_log.mark_read()
        self.controller.auto_runner.stop()
        self.controller.layout.map_renderer.animate_events()
        if overflow_lines:
            self.app.push(widgets.pager.Pager("Messages, continued", [join_lines(overflow_lines)]))
        return not overflow_lines

    def _start_running(self, direction: Point) -> None:
        self.controller.start_auto_action(
            autoplay.actions.run_in_direction(self.controller.auto_runner, direction)
        )

    def _toggle_danger_overlay(self) -> None:
        self._is_danger_overlay_visible = not self._is_danger_overlay_visible
        if self._is_danger_overlay_visible:
            self.controller.show_message(
                "The most that monsters in view could do next turn, on each square."
            )

    def _open_journal(self) -> None:
        """Open the journal; offer to rebind `J` to run south if the player moves with
        letter keys.
        """
        uses_letter_keys = not self._pressed_keys.isdisjoint("hjklyubnHKLYUBN")
        offer_rebind = (
            uses_letter_keys and self.app.last_key == "J" and not self.controller.is_game_over
        )
        self.app.push(
            screens.journal.create_journal_screen(
                self.controller, self._enable_j_run if offer_rebind else None
            )
        )

    def _enable_j_run(self) -> None:
        error_message = screens.settings.toggle_setting(self.app, "j_runs")
        self.controller.show_key_hint("{run_south} now runs south, and {journal} is the journal.")
        self.controller.show_message(error_message)
        self._start_running(RUN_DIRECTIONS["run_south"])

    def _retry_from_state(self, game: Game) -> None:
        directory = self.app.save_directory
        session = Session.create_unsaved(
            game, directory.path if directory else None, self.controller.session.name
        )
        session.execute_action(Unscore())
        session.notices.append("This retry is unscored, and is not saved.")
        self.app.start_game(session)

    def _show_game_over_menu(self) -> None:
        menu = screens.game_over.GameOverMenu(
            self.controller, self._retry_from_state, self.app.show_title
        )
        self.app.push(menu)
        menu.show_ending()
