"""The ability that each quest artifact gives the player."""

from game.ecs.components import Creature, Health
from game.ecs.world import PLAYER_ID
from game.model import commands
from game.rules.player_knowledge import is_creature_visible
from tests.support.map_fixture import EAST, MapFixture

TWO_ROOM_MAP = "######### #@..#...# #...S...# #...#...# #########"


def create_arena_with_artifact(artifact, *map_rows):
    arena = MapFixture(*map_rows, depth=14)
    arena.execute_command(commands.SetLevel(14))
    letter = arena.give_item(artifact)
    arena.execute_command(commands.Equip(letter))
    return arena, letter


def test_the_orb_of_detection_finds_secret_doors_in_passing():
    arena, _ = create_arena_with_artifact("orb_of_detection", TWO_ROOM_MAP)
    assert arena.get_terrain_id((4, 2)) == "secret_door"
    arena.move_player(EAST)
    assert arena.get_terrain_id((4, 2)) == "door"


def test_the_sceptre_of_might_scatters_a_crowd():
    arena, letter = create_arena_with_artifact("sceptre_of_might")
    ogres = [arena.spawn_monster("ogre", position) for position in ((7, 5), (9, 5))]
    arena.execute_command(commands.Use(letter))
    for ogre in ogres:
        assert (
            "confused" in arena.get_statuses(ogre)
            and abs(arena.world.get_position(ogre)[0] - 8) >= 3
        )


def test_the_eyes_of_the_overworld_see_monsters_through_walls():
    arena, letter = create_arena_with_artifact("eyes_of_the_overworld", TWO_ROOM_MAP)
    ogre = arena.spawn_monster("ogre", (6, 2))
    assert is_creature_visible(arena.world, ogre)
    arena.execute_command(commands.Equip(letter))
    assert not is_creature_visible(arena.world, ogre)


def test_the_mirror_of_merlin_throws_bolts_back_and_makes_doubles():
    arena, letter = create_arena_with_artifact("mirror_of_merlin")
    arena.spawn_monster("neanderthal", (13, 5), side="hostile")
    arena.wait_turns(4)
    assert "thrown back" in arena.log_text
    arena.execute_command(commands.Use(letter))
    assert {c.faction for _, c in arena.world.query(Creature) if c.kind == "mirror_image"} == {
        "ally"
    }


def test_the_mitre_of_holiness_refills_mana():
    arena, letter = create_arena_with_artifact("mitre_of_holiness")
    arena.player.mana = 0
    arena.execute_command(commands.Use(letter))
    assert arena.player.mana >= 8


def test_the_heart_of_ahriman_heals_and_hastens_with_each_kill():
    arena, _ = create_arena_with_artifact("heart_of_ahriman")
    arena.world.get_component(PLAYER_ID, Health).hp = 10
    arena.world.get_component(arena.spawn_monster("rat", (9, 5), asleep=True), Health).hp = 1
    arena.move_player(EAST)
    assert arena.get_hp() >= 13 and "hasted" in arena.get_statuses()


def test_the_orb_of_fate_is_an_escape():
    arena, letter = create_arena_with_artifact("orb_of_fate")
    arena.execute_command(commands.Use(letter))
    assert arena.world.get_position(PLAYER_ID) != (8, 5)
    assert "recharge" in arena.game.step(commands.Use(letter)).rejection_message
