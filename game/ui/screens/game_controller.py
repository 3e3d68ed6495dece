"""State shared by the in-game screens, and their only way to send commands."""

from collections.abc import Callable

from msgspec import Struct

from game import audio, autoplay
from game.actions.pending_item import get_pending_letter, should_discard_pending_item
from game.autoplay.runner import AutoAction, AutoActionRunner
from game.content.messages import Tone
from game.core.geometry import Point
from game.core.grammar import to_sentence_case
from game.ecs.components import Health
from game.ecs.events import Damaged, Message
from game.ecs.world import PLAYER_ID, World
from game.engine.game import CommandResult, Game
from game.model.commands import Command, Use, Wait
from game.rules.player_knowledge import get_visible_enemies
from game.rules.protection import is_about_to_fall
from game.rules.stats import get_max_hp
from game.rules.telegraphs import get_telegraphed_cells
from game.storage.errors import SaveWriteError
from game.storage.session import Session
from game.ui import widgets
from game.ui.core.keymap import Keymap
from game.ui.core.screen import ScreenStack
from game.ui.hud.layout import HudLayout
from game.ui.hud.message_log import MessageLog
from game.ui.hud.quickslots import Quickslots
from game.ui.widgets.key_sentences import format_key_sentence

LOW_HEALTH_DIVISOR = 3  # warn when HP falls to max HP / LOW_HEALTH_DIVISOR or below
HEAVY_DAMAGE_DIVISOR = 5


class TravelTarget(Struct, frozen=True):
    """A travel destination: a floor and, optionally, a cell on it."""

    name: str
    floor_id: str
    position: Point | None = None


def _has_danger(world: World, result: CommandResult) -> bool:
    """Return whether `result` has damage or a warning, or leaves the player about to fall."""
    return is_about_to_fall(world) or any(
        (isinstance(event, Damaged) and event.entity == PLAYER_ID and event.amount)
        or (isinstance(event, Message) and event.tone in ("bad", "warning"))
        for event in result.events
    )


