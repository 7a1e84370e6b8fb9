"""The sentences of a comparison or a sweep: first of all, what a player would notice."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from rulewright.bots.search import blind_decisions
from rulewright.dsl.diagnostics import series
from rulewright.interpreter.words.wording import capitalised
from rulewright.simulation.figures import Figure
from rulewright.simulation.reports.findings import (
    MOST_NAMED,
    named,
    never,
    of_simulation,
    own_parts,
    rival,
    warnings,
    who_played,
    whose,
)
from rulewright.simulation.reports.numbers import percent, places_to_tell_apart, shown
from rulewright.simulation.results import (
    ComparisonData,
    Difference,
    ReportData,
    SimulationData,
    SweepData,
)
from rulewright.simulation.statistics import FEWEST_GAMES

_MOST_CHANGES = 6
_NOTICED = 1.03
_FEELS = {"decisions": ("shorter", "longer"), "margin": ("closer", "less close")}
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


def findings(report: ReportData) -> list[str]:
    sentences = warnings(report)
    if isinstance(report, ComparisonData):
        sentences += _of_comparison(report)
    elif isinstance(report, SweepData):
        sentences += _of_sweep(report)
    elif isinstance(report, SimulationData) and report.finished:
        sentences += of_simulation(report)
    blind = sum(simulation.blind_decisions for simulation in report.simulations)
    return [*sentences, *[blind_decisions(blind)] * bool(blind), who_played(report.trial)]


def _of_comparison(comparison: ComparisonData) -> Iterator[str]:
    base, variant, differences = comparison.base, comparison.variant, comparison.differences
    results = [d for d in differences.values() if d.figure.group != "use"]
    own = own_parts(variant, _added(comparison), always=True)
    if not comparison.pairs:
        yield "No game finished under both rules, so there is nothing to compare."
        yield from own
    elif all(difference.identical for difference in results):
        yield from ("No change: every game came out just the same under both rules.", *own)
    elif comparison.pairs < FEWEST_GAMES:
        yield f"It takes at least {FEWEST_GAMES} finished pairs of games to judge a change."
        yield from own
    else:
        yield from (*_in_play(comparison), *own, *_whom_it_helps(comparison))
        yield from (*_more_and_less(comparison), *_feel(comparison))
        yield from (*_other_changes(comparison), *_unchanged(comparison))
    lost = [d.figure for d in comparison.changes if d.figure.group == "use" and not d.after]
    if lost := [figure for figure in lost if figure.variant in (None, *base.variants)]:
        yield f"No longer used: {named(lost)}."


def _in_play(comparison: ComparisonData) -> Iterator[str]:
    if touched := comparison.touched:
        if touched.mean:
            yield f"It changes the length, scores or winner of {percent(touched.mean)} of games."
        elif comparison.skill or set(comparison.trial.bots) != {"random"}:
            yield (
                f"It changed none of {touched.games:,} games between bots that played alike. Any "
                "change below comes of the bots, which learned each set of rules apart."
            )


def _whom_it_helps(comparison: ComparisonData) -> Iterator[str]:
    changes = _worth_a_sentence(comparison)
    wins = [d for d in changes if d.figure.group == "wins"]
    favoured = comparison.base.favoured_seats(), comparison.variant.favoured_seats()
    wins.sort(key=lambda d: (d.figure.seat not in favoured[0], -round(abs(d.change), 9), -d.change))
    for difference in wins[: min(2, comparison.base.rivals - 1)]:
        seat, who = difference.figure.seat, capitalised(whose(difference.figure))
        even = comparison.base.even_share
        if seat in favoured[0] and difference.after <= even:
            yield f"{who} loses its edge: its share of wins {_move(difference)}."
        elif seat in favoured[0]:
            yield f"{who}'s edge {_move(difference)} of games won, where {even:.1%} is even."
        else:
            edge = ", which gives it an edge" if seat in favoured[1] else ""
            yield f"{who}'s share of wins {_move(difference)}{edge}."
    for difference in changes:
        if difference.figure.key == "won":
            how = "easier" if difference.change > 0 else "harder"
            yield f"The game is {how}: {_subject(difference.figure)} {_move(difference)}."
        elif difference.figure.group == "bot":
            yield f"{capitalised(_subject(difference.figure))} {_move(difference)}."


def _more_and_less(comparison: ComparisonData) -> Iterator[str]:
    """Beyond what follows from the game's length. Parts that always run together count as one."""
    length = comparison.differences["decisions"]
    pace = length.after / length.before if length.before else 1

    def growth(difference: Difference) -> float:
        return difference.after / max(difference.before, 1e-9)

    used = (d for d in comparison.changes if d.figure.group == "use" and d.after)
    old = [d for d in used if d.figure.variant in (None, *comparison.base.variants)]
    distinct = {(d.before, d.after): d for d in reversed(old)}.values()
    ranked = sorted(distinct, key=lambda d: (growth(d), d.figure.key))
    more = [d for d in reversed(ranked) if growth(d) > max(1, pace) * _NOTICED]
    less = [d for d in ranked if growth(d) < min(1, pace) / _NOTICED]
    for word, chosen in (("More", more), ("Less", less)):
        if moves := [f"{named([d.figure])} {_move(d)}" for d in chosen[: MOST_NAMED - 1]]:
            yield f"{word} often, in times a game: {series(moves)}."


