"""The interpreter as an `Engine`."""

from array import array
from collections import Counter
from collections.abc import Sequence

from rulewright.dsl.graph import nodes
from rulewright.dsl.graph.model import DECISIONS, STATUS, Status
from rulewright.dsl.graph.types import NOTHING
from rulewright.interpreter.engines.interface import Engine, Pending
from rulewright.interpreter.engines.outcomes import STANDINGS, Outcome
from rulewright.interpreter.listener import Listener
from rulewright.interpreter.machine import Executable, Machine
from rulewright.interpreter.options import Offer


class ReferenceEngine(Engine):
    def __init__(self, executable: Executable, *, counting: bool = False) -> None:
        super().__init__(executable, counting=counting)
        self._place(executable.opening(0))
        self._offers: list[Offer] = []

    def start(self, seed: int, example: str | None = None) -> None:
        entry = self.graph.entry if example is None else self.graph.examples[example]
        self._place(self.executable.opening(seed, entry))
        self._machine.run(entry)
        self._look()

    def load(self, image: Sequence[int]) -> None:
        self._place(list(image))
        self._look()

    def image(self) -> "array[int]":
        return self._machine.image()

    def answer(self, index: int, seat: int | None = None) -> None:
        self._machine.answer(self._offers[self.pending.index(self._decision(seat, [index]))], index)
        self._look()

    def pass_stage(self) -> None:
        self._machine.run(self._machine.node.next)
        self._look()

    def outcome(self) -> Outcome:
        machine, graph, counts = self._machine, self.graph, self._counts
        finished = machine.memory[STATUS] == Status.FINISHED

        def measured(function: str) -> int | None:
            value = machine.value(graph.functions[function].body) if finished else NOTHING
            return None if value == NOTHING else int(value)

        return Outcome(
            status=STANDINGS[machine.memory[STATUS]],
            decisions=machine.memory[DECISIONS],
            scores=tuple(machine.by_seat("$score")),
            parts={part.name: tuple(machine.by_seat(part.function)) for part in graph.score_parts},
            winners=tuple(machine.winners()) if finished else (),
            measures={measure.name: measured(measure.function) for measure in graph.measures},
            reached=dict(counts.reached),
            turns=tuple(counts.turns),
        )

    def _look(self) -> None:
        staged = isinstance(self._machine.node, nodes.Stage)
        self._offers = [] if staged else self._machine.offers()
        self.pending = tuple(
            Pending(o.seat, o.compiled.question, len(o.names)) for o in self._offers
        )

    def _place(self, words: list[int]) -> None:
        self._counts = _Counts(self.executable)
        listener = self._counts if self.counting else None
        self._machine = Machine(self.executable, words, None, listener)


class _Counts(Listener[Machine]):
    """A turn is a call of the rule `turn`, or in a game with none, a run of one seat's answers."""

    def __init__(self, executable: Executable) -> None:
        graph = executable.graph
        self.reached = Counter[tuple[str, str]]()
        self.turns = [0] * graph.players
        self._last_seat, self._ending = 0, ("", "")
        taker = graph.turn_taker
        self._turn_taker = graph.layout.slots[taker].origin if taker else None

    def entered(self, machine: Machine, node: nodes.Mark) -> None:
        if node.role == "ending":
            self.reached.pop(self._ending, None)
            self._ending = (node.role, node.path)
        self.reached[node.role, node.path] += 1
        if self._turn_taker and (node.role, node.path) == ("rule", "turn"):
            seat = machine.memory[self._turn_taker]
            if seat != NOTHING:
                self.turns[seat - 1] += 1

    def answering(self, machine: Machine, offer: Offer, index: int) -> None:
        if not self._turn_taker and offer.seat != self._last_seat:
            self.turns[offer.seat - 1] += 1
        self._last_seat = offer.seat
