"""Handlers for effects that apply to one creature."""

from game.content.messages import Tone
from game.content.registry import get_content, get_monster_spec
from game.content.schemas import effects as fx
from game.content.schemas.base import Element
from game.core.geometry import get_direction, get_neighbours
from game.core.grammar import is_plural_name, to_definite, to_third_person
from game.ecs.components import AI, Creature, Health, Inventory, Player, StatusEffects
from game.ecs.events import FoodEaten
from game.ecs.messages import CreatureName
from game.ecs.world import PLAYER_ID
from game.effects.context import EffectContext
from game.rules.combat import (
    compute_hit_chance,
    compute_hit_probability,
    get_attacker_name,
    resolve_strike,
)
from game.rules.damage import (
    apply_damage,
    compute_mitigated_damage,
    heal_creature,
    remove_monster,
)
from game.rules.damage_formulas import compute_percent_damage
from game.rules.entity_factory import spawn_summon
from game.rules.inventory import add_to_inventory, recharge_items, remove_from_inventory
from game.rules.movement import push_creature, teleport_creature
from game.rules.naming import (
    format_item_name,
    get_creature_name,
    log_creature_message,
)
from game.rules.occupancy import is_cell_free
from game.rules.progression import MAX_FOOD, set_player_level
from game.rules.stats import get_health_percent, get_max_hp, get_max_mana, get_stats
from game.rules.status_effects import apply_status, is_invulnerable, remove_status

_DAMAGE_VERBS = {
    "physical": "hit", "fire": "burn", "cold": "chill", "shock": "shock", "poison": "sicken",
    "acid": "sear", "magic": "blast", "dark": "wither", "holy": "smite",
}  # fmt: skip


def apply_damage_effect(context: EffectContext, effect: fx.Damage, target: int) -> None:
    world, user = context.world, context.user
    if effect.aimed and not _roll_effect_hit(context, target):
        context.dodged_entities.append(target)
        log_creature_message(world, target, "creature.dodged")
        return
    raw_damage = context.roll_amount(effect) + compute_percent_damage(
        effect, get_stats(world, target), world.get_component(target, Health).hp
    )
    # Armour does not reduce damage from the target's own hooks, such as bleeding.
    is_internal = user == target and context.is_reaction
    amount = compute_mitigated_damage(
        world, target, raw_damage, effect.element, apply_armour=not is_internal
    )
    _log_effect_damage(context, effect.element, target, amount)
    apply_damage(world, target, amount, user, context.source_name)
    if effect.drain and user and world.is_alive(user):
        heal_creature(world, user, round(amount * effect.drain / 100))


def _log_effect_damage(context: EffectContext, element: Element, target: int, amount: int) -> None:
    """Log the damage in the form of a melee hit: "The dart hits you (1)."."""
    world, user = context.world, context.user
    if not amount:
        if user and user != target and PLAYER_ID in (user, target) and not context.is_reaction:
            log_creature_message(world, target, "damage.none")
        return
    is_internal = user == target and context.is_reaction and element == "physical"
    verb = "hurt" if is_internal else _DAMAGE_VERBS[element]
    if user and user != PLAYER_ID and context.source_name == get_attacker_name(world, user):
        source, verb = get_creature_name(world, user), to_third_person(verb)  # may be "something"
    else:
        source = CreatureName(to_definite(context.source_name))
        verb = verb if is_plural_name(source.text) else to_third_person(verb)
    if target == PLAYER_ID:
        world.log_message("damage.player", source=source, verb=verb, amount=amount)
    else:
        log_creature_message(
            world, target, "damage.monster", source=source, verb=verb, amount=amount
        )


def _roll_effect_hit(context: EffectContext, target: int) -> bool:
    world, user = context.world, context.user
    if user:
        return world.rng.random() < compute_hit_chance(world, user, target)
    return world.rng.random() < compute_hit_probability(
        10 + 2 * context.power, get_stats(world, target).evasion
    )


def apply_heal_effect(context: EffectContext, effect: fx.Heal, target: int) -> None:
    world = context.world
    amount = context.roll_amount(effect) + round(get_max_hp(world, target) * effect.percent / 100)
    restored_hp = heal_creature(world, target, amount)
    if restored_hp and (restored_hp > 3 or context.user != target):  # do not log minor self-healing
        log_creature_message(
            world,
            target,
            "creature.healed",
            amount=restored_hp,
            tone="good" if target == PLAYER_ID else None,
        )


def apply_status_effect(context: EffectContext, effect: fx.Status, target: int) -> None:
    apply_status(context.world, target, effect.status, max(1, context.roll_amount(effect)))


def apply_cure_effect(context: EffectContext, effect: fx.Cure, target: int) -> None:
    for status_id, turns in list(
        context.world.get_component(target, StatusEffects).statuses.items()
    ):
        is_curable = turns and get_content().status[status_id].harmful
        if status_id in effect.statuses or (is_curable and not effect.statuses):
            remove_status(context.world, target, status_id)


