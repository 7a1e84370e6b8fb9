"""Checking the flow of a body, with the triggers that are laid on its rules and steps."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from itertools import count
from typing import Any

from rulewright.dsl.checking import program
from rulewright.dsl.checking.context import Context, Local, types_of
from rulewright.dsl.checking.decisions import Decisions, options_of, refuse_many_branches
from rulewright.dsl.checking.effects import Effects, assign
from rulewright.dsl.checking.expressions import Expressions
from rulewright.dsl.checking.frame import Frame
from rulewright.dsl.checking.program import Body, Leave, Scope
from rulewright.dsl.checking.staging import Staging
from rulewright.dsl.diagnostics import fault
from rulewright.dsl.graph import model, nodes
from rulewright.dsl.graph.expressions import Expr, Op, blank, constant, every, filtered, test
from rulewright.dsl.graph.types import NUMBER, PLAYER, YES_NO
from rulewright.dsl.inflection import spoken
from rulewright.dsl.source import Span
from rulewright.dsl.syntax import tree
from rulewright.dsl.variants.bodies import names_made


class Statements:
    def __init__(self, context: Context, expressions: Expressions) -> None:
        self.context = context
        self.expressions = expressions
        self.effects = effects = Effects(context, expressions)
        self.decisions = Decisions(context, expressions)
        self.targets: dict[str, Span] = {}  # everything that a trigger could be laid on
        self.triggers: defaultdict[str, list[tree.Trigger]] = defaultdict(list)
        for trigger in context.ruleset.each(tree.Trigger):
            self.triggers[trigger.target.name].append(trigger)
        self.sealed_effects: list[tuple[Span, program.Routine]] = []
        self.asking: set[str] = set()  # routines that have a decision of their own
        self._numbers = count(1)
        staging = Staging(context, expressions, effects)
        self._forms: dict[type, Callable[[Any, Frame], Body]] = {
            tree.Note: lambda _node, _frame: [],
            tree.Let: effects.let,
            tree.Set: effects.set,
            tree.Move: effects.move,
            tree.Shuffle: effects.shuffle,
            tree.Reveal: effects.reveal,
            tree.Say: effects.say,
            tree.Do: effects.do,
            tree.Choose: self._decision,
            tree.Menu: self._decision,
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

    def block(self, block: tree.Block, frame: Frame) -> Body:
        body: Body = []
        for statement in block:
            with self.context.reporting():
                body += self._forms[type(statement)](statement, frame)
        return body

    def hooked(self, path: str, target: tree.Node, frame: Frame, check: Callable[[], Body]) -> Body:
        """The body that `check` gives for the rule or step `path`, with its triggers around it."""
        span, context = target.span, self.context
        if self.targets.setdefault(path, span) is not span:
            message = f"There are two steps called `{path}`."
            raise fault("name-twice", message, span, "", [("the first", self.targets[path])])
        triggers = self.triggers.get(path, [])
        opening = replace(frame, names=frame.names.copy())
        cancelled = self._scope_name("cancel")
        context.later_names = {name.name for name in names_made(target)}
        before = self._triggers(triggers, "before", opening.nested(cancel=cancelled))
        context.later_names = set()
        body = check()
        context.program.scopes[path] = types_of(frame.names)
        known = opening.names.maps[0]
        made = {name: local for name, local in frame.names.maps[0].items() if name not in known}
        # A step that does not run to its end must not hand on the names that it made last time.
        resets: Body = [
            assign(x.value, blank(x.value.type, span)) for x in made.values() if x.value
        ]
        if not triggers:
            exits = (node.what.name for node in tree.walk(target) if isinstance(node, tree.End))
            return [*resets, *body] if isinstance(target, tree.Step) and "step" in exits else body
        instead = self._triggers(self._by_rank(triggers), "instead of", opening, made)
        names = frame.names
        if frame.routine.gives and path == frame.routine.name:
            names = names.new_child({"result": Local(span, frame.routine.gives, settable=True)})
        after = self._triggers(triggers, "after", replace(frame, names=names))
        hooked = program.Hooked(span, body, before, self._with_clashes(instead, triggers), after)
        return [*resets, Scope(cancelled, [hooked])]

    def _triggers(
        self,
        triggers: list[tree.Trigger],
        timing: str,
        frame: Frame,
        inherited: dict[str, Local] | None = None,
    ) -> list[program.Trigger]:
        checked = []
        for trigger in (trigger for trigger in triggers if trigger.timing == timing):
            inner = replace(frame.nested(), owner=trigger.name, inherited=inherited or {})
            when = None
            with self.context.reporting():
                when = self.expressions.condition(trigger.when, inner.names)
            label = trigger.label or spoken(trigger.name)
            mark = nodes.Mark(span=trigger.span, role="trigger", path=trigger.name, label=label)
            body = [mark, *self.block(trigger.body, inner)]
            always = constant(1, trigger.span, YES_NO)
            checked.append(program.Trigger(trigger.name, when or always, body))
        return checked

    def _by_rank(self, triggers: list[tree.Trigger]) -> list[tree.Trigger]:
        outranks = self.context.ruleset.outranks
        return sorted(
            triggers, key=lambda t: sum(outranks(o.span.variant, t.span.variant) for o in triggers)
        )

    def _with_clashes(
        self, instead: list[program.Trigger], written: list[tree.Trigger]
    ) -> list[program.Trigger]:
        """Make it a fault for two `instead of`s to apply at once, unless one outranks the other."""
        by_name = {trigger.name: trigger for trigger in written}
        for at, checked in enumerate(instead):
            for rival in instead[at + 1 :]:
                one, other = by_name[checked.name], by_name[rival.name]
                first, second = one.span.variant, other.span.variant
                if self.context.ruleset.outranks(first, second):
                    continue
                message = (
                    f"`{one.name}` and `{other.name}` both run instead of `{one.target.name}`."
                )
                hint = "Give each a `when` that the other never meets."
                if first != second:
                    message = f"`{first}` and `{second}` conflict: {message}"
                    hint = f"To play with both, add the line `prefer {second} over {first}`."
                related = (("the other trigger", one.span),)
                if not (one.when and other.when):
                    raise fault("conflict", message, other.span, hint, related)
                fail = nodes.Fail(
                    span=other.span, code="conflict", message=message, hint=hint, related=related
                )
                checked.body.insert(0, program.If(rival.condition, [fail], []))
        return instead

    def _scope_name(self, sort: str) -> str:
        return f"{sort} {next(self._numbers)}"

    def _step(self, node: tree.Step, frame: Frame) -> Body:
        path, scope = f"{frame.owner}.{node.name}", self._scope_name("step")
        frame = replace(frame, exits=frame.exits | {"step": scope})
        body = self.hooked(path, node, frame, lambda: self.block(node.body, frame))
        mark = nodes.Mark(span=node.span, role="step", path=path, label=node.label or "")
        return [Scope(scope, [mark, *body])]

    def _if(self, node: tree.If, frame: Frame) -> Body:
        refuse_many_branches(node.body, "branches")
        arms = []
        for arm in node.body:
            condition = constant(1, arm.span, YES_NO)
            if arm.condition:
                with self.context.reporting():
                    condition = self.expressions.typed(arm.condition, frame.names, YES_NO)
            arms.append((condition, self.block(arm.body, frame.nested())))
        return _chain(arms)

    def _loop_frame(self, frame: Frame) -> Frame:
        return frame.nested(loop=self._scope_name("loop"))

    def _for(self, node: tree.For, frame: Frame) -> Body:
        source = self.expressions.listed(node.source, frame.names, node.name.name)
        inner = self._loop_frame(frame)
        item = inner.bind(node.name, source.type.element, traceable=frame.is_traceable(source))
        each = program.Each(item, source, self.block(node.body, inner))
        return [Scope(inner.exits["loop"], [each])]

    def _repeat(self, node: tree.Repeat, frame: Frame) -> Body:
        inner = self._loop_frame(frame)
        body = self.block(node.body, inner)
        times = node.times and self.expressions.typed(node.times, frame.names, NUMBER)
        until = self.expressions.condition(node.until, frame.names)
        return [Scope(inner.exits["loop"], [program.Repeat(node.span, times, until, body)])]

    def _take_turns(self, node: tree.TakeTurns, frame: Frame) -> Body:
        expressions, inner = self.expressions, self._loop_frame(frame)
        order = every(PLAYER, node.span)
        if node.among:
            order = expressions.listed(node.among, frame.names)
        if node.starter:
            starter = expressions.typed(node.starter, frame.names, order.type.element)
            order = Expr(Op.ROTATE, order.type, node.span, (order, starter))
        player = inner.bind(node.name, order.type.element)
        lap = node.counting and inner.bind(node.counting, NUMBER)
        opening = inner.names.copy()
        body = self.block(node.body, inner)
        tests = (expressions.condition(written, opening) for written in (node.skipping, node.until))
        skipping, until = tests
        turns = program.Turns(player, order, lap, skipping, until, body)
        return [Scope(inner.exits["loop"], [turns])]

    def _decision(self, node: tree.Choose | tree.Menu, frame: Frame) -> Body:
        self.asking.add(frame.routine.name)
        question = self.decisions.question(node, frame)
        ask = nodes.Ask(span=node.span, question=question)
        return [*_emptied(question), ask, *self._consequences(node, question, frame)]

    def _consequences(
        self, node: tree.Choose | tree.Menu, question: nodes.Question, frame: Frame
    ) -> Body:
        """What follows an answer at once: the author's sentence for it, or the chosen option."""
        if isinstance(node, tree.Choose):
            saying = self.expressions.text(node.saying, frame.names)
            return [nodes.Say(span=node.span, saying=saying, audience=None)] if saying else []
        arms: list[tuple[Expr, Body]] = []
        for at, option in enumerate(options_of(node)):
            chosen = test(
                Op.EQUAL, question.target, constant(at, option.span, question.target.type)
            )
            mark = nodes.Mark(
                span=option.span, role="option", path=f"{question.path}.{option.name}"
            )
            arms.append((chosen, [mark, *self.block(option.body, frame.nested())]))
        return _chain(arms)

    def _at_once(self, node: tree.AtOnce, frame: Frame) -> Body:
        context, span, inner = self.context, node.span, self._loop_frame(frame)
        self.asking.add(frame.routine.name)
        listed = self.expressions.typed(node.source, frame.names, PLAYER.listed)
        player = inner.bind(node.name, PLAYER)
        rest = [statement for statement in node.body if not isinstance(statement, tree.Note)]
        asked = []
        while rest and isinstance(decision := rest[0], tree.Choose | tree.Menu):
            asked.append((decision, self.decisions.question(decision, inner, player)))
            if asked[-1][1].chooser.name != player.name:
                message = f"Inside this `at once`, only `{node.name.name}` can choose."
                raise fault("other-chooser", message, decision.chooser.span)
            del rest[0]
        if not asked:
            message = "An `at once` starts with what each player chooses."
            raise fault("at-once-without-choice", message, span, "For no choice, write `for`.")
        effects = replace(frame.routine, calls=set())
        inner = replace(inner, routine=effects)
        count_before = len(self.decisions.paths)
        body = [step for pair in asked for step in self._consequences(*pair, inner)]
        body += self.block(tuple(rest), inner)
        frame.routine.calls |= effects.calls
        self.sealed_effects.append((span, effects))
        for late in list(self.decisions.paths.values())[count_before:]:
            hint = "Put every choice at the start of the block, or ask after it."
            raise fault("late-choice", "The effects of an `at once` cannot ask.", late, hint)
        name = context.unused_name(f"{frame.routine.name}:unanswered")
        context.declare(model.Variable(name, NUMBER, span, "internal", "Player"))
        questions = tuple(question for _, question in asked)
        seat = context.temporary(PLAYER, span)
        seated = filtered(every(PLAYER, span), seat, test(Op.CONTAINS, listed, seat))
        players = frame.slot("asked", seated.type, span)
        ask = nodes.AskAll(
            span=span, players=players, player=player, progress=name, questions=questions
        )
        return [assign(players, seated), Scope(inner.exits["loop"], [program.Together(ask, body)])]

    def _give(self, node: tree.Give, frame: Frame) -> Body:
        routine = frame.routine
        if routine.gives is None:
            hint = f"Declare it as `rule {routine.name}(...) gives number:`, or write `end rule`."
            if isinstance(node.value, tree.Binary) and node.value.operator == "to":
                hint = "To hand something over, write `add 1 to ...` or `move ... to ...`."
            raise fault("gives-nothing", f"`{routine.name}` gives no result.", node.span, hint)
        value = self.expressions.typed(node.value, frame.names, routine.gives.type)
        return [assign(routine.gives, value), Leave(node.span, f"rule {routine.name}")]

    def _cancel(self, node: tree.Cancel, frame: Frame) -> Body:
        if "cancel" not in frame.exits:
            hint = "To leave early, write `end step` or `end rule`."
            raise fault("stray-cancel", "Only a `before` trigger can `cancel`.", node.span, hint)
        return [Leave(node.span, frame.exits["cancel"])]

    def _end(self, node: tree.End, frame: Frame) -> Body:
        what, routine = node.what.name, frame.routine
        if what in ("loop", "step"):
            if what not in frame.exits:
                raise fault("nothing-to-end", f"This line is not inside a {what}.", node.span)
            return [Leave(node.span, frame.exits[what])]
        if what == "rule":
            return [Leave(node.span, f"rule {routine.name}")]
        if what not in (program.PHASE, program.GAME, *self.effects.signatures):
            known = ["loop", "step", "rule", "phase", "game", *self.effects.signatures]
            raise self.context.unknown("rule", node.what, known)
        scope = what if what in (program.PHASE, program.GAME) else f"rule {what}"
        if what != routine.name:
            routine.leaves.setdefault(scope, node.span)
        return [Leave(node.span, scope)]


def _emptied(question: nodes.Question) -> Body:
    target = question.target
    return [assign(target, blank(target.type, question.span))] if question.most else []


def _chain(arms: list[tuple[Expr, Body]]) -> Body:
    body: Body = []
    for condition, then in reversed(arms):
        body = [program.If(condition, then, body)]
    return body
