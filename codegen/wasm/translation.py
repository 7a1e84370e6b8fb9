"""Translating the runtime from its subset of Python, which `runtime/base.py` describes."""

import ast
import inspect
import sys
from collections import Counter
from collections.abc import Callable
from functools import cache, reduce
from typing import Any

from rulewright.codegen.wasm import ranged_values
from rulewright.codegen.wasm.assembly import Function
from rulewright.codegen.wasm.ranged_values import Operand, Word, equal, less, negation, truth, word
from rulewright.codegen.wasm.runtime import base

Routine = Callable[..., Any]

REGISTERS = {name: 2 * at for at, name in enumerate(base.Registers.__annotations__)}
"""Each one's place among the registers."""


def _annotations(body: list[ast.stmt]) -> dict[str, bool]:
    fields = (line for line in body if isinstance(line, ast.AnnAssign))
    return {ast.unparse(line.target): _is_long(line.annotation) for line in fields}


def _is_long(annotation: ast.expr | None) -> bool:
    return isinstance(annotation, ast.Name) and annotation.id == "Long"


@cache
def _definitions(module: str) -> dict[str, Any]:
    body = ast.parse(inspect.getsource(sys.modules[module])).body
    return {line.name: line for line in body if isinstance(line, ast.FunctionDef | ast.ClassDef)}


@cache
def is_wide_register(name: str) -> bool:
    return _annotations(_definitions(base.__name__)["Registers"].body)[name]


class _Source:
    """A function of the runtime. `parameters` and `result` are as `Function` takes them."""

    def __init__(self, routine: Routine) -> None:
        tree: ast.FunctionDef = _definitions(routine.__module__)[routine.__name__]
        self.names = routine.__globals__
        self.body = tree.body[1:] if ast.get_docstring(tree) else tree.body
        self.parameters = {each.arg: _is_long(each.annotation) for each in tree.args.args}
        self.result = None if isinstance(tree.returns, ast.Constant) else _is_long(tree.returns)
        nodes = list(ast.walk(tree))
        stores = Counter(n.id for n in nodes if type(n) is ast.Name and type(n.ctx) is ast.Store)
        stores.update(self.parameters.keys())
        self.changing = {name for name, count in stores.items() if count > 1}
        self.returns_early = any(type(n) is ast.Return and n is not tree.body[-1] for n in nodes)


_source = cache(_Source)


class Runtime:
    """The runtime for one graph. `functions` gathers those that something calls."""

    def __init__(self, constants: base.Constants, registers: int) -> None:
        self.constants = constants
        self.registers = registers
        self.functions: dict[str, Function] = {}

    def register(self, name: str) -> int:
        return self.registers + REGISTERS[name]

    def declare(self, routine: Routine) -> Function:
        """An empty function with the name and signature of this one."""
        source, name = _source(routine), routine.__name__
        self.functions[name] = Function(name, list(source.parameters.values()), source.result)
        return self.functions[name]

    def include(self, routine: Routine) -> None:
        if routine.__name__ not in self.functions and not hasattr(routine, "generated"):
            function, source = self.declare(routine), _source(routine)
            result = _Translator(self, function, source).run(function.parameters)
            function.give(None if source.result is None else result)

    def call(self, caller: Function, routine: Routine, *operands: Operand) -> Word:
        source = _source(routine)
        widths = source.parameters.values()
        arguments = [word(each, wide) for each, wide in zip(operands, widths, strict=True)]
        if hasattr(routine, "inline"):
            return _Translator(self, caller, source).run(arguments)
        self.include(routine)
        return caller.call(routine.__name__, arguments, source.result)


