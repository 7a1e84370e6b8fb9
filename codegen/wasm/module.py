"""Putting the module together."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from rulewright.codegen.wasm import effects
from rulewright.codegen.wasm.context import Context
from rulewright.codegen.wasm.evaluation.expressions import ExpressionWriter
from rulewright.codegen.wasm.evaluation.scope import Scope
from rulewright.codegen.wasm.kernels import kernels
from rulewright.codegen.wasm.memory import Memory
from rulewright.codegen.wasm.questions import Asker, end_stretch
from rulewright.codegen.wasm.ranged_values import Bounds, Word, equal, less, select, word
from rulewright.codegen.wasm.routines import RoutineWriter, routine_name
from rulewright.codegen.wasm.runtime import base, batches, thinking
from rulewright.codegen.wasm.runtime import lists as runtime_lists
from rulewright.codegen.wasm.senses import Senses, Sights
from rulewright.dsl.diagnostics import fault
from rulewright.dsl.graph import nodes
from rulewright.dsl.graph.model import DECISIONS, POSITION, STATUS, Status
from rulewright.dsl.graph.types import NOTHING, PLAYER
from rulewright.interpreter.engines.outcomes import RecordLayout
from rulewright.interpreter.tabletop import Tabletop

_WORDS_IN_A_PAGE = 2**14
Exports = Sequence[Callable[[], int]]


class Module(NamedTuple):
    """WebAssembly text, and what a host must know of its memory."""

    text: str
    memory: Memory
    exports: Exports


def write_module(
    table: Tabletop, *, counting: bool = False, sights: Sights | None = None
) -> Module:
    """With `sights`, it also thinks."""
    context = Context(table, counting)
    exports: Exports = batches.EXPORTS if sights is None else thinking.EXPORTS
    if sights is not None:
        Senses(context.memory, sights)
    try:
        return Module(_text(context, exports), context.memory, exports)
    except RecursionError:
        message = "The rules nest too deeply for the fast engine."
        raise fault("too-deep", message, hint="Split the longest formula.") from None


def _text(context: Context, exports: Exports) -> str:
    _write_routines(context)
    _write_questions(context)
    _write_figures(context)
    for export in exports:
        out = context.function(f"export_{export.__name__}", 0, gives=False)
        ExpressionWriter(context, out).set_register("finished", context.runtime.call(out, export))
        out.give()
    functions = [*context.functions, *context.runtime.functions.values()]
    pages = context.memory.size // _WORDS_IN_A_PAGE + 1
    parts = [f'(memory (export "memory") {pages} {pages})', *(f.text() for f in functions)]
    parts += [f'(export "{e.__name__}" (func $export_{e.__name__}))' for e in exports]
    if (k := context.memory.constants).thinks:
        parts += kernels(k.weights, context.runtime.register("network"))
    return "\n".join(["(module", *parts, ")"])


def _write_routines(context: Context) -> None:
    graph, resumable = context.graph, dict[int, str]()
    outermost = [graph.entry, *graph.examples.values()]
    for entry in [*outermost, *(routine.entry for routine in graph.routines.values())]:
        writer = RoutineWriter(context, entry)
        writer.write()
        resumable |= dict.fromkeys(writer.resumable, writer.out.name)

    begin = context.runtime.declare(base.begin)
    for name in begin.cases(begin.parameters[0], {n: routine_name(n) for n in outermost}, None):
        begin.call(name, [word(0)])
        begin.give()

    out = context.runtime.declare(base.resume)
    node = out.variable(out.load(POSITION))
    with out.loop() as again:
        for name in out.cases(node, resumable, None):
            out.set(node, out.call(name, [node + 1]))
            out.jump(again, less(base.PAUSED, node))
            out.give()


def _write_questions(context: Context) -> None:
    askers, finders = dict[int, str](), dict[int, str]()
    for index, node in enumerate(context.graph.nodes):
        for question in node.footprint().questions:
            out = context.function(f"question{len(askers)}", 1)
            scope = ExpressionWriter(context, out)
            Asker(scope, question, len(askers), type(node) is nodes.AskAll).write(out.parameters[0])
            askers[len(askers)] = out.name
        if isinstance(node, nodes.AskAll):
            scope = ExpressionWriter(context, context.function(f"seats{index}", 0, gives=False))
            seats = scope.items(node.players)
            scope.set_register("seats", seats.at)
            scope.set_register("seat_count", seats.count)
            end_stretch(scope)
            scope.out.give()
            finders[index] = scope.out.name

    ask = context.runtime.declare(base.question)
    for name in ask.cases(ask.parameters[0], askers, None):
        ask.give(ask.call(name, ask.parameters[1:]))
    find = context.runtime.declare(base.find_seats)
    for name in find.cases(find.parameters[0], finders, None):
        find.call(name, [], None)
        find.give()


def _figure(scope: Scope, name: str, *seat: Word) -> Word:
    value: Word = scope.apply(name, [PLAYER] * len(seat), seat)
    end_stretch(scope)
    return value


def _write_by_seat(scope: Scope, name: str, to: Word) -> None:
    for seat in range(1, scope.graph.players + 1):
        scope.out.store(to, seat - 1, _figure(scope, name, word(seat)))


@contextmanager
def _standing_still(scope: Scope) -> Iterator[None]:
    """Round code that changes nothing, so that defines can remember their values."""
    outer, moment = scope.register("still"), scope.out.pin(scope.register("moments") + 1)
    scope.set_register("moments", moment)
    scope.set_register("still", select(outer, outer, moment))
    yield
    scope.set_register("still", outer)


def _write_figures(context: Context) -> None:
    graph = context.graph
    scope = ExpressionWriter(context, context.runtime.declare(base.find_scores))
    with _standing_still(scope):
        _write_by_seat(scope, "$score", scope.out.parameters[0])
    scope.out.give()

    scope = ExpressionWriter(context, context.runtime.declare(base.find_winners))
    winners = effects.seats_of(scope, graph.functions["$winners"].body)
    end_stretch(scope)
    scope.out.give(winners)

    scope = ExpressionWriter(context, context.runtime.declare(base.write_record))
    with _standing_still(scope):
        _write_record(scope)
    scope.out.give()


def _write_record(scope: Scope) -> None:
    out, graph, record = scope.out, scope.graph, scope.context.record
    at = out.parameters[0].within(Bounds(0))
    out.store(at, RecordLayout.STATUS, status := out.load(STATUS))
    out.store(at, RecordLayout.DECISIONS, out.load(DECISIONS))
    scope.run(base.find_scores, at + RecordLayout.SCORES)
    for part in graph.score_parts:
        _write_by_seat(scope, part.function, at + record.parts[part.name])
    finished = equal(status, int(Status.FINISHED))
    winners = out.either(finished, lambda: scope.run(base.find_winners), lambda: word(0))
    out.store(at, RecordLayout.WINNERS, winners)
    for measure in graph.measures:
        out.store(at, record.measures[measure.name], NOTHING)
        with out.when(finished):
            out.store(at, record.measures[measure.name], _figure(scope, measure.function))
    if counters := record.size - record.counters:
        scope.run(runtime_lists.copy, at + record.counters, graph.layout.size, counters)
