"""Which rows of pieces some logic singles out."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from rulewright.codegen.english.prose import notes_of, paragraphs
from rulewright.codegen.english.usage import logic_of, sides
from rulewright.codegen.printing.book import Book
from rulewright.dsl import typed
from rulewright.dsl.graph import model
from rulewright.dsl.graph.types import YES_NO
from rulewright.dsl.syntax import tree
from rulewright.dsl.variants.bodies import body_of

_SHORT_DEFINE = 16  # nodes


class Mentions:
    """Logic singles out a row if it names the row, a value that at most half of its kind have, or
    a zone that holds only such rows.

    What is `laid on` the game, such as a trigger, also does so by a subkind, and through any
    number of defines.
    """

    def __init__(self, book: Book) -> None:
        self._book, self._writer = book, book.writer
        self._through: dict[tuple[str, bool], set[str]] = {}
        self._zones: dict[str, set[str]] = {}
        self._zones = self._special_zones()
        self._through.clear()

    def rows_in(
        self, logic: Iterable[tree.Node], *, is_laid_on: bool = False, is_inner: bool = False
    ) -> set[str]:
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
            elif isinstance(meaning, typed.Member):
                rows |= self._zones.get(meaning.name, set())
            elif isinstance(meaning, typed.Define) and (is_laid_on or not is_inner):
                rows |= self._rows_of_define(meaning, is_laid_on)
            elif compared := sides(node, "is", "is not"):
                for used in typed.uses(compared[0]):
                    number = self._writer.figures.fixed(compared[1])
                    rows |= self._holders.get((used.name, number), set())
        return rows

    def speaks_for_itself(self, define: typed.Define) -> bool:
        """A formula with no prose, that only says yes or no, is told where it is used."""
        is_used = define.name in self._writer.voice.terms or define.name in ("score", "winners")
        return bool(paragraphs(notes_of(define))) or (is_used and not _is_test(define))

    def _rows_of_define(self, define: typed.Define, is_laid_on: bool) -> set[str]:
        """A short define is little more than another name for the pieces that it picks out."""
        key = (define.name, is_laid_on)
        if key not in self._through:
            logic = list(logic_of(define))
            is_apart = self.speaks_for_itself(define) and not (_is_test(define) and is_laid_on)
            logic = [] if is_apart and len(logic) > _SHORT_DEFINE else logic
            self._through[key] = self.rows_in(logic, is_laid_on=is_laid_on, is_inner=True)
        return self._through[key]

    @cached_property
    def _holders(self) -> dict[tuple[str, int | None], set[str]]:
        """By a set of choices, or else an attribute, and a value: the few rows that have it."""
        graph = self._writer.figures.graph
        found = defaultdict[tuple[str, int | None], set[str]](set)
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

    def _special_zones(self) -> dict[str, set[str]]:
        """Those that start empty, and that every move fills with rows which it picks out."""
        found = defaultdict[str, set[str]](set)
        mixed = {row.starts_in for row in self._writer.program.rows.values()}
        for holder in self._writer.usage.holders.values():
            for move, tests in _moves_in(holder, []):
                for zone in typed.uses(move.zone):
                    picking = [*logic_of(move.pieces), *logic_of(*tests)]
                    positive = [] if any(map(_is_negative, picking)) else picking
                    found[zone.name] |= (rows := self.rows_in(positive, is_inner=True))
                    if not rows and all(used is not zone for used in typed.uses(*picking)):
                        mixed.add(zone.name)
        return {zone: rows for zone, rows in found.items() if zone not in mixed}


def _is_test(define: typed.Define) -> bool:
    return define.value is not None and define.value.type == YES_NO


def _is_negative(node: tree.Node) -> bool:
    return "not" in (operator := getattr(node, "operator", "")) or operator == "-"


def _moves_in(
    node: tree.Node, tests: list[tree.Node]
) -> Iterator[tuple[typed.Move, list[tree.Node]]]:
    """Each with the conditions of the branches that it is in."""
    if isinstance(node, typed.Move):
        yield node, tests
    own = [node.condition] if isinstance(node, tree.Arm) and node.condition else []
    for inner in body_of(node):
        yield from _moves_in(inner, [*tests, *own])
