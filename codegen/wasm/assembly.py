"""Writing one WebAssembly function. Addresses count words, as in the state image."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, TypeVar

from rulewright.codegen.wasm.ranged_values import (
    ANY,
    ANY_WIDE,
    Bounds,
    Operand,
    Word,
    select,
    truth,
    word,
)

Lines = list[Any]
"""Instructions, and lists of them."""

_Way = TypeVar("_Way")
_WORTH_A_BRANCH = 12  # lines


@dataclass
class Fragment:
    """Code that has been written but not yet placed.

    It is `straight` if it can run when it is not wanted: it has no jump, fault or effect.
    """

    lines: Lines = field(default_factory=list)
    size: int = 0
    straight: bool = True
    faults: int = 0
    loops: int = 0

    @property
    def cheap(self) -> bool:
        """Whether running it regardless costs less than a branch that is hard to predict."""
        return self.straight and self.size <= _WORTH_A_BRANCH


class Function:
    def __init__(self, name: str, parameters: list[bool], result: bool | None) -> None:
        """Each parameter, and the result if there is one, is given by whether it is wide."""
        self.name = name
        self.code = Fragment()
        self.parameters = [_local(f"$p{n}", wide) for n, wide in enumerate(parameters)]
        self._result = result
        self._locals: dict[str, str] = {}
        self._in_use = 0
        self._labels = 0

    def text(self) -> str:
        head = [f"(func ${self.name}", *(f"(param {_name(p)} {p.type})" for p in self.parameters)]
        head += [f"(result {'i64' if self._result else 'i32'})"] * (self._result is not None)
        head += [f"(local {name} {type_})" for name, type_ in self._locals.items()]
        body = "\n".join(_flattened(self.code.lines))
        return f"{' '.join(head)}\nblock $fault\n{body}\nend unreachable)"

    def emit(self, line: str, *, straight: bool = False) -> None:
        self.code.lines.append(line)
        self.code.size += 1
        self.code.straight &= straight

    def place(self, fragment: Fragment) -> None:
        code = self.code
        code.lines.append(fragment.lines)
        code.size += fragment.size
        code.straight &= fragment.straight
        code.faults += fragment.faults
        code.loops += fragment.loops

    @contextmanager
    def aside(self, fragment: Fragment | None = None) -> Iterator[Fragment]:
        """Write into a fragment, to `place` it later. One that is given may be placed already."""
        outer, self.code = self.code, fragment or Fragment()
        try:
            yield self.code
        finally:
            self.code = outer

    def gap(self) -> Fragment:
        """A place to fill in with `aside` once more is known."""
        fragment = Fragment()
        self.place(fragment)
        return fragment

    def local(self, wide: bool = False) -> Word:
        self._in_use += 1
        local = _local(f"${'w' if wide else 'v'}{self._in_use}", wide)
        self._locals[_name(local)] = local.type
        return local

    @contextmanager
    def scope(self) -> Iterator[None]:
        """The locals made inside are free for other use afterwards."""
        before = self._in_use
        yield
        self._in_use = before

    def set(self, local: Word, value: Operand) -> None:
        self.emit(f"(local.set {_name(local)} {word(value, local.wide).code})", straight=True)

    def variable(self, value: Operand) -> Word:
        """A local that starts with this value, and may be `set` again."""
        value = word(value)
        self.set(local := self.local(value.wide), value)
        return local

    def snapshot(self, value: Word) -> Word:
        """The value as it is now, whatever is `set` later."""
        return value if value.known is not None else self.variable(value).within(value.bounds)

    def pin(self, value: Word) -> Word:
        """The value in a form that is free to repeat."""
        return value if value.code.startswith("(local.get") else self.snapshot(value)

    def load(self, at: Operand, plus: int = 0, bounds: Bounds = ANY, wide: bool = False) -> Word:
        """`at` must not be negative, unless `plus` is too."""
        code = f"({'i64' if wide else 'i32'}.load {_address(at, plus)})"
        loaded = Word(code, ANY_WIDE, True) if wide else Word(code).within(bounds)
        return self.snapshot(loaded)

    def store(self, at: Operand, plus: int, value: Operand) -> None:
        value = word(value)
        self.emit(f"({value.type}.store {_address(at, plus)} {value.code})")

    def label(self) -> str:
        self._labels += 1
        return f"$l{self._labels}"

    @contextmanager
    def block(self) -> Iterator[str]:
        """A jump to its label goes to its end."""
        self.emit(f"block {(label := self.label())}")
        yield label
        self.emit("end")

    @contextmanager
    def loop(self) -> Iterator[str]:
        """A jump to its label goes to its start."""
        self.emit(f"loop {(label := self.label())}")
        self.code.loops += 1
        yield label
        self.emit("end")

    @contextmanager
    def when(self, condition: Word) -> Iterator[None]:
        with self.aside() as body:
            yield
        if condition.known is None:
            self.emit(f"{condition.code} if")
            self.place(body)
            self.emit("end")
        elif condition.known:
            self.place(body)

    def jump(self, label: str, condition: Operand = 1) -> None:
        condition = word(condition)
        if condition.known is None:
            self.emit(f"(br_if {label} {condition.code})")
        elif condition.known:
            self.emit(f"br {label}")

    def cases(self, key: Word, ways: Mapping[int, _Way], default: _Way | None) -> Iterator[_Way]:
        """Gives each way when its code, which must not fall through, is to be written.

        A key with no way takes the `default`, or with none is a fault.
        """
        labels = {way: self.label() for way in (*ways.values(), default) if way is not None}
        for label in labels.values():
            self.emit(f"block {label}")
        otherwise, keys = "$fault" if default is None else labels[default], max(ways, default=0) + 1
        table = " ".join(labels[ways[n]] if n in ways else otherwise for n in range(keys))
        self.emit(f"(br_table {table} {otherwise} {key.code})")
        for way in reversed(labels):
            self.emit("end")
            yield way

    def fault(self, condition: Operand = 1) -> None:
        """Trap. The interpreter will find the words for it."""
        self.code.faults += word(condition).known != 0
        self.jump("$fault", condition)

    def give(self, value: Operand | None = None) -> None:
        self.emit("return" if value is None else f"(return {word(value, bool(self._result)).code})")

    def call(self, name: str, arguments: list[Word], result: bool | None = False) -> Word:
        call = f"(call ${name} {' '.join(argument.code for argument in arguments)})"
        if result is None:
            self.emit(call)
            return word(0)
        self.code.straight = False
        return self.variable(Word(call, ANY, result))

    def either(
        self, condition: Word, yes: Callable[[], Word], no: Callable[[], Word], eager: bool = True
    ) -> Word:
        """The value of one side. If `eager`, both may be worked out to save a branch."""
        if condition.known is not None:
            return yes() if condition.known else no()
        with self.aside() as first:
            a = yes()
        with self.aside() as second:
            b = no()
        if eager and first.cheap and second.cheap:
            self.place(first)
            self.place(second)
            if b.known == 0 and truth(a) is a:
                return truth(condition) & a
            # No `or` for the mirror case: a side's bounds hold only when that side is taken.
            return select(condition, a, b)
        result = self.local(a.wide or b.wide)
        for opening, side, value in ((f"{condition.code} if", first, a), ("else", second, b)):
            self.emit(opening)
            self.place(side)
            self.set(result, value)
        self.emit("end")
        return result.within(a.bounds | b.bounds) if a.wide == b.wide else result


@lru_cache(4_096)
def _local(name: str, wide: bool) -> Word:
    return Word(f"(local.get {name})", ANY_WIDE if wide else ANY, wide)


def _name(local: Word) -> str:
    return local.code.removeprefix("(local.get ").removesuffix(")")


def _address(at: Operand, plus: int) -> str:
    at = word(at)
    if at.known is not None:
        return f"(i32.const {(at.known + plus) * 4 % 2**32})"
    if plus < 0:
        at, plus = at + plus, 0
    return f"offset={plus * 4} (i32.shl {at.code} (i32.const 2))"


def _flattened(lines: Lines) -> Iterator[str]:
    waiting = [iter(lines)]
    while waiting:
        for line in waiting[-1]:
            if isinstance(line, list):
                waiting.append(iter(line))
                break
            yield line
        else:
            waiting.pop()
