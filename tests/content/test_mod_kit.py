"""Inheritance, error reports, mod art and the example mod."""

from pathlib import Path

import numpy as np
import pytest

from game.art.palettes import load_palettes
from game.art.sprite_sheet import load_builtin_sheet, load_sheet
from game.backends.raster.sprite_cache import render_overlay
from game.content.mod_loader import read_mod_directory
from game.content.registry import get_content
from game.ecs.components import Creature, Inventory
from game.ecs.world import PLAYER_ID
from game.engine.game import Game
from game.mapgen.builders.dungeon_plan import create_dungeon_plan
from game.mapgen.mod_checks.unused_entries import find_unused_entries
from game.model import commands
from game.storage.mods import ModSet, activate_mods, read_mods, validate_mods
from game.storage.save_directory import SaveDirectory
from game.ui.core.tile_layers import SpriteInstance
from tests.support.random_player import get_session_hash, play_random_commands, wait_turns

EXAMPLE_DIRECTORY = Path(__file__).parents[2] / "examples" / "mushroom_caves"


@pytest.fixture
def write_mod(directory, tmp_path):
    """Return a function that writes one file for each text, and returns the tables."""

    def write_files(*texts):
        (mod_directory := tmp_path / "mods").mkdir(exist_ok=True)
        for index, text in enumerate(texts):
            (mod_directory / f"{index}.toml").write_text(text, encoding="utf-8")
        tables, errors = read_mod_directory(mod_directory)
        assert errors == []
        return tables

    return write_files


@pytest.fixture
def activate_mod(write_mod):
    def activate_texts(*texts):
        activate_mods(ModSet(tables=(tables := write_mod(*texts))))
        return tables

    return activate_texts


def test_extends_inherits_from_a_later_file_and_add_appends(activate_mod):
    activate_mod(
        'monster.eft = { extends = "newt", hp = 30, add.tags = ["young"] }',
        'monster.newt = { extends = "rat", name = "great newt", tags = ["wet"], speed = 50 }',
    )
    eft, rat = get_content().monster["eft"], get_content().monster["rat"]
    assert (eft.name, eft.hp, eft.speed, eft.damage) == ("eft", 30, 50, rat.damage)
    assert eft.tags == ("wet", "young")


def test_amendments_accumulate_and_keep_the_other_keys(activate_mod):
    original = get_content().region["sewers"]
    activate_mod("region.sewers.add.monsters.yak = [1]", "region.sewers.add.monsters.ogre = [2]")
    amended = get_content().region["sewers"]
    assert amended.monsters == original.monsters | {"yak": (1,), "ogre": (2,)}
    assert (amended.name, amended.traps) == (original.name, original.traps)


def test_entry_without_extends_replaces_the_builtin_entry_whole(activate_mod):
    activate_mod('status.burning.colour = "red"')
    assert get_content().status["burning"].each_turn == ()


