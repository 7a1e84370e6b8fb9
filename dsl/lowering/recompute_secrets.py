"""Keeping secrets out of the frames that a sample inherits.

A sample deals unseen faces afresh, but a `let` or parameter may hold something worked out from the
real ones. Wherever nothing that its formula reads can have changed, the formula is therefore run
again after each decision, and a question uses the formula in place of the name. In a real game that
changes nothing. In a sample it replaces the real value before any rule reads it.

A set of formulas is a bit mask over `_Formulas.all`.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import reduce
from operator import or_
from typing import NamedTuple

from rulewright.dsl.graph import model, nodes
from rulewright.dsl.graph.control import Control, reached, read_by
from rulewright.dsl.graph.expressions import Expr, Op
from rulewright.dsl.lowering.flow import Flow


class _Formula(NamedTuple):
    """The node `at` gives the local `name` this value. It is `secret` if it reads one itself."""

    at: int
    name: str
    value: Expr
    inputs: frozenset[str]
    secret: bool


def recompute_secrets(
    flow: Flow, entries: Mapping[str, int], functions: Mapping[str, model.Function]
) -> int:
    """Change `flow.nodes`, and give the number of temporaries that they then need."""
    formulas = _Formulas(flow, functions)
    if not formulas.all:
        return flow.program.temporaries
    rewriter = _Rewriter(flow, formulas, formulas.holding(entries))
    flow.nodes[:] = rewriter.rewritten()
    return rewriter.temporaries


class _Formulas:
    """The formulas that rest on secrets, and where each still holds."""

    def __init__(self, flow: Flow, functions: Mapping[str, model.Function]) -> None:
        self.flow = flow
        self.functions = functions
        self.variables = flow.variables
        self.footprints = [node.footprint() for node in flow.nodes]
        self.all = self._resting_on_secrets()
        self._touching: defaultdict[str, int] = defaultdict(int)
        self._made: defaultdict[int, int] = defaultdict(int)
        for number, formula in enumerate(self.all):
            self._made[formula.at] |= 1 << number
            for name in (formula.name, *formula.inputs):
                self._touching[name] |= 1 << number

    def holding(self, entries: Mapping[str, int]) -> dict[int, int]:
        """For each node that can be reached, the formulas that hold once it has run."""
        graph, routines = self.flow.nodes, self.flow.program.routines
        spoiled = list(map(self._spoiled_by, self.footprints))
        within: defaultdict[str, int] = defaultdict(int)
        for node, mask in zip(graph, spoiled, strict=True):
            within[node.routine] |= mask
        before = {at: 0 for name, at in entries.items() if name not in routines}
        after, waiting = {}, list(before)
        while waiting:
            at = waiting.pop()
            node, onward = graph[at], []
            after[at] = before[at] & ~spoiled[at] | self._made[at]
            if type(node) is nodes.Call:
                onward.append((entries[node.callee], after[at]))
                for callee in self.flow.reach[node.callee]:
                    after[at] &= ~(within[callee] | self._made[at])
            for following, mask in (*onward, *((n, after[at]) for n in node.successors())):
                if before.get(following) != (met := before.get(following, mask) & mask):
                    before[following] = met
                    waiting.append(following)
        return after

    def _resting_on_secrets(self) -> list[_Formula]:
        """A frame on the stack is out of reach, and a loop must keep to its own list."""
        usable = [
            self._formula(at, name, value)
            for at, footprint in enumerate(self.footprints)
            for name, value, picked, _ in footprint.writes
            if self.variables[name].role == "local" and not picked
            if ":#" not in name and value.op is not Op.CONST
        ]
        usable = [formula for formula in usable if formula.name not in formula.inputs]
        names, count = {formula.name for formula in usable if formula.secret}, 0
        while count != (count := len(names)):
            names |= {formula.name for formula in usable if formula.inputs & names}
        return [
            formula
            for formula in usable
            if (formula.secret or formula.inputs & names)
            and not self.flow.is_reentrant(self.variables[formula.name].routine)
            and not self.flow.is_reentrant(self.flow.nodes[formula.at].routine)
            and self._is_repeatable(formula.value, names)
        ]

    def _formula(self, at: int, name: str, value: Expr) -> _Formula:
        parts = list(reached(value, self.functions))
        reads = [part for part in parts if part.op is Op.READ]
        inputs = {name for part in parts for name in part.op.reads}
        inputs.update(read.name for read in reads)
        return _Formula(at, name, value, frozenset(inputs), any(map(self._may_be_unseen, reads)))

    def _may_be_unseen(self, read: Expr) -> bool:
        variable = self.variables[read.name]
        if variable.is_secret_state:
            return True
        on_face = read.name == model.ROW or (variable.role == "state" and read.name != model.OWNER)
        return on_face and any(model.EVERY + piece.type.of in self.variables for piece in read.args)

    def _is_repeatable(self, value: Expr, derived: set[str]) -> bool:
        """Not with a die, nor if other faces could leave it with no item to take from a list."""
        parts = list(reached(value, self.functions))
        excused = {part.args[0] for part in parts if part.op is Op.OR_ELSE}
        lists = (p.args[0] for p in parts if p.op.may_find_nothing and p not in excused)
        return not value.rolls and not any(
            part.op is Op.FILTER or (part.op is Op.READ and part.name in derived)
            for items in lists
            for part in reached(items, self.functions)
        )

    def _spoiled_by(self, footprint: nodes.Footprint) -> int:
        if footprint.rigs:
            return -1
        names = [write.name for write in footprint.writes]
        names += [model.SEEN] if footprint.marks else []
        if zone := footprint.zone:
            names.append(zone.name)
            if footprint.fetches:
                read = (self.variables[name] for name in self._touching)
                names += [v.name for v in read if v.role == "zone" and v.type == zone.type]
                names.append(model.ZONE)
        return reduce(or_, (self._touching.get(name, 0) for name in names), 0)


class _Rewriter:
    def __init__(self, flow: Flow, formulas: _Formulas, holding: dict[int, int]) -> None:
        self.flow = flow
        self.formulas = formulas.all
        self.holding = holding
        self.control = Control(flow.nodes)
        self.nodes = list(flow.nodes)
        self.temporaries = flow.program.temporaries
        self.asks = [bool(footprint.questions) for footprint in formulas.footprints]
        askers = {node.routine for at, node in enumerate(flow.nodes) if self.asks[at]}
        self.pausing = [
            at
            for at, node in enumerate(flow.nodes)
            if holding.get(at) is not None
            and (self.asks[at] or (type(node) is nodes.Call and flow.reach[node.callee] & askers))
        ]
        branches = (node for node in flow.nodes if type(node) is nodes.Branch)
        self.tested = {name for branch in branches for name in read_by(branch)}

    def rewritten(self) -> list[nodes.Node]:
        graph, variables = self.flow.nodes, self.flow.variables
        calls = [graph[at] for at in self.pausing if type(graph[at]) is nodes.Call]
        owners = {variables[formula.name].routine for formula in self.formulas}
        awaited = {n for c in calls if c.routine in owners for n in self.control.live(c.next)}
        for at in filter(self.holding.get, self.pausing):
            node, known = graph[at], self._known(self.holding[at])
            outer = (n for n in known if n in awaited and variables[n].routine != node.routine)
            wanted = {*self.control.live(node.next), *(outer if self.asks[at] else ())}
            following = node.next
            for formula in reversed(_in_order(known, wanted)):
                self.nodes.append(self._again(formula, node, following))
                following = len(self.nodes) - 1
            self.nodes[at] = self._spelled_out(node, known).replaced(next=following)
        return self.nodes

    def _known(self, mask: int) -> dict[str, _Formula]:
        """By name, those of these formulas that would come out differently with other faces."""
        holding = [formula for number, formula in enumerate(self.formulas) if mask >> number & 1]
        known, count = {formula.name: formula for formula in holding if formula.secret}, 0
        while count != (count := len(known)):
            known |= {f.name: f for f in holding if not f.inputs.isdisjoint(known)}
        return known

    def _again(self, formula: _Formula, after: nodes.Node, following: int) -> nodes.Assign:
        """What an `if` may have found to be something is not allowed to become nothing."""
        variable, value = self.flow.variables[formula.name], formula.value
        target = Expr(Op.READ, variable.type, value.span, name=variable.name)
        if variable.name in self.tested and (variable.type.optional or not variable.type.is_plain):
            value = Expr(Op.OR_ELSE, variable.type, value.span, (value, target))
        return nodes.Assign(
            span=value.span,
            target=target,
            value=value,
            routine=after.routine,
            path=after.path,
            next=following,
        )

    def _spelled_out(self, node: nodes.Node, known: dict[str, _Formula]) -> nodes.Node:
        def spell_out(expr: Expr) -> Expr:
            if not any(part.op is Op.READ and part.name in known for part in expr.walk()):
                return expr
            return self._bound(expr, known)

        if type(node) is nodes.Ask:
            question = node.question
            spelled = question.rewritten(
                spell_out, target=question.target, chooser=question.chooser
            )
            return node.replaced(question=spelled)
        if type(node) is nodes.AskAll:
            questions = (q.rewritten(spell_out, target=q.target) for q in node.questions)
            return node.replaced(questions=tuple(questions))
        return node

    def _bound(self, expr: Expr, known: dict[str, _Formula]) -> Expr:
        """The expression, with a temporary for each local that has a formula."""
        formulas = _in_order(known, {part.name for part in expr.walk() if part.op is Op.READ})
        numbers = {formula.name: self.temporaries + n for n, formula in enumerate(formulas)}
        self.temporaries += len(formulas)

        def renamed(part: Expr) -> Expr:
            if part.op is Op.READ and part.name in numbers:
                return Expr(Op.TEMPORARY, part.type, part.span, value=numbers[part.name])
            return part.with_args(tuple(map(renamed, part.args)))

        body = renamed(expr)
        for formula in reversed(formulas):
            parts = (renamed(formula.value), body)
            body = Expr(Op.LET, expr.type, expr.span, parts, numbers[formula.name])
        return body


def _in_order(known: Mapping[str, _Formula], wanted: set[str]) -> Sequence[_Formula]:
    """The formulas of the wanted names, each after those that it reads."""
    ordered: dict[str, _Formula] = {}

    def add(name: str) -> None:
        if name not in ordered:
            for needed in sorted(known[name].inputs & known.keys()):
                add(needed)
            ordered[name] = known[name]

    for name in sorted(wanted & known.keys()):
        add(name)
    return list(ordered.values())
