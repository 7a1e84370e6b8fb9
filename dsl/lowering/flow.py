"""Flattening nested bodies into linked nodes.

Bodies are laid from their last instruction to their first, so each knows the node that follows.
Leaving a scope is a plain jump, unless `after` triggers or a routine's end lie in between. Then
the scope's code goes into the `LEAVING` variable, and each stop on the way out passes it on.
"""

from collections.abc import Callable
from functools import partial
from typing import Final, NamedTuple

from rulewright.dsl import typed
from rulewright.dsl.endings import Endings
from rulewright.dsl.graph import model, nodes, turns
from rulewright.dsl.graph.expressions import Expr, Op, constant, test
from rulewright.dsl.graph.nodes import assign
from rulewright.dsl.graph.types import NUMBER, YES_NO, Type
from rulewright.dsl.lowering import structure
from rulewright.dsl.lowering.hide_picks import hiding_before
from rulewright.dsl.lowering.loops import NewVariable
from rulewright.dsl.lowering.simplify import Simplifier
from rulewright.dsl.lowering.statements import Rewriter
from rulewright.dsl.lowering.structure import Body, Instruction
from rulewright.dsl.program import Program
from rulewright.dsl.source import NOWHERE, Span
from rulewright.dsl.syntax import tree
from rulewright.dsl.typed import GAME

GAME_ROUTINE = "$game"

_LEAVING = Expr(Op.READ, NUMBER, NOWHERE, name=model.LEAVING)
_ENDED = Expr(Op.READ, YES_NO, NOWHERE, name=model.ENDED)
_UNLAID = nodes.Finish(span=NOWHERE)


class _Place(NamedTuple):
    """`direct` has the scopes that a jump can leave. `outward` gives the way out for others."""

    routine: str
    path: str
    direct: dict[str, int]
    outward: Callable[[set[str]], int]
    rewriter: Rewriter


