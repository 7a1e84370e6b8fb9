"""The open documents, and an up-to-date analysis of each game or variant that they belong to."""

from contextlib import suppress
from pathlib import Path

from lsprotocol import types
from pygls.uris import to_fs_path
from pygls.workspace import PositionCodec

from rulewright.assist.analysis import Analysis
from rulewright.assist.files import compiler_text, main_file, typed_lines
from rulewright.dsl.diagnostics import RulesError
from rulewright.dsl.source import Source, Span
from rulewright.lsp.positions import Positions


class Project:
    def __init__(self) -> None:
        self.codec = PositionCodec()
        self._paths: dict[str, Path] = {}  # by the URI exactly as the editor spells it
        self._buffers: dict[Path, str] = {}
        self._analyses: dict[Path, Analysis] = {}

    def __contains__(self, uri: str) -> bool:
        return uri in self._paths

    def update(self, uri: str, text: str) -> None:
        self._buffers[self._paths.setdefault(uri, _path_of(uri))] = text

    def close(self, uri: str) -> None:
        path = self._paths.pop(uri, None)
        if path and path not in self._paths.values():
            del self._buffers[path]

    def text(self, uri: str) -> str:
        return self._buffers[self._paths[uri]]

    def source(self, uri: str, analysis: Analysis | None = None) -> Source:
        """It is empty if the document is too large, or not text."""
        path = self._paths[uri]
        name = analysis.library.name_of(path) if analysis else path.name
        with suppress(RulesError):
            return Source(name, compiler_text(self.text(uri), name))
        return Source(name, "")

    def positions(self, uri: str) -> Positions:
        return Positions(typed_lines(self.text(uri)), self.codec)

    def location(self, path: Path, span: Span) -> types.Location:
        uri = next((uri for uri, opened in self._paths.items() if opened == path), None)
        positions = self.positions(uri) if uri else Positions(span.source.lines, self.codec)
        return types.Location(uri or path.as_uri(), positions.range(span))

    def analysis(self, uri: str) -> Analysis:
        return self._analysis(main_file(self._paths[uri], self._buffers))

    def analyses(self) -> list[Analysis]:
        """One for each game or variant that has a file open. Others are forgotten."""
        mains = dict.fromkeys(main_file(path, self._buffers) for path in self._buffers)
        self._analyses = {main: self._analysis(main) for main in mains}
        return list(self._analyses.values())

    def _analysis(self, main: Path) -> Analysis:
        known = self._analyses.get(main)
        if known is None or not known.library.is_current():
            self._analyses[main] = Analysis(main, self._buffers, known)
        return self._analyses[main]


def _path_of(uri: str) -> Path:
    """A document that has no file yet is taken to lie in the folder where the server runs."""
    return Path(to_fs_path(uri) or uri.replace("/", "_").replace(":", "_")).resolve()
