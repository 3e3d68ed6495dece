"""Sale price and upgrade previews for item menus."""

from functools import partial

from msgspec.structs import replace

from game.core.grammar import format_range
from game.ecs.components import Inventory
from game.ecs.world import PLAYER_ID, World
from game.model.items import Item
from game.rules.item_stats import (
    compute_item_armour_range,
    compute_item_damage_range,
    get_max_charges,
    get_required_strength,
)
from game.rules.player_knowledge import get_sale_price, is_item_identified
from game.rules.stat_changes import format_changes
from game.rules.stats import get_stats
from game.ui.hud.item_comparison import strip_unknown_properties
from game.ui.screens.inventory import describe_inventory_item
from game.ui.widgets.menu import MenuEntry
from game.ui.widgets.text import Text, to_spans


def add_item_preview(world: World, operation: str, entry: MenuEntry) -> MenuEntry:
    """Return the inventory `entry` with a preview if `operation` is "sell" or "upgrade"."""
    if operation == "sell":
        item = world.get_component(PLAYER_ID, Inventory).items[entry.key]
        price = f"${get_sale_price(world, item)}"
        return entry._replace(label=[(f"{price:>5}  ", "yellow"), *to_spans(entry.label, "white")])
    if operation == "upgrade":
        return entry._replace(detail=partial(_describe_upgrade, world, entry.key))
    return entry


def _describe_upgrade(world: World, letter: str) -> list[Text]:
    item, strength = (
        strip_unknown_properties(world.get_component(PLAYER_ID, Inventory).items[letter]),
        get_stats(world, PLAYER_ID).strength,
    )
    if not is_item_identified(world, item.id):
        return [*describe_inventory_item(world, letter)]
    current_stats, upgraded_stats = (
        _format_item_stats(item, strength),
        _format_item_stats(replace(item, level=item.level + 1), strength),
    )
    changes = format_changes(current_stats, upgraded_stats)
    preview_lines: list[Text] = [[(f"Upgraded: {changes}.", "lime")]] if changes else []
    if item.spec.damage:  # the description gives the range without strength, which differs
        return [*preview_lines, item.spec.text]
    return [*preview_lines, *describe_inventory_item(world, letter)]


def _format_item_stats(item: Item, strength: int) -> dict[str, str]:
    return {
        "damage": format_range(compute_item_damage_range(item, strength))
        if item.spec.damage
        else "",
        "armour": format_range(compute_item_armour_range(item)),
        "charges": str(get_max_charges(item)),
        "needs Str": str(get_required_strength(item)),
    }
