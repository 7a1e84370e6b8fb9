"""Checking the lines that change the order of turns, and the loops that they act on."""

from collections.abc import Iterator

from rulewright.dsl import typed
from rulewright.dsl.checking.context import Context
from rulewright.dsl.checking.formulas.operands import Operands
from rulewright.dsl.checking.frame import Frame
from rulewright.dsl.diagnostics import fault
from rulewright.dsl.graph import nodes, turns
from rulewright.dsl.graph.control import reached
from rulewright.dsl.graph.expressions import Expr, Op, constant, test, words
from rulewright.dsl.graph.types import PLAYER, YES_NO
from rulewright.dsl.source import Span
from rulewright.dsl.syntax import tree


class TurnOrder:
    def __init__(self, operands: Operands) -> None:
        self.operands = operands
        self.context: Context = operands.context
        self.loops: list[tuple[typed.TakeTurns, set[str]]] = []  # each with what it calls
        self._outside: list[tuple[Span, str]] = []  # lines that rely on a caller's loop

    def change(self, node: tree.TurnChange, frame: Frame) -> typed.TurnChange:
        span, names = node.span, frame.names
        self.context.turn_order(span)
        if "turns" not in frame.exits:
            self._outside.append((span, frame.routine.name))
        order, missing, taker, extra = turns.read(span)
        player = node.player and self.operands.needing(PLAYER, node.player, names)
        who = frame.slot("player meant", PLAYER, span) if player else taker
        code = [nodes.assign(who, player.code)] if player else []
        target, news = order, words(span, who, f" {node.change}")
        if node.change == "misses a turn":
            target, value = missing, turns.listed(missing, who)
            news = words(span, who, " will miss a turn")
        elif node.change == "drops out":
            value = turns.without(order, who)
        elif node.change == "goes next":
            value = Expr(Op.ROTATE, order.type, span, (order, who))
            code.append(nodes.assign(extra, test(Op.EQUAL, who, taker)))
        else:
            back = Expr(Op.REVERSE, order.type, span, (order,))
            others = turns.without(Expr(Op.ROTATE, order.type, span, (back, taker)), taker)
            either = (test(Op.CONTAINS, order, taker), turns.listed(others, taker), back)
            value, news = (
                Expr(Op.IF, order.type, span, either),
                words(span, "The order of play is reversed"),
            )
            code.append(nodes.assign(extra, constant(0, span, YES_NO)))
        saying = self.operands.text(node.saying, names)
        news = saying.code if saying else news
        code.append(nodes.Assign(span=span, target=target, value=value, saying=news))
        return typed.TurnChange(node, player=player, saying=saying, code=code)

    def report(self) -> None:
        """Once every rule is checked, and found sound."""
        context, program = self.context, self.context.program
        called = (calls for loop, calls in self.loops if loop.name.type == PLAYER)
        during = program.reachable(name for calls in called for name in calls)
        for span, routine in self._outside:
            if routine not in during:
                message = f"`{routine}` never runs during a `take turns` of players."
                hint = "Put this line inside that loop, or in a rule that it runs."
                context.problems += fault("no-turns", message, span, hint).diagnostics
        for loop, calls in self.loops:
            if loop.among:
                self._warn_of_stale_list(loop, loop.among, calls)

    def _warn_of_stale_list(
        self, loop: typed.TakeTurns, among: typed.Expression, calls: set[str]
    ) -> None:
        program = self.context.program
        read = {part.name for part in reached(among.code, program.functions) if part.op is Op.READ}
        read.discard(turns.ORDER.name)
        rules = (program.routines[name] for name in program.reachable(calls))
        if changed := sorted(read.intersection(_changed_by(loop, *rules))) if read else []:
            name = changed[0].rpartition(":")[2].rpartition(".")[2].partition("#")[0]
            message = (
                f"This list is read once, before the first turn, and the turns change `{name}`."
            )
            hint = "To change who plays, write `set turn_order = ...` or `player drops out`."
            hint += "\nIf once is what you mean, copy the list with `let` first."
            self.context.warn("stale-turns", message, among.span, hint)


def _changed_by(*roots: tree.Node) -> Iterator[str]:
    for node in tree.walk(*roots):
        if isinstance(node, typed.Hookable):
            yield from _changed_by(*node.hooks.triggers)
        for line in node.code if isinstance(node, typed.Set | typed.Move | typed.Pay) else ():
            footprint = line.footprint()
            yield from (write.name for write in footprint.writes)
            yield from [footprint.zone.name] if footprint.zone else ()
