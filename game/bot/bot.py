"""The bot's decision loop: run the first tactic that returns an accepted command."""

from collections.abc import Callable

from msgspec.structs import replace

from game.bot.equipment_tactics import choose_prompt_item
from game.bot.inventory_view import InventoryView
from game.bot.navigation import Navigator
from game.bot.observation import Observation
from game.bot.strategies import INVENTORY_TACTICS, Strategy, Tactic
from game.ecs.events import Attacked, Damaged, Message
from game.ecs.world import PLAYER_ID, World
from game.engine.game import CommandResult
from game.model.command_errors import (
    ConfirmationRequiredError,
    ItemRequiredError,
    OfferRequiredError,
)
from game.model.commands import Attack, Command, Drop, PickUp, TakeStairs, Wait


class Bot:
    """Automatic player. Reads the world through an `Observation` and changes it only via `step`."""

    def __init__(
        self,
        world: World,
        step: Callable[[Command], CommandResult],
        strategy: Strategy,
    ) -> None:
        self.world, self.step, self.strategy = world, step, strategy
        self._inventory_view = InventoryView(world)
        self._exhausted_tactics: set[Tactic] = set()
        self._navigators: dict[str, Navigator] = {}
        self.last_tactic: Tactic | None = None

    @property
    def navigator(self) -> Navigator:
        world = self.world
        if (navigator := self._navigators.get(world.floor.floor_id)) is None:
            navigator = self._navigators[world.floor.floor_id] = Navigator(
                world, self.strategy.loot_policy
            )
        elif navigator.cost_map.floor is not world.floor:  # deserialized again on re-entry
            navigator.cost_map.floor, navigator.path = world.floor, []
        return navigator

    def _create_observation(self) -> Observation:
        if not self._inventory_view.is_current():
            self._inventory_view = InventoryView(self.world)
        return Observation(self.world, self._inventory_view)

    def take_turn(self) -> bool:
        """Send one command. Return False if no tactic applied and the bot waited instead."""
        observation, navigator = self._create_observation(), self.navigator
        navigator.update(observation)
        for tactic in self.strategy.tactics:
            is_inventory_tactic = tactic in INVENTORY_TACTICS
            if is_inventory_tactic and (observation.attackers or tactic in self._exhausted_tactics):
                continue
            if (command := tactic(observation, navigator)) and self._send_command(
                command, observation, navigator
            ):
                self.last_tactic = tactic
                return True
            if is_inventory_tactic:
                self._exhausted_tactics.add(tactic)
        self.last_tactic = None
        self._send_command(Wait(), observation, navigator)
        return False

    def _send_command(
        self, command: Command, observation: Observation, navigator: Navigator
    ) -> bool:
        result = self.step(command)
        while (
            result.input_request
            and (answered_command := self._resolve_prompt(command, result)) != command
        ):
            command = answered_command
            result = self.step(command)
        if result.input_request and isinstance(command, Attack):
            for enemy in observation.enemies:
                if enemy.position == command.target:
                    navigator.record_shielded_enemy(observation, enemy.entity)
        for event in result.events:
            if isinstance(event, Message):
                self._exhausted_tactics.clear()
            elif isinstance(event, Damaged) and event.source == PLAYER_ID:
                navigator.record_damage_dealt(observation, event)
            elif isinstance(event, Attacked) and event.attacker == PLAYER_ID:
                navigator.wait_turns = 0
        return result.ok

    def _resolve_prompt(self, command: Command, result: CommandResult) -> Command:
        """Return `command` with the prompt in `result` answered, or unchanged if there is no
        answer.
        """
        match result.input_request:
            case ConfirmationRequiredError() if isinstance(
                command, (Drop, PickUp, TakeStairs)
            ):  # not Attack
                return replace(command, confirmed=True)
            case ItemRequiredError(letters=letters):
                return replace(
                    command, choice=choose_prompt_item(self._create_observation(), command, letters)
                )
            case OfferRequiredError(options=options):
                available_indexes = [
                    index
                    for index, (_, unmet_requirement) in enumerate(options)
                    if not unmet_requirement
                ]
                return (
                    replace(command, offer=available_indexes[0]) if available_indexes else command
                )
        return command
