"""Engine fuzzer: `python -m tests.tools.fuzz_engine [SEEDS [STEPS]]`.

Sends the same random commands, with random items, to two games. One runs uninterrupted; the other
is repeatedly serialized and restored, and must stay identical. World invariants and message
formatting are checked after every command.
"""

import re
import sys
from collections import Counter
from random import Random

from msgspec.structs import replace

from game.content.registry import get_content, get_item_class
from game.core.geometry import DIRECTIONS, add_points, get_direction
from game.ecs.components import Creature, Fixture, GroundItem, Health, Inventory
from game.ecs.events import Message
from game.ecs.world import PLAYER_ID
from game.engine.game import Game
from game.engine.snapshot import compute_state_hash, create_snapshot, restore_snapshot
from game.mapgen.core.floor_ids import list_floor_ids
from game.model import commands
from game.model.command_errors import (
    ItemRequiredError,
    OfferRequiredError,
    SpellRequiredError,
    TargetRequiredError,
)
from game.rules.abilities import get_castable_ids
from game.rules.builds import get_available_talents
from game.rules.occupancy import is_cell_free
from game.rules.player_knowledge import get_visible_monsters
from game.rules.stats import compute_stats, get_stats

ITEM_COMMANDS = (commands.Use, commands.Use, commands.Equip, commands.Throw, commands.Drop)
NO_ARGUMENT_COMMANDS = (
    commands.Wait,
    commands.Search,
    commands.PickUp,
    commands.Close,
    commands.Attack,
)
MALFORMED_TEXT_PATTERN = re.compile(
    r"  |\.\.$| [.,]|\b(the|an?) (the|an?) |\ba [aeio]|[_{}]| None|^[a-z]", re.M
)


def choose_random_command(game, rng):
    world, registry, roll = game.world, get_content(), rng.random()
    player_position, letters = (
        world.get_position(PLAYER_ID),
        list(world.get_component(PLAYER_ID, Inventory).items),
    )
    if talents := get_available_talents(world):
        return commands.ChooseTalent(rng.choice(talents))
    if roll < 0.01 and (subclass_ids := registry.role[world.run.role].subclasses):
        return commands.SetSubclass(rng.choice(subclass_ids))
    if 0.01 <= roll < 0.02:
        return commands.AddTalent(rng.choice(list(registry.talent)))
    if len(letters) < 12:
        return commands.Give(rng.choice(list(registry.item)))
    if roll < 0.5:
        enemies = get_visible_monsters(world)
        should_approach = enemies and rng.random() < 0.6
        return commands.Move(
            get_direction(player_position, world.get_position(enemies[0]))
            if should_approach
            else rng.choice(DIRECTIONS)
        )
    if roll < 0.62:
        return rng.choice(NO_ARGUMENT_COMMANDS)()
    if roll < 0.82:
        return rng.choice(ITEM_COMMANDS)(rng.choice(letters))
    if roll < 0.86:
        return commands.Cast(rng.choice(get_castable_ids(world)))
    if roll < 0.9:
        return commands.Give(rng.choice(list(registry.item)))
    if roll < 0.96:
        kind = rng.choice(("monster", "fixture"))
        return commands.SpawnEntity(kind, rng.choice(list(getattr(registry, kind))))
    if player_position in world.floor.exits:
        return commands.TakeStairs()
    candidate_positions = [*world.floor.exits, *sorted(world.objects_by_position)]
    candidate_positions = [
        position for position in candidate_positions if is_cell_free(world, position)
    ] or [player_position]
    return commands.TeleportTo(rng.choice(candidate_positions))


def fill_required_input(command, input_request, world, rng):
    """Return `command` with a random answer to `input_request`."""
    match input_request:
        case TargetRequiredError():
            enemies = [world.get_position(enemy) for enemy in get_visible_monsters(world)[:2]]
            random_position = add_points(
                world.get_position(PLAYER_ID), (rng.randint(-4, 4), rng.randint(-4, 4))
            )
            return replace(command, target=rng.choice([*enemies, random_position]))
        case ItemRequiredError():
            return replace(command, choice=rng.choice(input_request.letters))
        case SpellRequiredError(spell_ids=spell_ids, field_name=field_name):
            return replace(command, **{field_name: rng.choice(spell_ids)})
        case OfferRequiredError():
            return replace(command, offer=rng.randrange(len(input_request.options)))
    return replace(command, confirmed=True)


