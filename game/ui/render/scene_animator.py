"""Animation of creatures and combat feedback, as pure functions of time.

It compares successive render states, so it animates only creatures that the player perceives.
"""

import math
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from game.core.geometry import Point, compute_distance, get_direction
from game.descriptions.appearance import Renderable
from game.ecs import events
from game.ecs.world import PLAYER_ID
from game.ui.core.colours import get_named_colour
from game.ui.core.map_layer import FloatingSprite, MapPoint, SpriteStack
from game.ui.core.tile_layers import SpriteInstance
from game.ui.render.animation import compute_missile_seconds
from game.ui.render.creature_sprites import build_creature_stack, create_body_sprite
from game.ui.render.render_state import RenderState

SLIDE_SECONDS, LUNGE_SECONDS, RISE_SECONDS = 0.11, 0.18, 0.7
_MAX_SLIDE_DISTANCE = 12  # cells; longer moves are instant
_MAX_DELAY_SECONDS = 0.45  # later events play simultaneously
_RESPONSE_DELAY_SECONDS = 0.13  # between the player's action and the first monster's attack
_LABEL_INTERVAL_SECONDS = 0.22  # between labels over one cell
_MAX_EFFECT_COUNT = 120
_FADE_START = 0.625  # fraction of an effect's duration
_SPARK_COUNT = 7
_STEPPED_SLIDE_RADIUS = 3  # cells from the player; bounds the output of a turn among a crowd


class Slide(Struct, frozen=True):
    """Linear movement from `origin` to `destination`, beginning at time `start`."""

    origin: MapPoint
    destination: MapPoint
    start: float = -math.inf

    def get_position(self, now: float) -> MapPoint:
        if (progress := _compute_progress(self.start, SLIDE_SECONDS, now)) == 1:
            return self.destination
        (x, y), (end_x, end_y) = self.origin, self.destination
        return x + (end_x - x) * progress, y + (end_y - y) * progress

    def change_destination(self, destination: MapPoint, now: float) -> "Slide":
        """Return a slide from the current position, so that a held key moves smoothly."""
        if destination == self.destination:
            return self
        if math.dist(destination, self.destination) > _MAX_SLIDE_DISTANCE:
            return Slide(destination, destination)
        return Slide(self.get_position(now), destination, now)

    def start_step(self, destination: MapPoint, now: float) -> "Slide":
        """Return a slide to a neighbouring `destination`, or a jump if this one has not ended.

        A diagonal step slides horizontally, so that it touches two cells instead of four.
        """
        if destination == self.destination:
            return self
        if math.dist(destination, self.destination) >= 2 or now <= self.start + SLIDE_SECONDS:
            return Slide(destination, destination, now)
        x, y = self.destination
        return Slide((x, y if x == destination[0] else destination[1]), destination, now)


class _Actor(Struct):
    cell: Point
    renderable: Renderable
    stack: SpriteStack
    slide: Slide
    lunge_start: float = -math.inf
    lunge_direction: Point = (0, 0)
    rise_start: float = -math.inf


class _Effect(Struct, frozen=True):
    """A temporary sprite that drifts by `drift` cells and fades out."""

    cell: Point
    sprite: SpriteInstance
    start: float
    seconds: float
    drift: MapPoint = (0, 0)


class _Wash(NamedTuple):
    colour: int = 0
    opacity: float = 0  # at `start`; falls to zero over `seconds`
    start: float = -math.inf
    seconds: float = 1


def _compute_progress(start: float, seconds: float, now: float) -> float:
    progress = (now - start) / seconds
    return 1 if progress > 1 else max(progress, 0)


@lru_cache(maxsize=512)
def _fade_sprite(sprite: SpriteInstance, opacity: float) -> SpriteStack:
    return (sprite._replace(opacity=opacity * sprite.opacity),)


@lru_cache(maxsize=128)
def _create_flash_sprite(body: SpriteInstance) -> SpriteInstance:
    return body._replace(colour=0xFFFFFF, silhouette=True)


@lru_cache(maxsize=256)
def _create_tinted_sprite(name: str, colour: str, colour_blind: bool) -> SpriteInstance:
    return SpriteInstance(name, get_named_colour(colour, colour_blind).rgb, tinted=True)


