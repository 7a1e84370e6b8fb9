"""A report as JSON. It holds nothing that depends on where or how fast the games were played."""

from dataclasses import asdict
from typing import Any

from rulewright.simulation.reports.findings import findings
from rulewright.simulation.results import (
    ComparisonData,
    Difference,
    Estimate,
    ReportData,
    SimulationData,
    SweepData,
)


def as_data(report: ReportData) -> dict[str, Any]:
    data = asdict(report.trial) | {"bots": list(report.trial.bots), "stopped": report.stopped}
    data["sentences"] = findings(report)
    first = _simulation(report.simulations[0])
    if isinstance(report, ComparisonData):
        return data | {"base": first} | _comparison(report)
    if isinstance(report, SweepData):
        values = [{"value": value} | _comparison(c) for value, c in report.comparisons.items()]
        return data | {"setting": report.setting, "base": first, "values": values}
    return data | first


def _simulation(simulation: SimulationData) -> dict[str, Any]:
    return {
        "title": simulation.title,
        "game": simulation.game,
        "variants": list(simulation.variants),
        "settings": simulation.settings,
        "finished": simulation.finished,
        "failed": simulation.failed,
        "unfinished": simulation.unfinished,
        "blind_decisions": simulation.blind_decisions,
        "win_rates": simulation.win_rates,
        "figures": {key: _figure(estimate) for key, estimate in simulation.figures.items()},
        "histograms": {
            key: [[value, counts[value]] for value in sorted(counts)]
            for key, counts in simulation.histograms.items()
        },
        "setbacks": [asdict(setback) for setback in simulation.setbacks],
    }


def _comparison(comparison: ComparisonData) -> dict[str, Any]:
    return {
        "variant": _simulation(comparison.variant),
        "pairs": comparison.pairs,
        "tests": comparison.tests,
        "changes": [difference.figure.key for difference in comparison.changes],
        "differences": {key: _figure(d) for key, d in comparison.differences.items()},
    }


def _figure(result: Estimate | Difference) -> dict[str, Any]:
    fields = {k: list(v) if isinstance(v, tuple) else v for k, v in vars(result).items()}
    del fields["figure"]
    return {"label": result.figure.label} | fields
