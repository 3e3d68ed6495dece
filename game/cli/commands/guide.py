"""`guide`: generate the spoiler pages from the active content."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from game.cli.spoilers import render_guide_pages
from game.cli.spoilers.escaping import escape_tables
from game.storage.mods import ModSet, activate_mods, get_active_mods


def configure_parser(parser: ArgumentParser) -> None:
    parser.add_argument(
        "directory",
        nargs="?",
        type=Path,
        default=Path("docs"),
        metavar="DIR",
        help="the output directory (default: docs)",
    )


def run_command(args: Namespace) -> int:
    mods = get_active_mods()
    activate_mods(ModSet(tables=escape_tables(mods.tables)))
    try:
        pages = render_guide_pages()
    finally:
        activate_mods(mods)
    for name, text in pages.items():
        path = args.directory / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8", newline="\n")
        print(json.dumps({"wrote": str(path)}) if args.json else f"Wrote {path}")
    return 0
