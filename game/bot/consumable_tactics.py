"""Bot tactics for identifying items, using permanent boosts and managing the inventory."""

from game.bot.build_tactics import choose_spell_to_learn
from game.bot.equipment_tactics import is_potential_upgrade
from game.bot.inventory_view import get_nutrition, get_perceived_item, get_use_effects
from game.bot.navigation import Navigator
from game.bot.observation import Observation
from game.content.registry import get_content, get_item_class
from game.content.schemas import effects as fx
from game.core.geometry import get_square_area
from game.model.commands import Command, Drop, Equip, Use
from game.model.items import Item
from game.rules.item_stats import SLOT_CAPACITIES, get_item_slot
from game.rules.progression import get_equipped_letters

PERMANENT_STATS = ("strength", "max_hp", "max_mana", "level")
INVENTORY_SOFT_LIMIT = 46  # slots


def use_permanent_boosts(observation: Observation, navigator: Navigator) -> Command | None:
    """Use an item that teaches a new spell or permanently raises a stat."""
    for letter, item in observation.items.items():
        for effect in get_use_effects(item) if get_item_class(item.id).consumed else ():
            if isinstance(effect, fx.Learn):
                if spell_id := choose_spell_to_learn(observation, effect):
                    return Use(letter, learn=spell_id)
                break
            if (
                isinstance(effect, fx.Gain)
                and effect.stat in PERMANENT_STATS
                and effect.get_amount_range(0)[0] > 0
            ):
                return Use(letter)
    return None


def try_unidentified_item(observation: Observation, navigator: Navigator) -> Command | None:
    """Use or equip an unidentified item when HP is high and no enemy is visible."""
    if observation.enemies or observation.hp < 0.85 * observation.max_hp or observation.statuses:
        return None
    for letter, item_class in observation.inventory_view.unidentified:
        if slot := get_content().item_class[item_class].slot:
            if len(get_equipped_letters(observation.inventory, slot)) < SLOT_CAPACITIES[slot]:
                return Equip(letter)
        elif observation.level >= 2 and (item_class != "potion" or _is_safe_to_drink(observation)):
            return Use(letter)
    return None


def _is_safe_to_drink(observation: Observation) -> bool:
    """Return whether the player could survive an unknown potion releasing fire or gas here."""
    floor = observation.floor
    nearby_terrain = [
        floor.get_remembered_terrain(position)
        for position in get_square_area(observation.player_position, 1).list_points()
    ]
    return observation.level >= 3 and not any(
        terrain_spec.fuel or terrain_spec.solid for terrain_spec in nearby_terrain
    )


def should_acquire_item(observation: Observation, ground_item: Item) -> bool:
    """Return whether `ground_item`, which has no price, is worth taking."""
    item = get_perceived_item(observation.world, ground_item)
    if len(observation.inventory.items) > INVENTORY_SOFT_LIMIT + 3:
        return False
    if item and item.spec.instant:
        return observation.hp < observation.max_hp
    if item and get_item_slot(item) and not item.spec.vital:
        return is_potential_upgrade(observation, item)
    return True


def drop_least_valuable_item(observation: Observation, navigator: Navigator) -> Command | None:
    """Drop the least valuable item when the inventory exceeds `INVENTORY_SOFT_LIMIT`."""
    if len(observation.inventory.items) <= INVENTORY_SOFT_LIMIT:
        return None
    droppable_items = [
        (
            item.spec.price * (not get_item_slot(item) or is_potential_upgrade(observation, item)),
            letter,
        )
        for letter, item in observation.items.items()
        if letter not in observation.inventory.equipped
        and not item.spec.vital
        and not get_nutrition(item)
    ]
    navigator.finished_positions.add(observation.player_position)
    return Drop(min(droppable_items)[1]) if droppable_items else None
