"""Commands sent through the game screen produce the sounds that the player could hear."""

import pytest

from game.audio.cues import CueBuilder
from game.audio.mixer import select_sounds
from game.ecs import events
from game.ecs.components import AI, Health
from game.engine.game import Game
from game.model import commands
from game.model.items import Item
from game.ui.core.settings import load_settings
from tests.support.map_fixture import EAST, MapFixture
from tests.support.ui_driver import UiDriver


def send_command(driver, command):
    """Return the ids of the sounds that `command` queues."""
    pending_cues = driver.app.sound_player.pending_cues
    pending_cues.clear()
    assert driver.app.screens[0].controller.send_command(command).ok
    return [spec.id for spec, _ in select_sounds(pending_cues)]


def test_footsteps_follow_the_terrain_and_doors_creak():
    driver = UiDriver(MapFixture("###### #@.~+# ######").game, sound=True)
    assert send_command(driver, commands.Move(EAST)) == ["step"]
    assert send_command(driver, commands.Move(EAST)) == ["step_water"]
    assert "door_open" in send_command(driver, commands.Move(EAST))


def test_nothing_is_queued_while_sound_is_off():
    assert send_command(UiDriver(MapFixture().game, sound=False), commands.Move(EAST)) == []


def test_a_kill_plays_the_weapon_and_then_the_victim():
    fixture = MapFixture()
    driver = UiDriver(fixture.game, sound=True)
    fixture.player.strength = 30
    assert send_command(driver, commands.Equip(fixture.give_item("mace"))) == ["equip_weapon"]
    mummy = fixture.spawn_monster("human_mummy", (9, 5))
    fixture.world.get_component(mummy, AI).state = "asleep"
    fixture.world.get_component(mummy, Health).hp = 1
    assert send_command(driver, commands.Move(EAST))[:2] == ["hit_blunt", "death_undead"]


def test_a_wand_plays_the_sound_of_its_element():
    fixture = MapFixture()
    letter = fixture.give_item("wand_of_lightning")
    fixture.spawn_monster("rat", (11, 5))
    driver = UiDriver(fixture.game, sound=True)
    assert "bolt_shock" in send_command(driver, commands.Use(letter, target=(11, 5)))


def test_a_trap_plays_its_own_sound():
    fixture = MapFixture()
    fixture.game.step(commands.SpawnEntity("fixture", "alarm_trap", target=(9, 5)))
    driver = UiDriver(fixture.game, sound=True)
    assert "alarm" in send_command(driver, commands.Move(EAST, confirmed=True))


def test_the_sound_of_an_item_does_not_identify_it():
    fixture = MapFixture()
    event = events.ItemBroken(Item("potion_of_levitation"), (9, 5))
    (cue,) = CueBuilder(fixture.world, commands.Wait()).build_cues([event])
    assert cue.subject == ("potion",)


def test_distance_and_walls_limit_hearing():
    row = "#" + "." * 14 + "@.#" + "." * 8 + "#"
    fixture = MapFixture(" ".join(["#" * len(row), row, "#" * len(row)]))
    fixture.game.step(commands.Wait())

    def get_landing_cue(x):
        cues = CueBuilder(fixture.world, commands.Wait()).build_cues([events.ItemLanded((x, 1))])
        return cues[0] if cues else None

    near, far, muffled = map(get_landing_cue, (12, 8, 18))
    assert near.gain > far.gain > 0
    assert far.pan < near.pan < 0 < muffled.pan
    assert muffled.gain == near.gain / 2
    assert get_landing_cue(1) is get_landing_cue(22) is None


@pytest.mark.parametrize(
    ("room_id", "expected_id"), [("bee_hive", "voice_bee"), ("morgue", "voice_undead")]
)
def test_listening_at_a_monster_room_plays_its_occupants(room_id, expected_id):
    driver = UiDriver(Game.start_run("listen", "knight"), sound=True)
    send_command(driver, commands.SpawnRoom(room_id))
    sound_ids = send_command(driver, commands.Search())
    assert sound_ids[0] == expected_id
    assert "snore" in sound_ids
    # Killing the occupants would mark the room as entered; lurking ones are inaudible.
    for _, ai_state in driver.app.top.controller.world.query(AI):
        ai_state.state = "lurking"
    assert send_command(driver, commands.Search())[0] == "empty_room"


def test_the_settings_menu_changes_and_saves_sound_and_volume(tmp_path):
    path = tmp_path / "settings.toml"
    driver = UiDriver(MapFixture().game, path=path)
    driver.send_keys("=")
    for label in ("Sound", "Volume", "Volume"):
        driver.send_keys(next(e.key for e in driver.app.top.entries if label in e.label))
    assert "Volume: 20%" in driver.read_screen_text()
    assert (load_settings(path).sound, load_settings(path).volume) == (True, 20)
