"""Creation of `Message` events from templates and arguments."""

from collections.abc import Mapping
from typing import NamedTuple

from game.content.messages import MessageArguments, Tone, get_template, render_template
from game.ecs.events import Message


class CreatureName(NamedTuple):
    """A message argument that names creatures, with the facts that logic needs about them."""

    text: str
    monster_ids: tuple[str, ...] = ()  # empty for the player and for unseen monsters
    is_player: bool = False
    is_generic: bool = False  # "the orc", as opposed to "Goo", "your dog" or "something"


MessageArgument = str | int | CreatureName


def create_message(
    template_id: str, arguments: Mapping[str, MessageArgument], turn: int, tone: Tone | None = None
) -> Message:
    """Render `template_id` with `arguments`. `tone` overrides the tone of the template."""
    template = get_template(template_id)
    values: MessageArguments = {}
    monster_ids: tuple[str, ...] = ()
    is_second_person = is_mergeable = False
    for name, argument in arguments.items():
        if not isinstance(argument, CreatureName):
            values[name] = argument
            continue
        values[name] = argument.text
        monster_ids += argument.monster_ids
        if name == "subject":
            is_second_person = argument.is_player
            is_mergeable = argument.is_generic and template.mergeable
    text = render_template(template_id, values, is_second_person)
    return Message(
        text, tone or template.tone, turn, template_id, values, monster_ids, is_mergeable
    )
