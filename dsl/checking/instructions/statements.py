"""Checking the flow of a body."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from rulewright.dsl import typed
from rulewright.dsl.checking import goods
from rulewright.dsl.checking.context import Context
from rulewright.dsl.checking.formulas.expressions import Expressions
from rulewright.dsl.checking.frame import Frame
from rulewright.dsl.checking.instructions import bargaining
from rulewright.dsl.checking.instructions.decisions import Decisions, refuse_many_branches
from rulewright.dsl.checking.instructions.effects import Effects
from rulewright.dsl.checking.instructions.staging import Staging
from rulewright.dsl.checking.instructions.triggers import Triggers
from rulewright.dsl.checking.instructions.turn_order import TurnOrder
from rulewright.dsl.diagnostics import RulesError, fault
from rulewright.dsl.graph import model, nodes
from rulewright.dsl.graph.expressions import Expr, Op, every, filtered, test
from rulewright.dsl.graph.types import NUMBER, PLAYER, YES_NO, Type
from rulewright.dsl.source import Span
from rulewright.dsl.syntax import tree

_Decision = typed.Choose | typed.Menu


class Statements:
    def __init__(self, context: Context, expressions: Expressions) -> None:
        self.context = context
        self.expressions = expressions
        self.effects = effects = Effects(context, expressions)
        self.decisions = Decisions(context, expressions)
        self.triggers = Triggers(expressions, self.block)
        self.turn_order = TurnOrder(expressions)
        self.sealed_effects: list[tuple[Span, set[str]]] = []  # what each `at once` calls
        self.asking: set[str] = set()  # routines that have a decision of their own
        staging = Staging(context, expressions, effects)
        self._forms: dict[type, Callable[[Any, Frame], typed.Statement]] = {
            tree.Note: lambda note, _frame: note,
            tree.Let: effects.let,
            tree.Set: effects.set,
            tree.Move: effects.move,
            tree.Shuffle: effects.shuffle,
            tree.Reveal: effects.reveal,
            tree.Say: effects.say,
            tree.Do: effects.do,
            tree.Choose: self._decision,
            tree.Menu: self._decision,
            tree.Parts: partial(bargaining.parts, self.block),
            tree.Offer: partial(bargaining.offer, expressions, self.block),
            tree.Pay: partial(goods.pay, expressions),
            tree.TurnChange: self.turn_order.change,
            tree.Step: self._step,
            tree.If: self._if,
            tree.For: self._for,
            tree.Repeat: self._repeat,
            tree.TakeTurns: self._take_turns,
            tree.AtOnce: self._at_once,
            tree.Give: self._give,
            tree.Cancel: self._cancel,
            tree.End: self._end,
            **dict.fromkeys((tree.Put, tree.Answer, tree.Expect, tree.Dice), staging.check),
        }

    def block(self, block: tree.Block, frame: Frame) -> typed.Block:
        """A statement with a fault is left out."""
        body = []
        for written in block:
            place = typed.Placed(written, scope=frame.names.scope)
            try:
                body.append(statement := self._forms[type(written)](written, frame))
            except RulesError as error:
                self.context.problems += error.diagnostics
            else:
                if isinstance(statement, typed.Placed):
                    place = statement.learn(scope=place.scope)
            self.context.program.places.append(place)
        return tuple(body)

    def _step(self, node: tree.Step, frame: Frame) -> typed.Step:
        path, exit_ = f"{frame.owner}.{node.name}", self.context.new_exit("step")
        step = typed.Step(node, path=path, exit=exit_)
        self.triggers.check_around(step, replace(frame, exits=frame.exits | {"step": exit_}))
        return step

    def _if(self, node: tree.If, frame: Frame) -> typed.If:
        refuse_many_branches(node.body, "branches")
        arms = tuple(map(typed.Arm, node.body))
        for arm in arms:
            if arm.condition:
                with self.context.reporting():
                    test = self.expressions.needing(YES_NO, arm.condition, frame.names)
                    arm.learn(condition=test)
            arm.learn(body=self.block(arm.body, frame.nested()))
        return typed.If(node, body=arms)

    def _loop_frame(self, frame: Frame) -> Frame:
        return frame.nested(loop=self.context.new_exit("loop"))

    def _bind(
        self, name: tree.Name, type_: Type, frame: Frame, traceable: bool = False
    ) -> typed.Name:
        local = frame.bind(name, type_, traceable=traceable)
        return self.expressions.binder(name, local, frame.names)

    def _for(self, node: tree.For, frame: Frame) -> typed.For:
        source = self.expressions.listed(node.source, frame.names, alias=node.name.name)
        inner, items = self._loop_frame(frame), source.code
        name = self._bind(node.name, items.type.element, inner, frame.is_traceable(items))
        body = self.block(node.body, inner)
        return typed.For(node, name=name, source=source, body=body, exit=inner.exits["loop"])

    def _repeat(self, node: tree.Repeat, frame: Frame) -> typed.Repeat:
        inner = self._loop_frame(frame)
        body = self.block(node.body, inner)
        times = node.times and self.expressions.needing(NUMBER, node.times, frame.names)
        until = self.expressions.condition(node.until, frame.names)
        return typed.Repeat(node, times=times, until=until, body=body, exit=inner.exits["loop"])

    def _take_turns(self, node: tree.TakeTurns, frame: Frame) -> typed.TakeTurns:
        expressions, inner = self.expressions, self._loop_frame(frame)
        among = node.among and expressions.listed(node.among, frame.names)
        order = among.code if among else every(PLAYER, node.span)
        starter = node.starter and expressions.needing(
            order.type.element, node.starter, frame.names
        )
        if starter:
            order = Expr(Op.ROTATE, order.type, node.span, (order, starter.code))
        turns = typed.TakeTurns(node, among=among, starter=starter, order=order)
        turns.learn(name=self._bind(node.name, order.type.element, inner))
        turns.learn(counting=node.counting and self._bind(node.counting, NUMBER, inner))
        opening = inner.names.so_far()
        steerable = {"turns": inner.exits["loop"]} if order.type.base == "player" else {}
        inner = replace(inner, calls=set(), exits=inner.exits | steerable)
        turns.learn(body=self.block(node.body, inner))
        frame.calls.update(inner.calls)
        self.turn_order.loops.append((turns, inner.calls))
        return turns.learn(
            skipping=expressions.condition(node.skipping, opening),
            until=expressions.condition(node.until, opening),
            exit=inner.exits["loop"],
        )

    def _decision(self, node: tree.Choose | tree.Menu, frame: Frame) -> _Decision:
        self.asking.add(frame.routine.name)
        return self._with_consequences(self.decisions.question(node, frame), frame)

    def _with_consequences(self, decision: _Decision, frame: Frame) -> _Decision:
        """What follows an answer at once: the author's sentence for it, or the chosen option."""
        if isinstance(decision, typed.Choose):
            return decision.learn(saying=self.expressions.text(decision.saying, frame.names))
        for option in decision.options:
            self.triggers.check_around(option.learn(scope=frame.names.scope), frame.nested())
        return decision

    def _at_once(self, node: tree.AtOnce, frame: Frame) -> typed.AtOnce:
        context, span, inner = self.context, node.span, self._loop_frame(frame)
        self.asking.add(frame.routine.name)
        source = self.expressions.needing(PLAYER.listed, node.source, frame.names)
        name = self._bind(node.name, PLAYER, inner)
        opening: list[typed.Note | _Decision] = []
        for written in node.body:
            if isinstance(written, tree.Note):
                opening.append(written)
            elif isinstance(written, tree.Choose | tree.Menu):
                opening.append(decision := self.decisions.question(written, inner, name.code))
                if decision.question.chooser.name != name.code.name:
                    message = f"Inside this `at once`, only `{name.name}` can choose."
                    raise fault("other-chooser", message, decision.chooser.span)
            elif isinstance(written, tree.Parts):
                message, hint = "A sealed choice has one part.", "Give each part a line of its own."
                raise fault("uneven-parts", message, written.span, hint)
            else:
                break
        asked = [decision for decision in opening if isinstance(decision, typed.Decision)]
        if not asked:
            message = "An `at once` starts with what each player chooses."
            raise fault("at-once-without-choice", message, span, "For no choice, write `for`.")
        inner = replace(inner, calls=set())
        count_before = len(self.decisions.paths)
        for decision in asked:
            self._with_consequences(decision, inner)
        body = (*opening, *self.block(node.body[len(opening) :], inner))
        frame.calls.update(inner.calls)
        self.sealed_effects.append((span, inner.calls))
        for late in list(self.decisions.paths.values())[count_before:]:
            hint = "Put every choice at the start of the block, or ask after it."
            raise fault("late-choice", "The effects of an `at once` cannot ask.", late, hint)
        progress = context.unused_name(f"{frame.routine.name}:unanswered")
        context.declare(model.Variable(progress, NUMBER, span, "internal", "Player"))
        questions = tuple(decision.question for decision in asked)
        seat = context.temporary(PLAYER, span)
        seated = filtered(every(PLAYER, span), seat, test(Op.CONTAINS, source.code, seat))
        players = frame.slot("asked", seated.type, span)
        ask = nodes.AskAll(
            span=span, players=players, player=name.code, progress=progress, questions=questions
        )
        found = typed.AtOnce(node, name=name, source=source, body=body, exit=inner.exits["loop"])
        return found.learn(seating=nodes.assign(players, seated), ask=ask)

    def _give(self, node: tree.Give, frame: Frame) -> typed.Give:
        routine = frame.routine
        if routine.output is None:
            hint = f"Declare it as `rule {routine.name}(...) gives number:`, or write `end rule`."
            if isinstance(node.value, tree.Binary) and node.value.operator == "to":
                hint = "To hand something over, write `add 1 to ...` or `move ... to ...`."
            raise fault("gives-nothing", f"`{routine.name}` gives no result.", node.span, hint)
        value = self.expressions.needing(routine.output.type, node.value, frame.names)
        code = [nodes.assign(routine.output, value.code)]
        return typed.Give(node, value=value, code=code, exit=routine.exit)

    def _cancel(self, node: tree.Cancel, frame: Frame) -> typed.Cancel:
        if "cancel" not in frame.exits:
            hint = "To leave early, write `end step` or `end rule`."
            raise fault("stray-cancel", "Only a `before` trigger can `cancel`.", node.span, hint)
        return typed.Cancel(node, code=[], exit=frame.exits["cancel"])

    def _end(self, node: tree.End, frame: Frame) -> typed.End:
        what, routine = node.what.name, frame.routine
        if what in ("loop", "step") and what not in frame.exits:
            raise fault("nothing-to-end", f"This line is not inside a {what}.", node.span)
        known = ["loop", "step", "rule", typed.PHASE, typed.GAME, *self.effects.signatures]
        if what not in known:
            raise self.context.unknown("rule", node.what, known)
        if what in ("loop", "step", "rule"):
            exit_ = frame.exits.get(what, routine.exit)
        else:
            exit_ = what if what in (typed.PHASE, typed.GAME) else f"rule {what}"
            if what != routine.name:
                routine.leaves.setdefault(exit_, node.span)
        return typed.End(node, code=[], exit=exit_)
