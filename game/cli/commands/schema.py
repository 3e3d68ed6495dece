"""`schema`: print the JSON Schema, or the Markdown reference, of content files."""

import json
from argparse import ArgumentParser, Namespace

from game.cli.reference.json_schema import build_json_schema


def configure_parser(parser: ArgumentParser) -> None:
    parser.add_argument("--markdown", action="store_true", help="print the reference page instead")


def run_command(args: Namespace) -> int:
    if args.markdown:
        from game.cli.reference.markdown_page import render_reference_page  # slow to import

        page = render_reference_page()
        print(json.dumps({"markdown": page}) if args.json else page.rstrip("\n"))
    else:
        print(json.dumps(build_json_schema(), indent=None if args.json else 2))
    return 0
