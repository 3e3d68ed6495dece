"""Input of the map renderers. They read nothing else, so they cannot leak hidden state."""

from collections.abc import Collection, Mapping, Sequence

from msgspec import Struct

from game.content.registry import get_content
from game.content.schemas.environment import FieldSpec
from game.core.geometry import Point
from game.core.masks import Grid, Mask
from game.descriptions.appearance import Renderable, Sighting


class RenderState(Struct, frozen=True):
    """Everything that may be drawn of one floor. Arrays are indexed [x, y]."""

    floor_id: str
    palette: str
    terrain: Grid  # as remembered by the player
    visible: Mask
    searched: Mask
    tints: Grid
    fields: Mapping[str, Grid]  # shown only where visible
    sightings: Mapping[Point, tuple[Sighting, ...]]
    appearances: Mapping[str, str]  # the run's names for unidentified items
    creatures: Mapping[Point, Renderable]
    player_position: Point | None = None  # centre of the torchlight
    telegraphed_cells: Sequence[Point] = ()
    identified: Collection[str] = ()  # item ids
    turn: int = 0
    field_specs: Mapping[str, FieldSpec] = {}  # a replay's, which override the content

    def get_field_spec(self, field_id: str) -> FieldSpec:
        return self.field_specs.get(field_id) or get_content().field[field_id]


class Overlay(Struct, frozen=True):
    """The cursor, highlights and labels that a screen draws over the map."""

    cursor: Point | None = None
    follow_cursor: bool = True  # scroll to the cursor; disable while the mouse controls it
    path: Sequence[Point] = ()
    area: Sequence[Point] = ()
    labels: Mapping[Point, tuple[str, str]] = {}  # text and colour; 1 cell, or 2 in the window
