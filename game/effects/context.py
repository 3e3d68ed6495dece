"""The context passed to every effect handler."""

from msgspec import Struct

from game.content.schemas.effects import ScaledEffect
from game.core.geometry import Point
from game.core.rng import roll_triangular
from game.ecs.world import World


class EffectContext(Struct):
    """The source, position and power of the effects being applied."""

    world: World
    user: int | None  # None for a trap, a field or an altar; may be dying
    centre: Point
    power: int
    source_name: str  # follows "killed by" in the cause of death
    chosen_letter: str = ""  # inventory letter that the player chose
    is_reaction: bool = False  # True if triggered by a hook, not by an action
    dodged_entities: list[int] = []
    event_tags: frozenset[str] = frozenset()  # of the event that ran the hook, for `when.event`
    emitter_position: Point | None = None  # replaces the user's cell as the `origin`

    @property
    def origin(self) -> Point:
        if self.emitter_position:
            return self.emitter_position
        return self.world.get_position(self.user) if self.user else self.centre

    def roll_amount(self, effect: ScaledEffect) -> int:
        """Roll the amount of `effect` at this context's `power`."""
        return roll_triangular(self.world.rng, effect.get_amount_range(self.power))
