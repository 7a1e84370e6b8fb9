"""Plain sentences about games under one ruleset. They claim only what is clear."""

from collections.abc import Iterator, Sequence

from rulewright.dsl.diagnostics import series
from rulewright.interpreter.words.wording import capitalised
from rulewright.simulation.figures import DRAWS, Figure
from rulewright.simulation.reports.numbers import percent, shown, span
from rulewright.simulation.results import (
    ReportData,
    SimulationData,
    Trial,
)
from rulewright.simulation.statistics import FEWEST_GAMES, quantile
from rulewright.text import counted

MOST_NAMED = 4
_VERBS = {"trigger": "fired", "option": "was chosen"}


def who_played(trial: Trial) -> str:
    if set(trial.bots) == {"random"}:
        return (
            "Every seat was played by `random`, which does not try to win. "
            "For players who do, use the bot `trained`."
        )
    if len(set(trial.bots)) == 1:
        return f"Every seat was played by `{trial.bots[0]}`."
    if trial.rotated:
        return f"The bots {series([f'`{bot}`' for bot in trial.bots])} moved on a seat each game."
    seats = [f"`{bot}` in seat {seat}" for seat, bot in enumerate(trial.bots, 1)]
    return f"The bots were {series(seats)}, so a seat's results show its bot's skill too."


def rival(simulation: SimulationData) -> str:
    """What competes for wins."""
    return "team" if any(e.figure.team for e in simulation.figures.values()) else "seat"


def warnings(report: ReportData) -> list[str]:
    return [*_stopped(report.trial), *_setbacks(report)]


def _stopped(trial: Trial) -> Iterator[str]:
    if trial.games < trial.wanted and trial.timed:
        yield f"Play was stopped early, after {counted(trial.games, 'game', commas=True)}."
    elif trial.games < trial.wanted:
        wanted = counted(trial.wanted, "game", commas=True)
        yield f"Play was stopped after {trial.games:,} of {wanted}."


def _setbacks(report: ReportData) -> Iterator[str]:
    for simulation in report.simulations:
        counts = {"failed on a fault in the rules": simulation.failed}
        counts["did not finish"] = simulation.unfinished
        if parts := [f"{count:,} {how}" for how, count in counts.items() if count]:
            which = "" if simulation is report else f" of {simulation.title}"
            yield (
                f"Of {counted(report.trial.games, 'game', commas=True)}{which}, {series(parts)}. "
                "Such games are left out of every figure, which may skew it."
            )


def who_wins(simulation: SimulationData) -> str:
    rates, figures = simulation.win_rates, simulation.figures
    even, one = f"{simulation.even_share:.1%}", rival(simulation)
    if won := figures.get("won"):
        who = "players win together" if len(rates) > 1 else "player wins"
        return f"The {who} in {percent(won.mean)} of games ({span(won.figure, won.interval, 1)})."
    if simulation.finished < FEWEST_GAMES:
        return f"It takes at least {FEWEST_GAMES} finished games to judge the {one}s."
    if seats := simulation.favoured_seats():
        wins = (figures[f"wins.{seat}"] for seat in seats)
        edges = [f"{whose(won.figure)} wins {won.mean:.1%}" for won in wins]
        who = f"One {one} has" if len(seats) == 1 else f"Some {one}s have"
        return f"{who} a clear edge: {series(edges)} of games, where an even share is {even}."
    return f"No {one} has a clear edge: they win from {min(rates):.1%} to {max(rates):.1%}."


def how_it_ends(simulation: SimulationData, *, always: bool) -> Iterator[str]:
    endings = simulation.endings
    if len(endings) > 1:
        ways = [f"{percent(e.mean)} {e.figure.label}" for e in endings[:MOST_NAMED]]
        yield f"Games end in several ways: {'; '.join(ways)}."
    elif always and endings:
        yield f"Every game ends {endings[0].figure.label}."
    if short := simulation.out_of_rounds:
        share = capitalised(percent(short / simulation.finished))
        yield f"{share} of games merely run out of rounds, with no goal reached."


def _rotated(simulation: SimulationData) -> Iterator[str]:
    if bots := [e for e in simulation.figures.values() if e.figure.group == "bot"]:
        rates = {
            e.figure.key.removeprefix("bot."): f"{e.mean:.1%} ({span(e.figure, e.interval, 1)})"
            for e in bots
        }
        wins = [f"`{bot}` wins {rate}" for bot, rate in rates.items()]
        even = f"{simulation.even_share:.1%}"
        yield f"For each seat that it holds, {series(wins)}, where an even share is {even}."


def of_simulation(simulation: SimulationData) -> Iterator[str]:
    figures = simulation.figures
    yield from _rotated(simulation)
    yield who_wins(simulation)
    low, high = (quantile(simulation.histograms["score"], share) for share in (0.1, 0.9))
    margin, length = (shown(figures[k].figure, figures[k].mean) for k in ("margin", "decisions"))
    ties = figures["ties"]
    tied = f"{percent(ties.mean)} of games are {'drawn' if ties.figure.label == DRAWS else 'tied'}"
    contest = f" The winning margin is {margin} on average, and {tied}."
    yield f"Most scores lie from {low:,} to {high:,}.{'' if 'won' in figures else contest}"
    yield f"A game takes {length} decisions on average."
    yield from how_it_ends(simulation, always=False)
    yield from own_parts(simulation, simulation.variants, always=False)
    unused = [e.figure for e in figures.values() if e.figure.group == "use" and not e.used_in]
    if others := [figure for figure in unused if not figure.variant]:
        yield f"Never used: {named(others)}."


def own_parts(
    simulation: SimulationData, variants: Sequence[str], *, always: bool
) -> Iterator[str]:
    """What the house rule brought: all that was never used, and how much a few of the rest were."""
    own = [e for e in simulation.figures.values() if e.figure.variant in variants]
    unused = [estimate.figure for estimate in own if not estimate.used_in]
    if len(unused) > MOST_NAMED:
        how = f"never used{_among(simulation)}"
        yield f"These parts of your house rule were {how}: {named(unused)}."
    else:
        yield from (never(figure, simulation) for figure in unused)
    for estimate in [e for e in own if e.used_in] if always and len(own) <= MOST_NAMED else ():
        role, path = estimate.figure.label.split()
        yield (
            f"Your {role} `{path}` {_VERBS.get(role, 'ran')} in {percent(estimate.used_in)} of "
            f"games, {shown(estimate.figure, estimate.mean)} times a game on average."
        )


def _among(simulation: SimulationData) -> str:
    """What never ran in a finished game may well be what stopped the others."""
    return " in a game that finished" if simulation.failed or simulation.unfinished else ""


def never(figure: Figure, simulation: SimulationData) -> str:
    role, path = figure.label.split()
    how = {"trigger": "never fired", "option": "was never chosen"}.get(role, "never ran")
    return f"Your {role} `{path}` {how}{_among(simulation)}."


def named(figures: Sequence[Figure]) -> str:
    return first_few(["the {} `{}`".format(*figure.label.split()) for figure in figures])


def first_few(names: Sequence[str], most: int = MOST_NAMED) -> str:
    rest = len(names) - most
    return series([*names[:most], *[counted(rest, "other", commas=True)] * (rest > 0)])


def whose(figure: Figure) -> str:
    return f"team {figure.team}" if figure.team else f"seat {figure.seat}"
