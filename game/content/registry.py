"""The active content, indexed by family and id."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar, cast, get_args, get_type_hints

import msgspec

from game.content.cache import load_cached
from game.content.inheritance import resolve_tables
from game.content.loader import (
    RawTable,
    list_builtin_files,
    list_files,
    load_builtin_tables,
)
from game.content.mod_assets import ASSET_FAMILIES
from game.content.schemas.base import Schema
from game.content.schemas.conducts import ChallengeSpec, GodSpec
from game.content.schemas.creatures import (
    MonsterSpec,
    RoleSpec,
    SpellSpec,
    StatusSpec,
    SubclassSpec,
    TalentSpec,
    TemplateSpec,
)
from game.content.schemas.environment import FieldSpec, FixtureSpec, TerrainSpec
from game.content.schemas.epilogues import EpilogueSpec
from game.content.schemas.items import BrandSpec, ItemClassSpec, ItemSpec, WeaponFamilySpec
from game.content.schemas.prefabs import PrefabSpec
from game.content.schemas.regions import FeelingSpec, RegionSpec
from game.content.schemas.resources import ResourceSpec
from game.content.schemas.rooms import RoomSpec
from game.content.schemas.sounds import SoundSpec
from game.core.errors import UserError, create_unknown_name_error

F = TypeVar("F", bound=Callable[..., Any])


class Content(Schema, frozen=True, kw_only=True):
    """Each field is a family: `[monster.rat]` in any data file is `monster["rat"]`."""

    brand: dict[str, BrandSpec]
    challenge: dict[str, ChallengeSpec]
    epilogue: dict[str, EpilogueSpec]
    feeling: dict[str, FeelingSpec]
    field: dict[str, FieldSpec]
    fixture: dict[str, FixtureSpec]
    god: dict[str, GodSpec]
    item: dict[str, ItemSpec]
    item_class: dict[str, ItemClassSpec]
    level: dict[str, PrefabSpec]
    monster: dict[str, MonsterSpec]  # excludes templated monsters: see `get_monster_spec`
    region: dict[str, RegionSpec]
    resource: dict[str, ResourceSpec]
    role: dict[str, RoleSpec]
    room: dict[str, RoomSpec]
    sound: dict[str, SoundSpec]
    spell: dict[str, SpellSpec]
    status: dict[str, StatusSpec]
    subclass: dict[str, SubclassSpec]
    talent: dict[str, TalentSpec]
    template: dict[str, TemplateSpec]
    terrain: dict[str, TerrainSpec]
    weapon_family: dict[str, WeaponFamilySpec]


SCHEMA_BY_FAMILY = {family: get_args(hint)[1] for family, hint in get_type_hints(Content).items()}

_active_content: Content | None = None
_mod_tables: list[RawTable] = []
_cache_invalidators: list[Callable[[], None]] = []


def get_content() -> Content:
    """Return the active content, loading the built-in tables on first use."""
    return _active_content or set_content(load_builtin_content())


def set_content(new_content: Content, mod_tables: Iterable[RawTable] = ()) -> Content:
    """Make `new_content` and `mod_tables` active, and clear the dependent caches."""
    global _active_content
    _active_content = new_content
    _mod_tables[:] = mod_tables
    for clear_cache in _cache_invalidators:
        clear_cache()
    return new_content


def get_mod_tables() -> list[RawTable]:
    """Return the tables of the active mods, including their sprites and palettes."""
    return _mod_tables


def clear_on_content_change(cached_function: F) -> F:
    """Clear the `lru_cache` of `cached_function` whenever the active content changes."""
    _cache_invalidators.append(cast(Any, cached_function).cache_clear)
    return cached_function


def cache_per_content(function: F) -> F:
    """Memoize `function` until the active content changes."""
    return cast(F, clear_on_content_change(lru_cache(maxsize=512)(function)))


def load_tables(mods_directory: Path | None = None) -> list[RawTable]:
    """Return the built-in tables, then those in `mods_directory`, which override by id."""
    from game.content.mod_loader import load_mod_tables  # a run without mods never calls this

    return load_builtin_tables() + (load_mod_tables(mods_directory) if mods_directory else [])


def parse_table(table: RawTable) -> Any:
    """Convert `table` to its family's schema. Raise `UserError` if it is invalid."""
    location = f"{table.file}: {table.family}.{table.id}"
    if table.family not in SCHEMA_BY_FAMILY:
        raise UserError(
            f"{location}: {create_unknown_name_error('family', table.family, SCHEMA_BY_FAMILY)}"
        )
    try:
        return convert_table(table)
    except msgspec.ValidationError as error:
        raise UserError(f"{location}: {error}") from None


def convert_table(table: RawTable) -> Any:
    """Convert `table` to its family's schema. Raise `msgspec.ValidationError` if it is invalid."""
    values = {"name": table.id.replace("_", " "), **table.keys, "id": table.id}
    return msgspec.convert(values, SCHEMA_BY_FAMILY[table.family])


def build_content(tables: list[RawTable]) -> Content:
    """Resolve the inheritance in `tables` and convert them. Raise `UserError` if one is invalid."""
    families: dict[str, dict[str, Any]] = {family: {} for family in SCHEMA_BY_FAMILY}
    content_tables = [table for table in tables if table.family not in ASSET_FAMILIES]
    resolved_tables, errors = resolve_tables(content_tables, SCHEMA_BY_FAMILY)
    for table, message in errors:
        raise UserError(f"{table.file}: {table.family}.{table.id}: {message}")
    for table in resolved_tables:
        entry = parse_table(table)
        families[table.family][table.id] = entry
    return Content(**families)


def load_builtin_content() -> Content:
    """Return `build_content(load_tables())`, cached until the assets or their schemas change."""
    source_paths = list_builtin_files() + list_files(Path(__file__).parent, ".py")
    return load_cached("content", source_paths, lambda: build_content(load_tables()))


def find_monster_spec(registry: Content, monster_id: str) -> MonsterSpec | None:
    """Return the spec for `monster_id`, which may be templated (`yak_zombie`), or None."""
    if monster_id in registry.monster:
        return registry.monster[monster_id]
    base, _, template = monster_id.rpartition("_")
    if base in registry.monster and template in registry.template:
        return registry.template[template].apply_to(registry.monster[base])
    return None


@cache_per_content
def get_monster_spec(monster_id: str) -> MonsterSpec:
    """Return the active spec for `monster_id`. Raise `UserError` if it is unknown."""
    if spec := find_monster_spec(get_content(), monster_id):
        return spec
    raise create_unknown_name_error("monster", monster_id, get_content().monster)


def get_item_class(item_id: str) -> ItemClassSpec:
    registry = get_content()
    return registry.item_class[registry.item[item_id].item_class]
