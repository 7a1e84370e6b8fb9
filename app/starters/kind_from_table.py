"""Working out a kind of card from a spreadsheet's columns, for `rulewright new --from`."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from rulewright.dsl import builtins
from rulewright.dsl.checking.components.cells import DASH, MARKS, whole_number
from rulewright.dsl.diagnostics import series
from rulewright.dsl.inflection import spoken
from rulewright.dsl.report import Report
from rulewright.dsl.source import Source
from rulewright.dsl.syntax import tree
from rulewright.dsl.syntax.tables import identifier
from rulewright.dsl.tables.delimited import LINES_SEARCHED, read_lines
from rulewright.dsl.tables.headings import STANDARD_COLUMNS, Headings, gist
from rulewright.dsl.tables.rows import Body, Draft
from rulewright.errors import UsageError

KIND = "Card"
_NOT_ATTRIBUTES = {"name", "owner", "holder", "state", "zone", "assume", *STANDARD_COLUMNS}
_NOT_CHOICE_SETS = {KIND, "Player", "Team", "Spot"}
_SCORED = ("points", "vp", "victory_points", "victory", "score", "value", "worth")
_MOST_CHOICES = 12
_NUMBERS = re.compile(r"-?\d{1,9}((, +-?\d{1,9})*|(,-?[1-9]\d?){2,})")


@dataclass
class Proposal:
    """Lines of rules: sets of `choices`, the kind's `attributes`, and what the `columns` mean.

    `scored` is the attribute that looks like points, and `doubts` are for the user to read.
    """

    choices: list[str] = field(default_factory=list)
    attributes: list[str] = field(default_factory=list)
    columns: list[str] = field(default_factory=list)
    scored: str = ""
    doubts: list[str] = field(default_factory=list)


def proposal_for(source: Source) -> Proposal:
    proposal, usual = Proposal(), Headings(KIND, {})
    lines = read_lines(source, usual.merit, [])
    if not lines[1:]:
        raise UsageError(f"{source.name} needs a row of headings, and a row for each card.")
    start = _headings_among(lines[:LINES_SEARCHED], usual)
    head, lines = lines[start], lines[start:]
    meanings = usual.meanings(head, lines[1:], [])
    repeats = Counter(gist(cell.text) for cell in head.cells)
    headings, stated = dict[str, str](), list[tree.Column]()
    for cell in head.cells:
        heading = " ".join(cell.text.split())
        is_empty = not any(line.cell(cell.column) for line in lines[1:])
        if is_empty or meanings[cell.column] in ("name", *STANDARD_COLUMNS):
            continue
        if repeats[gist(heading)] > 1:
            proposal.doubts.append(f"Column {cell.column} is left out: two are headed `{heading}`.")
            stated.append(tree.Column(cell.span, heading))
            proposal.columns.append(f"ignore column {quoted(heading)}")
            continue
        headings[name := _attribute_for(heading, cell.column, headings)] = heading
        if gist(name) != gist(heading):
            stated.append(tree.Column(cell.span, heading, tree.Name(cell.span, name)))
            proposal.columns.append(f"column {quoted(heading)} is {name}")
    drafts = Body(lines, Headings(KIND, dict.fromkeys(headings), stated), Report()).drafts
    for name, heading in headings.items():
        type_ = _type_of(name, drafts, proposal)
        label = "" if identifier(spoken(heading)) == name else f" {quoted(heading)}"
        proposal.attributes.append(f"{name}{label}: {type_}")
        if name in _SCORED and type_.startswith("number"):
            proposal.scored = proposal.scored or name
    proposal.columns = list(dict.fromkeys(proposal.columns))
    return proposal


def quoted(text: str) -> str:
    return '"' + text.rstrip("\\").replace('"', '\\"') + '"'


def _headings_among(lines: Sequence[tree.Line], usual: Headings) -> int:
    """The first line that is about as wide as the table, unless a likelier one follows closely."""
    widest = max(len(line.cells) for line in lines)
    merits = [usual.merit([cell.text for cell in line.cells]) for line in lines]
    wide = [at for at, line in enumerate(lines) if 2 * len(line.cells) > widest]
    uncommented = [at for at in wide if merits[at] or not re.match(r"#.", lines[at].cells[0].text)]
    first, *later = uncommented or wide
    wordy = (at for at in later[:4] if not any(c.text.isdecimal() for c in lines[at].cells))
    return max([first, *wordy], key=merits.__getitem__)


def _attribute_for(heading: str, letters: str, taken: dict[str, str]) -> str:
    name = identifier(spoken(heading)) or ("number" if heading == "#" else "")
    if not name[:1].isidentifier() or name in _NOT_ATTRIBUTES:
        name = f"card_{name}"
    return name if name not in taken and name != "card_" else f"column_{letters.lower()}"


def _type_of(name: str, drafts: Sequence[Draft], proposal: Proposal) -> str:
    """The narrowest type that reads every cell as it was typed. Any cell can be `text`."""
    filled = [d for d in drafts if name in d.cells and not DASH.fullmatch(d.cells[name].text)]
    cells = [draft.cells[name] for draft in filled]
    texts, has_gaps = [cell.text for cell in cells], len(filled) < len(drafts)
    odd = [cell for cell in cells if whole_number(cell.text) is None]
    if not texts or any(re.match(r"0\d", text) for text in texts):
        return "text"
    if not odd:
        return "number" + " = 0" * has_gaps
    if all(text.lower() in MARKS for text in texts):
        return "yes/no"
    if all(_NUMBERS.fullmatch(text) for text in texts):
        return "list of number"
    if 2 * len(odd) <= len(texts):
        shown = [f"{cell.address} has `{' '.join(cell.text.split())[:20]}`" for cell in odd[:3]]
        more = [f"{len(odd) - 3} more are no whole numbers"] * (len(odd) > 3)
        proposal.doubts.append(f"`{name}` is text, not a number: {series(shown + more)}.")
        return "text"
    titles = Counter(draft.title.text for draft in drafts if draft.title)
    is_own = all(draft.title and draft.title.text == draft.cells[name].text for draft in filled)
    if all(titles[text] == 1 for text in texts) and not is_own:
        return f"{KIND} name" + " = nothing" * has_gaps
    set_name = name.title().replace("_", "")
    if set_name not in (name, *_NOT_CHOICE_SETS) and (choices := _choices_among(texts)):
        proposal.choices.append(f"choices {set_name}: {', '.join(choices)}")
        return set_name + " = nothing" * has_gaps
    return "text"


def _choices_among(texts: list[str]) -> list[str]:
    """A few short words, each used again and again, are a set of choices."""
    spellings = {text.lower(): text for text in reversed(texts)}
    names = {identifier(text): spellings[text.lower()] for text in texts}
    if len(names) != len(spellings) or len(names) > min(_MOST_CHOICES, len(texts) / 2):
        return []
    for name, text in names.items():
        is_short = re.fullmatch(r"\w+([ '-]\w+){0,2}", text)
        if not is_short or not name.isidentifier() or name in builtins.NAMES:
            return []
    return [n if spoken(n) == text else f"{n} {quoted(text)}" for n, text in names.items()]
