"""A house rule's file as its top-level blocks, which the builder adds, replaces and removes."""

import re
from typing import NamedTuple

_HEADS = ("language", "variant", "game", "credit", "notice", "include", "assume", "prefer")
_USED_FLAG = re.compile(r"add to kind Player:\n +state (\w+)_used: yes/no = no")
_PROSE = re.compile(r"^[ \t]+> ?(.*)\n?", re.M)


class Block(NamedTuple):
    """From line `first` to line `last`, counted from 1."""

    first: int
    last: int
    text: str

    @property
    def sentence(self) -> str:
        """The author's own prose for it."""
        return " ".join(_PROSE.findall(self.text))

    @property
    def logic(self) -> str:
        """Without prose, and with each instruction on one line."""
        return _PROSE.sub("", self.text + "\n").rstrip()

    @property
    def is_example(self) -> bool:
        return bool(re.match(r"((add|replace|remove) )?example\b", self.text))


def blocks_of(text: str) -> list[Block]:
    """A power for once a game is one block, with the state that remembers it."""
    lines, found = text.split("\n"), list[Block]()
    starts = [n for n, line in enumerate(lines) if line[:1].strip()]
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=False):
        own = "\n".join(lines[start:end]).rstrip()
        if own[0] in ">#" or own.split()[0] in _HEADS:
            continue
        block = Block(start + 1, start + 1 + own.count("\n"), own)
        flag = _USED_FLAG.fullmatch(found[-1].text) if found else None
        if flag and own.startswith(f"trigger {flag[1]} "):
            first = found.pop().first
            block = Block(first, block.last, "\n".join(lines[first - 1 : block.last]))
        found.append(block)
    return found


def block_at(text: str, line: int) -> Block | None:
    return next((block for block in blocks_of(text) if block.first <= line <= block.last), None)


def settings_in(text: str) -> list[str]:
    return re.findall(r"(?m)^set (\w+) =", text)


def with_sentence(code: str, sentence: str) -> str:
    """Prose goes under the last line that starts a declaration."""
    lines, said = code.split("\n"), " ".join(sentence.split())
    head = max(n for n, line in enumerate(lines) if line[:1].strip())
    return "\n".join([*lines[: head + 1], *[f"  > {said}"] * bool(said), *lines[head + 1 :]])


def without(text: str, block: Block) -> str:
    lines = text.split("\n")
    before, after = "\n".join(lines[: block.first - 1]), "\n".join(lines[block.last :])
    return "\n\n".join(filter(None, [before.rstrip(), after.strip("\n")])) + "\n"


def placed(text: str, code: str, old: Block | None) -> tuple[str, int]:
    """The file with the code in place of a block, and the line where it starts.

    With no block, it replaces one that sets the same thing, or else goes before the examples.
    """
    blocks, lines = blocks_of(text), text.rstrip().split("\n")
    if old is None and (setting := re.match(r"set \w+ =", code)):
        old = next((block for block in blocks if block.text.startswith(setting[0])), None)
    if old:
        kept = [*lines[: old.first - 1], code, *lines[old.last :]]
        return "\n".join(kept) + "\n", old.first
    at = next((block.first - 1 for block in blocks if block.is_example), len(lines))
    before, after = "\n".join(lines[:at]).rstrip(), "\n".join(lines[at:])
    return "\n\n".join(filter(None, [before, code, after])) + "\n", before.count("\n") + 3
