"""Checking reactions. On each of its targets, a reaction is a `before` trigger like this:

for RESPONDER in AMONG:
  RESPONDER may choose ANSWER from SOURCE
  if ANSWER is not nothing:
    move ANSWER to INTO             # or `reveal ANSWER`
    if do NAME(RESPONDER, ANSWER):  # a rule that gives yes, unless a reaction cancels it
      BODY
"""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from rulewright.dsl import builtins, typed
from rulewright.dsl.builtins.building import Use
from rulewright.dsl.checking.context import already_reported
from rulewright.dsl.checking.formulas.operands import Operands
from rulewright.dsl.checking.frame import Frame, opening_frame
from rulewright.dsl.diagnostics import fault
from rulewright.dsl.graph.expressions import blank, constant
from rulewright.dsl.graph.types import NOTHING_TYPE, PLAYER, YES_NO, Type
from rulewright.dsl.inflection import spoken
from rulewright.dsl.syntax import tree


class Reactions(NamedTuple):
    operands: Operands
    block: Callable[[tree.Block, Frame], typed.Block]
    check_around: Callable[[typed.Routine, Frame], None]

    def windows(self, target: typed.Step | typed.Routine, frame: Frame) -> list[typed.Trigger]:
        context, found = self.operands.context, []
        for reaction in context.program.each(typed.Reaction):
            for named in (name for name in reaction.targets if name.name == target.path):
                with context.reporting():
                    inner = replace(frame.nested(), owner=reaction.name)
                    found.append(self._window(reaction, named, inner).learn(laid_on=target))
        return found

    def _window(self, reaction: typed.Reaction, target: tree.Name, frame: Frame) -> typed.Trigger:
        operands, names, span = self.operands, frame.names, reaction.span
        written = operands.context.ruleset.declared["reaction"][reaction.name]
        assert isinstance(written, tree.Reaction)
        if target.name == written.name and not written.into:
            message = f"`{written.name}` answers itself, so one piece could answer for ever."
            raise fault(
                "endless-reaction", message, target.span, "Spend it: add `into` and a zone."
            )
        for local in frame.routine.inputs:
            if names.get(local.name) is local:
                names.add(local._replace(settable=True))
        when = operands.condition(written.when, names)
        among = written.among or self._others(written, target, frame)
        operands.needing(PLAYER.listed, among, names)
        answers = self._answers(written, frame)
        if written.name not in operands.program.routines:
            self._declare_rule(written, answers)
        nothing = frame.alias("nothing", blank(NOTHING_TYPE, span))
        loop = _asking_in_turn(written, among, nothing, answers.base == "piece")
        before = len(operands.context.problems)
        body = self.block((loop,), frame)
        if len(operands.context.problems) > before:
            raise already_reported()
        _learn_parts(reaction.learn(when=when), body)
        trigger = tree.Trigger(span, written.name, written.label, timing="before", target=target)
        return typed.Trigger(trigger, when=when, body=body, rivals=[], reaction=reaction)

    def _others(self, written: tree.Reaction, target: tree.Name, frame: Frame) -> tree.Name:
        actor = next((x.code for x in frame.routine.inputs if x.code.type == PLAYER), None)
        if actor is None:
            message = f"`{target.name}` is given no player, so it has no others to ask."
            hint = f"Say who is asked: `by {written.responder.name} in players`."
            raise fault("nobody-to-ask", message, target.span, hint)
        use = Use(written.responder.span, self.operands.context)
        return frame.alias("the others", builtins.FUNCTIONS["players_after"].build(use, actor))

    def _answers(self, written: tree.Reaction, frame: Frame) -> Type:
        source, responder = written.source, written.responder
        while isinstance(source, tree.Where):
            source = source.subject
        names = frame.names.inside(constant(1, responder.span, PLAYER), responder.name)
        return self.operands.listed(source, names).code.type.element

    def _declare_rule(self, written: tree.Reaction, answers: Type) -> None:
        """It is what other reactions and triggers are laid on."""
        context, span = self.operands.context, written.span
        rule = typed.Routine(tree.Routine(span, written.name, written.label, role="rule"))
        frame = opening_frame(context, rule)
        rule.inputs.append(frame.bind(written.responder, PLAYER))
        rule.inputs.append(frame.bind(written.answer, answers))
        frame.gives(YES_NO)
        rule.learn(body=(tree.Give(span, frame.alias("stands", constant(1, span, YES_NO))),))
        context.signatures[rule.name] = context.program.routines[rule.name] = rule
        self.check_around(rule, frame.nested())


def _asking_in_turn(
    written: tree.Reaction, among: tree.Expression, nothing: tree.Name, of_pieces: bool
) -> tree.For:
    span, responder, answer = written.span, written.responder, written.answer
    title = written.label or spoken(written.name).capitalize()
    question = tree.Text(span, (f"{title}: do you answer?",))
    choose = tree.Choose(span, tree.Text(span, ()), responder, answer, written.source, may=True)
    choose = choose.replaced(asking=written.asking or question, declining=tree.Text(span, ("No",)))
    news = tree.Text(span, (responder, " answers with ", answer))
    shown: tree.Statement = tree.Say(span, news, None)
    if written.into:
        shown = tree.Move(span, news, answer, written.into, position=None, face_down=False)
    elif of_pieces:
        shown = tree.Reveal(span, news, answer, audience=None)
    stands = tree.Name(span, "it stands")
    call = tree.Do(span, tree.Name(span, written.name), (responder, answer))
    rest = (
        shown,
        tree.Let(span, stands, None, call),
        tree.If(span, (tree.Arm(span, stands, written.body),)),
    )
    answered = tree.Arm(span, tree.Binary(span, "is not", answer, nothing), rest)
    passed = tree.Say(span, tree.Text(span, (responder, " does not answer")), None)
    either = tree.If(span, (answered, tree.Arm(span, None, (passed,))))
    return tree.For(span, responder, among, (choose, either))


def _learn_parts(reaction: typed.Reaction, window: typed.Block) -> None:
    """Give the declaration the typed forms of what its author wrote."""
    match window:
        case (typed.For(body=(typed.Choose() as choose, typed.If(body=(answered, _)))) as loop,):
            first, last = answered.body[0], answered.body[-1]
            assert isinstance(last, typed.If)
            reaction.learn(responder=loop.name, among=reaction.among and loop.source)
            reaction.learn(answer=choose.name, source=choose.source, decision=choose)
            reaction.learn(asking=reaction.asking and choose.asking, body=last.body[0].body)
            reaction.learn(into=first.zone if isinstance(first, typed.Move) else None)
