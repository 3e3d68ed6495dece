"""A recorded run shows the same frames whatever has happened to the game or the save since."""

import json
import shutil
import sqlite3
from contextlib import closing
from random import Random

import numpy as np
import pyte
import pytest
from msgspec.structs import replace

from game.actions.dispatch import COMMAND_HANDLERS
from game.audio.mixer import find_sound
from game.cli.main import main
from game.content.registry import get_content, set_content
from game.core.geometry import DIRECTIONS, add_points
from game.ecs import events
from game.ecs.components import Creature, Health, Inventory
from game.ecs.world import PLAYER_ID
from game.model import commands
from game.recording import recording
from game.recording.capture import capture_frame
from game.recording.effects import restore_events
from game.rules.stats import get_max_hp
from game.storage.errors import SaveLoadError, SaveWriteError
from game.storage.save_file import SaveFile
from game.ui.core.capabilities import GRAPHICS_TERMINAL, TEXT_TERMINAL
from game.ui.core.frame import Frame
from game.ui.core.input import Mouse
from game.ui.render.map_renderer import MapRenderer
from game.ui.render.recorded_state import build_recorded_state
from game.ui.render.render_state_builder import build_render_state
from tests.support.map_fixture import EAST, MapFixture
from tests.support.random_player import (
    choose_random_command,
    close_without_snapshot,
    play_until_death,
    start_session,
    wait_turns,
)
from tests.support.ui_driver import UiDriver
from tests.tools.update_save_schema import FIXTURE_DIRECTORY

SCRIPT = [
    commands.SpawnEntity("monster", "rat", 3),
    commands.Give("potion_of_liquid_flame", 3),
    commands.Give("potion_of_toxic_gas", 3),
    commands.Goto("D:2"),
    commands.SpawnEntity("monster", "rat", 3),
    commands.Goto("D:1"),
]


@pytest.fixture(autouse=True)
def use_short_segments(monkeypatch):
    monkeypatch.setattr(recording, "SEGMENT_LENGTH", 40)
    original_content = get_content()
    yield
    set_content(original_content)


def draw_map(render_state):
    """Return what both renderers draw for `render_state`."""
    text_frame, tile_frame = (
        Frame(80, 24, None, TEXT_TERMINAL),
        Frame(80, 24, None, GRAPHICS_TERMINAL),
    )
    for frame in (text_frame, tile_frame):
        MapRenderer().draw(frame, frame.area, render_state)
    tiles = tile_frame.tiles
    layers = [layer.tolist() if isinstance(layer, np.ndarray) else layer for layer in tiles]
    return text_frame.glyphs, text_frame.cell_styles, layers


def create_throw_command(world, item_id):
    """Return a command that throws `item_id` at a non-solid cell beside the player."""
    items = world.get_component(PLAYER_ID, Inventory).items
    letter = next(letter for letter, item in items.items() if item.id == item_id)
    cells = (add_points(world.get_position(PLAYER_ID), direction) for direction in DIRECTIONS)
    target = next(cell for cell in cells if not world.floor.get_terrain(cell).solid)
    return commands.Throw(letter, target=target, confirmed=True)


def play_script(session, observe=capture_frame):
    """Play `SCRIPT` among random commands; return `observe(world)` by command count."""
    rng, observations = Random(1), {}
    for scripted_command in SCRIPT:
        for index in range(40):
            command = choose_random_command(session.game, rng) if index else scripted_command
            if index == 1 and isinstance(scripted_command, commands.Give):  # creates a field
                command = create_throw_command(session.game.world, scripted_command.item)
            if session.execute_action(command).state_changed:
                observations[session._runner.command_count] = observe(session.game.world)
    return observations


def read_frames(playback, frame_indices):
    frames = {}
    for frame_index in frame_indices:
        playback.seek_to(frame_index)
        frames[playback.frame_index] = playback.frame
    return frames


def open_viewer(directory, name="Ada"):
    driver = UiDriver()
    driver.app.show_replay(directory.open_playback(name))
    return driver


def watch_to_end(directory):
    """Return the screen text of every frame, stepping with the keyboard."""
    driver = open_viewer(directory)
    last_index = driver.app.top.playback.last_index
    return [driver.read_screen_text(key) for key in ["<home>"] + ["<right>"] * last_index]


def test_a_replay_sounds_each_step_but_not_a_seek(directory):
    session = start_session(directory)
    play_script(session, lambda world: None)
    session.close()
    driver = open_viewer(directory)
    driver.app.settings = driver.app.settings._replace(sound=True)
    cues = driver.app.sound_player.pending_cues
    driver.send_keys("<end><home>")
    assert not cues
    driver.send_keys("<right>" * driver.app.top.playback.last_index)
    assert {"hit", "death"} <= {cue.trigger for cue in cues}
    assert all(map(find_sound, cues))


