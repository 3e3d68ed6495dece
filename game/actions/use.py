"""Handlers for the `Use`, `Throw` and `Cast` commands."""

from msgspec.structs import replace

from game.actions.dig_down import confirm_dig_down, is_power_digging_down
from game.actions.equipment import require_droppable_item, validate_unequip
from game.actions.pending_item import discard_pending_item
from game.actions.preconditions import (
    confirm_empty_area,
    reject_ineffective_power,
    require_castable_spell,
    require_inventory_item,
    require_item_choice,
    require_target,
)
from game.actions.spell_learning import require_spell_choices
from game.content.registry import get_item_class
from game.content.schemas.creatures import SpellSpec
from game.content.schemas.effects import Power
from game.core.grammar import format_count
from game.ecs.components import Creature, Fixture, Inventory, Player
from game.ecs.events import Attacked, ItemLanded, ItemUsed, SpellCast, VisualEffect
from game.ecs.run_state import TICKS_PER_TURN
from game.ecs.world import PLAYER_ID, World
from game.effects.context import EffectContext
from game.effects.dispatch import apply_effects, apply_power
from game.effects.item_effects import find_item_choice_effect, get_alterable_letters
from game.effects.visual import show_visual_effect
from game.model import commands
from game.model.command_errors import CommandRejectedError
from game.model.items import Item
from game.rules.abilities import pay_spell_cost
from game.rules.combat import resolve_strike
from game.rules.ground_items import drop_item
from game.rules.inventory import identify_item_type, remove_from_inventory
from game.rules.item_growth import record_item_use
from game.rules.item_stats import get_current_charges, get_next_charge_percent, get_use_verb
from game.rules.movement import apply_fall, apply_terrain_effects
from game.rules.naming import get_item_type_name
from game.rules.player_knowledge import is_item_identified
from game.rules.stats import get_stats
from game.rules.status_effects import remove_statuses_broken_by
from game.rules.targeting import compute_aim

DEFAULT_THROW_POWER = Power(aim="bolt", range=8, effects=())


def get_item_power(world: World, item: Item) -> int:
    """Return the power of `item`: its level if it can gain levels, else the floor's depth."""
    if item.spec.growth:
        return item.level
    if get_item_class(item.id).upgradable:
        return item.level + int(get_stats(world, PLAYER_ID).bonuses["power"])
    return world.floor.depth


def get_spell_power(world: World, spell: SpellSpec) -> int:
    """Return the power of `spell`. The `spell_power` stat scales it only if it costs mana."""
    stats = get_stats(world, PLAYER_ID)
    power = world.get_component(PLAYER_ID, Creature).level + int(stats.bonuses["power"])
    percent = max(0, 100 + int(stats.bonuses["spell_power"])) if spell.mana else 100
    return power * percent // 100


def handle_use(world: World, command: commands.Use) -> int:
    item, inventory = (
        require_inventory_item(world, command.letter),
        world.get_component(PLAYER_ID, Inventory),
    )
    spec, item_class, name = item.spec, get_item_class(item.id), get_item_type_name(world, item.id)
    if not spec.use:
        hint = " Throw it." if spec.lands or item_class.missile else ""
        raise CommandRejectedError(f"The {name} cannot be used like that.{hint}")
    if item_class.slot and command.letter not in inventory.equipped:
        raise CommandRejectedError(f"You must put the {name} on first.")
    if spec.charges and get_current_charges(item) <= 0:
        if not spec.timed_recharge:
            percent = get_next_charge_percent(item)
            raise CommandRejectedError(f"The {name} has only {percent}% of a charge.")
        recharge_text = format_count((item.recharge_turns_left - 1) % spec.recharge + 1, "turn")
        raise CommandRejectedError(f"The {name} needs {recharge_text} to recharge.")
    player = world.get_component(PLAYER_ID, Player)
    power = require_spell_choices(world, command, spec.use)
    is_consumed = item_class.consumed and not spec.charges
    choice_effect = find_item_choice_effect(spec.use.effects)
    if (spec.use.aim != "self" or choice_effect) and not is_item_identified(world, item.id):
        identify_item_type(world, item)  # the prompt reveals the type
        player.pending_letter = command.letter * is_consumed
    if (
        choice_effect
        and player.pending_letter
        and set(get_alterable_letters(world, choice_effect)) <= {command.letter}
    ):
        world.log_message("item.nothing_to_alter", alteration=choice_effect.how)
        discard_pending_item(world)
        return TICKS_PER_TURN
    if is_digging_down := is_power_digging_down(world, command, spec.use):
        confirm_dig_down(world, command)
        target = world.get_position(PLAYER_ID)
    else:
        target = require_target(world, command, spec.use, f"Aim the {spec.name} where?")
    if is_item_identified(world, item.id):
        reject_ineffective_power(world, spec.use, target)
        confirm_empty_area(world, command, spec.use)
    choice = require_item_choice(world, command, spec.use.effects, command.letter * is_consumed)
    player.pending_letter = ""
    world.log_message("item.used", verb=get_use_verb(item), item=get_item_type_name(world, item.id))
    identify_item_type(world, item, use_pronoun=True)
    if is_consumed:
        remove_from_inventory(world, command.letter, 1)
    elif spec.charges:
        inventory.items[command.letter] = replace(
            item, recharge_turns_left=item.recharge_turns_left + spec.recharge, known=True
        )
    source_name = f"your {spec.name}"
    context = EffectContext(
        world, PLAYER_ID, target, get_item_power(world, item), source_name, choice
    )
    world.emit_event(ItemUsed(PLAYER_ID, item, target))
    if is_digging_down:
        apply_fall(world, PLAYER_ID)
    else:
        _activate_player_power(context, power)
    if not is_consumed:
        record_item_use(world, command.letter)
    return TICKS_PER_TURN


