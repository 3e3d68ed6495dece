"""Map cursor, and the examine and travel screen built on it."""

from msgspec.structs import replace

from game.autoplay.landmarks import find_known_stairs
from game.content.registry import get_content
from game.content.schemas.effects import Summon
from game.content.schemas.environment import FixtureSpec
from game.core.geometry import Point, get_neighbours
from game.core.pathfinding import find_cheapest_path
from game.ecs.components import AI
from game.ecs.world import PLAYER_ID, World
from game.rules.player_knowledge import get_visible_enemies, get_visible_monsters, is_asleep
from game.ui.core.frame import Frame
from game.ui.core.input import Key, Mouse
from game.ui.core.keymap import MOVE_DIRECTIONS, RUN_DIRECTIONS
from game.ui.core.screen import Screen
from game.ui.hud.cell_description import describe_cell, list_visible_landmarks, summarize_cell
from game.ui.hud.toolbar_handlers import ToolbarHandlers
from game.ui.render.render_state import Overlay
from game.ui.render.render_state_builder import build_render_state
from game.ui.screens.game_controller import GameController
from game.ui.widgets.pager import Pager
from game.ui.widgets.text import Line, format_key_hints, wrap_paragraphs

CURSOR_JUMP_DISTANCE = 8
_CYCLE_OFFSETS = {"tab": 1, "+": 1, "space": 1, "shift+tab": -1, "-": -1}


def get_trap_summon_cells(world: World, position: Point) -> list[Point]:
    """Return the cells where a known trap at `position` would summon a ring of monsters."""
    floor, fixtures = world.floor, get_content().fixture

    def get_fixture_specs(cell: Point) -> list[FixtureSpec]:
        return [fixtures[s.fixture] for s in floor.remembered_entities.get(cell, ()) if s.fixture]

    if not any(
        isinstance(e, Summon) and e.ring
        for spec in get_fixture_specs(position)
        for e in spec.effects
    ):
        return []
    return [
        neighbour
        for neighbour in get_neighbours(position)
        if not (
            floor.get_remembered_terrain(neighbour).solid
            or floor.get_remembered_terrain(neighbour).hazard
        )
        and not any(spec.blocks for spec in get_fixture_specs(neighbour))
    ]


def show_cell_details(controller: GameController, position: Point) -> None:
    creature = build_render_state(controller.world).creatures.get(position)
    paragraphs = describe_cell(controller.game, position)
    controller.stack.push(
        Pager("Examine", paragraphs, portrait=creature.sprite if creature else "")
    )


class MapCursorScreen(Screen):
    """Base class of screens that select a map cell."""

    is_opaque = True

    def __init__(
        self, controller: GameController, tab_targets: list[Point], position: Point | None = None
    ) -> None:
        """Start at `position`, or at the first of `tab_targets`, which Tab cycles through."""
        self.controller, self.tab_targets = controller, tab_targets
        self.position = position or (
            tab_targets[0] if tab_targets else controller.world.get_position(PLAYER_ID)
        )
        self._moved_by_mouse = self._can_zoom = False

    def get_message_lines(self) -> list[Line]:
        return summarize_cell(self.controller.game, self.position)

    def get_overlay(self) -> Overlay:
        raise NotImplementedError

    def get_key_hints(self) -> Line:
        raise NotImplementedError

    def confirm_selection(self) -> None:
        raise NotImplementedError

    def handle_action(self, action: str) -> None:
        """Handle an `action` that does not move the cursor."""

    def handle_toolbar_action(self, action: str) -> None:
        """Abandon the selection, and perform `action`."""
        self.on_cancel()
        if self.stack.top.has_actions:  # cancelling can open a prompt
            self.stack.run_action(action)

    def draw(self, frame: Frame) -> None:
        controller, self._can_zoom = self.controller, frame.capabilities.sprites
        overlay = replace(
            self.get_overlay(), cursor=self.position, follow_cursor=not self._moved_by_mouse
        )
        lines = wrap_paragraphs(self.get_message_lines(), frame.width)
        controller.layout.draw(
            frame,
            controller.world,
            controller.keymap,
            lines,
            overlay,
            self.get_key_hints(),
            handlers=ToolbarHandlers(self.handle_toolbar_action, lambda slot_index: None),
        )

    def handle_key(self, key: Key) -> None:
        action, self._moved_by_mouse = self.controller.keymap.with_j_running.get_action(key), False
        if key.name == "enter":
            self.confirm_selection()
        elif action in MOVE_DIRECTIONS or action in RUN_DIRECTIONS:
            (dx, dy), length = (
                (MOVE_DIRECTIONS[action], 1)
                if action in MOVE_DIRECTIONS
                else (RUN_DIRECTIONS[action], CURSOR_JUMP_DISTANCE)
            )
            floor, (x, y) = self.controller.world.floor, self.position
            x, y = max(x + dx * length, 0), max(y + dy * length, 0)
            self.position = min(x, floor.width - 1), min(y, floor.height - 1)
        elif key.name in _CYCLE_OFFSETS:
            self.cycle_targets(self.tab_targets, _CYCLE_OFFSETS[key.name])
        else:
            self.handle_action(action)

    def cycle_targets(self, targets: list[Point], offset: int = 1) -> None:
        if targets:
            self.position = targets[
                (targets.index(self.position) + offset) % len(targets)
                if self.position in targets
                else 0
            ]

    def handle_mouse(self, mouse: Mouse) -> None:
        if mouse.action == "right_click":
            self.on_cancel()
        elif mouse.action in ("wheel_up", "wheel_down"):
            if self._can_zoom:
                self.stack.screens[0].handle_mouse(mouse)  # the game screen owns the zoom
        elif position := self.controller.layout.find_map_position(mouse):
            self.position, self._moved_by_mouse = position, True
            if mouse.action == "click":
                self.confirm_selection()


