"""Per-turn regeneration of the player's HP, mana and item charges."""

from game.core.rng import roll_chance
from game.ecs.components import Health, Inventory, Player
from game.ecs.world import PLAYER_ID, World
from game.rules.damage import FULL_REGENERATION_TURNS
from game.rules.inventory import recharge_items
from game.rules.stats import get_max_hp, get_max_mana, get_stats
from game.systems.base import TurnProcessor

TURNS_PER_MANA_POINT = 12


class RegenerationProcessor(TurnProcessor):
    """Regenerates the player's HP and mana, and recharges carried items."""

    def process_turn(self, world: World) -> None:
        player, stats, health = (
            world.get_component(PLAYER_ID, Player),
            get_stats(world, PLAYER_ID),
            world.get_component(PLAYER_ID, Health),
        )
        max_hp = get_max_hp(world, PLAYER_ID)
        if health.hp >= max_hp:
            health.hp = max_hp
        elif "no_regeneration" not in stats.flags:
            regeneration_rate = round(
                100 * max_hp * stats.get_multiplier("regeneration") / FULL_REGENERATION_TURNS
            )
            hp_gained, player.hp_accumulator = divmod(
                player.hp_accumulator + regeneration_rate, 100
            )
            health.hp = min(health.hp + hp_gained, max_hp)
        recharge_rate = stats.get_multiplier("recharge")
        mana_gained, player.mana_accumulator = divmod(
            player.mana_accumulator + round(100 * recharge_rate), 100 * TURNS_PER_MANA_POINT
        )
        player.mana = min(player.mana + mana_gained, get_max_mana(world))
        whole_turns, fraction = divmod(recharge_rate, 1)
        recharge_items(
            world.get_component(PLAYER_ID, Inventory),
            int(whole_turns) + (fraction > 0 and roll_chance(world.rng, 100 * fraction)),
        )
