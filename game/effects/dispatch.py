"""Dispatch of effect lists to their handlers."""

from collections.abc import Iterable

from msgspec.structs import replace

import game.effects
from game.content.limits import MAX_EFFECT_COST
from game.content.schemas import effects as fx
from game.content.schemas.creatures import StatusSpec
from game.content.schemas.items import BrandSpec
from game.content.schemas.modifiers import Modifiers
from game.core.geometry import Point
from game.core.rng import roll_chance
from game.ecs.events import PowerReleased, VisualEffect
from game.ecs.world import PLAYER_ID, World
from game.effects.activation import activate_fixtures
from game.effects.context import EffectContext
from game.effects.visual import show_visual_effect
from game.rules.combat import get_attacker_name
from game.rules.conditions import is_effect_condition_met, matches_tags
from game.rules.factions import is_affected_by
from game.rules.fixture_queries import is_reflecting
from game.rules.player_knowledge import is_cell_visible
from game.rules.stats import HookEntries
from game.rules.targeting import compute_aim, compute_burst_area, expand_through_water


def apply_effects(
    context: EffectContext,
    effects: fx.Effects,
    area: list[Point] | None = None,
    affects: fx.Affects = "all",
) -> None:
    """Apply `effects` in order to `area`, which defaults to `context.centre`.

    Targets are the creatures in `area` that match `affects` before any effect moves them.
    """
    world, user = context.world, context.user
    area = [context.centre] if area is None else area
    occupants = [
        world.creature_by_position[position]
        for position in area
        if position in world.creature_by_position
    ]
    targets = [entity for entity in occupants if is_affected_by(world, user, entity, affects)]
    _apply_to_targets(context, effects, targets, area)


def _apply_to_targets(
    context: EffectContext, effects: fx.Effects, targets: list[int], area: list[Point]
) -> None:
    world, user = context.world, context.user
    for effect in effects:
        world.effect_cost += 1 + len(targets) + len(area) // 10
        if world.effect_cost > MAX_EFFECT_COST:
            return
        if context.power < effect.min_power and effect.min_power:
            continue
        if effect.when and not is_effect_condition_met(
            world, effect.when, user, context.event_tags
        ):
            continue
        if effect.on == "target":
            _dispatch_effect(context, effect, targets, area)
        elif user:
            user_position = world.get_position(user)
            _dispatch_effect(
                replace(context, centre=user_position, dodged_entities=[]),
                effect,
                [user],
                [user_position],
            )


def _dispatch_effect(
    context: EffectContext, effect: fx.Effect, targets: list[int], area: list[Point]
) -> None:
    world, effect_type, handlers = context.world, type(effect), game.effects.handlers
    if effect_type in handlers.CREATURE_EFFECT_HANDLERS:
        for target in targets:
            is_valid_target = world.is_alive(target) and target not in context.dodged_entities
            if is_valid_target and _should_apply_effect(world, effect, target):
                handlers.CREATURE_EFFECT_HANDLERS[effect_type](context, effect, target)
    elif effect_type in handlers.AREA_EFFECT_HANDLERS:
        if effect.chance < 100 or effect.only or effect.unless:
            area = [
                position
                for position in area
                if _should_apply_effect(world, effect, world.creature_by_position.get(position))
            ]
        if area:
            handlers.AREA_EFFECT_HANDLERS[effect_type](context, effect, area)
    else:
        # A dying user is off the map, but filters still test its tags.
        subject = (
            context.user if effect.on == "self" else world.creature_by_position.get(context.centre)
        )
        if subject in context.dodged_entities or not _should_apply_effect(world, effect, subject):
            return
        if isinstance(effect, fx.Group):
            _apply_to_targets(context, effect.effects, targets, area)
        else:
            handlers.POINT_EFFECT_HANDLERS[effect_type](context, effect, context.centre)


def _should_apply_effect(world: World, effect: fx.Effect, creature: int | None) -> bool:
    if (effect.only or effect.unless) and not matches_tags(
        world, creature, effect.only, effect.unless
    ):
        return False
    return roll_chance(world.rng, effect.chance)


def apply_power(context: EffectContext, power: fx.Power, target: Point) -> None:
    """Aim `power` from `context.origin` at `target` and apply its effects to the area hit."""
    world, origin = context.world, context.origin
    aim_result = compute_aim(world, origin, power, target)
    show_visual_effect(
        world, VisualEffect("missile", tuple(aim_result.path), power.colour or "white")
    )
    if power.aim != "self" or power.radius:
        _report_release(world, power, aim_result.centre)
    hit_entity = world.creature_by_position.get(aim_result.centre)
    if power.aim == "bolt" and hit_entity and is_reflecting(world, hit_entity):
        if is_cell_visible(world, aim_result.centre):
            world.log_message("magic.bolt_reflected")
        apply_effects(replace(context, centre=origin), power.effects)
        return
    if power.colour and len(aim_result.area) > 1:
        show_visual_effect(world, VisualEffect("blast", tuple(aim_result.area), power.colour))
    apply_effects(
        replace(context, centre=aim_result.centre), power.effects, aim_result.area, power.affects
    )


def _report_release(world: World, source: fx.Power | fx.Burst, position: Point) -> None:
    tags = (
        *(effect.force for effect in source.effects if isinstance(effect, fx.React)),
        *(effect.element for effect in source.effects if isinstance(effect, fx.Damage)),
        *(effect.field for effect in source.effects if isinstance(effect, fx.Field)),
    )
    world.command_events.append(PowerReleased("blast" if source.radius else "bolt", position, tags))


def run_hook(
    world: World, hook: HookEntries, owner: int, centre: Point, event_tags: Iterable[str] = ()
) -> None:
    """Apply each `(effects, power, source)` entry of `hook` at `centre`, as a reaction of
    `owner`.
    """
    for effects, power, source in hook:
        source_name = _get_hook_source_name(world, owner, source)
        context = EffectContext(world, owner, centre, max(power, 0), source_name, is_reaction=True)
        context.event_tags = frozenset(event_tags)
        apply_effects(context, effects)


def _get_hook_source_name(world: World, owner: int, source: Modifiers) -> str:
    if isinstance(source, StatusSpec):
        return source.blame or f"being {source.name}"
    if owner != PLAYER_ID:
        return get_attacker_name(world, owner)
    slot_suffix = f" {source.slot}" if isinstance(source, BrandSpec) else ""
    return f"your {source.name}{slot_suffix}"


def apply_burst_effect(context: EffectContext, effect: fx.Burst, centre: Point) -> None:
    floor = context.world.floor
    area = compute_burst_area(
        floor, centre, effect.radius, None if effect.pierces else floor.terrain
    )
    if effect.conducts:
        area = expand_through_water(floor, area, floor.terrain)
    if effect.colour:
        show_visual_effect(context.world, VisualEffect("blast", tuple(area), effect.colour))
        _report_release(context.world, effect, centre)
    apply_effects(context, effect.effects, area, effect.affects)


def apply_activate_effect(context: EffectContext, effect: fx.Activate, centre: Point) -> None:
    for position in activate_fixtures(context.world, effect, centre):
        apply_effects(replace(context, centre=position, emitter_position=position), effect.effects)


def apply_one_of_effect(context: EffectContext, effect: fx.OneOf, centre: Point) -> None:
    apply_effects(context, context.world.rng.choice(effect.options))