class _Translator:
    """Writes one function's body into `out`."""

    def __init__(self, runtime: Runtime, out: Function, source: _Source) -> None:
        self.runtime = runtime
        self.out = out
        self.source = source
        self.locals: dict[str, Word] = {}
        self.loops: list[tuple[str, str]] = []  # where `continue` and `break` go
        self.result = word(0)
        self.end = ""

    def run(self, arguments: list[Word]) -> Word:
        for name, argument in zip(self.source.parameters, arguments, strict=True):
            self._bind(name, argument)
        if not self.source.returns_early:
            self._lines(self.source.body)
            return self.result
        self.result = self.out.local(bool(self.source.result))
        with self.out.block() as self.end:
            self._lines(self.source.body)
        return self.result

    def _bind(self, name: str, value: Word) -> None:
        if name not in self.source.changing:
            self.locals[name] = self.out.snapshot(value)
        elif name in self.locals:
            self.out.set(self.locals[name], value)
        else:
            self.locals[name] = self.out.variable(value)

    def _lines(self, lines: list[ast.stmt]) -> None:
        for line in lines:
            self._line(line)

    def _line(self, line: ast.stmt) -> None:
        out = self.out
        match line:
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
                held = [out.snapshot(self._value(value)) for value in values]
                for target, each in zip(targets, held, strict=True):
                    self._assign(target, each)
            case ast.Assign([target], value):
                self._assign(target, self._value(value))
            case ast.AugAssign(ast.Name(name) as target, op, value):
                self._bind(name, self._arithmetic(op, self._value(target), self._value(value)))
            case ast.AugAssign(target, op, value):
                change, (at, plus, wide) = self._value(value), self._place(target)
                at = out.pin(at)
                out.store(at, plus, self._arithmetic(op, out.load(at, plus, wide=wide), change))
            case ast.Expr(value):
                self._value(value)
            case ast.Assert(test):
                out.fault(negation(self._value(test)))
            case ast.If(test, body, otherwise):
                self._if(test, body, otherwise)
            case ast.While(test, body):
                with out.block() as done, out.loop() as again:
                    self._jump(done, test, False)
                    self._loop_body(body, again, done)
                    out.jump(again)
            case ast.For(ast.Name(name), ast.Call(ast.Name("range"), limits), body):
                self._for(name, [out.snapshot(self._value(limit)) for limit in limits], body)
            case ast.Continue() | ast.Break():
                out.jump(self.loops[-1][isinstance(line, ast.Break)])
            case ast.Return(given):
                result = word(self._value(given) if given else 0, bool(self.source.result))
                if self.end:
                    out.set(self.result, result)
                    out.jump(self.end)
                else:
                    self.result = out.snapshot(result)
            case _:
                raise NotImplementedError(ast.unparse(line))

    def _if(self, test: ast.expr, body: list[ast.stmt], otherwise: list[ast.stmt]) -> None:
        out = self.out
        skip = out.label()
        with out.aside() as testing:
            known = self._jump(skip, test, False)
        if known is not None and testing.straight:
            self._lines(otherwise if known else body)
            return
        with out.block() as done:
            out.emit(f"block {skip}")
            out.place(testing)
            self._lines(body)
            out.jump(done, bool(otherwise))
            out.emit("end")
            self._lines(otherwise)

    def _jump(self, label: str, test: ast.expr, sense: bool) -> bool | None:
        """Jump if the test comes out as `sense`. Gives whether it does, if that is known."""
        out = self.out
        match test:
            case ast.UnaryOp(ast.Not(), operand):
                return self._jump(label, operand, not sense)
            case ast.BoolOp(op, operands) if isinstance(op, ast.Or) == sense:
                results = []
                for operand in operands:
                    results.append(self._jump(label, operand, sense))
                    if results[-1]:
                        break
                return None if None in results else results[-1]
            case ast.BoolOp(_, operands):
                with out.block() as past:
                    for operand in operands[:-1]:
                        self._jump(past, operand, not sense)
                    self._jump(label, operands[-1], sense)
                return None
        value = self._value(test)
        condition = (truth(value) if value.wide else value) if sense else negation(value)
        straight = out.code.straight
        out.jump(label, condition)
        if condition.known is None:
            return None
        out.code.straight = straight
        return bool(condition.known)

    def _for(self, name: str, limits: list[Word], body: list[ast.stmt]) -> None:
        out = self.out
        start, stop, step = [*([word(0)] if len(limits) == 1 else []), *limits, word(1)][:3]
        rising = step.bounds.low > 0
        counter = self.locals[name] = out.variable(start)
        with out.block() as done:
            out.jump(done, negation(less(start, stop) if rising else less(stop, start)))
            with out.loop() as again:
                with out.block() as onward:
                    self._loop_body(body, onward, done)
                out.set(counter, counter + step)
                out.jump(again, less(counter, stop) if rising else less(stop, counter))

    def _loop_body(self, body: list[ast.stmt], onward: str, done: str) -> None:
        self.loops.append((onward, done))
        self._lines(body)
        self.loops.pop()

    def _assign(self, target: ast.expr, value: Word) -> None:
        if isinstance(target, ast.Name):
            self._bind(target.id, value)
        else:
            at, plus, wide = self._place(target)
            self.out.store(at, plus, word(value, wide))

    def _place(self, node: ast.expr) -> tuple[Word, int, bool]:
        """An address as its varying and its constant part, and whether it holds a `Long`."""
        if isinstance(node, ast.Attribute):
            return word(0), self.runtime.register(node.attr), is_wide_register(node.attr)
        assert isinstance(node, ast.Subscript)
        assert isinstance(node.value, ast.Name)
        index, wide = node.slice, node.value.id == "wide"
        if not (isinstance(index, ast.BinOp) and isinstance(index.op, ast.Add)):
            return self._value(index), 0, wide
        left, right = self._value(index.left), self._value(index.right)
        if left.known is not None:
            return right, left.known, wide
        return (left + right, 0, wide) if right.known is None else (left, right.known, wide)

    def _value(self, node: ast.expr) -> Word:
        out = self.out
        match node:
            case ast.Constant(int(number)):
                return word(int(number))
            case ast.Name(name):
                return self.locals.get(name) or word(self.source.names[name])
            case ast.Attribute(ast.Name(name), attribute) if name != "r":
                holder = self.runtime.constants if name == "k" else self.source.names[name]
                return word(int(getattr(holder, attribute)))
            case ast.Attribute() | ast.Subscript():
                at, plus, wide = self._place(node)
                return out.load(at, plus, wide=wide)
            case ast.BinOp(left, op, right):
                return self._arithmetic(op, self._value(left), self._value(right))
            case ast.UnaryOp(op, operand):
                return _UNARY[type(op)](self._value(operand))
            case ast.Compare(left, [comparison], [right]):
                return _COMPARISONS[type(comparison)](self._value(left), self._value(right))
            case ast.BoolOp():
                result = out.variable(0)
                with out.block() as no:
                    self._jump(no, node, False)
                    out.set(result, 1)
                return result.within(ranged_values.TRUTH)
            case ast.IfExp(test, yes, no):
                sides = (lambda: self._value(yes), lambda: self._value(no))
                return out.either(truth(self._value(test)), *sides, eager=False)
            case ast.Call(ast.Name(name), operands):
                return self._call(name, [self._value(operand) for operand in operands])
        raise NotImplementedError(ast.unparse(node))

    def _arithmetic(self, op: ast.operator, left: Word, right: Word) -> Word:
        if isinstance(op, ast.FloorDiv):
            wide = left.wide or right.wide
            a, b = word(left, wide), word(right, wide)
            return self.out.variable(Word(f"({a.type}.div_u {a.code} {b.code})", wide=wide))
        return ranged_values.binary(_INSTRUCTIONS[type(op)], left, right)

    def _call(self, name: str, arguments: list[Word]) -> Word:
        if name in ("min", "max"):
            choose = ranged_values.smaller if name == "min" else ranged_values.larger
            return reduce(choose, map(self.out.pin, arguments))
        if name == "copy_block":
            self.out.emit(f"(memory.copy {' '.join((each << 2).code for each in arguments)})")
            return word(0)
        if name in _INTRINSICS:
            return _INTRINSICS[name](*arguments)
        return self.runtime.call(self.out, self.source.names[name], *arguments)


