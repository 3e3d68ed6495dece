"""Bot tactics that choose equipment, upgrades and talents by their effect on combat rating."""

from msgspec.structs import replace

from game.actions.conduct import is_command_forbidden
from game.bot.damage_estimates import compute_combat_rating
from game.bot.inventory_view import get_use_effects
from game.bot.navigation import Navigator
from game.bot.observation import Observation
from game.content.registry import get_item_class
from game.content.schemas import effects as fx
from game.effects.item_effects import find_item_choice_effect
from game.model.commands import Command, Equip, Use
from game.model.items import Item
from game.rules.item_stats import SLOT_CAPACITIES, get_item_slot
from game.rules.progression import get_equipped_letters
from game.rules.stats import compute_player_stats, get_player_traits

MIN_RATING_GAIN = 0.02  # to justify spending a turn
MIN_UNIDENTIFIED_RATING_GAIN = 0.08  # to justify the risk of a curse
MIN_CURSED_RATING_GAIN = 0.25  # to justify a known curse, whose drawback the rating omits
LOOKAHEAD_FLOORS = 2
RATING_PER_USABLE_LEVEL = 0.06  # of equipment that has charges, counting from level -1
MAX_UPGRADES_BY_TIER = (0, 1, 3, 5, 9, 99)  # low tiers are replaced later


def get_equipped_items(observation: Observation) -> dict[str, Item]:
    return {
        letter: observation.inventory.items[letter] for letter in observation.inventory.equipped
    }


def evaluate_equipment(
    observation: Observation, equipment: dict[str, Item], strength_bonus: int = 0
) -> float:
    """Return the combat rating with `equipment` and `strength_bonus`."""
    player, items = (
        observation.player,
        tuple(replace(item, recharge_turns_left=0) for item in equipment.values()),
    )
    traits = get_player_traits(observation.world)
    role, strength = observation.world.run.role, player.strength + strength_bonus
    stats = compute_player_stats(role, observation.level, strength, traits, (), items)
    depth = observation.world.run.max_depth + LOOKAHEAD_FLOORS
    use_count = sum(1 + item.level for item in items if item.spec.use and item.spec.charges)
    return compute_combat_rating(stats, depth) + RATING_PER_USABLE_LEVEL * use_count


def estimate_equip_gain(
    observation: Observation, item: Item, letter: str = "", strength_bonus: int = 0
) -> tuple[float, str]:
    """Return the rating gained by equipping `item`, and the letter of the item it replaces."""
    if not (slot := get_item_slot(item)):
        return 0, ""
    equipment, slot_letters = (
        get_equipped_items(observation),
        get_equipped_letters(observation.inventory, slot),
    )
    if letter in slot_letters:
        replaceable_letters = [letter]
    elif len(slot_letters) < SLOT_CAPACITIES[slot]:
        replaceable_letters = [""]
    else:
        replaceable_letters = [
            slot_letter for slot_letter in slot_letters if not equipment[slot_letter].cursed
        ]
    current_rating = evaluate_equipment(observation, equipment, strength_bonus=strength_bonus)
    swaps = [
        (
            evaluate_equipment(
                observation,
                {c: i for c, i in equipment.items() if c != replaced_letter} | {"": item},
                strength_bonus,
            ),
            replaced_letter,
        )
        for replaced_letter in replaceable_letters
    ]
    best_rating, replaced_letter = max(swaps, default=(current_rating, ""))
    return best_rating - current_rating, replaced_letter


def is_potential_upgrade(observation: Observation, item: Item) -> bool:
    """Return whether `item` beats the equipped one, allowing for more strength and upgrades."""
    projected_item = replace(item, level=item.level + (2 if item.spec.tier > 2 else not item.known))
    return estimate_equip_gain(observation, projected_item, strength_bonus=2)[0] > MIN_RATING_GAIN


