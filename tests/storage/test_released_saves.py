"""Saves written by a release load with the values that they were saved with."""

import json
import shutil
import sqlite3
import zlib
from contextlib import closing

import pytest
from msgspec import msgpack

from game.bot.bot import Bot
from game.bot.itinerary import Itinerary
from game.bot.runner import play_until_finished
from game.bot.strategies import STRATEGIES
from game.debug.console import Console
from game.ecs.components import Health
from game.ecs.world import PLAYER_ID
from game.engine.serialization import deserialize_floor, encode_msgpack
from game.engine.snapshot import Snapshot
from game.model.commands import ToggleGod, Wait
from game.model.terrain import get_terrain_table
from game.storage.save_database import SaveDatabase
from game.storage.save_file import SaveFile
from tests.tools.update_save_schema import FIXTURE_DIRECTORY

SAVE_STEMS = [
    "format-1",
    "format-1/midgame",
    "format-1/modded",
    "format-1/killed",
    "format-1/quest",
    "format-1/branch",
]
# The current names of each renamed format 1 field or tag. These are deliberately independent of
# the migrations, which they check.
RENAMED_FIELDS = {
    "arrival": ["arrival_position"],
    "at": ["point"],
    "base": ["base_max_hp"],
    "below": ["floor_below_id"],
    "cause": ["end_cause"],
    "counted": ["last_updated_turn"],
    "deepest": ["max_depth"],
    "denizens": ["summon_monster_ids"],
    "dice": ["rng_state"],
    "digesting": ["hunger_accumulator"],
    "entrances": ["branch_entrances"],
    "expires": ["expiry_tick"],
    "fallen": ["fallen_items"],
    "folder": ["directory"],
    "gates": ["exit_rooms"],
    "god": ["god_mode"],
    "greeting": ["arrival_message"],
    "growth": ["extra_attacks"],
    "landing": ["landing_position"],
    "last_id": ["last_entity_id"],
    "left_at": ["departure_tick"],
    "lifeline": ["required_item_id"],
    "links": ["exits"],
    "looks": ["appearances"],
    "mending": ["hp_accumulator"],
    "musing": ["mana_accumulator"],
    "needs": ["required_flags"],
    "next_beat": ["next_turn_tick"],
    "on_show": ["is_display_item"],
    "owed": ["recharge_turns_left"],
    "people": ["npc_positions"],
    "place": ["floor_id"],
    "ready_at": ["ready_tick"],
    "refusal": ["rejection_message"],
    "sees_hero": ["sees_player"],
    "side": ["faction"],
    "sight": ["sight_radius"],
    "sightings": ["remembered_entities"],
    "soft": ["can_dig_down"],
    "sown": ["regrown_cells"],
    "spare_quest": ["fallback_quest"],
    "squares": ["cells"],
    "talks": ["dialogue_count"],
    "to": ["destination"],
    "turns": ["turns_left"],
    "unless": ["cancel_flag"],
    "used": ["use_count"],
    "worn": ["equipped"],
}
RENAMED_TAGS = {
    "Energy": ["NextTurn"],
    "Conditions": ["StatusEffects"],
    "Pack": ["Inventory"],
    "Mind": ["AI"],
    "Hero": ["Player"],
    "Loot": ["GroundItem"],
    "Mods": ["ModSet"],
}


def copy_save(stem, target_directory):
    target_directory.mkdir()
    for suffix in (".save", ".save-wal"):
        if (source_path := FIXTURE_DIRECTORY / f"{stem}{suffix}").exists():
            shutil.copyfile(source_path, target_directory / f"Old{suffix}")
    return target_directory / "Old.save"


def assert_subset(expected, actual, path):
    """Assert that `actual` has every value of `expected`. Its mappings may have more keys."""
    if isinstance(expected, dict):
        for key, value in expected.items():
            names = [name for name in (key, *RENAMED_FIELDS.get(key, ())) if name in actual]
            assert names, f"{path}.{key} is missing"
            if key != "type" or actual[key] not in RENAMED_TAGS.get(value, ()):
                assert_subset(value, actual[names[0]], f"{path}.{key}")
    elif isinstance(expected, list):
        assert len(actual) == len(expected), path
        for index, value in enumerate(expected):
            assert_subset(value, actual[index], f"{path}[{index}]")
    else:
        assert actual == expected, path


def assert_floor_matches(expected_data, actual_data, path):
    expected = msgpack.decode(expected_data)
    del expected["floor"]["version"]  # a format 1 cache key, not game state
    terrain_codes = bytes(
        get_terrain_table().code_by_id[terrain_id] for terrain_id in expected["terrain_ids"]
    )
    for array_name in ("terrain", "memory"):  # new terrain may renumber the codes
        array = expected["floor"][array_name]
        array[2] = array[2].translate(terrain_codes.ljust(256, b"\0"))
    assert_subset(expected, msgpack.decode(encode_msgpack(deserialize_floor(actual_data))), path)


