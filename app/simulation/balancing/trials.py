"""The games of a study. Each seed's game is watched, and played again with one thing changed.

What is tried follows from the seed alone, so the sums are the same however seeds are shared out.
"""

from array import array
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from functools import cached_property
from statistics import fmean
from typing import TYPE_CHECKING, NamedTuple

from rulewright.bots.mind import Progress
from rulewright.codegen.wasm.runtime.studying import PASSED, TOOK
from rulewright.codegen.wasm.subjects import Subjects
from rulewright.interpreter.engines.interface import Poll
from rulewright.interpreter.engines.outcomes import (
    FINISHED,
    OutcomeColumns,
    RecordLayout,
    share_of_win,
)
from rulewright.simulation.balancing.shape import shape_of
from rulewright.simulation.playing import Arena
from rulewright.simulation.statistics import Moments
from rulewright.simulation.tally import Tally
from rulewright.thinking import thinking_engine

if TYPE_CHECKING:
    from rulewright.codegen.wasm.hosting.studying import Notes, Record, StudyEngine

WIN = POINT = 5_040
"""A whole win and one point, as whole numbers that up to ten players can share equally."""
BARRED, FORCED, KEPT, DEALT, LADDER, LEAD = "barred", "forced", "kept", "dealt", "ladder", "lead"
"""Keys of `Tally.trials`. The first four go with a subject or a row, and a field of `Result`."""
OFFERED, TAKEN, LUCK_VARIANCE, FORCED_ANSWERS = "offered", "taken", "variance", "forced answers"
"""Keys of `Tally.counts`. The first three go with a subject or a row."""

_SUBJECTS_IN_A_GAME = 12
_LADDER_EVERY = 2
_PILOT_SEEDS = range(2**40, 2**40 + 24)


class Result(NamedTuple):
    """For one seat. `points` is its lead over its rivals' mean, or with no rivals its score."""

    wins: int
    points: int

    def beyond(self, other: "Result") -> "Result":
        return Result(self.wins - other.wins, self.points - other.points)


def rungs(levels: int, together: bool) -> list[tuple[int, int]]:
    """Each is a network for one side and one for the rest. 0 is random, and `levels` the best."""
    if together:
        return [(level, level) for level in range(levels + 1)] if levels else []
    return [(level + 1, level) for level in range(levels)] + [(levels, 0)] * (levels > 1)


