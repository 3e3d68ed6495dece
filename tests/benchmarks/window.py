"""Time the window at 1920x1080 with 27 monsters: `python -m tests.benchmarks.window`.

Times are processor time, without SDL's scaling and presenting, which a GPU does.
"""

import gc
from statistics import median, quantiles
from time import monotonic, process_time, sleep

from game.backends.raster.layer_compositor import MapCompositor, TextCompositor
from game.core.geometry import add_points
from game.ecs.events import Damaged
from game.ecs.world import PLAYER_ID
from game.model.commands import Move, ToggleGod
from game.ui.core.capabilities import WINDOW
from game.ui.core.frame import Frame
from tests.support.map_fixture import EAST, WEST, MapFixture
from tests.support.ui_driver import UiDriver

DISPLAY_SIZE, GRID_SIZE = (1920, 1080), (120, 33)
MONSTER_COUNT, TURN_COUNT, FRAMES_PER_TURN = 27, 40, 12
FAR_CELLS = [(x, y) for x in range(14, 10, -1) for y in range(1, 12)]
ROOM = "\n".join(["#" * 19, *["#~~~" + "." * 11 + "~~~#"] * 11, "#" * 19])


def measure_frames() -> tuple[dict[str, list[float]], list[int]]:
    """Return the seconds of each kind of frame, and the sprite counts."""
    arena = MapFixture(ROOM, role="priest", bare=False)
    arena.game.step(ToggleGod())
    monsters = [
        arena.spawn_monster("orc", (5 + index % 9, (2, 3, 9)[index // 9]))
        for index in range(MONSTER_COUNT)
    ]
    app = UiDriver(arena.game, sound=False).app
    controller = app.top.controller
    map_compositor, text_compositor = MapCompositor(), TextCompositor(*GRID_SIZE)
    first_times, second_times, other_times, sprite_counts = [], [], [], []

    def load_frame():
        app.draw(frame := Frame(*GRID_SIZE, app.display_settings, WINDOW))
        text_compositor.draw(frame)
        return frame.map_layer

    def present_frame(layer, now):
        if not map_compositor.defer_view(layer, DISPLAY_SIZE):
            map_compositor.render_view(layer, now, DISPLAY_SIZE)

    # The opening frame loads the sprite sheet and composites the whole floor.
    present_frame(load_frame(), monotonic())
    for turn in range(TURN_COUNT):
        position, step = arena.world.get_position(PLAYER_ID), EAST if turn % 2 else WEST
        if blocker := arena.world.creature_by_position.get(add_points(position, step)):
            free_cells = (c for c in FAR_CELLS if c not in arena.world.creature_by_position)
            arena.world.set_position(blocker, next(free_cells))
        controller.send_command(Move(step))
        assert arena.world.get_position(PLAYER_ID) != position  # a move relights the floor
        controller.message_log.mark_read()
        # Every monster also flashes and shows a number, which is more than play produces.
        damage_events = [Damaged(monster, 1 + turn % 9, PLAYER_ID) for monster in monsters]
        controller.layout.map_renderer.animate_events(damage_events)
        start, now = process_time(), monotonic()
        present_frame(layer := load_frame(), now)
        first_times.append(process_time() - start)
        for step in range(1, FRAMES_PER_TURN):
            start = process_time()
            present_frame(layer, now + step / 60)
            (second_times if step == 1 else other_times).append(process_time() - start)
            sprite_counts.append(len(layer.sample_scene(now + step / 60).sprites))
        sleep(0.3)  # lets the effects age, as between key presses
    times_by_label = {
        "first frame of a turn": first_times,
        "second frame": second_times,
        "later frames": other_times,
    }
    return times_by_label, sprite_counts


def main() -> None:
    gc.disable()  # the main loop collects only while it is idle
    times_by_label, sprite_counts = measure_frames()
    print(f"{median(sprite_counts):.0f} moving sprites in the median frame")
    for label, times in times_by_label.items():
        figures = median(times), quantiles(times, n=20)[-1], max(times)
        print(
            label,
            "median {:.2f}, p95 {:.2f}, maximum {:.2f} ms".format(*(t * 1000 for t in figures)),
        )


if __name__ == "__main__":
    main()
