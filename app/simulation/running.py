"""One run from start to end: check what was asked, play it, and gather the results."""

import random
import secrets
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing, suppress
from typing import TextIO, TypedDict, TypeVar

from rulewright.bots.engines import FAST, require_engine
from rulewright.bots.seating import seating_of
from rulewright.bots.situation import BotMaker
from rulewright.interpreter.game import Rules, compiled_game
from rulewright.simulation import analysis, schedule
from rulewright.simulation.batches import Arm, Job, arenas, bot_name, ingredients_of, makers_for
from rulewright.simulation.errors import Cancelled, SimulationError
from rulewright.simulation.figures import figures_of
from rulewright.simulation.public_results import Report, Simulation
from rulewright.simulation.reports import spreadsheet
from rulewright.simulation.results import Trial
from rulewright.simulation.tally import Tally
from rulewright.titles import command_line

MOST_GAMES = 1_000_000_000
MOST_JOBS = 1_024
_FAULTS_EXPLAINED = 5

_Report = TypeVar("_Report", bound=Report)


class Options(TypedDict, total=False):
    players: int | None
    """By default the fewest that all the rules allow, with a seat for each bot listed."""
    bots: str | Sequence[str | BotMaker]
    """Each seat's bot, by name or as a class. The last fills the rest. By default `random`."""
    seed: int | None
    """It decides every game's seed. By default a fresh one, which the result gives."""
    engine: str
    """`fast` or `interpreter`."""
    jobs: int | None
    """Worker processes, by default one for each core. With 1, play is in the caller's thread."""
    cluster: str | None
    """The address of a Dask scheduler to play on instead."""
    csv: TextIO | None
    """Gets a row for each game as it is played. Open it with `newline=""`."""
    progress: Callable[[int, int], object] | None
    """Called with the games played and the games wanted, at the start and after each batch."""
    training: Callable[[float], object] | None
    """Called with the part that is done, from 0 to 1, while bots learn each ruleset."""
    cancel: Callable[[], object] | None
    """Asked often. Once it gives true, play stops and the games so far are reported."""


def run(
    rulesets: Mapping[str, Rules],
    games: int,
    report: Callable[[Sequence[Simulation], Sequence[Tally]], _Report],
    *,
    players: int | None = None,
    bots: str | Sequence[str | BotMaker] = "random",
    seed: int | None = None,
    engine: str = FAST,
    jobs: int | None = None,
    cluster: str | None = None,
    csv: TextIO | None = None,
    progress: Callable[[int, int], object] | None = None,
    training: Callable[[float], object] | None = None,
    cancel: Callable[[], object] | None = None,
) -> _Report:
    """The callbacks are called in the caller's thread."""
    _require_between("The number of games", games, MOST_GAMES)
    _require_between("The number of jobs", 1 if jobs is None else jobs, MOST_JOBS)
    job = _job(rulesets, _seating(rulesets, bots, players), engine, with_rows=csv is not None)
    if jobs is not None and cluster is not None:
        raise ValueError("A cluster has its own workers, so give either jobs or a cluster.")
    if not job.portable and (cluster is not None or (jobs or 1) > 1):
        raise ValueError("Workers can load a bot only by its import path, such as `mybots:Greedy`.")
    seed = secrets.randbits(32) if seed is None else seed
    tallies, failure = [Tally() for _ in job.arms], None

    def poll() -> None:
        if cancel and cancel():
            raise Cancelled

    def trained(done: float) -> None:
        poll()
        if training:
            training(done)

    if csv:
        csv.write(spreadsheet.header(job.columns))
    if progress:
        progress(0, games)
    try:
        # Workers on this machine then find the networks in the cache.
        for arena, _ in arenas(job) if cluster is None else ():
            arena.prepare(trained)
        with closing(schedule.batches(job, seeds_of(seed, games), jobs, cluster, poll)) as batches:
            for batch in batches:
                for tally, more in zip(tallies, batch.tallies, strict=True):
                    tally.absorb(more)
                if csv:
                    csv.write(batch.rows)
                if progress:
                    progress(tallies[0].games, games)
    except Cancelled:
        pass
    except SimulationError as error:
        failure = error
    names = tuple(map(bot_name, job.bots))
    trial = Trial(len(names), names, engine, seed, tallies[0].games, games)
    simulations = [
        analysis.simulation(trial, arm, tally, _faults(job, at, tally, poll))
        for at, (arm, tally) in enumerate(zip(job.arms, tallies, strict=True))
    ]
    result = report(simulations, tallies)
    if failure:
        failure.partial = result if trial.games else None
        raise failure
    return result


def seeds_of(seed: int, games: int) -> range:
    """Seeds count up from a scattered start, so that runs 1 and 2 do not share their games."""
    first = random.Random(f"run {seed}").getrandbits(32)
    return range(first, first + games)


def _require_between(what: str, number: int, most: int) -> None:
    if type(number) is not int or not 1 <= number <= most:
        raise ValueError(f"{what} must be from 1 to {most:,}, not {number!r}.")


def _seating(
    rulesets: Mapping[str, Rules], bots: str | Sequence[str | BotMaker], players: int | None
) -> tuple[str | BotMaker, ...]:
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


def _job(
    rulesets: Mapping[str, Rules], bots: tuple[str | BotMaker, ...], engine: str, *, with_rows: bool
) -> Job:
    require_engine(engine)
    names = list(map(bot_name, bots))
    listed = ",".join(names if len(set(names)) > 1 else names[:1])
    again = ["--players", len(bots), "--bots", listed]
    again += ["--seed"] if engine == FAST else ["--engine", engine, "--seed"]
    arms = [
        Arm(label, command_line("run", r, *again), ingredients_of(r), r)
        for label, r in rulesets.items()
    ]
    keys = (figure.key for rules in rulesets.values() for figure in figures_of(rules, len(bots)))
    return Job(tuple(arms), bots, engine, tuple(dict.fromkeys(keys)) if with_rows else ())


def _faults(job: Job, arm: int, tally: Tally, poll: Callable[[], None]) -> dict[int, str]:
    """Playing a game again can be slow, so once play is cancelled only random games are."""
    messages, quick = {}, set(job.bots) == {"random"}
    with suppress(Cancelled, SimulationError):
        for seed in tally.failed.seeds[:_FAULTS_EXPLAINED]:
            messages[seed] = arenas(job)[arm][0].fault(seed, (lambda: None) if quick else poll)
    return messages
