"""The Markdown spoiler guide. All numbers come from the content or from rule constants."""

from game.cli.spoilers.conduct_page import render_conduct_page
from game.cli.spoilers.content_pages import (
    render_feature_page,
    render_item_page,
    render_monster_page,
    render_role_page,
)
from game.cli.spoilers.markdown import MarkdownBlocks, format_table
from game.cli.spoilers.room_page import render_region_table, render_room_page
from game.core.grammar import join_with_and
from game.rules.builds import TALENT_LEVELS
from game.rules.damage import FULL_REGENERATION_TURNS
from game.rules.item_stats import DEFICIT_DELAY_FACTOR, DEFICIT_ROLL_DIVISOR
from game.rules.movement import FALL_DAMAGE_DIVISOR
from game.rules.progression import HP_PER_LEVEL, MAX_FOOD, MAX_XP_LEVEL_DIFFERENCE
from game.rules.search import SEARCH_RADIUS
from game.rules.status_effects import BOSS_STATUS_DURATION_DIVISOR
from game.systems.regeneration import TURNS_PER_MANA_POINT

GUIDE_PAGES = {
    "rooms": (render_room_page, "hidden rooms, monster rooms and their odds, puzzles and arenas"),
    "monsters": (render_monster_page, "every monster, by where it is met"),
    "items": (render_item_page, "weapons, armour, potions, scrolls, wands, relics and brands"),
    "features": (render_feature_page, "traps, plants, altars, wells and alchemy"),
    "heroes": (render_role_page, "roles, talents, spells and statuses"),
    "gods": (render_conduct_page, "religions and challenges"),
}
GENERATED_NOTICE = "Written by `undervault guide` from the game's data; edit that, not this page."


def render_guide_pages() -> dict[str, str]:
    """Return the Markdown text of each page, keyed by relative path."""
    blocks_by_path = {"spoilers.md": ["# Spoilers", GENERATED_NOTICE, *_render_index_page()]}
    for name, (render_page, _) in GUIDE_PAGES.items():
        page_notice = f"{GENERATED_NOTICE} Back to [all spoilers](../spoilers.md)."
        blocks_by_path[f"spoilers/{name}.md"] = [f"# Spoilers: {name}", page_notice, *render_page()]
    return {
        path: "\n\n".join(filter(None, blocks)) + "\n" for path, blocks in blocks_by_path.items()
    }


def _render_index_page() -> MarkdownBlocks:
    page_rows = [
        (f"[{name.capitalize()}](spoilers/{name}.md)", description)
        for name, (_, description) in GUIDE_PAGES.items()
    ]
    talent_levels = join_with_and([str(level) for level in TALENT_LEVELS])
    rules = [
        "A blow hits if an even roll up to the accuracy beats one up to the evasion. Its damage, "
        "less a roll of the armour, tends to the middle of its range. Armour stops only physical "
        "damage. A monster that has not seen you is always hit.",
        f"Each point of strength that you lack for a weapon divides your accuracy by "
        f"{DEFICIT_ROLL_DIVISOR} and multiplies the time of a "
        f"blow by {DEFICIT_DELAY_FACTOR}. Armour does the same "
        "to evasion and steps. Each upgrade lowers the strength needed by one.",
        f"A level adds {HP_PER_LEVEL} health. Talents come at levels {talent_levels}. A monster "
        f"more than {MAX_XP_LEVEL_DIFFERENCE} levels "
        "below you gives no experience and no chance loot.",
        f"Health returns in full over {FULL_REGENERATION_TURNS} "
        "turns, and so does a monster's while "
        f"you are on another floor. A point of mana takes {TURNS_PER_MANA_POINT} turns. A full "
        f"stomach lasts {MAX_FOOD}.",
        f"One search finds everything within {SEARCH_RADIUS} squares. Beside the door of "
        "a room that you have not entered, it also tells you what is inside.",
        "Taking the stairs takes a turn on the floor that you leave. Nearby allies come along.",
        f"A fall costs one part in {FALL_DAMAGE_DIVISOR} of your full health.",
        "Harmful statuses last one part in "
        f"{BOSS_STATUS_DURATION_DIVISOR} as long on a boss. You always "
        "get one action between two spells of helplessness.",
    ]
    return [
        format_table(("Page", "What is in it"), page_rows),
        "## Rules worth knowing",
        "\n".join(f"- {rule}" for rule in rules),
        "## Where things are",
        render_region_table(),
    ]
