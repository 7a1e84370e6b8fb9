"""What an answer would do, as far as its own seat could work that out."""

from contextlib import suppress

from rulewright.dsl.diagnostics import RulesError
from rulewright.dsl.graph import nodes
from rulewright.dsl.graph.model import SHOWN
from rulewright.interpreter.machine import Machine
from rulewright.interpreter.options import Offer
from rulewright.interpreter.tracing import Tracer


class _Unforeseeable(Exception):
    """The rules have come to a secret or to chance."""


class Foresight(Tracer):
    """It gives one answer for `seat`, and `foreseen` is then the last position that it is sure of.

    That is the one before the first step that draws on chance, reads what the seat has not seen,
    or shows it a piece. `following` is the seat's next decision, if nothing like that came first.
    """

    def __init__(self, before: Tracer, offer: Offer, index: int) -> None:
        super().__init__(before.executable, before.words(), before.secrets)
        self._seat_bit, self._words = 1 << offer.seat, before.words()
        self.following: Offer | None = None
        with suppress(_Unforeseeable, RulesError):
            self.answer(offer, index)
            self.following = next(filter(self._is_foreseen, self.offers()), None)

    @property
    def foreseen(self) -> Machine:
        return Machine(self.executable, self._words)

    def _note(self, position: int, node: nodes.Node, audience: int) -> None:
        footprint = self.executable.control.footprints[position]
        marks = zip(self._words[self.table.all_seen], self.memory[self.table.all_seen], strict=True)
        is_shown = footprint.marks and any(new & ~old & self._seat_bit for old, new in marks)
        is_told = isinstance(node, nodes.Clue)
        is_told |= any(write.name.startswith(SHOWN) for write in footprint.writes)
        if self.outcomes or is_shown or is_told or not audience & self._seat_bit:
            raise _Unforeseeable
        super()._note(position, node, audience)
        variables = self.table.graph.variables
        if footprint.zone or any(variables[w.name].role == "state" for w in footprint.writes):
            self._words = self.words()

    def _is_foreseen(self, offer: Offer) -> bool:
        question = offer.compiled.question
        is_own = 1 << offer.seat == self._seat_bit and not offer.compiled.sealed
        return is_own and all(
            self._audience(part) & self._seat_bit for part in (question.chooser, question.options)
        )
