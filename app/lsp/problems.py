"""An analysis's diagnostics, each in the file where its author should look."""

from collections.abc import Callable, Iterator
from pathlib import Path

from lsprotocol import types

from rulewright.assist.analysis import Analysis
from rulewright.assist.files import HEADER
from rulewright.dsl.diagnostics import Diagnostic
from rulewright.dsl.source import Source, Span

Locate = Callable[[Path, Span], types.Location]
_SEVERITIES = {"error": types.DiagnosticSeverity.Error, "warning": types.DiagnosticSeverity.Warning}


def problems(analysis: Analysis, locate: Locate) -> Iterator[tuple[str, types.Diagnostic]]:
    """Pairs of a URI and a diagnostic.

    A fault that shows in the game beneath a variant is the variant's to mend, and the game may be
    sound alone. So it goes to the line of the variant that it mentions, or else to the first.
    """
    library, diagnostics = analysis.library, analysis.diagnostics  # which has it read the files
    main = library.sources.get(analysis.main) or Source("", "")

    def place(span: Span) -> types.Location:
        return locate(library.path_of(span.source) or analysis.main, _first_line(span))

    def is_own(span: Span) -> bool:
        return library.is_part(span.source, main)

    for found in diagnostics:
        message, related, span = _message(found), list(found.related), found.span
        if not is_own(span):
            if found.file:
                message = f"In {Path(found.file).name}, line {found.line}: {message}"
                related.insert(0, ("it shows here", span))
            span = next((s for _, s in found.related if is_own(s)), _header_line(main))
        location = place(span)
        elsewhere = [
            types.DiagnosticRelatedInformation(place(other), label)
            for label, other in related
            if other is not span and library.path_of(other.source)
        ]
        yield (
            location.uri,
            types.Diagnostic(
                range=location.range,
                message=message,
                severity=_SEVERITIES[found.severity],
                code=found.code,
                source="rulewright",
                related_information=elsewhere or None,
            ),
        )


def _message(found: Diagnostic) -> str:
    return f"{found.message}\n{found.hint}".strip()


def _first_line(span: Span) -> Span:
    """A whole underlined block would be hard to read."""
    if span.end_line == span.line:
        return span
    return span.source.span(span.line, span.column, len(span.text))


def _header_line(source: Source) -> Span:
    header = HEADER.search(source.text)
    line = source.text.count("\n", 0, header.start()) + 1 if header else 1
    return source.span(line, 1, len(source.lines[line - 1]))
