"""An offer menu describes the item that the player would receive."""

from msgspec.structs import replace

from game.content.registry import get_content
from game.content.schemas.base import ItemRoll
from game.content.schemas.effects import Drop
from game.descriptions.reference import list_offered_items
from game.model.items import Item


def test_offered_item_has_the_level_and_brand_of_its_roll():
    template = next(spec.offers[0] for spec in get_content().fixture.values() if spec.offers)
    drop = Drop(loot=ItemRoll(item="spear", level=2, brand="flaming"))
    offer = replace(template, effects=(drop,))
    assert list_offered_items(offer) == [Item("spear", level=2, brand="flaming")]
