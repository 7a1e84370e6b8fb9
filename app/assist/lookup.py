"""What the word under the cursor stands for."""

import re
from pathlib import Path

from rulewright.assist import descriptions
from rulewright.assist.analysis import Analysis, Knowledge
from rulewright.assist.cursor import Cursor, trail_at
from rulewright.assist.declared import Entry, declared, name_span
from rulewright.assist.files import BufferLibrary
from rulewright.assist.names import names_at
from rulewright.dsl.source import NOWHERE, Span
from rulewright.dsl.syntax import tree
from rulewright.dsl.variants.loading import Request
from rulewright.dsl.variants.ruleset import CATEGORIES

_INCLUDED = re.compile(r'(?:^include|^(?:\w+\s+)?pieces\s.*\sfrom)\s*"([^"]*)"')


def description_at(cursor: Cursor, analysis: Analysis) -> descriptions.Description | None:
    book, knowledge = analysis.book, analysis.knowledge
    if entry := entry_at(cursor, knowledge):
        return descriptions.as_printed(entry, book)
    if knowledge and cursor.word and not cursor.in_comment:
        return descriptions.of_instruction(instruction_at(cursor, knowledge), book)
    return None


def definition_at(cursor: Cursor, analysis: Analysis) -> tuple[Path, Span] | None:
    """A whole file has the span `NOWHERE`."""
    if path := file_at(cursor, analysis.library):
        return path, NOWHERE
    knowledge = analysis.knowledge
    entry = entry_at(cursor, knowledge)
    if not knowledge or not entry or not entry.node:
        return None
    span = name_span(entry.node, entry.path)
    path = knowledge.library.path_of(span.source)
    return (path, span) if path else None


def entry_at(cursor: Cursor, knowledge: Knowledge | None) -> Entry | None:
    """What the word refers to, or else what it declares."""
    if not cursor.word or knowledge is None:
        return None
    found = names_at(cursor, knowledge).get(cursor.word)
    is_edited = cursor.code.startswith(("replace", "remove", "move", "set", "automa"))
    if found and found.sort not in ("keyword", "file") and (is_edited or found.sort == "name"):
        return found
    return _declared_at(cursor, knowledge) or (found if found and found.sort != "keyword" else None)


def instruction_at(cursor: Cursor, knowledge: Knowledge) -> tree.Node | None:
    """The innermost one in force, or else a line of prose. An example's are left out."""
    program, name = knowledge.program, cursor.source.name
    items = (item for unit in program.ruleset.units for item in unit.items)
    here = [item for item in items if item.span.source.name == name]
    trail = trail_at(here, cursor.line, cursor.span.column)
    lines = (tree.Statement, tree.Priority)
    written = next((node for node in reversed(trail) if isinstance(node, lines)), None)
    if written is None or any(isinstance(node, tree.Example) for node in trail):
        return None
    in_force = tree.walk(*program.each(tree.Declaration))
    found = (n for n in in_force if isinstance(n, lines) and n.span is written.span)
    return written if isinstance(written, tree.Note) else next(found, None)


def file_at(cursor: Cursor, library: BufferLibrary) -> Path | None:
    """The file that an `include`, a `from` or a variant's first line names at the cursor."""
    line, column = cursor.lead + cursor.word + cursor.rest, cursor.span.column - 1
    request = None
    if (quoted := _INCLUDED.match(line)) and quoted.start(1) - 1 <= column <= quoted.end():
        request = Request(quoted[1], cursor.source.name, included=True)
    elif re.match(r"variant\s.*\sof\b|prefer\s", cursor.code) and not cursor.in_comment:
        texts = (m for m in re.finditer(r'"([^"]*)"', line) if m.start() <= column < m.end())
        request = Request(next((m[1] for m in texts), cursor.word), cursor.source.name)
    path = library.locate(request) if request and request.wanted else None
    return path.resolve() if path else None


def _declared_at(cursor: Cursor, knowledge: Knowledge) -> Entry | None:
    for sort in (*CATEGORIES, "subkind", "step", "option", "part", "choice"):
        for entry in declared(knowledge.program, sort).values():
            node = entry.node
            here = node and node.span.line == cursor.line and name_span(node, entry.path)
            if str(here) == str(cursor.span):
                return entry
    return None
