"""Each routine as one function, whose nodes are joined by direct branches.

A function takes 0 to start, or 1 + the index of the node at which to go on. It gives `PAUSED`, or
the index of the `Call` to go back to. While nothing pauses, calls are WebAssembly's own. After a
pause, `resume` enters the innermost routine, and then each caller in turn.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from rulewright.codegen.wasm import effects
from rulewright.codegen.wasm.context import Context, Items
from rulewright.codegen.wasm.evaluation import lists
from rulewright.codegen.wasm.evaluation.expressions import ExpressionWriter
from rulewright.codegen.wasm.ranged_values import Word, equal, less, negation, word
from rulewright.codegen.wasm.runtime import decisions, frames
from rulewright.codegen.wasm.runtime.base import PAUSED
from rulewright.codegen.wasm.structure import Part, Structure
from rulewright.dsl.graph import nodes
from rulewright.dsl.graph.model import POSITION, STATUS, Status
from rulewright.dsl.limits import STEPS_BETWEEN_DECISIONS


class Point(NamedTuple):
    """A node that can pause has a second half, which is where play goes on."""

    index: int  # type: ignore[assignment]
    resumed: bool = False


def routine_name(entry: int) -> str:
    return f"routine{entry}"


class RoutineWriter:
    """Steps are counted as in the interpreter, but added up only where paths meet.

    `owed` has, for each point, the steps that lead there and are not yet in the register.
    """

    def __init__(self, context: Context, entry: int) -> None:
        self.context = context
        self.nodes = context.graph.nodes
        self.out = context.function(routine_name(entry), 1)
        self.scope = ExpressionWriter(context, self.out)
        self.entering = self.out.parameters[0]
        self.structure = Structure(Point(entry), self._successors)
        self.resumable = [p.index for part in self.structure.parts for p in part.members if p[1]]
        self.labels: dict[Point, str] = {}
        self.open_loops: set[Point] = set()
        self.owed = {Point(entry): 0}
        self.steps = 0
        self.falls_to: Point | None = None

    def write(self) -> None:
        self._region(self.structure.parts)

    def _successors(self, point: Point) -> list[Point]:
        node = self.nodes[point.index]
        if not point.resumed and self._can_pause(node):
            skipping = [Point(node.next)] if type(node) is nodes.AskAll else []
            return [Point(point.index, True), *skipping]
        return list(map(Point, node.successors()))

    def _can_pause(self, node: nodes.Node) -> bool:
        calls_one = type(node) is nodes.Call and node.callee in self.context.facts.pausing
        return calls_one or node.footprint().pauses

    def _region(self, parts: Sequence[Part[Point]]) -> None:
        """Each part lies just after the end of a block, so that those before can jump to it."""
        out, blocks = self.out, set()
        for before, part in reversed(list(pairwise(parts))):
            only_way = self.structure.predecessors[part.head] == [before.head] and not before.inner
            if (
                part.head.resumed
                or not only_way
                or type(self.nodes[before.head.index]) is nodes.Switch
            ):
                self.labels[part.head] = out.label()
                blocks.add(part.head)
                out.emit(f"block {self.labels[part.head]}")
        self._dispatch(parts[1:])
        for part, following in zip(parts, [*parts[1:], None], strict=True):
            if part.head in blocks:
                out.emit("end")
            if part.inner:
                with out.loop() as self.labels[part.head]:
                    self.open_loops.add(part.head)
                    self._region(part.inner)
                continue
            self.falls_to = following.head if following else None
            self.steps = self.owed.get(part.head, 0)
            with out.scope():
                self._point(part.head)

    def _dispatch(self, parts: Sequence[Part[Point]]) -> None:
        """When resuming, go to the part that holds the place. If that is the first, just go on."""
        out = self.out
        ways = [(part, p) for part in parts for p in part.members if p.resumed]
        with out.when(self.entering if ways else word(0)):
            for part, point in ways:
                with out.when(equal(self.entering, point.index + 1)):
                    if not part.inner:
                        out.set(self.entering, 0)
                    out.jump(self.labels[part.head])

    def _pay(self, steps: int, check: bool = False) -> None:
        if steps or check:
            total = self.out.pin(self.scope.register("steps") + steps)
            self.scope.set_register("steps", total)
            self.out.fault(less(STEPS_BETWEEN_DECISIONS, total) if check else 0)

    def _go(self, index: int, condition: Word | None = None) -> None:
        """Take an edge: the last one out of a point, if there is no condition."""
        point = Point(index)
        again = point in self.open_loops
        difference = self.steps - self.owed.setdefault(point, self.steps)
        if condition is None:
            self._pay(difference, again)
            if point != self.falls_to:
                self.out.jump(self.labels[point])
        elif difference or again:
            with self.out.when(condition):
                self._pay(difference, again)
                self.out.jump(self.labels[point])
        else:
            self.out.jump(self.labels[point], condition)

    def _point(self, point: Point) -> None:
        scope, out, node = self.scope, self.out, self.nodes[point.index]
        if point.resumed:
            self._resumed(node, point.index)
            self._go(node.next)
            return
        self.steps += not node.footprint().narrates
        match node:
            case nodes.Branch():
                self._branch(node)
            case nodes.Switch():
                self.falls_to = None
                for index in out.cases(scope.value(node.value), node.cases, node.next):
                    self._go(index)
            case nodes.Call():
                self._call(node, point.index)
            case nodes.Return():
                self._return(node)
            case nodes.Fail():
                out.fault()
            case nodes.Ask() | nodes.AskAll() | nodes.Stage() | nodes.Finish():
                self._arrive(node, point.index)
            case _:
                effects.write(scope, node)
                self._go(node.next)
        halfway = Point(point.index, True)
        if self._can_pause(node) and halfway != self.falls_to:
            out.jump(self.labels[halfway])

    def _branch(self, node: nodes.Branch) -> None:
        condition = self.scope.value(node.condition)
        if Point(node.next) == self.falls_to and node.next != node.otherwise:
            self._go(node.otherwise, negation(condition))
            self._go(node.next)
        else:
            self._go(node.next, condition)
            self._go(node.otherwise)

    def _arrive(self, node: nodes.Node, index: int) -> None:
        if isinstance(node, nodes.AskAll):
            self.out.call(f"seats{index}", [], None)
            self._go(node.next, equal(self.scope.register("seat_count"), 0))
        self.scope.run(decisions.settle, self.steps)
        if isinstance(node, nodes.Finish):
            self.out.store(STATUS, 0, int(Status.FINISHED))
        if isinstance(node, nodes.Finish | nodes.Stage):
            self._pause(index)

    def _pause(self, index: int) -> None:
        self.out.store(POSITION, 0, index)
        self.out.give(PAUSED)

    def _resumed(self, node: nodes.Node, index: int) -> None:
        scope, out = self.scope, self.out
        if isinstance(node, nodes.Ask):
            name = f"question{self.context.memory.first_questions[index]}"
            with out.loop() as again:
                with out.when(scope.run(decisions.must_pause)):
                    self._pause(index)
                settled = out.call(name, [scope.register("choice")])
                out.jump(again, negation(settled) if node.question.most else 0)
        elif isinstance(node, nodes.AskAll):
            out.call(f"seats{index}", [], None)
            with out.when(negation(scope.run(decisions.answer_sealed, index))):
                out.give(PAUSED)

    def _call(self, node: nodes.Call, index: int) -> None:
        scope, out, context = self.scope, self.out, self.context
        callee = context.graph.routines[node.callee]
        reentrant = node.callee in context.facts.reentrant
        values = [scope.evaluated(argument) for argument in node.arguments]
        if reentrant:
            values = [lists.snapshot(scope, v) if isinstance(v, Items) else v for v in values]
            scope.run(frames.push_if_running, callee.frame, callee.frame_size)
        out.store(callee.frame, 0, index + 1)
        for name, value in zip(callee.parameters, values, strict=True):
            effects.store(scope, name, (word(0), context.table.slots[name].origin), value)
        self._pay(self.steps, check=True)
        self.steps = 0
        result = out.call(routine_name(callee.entry), [word(0)])
        if not self._can_pause(node):
            self._go(node.next)
            return
        with out.when(equal(result, PAUSED)):
            out.give(PAUSED)

    def _return(self, node: nodes.Return) -> None:
        out, routine = self.out, self.context.graph.routines[node.routine]
        if node.value and node.result:
            effects.assign(self.scope, node.result, node.value)
        self._pay(self.steps)
        caller = out.load(routine.frame) - 1
        out.store(routine.frame, 0, 0)
        if routine.name in self.context.facts.reentrant:
            self.scope.run(frames.pop_if_pushed, routine.frame, routine.frame_size)
        out.give(caller)
