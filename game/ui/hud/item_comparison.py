"""Item tooltips, which compare an item with the equipment that it would replace."""

from game import descriptions
from game.core.grammar import format_range
from game.ecs.components import Inventory
from game.ecs.world import PLAYER_ID, World
from game.model.items import Item
from game.rules.item_stats import (
    SLOT_CAPACITIES,
    compute_item_armour_range,
    compute_item_damage_range,
    get_item_slot,
    get_required_strength,
)
from game.rules.naming import format_item_name
from game.rules.stats import get_stats
from game.ui.core.icons import Icon
from game.ui.hud.item_icons import get_item_icon
from game.ui.widgets.text import Line, Span, Text


def strip_unknown_properties(item: Item) -> Item:
    """Return `item` without the properties that the player has not identified."""
    return item if item.known else Item(item.id, item.count, known=False)


def format_item_title(world: World, item: Item) -> Line:
    icon = get_item_icon(world, item)
    return [
        (Icon(f"{icon.glyph} ", icon.sprite, icon.tinted), icon.colour),
        (format_item_name(world, item), "white"),
    ]


def format_item_tooltip(world: World, item: Item) -> list[Text]:
    """Return the title of `item`, its comparison and its description."""
    return [
        format_item_title(world, item),
        *format_item_comparison(world, item),
        *descriptions.contextual.describe_item(world, item),
    ]


def format_item_comparison(world: World, item: Item) -> list[Text]:
    """Compare `item` with what fills its slot; return [] if it would replace nothing."""
    inventory, slot = world.get_component(PLAYER_ID, Inventory), get_item_slot(item)
    equipped_items = [inventory.items[letter] for letter in inventory.equipped]
    rivals = [other for other in equipped_items if get_item_slot(other) == slot]
    if not slot or len(rivals) < SLOT_CAPACITIES[slot] or any(other is item for other in rivals):
        return []
    strength = get_stats(world, PLAYER_ID).strength
    new_ranges, old_ranges = (_get_ranges(each, strength) for each in (item, rivals[0]))
    spans: list[Span] = []
    for name, new_range in new_ranges.items():
        if any(new_range) or any(old_ranges[name]):
            change = sum(new_range) - sum(old_ranges[name])
            arrow, colour = (
                ("▲", "lime") if change > 0 else ("▼", "red") if change else ("=", "grey")
            )
            text = f"{name} {format_range(new_range)} {arrow}"
            spans += [(text, colour), (f" (now {format_range(old_ranges[name])}) ", "grey")]
    if spans and get_required_strength(strip_unknown_properties(item)) > strength:
        spans.append(("too heavy ▼", "red"))
    heading = [("Instead of ", "grey"), (f"{format_item_name(world, rivals[0])}: ", "tan")]
    return [[*heading, *spans]] if spans else []


def _get_ranges(item: Item, strength: int) -> dict[str, tuple[int, int]]:
    item = strip_unknown_properties(item)
    return {
        "damage": compute_item_damage_range(item, strength) if item.spec.damage else (0, 0),
        "armour": compute_item_armour_range(item),
    }
