"""The fast engine that thinks. It is imported late, so that all else works without wasmtime."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, TypeVar

from rulewright.dsl.checking.sight import names_in_sight
from rulewright.dsl.diagnostics import RulesError
from rulewright.interpreter.game import Rules, compiled_game
from rulewright.interpreter.machine import Executable
from rulewright.interpreter.worlds.retracing import Image, Replay, Replayed, Retracer
from rulewright.interpreter.worlds.sight import Fact

if TYPE_CHECKING:
    from rulewright.codegen.wasm.hosting.studying import StudyEngine
    from rulewright.codegen.wasm.hosting.thinking import ThinkingEngine

_Kept = TypeVar("_Kept")
_GAMES_KEPT = 6


def thinking_engine(rules: Rules, executable: Executable) -> "StudyEngine":
    from rulewright.codegen.wasm.hosting.studying import StudyEngine

    return StudyEngine(executable, names_in_sight(compiled_game(rules).program, executable.graph))


def kept_by_thread(make: Callable[[Rules, int], _Kept]) -> Callable[[Rules, int], _Kept]:
    """Each thread keeps its own last few, by rules and number of players."""
    own = threading.local()

    def kept(rules: Rules, players: int) -> _Kept:
        if not hasattr(own, "make"):
            own.make = lru_cache(_GAMES_KEPT)(make)
        found: _Kept = own.make(rules, players)
        return found

    return kept


@kept_by_thread
def blank_engine(rules: Rules, players: int) -> "ThinkingEngine":
    return thinking_engine(rules, compiled_game(rules).built(Executable, players))


@dataclass(frozen=True)
class FastRetracer:
    """For any thread."""

    rules: Rules
    players: int

    def retrace(self, replay: Replay) -> Replayed:
        return blank_engine(self.rules, self.players).retrace(replay)

    def facts(self, image: Image, seat: int) -> list[Fact]:
        return blank_engine(self.rules, self.players).facts(image, seat)


def fast_retracer(rules: Rules, players: int) -> Retracer | None:
    """`None` without wasmtime, or for rules that are too much for the fast engine."""
    try:
        blank_engine(rules, players)
    except (ImportError, RulesError):
        return None
    return FastRetracer(rules, players)
