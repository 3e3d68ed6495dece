"""The careful bot follows a boss's arena hints."""

from game.bot.bot import Bot
from game.bot.strategies import STRATEGIES
from game.ecs.world import PLAYER_ID
from game.rules.search import reveal_map_area
from game.rules.status_effects import apply_status
from tests.support.arena_driver import ArenaDriver


def run_bot_until(driver, condition, max_turns=40):
    """Start the fight on a mapped floor, and return whether `condition()` became true."""
    reveal_map_area(driver.world, ~driver.floor.create_mask(()))
    driver.start_fight(driver.find_cell(driver.home, 2))
    bot = Bot(driver.world, driver.game.step, STRATEGIES["careful"])
    for _ in range(max_turns):
        bot.take_turn()
        if condition():
            return True
    return False


def test_bot_opens_every_lock_of_the_castellan():
    driver = ArenaDriver("vault_castellan")
    assert run_bot_until(driver, lambda: len(driver.list_fixtures("open_vault_lock")) == 3)


def test_bot_leads_nalzok_into_the_daylight():
    driver = ArenaDriver("nalzok")
    assert run_bot_until(driver, lambda: "sunlit" in driver.boss_statuses, max_turns=12)


def test_charged_bot_shorts_dm_300_without_spending_consumables():
    driver = ArenaDriver("dm_300")
    driver.give_item("bomb")
    apply_status(driver.world, PLAYER_ID, "charged", 15)
    assert run_bot_until(driver, lambda: "shorted" in driver.boss_statuses, max_turns=10)
    assert driver.find_item_letter("bomb")
