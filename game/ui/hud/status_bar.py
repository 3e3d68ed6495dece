"""Status bar and sidebar."""

from msgspec import Struct

from game.content.registry import get_content
from game.content.schemas.resources import ResourceSpec
from game.core.grammar import to_sentence_case
from game.ecs.components import Creature, Health, Inventory, Player, StatusEffects
from game.ecs.world import PLAYER_ID, World
from game.rules.abilities import get_ability_id, get_castable_ids, get_cooldown_turns
from game.rules.builds import get_pending_choice
from game.rules.naming import format_item_name
from game.rules.resources import get_resource
from game.rules.stats import get_max_hp, get_max_mana, get_stats
from game.ui.core.frame import Area, Button, Frame
from game.ui.core.keymap import Keymap
from game.ui.hud.gauges import Gauge, get_health_colour, list_gauges
from game.ui.hud.monster_list import (
    describe_group_awareness,
    format_monster_group,
    group_visible_monsters,
)
from game.ui.hud.player_cache import get_player_cached
from game.ui.hud.row_cache import RowCache
from game.ui.widgets.buttons import create_key_button
from game.ui.widgets.text import KEY_COLOUR, Line, Span, format_heading, to_plain_text

HEALTH_BAR_WIDTH = 8
MENU_LABEL = "[Menu]"
SIDEBAR_GAUGE_WIDTH = 23  # including the label


class _StatusBarValues(Struct, frozen=True):
    hp: int
    max_hp: int
    mana: tuple[int, int] | None
    resources: tuple[Span, ...]
    strength: int
    level: int
    gold: int
    cooldown_text: str  # cooldown of the role ability
    statuses: tuple[Span, ...]


