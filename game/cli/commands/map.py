"""`map`: print the floors of a seed."""

from argparse import ArgumentParser, Namespace

from game.cli.common.floor_output import add_output_options, print_floor
from game.cli.common.parallel import track_progress
from game.cli.common.seed_range import SEEDS_HELP, parse_seed_range
from game.mapgen.builders.dungeon_plan import create_dungeon_plan
from game.mapgen.core.floor_ids import list_floor_ids, list_main_floor_ids, parse_floor_id
from game.mapgen.generator import generate_floor

FLOOR_GROUPS = {"main": list_main_floor_ids, "all": list_floor_ids}


def configure_parser(parser: ArgumentParser) -> None:
    parser.add_argument(
        "floor_id", metavar="PLACE", help="a floor, such as D:7 or Lair:2; main for D:1-26; or all"
    )
    seed_options = parser.add_mutually_exclusive_group()
    seed_options.add_argument("--seed", default="1", help="the seed: any text (default: 1)")
    seed_options.add_argument("--seeds", metavar="A-B", help=SEEDS_HELP)
    add_output_options(parser)


def run_command(args: Namespace) -> int:
    get_floor_ids = FLOOR_GROUPS.get(args.floor_id.lower())
    floor_ids = get_floor_ids() if get_floor_ids else [parse_floor_id(args.floor_id)]
    seeds = [args.seed] if args.seeds is None else parse_seed_range(args.seeds)
    plans, total = (create_dungeon_plan(str(seed)) for seed in seeds), len(seeds) * len(floor_ids)
    floors = (
        (generate_floor(plan, floor_id), plan.seed) for plan in plans for floor_id in floor_ids
    )
    for number, (blueprint, seed) in enumerate(track_progress(floors, total, "floor"), 1):
        print_floor(args, blueprint, seed, number if total > 1 else None)
    return 0
