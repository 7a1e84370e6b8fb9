"""An editor for tests: pygls's client, talking to a real `rulewright lsp` over its pipes."""

import asyncio
import re
import sys
from pathlib import Path

from lsprotocol import types
from pygls.lsp.client import LanguageClient

PATIENCE = 60  # seconds, after which a silent server fails the test
CURSOR = "‸"
COMMAND = "import sys; from rulewright.cli import main; sys.exit(main())"


def units(text):
    return len(text.encode("utf-16-le")) // 2


class Editor:
    """In a text that it is given, `‸` marks the cursor. Each call waits for its answer."""

    def __init__(self, capabilities):
        self.loop = asyncio.new_event_loop()
        self.client = client = LanguageClient("tests", "1")
        self.texts, self.diagnostics, self.messages = {}, {}, []
        self.reported = asyncio.Queue()

        @client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def publish(params):
            self.diagnostics[params.uri] = list(params.diagnostics)
            self.reported.put_nowait(params.uri)

        @client.feature(types.WINDOW_SHOW_MESSAGE)
        def show(params):
            self.messages.append(params.message)

        self.wait(client.start_io(sys.executable, "-c", COMMAND, "lsp", "--stdio"))
        self.abilities = self.ask(types.INITIALIZE, types.InitializeParams(capabilities))
        self.tell(types.INITIALIZED, types.InitializedParams())

    def wait(self, awaitable):
        return self.loop.run_until_complete(asyncio.wait_for(awaitable, PATIENCE))

    def ask(self, method, params):
        async def request():
            return await self.client.protocol.send_request_async(method, params)

        return self.wait(request())

    def tell(self, method, params):
        async def notify():
            self.client.protocol.notify(method, params)

        self.wait(notify())

    def quit(self):
        """The server's exit status, and what it wrote to standard error."""
        self.ask(types.SHUTDOWN, None)
        self.tell(types.EXIT, None)
        process = self.client._server
        complaints = self.wait(process.stderr.read())
        self.wait(self.client.stop())
        self.loop.close()
        return process.returncode, complaints.decode()

    def type(self, file, text):
        """Open a path or URI with that text, or change it to that. Nothing is saved."""
        self.uri = uri = file.as_uri() if isinstance(file, Path) else file
        above = re.split(r"\r\n|\n", text.partition(CURSOR)[0])
        self.position = types.Position(len(above) - 1, units(above[-1]))
        was_open, self.texts[uri] = uri in self.texts, text.replace(CURSOR, "")
        if was_open:
            document = types.VersionedTextDocumentIdentifier(version=2, uri=uri)
            change = types.TextDocumentContentChangeWholeDocument(self.texts[uri])
            params = types.DidChangeTextDocumentParams(document, [change])
            self.tell(types.TEXT_DOCUMENT_DID_CHANGE, params)
        else:
            item = types.TextDocumentItem(uri, "rulewright", 1, self.texts[uri])
            self.tell(types.TEXT_DOCUMENT_DID_OPEN, types.DidOpenTextDocumentParams(item))
        return self

    def close(self, uri):
        del self.texts[uri]
        document = types.TextDocumentIdentifier(uri)
        self.tell(types.TEXT_DOCUMENT_DID_CLOSE, types.DidCloseTextDocumentParams(document))

    def problems(self, file=None):
        """Waits for the next report on a file: by default, the one last typed in."""
        uri = file.as_uri() if file else self.uri
        while self.wait(self.reported.get()) != uri:
            pass
        self.outline()  # its answer follows the rest of that round of reports
        while not self.reported.empty():
            self.reported.get_nowait()
        return self.diagnostics[uri]

    @property
    def document(self):
        return types.TextDocumentIdentifier(self.uri)

    def completions(self):
        params = types.CompletionParams(self.document, self.position)
        return {item.label: item for item in self.ask(types.TEXT_DOCUMENT_COMPLETION, params)}

    def hover(self):
        found = self.ask(types.TEXT_DOCUMENT_HOVER, types.HoverParams(self.document, self.position))
        return found and found.contents.value

    def definition(self):
        params = types.DefinitionParams(self.document, self.position)
        return self.ask(types.TEXT_DOCUMENT_DEFINITION, params)

    def fixes(self):
        here, context = types.Range(self.position, self.position), types.CodeActionContext([])
        return self.ask(
            "textDocument/codeAction", types.CodeActionParams(self.document, here, context)
        )

    def outline(self):
        params = types.DocumentSymbolParams(self.document)
        return self.ask(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL, params)

    def formatted(self):
        """The text once the server's edits are applied."""
        params = types.DocumentFormattingParams(self.document, types.FormattingOptions(8, False))
        text = self.texts[self.uri]
        for edit in reversed(self.ask(types.TEXT_DOCUMENT_FORMATTING, params) or []):
            start, end = offsets(text, edit.range)
            text = text[:start] + edit.new_text + text[end:]
        return text


def offsets(text, stretch):
    lines = text.split("\n")
    for position in (stretch.start, stretch.end):
        before = lines[position.line].encode("utf-16-le")[: 2 * position.character]
        yield sum(len(line) + 1 for line in lines[: position.line]) + len(
            before.decode("utf-16-le")
        )


def covered(text, stretch):
    return text[slice(*offsets(text, stretch))]
