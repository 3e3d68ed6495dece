"""Sprite autotiling: select a cell's terrain layers from its 8 neighbours.

An unknown cell is treated as a continuation of its neighbour, so nothing behind a wall is revealed.
"""

from collections.abc import Iterator, Mapping
from functools import cache

from game.art.palettes import Palette
from game.ui.core.tile_layers import TerrainLayer, TerrainStack
from game.ui.render.terrain_styles import TerrainStyle

# In the order of a 3x3 block of an [x, y] array.
NEIGHBOURHOOD_KEYS = (
    *("north_west", "west", "south_west"),
    *("north", "here", "south"),
    *("north_east", "east", "south_east"),
)
Neighbourhood = Mapping[str, TerrainStyle]
_SIDES = ("north", "east", "south", "west")
_CORNERS = [(row, column) for row in ("north", "south") for column in ("east", "west")]
WALL_SHADOWS = {side: TerrainLayer(f"shadow_{side}") for side in ("north", "west")}


def build_terrain_stack(
    neighbourhood: Neighbourhood, palette: Palette, variant: int, tint: int | None = None
) -> TerrainStack:
    """Return the terrain layers, bottom first, of the centre cell of `neighbourhood`."""
    centre = neighbourhood["here"]
    if centre.shape == "void":
        return ()
    layers = [TerrainLayer(palette.paving, variant)]
    if centre.is_masonry(palette) and all(_is_open(neighbourhood[side]) for side in _SIDES):
        return (*layers, TerrainLayer("pillar"), *_iter_wall_decorations(centre, palette))
    if centre.shape == "wall":
        return (
            *_iter_wall_layers(neighbourhood, palette, variant),
            *_iter_wall_decorations(centre, palette, _is_open(neighbourhood["south"])),
        )
    if centre.special:
        layers.append(TerrainLayer(palette.special, variant))
        layers += (
            TerrainLayer(f"{palette.special}_trim_{s}")
            for s in _SIDES
            if _is_special_floor_border(neighbourhood[s])
        )
    if centre.surface:
        layers += _iter_pool_layers(neighbourhood, variant)
    layers += _iter_diagonal_joins(neighbourhood, variant)
    if centre.sprite:
        layers.append(
            TerrainLayer(centre.sprite + "_side" * _is_vertical(neighbourhood), variant, tint=tint)
        )
    if centre.shape != "door":
        layers += (
            layer for side, layer in WALL_SHADOWS.items() if neighbourhood[side].shape == "wall"
        )
    if neighbourhood["south"].shape == "wall":
        layers.append(
            TerrainLayer(f"{_get_wall_material(neighbourhood['south'], palette)}_overhang")
        )
    return tuple(layers)


def _iter_wall_layers(
    neighbourhood: Neighbourhood, palette: Palette, variant: int
) -> Iterator[TerrainLayer]:
    material = _get_wall_material(neighbourhood["here"], palette)
    if _is_open(neighbourhood["south"]):
        yield TerrainLayer(
            f"face_{palette.face if material == palette.walls else material}", variant
        )
        yield TerrainLayer(f"{material}_cap")
        yield from (
            TerrainLayer(f"face_end_{s}") for s in ("west", "east") if _is_open(neighbourhood[s])
        )
    else:
        yield TerrainLayer("roof")
        if _is_open(neighbourhood["north"]):
            yield TerrainLayer(f"{material}_rim_north")
        for side in ("west", "east"):
            # An adjacent wall face is lower than this roof, so it also needs a rim.
            if _is_open(neighbourhood[side]) or _is_open(neighbourhood[f"south_{side}"]):
                yield TerrainLayer(f"{material}_rim_{side}")
            elif _is_open(neighbourhood[f"north_{side}"]) and not _is_open(neighbourhood["north"]):
                yield TerrainLayer(f"{material}_corner_{side}")


def _iter_wall_decorations(
    wall: TerrainStyle, palette: Palette, has_visible_face: bool = True
) -> Iterator[TerrainLayer]:
    if wall.carved and has_visible_face:
        yield TerrainLayer(f"deco_{palette.deco}")
    if wall.sprite:
        yield TerrainLayer(wall.sprite)


