"""Logo, motto and picture above the title menu."""

from game.ui.core.frame import Area, Frame

LOGO_LINES = """
#  # #  # ###  #### ###  #   #  ##  #  # #    #####
#  # ## # #  # #    #  # #   # #  # #  # #      #
#  # # ## #  # ###  ###  #   # #### #  # #      #
#  # #  # #  # #    # #   # #  #  # #  # #      #
 ##  #  # ###  #### #  #   #   #  #  ##  ####   #
""".strip("\n").splitlines()
LOGO_ROW_COLOURS = ("yellow", "gold", "orange", "red", "crimson")
MOTTO = "Undervault: mind the walls, the doors and the bait."
# Illustrates MOTTO: treasure behind a wall, monsters behind a door and a mummy trap.
PICTURE_LINES = """
┌─────╦─────────┐   ┌─────────────┐   ┌───────────┐
│·!·$·║;····,,,·│   │·o·oo·O·o·o·o│   │·|··MMM··|·│
│$·=·?║···@·····├───┤oo·o·oo·Oo·o·├───┤····M)M····│
│·[·$·║·~~~·····'···+·o·Oo·o·o·oo·'···'·|··MMM··|·│
└─────╩─────────┴───┴─────────────┴───┴───────────┘
""".strip("\n").splitlines()
GLYPH_COLOURS = {
    "@": "white", "$": "gold", "!": "magenta", "=": "cyan", "?": "white", "[": "ice", ")": "yellow",
    "o": "orange", "O": "red", "M": "tan", "~": "blue", ",": "green", ";": "cyan", "+": "brown",
    "'": "brown", "·": "dark", "|": "dark",
}  # fmt: skip
PICTURE_HEIGHT = 6
FLOATING_LOGO_HEIGHT = len(LOGO_LINES) + 3


def draw_banner(frame: Frame, rows_below: int) -> int:
    """Draw the parts of the banner that fit, centred together with `rows_below` further rows.

    Return the y coordinate of the first row below the banner.
    """
    free_rows = frame.height - rows_below - 2
    if frame.width <= len(MOTTO) or free_rows < len(LOGO_LINES) + 3:
        y = max(free_rows // 2, 0)
        frame.draw_text((frame.width - len("Undervault")) // 2, y, "Undervault", "tan")
        return y + 2
    free_rows -= len(LOGO_LINES) + 1
    picture_height = (PICTURE_HEIGHT + frame.capabilities.sprites) * (free_rows > PICTURE_HEIGHT)
    x, y = (frame.width - len(MOTTO)) // 2, (free_rows - picture_height) // 2
    _draw_logo(frame, x, y)
    y += len(LOGO_LINES) + 1
    if picture_height:
        _draw_picture(frame, x, y + 2)
    return y + 2 + picture_height


def draw_floating_logo(frame: Frame, y: int) -> None:
    """Draw the logo and motto on a plate of `FLOATING_LOGO_HEIGHT` rows, over a map layer."""
    x = (frame.width - len(MOTTO)) // 2
    frame.fill_area(Area(x - 3, y, len(MOTTO) + 6, FLOATING_LOGO_HEIGHT))
    _draw_logo(frame, x, y + 1)


def _draw_logo(frame: Frame, x: int, y: int) -> None:
    for row, (line, colour) in enumerate(zip(LOGO_LINES, LOGO_ROW_COLOURS, strict=True), y):
        frame.draw_text(x, row, line.replace("#", "█"), colour)
    frame.draw_text(x, y + len(LOGO_LINES) + 1, MOTTO, "tan")


def _draw_picture(frame: Frame, x: int, y: int) -> None:
    if frame.capabilities.sprites:
        from game.ui.render.title_scene import draw_title_scene

        draw_title_scene(frame, Area(0, y, frame.width, PICTURE_HEIGHT))
        return
    for row, line in enumerate(PICTURE_LINES, y):
        spans = [(glyph, GLYPH_COLOURS.get(glyph, "grey")) for glyph in line]
        frame.draw_spans(x, row, spans, len(line), "black")
