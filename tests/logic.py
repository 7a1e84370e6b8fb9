"""Which lines of a rules file are logic: not prose, comments, examples, looks or strategies."""

import re


def items(text):
    """A file's top-level items, each with the lines that are indented under it."""
    return re.split(r"(?<=\n)(?=\S)", text)


def is_logic(item):
    return not re.match(
        r"language |variant |[>#]|strategy |looks?\b|display |(replace |remove )?example ", item
    )


def logic_lines(text):
    lines = [line.strip() for item in items(text) if is_logic(item) for line in item.splitlines()]
    return [line for line in lines if line and not line.startswith((">", "#"))]
