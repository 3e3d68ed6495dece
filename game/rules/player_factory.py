"""Creation of the player's components and of the run's item appearances."""

from game.content.registry import get_content, get_item_class
from game.core.rng import create_rng
from game.ecs.components import (
    Component,
    Creature,
    Health,
    Inventory,
    NextTurn,
    Player,
    Position,
    StatusEffects,
)
from game.ecs.run_state import RunState
from game.model.item_generation import generate_item
from game.model.items import Item
from game.rules.inventory import add_to_inventory
from game.rules.item_stats import SLOT_CAPACITIES, get_item_slot
from game.rules.progression import (
    MAX_FOOD,
    get_equipped_letters,
)

INITIAL_HP = 20


INITIAL_STRENGTH = 10


INITIAL_MANA = 4


def assign_item_appearances(run: RunState) -> None:
    """Assign an unidentified name to each potion, scroll and ring that has none in `run`."""
    registry, rng = get_content(), create_rng(run.seed, "looks")
    for item_class in registry.item_class.values():
        unused_appearances = [
            appearance
            for appearance in item_class.looks
            if appearance not in run.appearances.values()
        ]
        rng.shuffle(unused_appearances)
        item_ids = [spec.id for spec in registry.item.values() if spec.item_class == item_class.id]
        run.appearances.update(
            zip(
                [item_id for item_id in item_ids if item_id not in run.appearances],
                unused_appearances,
                strict=False,
            )
        )


def create_player_components(run: RunState) -> list[Component]:
    """Return the components of a level 1 player with the starting kit of `run.role`."""
    role, rng, inventory = get_content().role[run.role], create_rng(run.seed, "kit"), Inventory()
    player = Player(
        INITIAL_STRENGTH, MAX_FOOD, INITIAL_MANA, INITIAL_MANA, spells=list(role.spells)
    )
    for item_roll in role.kit:
        rolled_item = generate_item(rng, item_roll, 1)
        if get_item_class(rolled_item.id).currency:
            player.gold += rolled_item.count
            continue
        item = Item(
            rolled_item.id,
            rolled_item.count,
            item_roll.level or 0,
            rolled_item.brand if item_roll.brand else "",
        )
        letter, slot = add_to_inventory(inventory, item), get_item_slot(item)
        if item.id in run.appearances and item.id not in run.identified:
            run.identified.append(item.id)
        if letter and slot and len(get_equipped_letters(inventory, slot)) < SLOT_CAPACITIES[slot]:
            inventory.equipped.append(letter)
    creature, health = Creature(role.id, "ally", 1), Health(INITIAL_HP, INITIAL_HP)
    return [Position((0, 0)), creature, health, NextTurn(0), StatusEffects(), inventory, player]
