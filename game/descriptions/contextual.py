"""Descriptions limited to player knowledge, with comparisons to the current equipment."""

from game.actions.use import get_spell_power
from game.content.registry import get_content, get_item_class, get_monster_spec
from game.core.grammar import add_indefinite_article, format_count, format_range, join_with_and
from game.descriptions.formatting import add_label, format_duration, format_paragraph
from game.descriptions.modifiers import describe_named_modifiers
from game.descriptions.monsters import describe_action_speed, describe_monster_abilities
from game.descriptions.reference import (
    build_fixture_entry,
    build_item_entry,
    build_spell_entry,
    filter_non_empty,
)
from game.ecs.components import AI, Creature, Health, Inventory, Player, StatusEffects
from game.ecs.world import PLAYER_ID, World
from game.model.items import Item
from game.rules.abilities import get_mana_cost
from game.rules.combat import (
    StrikePreview,
    compute_attack_damage_range,
    compute_hit_chance,
    compute_max_melee_damage,
    compute_max_on_hit_damage,
    is_defender_unaware,
    preview_strike,
)
from game.rules.damage import is_damage_immune
from game.rules.damage_formulas import BOSS_PERCENT_DAMAGE_DIVISOR
from game.rules.item_stats import SLOT_CAPACITIES, get_item_slot, get_required_strength
from game.rules.naming import format_item_name
from game.rules.player_knowledge import get_disguise, is_item_identified
from game.rules.progression import get_equipped_letters
from game.rules.stat_changes import format_stat_changes
from game.rules.stats import Stats, compute_player_stats, get_max_hp, get_player_traits, get_stats
from game.rules.status_effects import BOSS_STATUS_DURATION_DIVISOR, is_invulnerable

AI_STATE_DESCRIPTIONS = {
    "asleep": "it is asleep",
    "wandering": "it is wandering",
    "hunting": "it is hunting",
    "lurking": "it is lying in wait",
    "guarding": "it is on guard",
}
BOSS_RULES_TEXT = (
    f"as a boss, it suffers ailments for 1/{BOSS_STATUS_DURATION_DIVISOR} of the time "
    f"and 1/{BOSS_PERCENT_DAMAGE_DIVISOR} of any harm that is a share of its health, "
    "and cannot be won over or pushed off an edge; it heals quickly when left alone, "
    "and cannot be harmed from ground that it cannot reach"
)


def describe_item(world: World, item: Item) -> list[str]:
    """Return paragraphs on the known properties of `item` and its effect on the player's stats."""
    item_class = get_item_class(item.id)
    if not is_item_identified(world, item.id):
        identify_action = "wearing" if item_class.slot else "using"
        curse_warning = "it may be cursed" if item_class.slot and not item.known else ""
        brands = [get_content().brand[item.brand]] if item.known and item.brand else []
        return [
            format_paragraph(
                f"you do not know this {item_class.name}",
                f"{identify_action} it would tell",
                curse_warning,
            ),
            *(describe_named_modifiers(brand, item.level) for brand in brands),
        ]
    apparent_item = item if item.known else Item(item.id, item.count)
    power = int(get_stats(world, PLAYER_ID).bonuses["power"])
    entry = build_item_entry(apparent_item, world.floor.depth, power)
    unidentified_note = (
        "until you wear or identify it, you cannot tell its upgrades, brand or curse"
    )
    return filter_non_empty(
        *entry[:2],
        _describe_equipment_change(world, apparent_item),
        *entry[2:],
        format_paragraph(unidentified_note * (not item.known)),
    )


def describe_fixture(world: World, fixture: str) -> list[str]:
    return build_fixture_entry(fixture, world.floor.depth)


def describe_spell(world: World, spell: str) -> list[str]:
    spec = get_content().spell[spell]
    power = get_spell_power(world, spec)
    return build_spell_entry(spell, power, mana_cost=get_mana_cost(world, spec))


def describe_monster(world: World, entity: int) -> list[str]:
    """Return paragraphs on the state, combat odds and abilities of `entity`, or on its disguise."""
    if disguise_id := get_disguise(world, entity):
        return describe_fixture(world, disguise_id)
    creature, stats = world.get_component(entity, Creature), get_stats(world, entity)
    status_names = [
        get_content().status[status_id].name
        for status_id in world.get_component(entity, StatusEffects).statuses
    ]
    inventory = world.get_component(entity, Inventory)
    weapon_names = [
        add_indefinite_article(inventory.items[letter].spec.name) for letter in inventory.equipped
    ]
    return filter_non_empty(
        get_monster_spec(creature.kind).text,
        format_paragraph(
            f"level {creature.level}, "
            f"{world.get_component(entity, Health).hp} of {get_max_hp(world, entity)} health",
            _describe_ai_state(world, entity),
            add_label("now", join_with_and(status_names)),
            add_label("wields", join_with_and(weapon_names)),
        ),
        _describe_combat_forecast(world, entity) if creature.faction != "ally" else "",
        format_paragraph(
            f"an attack takes it {format_duration(stats.attack_ticks)}"
            if "pinned" in stats.flags
            else describe_action_speed(stats.move_ticks, stats.attack_ticks),
            _describe_relative_speed(world, stats),
        ),
        *describe_monster_abilities(creature.kind, creature.level),
        format_paragraph(BOSS_RULES_TEXT * ("boss" in stats.tags)),
    )


