"""What the parts of the generator share while they write one module."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import Any

from rulewright.codegen.wasm.assembly import Function
from rulewright.codegen.wasm.facts import Facts
from rulewright.codegen.wasm.memory import Memory
from rulewright.codegen.wasm.ranged_values import EMPTY, Bounds, Word, word
from rulewright.codegen.wasm.translation import Runtime
from rulewright.interpreter.engines.outcomes import RecordLayout
from rulewright.interpreter.tabletop import Tabletop

Sink = Callable[[Word, Word], None]
"""Writes the code for one item of a list, given the item and whether it is really there.

The item is a value of the right type either way, so cheap work need not branch.
"""
Source = Callable[[Sink], int]
"""Writes the code that feeds a list to a sink. Gives the most items that there can be."""


@dataclass(frozen=True)
class Items:
    """A list that lies in memory, from the address `at`. Nothing writes to it while in use."""

    at: Word
    count: Word
    bounds: Bounds
    known: Sequence[int] | None = None

    @property
    def most(self) -> int:
        return self.count.bounds.high


@dataclass(frozen=True)
class Define:
    """A define as a function. One that gives a list writes it at its last argument."""

    function: Function
    result: Bounds
    most: int


def bounds_of(values: Sequence[int]) -> Bounds:
    ends = {min(values), max(values), min(set(values) - {min(values)}, default=max(values))}
    return reduce(or_, (word(value).bounds for value in ends))


class Context:
    def __init__(self, table: Tabletop, counting: bool) -> None:
        self.table = table
        self.graph = table.graph
        self.facts = Facts(table)
        self.record = RecordLayout(table.graph, counting)
        self.memory = Memory(self.facts, self.record)
        self.runtime = Runtime(self.memory.constants, self.memory.registers)
        self.functions: list[Function] = []
        self.defines: dict[Any, Define] = {}
        self.trials = 0  # how many attempts at unrolling enclose the code being written

    def function(self, name: str, parameters: int, gives: bool = True) -> Function:
        self.functions.append(Function(name, [False] * parameters, False if gives else None))
        return self.functions[-1]

    def constant_list(self, values: Sequence[int]) -> Items:
        bounds = bounds_of(values) if values else EMPTY
        return Items(word(self.memory.constant(values)), word(len(values)), bounds, values)
