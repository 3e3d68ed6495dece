"""How many more turns the player is safe from terrain hazards and harmful fields."""

from collections.abc import Callable

from game.content.effect_harm import is_harmful_effect
from game.content.registry import get_content
from game.content.schemas import effects as fx
from game.content.schemas.creatures import StatusSpec
from game.content.schemas.environment import FieldSpec
from game.ecs.components import Inventory, Player, StatusEffects
from game.ecs.world import PLAYER_ID, World
from game.rules.stats import get_stats

PERMANENT_TURNS = 1_000_000  # the duration of protection that does not expire
STATUS_WARNING_TURNS = 5  # remaining turns at which the player gets an expiry warning


def _list_status_turns(world: World, predicate: Callable[[StatusSpec], object]) -> list[int]:
    """Return the turns left of each of the player's statuses that satisfies `predicate`."""
    return [
        turns or PERMANENT_TURNS
        for status_id, turns in world.get_component(PLAYER_ID, StatusEffects).statuses.items()
        if predicate(get_content().status[status_id])
    ]


def get_flight_turns(world: World, excluded_letter: str = "") -> int:
    """Return the turns of flight left, ignoring the equipped item at `excluded_letter`."""
    if "flying" not in get_stats(world, PLAYER_ID).flags:
        return 0
    inventory = world.get_component(PLAYER_ID, Inventory)
    letters = [k for k in inventory.equipped if "flying" in inventory.items[k].spec.flags]
    resource_ids = [
        inventory.items[k].spec.flight_resource for k in letters if k != excluded_letter
    ]
    if None in resource_ids:
        return PERMANENT_TURNS
    status_turns = _list_status_turns(world, lambda spec: "flying" in spec.flags)
    amounts, specs = world.get_component(PLAYER_ID, Player).resources, get_content().resource
    stored_turns = sum(amounts.get(key, specs[key].start) for key in resource_ids if key)
    turns = stored_turns + max(status_turns, default=0 if letters else PERMANENT_TURNS)
    return min(turns, PERMANENT_TURNS)


def get_field_protection_turns(world: World, field: FieldSpec) -> int:
    """Return the turns for which no effect of `field` can affect the player."""
    return get_protection_turns(world, field.effects)


def get_protection_turns(world: World, effects: fx.Effects) -> int:
    """Return the turns for which the player is immune to all of `effects`."""
    return min((_get_immunity_turns(world, effect) for effect in effects), default=0)


def can_harm_player(world: World, effect: fx.Effect) -> bool:
    """Return whether `effect`, applied now to the player's cell, would harm the player."""
    if isinstance(effect, fx.Field):
        return is_field_dangerous(world, get_content().field[effect.field])
    return is_harmful_effect(effect) and not _get_immunity_turns(world, effect)


def _get_immunity_turns(world: World, effect: fx.Effect) -> int:
    """Return the turns until the first status that contributes to immunity to `effect` expires."""
    stats = get_stats(world, PLAYER_ID)
    match effect:
        case fx.Damage(element=element) if stats.resistances.get(element, 0) >= 100:
            status_turns = _list_status_turns(world, lambda spec: spec.resist.get(element, 0) > 0)
        case fx.Status(status=status_id) if status_id in stats.status_immunities:
            status_turns = _list_status_turns(world, lambda spec: status_id in spec.immune)
        case _:
            return 0
    return min(status_turns, default=PERMANENT_TURNS)


def is_field_dangerous(world: World, field: FieldSpec) -> bool:
    """Return whether `field` is harmful and the player's protection is absent or expiring."""
    return field.harmful and get_field_protection_turns(world, field) <= STATUS_WARNING_TURNS


def is_about_to_fall(world: World) -> bool:
    """Return whether the player is over a terrain hazard with flight that is expiring."""
    is_over_hazard = bool(world.floor.get_terrain(world.get_position(PLAYER_ID)).hazard)
    return is_over_hazard and get_flight_turns(world) <= STATUS_WARNING_TURNS
