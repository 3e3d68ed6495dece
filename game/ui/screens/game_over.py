"""End-of-run menu."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from game.content.registry import get_content
from game.content.schemas.base import Colour
from game.descriptions.ending import format_ending, format_summary
from game.ecs.components import Creature
from game.ecs.world import PLAYER_ID
from game.engine.game import Game
from game.model.floor import Floor, Room
from game.rules.player_knowledge import get_visible_enemies
from game.rules.progression import compute_score
from game.ui.core.input import Key
from game.ui.screens.character import create_character_screen
from game.ui.screens.death_review import DeathReviewScreen
from game.ui.screens.game_controller import GameController
from game.ui.screens.postmortem import (
    MissedRoomScreen,
    create_unused_items_screen,
    format_room_title,
    list_missed_rooms,
    list_unused_survival_items,
)
from game.ui.widgets.menu import Menu, MenuEntry, assign_hotkeys
from game.ui.widgets.pager import Pager
from game.ui.widgets.text import Text

REVIEW_TURN_COUNT = 20
ENDING_TEXT_WIDTH = 58  # fits beside the portrait on an 80-column screen


class EndingPager(Pager):
    """The ending text. A hotkey of the `menu` below closes it and acts on that menu."""

    def __init__(self, menu: Menu, rows: list[Text]) -> None:
        super().__init__(menu.title, rows, width=ENDING_TEXT_WIDTH, portrait=menu.portrait)
        self._menu = menu

    def handle_key(self, key: Key) -> None:
        if any(entry.key == key.name for entry in self._menu.entries):
            self.close()
            self._menu.handle_key(key)
        else:
            super().handle_key(key)


class GameOverMenu(Menu):
    def __init__(
        self,
        controller: GameController,
        on_retry: Callable[[Game], None],
        on_exit: Callable[[], None],
    ) -> None:
        self.controller, self._on_retry = controller, on_retry
        world, run, stack = controller.world, controller.world.run, controller.stack
        entries = []
        if run.outcome == "died":
            entries += [
                MenuEntry(
                    f"Step through the last {REVIEW_TURN_COUNT} turns", self._show_death_review, "v"
                ),
                MenuEntry("Retry that fight, unscored", self._retry_fight, "r"),
            ]
            if unused_items := list_unused_survival_items(world):
                label = f"Unused things that might have helped ({len(unused_items)})"
                entries.append(
                    MenuEntry(label, lambda: stack.push(create_unused_items_screen(world)), "i")
                )
        if unentered_rooms := list_missed_rooms(controller.game):
            room_entries = [
                MenuEntry(format_room_title(floor, room), partial(self._show_room, floor, room))
                for floor, room in unentered_rooms
            ]
            menu = Menu(
                "Hidden rooms that you missed", assign_hotkeys(room_entries), keep_open=True
            )
            entries.append(
                MenuEntry(f"{menu.title} ({len(unentered_rooms)})", partial(stack.push, menu), "h")
            )
        if path := controller.session.morgue_path:
            entries.append(
                MenuEntry("The whole record", partial(self._show_morgue_file, path), "m")
            )
        label = "Epilogue and summary" if run.outcome == "won" else "Tombstone and summary"
        entries += [
            MenuEntry(label, self.show_ending, "e"),
            MenuEntry("Character", lambda: stack.push(create_character_screen(controller)), "c"),
            MenuEntry("Title screen: new game and scores", on_exit, "t"),
            MenuEntry("Quit", stack.clear, "q"),
        ]
        title = "You have won!" if run.outcome == "won" else "You have died"
        super().__init__(title, entries, self._format_run_summary(), keep_open=True)
        self.portrait = "fixture/bones" if run.outcome == "died" else f"role/{run.role}"

    def show_ending(self) -> None:
        """Show the epilogue or the tombstone, and the run summary, above this menu."""
        world, name = self.controller.world, self.controller.session.name
        colour: Colour = "gold" if world.run.outcome == "won" else "white"
        rows: list[Text] = [
            [(line, colour)] for line in format_ending(world, name, ENDING_TEXT_WIDTH)
        ]
        rows += ["", *format_summary(world, ENDING_TEXT_WIDTH)]
        if error := self.controller.session.morgue_error:
            rows = [[(error, "yellow")], "", *rows]  # first, so that it shows without scrolling
        self.controller.stack.push(EndingPager(self, rows))

    def _format_run_summary(self) -> list[Text]:
        session, world, run = (
            self.controller.session,
            self.controller.world,
            self.controller.world.run,
        )
        level = world.get_component(PLAYER_ID, Creature).level
        character_label = f"{session.name}, level {level} {get_content().role[run.role].name}"
        score = f"Score {compute_score(world)}" if run.scored else "Unscored"
        lines: list[Text] = [
            [
                (
                    f"{character_label}: {run.end_cause} on "
                    f"{world.floor.floor_id}, turn {run.turn}.",
                    "white",
                )
            ],
            f"{score}; {sum(run.kills.values())} slain; seed {run.seed}.",
        ]
        if not list_missed_rooms(self.controller.game):
            lines.append("You passed by no hidden room.")
        if session.morgue_error:
            lines.append(session.morgue_error)
        return lines + [f"Written up in {session.morgue_path}"] * bool(session.morgue_path)

    def _show_morgue_file(self, path: Path) -> None:
        try:
            lines = path.read_text(encoding="utf-8").splitlines()
        except (OSError, UnicodeDecodeError):
            lines = [f"{path} can no longer be read."]
        self.stack.push(Pager("The whole record", lines, width=78))

    def _show_room(self, floor: Floor, room: Room) -> None:
        self.stack.push(MissedRoomScreen(self.controller.game, floor, room))

    def _show_death_review(self) -> None:
        states = [
            *self.controller.session.get_previous_states(REVIEW_TURN_COUNT),
            self.controller.game,
        ]
        self.stack.push(DeathReviewScreen(states, self._on_retry))

    def _retry_fight(self) -> None:
        """Restart from the latest state with no visible threat, or else the oldest stored state."""
        states = self.controller.session.get_previous_states(REVIEW_TURN_COUNT)
        safe_states = [game for game in states if not get_visible_enemies(game.world)]
        if states:
            self._on_retry(safe_states[-1] if safe_states else states[0])
