"""Validation and prompts shared by command handlers."""

from game.content.registry import get_content
from game.content.schemas import effects as fx
from game.content.schemas.creatures import SpellSpec
from game.content.schemas.effects import Effects, Power
from game.content.schemas.modifiers import Flag
from game.core.geometry import Point, compute_distance
from game.ecs.components import Creature, Health, Inventory, Player, StatusEffects
from game.ecs.world import PLAYER_ID, World
from game.effects.area_effects import can_place_fixture
from game.effects.item_effects import (
    find_item_choice_effect,
    get_alterable_letters,
)
from game.effects.trap_effects import get_trap_placement
from game.model.command_errors import (
    CommandRejectedError,
    ConfirmationRequiredError,
    ItemRequiredError,
    TargetRequiredError,
)
from game.model.commands import BaseCommand
from game.model.items import Item
from game.model.terrain import get_terrain_table
from game.rules.abilities import get_cast_rejection, get_castable_ids
from game.rules.combat import compute_max_effect_damage
from game.rules.conditions import matches_tags
from game.rules.fov import is_line_clear
from game.rules.naming import format_item_name, get_definite_name
from game.rules.player_knowledge import (
    get_sale_price,
    get_visible_monsters,
    is_cell_visible,
    is_creature_visible,
)
from game.rules.protection import can_harm_player
from game.rules.stats import get_health_percent, get_stats
from game.rules.targeting import AimResult, compute_affected_cells, compute_aim


def require_confirmation(command: BaseCommand, prompt: str) -> None:
    """Request confirmation with `prompt` unless `command.confirmed` is set."""
    if not command.confirmed:
        raise ConfirmationRequiredError(prompt)


def require_inventory_item(world: World, letter: str) -> Item:
    """Return the player's item at `letter`; reject the command if there is none."""
    if item := world.get_component(PLAYER_ID, Inventory).items.get(letter):
        return item
    raise CommandRejectedError("You have no such item.")


def require_target(world: World, command: BaseCommand, power: Power, prompt: str) -> Point:
    """Return the validated target of `command` for `power`, requesting one with `prompt` if
    missing.
    """
    player_position, target = world.get_position(PLAYER_ID), command.target
    if power.aim == "self":
        if any(isinstance(effect, fx.Damage | fx.Strike) for effect in power.effects):
            _confirm_peaceful_targets(
                world,
                command,
                power,
                compute_aim(
                    world, player_position, power, player_position, use_player_knowledge=True
                ),
            )
        return player_position
    if target is None:
        raise TargetRequiredError(prompt, power)
    if not world.floor.contains_point(target):
        raise CommandRejectedError("That is off the map.")
    if power.aim == "smite":
        has_clear_line = is_line_clear(
            world.floor, ~get_terrain_table().solid, player_position, target
        )
        if not is_cell_visible(world, target) or (power.range <= 1 and not has_clear_line):
            raise CommandRejectedError("You must see that square.")
        if compute_distance(player_position, target) > power.range:
            raise CommandRejectedError(f"That is too far: the range is {power.range}.")
    elif target == player_position:
        raise CommandRejectedError("Aim it away from yourself.")
    aim_result = compute_aim(world, player_position, power, target, use_player_knowledge=True)
    if (
        player_position in aim_result.area
        and power.affects == "all"
        and any(can_harm_player(world, effect) for effect in power.effects)
    ):
        require_confirmation(command, "You will be caught in it yourself. Go on?")
    _confirm_peaceful_targets(world, command, power, aim_result)
    _confirm_lethal_self_damage(world, command, power)
    return target


def confirm_empty_area(world: World, command: BaseCommand, power: Power) -> None:
    """Ask before an attack around the player that would affect no visible creature."""
    is_attack = all(
        effect.on == "self" or isinstance(effect, fx.Damage | fx.Strike | fx.Status | fx.Push)
        for effect in power.effects
    )
    if not (is_attack and power.aim == "self" and power.affects == "foes" and power.radius):
        return
    position = world.get_position(PLAYER_ID)
    area = compute_aim(world, position, power, position, use_player_knowledge=True).area
    monsters = [m for m in get_visible_monsters(world) if world.get_position(m) in area]
    if not monsters:
        require_confirmation(command, "No monster that you can see is in range. Go on?")
    elif not any(
        effect.on != "self" and matches_tags(world, monster, effect.only, effect.unless)
        for effect in power.effects
        for monster in monsters
    ):
        require_confirmation(command, "It would affect no monster that you can see. Go on?")


def _confirm_lethal_self_damage(world: World, command: BaseCommand, power: Power) -> None:
    current_hp = world.get_component(PLAYER_ID, Health).hp
    for effect in power.effects:
        if (
            isinstance(effect, fx.Damage)
            and effect.on == "self"
            and compute_max_effect_damage(world, effect, world.floor.depth, PLAYER_ID) >= current_hp
        ):
            require_confirmation(command, "It draws on your life, and may kill you. Go on?")


