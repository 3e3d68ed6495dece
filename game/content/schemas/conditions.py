"""The schema of the `when` condition of an effect."""

from game.content.schemas.base import Percent, ResourceId, Schema, SmallInt, Tag

NEAR_FIXTURE_RADIUS = 20  # for `near:` tags, `Activate` and `Power.emitter`; spans an arena
# Creature tags that are derived from its state, in addition to those derived from its position.
STATE_TAGS = ("is:asleep", "is:unaware", "is:wounded", "is:ally")
# Event tags that are not content ids or creature tags.
EVENT_TAGS = (
    "melee",
    "missile",
    "surprise",
    "reaction",
    "rewarding",
    "summoned",
    "door",
    "trap",
    "underfoot",
)


class Condition(Schema, frozen=True, kw_only=True):
    """Tests on the user of an effect and on the event that ran its hook. All must pass."""

    user: tuple[Tag, ...] = ()  # the user has one of these tags, as for `only`
    user_not: tuple[Tag, ...] = ()  # the user has none of these tags
    event: tuple[str, ...] = ()  # the event has one of these tags; each hook lists its own
    event_not: tuple[str, ...] = ()  # the event has none of these tags
    health_below: Percent = 100.0  # the user is at or under this percentage of maximum HP
    foes_beside: SmallInt = 0  # at least this many enemies are adjacent to the user
    at_least: dict[ResourceId, int] = {}  # the player has at least this much of each resource
    below: dict[ResourceId, int] = {}  # the player has less than this of each resource
