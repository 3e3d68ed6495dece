"""The ordered list of handlers for each event type."""

import atexit
from collections.abc import Callable
from typing import Any

import esper

from game.ecs import events
from game.ecs.world import World
from game.systems import conduct, hooks
from game.systems.boss_recovery import reset_boss_idle_score
from game.systems.branches import apply_floor_rule, open_exit_portal
from game.systems.builds import announce_subclass_choice
from game.systems.closest_call import record_closest_call
from game.systems.combat import (
    advance_monster_phase,
    log_shielded_damage,
    run_attack_hooks,
    run_damage_hooks,
)
from game.systems.death import (
    delete_creature,
    drop_inventory,
    drop_loot_and_corpse,
    record_kill,
    remove_boss_summons,
    run_death_hooks,
)
from game.systems.monster_ai import interrupt_windup, interrupt_windup_on_damage
from game.systems.movement import apply_terrain_on_move, collect_items_on_move, update_view_on_move
from game.systems.perception import alert_monsters_on_noise, alert_victim_on_attack
from game.systems.rewards import spawn_flag_fixtures
from game.systems.rooms import mark_cleared_monster_rooms
from game.systems.secret_doors import on_door_found, on_searched
from game.systems.status import on_status_ended
from game.systems.stranding import log_stranding_hint
from game.systems.terrain import on_item_broken, on_terrain_changed
from game.systems.traps import (
    trigger_contact_traps,
    trigger_traps_on_item_removed,
    trigger_traps_on_move,
)
from game.systems.triggers import fire_floor_triggers

EventHandler = Callable[[World, Any], None]

EVENT_HANDLERS: dict[type[events.Event], tuple[EventHandler, ...]] = {
    events.Moved: (
        interrupt_windup,
        apply_terrain_on_move,
        trigger_traps_on_move,
        update_view_on_move,
        collect_items_on_move,
    ),
    events.Attacked: (run_attack_hooks, hooks.run_attack_outcome_hooks, alert_victim_on_attack),
    events.Damaged: (
        record_closest_call,
        log_shielded_damage,
        alert_victim_on_attack,
        interrupt_windup_on_damage,
        reset_boss_idle_score,
        run_damage_hooks,
        advance_monster_phase,
    ),
    events.Died: (
        conduct.add_kill_piety,
        record_kill,
        run_death_hooks,
        drop_inventory,
        drop_loot_and_corpse,
        remove_boss_summons,
        mark_cleared_monster_rooms,
        delete_creature,
    ),
    events.Despawned: (drop_inventory, delete_creature),
    events.ItemRemoved: (trigger_traps_on_item_removed,),
    events.ItemBroken: (on_item_broken,),
    events.ItemLanded: (trigger_contact_traps,),
    events.Searched: (on_searched, hooks.run_search_hooks, log_stranding_hint),
    events.DoorFound: (on_door_found, hooks.run_secret_hooks, conduct.add_secret_piety),
    events.CellDisturbed: (trigger_contact_traps,),
    events.TrapFound: (hooks.run_secret_hooks, conduct.add_secret_piety),
    events.FixtureTriggered: (hooks.run_trap_hooks,),
    events.Waited: (
        log_stranding_hint,
        hooks.run_wait_hooks,
    ),
    events.RoomEntered: (hooks.run_room_hooks, conduct.add_room_piety),
    events.TerrainChanged: (on_terrain_changed,),
    events.StatusEnded: (on_status_ended,),
    events.Noise: (alert_monsters_on_noise,),
    events.FlagSet: (
        spawn_flag_fixtures,
        open_exit_portal,
        announce_subclass_choice,
        fire_floor_triggers,
    ),
    events.FloorEntered: (
        apply_floor_rule,
        open_exit_portal,
        fire_floor_triggers,
        hooks.run_floor_hooks,
        conduct.apply_floor_challenges,
        conduct.apply_wrath,
    ),
    events.ItemEquipped: (),
    events.ItemUnequipped: (),
    events.ItemUsed: (hooks.run_use_hooks, hooks.run_eat_hooks),
    events.SpellCast: (hooks.run_cast_hooks,),
    events.FoodEaten: (),
    events.Healed: (hooks.run_heal_hooks,),
    events.LevelChanged: (),
}


def _run_handlers(world: World, event: events.Event) -> None:
    for handler in EVENT_HANDLERS[type(event)]:
        handler(world, event)


@atexit.register
def _clear_event_registries() -> None:
    """Clear every world's handlers at exit.

    Otherwise their weak reference callbacks would look up their entries in the current world's
    registry.
    """
    for name in esper.list_worlds():
        esper.switch_world(name)
        esper.event_registry.clear()


def register_event_handlers(world: World) -> None:
    """Register one esper handler for each event type, because esper's handler order is
    undefined.
    """
    world.activate_world()
    for event_type in EVENT_HANDLERS:
        esper.set_handler(event_type.__name__, _run_handlers)
