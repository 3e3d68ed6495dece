"""Messages that explain why an automatic action stopped."""

from game.autoplay.landmarks import Landmark, format_group_location
from game.core.grammar import join_with_and, to_sentence_case
from game.ecs.components import Creature
from game.ecs.events import Damaged, Died, Message
from game.ecs.world import PLAYER_ID, World
from game.engine.game import CommandResult
from game.rules.naming import format_creature_clause, format_monster_name
from game.rules.player_knowledge import get_visible_enemies, get_visible_monsters

MAX_LISTED_LANDMARKS = 3


def format_monster_list(world: World, monsters: list[int]) -> str:
    monster_ids = [world.get_component(monster, Creature).kind for monster in monsters]
    return join_with_and(
        [
            format_monster_name(monster_id, monster_ids.count(monster_id))
            for monster_id in dict.fromkeys(monster_ids)
        ]
    )


def _filter_unreported(
    world: World, new_monsters: list[int], previous_threats: list[int], result: CommandResult
) -> list[int]:
    """Return the `new_monsters` that the events of `result` have not already made evident."""
    events = result.events
    attackers = {e.source for e in events if isinstance(e, Damaged) and e.entity == PLAYER_ID}
    named_ids = {name for e in events if isinstance(e, Message) for name in e.monster_ids}
    monster_ids = [
        world.get_component(monster, Creature).kind for monster in get_visible_monsters(world)
    ]
    # A message may name the dead monster instead.
    has_death = any(isinstance(event, Died) for event in events)

    def is_reported(monster: int) -> bool:
        monster_id = world.get_component(monster, Creature).kind
        return monster_id in named_ids and monster_ids.count(monster_id) == 1 and not has_death

    return [
        m
        for m in new_monsters
        if not is_reported(m) and not (m in previous_threats and m in attackers)
    ]


def describe_new_monsters(
    world: World, new_monsters: list[int], previous_threats: list[int], result: CommandResult
) -> str:
    """Return the stop message for `new_monsters`.

    Those in `previous_threats` were already visible, so they are reported as noticing the player.
    """
    new_monsters = _filter_unreported(world, new_monsters, previous_threats, result)
    alerted_monsters = [monster for monster in new_monsters if monster in previous_threats]
    monster_ids = [
        world.get_component(monster, Creature).kind
        for monster in new_monsters
        if monster not in previous_threats
    ]
    previous_ids = {
        world.get_component(m, Creature).kind
        for m in get_visible_enemies(world)
        if m in previous_threats
    }
    names = []
    for monster_id in dict.fromkeys(monster_ids):
        name = format_monster_name(monster_id, monster_ids.count(monster_id))
        number, _, noun = name.partition(" ")
        additional_name = f"{number} more {noun}" if number.isdigit() else f"another {noun}"
        names.append(additional_name if monster_id in previous_ids and noun else name)
    sentences = [f"You see {join_with_and(names)}."] * bool(names)
    if len(alerted_monsters) == 1:
        sentences.append(f"{format_creature_clause(world, alerted_monsters[0], 'notice you')}.")
    elif alerted_monsters:
        sentences.append(f"{format_monster_list(world, alerted_monsters)} notice you.")
    return " ".join(map(to_sentence_case, sentences))


def describe_new_landmarks(world: World, new_landmarks: list[Landmark]) -> str:
    """Return the stop message for `new_landmarks`, grouped by name."""
    groups: dict[str, list[Landmark]] = {}
    for landmark in new_landmarks:
        groups.setdefault(landmark.name, []).append(landmark)
    names = [f"{name} {format_group_location(world, group)}" for name, group in groups.items()]
    if len(names) > MAX_LISTED_LANDMARKS:
        names[MAX_LISTED_LANDMARKS:] = ["more"]
    return f"You see {join_with_and(names)}."
