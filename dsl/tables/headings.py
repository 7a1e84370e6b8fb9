"""Finding a table's headings, and what each column is for."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

from rulewright.dsl.diagnostics import Diagnostic, fault, series, suggestion
from rulewright.dsl.syntax import tree
from rulewright.dsl.syntax.tables import identifier
from rulewright.dsl.tables.delimited import LINES_SEARCHED

STANDARD_COLUMNS = ("label", "plural", "copies", "code")
IGNORED = ""
# Where a table has several of these, the first is taken.
_USUAL = {
    "name": ("card name", "{kind} name", "title", "card title", "{kind} title", "card", "{kind}"),
    "copies": (
        *("qty", "quantity", "count", "card count", "{kind} count", "item count"),
        *("number of copies", "no. of copies", "# of copies", "num copies", "num"),
    ),
}


class Headings:
    """What headings mean for one table. `members` has the label of each that its kind declares.

    A `literal` table has only the headings that the rules' own names spell.
    """

    def __init__(
        self,
        kind: str,
        members: Mapping[str, str | None],
        columns: Iterable[tree.Column] = (),
        *,
        literal: bool = False,
    ) -> None:
        self.kind, self.literal = kind, literal
        self.members = list(members)
        self.stated = {gist(column.heading): column for column in columns}
        self.own = {*map(str.lower, members), "name", "from", "to", *STANDARD_COLUMNS}
        self.alike = {gist(label): name.lower() for name, label in members.items() if label}
        self.alike |= {gist(name): name.lower() for name in members}
        self.usual = {
            column: [gist(word.replace("{kind}", kind)) for word in words]
            for column, words in _USUAL.items()
        }
        self._known = {*self.stated, *self.alike, *self.usual["name"], *self.usual["copies"]}
        self._known |= {"name", *STANDARD_COLUMNS}

    def merit(self, texts: Sequence[str]) -> int:
        """How much these look like the headings. The links of a map need only their ends."""
        typed = {text.strip().lower() for text in texts}
        is_named = "name" in typed or {"from", "to"} <= typed
        if self.literal:
            return is_named
        return 2 * len({gist(text) for text in typed if len(text) < 100} & self._known) + is_named

    def position(self, lines: Sequence[tree.Line]) -> int | None:
        """Which line has the headings. Whatever stands above it is a title."""
        merits = [self.merit([c.text for c in line.cells]) for line in lines[:LINES_SEARCHED]]
        return merits.index(max(merits)) if any(merits) else None

    def missing(self) -> tuple[str, str]:
        """The message and the hint for a table in which no line has any merit."""
        wanted = [f"`{name}`" for name in ["name", *self.members[:3]]]
        return (
            f"This table needs a row of headings, such as {series(wanted)}.",
            'Add one, or say what a heading means: `column "Heading" is name`.',
        )

    def meanings(
        self, head: tree.Line, body: Sequence[tree.Line], problems: list[Diagnostic]
    ) -> dict[str, str]:
        """By its letters, the column that each heading fills, or `IGNORED`."""
        found = {cell.column: self._plainly(cell.text) for cell in head.cells}
        present = {gist(cell.text): cell for cell in head.cells}
        for key, column in self.stated.items():
            if key not in present and column.means:
                hint = suggestion(column.heading, [c.text for c in head.cells], "Its headings are")
                message = f"The table has no column headed `{column.heading}`."
                problems.append(Diagnostic("missing-column", message, column.span, hint))
        free = {
            key: cell
            for key, cell in present.items()
            if key not in self.stated and found[cell.column] not in self.own and not self.literal
        }
        taken = {found[present[key].column] for key in self.stated.keys() & present}
        for cell in head.cells:  # a heading that the rules name outranks one that only fits
            if found[cell.column] in taken and gist(cell.text) not in self.stated:
                found[cell.column] = IGNORED
        for key in list(free):
            if key in self.alike and self.alike[key] not in found.values():
                found[free.pop(key).column] = self.alike[key]
        for wanted, keys in self.usual.items():
            fitting = [free[key] for key in keys if key in free and key not in self.alike]
            fitting = [cell for cell in fitting if not _holds_serial_numbers(cell, body)]
            if fitting and wanted not in found.values():
                found[fitting[0].column] = wanted
        self._refuse_twins(head, found, problems)
        return found

    def _plainly(self, heading: str) -> str:
        if column := self.stated.get(gist(heading)):
            return column.means.name.lower() if column.means else IGNORED
        return identifier(heading, marks=not self.literal) or heading

    def _refuse_twins(
        self, head: tree.Line, found: dict[str, str], problems: list[Diagnostic]
    ) -> None:
        """Two columns of notes may well share a heading."""
        seen = set()
        for cell in head.cells:
            column = found[cell.column]
            if column in seen and column in self.own:
                message = f"This table has two columns headed `{cell.text}`."
                problems += fault("column-twice", message, cell.span).diagnostics
            seen.add(column)


def gist(heading: str) -> str:
    """`Gold cost`, `goldCost` and `gold_cost` are one heading."""
    return identifier(heading).replace("_", "") or heading.strip()


def _holds_serial_numbers(heading: tree.Cell, body: Sequence[tree.Line]) -> bool:
    """`Num` may be how many there are of a card, or its number in the set."""
    if gist(heading.text) != "num":
        return False
    texts = [cell.text for line in body if (cell := line.cell(heading.column))]
    numbers = [int(text) for text in texts if text.isdecimal() and len(text) < 10]
    rising = all(earlier < later for earlier, later in pairwise(numbers))
    codes = not numbers and all(any(map(str.isdigit, text)) for text in texts)
    return (len(numbers) > 3 and rising) or codes
