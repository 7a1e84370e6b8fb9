"""Rows of floats, which only `codegen/wasm/kernels.py` looks into, and fixed-point numbers."""
# mypy: disable-error-code="empty-body"

from rulewright.codegen.wasm.runtime.base import generated, inline, k, long, low_half, r

ONE = 2**16
WIDTH = 32
ROW = WIDTH + 4
"""After a row's weights comes the sum of its squared gradients, which is 0 until it is trained."""
ROW_BITS = 15
HEADS = 512  # the first rows, which read a sum: one for the value, and the rest for questions
WEIGHTS = (HEADS + 2**ROW_BITS) * ROW
NETWORK_SIZE, NETWORKS = WEIGHTS + ROW, 3


@inline
def row_at(number: int) -> int:
    return k.weights + r.network + number * ROW


@inline
def times(a: int, b: int) -> int:
    """Where at least one is a multiple of `ONE`."""
    return low_half(long(a) * b >> 16)


@generated
def sum_rows(to: int, start: int, features: int) -> None:
    """A feature is its row's number, and above that its strength in 256ths."""


@generated
def read_out(hidden: int, head: int) -> int:
    """The positive part of the one, times the other."""


@generated
def add_gradients(of_hidden: int, of_head: int, hidden: int, head: int, scale: int) -> None:
    """Those of `read_out`."""


@generated
def add_row(to: int, other: int) -> None: ...


@generated
def measure(gradient: int) -> None:
    """Put its squared length after it."""


@generated
def climb(row: int, gradient: int, strength: int, rate: int) -> None:
    """One step of AdaGrad, along a gradient that has been measured."""


@generated
def set_real(to: int, value: int) -> None: ...


@generated
def square_root(value: int) -> int: ...
