"""A study as tables and charts, and as JSON."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from rulewright.simulation.balancing.findings import alarms, findings, number
from rulewright.simulation.balancing.results import (
    DEALT,
    KEPT,
    PLAYING,
    TAKING,
    BalanceData,
    Effect,
    Unit,
    Worth,
)
from rulewright.simulation.reports import charts, data, layout
from rulewright.simulation.reports.numbers import percent
from rulewright.simulation.reports.page import Page, Row, Section
from rulewright.simulation.results import Estimate

_MOST_SHOWN = 30
_UNITS, _SCALES = {"wins": "Wins in 100 games", "points": "Points"}, {"wins": 100, "points": 1}
_WAYS = {TAKING: "taking", PLAYING: "playing", DEALT: "being dealt", KEPT: "keeping"}
_METHOD = (
    "Each game is played again with one player barred from something, and what they then lose is "
    "its worth. A piece that nobody chooses is judged by being dealt it, or by having it at the "
    "end. An interval is where the true figure lies, 19 times in 20. Verdicts allow for the number "
    "of things tried, and hold for these bots: people may find uses that they miss."
)


def page_of(report: BalanceData) -> Page:
    games = report.games
    sections = [
        _worths("Pieces", report, report.pieces),
        _worths("Options", report, report.options),
        layout.summed_up("Who wins", games),
        _ladder(report),
        layout.summed_up("How it ends", games),
        layout.summed_up("Length of a game", games),
        _lead(report),
    ]
    lines = [layout.trial_line(report.trial), *games.notices]
    troubles = list(layout.troubles(report))
    return Page(games.title, lines, findings(report), sections, troubles, _METHOD)


def _cells(unit: Unit, effect: Effect, sign: str = "+") -> list[str]:
    ends = (number(unit, end, sign) for end in effect.interval)
    return [number(unit, effect.worth, sign), " to ".join(ends)]


def _worths(title: str, report: BalanceData, worths: Sequence[Worth]) -> Section:
    """Of a long list, only the two ends and those with a verdict are at the front."""
    judged = [worth for worth in worths if worth.measured_by]
    ends = {w.name for w in (*judged[: _MOST_SHOWN * 2 // 3], *judged[-_MOST_SHOWN // 3 :])}
    front = [worth for worth in judged if worth.name in ends or worth.verdict]

    def row(worth: Worth) -> Row:
        cells = [worth.name, "", "", "not judged"]
        if worth.measured_by:
            cells[1:] = [*_cells(report.unit, worth.effect), _WAYS[worth.measured_by]]
        taken = percent(worth.taken / worth.offered) if worth.offered else ""
        cells += [f"{worth.offered:.2f}" if worth.offered else "", taken, worth.verdict or ""]
        return Row(cells, bool(worth.verdict), minor=worth not in front)

    headers = ["", "Worth", "95% interval", "By", "Offers", "Taken", ""]
    unit = _UNITS[report.unit].lower()
    note = f"Worth is in {unit}. Offers to take it, or else to play it, are in one game."
    section = Section(title, headers, list(map(row, worths)), note if judged else "")
    section.rest = "The others"
    if front:
        points = {w.name: (w.worth, w.interval) for w in front}
        marked = [worth.name for worth in front if worth.verdict]
        scale = _SCALES[report.unit]
        section.rankings.append(charts.ranking(_UNITS[report.unit], points, marked, scale))
    return section


def _ladder(report: BalanceData) -> Section:
    together = "won" in report.games.figures
    unit = report.unit if together else "wins"
    names = [r.bot if together else f"{r.bot} against {r.rival}" for r in report.ladder]
    rungs = dict(zip(names, (rung.result for rung in report.ladder), strict=True))
    rows = [Row([name, *_cells(unit, r, ""), f"{r.games:,}"]) for name, r in rungs.items()]
    section = Section("Luck and skill", ["", _UNITS[unit], "95% interval", "Games"], rows)
    if rungs:
        points = {name: (result.worth, result.interval) for name, result in rungs.items()}
        even = 0 if together else 1 / report.games.rivals
        section.rankings.append(charts.ranking(_UNITS[unit], points, (), _SCALES[unit], even))
        section.note = "" if together else "The first bot has one side, in each seat in turn."
    return section


def _lead(report: BalanceData) -> Section:
    shape = report.shape
    estimates = [each for each in (shape.lead_changes, shape.comebacks, shape.decided) if each]
    rows = [Row(layout.estimate_row(each).cells[:3]) for each in estimates]
    note = "The lead is by the scores as they stand, whether players can see them or not."
    section = Section("The lead", ["", "Average", "95% interval"], rows, note)
    if wins := {e.figure.label: (e.mean, e.interval) for e in shape.leader_wins.values()}:
        title = "How often the leader goes on to win"
        chart = charts.dots(title, "Part played", {"Leader": wins}, share=True, joined=True)
        section.charts.append(chart)
    return section


def as_data(report: BalanceData) -> dict[str, Any]:
    def figure(estimate: Estimate | None) -> dict[str, Any] | None:
        return data.figure_data(estimate) if estimate else None

    def worth(each: Worth) -> dict[str, Any]:
        return asdict(each) | {"points": each.effect.points if each.measured_by else None}

    shape, games = report.shape, report.games
    found = {
        "sentences": findings(report),
        "alarms": alarms(report),
        "unit": report.unit,
        "favoured": report.favoured,
        "pieces": list(map(worth, report.pieces)),
        "options": list(map(worth, report.options)),
        "ladder": [{"bot": r.bot, "rival": r.rival} | asdict(r.result) for r in report.ladder],
        "shape": {
            "endings": [figure(ending) for ending in games.endings],
            "length": figure(games.figures.get("decisions")),
            "no_choice": shape.no_choice,
            "lead_changes": figure(shape.lead_changes),
            "comebacks": figure(shape.comebacks),
            "decided": figure(shape.decided),
            "leader_wins": [figure(each) for each in shape.leader_wins.values()],
        },
    }
    return data.plain(data.trial_data(report) | found | data.simulation_data(games))
