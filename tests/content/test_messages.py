"""The message templates agree with the calls that use them."""

import ast
from pathlib import Path
from string import Formatter

import pytest

import game
from game.content.messages import get_template, load_topic
from game.core.directories import ASSETS_DIRECTORY
from game.ecs.messages import CreatureName, create_message

# Function name to the index of its `template_id` parameter.
TEMPLATE_ID_INDEXES = {
    "log_message": 0,
    "create_message": 0,
    "render_template": 0,
    "create_stop": 1,
    "log_creature_message": 2,
}


def list_template_ids(node):
    """Return the ids of a string literal or of a conditional expression of literals."""
    if isinstance(node, ast.IfExp):
        return list_template_ids(node.body) + list_template_ids(node.orelse)
    if isinstance(node, ast.Name) and node.id == "template_id":  # forwarded by a wrapper
        return []
    assert isinstance(node, ast.Constant), f"template id {ast.unparse(node)} is not a literal"
    return [node.value]


def find_template_uses():
    """Yield (location, template id, argument names) for each use in the source."""
    for path in Path(game.__file__).parent.rglob("*.py"):
        source = path.read_text(encoding="utf-8")
        if not any(name in source for name in TEMPLATE_ID_INDEXES):
            continue
        for call in ast.walk(ast.parse(source)):
            if not isinstance(call, ast.Call):
                continue
            function_name = ast.unparse(call.func).rpartition(".")[2]
            if function_name not in TEMPLATE_ID_INDEXES:
                continue
            if function_name in ("create_message", "render_template"):
                names = {key.value for key in getattr(call.args[1], "keys", ())}
            else:
                names = {keyword.arg for keyword in call.keywords} - {"tone"}
            if function_name == "log_creature_message":
                names.add("subject")
            for template_id in list_template_ids(call.args[TEMPLATE_ID_INDEXES[function_name]]):
                yield f"{path.name}:{call.lineno}", template_id, names


def test_every_template_is_used_with_exactly_its_placeholders():
    uses = list(find_template_uses())
    for location, template_id, argument_names in uses:
        fields = Formatter().parse(get_template(template_id).text)
        assert argument_names == {name for _, name, _, _ in fields if name}, location
    assert {template_id for _, template_id, _ in uses} == {
        f"{path.stem}.{key}"
        for path in (ASSETS_DIRECTORY / "messages").glob("*.toml")
        for key in load_topic(path.stem)
    }


def test_message_records_its_template_arguments_and_monsters():
    subject = CreatureName("the orc", ("orc",), is_generic=True)
    message = create_message("damage.fall", {"subject": subject, "amount": 3}, turn=7)
    assert (message.text, message.tone) == ("The fall hurts the orc (3).", "bad")
    assert message.arguments == {"subject": "the orc", "amount": 3}
    assert (message.monster_ids, message.is_mergeable) == (("orc",), True)


def test_markup_in_an_argument_is_not_expanded():
    assert create_message("content.text", {"text": "{a} <b>"}, turn=0).text == "{a} <b>"


def test_unknown_template_id_names_the_file():
    with pytest.raises(KeyError, match=r"messages/item\.toml has no template 'typo'"):
        get_template("item.typo")
