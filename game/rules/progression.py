"""The player's experience, levels, talents and score."""

from game.content.schemas.epilogues import GREATER_WIN_FLAG
from game.ecs.components import Creature, Health, Inventory, Player
from game.ecs.events import LevelChanged
from game.ecs.world import PLAYER_ID, World
from game.rules.builds import get_available_talents
from game.rules.challenges import get_challenges
from game.rules.item_stats import get_item_slot
from game.rules.stats import get_max_hp, get_max_mana

HP_PER_LEVEL = 5
MAX_FOOD = 600  # turns of food
MAX_PLAYER_LEVEL = 30
MAX_XP_LEVEL_DIFFERENCE = 4  # a monster more than this many levels below the player gives no XP


def restore_player_resources(world: World) -> None:
    """Set the player's HP and mana to their maximums, including role and equipment bonuses."""
    world.get_component(PLAYER_ID, Health).hp = get_max_hp(world, PLAYER_ID)
    world.get_component(PLAYER_ID, Player).mana = get_max_mana(world)


def get_equipped_letters(inventory: Inventory, slot: str) -> list[str]:
    """Return the letters of the items in `inventory` that are equipped in `slot`."""
    return [
        letter for letter in inventory.equipped if get_item_slot(inventory.items[letter]) == slot
    ]


def get_required_experience(level: int) -> int:
    """Return the XP needed to advance from `level` to the next level."""
    return 5 + 5 * level


def compute_monster_experience(monster: Creature, player_level: int) -> int:
    """Return the XP that `monster` is worth to a player of `player_level`."""
    if player_level > monster.level + MAX_XP_LEVEL_DIFFERENCE:
        return 0
    return (monster.level * 3 + 4) // 5 * (4 if monster.boss else 1)


def award_experience(world: World, amount: int) -> None:
    """Add `amount` XP to the player and apply any level-ups."""
    player, creature = (
        world.get_component(PLAYER_ID, Player),
        world.get_component(PLAYER_ID, Creature),
    )
    player.experience += amount
    while (
        player.experience >= get_required_experience(creature.level)
        and creature.level < MAX_PLAYER_LEVEL
    ):
        player.experience -= get_required_experience(creature.level)
        set_player_level(world, creature.level + 1)


def set_player_level(world: World, level: int) -> None:
    """Set the player's level, clamped to 1..`MAX_PLAYER_LEVEL`, and adjust HP and mana."""
    player, creature, health = (
        world.get_component(PLAYER_ID, Player),
        world.get_component(PLAYER_ID, Creature),
        world.get_component(PLAYER_ID, Health),
    )
    level, previous_level = min(max(level, 1), MAX_PLAYER_LEVEL), creature.level
    creature.level = level
    health.base_max_hp += HP_PER_LEVEL * (level - previous_level)
    health.hp = min(
        max(1, health.hp + HP_PER_LEVEL * (level - previous_level)), get_max_hp(world, PLAYER_ID)
    )
    player.base_mana += level // 2 - previous_level // 2
    if level != previous_level:
        world.emit_event(LevelChanged(PLAYER_ID, previous_level, level))
    world.log_message(
        "player.level_changed", level=level, tone="good" if level > previous_level else "bad"
    )
    if get_available_talents(world):
        world.log_message("player.talent_available")


def compute_score(world: World) -> int:
    """Return the score from treasure, depth, level and notes.

    A win doubles it, and a greater win triples it. Each challenge adds its `score` percentage.
    """
    run, items = world.run, world.get_component(PLAYER_ID, Inventory).items.values()
    treasure = world.get_component(PLAYER_ID, Player).gold + sum(
        item.spec.score * item.count for item in items
    )
    progress = (
        500 * run.max_depth
        + 100 * world.get_component(PLAYER_ID, Creature).level
        + 50 * len(run.notes)
    )
    percent = 100 + sum(challenge.score for challenge in get_challenges(world))
    multiplier = 1 if run.outcome != "won" else 3 if GREATER_WIN_FLAG in run.flags else 2
    return (treasure + progress) * multiplier * percent // 100
