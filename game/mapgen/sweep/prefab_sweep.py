"""Generate prefabs repeatedly to find a seed or variant that cannot pass validation."""

from collections.abc import Iterator
from math import prod

from game.mapgen.core.floor_ids import get_prefabs_by_floor
from game.mapgen.prefabs.generator import generate_prefab_floor
from game.mapgen.prefabs.parser import PrefabVariant, get_variant_options


def validate_prefabs(seed: str) -> list[str]:
    """Generate every prefab for `seed`; return one message per failure."""
    return [
        error
        for floor_id in get_prefabs_by_floor()
        for error in _try_generate_prefab(seed, floor_id)
    ]


def iter_prefab_variants() -> Iterator[tuple[str, int]]:
    """Yield `(floor_id, variant_index)` for every variant of every prefab."""
    for floor_id, spec in sorted(get_prefabs_by_floor().items()):
        for variant_index in range(prod(map(len, get_variant_options(spec)))):
            yield floor_id, variant_index


def get_prefab_variant(floor_id: str, variant_index: int) -> PrefabVariant:
    """Decode `variant_index` as a mixed-radix number with one digit per option set."""
    variant = []
    for options in get_variant_options(get_prefabs_by_floor()[floor_id]):
        variant_index, option_index = divmod(variant_index, len(options))
        variant.append(options[option_index])
    return variant


def validate_prefab_variant(variant_key: tuple[str, int]) -> list[str]:
    """Generate `variant_key`, a `(floor_id, variant_index)` pair; return any failure messages."""
    floor_id, variant_index = variant_key
    return _try_generate_prefab(
        str(variant_index), floor_id, get_prefab_variant(floor_id, variant_index)
    )


def _try_generate_prefab(
    seed: str, floor_id: str, variant: PrefabVariant | None = None
) -> list[str]:
    try:
        generate_prefab_floor(seed, floor_id, variant)
    except Exception as error:  # report the failure and continue the sweep
        return [f"{floor_id}: {type(error).__name__}: {error}"]
    return []
