"""Regenerate docs/pictures/ with `python -m tests.tools.render_screenshots`.

A player equipped by cheat commands opens a monster room and fires a wand of fireblast into it. Many
floors are scored and the best is kept, so the script tolerates content changes.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from game.art.image_ops import TILE_SIZE, scale_image
from game.art.png import write_png
from game.backends.headless import HeadlessDriver
from game.backends.raster.compositor import Compositor
from game.backends.screenshot import save_png
from game.core.geometry import Rect
from game.core.masks import mask_to_points
from game.ecs.components import Inventory
from game.ecs.world import PLAYER_ID
from game.mapgen.builders.dungeon_plan import create_dungeon_plan
from game.mapgen.generator import generate_floor
from game.model import commands
from game.model.blueprint import MonsterSpawn
from game.rules.progression import get_available_talents
from game.storage.save_directory import SaveDirectory
from game.ui.app import Application
from game.ui.core.colours import BOLD, Colour, pack_cell_style
from game.ui.core.frame import Frame
from game.ui.core.settings import Settings
from game.ui.render.map_preview import render_preview
from game.ui.render.render_state_builder import build_render_state
from game.ui.render.terrain_styles import get_terrain_styles
from tests.support.pty_driver import PtyProcess

OUTPUT_DIRECTORY = Path(__file__).parents[2] / "docs" / "pictures"
SEEDS = [str(seed) for seed in range(1, 41)]
FLOOR_IDS = [f"D:{depth}" for depth in (7, 8, 9, 16, 17, 18, 19)]  # floors with masonry walls
WAND_ID = "wand_of_fireblast"
WINDOW_SIZE, TERMINAL_SIZE, THUMBNAIL_SIZE = (96, 27), (105, 24), (14, 9)
UNCOVERED_ROWS = 3  # map rows on each side of the player that no panel covers
GALLERY_FLOOR_IDS = [
    ("D:3", "D:8", "D:13"),
    ("D:18", "D:23", "Lair:3"),
    ("Arc:2", "Val:2", "Gehenna:2"),
]


def play_scenario(session, floor_id, room, target):
    world = session.game.world
    for command in (
        commands.Give(WAND_ID, 1),
        commands.SetLevel(int(floor_id[2:]) + 2),
        commands.Goto(floor_id),
        commands.RevealFloor(),
    ):
        session.execute_action(command)
    while offered := get_available_talents(world):
        session.execute_action(commands.ChooseTalent(offered[0]))
    wand_letter = next(
        key
        for key, item in world.get_component(PLAYER_ID, Inventory).items.items()
        if item.id == WAND_ID
    )
    session.execute_action(commands.TeleportTo(room.doors[0]))
    session.execute_action(commands.Use(wand_letter, target=target, confirmed=True))


def render_window_frame(session):
    app = Application(Settings(hints=False))
    app.start_game(session)
    return HeadlessDriver(app, *WINDOW_SIZE).render_frame(tiled=True)


def score_screenshot(session):
    """Score monster variety, fire and open terrain; prefer a healthy player and monsters that the
    panels above and below the player do not cover.
    """
    world = session.game.world
    if world.run.outcome != "playing":
        return 0
    render_state = build_render_state(world)
    x, y = render_state.player_position
    creature_sprites = {renderable.sprite for renderable in render_state.creatures.values()}
    fire_cell_count = len(
        {position for fire in render_state.fields.values() for position in mask_to_points(fire > 0)}
        - {*render_state.creatures}
    )
    covered_count = sum(abs(row - y) > UNCOVERED_ROWS for _, row in render_state.creatures)
    nearby_codes = render_state.terrain[max(x - 12, 0) : x + 13, max(y - 6, 0) : y + 7].ravel()
    open_count = sum(get_terrain_styles()[code].shape != "wall" for code in nearby_codes.tolist())
    is_healthy = render_state.creatures[x, y].hp_fraction > 0.9
    content_score = 3 * min(len(creature_sprites), 7) + 3 * min(fire_cell_count, 8)
    content_score += 3 * len(set(nearby_codes.tolist())) + open_count / 6
    return content_score + 10 * is_healthy - 3 * covered_count


def find_best_scenario(save_directory, seeds=SEEDS):
    def score_scenario(scenario):
        session = save_directory.create_unsaved_session("valkyrie", scenario[0])
        play_scenario(session, *scenario[1:])
        return score_screenshot(session)

    scenarios = [
        (seed, floor_id, room, target)
        for seed in seeds
        for floor_id in FLOOR_IDS
        for room in generate_floor(create_dungeon_plan(seed), floor_id).floor.rooms
        if room.kind == "monster"
        for target in room.rect.to_inset(2).list_points()[::2]
    ]
    return max(scenarios, key=score_scenario)


def capture_terminal_frame(save_directory, name):
    """Run the game on the save `name` in a terminal emulator and return its screen as a frame."""
    command = [
        sys.executable,
        "-m",
        "game",
        "play",
        "--name",
        name,
        "--saves",
        str(save_directory.path),
    ]
    (save_directory.path / "settings.toml").write_text("hints = false\n")
    frame = Frame(*TERMINAL_SIZE)
    with PtyProcess(
        command, *TERMINAL_SIZE, env={"COLORTERM": "truecolor", "NO_COLOR": ""}
    ) as terminal:
        terminal.wait_for_text(" T:")
        for y in range(frame.height):
            for x in range(frame.width):
                cell = terminal.screen.buffer[y][x]
                colours = (Colour(int(code, 16), 0) for code in (cell.fg, cell.bg))
                frame.draw_styled_text(x, y, cell.data, pack_cell_style(*colours, BOLD * cell.bold))
    return frame


def render_thumbnail(floor_id):
    """Return the most varied crop of `floor_id` as RGB, as `map --png` draws it, with its title."""
    floors = (generate_floor(create_dungeon_plan(seed), floor_id) for seed in SEEDS[:4])
    blueprint, crop = max(
        ((floor, crop) for floor in floors for crop in list_crops(floor.floor)),
        key=lambda pair: score_crop(*pair),
    )
    frame = render_preview(blueprint, tiled=True)
    frame.draw_text(crop.x * 2, crop.y, f" {blueprint.floor.title.removeprefix('the ')} ", "white")
    compositor = Compositor(frame.width, frame.height)
    compositor.draw(frame)
    x, y, width, height = (side * TILE_SIZE for side in crop)
    return np.pad(compositor.to_rgb()[y : y + height, x : x + width], ((1, 1), (1, 1), (0, 0)))


def list_crops(floor):
    width, height = THUMBNAIL_SIZE
    corners = Rect(0, 0, floor.width - width + 1, floor.height - height + 1).list_points()
    return [Rect(x, y, width, height) for x, y in corners]


def score_crop(blueprint, crop):
    """Score `crop` by its variety of terrain and monsters, penalizing solid rock."""
    codes = blueprint.floor.terrain[crop.slices].ravel().tolist()
    tinted_count = min(np.count_nonzero(blueprint.floor.tints[crop.slices]), 36)
    monster_ids = {
        s.id
        for s in blueprint.spawns
        if isinstance(s, MonsterSpawn) and crop.contains_point(s.position)
    }
    wall_count = sum(get_terrain_styles()[code].shape == "wall" for code in codes)
    return (
        len(set(codes))
        + tinted_count / 2
        + 2 * min(len(monster_ids), 4)
        - abs(wall_count - len(codes) / 5) / 3
    )


def main():
    with TemporaryDirectory() as temporary_directory:
        save_directory = SaveDirectory(Path(temporary_directory))
        seed, floor_id, room, target = find_best_scenario(save_directory)
        session = save_directory.create_session("Sigrun", "valkyrie", seed, scored=False)
        play_scenario(session, floor_id, room, target)
        save_png(render_window_frame(session), OUTPUT_DIRECTORY / "window.png", zoom=2)
        session.close()
        save_png(
            capture_terminal_frame(save_directory, "Sigrun"), OUTPUT_DIRECTORY / "terminal.png"
        )
    rows = [
        np.hstack([render_thumbnail(floor_id) for floor_id in row]) for row in GALLERY_FLOOR_IDS
    ]
    write_png(OUTPUT_DIRECTORY / "regions.png", scale_image(np.vstack(rows), 2))
    print(f"{room.id} on {floor_id} of seed {seed}, in {OUTPUT_DIRECTORY}")


if __name__ == "__main__":
    main()
