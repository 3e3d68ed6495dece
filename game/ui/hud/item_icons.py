"""Icons of items, as the player knows them."""

from game.descriptions.appearance import create_remembered_renderable
from game.ecs.world import World
from game.model.floor import RememberedEntity
from game.model.items import Item
from game.ui.core.icons import IconSprite


def get_item_icon(world: World, item: Item) -> IconSprite:
    renderable = create_remembered_renderable(
        RememberedEntity(item=item), world.run.appearances, world.run.identified
    )
    return IconSprite(renderable.sprite, renderable.colour, renderable.tinted, renderable.glyph)
