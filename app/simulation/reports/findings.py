"""The few plain sentences that a report opens with. They claim only what is clear."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from rulewright.bots.search import blind_decisions
from rulewright.dsl.diagnostics import series
from rulewright.interpreter.wording import capitalised
from rulewright.simulation.figures import DRAWS, Figure
from rulewright.simulation.reports.numbers import percent, places_to_tell_apart, shown
from rulewright.simulation.results import (
    ComparisonData,
    Difference,
    ReportData,
    SimulationData,
    SweepData,
    Trial,
)
from rulewright.simulation.statistics import FEWEST_GAMES, RISK, quantile, wilson_interval
from rulewright.text import counted

_MOST_NAMED = 4
_MOST_CHANGES = 6
_SUBJECTS = {
    "won": "the share of games won",
    "ties": "the share of games that are tied",
    "no_winner": "the share of games with no winner",
    "margin": "the winning margin",
    "spread": "the spread from first to last",
    "score": "the average score",
    "decisions": "the number of decisions in a game",
}
_TOPICS = {
    "wins": "who wins",
    "won": "the share of games won",
    "ties": "ties",
    "margin": "the winning margin",
    "score": "scores",
    "decisions": "the length of a game",
}
_VERBS = {"trigger": "fired", "option": "was chosen"}


def findings(report: ReportData) -> list[str]:
    sentences = [*_stopped(report.trial), *_setbacks(report)]
    if isinstance(report, ComparisonData):
        sentences += _of_comparison(report)
    elif isinstance(report, SweepData):
        sentences += _of_sweep(report)
    elif isinstance(report, SimulationData) and report.finished:
        sentences += _of_simulation(report)
    blind = sum(simulation.blind_decisions for simulation in report.simulations)
    return [*sentences, *[blind_decisions(blind)] * bool(blind), who_played(report.trial)]


def who_played(trial: Trial) -> str:
    if set(trial.bots) == {"random"}:
        return (
            "Every seat was played by `random`, which does not try to win. "
            "For players who do, use the bot `trained`."
        )
    if len(set(trial.bots)) == 1:
        return f"Every seat was played by `{trial.bots[0]}`."
    seats = [f"`{bot}` in seat {seat}" for seat, bot in enumerate(trial.bots, 1)]
    return f"The bots were {series(seats)}, so a seat's results show its bot's skill too."


def favoured_seats(simulation: SimulationData) -> list[int]:
    """Those that clearly win more than an even share. A team's first seat stands for it."""
    rates, games = simulation.win_rates, simulation.finished
    lows = [wilson_interval(rate, games, RISK / len(rates))[0] for rate in rates]
    above = [seat for seat, low in enumerate(lows, 1) if low > even_share(simulation)]
    above = [seat for seat in above if not simulation.figures[f"wins.{seat}"].figure.idle]
    return above if games >= FEWEST_GAMES else []


def rival(simulation: SimulationData) -> str:
    """What competes for wins."""
    return "team" if any(e.figure.team for e in simulation.figures.values()) else "seat"


def even_share(simulation: SimulationData) -> float:
    wins = [e for e in simulation.figures.values() if e.figure.group == "wins"]
    rates = [e.mean for e in wins if not e.figure.idle]
    return sum(rates) / max(1, len(rates))


def _stopped(trial: Trial) -> Iterator[str]:
    if trial.games < trial.wanted:
        wanted = counted(trial.wanted, "game", commas=True)
        yield f"Play was stopped after {trial.games:,} of {wanted}."


def _setbacks(report: ReportData) -> Iterator[str]:
    for simulation in report.simulations:
        counts = {"failed on a fault in the rules": simulation.failed}
        counts["did not finish"] = simulation.unfinished
        if parts := [f"{count:,} {how}" for how, count in counts.items() if count]:
            whose = "" if simulation is report else f" of {simulation.title}"
            yield (
                f"Of {counted(report.trial.games, 'game', commas=True)}{whose}, {series(parts)}. "
                "Such games are left out of every figure, which may skew it."
            )