def test_a_run_is_watched_unchanged_after_monsters_rooms_and_a_rule_change(directory, monkeypatch):
    session = start_session(directory)
    live_maps = play_script(session, lambda world: draw_map(build_render_state(world))[:2])
    session.close()
    expected_screens = watch_to_end(directory)
    assert any("rat" in screen for screen in expected_screens)

    content = get_content()
    monsters = {
        monster_id: replace(spec, name="toad", glyph="t", colour="pink", hp=999)
        for monster_id, spec in content.monster.items()
        if monster_id != "rat"
    }
    first_terrain, *other_terrain = content.terrain.items()
    set_content(
        replace(
            content,
            monster=monsters,
            room={room_id: replace(room, weight=1) for room_id, room in content.room.items()},
            item={item_id: replace(item, glyph="x") for item_id, item in content.item.items()},
            field={},
            terrain=dict([first_terrain, *reversed(other_terrain)]),
        )
    )
    monkeypatch.setitem(COMMAND_HANDLERS, commands.Move, lambda world, command: 250)

    assert watch_to_end(directory) == expected_screens
    frames = read_frames(directory.open_playback("Ada"), live_maps)
    assert {n: draw_map(build_recorded_state(f))[:2] for n, f in frames.items()} == live_maps
    assert any(frame.scene.fields for frame in frames.values())


def test_recorded_frames_draw_the_same_tiles_as_the_live_game(directory):
    def compare_renderings(world):
        recorded_state = build_recorded_state(capture_frame(world))
        return world.run.turn % 4 or draw_map(recorded_state) == draw_map(build_render_state(world))

    assert all(play_script(start_session(directory), compare_renderings).values())


def test_a_kill_is_recorded_with_the_events_that_animate_it():
    fixture = MapFixture()
    rat = fixture.spawn_monster("rat", (9, 5), asleep=True)
    fixture.world.get_component(rat, Health).hp = 1
    live_events = fixture.execute_command(commands.Move(EAST)).events
    (amount,) = (event.amount for event in live_events if isinstance(event, events.Damaged))
    assert {
        events.Attacked(PLAYER_ID, rat, True),
        events.Damaged(rat, amount, None),
        events.Died(rat, (9, 5), None),
    } <= set(restore_events(capture_frame(fixture.world).scene.effects))


@pytest.mark.parametrize("is_resumed", [False, True])
def test_a_killed_process_loses_no_frame_and_any_seek_order_gives_the_same_frames(
    directory, is_resumed
):
    session = start_session(directory)
    expected_frames = play_script(session)
    assert session._save_file.journal_entries
    close_without_snapshot(session)
    if is_resumed:
        directory.open_session("Ada").close()
    frame_indices = Random(0).sample(list(expected_frames), len(expected_frames))
    assert read_frames(directory.open_playback("Ada"), frame_indices) == expected_frames


def test_a_snapshot_writes_no_segment_that_is_already_complete(directory):
    session = start_session(directory)
    wait_turns(session, 90)
    session.sync_to_disk()
    wait_turns(session, 2)
    assert set(session._recording.encode_parts()) == {"recording", "recording 80"}


def test_a_command_that_could_not_be_saved_leaves_no_frame(directory, monkeypatch):
    def fail_write(*args, **options):
        raise SaveWriteError("the disk is full")

    session = directory.create_session("Ada", "monk", "1", False)
    with monkeypatch.context() as patch:
        patch.setattr(SaveFile, "write_checkpoint", fail_write)
        with pytest.raises(SaveWriteError):
            play_until_death(session)
    session.execute_action(commands.KillAll())
    expected_frame = capture_frame(session.game.world)
    session.close()
    playback = directory.open_playback("Ada")
    playback.seek_to(playback.last_index)
    assert playback.frame == expected_frame
    assert playback.frame.scene.hp > 0


def test_a_damaged_old_segment_leaves_the_run_and_the_other_segments_usable(directory):
    session = start_session(directory)
    wait_turns(session, 100)
    session.close()
    with closing(sqlite3.connect(directory.find_save("Ada"))) as connection, connection:
        connection.execute("UPDATE part SET data = zeroblob(99) WHERE name = 'recording 40'")
    directory.open_session("Ada").close()
    with pytest.raises(SaveLoadError, match="recording 40"):
        directory.open_playback("Ada").seek_to(50)
    driver = open_viewer(directory)
    assert "recording 40" in driver.read_unwrapped_text("g50<enter>")
    assert " T:100\n" in driver.read_screen_text("<end>")


def test_keys_the_menu_and_the_timeline_jump_to_floors_bosses_and_close_calls(directory):
    session = start_session(directory)
    boss = next(spec for spec in get_content().monster.values() if spec.boss and not spec.disguise)
    for command in (commands.Goto("D:2"), commands.SpawnEntity("monster", boss.id)):
        wait_turns(session, 3)
        session.execute_action(command)
    wait_turns(session, 3)
    world = session.game.world
    world.get_component(PLAYER_ID, Health).hp = get_max_hp(world, PLAYER_ID) // 5
    wait_turns(session, 3)
    session.close()
    driver = open_viewer(directory)
    playback = driver.app.top.playback
    for keys, expected_index in [
        ("<space>>", 5),
        ("b", 9),
        ("c", 12),
        ("B", 9),
        ("<", 5),
        ("<", 0),
    ]:
        driver.send_keys(keys)
        assert playback.frame_index == expected_index, keys
    assert "no earlier close call" in driver.read_screen_text("C")
    assert boss.name.lower() in driver.read_screen_text("m").lower()
    assert " D:2 T:3\n" in driver.read_screen_text("<down><enter>")
    driver.send_events([Mouse("click", driver.width - 1, driver.height - 2)])
    assert playback.frame_index == playback.last_index


