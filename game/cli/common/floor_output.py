"""Text, JSON and PNG output of generated floors for `map` and `room`."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from game.mapgen.json_export import serialize_floor
from game.model.blueprint import Blueprint


def add_output_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--png", type=Path, metavar="FILE", help="also save a picture; several are numbered"
    )
    parser.add_argument("--ascii", action="store_true", help="draw with ASCII only")


def print_floor(args: Namespace, blueprint: Blueprint, seed: str, image_number: int | None) -> None:
    """Output `blueprint` in the formats selected by `args`.

    `image_number` is appended to the PNG file name, unless it is None.
    """
    if args.png:
        from game.backends.screenshot import save_png
        from game.ui.render.map_preview import render_preview

        path: Path = args.png
        if image_number is not None:
            path = path.parent / f"{path.stem}-{image_number}{path.suffix}"
        save_png(render_preview(blueprint, tiled=True), path, zoom=1)
    if args.json:
        print(json.dumps(serialize_floor(blueprint, seed)))
        return
    # Lazy import: JSON output needs no rendering code.
    from game.ui.render.map_preview import (
        render_preview,
    )

    floor = blueprint.floor
    notable_room_ids = [
        room.id for room in floor.rooms if room.kind not in ("standard", "connection")
    ]
    feeling = f", feeling: {floor.feeling}" if floor.feeling else ""
    print(f"{floor.floor_id}, {floor.title}, seed {seed!r}{feeling}")
    print(*render_preview(blueprint, ascii_only=args.ascii).get_lines(), sep="\n")
    print(", ".join(notable_room_ids), end="\n\n" if notable_room_ids else "\n")
