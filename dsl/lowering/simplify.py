"""Working out before play whatever the settings and the player count decide."""

from collections.abc import Mapping, Sequence
from itertools import islice, takewhile

from rulewright.dsl import limits
from rulewright.dsl.diagnostics import fault
from rulewright.dsl.graph import model
from rulewright.dsl.graph.expressions import Expr, Op, constant, negation
from rulewright.dsl.graph.types import LARGEST, NOTHING, YES_NO
from rulewright.dsl.program import Program

_INLINED_SIZE = 24
_DEEPEST_CHAIN = 60


def constant_items(expr: Expr) -> Sequence[int] | None:
    """The items of a list that is known before play."""
    if expr.op not in (Op.LIST, Op.RANGE) or any(arg.op is not Op.CONST for arg in expr.args):
        return None
    values = [arg.value for arg in expr.args]
    if expr.op is Op.LIST:
        return [value for value in values if value != NOTHING]
    numbers = range(values[0], values[1] + 1)
    return numbers if len(numbers) <= limits.LIST_LENGTH else None


def is_constant(expr: Expr) -> bool:
    return expr.op in (Op.CONST, Op.WORDS) or constant_items(expr) is not None


class Simplifier:
    """What would be a fault, such as a division by zero, is left for play to report."""

    def __init__(self, program: Program, players: int, settings: Mapping[str, Expr]) -> None:
        self.program = program
        self.players = players
        self.settings = {**program.settings, **settings}
        self.row_numbers = {name: number for number, name in enumerate(program.rows)}
        self.kinds: dict[str, model.Kind] = {}
        self._functions: dict[str, model.Function] = {}
        self._known_settings: dict[str, Expr] = {}
        self._inline_all = False
        self._depth = 0

    def learn_kinds(self, kinds: dict[str, model.Kind]) -> None:
        self.kinds = kinds
        self._functions.clear()

    def __call__(self, expr: Expr) -> Expr:
        return self._simplify(expr, {})

    def function(self, name: str) -> model.Function:
        """Deep in a chain of defines, it goes on from the far end, to keep Python's stack short."""
        if name not in self._functions:
            self._depth += 1
            try:
                earlier = takewhile(name.__ne__, self.program.functions)
                for other in earlier if self._depth == _DEEPEST_CHAIN else ():
                    self.function(other)
                self._functions[name] = self.program.functions[name].rewritten(self)
            finally:
                self._depth -= 1
        return self._functions[name]

    def setting(self, name: str) -> Expr:
        if name not in self._known_settings:
            value = self.settings[name]
            is_text = value.type.base == "text"
            self._known_settings[name] = self(value) if is_text else self.known(value, "A setting")
        return self._known_settings[name]

    def known(self, expr: Expr, what: str) -> Expr:
        """The constant that `expr` comes to. `what` names it in the fault if there is none."""
        before, self._inline_all = self._inline_all, True
        try:
            result = self(expr)
        finally:
            self._inline_all = before
        if result.op is Op.TEXT and all(part.op is Op.WORDS for part in result.args):
            text = "".join(part.name for part in result.args)
            return Expr(Op.WORDS, result.type, result.span, name=text)
        if is_constant(result):
            return result
        stuck = [e for e in result.walk() if e.args and all(map(is_constant, e.args))]
        failed = (e for e in stuck if (e.op.fold and not e.op.takes_list) or e.op is Op.RANGE)
        if broken := next(failed, None):
            message = f"`{broken.span.text}` cannot be worked out with {self.players} players."
            hint = "It divides by zero, is too large, or uses `nothing` as a number."
            raise fault("bad-constant", message, broken.span, hint)
        hint = "It can use numbers, settings, `count(players)` and defines made of those."
        raise fault("not-constant", f"{what} must be known before play.", expr.span, hint)

    def number(self, expr: Expr, what: str, most: int, least: int = 0) -> int:
        value = self.known(expr, what).value
        if not least <= value <= most:
            message = f"{what} must be from {least} to {most:,}"
            ending = f", but with {self.players} players this is {value:,}."
            raise fault("out-of-range", message + ending, expr.span)
        return value

    def _simplify(self, expr: Expr, bound: Mapping[int, Expr]) -> Expr:
        op = expr.op
        if op is Op.TEMPORARY:
            return bound.get(expr.value, expr)
        if op is Op.CALL:
            return self._call(expr, tuple(self._simplify(arg, bound) for arg in expr.args))
        if not expr.args:
            return self._leaf(expr) if op.lowered else expr
        first = self._simplify(expr.args[0], bound)
        if op is Op.COUNT and first.name.startswith(model.EVERY) and first.type.of in self.kinds:
            return constant(self.kinds[first.type.of].count, expr.span)
        if op is Op.LET and _is_atom(first):
            return self._simplify(expr.args[1], {**bound, expr.value: first})
        if first.op is Op.CONST and (chosen := _short_circuit(expr, first)):
            return first if chosen is first else self._simplify(chosen, bound)
        return _fold(expr.with_args((first, *(self._simplify(a, bound) for a in expr.args[1:]))))

    def _call(self, call: Expr, arguments: tuple[Expr, ...]) -> Expr:
        function = self.function(call.name)
        small = next(islice(function.body.walk(), _INLINED_SIZE, None), None) is None
        if not arguments and is_constant(function.body):
            return function.body
        simple = all(_is_atom(argument) or is_constant(argument) for argument in arguments)
        if simple and (small or (self._inline_all and all(map(is_constant, arguments)))):
            return self._simplify(
                function.body, dict(zip(function.parameters, arguments, strict=True))
            )
        return call.with_args(arguments)

    def _leaf(self, expr: Expr) -> Expr:
        if expr.op is Op.SETTING:
            return self.setting(expr.name)
        if expr.op is Op.ROW_NAMED:
            return constant(self.row_numbers[expr.name], expr.span, expr.type)
        if expr.op is Op.SEAT:
            return constant(
                expr.value if expr.value <= self.players else NOTHING, expr.span, expr.type
            )
        assert expr.op is Op.EVERY
        if (listed := model.EVERY + expr.type.of) in self.program.variables:
            return Expr(Op.READ, expr.type, expr.span, name=listed)
        if expr.type.base == "player":
            values = range(1, self.players + 1)
        elif expr.type.base == "choice":
            values = range(len(self.program.choices[expr.type.of]))
        elif expr.type.of in self.kinds:
            values = self.kinds[expr.type.of].pieces
        else:
            return expr
        ends = (constant(values.start, expr.span), constant(values.stop - 1, expr.span))
        return Expr(Op.RANGE, expr.type, expr.span, ends)