@pytest.mark.parametrize("stem", [*(s for s in SAVE_STEMS if s != "format-1/killed"), "format-2"])
def test_state_output_matches_the_release(directory, stem):
    copy_save(stem, directory.path)
    expected = json.loads((FIXTURE_DIRECTORY / f"{stem}.state.json").read_bytes())
    del expected["hash"]
    with closing(directory.open_session("Old")) as session:
        assert session.notices == []
        assert_subset(
            expected, json.loads(json.dumps(Console(session).execute_line("state").data)), "state"
        )


@pytest.mark.parametrize("stem", SAVE_STEMS)
def test_every_saved_value_is_loaded(directory, tmp_path, stem):
    with closing(sqlite3.connect(copy_save(stem, tmp_path / "reference"))) as connection:
        rows = connection.execute("SELECT name, data FROM part WHERE name != 'summary'")
        parts = {name: zlib.decompress(row[4:]) for name, row in rows}
    head = msgpack.decode(parts["head"])
    expected = msgpack.decode(head["state"])
    with closing(SaveDatabase(copy_save(stem, directory.path))) as database:
        save_file = SaveFile.from_database(database)
        game = save_file.load_checkpoint().game
    loaded_snapshot = msgpack.decode(save_file.checkpoint.state, type=Snapshot)
    assert_floor_matches(expected.pop("floor"), loaded_snapshot.floor, "current floor")
    assert_subset(expected, msgpack.decode(encode_msgpack(loaded_snapshot)), "snapshot")
    assert_subset(expected["run"], msgpack.decode(encode_msgpack(game.world.run)), "run")
    origin = msgpack.decode(encode_msgpack(save_file.origin))
    assert_subset(msgpack.decode(parts["origin"]), origin, "origin")
    assert list(game.stored_floors) == head["floors"]
    for floor_id in head["floors"]:
        assert_floor_matches(parts[f"floor {floor_id}"], game.stored_floors[floor_id], floor_id)


@pytest.mark.parametrize("name", ["Old", "Renamed"])
def test_killed_run_resumes_from_its_snapshot_and_says_so(directory, name):
    """The 40 commands after the snapshot are only in the log, and include a retuned fight."""
    copy_save("format-1/killed", directory.path).rename(directory.path / f"{name}.save")
    final_state = json.loads((FIXTURE_DIRECTORY / "format-1/killed.state.json").read_bytes())
    with closing(directory.open_session(name)) as session:
        assert session.game.world.run.turn == final_state["turn"] - 40
        (notice,) = session.notices
        assert notice.endswith("it resumes from its snapshot, at turn 945.")


@pytest.mark.parametrize("stem", SAVE_STEMS[:3])
def test_log_of_the_release_is_not_applied_to_another_save(directory, stem):
    copy_save(stem, directory.path)
    shutil.copyfile(FIXTURE_DIRECTORY / "format-1/killed.save-wal", directory.path / "Old.save-wal")
    expected = json.loads((FIXTURE_DIRECTORY / f"{stem}.state.json").read_bytes())
    with closing(directory.open_session("Old")) as session:
        assert session.game.world.run.turn == expected["turn"]


def test_run_continues_with_its_saved_plan(directory):
    copy_save("format-1/midgame", directory.path)
    with closing(directory.open_session("Old")) as session:
        for floor_id in ("D:16", "D:17", "D:18", "D:19"):
            assert floor_id not in session.game.stored_floors
            planned_ids = session.game.plan.floors[floor_id].rooms
            assert Console(session).execute_line(f"goto {floor_id}").ok
            built_ids = [room.id for room in session.game.world.floor.rooms]
            assert set(planned_ids) <= set(built_ids) and "choice_vault" not in built_ids


def test_save_over_a_gap_of_the_bridge_opens_with_lift(directory):
    copy_save("format-1/quest", directory.path)
    with closing(directory.open_session("Old")) as session:
        world = session.game.world
        position, hp = world.get_position(PLAYER_ID), world.get_component(PLAYER_ID, Health).hp
        assert world.floor.get_terrain(position).hazard
        assert session.execute_action(Wait()).ok
        assert (world.floor.floor_id, world.get_position(PLAYER_ID)) == ("Val:2", position)
        assert world.get_component(PLAYER_ID, Health).hp >= hp


@pytest.mark.parametrize(
    ("stem", "branch", "entrance_floor_id"),
    [("format-1/quest", "Val", "D:12"), ("format-1/branch", "Gehenna", "D:21")],
)
def test_run_saved_outside_the_main_dungeon_is_cleared_and_left(
    directory, stem, branch, entrance_floor_id
):
    copy_save(stem, directory.path)
    with closing(directory.open_session("Old")) as session:
        game = session.game
        assert game.world.floor.floor_id == f"{branch}:2"
        session.execute_action(ToggleGod())  # so that the outcome does not depend on balance
        itinerary = Itinerary(game, [branch])
        strategy = itinerary.extend_strategy(STRATEGIES["careful"])
        play_until_finished(
            Bot(game.world, session.execute_action, strategy),
            should_stop=lambda: game.world.floor.floor_id == entrance_floor_id,
        )
        assert itinerary.list_cleared_branches() == (branch,)
    with closing(directory.open_session("Old")) as session:
        assert session.game.world.floor.floor_id == entrance_floor_id
