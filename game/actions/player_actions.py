"""Classifies a player command by what it would do, using only the player's knowledge."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from game.actions.deliberate_fall import is_deliberate_fall
from game.actions.use import DEFAULT_THROW_POWER, create_thrown_power
from game.content.registry import get_content, get_monster_spec
from game.content.schemas import effects as fx
from game.content.schemas.conducts import ActionKind, Restriction
from game.core.floor_id import MAIN_BRANCH
from game.core.geometry import Point, add_points, compute_distance
from game.ecs.components import Creature, Fixture, Inventory
from game.ecs.world import PLAYER_ID, World
from game.model import commands
from game.model.items import Item
from game.rules.conditions import matches_tags
from game.rules.conduct import PlayerAction, create_item_action, get_power_tags
from game.rules.factions import get_faction
from game.rules.ground_items import find_pickup_target
from game.rules.player_knowledge import (
    get_visible_enemies,
    is_creature_visible,
    is_item_identified,
)
from game.rules.quest_flags import is_condition_met
from game.rules.targeting import compute_aim
from game.rules.weapon_moves import find_cleave_targets, find_lunge_target


def iter_player_actions(
    world: World, command: commands.Command, restrictions: Iterable[Restriction]
) -> Iterator[PlayerAction]:
    """Yield the actions that `command` would perform. The command need not be valid.

    Actions of a kind that none of `restrictions` names may be omitted, to save their computation.
    """
    if not (kinds := [restriction.action for restriction in restrictions]):
        return
    inventory, position = world.get_component(PLAYER_ID, Inventory), world.get_position(PLAYER_ID)
    power = None
    match command:
        case commands.Move(direction=direction):
            yield from _iter_attacks(world, "strike", add_points(position, direction))
            if lunge_target := find_lunge_target(world, direction):
                yield PlayerAction("strike", target=lunge_target)
            yield from _iter_paid_offers(world, command, add_points(position, direction))
        case commands.Attack():
            yield from _iter_attacks(world, "strike", command.target)
        case commands.Use(letter=letter) if item := inventory.items.get(letter):
            yield create_item_action("use", item)
            power = item.spec.use if is_item_identified(world, item.id) else None
        case commands.Throw(letter=letter) if item := inventory.items.get(letter):
            yield create_item_action("throw", item)
            power = _get_thrown_power(world, item)
        case commands.Equip(letter=letter) if item := inventory.items.get(letter):
            if letter not in inventory.equipped:
                yield create_item_action("equip", item)
        case commands.Cast() if spell := get_content().spell.get(command.spell):
            power = spell.power
            yield PlayerAction("cast", (spell.id, spell.school, *get_power_tags(power)))
        case commands.PickUp() if pickup_target := find_pickup_target(world, position):
            if (ground_item := pickup_target[1]).price:
                yield create_item_action("buy", ground_item.item)
        case commands.PickUp():
            yield from _iter_paid_offers(world, command, position)
        case commands.TakeStairs() if position in world.floor.exits:
            is_up = world.floor.get_terrain(position).stair == "up"
            destination_id = world.floor.exits[position].destination
            yield _create_exit_action(world, "ascend" if is_up else "descend", destination_id)
    if isinstance(command, commands.Use | commands.Throw | commands.Cast):
        yield from _iter_attacks(world, "aim", command.target)
    if power and ("aim" in kinds or "strike" in kinds):
        yield from _iter_area_attacks(world, command, power)
    if "descend" in kinds and is_deliberate_fall(world, command, power):
        yield _create_exit_action(world, "descend", world.floor.floor_below_id)


def _iter_attacks(world: World, kind: ActionKind, position: Point | None) -> Iterator[PlayerAction]:
    target = position and world.creature_by_position.get(position)
    if target and get_faction(world, target) == "hostile" and is_creature_visible(world, target):
        yield PlayerAction(kind, target=target)
        if kind == "strike":
            yield from (PlayerAction(kind, target=e) for e in find_cleave_targets(world, target))


def _get_thrown_power(world: World, item: Item) -> fx.Power:
    if item.spec.lands and is_item_identified(world, item.id):
        return create_thrown_power(item.spec.lands)
    return replace(DEFAULT_THROW_POWER, effects=(fx.Damage(),) if item.spec.damage else ())


def _get_area(world: World, command: commands.Command, power: fx.Power) -> list[Point]:
    position = world.get_position(PLAYER_ID)
    target = position if power.aim == "self" else command.target
    if not target or not world.floor.contains_point(target):
        return []
    return compute_aim(world, position, power, target, use_player_knowledge=True).area


def _iter_area_attacks(
    world: World, command: commands.Command, power: fx.Power
) -> Iterator[PlayerAction]:
    """Yield an action for each visible enemy that `power` would damage, aimed at or not."""
    area = _get_area(world, command, power)
    for enemy in get_visible_enemies(world) if area and power.affects != "friends" else ():
        position = world.get_position(enemy)
        effects = [effect for effect in power.effects if effect.on == "target" and position in area]
        for burst in power.effects:
            # A burst on the user follows a leap, so both kinds are centred on the target.
            if isinstance(burst, fx.Burst) and burst.radius >= compute_distance(
                position, command.target or world.get_position(PLAYER_ID)
            ):
                effects += burst.effects
        for effect in effects:
            if _is_damaging(effect) and matches_tags(world, enemy, effect.only, effect.unless):
                yield PlayerAction("aim", target=enemy)
                if isinstance(effect, fx.Strike):
                    yield PlayerAction("strike", target=enemy)


def _is_damaging(effect: fx.Effect) -> bool:
    if isinstance(effect, fx.Field):
        return get_content().field[effect.field].harmful
    return isinstance(effect, fx.Damage | fx.Strike)


def _iter_paid_offers(
    world: World, command: commands.Command, position: Point
) -> Iterator[PlayerAction]:
    """Yield a purchase if `command` selects an offer at `position` that costs gold."""
    if command.offer is None:
        return
    if (seller := world.creature_by_position.get(position, PLAYER_ID)) != PLAYER_ID:
        offers = get_monster_spec(world.get_component(seller, Creature).kind).offers
    else:
        fixtures = world.get_components_at(position, Fixture)
        offers = tuple(o for _, f in fixtures for o in get_content().fixture[f.id].offers)
    prices = [offer.gold for offer in offers if is_condition_met(world, offer)]
    if 0 <= command.offer < len(prices) and prices[command.offer]:
        yield PlayerAction("buy")


def _create_exit_action(world: World, kind: ActionKind, destination_id: str) -> PlayerAction:
    floor_ids = world.floor.floor_id, destination_id
    tag_states = {
        "main_dungeon": all(key.startswith(f"{MAIN_BRANCH}:") for key in floor_ids),
        "enemy_in_view": bool(get_visible_enemies(world)),
        "secret_left": has_undiscovered_room(world),
    }
    return PlayerAction(kind, tuple(tag for tag, is_set in tag_states.items() if is_set))


def has_undiscovered_room(world: World) -> bool:
    """Return whether the floor has an unentered hidden room whose doors are all still secret."""
    floor = world.floor
    return any(
        room.kind == "hidden"
        and not room.entered
        and room.doors
        and all(floor.get_terrain(door).looks_like for door in room.doors)
        for room in floor.rooms
    )
