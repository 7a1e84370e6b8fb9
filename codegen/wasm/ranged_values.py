"""Integer expressions in WebAssembly's text format, each with the range that it can take.

A `Word` reads only locals, so it can be used later or not at all. One whose range is a single
number is a constant, which is all the constant folding there is. Arithmetic wraps.
"""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

from rulewright.dsl.graph.types import LARGEST, NOTHING

_WIDEST = 2**63 - 1


@dataclass(frozen=True, slots=True)
class Bounds:
    """The values from `low` to `high`, and also `nothing` if it is `optional`."""

    low: int = -LARGEST
    high: int = LARGEST
    optional: bool = False

    @property
    def least(self) -> int:
        return NOTHING if self.optional else self.low

    @property
    def is_empty(self) -> bool:
        return self.low > self.high

    @property
    def present(self) -> "Bounds":
        return Bounds(self.low, self.high)

    @property
    def maybe(self) -> "Bounds":
        return Bounds(self.low, self.high, True)

    def __or__(self, other: "Bounds") -> "Bounds":
        optional = self.optional or other.optional
        return Bounds(min(self.low, other.low), max(self.high, other.high), optional)


ANY = Bounds(optional=True)
ANY_WIDE = Bounds(-_WIDEST - 1, _WIDEST)
EMPTY = Bounds(LARGEST, NOTHING)
TRUTH = Bounds(0, 1)


@dataclass(frozen=True, slots=True)
class Word:
    """32 bits, or 64 if it is `wide`."""

    code: str
    bounds: Bounds = ANY
    wide: bool = False

    @property
    def known(self) -> int | None:
        bounds = self.bounds
        if bounds.low < bounds.high:
            return None
        return NOTHING if bounds.is_empty else None if bounds.optional else bounds.low

    @property
    def type(self) -> str:
        return "i64" if self.wide else "i32"

    def within(self, bounds: Bounds) -> "Word":
        """The same word, now known to lie in `bounds`."""
        narrowed = Word(self.code, bounds, self.wide)
        return narrowed if (known := narrowed.known) is None else _constant(known, self.wide)

    def __add__(self, other: "Operand") -> "Word":
        return binary("add", self, other)

    def __sub__(self, other: "Operand") -> "Word":
        return binary("sub", self, other)

    def __mul__(self, other: "Operand") -> "Word":
        return binary("mul", self, other)

    def __and__(self, other: "Operand") -> "Word":
        return binary("and", self, other)

    def __or__(self, other: "Operand") -> "Word":
        return binary("or", self, other)

    def __lshift__(self, other: "Operand") -> "Word":
        return binary("shl", self, other)

    def __rshift__(self, other: "Operand") -> "Word":
        return binary("shr_u", self, other)


Operand = Word | int


def word(value: Operand, wide: bool = False) -> Word:
    if isinstance(value, Word):
        return widened(value) if wide else value
    return _constant(int(value), wide)


@lru_cache(4_096)
def _constant(value: int, wide: bool) -> Word:
    if wide or not NOTHING <= value <= LARGEST:
        value = (value + 2**63) % 2**64 - 2**63
        return Word(f"(i64.const {value})", Bounds(value, value), True)
    return Word(f"(i32.const {value})", EMPTY.maybe if value == NOTHING else Bounds(value, value))


def widened(value: Word) -> Word:
    if value.wide:
        return value
    if value.known is not None:
        return word(value.known, True)
    signed = "s" if value.bounds.least < 0 else "u"
    return Word(f"(i64.extend_i32_{signed} {value.code})", _plain(value), True)


def narrowed(value: Word) -> Word:
    """The low 32 bits."""
    if not value.wide:
        return value
    if value.known is not None:
        return word((value.known - NOTHING) % 2**32 + NOTHING)
    return Word(f"(i32.wrap_i64 {value.code})", _fitted(value.bounds, False))


def binary(name: str, left: Operand, right: Operand) -> Word:
    """`name` is an instruction that cannot trap, such as `add` or `rotl`."""
    a, b = _alike(left, right)
    x, y = a.known, b.known
    if x is not None and y is not None and (fold := _FOLDS.get(name)):
        shifts_sign = name in ("shl", "shr_u") and (x < 0 or not 0 <= y < (64 if a.wide else 32))
        if not shifts_sign:
            result = word(fold(x, y), True)
            return result if a.wide else narrowed(result)
    if y == _IDENTITIES.get(name, 0) or (name == "and" and y == 1 and a.bounds == TRUTH):
        return a
    if x is not None and y is None and name in ("add", "mul", "and", "or", "xor"):
        return binary(name, b, a)
    bounds = _fitted(exact_bounds(name, a, b), a.wide)
    return Word(f"({a.type}.{name} {a.code} {b.code})", ANY, a.wide).within(bounds)


