"""Boss recovery: a boss heals when left alone, and is immune while it cannot reach the player."""

from game.ai.steering import can_reach_cell
from game.content.registry import cache_per_content, get_content, get_monster_spec
from game.content.schemas.base import Tag
from game.ecs.components import AI, Creature, Health, StatusEffects
from game.ecs.events import Damaged
from game.ecs.world import PLAYER_ID, World
from game.rules.damage import FULL_REGENERATION_TURNS, restore_hp
from game.rules.factions import get_faction
from game.rules.stats import get_max_hp, get_stats
from game.rules.status_effects import apply_status, remove_status
from game.systems.base import TurnProcessor

RECOVERY_IDLE_SCORE = 36  # the `AI.idle_score` at which a boss starts to heal
UNSEEN_IDLE_SCORE = 3  # added for a turn without sight of the player; 1 is added otherwise
WITHDRAWAL_TURNS = 2  # consecutive turns without a route to the player


class BossRecoveryProcessor(TurnProcessor):
    """Applies and removes the statuses tagged `boss_idle` and `boss_blocked`."""

    def process_turn(self, world: World) -> None:
        for boss in _list_hostile_bosses(world):
            ai_state = world.get_component(boss, AI)
            is_wounded = world.get_component(boss, Health).hp < get_max_hp(world, boss)
            is_blocked = (is_wounded or ai_state.blocked_turns) and not _can_reach_player(
                world, boss
            )
            ai_state.blocked_turns = ai_state.blocked_turns + 1 if is_blocked else 0
            idle_step = 1 if ai_state.sees_player else UNSEEN_IDLE_SCORE
            ai_state.idle_score = ai_state.idle_score + idle_step if is_wounded else 0
            is_withdrawn = ai_state.blocked_turns >= WITHDRAWAL_TURNS
            is_idle = ai_state.idle_score >= RECOVERY_IDLE_SCORE and not is_withdrawn
            _set_tagged_statuses(world, boss, "boss_blocked", is_withdrawn)
            _set_tagged_statuses(world, boss, "boss_idle", is_idle)


def reset_boss_idle_score(world: World, event: Damaged) -> None:
    """Reset `AI.idle_score` when the player's side damages a boss or one of its summons."""
    victim_state, source = world.try_component(event.entity, AI), event.source
    if victim_state and source and world.is_alive(source) and get_faction(world, source) == "ally":
        victim_state.idle_score = 0
        if victim_state.summoner and (owner := world.try_component(victim_state.summoner, AI)):
            owner.idle_score = 0


def heal_bosses_on_return(world: World, elapsed_turns: int) -> None:
    """Apply the recovery of the `elapsed_turns` that the player spent on other floors."""
    recovery_turns = elapsed_turns - RECOVERY_IDLE_SCORE // UNSEEN_IDLE_SCORE
    if recovery_turns <= 0:
        return
    specs = map(get_content().status.__getitem__, _get_status_ids("boss_idle"))
    rate_percent = sum(int(spec.bonus.get("regeneration", 0)) for spec in specs)
    for boss in _list_hostile_bosses(world):
        amount = get_max_hp(world, boss) * recovery_turns * rate_percent
        restore_hp(world, boss, amount // (100 * FULL_REGENERATION_TURNS))


def _list_hostile_bosses(world: World) -> list[int]:
    return [
        entity
        for entity, creature in world.query(Creature)
        if creature.boss
        and creature.faction == "hostile"
        and get_monster_spec(creature.kind).boss
        and world.is_alive(entity)
    ]


def _can_reach_player(world: World, boss: int) -> bool:
    """Return whether `boss` has a route into melee range. A pinned boss fights at range."""
    return "pinned" in get_monster_spec(world.get_component(boss, Creature).kind).flags or (
        can_reach_cell(
            world, world.get_position(boss), world.get_position(PLAYER_ID), get_stats(world, boss)
        )
    )


def _set_tagged_statuses(world: World, boss: int, tag: Tag, should_be_active: bool) -> None:
    for status_id in _get_status_ids(tag):
        if not should_be_active:
            remove_status(world, boss, status_id)
        elif status_id not in world.get_component(boss, StatusEffects).statuses:
            apply_status(world, boss, status_id, 0)


@cache_per_content
def _get_status_ids(tag: Tag) -> list[str]:
    return [spec.id for spec in get_content().status.values() if tag in spec.tags]
