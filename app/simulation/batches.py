"""The playing of one batch of a job, in a worker or in the caller's own thread."""

import threading
import time
from dataclasses import dataclass, replace
from functools import partial

from rulewright.bots.mind import Mind, Progress
from rulewright.bots.registry import UnknownBot
from rulewright.interpreter.engines.interface import Poll
from rulewright.simulation import side_games
from rulewright.simulation.balancing.trials import Study
from rulewright.simulation.errors import SimulationError
from rulewright.simulation.figures import figures_of, of_winners, readings_of
from rulewright.simulation.jobs import Arm, Job, bot_name, makers_for, version
from rulewright.simulation.playing import Arena
from rulewright.simulation.reports import spreadsheet
from rulewright.simulation.tally import SKILL, TOUCHED, Played, Tally

_thread = threading.local()


@dataclass(frozen=True)
class Batch:
    seeds: range
    tallies: list[Tally]
    rows: str
    seconds: float


class Venue:
    """Where one arm of a job is played: an arena for each seating."""

    def __init__(self, job: Job, arm: Arm) -> None:
        self.arm, self._job, rules = arm, job, arm.rules()
        self.mind = Mind(rules, len(job.seatings[0]), job.engine)
        try:
            self.arenas = [Arena(self.mind, makers_for(rules, bots)) for bots in job.seatings]
        except UnknownBot as error:
            raise SimulationError(f"{error}\nEvery worker must be able to load it.") from None
        self.figures = figures_of(rules, self.mind.players, job.rotated)
        self._study = None if job.study is None else Study(self.arenas[0], job.study)

    def prepare(self, progress: Progress) -> None:
        (self._study or self.arenas[0]).prepare(progress)

    def play(self, seeds: range, seating: int, tally: Tally, poll: Poll) -> Played:
        """The games are added to the tally."""
        arena, self.mind.blind_decisions = self.arenas[seating], 0
        records = self._study.play(seeds, tally, poll) if self._study else arena.play(seeds, poll)
        engine = self._study.engine if self._study else arena.engine
        bots = list(map(bot_name, self._job.seatings[seating]))
        readings = readings_of(self.figures, records.layout)
        by_winners = of_winners(self.figures, engine.graph.sides, bots)
        played = Played(seeds, records, engine, readings, by_winners)
        tally.absorb(replace(played.tally(), blind_decisions=self.mind.blind_decisions))
        return played


def play_batch(job: Job, seeds: range, poll: Poll = lambda: None) -> Batch:
    places = venues(job)
    for venue in places:
        venue.prepare(lambda _done: poll())
    start, tallies, sheets = time.monotonic(), [Tally() for _ in places], list[spreadsheet.Sheet]()
    turns = len(job.seatings)
    for seating in range(turns):
        own, base = seeds[(seating - seeds.start) % turns :: turns], None
        for venue, tally in zip(places, tallies, strict=True) if own else ():
            played = venue.play(own, seating, tally, poll)
            if base:
                arenas = places[0].arenas[seating], venue.arenas[seating]
                tally.absorb(_compared(base, played, *arenas, job.examined, poll))
            base = base or played
            sheets.append((venue.arm.label, partial(job.command, venue.arm), venue.figures, played))
    rows = spreadsheet.rows(job.columns, sheets) if job.columns else ""
    return Batch(seeds, tallies, rows, time.monotonic() - start)


def _compared(
    base: Played, variant: Played, before: Arena, after: Arena, examined: range, poll: Poll
) -> Tally:
    tally, seeds = Tally(pairs=variant.pairs(base)), variant.seeds
    seeds = range(seeds.start, min(seeds.stop, examined.stop), seeds.step)
    if before.is_unguided and after.is_unguided:
        tally.trials[TOUCHED] = variant.touched(base.records)
    elif before.is_guided and after.is_guided and seeds:
        twins = base.records.first(len(seeds))
        habitual = side_games.by_old_habits(before, after, seeds, poll)
        tally.trials[TOUCHED] = replace(variant, records=habitual).touched(twins)
        if not after.engine.graph.together:
            tally.pairs[SKILL] = side_games.skill(before, after, seeds, poll)
    return tally


def venues(job: Job) -> list[Venue]:
    """Each thread keeps those of the last job that it played."""
    if getattr(_thread, "job", None) != job.name:
        if job.version != version():
            raise SimulationError(
                f"A worker has Rulewright {version()}, and this is {job.version}. "
                "Install the same version on all of them."
            )
        _thread.venues, _thread.job = [Venue(job, arm) for arm in job.arms], job.name
    kept: list[Venue] = _thread.venues
    return kept