class Flow:
    def __init__(
        self, program: Program, simplify: Simplifier, variables: dict[str, model.Variable]
    ) -> None:
        self.program = program
        self.simplify = simplify
        self.variables = variables
        self.nodes: list[nodes.Node] = []
        self.steered = turns.ORDER.name in variables
        self.endings = Endings(program)
        self._codes: dict[str, int] = {}
        self.reach = {name: program.reachable({name}) for name in program.routines}

    def is_reentrant(self, name: str) -> bool:
        routine = self.program.routines.get(name)
        return bool(routine and any(name in self.reach[callee] for callee in routine.calls))

    def routine(self, routine: typed.Routine, ending: Body) -> int:
        name = routine.name
        flag = self._variable if self.is_reentrant(name) else None
        rewriter = Rewriter(self.locals_of(name), self.endings, self.steered, flag)
        place = _Place(name, name, {}, lambda _scopes: back, rewriter)
        last = nodes.Return(span=routine.span, value=routine.output, result=routine.result)
        back = self._add(last, -1, place)
        return self._sequence(place.rewriter.routine(routine, ending), back, place)

    def locals_of(self, routine: str) -> NewVariable:
        return partial(self._variable, routine=routine)

    def outermost(self, name: str, span: Span, body: Body) -> int:
        """What nothing calls: the game itself, or an example."""

        def stranded(scopes: set[str]) -> int:
            onward = finish
            for scope in sorted(scopes):
                span = next(
                    r.leaves[scope] for r in self.program.routines.values() if scope in r.leaves
                )
                message = f"`{span.text}` ran while no `{scope.removeprefix('rule ')}` was running."
                fail = nodes.Fail(span=span, code="nothing-to-end", message=message)
                onward = self._sequence(
                    [structure.If(self._is(_LEAVING, scope), [fail], [])], onward, place
                )
            return onward

        outward = stranded if name == GAME_ROUTINE else lambda _scopes: finish
        place: _Place = _Place(
            name, name, {}, outward, Rewriter(self.locals_of(name), self.endings, self.steered)
        )
        finish: int = self._add(nodes.Finish(span=span), -1, place)
        return self._sequence(body, finish, place)

    def _add(self, node: nodes.Node, following: int, place: _Place, at: int | None = None) -> int:
        path = node.path or place.path
        laid = node.rewritten(self.simplify, next=following, routine=place.routine, path=path)
        if at is None:
            at = self._reserve()
        self.nodes[at] = laid
        return at

    def _branch(self, when: Expr, yes: int, no: int, place: _Place, at: int | None = None) -> int:
        return self._add(nodes.Branch(span=when.span, condition=when, otherwise=no), yes, place, at)

    def _reserve(self) -> int:
        self.nodes.append(_UNLAID)
        return len(self.nodes) - 1

    def _sequence(self, body: Body, following: int, place: _Place) -> int:
        mark = next((node for node in body if type(node) is nodes.Mark), None)
        if mark and mark.role not in ("option", "ending"):
            place = place._replace(path=mark.path)
        for instruction in reversed(body):
            following = self._lay(instruction, following, place)
        return following

    def _lay(self, instruction: Instruction, following: int, place: _Place) -> int:
        match instruction:
            case tree.Statement():
                return self._sequence(place.rewriter.statement(instruction), following, place)
            case structure.If():
                return self._if(instruction, following, place)
            case structure.Scope(name, body):
                inner = place._replace(direct=place.direct | {name: following})
                return self._sequence(body, following, inner)
            case structure.Leave():
                return self._leave(instruction, place)
            case structure.Until(span, done, body):
                head = self._reserve()
                again = self._sequence(body, head, place)
                branch = nodes.Branch(span=span, condition=done, otherwise=again)
                return self._add(branch, following, place, at=head)
            case structure.Finally():
                return self._finally(instruction, following, place)
            case structure.Dispatch(row, bodies, otherwise):
                numbers = self.simplify.row_numbers
                cases = {numbers[r]: self._sequence(b, following, place) for r, b in bodies.items()}
                switch = nodes.Switch(span=row.span, value=row, cases=cases)
                return self._add(switch, self._sequence(otherwise, following, place), place)
            case nodes.Call():
                parameters = self.program.routines[instruction.callee].inputs
                call = instruction.replaced(parameters=tuple(each.code.name for each in parameters))
                return self._add(call, self._after_call(call, following, place), place)
        following = self._add(instruction, following, place)
        hiding = hiding_before(instruction, self.variables)
        return self._add(hiding, following, place) if hiding else following

    def _variable(self, type_: Type, span: Span, routine: str = "") -> Expr:
        name = f"{routine}:#{len(self.variables)}"
        role: Final = "local" if routine else "internal"
        self.variables[name] = model.Variable(name, type_, span, role, routine=routine)
        return Expr(Op.READ, type_, span, name=name)

    def _if(self, branch: structure.If, following: int, place: _Place) -> int:
        condition = self.simplify(branch.condition)
        if condition.op is Op.CONST:
            taken = branch.then if condition.value else branch.otherwise
            return self._sequence(taken, following, place)
        otherwise = self._sequence(branch.otherwise, following, place)
        node = nodes.Branch(span=branch.condition.span, condition=condition, otherwise=otherwise)
        return self._add(node, self._sequence(branch.then, following, place), place)

    def _code(self, scope: str) -> Expr:
        return constant(self._codes.setdefault(scope, len(self._codes) + 1), NOWHERE)

    def _is(self, variable: Expr, scope: str) -> Expr:
        return test(Op.EQUAL, variable, self._code(scope))

    def _leave(self, leave: structure.Leave, place: _Place) -> int:
        ended = assign(_ENDED, constant(1, leave.span, YES_NO))
        body: Body = [ended] if leave.scope == GAME else []
        if leave.scope in place.direct:
            return self._sequence(body, place.direct[leave.scope], place)
        body.append(assign(_LEAVING, self._code(leave.scope)))
        return self._sequence(body, place.outward({leave.scope}), place)

    def _after_call(self, call: nodes.Call, following: int, place: _Place) -> int:
        callees = (self.program.routines[name] for name in self.reach[call.callee])
        scopes = {scope for callee in callees for scope in callee.leaves}
        if not scopes:
            return following
        if place.routine != GAME_ROUTINE and place.routine not in self.program.routines:
            return self._add(assign(_LEAVING, constant(0, call.span)), following, place)
        settled = test(Op.EQUAL, _LEAVING, constant(0, call.span)).with_span(call.span)
        return self._branch(settled, following, self._pass_on(scopes, place), place)

    def _pass_on(self, scopes: set[str], place: _Place) -> int:
        """With `LEAVING` set to one of `scopes`, go to that scope's end or further out."""
        beyond = scopes - place.direct.keys()
        onward = place.outward(beyond) if beyond else -1
        for scope in sorted(scopes - beyond):
            arrive = self._add(assign(_LEAVING, constant(0, NOWHERE)), place.direct[scope], place)
            if onward >= 0:
                arrive = self._branch(self._is(_LEAVING, scope), arrive, onward, place)
            onward = arrive
        return onward

    def _finally(self, block: structure.Finally, following: int, place: _Place) -> int:
        span, passing = block.span, set[str]()
        pending, zero = self._variable(NUMBER, span, place.routine), constant(0, span)
        fork = self._reserve()
        cleanup = self._sequence(block.cleanup, fork, place)
        unless_over = self._branch(self._is(pending, GAME), fork, cleanup, place)
        held: Body = [assign(pending, _LEAVING), assign(_LEAVING, zero)]
        early = self._sequence(held, unless_over, place)

        def through_cleanup(scopes: set[str]) -> int:
            passing.update(scopes)
            return early

        inner = place._replace(direct={}, outward=through_cleanup)
        entry = self._sequence(block.body, self._add(assign(pending, zero), cleanup, place), inner)
        onward = following
        if passing:
            onward = self._add(assign(_LEAVING, pending), self._pass_on(passing, place), place)
        self._branch(test(Op.EQUAL, pending, zero), following, onward, place, at=fork)
        return entry
