"""Creature statistics derived from type, level, equipment, talents and statuses."""

from collections import defaultdict

from msgspec.structs import astuple

from game.content.registry import cache_per_content, get_content, get_monster_spec
from game.content.schemas.base import ContentTag, Element, Tag
from game.content.schemas.effects import Effects
from game.content.schemas.modifiers import HOOK_NAMES, FlagSet, HookName, Modifiers, Stat
from game.core.literal_containers import LiteralSet
from game.core.portable_math import compute_power
from game.core.rng import Range
from game.ecs.components import (
    Challenges,
    Component,
    Creature,
    Health,
    Inventory,
    Player,
    StatusEffects,
    Worship,
)
from game.ecs.run_state import TICKS_PER_TURN
from game.ecs.world import PLAYER_ID, World
from game.model.items import Item
from game.rules.item_stats import (
    DEFICIT_DELAY_FACTOR,
    DEFICIT_ROLL_DIVISOR,
    compute_item_armour_range,
    compute_item_damage_range,
    compute_strength_deficit,
    get_gear_items,
    get_item_modifiers,
    get_item_slot,
)

HookEntries = list[tuple[Effects, int, Modifiers]]  # (effects, power, source)
Trait = tuple[str, str]  # (family, id) of a lasting source of the player's modifiers
UNARMED_DAMAGE = (1, 4)
# Every component type that `compute_stats` reads.
_STATS_INPUT_TYPES: tuple[type[Component], ...] = (
    Creature,
    StatusEffects,
    Inventory,
    Player,
    Worship,
    Challenges,
)


def compute_bonuses(modifiers: Modifiers, power: int) -> dict[Stat, float]:
    """Return the stat bonuses of `modifiers` at `power`. A negative `power` makes each a
    penalty.
    """
    if power < 0:
        return {stat: -abs(amount) for stat, amount in modifiers.bonus.items()}
    stat_names = modifiers.bonus | modifiers.per_level
    return {
        stat: modifiers.bonus.get(stat, 0) + modifiers.per_level.get(stat, 0) * power
        for stat in stat_names
    }


class Stats:
    """A creature's derived statistics. Identical creatures share an instance, so do not
    mutate it.
    """

    strength = 0
    accuracy = 0.0
    evasion = 0.0
    damage: Range = UNARMED_DAMAGE
    armour: Range = (0, 0)
    element: Element = "physical"
    attack_verb = "punch"
    move_ticks = TICKS_PER_TURN
    attack_ticks = TICKS_PER_TURN

    def __init__(
        self, modifier_sources: list[tuple[Modifiers, int]], tags: tuple[str, ...]
    ) -> None:
        self.bonuses: dict[Stat, float] = defaultdict(float)
        self.resistances: dict[Element, int] = defaultdict(int)
        self.hooks: dict[HookName, HookEntries] = {
            hook_name: [
                (effects, power, modifiers)
                for modifiers, power in modifier_sources
                if (effects := getattr(modifiers, hook_name))
            ]
            for hook_name in HOOK_NAMES
        }
        self.flags: FlagSet = frozenset(
            flag for modifiers, _ in modifier_sources for flag in modifiers.flags
        )
        self.status_immunities = frozenset(
            status_id for modifiers, _ in modifier_sources for status_id in modifiers.immune
        )
        sources = [modifiers for modifiers, _ in modifier_sources]
        self.granted_spell_ids = [spell_id for source in sources for spell_id in source.grants]
        self.spell_replacements = [pair for source in sources for pair in source.replaces.items()]
        self.resource_ids = [*dict.fromkeys(key for source in sources for key in source.resources)]
        # The tags that an effect's `only` and `unless` filters match against.
        content_tags = (tag for modifiers, _ in modifier_sources for tag in modifiers.tags)
        self.tags: LiteralSet[Tag] = frozenset(map(ContentTag, (*self.flags, *tags, *content_tags)))
        for modifiers, power in modifier_sources:
            for stat, amount in compute_bonuses(modifiers, power).items():
                self.bonuses[stat] += amount
            for element, percent in modifiers.resist.items():
                self.resistances[element] += percent

    def get_multiplier(self, stat: Stat) -> float:
        """Return the percentage bonus `stat` as a multiplier of at least 0.1."""
        return max(0.1, 1 + self.bonuses[stat] / 100)

    def apply_damage_bonuses(self, damage: Range) -> Range:
        """Return the range `damage` with the `damage` and `might` bonuses applied."""
        flat_bonus, multiplier = self.bonuses["damage"], self.get_multiplier("might")
        low, high = (max(0, round((bound + flat_bonus) * multiplier)) for bound in damage)
        return low, high

    @property
    def strike_count(self) -> int:
        return max(1, 1 + int(self.bonuses["blows"]))

    @property
    def reach(self) -> int:
        return max(1, 1 + int(self.bonuses["reach"]))

    def _apply_base_values(
        self, accuracy: float, evasion: float, armour: Range, action_ticks: Range
    ) -> "Stats":
        self.accuracy = accuracy * self.get_multiplier("accuracy")
        self.evasion = 0 if "helpless" in self.flags else evasion * self.get_multiplier("evasion")
        self.damage = self.apply_damage_bonuses(self.damage)
        min_armour = max(0, armour[0] + int(self.bonuses["min_armour"]))
        self.armour = min_armour, max(min_armour, armour[1] + int(self.bonuses["armour"]))
        self.move_ticks = max(10, round(action_ticks[0] / self.get_multiplier("speed")))
        self.attack_ticks = max(10, round(action_ticks[1] / self.get_multiplier("attack_speed")))
        return self


