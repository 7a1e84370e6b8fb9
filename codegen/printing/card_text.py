"""What goes on a piece: its abilities, and every other part of the rules that singles it out."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from rulewright.codegen.english.flow import callee
from rulewright.codegen.english.prose import notes_of, paragraphs
from rulewright.codegen.english.usage import logic_of, sides
from rulewright.codegen.printing.book import Book
from rulewright.codegen.printing.document import Line, every_line, headed, latest
from rulewright.codegen.printing.entries import entry
from rulewright.dsl import typed
from rulewright.dsl.graph import model
from rulewright.dsl.graph.types import YES_NO
from rulewright.dsl.syntax import tree
from rulewright.dsl.variants.bodies import body_of

_LAID_ON = ("trigger", "reaction", "forbid", "allow", "modifier")
_SHORT_DEFINE = 14  # nodes


class Part(NamedTuple):
    """A named part of the rules. Its `logic` leaves out that of the steps and options inside it."""

    category: str
    path: str
    node: tree.Node
    logic: list[tree.Node]


class CardTexts:
    """A part singles out a row if it names it, or a value that at most half of its kind have.

    What one piece's ability does to another is told on the first alone.
    """

    def __init__(self, book: Book) -> None:
        self._book, self._writer, self._program = book, book.writer, book.writer.program
        self._written: dict[str, Line | None] = {}
        self._through: dict[tuple[str, bool], set[str]] = {}

    def of(self, row: str) -> list[Line]:
        looks = self._book.looks
        if not looks.face(row).has_rules:
            return []
        lines = _for_a_card(self._book.abilities.get(row, []))
        parts = self._parts_by_row.get(row, [])
        for part in (*parts, *self._sequels(parts)):
            told = {line.text for line in every_line(lines)}
            if (line := self._line(part)) and {x.text for x in every_line([line])} - told - {""}:
                lines.append(line)
        return lines

    def _line(self, part: Part) -> Line | None:
        key = f"{part.category} {part.path}"
        if key not in self._written:
            found = entry(self._book, part.category, part.path)
            lines = _for_a_card(found.lines) if found else []
            if part.category in ("rule", "phase") and part.logic:
                lines = [line for line in lines if line.style != "step"]
            if found and lines and part.category == "trigger" and found.position:
                lines[0].text = f"{found.position} {lines[0].text}"
            mark = latest(self._writer.amendments.of(part.node))
            title = found.title.rpartition(": ")[2] if found else ""
            self._written[key] = headed(title, lines, mark) if lines else None
        return self._written[key]

    def _sequels(self, parts: list[Part]) -> Iterator[Part]:
        """The rules that nothing but these parts runs, in full."""
        logic = (node for part in parts if part.category != "phase" for node in part.logic)
        for name, times in Counter(r.name for r in map(_rule_run_by, logic) if r).items():
            routine = self._program.routines[name]
            if times == self._writer.usage.callers[name] and self._writer.is_printed(routine):
                yield Part("rule", name, routine, [])

    @cached_property
    def _parts_by_row(self) -> dict[str, list[Part]]:
        found = defaultdict(list)
        for part in (part for part in self._parts() if not self._writer.is_silent(part.node)):
            for row in self._rows_in(part.logic, is_laid_on=part.category in _LAID_ON):
                found[row].append(part)
        return found

    def _parts(self) -> Iterator[Part]:
        flow, declared = self._writer.flow, self._program.declared
        for routine in (*flow.phases, *flow.routines.values()):
            if routine.role in ("phase", "rule") and routine.name not in declared["reaction"]:
                yield from self._inside(routine.role, routine.name, routine)
        for category in _LAID_ON:
            for name, node in declared[category].items():
                if flow.can_apply(node):
                    yield Part(category, name, node, list(logic_of(node, through_steps=True)))
        for define in self._program.each(typed.Define):
            for each in define.parts:
                yield Part("part", f"{define.name}.{each.name}", each, list(logic_of(each)))
            if define.value and self._speaks_for_itself(define):
                yield Part("define", define.name, define, list(logic_of(define.value)))

    def _inside(self, category: str, path: str, node: tree.Node) -> Iterator[Part]:
        logic, inner, waiting = list[tree.Node](), list[Part](), [node]
        for each in waiting:
            if each is not node and isinstance(each, typed.Step | typed.Option):
                sort = "step" if isinstance(each, typed.Step) else "option"
                inner += self._inside(sort, each.path, each)
            elif body_of(each):
                heads = (c for c in tree.children(each) if isinstance(c, typed.Value))
                logic += logic_of(*(c for c in heads if not isinstance(c, tree.Text)))
                waiting += self._writer.flow.inside(each)
            else:
                logic += logic_of(each)
        yield from [Part(category, path, node, logic)] * bool(logic) + inner

    def _speaks_for_itself(self, define: typed.Define) -> bool:
        """A formula with no prose, that only says yes or no, is told where it is used."""
        is_test = define.value is not None and define.value.type == YES_NO
        is_used = define.name in self._writer.voice.terms or define.name in ("score", "winners")
        return bool(paragraphs(notes_of(define))) or (is_used and not is_test)

    def _rows_in(self, logic: Iterable[tree.Node], *, is_laid_on: bool, depth: int = 0) -> set[str]:
        rows: set[str] = set()
        for node in logic:
            meaning = node.meaning if isinstance(node, typed.Reference) else None
            if isinstance(meaning, tree.Row):
                rows.add(meaning.name)
            elif isinstance(meaning, tree.Subkind) and is_laid_on:
                rows.update(meaning.rows)
            elif isinstance(meaning, model.Choice) and isinstance(node, typed.Name):
                rows |= self._holders.get((node.type.of, node.code.value), set())
            elif isinstance(meaning, typed.Member) and meaning.variable.type == YES_NO:
                rows |= self._holders.get((meaning.name, 1), set())
            elif isinstance(meaning, typed.Define) and (is_laid_on or not depth):
                rows |= self._rows_of_define(meaning, is_laid_on)
            elif compared := sides(node, "is", "is not"):
                for used in typed.uses(compared[0]):
                    number = self._writer.figures.fixed(compared[1])
                    rows |= self._holders.get((used.name, number), set())
        return rows

    def _rows_of_define(self, define: typed.Define, is_laid_on: bool) -> set[str]:
        """A short define is little more than another name for the pieces that it picks out."""
        key = (define.name, is_laid_on)
        if key not in self._through:
            logic = list(logic_of(define))
            is_test = define.value is not None and define.value.type == YES_NO
            is_apart = self._speaks_for_itself(define) and not (is_test and is_laid_on)
            logic = [] if is_apart and len(logic) > _SHORT_DEFINE else logic
            self._through[key] = self._rows_in(logic, is_laid_on=is_laid_on, depth=1)
        return self._through[key]

    @cached_property
    def _holders(self) -> dict[tuple[str, int | None], set[str]]:
        """By a set of choices, or else an attribute, and a value: the few rows that have it."""
        graph, found = (
            self._writer.figures.graph,
            defaultdict[tuple[str, int | None], set[str]](set),
        )
        for name, cells in graph.printed.items():
            variable, by_value = graph.attributes[name], defaultdict(set)
            kind = self._book.looks.kind(variable.holder)
            # A list that repeats a value is an amount, such as a cost, and sets nothing apart.
            is_amount = any(isinstance(c, tuple) and len({*c}) < len(c) for c in cells.values())
            if is_amount or kind.boards or variable.short_name in kind.edges:
                continue
            for number, cell in cells.items():
                for value in cell if isinstance(cell, tuple) else [cell]:
                    by_value[value].add(graph.rows[number].name)
            key = variable.type.of if variable.type.base == "choice" else name
            for value, rows in by_value.items():
                if isinstance(value, int) and 2 * len(rows) <= len(cells):
                    found[key, value] |= rows
        return found


def _rule_run_by(node: tree.Node) -> typed.Routine | None:
    routine = callee(node) if isinstance(node, typed.Do) else None
    return routine if routine and routine.role == "rule" else None


def _for_a_card(lines: Iterable[Line]) -> list[Line]:
    """Copies, without assumptions and cross-references."""
    kept = (line for line in lines if line.made != "assumption")
    return [x for line in kept if (x := replace(line, see=[], lines=_for_a_card(line.lines)))]
