"""Finding everyday words in the rules in use, the variants, the manual and the other games."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache

from pydantic import Field

from rulewright.codegen.printing.book import Book
from rulewright.codegen.printing.document import Line
from rulewright.codegen.printing.entries import entry, find
from rulewright.dsl import verbs
from rulewright.dsl.diagnostics import RulesError
from rulewright.dsl.inflection import inflected, spoken
from rulewright.dsl.syntax import tree
from rulewright.interpreter.game import Rules
from rulewright.interpreter.words.wording import capitalised
from rulewright.library import bundled
from rulewright.workbench.messages import Json, Message
from rulewright.workbench.selection import Selection
from rulewright.workbench.writing import manual
from rulewright.workbench.writing.checking import edition_of
from rulewright.workbench.writing.edits import outline

_WORD = re.compile(r"[^\W_]+")
_FILLERS = verbs.DETERMINERS | verbs.PREPOSITIONS | verbs.AUXILIARIES | {"how", "i", "what", "when"}
_MOST, _MOST_ASIDE, _TOLD_LETTERS = 30, 5, 320

_Indexed = tuple[Json, str, str]  # what is sent, its names, and all its text
_indexes: dict[str, list[_Indexed]] = {}  # just one, by the edition of its rules


class Query(Message):
    selection: Selection
    words: str = Field(max_length=200)


def search(query: Query) -> Json:
    """Each list has the best first. `shelf` names bundled games and variants."""
    typed = _WORD.findall(query.words.lower())
    wanted = [*map(_forms, [word for word in typed if word not in _FILLERS] or typed)]
    pages = [
        ({k: s[k] for k in ("page", "anchor", "title")}, s["title"], s["text"])
        for s in manual.sections()
    ]
    return {
        "rules": _best(_rules_index(query.selection), wanted)[:_MOST],
        "manual": _best(pages, wanted)[:_MOST_ASIDE],
        "shelf": [*dict.fromkeys(found["name"] for found in _best(_shelf_index(), wanted))],
    }


def _best(index: Iterable[_Indexed], wanted: list[set[str]]) -> list[Json]:
    """Those with every word. Words in a name count for most, and then a short name."""

    def count(text: str) -> int:
        words = _words(text)
        return sum(any(word.startswith(tuple(forms)) for word in words) for forms in wanted)

    whole = [each for each in index if wanted and count(f"{each[1]} {each[2]}") == len(wanted)]
    whole.sort(key=lambda each: (-count(each[1]), len(each[0].get("name", each[1]))))
    return [found for found, _, _ in whole]


def _forms(word: str) -> set[str]:
    """Each also finds longer words, so `sink` finds `sinks` and `sinking`."""
    stems = {word, inflected(word, plural=False), re.sub(r"(?<=\w{3})(ing|ed)$", "", word)}
    return stems | {verbs.participle(stem) for stem in stems if verbs.is_verb(stem)}


@lru_cache(20_000)
def _words(text: str) -> frozenset[str]:
    return frozenset(_WORD.findall(text.lower()))


def _rules_index(selection: Selection) -> list[_Indexed]:
    """While the draft has mistakes, it is of the rules beneath."""
    for draft in (selection.draft, None):
        try:
            rules = selection.model_copy(update={"draft": draft, "settings": {}}).load()
        except RulesError:
            continue
        if (edition := edition_of(rules)) not in _indexes:
            _indexes.clear()
            _indexes[edition] = [*_hooks(rules)]
        return _indexes[edition]
    return []


def _hooks(rules: Rules) -> Iterator[_Indexed]:
    book = Book(rules, rules.players[0])
    hooks = [hook for section in outline(rules, rules.players[0]) for hook in section["hooks"]]
    for row in book.writer.program.rows.values():
        hooks.insert(
            0,
            {
                "sort": "row",
                "name": row.name,
                "kind": row.kind.name,
                "detail": "",
                "scope": [],
                "edits": [],
            },
        )
    for hook in hooks:
        sort, name = hook["sort"], hook["name"]
        if sort == "pieces":
            continue
        category = "pieces" if sort == "row" else sort
        node = (
            find(book, category, name)
            if sort != "decision" and category in (*book.writer.declared, "step", "option", "part")
            else None
        )
        told = entry(book, category, name) if node else None
        title = told.title if told and told.title else capitalised(spoken(name.replace(".", ": ")))
        text = " ".join(_flat(told.lines)) if told else hook["detail"]
        prose = (
            [part.text for part in tree.walk(node) if isinstance(part, tree.Note)] if node else []
        )
        short = (
            text if len(text) <= _TOLD_LETTERS else text[:_TOLD_LETTERS].rpartition(" ")[0] + "…"
        )
        yield {**hook, "title": title, "detail": short}, f"{title} {name}", " ".join([text, *prose])


def _flat(lines: Iterable[Line]) -> Iterator[str]:
    for line in lines:
        yield from filter(None, [line.heading if line.title else "", line.text])
        yield from _flat(line.lines)


@cache
def _shelf_index() -> list[_Indexed]:
    """Line by line, since a whole game has most words somewhere."""
    found: list[_Indexed] = []
    for name, main in bundled().items():
        for path in sorted(main.parent.glob("*.rules")) if main.parent.name == name else [main]:
            lines = re.findall(r"(?m)^(?:\s*[>|]|variant|game).*", path.read_text("utf-8"))
            found += [({"name": name}, spoken(name), line) for line in lines]
    return found