def get_stats(world: World, entity: int) -> Stats:
    """Return the statistics of the creature `entity`.

    This is the most frequently called function. Its cache entry is valid while the input
    components equal the copies taken with it, which is one comparison in C.
    """
    entry: tuple[list[Component], list[Component], Stats] | None = world.stats_cache.get(entity)
    if entry is None:
        inputs = [c for t in _STATS_INPUT_TYPES if (c := world.try_component(entity, t))]
        copies = list(map(_copy_component, inputs))
    else:
        inputs, copies, stats = entry
        if inputs == copies:
            return stats
        if entity == PLAYER_ID:
            _copy_per_turn_fields(world.get_component(entity, Player), copies)
            if inputs == copies:
                return stats
        copies = [b if a == b else _copy_component(a) for a, b in zip(inputs, copies, strict=True)]
    stats = compute_stats(world, entity)
    world.stats_cache[entity] = inputs, copies, stats
    return stats


def get_stats_inputs(world: World, entity: int) -> object:
    """Return a cache dependency that changes with any `_STATS_INPUT_TYPES` component of `entity`.

    It does not cover the fields of `_copy_per_turn_fields`.
    """
    get_stats(world, entity)
    return world.stats_cache[entity][1]


def _copy_per_turn_fields(player: Player, copies: list[Component]) -> None:
    """Update the fields that change on every turn and that `compute_stats` never reads."""
    for copy in copies:
        if type(copy) is Player:
            copy.food, copy.mana = player.food, player.mana
            copy.hp_accumulator = player.hp_accumulator
            copy.mana_accumulator = player.mana_accumulator
            copy.hunger_accumulator = player.hunger_accumulator


def _copy_component(component: Component) -> Component:
    """Return a copy of `component` that shares no list or dict with it."""
    values = [v.copy() if type(v) in (list, dict) else v for v in astuple(component)]
    return type(component)(*values)


def compute_stats(world: World, entity: int) -> Stats:
    """Return the statistics of `entity`, bypassing the per-entity cache."""
    creature = world.get_component(entity, Creature)
    status_effects = world.get_component(entity, StatusEffects)
    inventory = world.get_component(entity, Inventory)
    status_ids = tuple(status_effects.statuses)
    equipped_items = (
        tuple(map(inventory.items.__getitem__, inventory.equipped)) if inventory.equipped else ()
    )
    if entity != PLAYER_ID:
        return compute_monster_stats(
            creature.kind, creature.level, creature.extra_attacks, status_ids, equipped_items
        )
    player = world.get_component(PLAYER_ID, Player)
    traits = get_player_traits(world)
    return compute_player_stats(
        creature.kind, creature.level, player.strength, traits, status_ids, equipped_items
    )


def get_player_traits(world: World) -> tuple[Trait, ...]:
    """Return the player's sources of modifiers, other than the role, statuses and equipment.

    Read only components in `_STATS_INPUT_TYPES`, or state that is constant during a run.
    """
    player = world.get_component(PLAYER_ID, Player)
    traits = [("subclass", player.subclass)] if player.subclass else []
    traits += [("talent", talent_id) for talent_id in player.talents]
    if (worship := world.try_component(PLAYER_ID, Worship)) and worship.god:
        traits.append(("god", worship.god))
    if challenges := world.try_component(PLAYER_ID, Challenges):
        traits += [("challenge", challenge_id) for challenge_id in challenges.ids]
    return tuple(traits)


