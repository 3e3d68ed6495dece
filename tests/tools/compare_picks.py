"""Print how often each talent, god or artifact is the best pick in paired trials. Usage:

    python -m tests.tools.compare_picks talents --seeds 1-44 [--only knight --only sentinel]
    python -m tests.tools.compare_picks gods --seeds 1-44 --hero-seeds 1-2

docs/picks.md explains the trials and the columns.
"""

import json
from argparse import ArgumentParser
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import fmean, stdev
from typing import NamedTuple

from game.cli.common.seed_range import parse_seed_range
from game.content.registry import get_content
from game.content.schemas import effects as fx
from game.core.rng import create_rng
from game.ecs.components import Inventory
from game.ecs.world import PLAYER_ID
from game.effects.dispatch import run_hook
from game.model import commands
from game.model.items import Item
from game.rules.inventory import add_to_inventory, unequip_item
from game.rules.progression import get_equipped_letters
from tests.tools.hero_cache import HERO_DEPTHS, add_cache_arguments, load_hero
from tests.tools.pick_trials import SCENARIOS, TrialRun, create_trial, run_commands

CONTROL = "none"  # the same trial without any of the options
ROLE_TIER_COUNT = 2  # later talent tiers belong to the subclass
TRIAL_PIETY = 40


class Choice(NamedTuple):
    name: str
    specs: list  # of the options
    apply_option: Callable  # (game, option id, tier)
    wave_count: int  # several, if the options have a charge that must be earned again
    role: str = ""  # default: varies between trials
    subclass: str = ""
    tier: int | None = None


def add_talent(game, spec_id, tier):
    run_commands(game, [commands.AddTalent(spec_id)])


def add_god(game, spec_id, tier):
    run_commands(game, [commands.SetGod(spec_id), commands.SetPiety(TRIAL_PIETY)])


def add_artifact(game, spec_id, tier):
    """Equip `spec_id` at level `tier`, which stands for its growth by that depth."""
    inventory = game.world.get_component(PLAYER_ID, Inventory)
    for letter in get_equipped_letters(inventory, "charm")[1:]:
        unequip_item(game.world, PLAYER_ID, letter)
    inventory.equipped.append(add_to_inventory(inventory, Item(spec_id, level=tier)))


def start_with_option(game, choice, spec, tier):
    """Apply the option `spec`, and run its `on_floor` hook as if the hero had just arrived."""
    choice.apply_option(game, spec.id, tier)
    world = game.world
    run_hook(world, [(spec.on_floor, 0, spec)], PLAYER_ID, world.get_position(PLAYER_ID))


def list_choices(family):
    registry = get_content()
    if family == "gods":
        return [Choice(family, list(registry.god.values()), add_god, 3)]
    if family == "artifacts":
        specs = [spec for spec in registry.item.values() if spec.item_class == "artifact"]
        return [Choice(family, specs, add_artifact, 3)]
    choices = []
    for role in registry.role.values():
        for owner in (role, *(registry.subclass[key] for key in role.subclasses)):
            subclass_id, first_tier = ("", 0) if owner is role else (owner.id, ROLE_TIER_COUNT)
            for tier, talent_ids in enumerate(owner.talent_tiers, first_tier):
                specs = [registry.talent[key] for key in talent_ids]
                name = f"{owner.id} {tier + 1}"
                choices.append(Choice(name, specs, add_talent, 1, role.id, subclass_id, tier))
    return choices


def list_build_commands(role_id, subclass_id, talent_count, rng):
    """Return the commands that give `subclass_id` and a random talent of each earlier tier."""
    registry = get_content()
    tiers = registry.role[role_id].talent_tiers
    if subclass_id:
        tiers += registry.subclass[subclass_id].talent_tiers
    subclass_commands = [commands.SetSubclass(subclass_id)] if subclass_id else []
    return subclass_commands + [commands.AddTalent(rng.choice(t)) for t in tiers[:talent_count]]


def list_source_names(spec):
    """Return the `source_name` of each hook and power that `spec` gives."""
    spell_ids = list(spec.grants)
    for effect in getattr(spec, "on_learn", ()):
        spell_ids += effect.spells if isinstance(effect, fx.Learn) else ()
    spells = [get_content().spell[key] for key in spell_ids]
    return [f"your {spec.name}", *(f"your {s.name}" if s.mana else s.name for s in spells)]