def count_vital_items(world):
    """Count the items that must never be destroyed and are not consumed on use."""
    items = [item for _, inventory in world.query(Inventory) for item in inventory.items.values()]
    items += [ground_item.item for _, ground_item in world.query(GroundItem)]
    items += [item for _, fixture in world.query(Fixture) for item in fixture.contents]
    counts = Counter()
    for item in items:
        counts[item.id] += item.count * (item.spec.vital and not get_item_class(item.id).consumed)
    return +counts


def normalize_stats(stats):
    """Return the attributes of `stats` without the zero entries that reading a stat inserts."""
    sums = {name: +Counter(getattr(stats, name)) for name in ("bonuses", "resistances")}
    return vars(stats) | sums


def assert_invariants(world):
    assert not world.event_queue
    assert world.creature_by_position == {
        world.get_position(entity): entity for entity, _ in world.query(Creature)
    }
    for entity, health in world.query(Health):
        assert health.hp > 0 or (entity == PLAYER_ID and world.run.outcome == "died")
    for entity, _ in world.query(Creature):
        assert normalize_stats(get_stats(world, entity)) == normalize_stats(
            compute_stats(world, entity)
        ), "get_stats returned a stale value"
    for entity, _ in world.query(GroundItem):
        terrain_spec = world.floor.get_terrain(world.get_position(entity))
        assert not terrain_spec.hazard, f"an item lies in {terrain_spec.name}"
    if world.run.outcome == "playing" and not world.run.god_mode:
        flying = "flying" in get_stats(world, PLAYER_ID).flags
        assert flying or not world.floor.get_terrain(world.get_position(PLAYER_ID)).hazard, (
            "the hero stands on nothing"
        )


def run_fuzz_game(seed, floor_id, steps, seen_messages=None):
    """Run up to `steps` random commands on `floor_id`, adding all messages to `seen_messages` if
    given.
    """
    rng = Random(f"{seed} {floor_id}")
    role = rng.choice(list(get_content().role))
    reference_game, restored_game = Game.start_run(seed, role), Game.start_run(seed, role)
    queued_commands = [commands.Goto(floor_id), commands.SetLevel(30), commands.Give("gold", 5000)]
    for _ in range(steps):
        world = reference_game.world
        if not queued_commands and world.get_component(PLAYER_ID, Health).hp < 60:
            queued_commands = [commands.HealFully()]
        command = (
            queued_commands.pop(0)
            if queued_commands
            else choose_random_command(reference_game, rng)
        )
        if rng.random() < 0.2:
            restored_game = restore_snapshot(
                create_snapshot(restored_game), dict(restored_game.stored_floors)
            )
        previous_snapshot, previous_floor_id, vital_counts = (
            create_snapshot(reference_game),
            world.floor.floor_id,
            count_vital_items(world),
        )
        result = reference_game.step(command)
        restored_game.step(command)
        context = f"seed {seed}, {floor_id}, turn {world.run.turn}, {command}"
        assert create_snapshot(restored_game) == create_snapshot(reference_game), (
            f"a restored game differs: {context}"
        )
        assert result.state_changed or create_snapshot(reference_game) == previous_snapshot, (
            f"a refusal changed things: {context}"
        )
        assert_invariants(world)
        messages = [event.text for event in result.events if isinstance(event, Message)]
        item_spent = command.offer is not None or any("in the lock" in line for line in messages)
        if world.floor.floor_id == previous_floor_id and not item_spent:
            assert not vital_counts - count_vital_items(world), f"a vital item is lost: {context}"
        messages += [result.input_request.prompt] if result.input_request else []
        messages += [result.rejection_message] * (not isinstance(command, commands.Cheat))
        assert not MALFORMED_TEXT_PATTERN.search("\n".join(messages)), f"{messages}: {context}"
        if seen_messages is not None:
            seen_messages.update(messages)
        if world.run.outcome != "playing":
            break
        if result.input_request:
            queued_commands.insert(
                0, fill_required_input(command, result.input_request, world, rng)
            )
    assert compute_state_hash(restored_game) == compute_state_hash(reference_game)


if __name__ == "__main__":
    seed_count, step_count = [*map(int, sys.argv[1:]), *(2, 300)[len(sys.argv) - 1 :]]
    for seed_number in range(seed_count):
        for fuzzed_floor_id in list_floor_ids():
            run_fuzz_game(str(seed_number), fuzzed_floor_id, step_count)
    print(f"{seed_count * len(list_floor_ids())} games of up to {step_count} commands held.")
