"""The faults of all stages in one report, without those that only echo an earlier one."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from rulewright.dsl.diagnostics import Diagnostic, RulesError

_QUOTED_NAME = re.compile(r"`(?:\w+\.)*(\w+)`")
_ABOUT_A_NAME = ("unknown-", "missing-target", "uses-removed")
# These can follow from any line being left out, whatever words it had.
_ABOUT_AN_ABSENCE = (
    *("no-header", "no-phase", "no-result", "nothing-to-end", "at-once-without-choice"),
    "grid-without-rows",
)


@dataclass
class Report:
    """Later stages go on without the `unread_lines` (which had `lost_words`) and `failed_edits`."""

    unread_lines: list[Diagnostic] = field(default_factory=list)
    lost_words: set[str] = field(default_factory=set)
    failed_edits: list[Diagnostic] = field(default_factory=list)
    warnings: list[Diagnostic] = field(default_factory=list)

    def echoes(self, later: Diagnostic) -> bool:
        if later.code.startswith(_ABOUT_A_NAME):
            return not self.lost_words.isdisjoint(_QUOTED_NAME.findall(later.message))
        return later.code in _ABOUT_AN_ABSENCE and bool(self.lost_words)


@contextmanager
def one_report() -> Iterator[Report]:
    report, raised = Report(), list[Diagnostic]()
    try:
        yield report
    except RulesError as error:
        raised += error.diagnostics
    faults = report.unread_lines + [d for d in report.failed_edits if not report.echoes(d)]
    for edit in report.failed_edits:
        report.lost_words.update(re.findall(r"\w+", edit.span.source_line))
    # Half of a conflict is missing from the merged rules, so checking them tells nothing.
    if not any(fault.code == "conflict" for fault in faults):
        faults += [d for d in raised if not report.echoes(d)]
    if faults or raised:
        raise RulesError(faults or raised)
