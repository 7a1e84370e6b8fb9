"""What goes on a piece: its abilities, and every other part of the rules that singles it out."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from rulewright.codegen.english.flow import callee
from rulewright.codegen.english.options import option_title
from rulewright.codegen.english.usage import logic_of
from rulewright.codegen.printing.book import Book
from rulewright.codegen.printing.document import Line, every_line, headed, latest
from rulewright.codegen.printing.entries import entry
from rulewright.codegen.printing.mentions import Mentions
from rulewright.dsl import typed
from rulewright.dsl.syntax import tree
from rulewright.dsl.variants.bodies import body_of

_LAID_ON = ("trigger", "reaction", "forbid", "allow", "modifier")


class Part(NamedTuple):
    """A named part of the rules. Its `logic` leaves out that of the steps and options inside it."""

    category: str
    path: str
    node: tree.Node
    logic: list[tree.Node]


class CardTexts:
    """What one piece's ability does to another is told on the first alone."""

    def __init__(self, book: Book) -> None:
        self._book, self._writer, self._program = book, book.writer, book.writer.program
        self._written: dict[str, Line | None] = {}
        self._mentions = Mentions(book)

    def of(self, row: str) -> list[Line]:
        looks = self._book.looks
        if not looks.face(row).has_rules:
            return []
        lines = _for_a_card(self._book.abilities.get(row, []))
        parts = self._parts_by_row.get(row, [])
        sequels = list(self._sequels([*self._abilities.get(row, []), *parts], row))
        inside = tuple(f"{sequel.path}." for sequel in sequels)
        for part in (*(p for p in parts if not p.path.startswith(inside)), *sequels):
            told = {line.text for line in every_line(lines)}
            if (line := self._line(part)) and {x.text for x in every_line([line])} - told - {""}:
                lines.append(self._for_this_piece(line, part, row))
        return lines

    def _for_this_piece(self, line: Line, part: Part, row: str) -> Line:
        """Without the options that are only for other pieces, or a title that is just its name."""
        options = (node for node in tree.walk(part.node) if isinstance(node, typed.Option))
        others = {
            option_title(self._writer.voice, option)
            for option in options
            if option.when and row not in (self._mentions.rows_in(logic_of(option.when)) or {row})
        }
        title = "" if line.title == self._book.looks.face(row).label else line.title
        return replace(line, title=title, lines=[x for x in line.lines if x.title not in others])

    def _line(self, part: Part) -> Line | None:
        key = f"{part.category} {part.path}"
        if key not in self._written:
            is_told = not self._writer.is_silent(part.node)
            found = entry(self._book, part.category, part.path) if is_told else None
            lines = _for_a_card(found.lines) if found else []
            if part.category in ("rule", "phase") and part.logic:
                lines = [line for line in lines if line.style != "step"]
            if found and lines and part.category == "trigger" and found.position:
                lines[0].text = f"{found.position} {lines[0].text}"
            mark = latest(self._writer.amendments.of(part.node))
            title = found.title.rpartition(": ")[2] if found else ""
            self._written[key] = headed(title, lines, mark) if lines else None
        return self._written[key]

    def _run_for(self, row: str, part: Part) -> Iterator[str]:
        """The rules that a part runs, but for those in branches that this piece never takes."""
        barred = set[int]()
        for branching in (node for node in tree.walk(part.node) if isinstance(node, typed.If)):
            is_taken = False
            for arm in branching.body:
                rows = self._mentions.rows_in(logic_of(arm.condition) if arm.condition else ())
                if (rows and row not in rows) or (is_taken and not arm.condition):
                    barred.update(map(id, tree.walk(arm)))
                is_taken |= row in rows
        calls = (node for node in part.logic if id(node) not in barred)
        yield from (routine.name for routine in map(_rule_run_by, calls) if routine)

    def _sequels(self, parts: list[Part], row: str) -> Iterator[Part]:
        """The rules that nothing but these parts runs, in full."""
        run = (name for p in parts if p.category != "phase" for name in self._run_for(row, p))
        for name, times in Counter(run).items():
            routine = self._program.routines[name]
            if times == len(self._writer.usage.calls[name]) and self._writer.is_printed(routine):
                yield Part("rule", name, routine, [])

    @cached_property
    def _abilities(self) -> dict[str, list[Part]]:
        found = defaultdict(list)
        for each in self._writer.flow.abilities:
            logic = list(logic_of(each, through_steps=True))
            found[each.name.partition(".")[0]].append(Part("ability", each.name, each, logic))
        return found

    @cached_property
    def _parts_by_row(self) -> dict[str, list[Part]]:
        found = defaultdict(list)
        for part in self._parts():
            for row in self._mentions.rows_in(part.logic, is_laid_on=part.category in _LAID_ON):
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
            if define.value and self._mentions.speaks_for_itself(define):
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


def _rule_run_by(node: tree.Node) -> typed.Routine | None:
    routine = callee(node) if isinstance(node, typed.Do) else None
    return routine if routine and routine.role == "rule" else None


def _for_a_card(lines: Iterable[Line]) -> list[Line]:
    """Copies, without assumptions and cross-references."""
    kept = (line for line in lines if line.made != "assumption")
    return [x for line in kept if (x := replace(line, see=[], lines=_for_a_card(line.lines)))]
