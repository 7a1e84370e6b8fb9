"""Warnings about prose that probably does not say what its logic does."""

import re
from collections.abc import Iterator

from rulewright.codegen.english.figures import Figures, placeholders
from rulewright.codegen.english.nouns import NUMBER_WORDS, ORDINAL_WORDS
from rulewright.codegen.english.usage import key_of, logic_of, sides
from rulewright.dsl import typed
from rulewright.dsl.diagnostics import Diagnostic, in_reading_order, series, warning
from rulewright.dsl.graph.types import NUMBER
from rulewright.dsl.scopes import Local
from rulewright.dsl.source import Span
from rulewright.dsl.syntax import tree
from rulewright.dsl.syntax.expression_builder import PLACEHOLDER
from rulewright.dsl.variants.bodies import body_of
from rulewright.dsl.variants.ruleset import Change

_SPELLED = {word: n for names in (NUMBER_WORDS, ORDINAL_WORDS) for n, word in enumerate(names)}
_TOKEN = re.compile(
    r"(?<![\w.,'-])(?:(\d{1,3}(?:,\d{3})+|\d{1,10})(?:st|nd|rd|th)?|[^\W\d]+)(?![\w-]|[.,]\d)"
)
# These are far more often a pronoun or a place in order than an amount.
_EVERYDAY = ("one", "first", "second")
_FILLER = frozenset({"the", "a", "an", "of", "to", "in", "for", "at", "and", "or", "that", "is"})
_UNWRITTEN = re.compile(
    r"^\W*(say here\b|todo\b|tbd\b|fixme\b|xxx|lorem ipsum|describe .* here\W*$|[.?…]+$)", re.I
)


def proofread(figures: Figures) -> tuple[Diagnostic, ...]:
    program = figures.program
    checked = {node.span: node for d in program.each(tree.Declaration) for node in _blocks(d)}
    found = list(_unread_cells(figures))
    for written, every_note in program.ruleset.prose():
        notes = [note for note in every_note if note.text and not note.assumed]
        host = checked.get(written.span, written)
        found += (_unwritten(note) for note in notes if _UNWRITTEN.match(note.text))
        is_reason = isinstance(host, tree.Header) and host.base
        if notes and not is_reason and not any(_UNWRITTEN.match(note.text) for note in notes):
            logic = list(logic_of(*(body_of(host) if isinstance(host, tree.Step) else [host])))
            found += [
                *_spelled_out(figures, host, notes, logic),
                *_contradicted(figures, host, notes, logic),
            ]
            found += _over_nothing(host, notes)
    return in_reading_order(found)


def _blocks(node: tree.Node) -> Iterator[tree.Node]:
    yield node
    for inner in (*body_of(node), *getattr(node, "parts", ())):
        yield from _blocks(inner)


def _unwritten(note: tree.Note) -> Diagnostic:
    hint = "Write what the rule does, or delete the line to have that worked out from the logic."
    return warning(
        "placeholder-prose", "This stand-in text would be printed as it is.", note.span, hint
    )


def _over_nothing(host: tree.Node, notes: list[tree.Note]) -> list[Diagnostic]:
    """An option or an `instead of` may well do nothing, and so may prose that says as much."""
    acts = [node for node in body_of(host) if not isinstance(node, tree.Note)]
    is_idle = acts and all(isinstance(node, typed.Do) and not node.routine for node in acts)
    is_meant = isinstance(host, tree.Option) or getattr(host, "timing", "") == "instead of"
    says_so = re.search(r"\b(no|not|nothing|nobody|never|skip\w*|without)\b", notes[0].text, re.I)
    message = "This text promises something, and the logic under it is `do nothing`."
    hint = "Write the instructions that make it happen. Until then only the paper has this rule."
    return (
        [warning("prose-over-nothing", message, notes[0].span, hint)]
        if is_idle and not (is_meant or says_so)
        else []
    )


def _numbers_in(prose: str) -> Iterator[tuple[int, re.Match[str]]]:
    """Each number written as digits or as a word, outside braces."""
    blanked = PLACEHOLDER.sub(lambda match: " " * len(match[0]), prose)
    for match in _TOKEN.finditer(blanked):
        if match[1]:
            yield int(match[1].replace(",", "")), match
        elif match[0].lower() in _SPELLED:
            yield _SPELLED[match[0].lower()], match


def _spelled_out(
    figures: Figures, host: tree.Node, notes: list[tree.Note], logic: list[tree.Node]
) -> Iterator[Diagnostic]:
    """Prose that writes a setting's number, and so would not follow a change of it.

    A number counts if the logic under that prose uses the setting and the prose never fills it
    in, or if the words after the number are those of the setting's name or label.
    """
    settings = [s for s in figures.program.each(typed.Setting) if s.value.code.type == NUMBER]
    used = {
        declared.name
        for declared in (*typed.uses(*logic), host)
        if isinstance(declared, typed.Setting)
    }
    used -= {name for note in notes for name in placeholders(note.text)}
    for note in notes:
        for number, match in _numbers_in(note.text):
            holding = [s for s in settings if number in _values(figures, s)]
            fitting = [s.name for s in holding if s.name in used or _is_about(s, match)]
            if fitting and match[0].lower() not in _EVERYDAY:
                name = fitting[0]
                message = f"This text spells out `{match[0]}`, which the setting `{name}` holds."
                hint = f"Write `{{{name}}}`, so that the printed rules follow the setting."
                yield warning("spelled-out-number", message, _span(note, match), hint)


