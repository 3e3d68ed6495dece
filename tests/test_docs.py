"""Every relative link, heading anchor and repository path in the documentation exists."""

import re
from functools import cache
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGE_PATHS = sorted([*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md")])
CODE_BLOCK_PATTERN = re.compile(r"^ *```.*?^ *```", re.DOTALL | re.MULTILINE)
LINK_PATTERN = re.compile(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)")
ROOT_PATH_PATTERN = re.compile(r"(?<![\w/.])(?:assets|docs|examples|game|tests|\.ci)/[\w./<>*-]*")
PARTIAL_PATH_PATTERN = re.compile(r"`([\w/]+\.py)`")
MODULE_PATTERN = re.compile(r"python -m ((?:game|tests)[\w.]*)")


@cache
def list_anchors(page_path):
    text = CODE_BLOCK_PATTERN.sub("", page_path.read_text(encoding="utf-8"))
    headings = re.findall(r"^#+ (.*)", text, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@cache
def list_source_paths():
    return [path.as_posix() for name in ("game", "tests") for path in (ROOT / name).rglob("*.py")]


def iter_broken_references(page_path, text):
    for path, anchor in LINK_PATTERN.findall(CODE_BLOCK_PATTERN.sub("", text)):
        target_path = page_path.parent / path if path else page_path
        if not target_path.exists() or (anchor and anchor not in list_anchors(target_path)):
            yield f"{path}#{anchor}".rstrip("#")
    for path in ROOT_PATH_PATTERN.findall(text):
        # `<topic>` and the N of `format-N` are placeholders.
        if not any(ROOT.glob(re.sub(r"<\w+>|\bN\b", "*", path.rstrip("./")))):
            yield path
    for path in PARTIAL_PATH_PATTERN.findall(text):
        if not any(source_path.endswith(f"/{path}") for source_path in list_source_paths()):
            yield path
    for module in MODULE_PATTERN.findall(text):
        module_path = ROOT / module.replace(".", "/")
        if not (module_path.with_suffix(".py").exists() or (module_path / "__main__.py").exists()):
            yield module


@pytest.mark.parametrize("page_path", PAGE_PATHS, ids=lambda path: str(path.relative_to(ROOT)))
def test_page_has_no_broken_references(page_path):
    assert list(iter_broken_references(page_path, page_path.read_text(encoding="utf-8"))) == []


def test_each_kind_of_broken_reference_is_reported():
    text = "[a](absent.md) [b](#absent) assets/absent `ui/absent.py` python -m tests.absent"
    assert list(iter_broken_references(ROOT / "README.md", text)) == [
        "absent.md",
        "#absent",
        "assets/absent",
        "ui/absent.py",
        "tests.absent",
    ]
