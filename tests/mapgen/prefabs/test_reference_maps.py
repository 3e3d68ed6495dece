"""Compare the ten NetHack-derived prefabs with their reference maps, cell by cell."""

from pathlib import Path

import pytest

from game.mapgen.core.floor_ids import get_prefabs_by_floor
from game.model.blueprint import ItemSpawn
from tests.support.prefab_samples import get_prefab_samples, get_rect_cells

GROUND_TERRAINS = {"floor", "floor_special", "floor_deco", "grass", "high_grass", "ice"}
TERRAINS_BY_GLYPH = {
    " ": {"rock"}, "-": {"wall"}, "|": {"wall"}, "#": {"tree"}, "}": {"water"}, "+": {"door"},
    "<": {"entrance"}, ">": {"exit"}, "^": {"portal"},
}  # fmt: skip
SPAWNS_BY_GLYPH = {
    "{": "fountain", "0": "boulder", "(": "chest", "\\": "throne", "'": "statue", "$": "gold",
    "[": "armour shield", ")": "weapon", "?": "scroll", "!": "potion", "%": "food", "*": "rock",
    "m": "mimic", "M": "human_mummy", "h": "bugbear", "E": "earth_elemental", "X": "xorn",
    "V": "vampire_lord", "o": "orc_shaman",
    "_": "lawful_altar unaligned_altar altar_of_moloch",
    "@": "lord_carnarvon student shaman_karnov neanderthal grand_master abbot camelot_knight page "
    "thoth_amon norn warrior",
}  # fmt: skip
ALL_CELLS = get_rect_cells(0, 0, 76, 19)
ANY_GROUND = ""  # any ground terrain, with any spawn
# Exceptions to the glyph tables: (glyphs, cells, override). An override lists terrains or
# spawns; the last match wins. "+ NAME" allows that terrain in addition to ground.
GLYPH_OVERRIDES = {
    "Arc:1": [
        ("#", {(65, 11)}, "sink"),
        ("#", get_rect_cells(72, 17, 75, 17), "iron_bars"),
        ("|", {(73, 18), (75, 19)}, "headstone"),
        ("+", {(31, 0), (73, 1), (41, 17)}, "book"),
        ("+", {(6, 2), (35, 10), (61, 13), (32, 1), (33, 17)}, "secret_door"),
    ],
    "Arc:2": [
        ("#", get_rect_cells(43, 0, 76, 19) - {(45, 3)}, "corridor"),
        ("#", {(51, 1), (44, 5), (46, 6), (46, 12)}, "secret_corridor"),
        ("+", ALL_CELLS, "secret_door wall"),
        ("-|", {(61, 6), (65, 2), (69, 3), (62, 11), (70, 2)}, "wall floor"),
        ("-", {(53, 2), (54, 2), (54, 14), (55, 14)}, "wall floor"),
        ("^", ALL_CELLS, "mummy_trap"),
        ("_", ALL_CELLS, "floor exit"),
        (".junglefir", get_rect_cells(0, 0, 32, 19), "+ tree water entrance"),
    ],
    "Cav:1": [
        ("#", ALL_CELLS, "corridor"),
        ("#", {(24, 3), (27, 7)}, "secret_corridor"),
        ("|", ALL_CELLS, "headstone"),
        (".", get_rect_cells(0, 14, 9, 19), "+ cloud"),
        (".", get_rect_cells(66, 0, 75, 19), "+ tree"),
        (".", {(76, 10)}, "exit"),
    ],
    "Mon:1": [("#", {(56, 15), (64, 15)}, "sink")],
    "Mon:2": [
        ("+", {(68, 3), (63, 7), (73, 7), (68, 11)}, "secret_door wall"),
        ("+", {(68, 5), (66, 7), (70, 7), (68, 9)}, "door wall"),
    ],
    "Kni:1": [
        ("}", ALL_CELLS, "deep_water"),
        ("^", get_rect_cells(21, 3, 26, 15), "pit"),
        ("m", ALL_CELLS, ANY_GROUND),
        ("#.>", get_rect_cells(0, 0, 20, 19) | get_rect_cells(69, 0, 75, 19), "+ tree exit"),
        ("#", {(22, 6), (22, 12), (27, 8), (27, 10)}, "iron_bars"),
        ("^#}", {(23, 9), (24, 9), (31, 9), (32, 9)}, "drawbridge"),
    ],
    "Pri:2": [
        ("}", ALL_CELLS, "deep_water"),
        ("#", ALL_CELLS, "iron_bars floor"),
        (".grave", ALL_CELLS, "+ cloud"),
        (".", get_rect_cells(0, 0, 40, 19), "+ cloud tree"),
    ],
    "Bar:2": [
        ("0", get_rect_cells(0, 0, 38, 19), ANY_GROUND),
        ("#.0", get_rect_cells(0, 0, 38, 19), "+ tree"),
    ],
    "Val:1": [(".", ALL_CELLS, "+ lava water"), ("{", ALL_CELLS, "+ lava water")],
    "Val:2": [
        (" ", ALL_CELLS, "air"),
        ("#", ALL_CELLS, "cloud"),
        ("}", ALL_CELLS, "lava"),
        ("+", ALL_CELLS, "open_door"),
        (".", get_rect_cells(13, 7, 57, 12), "rainbow"),
        (".", get_rect_cells(71, 0, 75, 19), "+ lava"),
    ],
}


