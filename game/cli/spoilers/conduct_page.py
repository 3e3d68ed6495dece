"""The spoiler page for gods and challenges."""

from game.cli.spoilers.markdown import MarkdownBlocks, add_table_of_contents, format_entry
from game.content.registry import get_content
from game.descriptions.conducts import build_god_sections, describe_challenge
from game.mapgen.builders.altars import EARLY_ALTAR_COUNT


def render_conduct_page() -> MarkdownBlocks:
    registry = get_content()
    blocks = [
        f"Each run has the altars of {EARLY_ALTAR_COUNT} different gods on its early floors. "
        "Numbers are for a level 1 hero at depth 1."
    ]
    for god in registry.god.values():
        altar_text = f"Altar: {registry.fixture[god.altar].name}, on {god.places}."
        blocks += [f"## {god.name}", f"*{god.text}* {altar_text}" if god.text else altar_text]
        blocks += [format_entry(*section) for section in build_god_sections(god).items()]
    blocks.append("## Challenges")
    for challenge in registry.challenge.values():
        blocks.append(format_entry(challenge.name, describe_challenge(challenge), challenge.text))
    return add_table_of_contents(blocks)
