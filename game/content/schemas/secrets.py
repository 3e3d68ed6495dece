"""Schemas for secrets that the player deduces from generated inscriptions."""

from typing import Literal

from game.content.schemas.base import FixtureId, ItemRoll, Schema, TerrainId


class CacheEvidence(Schema, frozen=True, kw_only=True):
    """Makes a fixture the evidence for a buried cache on its floor.

    `gaze` places two fixtures whose lines of sight cross at the cache. `paces` gives its offset
    from the up stair. `map` draws the walls around it. `symmetry` omits one marker of eight.
    """

    kind: Literal["gaze", "paces", "map", "symmetry"]
    inscription: str  # `{where}` expands to the direction for `gaze`, and the offset for `paces`
    cache: FixtureId  # a container with `buried = true`
    holds: tuple[ItemRoll, ...]  # the contents of the cache
    marker: FixtureId | None = None  # the repeated fixture of `symmetry`

    def __post_init__(self) -> None:
        if (self.kind == "symmetry") != bool(self.marker):
            raise ValueError('`marker` must be set if and only if `kind` is "symmetry"')


class RouteGuide(Schema, frozen=True, kw_only=True):
    """Marks the route from a prefab's arrival to its down stair through its secret doors."""

    trail: TerrainId  # painted up to the first secret door
    over: tuple[TerrainId, ...] = ("floor", "grass")  # the terrain that `trail` replaces
    mural: FixtureId  # placed before each secret door that the last mural does not cover
    door_text: str  # `{where}` expands to the offset of the next secret door
    stair_text: str  # on the last mural; `{where}` expands to the offset of the stair
    sites: str  # a map character whose cells, on distinct rows, include the stair and a baited trap
    sites_text: str  # `{stair}` and `{bait}` expand to ordinals, counted from the north