def _describe_ai_state(world: World, monster: int) -> str:
    side, ai_state = (
        world.get_component(monster, Creature).faction,
        world.get_component(monster, AI),
    )
    if side != "hostile":
        return "it is on your side" if side == "ally" else "it is peaceful"
    if ai_state.windup:
        return f"it is winding up its {ai_state.windup.ability.replace('_', ' ')}"
    is_unaware = is_defender_unaware(world, PLAYER_ID, monster)
    return AI_STATE_DESCRIPTIONS[ai_state.state] + (
        ", and you would catch it unawares" if is_unaware else ""
    )


def format_strike_damage(
    world: World, monster: int, preview: StrikePreview, missile: Item | None = None
) -> str:
    """Return the damage of the player's hit on `monster`, such as "1-5, plus up to 3"."""
    on_hit_damage = compute_max_on_hit_damage(world, PLAYER_ID, monster, missile)
    on_hit_text = f", plus up to {on_hit_damage}" if on_hit_damage else ""
    return format_range(preview.damage_range) + on_hit_text


def _describe_combat_forecast(world: World, monster: int) -> str:
    player_stats, monster_stats = get_stats(world, PLAYER_ID), get_stats(world, monster)
    max_damage, player_hp = (
        compute_max_melee_damage(world, monster, PLAYER_ID),
        world.get_component(PLAYER_ID, Health).hp,
    )
    preview = preview_strike(world, PLAYER_ID, monster)
    strike_count_text = (
        f" with each of {monster_stats.strike_count} blows"
        if monster_stats.strike_count > 1
        else ""
    )
    element_text = f" ({monster_stats.element}, which armour does not stop)" * (
        monster_stats.element != "physical"
    )
    return format_paragraph(
        "it is safe from harm while at peace, and an attack would anger it"
        if is_invulnerable(world, monster) and "invulnerable" not in monster_stats.flags
        else "you cannot harm it now"
        if is_damage_immune(world, monster)
        else f"you hit it {preview.hit_chance:.0%} of the time, "
        f"for {format_strike_damage(world, monster, preview)}",
        f"it hits you {compute_hit_chance(world, monster, PLAYER_ID):.0%} "
        f"of the time{strike_count_text}, "
        f"for at most {max_damage} of your {player_hp} health{element_text}"
        if "harmless" not in monster_stats.flags
        else "",
        "it may attack twice while you strike once"
        if max_damage and player_stats.attack_ticks > monster_stats.attack_ticks
        else "",
        f"it could kill you in {format_count(-(-player_hp // max_damage), 'melee attack')}"
        if max_damage
        else "",
    )


def _describe_relative_speed(world: World, monster_stats: Stats) -> str:
    tick_difference = monster_stats.move_ticks - get_stats(world, PLAYER_ID).move_ticks
    if "pinned" in monster_stats.flags or not tick_difference:
        return ""
    return "you can outwalk it" if tick_difference > 0 else "it is faster than you"


def _describe_equipment_change(world: World, item: Item) -> str:
    """Describe how equipping or throwing `item` compares with the player's current stats."""
    current_stats, inventory, slot = (
        get_stats(world, PLAYER_ID),
        world.get_component(PLAYER_ID, Inventory),
        get_item_slot(item),
    )
    strength_deficit = get_required_strength(item) - current_stats.strength
    strength_warning = (
        f"you lack {strength_deficit} strength for it, which makes you clumsy"
        if strength_deficit > 0
        else ""
    )
    if get_item_class(item.id).missile:
        return format_paragraph(
            "you would throw it for "
            f"{format_range(compute_attack_damage_range(current_stats, item))}",
            strength_warning,
        )
    if slot is None or any(inventory.items[letter] is item for letter in inventory.equipped):
        return format_paragraph(strength_warning)
    equipped_letters = get_equipped_letters(inventory, slot)
    replaced_letters = (
        equipped_letters[:1] if len(equipped_letters) >= SLOT_CAPACITIES[slot] else []
    )
    player, creature = (
        world.get_component(PLAYER_ID, Player),
        world.get_component(PLAYER_ID, Creature),
    )
    equipped_stats = compute_player_stats(
        creature.kind,
        creature.level,
        player.strength,
        get_player_traits(world),
        tuple(world.get_component(PLAYER_ID, StatusEffects).statuses),
        (
            *(
                inventory.items[letter]
                for letter in inventory.equipped
                if letter not in replaced_letters
            ),
            item,
        ),
    )
    changes = format_stat_changes(current_stats, equipped_stats)
    label = (
        f"your totals in place of {format_item_name(world, inventory.items[replaced_letters[0]])}"
        if replaced_letters
        else "worn"
    )
    return format_paragraph(add_label(label, changes), strength_warning)
