"""A tuning in sentences, tables and charts, and as JSON."""

from collections.abc import Iterator
from typing import Any

from rulewright.dsl.diagnostics import series
from rulewright.simulation.reports import charts, data, layout
from rulewright.simulation.reports.findings import warnings, who_played
from rulewright.simulation.reports.page import Page, Row, Section
from rulewright.simulation.tuning.aims import LEVEL, Aim, Attained, loss_of
from rulewright.simulation.tuning.results import Candidate, Results, TuningData
from rulewright.text import counted

_METHOD = (
    "Every candidate was played with the same seeds. The best of many always looks a little too "
    "good, so it was played again with fresh ones. An aim is met within 2 percentage points, or "
    "within 5% of a number. An interval is where the true figure lies, 19 times in 20. "
    "Trained bots learn each candidate apart, and the intervals leave out the luck of that."
)


def page_of(report: TuningData) -> Page:
    lines = [layout.trial_line(report.trial, " for each candidate")]
    sections, troubles = [_confirmation(report), _candidates(report)], layout.troubles(report)
    sentences = list(_findings(report))
    return Page(report.title, lines, sentences, sections, list(troubles), _METHOD, report.variant)


def _shown(aim: Aim, value: float) -> str:
    return f"{value:z.1%}" if aim.is_share else f"{value:z,.2f}"


def _value(result: Attained | None) -> str:
    return _shown(result.aim, result.value) if result else "-"


def _span(result: Attained | None) -> str:
    return " to ".join(_shown(result.aim, end) for end in result.interval) if result else ""


def _subject(aim: Aim) -> str:
    return "the greatest gap from an even share of wins" if aim.key == LEVEL else f"`{aim.key}`"


def _findings(report: TuningData) -> Iterator[str]:
    tried = counted(len(report.candidates), "candidate")
    if report.best:
        values = series([f"`{name} = {value}`" for name, value in report.best.values.items()])
        yield f"The best of {tried} is {values}."
    if report.out_of_time:
        yield (
            "Time ran out before the search ended, so better values may be untried. To see it "
            f"through, give `--games {report.trial.games} --seed {report.trial.seed}` and no time."
        )
    if report.confirmation is None:
        yield "Play was stopped before any values were confirmed on fresh seeds."
    else:
        yield from warnings(report.confirmation)
    for aim, before, after in zip(report.aims, report.before, report.after, strict=False):
        verdict = "misses"
        if after and (after.is_met or after.may_be_met):
            verdict = "meets" if after.is_met else "needs more games to show that it meets"
        yield (
            f"On fresh seeds it {verdict} the aim `{aim.text}`: {_subject(aim)} is "
            f"{_value(after)} ({_span(after)}), where it was {_value(before)}."
        )
    if report.after and loss_of(report.after) >= loss_of(report.before):
        yield "That is no nearer than the rules as they are, so there is no reason to change them."
    if any(not (after and (after.is_met or after.may_be_met)) for after in report.after):
        yield "A wider range, or something else to vary, may come nearer."
    if faulty := [candidate for candidate in report.candidates if candidate.fault]:
        first = ", ".join(map(" = ".join, faulty[0].values.items()))
        some = counted(len(faulty), "candidate")
        yield f"{some} had to be left out. With {first}: {faulty[0].fault}"
    yield who_played(report.trial)


def _confirmation(report: TuningData) -> Section:
    rows = [
        Row([aim.text, _value(before), _value(after), _span(after)])
        for aim, before, after in zip(report.aims, report.before, report.after, strict=False)
    ]
    games = report.confirmation.trial.games if report.confirmation else 0
    note = f"Over {counted(games, 'fresh game', commas=True)} of each."
    return Section("On fresh seeds", ["", "Before", "Tuned", "95% interval"], rows, note)


def _candidates(report: TuningData) -> Section:
    names = list(report.candidates[0].values) if report.candidates else [""]

    def row(candidate: Candidate) -> Row:
        results = map(_value, candidate.results or [None] * len(report.aims))
        verdict = "best" if candidate is report.best else "left out" * bool(candidate.fault)
        return Row([*candidate.values.values(), *results, verdict], candidate is report.best)

    headers = [*names, *(aim.text for aim in report.aims), ""]
    section = Section("Candidates", headers, list(map(row, report.candidates)))
    for at, aim in enumerate(report.aims):
        found = {
            ", ".join(c.values.values()): c.results[at] for c in report.candidates if c.results
        }
        if points := {name: (each.value, each.interval) for name, each in found.items() if each}:
            rule = ((aim.low + aim.high) / 2, "The dashed line is the aim.")
            lines, across = {aim.text: points}, ", ".join(names)
            section.charts.append(
                charts.dots(aim.text, across, lines, share=aim.is_share, rule=rule)
            )
    return section


def as_data(report: TuningData) -> dict[str, Any]:
    def results(found: Results) -> dict[str, Any]:
        pairs = ((each.aim.text, each) for each in found if each)
        return {a: {"value": r.value, "interval": r.interval, "met": r.is_met} for a, r in pairs}

    found = {
        "sentences": list(_findings(report)),
        "values": report.best and report.best.values,
        "met": report.is_met,
        "out_of_time": report.out_of_time,
        "variant": report.variant,
        "before": results(report.before),
        "after": results(report.after),
        "candidates": [
            {"values": each.values, "results": results(each.results), "fault": each.fault}
            for each in report.candidates
        ],
        "confirmation": report.confirmation and data.as_data(report.confirmation),
    }
    return data.plain(data.trial_data(report) | found)
