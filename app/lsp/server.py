"""The protocol's requests and notifications, on standard input and output."""

import asyncio
import sys
from collections import defaultdict
from contextlib import redirect_stdout
from importlib.metadata import version

from lsprotocol import types
from lsprotocol.types import CompletionItemKind as Kind
from pygls.exceptions import PyglsError
from pygls.lsp.server import LanguageServer

from rulewright.assist import descriptions
from rulewright.assist.analysis import Analysis
from rulewright.assist.cursor import Cursor
from rulewright.assist.fixes import fixes_for
from rulewright.assist.lookup import definition_at, description_at
from rulewright.assist.names import names_at, rank_of
from rulewright.dsl.diagnostics import RulesError
from rulewright.dsl.formatting.formatter import formatted, line_ending
from rulewright.lsp.edits import line_edits
from rulewright.lsp.outline import outline
from rulewright.lsp.problems import problems
from rulewright.lsp.project import Project

_PAUSE = 0.2  # seconds without typing, after which the rules are checked
_KINDS = {
    **dict.fromkeys(("rule", "phase", "ability", "define", "built-in"), Kind.Function),
    **dict.fromkeys(("name", "state", "zone", "grid"), Kind.Variable),
    **dict.fromkeys(("choice", "option", "pieces"), Kind.EnumMember),
    **dict.fromkeys(("attribute", "part"), Kind.Property),
    **dict.fromkeys(("trigger", "event", "reaction"), Kind.Event),
    **dict.fromkeys(("choices", "decision"), Kind.Enum),
    "setting": Kind.Constant,
    "kind": Kind.Class,
    "step": Kind.Method,
    "keyword": Kind.Keyword,
    "file": Kind.Module,
}

Place = types.HoverParams | types.DefinitionParams | types.CompletionParams


class Server(LanguageServer):
    def __init__(self) -> None:
        super().__init__("rulewright", version("rulewright"), types.TextDocumentSyncKind.Full)
        self.project = Project()
        self.was_shut_down = False
        self._published: dict[str, list[types.Diagnostic]] = {}
        self._awaited: set[str] = set()
        self._timer: asyncio.TimerHandle | None = None

    def check_soon(self, changed: str | None = None, pause: float = 0) -> None:
        """The document that `changed` is reported on even if there is nothing new to say."""
        self._awaited.update([changed] if changed else [])
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(pause, self._check)

    def cursor(self, at: Place, *, typing: bool = False) -> tuple[Cursor, Analysis] | None:
        uri = at.text_document.uri
        if uri not in self.project:
            return None
        analysis = self.project.analysis(uri)
        source = self.project.source(uri, analysis)
        line, column = self.project.positions(uri).line_and_column(at.position)
        if line > len(source.lines):
            return None
        return Cursor(source, line, column, typing=typing), analysis

    def _check(self) -> None:
        found: dict[str, list[types.Diagnostic]] = defaultdict(list)
        try:
            for analysis in self.project.analyses():
                for uri, diagnostic in problems(analysis, self.project.location):
                    if diagnostic not in found[uri]:
                        found[uri].append(diagnostic)
        except Exception as error:  # pygls reports only what its own handlers raise
            self.report_server_error(error, PyglsError)
            return
        for uri in sorted({*found, *self._published, *self._awaited}):
            if uri in self._awaited or found[uri] != self._published.get(uri, []):
                self.text_document_publish_diagnostics(
                    types.PublishDiagnosticsParams(uri, found[uri])
                )
        self._published, self._awaited = found, set()


def serve() -> int:
    """Runs until the editor leaves, and gives the exit status that the protocol asks for."""
    server = Server()
    completing = types.CompletionOptions(trigger_characters=[".", "{"])
    server.feature(types.INITIALIZE)(_initialize)
    server.feature(types.SHUTDOWN)(_shut_down)
    server.feature(types.TEXT_DOCUMENT_DID_OPEN)(_open)
    server.feature(types.TEXT_DOCUMENT_DID_CHANGE)(_change)
    server.feature(types.TEXT_DOCUMENT_DID_CLOSE)(_close)
    server.feature(types.TEXT_DOCUMENT_DID_SAVE)(_files_changed)
    server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)(_files_changed)
    server.feature(types.TEXT_DOCUMENT_COMPLETION, completing)(_complete)
    server.feature(types.TEXT_DOCUMENT_HOVER)(_hover)
    server.feature(types.TEXT_DOCUMENT_DEFINITION)(_definition)
    server.feature(types.TEXT_DOCUMENT_CODE_ACTION)(_mend)
    server.feature(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)(_outline)
    server.feature(types.TEXT_DOCUMENT_FORMATTING)(_format)
    # pygls closes the stream that it is given, and nothing else may write between its messages.
    with open(sys.stdout.fileno(), "wb", closefd=False) as output, redirect_stdout(sys.stderr):
        server.start_io(stdout=output)
    return 0 if server.was_shut_down else 1