def equip_best_item(observation: Observation, navigator: Navigator) -> Command | None:
    """Equip or remove one item if that raises the combat rating."""
    equipped_ids = [observation.items[letter].id for letter in observation.inventory.equipped]
    if observation.floor.required_item_id in equipped_ids:  # a swap could remove it
        return None
    equipment = get_equipped_items(observation)
    for letter, item in observation.items.items():
        if not get_item_slot(item) or (item.cursed and letter in equipment):
            continue
        if letter in equipment:
            remaining_equipment = {c: i for c, i in equipment.items() if c != letter}
            if (
                evaluate_equipment(observation, remaining_equipment)
                > evaluate_equipment(observation, equipment) + MIN_RATING_GAIN
            ):
                return Equip(letter)
            continue
        if is_command_forbidden(observation.world, Equip(letter)):
            continue
        rating_gain, replaced_letter = estimate_equip_gain(observation, item)
        min_gain = MIN_RATING_GAIN if item.known else MIN_UNIDENTIFIED_RATING_GAIN
        if rating_gain > (MIN_CURSED_RATING_GAIN if item.cursed else min_gain):
            return Equip(letter, choice=replaced_letter, confirmed=item.cursed)
    return None


def get_alteration(item: Item) -> str:
    """Return the `how` of `item`'s alter effect, or "" if it has none."""
    return next(
        (effect.how for effect in get_use_effects(item) if isinstance(effect, fx.Alter)), ""
    )


def _has_harmful_curse(observation: Observation) -> bool:
    """Return whether an equipped item is cursed, and is not clearly better for its curse."""
    return any(
        item.cursed
        and estimate_equip_gain(observation, replace(item, brand=""), letter)[0]
        > -MIN_UNIDENTIFIED_RATING_GAIN
        for letter, item in get_equipped_items(observation).items()
    )


def upgrade_equipment(observation: Observation, navigator: Navigator) -> Command | None:
    """Use an item that uncurses, upgrades, enchants or identifies another."""
    for letter, item in observation.items.items():
        alteration = get_alteration(item)
        if alteration == "uncurse" and _has_harmful_curse(observation):
            return Use(letter)
        if alteration and (choice := choose_alteration_target(observation, alteration, item.count)):
            return Use(letter, choice=choice)
    return None


def choose_alteration_target(observation: Observation, alteration: str, count: int) -> str:
    if alteration == "upgrade":
        return _choose_upgrade_target(observation, count)
    if alteration == "enchant":
        unbranded_letters = (
            c for c, i in get_equipped_items(observation).items() if not i.brand and i.spec.tier > 2
        )
        return next(
            (c for c in unbranded_letters if get_item_slot(observation.items[c]) != "shield"), ""
        )
    if alteration == "identify":
        unknown_letters = [
            c
            for c, i in observation.items.items()
            if not i.known and is_potential_upgrade(observation, i)
        ]
        return next(
            iter(
                [letter for letter, _ in observation.inventory_view.unidentified] + unknown_letters
            ),
            "",
        )
    return ""


def _choose_upgrade_target(observation: Observation, scroll_count: int) -> str:
    """Return the letter of the item with the best rating gain per scroll, or "".

    Tries up to `scroll_count` upgrades, since several may remove a strength penalty.
    """
    best_gain, choice = 0.0, ""
    ignore_tier_limit = scroll_count > 3 or any(enemy.spec.boss for enemy in observation.enemies)
    for letter, item in observation.items.items():
        if not get_item_slot(item) or not get_item_class(item.id).upgradable:
            continue
        upgrade_limit = (
            scroll_count if ignore_tier_limit else MAX_UPGRADES_BY_TIER[item.spec.tier] - item.level
        )
        for upgrade_count in range(1, min(scroll_count, upgrade_limit) + 1):
            upgraded_item = replace(item, level=item.level + upgrade_count, cursed=False)
            gain_per_scroll = (
                estimate_equip_gain(observation, upgraded_item, letter)[0]
                / upgrade_count
                * (1 + item.spec.tier / 4)
            )
            if gain_per_scroll > max(best_gain, 3 * MIN_RATING_GAIN):
                best_gain, choice = gain_per_scroll, letter
    return choice


def choose_prompt_item(observation: Observation, command: Command, letters: list[str]) -> str:
    """Return which of `letters` to select when `command` prompts for an item, or ""."""
    used_item = observation.items.get(command.letter) if isinstance(command, Use) else None
    if (
        used_item
        and used_item.spec.use
        and (effect := find_item_choice_effect(used_item.spec.use.effects))
    ):
        # With no useful target, cancel: the scroll is identified anyway.
        return choose_alteration_target(observation, effect.how, used_item.count)
    return next((letter for letter in letters if letter not in observation.inventory.equipped), "")
