"""The spoiler guide."""

import re

from game.cli.main import main
from game.cli.spoilers import render_guide_pages
from game.content.registry import get_content


def test_guide_has_an_entry_for_every_monster_item_fixture_and_notable_room():
    registry, text = get_content(), "".join(render_guide_pages().values()).lower()
    rooms = [room for room in registry.room.values() if not room.is_through_room]
    for spec in [
        *registry.monster.values(),
        *registry.item.values(),
        *registry.fixture.values(),
        *rooms,
    ]:
        assert f"**{spec.name.lower()}.**" in text or f"| {spec.name.lower()} |" in text


def test_guide_has_no_broken_links(tmp_path, capsys):
    assert main(["guide", str(tmp_path)]) == 0
    page_paths = list(tmp_path.rglob("*.md"))
    assert len(page_paths) == len(capsys.readouterr().out.splitlines()) == len(render_guide_pages())
    for page in page_paths:
        for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            headings = re.findall(
                "^## (.*)", (page.parent / path if path else page).read_text("utf-8"), re.M
            )
            assert not anchor or anchor in [
                re.sub("[',]", "", h.lower()).replace(" ", "-") for h in headings
            ]


def test_guide_gives_the_depths_of_steps_that_use_a_depth_limited_mark():
    text = "".join(render_guide_pages().values())
    (shop,) = re.findall(r"\*\*Shop\.\*\*.*", text)
    assert "(down to depth 10 or at depth 16-20)" in shop
    assert "(at depth 11-15 or from depth 21)" in shop
