"""Hooks, `when` conditions, named resources and granted abilities."""

import tomllib

import pytest

from game.content.loader import RawTable
from game.content.registry import build_content, get_content, load_tables, set_content
from game.content.validation import validate_tables
from game.descriptions.builds import describe_talent
from game.ecs.components import AI
from game.engine.snapshot import create_snapshot, restore_snapshot
from game.model import commands
from game.rules.abilities import get_cooldown_turns
from game.rules.resources import get_resource, set_resource
from tests.support.action_harness import ADJACENT_POSITION, ActionHarness
from tests.support.ui_driver import UiDriver

BASE_TOML = """
[resource.zest]
maximum = 5
drift = -1
every = 1000
statuses = { blessed = 4 }

[spell.jab]
cost = { zest = 2 }
power = { effects = [{ do = "heal", amount = 7 }] }

[monster.dummy]
glyph = "d"
colour = "grey"
level = 1
hp = 100
accuracy = 0
evasion = 0
damage = [0, 0]
tags = ["undead"]

[talent.sample]
resources = ["zest"]
"""
GAIN = 'do = "resource", resource = "zest", amount = 1'


def parse_tables(talent_toml):
    return load_tables() + [
        RawTable("test", family, key, table)
        for family, entries in tomllib.loads(BASE_TOML + talent_toml).items()
        for key, table in entries.items()
    ]


@pytest.fixture
def create_harness():
    """Yield a function that returns a harness whose player has a talent with `talent_toml`."""
    original_content = get_content()

    def create_with_talent(talent_toml):
        set_content(build_content(parse_tables(talent_toml)))
        harness = ActionHarness(role="knight", enemy_position=ADJACENT_POSITION)
        harness.player.talents.append("sample")
        return harness

    yield create_with_talent
    set_content(original_content)


def attack_unaware_enemy(harness):
    harness.world.get_component(harness.enemy, AI).sees_player = False
    harness.execute_command(commands.Attack(target=ADJACENT_POSITION))


def find_trap(harness):
    harness.spawn_fixture("bear_trap", (7, 5), hidden=True)
    harness.execute_command(commands.Search())


def trigger_trap(harness):
    harness.spawn_fixture("bear_trap", (7, 5))
    harness.move_player((-1, 0))


def dodge_attack(harness):
    harness.spawn_monster("dummy", (7, 5))
    for _ in range(8):
        if not get_resource(harness.world, "zest"):
            harness.wait_turns()


ACTIONS_BY_HOOK = {
    "on_wait": lambda harness: harness.wait_turns(),
    "on_search": lambda harness: harness.execute_command(commands.Search()),
    "on_cast": lambda harness: harness.cast_spell("bless"),
    "on_ability": lambda harness: harness.execute_command(commands.Cast("stand_fast")),
    "on_use": lambda harness: harness.use_item("potion_of_haste"),
    "on_eat": lambda harness: harness.use_item("ration"),
    "on_heal": lambda harness: harness.cast_spell("mend_wounds"),
    "on_floor": lambda harness: harness.execute_command(commands.Goto("D:9")),
    "on_surprise": attack_unaware_enemy,
    "on_secret": find_trap,
    "on_trap": trigger_trap,
    "on_dodge": dodge_attack,
}


@pytest.mark.parametrize("hook_name", ACTIONS_BY_HOOK)
def test_hook_runs_once_for_its_action(create_harness, hook_name):
    harness = create_harness(f"{hook_name} = [{{ {GAIN} }}]")
    harness.move_player((0, 1), (0, -1))
    assert get_resource(harness.world, "zest") == 0
    ACTIONS_BY_HOOK[hook_name](harness)
    assert get_resource(harness.world, "zest") == 1
    assert "gives 1 zest" in " ".join(describe_talent("sample"))


@pytest.mark.parametrize(
    ("condition", "expected_amount"),
    [
        ('event = ["undead"]', 1),
        ('event = ["demon"]', 0),
        ('event_not = ["rewarding"]', 0),
        ('user = ["on:floor"]', 1),
        ('user = ["beside:water"]', 0),
        ('user_not = ["hero"]', 0),
        ("health_below = 60", 1),
        ("health_below = 40", 0),
        ("foes_beside = 1", 0),
        ("at_least = { zest = 1 }", 0),
        ("below = { zest = 1 }", 1),
    ],
)
def test_condition_filters_a_kill_hook(create_harness, condition, expected_amount):
    harness = create_harness(f"on_kill = [{{ {GAIN}, when = {{ {condition} }} }}]")
    harness.set_hp(harness.enemy, 1)
    attack_unaware_enemy(harness)
    assert get_resource(harness.world, "zest") == expected_amount


def test_group_tests_its_condition_once(create_harness):
    harness = create_harness(
        'on_wait = [{ do = "group", when = { below = { zest = 1 } }, '
        f"effects = [{{ {GAIN} }}, {{ {GAIN} }}] }}]"
    )
    harness.wait_turns(3)
    assert get_resource(harness.world, "zest") == 2


def test_resource_is_clamped_displayed_and_saved(create_harness):
    harness = create_harness(f"on_wait = [{{ {GAIN} }}]")
    harness.wait_turns(7)
    assert "blessed" in harness.get_statuses()
    assert "Zest 5/5" in UiDriver(harness.game).read_screen_text()
    assert get_resource(restore_snapshot(create_snapshot(harness.game), {}).world, "zest") == 5


@pytest.mark.parametrize(
    ("talent_toml", "keys"),
    [('grants = ["jab"]', "zA"), ('replaces = { stand_fast = "jab" }', "a")],
)
def test_granted_ability_spends_its_resource(create_harness, talent_toml, keys):
    harness = create_harness(talent_toml)
    assert harness.assert_rejected(commands.Cast("jab")) == "Jab takes 2 zest; you have 0."
    set_resource(harness.world, "zest", 5)
    UiDriver(harness.game).send_keys(keys)
    assert (get_resource(harness.world, "zest"), harness.get_hp()) == (3, 57)
    assert "blessed" not in harness.get_statuses()


def test_refresh_shortens_the_cooldown(create_harness):
    harness = create_harness('on_wait = [{ do = "refresh", turns = 10 }]')
    harness.execute_command(commands.Cast("stand_fast"))
    initial_turns = get_cooldown_turns(harness.world, "stand_fast")
    harness.wait_turns()
    assert get_cooldown_turns(harness.world, "stand_fast") == initial_turns - 11


def test_unknown_event_tag_is_reported():
    tables = parse_tables(f'on_kill = [{{ {GAIN}, when = {{ event = ["undaed"] }} }}]')
    (error,) = validate_tables(tables)
    assert "undaed" in str(error)
