"""Checking the triggers that are laid on a rule, step or option, with the names they see there."""

from collections.abc import Callable
from dataclasses import replace

from rulewright.dsl import typed
from rulewright.dsl.checking.formulas.operands import Operands
from rulewright.dsl.checking.frame import Frame
from rulewright.dsl.checking.instructions.reactions import Reactions
from rulewright.dsl.diagnostics import fault
from rulewright.dsl.graph import nodes
from rulewright.dsl.graph.expressions import blank
from rulewright.dsl.scopes import Local, Names
from rulewright.dsl.source import Span
from rulewright.dsl.syntax import tree
from rulewright.dsl.variants.bodies import names_made

_Target = typed.Step | typed.Option | typed.Routine


class Triggers:
    def __init__(
        self, operands: Operands, block: Callable[[tree.Block, Frame], typed.Block]
    ) -> None:
        self.operands = operands
        self.context = operands.context
        self.block = block
        self.reactions = Reactions(operands, block, self.check_around)
        self.targets: dict[str, Span] = {}  # everything that a trigger could be laid on

    def check_around(self, target: _Target, frame: Frame) -> None:
        """Check a body, with its triggers before and after it."""
        path, span, context = target.path, target.span, self.context
        if self.targets.setdefault(path, span) is not span:
            message = f"There are two steps called `{path}`."
            raise fault("name-twice", message, span, "", [("the first", self.targets[path])])
        triggers = [t for t in context.program.each(typed.Trigger) if t.target.name == path]
        opening, cancel = replace(frame, names=frame.names.so_far()), context.new_exit("cancel")
        context.later_names = {name.name for name in names_made(target)}
        before = self._checked(triggers, "before", target, opening.nested(cancel=cancel))
        if isinstance(target, typed.Option):
            self._refuse_standing_in(target, triggers)
        else:
            before += self.reactions.windows(target, opening.nested(cancel=cancel))
        context.later_names = set()
        target.learn(body=self.block(target.body, frame), scope_after=frame.names.scope)
        made = {name: x for name, x in frame.names.block.items() if name not in opening.names.block}
        instead = self._checked(self._by_rank(triggers), "instead of", target, opening, made)
        names = frame.names
        if isinstance(target, typed.Routine) and target.output:
            names = Names(Local("result", span, target.output, settable=True), outer=names)
        after = self._checked(triggers, "after", target, replace(frame, names=names))
        self._find_rivals(instead)
        # A step that does not run to its end must not hand on the names that it made last time.
        is_cut = isinstance(target, typed.Step) and any(
            isinstance(node, tree.End) and node.what.name == "step" for node in tree.walk(target)
        )
        stale = [x.value for x in made.values() if x.value] if triggers or is_cut else []
        resets = [nodes.assign(value, blank(value.type, span)) for value in stale]
        target.learn(hooks=typed.Hooks(before, instead, after, cancel, resets))

    def _refuse_standing_in(self, option: typed.Option, triggers: list[typed.Trigger]) -> None:
        """An option is offered by its own words, which would then promise something else."""
        named = [trigger.target for trigger in triggers if trigger.timing == "instead of"]
        named += [name for r in self.context.program.each(typed.Reaction) for name in r.targets]
        for name in (name for name in named if name.name == option.path):
            message = "An option takes only `before` and `after` triggers."
            hint = f"Name a rule or step, or `replace option {option.path}`."
            self.context.problems += fault("option-target", message, name.span, hint).diagnostics

    def _checked(
        self,
        triggers: list[typed.Trigger],
        timing: str,
        target: _Target,
        frame: Frame,
        inherited: dict[str, Local] | None = None,
    ) -> list[typed.Trigger]:
        timely = [trigger for trigger in triggers if trigger.timing == timing]
        for trigger in timely:
            inner = replace(frame.nested(), owner=trigger.name, inherited=inherited or {})
            with self.context.reporting():
                trigger.learn(when=self.operands.condition(trigger.when, inner.names))
            trigger.learn(body=self.block(trigger.body, inner), laid_on=target, rivals=[])
        return timely

    def _by_rank(self, triggers: list[typed.Trigger]) -> list[typed.Trigger]:
        outranks = self.context.ruleset.outranks
        return sorted(
            triggers, key=lambda t: sum(outranks(o.span.variant, t.span.variant) for o in triggers)
        )

    def _find_rivals(self, instead: list[typed.Trigger]) -> None:
        """Make it a fault for two `instead of`s to apply at once, unless one outranks the other."""
        for at, one in enumerate(instead):
            for other in instead[at + 1 :]:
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
                one.rivals.insert(0, (other, fail))
