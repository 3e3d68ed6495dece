"""Benchmark every subcommand, console command and screen: `python -m tests.benchmarks.commands`.

Results are median CPU times, with a new seed for each invocation. The "Late" run is the fixture
save.
"""

import argparse
import random
import resource
import shutil
import subprocess
import sys
import time
from functools import partial
from itertools import chain, zip_longest
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from game.backends.headless import HeadlessDriver
from game.cli.common.session_options import create_console
from game.content.registry import get_content, get_item_class
from game.model.commands import Give, RevealFloor
from game.storage.save_directory import SaveDirectory
from game.ui.app import Application
from game.ui.core.input import parse_keys
from game.ui.core.keymap import DEFAULT_KEYS
from game.ui.screens.game_controller import TravelTarget
from tests.benchmarks.displays import DISPLAY_FACTORIES
from tests.tools.create_save_fixture import FIXTURE_DIRECTORY

SEED = random.randrange(10**6, 10**9)
LAUNCH_COUNT, SAMPLE_COUNT, MAX_INTERRUPTIONS = 3, 3, 100
SAVE_NAMES = ("New", "Late")
SECTIONS = ("subcommands", "auto", "console", "screen")

# Pairs of (small input, large input).
SUBCOMMANDS = [
    ("map D:7 --seed {seed}", "map all --seeds {ten} --json"),
    ("map D:7 --seed {seed} --png floor.png", "map main --seed {seed} --png floor.png"),
    ("room shop --seed {seed}", "room hidden_maze --seed {seed} --count 1000 --json"),
    ("console 1-line.txt --seed {seed}", "console 10000-lines.txt --seed {seed}"),
    ("scout --seeds {seed}", "scout --seeds {ten}"),
    ("scout --seeds {seed} --find bee_hive", "scout --seeds {thousand} --find bee_hive"),
    ("bot --seeds {seed} --role monk --style reckless", "bot --seeds {seed} --role monk"),
    ("replay New --verify", "replay Long --verify"),
    ("check", "check 200-rooms"),
    ("sweep --seeds {seed}", "sweep --seeds {ten}"),
    ("--version", "guide pages"),
]
CONSOLE_COMMANDS = (
    "spawn room kobold_den", "spawn room hidden_maze", "spawn monster rat", "spawn monster rat 100",
    "spawn item gold 1000", "spawn trap pit", "give ration", "heal", "level 30", "god", "reveal",
    "kill all", "goto D:19", "goto Arc:3", "teleport {x} {y}", "list monsters", "inspect {x} {y}",
    "events", "reload", "keys s", "screen", "screen {directory}/view.png", "state", "help",
    "give no_such_thing",
)  # fmt: skip
SCREEN_ACTIONS = (
    "inventory", "quaff", "read", "eat", "equip", "drop", "throw", "zap", "examine", "in_view",
    "danger", "describe", "character", "talents", "discoveries", "journal", "messages", "travel",
    "go_to", "find", "help", "settings", "console", "menu", "overview", "letters", "religion",
)  # fmt: skip


def create_input_files(directory):
    """Create the saves, scripts and mod that the benchmarked commands refer to."""
    (directory.path / "1-line.txt").write_text("state\n")
    (directory.path / "10000-lines.txt").write_text("god\n" + "keys s\nkeys .\nheal\n" * 3333)
    (mod_directory := directory.path / "200-rooms").mkdir()
    for number in range(200):
        room = f'[room.cell_{number}]\nkind = "hidden"\nplace = [{{ item = "gold", count = 3 }}]\n'
        (mod_directory / f"{number}.toml").write_text(room)
    directory.create_session("New", "monk", str(SEED), scored=False).close()
    shutil.copy(max(FIXTURE_DIRECTORY.glob("format-?.save")), directory.path / "Late.save")
    late_session = directory.open_session("Late")
    late_session.execute_action(RevealFloor())
    for item in get_content().item:
        if not get_item_class(item).slot:
            # Rejected once the inventory is full.
            late_session.execute_action(Give(item, 1))
    late_session.close()


def measure_subcommand(directory, line):
    """Run the subcommand `line` and return its CPU seconds, including child processes."""
    seeds = {"seed": SEED, "ten": f"{SEED}-{SEED + 9}", "thousand": f"{SEED}-{SEED + 999}"}
    command = [sys.executable, "-m", "game", *line.format(**seeds).split()]
    environment = {
        "PYTHONPATH": str(Path(__file__).parents[2]),
        "UNDERVAULT_SAVES": str(directory.path),
    }
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run(
        command, cwd=directory.path, env=environment, stdout=subprocess.DEVNULL, check=True
    )
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def measure_in_game_action(directory, name, setup, display_name="Glyphs"):
    """Return the median milliseconds of the action that `setup` returns, each on a new copy of the
    save `name`.
    """
    times = []
    for _ in range(SAMPLE_COUNT):
        with TemporaryDirectory() as temporary_directory:
            shutil.copy(directory.find_save(name), temporary_directory)
            session, app = (
                SaveDirectory(Path(temporary_directory)).open_session(name),
                Application(),
            )
            app.start_game(session)
            display = DISPLAY_FACTORIES[display_name](app)
            display.render_frames()
            action = setup(session, app, display, temporary_directory)
            start_time = time.process_time()
            action()
            times.append((time.process_time() - start_time) * 1000)
            app.close()
    return median(times)


