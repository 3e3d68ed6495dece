"""The player and boss panels of the views that have sprites."""

from collections.abc import Callable, Sequence
from functools import partial

from msgspec.structs import replace

from game.content.registry import get_content, get_monster_spec
from game.core.grammar import to_sentence_case
from game.ecs.components import Creature, Player, StatusEffects
from game.ecs.world import PLAYER_ID, World
from game.rules.builds import get_pending_choice
from game.rules.player_knowledge import get_visible_enemies
from game.rules.stats import get_stats
from game.ui.core.frame import Area, Button, Frame
from game.ui.core.icons import IconSprite, draw_icon
from game.ui.core.keymap import Keymap
from game.ui.hud.gauges import Gauge, draw_gauge, get_health_gauge, list_gauges
from game.ui.widgets.text import PANEL_COLOUR, Line, Text, draw_line, format_key_hints

_STATUS_WIDTH = 7  # an icon, and turns of up to four digits
_COMPACT_BELOW = 30  # frame rows
_MAX_BOSS_BAR_WIDTH = 48


def draw_player_panel(
    frame: Frame,
    bounds: Area,
    world: World,
    keymap: Keymap,
    name: str,
    run_action: Callable[[str], object] | None,
) -> Area:
    """Draw the portrait, gauges and statuses at the top of `bounds`; return the area used."""
    role, gauges = get_content().role[world.run.role], list_gauges(world)
    x, top, width, _ = bounds
    level, gold = (
        world.get_component(PLAYER_ID, Creature).level,
        world.get_component(PLAYER_ID, Player).gold,
    )
    specs = get_content().status
    statuses = sorted(
        world.get_component(PLAYER_ID, StatusEffects).statuses.items(),
        key=lambda status: not specs[status[0]].harmful,
    )
    # Names are shown while they fit one to a row; beyond that, only icons and turns.
    column_count = 1 if len(statuses) <= 3 else width // _STATUS_WIDTH
    lines: list[Line] = [
        [
            (f"Str {get_stats(world, PLAYER_ID).strength} ", "grey"),
            (f"${gold}", "gold"),
        ]
    ]
    if pending_choice := get_pending_choice(world):
        lines.append(format_key_hints((keymap["talents"], f"choose a {pending_choice}")))
    gauge_areas = _compute_gauge_areas(
        gauges, Area(x, top + 2, width, 1), frame.height < _COMPACT_BELOW
    )
    lines_y = gauge_areas[-1].y + 1
    status_y = lines_y + len(lines)
    area = Area(x, top, width, status_y - top - (-len(statuses) // column_count))
    frame.fill_area(area, background=PANEL_COLOUR)
    frame.panels.append(area)
    on_click = run_action and partial(run_action, "character")
    frame.buttons += [Button(area), Button(area._replace(height=2), on_click)]
    portrait = IconSprite(f"role/{role.id}", role.colour, False, "@")
    draw_icon(frame, x, top, portrait, PANEL_COLOUR, scale=2)
    for y, span in enumerate([(name, "white"), (f"Level {level} {role.name}", role.colour)], top):
        draw_line(frame, x + 5, y, [span], width - 5, PANEL_COLOUR)
    for gauge, gauge_area in zip(gauges, gauge_areas, strict=True):
        draw_gauge(frame, gauge_area, gauge)
    for y, line in enumerate(lines, lines_y):
        draw_line(frame, x + 1, y, line, width - 1, PANEL_COLOUR)
    if frame.capabilities.map_layer:  # other views have a status row
        location = f" {world.floor.floor_id} T:{world.run.turn} "
        frame.draw_text(x + width - len(location), lines_y, location, "white", PANEL_COLOUR)
    for index, (status_id, turns) in enumerate(statuses):
        row, column = divmod(index, column_count)
        status_area = Area(x + column * _STATUS_WIDTH, status_y + row, width // column_count, 1)
        _draw_status(frame, status_area, status_id, turns)
    return area


def draw_boss_bar(frame: Frame, area: Area, world: World) -> None:
    """Draw the health of the nearest visible hostile boss, centred in the one row of `area`."""
    if not _has_boss(world):  # much cheaper than listing the visible monsters
        return
    for monster in get_visible_enemies(world):
        spec = get_monster_spec(world.get_component(monster, Creature).kind)
        if spec.boss:
            width = min(area.width, _MAX_BOSS_BAR_WIDTH)
            bar_area = Area(area.x + (area.width - width) // 2, area.y, width, 1)
            gauge = get_health_gauge(world, monster)
            draw_gauge(
                frame, bar_area, replace(gauge, label=to_sentence_case(spec.name), colour="red")
            )
            frame.panels.append(bar_area)
            return


def _has_boss(world: World) -> bool:
    creatures = world.query(Creature)
    return any(get_monster_spec(c.kind).boss for entity, c in creatures if entity != PLAYER_ID)


def _compute_gauge_areas(gauges: Sequence[Gauge], first_row: Area, is_compact: bool) -> list[Area]:
    """Give each gauge a row. If `is_compact`, short ones after the first share a row in pairs."""
    areas, half_width = [first_row], first_row.width // 2
    is_short = [len(f" {g.label} {g.maximum}/{g.maximum} ") <= half_width for g in gauges]
    for index in range(1, len(gauges)):
        is_previous_alone = index > 1 and areas[-1].width == first_row.width
        if is_compact and is_previous_alone and is_short[index - 1] and is_short[index]:
            areas[-1] = areas[-1]._replace(width=half_width)
            areas.append(areas[-1]._replace(x=first_row.x + half_width))
        else:
            areas.append(first_row._replace(y=areas[-1].y + 1))
    return areas


def _draw_status(frame: Frame, area: Area, status_id: str, turns: int) -> None:
    spec = get_content().status[status_id]
    name = to_sentence_case(spec.name)
    icon = IconSprite(f"status/{status_id}", spec.colour, False, name[0])
    draw_icon(frame, area.x + 1, area.y, icon, PANEL_COLOUR)
    text = f" {name} " * (area.width > 2 * _STATUS_WIDTH) + str(turns or "")
    frame.draw_text(area.x + 3, area.y, text, spec.colour, PANEL_COLOUR, width=area.width - 3)
    tooltip: list[Text] = [[(name + f", {turns} turns" * bool(turns), spec.colour)], spec.text]
    frame.buttons.append(Button(area, None, lambda: list(filter(None, tooltip))))
