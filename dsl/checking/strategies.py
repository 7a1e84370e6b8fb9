"""Checking strategies, and the automas that play a seat by one.

The priorities for a decision are checked as a `forbid` is: with the names that the decision sees.
They become two formulas of its options, which the question carries as `nodes.Advice`.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from rulewright.dsl import typed
from rulewright.dsl.checking.formulas.operands import without_dice
from rulewright.dsl.checking.instructions.decisions import Decisions, refuse_many_branches
from rulewright.dsl.checking.sight import Origins, Sight
from rulewright.dsl.diagnostics import RulesError, fault, used_twice
from rulewright.dsl.graph import nodes
from rulewright.dsl.graph.expressions import Expr, Op, arithmetic, constant, filtered, test
from rulewright.dsl.graph.types import PLAYER, YES_NO
from rulewright.dsl.scopes import Names
from rulewright.dsl.syntax import tree
from rulewright.dsl.variants.blame import blamed

OPTIONS = "options"
TAKEN_NAMES = ("you", "random", "search", "trained")  # `--bots` gives these a meaning


class _Line(NamedTuple):
    """`fitting` has those of `left` that it prefers. One that declines has none."""

    left: Expr
    when: Expr
    fitting: Expr | None


class Strategies:
    """For rules that are otherwise checked. Only if those are `sound` can secrets be followed."""

    def __init__(self, decisions: Decisions, *, sound: bool) -> None:
        self.decisions = decisions
        self.context = decisions.context
        self.expressions = decisions.expressions
        self.sound = sound

    @cached_property
    def origins(self) -> Origins:
        return Origins(self.context.program)

    def check(self) -> None:
        context = self.context
        context.check_each(typed.Automa, self._automa)
        for strategy in context.program.each(typed.Strategy):
            self._strategy(strategy)

    def _automa(self, automa: typed.Automa) -> None:
        known = self.context.declared["strategy"]
        if automa.name not in known:
            name = tree.Name(automa.span.narrowed(automa.name), automa.name)
            error = self.context.unknown("strategy", name, known).diagnostics[0]
            hint = error.hint or f"Say how it plays, under `strategy {automa.name}:`."
            raise RulesError([replace(error, hint=hint)])
        automa.learn(seats=self.expressions.needing(PLAYER.listed, automa.seats, Names()))
        automa.learn(when=self.expressions.condition(automa.when, Names()))

    def _strategy(self, strategy: typed.Strategy) -> None:
        context, others = self.context, self.context.problems
        context.problems, found = [], list[tuple[typed.Decision, nodes.Advice]]()
        plans, first = list[typed.Priorities](), dict[str, tree.Priorities]()
        if strategy.name in TAKEN_NAMES:
            message = f"`{strategy.name}` already means something to `--bots`."
            span = strategy.span.narrowed(strategy.name)
            context.problems += fault("name-twice", message, span, "Pick another name.").diagnostics
        for written in strategy.plans:
            with context.reporting():
                if (earlier := first.setdefault(written.name, written)) is not written:
                    hint = "Put all its priorities in one list."
                    raise used_twice(written.name, written.target.span, earlier.target.span, hint)
                for decision in (asked := self._decisions_for(written)):
                    plan, advice = self._priorities(strategy.name, written, decision)
                    found.append((decision, advice))
                plans += [plan] if asked else []
        faults, context.problems = context.problems, others
        is_needed = strategy.name in context.declared["automa"]
        if is_needed or not all(self._was_changed_under(fault.span.variant) for fault in faults):
            context.problems += faults
        problems = [blamed(context.ruleset, problem) for problem in faults]
        strategy.learn(plans=tuple(plans), problems=problems)
        for decision, advice in () if problems else found:
            question = decision.question
            decision.learn(question=question.replaced(advice=(*question.advice, advice)))

    def _was_changed_under(self, author: str | None) -> bool:
        ruleset = self.context.ruleset
        return not all(ruleset.knows(author, unit.name) for unit in ruleset.variants)

    def _decisions_for(self, written: tree.Priorities) -> list[typed.Decision]:
        """A reaction asks anew on each target. A decision that a variant took away needs none."""
        asked = [d for d in self.decisions.checked if d.question.path == written.name]
        if asked or not self.sound or self._was_changed_under(written.span.variant):
            return asked
        decision, _, option = written.name.rpartition(".")
        raise self.decisions.unknown(written.target, f"for {decision}: prefer {option}")

    def _priorities(
        self, strategy: str, written: tree.Priorities, decision: typed.Decision
    ) -> tuple[typed.Priorities, nodes.Advice]:
        context, question, span = self.context, decision.question, written.span
        refuse_many_branches(written.lines, "priorities")
        names = Names(*decision.scope.locals().values())
        if question.most:
            names = names.inside(question.target, question.name)
        options = context.temporary(question.options.type, span)
        checked = list[tuple[typed.Priority, _Line]]()
        for priority in written.lines:
            with context.reporting():
                checked.append(self._priority(priority, question, names))
        lines = [line for _, line in checked]
        advice = nodes.Advice(
            strategy=strategy,
            options=options.value,
            preferred=_preferred(lines, options),
            declines=_declines(lines, options),
        )
        for formula in (advice.preferred, advice.declines):
            context.complexity.check(formula, written.target.span, strategy)
        priorities = tuple(priority for priority, _ in checked)
        return typed.Priorities(written, lines=priorities, decision=decision), advice

    def _priority(
        self, written: tree.Priority, question: nodes.Question, names: Names
    ) -> tuple[typed.Priority, _Line]:
        left = self.context.temporary(question.options.type, written.span)
        names = names.inside(left, OPTIONS)
        value, fitting = self._value(written.value, question, left, names)
        when = self.expressions.condition(written.when, names)
        line = _Line(left, when.code if when else constant(1, written.span, YES_NO), fitting)
        if self.sound:
            formula = Expr(Op.IF, left.type, written.span, (line.when, fitting or left, left))
            Sight(self.origins, question).require_seen(formula, left)
        found = typed.Priority(written, value=value, when=when, options=left, scope=names.scope)
        return found, line

    def _value(
        self, written: tree.Expression, question: nodes.Question, left: Expr, names: Names
    ) -> tuple[typed.Expression | None, Expr | None]:
        """What a line names, and those of the options `left` that it fits."""
        span, element = written.span, left.type.element
        choices = [choice.name for choice in self.context.program.choices.get(element.of, ())]
        word = written.name if isinstance(written, tree.Name) else ""
        if word in ("nothing", "done") and word not in choices and not names.get(word):
            if question.declining == "never" and not question.most:
                message = f"`{question.path}` cannot be declined, so `{word}` is never on offer."
                raise fault("never-offered", message, span, "Name one of its options instead.")
            return None, None
        item = self.context.temporary(element, span)
        self._refuse_slips(written, names.inside(item, "it"))
        among = tree.Binary(span, "is in", tree.Name(span, " option"), written)
        if _narrows_options(written):
            value = self.expressions.value(written, names)
            return value, without_dice(value.code)
        value = self.expressions.value(written, names, element)
        if value.type.of != element.of or (value.type.base != element.base and not element.of):
            message = f"Each option of `{question.path}` is {element}, and this is {value.type}."
            raise fault("wrong-type", message, span, f"Write, say, `prefer {OPTIONS} where ...`.")
        if value.type.base == "name" and not value.type.many:
            among = among.replaced(operator="is")
        fits = self.expressions.needing(YES_NO, among, names.inside(item, " option"))
        return value, filtered(left, item, without_dice(fits.code))

    def _refuse_slips(self, written: tree.Expression, names: Names) -> None:
        if isinstance(written, tree.Ranked) and not written.best_only:
            hint = "To keep only the best, write `with` in place of `sorted by`."
            raise fault("wrong-type", "Sorting leaves all the options in.", written.span, hint)
        mentions = (n for n in tree.walk(written) if isinstance(n, tree.Name) and n.name == "it")
        is_test = isinstance(written, tree.Binary | tree.Unary | tree.Field | tree.Call)
        if is_test and any(mentions) and self.expressions.value(written, names).type == YES_NO:
            hint = f"Write `prefer {OPTIONS} where {written.span.text}`."
            raise fault("wrong-type", "This is a test, and names no option.", written.span, hint)


def _narrows_options(written: tree.Expression) -> bool:
    while isinstance(written, tree.Where | tree.Ranked):
        written = written.subject
    return isinstance(written, tree.Name) and written.name == OPTIONS


def _given(line: _Line, options: Expr, body: Expr) -> Expr:
    return Expr(Op.LET, body.type, line.left.span, (options, body), line.left.value)


def _preferred(lines: Sequence[_Line], options: Expr) -> Expr:
    """Each line keeps those that it fits, unless that would leave none."""
    for line in lines:
        if line.fitting:
            left, span = line.left, line.left.span
            kept = Expr(Op.OR_ELSE, left.type, span, (line.fitting, left))
            options = _given(line, options, Expr(Op.IF, left.type, span, (line.when, kept, left)))
    return options


def _declines(lines: Sequence[_Line], options: Expr) -> Expr:
    """Whether the first line that fits anything is one that declines."""
    later = None
    for line in reversed(lines):
        span = line.left.span
        if not line.fitting:
            later = _given(line, options, test(Op.OR, line.when, later) if later else line.when)
        elif later:
            none = test(Op.EQUAL, arithmetic(Op.COUNT, line.fitting), constant(0, span))
            passed_over = Expr(Op.IF, YES_NO, span, (line.when, none, constant(1, span, YES_NO)))
            later = test(Op.AND, _given(line, options, passed_over), later)
    return later or constant(0, options.span, YES_NO)
