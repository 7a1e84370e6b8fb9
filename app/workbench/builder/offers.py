"""What can be done with a part of the rulebook that was clicked: sentences that are begun."""

from collections.abc import Iterator

from rulewright.codegen.english.figures import placeholders
from rulewright.codegen.printing.book import Book
from rulewright.codegen.printing.entries import find
from rulewright.dsl import typed
from rulewright.dsl.diagnostics import series
from rulewright.dsl.pipeline import as_rules_text
from rulewright.dsl.syntax import tree
from rulewright.workbench.builder.building import Work, grammar_of, menu_words
from rulewright.workbench.builder.forms import Form
from rulewright.workbench.builder.grammar import SENTENCE, Grammar, Phrase
from rulewright.workbench.messages import Json

_REMOVABLE = (
    "step",
    "option",
    "part",
    "pieces",
    "ability",
    "trigger",
    "forbid",
    "allow",
    "modifier",
)


_TIMINGS = (("after", "after it"), ("before", "before it"), ("instead of", "in its place"))


class Click(Work):
    """`about` is as a sheet's `data-about`, such as `step turn.draw`. A `number` may be hit too."""

    about: str
    number: str = ""


def offers(asked: Click) -> Json:
    """Each has `words`, and a `phrase` to start from or the `kind` of the cards to edit."""
    return {"offers": list(_Offers(asked).each())}


class _Offers:
    def __init__(self, asked: Click) -> None:
        self._grammar: Grammar = grammar_of(asked)
        self._words, self._number = self._grammar.words, asked.number
        self._sort, _, self._path = asked.about.partition(" ")
        self._rules, self._scope = self._grammar.rules, self._words.outermost
        self._sentences = {f.group: f for f in self._grammar.forms(SENTENCE, self._scope).values()}
        is_known = self._sort in (*self._words.declared, "step", "option", "part")
        self._node = find(Book(self._rules, None), self._sort, self._path) if is_known else None

    def each(self) -> Iterator[Json]:
        sort, path, node = self._sort, self._path, self._node
        if node is None:
            return
        if isinstance(node, typed.Row | tree.Kind):
            kind = node.kind.name if isinstance(node, typed.Row) else path
            if any(row.kind == kind for row in self._words.graph.rows):
                yield {"words": "Edit these pieces in a table", "kind": kind, "row": path}
        numbers = list(self._numbers(node))
        yield from [offer for value, offer in numbers if value == self._number] or (
            o for _, o in numbers
        )
        for timing, words in _TIMINGS if isinstance(node, typed.Hookable) else ():
            if sort != "option" or timing != "instead of":
                parts = [Phrase(form=timing), Phrase(form=path)]
                yield self._offer(f"Add something {words}", "When something happens", *parts)
        for decision in self._decisions(node):
            said = self._words.decision_words(decision)
            yield from self._picking(
                f"Forbid a choice at {said}", "Forbid a choice", decision.question.path
            )
        yield from (
            self._picking("Move this step", "Move a step", f"{path} <") if sort == "step" else ()
        )
        yield from (
            self._picking("Replace it", "Replace a step", f"{sort} {path}")
            if sort == "ability"
            else ()
        )
        yield from (
            self._picking("Adjust it", "Count something differently", f"{path}(", path)
            if sort == "define"
            else ()
        )
        yield from (
            self._picking("Change who sees it", "Change what is secret", f"{path}:")
            if sort == "zone"
            else ()
        )
        if sort == "part" or (sort, path) == ("define", "score"):
            yield self._offer("Add another way to score", "Another way to score")
        if sort in _REMOVABLE:
            yield from self._picking("Leave it out", "Leave something out", f"{sort} {path}")

    def _offer(self, words: str, title: str, *parts: Phrase) -> Json:
        phrase = Phrase(form=self._sentences[title].id, parts=list(parts))
        return {"words": words, "phrase": phrase.model_dump()}

    def _picks(self, title: str) -> tuple[Form, ...]:
        return self._sentences[title].slots[0].forms if title in self._sentences else ()

    def _picking(self, words: str, title: str, *wanted: str) -> Iterator[Json]:
        """The first pick with one of those ids. One that ends in a sign is the start of an id."""
        starts = tuple(each for each in wanted if each[-1] in "<(:")
        picks = (f for f in self._picks(title) if f.id in wanted or f.id.startswith(starts))
        if found := next(picks, None):
            yield self._offer(words, title, Phrase(form=found.id))

    def _decisions(self, node: tree.Node) -> list[typed.Decision]:
        has_steps = isinstance(node, typed.Routine) and self._words.steps(node)
        return [] if has_steps else [n for n in tree.walk(node) if isinstance(n, typed.Decision)]

    def _numbers(self, node: tree.Node) -> Iterator[tuple[str, Json]]:
        """Each setting that it rests on, and each number in it or its terms, with its value."""
        inside, terms = list(tree.walk(node)), _terms_under(node)
        used = [self._path, *(declared.name for declared in typed.uses(*tree.walk(node, *terms)))]
        notes = [*inside, *getattr(node, "notes", ())]
        used += placeholders(" ".join(n.text for n in notes if isinstance(n, tree.Note)))
        values = self._rules.settings()
        for setting in (f for f in self._picks("Change a number") if f.id in used):
            value, said = as_rules_text(values[setting.id]), series(list(map(str, setting.words)))
            given = Phrase(form="<integer>", parts=[Phrase(text=value)])
            given = given if value.removeprefix("-").isdigit() else Phrase(form=value)
            yield (
                value,
                self._offer(f"Change {said}", "Change a number", Phrase(form=setting.id), given),
            )
        title, own = "Change a number in a rule", f"replace {self._sort} {self._path}"
        heads = [own, *(f"replace define {term.name}" for term in terms)]
        for written in self._picks(title):
            if written.id.startswith(tuple(head + sign for head in heads for sign in " (:")):
                said = menu_words(self._grammar, written, self._scope).rpartition(" to ")[0]
                said = said.partition(" in ")[0] if written.id.startswith(own) else said
                yield (
                    written.slots[0].hint,
                    self._offer(f"Change {said}", title, Phrase(form=written.id)),
                )


def _terms_under(node: tree.Node) -> list[typed.Define]:
    """The defines that a formula rests on, however indirectly. A step's would be too many."""
    found: dict[str, typed.Define] = {}
    waiting = [node] * isinstance(node, typed.Define | typed.Part)
    while waiting:
        for used in typed.uses(*tree.walk(waiting.pop())):
            if isinstance(used, typed.Define) and used.name not in found:
                waiting.append(found.setdefault(used.name, used))
    return list(found.values())
