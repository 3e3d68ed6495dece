"""Challenges: their rules, selection, score, saves and records."""

import json
from contextlib import closing

import pytest

from game.content.registry import get_content
from game.core.geometry import Rect
from game.ecs.components import AI, Player, StatusEffects
from game.ecs.world import PLAYER_ID
from game.engine.game import Game
from game.model import commands
from game.model.floor import Room
from game.model.terrain import UNKNOWN_TERRAIN
from game.rules.challenges import get_challenges
from game.rules.progression import compute_score
from game.rules.stats import get_max_mana
from game.storage.save_directory import SaveDirectory
from game.storage.save_summary import SaveSummary
from tests.support.action_harness import ADJACENT_POSITION, ActionHarness
from tests.support.console_harness import ConsoleHarness
from tests.support.map_fixture import EAST
from tests.support.ui_driver import UiDriver


def create_harness(*challenge_ids, **options):
    harness = ActionHarness(enemy=None, role="knight", **options)
    harness.execute_command(commands.StartChallenges(challenge_ids))
    return harness


def start_game(*challenge_ids):
    game = Game.start_run("challenge", "knight")
    assert game.step(commands.StartChallenges(challenge_ids)).ok
    return game


def test_no_armour_removes_the_kit_and_rejects_equipping():
    harness = create_harness("no_armour", bare=False)
    items, equipped = harness.inventory.items, harness.inventory.equipped
    assert [items[letter].spec.item_class for letter in equipped] == ["weapon"]
    result = harness.game.step(commands.Equip(harness.give_item("leather_armour")))
    assert "you cannot equip any armour" in result.rejection_message


@pytest.mark.parametrize(
    ("challenge_id", "item_id"),
    [("no_healing", "potion_of_healing"), ("no_upgrades", "scroll_of_upgrade")],
)
def test_a_forbidden_item_is_identified_and_kept(challenge_id, item_id):
    harness = create_harness(challenge_id)
    letter = harness.give_item(item_id)
    assert "you cannot use" in harness.game.step(commands.Use(letter)).rejection_message
    assert item_id in harness.world.run.identified
    assert (harness.inventory.items[letter].id, harness.get_hp()) == (item_id, 50)


def test_no_retreat_seals_the_main_dungeon_but_not_a_branch():
    game = start_game("no_retreat")
    game.step(commands.Goto("D:2"))
    assert "cannot go upstairs" in game.step(commands.TakeStairs()).rejection_message
    game.step(commands.Goto("Orc:1"))
    assert game.step(commands.TakeStairs()).ok


def test_darkness_and_champions_apply_to_every_floor():
    game, champion_ids = start_game("darkness", "champions"), []
    for floor_id in ("D:2", "D:3", "D:1"):
        game.step(commands.Goto(floor_id))
        assert not game.world.floor.lit.any()
        for _, (_, status_effects) in game.world.get_components(AI, StatusEffects):
            champion_ids += [key for key in status_effects.statuses if key.endswith("champion")]
    assert 2 <= len(champion_ids) <= 20


def test_darkness_leaves_no_memory_of_the_lit_arrival_view():
    game = start_game("darkness")
    game.step(commands.Goto("D:2"))
    floor = game.world.floor
    assert ((floor.memory != UNKNOWN_TERRAIN) == floor.visible).all()


def test_the_threat_row_lists_a_champion_separately():
    harness = create_harness("champions")
    harness.get_statuses(harness.spawn_dummy((11, 5), "rat"))["warded_champion"] = 0
    harness.spawn_dummy((12, 5), "rat")
    screen_text = UiDriver(harness.game).read_screen_text()
    assert "warded champion rat" in screen_text
    assert "x2" not in screen_text


def test_no_rest_heals_on_entering_a_room_and_not_on_waiting():
    harness = create_harness("no_rest")
    harness.wait_turns(20)
    assert harness.get_hp() == 50
    harness.world.floor.rooms.append(Room("plain", "standard", Rect(8, 3, 5, 5)))
    harness.move_player(EAST)
    assert harness.get_hp() == 58


def test_hunted_summons_after_180_turns():
    harness = create_harness("hunted")
    harness.player.food = 600
    harness.wait_turns(179)
    assert harness.get_monsters() == {}
    harness.wait_turns(2)
    assert list(harness.get_monsters().values()) == ["wraith"] * 2


def test_no_retreat_makes_a_step_beside_an_enemy_costly():
    harness = create_harness("no_retreat")
    harness.spawn_dummy((11, 5), "rat")
    harness.move_player(EAST)
    assert "vulnerable" not in harness.get_statuses(PLAYER_ID)
    harness.move_player(EAST)
    assert "vulnerable" in harness.get_statuses(PLAYER_ID)


