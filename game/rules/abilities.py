"""The spells and abilities that the player can cast, and their costs."""

from game.content.registry import get_content
from game.content.schemas.creatures import SpellSpec
from game.core.grammar import format_count, to_sentence_case
from game.ecs.components import Creature, Player, StatusEffects
from game.ecs.run_state import TICKS_PER_TURN
from game.ecs.world import PLAYER_ID, World
from game.rules.conditions import is_effect_condition_met
from game.rules.resources import add_resource, get_resource
from game.rules.stats import get_stats

LEVELS_PER_SPELL_SLOT = 6


def _resolve_replacements(world: World, spell_id: str) -> str:
    """Return `spell_id` after applying the `replaces` table of each modifier, in order."""
    for original_id, replacement_id in get_stats(world, PLAYER_ID).spell_replacements:
        if spell_id == original_id:
            spell_id = replacement_id
    return spell_id


def get_ability_id(world: World) -> str:
    """Return the id of the player's signature ability."""
    return _resolve_replacements(world, get_content().role[world.run.role].ability)


def get_spell_ids(world: World) -> list[str]:
    """Return the learned spells, then the granted ones. Excludes the signature ability."""
    spell_ids = (
        *world.get_component(PLAYER_ID, Player).spells,
        *get_stats(world, PLAYER_ID).granted_spell_ids,
    )
    return list(dict.fromkeys(_resolve_replacements(world, spell_id) for spell_id in spell_ids))


def get_castable_ids(world: World) -> list[str]:
    """Return the signature ability, followed by `get_spell_ids`."""
    return [get_ability_id(world), *get_spell_ids(world)]


def get_cooldown_turns(world: World, spell_id: str) -> int:
    """Return the turns, rounded up, until `spell_id` can be cast again."""
    ready_tick = world.get_component(PLAYER_ID, StatusEffects).cooldowns.get(spell_id, 0)
    return max(0, -((world.run.clock - ready_tick) // TICKS_PER_TURN))


def get_mana_cost(world: World, spell: SpellSpec) -> int:
    """Return the mana that the player pays for `spell`, including any penalty for armour."""
    penalty = int(get_stats(world, PLAYER_ID).bonuses["mana_cost"])
    return spell.mana and max(1, spell.mana + penalty)


def get_spell_slot_count(world: World) -> int:
    """Return the number of spells that the player can hold from books."""
    level = world.get_component(PLAYER_ID, Creature).level
    return max(0, _get_base_slot_count(world) + level // LEVELS_PER_SPELL_SLOT)


def get_next_slot_level(world: World) -> int:
    """Return the level at which `get_spell_slot_count` next increases."""
    return (get_spell_slot_count(world) + 1 - _get_base_slot_count(world)) * LEVELS_PER_SPELL_SLOT


def _get_base_slot_count(world: World) -> int:
    return 1 + int(get_stats(world, PLAYER_ID).bonuses["spell_slots"])


def get_cast_rejection(world: World, spell: SpellSpec) -> str:
    """Return why the player cannot pay for `spell` now, or "" if it can be cast."""
    name, mana = to_sentence_case(spell.name), world.get_component(PLAYER_ID, Player).mana
    if turns := get_cooldown_turns(world, spell.id):
        return f"{name} will be ready in {format_count(turns, 'turn')}."
    if (mana_cost := get_mana_cost(world, spell)) > mana:
        return f"{name} takes {mana_cost} mana; you have {mana}."
    for resource_id, cost in spell.cost.items():
        if cost > (amount := get_resource(world, resource_id)):
            resource_name = get_content().resource[resource_id].get_noun(cost)
            return f"{name} takes {cost} {resource_name}; you have {amount}."
    if spell.needs and not is_effect_condition_met(world, spell.needs, PLAYER_ID):
        return spell.refusal
    return ""


def pay_spell_cost(world: World, spell: SpellSpec) -> None:
    """Deduct the mana and resources for `spell`, and start its cooldown."""
    world.get_component(PLAYER_ID, Player).mana -= get_mana_cost(world, spell)
    for resource_id, cost in spell.cost.items():
        add_resource(world, resource_id, -cost)
    if spell.cooldown:
        ready_tick = world.run.clock + spell.cooldown * TICKS_PER_TURN
        world.get_component(PLAYER_ID, StatusEffects).cooldowns[spell.id] = ready_tick
