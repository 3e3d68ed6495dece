"""`python -m game.art`: build the sheet from its sources, and optionally a contact sheet."""

import argparse
import sys
from pathlib import Path

from game.art.contact_sheet import write_contact_sheet
from game.art.sheet_builder import build_sheet
from game.art.sprite_loader import ArtError
from game.art.sprite_sheet import SHEET_PATH
from game.core.errors import UserError


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m game.art", description="Build the tile sheet.")
    parser.add_argument("--contact", type=Path, metavar="FILE.png", help="also draw the sprites")
    parser.add_argument("prefix", nargs="*", help="draw only names that start so, like monster/")
    arguments = parser.parse_args()
    prefixes = tuple(arguments.prefix) or ("",)
    try:
        sheet = build_sheet()
        sheet.save_archive()
        print(f"{SHEET_PATH.name}: {len(sheet.sprites)} sprites, {len(sheet.glyphs)} glyphs")
        if arguments.contact:
            selected_sprites = {
                name: pixels for name, pixels in sheet.sprites.items() if name.startswith(prefixes)
            }
            if not selected_sprites:
                sys.exit(f"No sprite's name starts with {' or '.join(prefixes)}.")
            write_contact_sheet(arguments.contact, selected_sprites, sheet.glyphs)
    except (ArtError, UserError, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
