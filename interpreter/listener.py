"""How the machine tells an observer what it does. Logs, coverage and undo are all listeners."""

from typing import Any, Generic, NamedTuple, TypeVar

from rulewright.dsl.graph import nodes
from rulewright.dsl.source import Span
from rulewright.interpreter.options import Offer

_Machine = TypeVar("_Machine")


class Before(NamedTuple):
    """Where a piece was, and who had seen it, before something was done to it."""

    piece: int
    zone: int
    seen: int


class Listener(Generic[_Machine]):
    """Apart from `answering`, each call comes just after the event. None may change the state."""

    def entered(self, machine: _Machine, node: nodes.Mark) -> None:
        pass

    def answering(self, machine: _Machine, offer: Offer, index: int) -> None:
        pass

    def unsealed(self, machine: _Machine, node: nodes.AskAll) -> None:
        pass

    def assigned(self, machine: _Machine, node: nodes.Assign, holder: int, old: Any) -> None:
        pass

    def moved(self, machine: _Machine, node: nodes.Move, pieces: list[Before], zone: int) -> None:
        pass

    def revealed(
        self, machine: _Machine, node: nodes.Reveal, pieces: list[Before], audience: int
    ) -> None:
        pass

    def clued(
        self, machine: _Machine, node: nodes.Clue, piece: int, rows: list[int], audience: int
    ) -> None:
        pass

    def reordered(
        self, machine: _Machine, node: nodes.Shuffle | nodes.Reorder, zone: int, old: list[int]
    ) -> None:
        pass

    def said(self, machine: _Machine, node: nodes.Say, audience: int) -> None:
        pass

    def rolled(self, machine: _Machine, span: Span, sides: int, result: int) -> None:
        pass
