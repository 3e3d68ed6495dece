"""A random command generator, and helpers for save tests."""

from random import Random

from msgspec.structs import replace

from game.core.geometry import DIRECTIONS, add_points
from game.ecs.components import Inventory, Player
from game.ecs.world import PLAYER_ID
from game.engine.snapshot import compute_state_hash
from game.model import commands

ITEM_COMMANDS = (commands.Use, commands.Equip, commands.Throw, commands.Drop)
SIMPLE_COMMANDS = (commands.Wait, commands.Search, commands.PickUp, commands.Close, commands.Attack)


def choose_random_command(game, rng):
    """Return a random command, often invalid or with prompt answers filled in."""
    world, roll = game.world, rng.random()
    letters = list(world.get_component(PLAYER_ID, Inventory).items) or ["a"]
    if roll < 0.7:
        return commands.Move(rng.choice(DIRECTIONS))
    if roll < 0.85:
        command = rng.choice(SIMPLE_COMMANDS)()
    elif roll < 0.97:
        command = rng.choice(ITEM_COMMANDS)(rng.choice(letters))
    else:
        command = commands.Cast(
            rng.choice(world.get_component(PLAYER_ID, Player).spells or ["none"])
        )
    target = add_points(world.get_position(PLAYER_ID), (rng.randint(-2, 2), rng.randint(-2, 2)))
    answered = replace(command, target=target, choice=rng.choice(letters), confirmed=True)
    return rng.choice([command, answered, answered])


def play_random_commands(session, count, seed=0):
    rng = Random(seed)
    for _ in range(count):
        session.execute_action(choose_random_command(session.game, rng))


def wait_turns(session, turns=1):
    for _ in range(turns):
        assert session.execute_action(commands.Wait()).ok


def start_session(directory, name="Ada", seed="1"):
    """Create an unscored run in god mode."""
    return directory.create_session(name, "archeologist", seed, False, [commands.ToggleGod()])


def close_without_snapshot(session):
    """Close the database with no final snapshot, as after a kill."""
    session._save_file.database.close()


def play_until_death(session):
    session.execute_action(commands.SpawnEntity("monster", "rat", 8))
    while session.game.world.run.outcome == "playing":
        wait_turns(session)


def get_session_hash(session):
    return compute_state_hash(session.game)
