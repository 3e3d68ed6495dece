"""Hit rolls and damage of melee and missile attacks."""

from msgspec import Struct

from game.content.registry import get_content
from game.content.schemas.effects import Damage, Effects, iter_nested_effects
from game.content.schemas.items import BrandSpec, ItemSpec, WeaponFamilySpec
from game.content.schemas.modifiers import Modifiers
from game.core.grammar import to_third_person
from game.core.portable_math import compute_power
from game.core.rng import Range, roll_triangular
from game.ecs.components import AI, Creature, Health
from game.ecs.events import Attacked, Noise, VisualEffect
from game.ecs.messages import CreatureName
from game.ecs.world import PLAYER_ID, World
from game.model.items import Item
from game.rules.damage import apply_damage, compute_mitigated_damage, get_mitigation
from game.rules.damage_formulas import Mitigation, compute_percent_damage
from game.rules.item_stats import (
    DEFICIT_ROLL_DIVISOR,
    compute_item_damage_range,
    compute_strength_deficit,
)
from game.rules.naming import (
    format_monster_name,
    get_creature_name,
    get_item_type_name,
)
from game.rules.player_knowledge import is_creature_visible
from game.rules.stats import HookEntries, Stats, get_stats
from game.rules.status_effects import remove_statuses_broken_by

COMBAT_NOISE_RADIUS = 2


def compute_hit_probability(accuracy: float, evasion: float) -> float:
    """Return the probability that a uniform roll in [0, `accuracy`] beats one in [0, `evasion`].

    >>> compute_hit_probability(10, 5), compute_hit_probability(5, 10)
    (0.75, 0.25)
    """
    if accuracy >= evasion:
        return 1 - evasion / (2 * accuracy) if accuracy else 1
    return accuracy / (2 * evasion)


def is_defender_unaware(world: World, attacker: int, defender: int) -> bool:
    """Return whether an attack by `attacker` surprises `defender`. The player is never
    surprised.
    """
    if defender == PLAYER_ID:
        return False
    ai_state = world.get_component(defender, AI)
    if attacker != PLAYER_ID or ai_state.state == "lurking":
        return ai_state.state == "asleep"
    return not ai_state.sees_player or "helpless" in get_stats(world, defender).flags


def compute_hit_chance(
    world: World, attacker: int, defender: int, missile: Item | None = None
) -> float:
    """Return the probability, from 0 to 1, that `attacker` hits `defender` in melee or with
    `missile`.
    """
    if is_defender_unaware(world, attacker, defender):
        return 1
    accuracy = compute_attack_accuracy(get_stats(world, attacker), missile)
    return compute_hit_probability(accuracy, get_stats(world, defender).evasion)


def compute_attack_accuracy(stats: Stats, missile: Item | None = None) -> float:
    """Return the accuracy of one melee or `missile` attack; a too-heavy missile reduces it."""
    strength_deficit = compute_strength_deficit(missile, stats.strength) if missile else 0
    return stats.accuracy / compute_power(DEFICIT_ROLL_DIVISOR, strength_deficit)


def compute_attack_damage_range(stats: Stats, missile: Item | None = None) -> Range:
    """Return the damage range of one melee or `missile` hit, before armour."""
    if not missile:
        return stats.damage
    low, high = stats.apply_damage_bonuses(compute_item_damage_range(missile, stats.strength))
    return round(low * stats.get_multiplier("thrown_might")), round(
        high * stats.get_multiplier("thrown_might")
    )


class StrikePreview(Struct, frozen=True):
    """The odds of one strike. `resolve_strike` rolls from it and every preview displays it."""

    hit_chance: float
    raw_damage: Range
    multiplier: float
    mitigation: Mitigation  # excludes immunity

    def scale_roll(self, roll: int) -> int:
        """Return the unmitigated damage of `roll`, which is drawn from `raw_damage`."""
        return round(roll * self.multiplier)

    @property
    def damage_range(self) -> Range:
        """The minimum and maximum HP that a hit takes from a defender that is not immune."""
        low, high = map(self.scale_roll, self.raw_damage)
        return self.mitigation.compute_min_damage(low), self.mitigation.compute_max_damage(high)


def preview_strike(
    world: World, attacker: int, defender: int, missile: Item | None = None, percent: int = 100
) -> StrikePreview:
    """Return the odds of one melee or `missile` strike whose damage is scaled by `percent`.

    Every modifier of a strike's damage belongs here, so that no outcome exceeds its preview.
    """
    stats, is_surprise = get_stats(world, attacker), is_defender_unaware(world, attacker, defender)
    return StrikePreview(
        compute_hit_chance(world, attacker, defender, missile),
        compute_attack_damage_range(stats, missile),
        percent / 100 * (stats.get_multiplier("surprise_might") if is_surprise else 1),
        get_mitigation(world, defender, stats.element),
    )


def get_on_hit_hook(world: World, attacker: int, missile: Item | None = None) -> HookEntries:
    """Return the `on_hit` effects of a strike. Those of `missile` replace the wielded weapon's."""
    hook = get_stats(world, attacker).hooks["on_hit"]
    if not missile:
        return hook
    hook = [hook_entry for hook_entry in hook if not _is_weapon_source(hook_entry[2])]
    return [*hook, (missile.spec.on_hit, missile.level, missile.spec)]


