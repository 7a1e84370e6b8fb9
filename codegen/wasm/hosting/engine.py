"""The fast engine, as bots and simulations use it."""

from array import array
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from rulewright.codegen.wasm.hosting.instance import Instance, Trapped, compiled
from rulewright.codegen.wasm.runtime import base, batches
from rulewright.dsl.diagnostics import RulesError
from rulewright.dsl.graph import nodes
from rulewright.dsl.graph.model import DECISIONS, POSITION
from rulewright.dsl.graph.types import LARGEST
from rulewright.interpreter.engine import Engine, Pending, Poll
from rulewright.interpreter.machine import Executable
from rulewright.interpreter.outcomes import Outcome, OutcomeColumns, Tally
from rulewright.interpreter.reference_engine import ReferenceEngine


class EnginesDisagree(RuntimeError):
    """The fast engine met a fault where the interpreter meets none: a bug in Rulewright."""


class FastEngine(Engine):
    """It knows only that a fault happened, so the interpreter takes the same steps to word it."""

    def __init__(self, executable: Executable, *, counting: bool = False) -> None:
        super().__init__(executable, counting=counting)
        program = compiled(executable, counting)
        self._memory = program.memory
        self._at = program.memory.constants
        self._record = program.memory.record
        self._wasm = Instance(program)
        self._steps: list[Callable[[Engine], None]] = []

    def start(self, seed: int, example: str | None = None) -> None:
        entry = self.graph.entry if example is None else self.graph.examples[example]
        self._steps = [lambda engine: engine.start(seed, example)]
        self._wasm.write(self._at.seeds, _seeds([seed]))
        self._wasm.set(choice=entry)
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
        return self._record.outcome(self._wasm.read(self._at.records, self._record.size))

    def random_outcomes(self, seeds: Sequence[int], poll: Poll = lambda: None) -> OutcomeColumns:
        """Whole games are played inside the module, in batches. The position is kept."""
        records = array("i")
        wasm, at, size = self._wasm, self._at, self._memory.batch_size
        for first in range(0, len(seeds), size):
            some = seeds[first : first + size]
            with self._aside():
                wasm.write(at.seeds, _seeds(some))
                wasm.set(done=0, wanted=len(some))
                wasm.finish(batches.play_games, batches.skip_game)
            records += wasm.read(at.records, len(some) * at.record_size)
            poll()
        return self._record.columns(records)

    def sample(self, seat: int, seed: int) -> "array[int]":
        self._require_position()
        if not 1 <= seat <= self.graph.players:
            raise ValueError(
                f"The seats are 1 to {self.graph.players}, so there is no seat {seat}."
            )
        with self._aside():
            self._wasm.set(seat=seat, seed=seed, done=0)
            self._wasm.finish(batches.sample, None)
            return self.image()

    def playouts(
        self,
        seat: int,
        options: Sequence[int],
        worlds: range,
        seed: int,
        horizon: int | None = None,
        lowest_wins: bool = False,
    ) -> list[Tally]:
        self._decision(seat, options)
        if worlds.step != 1 or worlds.start < 0 or worlds.stop > LARGEST:
            raise ValueError(f"Worlds are numbered one by one from 0, so {worlds} will not do.")
        wasm, at, stop = self._wasm, self._at, self.graph.decision_limit
        distinct = list(dict.fromkeys(options))
        if horizon is not None:
            stop = min(stop, wasm.words[DECISIONS] + 1 + max(horizon, 0))
        size = len(distinct) * base.Tally.SIZE
        wasm.write(at.tallies, array("i", bytes(4 * size)))
        if distinct and worlds:
            with self._aside():
                wasm.write(at.candidates, array("i", distinct))
                wasm.set(seat=seat, seed=seed, done=worlds.start, wanted=worlds.stop, horizon=stop)
                wasm.set(candidate_count=len(distinct), direction=-1 if lowest_wins else 1)
                wasm.finish(batches.play_options, batches.skip_playout)
        sums = iter(wasm.read(at.tallies, size, "q"))
        tallies = {
            option: Tally(len(worlds), wins / base.WHOLE_WIN, margin, cut, faults)
            for option, wins, margin, cut, faults in zip(distinct, *[sums] * 4, strict=True)
        }
        return [tallies[option] for option in options]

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


def _seeds(seeds: Sequence[int]) -> "array[int]":
    try:
        return array("Q", seeds)
    except OverflowError:
        return array("Q", [seed % 2**64 for seed in seeds])
