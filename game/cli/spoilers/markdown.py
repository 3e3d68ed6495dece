"""Markdown helpers for the spoiler guide."""

from collections.abc import Iterable, Sequence

from game.core.grammar import to_sentence_case

MarkdownBlocks = list[str]


def format_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Return a Markdown table, omitting the columns that are empty in every row."""
    body = [[str(cell).replace("|", "\\|") for cell in row] for row in rows]
    column_indexes = [index for index in range(len(header)) if any(row[index] for row in body)]
    lines = [header, ["---"] * len(header), *body]
    return (
        "\n".join(f"| {' | '.join(line[index] for index in column_indexes)} |" for line in lines)
        if body
        else ""
    )


def format_entry(name: str, paragraphs: Iterable[str], flavour: str = "") -> str:
    """Join `paragraphs` into one paragraph that starts with `name` in bold; `flavour` is
    italicized.
    """
    formatted = [f"*{text}*" if text == flavour else text for text in paragraphs if text]
    return " ".join([f"**{to_sentence_case(name)}.**", *formatted])


def add_table_of_contents(blocks: MarkdownBlocks) -> MarkdownBlocks:
    """Return `blocks` preceded by a line of links to their headings."""
    titles = [block[3:] for block in blocks if block.startswith("## ")]
    links = [f"[{title}](#{_to_anchor(title)})" for title in titles]
    return [" · ".join(links), *blocks]


def _to_anchor(title: str) -> str:
    return "".join(c for c in title.lower().replace(" ", "-") if c.isalnum() or c == "-")
