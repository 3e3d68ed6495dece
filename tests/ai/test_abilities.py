"""Monster abilities and their telegraphs."""

import pytest

from game.content.registry import get_content
from game.core.geometry import compute_distance, get_neighbours, get_square_area
from game.ecs.components import Creature
from game.ecs.world import PLAYER_ID
from game.engine.snapshot import create_snapshot, restore_snapshot
from game.model import commands
from game.rules.combat import compute_max_melee_damage, resolve_strike
from game.rules.movement import push_creature
from game.rules.stats import get_stats
from game.rules.status_effects import apply_status
from game.rules.targeting import compute_affected_cells, compute_aim
from game.rules.telegraphs import get_telegraphed_cells
from tests.support.combat_fixture import CombatFixture
from tests.support.map_fixture import EAST, NORTH, WEST

CORRIDOR_MAP = "########## #@.......# ##########"
HOSTILE_SPECS = [spec for spec in get_content().monster.values() if not spec.peaceful]


@pytest.mark.parametrize("kind", [spec.id for spec in HOSTILE_SPECS])
def test_every_monster_can_fight_for_thirty_turns(kind):
    fight = CombatFixture(depth=10, seed=kind)
    fight.inventory.equipped.append(fight.give_item("long_sword", level=5))
    fight.spawn_fixture("corpse", (10, 7), detail="yak")
    entity = fight.spawn_hunting_monster(kind, (12, 5))
    for turn in range(30):
        if turn > 12 and fight.world.is_alive(entity):
            (x, y), (u, v) = fight.world.get_position(PLAYER_ID), fight.world.get_position(entity)
            fight.game.step(commands.Move(((u > x) - (u < x), (v > y) - (v < y)), confirmed=True))
        else:
            fight.wait_turns()
    world = fight.world
    assert world.creature_by_position == {
        world.get_position(e): e for e, _ in world.query(Creature)
    }
    assert fight.get_hp() > 0


def test_every_telegraphed_attack_can_be_dodged_on_open_terrain():
    world = CombatFixture("\n".join(["." * 31] * 31)).world
    player_position = world.get_position(PLAYER_ID)
    for spec in HOSTILE_SPECS:
        # `test_counterplay.py` covers tracking abilities, which have other answers.
        attacks = [a for a in spec.abilities if a.affects != "friends" and not a.tracks]
        for ability in (a for a in attacks if a.windup):
            for distance_to_target in range(max(1, ability.min_range), ability.range + 1):
                for origin in (
                    (player_position[0] + distance_to_target, player_position[1]),
                    (
                        player_position[0] + distance_to_target,
                        player_position[1] + distance_to_target,
                    ),
                ):
                    trajectory = compute_aim(world, origin, ability, player_position)
                    telegraphed_cells = {
                        origin,
                        *trajectory.path,
                        *compute_affected_cells(world, trajectory, ability),
                    }
                    reachable_cells = set(
                        get_square_area(player_position, ability.windup).list_points()
                    )
                    assert reachable_cells - telegraphed_cells, (spec.id, ability.name, origin)


def run_until_windup(kind, position):
    fight = CombatFixture()
    entity = fight.spawn_hunting_monster(kind, position)
    fight.wait_until(lambda: fight.get_ai_state(entity).windup)
    return fight, entity


def test_dragon_breath_hits_a_player_on_telegraphed_cells():
    fight, _ = run_until_windup("fire_dragon", (12, 5))
    assert (8, 5) in get_telegraphed_cells(fight.world)
    assert "draws a deep breath" in fight.log_text
    fight.wait_turns(2)
    assert fight.damage_taken


def test_dragon_breath_misses_a_player_who_leaves_telegraphed_cells():
    fight, _ = run_until_windup("fire_dragon", (12, 5))
    fight.move_player(WEST, WEST)
    assert "breathes fire" in fight.log_text
    assert not fight.damage_taken


def test_windup_is_counted_in_player_turns_when_slowed():
    fight = CombatFixture()
    apply_status(fight.world, PLAYER_ID, "slowed", 50)
    fight.spawn_hunting_monster("evil_eye", (13, 5))
    fight.move_player(WEST)
    assert "begins to glow" in fight.log_text
    fight.move_player(WEST)
    assert "unleashes" not in fight.log_text
    fight.move_player(NORTH)
    assert "unleashes" in fight.log_text
    assert not fight.damage_taken


def test_knockback_cancels_windup():
    fight, eye = run_until_windup("evil_eye", (12, 5))
    push_creature(fight.world, eye, NORTH, 1, PLAYER_ID)
    fight.wait_turns(2)
    assert "breaks off the attack" in fight.log_text
    assert "unleashes" not in fight.log_text


def test_windup_is_restored_from_a_snapshot():
    fight, _ = run_until_windup("evil_eye", (12, 5))
    telegraphed_cells = get_telegraphed_cells(fight.world)
    assert (
        get_telegraphed_cells(restore_snapshot(create_snapshot(fight.game), {}).world)
        == telegraphed_cells
        != []
    )


def test_many_floating_eyes_cannot_paralyse_the_player_indefinitely():
    fight = CombatFixture()
    for x in range(4, 13):
        fight.spawn_hunting_monster("floating_eye", (x, 2))
        fight.wait_turns()
    for _ in range(40):
        before = fight.world.run.clock
        fight.wait_turns()
        assert fight.world.run.clock - before <= 400
    assert "paralysed" in fight.log_text


