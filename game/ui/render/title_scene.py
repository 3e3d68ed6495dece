"""The sprite-mode title screen maps, defined in assets/view/title.toml and title_backdrop.toml."""

from functools import cache

import numpy as np

from game.content.loader import load_asset_file
from game.descriptions.appearance import Renderable
from game.model.terrain import get_terrain_table
from game.ui.core.frame import Area, Frame
from game.ui.render.map_renderer import MapRenderer
from game.ui.render.render_state import RenderState


def draw_title_scene(frame: Frame, area: Area) -> None:
    MapRenderer().draw(frame, area, _load_title_state("view/title.toml"))


def draw_title_backdrop(frame: Frame, area: Area) -> None:
    """Fill the map layer of `frame` with the title scene, with its focus within `area`."""
    frame.erase_area(frame.area)
    display_settings = frame.display_settings
    frame.display_settings = display_settings._replace(map_zoom=0)  # the scene has a fixed size
    # Wider than the frame, so that the figures at its edges do not shift the camera.
    area = area._replace(x=-frame.width, width=3 * frame.width)
    _get_backdrop_renderer().draw_layer(frame, area, _load_title_state("view/title_backdrop.toml"))
    frame.display_settings = display_settings


@cache
def _get_backdrop_renderer() -> MapRenderer:
    return MapRenderer()


@cache
def _load_title_state(path: str) -> RenderState:
    legend, scene = load_asset_file("view/title.toml"), load_asset_file(path)
    source = legend | scene | {"sprites": legend["sprites"] | scene["sprites"]}
    terrain = np.zeros((len(source["rows"][0]), len(source["rows"])), np.uint8)
    renderables = {}
    for y, row in enumerate(source["rows"]):
        for x, character in enumerate(row):
            if sprite := source["sprites"].get(character):
                terrain[x, y], renderables[x, y] = (
                    terrain[x - 1, y],
                    Renderable("?", "white", sprite),
                )
            else:
                terrain[x, y] = get_terrain_table().code_by_id[source["terrain"][character]]
    return RenderState(
        floor_id="",
        palette=source["palette"],
        terrain=terrain,
        visible=np.ones(terrain.shape, np.bool_),
        searched=np.zeros(terrain.shape, np.bool_),
        tints=np.zeros_like(terrain),
        fields={},
        sightings={},
        appearances={},
        creatures=renderables,
        player_position=tuple(source["torch"]),
    )
