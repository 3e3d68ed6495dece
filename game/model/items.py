"""The immutable `Item` value type."""

from msgspec import Struct

from game.content.registry import get_content
from game.content.schemas.items import ItemSpec


class Item(Struct, frozen=True, omit_defaults=True, cache_hash=True, forbid_unknown_fields=True):
    """An immutable stack of `count` identical items."""

    id: str
    count: int = 1
    level: int = 0
    brand: str = ""
    cursed: bool = False
    known: bool = True  # level, brand and curse; `RunState.identified` covers the item id
    recharge_turns_left: int = 0  # turns until fully recharged
    use_count: int = 0  # uses since the last level of an item with `growth`

    @property
    def spec(self) -> ItemSpec:
        return get_content().item[self.id]
