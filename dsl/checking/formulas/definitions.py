"""Settings and defines. Each is checked when first needed, so their order in a file is free."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from rulewright.dsl import typed
from rulewright.dsl.checking.context import already_reported
from rulewright.dsl.checking.formulas.operands import Operands, without_dice
from rulewright.dsl.checking.rounds import with_bank
from rulewright.dsl.conversions import convert
from rulewright.dsl.diagnostics import RulesError, fault, used_twice
from rulewright.dsl.graph.expressions import Expr, Op
from rulewright.dsl.graph.model import Figure, Function
from rulewright.dsl.graph.types import NUMBER, PLAYER, TEXT, Type
from rulewright.dsl.inflection import spoken
from rulewright.dsl.scopes import Local, Names
from rulewright.dsl.syntax import tree

_DEEPEST_CHAIN = 41


class Definitions:
    def __init__(self, operands: Operands) -> None:
        self.operands = operands
        self.context = operands.context
        self.program = operands.program
        self.under_way: list[str] = []
        self.failed: set[str] = set()

    def setting(self, setting: typed.Setting) -> Expr:
        if setting.name not in self.program.settings:
            with self._checking(setting):
                if setting.type:
                    type_ = self.context.type_named(setting.type)
                else:
                    type_ = self.operands.value(setting.original or setting.value, Names()).type
                setting.learn(value=self.operands.needing(type_, setting.value, Names()))
                if type_ == TEXT:
                    code, complexity = setting.value.code, self.context.complexity
                    complexity.check(code, setting.span, setting.name, is_define=True)
                self.program.settings[setting.name] = setting.value.code
        return self.program.settings[setting.name]

    def function(self, define: typed.Define) -> Function:
        if define.name not in self.program.functions:
            with self._checking(define):
                self.program.functions[define.name] = self._checked(define).function
        return define.function

    def call(self, define: typed.Define, node: tree.Call, names: Names) -> typed.Call:
        type_ = self.function(define).body.type
        arguments = self.arguments(define, node, names)
        code = Expr(Op.CALL, type_, node.span, tuple(a.code for a in arguments), name=define.name)
        return typed.Call(node, meaning=define, arguments=arguments, code=code)

    def arguments(
        self, callee: typed.Define | typed.Routine, call: tree.Call | tree.Do, names: Names
    ) -> tuple[typed.Expression, ...]:
        given, wanted = call.arguments, [local.code.type for local in callee.inputs]
        if len(given) != len(wanted):
            values = f"{len(wanted)} value{'' if len(wanted) == 1 else 's'}"
            message = f"`{callee.name}` takes {values}, and is given {len(given)}."
            related = [("it is declared here", callee.span)]
            raise fault("argument-count", message, call.span, "", related)
        return tuple(
            self.operands.needing(*pair, names) for pair in zip(wanted, given, strict=True)
        )

    def parameter_types(self, parameters: Sequence[tree.Parameter]) -> list[Type]:
        found = []
        for at, parameter in enumerate(parameters):
            name = parameter.name
            if any(name == earlier.name for earlier in parameters[:at]):
                raise used_twice(name, parameter.span)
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
        self.under_way.append(name)
        try:
            if len(self.under_way) == _DEEPEST_CHAIN:
                self._check_from_the_far_end(declaration)
            yield
        except RulesError as error:
            self.failed.add(name)
            self.context.problems += error.diagnostics
            raise already_reported() from None
        finally:
            self.under_way.pop()

    def _check_from_the_far_end(self, start: tree.Declaration) -> None:
        """What a long chain still needs, last link first, so that Python's stack stays short."""
        seen, waiting = set(self.under_way), [(start, self._named_in(start))]
        while waiting:
            declaration, needs = waiting[-1]
            if needed := next((need for need in needs if need.name not in seen), None):
                seen.add(needed.name)
                waiting.append((needed, self._named_in(needed)))
                continue
            waiting.pop()
            with self.context.reporting():
                if waiting and isinstance(declaration, typed.Define):
                    self.function(declaration)
                elif waiting and isinstance(declaration, typed.Setting):
                    self.setting(declaration)

    def _named_in(self, declaration: tree.Declaration) -> Iterator[tree.Declaration]:
        modifiers = self.program.each(tree.Modifier)
        written = [declaration, *(m for m in modifiers if m.target.name == declaration.name)]
        names = [node.name for node in tree.walk(*written) if isinstance(node, tree.Name)]
        named = map(self.context.globals.get, names)
        return (found for found in named if isinstance(found, tree.Define | tree.Setting))

    def _checked(self, define: typed.Define) -> typed.Define:
        types = self.parameter_types(define.parameters)
        values = [self.context.temporary(type_, define.span) for type_ in types]
        parameters = tuple(value.value for value in values)
        inputs = _bound(define.parameters, values)
        names = Names(*inputs)
        value = define.value and self.operands.value(define.value, names)
        is_score = define.name == "score" and types == [PLAYER]
        parts = tuple(
            typed.Part(part, value=self.operands.needing(NUMBER, part.value, names))
            for part in define.parts
        )
        totals = [part.value.code for part in parts]
        if is_score:
            totals = [with_bank(self.context, part, part.value.code, values[0]) for part in parts]
        listed = Expr(Op.LIST, NUMBER.listed, define.span, tuple(totals))
        body = value.code if value else Expr(Op.SUM, NUMBER, define.span, (listed,))
        if is_score and value and self.program.rounds:
            body = with_bank(self.context, define, convert(self.context, body, NUMBER), values[0])
        for part, total in zip(parts, totals, strict=True):
            name = f"{define.name}.{part.name}"
            if name in self.program.functions:
                raise used_twice(part.name, part.span)
            self.program.functions[name] = Function(parameters=parameters, body=total)
            if define.name == "score":
                label = part.label or spoken(part.name)
                self.program.score_parts.append(Figure(name=part.name, label=label, function=name))
        modifiers = [m for m in self.program.each(typed.Modifier) if m.target.name == define.name]
        for modifier in modifiers:
            body = self._modified(body, modifier, define, values)
        self.context.complexity.check(body, define.span, define.name, is_define=True)
        function = Function(parameters=parameters, body=without_dice(body))
        return define.learn(
            value=value, parts=parts, inputs=inputs, modifiers=modifiers, function=function
        )

    def _modified(
        self, body: Expr, modifier: typed.Modifier, define: typed.Define, values: list[Expr]
    ) -> Expr:
        if modifier.parameters and len(modifier.parameters) != len(values):
            written = ", ".join(parameter.name for parameter in define.parameters)
            message = f"A modifier lists the same values as its define: `{define.name}({written})`."
            raise fault("argument-count", message, modifier.target.span)
        so_far = Local(define.name, modifier.span, self.context.temporary(body.type, modifier.span))
        inputs = _bound(modifier.parameters or define.parameters, values)
        names = Names(*inputs, so_far)
        value = self.operands.needing(body.type, modifier.value, names)
        code, when = value.code, self.operands.condition(modifier.when, names)
        modifier.learn(value=value, when=when, define=define, inputs=inputs, so_far=so_far)
        if when:
            code = Expr(Op.IF, body.type, modifier.span, (when.code, code, so_far.code))
        return Expr(Op.LET, body.type, modifier.span, (body, code), so_far.code.value)


def _bound(parameters: Sequence[tree.Parameter], values: Sequence[Expr]) -> list[Local]:
    return [Local(p.name, p.span, value) for p, value in zip(parameters, values, strict=True)]