def exact_bounds(name: str, a: Word, b: Word) -> Bounds:
    """The range of the result if nothing wrapped."""
    p, q = _plain(a), _plain(b)
    if name in ("add", "sub", "mul") or (name == "shl" and 0 <= q.low <= q.high < 64):
        ends = [_FOLDS[name](x, y) for x in (p.low, p.high) for y in (q.low, q.high)]
        return Bounds(min(ends), max(ends))
    if name == "and" and (highs := [s.high for s in (p, q) if s.low >= 0]):
        return Bounds(0, min(highs))
    if name in ("or", "xor") and min(p.low, q.low) >= 0:
        low = max(p.low, q.low) if name == "or" else 0
        return Bounds(low, 2 ** max(p.high, q.high).bit_length() - 1)
    return Bounds(0, p.high) if name == "shr_u" and p.low >= 0 else ANY_WIDE


def equal(left: Operand, right: Operand) -> Word:
    a, b = _alike(left, right)
    if a.known is not None and b.known is not None:
        return word(a.known == b.known)
    p, q = a.bounds, b.bounds
    if (p.high < q.low or q.high < p.low) and not (p.optional and q.optional):
        return word(0)
    return Word(f"({a.type}.eq {a.code} {b.code})", TRUTH)


def less(left: Operand, right: Operand) -> Word:
    a, b = _alike(left, right)
    p, q = _plain(a), _plain(b)
    if p.high < q.low or p.low >= q.high:
        return word(p.high < q.low)
    return Word(f"({a.type}.lt_s {a.code} {b.code})", TRUTH)


def below(left: Operand, right: Operand) -> Word:
    """Whether `0 <= left < right`, where `right` is not negative."""
    a, b = _alike(left, right)
    if a.bounds.least >= 0:
        return less(a, b)
    if a.bounds.high < 0 or b.known == 0:
        return word(0)
    return Word(f"({a.type}.lt_u {a.code} {b.code})", TRUTH)


def negation(value: Word) -> Word:
    if value.known is not None:
        return word(not value.known)
    for plain, opposite in _OPPOSITES.items():
        if value.code.startswith(plain, 5):
            return Word(f"{value.code[:5]}{opposite}{value.code[5 + len(plain) :]}", TRUTH)
    return Word(f"({value.type}.eqz {value.code})", TRUTH)


def truth(value: Word) -> Word:
    """1 for anything but 0."""
    is_flag = not value.wide and value.bounds.least >= 0 and value.bounds.high <= 1
    return value if is_flag else negation(equal(value, 0))


def is_nothing(value: Word) -> Word:
    return equal(value, NOTHING)


def is_present(value: Word) -> Word:
    return negation(is_nothing(value))


def select(condition: Word, yes: Operand, no: Operand) -> Word:
    a, b = _alike(yes, no)
    if condition.known is not None:
        return a if condition.known else b
    return Word(f"(select {a.code} {b.code} {condition.code})", ANY, a.wide).within(
        a.bounds | b.bounds
    )


def smaller(left: Operand, right: Operand) -> Word:
    a, b = _alike(left, right)
    p, q = _plain(a), _plain(b)
    return select(less(a, b), a, b).within(_of(min(p.low, q.low), min(p.high, q.high), a.wide))


def larger(left: Operand, right: Operand) -> Word:
    a, b = _alike(left, right)
    p, q = _plain(a), _plain(b)
    return select(less(a, b), b, a).within(_of(max(p.low, q.low), max(p.high, q.high), a.wide))


def _alike(left: Operand, right: Operand) -> tuple[Word, Word]:
    a, b = word(left), word(right)
    return (a, b) if a.wide == b.wide else (widened(a), widened(b))


def _plain(value: Word) -> Bounds:
    """The range with `nothing` as the number that it is."""
    bounds = value.bounds
    if bounds.is_empty:
        return Bounds(NOTHING, NOTHING)
    return Bounds(NOTHING, bounds.high) if bounds.optional else bounds


def _of(low: int, high: int, wide: bool) -> Bounds:
    if wide or low > NOTHING:
        return Bounds(low, high)
    return Bounds(-LARGEST, high, True)


def _fitted(bounds: Bounds, wide: bool) -> Bounds:
    limit = _WIDEST if wide else LARGEST
    if -limit <= bounds.low and bounds.high <= limit:
        return bounds
    return ANY_WIDE if wide else ANY


_FOLDS: dict[str, Callable[[int, int], int]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "shl": operator.lshift,
    "shr_u": operator.rshift,
}
_IDENTITIES = {"mul": 1, "and": -1}
_OPPOSITES = {"eq ": "ne ", "ne ": "eq ", "lt_s ": "ge_s ", "ge_s ": "lt_s ", "lt_u ": "ge_u "}