class ExamineScreen(MapCursorScreen):
    """Map cursor. Enter describes the cell, or travels to it if `is_travel_mode` is set."""

    def __init__(
        self,
        controller: GameController,
        position: Point | None = None,
        is_travel_mode: bool = False,
    ) -> None:
        world = controller.world
        threats = sorted(
            get_visible_enemies(world),
            key=lambda m: (not world.get_component(m, AI).windup, is_asleep(world, m)),
        )
        monsters = [*threats, *get_visible_monsters(world)]
        tab_targets = [
            *map(world.get_position, monsters),
            *(landmark.position for landmark in list_visible_landmarks(world)),
        ]
        # E.g. in a shop.
        starts_on_object = (
            not threats and world.get_position(PLAYER_ID) in world.floor.remembered_entities
        )
        if position is None and (is_travel_mode or starts_on_object or not monsters):
            position = world.get_position(PLAYER_ID)
        super().__init__(controller, list(dict.fromkeys(tab_targets)), position)
        self.is_travel_mode = is_travel_mode

    def get_message_lines(self) -> list[Line]:
        lines = super().get_message_lines()
        if get_trap_summon_cells(self.controller.world, self.position):
            return [
                lines[0],
                [("Take anything from here, and one rises on each marked square.", "yellow")],
            ]
        return lines

    def get_overlay(self) -> Overlay:
        world, cost_map = self.controller.world, self.controller.auto_runner.cost_map
        can_preview_path = self.is_travel_mode and cost_map.floor is world.floor
        path = (
            find_cheapest_path(
                cost_map.compute_costs(),
                world.get_position(PLAYER_ID),
                world.floor.create_mask([self.position]),
            )
            if can_preview_path
            else None
        )
        return Overlay(path=path or (), area=get_trap_summon_cells(world, self.position))

    def get_key_hints(self) -> Line:
        keymap = self.controller.keymap
        primary_hints = [("Enter", "go"), (keymap["examine"], "details")]
        if not self.is_travel_mode:
            primary_hints = [("Enter", "details"), (keymap["travel"], "go")]
        stair_keys = f"{keymap['ascend']} {keymap['descend']}"
        return format_key_hints(
            *primary_hints, ("Tab", "next"), (stair_keys, "stairs"), ("Esc", "back")
        )

    def confirm_selection(self) -> None:
        self.handle_action("travel" if self.is_travel_mode else "examine")

    def handle_action(self, action: str) -> None:
        floor = self.controller.world.floor
        if action in ("travel", "wait"):
            self.close()
            self.controller.travel_to_cell(self.position)
        elif action in ("examine", "describe", "help"):
            show_cell_details(self.controller, self.position)
        elif action in ("ascend", "descend"):
            upward = action == "ascend"
            self.cycle_targets(
                [
                    position
                    for position in find_known_stairs(floor)
                    if (floor.get_remembered_terrain(position).stair == "up") == upward
                ]
            )
