"""The content ids that a save was written with, used to detect removed content."""

import zlib
from collections.abc import Iterable

from msgspec import msgpack

from game.content.loader import load_builtin_tables
from game.content.registry import SCHEMA_BY_FAMILY, cache_per_content, get_content
from game.storage.command_runner import Checkpoint
from game.storage.mods import ModSet

ContentManifest = dict[str, list[str]]  # the ids of each family
# No saved state refers to a sound, so a sound can be removed.
_SAVED_FAMILIES = [family for family in SCHEMA_BY_FAMILY if family != "sound"]


@cache_per_content
def get_content_manifest() -> ContentManifest:
    """Return the ids of the active content, cached until the content changes."""
    return {family: sorted(getattr(get_content(), family)) for family in _SAVED_FAMILIES}


def read_content_manifest(mods: ModSet) -> ContentManifest:
    """Return the manifest that a reload with `mods` would produce."""
    tables = load_builtin_tables() + mods.tables
    return {
        family: sorted({table.id for table in tables if table.family == family})
        for family in _SAVED_FAMILIES
    }


def find_missing_content(
    checkpoint: Checkpoint, saved_manifest: ContentManifest, current_manifest: ContentManifest
) -> list[str]:
    """Describe the removed ids that `checkpoint` references. Floors are decompressed only if an id
    was removed.
    """
    removed = {
        content_id: f"{family} {content_id!r}"
        for family, ids in saved_manifest.items()
        if ids != current_manifest.get(family)
        for content_id in sorted(set(ids).difference(current_manifest.get(family, ())))
    }
    if not removed:
        return []
    for base in saved_manifest["monster"]:
        for template in saved_manifest["template"]:
            if description := removed.get(base) or removed.get(template):
                removed[f"{base}_{template}"] = description
    return list(
        dict.fromkeys(
            removed[content_id] for content_id in _find_referenced_ids(removed, checkpoint)
        )
    )


def _find_referenced_ids(ids: Iterable[str], checkpoint: Checkpoint) -> list[str]:
    """Search the serialized state for `ids`. An id has the same encoding in every field."""
    serialized_state = b"".join(
        [checkpoint.state, *map(zlib.decompress, checkpoint.floors.values())]
    )
    return [content_id for content_id in ids if msgpack.encode(content_id) in serialized_state]
