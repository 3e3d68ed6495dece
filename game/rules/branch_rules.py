"""Look-up of the rule that a region imposes on the player."""

from game.content.registry import get_content
from game.content.schemas.creatures import StatusSpec
from game.mapgen.core.floor_ids import get_regions_by_floor


def find_floor_rule(floor_id: str) -> StatusSpec | None:
    """Return the status that the player has throughout the region of `floor_id`, if any."""
    region = get_regions_by_floor().get(floor_id)
    return get_content().status[region.rule] if region and region.rule else None
