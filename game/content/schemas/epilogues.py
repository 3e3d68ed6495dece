"""The schema of the sentences of a winning run's epilogue."""

from game.content.schemas.base import Entry

GREATER_WIN_FLAG = "won:greater"


class EpilogueSpec(Entry, frozen=True, kw_only=True):
    """`text` is told after a win if the run has every flag in `needs` and none in `unless`.

    The virtual flags `has:ITEM`, `role:ROLE` and `is:TAG` query the player.
    """

    needs: tuple[str, ...] = ()
    unless: tuple[str, ...] = ()
    paragraph: int = 0  # entries with the same number are joined; lower numbers come first
    quest: bool = False  # when the flags match, the run summary lists `name` as a finished quest