class GameController:
    """Sends commands to the session and updates the message log, animations and danger alert."""

    def __init__(
        self,
        session: Session,
        stack: ScreenStack,
        on_input_required: Callable[["GameController", Command, CommandResult], None],
    ) -> None:
        self.session, self.stack, self._on_input_required = session, stack, on_input_required
        self.quickslots = Quickslots(session.quickslot_ids)
        self.layout = HudLayout(session.name, self.quickslots)
        self.layout.map_renderer.camera.state = session.camera_state
        self.message_log = MessageLog.from_saved_state(self.world.run, session.message_state)
        self._last_logged = self.world.run.log[-1:]
        self._auto_runner = AutoActionRunner(self.game)
        self.last_action = ""  # the key-map action that was dispatched last
        self.last_target: int | None = None
        self.last_shot: Command | None = None  # for `repeat_last_shot`
        self.last_shot_item_id = ""  # inventory letters can be reassigned
        self.travel_target: TravelTarget | None = None  # kept so that interrupted travel can resume
        self._is_travelling = False  # the automatic action is travel to `travel_target`

    @property
    def game(self) -> Game:
        return self.session.game

    @property
    def world(self) -> World:
        return self.session.game.world

    @property
    def auto_runner(self) -> AutoActionRunner:
        if self._auto_runner.game is not self.game:  # the session reloaded its save
            self._auto_runner = AutoActionRunner(self.game)
        return self._auto_runner

    @property
    def keymap(self) -> Keymap:
        return self.stack.keymap

    @property
    def is_game_over(self) -> bool:
        return self.world.run.outcome != "playing"

    def show_message(self, text: str, tone: Tone = "plain") -> None:
        if text:
            self.message_log.add_message(Message(to_sentence_case(text), tone, self.world.run.turn))

    def show_key_hint(self, template: str) -> None:
        """Show a message whose keys are buttons; see `format_key_sentence` for `template`."""
        line = format_key_sentence(template, self.keymap)
        self.message_log.add_key_sentence(line, self.world.run.turn)

    def send_command(self, command: Command) -> CommandResult | None:
        """Execute `command`. Return its result, or None if the run has ended or saving failed."""
        if self.is_game_over:
            return None
        if should_discard_pending_item(self.world, command) and command != Wait(confirmed=True):
            command = Use(get_pending_letter(self.world))  # reopens its prompt, as after a resume
        hp, threats = (
            self.world.get_component(PLAYER_ID, Health).hp,
            get_visible_enemies(self.world),
        )
        cue_builder = (
            audio.cues.CueBuilder(self.world, command) if self.stack.settings.sound else None
        )
        try:
            result = self.session.execute_action(command)
        except SaveWriteError as error:
            self._show_save_error(error, command)
            return None
        for event in result.events:
            if isinstance(event, Message):
                self.message_log.add_message(event)
        self.show_message(result.rejection_message)
        self._last_logged = self.world.run.log[-1:]
        self.layout.map_renderer.animate_events(result.events)
        if cue_builder and result.state_changed:
            self.stack.sound_player.pending_cues += cue_builder.build_cues(result.events)
        self._update_danger_alert(hp, threats)
        self.stack.ignores_key_repeat |= _has_danger(self.world, result)
        if result.input_request:
            self._on_input_required(self, command, result)
        return result

    def start_auto_action(self, plan: AutoAction) -> None:
        self._is_travelling = False
        if not self.is_game_over:
            self.auto_runner.start(plan)

    def start_travel(self, travel_target: TravelTarget) -> None:
        def run_travel_plan() -> AutoAction:
            stop = yield from autoplay.travel.travel_to_floor(
                self.auto_runner, travel_target.floor_id, travel_target.position
            )
            self.travel_target = None
            return stop

        self.travel_target = travel_target
        self.start_auto_action(run_travel_plan())
        self._is_travelling = True

    def travel_to_cell(self, position: Point) -> None:
        self.start_travel(
            TravelTarget("the square that you chose", self.world.floor.floor_id, position)
        )

    def step_auto_action(self) -> None:
        """Run one step of the automatic action, and report the reason if it stops."""
        auto_runner = self.auto_runner
        if (command := auto_runner.get_next_command()) is not None:
            if (result := self.send_command(command)) is None:
                auto_runner.stop()
            else:
                auto_runner.handle_result(result)
                self._is_travelling &= result.ok  # a prompt or rejection has its own message
        if not auto_runner.active:
            self.show_message(
                auto_runner.stop_message, "warning" if auto_runner.stopped_by_danger else "plain"
            )
            self.stack.danger_alert |= auto_runner.stopped_by_danger
            if (
                self._is_travelling
                and self.travel_target
                and not (auto_runner.stopped_by_danger or auto_runner.list_pursuers())
            ):
                self.show_key_hint("{go_to} and {go_to:Enter} go on with the journey.")

    def store_ui_state(self) -> None:
        """Store the camera, message rows and quickslots in the session, for resuming."""
        self.sync_message_log()
        self.session.camera_state = self.layout.map_renderer.camera.state
        self.session.quickslot_ids = self.quickslots.serialize_slots()
        self.session.message_state = self.message_log.serialize_state(self.world.run)

    def sync_message_log(self) -> None:
        """Rebuild `message_log` if the run log changed outside `send_command`, e.g. in
        the console.
        """
        log = self.world.run.log
        if log[-1:] != self._last_logged:
            self.message_log, self._last_logged = MessageLog.from_run_log(log), log[-1:]

    def _show_save_error(self, error: SaveWriteError, command: Command) -> None:
        self.stack.danger_alert = True
        advice = "Your last action was undone. Free disk space or fix the save directory."
        actions = {"r": ("try again", lambda: self.send_command(command))}
        self.stack.push(
            widgets.pager.Pager("Not saved", [[(str(error), "red")], "", advice], actions)
        )

    def _update_danger_alert(self, hp_before: int, threats_before: list[int]) -> None:
        world = self.world
        hp, hp_limit = world.get_component(PLAYER_ID, Health).hp, get_max_hp(world, PLAYER_ID)
        is_health_low = 0 < hp < hp_before and hp * LOW_HEALTH_DIVISOR <= hp_limit
        if is_health_low:
            self.show_message("Your health is low!", "bad")
            if self.stack.settings.sound:
                self.stack.sound_player.pending_cues.append(audio.cues.Cue("low_health"))
        self.stack.danger_alert |= (
            is_health_low
            or self.is_game_over
            or (hp_before - hp) * HEAVY_DAMAGE_DIVISOR >= hp_limit
            or any(monster not in threats_before for monster in get_visible_enemies(world))
            or world.get_position(PLAYER_ID) in get_telegraphed_cells(world)
        )