def _initialize(ls: Server, _params: types.InitializeParams) -> None:
    ls.project.codec = ls.workspace.position_codec


def _shut_down(ls: Server, _params: None) -> None:
    ls.was_shut_down = True


def _open(ls: Server, params: types.DidOpenTextDocumentParams) -> None:
    ls.project.update(params.text_document.uri, params.text_document.text)
    ls.check_soon(params.text_document.uri)


def _change(ls: Server, params: types.DidChangeTextDocumentParams) -> None:
    uri = params.text_document.uri
    ls.project.update(uri, ls.workspace.get_text_document(uri).source)
    ls.check_soon(uri, _PAUSE)


def _close(ls: Server, params: types.DidCloseTextDocumentParams) -> None:
    ls.project.close(params.text_document.uri)
    ls.check_soon()


def _files_changed(ls: Server, _params: object) -> None:
    ls.check_soon()


def _complete(ls: Server, params: types.CompletionParams) -> list[types.CompletionItem]:
    if not (found := ls.cursor(params, typing=True)):
        return []
    cursor, analysis = found
    word = ls.project.positions(params.text_document.uri).range(cursor.span)
    items = []
    for name, entry in names_at(cursor, analysis.knowledge).items():
        described = descriptions.as_written(entry)
        items.append(
            types.CompletionItem(
                label=name,
                kind=_KINDS.get(entry.sort, Kind.Reference),
                detail=described.code or None,
                documentation="\n\n".join(line.text for line in described.lines) or None,
                sort_text=f"{rank_of(entry)}{name}",
                text_edit=types.TextEdit(word, name),
            )
        )
    return items


def _hover(ls: Server, params: types.HoverParams) -> types.Hover | None:
    if not (found := ls.cursor(params)):
        return None
    cursor, analysis = found
    described = description_at(cursor, analysis)
    abilities = ls.client_capabilities.text_document
    formats = abilities and abilities.hover and abilities.hover.content_format
    markdown = types.MarkupKind.Markdown in (formats or ())
    if not described or not (text := described.as_text(markdown=markdown)):
        return None
    kind = types.MarkupKind.Markdown if markdown else types.MarkupKind.PlainText
    word = ls.project.positions(params.text_document.uri).range(cursor.span)
    return types.Hover(types.MarkupContent(kind, text), word)


def _definition(ls: Server, params: types.DefinitionParams) -> types.Location | None:
    if not (found := ls.cursor(params)):
        return None
    cursor, analysis = found
    place = definition_at(cursor, analysis)
    return ls.project.location(*place) if place else None


def _mend(ls: Server, params: types.CodeActionParams) -> list[types.CodeAction]:
    uri, actions = params.text_document.uri, list[types.CodeAction]()
    if uri not in ls.project:
        return actions
    analysis, lines = (
        ls.project.analysis(uri),
        range(params.range.start.line, params.range.end.line + 1),
    )
    for found in analysis.diagnostics:
        if found.line - 1 in lines and found.file == ls.project.source(uri, analysis).name:
            for fix in fixes_for(found):
                change = types.TextEdit(ls.project.positions(uri).range(fix.span), fix.text)
                edit = types.WorkspaceEdit({uri: [change]})
                actions.append(
                    types.CodeAction(fix.title, types.CodeActionKind.QuickFix, edit=edit)
                )
    return actions


def _outline(ls: Server, params: types.DocumentSymbolParams) -> list[types.DocumentSymbol]:
    uri = params.text_document.uri
    return outline(ls.project.source(uri), ls.project.positions(uri)) if uri in ls.project else []


def _format(ls: Server, params: types.DocumentFormattingParams) -> list[types.TextEdit] | None:
    uri = params.text_document.uri
    if uri not in ls.project or not (source := ls.project.source(uri)).text:
        return None
    try:
        text = formatted(source)
    except RulesError as error:
        first = error.diagnostics[0]
        message = f"Not formatted, because of line {first.line}: {first.message}"
        ls.window_show_message(types.ShowMessageParams(types.MessageType.Warning, message))
        return None
    return line_edits(ls.project.positions(uri), text, line_ending(ls.project.text(uri)))
