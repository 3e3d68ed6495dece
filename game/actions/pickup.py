"""Picking up and buying items, unlocking, and using fixtures."""

from game.actions.dialogue import execute_offer
from game.actions.preconditions import require_confirmation
from game.content.registry import get_content, get_monster_spec
from game.content.schemas.dialogue import Offer
from game.content.schemas.effects import Effects, Win
from game.core.geometry import compute_distance
from game.core.grammar import add_indefinite_article
from game.ecs.components import Creature, Fixture, GroundItem, Inventory, Player
from game.ecs.fixture_components import Container, RemovalTrigger
from game.ecs.run_state import TICKS_PER_TURN
from game.ecs.world import PLAYER_ID, World
from game.effects.fixtures import (
    consume_fixture_use,
    find_armed_fixtures,
    open_container,
    trigger_fixture,
)
from game.effects.pickup import pick_up_item
from game.model import commands
from game.model.command_errors import CommandRejectedError, OfferRequiredError
from game.rules.fov import is_fixture_spent
from game.rules.ground_items import find_pickup_target, list_excluded_choices
from game.rules.inscriptions import has_inscription, read_inscription
from game.rules.inventory import find_item_letter, has_inventory_space, remove_from_inventory
from game.rules.naming import format_item_name
from game.rules.switches import toggle_switch

MAX_SHOPKEEPER_DISTANCE = 10  # cells between a shop item and its seller


def handle_pick_up(world: World, command: commands.PickUp) -> int:
    """Take an item at the player's position, or else use a fixture there."""
    player_position, fixture_specs = world.get_position(PLAYER_ID), get_content().fixture
    if target := find_pickup_target(world, player_position):
        return _take_or_buy_item(world, command, *target)
    for entity, fixture in world.get_components_at(player_position, Fixture):
        if not fixture.hidden and (
            world.has_component(entity, Container)
            or fixture_specs[fixture.id].offers
            or fixture_specs[fixture.id].is_operated_by_hand
        ):
            return use_fixture(world, command, entity)
    for _, fixture in world.get_components_at(player_position, Fixture):
        if has_inscription(fixture) and not fixture.hidden:
            read_inscription(world, fixture)
            return 0
    raise CommandRejectedError("There is nothing here to pick up.")


def _take_or_buy_item(
    world: World, command: commands.PickUp, entity: int, ground_item: GroundItem
) -> int:
    player, name = world.get_component(PLAYER_ID, Player), format_item_name(world, ground_item.item)
    if not has_inventory_space(world, ground_item.item):
        raise CommandRejectedError("Your pack is full.")
    if ground_item.price and not _is_shop_open(world):
        raise CommandRejectedError(
            "It is locked to its shelf, and nobody here will sell it to you."
        )
    if ground_item.price > player.gold:
        raise CommandRejectedError(
            f"The price of {name} is {ground_item.price} gold, and you have {player.gold}."
        )
    if ground_item.price:
        require_confirmation(
            command, f"Buy {name} for {ground_item.price} of your {player.gold} gold?"
        )
    if list_excluded_choices(world, entity):
        require_confirmation(command, f"Take {name}, and give up the rest?")
    for trap in find_armed_fixtures(world, world.get_position(entity), RemovalTrigger):
        if not (trap_fixture := world.get_component(trap, Fixture)).hidden:
            require_confirmation(
                command,
                f"Taking it will spring the {get_content().fixture[trap_fixture.id].name}. Go on?",
            )
    effects = _choose_pickup_effects(command, ground_item.item.spec.on_pickup, name)
    player.gold -= ground_item.price
    pick_up_item(world, entity, effects)
    return TICKS_PER_TURN


def _is_shop_open(world: World) -> bool:
    return any(
        creature.faction == "peaceful"
        and get_monster_spec(creature.kind).offers
        and compute_distance(world.get_position(entity), world.get_position(PLAYER_ID))
        <= MAX_SHOPKEEPER_DISTANCE
        for entity, creature in world.query(Creature)
    )


def _choose_pickup_effects(command: commands.PickUp, effects: Effects, item_name: str) -> Effects:
    """Return `effects`, or the `alternative` of their `Win` if `command.offer` selects it."""
    win = next((e for e in effects if isinstance(e, Win) and e.alternative), None)
    if win is None:
        return effects
    offers = [
        Offer(label="Take it and end the run: a win, for double score", effects=effects),
        Offer(label=win.alternative_label, effects=win.alternative),
    ]
    if command.offer is None:
        prompt = f"You reach for {item_name}."
        raise OfferRequiredError(prompt, [(offer.label, "") for offer in offers], offers)
    if not 0 <= command.offer < len(offers):
        raise CommandRejectedError("There is no such offer.")
    return offers[command.offer].effects


def consume_key(world: World, key_id: str, lock_name: str) -> None:
    """Remove one `key_id` from the inventory; reject the command if there is none."""
    inventory = world.get_component(PLAYER_ID, Inventory)
    if not (letter := find_item_letter(inventory, key_id)):
        raise CommandRejectedError(
            f"The {lock_name} needs {add_indefinite_article(get_content().item[key_id].name)}."
        )
    remove_from_inventory(world, letter, 1)
    world.log_message("item.key_used", item=get_content().item[key_id].name)


def use_fixture(world: World, command: commands.BaseCommand, entity: int) -> int:
    """Open the container `entity` or run its offers, and return the duration in ticks."""
    fixture = world.get_component(entity, Fixture)
    spec = get_content().fixture[fixture.id]
    if is_fixture_spent(fixture):
        raise CommandRejectedError(f"The {spec.name} has nothing more to give.")
    if world.has_component(entity, Container):
        if spec.key:
            consume_key(world, spec.key, spec.name)
        if fixture.contents:
            world.log_message("fixture.looted", fixture=spec.name)
        else:
            world.log_message("fixture.empty", fixture=spec.name)
        open_container(world, entity)
    elif spec.toggled_by == "hand":
        toggle_switch(world, entity)
    elif spec.trigger == "use":
        trigger_fixture(world, entity)
    elif spec.offers:
        execute_offer(
            world, command, spec.offers, f"The {spec.name}", add_indefinite_article(spec.name)
        )
        if world.try_component(entity, Fixture):
            consume_fixture_use(world, entity)
    else:
        inscription_text = f' It reads: "{fixture.detail}"' if fixture.detail else ""
        raise CommandRejectedError(f"The {spec.name} is in the way.{inscription_text}")
    return TICKS_PER_TURN
