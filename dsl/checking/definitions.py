"""Settings and defines. Each is checked when first needed, so their order in a file is free."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rulewright.dsl import limits
from rulewright.dsl.checking.context import Local, Names, already_reported, inside
from rulewright.dsl.checking.conversions import convert
from rulewright.dsl.diagnostics import RulesError, fault
from rulewright.dsl.graph.expressions import Expr, Op
from rulewright.dsl.graph.model import Figure, Function
from rulewright.dsl.graph.types import NUMBER, Type
from rulewright.dsl.inflection import spoken
from rulewright.dsl.source import Span
from rulewright.dsl.syntax import tree

if TYPE_CHECKING:
    from rulewright.dsl.checking.expressions import Expressions


class Definitions:
    def __init__(self, checker: "Expressions") -> None:
        self.checker = checker
        self.context = checker.context
        self.program = checker.program
        self.signatures: dict[str, list[Type]] = {}
        self.under_way: list[str] = []
        self.failed: set[str] = set()

    def setting(self, setting: tree.Setting) -> Expr:
        if setting.name not in self.program.settings:
            with self._checking(setting):
                if setting.type:
                    type_ = self.context.type_named(setting.type)
                else:
                    type_ = self.checker.value(setting.original or setting.value, Names()).type
                value = self.checker.typed(setting.value, Names(), type_)
                self.program.settings[setting.name] = value
        return self.program.settings[setting.name]

    def function(self, define: tree.Define) -> Function:
        if define.name not in self.program.functions:
            with self._checking(define):
                self.program.functions[define.name] = self._build(define)
        return self.program.functions[define.name]

    def call(self, define: tree.Define, node: tree.Call, names: Names) -> Expr:
        type_ = self.function(define).body.type
        wanted = self.signatures[define.name]
        arguments = self.arguments(define, wanted, node.arguments, node.span, names)
        return Expr(Op.CALL, type_, node.span, arguments, name=define.name)

    def arguments(
        self,
        callee: tree.Define | tree.Routine,
        wanted: Sequence[Type],
        given: Sequence[tree.Expression],
        span: Span,
        names: Names,
    ) -> tuple[Expr, ...]:
        if len(given) != len(wanted):
            values = f"{len(wanted)} value{'' if len(wanted) == 1 else 's'}"
            message = f"`{callee.name}` takes {values}, and is given {len(given)}."
            raise fault("argument-count", message, span, "", [("it is declared here", callee.span)])
        return tuple(self.checker.typed(a, names, t) for a, t in zip(given, wanted, strict=True))

    def parameter_types(self, parameters: Sequence[tree.Parameter]) -> list[Type]:
        found = []
        for at, parameter in enumerate(parameters):
            name = parameter.name
            if any(name == earlier.name for earlier in parameters[:at]):
                raise fault("name-twice", f"The name `{name}` is used twice.", parameter.span)
            if parameter.type is None:
                hint = f"Write, say, `{name}: Player` or `{name}: number`."
                raise fault("untyped-parameter", f"Say what `{name}` is.", parameter.span, hint)
            found.append(self.context.type_named(parameter.type))
        return found

    @contextmanager
    def _checking(self, declaration: tree.Declaration) -> Iterator[None]:
        name = declaration.name
        if name in self.failed:
            raise already_reported()
        if name in self.under_way:
            circle = " needs ".join(f"`{n}`" for n in self.under_way[self.under_way.index(name) :])
            message = f"`{name}` is worked out from itself: {circle} needs `{name}`."
            hint = "To adjust a define, write a `modifier`."
            if isinstance(declaration, tree.Setting):
                hint = f"Write the new value itself. `rulewright list` shows what `{name}` is now."
            raise fault("circular-define", message, declaration.span, hint)
        if len(self.under_way) >= limits.DEFINE_CHAIN:
            message = (
                f"This ends a chain of over {limits.DEFINE_CHAIN} defines that need each other."
            )
            raise fault("too-deep", message, declaration.span, "Join some of them, or use a table.")
        self.under_way.append(name)
        try:
            yield
        except RulesError as error:
            self.failed.add(name)
            self.context.problems += error.diagnostics
            raise already_reported() from None
        finally:
            self.under_way.pop()

    def _build(self, define: tree.Define) -> Function:
        from rulewright.dsl.checking.expressions import without_dice

        self.signatures[define.name] = self.parameter_types(define.parameters)
        values = [self.context.temporary(t, define.span) for t in self.signatures[define.name]]
        parameters = tuple(value.value for value in values)
        names = _bound(define.parameters, values)
        if define.value:
            body = self.checker.value(define.value, names)
        else:
            parts = tuple(self.checker.typed(part.value, names, NUMBER) for part in define.parts)
            listed = Expr(Op.LIST, NUMBER.listed, define.span, parts)
            body = Expr(Op.SUM, NUMBER, define.span, (listed,))
            for part, value in zip(define.parts, parts, strict=True):
                name = f"{define.name}.{part.name}"
                if name in self.program.functions:
                    raise fault("name-twice", f"The name `{part.name}` is used twice.", part.span)
                self.program.functions[name] = Function(parameters=parameters, body=value)
                if define.name == "score":
                    label = part.label or spoken(part.name)
                    figure = Figure(name=part.name, label=label, function=name)
                    self.program.score_parts.append(figure)
        for modifier in self.context.ruleset.each(tree.Modifier):
            if modifier.target.name == define.name:
                body = self._modified(body, modifier, define, values)
        self.context.complexity.check(body, define.span, define.name, is_define=True)
        return Function(parameters=parameters, body=without_dice(body))

    def _modified(
        self, body: Expr, modifier: tree.Modifier, define: tree.Define, values: list[Expr]
    ) -> Expr:
        if modifier.parameters and len(modifier.parameters) != len(values):
            written = ", ".join(parameter.name for parameter in define.parameters)
            message = f"A modifier lists the same values as its define: `{define.name}({written})`."
            raise fault("argument-count", message, modifier.target.span)
        self.program.meanings[id(modifier.target)] = define
        so_far = self.context.temporary(body.type, modifier.span)
        names = inside(
            _bound(modifier.parameters or define.parameters, values), so_far, define.name
        )
        value = convert(
            self.context, self.checker.value(modifier.value, names, body.type), body.type
        )
        if when := self.checker.condition(modifier.when, names):
            value = Expr(Op.IF, body.type, modifier.span, (when, value, so_far))
        return Expr(Op.LET, body.type, modifier.span, (body, value), so_far.value)


def _bound(parameters: Sequence[tree.Parameter], values: Sequence[Expr]) -> Names:
    return Names({p.name: Local(p.span, v) for p, v in zip(parameters, values, strict=True)})