def test_wildfire_burns_a_melee_killer():
    harness = create_harness("wildfire")
    enemy = harness.spawn_monster("rat", ADJACENT_POSITION, asleep=True)
    harness.set_hp(enemy, 1)
    harness.move_player(EAST)
    assert "burning" in harness.get_statuses(PLAYER_ID)


def test_grave_robber_raises_mummies_in_a_special_room():
    harness = create_harness("grave_robber")
    harness.world.floor.rooms.append(Room("laboratory", "special", Rect(8, 3, 5, 5)))
    harness.move_player(EAST)
    assert ["mummy" in kind for kind in harness.get_monsters().values()] == [True] * 4


def test_each_challenge_raises_the_score_and_they_add_up():
    specs, base_score = get_content().challenge, compute_score(create_harness().world)
    assert len(specs) == 10
    assert all(compute_score(create_harness(key).world) > base_score for key in specs)
    assert compute_score(create_harness("no_armour", "darkness").world) == base_score * 160 // 100


def test_challenges_cannot_be_added_after_the_first_turn():
    harness = create_harness()
    harness.wait_turns()
    assert not harness.game.step(commands.StartChallenges(("darkness",))).ok


def test_challenges_chosen_at_the_title_are_saved_and_replayed(tmp_path):
    directory = SaveDirectory(tmp_path)
    driver = UiDriver(directory=directory)
    assert "Challenges: 2, score +70%" in driver.read_unwrapped_text("nxabcb<esc>")
    driver.send_keys("a<enter>...S")
    (summary,) = directory.list_summaries()
    assert summary.challenges == ("no_armour", "champions")
    with closing(directory.open_session(summary.name)) as session:
        assert session.game.world.run.scored
        assert tuple(spec.id for spec in get_challenges(session.game.world)) == summary.challenges
    assert directory.load_replay(summary.name).verify_commands()


def test_records_count_wins_and_read_a_format_1_entry(tmp_path):
    won = SaveSummary("A", "knight", outcome="won", score=900, god="tyr", challenges=("darkness",))
    old_fields = SaveSummary("B", "knight", outcome="died", score=70)._asdict()
    for key in ("subclass", "god", "challenges"):
        del old_fields[key]
    (tmp_path / "morgue").mkdir()
    (tmp_path / "morgue" / "a.json").write_bytes(won._replace(subclass="lancer").to_json())
    (tmp_path / "morgue" / "b.json").write_text(json.dumps(old_fields))
    driver = UiDriver(directory=SaveDirectory(tmp_path))
    text = " ".join(map(driver.read_unwrapped_text, ("w", "<page_down>", "<page_down>")))
    assert "1 win in 2 runs" in text
    for row in ("Knight 1 2 900", "Lancer 1 1 900", "Tyr 1 1 900", "No god 0 1 70", "Darkness 1 1"):
        assert row in text


@pytest.mark.parametrize(
    ("challenge_id", "item_id"),
    [("no_healing", "seed_of_sungrass"), ("no_retreat", "seed_of_fadeleaf")],
)
def test_a_forbidden_seed_cannot_be_thrown(challenge_id, item_id):
    harness = create_harness(challenge_id)
    command = commands.Throw(harness.give_item(item_id), target=ADJACENT_POSITION)
    assert "you cannot throw" in harness.game.step(command).rejection_message


def test_no_retreat_forbids_an_item_whose_last_effect_is_invisibility():
    harness = create_harness("no_retreat")
    letter = harness.equip_item("orb_of_detection")
    assert "turns you invisible" in harness.game.step(commands.Use(letter)).rejection_message


def test_no_armour_removes_the_mana_of_the_starting_robe():
    game = Game.start_run("challenge", "priest")
    initial_mana = get_max_mana(game.world)
    game.step(commands.StartChallenges(("no_armour",)))
    assert game.world.get_component(PLAYER_ID, Player).mana == get_max_mana(game.world)
    assert get_max_mana(game.world) < initial_mana


@pytest.mark.parametrize(("food", "is_restored"), [(1000, True), (0, False)])
def test_resting_under_no_rest_restores_mana_unless_starving(food, is_restored):
    harness = ConsoleHarness(game=start_game("no_rest"))
    player = harness.world.get_component(PLAYER_ID, Player)
    player.mana, player.food = get_max_mana(harness.world) - 1, food
    harness.send_keys("ZZ")
    assert (player.mana == get_max_mana(harness.world)) == is_restored