def create_console_setup(line):
    def prepare_action(session, app, display, temporary_directory):
        console, (x, y) = create_console(session, app), session.game.world.floor.arrival_position

        def run():
            reply = console.execute_line(line.format(x=x, y=y, directory=temporary_directory))
            assert reply.ok != ("no_such" in line), (line, reply.lines)

        return run

    return prepare_action


def create_screen_setup(action):
    """Return a setup function for timing `action` from the key press to the finished frame."""
    key = DEFAULT_KEYS[action][0]
    (event,) = parse_keys(key if len(key) == 1 else f"<{key}>")
    return lambda session, app, display, temporary_directory: (
        lambda: (app.handle_event(event), display.render_frames())
    )


def measure_auto_action(session, app, display, start_action, is_done):
    """Call `start_action` and run the action until `is_done()`, killing all monsters each time.

    Return the turns played and their CPU milliseconds, including the frames.
    """
    console, driver, seconds = create_console(session, app), HeadlessDriver(app), 0.0
    run = session.game.world.run
    first_turn = run.turn
    for _ in range(MAX_INTERRUPTIONS):
        console.execute_line("kill all")
        driver.send_keys("<esc><esc>")
        display.render_frames()
        app.on_idle(is_paused=False)
        start_time = time.process_time()
        start_action()
        display.render_frames()
        seconds += time.process_time() - start_time
        if is_done():
            break
    return run.turn - first_turn, seconds * 1000


def iter_auto_action_results(directory, display_name):
    """Yield the label, the turn count and the milliseconds of each automatic action."""
    session = directory.create_session(display_name, "monk", str(SEED), scored=False)
    app = Application()
    app.start_game(session)
    console, controller = create_console(session, app), app.top.controller
    measure = partial(measure_auto_action, session, app, DISPLAY_FACTORIES[display_name](app))
    console.execute_line("god")
    for depth in range(1, 12):
        console.execute_line(f"goto D:{depth}")
        if depth in (1, 10):
            result = measure(
                partial(app.top.run_action, "explore"),
                lambda: controller.auto_runner.cost_map.summary_shown,
            )
            yield f"explore D:{depth}", *result
        console.execute_line("kill all")
        console.execute_line("reveal")
    result = measure(
        partial(controller.start_travel, TravelTarget("D:1", "D:1")),
        lambda: controller.world.floor.floor_id == "D:1",
    )
    yield f"travel from D:11 to {controller.world.floor.floor_id}", *result
    app.close()


def iter_auto_action_rows(directory):
    columns = [list(iter_auto_action_results(directory, name)) for name in DISPLAY_FACTORIES]
    for results in zip(*columns, strict=True):
        label, turn_count, _ = results[0]
        yield [label, str(turn_count), *(f"{result[2]:.0f}" for result in results)]


def iter_screen_rows(directory):
    for action in SCREEN_ACTIONS:
        measure = partial(measure_in_game_action, directory, setup=create_screen_setup(action))
        cells = (
            " / ".join(f"{measure(name, display_name=display_name):.1f}" for name in SAVE_NAMES)
            for display_name in DISPLAY_FACTORIES
        )
        yield [action.replace("_", " "), *cells]


def iter_subcommand_rows(directory):
    measure_subcommand(directory, "console 10000-lines.txt --seed {seed} --name Long")
    for pair in SUBCOMMANDS:
        cells = []
        for line, launch_count in zip(pair, (LAUNCH_COUNT, 1), strict=True):
            seconds = median(measure_subcommand(directory, line) for _ in range(launch_count))
            label = line.replace(" --seed {seed}", "").format(seed=1, ten="1-10", thousand="1-1000")
            cells += [f"`{label}`", f"{seconds:.2f}"]
        yield cells


def iter_console_rows(directory):
    """Return table rows with two commands in each."""
    cases = {
        f"`{line.format(x='X', y='Y', directory='.')}`": create_console_setup(line)
        for line in CONSOLE_COMMANDS
    }
    cells = [
        [
            label,
            *(f"{measure_in_game_action(directory, name, setup):.1f}" for name in SAVE_NAMES),
        ]
        for label, setup in cases.items()
    ]
    half = (len(cells) + 1) // 2
    return (a + b for a, b in zip_longest(cells[:half], cells[half:], fillvalue=[""] * 3))


def print_table(headers, rows):
    print()
    for row in chain([headers, ["---"] * len(headers)], rows):
        print("|", " | ".join(row), "|", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=SECTIONS)
    sections = parser.parse_args().only
    print(f"Seeds count from {SEED}.")
    with TemporaryDirectory() as temporary_directory:
        create_input_files(directory := SaveDirectory(Path(temporary_directory)))
        if "subcommands" in sections:
            print_table(["Small", "s", "Large", "s"], iter_subcommand_rows(directory))
        if "auto" in sections:
            headers = ["Automatic action (ms)", "Turns", *DISPLAY_FACTORIES]
            print_table(headers, iter_auto_action_rows(directory))
        if "console" in sections:
            print_table(["Console", "New (ms)", "Late (ms)"] * 2, iter_console_rows(directory))
        if "screen" in sections:
            headers = ["Screen: new / late (ms)", *DISPLAY_FACTORIES]
            print_table(headers, iter_screen_rows(directory))


if __name__ == "__main__":
    main()
