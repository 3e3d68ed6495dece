"""Display names of creatures and items, and log messages about creatures."""

from game.content.messages import Tone
from game.content.registry import cache_per_content, get_content, get_monster_spec
from game.core.grammar import (
    add_indefinite_article,
    to_plural,
    to_third_person,
)
from game.ecs.components import Creature
from game.ecs.messages import CreatureName, MessageArgument
from game.ecs.world import PLAYER_ID, World
from game.model.items import Item
from game.rules.item_stats import get_current_charges, get_max_charges
from game.rules.player_knowledge import is_creature_visible, is_item_identified

_PLAYER_NAME = CreatureName("you", is_player=True)


def format_monster_name(monster_id: str, count: int = 1) -> str:
    """Return the name with its article or `count`: "an orc", "7 orcs", "Goo", "the Dwarf King"."""
    spec = get_monster_spec(monster_id)
    if count != 1:
        return f"{count} {spec.plural or to_plural(spec.name)}"
    is_unique = spec.boss or (spec.peaceful and spec.name.istitle())
    return (
        spec.name
        if spec.proper
        else f"the {spec.name}"
        if is_unique
        else add_indefinite_article(spec.name)
    )


def get_creature_name(world: World, entity: int) -> CreatureName:
    """Return the definite name of `entity` as a message argument."""
    if entity == PLAYER_ID:
        return _PLAYER_NAME
    if not is_creature_visible(world, entity):
        return CreatureName("something")
    creature = world.get_component(entity, Creature)
    return _get_monster_name(creature.kind, creature.faction == "ally")


@cache_per_content
def _get_monster_name(monster_id: str, is_ally: bool) -> CreatureName:
    spec = get_monster_spec(monster_id)
    if spec.proper:
        return CreatureName(spec.name, (monster_id,))
    if is_ally:
        return CreatureName(f"your {spec.name}", (monster_id,))
    return CreatureName(f"the {spec.name}", (monster_id,), is_generic=True)


def get_definite_name(world: World, entity: int) -> str:
    """Return "you", "something" if `entity` is not visible, or its definite name."""
    return get_creature_name(world, entity).text


def format_creature_clause(world: World, entity: int, phrase: str) -> str:
    """Return the second-person `phrase`, such as "catch fire", conjugated with `entity`
    as subject.
    """
    return (
        f"{get_definite_name(world, entity)} "
        f"{phrase if entity == PLAYER_ID else to_third_person(phrase)}"
    )


def log_creature_message(
    world: World,
    entity: int,
    template_id: str,
    /,
    *,
    tone: Tone | None = None,
    **arguments: MessageArgument,
) -> None:
    """Log `template_id` with `entity` as its `subject` argument, if the player sees `entity`."""
    if is_creature_visible(world, entity):
        world.log_message(
            template_id, tone=tone, subject=get_creature_name(world, entity), **arguments
        )


def log_content_phrase(world: World, entity: int, phrase: str, tone: Tone = "plain") -> None:
    """Log a second-person `phrase` from content, such as "catch fire!", about `entity`."""
    if words := phrase.rstrip(".!"):
        punctuation = phrase[len(words) :] or "."
        predicate = (words if entity == PLAYER_ID else to_third_person(words)) + punctuation
        log_creature_message(
            world, entity, "content.creature_phrase", predicate=predicate, tone=tone
        )


def get_item_type_name(world: World, item_id: str) -> str:
    """Return the name of `item_id` if identified, else its unidentified appearance."""
    is_identified = is_item_identified(world, item_id)
    return get_content().item[item_id].name if is_identified else world.run.appearances[item_id]


def format_item_name(world: World, item: Item) -> str:
    """Return the name with its article or count and known properties: "a cursed +1
    flaming spear".
    """
    spec, name = item.spec, get_item_type_name(world, item.id)
    if get_content().item_class[spec.item_class].currency:
        return f"{item.count} {name}"
    if item.count != 1:
        name = spec.plural if spec.plural and name == spec.name else to_plural(name)
    if item.known:
        brand = get_content().brand[item.brand].name if item.brand else ""
        adjectives = ["cursed" * item.cursed, f"+{item.level}" * bool(item.level), brand]
        name = " ".join([*filter(None, adjectives), name])
    if spec.charges:
        name += f" [{get_current_charges(item)}/{get_max_charges(item)}]"
    if item.count != 1:
        return f"{item.count} {name}"
    if spec.proper:
        return name if name.lower().startswith("the ") else f"the {name}"
    return name if spec.plural == spec.name else add_indefinite_article(name)
