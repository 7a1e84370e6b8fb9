"""The longest trail, as the interpreter finds it. A link is its two ends and its length."""

from rulewright.codegen.wasm.runtime.base import Long, long, m
from rulewright.codegen.wasm.runtime.decisions import charge


def longest(links: int, words: int, used: int) -> Long:
    """`used` is room for a flag at the place of each link."""
    best = long(0)
    for n in range(words):
        m[used + n] = 0
    for n in range(0, words, 3):
        for end in range(links + n, links + n + 2):
            if _is_first(links, end):
                best = max(best, _onward(links, words, used, m[end]))
    return best


def _is_first(links: int, end: int) -> int:
    for link in range(links, end, 3):
        if m[link] == m[end] or (link + 1 < end and m[link + 1] == m[end]):
            return False
    return True


def _onward(links: int, words: int, used: int, end: int) -> Long:
    charge(words)
    best = long(0)
    for n in range(0, words, 3):
        one, other = m[links + n], m[links + n + 1]
        if not m[used + n] and (one == end or other == end):
            m[used + n] = True
            best = max(best, _onward(links, words, used, one ^ other ^ end) + m[links + n + 2])
            m[used + n] = False
    return best
