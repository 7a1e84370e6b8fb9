"""Reading a cell as a value of its column's type, and refusing what could be misread."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

from rulewright.dsl import builtins
from rulewright.dsl.checking.formulas.expressions import Expressions
from rulewright.dsl.diagnostics import Diagnostic, RulesError, series, suggestion
from rulewright.dsl.graph.expressions import Expr, Op, constant
from rulewright.dsl.graph.types import LARGEST, NUMBER, TEXT, YES_NO, Type
from rulewright.dsl.scopes import Names
from rulewright.dsl.syntax import tree
from rulewright.dsl.syntax.parser import parse_value
from rulewright.dsl.syntax.tables import identifier
from rulewright.dsl.syntax.typography import plain_signs
from rulewright.dsl.tables.rows import SPREADSHEET_ERROR

DASH = re.compile("[-\u2010-\u2015\u2212]+")
_WHOLE_NUMBER = re.compile(r"([+-]?\d{1,10})(?:[.,]0{1,2})?")
MARKS = dict.fromkeys(("yes", "y", "true", "x", "1", "✓", "✔", "☑", "✅"), True)
MARKS |= dict.fromkeys(("no", "n", "false", "0", "☐"), False)

_WORD = re.compile(r"[^\W\d]\w*")
_BETWEEN_ITEMS = re.compile(r"\s*[,;\n]\s*")
_MOST_SUGGESTIONS = 25  # each goes through every name
_ONE_NUMBER = "Write one whole number. To keep this as it is typed, make the column `text`."
# What a formula would work out to something that was never meant, or could not read at all.
_MISREADINGS = (
    (
        r"\d{4}-\d\d?-\d\d?([ T][\d:.]+)?|\d\d?([./-])\d\d?\2\d{4}|\d\d?:\d\d(:\d\d)?"
        r"|\d\d?-[A-Z][a-z]{2}(-\d+)?|[A-Z][a-z]{2}-\d\d?",
        "That is a date or a time. A spreadsheet turns `2-4` and `1/2` into dates unless the cell "
        "is formatted as text.",
    ),
    (r"[+-]?\d+( ?- ?\d+)+", f"That looks like a range. {_ONE_NUMBER}"),
    (
        r"[+-]?\d+( ?/ ?[+-]?\d+)+|[+-]?\d+ \d+/\d+",
        "That looks like a fraction, or several numbers. Write one whole number, or for a "
        "`list of number`, put commas between them.",
    ),
    (
        r"[+-]?\d+(([.,'\s]|[eE][+-]?)\d+)+|\(\d+\)",
        "Write a plain whole number, such as 1200 or -3, with no separator or brackets.",
    ),
)
_NO_VALUE = re.compile(r"n/?a|none|null|tbd|\?+", re.IGNORECASE)
_DECIMAL_COMMA = re.compile(r"\d,0\d")


class Cells:
    def __init__(self, expressions: Expressions) -> None:
        self.expressions = expressions
        self.context = expressions.context
        self.program = self.context.program
        self._suggestions = 0

    def is_blank(self, cell: tree.Cell, type_: Type) -> bool:
        """A dash stands for an empty cell, unless it can be a value of the column."""
        if type_ in (TEXT, YES_NO) or not DASH.fullmatch(cell.text):
            return False
        return not self._named(cell.text, type_)

    def value(self, cell: tree.Cell, type_: Type) -> Expr:
        text, is_literal = cell.text, cell.span.source.literal
        if SPREADSHEET_ERROR.fullmatch(text) and not is_literal:
            hint = "Its formula gives an error. Mend it in the spreadsheet, and save the file."
            if text == "#UNCALCULATED!":
                hint = "Its formula was saved with no value. Open the file and save it again."
            raise self._refusal(cell, type_, hint)
        if type_ == TEXT:
            return Expr(Op.WORDS, TEXT, cell.span, name=text)
        if type_ == YES_NO and text not in self.context.globals:
            mark = False if DASH.fullmatch(text) else MARKS.get(text.lower().rstrip("\ufe0f"))
            if mark is not None:
                return constant(mark, cell.span, YES_NO)
        if type_ == NUMBER and (number := whole_number(text)) is not None:
            return constant(number, cell.span)
        if type_.element == NUMBER and not is_literal:
            self._refuse_misreadings(cell, type_)
        written = self._plainly_written(cell, type_)
        try:
            if written is None and self._could_be_a_formula(cell, type_):
                written = parse_value(text.removeprefix("+"), cell.span)
            if written is not None:
                return self.expressions.needing(type_, written, Names()).code
        except RulesError as error:
            raise RulesError(self._about(cell, type_, d) for d in error.diagnostics) from None
        raise self._refusal(cell, type_, self._advice(cell, type_))

    def _refuse_misreadings(self, cell: tree.Cell, type_: Type) -> None:
        """In the rules' own tables, arithmetic with spaces round its signs is meant as such."""
        text = plain_signs(cell.text)
        if type_.many and _DECIMAL_COMMA.search(text):
            hint = "That could be one number or two. Write `4` for one, and `4, 0` for two."
            raise self._refusal(cell, type_, hint)
        for item in _BETWEEN_ITEMS.split(text) if type_.many else [text]:
            is_spaced = not cell.address and re.search(r"\d [-/] ", item)
            if whole_number(item) is not None or is_spaced:
                continue
            for pattern, hint in _MISREADINGS:
                if re.fullmatch(pattern, item):
                    raise self._refusal(cell, type_, hint)
            if cell.address and re.fullmatch(r"[\d ()]+([-+*/][\d ()]+)+", item):
                self._warn(cell, "is worked out as arithmetic.", "Write the result to be sure.")
        if type_.many and re.fullmatch(r"\d{1,3},\d{3}", text):
            self._warn(cell, "is read as two numbers.", "Put a space after the comma to say so.")

    def _plainly_written(self, cell: tree.Cell, type_: Type) -> tree.Expression | None:
        """Numbers, or the names of choices or rows as people spell them."""
        if name := self._only(cell, type_, cell.text):
            return tree.Name(cell.span, name)
        items: list[tree.Expression] = []
        for text in _BETWEEN_ITEMS.split(cell.text) if type_.many else ():
            if type_.element == NUMBER and (number := whole_number(text)) is not None:
                items.append(tree.Number(cell.span, number))
            elif name := self._only(cell, type_, text):
                items.append(tree.Name(cell.span.narrowed(text), name))
            elif text in self.context.globals:
                items.append(tree.Name(cell.span.narrowed(text), text))
            else:
                return None
        return tree.ListOf(cell.span, tuple(items)) if items else None

    def _only(self, cell: tree.Cell, type_: Type, text: str) -> str | None:
        names = self._named(text, type_)
        if names[1:]:
            choices = series([f"`{name}`" for name in names[:5]], "or")
            raise self._refusal(cell, type_, f"Several rows are called that. Write {choices}.")
        return names[0] if names else None

    def _named(self, text: str, type_: Type) -> list[str]:
        """Spreadsheets capitalise, so a choice or a row may be typed in any case, or by label."""
        if type_.base == "choice":
            choices = self.program.choices.get(type_.of, ())
            typed = (text.lower(), identifier(text))
            alike = (c.name for c in choices if c.name.lower() in typed or c.label.lower() in typed)
            return [c.name for c in choices if c.name == text] or list(alike)[:1]
        if type_.base not in ("name", "piece"):
            return []
        rows = self.context.declared["pieces"]
        titled = self._titles.get((type_.of, " ".join(text.casefold().split())), [])
        if text in self.context.globals and (text in rows or not titled):
            return [text] if text in rows else []
        if text in builtins.NAMES:
            return []
        name = identifier(text)
        return titled or [name] * (name in rows or name in self.context.ruleset.removed)

    @cached_property
    def _titles(self) -> dict[tuple[str, str], list[str]]:
        """By kind and spelling, the rows with that title, or else with that label."""
        titles, labels = (defaultdict[tuple[str, str], list[str]](list) for _ in range(2))
        for row in self.program.each(tree.Row):
            titles[row.kind.name, row.origin.title.casefold()].append(row.name)
            if label := row.cell("label"):
                labels[row.kind.name, label.text.casefold()].append(row.name)
        return {**labels, **titles}

    def _could_be_a_formula(self, cell: tree.Cell, type_: Type) -> bool:
        """A spreadsheet's cell is one only if the rules know a word of it, or it has none."""
        words, context = _WORD.findall(cell.text), self.context
        if not cell.address or cell.span.source.literal:
            return True
        for word in words:
            is_built_in = word.lower() in builtins.NAMES or word.lower() in builtins.FUNCTIONS
            if is_built_in or word in context.globals or word in context.ruleset.removed:
                return True
        if type_.base == "choice":
            return cell.text[0] == "[" or {"to"} < {*words} or (type_.many and "*" in cell.text)
        return not {*words} - {"to"} or all(re.fullmatch(r"p\d+", word) for word in words)

    def _about(self, cell: tree.Cell, type_: Type, cause: Diagnostic) -> Diagnostic:
        if cause.code == "uses-removed":
            return cause
        hint = f"{cause.message} {cause.hint}".strip()
        names_something = any(word in self.context.globals for word in _WORD.findall(cell.text))
        names_something &= not _NO_VALUE.fullmatch(cell.text)
        is_plain = type_.base == "choice" or (cell.address and not names_something)
        if is_plain and cause.code != "number-too-large":
            hint = self._advice(cell, type_)
        return replace(cause, message=_complaint(cell, type_), hint=hint, span=cell.span)

    def _advice(self, cell: tree.Cell, type_: Type) -> str:
        """What to type instead, for someone who is looking at a spreadsheet."""
        text, base = cell.text, type_.base
        if text[0] == "=":
            return "That is a formula's text. Save the sheet as XLSX or ODS, which keep its value."
        if base in ("choice", "name", "piece"):
            items = _BETWEEN_ITEMS.split(text) if type_.many else [text]
            wrong = next((item for item in items if not self._named(item, type_)), text)
            if base == "choice":
                names = [choice.name for choice in self.program.choices.get(type_.of, ())]
                return suggestion(wrong, names, "It can be")
            titles = (r.origin.title or r.name for r in self.program.each(tree.Row))
            return f"No {type_.of} is called `{wrong}`. {self._nearest(wrong, titles)}".strip()
        if base == "yes/no":
            return "Write `Y`, `yes` or `x` for yes, and `N`, `no` or `-` for no."
        if base != "number":
            return "Write `p1`, `p2` and so on."
        if _NO_VALUE.fullmatch(text):
            return "Write a number. Or leave the cell empty, and give the column a usual value."
        if found := re.fullmatch(r"\D*?(-?\d+)[^\d-]*", text):
            return f"Write just `{found[1]}`. To keep this as it is typed, make the column `text`."
        return self._nearest(text, self.context.declared["setting"]) or _ONE_NUMBER

    def _nearest(self, text: str, names: Iterable[str]) -> str:
        self._suggestions += 1
        return suggestion(text, names) if self._suggestions <= _MOST_SUGGESTIONS else ""

    def _refusal(self, cell: tree.Cell, type_: Type, hint: str) -> RulesError:
        return RulesError([Diagnostic("wrong-type", _complaint(cell, type_), cell.span, hint)])

    def _warn(self, cell: tree.Cell, reading: str, hint: str) -> None:
        message = f"`{cell.text}` in {cell.place} {reading}"
        self.context.warn("doubtful-cell", message, cell.span, hint)


def whole_number(text: str) -> int | None:
    found = _WHOLE_NUMBER.fullmatch(plain_signs(text))
    return int(found[1]) if found and abs(int(found[1])) <= LARGEST else None


def _complaint(cell: tree.Cell, type_: Type) -> str:
    shown = " ".join(cell.text.split())
    shown = shown if len(shown) <= 60 else f"{shown[:57]}..."
    return f"The column `{cell.column}` takes {type_}, and {cell.place} has `{shown}`."
