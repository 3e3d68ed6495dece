"""Sprite-mode map renderer: autotiled terrain, lighting and overlay sprites."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import chain, compress

import numpy as np
from numpy.typing import NDArray

from game.content.registry import cache_per_content
from game.core.geometry import Point
from game.core.masks import Grid, dilate_mask, mask_to_points
from game.descriptions.appearance import Renderable, create_remembered_renderable
from game.ui.core.colours import get_named_colour
from game.ui.core.frame import Frame
from game.ui.core.tile_layers import (
    CellSprite,
    SpriteInstance,
    TerrainStack,
    TileLayers,
)
from game.ui.render.camera import Viewport
from game.ui.render.render_state import Overlay, RenderState
from game.ui.render.terrain_styles import TINT_COLOURS, get_palette, get_terrain_styles
from game.ui.render.tile_autotile import (
    NEIGHBOURHOOD_KEYS,
    WALL_SHADOWS,
    build_terrain_stack,
    get_edge_masks,
)
from game.ui.render.tile_lighting import (
    compute_flat_light,
    compute_smooth_light,
    get_lighting_tables,
)

_VARIANT_COUNT = 12


class TileRenderer:
    def __init__(self) -> None:
        self._cache_key: tuple[object, ...] = ()
        self._terrain: Grid = np.zeros((0, 0), np.uint8)
        self._terrain_stacks: NDArray[np.object_] = np.empty((0, 0), object)

    def build_layers(
        self,
        frame: Frame,
        viewport: Viewport,
        render_state: RenderState,
        overlay: Overlay,
        scene_sprites: Iterable[tuple[Point, CellSprite]] = (),
        covered_cells: Iterable[Point] = (),
    ) -> TileLayers:
        """Return the floor and the things on it, below `scene_sprites`, such as creatures.

        `frame` supplies the settings and the capabilities, and is not modified. The terrain of
        `covered_cells` has no variants or shadows, so that fewer tiles are distinct.
        """
        self._update_terrain_stacks(render_state, frame.display_settings.rainbow)
        x, y = viewport.map_rect[:2]
        sprites: dict[Point, list[CellSprite]] = defaultdict(list)
        floor_sprites = _iter_sprites(render_state, overlay, frame.display_settings.colour_blind)
        for position, sprite in chain(floor_sprites, scene_sprites):
            if viewport.map_rect.contains_point(position):
                sprites[position[0] - x, position[1] - y].append(sprite)
        compute_light = (
            compute_smooth_light if frame.capabilities.smooth_light else compute_flat_light
        )
        light = compute_light(render_state, viewport.map_rect)
        terrain_stacks = self._terrain_stacks[viewport.map_rect.slices].copy()
        for position in filter(viewport.map_rect.contains_point, covered_cells):
            index = position[0] - x, position[1] - y
            terrain_stacks[index] = _simplify_stack(terrain_stacks[index])
        tiles = TileLayers(
            viewport.screen_origin, render_state.palette, terrain_stacks, light, dict(sprites)
        )
        return tiles.enlarge_tiles(viewport.cell_height) if viewport.cell_height > 1 else tiles

    def _update_terrain_stacks(self, render_state: RenderState, rainbow: bool) -> None:
        """Rebuild the terrain stacks of changed cells and their neighbours."""
        cache_key = (
            render_state.floor_id,
            render_state.palette,
            render_state.terrain.shape,
            get_terrain_styles(),
            rainbow,
        )
        if cache_key != self._cache_key:
            self._cache_key, self._terrain = cache_key, np.zeros_like(render_state.terrain)
            self._terrain_stacks = np.empty(render_state.terrain.shape, object)
            self._terrain_stacks.fill(())
        changed = render_state.terrain != self._terrain
        if changed.any():
            self._terrain, padded = render_state.terrain.copy(), np.pad(render_state.terrain, 1)
            for x, y in mask_to_points(dilate_mask(changed)):
                block = padded[x : x + 3, y : y + 3].tobytes()
                tint = render_state.tints.item(x, y) * rainbow
                self._terrain_stacks[x, y] = _get_cached_stack(
                    render_state.palette, block, _get_variant(x, y), tint
                )


def _get_variant(x: int, y: int) -> int:
    """Return a deterministic pseudo-random sprite variant for cell (`x`, `y`)."""
    hashed = (x * 0x9E3779B1 ^ y * 0x85EBCA77) * 0xC2B2AE3D
    return (hashed >> 20) % _VARIANT_COUNT


@cache_per_content
def _get_cached_stack(palette: str, block: bytes, variant: int, tint: int) -> TerrainStack:
    neighbourhood = dict(
        zip(NEIGHBOURHOOD_KEYS, map(get_terrain_styles().__getitem__, block), strict=True)
    )
    rgb = get_named_colour(TINT_COLOURS[tint]).rgb if neighbourhood["here"].tinted else None
    return build_terrain_stack(neighbourhood, get_palette(palette), variant, rgb)


@lru_cache(maxsize=512)
def _simplify_stack(stack: TerrainStack) -> TerrainStack:
    layers = (layer for layer in stack if layer not in WALL_SHADOWS.values())
    return tuple(layer._replace(variant=0) for layer in layers)


@cache
def _clip_gas_sprite(sprite: SpriteInstance, gas_free_neighbours: bytes) -> SpriteInstance:
    return sprite._replace(
        cutout_masks=get_edge_masks(frozenset(compress(NEIGHBOURHOOD_KEYS, gas_free_neighbours)))
    )


def _iter_sprites(
    render_state: RenderState, overlay: Overlay, colour_blind: bool
) -> Iterator[tuple[Point, SpriteInstance]]:
    """Yield `(position, sprite)` pairs in draw order, bottom first."""

    def create_marker(name: str, colour: str = "") -> SpriteInstance:
        return SpriteInstance(
            f"mark/{name}",
            get_named_colour(colour or "white", colour_blind).rgb,
            tinted=bool(colour),
        )

    def create_sprite(renderable: Renderable, brightness: float = 1) -> SpriteInstance:
        rgb, opacity = (
            get_named_colour(renderable.colour, colour_blind).rgb,
            0.55 if renderable.dimmed else 1,
        )
        return SpriteInstance(
            renderable.sprite, rgb, renderable.tinted, renderable.glyph, brightness, opacity
        )

    walls = get_lighting_tables(render_state.palette).walls.take(render_state.terrain)
    yield from (
        (position, create_marker("searched"))
        for position in mask_to_points(walls & render_state.searched)
    )
    for position, sightings in render_state.sightings.items():
        items = [sighting for sighting in sightings if sighting.item]
        for sighting in [sighting for sighting in sightings if not sighting.item] + items[-1:]:
            renderable = create_remembered_renderable(
                sighting, render_state.appearances, render_state.identified
            )
            brightness = 1 if render_state.visible[position] else 0.6
            if renderable.status_icon:
                yield (
                    position,
                    create_marker(renderable.status_icon)._replace(brightness=brightness),
                )
            yield position, create_sprite(renderable, brightness)
        if len(items) > 1:
            yield position, create_marker("pile")
        if items and items[-1].price:
            price_colour = get_named_colour("gold", colour_blind).rgb
            yield position, SpriteInstance(f"tag/{items[-1].price}", price_colour)
    for field, strength in render_state.fields.items():
        spec = render_state.get_field_spec(field)
        field_sprite = create_sprite(Renderable(spec.glyph, spec.colour, f"field/{field}"))
        field_mask = (strength > 0) & render_state.visible
        gas_free_mask = np.pad(~(field_mask | walls), 1)
        for x, y in mask_to_points(field_mask):
            if spec.spreads == "gas":
                yield (
                    (x, y),
                    _clip_gas_sprite(field_sprite, gas_free_mask[x : x + 3, y : y + 3].tobytes()),
                )
            else:
                yield (x, y), field_sprite._replace(flipped=_get_variant(x, y) % 2 == 1)
    yield from (
        (position, create_marker("area", "red")) for position in render_state.telegraphed_cells
    )
    yield from ((position, create_marker("area", "orange")) for position in overlay.area)
    yield from ((position, create_marker("path", "gold")) for position in overlay.path)
