"""One sentence for the same event on several monsters: "5 kobolds wake."."""

from collections import Counter
from collections.abc import Sequence

from game.content.messages import get_template, render_template
from game.content.registry import get_content
from game.core.grammar import format_range, join_with_and, to_plural_verb
from game.ecs.events import Message
from game.rules.naming import format_monster_name

MAX_NAMED_KINDS = 2  # a group with more kinds is called "monsters"
VERB_ARGUMENTS = ("verb", "predicate")  # supplied in the third person singular


def merge_messages(messages: Sequence[Message]) -> tuple[Message, int]:
    """Return one message and its repeat count for `messages`, which differ at most in their
    `subject` and `amount` arguments.
    """
    first = messages[0]
    if len(messages) == 1 or not first.is_mergeable:
        return first, len(messages)
    template_id = first.template_id
    try:
        template = get_template(template_id)
    except KeyError:  # a saved message whose template no longer exists
        return first, len(messages)
    arguments = dict(first.arguments)
    names = list(dict.fromkeys(str(message.arguments["subject"]) for message in messages))
    kind_counts = Counter(message.monster_ids[0] for message in messages)
    is_counted = template.once and kind_counts.keys() <= get_content().monster.keys()
    if is_counted:
        names = [format_monster_name(kind, count) for kind, count in kind_counts.items()]
    if len(names) > MAX_NAMED_KINDS:
        names = [f"{len(messages)} monsters" if is_counted else "several monsters"]
    arguments["subject"] = join_with_and(names)
    is_plural = is_counted or len(kind_counts) > 1
    if is_plural and template.text.startswith("{subject}"):
        arguments |= {
            k: to_plural_verb(str(arguments[k])) for k in VERB_ARGUMENTS if k in arguments
        }
    if "amount" in arguments:
        amounts = [int(message.arguments["amount"]) for message in messages]
        arguments["amount"] = format_range((min(amounts), max(amounts)))
    # The plural form of an English verb equals its second-person form.
    text = render_template(template_id, arguments, is_second_person=is_plural)
    return Message(text, first.tone, first.turn), 1 if is_counted else len(messages)
