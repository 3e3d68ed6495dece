"""A small floor with varied terrain, and helpers for text-mode and sprite-mode render tests."""

import numpy as np
import tcod.map
from msgspec.structs import replace

from game.descriptions.appearance import Renderable
from game.model.floor import Floor
from game.model.terrain import get_terrain_table
from game.ui.core.capabilities import TEXT_TERMINAL, WINDOW
from game.ui.core.frame import Frame
from game.ui.render.map_renderer import MapRenderer
from game.ui.render.render_state import Overlay, RenderState

TERRAIN_BY_CHARACTER = {
    "#": "wall", "D": "wall_deco", "R": "rock", "$": "gold_vein", "W": "wax_wall", ".": "floor",
    ",": "floor_deco", "_": "floor_special", "c": "corridor", "+": "door", "'": "open_door",
    "L": "locked_door", "S": "secret_door", "~": "water", "i": "ice", "g": "grass",
    '"': "high_grass", "t": "trampled_grass", ":": "chasm", "}": "lava", "<": "entrance",
    ">": "exit", "O": "portal", "h": "hatch", "B": "bookshelf", "x": "barricade", "T": "tree",
    "|": "iron_bars", "=": "bridge", "r": "rubble", "e": "embers", "a": "air", "{": "cloud",
    "m": "rainbow",
}  # fmt: skip
SAMPLE_MAP = """
########################################
####D###D#######RRRRRR$RRRR#############
#BBB......ggg"#RRRR..r...RRR##_______###
#.....,..ggg""#RR....}}}..RR##___h___###
#..<.....ggt"g'ccc..e}}}}..R##_______###
#....~~~..gTg.#RR....}}..r.$#####L######
#...~~~~~.....#RRR.......RRR#......O..##
#..~~~#~~~..#.##RRRRRcRRRRRR#.:::=::..##
#...~~~~......#######c#######.:::=:::.##
#.,..~~..ii...+.......,.....+.:::=:::.##
#.......iii...###D#+##x##|###..::=:...##
#........r..>.#.........#...#.........##
###S####'##D###..WW..#..#...######'#####
#.....##.######..W......#####aaaa{maaaaa
#.....##........~~...gg.#####a{{aamaaaaa
#######################################
"""
PLAYER_POSITION = (8, 6)


def create_sample_floor(palette="sewers"):
    rows = [row.ljust(40, "#") for row in SAMPLE_MAP.split()]
    floor = Floor.create_filled("D:1", 40, len(rows))
    floor.terrain[:] = np.array(
        [[get_terrain_table().code_by_id[TERRAIN_BY_CHARACTER[c]] for c in row] for row in rows]
    ).T
    floor.palette = palette
    floor.tints[34, 13:15] = 1, 5
    return floor


def build_state_at(floor, position=PLAYER_POSITION, **overrides):
    """Update `floor`'s FOV and memory from `position`; return a render state with `overrides`."""
    table = get_terrain_table()
    floor.visible = tcod.map.compute_fov(
        table.transparent[floor.terrain], position, 8, algorithm=13
    )
    floor.memory[floor.visible] = table.apparent_code[floor.terrain][floor.visible]
    creatures = {position: Renderable("@", "white", "role/archeologist")}
    floor_layers = (
        floor.memory,
        floor.visible,
        floor.searched,
        floor.tints,
        floor.fields,
        floor.remembered_entities,
    )
    state = RenderState(floor.floor_id, floor.palette, *floor_layers, {}, creatures, position)
    return replace(state, **overrides)


def render_frame(render_state, tiled=False, display_settings=None, overlay=None, renderer=None):
    width, height = render_state.terrain.shape
    frame = Frame(width * (1 + tiled), height, display_settings, WINDOW if tiled else TEXT_TERMINAL)
    (renderer or MapRenderer()).draw(frame, frame.area, render_state, overlay or Overlay())
    return frame


def get_frame_contents(frame):
    tiles = frame.tiles and (
        frame.tiles.terrain_stacks.tolist(),
        frame.tiles.light.tolist(),
        frame.tiles.sprites,
    )
    return frame.glyphs, frame.cell_styles, tiles
