"""The parts of `--help` that need the content or the environment, computed only on request."""

from collections.abc import Container
from textwrap import fill

from game.content.registry import get_content
from game.core.directories import get_saves_directory

ID_LIST_HEADINGS = {
    "role": "roles",
    "subclass": "subclasses",
    "god": "gods",
    "challenge": "challenges",
}


def format_help_epilog(option_names: Container[str]) -> str:
    """Return the valid ids for each of `option_names` that takes one, and the save directory."""
    sections = [
        f"{heading}:\n"
        + fill(
            ", ".join(getattr(get_content(), family)),
            width=78,
            initial_indent="  ",
            subsequent_indent="  ",
        )
        for family, heading in ID_LIST_HEADINGS.items()
        if f"--{family}" in option_names
    ]
    return "\n\n".join([*sections, f"default save directory:\n  {get_saves_directory()}"])
