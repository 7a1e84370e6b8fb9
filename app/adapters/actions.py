"""A fixed list of actions for a game whose options are only known in play."""

import math
from collections.abc import Sequence

from rulewright.adapters import survey
from rulewright.dsl import limits
from rulewright.dsl.graph.model import Graph
from rulewright.dsl.graph.nodes import Question
from rulewright.dsl.graph.types import Type
from rulewright.interpreter.words.naming import unseen_name

NUMBERS = 32
SPARES = 8
_MOST_NUMBERED_COPIES = 12

Menu = dict[int, str | None]
"""Each legal action, in rising order, and its option. `None` turns the page."""


class Actions:
    """Each option name that can be foreseen has an action of its own, in every decision.

    Other options take the `spares` in the order offered. If there are too many, the last action
    turns to a page of the next ones. There is no way back, so each option has exactly one path.
    Where the numbers on offer depend on play, those from 0 to below `numbers` count as foreseen.
    """

    def __init__(self, graph: Graph, numbers: int = NUMBERS, spares: int = SPARES) -> None:
        if numbers < 0 or spares < 1:
            raise ValueError("`numbers` must be at least 0, and `spares` at least 1.")
        foreseen = [_foresee(graph, question, numbers) for question in graph.questions]
        named = dict.fromkeys(name for names, _ in foreseen for name in names)
        self._action_of = {name: action for action, name in enumerate(named)}
        complete = named and all(complete for _, complete in foreseen)
        self.spares = range(len(named), len(named) + (0 if complete else spares))
        overflow = [*(f"spare {n}" for n in range(1, spares + 1)), "next page"]
        self.names = (*named, *(() if complete else overflow))
        pairs = zip(graph.questions, foreseen, strict=True)
        most = max((_most_options(graph, q) for q, (_, whole) in pairs if not whole), default=1)
        self.most_pages = math.ceil(most / spares)

    def menu(self, options: Sequence[str], page: int = 0) -> Menu:
        known, room = self._action_of, len(self.spares)
        menu: Menu = {} if page else dict(sorted((known[o], o) for o in options if o in known))
        waiting = [option for option in options if option not in known][page * room :]
        menu.update(zip(self.spares, waiting, strict=False))
        if len(waiting) > room:
            menu[self.spares.stop] = None
        return menu


def _foresee(graph: Graph, question: Question, numbers: int) -> tuple[list[str], bool]:
    """The names that a question is likely to offer, and whether it can offer no others."""
    element, complete = question.options.type.element, True
    names = ["no", "yes"] if element.base == "yes/no" else survey.plain_names(graph, element)
    if element.base == "number":
        possible = survey.possible_numbers(graph, question.options)
        complete = possible is not None
        names = [str(n) for n in (range(numbers) if possible is None else sorted(possible))]
    elif element.base == "piece" and names != graph.place_names(element.of):
        names, complete = [*names, *_look_alikes(graph, element)], False
    if question.most or question.declining != "never":
        names.append("done" if question.most else "nothing")
    # Options that would share a name are given numbers.
    return names, complete and len(set(names)) == len(names)


def _most_options(graph: Graph, question: Question) -> int:
    """Declining is one more."""
    element = question.options.type.element
    if element.base == "piece":
        return graph.kinds[element.of].count + 1
    return (len(survey.plain_names(graph, element)) or limits.LIST_LENGTH) + 1


def _look_alikes(graph: Graph, piece: Type) -> list[str]:
    """The name of an unseen piece, and those of pieces that are told apart by number."""
    kind, unseen = graph.kinds[piece.of], unseen_name(piece.of)
    by_place = any(v.numbered and v.type.of == kind.name for v in graph.variables.values())
    counts = {
        row.name: kind.count if by_place else min(row.copies, _MOST_NUMBERED_COPIES)
        for row in graph.rows
        if row.kind == kind.name and row.copies > 1
    }
    if by_place:
        counts[unseen] = kind.count
    return [unseen, *(f"{name}_{n + 1}" for name, count in counts.items() for n in range(count))]
