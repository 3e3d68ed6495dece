"""Bot tactics for shops: buying wares, and services with the gold that remains."""

from msgspec.structs import replace

from game.bot.equipment_tactics import choose_alteration_target, estimate_equip_gain
from game.bot.inventory_view import get_nutrition, get_perceived_item, get_use_effects
from game.bot.navigation import Navigator, create_move
from game.bot.observation import Observation
from game.content.registry import get_content, get_monster_spec
from game.content.schemas import effects as fx
from game.core.geometry import Point, compute_distance
from game.ecs.components import Creature
from game.ecs.world import World
from game.effects.item_effects import find_item_choice_effect
from game.model.commands import Command, PickUp
from game.model.items import Item
from game.model.terrain import UNKNOWN_TERRAIN
from game.rules.item_stats import get_item_slot
from game.rules.quest_flags import is_condition_met
from game.rules.religion import get_god

MIN_PURCHASE_GAIN = 0.15  # the `estimate_equip_gain` that justifies buying equipment
# The utility of a consumable, on the scale of `estimate_equip_gain`.
FOOD_UTILITY, HEALING_UTILITY, CONSUMABLE_UTILITY = 1.0, 0.4, 0.05
MIN_FOOD_RESERVE = 900  # turns; with more, food counts as any other consumable
MAX_SERVICE_ATTEMPTS = 4  # per vendor


def buy_ware(observation: Observation, navigator: Navigator) -> Command | None:
    """Walk to the affordable ware with the highest utility, and buy it.

    This runs once the floor is explored, when the whole stock is known and its gold is collected.
    """
    if move := navigator.resume_path(observation, "shop"):
        return move
    if navigator.path_purpose == "leave" and navigator.is_following_path(observation):
        return None
    if is_buying_forbidden(observation.world):
        return None
    for position in _rank_wares(observation):
        if position in navigator.finished_positions:
            continue
        if position == observation.player_position:
            navigator.finished_positions.add(position)
            return PickUp(confirmed=True)
        if move := navigator.plan_safe_path(
            observation, "shop", observation.floor.create_mask([position])
        ):
            return move
    if shop_positions := _find_mapped_shop_cells(observation):
        return navigator.plan_safe_path(
            observation, "shop", observation.floor.create_mask(shop_positions)
        )
    return None


def is_buying_forbidden(world: World) -> bool:
    god = get_god(world)
    return bool(god and any(restriction.action == "buy" for restriction in god.forbids))


def _find_mapped_shop_cells(observation: Observation) -> list[Point]:
    """Return the interior of each unentered shop. Magic mapping shows it without its wares."""
    floor = observation.floor
    return [
        position
        for room in floor.rooms
        if not room.entered and (spec := get_content().room.get(room.id))
        if any(nested_step.for_sale for step in spec.place for nested_step in step.also)
        for position in room.rect.to_inset().list_points()
        if floor.memory[position] != UNKNOWN_TERRAIN
    ]


def _rank_wares(observation: Observation) -> list[Point]:
    """Return the positions of the useful, affordable wares: highest utility, then lowest price."""
    ranking = sorted(
        (-_estimate_utility(observation, ware.item), ware.price, position)
        for position, sightings in observation.floor.remembered_entities.items()
        for ware in sightings[-1:]
        if ware.item and 0 < ware.price <= observation.player.gold
    )
    return [position for negated_utility, _, position in ranking if negated_utility < 0]


def _estimate_utility(observation: Observation, ware: Item) -> float:
    item = get_perceived_item(observation.world, ware)
    if item is None:
        return CONSUMABLE_UTILITY
    if get_item_slot(item):
        gain = estimate_equip_gain(observation, item)[0]
        return gain if gain > MIN_PURCHASE_GAIN else 0
    if get_nutrition(item) and observation.inventory_view.food_reserve < MIN_FOOD_RESERVE:
        return FOOD_UTILITY
    if any(isinstance(effect, fx.Heal) for effect in get_use_effects(item)):
        return HEALING_UTILITY
    return CONSUMABLE_UTILITY if item.spec.use or item.spec.lands else 0


def buy_service(observation: Observation, navigator: Navigator) -> Command | None:
    """Pay a visible vendor for its most expensive affordable service that has a useful target."""
    world = observation.world
    for vendor in observation.visible_monsters:
        creature, position = world.get_component(vendor, Creature), world.get_position(vendor)
        if (
            creature.faction == "hostile"
            or navigator.interaction_attempts[position] >= MAX_SERVICE_ATTEMPTS
            or not (service := _choose_service(observation, creature.kind))
        ):
            continue
        if compute_distance(position, observation.player_position) > 1:
            goals = observation.floor.create_mask(observation.floor.list_neighbours(position))
            return navigator.plan_safe_path(observation, "shop", goals)
        navigator.interaction_attempts[position] += 1
        return replace(create_move(observation, position), offer=service[0], choice=service[1])
    return None


def _choose_service(observation: Observation, monster_id: str) -> tuple[int, str] | None:
    """Return the offer index and the inventory letter of the service to buy from `monster_id`."""
    offers = [
        offer
        for offer in get_monster_spec(monster_id).offers
        if is_condition_met(observation.world, offer)
    ]
    for index, offer in sorted(enumerate(offers), key=lambda pair: -pair[1].gold):
        effect = find_item_choice_effect(offer.effects)
        if (
            effect
            and 0 < offer.gold <= observation.player.gold
            and (letter := choose_alteration_target(observation, effect.how, 1))
        ):
            return index, letter
    return None