def _contradicted(
    figures: Figures, host: tree.Node, notes: list[tree.Note], logic: list[tree.Node]
) -> Iterator[Diagnostic]:
    """The prose has a number that the logic lacks, and the logic has one that the prose lacks."""
    said = [(n, note, match) for note in notes for n, match in _numbers_in(note.text)]
    if isinstance(host, tree.Setting) and said[1:]:
        return  # advice on other values to try
    filled = {name for note in notes for name in placeholders(note.text)}
    stated, within_reach = set[int](), set[int]()
    for node in logic:
        if isinstance(node, typed.Number) or (
            isinstance(node, typed.Name) and isinstance(node.meaning, typed.Setting)
        ):
            values = {
                abs(value.value) for value in figures.known(node).values() if value.type == NUMBER
            }
            within_reach |= values
            stated |= values if getattr(node, "name", "") not in filled else set()
        elif isinstance(node, typed.Binary) and _may_be_one_out(node):
            bounds = (figures.fixed(side) for side in (node.left, node.right))
            within_reach |= {b + shift for b in bounds if b is not None for shift in (-1, 1)}
    rolls = {
        figures.fixed(n.arguments[0])
        for n in logic
        if isinstance(n, typed.Call) and n.code.op.rolls
    }
    unsaid = sorted(stated - {0} - rolls - {number for number, _, _ in said})
    for number, note, match in said if unsaid else ():
        is_amount = match[0].lower() not in _EVERYDAY and match[0].lower() not in ORDINAL_WORDS
        if (
            is_amount
            and number not in within_reach | _deeper(figures, logic)
            and not (match[0].isalpha() and unsaid == [1])
        ):
            has = series([str(value) for value in unsaid])
            message = f"This text says `{match[0]}`, but the logic under it has {has}."
            hint = "Correct one of them. `print --literal` shows what the logic says."
            yield warning("contradicted-number", message, _span(note, match), hint)


def _may_be_one_out(test: typed.Binary) -> bool:
    """`> 9` is "10 or more", and a sum that `is 2` may leave out a third that prose counts."""
    has_sum = any(sides(node, "+", "-") for node in tree.walk(test.left, test.right))
    return test.operator in ("<", "<=", ">", ">=") or (test.operator.startswith("is") and has_sum)


def _deeper(figures: Figures, logic: list[tree.Node]) -> set[int]:
    """The numbers in the defines and rules that it uses, which its prose may well sum up."""
    waiting, seen = list(logic), set[str]()
    for node in waiting:
        for used in typed.uses(node):
            if isinstance(used, typed.Define | typed.Routine) and used.name not in seen:
                seen.add(used.name)
                waiting += logic_of(used, through_steps=True)
    return {abs(node.value) for node in waiting[len(logic) :] if isinstance(node, tree.Number)}


def _unread_cells(figures: Figures) -> Iterator[Diagnostic]:
    for change in figures.program.ruleset.changes:
        for cell, _ in unread_cells(figures, change):
            row = change.edit.path
            message = f"No rule reads the `{cell.column}` of `{row}`, so play is the same."
            hint = f"Change a rule or an ability too, so that it uses `.{cell.column}`."
            yield warning("unread-cell", message, cell.span, hint)


def unread_cells(figures: Figures, change: Change) -> Iterator[tuple[tree.Cell, str]]:
    """Changed cells that only other rows' abilities read, or nothing does, with their members."""
    program, was, now = figures.program, change.was, change.now
    if isinstance(was, tree.Row) and isinstance(now, tree.Row) and now.name in program.rows:
        members = {name.lower(): name for name in program.printed}
        for cell in now.cells:
            member = members.get(f"{now.kind.name.lower()}.{cell.column}")
            if member and cell != was.cell(cell.column) and not _is_read(figures, now.name, member):
                yield cell, member


def _is_read(figures: Figures, row: str, member: str) -> bool:
    for declared in figures.program.each(tree.Declaration):
        is_ability = isinstance(declared, typed.Routine) and declared.role == "ability"
        for node in (
            () if isinstance(declared, tree.Example) else logic_of(declared, through_steps=True)
        ):
            if isinstance(node, typed.Field) and node.meaning.name == member:
                subject = getattr(node.subject, "meaning", None)
                whose = subject.name if isinstance(subject, tree.Row) else row
                if (
                    is_ability
                    and isinstance(subject, Local)
                    and isinstance(declared, typed.Routine)
                ):
                    is_bearer = key_of(subject.code) == key_of(declared.inputs[0].code)
                    whose = declared.name.partition(".")[0] if is_bearer else row
                if whose == row:
                    return True
    return False


def _values(figures: Figures, setting: tree.Setting) -> set[int]:
    values = {graph.constants[setting.name].value for graph in figures.graphs.values()}
    return values | (
        {setting.original.value} if isinstance(setting.original, tree.Number) else set()
    )


def _is_about(setting: tree.Setting, number: re.Match[str]) -> bool:
    """Whether every telling word of the setting's name is close by, one of them just after."""
    after = re.findall(r"[a-z]+", number.string[number.end() :].lower())
    nearby = " ".join([*number.string[: number.start()].lower().split()[-6:], *after[:6]])
    stems = [word[:4] for word in setting.name.lower().split("_") if word not in _FILLER]
    leads = any(word.startswith(stem) for word in after[:1] for stem in stems)
    return leads and all(stem in nearby for stem in stems)


def _span(note: tree.Note, number: re.Match[str]) -> Span:
    column = note.span.source_line.find(note.text) + number.start() + 1
    return note.span.source.span(note.span.line, column, len(number[0]))