def _confirm_peaceful_targets(
    world: World, command: BaseCommand, power: Power, aim_result: AimResult
) -> None:
    if power.affects in ("foes", "friends"):
        return
    for entity in filter(
        None,
        map(world.creature_by_position.get, compute_affected_cells(world, aim_result, power, True)),
    ):
        if (
            is_creature_visible(world, entity)
            and world.get_component(entity, Creature).faction == "peaceful"
        ):
            require_confirmation(
                command,
                f"That will hit {get_definite_name(world, entity)}, who is peaceful. Go on?",
            )


def reject_ineffective_power(world: World, power: Power, target: Point) -> None:
    """Reject the command, before any cost is paid, if the first effect of `power` is
    known to fail.
    """
    player_position = world.get_position(PLAYER_ID)
    match power.effects[:1]:
        case (fx.Place() as effect,) if power.aim == "self" and not can_place_fixture(
            world, effect, player_position
        ):
            raise CommandRejectedError("There is no room for it here.")
        case (fx.Learn() as effect,) if set(effect.spells) <= set(
            world.get_component(PLAYER_ID, Player).spells
        ):
            raise CommandRejectedError("You already know all that it teaches.")
        case (fx.SetTrap() as effect,) if target == player_position or not can_place_fixture(
            world, get_trap_placement(world, effect), target
        ):
            raise CommandRejectedError("There is no room for a trap there.")
        case (fx.Leap(),) if "pinned" in get_stats(world, PLAYER_ID).flags:
            raise CommandRejectedError("You cannot leap while you are held.")
        case (fx.Reveal(what="map"),) if not world.floor.mappable:
            raise CommandRejectedError("This place refuses to be mapped.")
        case (fx.Teleport(within=0),) if (
            power.aim == "self" and world.floor.no_teleport[player_position]
        ):
            raise CommandRejectedError("A ward here forbids teleporting.")
        case (fx.Turn() as effect,) if _is_single_conversion(power):
            _reject_unconvertible_target(world, effect, target)
        case (fx.RaiseDead(),):
            area = compute_aim(
                world, player_position, power, target, use_player_knowledge=True
            ).area
            remembered_fixture_ids = [
                remembered.fixture
                for position in area
                for remembered in world.floor.remembered_entities.get(position, ())
            ]
            if not any(
                fixture_id and get_content().fixture[fixture_id].corpse
                for fixture_id in remembered_fixture_ids
            ):
                raise CommandRejectedError("There is no corpse that you know of within reach.")


def _is_single_conversion(power: Power) -> bool:
    """Return whether `power` does nothing unless its first effect converts the aimed monster."""
    affects_only_allies = all("is:ally" in effect.only for effect in power.effects[1:])
    return power.aim == "smite" and not power.radius and affects_only_allies


def _reject_unconvertible_target(world: World, effect: fx.Turn, target: Point) -> None:
    monster = world.creature_by_position.get(target, PLAYER_ID)
    if monster == PLAYER_ID or not is_creature_visible(world, monster):
        raise CommandRejectedError("Aim it at a monster.")
    creature = world.get_component(monster, Creature)
    if creature.faction == effect.side:
        return
    if creature.boss and effect.side != "hostile":
        raise CommandRejectedError("A boss never changes sides.")
    if get_health_percent(world, monster) > effect.below:
        raise CommandRejectedError(f"It must have {effect.below:g}% of its health or less.")


def require_castable_spell(world: World, spell_id: str) -> SpellSpec:
    """Return the spec of `spell_id`, if the player knows it and can pay for it now."""
    if spell_id not in get_castable_ids(world):
        raise CommandRejectedError("You do not know that spell.")
    spell = get_content().spell[spell_id]
    if rejection_message := get_cast_rejection(world, spell):
        raise CommandRejectedError(rejection_message)
    return spell


def require_item_choice(
    world: World, command: BaseCommand, effects: Effects, consumed_letter: str = ""
) -> str:
    """Return the letter of the item that `effects` will alter, or "" if they need no choice.

    `consumed_letter` is the item being consumed, which cannot be chosen.
    """
    if not (effect := find_item_choice_effect(effects)):
        return ""
    letters = [
        letter for letter in get_alterable_letters(world, effect) if letter != consumed_letter
    ]
    if not letters:
        raise CommandRejectedError(f"You have nothing to {effect.how}.")
    if not command.choice:
        raise ItemRequiredError(f"{effect.how.capitalize()} which item?", letters, effect.how)
    if command.choice not in letters:
        raise CommandRejectedError(f"You cannot {effect.how} that.")
    item = require_inventory_item(world, command.choice)
    if effect.how == "sell":
        require_confirmation(
            command, f"Sell {format_item_name(world, item)} for {get_sale_price(world, item)} gold?"
        )
    return command.choice


def get_flag_status_name(world: World, flag: Flag) -> str:
    """Return the name of the player's status that grants `flag`, or `flag` if none does."""
    specs = [
        get_content().status[status]
        for status in world.get_component(PLAYER_ID, StatusEffects).statuses
    ]
    return next((spec.name for spec in specs if flag in spec.flags), flag)
