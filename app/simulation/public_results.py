"""What `simulate`, `compare` and `sweep` give back: the figures, and ways to report them."""

from dataclasses import dataclass
from typing import Any

from rulewright.simulation.results import ComparisonData, ReportData, SimulationData, SweepData


class Report(ReportData):
    """What all results can do."""

    @property
    def sentences(self) -> list[str]:
        """The findings, in plain words."""
        from rulewright.simulation.reports.findings import findings

        return findings(self)

    def as_data(self) -> dict[str, Any]:
        """Plain lists, dictionaries and numbers, as `--json` prints them."""
        from rulewright.simulation.reports.data import as_data

        return as_data(self)

    def html(self) -> str:
        """A whole page with charts. It has no scripts, and loads nothing."""
        from rulewright.simulation.reports.html import as_html

        return as_html(self)

    def __str__(self) -> str:
        from rulewright.simulation.reports.terminal import as_text

        return as_text(self)


@dataclass(frozen=True)
class Simulation(Report, SimulationData):
    """Games under one ruleset."""

    @property
    def simulations(self) -> tuple["Simulation", ...]:
        return (self,)


@dataclass(frozen=True)
class Comparison(Report, ComparisonData):
    """The same seeds under two rulesets."""

    base: Simulation
    variant: Simulation

    @property
    def simulations(self) -> tuple[Simulation, ...]:
        return self.base, self.variant


@dataclass(frozen=True)
class Sweep(Report, SweepData):
    """The same seeds at each value of one setting."""

    base: Simulation
    comparisons: dict[str, Comparison]

    @property
    def simulations(self) -> tuple[Simulation, ...]:
        return self.base, *(comparison.variant for comparison in self.comparisons.values())
