"""Matches player actions against the restrictions of gods and challenges."""

from collections.abc import Iterable

from msgspec import Struct

from game.content.registry import get_content
from game.content.schemas import effects as fx
from game.content.schemas.conducts import ActionKind, Restriction
from game.ecs.components import Inventory, Player
from game.ecs.world import PLAYER_ID, World
from game.model.items import Item
from game.rules.conditions import has_tag, is_effect_condition_met
from game.rules.inventory import unequip_item
from game.rules.naming import format_item_name
from game.rules.stats import get_max_mana


class PlayerAction(Struct, frozen=True):
    """One aspect of a command. `ActionKind` documents the tags of each kind."""

    kind: ActionKind
    tags: tuple[str, ...] = ()
    item: Item | None = None
    target: int | None = None  # a creature whose tags also count


def get_power_tags(power: fx.Power | None) -> tuple[str, ...]:
    """Return the conduct tags for what `power` does to its user.

    A healing status or a plant counts only as the first effect, which is the purpose of the power.
    """
    if not power:
        return ()
    effects, registry = list(fx.iter_nested_effects(power.effects)), get_content()
    primary_effects = effects[:1]
    if primary_effects and isinstance(primary_effects[0], fx.Place):
        primary_effects = list(registry.fixture[primary_effects[0].fixture].effects[:1])
    statuses = [registry.status[e.status] for e in primary_effects if isinstance(e, fx.Status)]
    effects += [*primary_effects, *(effect for status in statuses for effect in status.each_turn)]
    tag_states = {
        "healing": any(isinstance(e, fx.Heal) and "is:ally" not in e.only for e in effects),
        "invisibility": any(
            isinstance(e, fx.Status) and "invisible" in registry.status[e.status].flags
            for e in effects
        ),
        "teleportation": any(
            isinstance(e, fx.Teleport) and (power.aim == "self" or e.on == "self") for e in effects
        ),
    }
    return tuple(tag for tag, is_set in tag_states.items() if is_set)


def create_item_action(kind: ActionKind, item: Item) -> PlayerAction:
    return PlayerAction(kind, (item.id, item.spec.item_class, *get_power_tags(item.spec.use)), item)


def find_restriction(
    world: World, restrictions: Iterable[Restriction], action: PlayerAction
) -> Restriction | None:
    """Return the first of `restrictions` that matches `action`, or None."""

    def has_action_tag(tag: str) -> bool:
        return has_tag(world, action.target, tag) if action.target else tag in action.tags

    for restriction in restrictions:
        if (
            restriction.action == action.kind
            and (not restriction.only or any(map(has_action_tag, restriction.only)))
            and not any(map(has_action_tag, restriction.unless))
            and (not restriction.when or is_effect_condition_met(world, restriction.when, None))
        ):
            return restriction
    return None


def unequip_restricted_items(world: World, restrictions: tuple[Restriction, ...]) -> None:
    """Unequip each item, cursed or not, that `restrictions` would not let the player equip."""
    inventory = world.get_component(PLAYER_ID, Inventory)
    for letter in list(inventory.equipped):
        item = inventory.items[letter]
        if find_restriction(world, restrictions, create_item_action("equip", item)):
            unequip_item(world, PLAYER_ID, letter)
            world.log_message("item.unequipped", item=format_item_name(world, item))
    player = world.get_component(PLAYER_ID, Player)
    player.mana = min(player.mana, get_max_mana(world))  # no turn passes to do this
