"""Generate floors from the prefab levels under assets/levels."""

from game.core.rng import create_rng
from game.mapgen.core.floor_ids import get_prefabs_by_floor
from game.mapgen.prefabs.parser import PrefabVariant, build_prefab_blueprint, get_variant_options
from game.mapgen.validation.prefab import validate_prefab
from game.mapgen.validation.retry import generate_until_valid
from game.model.blueprint import Blueprint


def generate_prefab_floor(
    seed: str, floor_id: str, variant: PrefabVariant | None = None
) -> Blueprint:
    """Generate the prefab at `floor_id`, rerolling random placements until it validates.

    `variant` (random if None) is chosen once, before the retries, so that variants that often fail
    validation are as likely as any other.
    """
    spec, variant_rng = get_prefabs_by_floor()[floor_id], create_rng(seed, "layout", floor_id)
    chosen_variant = variant or [
        variant_rng.choice(options) for options in get_variant_options(spec)
    ]
    return generate_until_valid(
        seed,
        floor_id,
        lambda rng: build_prefab_blueprint(spec, chosen_variant, rng),
        lambda blueprint: validate_prefab(spec, blueprint),
    )
