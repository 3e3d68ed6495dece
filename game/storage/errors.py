"""Save and load errors. Each message is one line for the player."""

from game.core.errors import UserError


class SaveWriteError(UserError):
    """A write failed. Previously saved data is intact."""


class SaveLoadError(UserError):
    """A save cannot be opened. Its file is unchanged."""

    def __init__(self, name: str, problem: str) -> None:
        super().__init__(f"the save {name!r} is {problem}")
        self.problem = problem


def create_corruption_error(name: str, detail: object) -> SaveLoadError:
    """Return the error for the corrupt save `name`."""
    return SaveLoadError(name, f"damaged ({str(detail)[:80]!a}); it has been left untouched")
