"""The bot uses only the player's knowledge and the player's commands."""

from contextlib import contextmanager

import pytest
from msgspec.structs import replace

from game.bot.bot import Bot
from game.bot.runner import play_run
from game.bot.strategies import CAREFUL_TACTICS, Strategy
from game.content.registry import get_content
from game.ecs.components import Fixture, GroundItem, Health, Inventory
from game.ecs.world import PLAYER_ID
from game.engine.game import Game
from game.engine.snapshot import compute_state_hash
from game.model.commands import Cheat, Search
from game.model.terrain import UNKNOWN_TERRAIN, get_terrain_table
from game.rules.player_knowledge import is_creature_visible, is_item_identified

MAX_COMMANDS = 900


def create_indistinguishable_item(world, item):
    """Return a different item that the player cannot distinguish from `item`."""
    if not item.known:
        item = replace(item, level=item.level + 3, cursed=not item.cursed, brand="")
    if not is_item_identified(world, item.id):
        similar_ids = [
            other
            for other in world.run.appearances
            if get_content().item[other].item_class == item.spec.item_class
            and not is_item_identified(world, other)
        ]
        item = replace(item, id=similar_ids[similar_ids.index(item.id) - 1])
    return item


@contextmanager
def patch_hidden_state(world):
    """Modify all state hidden from the player, and restore it on exit."""
    floor, original_values = world.floor, []

    def patch_attribute(owner, name, value):
        original_values.append((owner, name, getattr(owner, name)))
        setattr(owner, name, value)

    table = get_terrain_table()
    unknown_mask = floor.memory == UNKNOWN_TERRAIN
    terrain = table.apparent_code[floor.terrain]
    terrain[unknown_mask] = table.code_by_id["wall"]
    patch_attribute(floor, "terrain", terrain)
    inventory = world.get_component(PLAYER_ID, Inventory)
    patch_attribute(
        inventory,
        "items",
        {
            letter: create_indistinguishable_item(world, item)
            for letter, item in inventory.items.items()
        },
    )
    patched_sightings = {
        position: tuple(
            replace(s, item=create_indistinguishable_item(world, s.item)) if s.item else s
            for s in sightings
        )
        for position, sightings in floor.remembered_entities.items()
    }
    patch_attribute(floor, "remembered_entities", patched_sightings)
    for _, ground_item in world.query(GroundItem):
        patch_attribute(ground_item, "item", create_indistinguishable_item(world, ground_item.item))
    for _, fixture in world.query(Fixture):
        patch_attribute(fixture, "contents", ())
        if fixture.hidden:
            patch_attribute(fixture, "id", "bones")
    visible_creatures = {
        position: entity
        for position, entity in world.creature_by_position.items()
        if is_creature_visible(world, entity)
    }
    for position, monster in world.creature_by_position.items():
        if position not in visible_creatures:
            patch_attribute(world.get_component(monster, Health), "hp", 999)
    patch_attribute(world, "creature_by_position", visible_creatures)
    try:
        yield
    finally:
        for owner, name, value in reversed(original_values):
            setattr(owner, name, value)


def record_commands(seed, role, tactics, mutate_hidden_state):
    game, sent_commands = Game.start_run(seed, role), []
    active_patches = []

    def apply_patch():
        if mutate_hidden_state:
            active_patches.append(patch_hidden_state(game.world))
            active_patches[-1].__enter__()

    def step(command):
        if active_patches:
            active_patches.pop().__exit__(None, None, None)
        sent_commands.append(command)
        result = game.step(command)
        apply_patch()
        return result

    apply_patch()
    bot = Bot(game.world, step, Strategy("prudent", tactics))
    while len(sent_commands) < MAX_COMMANDS and game.world.run.outcome == "playing":
        bot.take_turn()
    return sent_commands


@pytest.mark.parametrize(("seed", "role"), [("3", "knight"), ("5", "priest")])
def test_hidden_state_does_not_affect_commands(seed, role):
    baseline = record_commands(seed, role, CAREFUL_TACTICS, mutate_hidden_state=False)
    assert len(baseline) > 500
    assert record_commands(seed, role, CAREFUL_TACTICS, mutate_hidden_state=True) == baseline


def test_tactic_that_reads_hidden_state_is_detected():
    def read_hidden_state(observation, navigator):
        hidden = [fixture.id for _, fixture in observation.world.query(Fixture) if fixture.hidden]
        return Search() if any(id.endswith("trap") for id in hidden) else None

    baseline, mutated = (
        record_commands("3", "knight", (read_hidden_state, *CAREFUL_TACTICS), mutate)
        for mutate in (False, True)
    )
    assert baseline != mutated


def test_recorded_commands_reproduce_the_scored_run():
    commands = []
    result = play_run("2", "monk", "reckless", commands)
    game = Game.start_run("2", "monk")
    assert all(game.step(command).state_changed for command in commands)
    run = game.world.run
    assert (run.outcome, run.turn, run.scored) == (result.outcome, result.turns, True)
    assert not any(isinstance(command, Cheat) for command in commands)


def test_bot_decisions_do_not_mutate_game_state():
    game, reference_game = Game.start_run("4", "valkyrie"), Game.start_run("4", "valkyrie")

    def step(command):
        reference_game.step(command)
        return game.step(command)

    bot = Bot(game.world, step, Strategy("prudent", CAREFUL_TACTICS))
    for _ in range(400):
        bot.take_turn()
    assert compute_state_hash(game) == compute_state_hash(reference_game)
