"""The ways in which a game can end, so that simulations can tell how often it ends in each.

One is `end game`, or any way out of a loop that a phase itself runs and in which players decide.
Each gets a mark in the graph, and a game ends in the way of the last that it reaches.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rulewright.dsl import typed
from rulewright.dsl.graph import nodes
from rulewright.dsl.graph.expressions import Expr, Op
from rulewright.dsl.program import Program
from rulewright.dsl.source import Span
from rulewright.dsl.syntax import tree

_WORDS_IN_A_PATH = 6


class Ending(NamedTuple):
    """It comes `when` that holds, or with `for_all`, when it holds for every player.

    Its `path` starts with the rule or trigger that holds it.
    It `is_out_of_rounds` if nothing but a count of rounds brings it about. One that comes of
    taking an `option`, with no test after that, has no `when`.
    """

    path: str
    span: Span
    when: typed.Expression | None = None
    for_all: bool = False
    is_out_of_rounds: bool = False
    option: typed.Option | None = None

    @property
    def holder(self) -> str:
        return self.path.partition(".")[0]

    @property
    def mark(self) -> nodes.Mark:
        return nodes.Mark(span=self.span, role="ending", path=self.path)


class Endings:
    """`played_out` is the ending of a game that reaches no other."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._by_node: dict[int, Ending] = {}
        self._exits = {typed.GAME, typed.PHASE}
        self._counters: set[str] = set()
        self.played_out = Ending("played_out", program.ruleset.game.header.span)
        if rounds := program.rounds:
            self._counters.add(rounds.counter.name)
            self._add_tests("rounds", rounds.until)
        for routine in program.routines.values():
            for loop in self._main_loops(routine) if routine.role == "phase" else ():
                self._add_loop(routine.name, loop)
        for routine in program.routines.values():
            self._add_leaves(routine.name, routine, None)
        for trigger in program.each(typed.Trigger):
            self._add_leaves(trigger.name, trigger, trigger.when)

    def __iter__(self) -> Iterator[Ending]:
        return iter({e.path: e for e in (*self._by_node.values(), self.played_out)}.values())

    def cutting_short(self) -> set[str]:
        """The paths of those that are out of rounds, where play might have reached a goal."""
        endings, routines = self._by_node.values(), self._program.routines
        goals = {ending.holder for ending in endings if not ending.is_out_of_rounds}

        def has_rival(holder: str) -> bool:
            if holder not in routines or routines[holder].role != "phase":
                return bool(goals)
            return bool(goals - routines.keys() or goals & self._program.reachable({holder}))

        return {e.path for e in endings if e.is_out_of_rounds and has_rival(e.holder)}

    def marks(self, node: tree.Node | None) -> list[nodes.Mark]:
        """The mark of the ending that this loop, test or `end` stands for, if it does."""
        return [ending.mark] if (ending := self._by_node.get(id(node))) else []

    def tests(self, until: typed.Expression | None) -> list[tuple[Expr, list[nodes.Mark]]]:
        """A loop's condition as tests to make in turn, each with its mark."""
        parts = _alternatives(until) if until else []
        if until and not self.marks(parts[0]):
            return [(until.code, [])]
        return [(part.code, self.marks(part)) for part in parts]

    def _main_loops(self, node: tree.Node) -> Iterator[typed.Loop]:
        for child in tree.children(node):
            is_counted = isinstance(child, typed.For) and child.source.code.op is Op.RANGE
            if not (is_counted or isinstance(child, typed.Repeat | typed.TakeTurns)):
                yield from () if isinstance(child, tree.Expression) else self._main_loops(child)
            elif isinstance(child, typed.Loop) and self._asks(child):
                yield child

    def _asks(self, loop: tree.Node) -> bool:
        calls = {n.routine.name for n in tree.walk(loop) if isinstance(n, typed.Do) and n.routine}
        called = (self._program.routines[name] for name in self._program.reachable(calls))
        return any(isinstance(node, typed.Decision) for node in tree.walk(loop, *called))

    def _add_loop(self, holder: str, loop: typed.Loop) -> None:
        assert isinstance(loop, typed.For | typed.Repeat | typed.TakeTurns)
        self._exits.add(loop.exit)
        for line in loop.body:
            if isinstance(line, typed.Set) and line.operator == "+":
                is_steady = isinstance(line.value, typed.Number) and not line.target.code.args
                self._counters |= {line.target.code.name} if is_steady else set()
        if isinstance(loop, typed.For):
            self._counters.add(loop.name.code.name)
        elif isinstance(loop, typed.TakeTurns):
            self._counters |= {loop.counting.code.name} if loop.counting else set()
            if loop.skipping:
                self._add(holder, loop.skipping, loop.skipping, for_all=True)
        if isinstance(loop, typed.For) or (isinstance(loop, typed.Repeat) and loop.times):
            self._by_node[id(loop)] = Ending(f"{holder}.last_round", loop.span, None, False, True)
        else:
            self._add_tests(holder, loop.until)

    def _add_tests(self, holder: str, until: typed.Expression | None) -> None:
        for test in _alternatives(until) if until else ():
            self._add(holder, test, test)

    def _add_leaves(
        self, holder: str, node: tree.Node, cause: typed.Expression | typed.Option | None
    ) -> None:
        """The `cause` is the innermost test or option that leads to the node."""
        if isinstance(node, typed.Leave) and node.exit in self._exits:
            if isinstance(cause, typed.Option):
                self._by_node[id(node)] = Ending(f"{holder}.{cause.name}", node.span, option=cause)
            else:
                self._add(holder, node, cause)
        for child in tree.children(node):
            if isinstance(child, typed.Arm):
                self._add_leaves(holder, child, child.condition)
            elif isinstance(child, typed.Option):
                self._add_leaves(holder, child, child)
            elif not isinstance(child, tree.Expression):
                self._add_leaves(holder, child, cause)

    def _add(
        self, holder: str, node: tree.Node, when: typed.Expression | None, for_all: bool = False
    ) -> None:
        name = "_".join(re.findall(r"\w+", (when or node).span.text)[:_WORDS_IN_A_PATH])
        read = set(self._reads(when.code)) if when else set()
        is_out_of_rounds = bool(read) and read <= self._counters
        ending = Ending(f"{holder}.{name}", node.span, when, for_all, is_out_of_rounds)
        self._by_node[id(node)] = ending

    def _reads(self, formula: Expr) -> Iterator[str]:
        """The variables that it depends on. A die counts as one with no name."""
        for part in formula.walk():
            if part.op is Op.READ or part.op.rolls:
                yield part.name
            elif part.op is Op.CALL and part.name in self._program.functions:
                yield from self._reads(self._program.functions[part.name].body)


def _alternatives(test: typed.Expression) -> list[typed.Expression]:
    if isinstance(test, typed.Binary) and test.operator == "or" and test.code.op is Op.OR:
        return [*_alternatives(test.left), *_alternatives(test.right)]
    return [test]