def get_max_hp(world: World, entity: int) -> int:
    return max(
        1,
        world.get_component(entity, Health).base_max_hp
        + int(get_stats(world, entity).bonuses["max_hp"]),
    )


def get_max_mana(world: World) -> int:
    return max(
        0,
        world.get_component(PLAYER_ID, Player).base_mana
        + int(get_stats(world, PLAYER_ID).bonuses["max_mana"]),
    )


def get_health_percent(world: World, entity: int) -> float:
    return 100 * world.get_component(entity, Health).hp / get_max_hp(world, entity)


def compute_level_scale(monster_id: str, level: int) -> float:
    """Return the stat multiplier of `monster_id` at `level`, relative to its base level."""
    return (level + 3) / (get_monster_spec(monster_id).level + 3)


@cache_per_content
def compute_monster_stats(
    monster_id: str,
    level: int,
    extra_strike_count: int,
    status_ids: tuple[str, ...],
    equipped_items: tuple[Item, ...],
) -> Stats:
    spec, registry, scale = (
        get_monster_spec(monster_id),
        get_content(),
        compute_level_scale(monster_id, level),
    )
    modifier_sources: list[tuple[Modifiers, int]] = [(spec, level)]
    modifier_sources += [(registry.status[status_id], level) for status_id in status_ids]
    modifier_sources += [
        (registry.brand[item.brand], item.level) for item in equipped_items if item.brand
    ]
    gear_items = get_gear_items(spec)
    modifier_sources += [source for item in gear_items for source in get_item_modifiers(item)]
    stats = Stats(modifier_sources, (*status_ids, monster_id, *(["boss"] if spec.boss else [])))
    stats.bonuses["blows"] += extra_strike_count
    stats.damage = round(spec.damage[0] * scale), round(spec.damage[1] * scale)
    stats.element, stats.attack_verb = spec.element, spec.verb
    action_ticks = TICKS_PER_TURN * 100 // spec.speed, TICKS_PER_TURN * 100 // spec.attack_speed
    gear_armour = sum(compute_item_armour_range(item)[1] for item in gear_items)
    armour = 0, round(spec.armour * scale) + gear_armour
    return stats._apply_base_values(
        spec.accuracy * scale, spec.evasion * scale, armour, action_ticks
    )


@cache_per_content
def compute_player_stats(
    role: str,
    level: int,
    strength: int,
    traits: tuple[Trait, ...],
    status_ids: tuple[str, ...],
    equipped_items: tuple[Item, ...],
) -> Stats:
    registry = get_content()
    modifier_sources: list[tuple[Modifiers, int]] = [(registry.role[role], level)]
    modifier_sources += [(getattr(registry, family)[key], level) for family, key in traits]
    modifier_sources += [(registry.status[status_id], level) for status_id in status_ids]
    modifier_sources += [
        modifiers for item in equipped_items for modifiers in get_item_modifiers(item)
    ]
    stats = Stats(modifier_sources, (*status_ids, "hero"))
    stats.strength = strength + int(stats.bonuses["strength"])
    accuracy, evasion, min_armour, max_armour = 9.0 + level, 4.0 + level, 0, 0
    move_ticks, attack_ticks = float(TICKS_PER_TURN), float(TICKS_PER_TURN)
    stats.damage = UNARMED_DAMAGE[0], UNARMED_DAMAGE[1] + max(0, stats.strength - 10)
    for item in equipped_items:
        strength_deficit = compute_strength_deficit(item, stats.strength)
        low, high = compute_item_armour_range(item)
        min_armour, max_armour = min_armour + low, max_armour + high
        if get_item_slot(item) == "weapon":
            stats.damage, stats.attack_verb = (
                compute_item_damage_range(item, stats.strength),
                item.spec.verb,
            )
            accuracy /= compute_power(DEFICIT_ROLL_DIVISOR, strength_deficit)
            attack_ticks = item.spec.delay * compute_power(DEFICIT_DELAY_FACTOR, strength_deficit)
        else:
            evasion /= compute_power(DEFICIT_ROLL_DIVISOR, strength_deficit)
            move_ticks *= compute_power(DEFICIT_DELAY_FACTOR, strength_deficit)
    return stats._apply_base_values(
        accuracy, evasion, (min_armour, max_armour), (round(move_ticks), round(attack_ticks))
    )
