"""The sprites that make up a creature on the map: shadow, body, status icon and health bar."""

from functools import lru_cache

from game.core.geometry import Point
from game.descriptions.appearance import Renderable
from game.ui.core.colours import get_named_colour
from game.ui.core.map_layer import SpriteStack
from game.ui.core.tile_layers import HEALTH_BAR_WIDTH, HealthBar, SpriteInstance
from game.ui.render.render_state import RenderState


def create_body_sprite(
    render_state: RenderState, position: Point, renderable: Renderable
) -> SpriteInstance:
    return _create_body_sprite(renderable, _is_flipped(render_state, position, renderable), False)


def build_creature_stack(
    render_state: RenderState, position: Point, colour_blind: bool
) -> SpriteStack:
    """Return the sprites of the creature at `position`, bottom first."""
    renderable = render_state.creatures[position]
    return _build_stack(
        renderable,
        position == render_state.player_position,
        _is_flipped(render_state, position, renderable),
        colour_blind,
    )


def _is_flipped(render_state: RenderState, position: Point, renderable: Renderable) -> bool:
    """Sprites face left; awake creatures are flipped to face the player."""
    return (
        render_state.player_position is not None
        and position[0] < render_state.player_position[0]
        and renderable.status_icon != "asleep"
    )


@lru_cache(maxsize=512)
def _create_body_sprite(
    renderable: Renderable, flipped: bool, colour_blind: bool
) -> SpriteInstance:
    return SpriteInstance(
        renderable.sprite,
        get_named_colour(renderable.colour, colour_blind).rgb,
        renderable.tinted,
        renderable.glyph,
        opacity=0.55 if renderable.dimmed else 1,
        flipped=flipped,
        is_fallen=renderable.is_dead,
    )


@lru_cache(maxsize=512)
def _build_stack(
    renderable: Renderable, is_player: bool, flipped: bool, colour_blind: bool
) -> SpriteStack:
    body = _create_body_sprite(renderable, flipped, colour_blind)
    if renderable.is_dead:
        return SpriteInstance("mark/blood"), body
    stack: list[SpriteInstance | HealthBar] = [body]
    if is_player or not renderable.dimmed:
        stack.insert(0, SpriteInstance("mark/hero" if is_player else "mark/shadow"))
    if renderable.status_icon:
        stack.append(SpriteInstance(f"mark/{renderable.status_icon}"))
    if renderable.hp_fraction < 1:
        colour = ("red", "gold", "lime")[int(max(renderable.hp_fraction, 0) * 3)]
        width = max(1, int(renderable.hp_fraction * HEALTH_BAR_WIDTH))
        stack.append(HealthBar(width, get_named_colour(colour, colour_blind).rgb))
    return tuple(stack)
