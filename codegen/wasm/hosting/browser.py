"""Running a module on a browser's own WebAssembly. It stands in for `native.py` under Pyodide."""

from typing import Any

from rulewright_browser import engine


def compile_text(text: str) -> Any:
    return engine.compile(text)


class Sandbox:
    def __init__(self, module: Any, _names: list[str]) -> None:
        running = engine.instantiate(module)
        self.run, self.words, self.longs = running.run, _Words(running), _Longs(running)


class _Words:
    """The module's memory lies outside Python's, so a slice is a copy."""

    def __init__(self, running: Any) -> None:
        self._get, self._set, self._span = running.get, running.set, running.span

    def __getitem__(self, at: int | slice) -> Any:
        if isinstance(at, slice):
            return memoryview(self._span(at.start, at.stop).to_bytes()).cast("i")
        return self._get(at)

    def __setitem__(self, at: int | slice, value: int | memoryview) -> None:
        if isinstance(at, slice):
            self._span(at.start, at.stop).assign(value)
        else:
            self._set(at, value)


class _Longs:
    def __init__(self, running: Any) -> None:
        self._set = running.set

    def __setitem__(self, at: int, value: int) -> None:
        self._set(2 * at, value % 2**32)
        self._set(2 * at + 1, value >> 32)