class Study:
    """All seats that are not automas have the same bot: the trained one of `arena`, or random.

    With `only`, it looks at nothing but the worth of the rows that have those names.
    """

    def __init__(self, arena: Arena, only: Sequence[str]) -> None:
        self._mind, self._seats = arena.mind, arena.open_seats
        self._graph = graph = arena.mind.executable.graph
        self._best = max(arena.stages, default=-1) + 1
        self._rungs = [] if only else rungs(self._best, graph.together)
        self._rows = [n for n, row in enumerate(graph.rows) if not only or row.name in only]
        self._subjects = [each(n) for each in (Subjects.taken, Subjects.played) for n in self._rows]
        self._subjects += [] if only else Subjects(graph).options
        self._stride = len(self._subjects) // _SUBJECTS_IN_A_GAME + 1
        self._values: defaultdict[Hashable, list[int]] = defaultdict(list)
        self._counts = Counter[Hashable]()

    def prepare(self, progress: Progress) -> None:
        for level in self._levels[::-1]:
            self._mind.engine(level - 1, progress)

    @property
    def _levels(self) -> list[int]:
        return sorted({self._best, *(level for rung in self._rungs for level in rung)} - {0})

    @cached_property
    def engine(self) -> "StudyEngine":
        engine = thinking_engine(self._mind.rules, self._mind.executable)
        engine.set_networks([self._mind.engine(level - 1).weights for level in self._levels])
        engine.aim(self._mind.scoring.lowest_wins)
        return engine

    def play(self, seeds: range, tally: Tally, poll: Poll) -> OutcomeColumns:
        """Gives the watched games, and adds all else to the tally."""
        engine, records, usual = self.engine, array("i"), self._usual
        self._values.clear()
        self._counts.clear()
        for seed in seeds:
            poll()
            seat = self._seats[seed // self._stride % len(self._seats)]
            self._guide(self._best, self._best, seat)
            record, notes = engine.watch(seed, seat)
            records.extend(record or engine.record.record(None))
            if record and (result := self._result(record, seat)):
                self._note_game(record, notes)
                self._note_luck(record, notes, usual)
                self._try_without(seed, seat, result)
                self._try_subjects(seed, seat, result, notes.conduct)
            if self._rungs and seed % _LADDER_EVERY == 0:
                self._climb(seed)
        trials = {key: Moments.of(values) for key, values in self._values.items()}
        tally.absorb(Tally(trials=trials, counts=self._counts))
        return OutcomeColumns(engine.record, records)

    def _guide(self, own: int, others: int, seat: int) -> None:
        side, levels = self._graph.sides[seat], [0, *self._levels]
        networks = (
            levels.index(own if side >> n & 1 else others) * (n in self._seats)
            for n in range(1, self._graph.players + 1)
        )
        self.engine.guide(list(networks))

    def _result(self, record: "Record | None", seat: int) -> Result | None:
        if record is None or record[RecordLayout.STATUS] != FINISHED:
            return None
        sides, first = self._graph.sides, RecordLayout.SCORES - 1
        rivals = [record[first + n] for n in range(1, len(sides)) if not sides[seat] >> n & 1]
        lead = record[first + seat] - sum(rivals) / max(len(rivals), 1)
        lead *= -1 if self._mind.scoring.lowest_wins else 1
        share = share_of_win(record[RecordLayout.WINNERS], seat, sides)
        return Result(round(WIN * share), round(POINT * lead))

    @cached_property
    def _usual(self) -> Result:
        """Any figure would do to measure luck's effect from. A usual one leaves the least noise."""
        self._guide(self._best, self._best, 1)
        games = map(self.engine.play, _PILOT_SEEDS)
        results = [found for game in games for n in self._seats if (found := self._result(game, n))]
        wins, points = zip(*results or [Result(0, 0)], strict=True)
        return Result(round(fmean(wins)), round(fmean(points)))

    def _note(self, trial: str, number: int, wins: int, points: int) -> None:
        self._values[trial, number, "wins"].append(wins)
        self._values[trial, number, "points"].append(points)

    def _note_game(self, record: "Record", notes: "Notes") -> None:
        for subject in self._subjects:
            if notes.offered[subject]:
                self._counts[OFFERED, subject] += notes.offered[subject]
                self._counts[TAKEN, subject] += notes.taken[subject]
        self._counts[FORCED_ANSWERS] += notes.forced_answers
        length, winners = record[RecordLayout.DECISIONS], record[RecordLayout.WINNERS]
        for key, value in shape_of(notes.leads, length, winners, self._graph.sides):
            self._values[key].append(value)

    def _note_luck(self, record: "Record", notes: "Notes", usual: Result) -> None:
        """A seat's luck with a row, times how well it did. Over many games that is the effect."""
        results = [self._result(record, seat) or usual for seat in range(1, len(notes.luck) + 1)]
        self._values[LEAD].append(results[self._seats[0] - 1].points)
        for row in self._rows:
            if notes.luck_variance[row]:
                self._counts[LUCK_VARIANCE, row] += notes.luck_variance[row]
                wins = points = 0
                for luck, result in zip(notes.luck, results, strict=True):
                    wins += luck[row] * (result.wins - usual.wins)
                    points += luck[row] * (result.points - usual.points)
                self._note(DEALT, row, wins, points)

    def _try_without(self, seed: int, seat: int, result: Result) -> None:
        for row in self._rows[seed % self._stride :: self._stride]:
            if without := self._result(self.engine.counted_without(seat, row), seat):
                self._note(KEPT, row, *result.beyond(without))

    def _try_subjects(self, seed: int, seat: int, result: Result, conduct: Sequence[int]) -> None:
        """A bar changes nothing for a seat that never took the subject, so needs no game."""
        engine = self.engine
        for subject in self._subjects[seed % self._stride :: self._stride]:
            did = conduct[subject]
            barred = (
                self._result(engine.barred(seed, seat, subject), seat) if did & TOOK else result
            )
            if did and barred:
                self._note(BARRED, subject, *result.beyond(barred))
            is_due = seed // (self._stride * len(self._seats)) % 2
            forced = engine.forced(seed, seat, subject) if did & PASSED and is_due else None
            if made := self._result(forced, seat):
                self._note(FORCED, subject, *made.beyond(result))

    def _climb(self, seed: int) -> None:
        turn, rung = divmod(seed // _LADDER_EVERY, len(self._rungs))
        seat = self._seats[turn % len(self._seats)]
        self._guide(*self._rungs[rung], seat)
        if result := self._result(self.engine.play(seed), seat):
            self._note(LADDER, rung, *result)
