"""`bot`: play complete runs with a bot and summarize the results."""

from argparse import ArgumentParser, Namespace
from typing import Any

import msgspec

from game.bot.branch_goals import ALL_BRANCHES, list_branch_goals
from game.bot.runner import NO_GOD, RunResult, play_run
from game.bot.smoke_run import SMOKE_RUN_STRATEGY_NAME, play_smoke_run
from game.bot.statistics import summarize_results
from game.bot.strategies import STRATEGIES
from game.cli.common.parallel import add_jobs_option, map_parallel
from game.cli.common.seed_range import SEEDS_HELP, parse_seed_range
from game.cli.common.session_options import add_challenge_option, resolve_challenge_ids
from game.content.registry import get_content
from game.core.errors import UserError, resolve_name

Job = tuple[str, str, str, dict[str, Any]]  # seed, role, style, keyword arguments of `play_run`


def configure_parser(parser: ArgumentParser) -> None:
    parser.add_argument("--seeds", required=True, metavar="A-B", help=SEEDS_HELP)
    parser.add_argument("--role", help="the role to play (default: every role on every seed)")
    parser.add_argument(
        "--style",
        default="careful",
        help="careful (default), basic (only sidesteps, strikes and drinks), reckless, "
        "or tour (visits every floor, using cheats)",
    )
    parser.add_argument(
        "--god",
        metavar="ID",
        help=f"the god to worship from the start, or {NO_GOD} (default: that of the first altar)",
    )
    parser.add_argument(
        "--subclass",
        metavar="ID",
        help="the subclass to take; implies its role (default: chosen by the seed)",
    )
    parser.add_argument(
        "--visit",
        action="append",
        metavar="BRANCH",
        help=f"a side branch or quest to clear, such as Lair or Arc, or {ALL_BRANCHES}; repeatable",
    )
    add_challenge_option(parser)
    add_jobs_option(parser)


def run_command(args: Namespace) -> int:
    seeds, style = (
        parse_seed_range(args.seeds),
        resolve_name("style", args.style, [*STRATEGIES, SMOKE_RUN_STRATEGY_NAME]),
    )
    roles = list(get_content().role)
    roles = roles if args.role is None else [resolve_name("role", args.role, roles)]
    options: dict[str, Any] = {"challenge_ids": resolve_challenge_ids(args)}
    if args.god is not None:
        options["god_id"] = resolve_name("god", args.god, [*get_content().god, NO_GOD])
    if args.subclass is not None:
        subclass_id = resolve_name("subclass", args.subclass, get_content().subclass)
        options["subclass_id"] = subclass_id
        roles = [role for role in roles if subclass_id in get_content().role[role].subclasses]
        if not roles:
            raise UserError(f"{subclass_id} is not a subclass of {args.role or 'any role'}")
    if args.visit:
        branches = list(list_branch_goals())
        names = [resolve_name("branch", name, [*branches, ALL_BRANCHES]) for name in args.visit]
        options["branches"] = branches if ALL_BRANCHES in names else names
    if style == SMOKE_RUN_STRATEGY_NAME and any(options.values()):
        raise UserError(f"--style {style} takes no --god, --subclass, --visit or --challenge")
    jobs = ((str(seed), role, style, options) for seed in seeds for role in roles)
    results = []
    for result in map_parallel(_run_job, jobs, len(seeds) * len(roles), "run", args):
        results.append(result)
        if args.json:
            print(msgspec.json.encode(result).decode(), flush=True)
    if not args.json:
        print("\n".join(summarize_results(results)))
    return int(any(result.outcome in ("stuck", "crashed") for result in results))


def _run_job(job: Job) -> RunResult:
    seed, role, style, options = job
    return (
        play_smoke_run(seed, role)
        if style == SMOKE_RUN_STRATEGY_NAME
        else play_run(seed, role, style, **options)
    )
