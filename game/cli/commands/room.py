"""`room`: generate and print a single room."""

from argparse import ArgumentParser, Namespace

from game.cli.common.floor_output import add_output_options, print_floor
from game.cli.common.parallel import track_progress
from game.content.registry import get_content
from game.core.errors import UserError, resolve_name
from game.core.rng import create_rng
from game.mapgen.core.floor_ids import parse_floor_id
from game.mapgen.room_insertion import build_standalone_room, find_nearest_allowed_floor


def configure_parser(parser: ArgumentParser) -> None:
    parser.add_argument(
        "id", metavar="ID", help="a room id; the console's `list rooms` prints them"
    )
    parser.add_argument(
        "--place",
        dest="floor_id",
        metavar="PLACE",
        help="the floor to build it for (default: the shallowest that can have it)",
    )
    parser.add_argument("--seed", default="1", help="the seed: any text (default: 1)")
    parser.add_argument(
        "--count", type=int, default=1, metavar="N", help="number of variants (default: 1)"
    )
    add_output_options(parser)


def run_command(args: Namespace) -> int:
    room_id = resolve_name("room", args.id, get_content().room)
    floor_id = (
        parse_floor_id(args.floor_id)
        if args.floor_id
        else find_nearest_allowed_floor(get_content().room[room_id], "", 0)
    )
    if args.count < 1:
        raise UserError(f"--count must be at least 1, not {args.count}")
    rngs = (create_rng(args.seed, "room", room_id, floor_id, n + 1) for n in range(args.count))
    blueprints = (build_standalone_room(room_id, floor_id, rng) for rng in rngs)
    for number, blueprint in enumerate(track_progress(blueprints, args.count, "room"), 1):
        print_floor(args, blueprint, args.seed, number if args.count > 1 else None)
    return 0