def _is_weapon_source(source: Modifiers) -> bool:
    if isinstance(source, ItemSpec):
        return get_content().item_class[source.item_class].slot == "weapon"
    if isinstance(source, BrandSpec):
        return source.slot == "weapon"
    return isinstance(source, WeaponFamilySpec)


def compute_max_on_hit_damage(
    world: World, attacker: int, defender: int, missile: Item | None = None
) -> int:
    """Return the maximum damage that `on_hit` effects, such as a brand's, add to one hit."""
    return sum(
        sum_max_effect_damage(world, effects, max(power, 0), defender)
        for effects, power, _ in get_on_hit_hook(world, attacker, missile)
    )


def sum_max_effect_damage(world: World, effects: Effects, power: int, defender: int) -> int:
    """Return the maximum total that the `Damage` effects in `effects` deal to `defender`."""
    return sum(
        compute_max_effect_damage(world, effect, power, defender)
        for effect in iter_nested_effects(effects)
        if isinstance(effect, Damage) and effect.on == "target"
    )


def compute_max_melee_damage(world: World, attacker: int, defender: int, percent: int = 100) -> int:
    """Return the maximum total damage of one melee attack, excluding damage over time."""
    stats = get_stats(world, attacker)
    if "harmless" in stats.flags:
        return 0
    strike_damage = preview_strike(world, attacker, defender, percent=percent).damage_range[1]
    return stats.strike_count * (
        strike_damage + compute_max_on_hit_damage(world, attacker, defender)
    )


def compute_max_effect_damage(world: World, effect: Damage, power: int, defender: int) -> int:
    """Return the maximum damage to `defender` from `effect` at `power`."""
    percent_damage = compute_percent_damage(
        effect, get_stats(world, defender), world.get_component(defender, Health).hp
    )
    mitigation = get_mitigation(world, defender, effect.element)
    return mitigation.compute_max_damage(effect.get_amount_range(power)[1] + percent_damage)


def get_attacker_name(world: World, entity: int) -> str:
    """Return the name of `entity` as it follows "killed by"."""
    return (
        "your own hand"
        if entity == PLAYER_ID
        else format_monster_name(world.get_component(entity, Creature).kind)
    )


def perform_melee_attack(world: World, attacker: int, defender: int) -> int:
    """Resolve every strike of one melee attack and return its duration in ticks."""
    stats = get_stats(world, attacker)
    for _ in range(stats.strike_count):
        if world.is_alive(defender) and world.run.outcome == "playing":
            resolve_strike(world, attacker, defender)
    return stats.attack_ticks


def resolve_strike(
    world: World,
    attacker: int,
    defender: int,
    missile: Item | None = None,
    percent: int = 100,
    always_hits: bool = False,
    is_reaction: bool = False,
) -> None:
    """Roll one melee or `missile` strike, apply its damage scaled by `percent`, and emit
    `Attacked`.
    """
    stats, is_surprise = get_stats(world, attacker), is_defender_unaware(world, attacker, defender)
    preview = preview_strike(world, attacker, defender, missile, percent)
    hit = always_hits or world.rng.random() < preview.hit_chance
    amount = 0
    if hit:
        raw_damage = preview.scale_roll(roll_triangular(world.rng, preview.raw_damage))
        amount = compute_mitigated_damage(world, defender, raw_damage, stats.element)
    event = Attacked(attacker, defender, hit, missile, is_reaction, is_surprise)
    _log_attack(world, event, amount, is_surprise)
    remove_statuses_broken_by(world, attacker, "attack")
    world.emit_event(event)
    if hit:
        apply_damage(world, defender, amount, attacker, get_attacker_name(world, attacker))
    if world.is_alive(defender):  # a killing strike makes no noise
        world.emit_event(Noise(world.get_position(defender), COMBAT_NOISE_RADIUS))


def _log_attack(world: World, event: Attacked, amount: int, is_surprise: bool) -> None:
    attacker, defender = event.attacker, event.defender
    if not (is_creature_visible(world, attacker) or is_creature_visible(world, defender)):
        return
    if event.missile:
        subject, verb = CreatureName(f"the {get_item_type_name(world, event.missile.id)}"), "hit"
    elif event.is_reaction and attacker == PLAYER_ID:
        subject, verb = CreatureName("your extra blow"), "hit"
    else:
        subject, verb = get_creature_name(world, attacker), get_stats(world, attacker).attack_verb
    verb = verb if subject.is_player else to_third_person(verb)
    target = get_creature_name(world, defender)
    if is_surprise and attacker == PLAYER_ID:
        target = target._replace(text=f"{target.text} unawares")
    if not event.hit:
        world.log_message("combat.missed", subject=subject, target=target)
    elif not amount:
        world.log_message("combat.no_effect", subject=subject, verb=verb, target=target)
    else:
        world.log_message(
            "combat.hit_player" if defender == PLAYER_ID else "combat.hit",
            subject=subject,
            verb=verb,
            target=target,
            amount=amount,
        )
    if amount and is_creature_visible(world, defender):
        world.command_events.append(VisualEffect("hit", (world.get_position(defender),), "red"))
