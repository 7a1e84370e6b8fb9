"""What bots and simulations ask of an engine. The interpreter and the fast engine both give it."""

from abc import ABC, abstractmethod
from array import array
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from rulewright.dsl.diagnostics import RulesError
from rulewright.dsl.graph import nodes
from rulewright.interpreter.chance import RandomStream
from rulewright.interpreter.engines import readings
from rulewright.interpreter.engines.outcomes import Outcome, OutcomeColumns, RecordLayout
from rulewright.interpreter.machine import Executable

Poll = Callable[[], None]
"""It is called often, and stops play by raising."""


class Pending(NamedTuple):
    """An open decision, and how many options it has."""

    seat: int
    question: nodes.Question
    options: int


class Engine(ABC):
    """It holds one position, and is for one thread. All engines number options alike.

    A fault raises the interpreter's `RulesError`, and the position is then lost. With `counting`,
    outcomes say how often each part of the rules was reached.
    """

    def __init__(self, executable: Executable, *, counting: bool = False) -> None:
        self.executable = executable
        self.graph = executable.graph
        self.counting = counting
        self.record = RecordLayout(self.graph, counting)
        self.pending: tuple[Pending, ...] = ()

    @abstractmethod
    def start(self, seed: int, example: str | None = None) -> None:
        """Set up a game, or an example of the graph, and run until something pauses it."""

    @abstractmethod
    def load(self, image: Sequence[int]) -> None:
        """Take a state image of this graph, from either engine. The counters start again."""

    @abstractmethod
    def image(self) -> "array[int]": ...

    @abstractmethod
    def answer(self, index: int, seat: int | None = None) -> None:
        """Answer the first open decision, or that of `seat`."""

    @abstractmethod
    def pass_stage(self) -> None:
        """Go on past the line of an example at which the engine is paused."""

    @abstractmethod
    def outcome(self) -> Outcome: ...

    def random_game(self, seed: int, poll: Poll = lambda: None) -> Outcome:
        """The game that `random` bots play with that seed."""
        stream = RandomStream(seed)
        self.start(seed)
        while self.pending:
            poll()
            self.answer(stream.pick(self.pending[0].options))
        return self.outcome()

    def random_outcomes(self, seeds: range, poll: Poll) -> OutcomeColumns:
        """The same for many seeds, with a fault as a game's status."""
        return self.outcomes(seeds, lambda seed: self.random_game(seed, poll))

    def outcomes(self, seeds: range, play: Callable[[int], Outcome]) -> OutcomeColumns:
        def outcome(seed: int) -> Outcome | None:
            try:
                return play(seed)
            except RulesError:
                return None

        words = (word for seed in seeds for word in self.record.record(outcome(seed)))
        return OutcomeColumns(self.record, array("i", words))

    def count(
        self, games: OutcomeColumns, base: OutcomeColumns | None, plan: Sequence[readings.Count]
    ) -> list[Counter[int]]:
        """How often each value came up, in these games of its own, for each step of the plan."""
        return readings.count(games, base, plan, self.graph.sides)

    def _decision(self, seat: int | None, options: Sequence[int]) -> Pending:
        decision = next((each for each in self.pending if seat in (None, each.seat)), None)
        if decision is None:
            whose = "" if seat is None else f" for seat {seat}"
            raise ValueError(f"There is no open decision{whose}.")
        for index in options:
            if not 0 <= index < decision.options:
                message = f"`{decision.question.path}` has {decision.options} options"
                raise ValueError(f"{message}, numbered from 0, so there is no option {index}.")
        return decision
