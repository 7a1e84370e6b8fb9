"""The arithmetic of the network, four floats at a time. `runtime/learning/vectors.py` declares it.

Parameters are addresses in words, or numbers in fixed point.
"""

import inspect
from collections.abc import Callable

from rulewright.codegen.wasm.runtime.learning import vectors
from rulewright.codegen.wasm.runtime.learning.vectors import ONE, ROW, WIDTH

_LANES = range(0, 4 * WIDTH, 16)  # in bytes
_ZERO = "(v128.const f32x4 0 0 0 0)"


def _bytes(name: str) -> str:
    return f"(i32.shl (local.get ${name}) (i32.const 2))"


def _load(name: str, lane: int) -> str:
    return f"(v128.load offset={lane} {_bytes(name)})"


def _each(name: str, value: Callable[[int], str]) -> str:
    return "\n".join(f"(v128.store offset={n} {_bytes(name)} {value(n)})" for n in _LANES)


def _real(code: str, unit: int = ONE) -> str:
    return f"(f32.mul (f32.convert_i32_s {code}) (f32.const {1 / unit!r}))"


def _scaled(base: str, other: str) -> str:
    return f"(f32x4.add {base} (f32x4.mul {other} (local.get $factor)))"


def _factor(real: str) -> str:
    return f"(local.set $factor (f32x4.splat {real}))"


def _total(term: Callable[[int], str]) -> str:
    """A float: the sum of every lane of every term."""
    total = term(0)
    for lane in _LANES[1:]:
        total = f"(f32x4.add {total} {term(lane)})"
    a, b, c, d = (f"(f32x4.extract_lane {n} (local.get $factor))" for n in range(4))
    return f"(local.set $factor {total}) (f32.add (f32.add {a} {b}) (f32.add {c} {d}))"


def _positive(lane: int) -> str:
    return f"(f32x4.pmax {_load('hidden', lane)} {_ZERO})"


def _sum_rows(weights: int, network: int) -> str:
    number = "(i32.and (local.get $feature) (i32.const 65535))"
    sums = (f"(local.set $s{n} {_scaled(f'(local.get $s{n})', _load('row', n))})" for n in _LANES)
    return f"""
        (local $row i32) (local $feature i32) (local $left i32) (local $rows i32)
        {" ".join(f"(local $s{n} v128)" for n in _LANES)}
        {" ".join(f"(local.set $s{n} {_load('start', n)})" for n in _LANES)}
        (local.set $rows (i32.add (i32.const {weights}) (i32.load (i32.const {4 * network}))))
        (local.set $left (i32.load {_bytes("features")}))
        (block $done (loop $again
          (br_if $done (i32.eqz (local.get $left)))
          (local.set $feature (i32.load (i32.add {_bytes("features")} {_bytes("left")})))
          (local.set $row (i32.add (local.get $rows) (i32.mul {number} (i32.const {ROW}))))
          {_factor(_real("(i32.shr_s (local.get $feature) (i32.const 16))", 256))}
          {" ".join(sums)}
          (local.set $left (i32.sub (local.get $left) (i32.const 1)))
          (br $again)))
        {_each("to", lambda n: f"(local.get $s{n})")}"""


def _read_out() -> str:
    total = _total(lambda n: f"(f32x4.mul {_positive(n)} {_load('head', n)})")
    limited = "(f32.const -1000) (f32.max) (f32.const 1000) (f32.min)"
    return f"{total} {limited} (f32.const {ONE}) (f32.mul) (i32.trunc_sat_f32_s)"


def _add_gradients() -> str:
    def active(n: int) -> str:
        return f"(v128.and {_load('head', n)} (f32x4.gt {_load('hidden', n)} {_ZERO}))"

    return f"""
        {_factor(_real("(local.get $scale)"))}
        {_each("of_hidden", lambda n: _scaled(_load("of_hidden", n), active(n)))}
        {_each("of_head", lambda n: _scaled(_load("of_head", n), _positive(n)))}"""


def _measure() -> str:
    total = _total(lambda n: f"(f32x4.mul {_load('gradient', n)} {_load('gradient', n)})")
    return f"{_bytes('gradient')} {total} (f32.store offset={4 * WIDTH})"


def _climb() -> str:
    so_far, more = (f"(f32.load offset={4 * WIDTH} {_bytes(at)})" for at in ("row", "gradient"))
    squared = "(f32.mul (local.get $part) (local.get $part))"
    step = f"(f32.mul (local.get $part) {_real('(local.get $rate)')})"
    return f"""
        (local $part f32)
        (local.set $part {_real("(local.get $strength)", 256)})
        (f32.store offset={4 * WIDTH} {_bytes("row")} (f32.add {so_far} (f32.mul {squared} {more})))
        {_factor(f"(f32.div {step} (f32.sqrt {so_far}))")}
        {_each("row", lambda n: _scaled(_load("row", n), _load("gradient", n)))}"""


def kernels(weights: int, network: int) -> list[str]:
    """The functions, given the addresses of the first network and of the register `network`."""
    root = "(f32.sqrt (f32.convert_i32_u (local.get $value)))"
    bodies: dict[Callable[..., object], str] = {
        vectors.sum_rows: _sum_rows(weights, network),
        vectors.read_out: _read_out(),
        vectors.add_gradients: _add_gradients(),
        vectors.add_row: _each("to", lambda n: f"(f32x4.add {_load('to', n)} {_load('other', n)})"),
        vectors.measure: _measure(),
        vectors.climb: _climb(),
        vectors.set_real: f"(f32.store {_bytes('to')} {_real('(local.get $value)')})",
        vectors.square_root: f"(i32.trunc_sat_f32_u {root})",
    }
    return [f"(func {_head(each)} (local $factor v128)\n{body})" for each, body in bodies.items()]


def _head(declared: Callable[..., object]) -> str:
    signature = inspect.signature(declared)
    parameters = " ".join(f"(param ${name} i32)" for name in signature.parameters)
    result = " (result i32)" * (signature.return_annotation is int)
    return f"${declared.__name__} {parameters}{result}"
