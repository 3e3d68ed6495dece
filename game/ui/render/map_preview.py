"""Render a fully revealed generated floor, for the `map` and `room` commands."""

from collections import defaultdict

import numpy as np

from game.content.registry import get_monster_spec
from game.core.geometry import Point, Rect
from game.core.masks import dilate_mask
from game.descriptions.appearance import Renderable
from game.model.blueprint import Blueprint, FixtureSpawn, ItemSpawn, MonsterSpawn
from game.model.floor import RememberedEntity
from game.ui.core.capabilities import TEXT_TERMINAL, WINDOW
from game.ui.core.colours import DisplaySettings
from game.ui.core.frame import Frame
from game.ui.render.map_renderer import MapRenderer
from game.ui.render.render_state import RenderState
from game.ui.render.terrain_styles import get_terrain_styles


def build_preview_state(blueprint: Blueprint, crop: Rect | None = None) -> RenderState:
    """Return the render state of `blueprint` with everything revealed, limited to `crop`."""
    floor = blueprint.floor
    crop = crop or Rect(0, 0, floor.width, floor.height)
    terrain = floor.terrain[crop.slices]
    exposed = dilate_mask(
        np.array([style.shape != "wall" for style in get_terrain_styles()])[terrain]
    )
    sightings: dict[Point, tuple[RememberedEntity, ...]] = defaultdict(tuple)
    creatures = {}
    for spawn in blueprint.spawns:
        if not (crop.contains_point(spawn.position) and floor.contains_point(spawn.position)):
            continue
        position = spawn.position[0] - max(crop.x, 0), spawn.position[1] - max(crop.y, 0)
        match spawn:
            case MonsterSpawn():
                spec, status_icon = get_monster_spec(spawn.id), "asleep" if spawn.asleep else ""
                creatures[position] = Renderable(
                    spec.glyph, spec.colour, f"monster/{spec.id}", status_icon=status_icon
                )
            case ItemSpawn():
                sightings[position] = (*sightings[position], RememberedEntity(item=spawn.item))
            case FixtureSpawn():
                sightings[position] = (RememberedEntity(spawn.id), *sightings[position])
    return RenderState(
        floor_id=floor.floor_id,
        palette=floor.palette,
        terrain=terrain * exposed,
        visible=exposed,
        searched=np.zeros_like(exposed),
        tints=floor.tints[crop.slices],
        fields={field: strength[crop.slices] for field, strength in floor.fields.items()},
        sightings=dict(sightings),
        appearances={},
        creatures=creatures,
    )


def render_preview(
    blueprint: Blueprint, crop: Rect | None = None, tiled: bool = False, ascii_only: bool = False
) -> Frame:
    """Return a frame the size of the map; use its `lines()`, or save it as an image if `tiled`."""
    render_state = build_preview_state(blueprint, crop)
    width, height = render_state.terrain.shape
    capabilities = WINDOW if tiled else TEXT_TERMINAL
    frame = Frame(
        width * capabilities.tile_columns, height, DisplaySettings(ascii=ascii_only), capabilities
    )
    MapRenderer().draw(frame, frame.area, render_state)
    return frame
