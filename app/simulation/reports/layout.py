"""The page of a simulation, a comparison or a sweep."""

from collections.abc import Callable, Iterator, Sequence

from rulewright.interpreter.words.wording import capitalised
from rulewright.simulation.figures import Figure, Group
from rulewright.simulation.reports import charts, numbers
from rulewright.simulation.reports.changes import findings
from rulewright.simulation.reports.charts import Chart
from rulewright.simulation.reports.findings import rival
from rulewright.simulation.reports.numbers import percent, shown, signed, span
from rulewright.simulation.reports.page import Page, Row, Section, Trouble
from rulewright.simulation.results import (
    ComparisonData,
    Difference,
    Estimate,
    ReportData,
    SimulationData,
    SweepData,
    Trial,
)
from rulewright.simulation.statistics import quantile
from rulewright.text import counted

_SECTIONS: dict[str, tuple[Group, ...]] = {
    "Who wins": ("wins", "bot", "result"),
    "Scores": ("score", "part"),
    "Length of a game": ("length",),
    "How it ends": ("ending",),
    "Measures": ("measure",),
    "Use of the rules": ("use",),
}
_HISTOGRAMS = {
    "Who wins": ("margin", "Winning margin", "Points"),
    "Scores": ("score", "Final scores", "Score"),
    "Length of a game": ("decisions", "Length of a game", "Decisions"),
}
_SHORT = {
    "ties": "Ties",
    "margin": "Margin",
    "spread": "Spread",
    "score": "Score",
    "decisions": "Decisions",
}
_CLEAR_MARK = "*"


def laid_out(report: ReportData) -> Page:
    trial, first, last = report.trial, report.simulations[0], report.simulations[-1]
    title, lines, each = last.title, [], ""
    method = "An interval is where the true figure lies, 19 times in 20."
    if isinstance(report, ComparisonData):
        sections = [_compared(name, report) for name in _SECTIONS]
        lines, each, method = [f"Compared with {first.title}"], " of each", _method(report)
    elif isinstance(report, SweepData):
        sections, title = list(_swept(report)), _sweep_title(report)
        lines, each = [f"Compared with {first.title}"], " at each value"
        method = _method(next(iter(report.comparisons.values())))
    else:
        sections = [summed_up(name, first) for name in _SECTIONS]
    lines += [trial_line(trial, each), *last.notices]
    return Page(title, lines, findings(report), sections, list(troubles(report)), method)


def trial_line(trial: Trial, each: str = "") -> str:
    games, again = counted(trial.games, "game", commas=True), ""
    if trial.timed:
        again = f". To repeat it: --games {trial.games} --seed {trial.seed}"
    players = counted(trial.players, "player")
    return f"{games}{each}, {players}, seed {trial.seed}, {trial.engine} engine{again}"


def _method(comparison: ComparisonData) -> str:
    return (
        "Both rules were played with the same seeds. Each interval is widened for the "
        f"{comparison.tests:,} comparisons made, so that all hold together 19 times in 20. "
        "A change is clear when its interval leaves out zero. Shares change by percentage points."
    )


def troubles(report: ReportData) -> Iterator[Trouble]:
    for simulation in report.simulations:
        whose = "" if simulation is report else f": {simulation.title}"
        for status, count in (("failed", simulation.failed), ("unfinished", simulation.unfinished)):
            if listed := [setback for setback in simulation.setbacks if setback.status == status]:
                yield Trouble(counted(count, f"{status} game", commas=True) + whose, count, listed)


def _label(figure: Figure) -> str:
    if figure.group == "use":
        return figure.label + (f" ({figure.variant})" if figure.variant else "")
    return f"Part: {figure.label}" if figure.group == "part" else capitalised(figure.label)


def _within(name: str, simulation: SimulationData) -> list[Estimate]:
    estimates = (e for e in simulation.figures.values() if not e.figure.idle)
    return [e for e in estimates if e.figure.group in _SECTIONS[name]]


def _is_void(key: str, *simulations: SimulationData) -> bool:
    """Most games always have a winner, and need no row to say so. Nor do they for a sole ending."""
    if (
        key.startswith("ending.")
        and len({e.figure.key for s in simulations for e in s.endings}) < 2
    ):
        return True
    is_rare = key == "no_winner" or key.startswith("ending.")
    return is_rare and not any(s.figures[key].mean for s in simulations if key in s.figures)


def summed_up(name: str, simulation: SimulationData) -> Section:
    estimates = [e for e in _within(name, simulation) if not _is_void(e.figure.key, simulation)]
    if _SECTIONS[name] == ("use",):
        rows = [
            Row([_label(e.figure), shown(e.figure, e.mean), percent(e.used_in)]) for e in estimates
        ]
        return Section(name, ["", "Times a game", "Games used in"], rows)
    headers = ["", "Average", "95% interval", "Deviation", "Range"]
    section = Section(name, headers, list(map(estimate_row, estimates)))
    if name == "Scores" and (scores := simulation.histograms.get("score")):
        low, middle, high = (quantile(scores, share) for share in (0.25, 0.5, 0.75))
        section.note = f"Half of all scores lie from {low:,} to {high:,}. The median is {middle:,}."
    if name == "How it ends":
        section.headers = headers[:3]
        section.rows = [Row(row.cells[:3]) for row in section.rows]
    section.charts = list(_charts(name, [simulation]))
    return section