def _bit_count(instruction: str, value: Word) -> Word:
    code = f"({value.type}.{instruction} {value.code})"
    return ranged_values.narrowed(Word(code, ranged_values.Bounds(0, 64), value.wide))


def _unsigned(value: Word) -> Word:
    if value.bounds.least >= 0:
        return ranged_values.widened(value)
    return Word(f"(i64.extend_i32_u {value.code})", ranged_values.Bounds(0, 2**32 - 1), True)


_INTRINSICS: dict[str, Callable[..., Word]] = {
    "select": lambda test, yes, no: ranged_values.select(
        truth(test) if test.wide else test, yes, no
    ),
    "long": ranged_values.widened,
    "unsigned": _unsigned,
    "low_half": ranged_values.narrowed,
    "rotated": lambda value, left: ranged_values.binary("rotl", value, left),
    "count_bits": lambda value: _bit_count("popcnt", value),
    "lowest_bit": lambda value: _bit_count("ctz", value),
}
_INSTRUCTIONS = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.BitAnd: "and",
    ast.BitOr: "or",
    ast.BitXor: "xor",
    ast.LShift: "shl",
    ast.RShift: "shr_u",
}
_UNARY: dict[type, Callable[[Word], Word]] = {
    ast.Not: negation,
    ast.USub: lambda value: word(0) - value,
    ast.Invert: lambda value: ranged_values.binary("xor", value, -1),
}
_COMPARISONS: dict[type, Callable[[Word, Word], Word]] = {
    ast.Eq: equal,
    ast.NotEq: lambda a, b: negation(equal(a, b)),
    ast.Lt: less,
    ast.Gt: lambda a, b: less(b, a),
    ast.LtE: lambda a, b: negation(less(b, a)),
    ast.GtE: lambda a, b: negation(less(a, b)),
}