def _of_simulation(simulation: SimulationData) -> Iterator[str]:
    rates, figures = simulation.win_rates, simulation.figures
    even, one = f"{even_share(simulation):.1%}", rival(simulation)
    if "won" in figures:
        who = "players win together" if len(rates) > 1 else "player wins"
        yield f"The {who} in {percent(figures['won'].mean)} of games."
    elif simulation.finished < FEWEST_GAMES:
        yield f"It takes at least {FEWEST_GAMES} finished games to judge the {one}s."
    elif seats := favoured_seats(simulation):
        wins = (figures[f"wins.{seat}"] for seat in seats)
        edges = [f"{_whose(won.figure)} wins {won.mean:.1%}" for won in wins]
        who = f"One {one} has" if len(seats) == 1 else f"Some {one}s have"
        yield f"{who} a clear edge: {series(edges)} of games, where an even share is {even}."
    else:
        yield f"No {one} has a clear edge: they win from {min(rates):.1%} to {max(rates):.1%}."
    low, high = (quantile(simulation.histograms["score"], share) for share in (0.1, 0.9))
    margin, length = (shown(figures[k].figure, figures[k].mean) for k in ("margin", "decisions"))
    ties = figures["ties"]
    tied = f"{percent(ties.mean)} of games are {'drawn' if ties.figure.label == DRAWS else 'tied'}"
    contest = f" The winning margin is {margin} on average, and {tied}."
    yield f"Most scores lie from {low:,} to {high:,}.{'' if 'won' in figures else contest}"
    yield f"A game takes {length} decisions on average."
    yield from _own_parts(simulation, simulation.variants, always=False)
    unused = [e.figure for e in figures.values() if e.figure.group == "use" and not e.used_in]
    if others := [figure for figure in unused if not figure.variant]:
        yield f"Never used: {_named(others)}."


def _of_comparison(comparison: ComparisonData) -> Iterator[str]:
    base, variant, differences = comparison.base, comparison.variant, comparison.differences
    results = [d for d in differences.values() if d.figure.group != "use"]
    if not comparison.pairs:
        yield "No game finished under both rules, so there is nothing to compare."
    elif all(difference.identical for difference in results):
        yield "No change: every game came out just the same under both rules."
    elif comparison.pairs < FEWEST_GAMES:
        yield f"It takes at least {FEWEST_GAMES} finished pairs of games to judge a change."
    else:
        yield from _changes(comparison)
        yield from _unchanged(comparison)
    yield from _own_parts(variant, _added(comparison), always=True)
    lost = [d.figure for d in comparison.changes if d.figure.group == "use" and not d.after]
    if lost := [figure for figure in lost if figure.variant in (None, *base.variants)]:
        yield f"No longer used: {_named(lost)}."


def _changes(comparison: ComparisonData) -> Iterator[str]:
    changes = _worth_a_sentence(comparison)
    wins = [d for d in changes if d.figure.group == "wins"]
    favoured = favoured_seats(comparison.base), favoured_seats(comparison.variant)
    wins.sort(key=lambda d: (d.figure.seat not in favoured[0], -round(abs(d.change), 9), -d.change))
    for difference in wins[: min(2, _rivals(comparison) - 1)]:
        seat, who = difference.figure.seat, capitalised(_whose(difference.figure))
        if seat in favoured[0]:
            even = even_share(comparison.base)
            yield f"{who}'s edge {_move(difference)} of games won, where {even:.1%} is even."
        else:
            edge = ", which gives it an edge" if seat in favoured[1] else ""
            yield f"{who}'s share of wins {_move(difference)}{edge}."
    # Where the figure for the whole table moved, those for each seat only repeat it.
    moved = {d.figure.group for d in changes if not d.figure.seat} | {"wins"}
    others = [d for d in changes if not (d.figure.seat and d.figure.group in moved)]
    for difference in others[:_MOST_CHANGES]:
        yield f"{capitalised(_subject(difference.figure))} {_move(difference)}."
    if more := others[_MOST_CHANGES:]:
        yield f"There is also a clear change in {series([_subject(d.figure) for d in more])}."


def _telling(comparison: ComparisonData) -> list[Difference]:
    results = (d for d in comparison.differences.values() if d.figure.group != "use")
    return [difference for difference in results if not difference.figure.idle]


def _rivals(comparison: ComparisonData) -> int:
    return sum(difference.figure.group == "wins" for difference in _telling(comparison))


def _steady_topics(results: Sequence[Difference]) -> list[str]:
    steady = {d.figure.key.partition(".")[0] for d in results}
    steady -= {d.figure.key.partition(".")[0] for d in results if d.clear}
    return [words for key, words in _TOPICS.items() if key in steady]


def _unchanged(comparison: ComparisonData) -> Iterator[str]:
    results = _telling(comparison)
    if topics := _steady_topics(results):
        yield f"There is no clear change in {series(topics, 'or')}."
    ends = [abs(end) for d in results if d.figure.group == "wins" for end in d.interval or ()]
    if _TOPICS["wins"] in topics and max(ends) > 0.02:
        yield (
            f"A {rival(comparison.base)}'s share of wins could still have moved by up to "
            f"{100 * max(ends):.1f} percentage points. More games would narrow that."
        )