def _is_vertical(neighbourhood: Neighbourhood) -> bool:
    """Return whether a door or railing is part of a north-south line."""
    centre = neighbourhood["here"]
    north, east, south, west = (
        _is_closed(neighbourhood[s]) or neighbourhood[s] == centre for s in _SIDES
    )
    if centre.shape == "door":
        return north and south and not (east and west)
    return centre.turns and (north or south) and not (east or west)


def _is_special_floor_border(other: TerrainStyle) -> bool:
    """Return whether special flooring has a border next to `other`; it continues under stairs."""
    return not (other.special or other.shape == "void" or other.landmark)


def _iter_pool_layers(neighbourhood: Neighbourhood, variant: int) -> Iterator[TerrainLayer]:
    centre, north = neighbourhood["here"], neighbourhood["north"]
    if centre.floats_on and any(
        other.surface == centre.floats_on for other in neighbourhood.values()
    ):
        yield TerrainLayer(centre.floats_on, variant)
    if centre.alone and all(neighbourhood[side].surface != centre.surface for side in _SIDES):
        yield TerrainLayer(centre.alone)
    else:
        yield TerrainLayer(
            centre.surface,
            variant,
            get_edge_masks(_find_boundary_sides(neighbourhood)),
            centre.shore,
        )
    if centre.shape == "drop" and north.shape not in ("drop", "void") and not _is_airborne(north):
        yield TerrainLayer("chasm_lip")


def _iter_diagonal_joins(neighbourhood: Neighbourhood, variant: int) -> Iterator[TerrainLayer]:
    """Yield layers that join diagonally adjacent liquids, so a diagonal stream is continuous."""
    centre = neighbourhood["here"]
    for row, column in _CORNERS:
        corner = f"{row}_{column}"
        diagonal, first, second = neighbourhood[corner], neighbourhood[row], neighbourhood[column]
        for mask_name, liquid, other, separators in (
            ("mouth", centre, diagonal, (first, second)),
            ("neck", first, second, (centre, diagonal)),
        ):
            if (
                liquid.shore
                and liquid == other
                and all(_is_open(b) and not b.shore for b in separators)
            ):
                yield TerrainLayer(liquid.surface, variant, (f"{mask_name}_{corner}",))


def _find_boundary_sides(neighbourhood: Neighbourhood) -> frozenset[str]:
    centre = neighbourhood["here"]

    def is_boundary(side: str) -> bool:
        other = neighbourhood[side]
        if other.shape in ("void", "wall") or other.sprite.endswith("bridge"):
            return False
        if centre.floats_on and other.surface == centre.floats_on:
            return True
        return not (other.surface == centre.surface or _is_continuous_surface(centre, other))

    return frozenset(filter(is_boundary, NEIGHBOURHOOD_KEYS))


@cache
def get_edge_masks(boundary_sides: frozenset[str]) -> tuple[str, ...]:
    """Return the cutout masks that round off a pool or gas cloud at `boundary_sides`."""
    masks = [f"edge_{side}" for side in _SIDES if side in boundary_sides]
    for row, column in _CORNERS:
        if {row, column} <= boundary_sides:
            masks.append(f"edge_{row}_{column}")
        elif f"{row}_{column}" in boundary_sides and boundary_sides.isdisjoint((row, column)):
            masks.append(f"edge_tip_{row}_{column}")
    return tuple(masks)


def _is_continuous_surface(centre: TerrainStyle, other: TerrainStyle) -> bool:
    """Return whether no paving separates the cells: two liquids, or two airborne terrains."""
    return (centre.shore and other.shore) or (_is_airborne(centre) and _is_airborne(other))


def _is_airborne(style: TerrainStyle) -> bool:
    return style.tinted or style.surface in ("cloud", "air")


def _get_wall_material(style: TerrainStyle, palette: Palette) -> str:
    return "masonry" if style.is_masonry(palette) else "rock"


def _is_open(style: TerrainStyle) -> bool:
    return not _is_closed(style)


def _is_closed(style: TerrainStyle) -> bool:
    return style.shape in ("wall", "void")
