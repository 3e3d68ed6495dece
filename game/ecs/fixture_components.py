"""Components that give a fixture its behaviour.

`World` derives them from the fixture's spec whenever a `Fixture` is added, so they are not saved
and always match the active content.
"""

from game.content.registry import cache_per_content, get_content
from game.ecs.components import DerivedComponent


class Trap(DerivedComponent):
    """A fixture that warns the player who triggers it."""


class Plant(DerivedComponent):
    """A plant; its `ContactTrigger` activates it."""


class Container(DerivedComponent):
    """A fixture that the player opens to drop its `Fixture.contents`."""


class Obstacle(DerivedComponent):
    """A fixture that blocks movement."""


class ContactTrigger(DerivedComponent):
    """Activates the fixture when a creature or a thrown item arrives in its cell."""

    detects_flying: bool
    ignores_hostiles: bool


class RemovalTrigger(DerivedComponent):
    """Activates the fixture when a ground item leaves its cell, as the mummy trap does."""


class TurnTrigger(DerivedComponent):
    """Activates the fixture once every turn."""


@cache_per_content
def derive_fixture_components(fixture_id: str) -> tuple[DerivedComponent, ...]:
    """Return the components for `fixture_id`. Entities share them, so do not mutate them."""
    spec = get_content().fixture[fixture_id]
    contact_trigger = ContactTrigger(spec.triggers_on_entry(is_flying=True), spec.ignores_foes)
    candidates = (
        (Trap(), spec.kind == "trap"),
        (Plant(), spec.kind == "plant"),
        (Container(), spec.kind == "container"),
        (Obstacle(), spec.blocks),
        (contact_trigger, spec.triggers_on_entry()),
        (RemovalTrigger(), spec.trigger == "removal"),
        (TurnTrigger(), spec.trigger == "each_turn"),
    )
    return tuple(component for component, applies in candidates if applies)
