"""NPC dialogue and trade offers."""

from game.actions.preconditions import require_item_choice
from game.content.messages import render_template
from game.content.registry import get_content, get_monster_spec
from game.content.schemas.dialogue import ItemCost, Offer
from game.core.grammar import add_indefinite_article, to_plural, to_sentence_case
from game.ecs.components import AI, Creature, Inventory, Player
from game.ecs.run_state import TICKS_PER_TURN
from game.ecs.world import PLAYER_ID, World
from game.effects.context import EffectContext
from game.effects.dispatch import apply_effects
from game.model import commands
from game.model.command_errors import CommandRejectedError, ItemRequiredError, OfferRequiredError
from game.model.item_generation import to_id_tuple
from game.model.items import Item
from game.rules.inventory import remove_from_inventory
from game.rules.naming import get_creature_name, get_definite_name
from game.rules.player_knowledge import is_item_identified, is_known_vital
from game.rules.quest_flags import is_condition_met


def run_dialogue_line(world: World, speaker: int) -> str:
    """Log and apply the first line of `speaker` whose condition is met; return its text, or ""."""
    spec, ai_state = (
        get_monster_spec(world.get_component(speaker, Creature).kind),
        world.get_component(speaker, AI),
    )
    if ai_state.state == "asleep":
        ai_state.state = "guarding"
    if not (line := next((line for line in spec.talk if is_condition_met(world, line)), None)):
        return ""
    texts = to_id_tuple(line.text)
    text = texts[ai_state.dialogue_count % len(texts)]
    ai_state.dialogue_count += 1
    speaker_name = get_creature_name(world, speaker)
    world.log_message("creature.spoke", speaker=speaker_name, text=text)
    apply_effects(
        EffectContext(
            world,
            speaker,
            world.get_position(PLAYER_ID),
            world.floor.depth,
            get_definite_name(world, speaker),
        ),
        line.effects,
    )
    return render_template("creature.spoke", {"speaker": speaker_name.text, "text": text})


def handle_dialogue(world: World, command: commands.Move, speaker: int) -> int:
    """Run the dialogue and offers of `speaker`. Return 0 ticks for dialogue, one turn for
    a trade.
    """
    spec = get_monster_spec(world.get_component(speaker, Creature).kind)
    message = run_dialogue_line(world, speaker) if command.offer is None else ""
    if not world.is_alive(speaker) or not any(
        is_condition_met(world, offer) for offer in spec.offers
    ):
        return 0
    execute_offer(
        world,
        command,
        spec.offers,
        message or to_sentence_case(get_definite_name(world, speaker)),
        get_definite_name(world, speaker),
        speaker,
    )
    return TICKS_PER_TURN


def execute_offer(
    world: World,
    command: commands.BaseCommand,
    offers: tuple[Offer, ...],
    prompt: str,
    source_name: str,
    user: int | None = None,
) -> None:
    """Charge for the offer selected by `command.offer` and apply its effects; prompt if it is
    `None`.
    """
    available_offers = [offer for offer in offers if is_condition_met(world, offer)]
    if not available_offers:
        raise CommandRejectedError(f"{prompt} has nothing for you.")
    if command.offer is None:
        raise OfferRequiredError(
            prompt,
            [(offer.label, _describe_unmet_cost(world, offer)) for offer in available_offers],
            available_offers,
        )
    if not 0 <= command.offer < len(available_offers):
        raise CommandRejectedError("There is no such offer.")
    offer, inventory = available_offers[command.offer], world.get_component(PLAYER_ID, Inventory)
    if unmet_cost := _describe_unmet_cost(world, offer):
        raise CommandRejectedError(f"That {unmet_cost}.")
    payments = [(_select_payment_letters(world, command, cost), cost.count) for cost in offer.costs]
    choice = require_item_choice(world, command, offer.effects)
    world.get_component(PLAYER_ID, Player).gold -= offer.gold
    for letters, count in payments:
        for letter in letters:
            if count and letter in inventory.items:
                count -= remove_from_inventory(world, letter, count).count
    apply_effects(
        EffectContext(
            world, user, world.get_position(PLAYER_ID), world.floor.depth, source_name, choice
        ),
        offer.effects,
    )


def _find_payment_items(world: World, cost: ItemCost) -> dict[str, Item]:
    inventory = world.get_component(PLAYER_ID, Inventory)
    return {
        letter: item
        for letter, item in inventory.items.items()
        if (item.id == cost.item and is_item_identified(world, item.id))
        or (
            item.spec.item_class == cost.item_class
            and not is_known_vital(world, item)
            and letter not in inventory.equipped
        )
    }


def _select_payment_letters(
    world: World, command: commands.BaseCommand, cost: ItemCost
) -> list[str]:
    """Return the inventory letters that can pay `cost`, with `command.choice` first."""
    letters = list(_find_payment_items(world, cost))
    if cost.item_class and not command.choice:  # prompt even for one candidate: it may be valuable
        raise ItemRequiredError("Give up which?", letters)
    if cost.item_class and command.choice not in letters:
        raise CommandRejectedError("That will not do as payment.")
    # Beyond the chosen item, vital items are taken last.
    items = world.get_component(PLAYER_ID, Inventory).items
    letters.sort(key=lambda letter: (letter != command.choice, items[letter].spec.vital))
    return letters


def _describe_unmet_cost(world: World, offer: Offer) -> str:
    if offer.gold > world.get_component(PLAYER_ID, Player).gold:
        return f"needs {offer.gold} gold"
    for cost in offer.costs:
        if sum(item.count for item in _find_payment_items(world, cost).values()) < cost.count:
            registry = get_content()
            name = (
                registry.item[cost.item]
                if cost.item
                else registry.item_class[cost.item_class or ""]
            ).name
            items = world.get_component(PLAYER_ID, Inventory).items.values()
            if sum(i.count for i in items if i.spec.item_class == cost.item_class) >= cost.count:
                name = f"spare {name}"  # vital and equipped items are not accepted
            if cost.count == 1:
                return f"needs {add_indefinite_article(name)}"
            return f"needs {cost.count} {to_plural(name)}"
    return ""
