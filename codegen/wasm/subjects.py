"""What a study can bar a seat from, or make it take: a row of pieces, or a named option."""

from typing import NamedTuple

from rulewright.dsl.graph.model import Graph
from rulewright.dsl.graph.nodes import Assign, Call, Move, Question


class Subjects:
    """They are numbered. Each row has two, and then come the options of each decision in turn.

    A piece is *taken* when it is chosen from a place that is not the chooser's, and else *played*.
    To choose its name is to take it, unless the name is only ever tested, as a guess is.
    """

    class Option(NamedTuple):
        question: Question
        value: int

    def __init__(self, graph: Graph) -> None:
        self.options: dict[int, Subjects.Option] = {}
        self._firsts: dict[tuple[str, str], int] = {}
        self.count = 2 * len(graph.rows)
        acted_on = _names_acted_on(graph)
        for question in graph.questions:
            sort, key = question.options.type.element, (question.path, question.options.type.of)
            if sort.base in ("choice", "yes/no") and key not in self._firsts:
                self._firsts[key] = self.count
                for value in graph.values(sort):
                    self.options[self.count] = self.Option(question, value)
                    self.count += 1
            elif sort.base == "name" and question.target.name in acted_on:
                self._firsts[key] = 0

    @staticmethod
    def taken(row: int) -> int:
        return 2 * row

    @staticmethod
    def played(row: int) -> int:
        return 2 * row + 1

    def first_of(self, question: Question) -> int:
        """The subject of its answer 0, if it has named options or takes by name. Otherwise -1."""
        return self._firsts.get((question.path, question.options.type.of), -1)


def _names_acted_on(graph: Graph) -> set[str]:
    if all(question.options.type.base != "name" for question in graph.questions):
        return set()
    acts = (node for node in graph.nodes if isinstance(node, Assign | Call | Move))
    return {part.name for node in acts for expr in node.expressions() for part in expr.walk()}
