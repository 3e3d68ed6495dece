"""An `ActionHarness` that is played through the key map."""

from game.ecs.world import PLAYER_ID
from game.rules.item_stats import get_current_charges
from tests.support.action_harness import ActionHarness
from tests.support.ui_driver import UiDriver


class KeyboardHarness(ActionHarness):
    """The player wears `item_id` at the letter `a`."""

    def __init__(self, item_id, *arguments, item_options=None, **options):
        super().__init__(*arguments, **options)
        self.player.strength = 20
        self.equip_item(item_id, **item_options or {})
        self._driver = None

    @property
    def item(self):
        return self.inventory.items["a"]

    @property
    def charge_count(self):
        return get_current_charges(self.item)

    @property
    def position(self):
        return self.world.get_position(PLAYER_ID)

    def send_keys(self, keys):
        """Type `keys` and return the screen text."""
        self._driver = self._driver or UiDriver(self.game)
        return self._driver.read_unwrapped_text(keys)
