"""The inventory, limited to what the player knows about each item."""

from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from game.actions.use import DEFAULT_THROW_POWER, create_thrown_power, get_item_power
from game.content.registry import get_item_class
from game.content.schemas import effects as fx
from game.content.schemas.effects import Power
from game.ecs.components import Inventory
from game.ecs.world import PLAYER_ID, World
from game.model.commands import Command, Throw, Use
from game.model.items import Item
from game.rules.item_stats import get_current_charges
from game.rules.player_knowledge import is_item_identified


class PowerOption(NamedTuple):
    """A spell, item use or throw that is available this turn."""

    command: Command
    power: Power
    strength: int
    renewable: bool
    is_free_action: bool = False  # takes no turn
    missile: Item | None = None


def get_perceived_item(world: World, item: Item) -> Item | None:
    """Return `item` as the player knows it, or None if its type is unidentified.

    An item with unknown properties is reported as unenchanted and uncursed.
    """
    if not is_item_identified(world, item.id):
        return None
    return item if item.known else Item(item.id, item.count, known=False)


def get_use_effects(item: Item) -> fx.Effects:
    return item.spec.use.effects if item.spec.use else ()


def get_nutrition(item: Item) -> int:
    """Return the turns of food that using `item` provides."""
    return sum(
        e.get_amount_range(0)[0]
        for e in get_use_effects(item)
        if isinstance(e, fx.Gain) and e.stat == "food"
    )


def _differs_only_in_recharge(old: Item, new: Item) -> bool:
    """Return whether `new` is `old` with progress towards a charge, which no tactic reads."""
    is_same_item = old == replace(new, recharge_turns_left=old.recharge_turns_left)
    return is_same_item and (old == new or get_current_charges(old) == get_current_charges(new))


class InventoryView:
    """Cached analysis of the inventory; valid while `is_current()` is true."""

    def __init__(self, world: World) -> None:
        self._world, self._inventory = world, world.get_component(PLAYER_ID, Inventory)
        self._actual_items, self._cache_key = dict(self._inventory.items), self._compute_cache_key()
        perceived_items = {
            letter: get_perceived_item(world, item) for letter, item in self._actual_items.items()
        }
        # Identified types.
        self.items = {letter: item for letter, item in perceived_items.items() if item}
        unidentified_letters = [letter for letter, item in perceived_items.items() if not item]
        unidentified_letters.sort(key=lambda letter: -self._actual_items[letter].count)
        self.unidentified = [
            (letter, self._actual_items[letter].spec.item_class) for letter in unidentified_letters
        ]

    def _compute_cache_key(self) -> tuple[object, ...]:
        world = self._world
        return len(world.run.identified), world.floor.floor_id, *self._inventory.equipped

    def is_current(self) -> bool:
        items = self._inventory.items
        return (
            self._cache_key == self._compute_cache_key()
            and self._actual_items.keys() == items.keys()
            and all(
                item is items[letter] or _differs_only_in_recharge(item, items[letter])
                for letter, item in self._actual_items.items()
            )
        )

    @cached_property
    def food_reserve(self) -> int:
        """Total nutrition of the identified items, in turns."""
        return sum(get_nutrition(item) * item.count for item in self.items.values())

    @cached_property
    def power_options(self) -> list[PowerOption]:
        options = []
        for letter, item in self.items.items():
            spec, item_class, strength = (
                item.spec,
                get_item_class(item.id),
                get_item_power(self._world, item),
            )
            is_usable = get_current_charges(item) > 0 if spec.charges else item_class.consumed
            if (
                spec.use
                and is_usable
                and (not item_class.slot or letter in self._inventory.equipped)
            ):
                options.append(PowerOption(Use(letter), spec.use, strength, bool(spec.charges)))
            if spec.lands:
                thrown_power = create_thrown_power(spec.lands)
                options.append(PowerOption(Throw(letter), thrown_power, strength, False))
            elif item_class.missile:
                options.append(
                    PowerOption(Throw(letter), DEFAULT_THROW_POWER, 0, True, missile=item)
                )
        return options
