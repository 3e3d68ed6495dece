"""Limits on content values, beyond the constraints in the schemas.

They apply when content is validated, not when it is parsed, so tightening one never prevents a save
with an embedded mod from opening. A rule is named `key`, for that key in every schema, or
`Schema.key`, which takes precedence. A number with no rule has `DEFAULT_BOUNDS`.
"""

from msgspec import Struct
from msgspec.structs import replace

Bounds = tuple[float, float]  # inclusive

DEFAULT_BOUNDS: Bounds = (-1_000_000, 1_000_000)
MAX_NESTING_DEPTH = 40  # levels of nested tables and lists
MAX_LIST_LENGTH = 3000  # above the cell count of the largest floor
MAX_TEXT_LENGTH = 10_000
# Per command. An effect costs 1, plus 1 for each target and each ten cells of its area. Further
# effects are skipped, which also ends hooks that trigger each other indefinitely.
MAX_EFFECT_COST = 10_000
MAX_FLOOR_ITEMS = 2000  # ground items; a stack counts as one
MAX_FLOOR_SPAWNS = 5000  # generated items, monsters and fixtures

# The bounds of every number in the value of each space-separated rule name.
_RULES_BY_BOUNDS: dict[Bounds, str] = {
    (0, 0xFFFFFF): "colours",
    (0, 1_000_000): "weight weights price gold turns cooldown below_food",
    (0, 10_000): "accuracy evasion damage armour percent",
    (0, 1000): "count times mana uses charges depths",
    (0, 255): "fuel decay",
    (0, 200): "population loot trap_count features RegionSpec.gold rects points routes centre "
    "radii in_line on_entering TerrainPatch.scale",
    (0, 50): "Summon.count rooms",
    (0, 10): "special_rooms FeelingSpec.traps FeelingSpec.hidden_rooms",
    (0, 100): "hidden_rooms phases",
    (1, 100_000): "stack",
    (1, 1000): "speed attack_speed ItemSpec.delay MonsterSpec.level",
    (1, 99): "floors RegionSpec.depths",
    (1, 50): "pack",
    (0.1, 3): "FeelingSpec.size",
    (-100, 100): "distance tier_bonus ItemRoll.level",
    (-1000, 1000): "scale resist per_level",
    (-10_000, 10_000): "bonus",
}
_BOUNDS_BY_RULE = {
    rule: bounds for bounds, rules in _RULES_BY_BOUNDS.items() for rule in rules.split()
}
# Stats in `bonus` and `per_level` that multiply the work done in one turn.
STAT_BOUNDS: dict[str, Bounds] = {
    "blows": (-20, 20),
    "reach": (-20, 20),
    "search": (-80, 80),
    "sight": (-100, 100),
    "speed": (-1000, 1000),
    "attack_speed": (-1000, 1000),
}
# Every other pair of integers is a range, whose ends must be in order.
_COORDINATE_RULES = {"centre", "points", "routes", "size", "at"}
# The rules choose one element of these lists.
_NON_EMPTY_RULES = {"OneOf.options", "DialogueLine.text", "WeaponTable.brand", "weapons"}
_MAX_LENGTH_BY_RULE = {"name": 100, "plural": 100, "verb": 100, "effects": 100, "abilities": 100}

# C0 and C1 controls, line separators and bidirectional overrides.
_CONTROL_CHARACTERS = "\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069"
_FORBIDDEN_IN_LINE = f"[{_CONTROL_CHARACTERS}\t\n]"
_FORBIDDEN_IN_PARAGRAPHS = f"[{_CONTROL_CHARACTERS}\t]"
_FORBIDDEN_IN_GRID = f"[{_CONTROL_CHARACTERS}]"
_FORBIDDEN_BY_RULE = {
    "text": _FORBIDDEN_IN_PARAGRAPHS,
    "map": _FORBIDDEN_IN_GRID,
    "pixels": _FORBIDDEN_IN_GRID,
}


class Limits(Struct, frozen=True):
    """The limits on one key's value, and on the elements nested in it."""

    bounds: Bounds = DEFAULT_BOUNDS
    is_ordered: bool = True
    is_non_empty: bool = False
    max_length: int | None = None  # default: MAX_LIST_LENGTH or MAX_TEXT_LENGTH
    forbidden_characters: str = _FORBIDDEN_IN_LINE  # a regular expression
    is_stat_table: bool = False


def get_limits(schema: type, key: str) -> Limits:
    """Return the limits on `key` in the struct type `schema`."""
    rules = [*(f"{base.__name__}.{key}" for base in schema.__mro__), key]
    return Limits(
        next((_BOUNDS_BY_RULE[rule] for rule in rules if rule in _BOUNDS_BY_RULE), DEFAULT_BOUNDS),
        _COORDINATE_RULES.isdisjoint(rules),
        not _NON_EMPTY_RULES.isdisjoint(rules),
        _MAX_LENGTH_BY_RULE.get(key),
        _FORBIDDEN_BY_RULE.get(key, _FORBIDDEN_IN_LINE),
        key in ("bonus", "per_level"),
    )


def get_entry_limits(limits: Limits, name: str) -> Limits:
    """Return the limits on the entry `name` of a table that has `limits`."""
    if limits.is_stat_table and name in STAT_BOUNDS:
        return replace(limits, bounds=STAT_BOUNDS[name])
    return limits
