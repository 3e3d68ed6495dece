"""Allocation of items that appear at most once in a run, such as artifacts."""

from collections.abc import Iterator

from game.content.registry import get_content
from game.core.rng import create_rng
from game.mapgen.core.floor_ids import find_matching_floor_ids


def iter_unique_items(seed: str) -> Iterator[tuple[str, str]]:
    """Yield `(floor_id, item_id)` for each selector in each item class's `unique_on`.

    A class that has fewer items than selectors leaves the last selectors empty.
    """
    registry = get_content()
    for item_class in registry.item_class.values():
        if item_class.unique_on:
            rng = create_rng(seed, "unique items", item_class.id)
            item_ids = [s.id for s in registry.item.values() if s.item_class == item_class.id]
            rng.shuffle(item_ids)
            for selector, item_id in zip(item_class.unique_on, item_ids, strict=False):
                if floor_ids := find_matching_floor_ids(selector):
                    yield rng.choice(floor_ids), item_id