def test_every_error_has_its_line_key_value_and_expected_form(write_mod):
    tables = write_mod("""\
[monster.eft]
glyph = "e"
colour = "purple"
level = 1
damage = "1d4"
pack = [9, 2]
verb = "b\\u001bite"
on_hit = [
  { do = "one_of", options = [] },
  { do = "summon", count = 1000000, only = ["undaed"] },
]
[monster.a]
extends = "b"
[monster.b]
extends = "a"
add.hp = 3
""")
    expected_texts = [
        "1: monster.eft.hp: missing; expected an integer from 1 to 100,000",
        "1: monster.eft.accuracy: missing",
        "1: monster.eft.evasion: missing",
        "3: monster.eft.colour: unknown value 'purple'; expected one of: blue, brown",
        '5: monster.eft.damage: found "1d4"; expected a range [low, high]',
        "6: monster.eft.pack: found [9, 2]; expected a range [low, high]",
        "7: monster.eft.verb: found the control character U+001B",
        "9: monster.eft.on_hit[0].options: found []; expected a non-empty list",
        "10: monster.eft.on_hit[1].count: found 1000000; expected an integer from 0 to 50",
        "10: monster.eft.on_hit[1].only: unknown tag, flag or status 'undaed'; nearest: undead",
        "15: monster.b.extends: inheritance cycle: a -> b -> a",
        "16: monster.b.add.hp: unknown list or table 'hp'",
    ]
    errors = [error.partition("0.toml:")[2] for error in validate_mods(tables)]
    assert [
        e[: len(text)] for e, text in zip(errors, expected_texts, strict=True)
    ] == expected_texts
    assert "violet" in errors[3]


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ('region.sewers = { extends = "sewers", floors = [2, 5] }', "sewers.floors"),
        ('item_class.gem = { glyph = "*", weight = 1 }', "gem.weight"),
        (
            'item_class.gem.glyph = "*"\nmonster.rat.add.loot = [{ item_class = "gem" }]',
            "item_class",
        ),
        ('monster.rat.add.offers = [{ label = "a", effects = [], costs = [{}] }]', "costs[0].item"),
    ],
)
def test_content_that_would_fail_during_play_is_an_error(write_mod, text, key):
    assert any(f"{key}: " in error for error in validate_mods(write_mod(text)))


def test_limits_do_not_apply_to_a_mod_that_is_embedded_in_a_save(activate_mod):
    activate_mod('monster.rat = { extends = "rat", damage = [9, 2], speed = 5000 }')
    assert get_content().monster["rat"].speed == 5000


def test_always_room_is_not_also_drawn_at_random(activate_mod):
    activate_mod('room.cellar = { kind = "hidden", always = "D:2" }')
    for seed in "123":
        floors = create_dungeon_plan(seed).floors
        assert [f for f in floors for room in floors[f].rooms if room == "cellar"] == ["D:2"]


def test_entries_that_are_never_generated_are_reported(activate_mod):
    tables = activate_mod("""
        monster.placed = { extends = "rat", loot = [{ item = "dropped" }] }
        monster.unplaced = { extends = "rat", loot = [{ item = "orphan" }] }
        item.dropped = { item_class = "food", colour = "red" }
        item.orphan = { item_class = "food", colour = "red" }
        item.random = { item_class = "food", colour = "red", weight = 1 }
        room.too_deep = { kind = "special", depths = [90, 99] }
        region.sewers.add.monsters.placed = [1]
    """)
    assert {warning.path[1] for warning in find_unused_entries(tables)} == {
        "unplaced",
        "orphan",
        "too_deep",
    }


def test_mod_sprites_replace_and_inherit_until_the_mod_is_deactivated(activate_mod):
    activate_mod("""
        palette.x = "#102030"
        sprite."monster/rat".pixels = "x"
        monster.eft.extends = "rat"
    """)
    assert load_sheet().sprites["monster/eft"][0, 0].tolist() == [16, 32, 48, 255]
    activate_mods(ModSet())
    assert load_sheet() is load_builtin_sheet()


@pytest.mark.parametrize(
    ("text", "expected_text"),
    [
        ('\n[sprite."monster/a"]\npixels = "q"', ":2: sprite.monster/a: 'q' is not in the palette"),
        ('[sprite."monster/a"]\nmirror = 1', ":2: sprite.monster/a.mirror: found 1; expected true"),
        ('[palette.a]\nextends = "caves"\nface = "mosy"', ":3: palette.a.face: unknown sprite"),
        ('[palette.a]\nextends = "caves"\ncolours.wall = 1', ":3: palette.a.colours: found wall;"),
    ],
)
def test_art_errors_have_their_line(write_mod, text, expected_text):
    (error,) = validate_mods(write_mod(text))
    assert expected_text in error


def test_image_with_the_wrong_size_is_an_error(tmp_path):
    image = (EXAMPLE_DIRECTORY / "item" / "glowcap.png").read_bytes()
    (tmp_path / "item").mkdir()
    (tmp_path / "item" / "wide.png").write_bytes(image[:19] + b"\x20" + image[20:])
    assert read_mod_directory(tmp_path)[1][0].endswith("found 32x16 pixels; expected 16x16")


