"""`tune`: try values on the same seeds, and confirm the best on fresh ones."""

import math
import time
from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Unpack

from rulewright.dsl.diagnostics import RulesError
from rulewright.interpreter.chance import chosen_or_fresh
from rulewright.interpreter.game import Rules
from rulewright.simulation import analysis, schedule
from rulewright.simulation.balancing.experiment import level_of
from rulewright.simulation.batches import play_batch, venues
from rulewright.simulation.clock import Clock
from rulewright.simulation.errors import Cancelled
from rulewright.simulation.jobs import Job
from rulewright.simulation.options import Options
from rulewright.simulation.public_results import Comparison, Report, Simulation
from rulewright.simulation.running import (
    MOST_GAMES,
    job_of,
    require_between,
    run,
    seeds_of,
    trial_of,
)
from rulewright.simulation.statistics import FEWEST_GAMES
from rulewright.simulation.tally import Tally
from rulewright.simulation.tuning import search
from rulewright.simulation.tuning.aims import WORTH, aim_of, attained, loss_of
from rulewright.simulation.tuning.knobs import free_name, knobs_of, variant_text, with_variant
from rulewright.simulation.tuning.results import Candidate, Results, TuningData
from rulewright.simulation.tuning.search import Point
from rulewright.simulation.workers import Pending, Workers, cores
from rulewright.titles import title_of

if TYPE_CHECKING:
    from rulewright.simulation.reports.page import Page

USUAL_BOTS = "trained:2"
_USUAL_GAMES = 2_000
_CONFIRMING = 2  # times as many games, under each of two rulesets
_PART_FOR_PLAY = 0.5  # of the time; the rest goes to compiling each candidate and training for it
_TIMING_SECONDS = 0.2
_MOST_SETBACKS = 0.01


@dataclass(frozen=True)
class Tuning(Report, TuningData):
    """The values that came nearest to some aims."""

    confirmation: Comparison | None

    @property
    def simulations(self) -> tuple[Simulation, ...]:
        return self.confirmation.simulations if self.confirmation else ()

    def _page(self) -> "Page":
        from rulewright.simulation.tuning.report import page_of

        return page_of(self)

    def as_data(self) -> dict[str, Any]:
        from rulewright.simulation.tuning.report import as_data

        return as_data(self)


def tune(
    rules: Rules,
    vary: Mapping[str, Iterable[object]],
    aims: str | Sequence[str],
    games: int | None = None,
    *,
    name: str = "tuned",
    **options: Unpack[Options],
) -> Tuning:
    """Find the values of settings, or of cells named `row.column`, that best meet the aims.

    Each candidate is played for `games`: 2,000, or what `seconds` leave time for. `bots` is
    `trained:2` by default. The variant is called `name`. Otherwise as `simulate`.
    """
    if options.get("csv"):
        raise ValueError("Tuning writes no CSV.")
    aims = [aims] if isinstance(aims, str) else aims
    return _Tuner(rules, vary, aims, name, {"bots": USUAL_BOTS, **options}).tuning(games)


