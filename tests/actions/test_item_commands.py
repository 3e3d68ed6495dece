"""Every item with every item command and target type."""

from collections import Counter
from itertools import product

import pytest
from msgspec.structs import replace

from game.content.registry import get_content, get_item_class
from game.core.rng import create_rng
from game.ecs.components import GroundItem
from game.engine.snapshot import compute_state_hash, create_snapshot, restore_snapshot
from game.model import commands
from game.model.command_errors import ItemRequiredError, SpellRequiredError
from game.model.items import Item
from tests.support.action_harness import ActionHarness
from tests.support.dummy_content import dummy_content  # noqa: F401

MIXED_TERRAIN_MAP = """
    #########
    #,,.....#
    #,..@..:#
    #~~....:#
    #########
"""
TARGETS = {"self": (4, 2), "monster": (2, 2), "wall": (4, 0), "chasm": (7, 2), "nothing": (5, 3)}


def count_all_items(harness):
    """Return the counts by id of items in the inventory, on the ground or falling to a
    lower floor.
    """
    world = harness.world
    ground_items = [ground_item.item for _, ground_item in world.query(GroundItem)]
    fallen_items = [item for items in world.run.fallen_items.values() for item in items]
    counts = Counter()
    for item in (*harness.inventory.items.values(), *ground_items, *fallen_items):
        counts[item.id] += item.count
    return counts


def iter_command_targets(item):
    spec = get_content().item[item]
    needs_target = spec.use and spec.use.aim != "self"
    yield from product([commands.Throw], TARGETS.values())
    yield from product([commands.Use], TARGETS.values() if needs_target else [None])
    yield from product([commands.Equip, commands.Drop], [None])


@pytest.mark.parametrize("item", get_content().item)
def test_item_commands_conserve_items_and_snapshot_round_trips(item):
    spec, item_class, rng = (
        get_content().item[item],
        get_item_class(item),
        create_rng("every item", item),
    )
    for command_type, target in iter_command_targets(item):
        harness = ActionHarness(
            MIXED_TERRAIN_MAP,
            enemy_position=(2, 2),
            depth=rng.randint(1, 26),
            seed=str(rng.random()),
        )
        harness.world.run.identified += [item]
        harness.give_item("small_shield", known=False)  # a valid target for `alter` effects
        letter = (
            harness.equip_item(item)
            if item_class.slot and command_type is commands.Use
            else harness.give_item(item)
        )
        initial_count, initial_hash = (
            count_all_items(harness)[item],
            compute_state_hash(harness.game),
        )
        command = command_type(letter, target=target, confirmed=True)
        result = harness.game.step(command)
        if isinstance(result.input_request, ItemRequiredError):
            result = harness.game.step(replace(command, choice=result.input_request.letters[0]))
        if isinstance(result.input_request, SpellRequiredError):
            result = harness.game.step(replace(command, learn=result.input_request.spell_ids[0]))
        if not result.ok:
            assert result.rejection_message
            assert compute_state_hash(harness.game) == initial_hash
            continue
        is_consumed = command_type is commands.Use and item_class.consumed
        is_destroyed = command_type is commands.Throw and spec.lands is not None
        assert count_all_items(harness)[item] == initial_count - (is_consumed or is_destroyed), (
            command_type,
            target,
        )
        assert not (spec.vital and harness.world.run.fallen_items)

        restored_game = restore_snapshot(
            create_snapshot(harness.game), dict(harness.game.stored_floors)
        )
        for game in (harness.game, restored_game):
            game.step(commands.Wait())
        assert compute_state_hash(restored_game) == compute_state_hash(harness.game), (
            command_type,
            target,
        )


def test_progression_items_are_vital_and_never_random_loot():
    for item in ("scroll_of_upgrade", "potion_of_strength"):
        assert (Item(item).spec.weight, Item(item).spec.vital) == (0, True)


@pytest.mark.parametrize("item_class", ["potion", "scroll", "ring"])
def test_unidentified_item_appearances_are_unique(item_class):
    appearances = ActionHarness().world.run.appearances
    item_ids = [spec.id for spec in get_content().item.values() if spec.item_class == item_class]
    assert len({appearances[item_id] for item_id in item_ids}) == len(item_ids)