def play_paired_trial(choice, seed, hero_seeds, cache_directory):
    """Return a record of the trial `seed`, with the result of each option and of `CONTROL`."""
    registry, rng = get_content(), create_rng(str(seed), choice.name)
    role_id = choice.role or list(registry.role)[seed % len(registry.role)]
    tier, subclass_id, talent_count = choice.tier, choice.subclass, choice.tier
    if tier is None:
        tier = seed % len(HERO_DEPTHS)
        subclass_id = rng.choice(registry.role[role_id].subclasses) * (tier >= ROLE_TIER_COUNT)
        talent_count = tier + 1
    scenario_name = list(SCENARIOS)[seed % len(SCENARIOS)]
    trial = create_trial(
        load_hero(cache_directory, role_id, rng.choice(hero_seeds), tier),
        tier,
        f"{choice.name} {seed}",
        SCENARIOS[scenario_name],
        list_build_commands(role_id, subclass_id, talent_count, rng),
    )
    control = TrialRun(trial, lambda game: None).play_waves(choice.wave_count)
    results = {CONTROL: {"cost": control.cost, "died": control.has_died, "sources": []}}
    for spec in choice.specs:
        apply_option = partial(start_with_option, choice=choice, spec=spec, tier=tier)
        result = TrialRun(trial, apply_option).play_waves(choice.wave_count)
        sources = [name for name in list_source_names(spec) if result.effect_counts[name]]
        results[spec.id] = {"cost": result.cost, "died": result.has_died, "sources": sources}
    return {
        "choice": choice.name,
        "seed": seed,
        "role": role_id,
        "scenario": scenario_name,
        "results": results,
    }


def find_best_option(results, option_ids):
    """Return the one of `option_ids` with the strictly lowest cost, or None for a tie."""
    first, second = sorted(option_ids, key=lambda key: results[key]["cost"])[:2]
    return first if results[first]["cost"] < results[second]["cost"] else None


def format_rows(choice_name, records):
    """Yield a Markdown table row for each option in `records`, and one for the ties."""
    trials = [record["results"] for record in records]
    # Staying godless is a pick; declining a talent or an artifact is not.
    option_ids = [key for key in trials[0] if key != CONTROL or choice_name == "gods"]
    winners = [find_best_option(results, option_ids) for results in trials]

    def format_share(flags):
        return f"{100 * fmean(flags):.0f}%"

    for key in option_ids:
        savings = [results[CONTROL]["cost"] - results[key]["cost"] for results in trials]
        is_triggered = [bool(results[key]["sources"]) for results in trials]
        is_best = [winner == key for winner in winners]
        cells = (
            f"{choice_name} (ties {format_share([not w for w in winners])})"
            * (key == option_ids[0]),
            key,
            format_share(is_best),
            format_share(is_triggered),
            format_share([a and b for a, b in zip(is_best, is_triggered, strict=True)]),
            f"{fmean(savings):.0f} ± {stdev(savings) / len(savings) ** 0.5:.0f}",
        )
        yield f"| {' | '.join(cells)} |"


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("family", choices=("talents", "gods", "artifacts"))
    parser.add_argument("--seeds", default="1-44", help="one trial for each")
    parser.add_argument("--only", action="append", help="a prefix of the choices to measure")
    add_cache_arguments(parser)
    parser.add_argument("--records", type=Path, help="append each trial to this JSON Lines file")
    args = parser.parse_args()
    seeds, hero_seeds = parse_seed_range(args.seeds), list(parse_seed_range(args.hero_seeds))
    if len(seeds) < 2:
        parser.error("--seeds needs at least 2 seeds for a standard error")
    print(
        "| Choice | Option | Best | Triggered | Best and triggered | Saving |\n" + "|---" * 6 + "|"
    )
    for choice in list_choices(args.family):
        if args.only and not choice.name.startswith(tuple(args.only)):
            continue
        records = [play_paired_trial(choice, int(seed), hero_seeds, args.cache) for seed in seeds]
        print(*format_rows(choice.name, records), sep="\n", flush=True)
        if args.records:
            with args.records.open("a") as file:
                file.writelines(json.dumps(record) + "\n" for record in records)


if __name__ == "__main__":
    main()
