"""The fast engine, as bots and simulations use it."""

from array import array
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from rulewright.codegen.wasm.hosting import counting
from rulewright.codegen.wasm.hosting.instance import Instance, Trapped, compiled
from rulewright.codegen.wasm.runtime import base, batches
from rulewright.codegen.wasm.senses import Sights
from rulewright.dsl.diagnostics import RulesError
from rulewright.dsl.graph import nodes
from rulewright.dsl.graph.model import POSITION
from rulewright.interpreter.engines.interface import Engine, Pending, Poll
from rulewright.interpreter.engines.outcomes import Outcome, OutcomeColumns
from rulewright.interpreter.engines.readings import Count
from rulewright.interpreter.engines.reference import ReferenceEngine
from rulewright.interpreter.machine import Executable


class EnginesDisagree(RuntimeError):
    """The fast engine met a fault where the interpreter meets none: a bug in Rulewright."""


class FastEngine(Engine):
    """It knows only that a fault happened, so the interpreter takes the same steps to word it."""

    def __init__(
        self, executable: Executable, *, counting: bool = False, sights: Sights | None = None
    ) -> None:
        super().__init__(executable, counting=counting)
        self._program = program = compiled(executable, counting, sights)
        self._memory = program.memory
        self._at = program.memory.constants
        self._wasm = Instance(program)
        self._steps: list[Callable[[Engine], None]] = []

    def start(self, seed: int, example: str | None = None) -> None:
        entry = self.graph.entry if example is None else self.graph.examples[example]
        self._steps = [lambda engine: engine.start(seed, example)]
        self._wasm.set(first_seed=seed, choice=entry)
        self._step(batches.start)

    def load(self, image: Sequence[int]) -> None:
        words, size = array("i", image), self.graph.layout.size
        if len(words) != size:
            raise ValueError(f"A state of these rules has {size} words, not {len(words)}.")
        self._steps = [lambda engine: engine.load(words)]
        self._wasm.write(0, words + array("i", bytes(4 * (self._at.size - size))))
        self._step(batches.show)

    def image(self) -> "array[int]":
        self._require_position()
        return self._wasm.read(0, self.graph.layout.size)

    def answer(self, index: int, seat: int | None = None) -> None:
        decision = self._decision(seat, [index])
        self._steps.append(lambda engine: engine.answer(index, seat))
        self._wasm.set(choice=index, answerer=decision.seat)
        self._step(batches.answer)

    def pass_stage(self) -> None:
        if not isinstance(self.graph.nodes[self.image()[POSITION]], nodes.Stage):
            raise ValueError("The engine is not paused at a line of an example.")
        self._steps.append(lambda engine: engine.pass_stage())
        self._wasm.set(answerer=0)
        self._step(batches.answer)

    def outcome(self) -> Outcome:
        self._require_position()
        try:
            self._wasm.call(batches.report)
        except Trapped:
            raise self._fault(lambda engine: engine.outcome()) from None
        return self.record.outcome(self._wasm.read(self._at.records, self.record.size))

    def random_outcomes(self, seeds: range, poll: Poll = lambda: None) -> OutcomeColumns:
        """Whole games are played inside the module, in batches. The position is kept."""
        return self._whole_games(batches.play_games, seeds, poll)

    def count(
        self, games: OutcomeColumns, base: OutcomeColumns | None, plan: Sequence[Count]
    ) -> list[Counter[int]]:
        return counting.count(self._wasm, self._at, games, base, plan)

    def _whole_games(self, play: Callable[[], int], seeds: range, poll: Poll) -> OutcomeColumns:
        records = array("i")
        wasm, at, size = self._wasm, self._at, self._memory.batch_size
        for first in range(0, len(seeds), size):
            some = seeds[first : first + size]
            with self._aside():
                wasm.set(first_seed=some.start, seed_step=some.step, done=0, wanted=len(some))
                wasm.finish(play, batches.skip_game)
            written = wasm.words[at.records : at.records + len(some) * at.record_size]
            records.frombytes(written.cast("B"))
            poll()
        return OutcomeColumns(self.record, records)

    @contextmanager
    def _aside(self) -> Iterator[None]:
        """For a batch, which plays where the position lies."""
        position = self._wasm.read(0, self._at.size)
        self._wasm.set(stage=batches.FRESH)
        try:
            yield
        finally:
            self._wasm.write(0, position)

    def _step(self, export: Callable[[], int]) -> None:
        wasm, self.pending = self._wasm, ()
        try:
            wasm.call(export)
        except Trapped:
            error, self._steps = self._fault(), []
            raise error from None
        first, questions = self._at.offers, self._memory.questions
        fields = iter(wasm.words[first : first + base.OFFER_SIZE * wasm.register("offer_count")])
        self.pending = tuple(
            Pending(seat, questions[number], count)
            for seat, number, count in zip(fields, fields, fields, strict=True)
        )

    def _fault(self, *more: Callable[[Engine], object]) -> RulesError:
        reference = ReferenceEngine(self.executable)
        try:
            for step in (*self._steps, *more):
                step(reference)
        except RulesError as error:
            return error
        raise EnginesDisagree(
            "The fast engine stopped a game in which the interpreter finds no fault. That is a bug "
            "in Rulewright, not in the rules. Until it is fixed, use `--engine interpreter`."
        )

    def _require_position(self) -> None:
        if not self._steps:
            raise ValueError("The engine has no position. Start a game or load one.")