def _activate_player_power(context: EffectContext, power: Power) -> None:
    if power.aim != "self":
        remove_statuses_broken_by(context.world, PLAYER_ID, "attack")
    apply_power(context, power, context.centre)


def handle_cast(world: World, command: commands.Cast) -> int:
    spell = require_castable_spell(world, command.spell)
    target = require_target(world, command, spell.power, f"Aim {spell.name} where?")
    reject_ineffective_power(world, spell.power, target)
    confirm_empty_area(world, command, spell.power)
    choice = require_item_choice(world, command, spell.power.effects)
    pay_spell_cost(world, spell)
    world.emit_event(SpellCast(PLAYER_ID, spell.id, target))
    world.log_message("magic.spell_cast" if spell.mana else "magic.ability_used", spell=spell.name)
    # An ability's name may be a verb phrase, such as "ride the lightning".
    source_name = f"your {spell.name}" if spell.mana else spell.name
    _activate_player_power(
        EffectContext(world, PLAYER_ID, target, get_spell_power(world, spell), source_name, choice),
        spell.power,
    )
    return 0 if spell.free else TICKS_PER_TURN


def handle_throw(world: World, command: commands.Throw) -> int:
    item, player_position = (
        require_droppable_item(world, command.letter),
        world.get_position(PLAYER_ID),
    )
    spec, name = item.spec, get_item_type_name(world, item.id)
    validate_unequip(world, command, command.letter)
    impact_power = spec.lands or DEFAULT_THROW_POWER
    projectile_power = create_thrown_power(impact_power)
    displayed_power = (
        projectile_power if is_item_identified(world, item.id) else DEFAULT_THROW_POWER
    )
    target = require_target(world, command, displayed_power, f"Throw the {name} where?")
    aim_result = compute_aim(world, player_position, projectile_power, target)
    item = remove_from_inventory(world, command.letter, 1)
    show_visual_effect(
        world,
        VisualEffect(
            "missile",
            tuple(aim_result.path),
            spec.colour if displayed_power is projectile_power else "white",
        ),
    )
    victim = world.creature_by_position.get(aim_result.centre)
    if victim and victim != PLAYER_ID and spec.damage and get_item_class(item.id).missile:
        resolve_strike(world, PLAYER_ID, victim, missile=item)
    else:
        world.log_message("item.thrown", item=name)
        # Deals no damage, but alerts the target.
        if victim and victim != PLAYER_ID and not spec.lands:
            world.emit_event(Attacked(PLAYER_ID, victim, False, item))
    # Checked before the effects run, so a thrown seed does not trigger the plant it creates.
    triggers_traps = victim or world.get_components_at(aim_result.centre, Fixture)
    if spec.lands:
        remove_statuses_broken_by(world, PLAYER_ID, "attack")
        identify_item_type(world, item)
        show_visual_effect(
            world, VisualEffect("blast", tuple(aim_result.area), impact_power.colour or spec.colour)
        )
        context = EffectContext(
            world, PLAYER_ID, aim_result.centre, get_item_power(world, item), f"your {spec.name}"
        )
        apply_effects(
            context,
            impact_power.effects,
            aim_result.area or [player_position],
            impact_power.affects,
        )
    else:
        drop_item(world, item, aim_result.centre)
    if triggers_traps:
        world.emit_event(ItemLanded(aim_result.centre))
    if "flying" in spec.flags:
        apply_terrain_effects(world, PLAYER_ID)
    if get_item_class(item.id).missile:
        return max(
            10, round(spec.delay / get_stats(world, PLAYER_ID).get_multiplier("attack_speed"))
        )
    return TICKS_PER_TURN


def create_thrown_power(landing_power: Power) -> Power:
    """Return an item's `lands` power with the aim and range of a throw."""
    return replace(landing_power, aim="bolt", range=DEFAULT_THROW_POWER.range)
