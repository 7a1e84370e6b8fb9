"""What `simulate`, `compare` and `sweep` give back: the figures, and ways to report them."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from rulewright.simulation.results import ComparisonData, ReportData, SimulationData, SweepData

if TYPE_CHECKING:
    from rulewright.simulation.reports.page import Page


class Report(ReportData):
    """What all results can do."""

    def _page(self) -> "Page":
        from rulewright.simulation.reports.layout import laid_out

        return laid_out(self)

    @property
    def sentences(self) -> list[str]:
        """The findings, in plain words."""
        return self._page().sentences

    def as_data(self) -> dict[str, Any]:
        """Plain lists, dictionaries and numbers, as `--json` prints them."""
        from rulewright.simulation.reports.data import as_data

        return as_data(self)

    def html(self) -> str:
        """A whole page with charts. It has no scripts, and loads nothing."""
        from rulewright.simulation.reports.html import as_html

        return as_html(self._page())

    def __str__(self) -> str:
        from rulewright.simulation.reports.terminal import as_text

        return as_text(self._page())


def page_of(report: Report) -> "Page":
    """Its headings, tables and charts. They are no part of what programs are promised."""
    return report._page()  # noqa: SLF001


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
