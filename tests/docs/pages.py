"""Reading the manual's pages."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8")


def blocks(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", text, re.MULTILINE | re.DOTALL)


def section(text, heading):
    """What stands under a heading, up to the next of the same rank or a higher one."""
    rank = re.search(rf"^(#+) {re.escape(heading)}$", text, re.MULTILINE)
    return re.split(rf"^#{{1,{len(rank[1])}}} ", text[rank.end() :], flags=re.MULTILINE)[0]


def rows(text):
    """For each table row that begins with a name in backticks, the rest of the row."""
    return dict(re.findall(r"^\| `([^`]+)`(.*)$", text, re.MULTILINE))