def get_expected_cell(floor_id, glyph, position):
    """Return the terrain ids allowed at `position`, and spawn names of which one must be there."""
    terrain_ids, spawn_names = (
        TERRAINS_BY_GLYPH.get(glyph, GROUND_TERRAINS),
        set(SPAWNS_BY_GLYPH.get(glyph, "").split()),
    )
    for glyphs, area, override in GLYPH_OVERRIDES[floor_id]:
        if glyph in glyphs and position in area:
            names = set(override.split())
            if "+" in names or not names:
                terrain_ids, spawn_names = GROUND_TERRAINS | names, set()
            elif names & {"sink", "headstone", "book", "mummy_trap", "pit"}:
                terrain_ids, spawn_names = GROUND_TERRAINS, names
            else:
                terrain_ids, spawn_names = names, set()
    return terrain_ids, spawn_names


def get_spawn_names(spawn):
    if isinstance(spawn, ItemSpawn):
        return {spawn.item.id, spawn.item.spec.item_class}
    return {spawn.id}


@pytest.mark.parametrize("floor_id", GLYPH_OVERRIDES)
def test_every_cell_matches_the_reference_map(floor_id):
    rows = (
        Path(__file__)
        .with_name("drawings")
        .joinpath(f"{get_prefabs_by_floor()[floor_id].id}.txt")
        .read_text()
    )
    width, height = get_prefabs_by_floor()[floor_id].size
    assert (width, height) == (max(map(len, rows.splitlines())), len(rows.splitlines()))
    expected_cells = {
        (x, y): get_expected_cell(floor_id, glyph, (x, y))
        for y, row in enumerate(rows.splitlines())
        for x, glyph in enumerate(row.ljust(width))
    }
    for level in get_prefab_samples(floor_id):
        names_by_position = {}
        for spawn in level.spawns:
            names_by_position.setdefault(spawn.position, set()).update(get_spawn_names(spawn))
        mismatches = [
            (position, level.get_terrain_id(position), names_by_position.get(position))
            for position, (terrain_ids, spawn_names) in expected_cells.items()
            if level.get_terrain_id(position) not in terrain_ids
            or (spawn_names and not spawn_names & names_by_position.get(position, set()))
        ]
        assert not mismatches


@pytest.mark.parametrize(
    ("floor_id", "arrival", "exit_position", "monster_id", "position"),
    [
        ("Arc:1", (6, 14), (76, 5), "lord_carnarvon", (31, 6)),
        ("Cav:1", (56, 2), (76, 10), "shaman_karnov", (18, 2)),
        ("Mon:1", (2, 10), (76, 6), "grand_master", (49, 9)),
        ("Mon:2", (0, 0), (68, 7), "earth_elemental", (67, 7)),
        ("Pri:2", (0, 0), (76, 17), "vampire_lord", (67, 17)),
        ("Bar:2", (0, 2), None, "thoth_amon", (57, 8)),
        ("Val:1", (2, 17), (75, 15), "norn", (42, 10)),
    ],
)
def test_arrival_exit_and_main_monster_have_the_expected_positions(
    floor_id, arrival, exit_position, monster_id, position
):
    for level in get_prefab_samples(floor_id):
        assert (level.floor.arrival_position, level.exit_position) == (arrival, exit_position)
        assert level.count_monsters({position}) == {monster_id: 1}
