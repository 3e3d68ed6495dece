"""Bot tactics for artifacts, weapon families and boss rewards."""

from collections.abc import Iterator

from msgspec.structs import replace

from game.bot.combat_tactics import rank_targets
from game.bot.equipment_tactics import estimate_equip_gain
from game.bot.inventory_view import PowerOption
from game.bot.navigation import Navigator
from game.bot.observation import Observation
from game.bot.power_scoring import iter_power_options
from game.content.registry import get_content
from game.content.schemas import effects as fx
from game.content.schemas.dialogue import Offer
from game.core.geometry import add_points, get_direction
from game.core.rng import create_rng
from game.model.commands import Command, Move, PickUp, Use
from game.model.item_generation import to_id_tuple
from game.model.items import Item
from game.rules.weapon_moves import find_lunge_target

MAX_PROTECTIVE_DISTANCE = 2  # to the nearest attacker
MIN_PROTECTIVE_HP_FRACTION = 0.3  # of current HP that the fight is expected to cost
MAPPING_INTERVAL_TURNS = 40
RATING_TOLERANCE = 0.15  # rewards that rate within this of the best are chosen uniformly


def _iter_artifact_options(observation: Observation) -> Iterator[PowerOption]:
    for option in observation.inventory_view.power_options:
        if isinstance(option.command, Use) and observation.items[option.command.letter].spec.growth:
            yield option


def use_protective_artifact(observation: Observation, navigator: Navigator) -> Command | None:
    """In a close fight, use an artifact whose first effect gives the player a status."""
    attackers = observation.attackers
    if (
        not attackers
        or attackers[0].distance > MAX_PROTECTIVE_DISTANCE
        or observation.expected_hp_loss < MIN_PROTECTIVE_HP_FRACTION * observation.hp
    ):
        return None
    for option in _iter_artifact_options(observation):
        match option.power.effects[:1]:
            case (fx.Status(status=status_id, on=subject),) if (
                (subject == "self" or option.power.aim == "self")
                and not get_content().status[status_id].harmful
                and status_id not in observation.statuses
            ):
                return replace(option.command, target=attackers[0].position)
    return None


def map_surroundings(observation: Observation, navigator: Navigator) -> Command | None:
    """Use a renewable power that maps through walls, when no enemy is visible."""
    if observation.enemies or navigator.turn_count % MAPPING_INTERVAL_TURNS:
        return None
    for option in iter_power_options(observation):
        effects = fx.iter_nested_effects(option.power.effects)
        # A free action is worth more at the start of a fight.
        is_spare = option.renewable and not option.is_free_action
        if is_spare and any(isinstance(effect, fx.Expose) for effect in effects):
            return option.command
    return None


def attack_with_lunge(observation: Observation, navigator: Navigator) -> Command | None:
    """Lunge at a lone enemy that is in line, two cells away, over a safe cell."""
    if "lunging" not in observation.stats.flags or len(observation.enemies) != 1:
        return None
    for enemy in rank_targets(observation, navigator):
        direction = get_direction(observation.player_position, enemy.position)
        if (
            "pinned" not in observation.stats.flags
            and find_lunge_target(observation.world, direction) == enemy.entity
            and navigator.cost_map.compute_costs(allow_threatened=True).item(
                add_points(observation.player_position, direction)
            )
        ):
            return Move(direction)
    return None


def choose_reward(observation: Observation, navigator: Navigator) -> Command | None:
    """Walk to a fixture that a flag created, and take one of its best offers."""
    if observation.attackers:
        return None
    fixtures = get_content().fixture
    for position, sightings in observation.floor.remembered_entities.items():
        spec = fixtures.get(sightings[0].fixture or "")
        if not (spec and spec.appears_on and spec.offers) or sightings[0].spent:
            continue
        if position != observation.player_position:
            return navigator.resume_path(observation, "reward") or navigator.plan_safe_path(
                observation, "reward", observation.floor.create_mask([position])
            )
        ratings = [_evaluate_offer(observation, offer) for offer in spec.offers]
        indexes = [i for i, value in enumerate(ratings) if value >= max(ratings) - RATING_TOLERANCE]
        return PickUp(offer=create_rng(observation.world.run.seed, "bot", spec.id).choice(indexes))
    return None


def _evaluate_offer(observation: Observation, offer: Offer) -> float:
    item_ids = [
        item_id
        for effect in offer.effects
        if isinstance(effect, fx.Drop)
        for item_id in to_id_tuple(effect.loot.item)
    ]
    return max((estimate_equip_gain(observation, Item(key))[0] for key in item_ids), default=0)
