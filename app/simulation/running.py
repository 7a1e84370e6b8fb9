"""One run from start to end: check what was asked, play it, and gather the results."""

import random
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from typing import TypeVar, Unpack

from rulewright.bots.engines import FAST, require_engine
from rulewright.bots.seating import seating_of
from rulewright.bots.situation import BotMaker
from rulewright.interpreter.chance import chosen_or_fresh
from rulewright.interpreter.game import Rules, compiled_game
from rulewright.simulation import analysis, schedule
from rulewright.simulation.batches import venues
from rulewright.simulation.clock import Clock, TimeUp
from rulewright.simulation.errors import Cancelled, SimulationError
from rulewright.simulation.figures import figures_of
from rulewright.simulation.jobs import Arm, Job, Seating, bot_name, makers_for
from rulewright.simulation.options import Options
from rulewright.simulation.public_results import Report, Simulation
from rulewright.simulation.reports import spreadsheet
from rulewright.simulation.results import Trial
from rulewright.simulation.tally import Tally
from rulewright.titles import command_line

MOST_GAMES = 1_000_000_000
MOST_JOBS = 1_024
_FAULTS_EXPLAINED = 5
_USUAL_GAMES = 1_000
_EXAMINED = 2_000
_WORTH_WORKERS_SECONDS = 5

_Report = TypeVar("_Report", bound=Report)


def run(
    rulesets: Mapping[str, Rules],
    games: int | None,
    report: Callable[[Sequence[Simulation], Sequence[Tally]], _Report],
    study: tuple[str, ...] | None = None,
    **options: Unpack[Options],
) -> _Report:
    """The callbacks are called in the caller's thread."""
    clock, seed = Clock(options), chosen_or_fresh(options.get("seed"))
    if games is None:
        games = _USUAL_GAMES if clock.seconds is None else MOST_GAMES
    require_between("The number of games", games, MOST_GAMES)
    job, seeds = job_of(rulesets, options, study), seeds_of(seed, games)
    job = replace(job, examined=seeds[:_EXAMINED])
    jobs, cluster, csv = options.get("jobs"), options.get("cluster"), options.get("csv")
    tallies, failure = [Tally() for _ in job.arms], None
    if csv:
        csv.write(spreadsheet.header(job.columns))
    clock.report(0, games)
    try:
        # Workers on this machine then find the networks in the cache.
        for venue in venues(job) if cluster is None else ():
            venue.prepare(clock.trained)
        clock.start_play()
        jobs = 1 if jobs is None and clock.left < _WORTH_WORKERS_SECONDS else jobs
        with closing(schedule.batches(job, seeds, jobs, cluster, clock.poll)) as batches:
            for batch in batches:
                for tally, more in zip(tallies, batch.tallies, strict=True):
                    tally.absorb(more)
                if csv:
                    csv.write(batch.rows)
                clock.report(tallies[0].games, games)
    except TimeUp:
        games = tallies[0].games
    except Cancelled:
        pass
    except SimulationError as error:
        failure = error
    trial = trial_of(job, seed, tallies[0].games, games, timed=clock.seconds is not None)
    simulations = [
        analysis.simulation(trial, job, arm, tally, faults(job, at, tally, clock.poll_cancel))
        for at, (arm, tally) in enumerate(zip(job.arms, tallies, strict=True))
    ]
    result = report(simulations, tallies)
    if failure:
        failure.partial = result if trial.games else None
        raise failure
    return result


def trial_of(job: Job, seed: int, games: int, wanted: int, *, timed: bool = False) -> Trial:
    names = tuple(map(bot_name, job.seatings[0]))
    return Trial(len(names), names, job.engine, seed, games, wanted, bool(job.rotated), timed)


def seeds_of(seed: int, games: int) -> range:
    """Seeds count up from a scattered start, so that runs 1 and 2 do not share their games."""
    first = random.Random(f"run {seed}").getrandbits(32)
    return range(first, first + games)


def require_between(what: str, number: int, most: int) -> None:
    if type(number) is not int or not 1 <= number <= most:
        raise ValueError(f"{what} must be from 1 to {most:,}, not {number!r}.")


