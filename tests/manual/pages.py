"""The manual's pages, and the blocks, links and headings in them."""

import re
from dataclasses import dataclass
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
PAGES = sorted([*PROJECT.glob("*.md"), *PROJECT.glob("docs/*.md")])

BLOCK = re.compile(
    r"^(?: *<!-- (?P<mark>[^\n]*) -->\n)? *```(?P<language>\w*)\n(?P<text>.*?)^ *```$",
    re.MULTILINE | re.DOTALL,
)


@dataclass(frozen=True)
class Block:
    """CONTRIBUTING.md says what each language and mark means."""

    place: str
    mark: str
    language: str
    text: str

    def marked(self, words):
        """The rest of the mark, if it starts with these words."""
        return self.mark.removeprefix(words).strip() if self.mark.startswith(words) else None


def name_of(page):
    return str(page.relative_to(PROJECT))


def blocks_of(page):
    text = page.read_text()
    blocks = []
    for match in BLOCK.finditer(text):
        line = text.count("\n", 0, match.start("text"))
        place = f"{name_of(page)}:{line}"
        blocks.append(Block(place, match["mark"] or "", match["language"], match["text"]))
    assert 2 * len(blocks) == len(re.findall(r"^[ >]*(?:```|~~~)", text, re.MULTILINE)), page
    return blocks


def prose_of(page):
    return BLOCK.sub("", page.read_text())


def links_of(page):
    return re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose_of(page)))


def anchors_of(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}
