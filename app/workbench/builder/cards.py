"""Editing one kind's pieces in a grid of their real columns."""

from rulewright.dsl import typed
from rulewright.dsl.formatting.columns import padded
from rulewright.dsl.graph.model import Variable
from rulewright.workbench.builder import blocks
from rulewright.workbench.builder.building import Work, outcome
from rulewright.workbench.builder.vocabulary import Vocabulary
from rulewright.workbench.messages import Json, Refusal


class Cards(Work):
    """`cells` has what stands in the grid now, by row and column. With none, it is only shown."""

    kind: str
    cells: dict[str, dict[str, str]] | None = None


def cards(asked: Cards) -> Json:
    """One `change pieces` of the file holds all that differs from the rules beneath it."""
    head = f"change pieces {asked.kind}:"
    old = next((b for b in blocks.blocks_of(asked.draft.text) if b.text.startswith(head)), None)
    beneath = Vocabulary(asked.model_copy(update={"line": old and old.first}).others())
    usual = _cells(beneath, asked.kind)
    if asked.cells is None:
        now = _cells(Vocabulary(asked.with_text(asked.draft.text)), asked.kind) if old else usual
        return {
            "columns": _columns(beneath, asked.kind),
            "rows": [
                (name, beneath.program.rows[name].noun.label, cells, now.get(name, cells))
                for name, cells in usual.items()
            ],
        }
    changed = {
        row: {
            column: text for column, text in _typed(cells) if text != usual[row].get(column, text)
        }
        for row, cells in asked.cells.items()
        if row in usual
    }
    if changed := {row: cells for row, cells in changed.items() if cells}:
        return outcome(asked, f"{head}\n{_table(changed)}", old)
    text = blocks.without(asked.draft.text, old) if old else asked.draft.text
    return {"text": text, "code": "", "does": [], "problems": []}


def _typed(cells: dict[str, str]) -> list[tuple[str, str]]:
    if any("|" in text for text in cells.values()):
        raise Refusal(422, "A cell cannot hold the sign |.")
    return [(column, " ".join(text.split())) for column, text in cells.items() if text.strip()]


def _attributes(words: Vocabulary, kind: str) -> list[Variable]:
    return [member for member in words.program.printed.values() if member.holder == kind]


def _columns(words: Vocabulary, kind: str) -> list[Json]:
    def choices(member: Variable) -> list[str]:
        named = [choice.name for choice in words.program.choices.get(member.type.of, ())]
        return [] if member.type.many else ["yes", "no"] if member.type.base == "yes/no" else named

    own = [(m.short_name, words.label(m), choices(m)) for m in _attributes(words, kind)]
    columns = [("label", "name", []), ("copies", "copies", []), *own]
    return [{"name": name, "label": label, "choices": listed} for name, label, listed in columns]


def _cells(words: Vocabulary, kind: str) -> dict[str, dict[str, str]]:
    """As they were typed, so that a formula stays one. A blank cell shows what it stands for."""

    def text(row: typed.Row, member: Variable) -> str:
        if typed_in := row.cell(member.short_name):
            return typed_in.text
        usual = getattr(words.declared["attribute"].get(member.name), "initial", None)
        return usual.span.text.strip('"') if usual else ""

    return {
        row.name: {
            "label": row.noun.label,
            "copies": cell.text if (cell := row.cell("copies")) else "1",
            **{member.short_name: text(row, member) for member in _attributes(words, kind)},
        }
        for row in words.program.rows.values()
        if row.kind.name == kind
    }


def _table(changed: dict[str, dict[str, str]]) -> str:
    columns = list(dict.fromkeys(column for cells in changed.values() for column in cells))
    lines = [["name", *columns]]
    lines += [
        [row, *(cells.get(column, "") for column in columns)] for row, cells in changed.items()
    ]
    widths = [max(map(len, texts)) for texts in zip(*lines, strict=True)]
    return "\n".join(f"  | {' | '.join(map(padded, line, widths))} |" for line in lines)
