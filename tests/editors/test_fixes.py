"""The fix that an editor offers leaves rules with no mistake."""

import pytest
from support import rules_from

from rulewright import RulesError
from rulewright.assist.fixes import fixes_for

TRIGGER = "trigger t after sink:\n  "


@pytest.mark.parametrize(
    "typed",
    [
        "booty = 5",
        "set boty = 5",
        "set booty = 5 doubloons",
        "> When a ship sinks, its owner\ngets two doubloons back.",
        "trigger t after sink\n  do nothing",
        f"{TRIGGER}gain 2 awards",
        f"{TRIGGER}add 2 doubloons to ship.owner.purse",
        f"{TRIGGER}add 2 to ship.owner.prse",
        f"{TRIGGER}if booty > 1:\n    do nothing\n    else:\n      do nothing",
    ],
)
def test_it_mends_the_mistake(typed):
    lines = f"variant house of brethren\n{typed}\n".split("\n")
    with pytest.raises(RulesError) as raised:
        rules_from("brethren", "\n".join(lines))
    ((_, span, text),) = fixes_for(raised.value.diagnostics[0])
    line = lines[span.line - 1]
    lines[span.line - 1] = line[: span.column - 1] + text + line[span.end_column - 1 :]
    rules_from("brethren", "\n".join(lines))
