"""The code that counts what was reached and whose turn it is."""

from rulewright.codegen.wasm.evaluation.scope import Scope
from rulewright.codegen.wasm.ranged_values import Operand, Word, equal, is_present, negation, word
from rulewright.dsl.graph import nodes


def count_mark(scope: Scope, node: nodes.Mark) -> None:
    out, context, taker = scope.out, scope.context, scope.graph.turn_taker
    for (role, _), other in context.record.marks.items() if node.role == "ending" else ():
        if role == "ending":
            out.store(context.memory.counter(other), 0, 0)
    if column := context.record.marks.get((node.role, node.path)):
        _add(scope, column, word(1), 1)
    if context.record.turns and taker and (node.role, node.path) == ("rule", "turn"):
        seat = out.load(context.table.slots[taker].origin)
        with out.when(is_present(seat)):
            _add(scope, context.record.turns, seat, 1)


def count_answer(scope: Scope, seat: Word) -> None:
    out, record = scope.out, scope.context.record
    if record.turns and record.last_to_answer and not scope.graph.turn_taker:
        last = scope.context.memory.counter(record.last_to_answer)
        _add(scope, record.turns, seat, negation(equal(out.load(last), seat)))
        out.store(last, 0, seat)


def _add(scope: Scope, first_column: int, place: Word, amount: Operand) -> None:
    """`place` counts columns from 1."""
    before_first = scope.context.memory.counter(first_column) - 1
    scope.out.store(place, before_first, scope.out.load(place, before_first) + amount)
