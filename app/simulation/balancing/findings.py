"""The sentences of a study. An *alarm* is one that a fair game would not get."""

from collections.abc import Iterator, Sequence

from rulewright.interpreter.words.wording import capitalised
from rulewright.simulation.balancing.results import (
    DEALT,
    FORCED,
    KEPT,
    PLAYING,
    TAKING,
    BalanceData,
    Unit,
    Worth,
)
from rulewright.simulation.reports import findings as usual
from rulewright.simulation.reports.numbers import percent, shown
from rulewright.simulation.statistics import FEWEST_GAMES, quantile

_MOST_NAMED = 5
_MOSTLY_LUCK, _MOSTLY_SKILL = 0.2, 0.7  # of the way from an even share to every game
_HOW = {
    TAKING: "a player who may never take it loses {amount}",
    PLAYING: "a player who plays it only when forced loses {amount}",
    DEALT: "being dealt one gains a player {amount}",
    KEPT: "having one at the end gains a player {amount}",
}


def findings(report: BalanceData) -> list[str]:
    games, sentences = report.games, list(usual.warnings(report))
    if games.finished >= FEWEST_GAMES:
        sentences += [
            *_seats(report),
            *_caution(report),
            *_pieces(report),
            *_verdicts(report, report.options),
        ]
        sentences += [*_ladder(report), *_shape(report)]
    elif games.finished:
        sentences.append(f"It takes at least {FEWEST_GAMES} finished games to judge anything.")
    return [*sentences, usual.who_played(report.trial)]


def alarms(report: BalanceData) -> list[str]:
    seats = _seats(report) if report.favoured else ()
    return [*seats, *_verdicts(report, report.pieces), *_verdicts(report, report.options)]


def number(unit: Unit, value: float, sign: str = "") -> str:
    return f"{100 * value:{sign}z.1f}" if unit == "wins" else f"{value:{sign}z.2f}"


def amount(report: BalanceData, value: float) -> str:
    return f"{number(report.unit, value)} {'wins in 100' if report.unit == 'wins' else 'points'}"


def _range(report: BalanceData, worth: Worth) -> str:
    low, high = (number(report.unit, end) for end in worth.interval)
    return f"{amount(report, worth.worth)} ({low} to {high})"


def _name(report: BalanceData, worth: Worth) -> str:
    return f"`{worth.name}`" if worth in report.pieces else f"the option `{worth.name}`"


def _names(report: BalanceData, worths: Sequence[Worth]) -> str:
    return usual.first_few([_name(report, worth) for worth in worths], _MOST_NAMED)


def _seats(report: BalanceData) -> Iterator[str]:
    games = report.games
    if not report.favoured and games.favoured_seats() and "won" not in games.figures:
        low, high = min(games.win_rates), max(games.win_rates)
        yield f"The {usual.rival(games)}s are nearly level: they win from {low:.1%} to {high:.1%}."
    else:
        yield usual.who_wins(games)


def _caution(report: BalanceData) -> Iterator[str]:
    if report.favoured and report.ladder and not report.has_luck:
        yield (
            "With no dice or shuffles, these bots keep to a few lines of play, which may flatter a "
            "seat. Confirm it with `simulate --bots search`."
        )


def _pieces(report: BalanceData) -> Iterator[str]:
    judged = [worth for worth in report.pieces if worth.measured_by]
    yield from _verdicts(report, report.pieces)
    if len(judged) > 1 and not any(worth.verdict == "too strong" for worth in judged):
        best = judged[0]
        if best.effect.widened[0] > 0:
            how = _HOW[best.measured_by or ""].format(amount=_range(report, best))
            yield f"No piece is clearly too strong. The strongest is `{best.name}`: {how}."
        else:
            yield "No piece is clearly too strong, or clearly gains a player anything."
    if harmful := [w for w in judged[::-1] if w.effect.widened[1] < 0 and not w.verdict]:
        worst = f"`{harmful[0].name}` is worth {_range(report, harmful[0])}"
        yield f"Players do better without {_names(report, harmful)}: {worst}."
    kinds = {worth.kind for worth in judged}
    if unmet := [w for w in report.pieces if w.kind in kinds and not w.measured_by]:
        yield f"Too seldom chosen, dealt or kept to judge: {_names(report, unmet)}."


def _verdicts(report: BalanceData, worths: Sequence[Worth]) -> Iterator[str]:
    rest = [worth for worth in worths if worth.measured_by and worth.verdict != "too strong"]
    for worth in (worth for worth in worths if worth.verdict == "too strong"):
        how = _HOW[worth.measured_by or ""].format(amount=_range(report, worth))
        after = "Nothing else at that decision is worth choosing."
        if worths is report.pieces:
            peer = next((other for other in rest if other.kind == worth.kind), rest[0])
            after = f"The next is `{peer.name}`, at {amount(report, peer.worth)}."
        yield f"{capitalised(_name(report, worth))} is too strong: {how}. {after}"
    for way, verb in ((TAKING, "taking"), (PLAYING, "playing")):
        useless = [w for w in worths if w.verdict == "never worth it" and w.measured_by == way]
        if useless:
            least = min(-worth.effects[FORCED[way]].worth for worth in useless)
            are, it, floor = ("is", "it", "") if len(useless) == 1 else ("are", "one", "at least ")
            yield (
                f"{capitalised(_names(report, useless))} {are} never worth {verb} while there is "
                f"a choice: a player who never does loses nothing, and {verb} {it} once costs "
                f"{floor}{amount(report, least)}."
            )


def _ladder(report: BalanceData) -> Iterator[str]:
    games, ladder = report.games, report.ladder
    if len(ladder) > 1 and "won" in games.figures:
        low, high = (
            percent(rung.result.worth) if report.unit == "wins" else f"{rung.result.worth:z.1f}"
            for rung in (ladder[0], ladder[-1])
        )
        verb = "win" if report.unit == "wins" else "score"
        yield f"Skill: `{ladder[0].bot}` players {verb} {low}, and `{ladder[-1].bot}` ones {high}."
    elif ladder and ladder[-1].rival == "random":
        best, even = ladder[-1].result.worth, 1 / games.rivals
        skill = (best - even) / (1 - even)
        verdict = "It is mostly luck" if skill < _MOSTLY_LUCK else "Both luck and skill count"
        verdict = "It is mostly skill" if skill > _MOSTLY_SKILL else verdict
        yield (
            f"{verdict}, as far as these bots can tell: `{ladder[-1].bot}` wins {percent(best)} "
            f"of games against `random`, where an even share is {percent(even)}."
        )
        if steps := ladder[:-1]:
            up = sum(rung.result.widened[0] > even for rung in steps)
            yield f"Of {len(steps)} ever better bots, {up} clearly beat the one before."


def _shape(report: BalanceData) -> Iterator[str]:
    games, shape = report.games, report.shape
    yield from usual.how_it_ends(games, always=True)
    low, high = (quantile(games.histograms["decisions"], share) for share in (0.1, 0.9))
    length = f"{low:,}" if low == high else f"from {low:,} to {high:,}"
    yield f"Most games take {length} decisions, of which {percent(shape.no_choice)} are forced."
    if changes := shape.lead_changes:
        yield f"The lead changes hands {shown(changes.figure, changes.mean)} times a game."
    elif "won" not in games.figures:
        yield "Scores name no leader before the end, so there is no lead to follow."
    if shape.comebacks and shape.decided:
        yield (
            f"The winner was behind at half-way in {percent(shape.comebacks.mean)} of games, and "
            f"on average leads for good once {percent(shape.decided.mean)} of the game is played."
        )
