"""The fast engine as `balance` uses it: one game at a time, watched or interfered with."""

from collections.abc import Sequence
from typing import NamedTuple

from rulewright.codegen.wasm.hosting.instance import Trapped
from rulewright.codegen.wasm.hosting.thinking import ThinkingEngine
from rulewright.codegen.wasm.runtime import batches, studying
from rulewright.codegen.wasm.runtime.studying import NO_SUBJECT

Record = Sequence[int]


class Notes(NamedTuple):
    """Of a watched game. An offer counts only if something else could have been chosen.

    `offered`, `taken` and `conduct` are by subject: the first two over all seats, and the last in
    bits for the one watched. `luck` is by seat and row: the pieces drawn beyond those to be
    expected, in parts of `draws.WHOLE`. `leads` has each decision after which the side with the
    best score changed, and that side's mask or 0.
    """

    offered: Sequence[int]
    taken: Sequence[int]
    conduct: Sequence[int]
    luck: list[Sequence[int]]
    luck_variance: Sequence[int]
    forced_answers: int
    leads: list[tuple[int, int]]


class StudyEngine(ThinkingEngine):
    """A record is `None` for a game with a fault. These games replace the position."""

    def watch(self, seed: int, seat: int) -> tuple[Record | None, Notes]:
        """A score that can be worked out only at the end leaves no `leads`."""
        record = self._play(seed, seat, watching=studying.LEADS_TOO)
        record = record or self._play(seed, seat, watching=studying.ANSWERS)
        wasm, at, rows = self._wasm, self._at, self._at.row_count
        leads = wasm.read(at.leads, 2 * wasm.register("lead_count"))
        return record, Notes(
            wasm.read(at.times_offered, at.subject_count),
            wasm.read(at.times_taken, at.subject_count),
            wasm.read(at.conduct, at.subject_count),
            [wasm.read(at.luck + n * rows, rows) for n in range(at.players)],
            wasm.read(at.luck_variance, rows),
            wasm.register("forced_answers"),
            list(zip(leads[::2], leads[1::2], strict=True)),
        )

    def counted_without(self, seat: int, row: int) -> Record | None:
        """The game just played, had the seat ended with one piece of the row less, if it can."""
        with self._aside():
            self._wasm.set(seat=seat, subject=row)
            try:
                return self._written() if self._wasm.call(studying.count_without) else None
            except Trapped:
                return None

    def play(self, seed: int) -> Record | None:
        return self._play(seed, 0)

    def barred(self, seed: int, seat: int, subject: int) -> Record | None:
        """The seat chooses the subject only when there is nothing else."""
        return self._play(seed, seat, subject)

    def forced(self, seed: int, seat: int, subject: int) -> Record | None:
        """The seat takes the subject the first time that it would have passed it over."""
        return self._play(seed, seat, subject, forcing=True)

    def _play(
        self,
        seed: int,
        seat: int,
        subject: int = NO_SUBJECT,
        *,
        forcing: int = 0,
        watching: int = 0,
    ) -> Record | None:
        wasm = self._wasm
        wasm.set(stage=batches.FRESH, first_seed=seed, seat=seat)
        wasm.set(subject=subject, forcing=forcing, watching=watching)
        try:
            while not wasm.call(studying.study_game):
                pass
        except Trapped:
            return None
        finally:
            wasm.set(watching=0)
        return self._written()

    def _written(self) -> Record:
        return self._wasm.read(self._at.records, self._at.record_size)
