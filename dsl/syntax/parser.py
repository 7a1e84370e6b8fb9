"""From text to syntax tree."""

import re
import sys
import threading
from functools import cache, cached_property, lru_cache
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple
from zlib import crc32

from lark import Lark, Token, Tree, UnexpectedInput, UnexpectedToken
from lark.parsers.lalr_interactive_parser import InteractiveParser

from rulewright.dsl import limits
from rulewright.dsl.cache import cache_folder
from rulewright.dsl.diagnostics import Diagnostic, RulesError, fault
from rulewright.dsl.source import Source, Span
from rulewright.dsl.syntax import tree
from rulewright.dsl.syntax.builder import Builder
from rulewright.dsl.syntax.indentation import Blocks
from rulewright.dsl.syntax.lexer import Lexer
from rulewright.dsl.syntax.syntax_errors import explain
from rulewright.dsl.syntax.typography import plain_signs

_BLOCKS = Blocks()
_ONE_PARSE_AT_A_TIME = threading.Lock()  # `Blocks` keeps state while it works.
DECLARATION_START = re.compile(r"^(?=[^\s#)\]])", re.MULTILINE)
_FILES_KEPT, _LARGEST_KEPT = 64, 50_000
_MOST_SYNTAX_ERRORS = 25
_BLOCK_OPENER = re.compile(r"^\s*(if|else|elif|for|repeat|step|take|at)\b|:\s*$", re.IGNORECASE)
_BEYOND_MENDING = ("uneven-indent", "stray-indent", "unclosed-bracket", "too-deep")


class Parsed(NamedTuple):
    """What could be read of a file. `lost_words` are those of the lines that could not."""

    items: list[tree.Node]
    problems: list[Diagnostic]
    lost_words: set[str]


class KeptSource(Source):
    """One that is parsed only once, however often a library hands it out."""

    @cached_property
    def parsed(self) -> Parsed:
        return _parse_file(self)


def parse_file(source: Source) -> Parsed:
    return source.parsed if isinstance(source, KeptSource) else _parse_file(source)


def _parse_file(source: Source) -> Parsed:
    """On a mistake, each declaration is tried alone, so that one run can report them all."""
    text = plain_signs(source.text)
    try:
        return Parsed([*_items(text, source.span())], [], set())
    except RulesError as whole:
        parsed, line = Parsed([], [], set()), 1
        for declaration in DECLARATION_START.split(text):
            _salvage(declaration.split("\n"), source.span(line), parsed)
            line += declaration.count("\n")
            if len(parsed.problems) >= _MOST_SYNTAX_ERRORS:
                raise RulesError(parsed.problems) from None
        if later := [d for d in parsed.problems if d.code == "later-language"]:
            raise RulesError(later) from None
        if not parsed.problems:
            raise whole from None
        return parsed


def _salvage(lines: list[str], origin: Span, parsed: Parsed) -> None:
    """Parse one declaration, putting a harmless line in the place of each faulty one."""
    typed, mended = "\n".join(lines), -1
    while len(parsed.problems) < _MOST_SYNTAX_ERRORS:
        try:
            parsed.items.extend(_items("\n".join(lines), origin))
            return
        except RulesError as error:
            mistake = error.diagnostics[0]
        at = mistake.line - origin.line
        if at > mended or mended < 0:
            parsed.problems.append(mistake)
        if not max(mended, 0) < at < len(lines) or mistake.code in _BEYOND_MENDING:
            break
        if lines[at].lstrip().startswith("|"):
            break
        parsed.lost_words.update(re.findall(r"\w+", lines[at]))
        margin = len(lines[at]) - len(lines[at].lstrip())
        below = next((line for line in lines[at + 1 :] if line.strip()), "")
        opens_block = len(below) - len(below.lstrip()) > margin
        if opens_block and not _BLOCK_OPENER.search(lines[at]):
            break
        lines[at], mended = lines[at][:margin] + ("if yes:" if opens_block else ">"), at
    parsed.lost_words.update(re.findall(r"\w+", typed))


def parse_value(text: str, origin: Span) -> tree.Expression:
    """A cell or a placeholder that begins at `origin`. Several values with commas are a list."""
    values = Builder(origin, parse_value).build(_parse(plain_signs(text), "cell", origin))
    return values[0] if len(values) == 1 else tree.ListOf(origin, values)


def _items(text: str, origin: Span) -> tuple[tree.Node, ...]:
    kept = _kept_parse(text) if len(text) <= _LARGEST_KEPT else []
    if not kept:
        kept.append(_parse(text, "file", origin))
    items: tuple[tree.Node, ...] = Builder(origin, parse_value).build(kept[0])
    return items


@lru_cache(_FILES_KEPT)
def _kept_parse(_text: str) -> list[Tree[Token]]:
    """A place for a text's tree. As a house rule is typed, its game is read again at each key."""
    return []


def _parse(text: str, start: str, origin: Span) -> Tree[Token]:
    text += "\n"
    with _ONE_PARSE_AT_A_TIME:
        _BLOCKS.begin(text, origin)
        try:
            parsed = _feed(text, grammar().parse_interactive(start=start))
        except UnexpectedInput as error:
            raise explain(error, _BLOCKS, grammar()) from None
    _refuse_deep_nesting(parsed, origin)
    return parsed


def _feed(text: str, parser: InteractiveParser) -> Tree[Token]:
    """Parse, taking a keyword for a name wherever only a name would do.

    The lexer does most of that, but LALR states are shared between contexts: after one
    attribute of a kind it also expects the words that start a declaration.
    """
    token = None
    try:
        for token in _BLOCKS.process(_lexer().tokens(text, parser.parser_state)):
            try:
                parser.feed_token(token)
            except UnexpectedToken as error:
                if not token.isidentifier() or "NAME" not in error.expected:
                    raise
                parser.feed_token(token.update(type="NAME"))
        parsed: Tree[Token] = parser.feed_eof(token)  # type: ignore[no-untyped-call]
    except UnexpectedInput as error:
        error.interactive_parser = parser
        raise
    return parsed


def _refuse_deep_nesting(parsed: Tree[Token], origin: Span) -> None:
    level = [parsed]
    for _ in range(limits.NESTING):
        level = [child for node in level for child in node.children if isinstance(child, Tree)]
    if level:
        line = origin.line + getattr(level[0].meta, "line", 1) - 1
        raise fault(
            "too-deep",
            f"This is nested more than {limits.NESTING} levels deep. A block counts as two.",
            origin.source.span(line),
            "Give part of it a name with `define` or `rule`.",
        )


@cache
def grammar() -> Lark:
    text = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    lark = Lark(
        text,
        parser="lalr",
        start=["file", "cell"],
        lexer="basic",  # never run
        propagate_positions=True,
        cache=_table_cache(text),
    )
    # Most steps of a parse only pass a value up, as from `product` to `sum`. They need no new tree.
    steps: Any = lark.parse_interactive(start="cell").parser_state.parse_conf.callbacks
    for rule in lark.rules:
        parts, plain = rule.expansion, rule.options.expand1 and not rule.alias
        if plain and len(parts) == 1 and parts[0].name[0] != "_" and not parts[0].is_term:
            steps[rule] = itemgetter(0)
    return lark


@cache
def _lexer() -> Lexer:
    return Lexer(grammar())


def _table_cache(text: str) -> str | bool:
    """Where Lark keeps this grammar's tables."""
    name = f"grammar-{crc32(text.encode()):x}-{sys.implementation.cache_tag}"
    return str(folder / name) if (folder := cache_folder()) else False
