"""What the buttons of the HUD call. Text terminals use it without importing the toolbar."""

from collections.abc import Callable

from msgspec import Struct


class ToolbarHandlers(Struct, frozen=True):
    """The callbacks of the game screen behind the HUD's buttons."""

    run_action: Callable[[str], object]  # takes a key-map action
    configure_quickslot: Callable[[int], object]