class SceneAnimator:
    def __init__(self) -> None:
        self._floor_id: str | None = None
        self._actors: dict[int, _Actor] = {}  # by entity
        self._effects: list[_Effect] = []
        self._wash, self._shake_start = _Wash(), -math.inf
        self._label_starts: dict[Point, float] = {}  # of the latest label over each cell
        self._colour_blind = self._is_stepped = False
        self.end_time = -math.inf  # when everything is at rest

    def update_scene(
        self,
        render_state: RenderState,
        new_events: Iterable[events.Event],
        now: float,
        *,
        is_animated: bool,
        colour_blind: bool = False,
        is_stepped: bool = False,
    ) -> None:
        """Start the animations that lead to `render_state`, which `new_events` produced.

        `is_stepped` omits what needs many frames: sparks, fades, washes and smooth movement.
        """
        self._is_stepped, focus = is_stepped, render_state.player_position or (0, 0)
        move_to = Slide.start_step if is_stepped else Slide.change_destination
        previous_actors, self._colour_blind = self._actors, colour_blind
        if render_state.floor_id != self._floor_id or not is_animated:
            previous_actors, self._effects = {}, []
            self._wash, self._shake_start, self.end_time = _Wash(), -math.inf, -math.inf
            if is_animated and self._floor_id is not None:
                self._start_wash("black", 1, now, 0.45)
        self._floor_id, self._actors = render_state.floor_id, {}
        for index, (cell, renderable) in enumerate(render_state.creatures.items()):
            entity = renderable.entity or -1 - index
            stack = build_creature_stack(render_state, cell, colour_blind)
            if entity > 0 and (previous := previous_actors.get(entity)):
                slide = move_to(previous.slide, cell, now)
                if is_stepped and compute_distance(cell, focus) > _STEPPED_SLIDE_RADIUS:
                    slide = Slide(cell, cell)
                self._actors[entity] = replace(
                    previous, cell=cell, renderable=renderable, stack=stack, slide=slide
                )
                self.end_time = max(self.end_time, slide.start + SLIDE_SECONDS)
            else:
                self._actors[entity] = _Actor(cell, renderable, stack, Slide(cell, cell))
        self._effects = [e for e in self._effects if e.start + e.seconds > now][-_MAX_EFFECT_COUNT:]
        if is_animated:
            self._play_events(new_events, render_state, previous_actors, now)

    def sample_actors(self, now: float) -> Iterator[FloatingSprite]:
        for actor in self._actors.values():
            x, y = actor.slide.get_position(now)
            if 0 < (progress := (now - actor.lunge_start) / LUNGE_SECONDS) < 1:
                reach = 0.45 - 0.9 * abs(progress - 0.5)
                x, y = x + actor.lunge_direction[0] * reach, y + actor.lunge_direction[1] * reach
            buried_fraction = 1 - _compute_progress(actor.rise_start, RISE_SECONDS, now)
            yield FloatingSprite((x, y), actor.stack, round(15 * buried_fraction))

    def sample_effects(self, now: float) -> Iterator[FloatingSprite]:
        for effect in self._effects:
            if 0 <= (progress := (now - effect.start) / effect.seconds) < 1:
                stack: SpriteStack = (effect.sprite,)
                if self._is_stepped:
                    distance = (progress > 0.3) / 2
                else:
                    distance = progress * (2 - progress)
                    if progress > _FADE_START:  # three more levels keep the sprite cache small
                        stack = _fade_sprite(effect.sprite, math.ceil((1 - progress) * 8) / 4)
                (x, y), (dx, dy) = effect.cell, effect.drift
                yield FloatingSprite((x + dx * distance, y + dy * distance), stack)

    def sample_wash(self, now: float) -> tuple[int, float]:
        """Return the colour that is mixed into the whole map, and its opacity."""
        colour, opacity, start, seconds = self._wash
        return colour, opacity * (1 - _compute_progress(start, seconds, now))

    def sample_shake(self, now: float) -> float:
        """Return the horizontal displacement of the camera, in cells."""
        progress = _compute_progress(self._shake_start, RISE_SECONDS / 2, now)
        return 0.14 * (1 - progress) * math.sin(progress * 24)

    def _play_events(
        self,
        new_events: Iterable[events.Event],
        render_state: RenderState,
        previous_actors: dict[int, _Actor],
        now: float,
    ) -> None:
        actors, time, has_monster_attacked = previous_actors | self._actors, now, False
        new_events = list(new_events)
        # A creature that left the view is not annotated; one that died in view is.
        cells = {entity: actor.cell for entity, actor in self._actors.items()} | {
            event.entity: event.position
            for event in new_events
            if isinstance(event, events.Died)
            and event.entity in actors
            and render_state.visible[event.position]
        }
        for event in new_events:
            time = min(time, now + _MAX_DELAY_SECONDS)
            match event:
                case events.Attacked() if event.defender in cells:
                    if event.attacker != PLAYER_ID and not has_monster_attacked:
                        time, has_monster_attacked = time + _RESPONSE_DELAY_SECONDS, True
                    self._play_attack(event, cells[event.defender], time)
                case events.Damaged() if event.entity in cells and event.amount > 0:
                    cell, is_player = cells[event.entity], event.entity == PLAYER_ID
                    body = create_body_sprite(render_state, cell, actors[event.entity].renderable)
                    self._add_label(cell, str(event.amount), "red" if is_player else "yellow", time)
                    self._add_effect(_Effect(cell, _create_flash_sprite(body), time, 0.14))
                case events.VisualEffect(kind="missile"):
                    time += compute_missile_seconds(len(event.cells))
                case events.VisualEffect(kind="rise"):
                    self._play_rise(event.cells, now)
                case events.Healed() if event.entity in cells:
                    self._add_label(cells[event.entity], f"+{event.amount}", "lime", time)
                case events.Died() if event.entity in cells and event.entity != PLAYER_ID:
                    cell = event.position
                    body = create_body_sprite(render_state, cell, actors[event.entity].renderable)
                    self._play_death(cell, body, now, time)
                case events.LevelChanged() if event.level > event.previous_level:
                    label = self._create_sprite(f"label/LV{event.level}", "gold")
                    self._add_effect(_Effect(cells[PLAYER_ID], label, time, 1.4, (0, -2.2)))
                    self._add_sparks(cells[PLAYER_ID], "gold", time, 2.2)
                    self._start_wash("gold", 0.22, time, 0.6)
                case events.DoorFound():
                    glow = self._create_sprite("mark/target", "cyan")
                    self._add_effect(_Effect(event.position, glow, time, 1.0))
                    self._add_sparks(event.position, "cyan", time, 1.5)
        player, previous_player = self._actors.get(PLAYER_ID), previous_actors.get(PLAYER_ID)
        if (
            player
            and previous_player
            and player.renderable.is_dead > previous_player.renderable.is_dead
        ):
            self._start_wash("crimson", 0.4, now, 1.6)
            self._add_sparks(player.cell, "crimson", time, 1.6)
            self._shake_start = now

    def _play_attack(self, event: events.Attacked, target_cell: Point, time: float) -> None:
        attacker = self._actors.get(event.attacker)
        if attacker and compute_distance(attacker.cell, target_cell) <= 2:
            attacker.lunge_start = time
            attacker.lunge_direction = get_direction(attacker.cell, target_cell)
            self.end_time = max(self.end_time, time + LUNGE_SECONDS)
        if not event.hit:
            self._add_label(target_cell, "MISS", "ice", time)

    def _play_death(self, cell: Point, body: SpriteInstance, now: float, time: float) -> None:
        """Keep `body` standing from `now` until the blow lands at `time`, then topple it."""
        fallen = body._replace(is_fallen=True, brightness=0.7)
        # At the bottom, beneath the flash and the damage number.
        self._effects[:0] = [
            _Effect(cell, body, now, time - now + 0.14),
            _Effect(cell, fallen, time + 0.12, 0.6, (0, 0.15)),
        ]
        self.end_time = max(self.end_time, time + 0.72)
        self._add_sparks(cell, "crimson", time + 0.1, 0.8)

    def _play_rise(self, cells: tuple[Point, ...], now: float) -> None:
        for actor in self._actors.values():
            if actor.cell in cells:
                actor.rise_start = now
        self.end_time = max(self.end_time, now + RISE_SECONDS)
        self._shake_start = now
        self._start_wash("violet", 0.25, now, RISE_SECONDS)

    def _create_sprite(self, name: str, colour: str) -> SpriteInstance:
        return _create_tinted_sprite(name, colour, self._colour_blind)

    def _add_label(self, cell: Point, text: str, colour: str, time: float) -> None:
        earliest = self._label_starts.get(cell, -math.inf) + _LABEL_INTERVAL_SECONDS
        start = self._label_starts[cell] = min(max(time, earliest), time + _MAX_DELAY_SECONDS)
        sprite = self._create_sprite(f"label/{text}", colour)
        self._add_effect(_Effect(cell, sprite, start, 0.75, (0, -1)))

    def _add_sparks(self, cell: Point, colour: str, time: float, radius: float) -> None:
        sprite = self._create_sprite("mark/spark", colour)
        for index in range(0 if self._is_stepped else _SPARK_COUNT):
            angle = math.tau * index / _SPARK_COUNT
            drift = radius * math.cos(angle), radius * math.sin(angle)
            self._add_effect(_Effect(cell, sprite, time, 0.2 + radius / 4, drift))

    def _add_effect(self, effect: _Effect) -> None:
        self._effects.append(effect)
        self.end_time = max(self.end_time, effect.start + effect.seconds)

    def _start_wash(self, colour: str, opacity: float, time: float, seconds: float) -> None:
        if self._is_stepped:
            return
        self._wash = _Wash(get_named_colour(colour, self._colour_blind).rgb, opacity, time, seconds)
        self.end_time = max(self.end_time, time + seconds)
