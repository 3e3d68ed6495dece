"""The schema of named player resources, such as rage."""

from game.content.schemas.base import Colour, Entry, PositiveInt, StatusId


class ResourceSpec(Entry, frozen=True, kw_only=True):
    """A counter of the player's. It has a gauge while a modifier lists it in `resources`."""

    singular: str = ""  # its name after the number 1, if that differs
    colour: Colour = "white"
    maximum: PositiveInt
    start: int = 0
    drift: int = 0  # added once in `every` turns; negative values drain it
    every: PositiveInt = 1
    statuses: dict[StatusId, int] = {}  # each status is active at or above this value

    def get_noun(self, amount: int) -> str:
        """Return the name as it follows `amount`."""
        return (abs(amount) == 1 and self.singular) or self.name
