"""Validates free-form references: tags, flags, floor ids, shape names and similar.

Unlike an id, whose type names its family, these strings are defined implicitly by use, so they can
be checked only after every table has been parsed.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cache
from typing import Any, get_args

from msgspec import Struct
from msgspec.structs import astuple

from game.content.diagnostics import Diagnostic, create_diagnostic
from game.content.loader import RawTable
from game.content.schemas import effects as fx
from game.content.schemas.base import Entry, ItemRoll
from game.content.schemas.conditions import EVENT_TAGS, STATE_TAGS, Condition
from game.content.schemas.conducts import CONDUCT_TAGS, GodSpec, Restriction
from game.content.schemas.creatures import (
    Ability,
    Arena,
    MonsterSpec,
    RoleSpec,
    SubclassSpec,
    Weakness,
)
from game.content.schemas.dialogue import FlagCondition, ItemCost
from game.content.schemas.environment import FixtureSpec, TerrainSpec
from game.content.schemas.epilogues import GREATER_WIN_FLAG, EpilogueSpec
from game.content.schemas.items import ItemClassSpec, ItemSpec
from game.content.schemas.modifiers import Flag, Modifiers
from game.content.schemas.prefabs import PrefabSpec
from game.content.schemas.regions import GuaranteedRoom, RegionSpec
from game.content.schemas.rooms import (
    ALL_FLOOR_NUMBERS,
    MonsterWeights,
    PlacementStep,
    RoomSpec,
    WeaponTable,
    parse_floor_selector,
)
from game.core.errors import UserError, create_unknown_name_error
from game.core.floor_id import QUEST_PORTALS, FloorId

# (schema, space-separated field names, vocabulary that their values must belong to)
FIELD_VOCABULARIES: tuple[tuple[type, str, str], ...] = (
    (fx.BaseEffect, "only unless", "tag, flag or status"),
    (Condition, "user user_not", "tag, flag or status"),
    (Condition, "event event_not", "event tag"),
    (Restriction, "only unless", "event tag"),
    (GodSpec, "places", "place"),
    (fx.Summon, "tag", "tag"),
    (FlagCondition, "needs unless", "flag"),
    (SubclassSpec, "needs", "flag"),
    (ItemSpec, "bound_until", "flag"),
    (EpilogueSpec, "needs unless", "flag"),
    (fx.Travel, "to", "floor"),
    (FixtureSpec, "appears_on", "flag"),
    (ItemClassSpec, "unique_on", "place"),
    (Weakness, "flag", "start of a flag"),
    (Ability, "only unless", "tag, flag or status"),
    (Arena, "lure", "tag, flag or status"),
    (MonsterSpec, "unique_on", "place"),
    (MonsterSpec, "disguise", "fixture"),
    (MonsterSpec, "shielded_by", "monster"),
    (RoleSpec, "quest", "branch"),
    (ItemRoll, "item_class", "non-empty item class"),
    (PlacementStep, "needs when unless", "flag"),
    (PlacementStep, "at reach trail", "shape"),
    (PlacementStep, "leads", "destination"),
    (PlacementStep, "places", "place"),
    (MonsterWeights, "places", "place"),
    (WeaponTable, "places", "place"),
    (GuaranteedRoom, "places", "place"),
    (GuaranteedRoom, "leads", "destination"),
    (RoomSpec, "always", "place"),
    (RoomSpec, "regions", "region"),
    (RegionSpec, "hidden_on feelings_on", "place"),
    (RegionSpec, "palette", "palette"),
    (PrefabSpec, "palette", "palette"),
)
MONSTER_ROOM_MARKS = ("boss", "crowd", "horde")

Vocabularies = Mapping[str, Collection[str]]


def validate_tags(
    entries: list[tuple[RawTable, Entry]],
    external_vocabularies: Vocabularies,
    declared_flags: Collection[str],
) -> Iterator[Diagnostic]:
    """Yield one error per undefined reference in `entries`.

    `external_vocabularies` supplies shape and palette names, which are not content; if absent, they
    are not checked. `declared_flags` holds the flags that any table sets, even a replaced one.
    """
    structs_by_entry = [list(iter_structs(entry)) for _, entry in entries]
    vocabularies = {
        **_collect_vocabularies(
            entries,
            [struct for entry_structs in structs_by_entry for _, struct in entry_structs],
            declared_flags,
        ),
        **external_vocabularies,
    }
    for (table, _), entry_structs in zip(entries, structs_by_entry, strict=True):
        entry_vocabularies = vocabularies
        if "shape" in vocabularies:
            entry_vocabularies = vocabularies | {
                "shape": {
                    *vocabularies["shape"],
                    *_collect_marks([struct for _, struct in entry_structs]),
                }
            }
        for key, struct in entry_structs:
            for field, error in (
                *_find_unknown_words(struct, entry_vocabularies),
                *_find_inconsistent_keys(struct, entry_vocabularies),
            ):
                yield create_diagnostic(table, str(error), f"{key}.{field}")


def iter_structs(value: Any, key: str = "") -> Iterator[tuple[str, Any]]:
    """Yield (key path, struct) for `value` and every struct nested in it."""
    children: Iterable[tuple[str | int, Any]]
    if isinstance(value, Struct):
        yield key, value
        children = zip(value.__struct_fields__, astuple(value), strict=True)
    else:
        children = value.items() if isinstance(value, dict) else enumerate(value)
    for name, child in children:
        if child and isinstance(child, (tuple, dict, Struct)):
            yield from iter_structs(
                child, f"{key}[{name}]" if isinstance(name, int) else f"{key}.{name}"
            )


def _collect_vocabularies(
    entries: list[tuple[RawTable, Entry]], structs: list[Any], declared_flags: Collection[str]
) -> dict[str, Collection[str]]:
    def get_family(name: str) -> dict[str, Any]:
        return {table.id: entry for table, entry in entries if table.family == name}

    parsed_ids = {FloorId.parse(level.place) for level in get_family("level").values()}
    for region in get_family("region").values():
        first, last = region.floors
        numbers = range(first, min(last, 999) + 1)
        parsed_ids |= {FloorId(region.branch, number) for number in numbers}
    floor_ids = {str(floor_id) for floor_id in parsed_ids}
    branches = {floor_id.branch for floor_id in parsed_ids}
    monsters = {*get_family("monster")}
    monsters |= {f"{base}_{template}" for template in get_family("template") for base in monsters}
    tags = {tag for struct in structs if isinstance(struct, Modifiers) for tag in struct.tags}
    flags = {
        GREATER_WIN_FLAG,
        *declared_flags,
        *(f"killed:{monster}" for monster in monsters),
        *(f"has:{item}" for item in get_family("item")),
        *(f"took:{item.id}" for item in get_family("item").values() if item.vital),
        *(f"role:{role}" for role in get_family("role")),
        *(f"is:{tag}" for tag in tags),
        *(f"visited:{floor_id}" for floor_id in (*floor_ids, *QUEST_PORTALS)),
    }
    terrain_tags = [
        f"{prefix}:{key}" for prefix in ("on", "beside") for key in get_family("terrain")
    ]
    room_kinds = {room.kind for room in get_family("room").values()}
    creature_tags = {
        "hero",
        "boss",
        *tags,
        *get_args(Flag),
        *get_family("status"),
        *monsters,
        *terrain_tags,
        *(f"{prefix}:{key}" for prefix in ("by", "near") for key in get_family("fixture")),
        *STATE_TAGS,
        *(f"in:{kind}" for kind in room_kinds),
    }
    event_families = ("spell", "item", "item_class", "room", "fixture")
    event_tags = {*EVENT_TAGS, *CONDUCT_TAGS, *creature_tags, *room_kinds}
    event_tags.update(key for family in event_families for key in get_family(family))
    event_tags.update(spell.school for spell in get_family("spell").values())
    return {
        "tag": tags,
        "tag, flag or status": creature_tags,
        "event tag": event_tags,
        "flag": flags,
        "floor": floor_ids,
        "start of a flag": flags,
        "fixture": get_family("fixture"),
        "corpse": [name for name, fixture in get_family("fixture").items() if fixture.corpse],
        "monster": monsters,
        "region": get_family("region"),
        "branch": branches,
        "non-empty item class": {item.item_class for item in get_family("item").values()},
        "place": floor_ids | branches,
        "destination": {*floor_ids, *QUEST_PORTALS},
    }


def _collect_marks(structs: list[Any]) -> set[str]:
    """Return the cell-set names defined by the `structs` of one room or prefab."""
    marks = {struct.mark for struct in structs if isinstance(struct, PlacementStep)}
    for struct in structs:
        if isinstance(struct, RoomSpec | PrefabSpec):
            marks |= {*struct.map, *(MONSTER_ROOM_MARKS if getattr(struct, "horde", None) else ())}
    return marks


@cache
def _get_vocabulary_fields(schema: type) -> list[tuple[str, str]]:
    rows = [row for row in FIELD_VOCABULARIES if issubclass(schema, row[0])]
    return [(field, vocabulary) for _, fields, vocabulary in rows for field in fields.split()]


def _find_unknown_words(
    struct: Struct, vocabularies: Vocabularies
) -> Iterator[tuple[str, UserError]]:
    schema: type = type(struct)
    for field, vocabulary in _get_vocabulary_fields(schema):
        if (value := getattr(struct, field)) and (
            valid_words := vocabularies.get(vocabulary)
        ) is not None:
            for word in _iter_words(value, vocabulary):
                is_prefix = vocabulary.startswith("start")
                if not (
                    any(w.startswith(word) for w in valid_words)
                    if is_prefix
                    else word in valid_words
                ):
                    yield (
                        field,
                        create_unknown_name_error(
                            vocabulary, word, sorted(valid_words), list_all=True
                        ),
                    )


def _iter_words(value: str | tuple[str, ...] | None, vocabulary: str) -> Iterator[str]:
    for text in filter(None, value if isinstance(value, tuple) else [value]):
        if vocabulary == "place":
            for branch, numbers in parse_floor_selector(text):
                if numbers is ALL_FLOOR_NUMBERS:
                    yield branch
                else:
                    for number in dict.fromkeys((numbers.start, numbers.stop - 1)):
                        yield str(FloorId(branch, number))
        else:
            yield text.removeprefix("not ") if vocabulary == "shape" else text


def _find_inconsistent_keys(
    struct: Any, vocabularies: Vocabularies
) -> Iterator[tuple[str, UserError | str]]:
    """Yield errors in references between the keys of `struct`."""
    options = struct.one_of if isinstance(struct, PlacementStep) else ()
    if options and not any(option.weight for option in options):
        yield "one_of", "found no step with a positive `weight`; expected at least one"
    if isinstance(struct, fx.Power) and struct.emitter and struct.aim != "self":
        yield "emitter", f'found `aim` {struct.aim!r}; `emitter` requires `aim = "self"`'
    if isinstance(struct, MonsterSpec):
        names = [ability.name for ability in struct.abilities]
        for index, ability in enumerate(struct.abilities):
            if ability.name in names[:index]:
                yield f"abilities[{index}].name", f"{ability.name!r} is used twice"
            if not all(0 <= phase <= len(struct.phases) for phase in ability.phases):
                yield (
                    f"abilities[{index}].phases",
                    f"phase indexes must be 0 to {len(struct.phases)}",
                )
    elif isinstance(struct, PlacementStep) and struct.feature in vocabularies["corpse"]:
        for word in _iter_words(struct.detail, "monster"):
            if word not in vocabularies["monster"]:
                yield (
                    "detail",
                    create_unknown_name_error("monster", word, sorted(vocabularies["monster"])),
                )
    elif isinstance(struct, MonsterWeights) and struct.weights:
        pairs = [w if isinstance(w, tuple) else (w, w) for w in struct.weights.values()]
        if not all(map(any, zip(*pairs, strict=True))):
            yield "weights", "found only 0; expected a positive weight on every floor"
    elif isinstance(struct, ItemCost) and not (struct.item or struct.item_class):
        yield "item", "missing; expected `item` or `item_class`"
    elif isinstance(struct, ItemClassSpec):
        if struct.weight and struct.id not in vocabularies["non-empty item class"]:
            yield "weight", "found a positive weight, but no item has this class"
    elif isinstance(struct, RegionSpec):
        previous_id = f"{struct.branch}:{struct.floors[0] - 1}"
        if struct.floors[0] > 1 and previous_id not in vocabularies["place"]:
            yield "floors", f"no region or level defines {previous_id}, the floor above the first"
        if not (struct.branch.isascii() and struct.branch.isalpha()):
            yield "branch", f"found {struct.branch!r}; expected letters only"
        if struct.trap_count[1] and struct.traps and not any(struct.traps.values()):
            yield "trap_count", "found a positive count, but `traps` has no positive weight"
    elif isinstance(struct, TerrainSpec) and struct.key and "open" not in struct.reacts:
        yield "key", "`key` requires `reacts.open`, the terrain after unlocking"
