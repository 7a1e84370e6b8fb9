"""The code for one decision: working out its options, and taking one."""

from collections.abc import Callable

from rulewright.codegen.wasm import counters, effects, ranged_values
from rulewright.codegen.wasm.context import Items
from rulewright.codegen.wasm.evaluation import lists, scalars, streams
from rulewright.codegen.wasm.evaluation.scope import Scope
from rulewright.codegen.wasm.facts import Shape
from rulewright.codegen.wasm.ranged_values import Bounds, Word, equal, less, negation, select, word
from rulewright.codegen.wasm.runtime import base, chance, decisions, options
from rulewright.dsl.graph import nodes
from rulewright.dsl.graph.model import DECISIONS
from rulewright.dsl.graph.types import NOTHING, Type

Taker = Callable[[Word], Word]
"""Writes the code that gives the value for an option's index."""


def end_stretch(scope: Scope) -> None:
    """Start the count of work afresh, if the function so far could have done any."""
    if scope.out.code.loops:
        scope.set_register("effort", scope.register("effort") + scope.register("work"))
        scope.set_register("work", 0)


class Asker:
    """The answer to a `sealed` question is only noted. Its piece is taken once all answer."""

    def __init__(self, scope: Scope, question: nodes.Question, number: int, sealed: bool) -> None:
        self.number = number
        self.scope = scope
        self.out = scope.out
        self.question = question
        self.sealed = sealed
        self.kind = question.options.type.of
        self.of_pieces = question.options.type.base == "piece"
        self.hides = self.kind in scope.facts.hiding
        self.shape = scope.facts.shape(question.options, {})

    def write(self, choice: Word) -> None:
        """The body of a function that is `runtime.base.question` for this one."""
        scope, out, question = self.scope, self.out, self.question
        seat, values = scope.required(question.chooser), scope.items(question.options)
        values, declines, most = self._limited(values)
        for advice in question.advice:
            automas = scope.graph.automas.items()
            if seats := sum(1 << n for n, strategy in automas if strategy == advice.strategy):
                follows = (word(seats) >> seat & 1) & less(0, values.count)
                values, declines = self._advised(advice, follows, seat, values, declines)
        if not self.of_pieces and Shape.DISTINCT not in self.shape:
            values = lists.distinct(scope, values)
        out.fault(equal(values.count | declines, 0))
        end_stretch(scope)
        with out.when(equal(choice, base.ONLY_LOOK)):
            shown = {"chooser": seat, "values": values.at, "value_count": values.count}
            for name, value in (shown | {"declines": declines}).items():
                scope.set_register(name, value)
            out.give(0)
        count, take = self._options(values, seat)
        total = out.pin(count + declines)

        def given() -> Word:
            out.fault(negation(less(choice, total)))
            return choice

        index = out.either(less(choice, 0), lambda: scope.run(chance.pick, total), given)
        out.store(DECISIONS, 0, out.load(DECISIONS) + 1)
        counters.count_answer(scope, seat)
        offered = word(1) if declines.known == 0 else less(index, count)
        value = out.pin(out.either(offered, lambda: take(index), lambda: word(NOTHING)))
        scope.run(decisions.note_answer, self.number, seat, value)
        place = scalars.place(scope, question.target)
        if most is None:
            out.store(*place, value)
            out.give(1)
        else:
            picked = effects.append(scope, question.target.name, place, value)
            out.give(ranged_values.is_nothing(value) | negation(less(picked, most)))

    def _limited(self, values: Items) -> tuple[Items, Word, Word | None]:
        """What is left to pick, whether the seat may decline, and the most that it may pick."""
        scope, out, question = self.scope, self.out, self.question
        declines = word(question.declining == "always")
        if question.declining == "if empty":
            declines = out.pin(equal(values.count, 0))
        if not (question.most and (least := question.least)):
            return values, declines, None
        picked, most = scope.items(question.target).count, scope.pinned(question.most)
        left = out.pin(select(less(picked, most), values.count, 0))
        enough = out.either(
            declines & (equal(picked, 0) | equal(left, 0)),
            lambda: word(1),
            lambda: negation(less(picked, scope.value(least))),
        )
        return Items(values.at, left, values.bounds), out.pin(enough), most

    def _advised(
        self, advice: nodes.Advice, follows: Word, seat: Word, values: Items, declines: Word
    ) -> tuple[Items, Word]:
        """What is left on offer, and whether declining is, if the seat `follows` the advice."""
        scope, out, memory = self.scope, self.out, self.scope.context.memory
        advising, room = scope.bind(advice.options, values), word(memory.room(values.most + 1))
        at, count, may = (out.variable(each) for each in (values.at, values.count, declines))
        with out.when(follows):
            with out.when(declines):
                out.set(may, advising.value(advice.declines))
            out.set(count, 0)
            with out.when(negation(may)):
                kept = advising.items(advice.preferred)
                wanted = (room, kept.at, kept.count)
                out.set(at, room)
                if self.of_pieces and Shape.MERGED not in self.shape:
                    merged = self._merged(values, seat)
                    out.set(count, scope.run(options.with_twins, *wanted, merged))
                else:
                    out.set(count, scope.run(options.among, *wanted, values.at, values.count))
        left = Items(at.within(Bounds(0)), count.within(Bounds(0, values.most)), values.bounds)
        return left, may.within(Bounds(0, 1))

    def _options(self, values: Items, seat: Word) -> tuple[Word, Taker]:
        """How many options there are, by the quickest way that the kind of list allows."""
        scope, facts = self.scope, self.scope.facts
        if not self.of_pieces or Shape.MERGED in self.shape:
            return values.count, lambda n: self._noted(streams.item_at(scope, values, n), seat)
        rows = facts.bounds(Type("name", self.kind))
        in_piles = Shape.ONE_PILE in self.shape or self.kind not in facts.numbered
        if in_piles and rows.high - rows.low < 64 and not self.question.ordered:
            return self._by_face(values, seat, rows.low)
        return self._merged(values, seat), lambda n: self._from_group(n, seat)

    def _by_face(self, values: Items, seat: Word, first_row: int) -> tuple[Word, Taker]:
        scope, out, table = self.scope, self.out, self.scope.context.table
        spread = Shape.ONE_PILE not in self.shape
        faces = scope.run(
            options.faces_on_offer, values.at, values.count, seat, first_row, self.hides, spread
        )
        count = out.pin(
            ranged_values.narrowed(Word(f"(i64.popcnt {faces.code})", Bounds(0, 64), True))
        )
        # Pieces with one face may still differ in what they hold.
        detailed = table.members(self.kind, "state") or table.members(self.kind, "zone")
        quick = out.pin(equal(count, values.count) if detailed else less(0, count))

        def by_face(index: Word) -> Word:
            piece = scope.run(options.with_face, faces, index, first_row)
            return self._noted(piece, seat)

        return (
            out.either(quick, lambda: count, lambda: self._merged(values, seat)),
            lambda n: out.either(quick, lambda: by_face(n), lambda: self._from_group(n, seat)),
        )

    def _merged(self, values: Items, seat: Word) -> Word:
        kind, ordered = self.scope.context.memory.kinds[self.kind], self.question.ordered
        return self.scope.run(options.merge, kind, values.at, values.count, seat, ordered)

    def _from_group(self, index: Word, seat: Word) -> Word:
        scope, kind = self.scope, self.scope.context.memory.kinds[self.kind]
        group = scope.run(options.group_start, index)
        if self.sealed:
            return self.out.load(group)
        return scope.run(options.take, kind, group, scope.run(options.group_size, index), seat)

    def _noted(self, value: Word, seat: Word) -> Word:
        if self.of_pieces and self.hides and not self.sealed:
            self.scope.run(options.note_pick, value, seat)
        return value
