"""Snapshots of the careful bot's heroes, with no build, cached on disk for the balance tools."""

import tempfile
from pathlib import Path

from game.bot.bot import Bot
from game.bot.build_tactics import choose_subclass, choose_talent
from game.bot.religion_tactics import join_god
from game.bot.runner import MAX_TURNS_PER_FLOOR
from game.bot.strategies import CAREFUL_TACTICS, Strategy
from game.engine.game import Game
from game.engine.snapshot import create_snapshot
from game.model import commands

DEFAULT_CACHE_DIRECTORY = Path(tempfile.gettempdir()) / "undervault-heroes"
HERO_DEPTHS = (3, 7, 11, 18)  # one for each talent tier; D:11 is just after Tengu
NO_BUILD_STRATEGY = Strategy(
    "prudent",
    tuple(t for t in CAREFUL_TACTICS if t not in (choose_subclass, choose_talent, join_god)),
)


def add_cache_arguments(parser):
    parser.add_argument("--hero-seeds", default="1", help="runs that supply the heroes")
    parser.add_argument(
        "--cache",
        type=Path,
        default=DEFAULT_CACHE_DIRECTORY,
        help="the directory of hero snapshots; delete it after changing equipment or levels",
    )


def load_hero(cache_directory, role, seed, tier):
    """Return the snapshot of `role` on first arrival at `HERO_DEPTHS[tier]`.

    On a cache miss, the bot plays `seed` in god mode, so that weak heroes are sampled too.
    """
    paths = {key: cache_directory / f"{role}-{seed}-{key}.snapshot" for key in HERO_DEPTHS}
    if not paths[HERO_DEPTHS[tier]].exists():
        cache_directory.mkdir(parents=True, exist_ok=True)
        game = Game.start_run(str(seed), role)
        bot = Bot(game.world, game.step, NO_BUILD_STRATEGY)
        for hero_depth, path in paths.items():
            game.step(commands.ToggleGod())
            while game.world.run.max_depth < hero_depth:
                if bot.navigator.turn_count >= MAX_TURNS_PER_FLOOR:
                    game.step(commands.Goto(f"D:{game.world.run.max_depth + 1}"))
                bot.take_turn()
            game.step(commands.ToggleGod())
            path.write_bytes(create_snapshot(game))
    return paths[HERO_DEPTHS[tier]].read_bytes()
