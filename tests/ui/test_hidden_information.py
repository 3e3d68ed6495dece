"""Checks that the UI neither shows nor uses information hidden from the player."""

import pytest

from game.ecs.world import PLAYER_ID
from game.model.blueprint import ItemSpawn
from game.model.items import Item
from tests.support.map_fixture import MapFixture
from tests.support.ui_driver import UiDriver

MAP_TEMPLATE = """
###################
#.........#.......#
#.........?.......#
#...@.....#.......#
#.........#.......#
#.........#.......#
###################
"""
KEY_SEQUENCES = [
    "", "x", "xll", "xll<enter>", "xjj<enter>", "xkk<enter>", "xL", "xL<enter>", "x<tab><tab>",
    "_L", "i", "ia", "ib", "ic", "q", "w", "ta", "taL", "D", "v", "@", "\\", ":", "<ctrl+x>",
    "<ctrl+f>", "G", "<tab>", "o", "oooo", "O", "Z", "L", "_L<enter>", "J", "/l", "f",
    "ooo<ctrl+f>", "oO", "oooJ", "ooov",
]  # fmt: skip


def build_scenario(has_secrets):
    """Build a map whose player-visible state is the same for either value of `has_secrets`."""
    arena = MapFixture(MAP_TEMPLATE.replace("?", "S" if has_secrets else "#"))
    potion = "potion_of_liquid_flame" if has_secrets else "potion_of_healing"
    ring = "ring_of_might" if has_secrets else "ring_of_evasion"
    appearances = arena.world.run.appearances
    for actual_id, baseline_id in ((potion, "potion_of_healing"), (ring, "ring_of_evasion")):
        appearances[actual_id], appearances[baseline_id] = (
            appearances[baseline_id],
            appearances[actual_id],
        )
    hidden_properties = {"level": 2, "cursed": True, "brand": "wayward"} if has_secrets else {}
    arena.give_item(potion)
    arena.give_item("short_sword", known=False, **hidden_properties)
    arena.give_item(ring, known=False)
    arena.spawn_entity(
        ItemSpawn(Item("mace", known=False, **hidden_properties), (6, 3), is_display_item=True)
    )
    if has_secrets:
        arena.spawn_fixture("mummy_trap", (6, 3), hidden=True)
        arena.spawn_monster("mimic", (1, 1))
        arena.spawn_monster("ogre", (14, 3), asleep=True)
        arena.spawn_item("ration", (15, 3))
        arena.spawn_fixture("fire_trap", (9, 5), hidden=True)
    else:
        arena.spawn_fixture("chest", (1, 1))
    return arena


@pytest.mark.parametrize("keys", [*KEY_SEQUENCES, "xHkk", "xHkkl<enter>"])
def test_hidden_state_does_not_affect_frames_or_movement(keys):
    observations = []
    for has_secrets in (False, True):
        arena = build_scenario(has_secrets)
        driver = UiDriver(arena.game, hints=True)
        driver.width = 110
        driver.send_keys(keys)
        frame = driver.render_frame()
        observations.append(
            (
                frame.get_lines(),
                frame.cell_styles,
                frame.cursor,
                arena.world.get_position(PLAYER_ID),
            )
        )
    assert observations[0] == observations[1]
