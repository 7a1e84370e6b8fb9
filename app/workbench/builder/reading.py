"""Finding the phrase that writes some rules text, so that a rule opens in the builder again."""

import re
from collections.abc import Iterator
from dataclasses import replace

from rulewright.workbench.builder.forms import TYPED_IN, Form, Level, Scope, Slot, Template
from rulewright.workbench.builder.grammar import SENTENCE, Filled, Grammar

_OF_LINES = ("sentence", "pick", "actions", "action", "more", "otherwise")
_TYPED = {"integer": r"-?[0-9]{1,9}", "name": r"[^\W\d]\w*", "text": r'[^"{}\\\n]+'}
_MOST_TRIES = 20_000


def read(grammar: Grammar, text: str) -> Filled | None:
    """`None` if the builder has no words for it. Comments and prose must have been taken out."""
    return _Reader(grammar).read(SENTENCE, grammar.words.outermost, text)


class _Reader:
    def __init__(self, grammar: Grammar) -> None:
        self._grammar, self._tries = grammar, 0
        self._found: dict[tuple[Slot, Scope, str], Filled | None] = {}

    def read(self, slot: Slot, scope: Scope, text: str) -> Filled | None:
        if (slot, scope, text) not in self._found:
            self._tries += 1
            is_worth_it = self._tries < _MOST_TRIES and ("\n" not in text or slot.role in _OF_LINES)
            self._found[slot, scope, text] = None
            self._found[slot, scope, text] = self._read(slot, scope, text) if is_worth_it else None
        return self._found[slot, scope, text]

    def _read(self, slot: Slot, scope: Scope, text: str) -> Filled | None:
        if slot.role in TYPED_IN:
            return Filled(slot, scope, text=text) if re.fullmatch(_TYPED[slot.role], text) else None
        if text[:1] + text[-1:] == "()" and _is_balanced(text[1:-1]):
            inner = self.read(replace(slot, level=Level.LIST), scope, text[1:-1])
            return inner and replace(inner, slot=slot)
        forms = list(self._grammar.forms(slot, scope).values())
        for form in forms[::-1] if slot is SENTENCE else forms:  # the most general comes first
            for texts in _splits(form.code, text, {}) if form.level >= slot.level else ():
                if whole := self._parts(Filled(slot, scope, form), form, texts):
                    return whole
        return None

    def _parts(self, whole: Filled, form: Form, texts: dict[int, str]) -> Filled | None:
        for number, slot in enumerate(form.slots):
            text = texts[number]
            if slot.role == "actions":
                before = "".join(map(str, form.code[: form.code.index(number)]))
                margin = "\n" + before.rpartition("\n")[2]
                if text.count("\n") != text.count(margin):
                    return None
                text = text.replace(margin, "\n")
            if (part := self.read(*self._grammar.next_slot(whole), text)) is None:
                return None
            whole.parts.append(part)
        return whole


def _splits(code: Template, text: str, found: dict[int, str]) -> Iterator[dict[int, str]]:
    """Each way to share the text among the slots. One that comes twice has the same text."""
    if not code:
        yield from [found] * (not text)
        return
    first, rest = code[0], code[1:]
    if (literal := first if isinstance(first, str) else found.get(first)) is not None:
        yield from _splits(rest, text[len(literal) :], found) if text.startswith(literal) else ()
        return
    assert isinstance(first, int)
    # Where two slots meet, the second starts a word or a line, or is empty.
    follower = re.escape(rest[0]) if rest and isinstance(rest[0], str) else r"[ \n:]|\Z"
    for end in (m.start() for m in re.finditer(f"(?={follower})", text)) if rest else [len(text)]:
        if _is_balanced(text[:end]):
            yield from _splits(rest, text[end:], found | {first: text[:end]})


def _is_balanced(text: str) -> bool:
    depth = 0
    for bracket in re.findall(r"[][()]", re.sub(r'"[^"]*"', "", text)):
        depth += 1 if bracket in "([" else -1
        if depth < 0:
            return False
    return depth == 0
