"""Event handlers that alert monsters to noise and attacks."""

from game.ai.perception import (
    alert_monster,
    can_see_player,
)
from game.ai.provocation import apply_provocation
from game.core.geometry import compute_distance
from game.ecs.components import AI, Creature
from game.ecs.events import Attacked, Damaged, Noise
from game.ecs.world import PLAYER_ID, World
from game.rules.fov import has_line_of_fire
from game.rules.naming import log_creature_message
from game.rules.player_knowledge import is_creature_visible
from game.rules.stats import get_stats
from game.rules.status_effects import is_invulnerable


def alert_monsters_on_noise(world: World, event: Noise) -> None:
    """Alert hostile monsters within `event.radius`. A wall or closed door triples the effective
    distance.
    """
    for entity, ai_state in world.query(AI):
        if ai_state.state in ("hunting", "lurking") or not world.is_alive(entity):
            continue
        noise_distance = compute_distance(position := world.get_position(entity), event.position)
        if (
            noise_distance <= event.radius
            and world.get_component(entity, Creature).faction == "hostile"
        ):
            is_audible = 3 * noise_distance <= event.radius or has_line_of_fire(
                world.floor, position, event.position
            )
            if is_audible:
                if ai_state.state == "asleep" and is_creature_visible(world, entity):
                    log_creature_message(world, entity, "creature.woke")
                ai_state.state, ai_state.goal, ai_state.path = "hunting", event.position, []


def alert_victim_on_attack(world: World, event: Damaged | Attacked) -> None:
    """Wake or alert an attacked or damaged monster; provoke peaceful ones if the player is the
    source.
    """
    source: int | None
    if isinstance(event, Attacked):
        entity, source = event.defender, event.attacker
    else:
        entity, source = event.entity, event.source
    if entity == PLAYER_ID:
        return
    if source == PLAYER_ID and world.try_component(entity, Creature):
        for provoked_monster in apply_provocation(world, entity):
            alert_monster(world, provoked_monster, world.get_position(PLAYER_ID))
    if not world.is_alive(entity) or is_invulnerable(world, entity):
        return
    if world.get_component(entity, Creature).faction == "peaceful":
        return
    ai_state = world.get_component(entity, AI)
    if source and source != entity and world.is_alive(source):
        alert_monster(world, entity, world.get_position(source))
        ai_state.sees_player = can_see_player(
            world, world.get_position(entity), get_stats(world, entity)
        )
    elif ai_state.state in ("asleep", "lurking"):
        ai_state.state = "wandering"
