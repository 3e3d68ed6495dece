"""Sends engine commands through the keys, to prove that a player can reach them."""

from string import ascii_lowercase

from msgspec.structs import replace

from game.core.geometry import add_points, get_direction
from game.ecs.components import Inventory
from game.ecs.world import PLAYER_ID
from game.model import command_errors as errors
from game.model import commands
from game.storage.session import Session
from game.ui.core.input import Key
from game.ui.core.keymap import MOVE_DIRECTIONS
from game.ui.screens.inventory import _get_use_action
from tests.support.ui_driver import UiDriver

ACTION_BY_DIRECTION = {direction: action for action, direction in MOVE_DIRECTIONS.items()}
DEFAULT_ANSWERS = {
    "confirmed": False,
    "accepts_violation": False,
    "target": None,
    "choice": "",
    "offer": None,
}
ACTION_BY_COMMAND_TYPE = {
    commands.Wait: "wait",
    commands.Search: "search",
    commands.PickUp: "pick_up",
    commands.Close: "close",
    commands.Attack: "attack",
    commands.Equip: "equip",
    commands.Drop: "drop",
    commands.Throw: "throw",
}


class KeyRouter:
    """Presses the keys of a command, and fails if they do not send it. Cheats bypass the keys."""

    def __init__(self, game):
        self.game = game
        session = Session.create_unsaved(game)
        session.execute_action = self._execute_action
        self._app = UiDriver(session=session, sound=False).app
        self._command = self._result = None

    def step(self, command):
        """Type `command` and its prompt answers, and return the last result.

        A prompt that `command` does not answer is returned as `input_request`.
        """
        key_names = self._list_key_names(command)
        self._command, self._result = command, None
        self._press_keys(key_names)
        while self._result and (answer_key_names := self._list_answer_key_names()):
            self._result = None
            self._press_keys(answer_key_names)
            assert self._result, f"{answer_key_names} did not answer the prompt of {command}"
        self._app.stop_auto_action()
        del self._app.screens[1:]
        if self._result is None:
            is_game_over = self.game.world.run.outcome != "playing"  # the UI then sends nothing
            is_cheat = isinstance(command, commands.Cheat)
            assert is_cheat or is_game_over, f"{key_names} did not send {command}"
            self._result = self.game.step(command)
        return self._result

    def _press_keys(self, key_names):
        """Press `key_names` in order, until one of them sends a command."""
        for key_name in key_names:
            if self._result is None:
                self._app.handle_event(Key(key_name))

    def _execute_action(self, sent_command):
        missing_answers = {
            field: default
            for field, default in DEFAULT_ANSWERS.items()
            if getattr(sent_command, field) == default
        }
        assert sent_command == replace(self._command, **missing_answers)
        self._result = self.game.step(sent_command)
        return self._result

    def _list_answer_key_names(self):
        """Return the keys that answer the open prompt, or [] if the command has no answer."""
        command, prompt_screen = self._command, self._app.top
        match self._result.input_request:
            case errors.ViolationConfirmationRequiredError():
                return [prompt_screen.confirm_key] if command.accepts_violation else []
            case errors.ConfirmationRequiredError() if command.confirmed:
                return [prompt_screen.confirm_key]
            case errors.ItemRequiredError() if command.choice:
                return [command.choice]
            case errors.OfferRequiredError() if command.offer is not None:
                return [ascii_lowercase[command.offer]]
            case errors.TargetRequiredError() if command.target:
                return [
                    *self._list_cursor_key_names(prompt_screen.position, command.target),
                    "enter",
                ]
        return []

    def _list_cursor_key_names(self, position, target):
        """Return the keys that move the map cursor from `position` to `target`."""
        key_names = []
        while position != target:
            direction = get_direction(position, target)
            key_names.append(self._app.keymap.get_primary_key(ACTION_BY_DIRECTION[direction]))
            position = add_points(position, direction)
        return key_names

    def _list_key_names(self, command):
        """Return the keys that send `command`, or [] for a cheat or another unmapped command."""
        world, get_key = self.game.world, self._app.keymap.get_primary_key
        inventory = world.get_component(PLAYER_ID, Inventory)
        match command:
            case commands.Move(direction=direction):
                return [get_key(ACTION_BY_DIRECTION[direction])]
            case commands.TakeStairs():
                is_up = world.floor.get_terrain(world.get_position(PLAYER_ID)).stair == "up"
                return [get_key("ascend" if is_up else "descend"), "d"]  # "d" selects digging
            case commands.Use(letter=letter):
                item = inventory.items[letter]
                return [get_key(_get_use_action(item) or "zap"), letter]
            case commands.Throw(letter=letter) if letter in inventory.equipped:
                return [get_key("inventory"), letter, get_key("throw")]  # not in the throw menu
            case _ if action := ACTION_BY_COMMAND_TYPE.get(type(command)):
                return [get_key(action), *getattr(command, "letter", "")]
        return []


class KeyRoutingMixin:
    """Adds `send_command` to a driver whose `game` attribute may be replaced by a restore."""

    _key_router = None

    def send_command(self, command):
        """Send `command` through the keys and return its result."""
        if self._key_router is None or self._key_router.game is not self.game:
            self._key_router = KeyRouter(self.game)
        return self._key_router.step(command)
