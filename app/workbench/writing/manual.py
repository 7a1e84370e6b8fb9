"""The pages of the manual that the workbench shows, cut at their headings."""

import re
from functools import cache
from pathlib import Path

from markdown_it import MarkdownIt

from rulewright.workbench.messages import Json

_PAGES = ("cookbook", "house-rules", "language", "boards", "tables", "looks", "balance")
_PACKAGE = Path(__file__).parents[2]
_HEADING = re.compile(r"^```.*?^```|^#+ ([^\n]*)", re.MULTILINE | re.DOTALL)


def files() -> list[Path]:
    installed = _PACKAGE / "docs"
    folder = installed if installed.is_dir() else _PACKAGE.parent / "docs"  # in a checkout
    return [folder / f"{page}.md" for page in _PAGES]


@cache
def sections() -> list[Json]:
    """The first section of a page has its title."""
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
    found = []
    for path in files():
        page, text = path.stem, path.read_text("utf-8")
        headings = [match for match in _HEADING.finditer(text) if match[1]]
        ends = [*(heading.start() for heading in headings[1:]), len(text)]
        for heading, end in zip(headings, ends, strict=True):
            body = text[heading.start() : end]
            anchor = re.sub(r"[^\w -]", "", heading[1].lower()).replace(" ", "-")
            section = {"page": page, "anchor": anchor, "title": heading[1], "text": body}
            found.append(section | {"html": markdown.render(body)})
    return found


def pages() -> Json:
    return {
        "sections": [
            {key: section[key] for key in ("page", "anchor", "title", "html")}
            for section in sections()
        ]
    }
