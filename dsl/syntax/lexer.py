"""Splitting text into the grammar's terminals, by what the parser can take next.

Lark's contextual lexer does the same, but compiles a pattern for each state, at every start.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

from lark import Lark, Token, UnexpectedCharacters, UnexpectedToken
from lark.parsers.lalr_analysis import Reduce
from lark.parsers.lalr_parser_state import ParserState

from rulewright.dsl.syntax.typography import letters_of

_PUNCTUATION = frozenset(".,:()[]")  # no pattern starts with these


class Lexer:
    def __init__(self, lark: Lark) -> None:
        self.exact = {t.pattern.value: t.name for t in lark.terminals if t.pattern.type == "str"}
        # By first word for a phrase such as `at once`. Those that start with a sign are under "".
        self.patterns = defaultdict[str, list[tuple[str, re.Pattern[str]]]](list)
        for terminal in sorted(lark.terminals, key=lambda terminal: -terminal.priority):
            if terminal.pattern.type == "re" and terminal.name != "NAME":
                first = (pattern := terminal.pattern.value).partition(" +")[0]
                self.patterns[first * first.isalpha()].append((terminal.name, re.compile(pattern)))

    def tokens(self, text: str, state: ParserState[int]) -> Iterator[Token]:
        at, line, margin, table = 0, 1, -1, state.parse_conf.states
        following = re.compile(rf"[\t ]*+(?=([^\W\d]{letters_of(text)}*)|(.))", re.DOTALL)
        while opening := following.match(text, at):
            at, (word, sign), expected = opening.end(), opening.groups(""), table[state.position]
            patterns = () if sign in _PUNCTUATION else self.patterns.get(word, ())
            readings = [(name, found[0]) for name, p in patterns if (found := p.match(text, at))]
            if word == "and" and readings and not _leads_on(state, readings[0][0]):
                readings.clear()  # as in `until a and b from starter`
            if name := self.exact.get(word or sign):
                readings.append((name, word or sign))
            if word:
                readings.append(("NAME", word))
            if not readings:
                raise UnexpectedCharacters(text, at, line, at - margin)  # type: ignore[no-untyped-call]
            fitting = [pair for pair in readings if pair[0] in expected or pair[0] == "_NL"]
            (name, value), start = (fitting or readings)[0], (at, line, at - margin)
            if name == "_NL":
                line, margin = line + value.count("\n"), at + value.rindex("\n")
            at += len(value)
            token = Token(name, value, *start, line, at - margin, at)
            if not fitting:
                raise UnexpectedToken(token, set(expected))  # type: ignore[no-untyped-call]
            yield token


def _leads_on(state: ParserState[int], terminal: str) -> bool:
    """Whether the parser can take it here. Its table alone only says where it might."""
    table, stack = state.parse_conf.states, [*state.state_stack]
    while (move := table[stack[-1]].get(terminal)) and move[0] is Reduce:
        del stack[len(stack) - len(move[1].expansion) :]
        stack.append(table[stack[-1]][move[1].origin.name][1])
    return bool(move)
