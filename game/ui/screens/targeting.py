"""Target selection, with a preview of the projectile path and area of effect."""

from collections.abc import Callable

from game.content.effect_harm import is_harmful_effect
from game.content.registry import get_item_class
from game.content.schemas.effects import Damage, Power, iter_nested_effects
from game.core.geometry import Point, compute_distance
from game.core.grammar import format_count, join_with_and
from game.ecs.world import PLAYER_ID
from game.model.items import Item
from game.rules.factions import get_faction, is_affected_by
from game.rules.naming import get_definite_name
from game.rules.player_knowledge import get_visible_enemies, is_asleep
from game.rules.protection import get_protection_turns
from game.rules.stats import get_stats
from game.rules.targeting import AimResult, compute_affected_cells, compute_aim
from game.ui.core.keymap import QUICKSLOT_ACTIONS
from game.ui.hud.cell_description import describe_player_attack, get_visible_monster_at
from game.ui.render.render_state import Overlay
from game.ui.screens.examine import MapCursorScreen, show_cell_details
from game.ui.screens.game_controller import GameController
from game.ui.widgets.text import Line, format_key_hints

CONFIRM_ACTIONS = ("fire", "throw", "zap", "ability", "attack", "wait")


class TargetingScreen(MapCursorScreen):
    """Map cursor that calls `on_confirm` with the target cell for `power`."""

    def __init__(
        self,
        controller: GameController,
        prompt: str,
        power: Power,
        on_confirm: Callable[[Point], object],
        thrown_item: Item | None = None,
    ) -> None:
        self.missile = (
            thrown_item
            if thrown_item and get_item_class(thrown_item.id).missile and thrown_item.known
            else None
        )
        self.controller, self.prompt, self.power, self.on_confirm = (
            controller,
            prompt,
            power,
            on_confirm,
        )
        world = controller.world
        threats = get_visible_enemies(world)
        # Prefer awake monsters, then reachable ones, then the previous target.
        threats.sort(
            key=lambda m: (
                is_asleep(world, m),
                world.get_position(m) not in self._get_affected_cells(world.get_position(m)),
                m != controller.last_target,
            )
        )
        super().__init__(controller, [world.get_position(monster) for monster in threats])

    def _compute_aim(self, position: Point) -> AimResult:
        world = self.controller.world
        return compute_aim(
            world, world.get_position(PLAYER_ID), self.power, position, use_player_knowledge=True
        )

    def _get_affected_cells(self, position: Point) -> list[Point]:
        world = self.controller.world
        if (
            self.power.aim == "smite"
            and compute_distance(world.get_position(PLAYER_ID), position) > self.power.range
        ):
            return []
        return compute_affected_cells(
            world, self._compute_aim(position), self.power, use_player_knowledge=True
        )

    def get_message_lines(self) -> list[Line]:
        is_unreachable = self.position != self.controller.world.get_position(
            PLAYER_ID
        ) and self.position not in self._get_affected_cells(self.position)
        warning = self._describe_obstruction() if is_unreachable else ""
        world, summary_line = self.controller.world, super().get_message_lines()[0]
        if (
            self.missile
            and not is_unreachable
            and (monster := get_visible_monster_at(world, self.position))
        ):
            warning = f" {describe_player_attack(world, monster, self.missile)}"
        warning = warning or self._describe_affected_creatures() + self._describe_immunity()
        return [[(self.prompt, "white"), (warning, "yellow")], summary_line]

    def _describe_immunity(self) -> str:
        """Return a warning if the monster under the cursor is immune to the power's damage."""
        world = self.controller.world
        if not (monster := get_visible_monster_at(world, self.position)):
            return ""
        resistances = get_stats(world, monster).resistances
        elements = dict.fromkeys(
            effect.element
            for effect in self.power.effects
            if isinstance(effect, Damage)
            and effect.on == "target"
            and resistances.get(effect.element, 0) >= 100
        )
        return f" It is immune to {join_with_and(list(elements))}." if elements else ""

    def _list_affected_monsters(self) -> list[int]:
        """Return the visible monsters in the area of effect that the power's filter includes."""
        world = self.controller.world
        return [
            monster
            for position in self._get_affected_cells(self.position)
            if (monster := get_visible_monster_at(world, position))
            and is_affected_by(world, PLAYER_ID, monster, self.power.affects)
        ]

    def _describe_obstruction(self) -> str:
        """Return the warning for an unreachable target, naming a monster that is hit instead."""
        if len(monsters := self._list_affected_monsters()) == 1:
            return f" It would hit {get_definite_name(self.controller.world, monsters[0])} instead."
        return " It will not reach that square."

    def _describe_affected_creatures(self) -> str:
        """List the creatures in the area of effect, so that colour is not the only indicator."""
        world, area = self.controller.world, self._get_affected_cells(self.position)
        monsters = self._list_affected_monsters()
        hits_player = (
            world.get_position(PLAYER_ID) in area
            and self.position != world.get_position(PLAYER_ID)
            and self.power.affects == "all"
            and any(map(is_harmful_effect, iter_nested_effects(self.power.effects)))
            and not get_protection_turns(world, self.power.effects)
        )
        if not hits_player and len(monsters) < 2:
            return ""
        ally_count = sum(get_faction(world, monster) == "ally" for monster in monsters)
        counts = {"ally": ally_count, "monster": len(monsters) - ally_count}
        count_labels = [format_count(count, noun) for noun, count in counts.items() if count]
        return f" In the way: {join_with_and(['YOU'] * hits_player + count_labels)}."

    def get_overlay(self) -> Overlay:
        return Overlay(
            path=self._compute_aim(self.position).path, area=self._get_affected_cells(self.position)
        )

    def get_key_hints(self) -> Line:
        keymap = self.controller.keymap
        confirm_keys = f"Enter or {keymap['fire']}"
        return format_key_hints(
            (confirm_keys, "confirm"),
            ("Tab", "next"),
            (keymap["examine"], "details"),
            ("Esc", "cancel"),
        )

    def handle_action(self, action: str) -> None:
        if action in CONFIRM_ACTIONS or self._is_opening_quickslot(action):
            self.confirm_selection()
        elif action in ("examine", "describe", "help"):
            show_cell_details(self.controller, self.position)

    def handle_toolbar_action(self, action: str) -> None:
        """A second click on the button that began aiming confirms the target."""
        if action == self.controller.last_action == "ability" or self._is_opening_quickslot(action):
            self.confirm_selection()
        else:
            super().handle_toolbar_action(action)

    def _is_opening_quickslot(self, action: str) -> bool:
        return action in QUICKSLOT_ACTIONS and action == self.controller.last_action

    def confirm_selection(self) -> None:
        self.controller.last_target = get_visible_monster_at(self.controller.world, self.position)
        self.close()
        self.on_confirm(self.position)
