"""Base schemas, constrained types, id reference types and colour names."""

from typing import TYPE_CHECKING, Annotated, Literal, NewType

from msgspec import Meta, Struct

Colour = Literal[
    "white", "grey", "dark", "red", "crimson", "orange", "brown", "tan", "yellow", "gold",
    "lime", "green", "teal", "cyan", "ice", "blue", "navy", "violet", "magenta", "pink",
]  # fmt: skip
Element = Literal["physical", "fire", "cold", "shock", "poison", "acid", "magic", "dark", "holy"]
Force = Literal[
    "fire", "frost", "blast", "dig", "grow", "open", "close", "trample", "search",
    "power", "unpower",
]  # fmt: skip
SwitchLogic = Literal["all", "any", "odd"]

# Tags that the engine tests by name. Content may define any other tag; code that receives one as a
# `str` wraps it in `ContentTag`, so that mypy still rejects a misspelled literal.
EngineTag = Literal[
    "hero",
    "boss",
    "grudge",
    "undead",
    "demon",
    "construct",
    "elemental",
    "jelly",
    "support",
    "boss_idle",
    "boss_blocked",
]
ContentTag = NewType("ContentTag", str)
if TYPE_CHECKING:
    Tag = EngineTag | ContentTag
else:
    Tag = str  # msgspec rejects a union of two string types

Glyph = Annotated[str, Meta(min_length=1, max_length=1)]
TrimmedText = Annotated[str, Meta(pattern=r"^\S(.*\S)?$")]  # not empty, and no space at either end
Percent = Annotated[float, Meta(ge=0, le=100)]
SmallInt = Annotated[int, Meta(ge=0, le=100)]
PositiveInt = Annotated[int, Meta(ge=1, le=100_000)]

# `ref` lists the families that must contain the id; content.validation checks it.
BrandId = Annotated[str, Meta(extra={"ref": "brand"})]
ClassId = Annotated[str, Meta(extra={"ref": "item_class"})]
FieldId = Annotated[str, Meta(extra={"ref": "field"})]
FixtureId = Annotated[str, Meta(extra={"ref": "fixture"})]
ItemId = Annotated[str, Meta(extra={"ref": "item"})]
MonsterId = Annotated[str, Meta(extra={"ref": "monster"})]
ResourceId = Annotated[str, Meta(extra={"ref": "resource"})]
RoomId = Annotated[str, Meta(extra={"ref": "room"})]
SpellId = Annotated[str, Meta(extra={"ref": "spell"})]
StatusId = Annotated[str, Meta(extra={"ref": "status"})]
SubclassId = Annotated[str, Meta(extra={"ref": "subclass"})]
TalentId = Annotated[str, Meta(extra={"ref": "talent"})]
TemplateId = Annotated[str, Meta(extra={"ref": "template"})]
WeaponFamilyId = Annotated[str, Meta(extra={"ref": "weapon_family"})]
TerrainId = Annotated[str, Meta(extra={"ref": "terrain"})]


class Schema(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A table in a TOML file. Subclasses repeat `frozen` and `kw_only`, which mypy needs."""


class Entry(Schema, frozen=True, kw_only=True):
    """A `[family.id]` table. The loader sets `id`, and derives `name` from it by default."""

    id: str
    name: TrimmedText  # the display name
    text: str = ""  # flavour text; numeric descriptions are generated from the other keys


class ItemRoll(Schema, frozen=True, kw_only=True):
    """Parameters for generating an item. Without `item` or `item_class`, any item is eligible."""

    item: ItemId | tuple[ItemId, ...] = ()  # chosen uniformly
    item_class: ClassId | tuple[ClassId, ...] = ()
    stack: int | tuple[int, int] | None = None  # default: the item's usual stack
    tier_bonus: int = 0  # equipment is generated as if this many regions deeper
    level: int | None = None  # default: usually 0, sometimes 1 or 2
    upgrade_chance: Percent = 0.0  # probability of one extra level
    cursed: bool | None = None  # default: random
    brand: BrandId | tuple[BrandId, ...] = ()  # one is chosen; default: usually unbranded
    chance: Percent = 100.0  # probability of generating an item
