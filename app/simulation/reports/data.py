"""A report as JSON. It holds nothing that depends on where or how fast the games were played."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from rulewright.simulation.reports.changes import findings
from rulewright.simulation.results import (
    ComparisonData,
    Difference,
    Estimate,
    ReportData,
    SimulationData,
    SweepData,
)


def as_data(report: ReportData) -> dict[str, Any]:
    data = trial_data(report) | {"sentences": findings(report)}
    first = simulation_data(report.simulations[0])
    if isinstance(report, ComparisonData):
        return data | {"base": first} | comparison_data(report)
    if isinstance(report, SweepData):
        values = [{"value": value} | comparison_data(c) for value, c in report.comparisons.items()]
        return data | {"setting": report.setting, "base": first, "values": values}
    return data | first


def trial_data(report: ReportData) -> dict[str, Any]:
    data = asdict(report.trial) | {"bots": list(report.trial.bots), "stopped": report.stopped}
    del data["timed"]
    return data


def plain(data: Mapping[str, Any]) -> dict[str, Any]:
    """With lists for tuples."""
    return dict(json.loads(json.dumps(data)))


def simulation_data(simulation: SimulationData) -> dict[str, Any]:
    return {
        "title": simulation.title,
        "game": simulation.game,
        "variants": list(simulation.variants),
        "settings": simulation.settings,
        "finished": simulation.finished,
        "failed": simulation.failed,
        "unfinished": simulation.unfinished,
        "out_of_rounds": simulation.out_of_rounds,
        "blind_decisions": simulation.blind_decisions,
        "win_rates": simulation.win_rates,
        "figures": {key: figure_data(estimate) for key, estimate in simulation.figures.items()},
        "histograms": {
            key: [[value, counts[value]] for value in sorted(counts)]
            for key, counts in simulation.histograms.items()
        },
        "setbacks": [asdict(setback) for setback in simulation.setbacks],
    }


def comparison_data(comparison: ComparisonData) -> dict[str, Any]:
    return {
        "variant": simulation_data(comparison.variant),
        "pairs": comparison.pairs,
        "tests": comparison.tests,
        "touched": comparison.touched and figure_data(comparison.touched),
        "skill": comparison.skill and figure_data(comparison.skill),
        "changes": [difference.figure.key for difference in comparison.changes],
        "differences": {key: figure_data(d) for key, d in comparison.differences.items()},
    }


def figure_data(result: Estimate | Difference) -> dict[str, Any]:
    fields = {k: list(v) if isinstance(v, tuple) else v for k, v in vars(result).items()}
    del fields["figure"]
    return {"label": result.figure.label} | fields
