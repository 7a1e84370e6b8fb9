"""Compiling a module with wasmtime, and one running copy of it."""

import hashlib
import sys
from array import array
from collections.abc import Callable
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

import wasmtime

from rulewright.codegen.wasm.module import write_module
from rulewright.codegen.wasm.senses import Sights
from rulewright.codegen.wasm.translation import REGISTERS, is_wide_register
from rulewright.interpreter.machine import Executable


class Trapped(Exception):
    """The rules met a fault. Only the interpreter can say which."""


class _QuietAtExit:
    """While Python shuts down, wasmtime's destructors may find their library gone, and complain."""

    close: Callable[[], None]

    def __del__(self, exiting: Callable[[], bool] = sys.is_finalizing) -> None:
        if not exiting():
            self.close()


class _Engine(_QuietAtExit, wasmtime.Engine):
    pass


class _Module(_QuietAtExit, wasmtime.Module):
    pass


class _Store(_QuietAtExit, wasmtime.Store):
    pass


class _Signature(_QuietAtExit, wasmtime.FuncType):
    pass


def _new_engine() -> wasmtime.Engine:
    config = wasmtime.Config()
    config.parallel_compilation = False  # its threads would not survive a fork
    # By default each instance reserves 4 GB of addresses, which `ulimit -v` may not allow.
    if _is_short_of_addresses():
        config.memory_reservation = config.memory_reservation_for_growth = 0
    return _Engine(config)


def _is_short_of_addresses() -> bool:
    if sys.platform == "win32":
        return False
    import resource

    return resource.getrlimit(resource.RLIMIT_AS)[0] != resource.RLIM_INFINITY


_ENGINE = _new_engine()  # a module runs only under the engine that compiled it, in any thread


class Compiled:
    def __init__(self, executable: Executable, counting: bool, sights: Sights | None) -> None:
        written = write_module(executable.table, counting=counting, sights=sights)
        text, self.memory, self.exports = written
        self.module = _Module(_ENGINE, text)
        tables = b"".join(self.memory.tables.values())
        self.fingerprint = hashlib.sha256(text.encode() + tables).hexdigest()[:32]


_compiled: WeakKeyDictionary[Executable, dict[tuple[bool, bool], Compiled]] = WeakKeyDictionary()


def compiled(executable: Executable, counting: bool, sights: Sights | None = None) -> Compiled:
    versions, version = _compiled.setdefault(executable, {}), (counting, sights is None)
    if version not in versions:
        versions[version] = Compiled(executable, counting, sights)
    return versions[version]


class Instance:
    """`words` is its whole memory, which never grows or moves."""

    def __init__(self, program: Compiled) -> None:
        store = _Store(_ENGINE)
        exports: Any = wasmtime.Instance(store, program.module, []).exports(store)
        self._calls = {each: _caller(exports[each.__name__], store) for each in program.exports}
        self._registers = program.memory.registers
        memory = memoryview(exports["memory"].get_buffer_ptr(store)).cast("B")
        self.words = memory.cast("i")
        self.longs = memory.cast("Q")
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
        try:
            self._calls[export]()
        except wasmtime.Trap as trap:
            if trap.trap_code is not wasmtime.TrapCode.UNREACHABLE:
                raise
            raise Trapped from None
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


def _caller(function: Any, store: wasmtime.Store) -> Callable[[], None]:
    """Gives the function its type once, where wasmtime would look it up at every call.

    Apart from the cost, the type has a destructor, and Python ignores a Ctrl-C that lands in one.
    So do the types of parameters and results, which is why exports have none.
    """
    signature = _Signature([], [])
    function.type = lambda _store: signature
    return partial(function, store)
