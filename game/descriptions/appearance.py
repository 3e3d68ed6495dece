"""The glyphs, colours and sprites of what the player sees, for renderers and recordings."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from game.content.registry import (
    cache_per_content,
    get_content,
    get_item_class,
    get_monster_spec,
)
from game.core.geometry import Point
from game.ecs.components import AI, Creature, Player
from game.ecs.world import PLAYER_ID, World
from game.model.floor import RememberedEntity
from game.rules.combat import is_defender_unaware
from game.rules.player_knowledge import get_visible_monsters, is_parrying
from game.rules.stats import get_health_percent, get_stats

# Other states are icon names.
_STATUS_ICON_OVERRIDES = {
    "hunting": "",
    "lying in wait": "",
    "winding up": "alert",
}


class Renderable(NamedTuple):
    """The appearance of a creature, item or fixture."""

    glyph: str
    colour: str
    sprite: str
    tinted: bool = False  # the sprite is greyscale and tinted with `colour`
    status_icon: str = ""  # asleep, unaware, alert, fleeing, ally, peaceful or trap
    hp_fraction: float = 1
    dimmed: bool = False  # invisible, spent, or sensed and not seen
    entity: int = 0  # identifies a perceived creature across frames
    is_dead: bool = False


class RecordedSighting(NamedTuple):
    """An item or fixture in a replay, where only its appearance is known."""

    renderable: Renderable
    item: bool  # false for a fixture, like `RememberedEntity.item`
    price: int = 0


Sighting = RememberedEntity | RecordedSighting


def create_fixture_renderable(fixture: str, spent: bool = False) -> Renderable:
    spec = get_content().fixture[fixture]
    colour = "dark" if spent else spec.colour
    armed = spec.kind == "trap" and not spent
    return Renderable(
        spec.glyph, colour, f"fixture/{fixture}", status_icon="trap" * armed, dimmed=spent
    )


def create_remembered_renderable(
    sighting: Sighting, appearances: Mapping[str, str], identified: Collection[str] = ()
) -> Renderable:
    """Return the renderable for `sighting`.

    An identified item keeps its randomized colour and gains its type's emblem.
    """
    if isinstance(sighting, RecordedSighting):
        return sighting.renderable
    if sighting.item is None:
        return create_fixture_renderable(sighting.fixture, sighting.spent)
    spec, item_class = sighting.item.spec, get_item_class(sighting.item.id)
    if colour := item_class.looks.get(appearances.get(spec.id, "")):
        sprite_id = spec.id if spec.id in identified else item_class.id
        return Renderable(item_class.glyph, colour, f"item/{sprite_id}", tinted=True)
    return Renderable(spec.glyph or item_class.glyph, spec.colour, f"item/{spec.id}")


def build_creature_renderables(world: World) -> dict[Point, Renderable]:
    """Return the player, the perceived monsters and the remembered peaceful ones, by position."""
    creatures = {
        world.get_position(monster): _build_monster_renderable(world, monster)
        for monster in get_visible_monsters(world)
    }
    for monster_id, position in world.floor.npc_positions.items():
        if not world.floor.visible.item(position):
            spec = get_monster_spec(monster_id)
            creatures.setdefault(
                position, Renderable(spec.glyph, spec.colour, f"monster/{monster_id}", dimmed=True)
            )
    player_position, role = world.get_position(PLAYER_ID), get_content().role[world.run.role]
    is_invisible = "invisible" in get_stats(world, PLAYER_ID).flags
    subclass = get_content().subclass.get(world.get_component(PLAYER_ID, Player).subclass)
    creatures[player_position] = Renderable(
        "@",
        subclass.colour if subclass else "white",
        f"subclass/{subclass.id}" if subclass else f"role/{role.id}",
        hp_fraction=get_health_percent(world, PLAYER_ID) / 100,
        dimmed=is_invisible,
        entity=PLAYER_ID,
        is_dead=world.run.outcome == "died",
    )
    return creatures


def _build_monster_renderable(world: World, monster: int) -> Renderable:
    is_sensed_only = not world.floor.visible.item(world.get_position(monster))
    return _create_monster_renderable(
        monster,
        world.get_component(monster, Creature).kind,
        describe_awareness(world, monster),
        get_health_percent(world, monster),
        is_sensed_only or "invisible" in get_stats(world, monster).flags,
    )


@cache_per_content
def _create_monster_renderable(
    monster: int, monster_id: str, awareness: str, health_percent: float, is_dimmed: bool
) -> Renderable:
    spec = get_monster_spec(monster_id)
    return Renderable(
        spec.glyph,
        spec.colour,
        f"monster/{spec.id}",
        status_icon=_STATUS_ICON_OVERRIDES.get(awareness, awareness),
        hp_fraction=health_percent / 100,
        dimmed=is_dimmed,
        entity=monster,
    )


def describe_awareness(world: World, monster: int) -> str:
    """Return `monster`'s displayed state, such as "asleep" or "hunting"; its side if not
    hostile.
    """
    side, ai_state = (
        world.get_component(monster, Creature).faction,
        world.get_component(monster, AI),
    )
    if side != "hostile":
        return side
    if ai_state.state == "asleep":
        return "asleep"
    if ai_state.state == "lurking":
        return "lying in wait"
    if ai_state.windup:
        return "winding up"
    stats = get_stats(world, monster)
    if is_parrying(stats):
        return "parrying"
    if "afraid" in stats.flags:
        return "fleeing"
    return "unaware" if is_defender_unaware(world, PLAYER_ID, monster) else "hunting"
