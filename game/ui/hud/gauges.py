"""The player's resources as gauges. To show another, add a function to `GAUGE_PROVIDERS`."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache

from msgspec import Struct

from game.content.registry import get_content
from game.core.grammar import to_sentence_case
from game.ecs.components import Creature, Health, Player
from game.ecs.world import PLAYER_ID, World
from game.rules.abilities import get_castable_ids
from game.rules.progression import MAX_FOOD, get_required_experience
from game.rules.resources import get_resource
from game.rules.stats import get_max_hp, get_max_mana, get_stats
from game.ui.core.colours import (
    Colour,
    DisplaySettings,
    get_named_colour,
    mix_colours,
    pack_cell_style,
)
from game.ui.core.frame import Area, Frame

_SMALL_GAUGE_WIDTH = 6
SMALL_GAUGES_WIDTH = 2 * (_SMALL_GAUGE_WIDTH + 1)


class Gauge(Struct, frozen=True):
    label: str
    value: int
    maximum: int
    colour: str


def get_health_colour(hp: int, hp_limit: int) -> str:
    return "red" if hp * 3 <= hp_limit else "yellow" if hp * 3 <= hp_limit * 2 else "green"


def get_health_gauge(world: World, entity: int = PLAYER_ID) -> Gauge:
    hp, max_hp = max(world.get_component(entity, Health).hp, 0), get_max_hp(world, entity)
    return Gauge("HP", hp, max_hp, get_health_colour(hp, max_hp))


def _iter_mana_gauge(world: World) -> Iterator[Gauge]:
    if any(get_content().spell[spell_id].mana for spell_id in get_castable_ids(world)):
        yield Gauge("MP", world.get_component(PLAYER_ID, Player).mana, get_max_mana(world), "blue")


def _iter_resource_gauges(world: World) -> Iterator[Gauge]:
    for resource_id in get_stats(world, PLAYER_ID).resource_ids:
        spec, amount = get_content().resource[resource_id], get_resource(world, resource_id)
        yield Gauge(to_sentence_case(spec.name), amount, spec.maximum, spec.colour)


def _iter_food_gauge(world: World) -> Iterator[Gauge]:
    yield Gauge("Food", max(world.get_component(PLAYER_ID, Player).food, 0), MAX_FOOD, "tan")


def _iter_experience_gauge(world: World) -> Iterator[Gauge]:
    required_experience = get_required_experience(world.get_component(PLAYER_ID, Creature).level)
    experience = world.get_component(PLAYER_ID, Player).experience
    yield Gauge("Exp", experience, required_experience, "violet")


# In display order, after health. A provider yields nothing while the player lacks its resource.
GAUGE_PROVIDERS: list[Callable[[World], Iterable[Gauge]]] = [
    _iter_mana_gauge,
    _iter_resource_gauges,
    _iter_food_gauge,
    _iter_experience_gauge,
]


def list_gauges(world: World) -> list[Gauge]:
    """Return the health gauge, then those of `GAUGE_PROVIDERS`."""
    return [get_health_gauge(world), *(g for provider in GAUGE_PROVIDERS for g in provider(world))]


def draw_small_gauges(frame: Frame, area: Area, world: World) -> None:
    """Draw food and experience without numbers at the right of the row `area`, if both fit."""
    gauges, width = (*_iter_food_gauge(world), *_iter_experience_gauge(world)), _SMALL_GAUGE_WIDTH
    left = area.x + area.width - SMALL_GAUGES_WIDTH
    for index, gauge in enumerate(gauges if left >= area.x else ()):
        gauge_area = Area(left + 1 + index * (width + 1), area.y, width, 1)
        draw_gauge(frame, gauge_area, gauge, has_numbers=False)


def draw_gauge(frame: Frame, area: Area, gauge: Gauge, has_numbers: bool = True) -> None:
    """Draw the label and numbers of `gauge` over a bar that fills the one row of `area`."""
    frame.draw_frame(
        area.x, area.y, _render_gauge(gauge, area.width, has_numbers, frame.display_settings)
    )


@lru_cache(maxsize=32)
def _render_gauge(
    gauge: Gauge, width: int, has_numbers: bool, display_settings: DisplaySettings
) -> Frame:
    frame = Frame(width, 1, display_settings)
    numbers = f" {gauge.value}/{gauge.maximum} " * has_numbers
    label_width = max(width - len(numbers), 0)
    text = f" {gauge.label}"[:label_width].ljust(label_width) + numbers
    filled_width = min(max(gauge.value * width // max(gauge.maximum, 1), gauge.value > 0), width)
    colour = get_named_colour(gauge.colour, frame.display_settings.colour_blind)
    for start, end, intensity in ((0, filled_width, 0.58), (filled_width, width, 0.14)):
        background = Colour(mix_colours(0x14141C, colour.rgb, intensity), colour.ansi)
        cell_style = pack_cell_style(get_named_colour("white"), background)
        frame.draw_styled_text(start, 0, text[start:end], cell_style)
    return frame
