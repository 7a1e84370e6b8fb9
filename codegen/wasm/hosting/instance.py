"""Compiling a module, and one running copy of it."""

import hashlib
import sys
from array import array
from collections.abc import Callable
from weakref import WeakKeyDictionary

from rulewright.codegen.wasm.module import write_module
from rulewright.codegen.wasm.senses import Sights
from rulewright.codegen.wasm.translation import REGISTERS, is_wide_register
from rulewright.interpreter.machine import Executable

if sys.platform == "emscripten":
    from rulewright.codegen.wasm.hosting.browser import Sandbox, compile_text
else:
    from rulewright.codegen.wasm.hosting.native import Sandbox, compile_text


class Trapped(Exception):
    """The rules met a fault. Only the interpreter can say which."""


class Compiled:
    def __init__(self, executable: Executable, counting: bool, sights: Sights | None) -> None:
        written = write_module(executable.table, counting=counting, sights=sights)
        text, self.memory, self.exports = written
        self.module = compile_text(text)
        tables = b"".join(self.memory.tables.values())
        self.fingerprint = hashlib.sha256(text.encode() + tables).hexdigest()[:32]


_compiled: WeakKeyDictionary[Executable, dict[tuple[bool, bool], Compiled]] = WeakKeyDictionary()


def compiled(executable: Executable, counting: bool, sights: Sights | None = None) -> Compiled:
    versions, version = _compiled.setdefault(executable, {}), (counting, sights is None)
    if version not in versions:
        versions[version] = Compiled(executable, counting, sights)
    return versions[version]


class Instance:
    """`words` is its whole memory. A slice of that may be a copy, so it is only for reading."""

    def __init__(self, program: Compiled) -> None:
        sandbox = Sandbox(program.module, [each.__name__ for each in program.exports])
        self._run, self.words, self.longs = sandbox.run, sandbox.words, sandbox.longs
        self._registers = program.memory.registers
        for address, table in program.memory.tables.items():
            self.write(address, table)

    def read(self, address: int, count: int, code: str = "i") -> "array[int]":
        """`count` words, as an array of that type."""
        values = array(code)
        values.frombytes(self.words[address : address + count].cast("B"))
        return values

    def write(self, address: int, values: "array[int] | memoryview") -> None:
        if values:
            words = memoryview(values).cast("B").cast("i")
            self.words[address : address + len(words)] = words

    def register(self, name: str) -> int:
        return self.words[self._registers + REGISTERS[name]]

    def set(self, **registers: int) -> None:
        for name, value in registers.items():
            address = self._registers + REGISTERS[name]
            if is_wide_register(name):
                self.longs[address // 2] = value % 2**64
            else:
                self.words[address] = value

    def call(self, export: Callable[[], int]) -> bool:
        if not self._run(export.__name__):
            raise Trapped
        return bool(self.register("finished"))

    def finish(self, export: Callable[[], int], after_fault: Callable[[], int] | None) -> None:
        """Call until it is done. Between calls, Python can raise `KeyboardInterrupt`."""
        while True:
            try:
                if self.call(export):
                    return
            except Trapped:
                if after_fault:
                    self.call(after_fault)