def test_priest_smite_is_not_blocked_by_creatures():
    fight = CombatFixture(CORRIDOR_MAP)
    fight.spawn_monster("sheep", (2, 1))
    fight.spawn_hunting_monster("orc_priest", (5, 1))
    fight.wait_until(lambda: fight.damage_taken)
    assert "Beogh" in fight.log_text


@pytest.mark.parametrize(
    ("leader", "follower"), [("orc_warlord", "orc"), ("queen_bee", "killer_bee")]
)
def test_leader_enrages_only_its_own_species(leader, follower):
    fight = CombatFixture()
    fight.spawn_hunting_monster(leader, (13, 5))
    follower_entity, rat = (
        fight.spawn_monster(k, (15, y), asleep=True) for k, y in ((follower, 4), ("rat", 6))
    )
    fight.wait_turns()
    assert "enraged" in fight.get_statuses(follower_entity)
    assert fight.get_ai_state(follower_entity).state == "hunting"
    assert not fight.get_statuses(rat)


def test_jelly_corrodes_and_destroys_only_non_vital_items():
    fight = CombatFixture(CORRIDOR_MAP)
    fight.spawn_item("dagger", (4, 1))
    fight.spawn_item("iron_key", (4, 1))
    fight.spawn_hunting_monster("jelly", (6, 1))
    fight.wait_until(lambda: "corroded" in fight.get_statuses())
    assert [item.id for item in fight.get_items_at((4, 1))] == ["iron_key"]


def test_elemental_melee_damage_ignores_armour():
    fight = CombatFixture()
    fight.player.strength = 20
    fight.inventory.equipped.append(fight.give_item("plate_armour", level=30))
    wraith, rat = (
        fight.spawn_hunting_monster("wraith", (9, 5)),
        fight.spawn_hunting_monster("rat", (7, 5)),
    )
    assert compute_max_melee_damage(fight.world, rat, PLAYER_ID) == 0
    assert compute_max_melee_damage(fight.world, wraith, PLAYER_ID) > 0
    fight.wait_until(lambda: "wraith touches you (" in fight.log_text)


def test_a_basilisk_petrifies_slowly():
    fight = CombatFixture()
    fight.spawn_hunting_monster("basilisk", (12, 5))
    fight.wait_until(lambda: "petrifying" in fight.get_statuses())
    assert "You turn to stone" not in fight.log_text
    fight.wait_until(lambda: "You turn to stone" in fight.log_text, 5)


@pytest.mark.parametrize("burning", [False, True])
def test_a_hydra_grows_heads_unless_it_burns(burning):
    fight = CombatFixture()
    hydra = fight.spawn_hunting_monster("hydra", (9, 5))
    heads = get_stats(fight.world, hydra).strike_count
    if burning:
        apply_status(fight.world, hydra, "burning", 50)
    for _ in range(12):
        resolve_strike(fight.world, PLAYER_ID, hydra, percent=0, always_hits=True)
    fight.wait_turns()
    assert (get_stats(fight.world, hydra).strike_count > heads) != burning


def test_manticore_barbs_deal_damage_only_on_movement():
    fight = CombatFixture("########### #.@.::::..# ###########")
    manticore = fight.spawn_hunting_monster("manticore", (7, 1))
    apply_status(fight.world, manticore, "rooted", 99)
    fight.wait_until(lambda: "barbed" in fight.get_statuses())
    fight.wait_turns()
    assert "Barbs hurt you" not in fight.log_text
    fight.move_player(WEST)
    assert "Barbs hurt you" in fight.log_text


def test_a_vampire_heals_on_its_bite():
    fight = CombatFixture()
    knight = fight.spawn_hunting_monster("vampire_knight", (9, 5))
    fight.damage_to_percent(knight, 50)
    damaged_hp = fight.get_hp(knight)
    fight.wait_until(lambda: fight.get_hp(knight) > damaged_hp)


@pytest.mark.parametrize("kind", ["necromancer", "lich"])
def test_necromancers_raise_a_corpse_as_a_zombie(kind):
    fight = CombatFixture()
    fight.spawn_fixture("corpse", (12, 8), detail="fire_giant")
    fight.spawn_hunting_monster(kind, (13, 5))
    fight.wait_until(lambda: fight.find_monsters("fire_giant_zombie"))
    assert fight.get_fixtures_at((12, 8)) == []


def test_summoner_at_its_limit_does_not_summon():
    fight = CombatFixture()
    fight.spawn_hunting_monster("prison_necromancer", (12, 5))
    fight.wait_turns(35)
    assert len(fight.find_monsters("skeleton")) == fight.log_text.count("calls up") == 1


def test_a_swarm_splits_its_health():
    fight = CombatFixture()
    swarm = fight.spawn_hunting_monster("swarm_of_flies", (9, 5))
    initial_hp = fight.get_hp(swarm)
    while len(fight.find_monsters("swarm_of_flies")) == 1:
        fight.move_player(EAST)
    assert sum(fight.get_hp(half) for half in fight.find_monsters("swarm_of_flies")) < initial_hp


def test_guard_pulls_the_player_adjacent():
    fight, guard = run_until_windup("prison_guard", (12, 5))
    fight.wait_turns()
    assert (
        compute_distance(fight.world.get_position(guard), fight.world.get_position(PLAYER_ID)) == 1
    )


def test_leap_is_not_used_without_a_free_landing_cell():
    fight = CombatFixture()
    for position in get_neighbours((8, 5)):
        fight.spawn_monster("sheep", position)
    fight.spawn_hunting_monster("ripper_demon", (12, 5))
    fight.wait_turns(15)
    assert not fight.damage_taken
