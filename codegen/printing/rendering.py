"""From a sheet's content to a file: sandboxed Jinja templates, and typst for PDF."""

import re
import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import jinja2
from jinja2.sandbox import ImmutableSandboxedEnvironment
from markupsafe import Markup

from rulewright.codegen import escaping
from rulewright.codegen.printing.errors import PrintError
from rulewright.codegen.printing.pdf import missing_glyphs, typeset
from rulewright.dsl.diagnostics import Diagnostic

TEMPLATES = Path(__file__).parent / "templates"
_LARGEST_SHEET = 50_000_000


@dataclass(frozen=True)
class _Format:
    ending: str
    escape: Callable[[str], str]


_FORMATS = {
    "md": _Format("md", escaping.for_markdown),
    "html": _Format("html", escaping.for_html),
    "pdf": _Format("typ", escaping.for_typst),
}


def render(
    sheet: str, format_: str, context: Mapping[str, object], folder: Path | None
) -> tuple[bytes, list[Diagnostic]]:
    """Templates in `folder` hide the bundled ones of the same name."""
    chosen = _FORMATS[format_]
    environment = _environment(chosen, folder) if folder else _bundled_environment(chosen)
    names = [f"{sheet}.{chosen.ending}.jinja", f"{sheet}.jinja"]
    try:
        template = environment.select_template(names)
        parts = []
        size = 0
        for part in template.generate(context):
            parts.append(part)
            if (size := size + len(part)) > _LARGEST_SHEET:
                raise OverflowError("the sheet is far too long")
        text = "".join(parts)
    except Exception as error:  # a user's template can raise anything
        raise PrintError(_explained(error)) from error
    if format_ == "md":
        text = re.sub(r"\n{3,}", "\n\n", re.sub(r" +\n", "\n", text)).lstrip("\n").rstrip() + "\n"
    if format_ != "pdf":
        return text.encode(errors="replace"), []
    return typeset(text), missing_glyphs(text)


@cache
def _bundled_environment(format_: _Format) -> jinja2.Environment:
    """It keeps its compiled templates. A user's own are read afresh each time."""
    return _environment(format_, None)


def _environment(format_: _Format, folder: Path | None) -> jinja2.Environment:
    # Taking the context keeps Jinja from folding constants, which it would escape as HTML.
    @jinja2.pass_context
    def escaped(_context: object, value: object) -> Markup:
        return value if isinstance(value, Markup) else Markup(format_.escape(str(value)))

    bundled = jinja2.FileSystemLoader(TEMPLATES)
    own = [jinja2.FileSystemLoader(folder)] if folder else []
    environment = ImmutableSandboxedEnvironment(
        loader=jinja2.ChoiceLoader([*own, bundled, jinja2.PrefixLoader({"bundled": bundled})]),
        autoescape=True,
        finalize=escaped,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals["layout"] = f"layout.{format_.ending}.jinja"
    del environment.globals["lipsum"], environment.filters["random"]
    environment.filters["string"] = lambda text: Markup(escaping.typst_string(str(text)))
    environment.filters["fenced"] = _fenced
    return environment


def _fenced(text: str, language: str = "") -> Markup:
    fence = escaping.code_fence(text)
    body = "\n".join(map(escaping.printable, text.splitlines()))
    return Markup(f"{fence}{language}\n{body}\n{fence}")


def _explained(error: Exception) -> str:
    if isinstance(error, jinja2.TemplateSyntaxError):
        return f"{error.filename}:{error.lineno}: {error.message}"
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename.endswith(".jinja")]
    place = f"{frames[-1].filename}:{frames[-1].lineno}: " if frames else "A template: "
    if isinstance(error, jinja2.TemplateNotFound):
        return f"{place}there is no template called {error.name}."
    if isinstance(error, UnicodeError):
        return f"{place}it is not saved as UTF-8 text."
    return f"{place}{error or type(error).__name__}."