def test_hooks_that_trigger_each_other_terminate(activate_mod):
    activate_mod("""
        [monster.rat]
        extends = "rat"
        on_death = [{ do = "summon", monsters = ["rat"] }, { do = "burst", effects = [
          { do = "damage", amount = 999, unless = ["hero"] },
        ], radius = 3 }]
    """)
    game = Game.start_run("1", "monk")
    assert game.step(commands.SpawnEntity("monster", "rat", 1)).ok
    assert game.step(commands.KillAll()).ok


def test_floor_item_limit_rejects_further_spawns(directory):
    game = Game.start_run("1", "monk")
    assert game.step(commands.Give("dagger", 1000)).ok
    assert game.step(commands.SpawnEntity("item", "dagger", 900)).ok
    result = game.step(commands.SpawnEntity("item", "dagger", 900))
    assert result.rejection_message == "a floor holds at most 2,000 items"


def test_example_mod_plays_and_its_art_survives_a_save(directory, tmp_path):
    modded_directory = SaveDirectory(tmp_path / "saves", EXAMPLE_DIRECTORY)
    session = modded_directory.create_session("Ada", "forager", "1", False, [commands.ToggleGod()])
    session.execute_action(commands.SpawnEntity("monster", "puffball", 1))
    wait_turns(session, 8)
    assert any("puffs out spores" in message.text for message in session.game.world.run.log)
    assert session.game.plan.branch_entrances["Shroom"] in ("D:3", "D:4")
    assert session.execute_action(commands.Goto("Shroom:2")).ok
    assert "fairy_ring" in [room.id for room in session.game.world.floor.rooms]
    play_random_commands(session, 300)
    expected_hash, glowcap = get_session_hash(session), load_sheet().sprites["item/glowcap"]
    session.close()
    activate_mods(ModSet())

    resumed = directory.open_session("Ada")
    assert get_session_hash(resumed) == expected_hash
    assert np.array_equal(load_sheet().sprites["item/glowcap"], glowcap)
    assert glowcap[4, 5].tolist() == [72, 208, 216, 255]
    assert load_palettes()["mushroom"].colours["wall"] == 0x8C6494
    resumed.close()


def test_return_portal_of_a_mod_level_leads_to_the_floor_with_its_entrance(activate_mod):
    activate_mod("""
        level.tower = { place = "Clock:1", depth = 7, palette = "city", map = "###\\n#^#\\n###" }
        region.prison.add.promises = [{ room = "portal_room", places = "D:6", leads = "Clock:1" }]
    """)
    game = Game.start_run("1", "monk")
    game.step(commands.Goto("Clock:1"))
    assert [game.resolve_destination(e) for e in game.world.floor.exits.values()] == ["D:6"]


def test_example_god_and_artifact_summon_allies(directory):
    activate_mods(read_mods(EXAMPLE_DIRECTORY))
    game = Game.start_run("1", "forager")
    console_commands = (
        commands.ToggleGod(),
        commands.SetGod("mycora"),
        commands.Give("queens_cap", 1),
    )
    assert all(game.step(command).ok for command in console_commands)
    letter = list(game.world.get_component(PLAYER_ID, Inventory).items)[-1]
    assert game.step(commands.Equip(letter)).ok
    assert game.step(commands.Use(letter)).ok
    assert game.step(commands.Cast("sprout")).ok
    allies = [
        c.kind for e, c in game.world.query(Creature) if c.faction == "ally" and e != PLAYER_ID
    ]
    assert allies == ["giant_puffball", "puffball", "puffball"]


def test_fallback_glyph_is_not_mirrored():
    instance = SpriteInstance("monster/undrawn", glyph="R")
    flipped_pixels = render_overlay((instance._replace(flipped=True),))
    assert np.array_equal(flipped_pixels, render_overlay((instance,)))
