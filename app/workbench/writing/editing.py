"""What the editor asks of its worker. The answers come from the language server's own code."""

from collections.abc import Callable, Sequence
from pathlib import Path

from pydantic import Field

from rulewright.assist import descriptions
from rulewright.assist.analysis import Analysis
from rulewright.assist.cursor import Cursor
from rulewright.assist.files import compiler_text, kept
from rulewright.assist.lookup import definition_at, description_at
from rulewright.assist.names import names_at, rank_of
from rulewright.codegen.printing.document import Line
from rulewright.dsl import pipeline
from rulewright.dsl.builtins import BOX, FUNCTIONS, NAMES
from rulewright.dsl.diagnostics import RulesError
from rulewright.dsl.formatting.formatter import formatted
from rulewright.dsl.source import Source
from rulewright.dsl.syntax.keywords import every_word, opening_words
from rulewright.dsl.variants.loading import Request
from rulewright.library import DiskLibrary, read_file
from rulewright.workbench.messages import Json, Message, Refusal
from rulewright.workbench.selection import Draft, DraftLibrary, Selection
from rulewright.workbench.writing.checking import as_problem

_latest: dict[str, Analysis] = {}  # just one, by the rules that it is of


class Typing(Message):
    """The cursor is in the selection's draft."""

    selection: Selection
    line: int = Field(default=1, ge=1)
    column: int = Field(default=1, ge=1)

    @property
    def draft(self) -> Draft:
        if self.selection.draft is None:
            raise Refusal(400, "The editor must send its text.")
        return self.selection.draft


class _KeepingLibrary(DraftLibrary):
    def fetch(self, request: Request) -> Source:
        source = super().fetch(request)
        return source if request in self._drafted else kept(source, request)


def mistakes(typing: Typing) -> Json:
    """Those that show before lowering, which are nearly all. `checking.check` finds the rest."""
    (game, *variants), draft = typing.selection.stack(), typing.draft
    try:
        pipeline.check(_KeepingLibrary(draft), game, variants, {}, focus=())
    except RulesError as error:
        return {"problems": [*map(as_problem, error.diagnostics)]}
    return {"problems": []}


def completions(typing: Typing) -> Json:
    cursor, analysis = _cursor(typing, is_typing=True)
    options = []
    for name, entry in names_at(cursor, analysis.knowledge).items():
        told = descriptions.as_written(entry)
        about = {"code": told.code, "lines": _lines(told.lines)}
        options.append({"name": name, "sort": entry.sort, "rank": rank_of(entry), **about})
    return {"options": options}


def description(typing: Typing) -> Json:
    told = description_at(*_cursor(typing))
    return {"code": told.code, "lines": _lines(told.lines)} if told else {"code": "", "lines": []}


def definition(typing: Typing) -> Json:
    """A place in the draft, or one in another file along with that file's `text`."""
    cursor, analysis = _cursor(typing)
    if not (found := definition_at(cursor, analysis)):
        return {"line": None}
    path, span = found
    place: Json = {"line": span.line, "column": span.column}
    if path == Path(typing.draft.name).resolve():
        return place
    text = span.source.text or read_file(path, path.name, is_table=True).text
    return place | {"file": path.name, "text": text}


def tidied(typing: Typing) -> Json:
    name, text = typing.draft.name, typing.draft.text
    try:
        return {"text": formatted(Source(name, compiler_text(text, name)))}
    except RulesError as error:
        first = error.diagnostics[0]
        raise Refusal(422, f"Mend line {first.line} first. {first.message}") from None


def words() -> Json:
    """What the editor colours."""
    opening = opening_words("_item", "_statement", "option")
    return {
        "opening": opening,
        "joining": sorted({word for words in every_word() for word in words.split()}),
        "built_in": sorted({BOX.name, *(entry.name for entry in NAMES.values()), *FUNCTIONS}),
    }


def _cursor(typing: Typing, *, is_typing: bool = False) -> tuple[Cursor, Analysis]:
    draft, stack = typing.draft, typing.selection.stack()
    path = Path(draft.name).resolve()
    *beneath, last = (str(path) if name == draft.name else name for name in stack)
    main = path if last == str(path) else DiskLibrary().named_file(Request(last)).resolve()
    key = repr(stack)
    earlier = _latest.get(key)
    _latest.clear()
    if earlier and earlier.library.buffers == {path: draft.text} and earlier.library.is_current():
        analysis = _latest[key] = earlier
    else:
        analysis = _latest[key] = Analysis(main, {path: draft.text}, earlier, tuple(beneath))
    name = analysis.library.name_of(path)
    source = Source(name, compiler_text(draft.text, name))
    line = min(typing.line, len(source.lines))
    column = min(typing.column, len(source.lines[line - 1]) + 1)
    return Cursor(source, line, column, typing=is_typing), analysis


def _lines(lines: Sequence[Line]) -> list[Json]:
    return [
        {
            "title": line.heading if line.title else "",
            "text": line.text,
            "lines": _lines(line.lines),
        }
        for line in lines
    ]


REQUESTS: dict[str, Callable[[Typing], Json]] = {
    answer.__name__: answer for answer in (mistakes, completions, description, definition, tidied)
}