def _is_atom(expr: Expr) -> bool:
    """Cheap enough to evaluate at each use, and unable to fail."""
    return expr.op in (Op.CONST, Op.TEMPORARY) or (
        expr.op is Op.READ and not expr.args and not expr.type.many
    )


def _short_circuit(expr: Expr, first: Expr) -> Expr | None:
    if expr.op is Op.IF:
        return expr.args[1 if first.value else 2]
    if expr.op in (Op.AND, Op.OR):
        return expr.args[1] if bool(first.value) == (expr.op is Op.AND) else first
    if expr.op is Op.OR_ELSE:
        return expr.args[1] if first.value == NOTHING else first
    return None


def _fold(expr: Expr) -> Expr:
    op, args = expr.op, expr.args
    if op is Op.LIST and any(arg.type.many for arg in args):
        spliced = (a.args if a.op is Op.LIST else (a,) for a in args)
        return expr.with_args(tuple(item for items in spliced for item in items))
    if op is Op.NOT and args[0].op is Op.NOT:
        return negation(args[0])
    if op is Op.EQUAL and args[0].op is Op.COUNT and (args[1].op, args[1].value) == (Op.CONST, 0):
        counted = args[0].args[0]
        if counted.op is Op.FILTER:
            return negation(Expr(Op.ANY, YES_NO, expr.span, counted.args, counted.value))
    if op.fold is None:
        return expr
    operands: list[object] = [arg.value for arg in args if arg.op is Op.CONST]
    if op.takes_list and (items := constant_items(args[0])) is not None:
        operands.insert(0, items)
    if len(operands) < len(args):
        return expr
    try:
        value = int(op.fold(*operands))
    except (ArithmeticError, ValueError, IndexError):
        return expr
    return constant(value, expr.span, expr.type) if abs(value) <= LARGEST else expr