def _seating(
    rulesets: Mapping[str, Rules], bots: str | Sequence[str | BotMaker], players: int | None
) -> Seating:
    listed = [name.strip() for name in bots.split(",")] if isinstance(bots, str) else list(bots)
    if not listed:
        raise ValueError("Name at least one bot.")
    if players is None:
        counts = set.intersection(*(set(rules.players) for rules in rulesets.values()))
        if not counts:
            raise ValueError("There is no number of players that all of these rules allow.")
        players = min((count for count in counts if count >= len(listed)), default=max(counts))
    for rules in rulesets.values():
        compiled_game(rules).graph(players)
    if len(listed) > players:
        raise ValueError(f"There are {len(listed)} bots for {players} players.")
    # A seat is named for an automa only if it has one under all the rules.
    graphs = [compiled_game(rules).graph(players) for rules in rulesets.values()]
    seating = seating_of(next(iter(rulesets.values())), players, listed)
    if any(graph.automas != graphs[0].automas for graph in graphs):
        seating = [*listed, *[listed[-1]] * (players - len(listed))]
    for rules in rulesets.values():
        makers_for(rules, seating)
    return tuple(seating)


def _rotations(rules: Rules, seating: Seating) -> tuple[Seating, ...]:
    """Each bot moves on by one seat at a time, past any automa."""
    automas = compiled_game(rules).graph(len(seating)).automas
    moving = [bot for seat, bot in enumerate(seating, 1) if seat not in automas]
    if len(set(moving)) < 2:
        raise ValueError("To rotate the bots, name two different ones, such as `trained,random`.")

    def rotation(by: int) -> Seating:
        bots = iter(moving[-by:] + moving[:-by])
        return tuple(bot if n in automas else next(bots) for n, bot in enumerate(seating, 1))

    return tuple(dict.fromkeys(map(rotation, range(len(moving)))))


def job_of(
    rulesets: Mapping[str, Rules], options: Options, study: tuple[str, ...] | None = None
) -> Job:
    """Raises `ValueError` for options that make no sense."""
    if unknown := options.keys() - Options.__annotations__.keys():
        raise TypeError(f"There is no keyword {min(unknown)!r}.")
    engine, jobs, cluster = options.get("engine", FAST), options.get("jobs"), options.get("cluster")
    require_between("The number of jobs", 1 if jobs is None else jobs, MOST_JOBS)
    require_engine(engine)
    seating = _seating(rulesets, options.get("bots", "random"), options.get("players"))
    first = next(iter(rulesets.values()))
    seatings = _rotations(first, seating) if options.get("rotate") else (seating,)

    def again(rules: Rules, bots: Seating) -> str:
        names = list(map(bot_name, bots))
        words = [
            "--players",
            len(bots),
            "--bots",
            ",".join(names if len(set(names)) > 1 else names[:1]),
        ]
        return command_line(
            "run", rules, *words, *["--engine", engine] * (engine != FAST), "--seed"
        )

    def arm(label: str, rules: Rules) -> Arm:
        commands = tuple(again(rules, bots) for bots in seatings)
        return Arm(label, commands, compiled_game(rules).ingredients(), rules)

    job = Job(tuple(map(arm, rulesets, rulesets.values())), seatings, engine, study=study)
    if jobs is not None and cluster is not None:
        raise ValueError("A cluster has its own workers, so give either jobs or a cluster.")
    if not job.portable and (cluster is not None or (jobs or 1) > 1):
        raise ValueError("Workers can load a bot only by its import path, such as `mybots:Greedy`.")
    if options.get("csv") is None:
        return job
    figures = (figures_of(rules, len(seating), job.rotated) for rules in rulesets.values())
    return replace(job, columns=tuple(dict.fromkeys(f.key for each in figures for f in each)))


def faults(job: Job, arm: int, tally: Tally, poll: Callable[[], None]) -> dict[int, str]:
    """Playing a game again can be slow, so once play is cancelled only random games are."""
    messages, quick = {}, set(job.seatings[0]) == {"random"}
    with suppress(Cancelled, SimulationError):
        for seed in tally.failed.seeds[:_FAULTS_EXPLAINED]:
            arena = venues(job)[arm].arenas[seed % len(job.seatings)]
            messages[seed] = arena.fault(seed, (lambda: None) if quick else poll)
    return messages
