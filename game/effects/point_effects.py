"""Handlers for effects that apply once, at the centre of an area."""

from game.content.limits import MAX_FLOOR_ITEMS
from game.content.registry import get_content
from game.content.schemas import effects as fx
from game.core.geometry import (
    DIRECTIONS,
    Point,
    add_points,
    compute_distance,
    trace_ray,
)
from game.core.grammar import join_with_and
from game.ecs.components import Fixture, GroundItem, Player
from game.ecs.events import Noise, VisualEffect
from game.ecs.messages import CreatureName
from game.ecs.run_state import JournalNote
from game.ecs.world import PLAYER_ID, World
from game.effects.context import EffectContext
from game.effects.visual import show_visual_effect
from game.model.item_generation import roll_item
from game.model.items import Item
from game.rules.bound_items import is_duplicate_item
from game.rules.damage import apply_damage, compute_mitigated_damage
from game.rules.entity_factory import move_fixture
from game.rules.fov import record_cell_objects
from game.rules.ground_items import drop_item
from game.rules.inventory import give_item, identify_item_type
from game.rules.movement import apply_fall, move_creature
from game.rules.naming import get_creature_name, log_creature_message
from game.rules.occupancy import find_blocking_fixture
from game.rules.open_paths import find_leap_destination
from game.rules.player_knowledge import is_cell_visible
from game.rules.quest_flags import set_flag
from game.rules.search import reveal_map_area, reveal_secrets
from game.rules.stats import get_stats

BOULDER_ROLL_DISTANCE = 8


def apply_leap_effect(context: EffectContext, effect: fx.Leap, centre: Point) -> None:
    world, user = context.world, context.user
    if not user or not world.is_alive(user) or "pinned" in get_stats(world, user).flags:
        return
    origin = world.get_position(user)
    # A blocked leap falls short, at the last valid cell on the way to `centre`.
    for target in reversed(list(trace_ray(origin, centre, compute_distance(origin, centre)))):
        if destination := find_leap_destination(world, user, target):
            if target != centre and user == PLAYER_ID:
                world.log_message("movement.leap_shortened")
            if destination != origin:
                move_creature(world, user, destination)
            return


def apply_drop_effect(context: EffectContext, effect: fx.Drop, centre: Point) -> None:
    world = context.world
    if not (item := roll_item(world.rng, effect.loot, world.floor.depth)):
        return
    if is_duplicate_item(world, item.spec):
        return
    if effect.give:
        identify_item_type(world, item)
        give_item(world, Item(item.id, item.count, item.level, item.brand, item.cursed))
    elif item.spec.vital or world.count_ground_items() < MAX_FLOOR_ITEMS:
        drop_item(world, item, centre)


def apply_reveal_effect(context: EffectContext, effect: fx.Reveal, centre: Point) -> None:
    world = context.world
    full_mask = ~world.floor.create_mask(())
    if effect.what == "items":
        for entity, _ in world.query(GroundItem):
            record_cell_objects(world, world.get_position(entity))
    elif not world.floor.mappable:
        world.log_message("magic.mapping_failed")
    else:
        reveal_secrets(world, full_mask)
        if effect.what == "map":
            reveal_map_area(world, full_mask)
            set_flag(world, f"mapped:{world.floor.floor_id}")


def apply_noise_effect(context: EffectContext, effect: fx.Noise, centre: Point) -> None:
    context.world.emit_event(Noise(centre, effect.radius))


def apply_roll_boulder_effect(
    context: EffectContext, effect: fx.RollBoulder, centre: Point
) -> None:
    world = context.world
    if not (boulder_match := _find_aligned_boulder(world, centre)):
        if is_cell_visible(world, centre):
            world.log_message("fixture.boulder_missing")
        return
    boulder, direction = boulder_match
    start = stop_position = world.get_position(boulder)
    path = []
    for position in trace_ray(
        start, add_points(start, direction), compute_distance(start, centre) + BOULDER_ROLL_DISTANCE
    ):
        terrain_spec = world.floor.get_terrain(position)
        if (
            terrain_spec.solid
            or "open" in terrain_spec.reacts
            or find_blocking_fixture(world, position)
        ):
            break
        path.append(position)
        if victim := world.creature_by_position.get(position):
            amount = compute_mitigated_damage(
                world, victim, context.roll_amount(effect), "physical", True
            )
            log_creature_message(world, victim, "damage.boulder", amount=amount)
            apply_damage(world, victim, amount, None, "a rolling boulder")
        if position not in world.creature_by_position and not terrain_spec.stair:
            stop_position = position
        if terrain_spec.hazard:
            break
    show_visual_effect(world, VisualEffect("missile", tuple(path), "grey"))
    move_fixture(world, boulder, stop_position)


def _find_aligned_boulder(world: World, centre: Point) -> tuple[int, Point] | None:
    """Return a boulder in line with `centre` and its roll direction, trying orthogonal
    lines first.
    """
    for dx, dy in DIRECTIONS:
        for position in trace_ray(centre, add_points(centre, (dx, dy)), BOULDER_ROLL_DISTANCE):
            if fixture_entity := find_blocking_fixture(world, position):
                if get_content().fixture[world.get_component(fixture_entity, Fixture).id].pushable:
                    return fixture_entity, (-dx, -dy)
                break
            if world.floor.get_terrain(position).solid:
                break
    return None


def apply_fall_effect(context: EffectContext, effect: fx.Fall, centre: Point) -> None:
    world = context.world
    victim = world.creature_by_position.get(centre)
    if victim and "flying" not in get_stats(world, victim).flags:
        apply_fall(world, victim)


def apply_say_effect(context: EffectContext, effect: fx.Say, centre: Point) -> None:
    world = context.world
    if effect.loud or is_cell_visible(world, centre):
        user = (
            get_creature_name(world, context.user)
            if context.user
            else CreatureName(context.source_name)
        )
        text = effect.text.replace("{user}", user.text)
        named_ids = user.monster_ids if "{user}" in effect.text else ()
        world.log_message(
            "content.text",
            text=CreatureName(text, named_ids),
            tone="speech" if effect.is_speech else None,
        )
        note = JournalNote("quest", world.floor.floor_id, text, effect.topic)
        if effect.note and note not in world.run.notes:
            world.run.notes.append(note)


def apply_set_flag_effect(context: EffectContext, effect: fx.SetFlag, centre: Point) -> None:
    set_flag(context.world, effect.flag)


def apply_learn_effect(context: EffectContext, effect: fx.Learn, centre: Point) -> None:
    known_spells = context.world.get_component(PLAYER_ID, Player).spells
    if effect.forget and effect.forget in known_spells:
        known_spells.remove(effect.forget)
        name = get_content().spell[effect.forget].name
        context.world.log_message("build.spell_forgotten", spell=name)
    if new_spells := [spell for spell in effect.spells if spell not in known_spells]:
        known_spells += new_spells
        spell_names = [get_content().spell[spell_id].name for spell_id in new_spells]
        context.world.log_message("magic.spells_learned", spells=join_with_and(spell_names))
