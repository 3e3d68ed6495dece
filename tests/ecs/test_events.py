"""The events that equipping, using items, eating, healing, casting and levelling emit."""

from game.content.registry import get_content
from game.ecs import events
from game.ecs.components import Health
from game.ecs.world import PLAYER_ID
from game.engine.event_handlers import EVENT_HANDLERS
from game.model import commands
from game.rules.progression import award_experience, get_required_experience
from tests.support.map_fixture import MapFixture


def filter_events(event_list, *event_types):
    return [event for event in event_list if isinstance(event, event_types)]


def test_replacing_and_dropping_a_weapon_emit_equipment_events():
    arena = MapFixture()
    dagger, mace = arena.give_item("dagger"), arena.give_item("mace")
    emitted = [
        (type(event), event.item.id)
        for command in (commands.Equip(dagger), commands.Equip(mace), commands.Drop(mace))
        for event in filter_events(
            arena.execute_command(command).events, events.ItemEquipped, events.ItemUnequipped
        )
    ]
    assert emitted == [
        (events.ItemEquipped, "dagger"),
        (events.ItemUnequipped, "dagger"),
        (events.ItemEquipped, "mace"),
        (events.ItemUnequipped, "mace"),
    ]


def test_eating_emits_item_used_then_food_eaten():
    arena = MapFixture()
    arena.player.food = 10
    result = arena.execute_command(commands.Use(arena.give_item("ration")))
    used, eaten = filter_events(result.events, events.ItemUsed, events.FoodEaten)
    assert (used.item.id, eaten.nutrition) == ("ration", arena.player.food + 1 - 10)


def test_healing_effect_emits_healed_and_regeneration_does_not():
    arena = MapFixture()
    arena.world.get_component(PLAYER_ID, Health).hp = 1
    for _ in range(30):
        assert not filter_events(arena.execute_command(commands.Wait()).events, events.Healed)
    previous_hp = arena.get_hp()
    result = arena.execute_command(commands.Use(arena.give_item("potion_of_healing")))
    assert 1 < previous_hp < arena.get_hp()
    assert filter_events(result.events, events.Healed) == [
        events.Healed(PLAYER_ID, arena.get_hp() - previous_hp)
    ]


def test_casting_emits_spell_cast_unless_rejected():
    arena = MapFixture(role="barbarian")
    command = commands.Cast(get_content().role["barbarian"].ability)
    (event,) = filter_events(arena.execute_command(command).events, events.SpellCast)
    assert event.spell_id == command.spell
    assert arena.game.step(command).events == []


def test_each_level_gained_emits_level_changed():
    world = MapFixture().world
    award_experience(world, get_required_experience(1) + get_required_experience(2))
    assert filter_events(world.command_events, events.LevelChanged) == [
        events.LevelChanged(PLAYER_ID, 1, 2),
        events.LevelChanged(PLAYER_ID, 2, 3),
    ]


def test_handler_table_lists_every_dispatched_event_type():
    output_only_types = {events.Message, events.VisualEffect, events.PowerReleased}
    assert set(EVENT_HANDLERS) == set(events.Event.__subclasses__()) - output_only_types
