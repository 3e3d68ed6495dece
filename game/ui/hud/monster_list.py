"""The threat row: visible monsters grouped by kind."""

from typing import NamedTuple

from game.autoplay.landmarks import format_bearing
from game.content.registry import get_monster_spec
from game.descriptions.appearance import describe_awareness
from game.ecs.components import AI, Creature
from game.ecs.world import PLAYER_ID, World
from game.rules.challenges import get_champion_name
from game.rules.combat import compute_max_melee_damage
from game.rules.player_knowledge import get_visible_monsters, is_cell_visible
from game.ui.core.icons import Icon
from game.ui.core.keymap import Keymap
from game.ui.hud.key_hints import (
    DEFAULT_ACTION_HINTS,
    ActionHints,
    describe_player_cell,
    format_hint_row,
    get_general_key_hints,
)
from game.ui.widgets.text import Line, Span, to_plain_text

AWARENESS_PRIORITY = ("winding up", "parrying", "hunting", "fleeing", "unaware")
SEPARATOR: Span = (" | ", "dark")


class MonsterGroup(NamedTuple):
    """Visible monsters of one kind and faction, nearest first."""

    members: list[int]
    # (hostile, in sight, winding up, awake, maximum damage)
    threat_rank: tuple[bool, bool, bool, bool, int]


def group_visible_monsters(world: World) -> list[MonsterGroup]:
    """Return the groups of visible monsters, most dangerous first."""
    members_by_kind: dict[tuple[str, str, str], list[int]] = {}
    for monster in get_visible_monsters(world):
        creature = world.get_component(monster, Creature)
        key = creature.kind, creature.faction, get_champion_name(world, monster)
        members_by_kind.setdefault(key, []).append(monster)
    monster_groups = []
    for (_, side, _), members in members_by_kind.items():
        in_sight = is_cell_visible(world, world.get_position(members[0]))
        max_damage = (
            compute_max_melee_damage(world, members[0], PLAYER_ID)
            if len(members_by_kind) > 1
            else 0
        )
        is_awake = len(members_by_kind) > 1 and any(
            world.get_component(m, AI).state != "asleep" for m in members
        )
        is_winding_up = any(world.get_component(m, AI).windup for m in members)
        threat_rank = side == "hostile", in_sight, is_winding_up, is_awake, max_damage
        monster_groups.append(MonsterGroup(members, threat_rank))
    return sorted(monster_groups, key=lambda group: group.threat_rank, reverse=True)


def describe_group_awareness(world: World, monsters: list[int], show_countdown: bool = True) -> str:
    """Return the most alert state among `monsters`, with a count if they differ: "1 hunting"."""
    states = [describe_awareness(world, monster) for monster in monsters]
    most_alert_state = next((state for state in AWARENESS_PRIORITY if state in states), states[0])
    count = states.count(most_alert_state)
    if show_countdown and most_alert_state == "winding up":
        windups = filter(None, (world.get_component(monster, AI).windup for monster in monsters))
        most_alert_state += f" ({min(windup.turns_left for windup in windups)} to go)"
    return most_alert_state if count == len(states) else f"{count} {most_alert_state}"


def format_monster_group(world: World, members: list[int]) -> list[Span]:
    nearest, count = members[0], len(members)
    spec = get_monster_spec(world.get_component(nearest, Creature).kind)
    champion_name = get_champion_name(world, nearest)
    name = f" {champion_name}" * bool(champion_name) + f" {spec.name}" + f" x{count}" * (count > 1)
    detail = (
        f", {describe_group_awareness(world, members)}, "
        f"{format_bearing(world.get_position(PLAYER_ID), world.get_position(nearest))}"
    )
    icon = Icon(spec.glyph, f"monster/{spec.id}")
    return [(icon, spec.colour), (name, "white"), (detail, "grey")]


def format_threat_row(
    world: World, keymap: Keymap, width: int, action_hints: ActionHints = DEFAULT_ACTION_HINTS
) -> Line:
    """Return the visible monsters or, with no threat, the cell contents and key hints."""
    monster_groups = group_visible_monsters(world)
    is_threatened = (
        monster_groups and monster_groups[0].threat_rank[0] and monster_groups[0].threat_rank[1]
    )
    cell_text, cell_hints = ("", []) if is_threatened else describe_player_cell(world, keymap)
    if (
        monster_groups
        and not cell_hints
        and (is_threatened or action_hints is DEFAULT_ACTION_HINTS)
    ):
        return _fit_monster_groups(world, monster_groups, width)
    return format_hint_row(
        cell_text, tuple(cell_hints or get_general_key_hints(world, keymap, action_hints)), width
    )


def _fit_monster_groups(world: World, monster_groups: list[MonsterGroup], width: int) -> Line:
    """Format `monster_groups` in full if they fit `width`.

    Otherwise format the first in full, and the others by name or as a count.
    """
    group_lines = [format_monster_group(world, group.members) for group in monster_groups[:6]]
    row = [span for line in group_lines for span in (SEPARATOR, *line)][1:]
    if len(to_plain_text(row)) <= width and len(group_lines) == len(monster_groups):
        return row
    row, omitted_count = (
        list(group_lines[0]),
        sum(len(group.members) for group in monster_groups[1:]),
    )
    for line, group in zip(group_lines[1:], monster_groups[1:], strict=False):
        extended_row = [*row, SEPARATOR, *line[:2]]
        if len(to_plain_text(extended_row)) > width - len(" | +99 more") * (
            omitted_count > len(group.members)
        ):
            break
        row, omitted_count = extended_row, omitted_count - len(group.members)
    if not omitted_count:
        return row
    omitted_suffix = [SEPARATOR, (f"+{omitted_count} more", "grey")]
    return [
        *(row if len(to_plain_text(row + omitted_suffix)) <= width else row[:2]),
        *omitted_suffix,
    ]
