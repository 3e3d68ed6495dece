"""The cells that are marked as about to be hit, by a wind-up or by a fixture's countdown."""

from collections.abc import Iterator

from game.content.effect_harm import is_harmful_effect
from game.content.registry import cache_per_content, get_content, get_monster_spec
from game.content.schemas.effects import Burst
from game.core.geometry import Point
from game.ecs.components import AI, Creature, Fixture, Windup
from game.ecs.fixture_components import TurnTrigger
from game.ecs.world import PLAYER_ID, World
from game.rules.player_knowledge import is_cell_visible
from game.rules.protection import get_protection_turns
from game.rules.targeting import compute_burst_area


@cache_per_content
def _get_bursts_by_fixture() -> dict[str, Burst]:
    return {
        spec.id: effect
        for spec in get_content().fixture.values()
        if spec.trigger == "each_turn"
        for effect in spec.on_spent
        if isinstance(effect, Burst) and any(map(is_harmful_effect, effect.effects))
    }


def _iter_timed_blast_cells(world: World) -> Iterator[Point]:
    """Yield each cell that a visible fixture will damage when its countdown ends."""
    bursts, floor = _get_bursts_by_fixture(), world.floor
    for entity, _ in world.query(TurnTrigger):
        fixture = world.get_component(entity, Fixture)
        if fixture.id in bursts and not fixture.hidden:
            burst, centre = bursts[fixture.id], world.get_position(entity)
            if floor.visible[centre]:
                terrain = None if burst.pierces else floor.terrain
                yield from compute_burst_area(floor, centre, burst.radius, terrain)


def _list_threatening_windups(world: World) -> list[Windup]:
    """Return the wind-ups in progress, except those whose effects the player is immune to."""
    return [
        windup
        for entity, ai_state in world.query(AI)
        if (windup := ai_state.windup)
        and not any(
            ability.name == windup.ability
            and get_protection_turns(world, ability.effects) > windup.turns_left + 1
            for ability in get_monster_spec(world.get_component(entity, Creature).kind).abilities
        )
    ]


def get_telegraphed_cells(world: World) -> list[Point]:
    """Return the visible cells where a wind-up attack or a timed blast would affect the player."""
    cells = [cell for windup in _list_threatening_windups(world) for cell in windup.cells]
    cells += _iter_timed_blast_cells(world)
    return [position for position in cells if is_cell_visible(world, position)]


def is_player_tracked(world: World) -> bool:
    """Return whether a wind-up follows the player, so that a sidestep does not avoid it."""
    windups, position = _list_threatening_windups(world), world.get_position(PLAYER_ID)
    return any(windup.is_tracking and position in windup.cells for windup in windups)
