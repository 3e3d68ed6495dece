"""The bot tactic for fixtures that exchange items for items, such as the alchemy pot."""

from collections import Counter

from game.bot.inventory_view import get_nutrition, get_use_effects
from game.bot.navigation import Navigator
from game.bot.observation import Observation
from game.content.registry import cache_per_content, get_content, get_item_class
from game.content.schemas import effects as fx
from game.content.schemas.dialogue import Offer
from game.model.commands import Command, PickUp
from game.model.items import Item

MAX_EXCHANGES = 12  # at one fixture
# An item with none of these effects is one that the bot would rarely use.
USEFUL_EFFECT_TYPES = (fx.Heal, fx.Gain, fx.Alter, fx.Teleport, fx.Damage, fx.Summon, fx.Learn)


def _get_product(offer: Offer) -> Item | None:
    match offer.effects:
        case (fx.Drop(give=True, loot=loot),) if isinstance(loot.item, str) and loot.item:
            return Item(loot.item, loot.stack if isinstance(loot.stack, int) else 1)
    return None


@cache_per_content
def _get_workstation_ids() -> frozenset[str]:
    """Return the fixtures whose offers are all unconditional and paid in items."""
    return frozenset(
        spec.id
        for spec in get_content().fixture.values()
        if spec.offers and all(o.costs and not (o.gold or o.needs or o.unless) for o in spec.offers)
    )


def _evaluate_item(item: Item) -> float:
    """Return the percentage of HP that `item` heals, plus a tenth of its nutrition."""
    heal_effects = (effect for effect in get_use_effects(item) if isinstance(effect, fx.Heal))
    return sum(effect.percent for effect in heal_effects) + get_nutrition(item) / 10


def _is_surplus(item: Item) -> bool:
    effects = (*get_use_effects(item), *(item.spec.lands.effects if item.spec.lands else ()))
    return (
        get_item_class(item.id).consumed
        and not item.spec.vital
        and not any(isinstance(e, USEFUL_EFFECT_TYPES) for e in fx.iter_nested_effects(effects))
    )


def _choose_exchange(observation: Observation, offers: tuple[Offer, ...]) -> PickUp | None:
    """Return the next step of a recipe whose product is worth more than its ingredients."""
    counts: Counter[str] = Counter()
    for item in observation.items.values():
        counts[item.id] += item.count
    for index, offer in enumerate(offers):
        costs = {cost.item: cost.count for cost in offer.costs if cost.item}
        if len(costs) < len(offer.costs) or not (product := _get_product(offer)):
            continue
        if _evaluate_item(product) <= sum(_evaluate_item(Item(key)) for key in costs):
            continue
        match [(key, count - counts[key]) for key, count in costs.items() if count > counts[key]]:
            case []:
                return PickUp(offer=index)
            case [(item_id, deficit)] if step := _find_exchange_for_item(
                observation, offers, item_id, deficit
            ):
                return step
    return None


def _find_exchange_for_item(
    observation: Observation, offers: tuple[Offer, ...], item_id: str, deficit: int
) -> PickUp | None:
    """Return an exchange of a surplus item for `item_id`, if the surplus covers `deficit`."""
    exchanges = [
        (PickUp(offer=index, choice=letter), product.count * item.count)
        for index, offer in enumerate(offers)
        if len(offer.costs) == 1 and (product := _get_product(offer)) and product.id == item_id
        for letter, item in observation.items.items()
        if item.spec.item_class == offer.costs[0].item_class and _is_surplus(item)
    ]
    return exchanges[0][0] if sum(count for _, count in exchanges) >= deficit else None


def brew_item(observation: Observation, navigator: Navigator) -> Command | None:
    """Walk to a known alchemy pot and make healing or food, boiling down surplus items first."""
    if observation.attackers:
        return None
    workstation_ids = _get_workstation_ids()
    for position, sightings in observation.floor.remembered_entities.items():
        if (
            sightings[0].fixture not in workstation_ids
            or sightings[0].spent
            or sightings[-1].item
            or navigator.interaction_attempts[position] >= MAX_EXCHANGES
        ):
            continue
        if move := navigator.resume_path(observation, "brew"):
            return move
        if exchange := _choose_exchange(
            observation, get_content().fixture[sightings[0].fixture].offers
        ):
            navigator.interaction_attempts[position] += 1
            if position == observation.player_position:
                return exchange
            goals = observation.floor.create_mask([position])
            return navigator.plan_safe_path(observation, "brew", goals)
    return None