def _of_sweep(sweep: SweepData) -> Iterator[str]:
    judged = {value: c for value, c in sweep.comparisons.items() if c.pairs >= FEWEST_GAMES}
    if len(judged) < len(sweep.comparisons):
        yield f"A value is judged only if it has at least {FEWEST_GAMES} finished pairs of games."
    if not judged:
        return
    moved: dict[Figure, list[str]] = {}
    for value, comparison in judged.items():
        for difference in _worth_a_sentence(comparison):
            if difference.figure.group == "wins" or not difference.figure.seat:
                moved.setdefault(difference.figure, []).append(value)
    for figure in sorted(moved, key=lambda f: f.group != "wins")[:_MOST_CHANGES]:
        at = {
            v: c.differences[figure.key].after
            for v, c in judged.items()
            if figure.key in c.differences
        }
        low, high = (
            f"{shown(figure, at[value])} at {sweep.setting} = {value}"
            for value in (min(at, key=at.__getitem__), max(at, key=at.__getitem__))
        )
        reach = f"runs from {low} to {high}" if low != high else f"is {low}"
        where = f"It differs clearly from the base at {_runs(moved[figure], list(judged))}."
        yield f"{capitalised(_subject(figure))} {reach}. {where}"
    results, one = [d for c in judged.values() for d in _telling(c)], rival(sweep.base)
    if topics := _steady_topics(results):
        yield f"At no value is there a clear change in {series(topics, 'or')}."
    if any(d.clear for d in results if d.figure.group == "wins"):
        level = [value for value, c in judged.items() if not favoured_seats(c.variant)]
        if level:
            yield f"No {one} has a clear edge at {sweep.setting} = {_runs(level, list(judged))}."
        else:
            yield f"At every value, some {one} has a clear edge."
    first = next(iter(judged.values()))
    for key, estimate in first.variant.figures.items():
        uses = (c.variant.figures.get(key) for c in judged.values())
        if estimate.figure.variant in _added(first) and not any(e and e.used_in for e in uses):
            yield _never(estimate.figure, first.variant)


def _worth_a_sentence(comparison: ComparisonData) -> list[Difference]:
    """Between two sides the spread only repeats the margin, as a sole part repeats the score."""
    groups = [difference.figure.group for difference in comparison.differences.values()]
    changes = [d for d in _telling(comparison) if d.clear]
    changes = [d for d in changes if d.figure.key != "spread" or _rivals(comparison) > 2]
    return [d for d in changes if d.figure.group != "part" or groups.count("part") > 1]


def _runs(values: Sequence[str], every: Sequence[str]) -> str:
    """Neighbours in the sweep are joined: `0 to 3 and 8`."""
    words: list[str] = []
    for wanted, group in groupby(every, key=values.__contains__):
        run = list(group) if wanted else []
        words += [f"{run[0]} to {run[-1]}"] if len(run) > 2 else run
    return series(words)


def _added(comparison: ComparisonData) -> list[str]:
    return [name for name in comparison.variant.variants if name not in comparison.base.variants]


def _own_parts(
    simulation: SimulationData, variants: Sequence[str], *, always: bool
) -> Iterator[str]:
    """What the house rule brought: all that was never used, and how much a few of the rest were."""
    own = [e for e in simulation.figures.values() if e.figure.variant in variants]
    unused = [estimate.figure for estimate in own if not estimate.used_in]
    if len(unused) > _MOST_NAMED:
        never = f"never used{_among(simulation)}"
        yield f"These parts of your house rule were {never}: {_named(unused)}."
    else:
        yield from (_never(figure, simulation) for figure in unused)
    for estimate in [e for e in own if e.used_in] if always and len(own) <= _MOST_NAMED else ():
        role, path = estimate.figure.label.split()
        yield (
            f"Your {role} `{path}` {_VERBS.get(role, 'ran')} in {percent(estimate.used_in)} of "
            f"games, {shown(estimate.figure, estimate.mean)} times a game on average."
        )


def _among(simulation: SimulationData) -> str:
    """What never ran in a finished game may well be what stopped the others."""
    return " in a game that finished" if simulation.failed or simulation.unfinished else ""


def _never(figure: Figure, simulation: SimulationData) -> str:
    role, path = figure.label.split()
    how = {"trigger": "never fired", "option": "was never chosen"}.get(role, "never ran")
    return f"Your {role} `{path}` {how}{_among(simulation)}."


def _named(figures: Sequence[Figure]) -> str:
    names = ["the {} `{}`".format(*figure.label.split()) for figure in figures[:_MOST_NAMED]]
    rest = len(figures) - len(names)
    return series([*names, *([counted(rest, "other", commas=True)] if rest else [])])


def _whose(figure: Figure) -> str:
    return f"team {figure.team}" if figure.team else f"seat {figure.seat}"


def _subject(figure: Figure) -> str:
    seat = f"{_whose(figure)}'s"
    by_group = {
        "wins": f"{seat} share of wins",
        "score": f"{seat} average score",
        "length": f"{seat} number of turns",
        "part": f'the score from "{figure.label}"',
    }
    return _SUBJECTS.get(figure.key) or by_group.get(figure.group) or f'"{figure.label}"'


def _move(difference: Difference) -> str:
    figure, digits = difference.figure, places_to_tell_apart(difference)
    before, after = (shown(figure, v, digits) for v in (difference.before, difference.after))
    return f"{'rises' if difference.change > 0 else 'falls'} from {before} to {after}"