def format_progress_bar(
    value: int, maximum: int, length: int, colour: str, solid: bool = False
) -> list[Span]:
    """Return a bar of `length` cells showing `value` out of `maximum`.

    >>> (
    ...     to_plain_text(format_progress_bar(31, 40, 8, "green")),
    ...     to_plain_text(format_progress_bar(1, 40, 8, "red")),
    ... )
    ('[######--]', '[#-------]')
    """
    filled = min(max(value * length // max(maximum, 1), value > 0), length)
    if solid:
        return [("━" * filled, colour), ("╌" * (length - filled), "dark")]
    return [("[", "dark"), ("#" * filled, colour), ("-" * (length - filled) + "]", "dark")]


def format_status_effects(world: World, entity: int = PLAYER_ID) -> list[Span]:
    """Return one span per status of `entity`, harmful first because the row may be truncated."""
    specs = get_content().status
    active_statuses = sorted(
        world.get_component(entity, StatusEffects).statuses.items(),
        key=lambda s: not specs[s[0]].harmful,
    )
    return [
        (
            f" {to_sentence_case(specs[status].name)}" + f"({turns})" * bool(turns),
            specs[status].colour,
        )
        for status, turns in active_statuses
    ]


def _get_resource_specs(world: World) -> list[ResourceSpec]:
    return [get_content().resource[key] for key in get_stats(world, PLAYER_ID).resource_ids]


def _format_resource_amounts(world: World) -> list[Span]:
    return [
        (
            f" {to_sentence_case(spec.name)} {get_resource(world, spec.id)}/{spec.maximum}",
            spec.colour,
        )
        for spec in _get_resource_specs(world)
    ]


def _format_gauge(gauge: Gauge) -> Line:
    label = f"{gauge.label:4} "
    length = max(1, SIDEBAR_GAUGE_WIDTH - len(label))
    bar = format_progress_bar(gauge.value, gauge.maximum, length, gauge.colour, solid=True)
    return [(label, "grey"), *bar]


def draw_status_bar(
    frame: Frame, rows: RowCache, world: World, keymap: Keymap, has_menu: bool, gauge_width: int
) -> Area:
    """Draw the status row; return its blank part. With `has_menu`, a click opens the menu.

    The least important values are omitted to leave `gauge_width` cells blank.
    """
    location_text = f" {world.floor.floor_id} T:{world.run.turn}"
    available_width, y = frame.width - len(location_text), frame.height - 1
    layout = available_width, gauge_width, not frame.display_settings.ascii
    player, health = world.get_component(PLAYER_ID, Player), world.get_component(PLAYER_ID, Health)
    cooldowns = world.get_component(PLAYER_ID, StatusEffects).cooldowns
    # The clock matters only until the last cooldown ends.
    clock = min(world.run.clock, max(cooldowns.values())) if cooldowns else 0
    line = get_player_cached(
        world,
        "status bar",
        (health.hp, health.base_max_hp, player.mana, clock, keymap, layout),
        lambda: _format_status_bar(_get_status_values(world, keymap), *layout),
    )
    if has_menu:
        frame.buttons.append(Button(Area(0, y, frame.width, 1), keymap.get_primary_key("menu")))
    end_x = rows.draw_line(frame, y, line, available_width)
    frame.draw_text(available_width, y, location_text, "white")
    if has_menu and end_x + len(MENU_LABEL) + 2 <= available_width:
        frame.draw_text(available_width - len(MENU_LABEL), y, MENU_LABEL, "dark")
        available_width -= len(MENU_LABEL)
    return Area(end_x, y, available_width - end_x, 1)


def _get_status_values(world: World, keymap: Keymap) -> _StatusBarValues:
    player, statuses = world.get_component(PLAYER_ID, Player), format_status_effects(world)
    if pending_choice := get_pending_choice(world):
        label = create_key_button(
            f" {pending_choice.capitalize()}({keymap['talents']})",
            keymap.get_primary_key("talents"),
        )
        statuses.append((label, KEY_COLOUR))
    cooldown_turns = get_cooldown_turns(world, get_ability_id(world))
    ability_name = get_content().spell[get_ability_id(world)].name
    uses_mana = any(get_content().spell[spell_id].mana for spell_id in get_castable_ids(world))
    return _StatusBarValues(
        max(world.get_component(PLAYER_ID, Health).hp, 0),
        get_max_hp(world, PLAYER_ID),
        (player.mana, get_max_mana(world)) if uses_mana else None,
        tuple(_format_resource_amounts(world)),
        get_stats(world, PLAYER_ID).strength,
        world.get_component(PLAYER_ID, Creature).level,
        player.gold,
        f" ({ability_name} in {cooldown_turns})" if cooldown_turns > 0 else "",
        tuple(statuses),
    )


def _format_status_bar(
    values: _StatusBarValues, available_width: int, gauge_width: int, solid: bool
) -> Line:
    hp, hp_limit, statuses = values.hp, values.max_hp, list(values.statuses)
    colour = get_health_colour(hp, hp_limit)
    line: list[Span] = [(f"HP {hp}/{hp_limit}", "white" if colour == "green" else colour)]
    # In priority order; a narrow row drops segments from the end.
    major_segments: list[list[Span]] = [
        [(" ", "grey"), *format_progress_bar(hp, hp_limit, HEALTH_BAR_WIDTH, colour, solid)],
        [*values.resources],
        [(" MP {}/{}".format(*values.mana), "blue")] if values.mana else [],
    ]
    cooldown: Span = values.cooldown_text, "dark"
    attributes: Span = f" Str {values.strength} Lv {values.level}", "grey"
    gold: Span = f" ${values.gold}" * bool(values.gold), "gold"
    # A view with gauges has less room, and its toolbar shows the cooldown.
    minor_spans = (gold, attributes) if gauge_width else (cooldown, attributes, gold)
    available_width -= len(to_plain_text(line))
    while len(to_plain_text(statuses)) > available_width and len(statuses) > 1:
        statuses[-2:] = [("+", "white")]
    available_width -= len(to_plain_text(statuses))
    for segment in major_segments:
        if (segment_width := len(to_plain_text(segment))) > available_width:
            return [*line, *statuses]
        line, available_width = line + segment, available_width - segment_width
    for span in minor_spans:
        if len(span[0]) > available_width - gauge_width:
            break
        line, available_width = [*line, span], available_width - len(span[0])
    return [*line, *statuses]


def format_sidebar_heading(world: World, player_name: str) -> list[Line]:
    """Return the text equivalent of the player panel. Health is in the status row."""
    level, role = world.get_component(PLAYER_ID, Creature).level, get_content().role[world.run.role]
    return [
        [(player_name, "white")],
        [(f"Level {level} {role.name}", role.colour)],
        *map(_format_gauge, list_gauges(world)[1:]),
    ]


def format_sidebar(world: World, keymap: Keymap) -> list[Line]:
    inventory, stats = world.get_component(PLAYER_ID, Inventory), get_stats(world, PLAYER_ID)
    cooldown_turns = get_cooldown_turns(world, get_ability_id(world))
    ability = to_sentence_case(get_content().spell[get_ability_id(world)].name)
    ability_key = create_key_button(f" ({keymap['ability']})", keymap.get_primary_key("ability"))
    lines: list[Line] = [
        [(to_sentence_case(world.floor.title), "grey")],
        [("Dmg {}-{}  Armour {}-{}".format(*stats.damage, *stats.armour), "grey")],
        [
            (ability, "grey"),
            (f" in {cooldown_turns}", "dark") if cooldown_turns > 0 else (ability_key, KEY_COLOUR),
        ],
        [],
        *(
            [
                (f"{letter}) ", KEY_COLOUR),
                (format_item_name(world, inventory.items[letter]), "grey"),
            ]
            for letter in inventory.equipped
        ),
    ]
    if monster_groups := group_visible_monsters(world):
        lines += [[], format_heading("In view")]
    for group in monster_groups:
        glyph_span, name_span, _ = format_monster_group(world, group.members)
        nearest = group.members[0]
        hp, hp_limit = world.get_component(nearest, Health).hp, get_max_hp(world, nearest)
        # The countdown does not fit here; the threat row has it.
        awareness = describe_group_awareness(world, group.members, show_countdown=False)
        awareness_span: Span = (f" {awareness}", "grey")
        lines += [
            [glyph_span, name_span],
            [
                ("  ", "grey"),
                *format_progress_bar(
                    hp, hp_limit, HEALTH_BAR_WIDTH, get_health_colour(hp, hp_limit), solid=True
                ),
                awareness_span,
            ],
        ]
    return lines