def test_a_format_1_run_plays_as_far_as_it_reproduces_and_then_shows_its_saved_state(directory):
    directory.path.mkdir()
    shutil.copy(FIXTURE_DIRECTORY / "format-1/midgame.save", directory.path / "Ada.save")
    replay = directory.load_replay("Ada")
    last_index = replay.length
    replay.seek_to(last_index)
    playback = directory.open_playback("Ada")
    playback.seek_to(replay.length)
    assert playback.frame == capture_frame(replay.game.world)
    playback.seek_to(playback.frame_index + 1)
    saved_world = directory.open_session("Ada").game.world
    assert (playback.frame_index, playback.frame.turn) == (last_index, saved_world.run.turn)
    assert playback.frame.scene.position == saved_world.get_position(PLAYER_ID)


def test_commands_before_the_recording_are_simulated_up_to_a_changed_rule(directory, monkeypatch):
    session = start_session(directory)
    for command in [commands.Wait()] * 3 + [commands.Search()] + [commands.Wait()] * 5:
        session.execute_action(command)
    session.close()
    with closing(sqlite3.connect(directory.find_save("Ada"))) as connection, connection:
        connection.execute("DELETE FROM part WHERE name LIKE 'recording%'")
    with closing(directory.open_session("Ada")) as session:
        wait_turns(session, 2)
    monkeypatch.setitem(COMMAND_HANDLERS, commands.Search, lambda world, command: 250)
    driver = open_viewer(directory)
    assert "4/12 paused" in driver.read_screen_text("<right>" * 4)
    text = driver.read_unwrapped_text("<right>")
    assert "10/12 paused" in text
    assert "command 5, on turn 3, no longer plays the same" in text
    assert "4/12 paused" in driver.read_screen_text("<left>")
    assert " T:11\n" in driver.read_screen_text("<end>")


def test_verify_says_that_the_rules_differ(directory, monkeypatch, capsys):
    with closing(start_session(directory)) as session:
        wait_turns(session, 2)
    monkeypatch.setitem(COMMAND_HANDLERS, commands.Wait, lambda world, command: 250)
    assert main(["replay", "Ada", "--verify"]) == 1
    assert "The rules or content of this version differ" in capsys.readouterr().out


def test_a_console_run_exports_an_asciicast_of_the_viewer_s_screens(directory, tmp_path):
    (script_path := tmp_path / "script.txt").write_text("spawn monster rat\nkeys sso\nkeys s\n")
    assert main(["console", str(script_path), "--name", "Ada", "--seed", "1"]) == 0
    path = tmp_path / "run.cast"
    assert main(["replay", "Ada", "--export", str(path)]) == 0
    header, _, *events, _ = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    assert (header["version"], header["width"], header["height"]) == (2, 80, 24)
    times = [seconds for seconds, _, _ in events]
    assert times == sorted(set(times))
    stream = pyte.Stream(terminal := pyte.Screen(80, 24))
    expected_screens = watch_to_end(directory)
    assert len(expected_screens) > 4
    for (_, kind, output), screen in zip(events, expected_screens, strict=True):
        stream.feed(output)
        assert kind == "o"
        assert [row.rstrip() for row in terminal.display[:-1]] == screen.split("\n")[:-1]


def test_export_refuses_another_extension(directory, capsys):
    start_session(directory).close()
    save_path = directory.find_save("Ada")
    assert main(["replay", "Ada", "--export", str(save_path)]) != 0
    assert ".cast" in capsys.readouterr().err
    directory.open_session("Ada").close()


@pytest.mark.parametrize("has_morgue_file", [True, False])
def test_the_title_screen_lists_finished_runs_to_watch_or_read(directory, has_morgue_file):
    start_session(directory, "Bea").close()
    assert "Finished runs" not in UiDriver(directory=directory).read_screen_text()
    with closing(directory.create_session("Ada", "monk", "1", False)) as session:
        play_until_death(session)
    if not has_morgue_file:
        session.morgue_path.unlink()
    driver = UiDriver(directory=directory)
    text = driver.read_screen_text("f")
    assert "Ada, level 1 monk: killed by" in text
    assert "Bea" not in text
    assert "Seed: 1" in driver.read_screen_text("ar")
    assert "HP 0/" in driver.read_screen_text("<esc>aw<end>")
    assert "Finished runs" in driver.read_screen_text("q")


def test_leader_of_a_monster_room_is_not_recorded_as_a_boss(directory):
    with closing(start_session(directory)) as session:
        session.execute_action(commands.SpawnEntity("monster", "rat"))
        for entity, creature in session.game.world.query(Creature):
            creature.boss = entity != PLAYER_ID
        monsters = capture_frame(session.game.world).scene.monsters
    assert {monster.is_boss for monster in monsters} == {False}
