"""Rewriting each statement, one level at a time, with the forms of `structure`."""

from collections.abc import Iterable
from typing import NamedTuple, assert_never

from rulewright.dsl import typed
from rulewright.dsl.conversions import row_of
from rulewright.dsl.endings import Endings
from rulewright.dsl.graph import nodes
from rulewright.dsl.graph.expressions import Expr, Op, blank, constant, every, negation, test
from rulewright.dsl.graph.nodes import assign
from rulewright.dsl.graph.types import NUMBER, PLAYER, YES_NO
from rulewright.dsl.inflection import spoken
from rulewright.dsl.lowering import loops
from rulewright.dsl.lowering.steered_turns import steered_turns
from rulewright.dsl.lowering.structure import Body, Dispatch, Finally, If, Leave, Scope
from rulewright.dsl.source import Span


class Rewriter(NamedTuple):
    """For one routine. If that can run inside itself, `flag` makes a variable outside its frame."""

    local: loops.NewVariable
    endings: Endings
    steered: bool  # whether the rules can change the order of turns
    flag: loops.NewVariable | None = None

    def routine(self, routine: typed.Routine, ending: Body) -> Body:
        """`ending` follows its own lines."""
        name, span, output = routine.name, routine.span, routine.output
        label = routine.label or spoken(name)
        opening: Body = [nodes.Mark(span=span, role=routine.role, path=name, label=label)]
        opening += [assign(output, blank(output.type, span))] if output else []
        body: Body = [*routine.body, *ending]
        if routine.role == "event":
            abilities: dict[str, Body] = {row: [call] for row, call in routine.dispatch.items()}
            result = routine.result
            unanswered: Body = [assign(result, blank(result.type, span))] if result else []
            body.append(Dispatch(row_of(routine.inputs[0].code), abilities, unanswered))
            body += [assign(output, result)] if output and result else []
        return [Scope(routine.exit, [*opening, *self._hooked(routine, body)])]

    def statement(self, node: typed.Statement) -> Body:
        match node:
            case typed.Note():
                return []
            case typed.Leave():
                return [*node.code, *self.endings.marks(node), Leave(node.span, node.exit)]
            case typed.Pay(refusal=(is_short, fail)):
                return [If(is_short, [fail], [*node.code])]
            case typed.Offer():
                return [*node.code, *node.body]
            case typed.Parts(body=(first, *rest)) if first.question.declining != "never":
                target = first.question.target
                declined = test(Op.EQUAL, target, blank(target.type.maybe, node.span))
                emptied: Body = [_emptied(part.question, node.span) for part in rest]
                return [first, If(declined, emptied, [*rest])]
            case typed.Parts():
                return [*node.body]
            case typed.Simple():
                return [*node.code]
            case typed.If():
                return _chain((_test(arm.condition, arm.span), [*arm.body]) for arm in node.body)
            case typed.Step():
                label = node.label or ""
                mark = nodes.Mark(span=node.span, role="step", path=node.path, label=label)
                return [Scope(node.exit, [mark, *self._hooked(node, [*node.body])])]
            case typed.Choose() | typed.Menu():
                asked = node.question
                emptied = [_emptied(asked, asked.span)] if asked.most else []
                ask = nodes.Ask(span=node.span, question=asked)
                return [*node.preamble, *emptied, ask, *self._answered(node)]
            case typed.For():
                body = loops.each(node.name.code, node.source.code, [*node.body], self.local)
            case typed.Repeat():
                body = loops.repeat(node, self.local, self.endings)
            case typed.TakeTurns():
                steered = self.steered and node.name.type == PLAYER
                body = (steered_turns if steered else loops.turns)(node, self.local, self.endings)
            case typed.AtOnce():
                body = self._together(node)
            case _:
                assert_never(node)
        return [Scope(node.exit, [*body, *self.endings.marks(node)])]

    def _together(self, block: typed.AtOnce) -> Body:
        """Sealed questions, then their effects for each player asked, in seat order."""
        questions = tuple(node.question for node in block.body if isinstance(node, typed.Decision))
        ask, span = block.ask.replaced(questions=questions), block.span  # now with their advice
        progress = Expr(Op.READ, NUMBER, span, (ask.player,), name=ask.progress)
        ready: Body = [_emptied(question, span) for question in ask.questions]
        asked: Body = [assign(progress, constant(len(ask.questions), span))]
        effects: Body = []
        for node in block.body:
            effects += self._answered(node) if isinstance(node, typed.Decision) else [node]
        return [
            block.seating,
            *loops.each(ask.player, every(PLAYER, span), ready, self.local),
            *loops.each(ask.player, ask.players, asked, self.local),
            ask,
            *loops.each(ask.player, ask.players, effects, self.local),
        ]

    def _answered(self, decision: typed.Choose | typed.Menu) -> Body:
        """What follows an answer at once: the author's sentence for it, or the chosen option."""
        if isinstance(decision, typed.Choose):
            saying = decision.saying
            return (
                [nodes.Say(span=decision.span, saying=saying.code, audience=None)] if saying else []
            )
        target = decision.question.target
        return _chain(
            (
                test(Op.EQUAL, target, constant(at, option.span, target.type)),
                [
                    nodes.Mark(span=option.span, role="option", path=option.path),
                    *self._hooked(option, [*option.body]),
                ],
            )
            for at, option in enumerate(decision.options)
        )

    def _hooked(self, target: typed.Hookable, body: Body) -> Body:
        hooks = target.hooks
        for trigger in reversed(hooks.instead):
            body = [self._firing(trigger, body)]
        if hooks.after:
            body = [Finally(target.span, body, [self._firing(t, []) for t in hooks.after])]
        if hooks.triggers:
            body = [Scope(hooks.exit, [*(self._firing(t, []) for t in hooks.before), *body])]
        return [*hooks.resets, *body]

    def _firing(self, trigger: typed.Trigger, otherwise: Body) -> If:
        when, label = _test(trigger.when, trigger.span), trigger.label or spoken(trigger.name)
        mark = nodes.Mark(span=trigger.span, role="trigger", path=trigger.name, label=label)
        clashes = (If(_test(rival.when, rival.span), [fail], []) for rival, fail in trigger.rivals)
        body: Body = [*clashes, mark, *trigger.body]
        if self.flag is None or trigger.reaction:
            return If(when, body, otherwise)
        running = self.flag(YES_NO, when.span)
        start, stop = (assign(running, constant(flag, when.span, YES_NO)) for flag in (1, 0))
        body = [start, Finally(when.span, body, [stop])]
        return If(test(Op.AND, negation(running), when), body, otherwise)


def _emptied(question: nodes.Question, span: Span) -> nodes.Assign:
    return assign(question.target, blank(question.target.type, span))


def _test(condition: typed.Expression | None, span: Span) -> Expr:
    return condition.code if condition else constant(1, span, YES_NO)


def _chain(arms: Iterable[tuple[Expr, Body]]) -> Body:
    body: Body = []
    for condition, then in reversed(list(arms)):
        body = [If(condition, then, body)]
    return body
