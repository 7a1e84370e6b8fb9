"""The figures of a tuning, which its report reads."""

from dataclasses import dataclass

from rulewright.simulation.results import ComparisonData, ReportData, Trial
from rulewright.simulation.tuning.aims import Aim, Attained

Results = tuple[Attained | None, ...]
"""One for each aim."""


@dataclass(frozen=True)
class Candidate:
    """One with a `fault`, in its rules or in its games, is out of the running."""

    values: dict[str, str]
    results: Results = ()
    fault: str = ""


@dataclass(frozen=True)
class TuningData(ReportData):
    """Each of `candidates` was played for the games of `trial`. `best` is written as `variant`.

    The `confirmation` sets it against the rules as they were, on fresh seeds. `before` and `after`
    come from that, and are empty if play was stopped too soon. If the search ran `out_of_time`,
    the best so far was confirmed.
    """

    trial: Trial
    title: str
    aims: tuple[Aim, ...]
    candidates: tuple[Candidate, ...]
    best: Candidate | None
    variant: str
    confirmation: ComparisonData | None
    before: Results
    after: Results
    out_of_time: bool

    @property
    def is_met(self) -> bool:
        return bool(self.after) and all(result and result.is_met for result in self.after)

    @property
    def stopped(self) -> bool:
        return self.confirmation is None or self.confirmation.stopped