def _is_felt(difference: Difference) -> bool:
    less, more = sorted((difference.before, difference.after))
    return difference.figure.key in _FEELS and more > less * _NOTICED


def _feel(comparison: ComparisonData) -> Iterator[str]:
    for difference in filter(_is_felt, reversed(_worth_a_sentence(comparison))):
        how = _FEELS[difference.figure.key][difference.change > 0]
        yield f"Games are {how}: {_subject(difference.figure)} {_move(difference)}."
    if (skill := comparison.skill) and skill.clear:
        how = "less lucky" if skill.change > 0 else "luckier"
        yield f"Games are {how}: a trained bot's share of wins against random ones {_move(skill)}."


def _other_changes(comparison: ComparisonData) -> Iterator[str]:
    changes = _worth_a_sentence(comparison)
    # Where the figure for the whole table moved, those for each seat only repeat it.
    moved = {d.figure.group for d in changes if not d.figure.seat} | {"wins"}
    others = [d for d in changes if not (d.figure.seat and d.figure.group in moved)]
    others = [
        d for d in others if not (_is_felt(d) or d.figure.key == "won" or d.figure.group == "bot")
    ]
    for difference in others[:_MOST_CHANGES]:
        yield f"{capitalised(_subject(difference.figure))} {_move(difference)}."
    if more := others[_MOST_CHANGES:]:
        yield f"There is also a clear change in {series([_subject(d.figure) for d in more])}."


def _telling(comparison: ComparisonData) -> list[Difference]:
    results = (d for d in comparison.differences.values() if d.figure.group != "use")
    return [difference for difference in results if not difference.figure.idle]


def _steady_topics(results: Sequence[Difference]) -> list[str]:
    steady = {d.figure.key.partition(".")[0] for d in results}
    steady -= {d.figure.key.partition(".")[0] for d in results if d.clear}
    return [words for key, words in _TOPICS.items() if key in steady]


def _unchanged(comparison: ComparisonData) -> Iterator[str]:
    results = _telling(comparison)
    topics = _steady_topics(results)
    if topics := topics + ["luck"] * bool(comparison.skill and not comparison.skill.clear):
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
        level = [value for value, c in judged.items() if not c.variant.favoured_seats()]
        if level:
            yield f"No {one} has a clear edge at {sweep.setting} = {_runs(level, list(judged))}."
        else:
            yield f"At every value, some {one} has a clear edge."
    first = next(iter(judged.values()))
    for key, estimate in first.variant.figures.items():
        uses = (c.variant.figures.get(key) for c in judged.values())
        if estimate.figure.variant in _added(first) and not any(e and e.used_in for e in uses):
            yield never(estimate.figure, first.variant)


def _worth_a_sentence(comparison: ComparisonData) -> list[Difference]:
    """Between two sides the spread only repeats the margin, as a sole part repeats the score."""
    groups = [difference.figure.group for difference in comparison.differences.values()]
    changes = [d for d in _telling(comparison) if d.clear]
    changes = [d for d in changes if d.figure.key != "spread" or comparison.base.rivals > 2]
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


def _subject(figure: Figure) -> str:
    seat = f"{whose(figure)}'s"
    by_group = {
        "wins": f"{seat} share of wins",
        "bot": f"the share of wins for `{figure.key.removeprefix('bot.')}`",
        "ending": f"the share of games that end {figure.label}",
        "score": f"{seat} average score",
        "length": f"{seat} number of turns",
        "part": f'the score from "{figure.label}"',
    }
    return _SUBJECTS.get(figure.key) or by_group.get(figure.group) or f'"{figure.label}"'


def _move(difference: Difference) -> str:
    figure, digits = difference.figure, places_to_tell_apart(difference)
    before, after = (shown(figure, v, digits) for v in (difference.before, difference.after))
    return f"{'rises' if difference.change > 0 else 'falls'} from {before} to {after}"