def apply_gain_effect(context: EffectContext, effect: fx.Gain, target: int) -> None:
    if target != PLAYER_ID:
        return
    world, amount = context.world, context.roll_amount(effect)
    player, health = world.get_component(PLAYER_ID, Player), world.get_component(PLAYER_ID, Health)
    tone: Tone = "good" if amount > 0 else "bad"
    match effect.stat:
        case "strength":
            player.strength = max(1, player.strength + amount)
            world.log_message(
                "player.strength_changed", value=get_stats(world, PLAYER_ID).strength, tone=tone
            )
        case "max_hp":
            health.base_max_hp = max(1, health.base_max_hp + amount)
            health.hp = min(health.hp + max(amount, 0), get_max_hp(world, PLAYER_ID))
            world.log_message(
                "player.max_hp_changed", value=get_max_hp(world, PLAYER_ID), tone=tone
            )
        case "max_mana":
            player.base_mana = max(0, player.base_mana + amount)
            player.mana = min(player.mana, get_max_mana(world))
            world.log_message("player.max_mana_changed", value=get_max_mana(world), tone=tone)
        case "mana":
            player.mana = min(max(0, player.mana + amount), get_max_mana(world))
        case "food":
            player.food = min(max(0, player.food + amount), MAX_FOOD)
            if amount > 0:
                world.emit_event(FoodEaten(PLAYER_ID, amount))
        case "gold":
            player.gold = max(0, player.gold + amount)
        case "level":
            set_player_level(world, world.get_component(PLAYER_ID, Creature).level + amount)
        case "charge":
            recharge_items(world.get_component(PLAYER_ID, Inventory), amount)


def apply_strike_effect(context: EffectContext, effect: fx.Strike, target: int) -> None:
    world, user = context.world, context.user
    if user and user != target and world.is_alive(user):
        resolve_strike(world, user, target, None, effect.percent, effect.sure, context.is_reaction)


def apply_push_effect(context: EffectContext, effect: fx.Push, target: int) -> None:
    position = context.world.get_position(target)
    source = context.origin if position == context.centre else context.centre
    direction = (
        get_direction(source, position) if effect.distance > 0 else get_direction(position, source)
    )
    push_creature(context.world, target, direction, abs(effect.distance), context.user)


def apply_teleport_effect(context: EffectContext, effect: fx.Teleport, target: int) -> None:
    teleport_creature(context.world, target, effect.within, effect.ignores_ward)


def apply_turn_effect(context: EffectContext, effect: fx.Turn, target: int) -> None:
    """Change the faction of the monster `target` to `effect.side`, unless it resists."""
    world, creature = context.world, context.world.get_component(target, Creature)
    if target == PLAYER_ID or creature.faction == effect.side:
        return
    # A monster with offers can only be made peaceful.
    is_protected_trader = get_monster_spec(creature.kind).offers and effect.side != "peaceful"
    is_immune = effect.side != "hostile" and (creature.boss or is_invulnerable(world, target))
    if is_protected_trader or is_immune or get_health_percent(world, target) > effect.below:
        log_creature_message(world, target, "creature.resisted")
        return
    match effect.side:
        case "ally":
            log_creature_message(world, target, "creature.turned_ally")
        case "hostile":
            log_creature_message(world, target, "creature.turned_hostile")
        case "peaceful":
            log_creature_message(world, target, "creature.turned_peaceful")
    creature.faction = effect.side
    ai_state = world.get_component(target, AI)
    ai_state.state, ai_state.goal, ai_state.windup = "wandering", None, None


def apply_steal_effect(context: EffectContext, effect: fx.Steal, target: int) -> None:
    world, thief, inventory = (
        context.world,
        context.user,
        context.world.get_component(target, Inventory),
    )
    stealable_letters = [
        letter
        for letter, item in inventory.items.items()
        if letter not in inventory.equipped and not item.spec.vital
    ]
    if not thief or thief == PLAYER_ID or not world.is_alive(thief):
        return
    if stealable_letters and not world.get_component(thief, Inventory).items:
        item = remove_from_inventory(world, world.rng.choice(stealable_letters), 1, target)
        add_to_inventory(world.get_component(thief, Inventory), item)
        log_creature_message(
            world,
            thief,
            "item.stolen",
            item=format_item_name(world, item),
            target=get_creature_name(world, target),
        )


def apply_split_effect(context: EffectContext, effect: fx.Split, target: int) -> None:
    world, health = context.world, context.world.get_component(target, Health)
    flags, creature = get_stats(world, target).flags, world.get_component(target, Creature)
    candidate_positions = [
        position
        for position in get_neighbours(world.get_position(target))
        if is_cell_free(world, position, flags)
    ]
    if target != PLAYER_ID and health.hp >= 4 and candidate_positions:
        log_creature_message(world, target, "creature.split")
        clone = spawn_summon(
            world, creature.kind, world.rng.choice(candidate_positions), creature.faction, None
        )
        world.get_component(clone, Creature).level = creature.level
        world.get_component(clone, AI).expiry_tick = world.get_component(target, AI).expiry_tick
        clone_health = world.get_component(clone, Health)
        clone_health.hp, clone_health.base_max_hp = health.hp // 2, health.base_max_hp
        health.hp -= health.hp // 2


def apply_grow_effect(context: EffectContext, effect: fx.Grow, target: int) -> None:
    creature = context.world.get_component(target, Creature)
    if target != PLAYER_ID and creature.extra_attacks < effect.limit:
        creature.extra_attacks += 1
        log_creature_message(context.world, target, "creature.grew_head")


def apply_become_effect(context: EffectContext, effect: fx.Become, target: int) -> None:
    world, creature = context.world, context.world.get_component(target, Creature)
    if target == PLAYER_ID or (creature.boss and context.user != target):
        return
    spec, health = get_monster_spec(effect.monster), world.get_component(target, Health)
    log_creature_message(world, target, "creature.polymorphed")
    health.hp, health.base_max_hp = (
        max(1, round(spec.hp * get_health_percent(world, target) / 100)),
        spec.hp,
    )
    creature.kind, creature.level, creature.extra_attacks = spec.id, spec.level, 0
    ai_state = world.get_component(target, AI)
    ai_state.phase, ai_state.windup = 0, None


def apply_vanish_effect(context: EffectContext, effect: fx.Vanish, target: int) -> None:
    if target != PLAYER_ID:
        remove_monster(context.world, target)
