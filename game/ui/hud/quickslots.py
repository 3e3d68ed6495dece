"""Quickslots: items, spells and powers on one key or one click.

To offer another kind of thing, add a function to `SHORTCUT_PROVIDERS`.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from msgspec import Struct

from game import descriptions
from game.content.registry import get_content, get_item_class
from game.ecs.components import Inventory
from game.ecs.world import PLAYER_ID, World
from game.model.commands import Cast, Command, Equip, Throw, Use
from game.model.items import Item
from game.rules.abilities import (
    get_cast_rejection,
    get_cooldown_turns,
    get_mana_cost,
    get_spell_ids,
)
from game.rules.item_stats import get_current_charges
from game.rules.naming import format_item_name
from game.ui.core.icons import IconSprite
from game.ui.core.keymap import QUICKSLOT_ACTIONS
from game.ui.hud.item_icons import get_item_icon
from game.ui.hud.player_cache import get_player_cached


class Shortcut(Struct, frozen=True):
    """Something that a quickslot can hold."""

    id: str  # saved; must not depend on an inventory letter
    get_name: Callable[[], str]
    icon: IconSprite
    command: Command
    describe: Callable[[], Sequence[str]]
    badge: str = ""  # a count, cost or cooldown of up to two characters
    is_ready: bool = True
    is_automatic: bool = False  # takes a free slot without being assigned


def create_spell_shortcut(world: World, spell_id: str) -> Shortcut:
    spec, cooldown_turns = get_content().spell[spell_id], get_cooldown_turns(world, spell_id)
    return Shortcut(
        f"spell/{spell_id}",
        lambda: spec.name,
        IconSprite(f"spell/{spell_id}", spec.power.colour or "white", False, spec.name[0].upper()),
        Cast(spell_id),
        lambda: descriptions.contextual.describe_spell(world, spell_id),
        badge=str(cooldown_turns or get_mana_cost(world, spec) or ""),
        is_ready=not get_cast_rejection(world, spec),
        is_automatic=True,
    )


def get_item_shortcut_id(item: Item) -> str:
    return f"item/{item.id}"


def _iter_spell_shortcuts(world: World) -> Iterator[Shortcut]:
    for spell_id in get_spell_ids(world):
        yield create_spell_shortcut(world, spell_id)


def _describe_item(world: World, item: Item) -> list[str]:
    return descriptions.contextual.describe_item(world, item)


def _iter_item_shortcuts(world: World) -> Iterator[Shortcut]:
    for letter, item in world.get_component(PLAYER_ID, Inventory).items.items():
        item_class = get_item_class(item.id)
        command: Command = Throw(letter)
        if item.spec.use and not item_class.missile:
            command = Use(letter)
        elif item_class.slot:
            command = Equip(letter)
        shows_charges = bool(item.spec.charges) and item.known
        count = get_current_charges(item) if shows_charges else item.count
        yield Shortcut(
            get_item_shortcut_id(item),
            partial(format_item_name, world, item),
            get_item_icon(world, item),
            command,
            partial(_describe_item, world, item),
            badge=str(count) if shows_charges or item_class.stacks else "",
            is_ready=count > 0,
            is_automatic=item_class.missile or bool(item.spec.charges),
        )


def _list_item_shortcuts(world: World) -> list[Shortcut]:
    identified_count = len(world.run.identified)  # identification changes an icon
    return get_player_cached(
        world, "item_shortcuts", identified_count, lambda: list(_iter_item_shortcuts(world))
    )


SHORTCUT_PROVIDERS: list[Callable[[World], Iterable[Shortcut]]] = [
    _iter_spell_shortcuts,
    _list_item_shortcuts,
]


def list_shortcuts(world: World) -> dict[str, Shortcut]:
    """Return everything that a quickslot could hold now, by id. The first of equal ids wins."""
    shortcuts: dict[str, Shortcut] = {}
    for provider in SHORTCUT_PROVIDERS:
        for shortcut in provider(world):
            shortcuts.setdefault(shortcut.id, shortcut)
    return shortcuts


class Quickslots:
    """The shortcut id in each slot. A slot remembers an item that ran out, until it is needed."""

    def __init__(self, shortcut_ids: Sequence[str] = ()) -> None:
        slot_count = len(QUICKSLOT_ACTIONS)
        self.shortcut_ids = [*shortcut_ids, *[""] * slot_count][:slot_count]

    def serialize_slots(self) -> tuple[str, ...]:
        """Return the ids for the constructor, or () if no slot has been filled."""
        return tuple(self.shortcut_ids) if any(self.shortcut_ids) else ()

    def assign_slot(self, index: int, shortcut_id: str) -> None:
        """Put `shortcut_id` in slot `index`; if it is in another slot, swap the two."""
        if shortcut_id in self.shortcut_ids:
            self.shortcut_ids[self.shortcut_ids.index(shortcut_id)] = self.shortcut_ids[index]
        self.shortcut_ids[index] = shortcut_id

    def resolve_slots(self, world: World) -> list[Shortcut | None]:
        """Give free slots to new automatic shortcuts, and return the contents of each slot."""
        shortcuts, ids = list_shortcuts(world), self.shortcut_ids
        free_indexes = [index for index, id_ in enumerate(ids) if id_ not in shortcuts]
        new_ids = [id_ for id_, entry in shortcuts.items() if entry.is_automatic and id_ not in ids]
        free_indexes.sort(key=lambda index: bool(ids[index]))
        for index, shortcut_id in zip(free_indexes, new_ids, strict=False):
            ids[index] = shortcut_id
        return [shortcuts.get(shortcut_id) for shortcut_id in ids]