def estimate_row(estimate: Estimate) -> Row:
    figure, digits = estimate.figure, numbers.places(estimate.figure, estimate.mean)
    cells = [_label(figure), shown(figure, estimate.mean), span(figure, estimate.interval, digits)]
    if figure.share:
        return Row([*cells, "", ""])
    extremes = span(figure, (estimate.least, estimate.most), 0 if figure.scale == 1 else 1)
    return Row([*cells, shown(figure, estimate.deviation, digits), extremes])


def _charts(name: str, simulations: Sequence[SimulationData]) -> Iterator[Chart]:
    played = [simulation for simulation in simulations if simulation.finished]
    if name == "Who wins" and all("won" in simulation.figures for simulation in played):
        return
    if name == "Who wins":
        rates = {
            capitalised(s.label): {
                e.figure.team or str(e.figure.seat): (e.mean, e.interval)
                for e in _within(name, s)
                if e.figure.seat
            }
            for s in played
        }
        even = (played[0].even_share, "The dashed line is an even share.")
        across = capitalised(rival(played[0]))
        yield charts.dots("Share of wins", across, rates, share=True, rule=even)
    if played and name in _HISTOGRAMS:
        key, title, across = _HISTOGRAMS[name]
        yield charts.bars(title, across, {capitalised(s.label): s.histograms[key] for s in played})


def _compared(name: str, comparison: ComparisonData) -> Section:
    base, variant = comparison.simulations
    rows = []
    for key, figure in {
        e.figure.key: e.figure for s in (variant, base) for e in _within(name, s)
    }.items():
        if _is_void(key, base, variant):
            continue
        if difference := comparison.differences.get(key):
            own = figure.variant not in (None, *base.variants)
            minor = figure.group == "use" and not (difference.clear or own)
            rows.append(Row(_difference_cells(difference), difference.clear, minor))
        else:
            means = (s.figures.get(key) for s in (base, variant))
            cells = [shown(figure, estimate.mean) if estimate else "-" for estimate in means]
            rows.append(Row([_label(figure), *cells, "", "", ""]))
    headers = ["", "Base", "Variant", "Change", "95% interval", ""]
    note = "Times a game." if _SECTIONS[name] == ("use",) else ""
    return Section(name, headers, rows, note, list(_charts(name, [base, variant])))


def _difference_cells(difference: Difference) -> list[str]:
    figure, digits = difference.figure, numbers.places_to_tell_apart(difference)
    cells = [
        _label(figure),
        *(shown(figure, v, digits) for v in (difference.before, difference.after)),
    ]
    if difference.identical:
        return [*cells, "", "", "same"]
    interval = span(figure, difference.interval, digits, of_change=True)
    verdict = "clear" if difference.clear else ""
    return [*cells, signed(figure, difference.change, digits), interval, verdict]


def _sweep_title(sweep: SweepData) -> str:
    value, comparison = next(iter(sweep.comparisons.items()))
    every = f"each {sweep.setting}"
    return comparison.variant.title.replace(f"{sweep.setting} = {value}", every)


def _swept(sweep: SweepData) -> Iterator[Section]:
    """An overview with a row for each value, then each value's differences in full."""
    figures = {e.figure.key: e.figure for s in sweep.simulations for e in s.figures.values()}
    overviews: dict[str, Callable[[Figure], bool]] = {
        "Who wins": lambda f: f.group == "wins" or f.key == "won",
        "Results": lambda f: f.key in _SHORT,
        "Parts of the score": lambda f: f.group == "part",
        "Measures": lambda f: f.group == "measure",
    }
    for title, wanted in overviews.items():
        if chosen := [figure for figure in figures.values() if wanted(figure) and not figure.idle]:
            yield _overview(title, sweep, chosen)
    for comparison in sweep.comparisons.values():
        parts = [_compared(name, comparison) for name in _SECTIONS]
        rows = [Row(r.cells, r.clear, minor=True) for p in parts for r in p.rows if not r.minor]
        yield Section(f"In full: {comparison.variant.label}", parts[0].headers, rows)


def _overview(title: str, sweep: SweepData, figures: Sequence[Figure]) -> Section:
    def row(name: str, simulation: SimulationData, changed: Sequence[Difference]) -> Row:
        cells, keys = [name], [difference.figure.key for difference in changed]
        for figure in figures:
            estimate = simulation.figures.get(figure.key)
            mark = _CLEAR_MARK if figure.key in keys else ""
            cells.append(mark + (shown(figure, estimate.mean) if estimate else "-"))
        return Row(cells)

    def points(figure: Figure) -> dict[str, charts.Point]:
        found = {v: c.variant.figures.get(figure.key) for v, c in sweep.comparisons.items()}
        return {value: (e.mean, e.interval) for value, e in found.items() if e}

    rows = [row("base", sweep.base, ())]
    rows += [row(value, c.variant, c.changes) for value, c in sweep.comparisons.items()]
    headers = [sweep.setting, *(_SHORT.get(f.key) or capitalised(f.label) for f in figures)]
    section = Section(title, headers, rows, f"{_CLEAR_MARK} differs clearly from the base.")
    drawn = [figure for figure in figures if points(figure)]
    for together in [drawn] if figures[0].group == "wins" and drawn else [[f] for f in drawn]:
        figure, base = together[0], sweep.base.figures.get(together[0].key)
        rule = (base.mean, "The dashed line is the base.") if base and len(together) == 1 else None
        name = capitalised(figure.label) if len(together) == 1 else "Share of wins"
        lines = {capitalised(f.label): points(f) for f in together}
        section.charts.append(
            charts.dots(name, sweep.setting, lines, share=figure.share, rule=rule, joined=True)
        )
    return section
