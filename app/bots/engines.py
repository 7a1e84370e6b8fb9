"""The engines by name."""

from rulewright.dsl.diagnostics import suggestion
from rulewright.interpreter.engines.interface import Engine
from rulewright.interpreter.engines.reference import ReferenceEngine
from rulewright.interpreter.machine import Executable

FAST = "fast"
ENGINES = (FAST, "interpreter")


def require_engine(name: str) -> None:
    if name not in ENGINES:
        raise ValueError(f"There is no engine `{name}`. {suggestion(name, ENGINES, 'Choose from')}")


def new_engine(name: str, executable: Executable, *, counting: bool = False) -> Engine:
    require_engine(name)
    if name != FAST:
        return ReferenceEngine(executable, counting=counting)
    # Imported late, so that all else starts without wasmtime and works where it is absent.
    from rulewright.codegen.wasm.hosting.engine import FastEngine

    return FastEngine(executable, counting=counting)
