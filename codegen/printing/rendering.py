"""From a sheet's content to its text, through sandboxed Jinja templates. A PDF's is typst."""

import re
import traceback
from collections.abc import Callable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import jinja2
from jinja2.sandbox import ImmutableSandboxedEnvironment
from markupsafe import Markup

from rulewright.codegen import escaping
from rulewright.codegen.looks.catalogue import Looks
from rulewright.codegen.printing.errors import PrintError
from rulewright.codegen.printing.illustrating import Illustrator

TEMPLATES = Path(__file__).parent / "templates"
_LARGEST_SHEET = 50_000_000
# Compiled templates are shared between games, so they find the one that is being printed here.
_ILLUSTRATOR: ContextVar[Illustrator] = ContextVar("illustrator")


@dataclass(frozen=True)
class _Format:
    ending: str
    escape: Callable[[str], str]


_FORMATS = {
    "md": _Format("md", escaping.for_markdown),
    "html": _Format("html", escaping.for_html),
    "pdf": _Format("typ", escaping.for_typst),
}


def filled(
    sheet: str, format_: str, context: Mapping[str, object], folder: Path | None, looks: Looks
) -> str:
    """Templates in `folder` hide the bundled ones of the same name."""
    chosen = _FORMATS[format_]
    environment = _environment(chosen, folder) if folder else _bundled_environment(chosen)
    names = [f"{sheet}.{chosen.ending}.jinja", f"{sheet}.jinja"]
    illustrator = Illustrator(looks, format_, chosen.escape)
    illustrator.is_beside_words = sheet in ("summary", "kit")
    earlier = _ILLUSTRATOR.set(illustrator)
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
    finally:
        _ILLUSTRATOR.reset(earlier)
    if format_ == "md":
        text = re.sub(r"\n{3,}", "\n\n", re.sub(r" +\n", "\n", text)).lstrip("\n").rstrip() + "\n"
    return illustrator.credited(text)


@cache
def _bundled_environment(format_: _Format) -> jinja2.Environment:
    """It keeps its compiled templates. A user's own are read afresh each time."""
    return _environment(format_, None)


def _environment(format_: _Format, folder: Path | None) -> jinja2.Environment:
    # Taking the context keeps Jinja from folding constants, which it would escape as HTML.
    @jinja2.pass_context
    def escaped(_context: object, value: object) -> Markup:
        return value if isinstance(value, Markup) else Markup(_ILLUSTRATOR.get().text(str(value)))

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
    environment.filters["signed"] = _signed
    environment.filters["fenced"] = _fenced
    return environment


@jinja2.pass_context
def _signed(_context: object, text: str, is_counted: bool = False) -> Markup:
    return Markup(_ILLUSTRATOR.get().signed(str(text), is_counted))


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
