"""Monster sleep, noise detection and surprise attacks."""

from game.ecs.events import Noise
from game.ecs.world import PLAYER_ID
from game.rules.combat import compute_hit_chance
from game.rules.status_effects import apply_status
from tests.support.combat_fixture import CombatFixture
from tests.support.map_fixture import EAST, WEST

TWO_ROOM_MAP = """
###############
#.....#.......#
#..@..+.......#
#.....#.......#
###############
"""


def test_sleeping_monster_behind_a_door_stays_asleep():
    fight = CombatFixture(TWO_ROOM_MAP)
    orc = fight.spawn_monster("orc", (8, 2), asleep=True)
    fight.wait_turns(30)
    assert fight.get_ai_state(orc).state == "asleep"


def test_sleeping_monster_is_always_hit_and_then_wakes():
    fight = CombatFixture()
    crab = fight.spawn_monster("great_crab", (9, 5), asleep=True)
    assert compute_hit_chance(fight.world, PLAYER_ID, crab) == 1
    fight.move_player(EAST)
    assert "unawares" in fight.log_text
    assert compute_hit_chance(fight.world, PLAYER_ID, crab) < 0.3


def test_a_snake_that_follows_through_a_door_is_surprised():
    fight = CombatFixture(TWO_ROOM_MAP.replace("@..+", "..@+"))
    snake = fight.spawn_hunting_monster("sewer_snake", (8, 2))
    fight.wait_until(lambda: fight.world.get_position(snake) == (6, 2))
    assert compute_hit_chance(fight.world, PLAYER_ID, snake) == 1
    fight.wait_turns()
    assert compute_hit_chance(fight.world, PLAYER_ID, snake) < 0.5


def test_closed_door_reduces_noise_range():
    fight = CombatFixture(TWO_ROOM_MAP)
    near, far = (
        fight.spawn_monster("rat", position, asleep=True) for position in ((7, 1), (11, 2))
    )
    fight.world.emit_event(Noise((5, 2), 6))
    fight.wait_turns()
    assert (fight.get_ai_state(near).state, fight.get_ai_state(far).state) == ("hunting", "asleep")


def test_orc_shout_wakes_nearby_orcs():
    fight = CombatFixture()
    sleepers = [fight.spawn_monster("orc", (15, y), asleep=True) for y in range(1, 10)]
    fight.spawn_monster("orc", (10, 5))
    fight.wait_until(lambda: "alarm" in fight.log_text)
    assert all(fight.get_ai_state(orc).state == "hunting" for orc in sleepers)


def test_invisible_player_is_detected_only_with_sees_invisible():
    fight = CombatFixture()
    apply_status(fight.world, PLAYER_ID, "invisible", 50)
    rat, warg = (
        fight.spawn_hunting_monster("rat", (12, 2)),
        fight.spawn_hunting_monster("warg", (12, 8)),
    )
    fight.wait_turns()
    assert (fight.get_ai_state(rat).sees_player, fight.get_ai_state(warg).sees_player) == (
        False,
        True,
    )


def test_lurking_monster_activates_only_when_the_player_is_adjacent():
    fight = CombatFixture()
    snake = fight.spawn_monster("snake", (6, 5))
    fight.wait_turns(10)
    assert fight.get_ai_state(snake).state == "lurking"
    fight.move_player(WEST)
    assert fight.get_ai_state(snake).state == "hunting"
