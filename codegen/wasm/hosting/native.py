"""Running a module under wasmtime."""

import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import wasmtime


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


def compile_text(text: str) -> wasmtime.Module:
    return _Module(_ENGINE, text)


class Sandbox:
    """One running copy. `words` and `longs` are its whole memory, which never grows or moves."""

    def __init__(self, module: wasmtime.Module, names: list[str]) -> None:
        store = _Store(_ENGINE)
        exports: Any = wasmtime.Instance(store, module, []).exports(store)
        self._calls = {name: _caller(exports[name], store) for name in names}
        memory = memoryview(exports["memory"].get_buffer_ptr(store)).cast("B")
        self.words = memory.cast("i")
        self.longs = memory.cast("Q")

    def run(self, name: str) -> bool:
        """Whether the export came to its end, and not to an `unreachable`."""
        try:
            self._calls[name]()
        except wasmtime.Trap as trap:
            if trap.trap_code is not wasmtime.TrapCode.UNREACHABLE:
                raise
            return False
        return True


def _caller(function: Any, store: wasmtime.Store) -> Callable[[], None]:
    """Gives the function its type once, where wasmtime would look it up at every call.

    Apart from the cost, the type has a destructor, and Python ignores a Ctrl-C that lands in one.
    So do the types of parameters and results, which is why exports have none.
    """
    signature = _Signature([], [])
    function.type = lambda _store: signature
    return partial(function, store)
