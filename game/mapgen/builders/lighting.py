"""Chooses the unlit parts of a procedural floor."""

from game.content.registry import get_content
from game.core.masks import Mask, dilate_mask
from game.core.rng import roll_chance
from game.mapgen.builders.region_builder import RegionBuilder
from game.mapgen.core.mask_ops import select_patches

DARK_PATCH_SCALE = 6


def apply_darkness(builder: RegionBuilder) -> None:
    """Darken whole rooms on a floor of rooms; on any other, patches between its rooms."""
    is_room_floor = builder.region.style == "rooms"
    builder.floor.lit &= ~(_select_dark_rooms if is_room_floor else _select_dark_patches)(builder)


def _select_dark_rooms(builder: RegionBuilder) -> Mask:
    """Select random public rooms. A wall between a lit room and a dark one stays lit."""
    lit, dark = builder.floor.create_mask(()), builder.floor.create_mask(())
    dark_percent = max(builder.region.dark, builder.feeling.dark)
    for room in builder.floor.rooms:
        is_public = get_content().room[room.id].is_through_room
        is_dark = is_public and roll_chance(builder.rng, dark_percent)
        (dark if is_dark else lit)[room.rect.slices] = True
    return dilate_mask(dark) & ~lit


def _select_dark_patches(builder: RegionBuilder) -> Mask:
    room_mask = builder.get_all_rooms_mask()
    return select_patches(builder.rng, ~room_mask, builder.region.dark, DARK_PATCH_SCALE)