class _Tuner:
    def __init__(
        self,
        rules: Rules,
        vary: Mapping[str, Iterable[object]],
        aims: Sequence[str],
        name: str,
        options: Options,
    ) -> None:
        self._clock, self._rules, self._name = Clock(options), rules, free_name(rules, name)
        self._seed, self._knobs = chosen_or_fresh(options.get("seed")), knobs_of(rules, vary)
        players = len(job_of({"base": rules}, options).seatings[0])
        self._options: Options = options | {"players": players, "seconds": None}
        self._aims = tuple(aim_of(text, rules, players) for text in aims)
        if not aims:
            raise ValueError("Say what to aim for, such as `level` or `length=40`.")
        rows = [aim.key.removeprefix(WORTH) for aim in self._aims if aim.key.startswith(WORTH)]
        self._study = tuple(rows) or None
        if rows:
            level_of(options)
        self._tried: dict[Point, Candidate] = {}
        self._played = self._wanted = 0
        self._out_of_time = False

    def tuning(self, games: int | None) -> Tuning:
        base, options = self._job(self._rules), self._options
        require_between("The number of games", 1 if games is None else games, MOST_GAMES // 2)
        jobs = options.get("jobs") or (cores() if base.portable else 1)
        shares = search.likely_points(self._knobs) + 2 * _CONFIRMING
        confirmed: tuple[Comparison | None, Results, Results] = (None, (), ())
        with suppress(Cancelled):
            venues(base)[0].prepare(self._clock.trained)
            self._clock.start_play()
            if self._clock.seconds is not None:
                games = min(games or MOST_GAMES // 2, self._games_in_time(base, jobs / shares))
            games = games or _USUAL_GAMES
            self._wanted = games * shares
            workers = schedule.workers_for(jobs, options.get("cluster"), self._clock.poll_cancel)
            with closing(workers):
                self._search(workers, games, 2 * _CONFIRMING / shares)
            confirmed = self._confirmed(games)
        best, games = self._best(), games if self._tried and games else 0
        games_repeat_it = self._clock.seconds is not None and not self._out_of_time
        return Tuning(
            trial_of(base, self._seed, games, games, timed=games_repeat_it),
            title_of(self._rules),
            self._aims,
            tuple(self._tried[point] for point in sorted(self._tried)),
            best,
            self._text(best.values) if best else "",
            *confirmed,
            self._out_of_time,
        )

    def _search(self, workers: Workers, games: int, part_to_confirm: float) -> None:
        """A round is never broken off, as its early candidates all lie at one end of a range."""
        kept_back = (self._clock.seconds or 0) * part_to_confirm
        for points in search.rounds(self._knobs, self._loss):
            untried = [point for point in points if point not in self._tried]
            if untried and self._best() and self._clock.left < kept_back:
                self._out_of_time = True
                return
            self._try(untried, workers, games)

    def _job(self, rules: Rules) -> Job:
        return job_of({"rules": rules}, self._options, self._study)

    def _text(self, values: Mapping[str, str]) -> str:
        return variant_text(self._rules, self._name, values, [aim.text for aim in self._aims])

    def _with(self, values: Mapping[str, str]) -> Rules:
        return with_variant(self._rules, self._name, self._text(values))

    def _games_in_time(self, base: Job, part: float) -> int:
        """By timing a few under the rules as they are. A candidate has that part of the time."""
        games, seconds = 1, 0.0
        play_batch(base, range(1), self._clock.poll_cancel)
        while seconds < _TIMING_SECONDS:
            games, start = games * 3, time.monotonic()
            play_batch(base, range(games), self._clock.poll_cancel)
            seconds = time.monotonic() - start
        time_for_each = max(self._clock.left, 0) * _PART_FOR_PLAY * part
        return max(FEWEST_GAMES, int(float(f"{games / seconds * time_for_each:.2g}")))

    def _loss(self, point: Point) -> float:
        candidate = self._tried[point]
        return math.inf if candidate.fault else loss_of(candidate.results)

    def _best(self) -> Candidate | None:
        point = min(sorted(self._tried), key=self._loss, default=None)
        return None if point is None or self._loss(point) == math.inf else self._tried[point]

    def _try(self, points: Sequence[Point], workers: Workers, games: int) -> None:
        """Each worker takes a whole candidate, so that it is compiled and trained for only once."""
        seeds, size = seeds_of(self._seed, games), schedule.LARGEST_BATCH
        started = deque[tuple[Point, dict[str, str], Job, list[Pending]]]()
        for point in points:
            values = {k.name: k.values[at] for k, at in zip(self._knobs, point, strict=True)}
            try:
                job = self._job(self._with(values))
            except (RulesError, ValueError) as error:
                why = error.diagnostics[0].message if isinstance(error, RulesError) else str(error)
                self._tried[point] = Candidate(values, fault=why)
                continue
            batches = [workers.submit(job, seeds[n : n + size]) for n in range(0, games, size)]
            started.append((point, values, job, batches))
            while len(started) > 2 * workers.width():
                self._judge(*started.popleft())
        for each in started:
            self._judge(*each)

    def _judge(self, point: Point, values: dict[str, str], job: Job, all_: list[Pending]) -> None:
        tally = Tally()
        for pending in all_:
            tally.absorb(schedule.awaited(pending, self._clock.poll_cancel).tallies[0])
        self._advance(tally.games)
        self._played += tally.games
        trial, arm = trial_of(job, self._seed, tally.games, tally.games), job.arms[0]
        results = self._results(arm.rules(), analysis.simulation(trial, job, arm, tally, {}), tally)
        lost = tally.games - tally.finished
        fault = f"{lost:,} games failed or did not finish." * (lost > _MOST_SETBACKS * tally.games)
        self._tried[point] = Candidate(values, results, fault)

    def _results(self, rules: Rules, played: Simulation, tally: Tally) -> Results:
        return tuple(attained(aim, rules, played, tally) for aim in self._aims)

    def _advance(self, more: int) -> None:
        if progress := self._options.get("progress"):
            progress(self._played + more, max(self._wanted, self._played + more))

    def _confirmed(self, games: int) -> tuple[Comparison | None, Results, Results]:
        if (best := self._best()) is None:
            first = self._tried[min(self._tried)]
            tried = ", ".join(map(" = ".join, first.values.items()))
            why = first.fault or "The games gave no figure for an aim."
            raise ValueError(f"None of the values can be judged. With {tried}: {why}")
        arms, found = {"base": self._rules, "variant": self._with(best.values)}, list[Results]()

        def report(simulations: Sequence[Simulation], tallies: Sequence[Tally]) -> Comparison:
            found.extend(map(self._results, arms.values(), simulations, tallies))
            return analysis.comparisons(simulations, tallies)[0]

        self._wanted = self._played + 2 * _CONFIRMING * games
        options = self._options | {"seed": self._seed + 1}
        options["progress"] = lambda played, _wanted: self._advance(2 * played)
        comparison = run(arms, _CONFIRMING * games, report, self._study, **options)
        return (comparison, found[0], found[1]) if comparison.pairs else (None, (), ())
