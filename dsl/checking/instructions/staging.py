"""Checking the lines that only an example can have."""

from typing import Final, NamedTuple

from rulewright.dsl import typed
from rulewright.dsl.builtins import BOX, BuiltIn
from rulewright.dsl.checking.context import Context
from rulewright.dsl.checking.formulas.expressions import Expressions
from rulewright.dsl.checking.formulas.operands import without_dice
from rulewright.dsl.checking.frame import Frame
from rulewright.dsl.checking.instructions.effects import Effects
from rulewright.dsl.diagnostics import RulesError, fault
from rulewright.dsl.graph.expressions import Expr, Op, blank
from rulewright.dsl.graph.nodes import Stage
from rulewright.dsl.graph.types import NOTHING_TYPE, NUMBER, PLAYER, TEXT, YES_NO, Type
from rulewright.dsl.syntax import tree

_COMPARISONS = ("is", "is not", "is in", "is not in", "<", "<=", ">", ">=")


class Staging(NamedTuple):
    context: Context
    expressions: Expressions
    effects: Effects

    def check(
        self, node: tree.Put | tree.Answer | tree.Expect | tree.Dice, frame: Frame
    ) -> typed.Staged | typed.Expect:
        if not frame.in_example:
            hint = "In a rule, pieces go by `move`." if isinstance(node, tree.Put) else ""
            message = f"Only an example can have `{node.span.text.split()[0]}`."
            raise fault("outside-example", message, node.span, hint)
        if isinstance(node, tree.Put):
            return typed.Staged(node, code=[self._put(node, frame)])
        if isinstance(node, tree.Answer):
            return typed.Staged(node, code=[self._answer(node, frame)])
        if isinstance(node, tree.Expect):
            return self._expect(node, frame)
        rolls = tuple(
            self.expressions.needing(NUMBER, roll, frame.names).code for roll in node.rolls
        )
        return typed.Staged(node, code=[Stage(span=node.span, action="dice", operands=rolls)])

    def _put(self, node: tree.Put, frame: Frame) -> Stage:
        rows, wanted = self.context.declared["pieces"], list[Expr]()
        for fetch in node.pieces:
            row = rows.get(fetch.row.name)
            if not isinstance(row, tree.Row):
                raise self.context.unknown("row of pieces", fetch.row, rows)
            name = Expr(Op.ROW_NAMED, Type("name", row.kind.name), fetch.span, name=row.name)
            zone = self.effects.destination(node.zone, Type("piece", row.kind.name), frame).code
            if wanted and wanted[0].type != name.type:
                raise fault("wrong-zone", "One `put` takes one kind of piece.", fetch.span)
            wanted += [name] * min(fetch.copies, 10_000)
        owner = blank(PLAYER, node.span)
        if node.owner:
            owner = self.expressions.needing(PLAYER, node.owner, frame.names).code
        operands = (zone, owner, *wanted)
        return Stage(
            span=node.span, action="put face down" if node.face_down else "put", operands=operands
        )

    def _answer(self, node: tree.Answer, frame: Frame) -> Stage:
        player = self.expressions.needing(PLAYER, node.player, frame.names).code
        operands = (player, *(self._reply(reply, frame) for reply in node.replies))
        words = tuple(reply.span.text for reply in node.replies)
        action: Final = "refuse" if node.refused else "answer"
        return Stage(span=node.span, action=action, operands=operands, words=words)

    def _reply(self, reply: tree.Expression, frame: Frame) -> Expr:
        """A bare word need mean nothing in the rules: `done` and `board_2` only name options."""
        self.expressions.unknown.excused = reply
        try:
            found = self.expressions.value(reply, frame.names)
            value = without_dice(found.code)
        except RulesError:
            if not isinstance(reply, tree.Name):
                raise
            return blank(NOTHING_TYPE, reply.span)
        options = (each.name for menu in self.context.program.choices.values() for each in menu)
        if isinstance(getattr(found, "meaning", None), BuiltIn) and reply.span.text in options:
            return blank(NOTHING_TYPE, reply.span)  # a game's own names hide the built-in ones
        if value.type == TEXT:
            hint = "Give its name or value, not its label. With no answer, `test` lists them."
            raise fault("quoted-answer", "An answer has no quotes.", reply.span, hint)
        return value

    def _expect(self, node: tree.Expect, frame: Frame) -> typed.Expect:
        """The parts of `a and b` are expected one by one, so that a failure says which."""
        condition = self.expressions.needing(YES_NO, node.condition, frame.names)
        tests, code = typed.joined_by(condition, "and"), []
        for test in tests:
            sides = []
            if isinstance(test, typed.Binary) and test.operator in _COMPARISONS:
                sides = [s for s in (test.left, test.right) if getattr(s, "meaning", None) != BOX]
            operands = (without_dice(test.code), *(s.code.with_span(s.span) for s in sides))
            span, words = test.span if tests[1:] else node.span, tuple(s.span.text for s in sides)
            code.append(Stage(span=span, action="expect", operands=operands, words=words))
        return typed.Expect(node, condition=condition, tests=tests, code=code)
