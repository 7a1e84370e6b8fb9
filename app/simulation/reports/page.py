"""A report as headings, tables and charts, the same for the terminal and the web page."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from rulewright.simulation.reports.charts import Chart, Ranking
from rulewright.simulation.results import Setback


@dataclass(frozen=True)
class Row:
    """A `minor` row is left out where room is short."""

    cells: Sequence[str]
    clear: bool = False
    minor: bool = False


@dataclass
class Section:
    """`rest` is the heading of its minor rows."""

    title: str
    headers: Sequence[str]
    rows: list[Row]
    note: str = ""
    charts: list[Chart] = field(default_factory=list)
    rankings: list[Ranking] = field(default_factory=list)
    rest: str = "Those with no clear change"


@dataclass(frozen=True)
class Trouble:
    """The games of one ruleset that went wrong in one way. `count` may exceed those listed."""

    title: str
    count: int
    setbacks: list[Setback]

    @property
    def messages(self) -> list[str]:
        return list(dict.fromkeys(setback.message for setback in self.setbacks if setback.message))


@dataclass(frozen=True)
class Page:
    """`listing` is rules text that the report offers."""

    title: str
    lines: list[str]
    sentences: list[str]
    sections: list[Section]
    troubles: list[Trouble]
    method: str
    listing: str = ""
