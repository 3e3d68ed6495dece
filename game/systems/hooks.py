"""Event handlers that run the hooks of modifiers. `Modifiers` documents each hook."""

from collections.abc import Iterable

from game.content.registry import get_content
from game.content.schemas.effects import Gain
from game.content.schemas.modifiers import HookName
from game.core.geometry import Point
from game.ecs import events
from game.ecs.components import Position
from game.ecs.world import PLAYER_ID, World
from game.effects.dispatch import run_hook
from game.rules.abilities import get_ability_id
from game.rules.stats import get_stats


def run_named_hook(
    world: World,
    hook_name: HookName,
    owner: int = PLAYER_ID,
    centre: Point | None = None,
    event_tags: Iterable[str] = (),
) -> None:
    """Run the hook `hook_name` of a living `owner` at `centre`, which defaults to its own cell."""
    if world.is_alive(owner) and (hook := get_stats(world, owner).hooks[hook_name]):
        run_hook(world, hook, owner, centre or world.get_position(owner), event_tags)


def get_attack_tags(event: events.Attacked) -> list[str]:
    """Return the event tags of an attack."""
    kind = "missile" if event.missile else "melee"
    return [kind, *["surprise"] * event.is_surprise, *["reaction"] * event.is_reaction]


def run_attack_outcome_hooks(world: World, event: events.Attacked) -> None:
    """Run `on_surprise`, or `on_miss` and `on_dodge`. A reaction runs none, to prevent loops."""
    attacker, defender, tags = event.attacker, event.defender, get_attack_tags(event)
    if event.is_reaction or not (event.is_surprise or world.is_alive(defender)):
        return
    if not event.hit:
        run_named_hook(world, "on_miss", attacker, world.get_position(defender), tags)
        if world.is_alive(attacker):
            run_named_hook(world, "on_dodge", defender, world.get_position(attacker), tags)
    elif event.is_surprise and world.has_component(defender, Position):
        run_named_hook(world, "on_surprise", attacker, world.get_position(defender), tags)


def run_wait_hooks(world: World, event: events.Waited) -> None:
    run_named_hook(world, "on_wait", event.entity)


def run_search_hooks(world: World, event: events.Searched) -> None:
    run_named_hook(world, "on_search")


def run_cast_hooks(world: World, event: events.SpellCast) -> None:
    """Run `on_ability` for the signature ability, and `on_cast` for any other spell."""
    spell = get_content().spell[event.spell_id]
    hook_name: HookName = "on_ability" if spell.id == get_ability_id(world) else "on_cast"
    run_named_hook(world, hook_name, event.entity, event.target, (spell.id, spell.school))


def run_use_hooks(world: World, event: events.ItemUsed) -> None:
    spec = event.item.spec
    run_named_hook(world, "on_use", event.entity, event.target, (spec.id, spec.item_class))


def run_eat_hooks(world: World, event: events.ItemUsed) -> None:
    """Run `on_eat` for an item that feeds the player. Other sources of food could loop."""
    spec = event.item.spec
    effects = spec.use.effects if spec.use else ()
    if any(isinstance(effect, Gain) and effect.stat == "food" for effect in effects):
        run_named_hook(world, "on_eat", event.entity, event_tags=(spec.id, spec.item_class))


def run_heal_hooks(world: World, event: events.Healed) -> None:
    run_named_hook(world, "on_heal", event.entity)


def run_secret_hooks(world: World, event: events.DoorFound | events.TrapFound) -> None:
    tag = "door" if isinstance(event, events.DoorFound) else "trap"
    run_named_hook(world, "on_secret", centre=event.position, event_tags=(tag,))


def run_room_hooks(world: World, event: events.RoomEntered) -> None:
    if event.room_kind != "connection":
        run_named_hook(world, "on_room", event_tags=(event.room_id, event.room_kind))


def run_floor_hooks(world: World, event: events.FloorEntered) -> None:
    if event.is_first_visit:
        run_named_hook(world, "on_floor")


def run_trap_hooks(world: World, event: events.FixtureTriggered) -> None:
    if get_content().fixture[event.fixture_id].kind != "trap":
        return
    is_underfoot = event.position == world.get_position(PLAYER_ID)
    tags = (event.fixture_id, *["underfoot"] * is_underfoot)
    run_named_hook(world, "on_trap", centre=event.position, event_tags=tags)
