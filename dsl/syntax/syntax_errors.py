"""Lark's complaints, put in the author's words."""

import re

from lark import Lark, Token, UnexpectedCharacters, UnexpectedInput, UnexpectedToken

from rulewright.dsl.diagnostics import RulesError, closest, fault, series, suggestion
from rulewright.dsl.source import Span
from rulewright.dsl.syntax.indentation import Blocks

_DESCRIPTIONS = {
    "NAME": "a name",
    "INT": "a number",
    "STRING": "text in quotes",
    "TABLE_ROW": "a table row starting with `|`",
    "_NL": "the end of the line",
}
_VALUE_STARTS = {"NAME", "INT", "STRING", "LPAR", "LSQB", "MINUS", "NOT"}
# What can continue any expression. Listing these would bury the word that the line needs.
_OPERATORS = {
    *("AND", "COMPARE", "DOT", "HAS", "IF", "IS", "KNOWS", "LPAR", "LSQB", "MINUS", "OR"),
    *("OR_ELSE", "PLUS", "SLASH", "SORTED", "STAR", "WHERE", "WITH", "EQUALS", "CAN_PAY"),
}
_TRADING = {"pay", "pays", "gains", "offers"}
_TESTING = {"if", "elif", "when", "where", "until", "while", "expect"}
_INSIDE_A_RULE = "Instructions go inside a phase, rule or trigger, indented under it."
_AFTER_A_PLAYER = (
    "After a player comes `chooses`, `may choose`, `pays`, `gains`, `offers`, `goes next`,\n"
    "`misses a turn` or `drops out`."
)
_FALSE_STARTS = {
    "option": "Options go under a line such as `player chooses action:`.",
    "skip": "Say who first: `next_player misses a turn`.",
    "eliminate": "Say who first: `player drops out`.",
    "pay": "Say who first: `player pays [wood, ore] to bank`.",
    "gain": "Say who first: `player gains wood`.",
}
_OTHER_SPELLINGS = {
    "&": "Write `and`.",
    "|": "Write `or`.",
    "!": "Write `not`.",
    "%": "For ten per cent, write `x * 10 / 100`. For a remainder, write `mod(a, b)`.",
    "^": "Multiply instead: `a * a`.",
    "'": 'Text goes in double quotes: "like this".',
    ";": "Put each instruction on a line of its own.",
    "`": "If it is a code fence, delete the line.",
    "{": "Braces belong inside quoted text. A list is written `[a, b]`.",
}


def explain(error: UnexpectedInput, blocks: Blocks, lark: Lark) -> RulesError:
    if isinstance(error, UnexpectedCharacters):
        return _strange_character(error.char, blocks.at(error.line, error.column))
    assert isinstance(error, UnexpectedToken)
    at = _Mistake(error, blocks, lark)
    return at.layout() or at.bracket() or at.habit() or at.first_word() or at.rest_of_line()


def _strange_character(character: str, span: Span) -> RulesError:
    if character == '"':
        return fault("unclosed-text", "This text has no closing quote on its line.", span)
    shown = f"`{character}`" if character.isprintable() else f"Character U+{ord(character):04X}"
    hint = _OTHER_SPELLINGS.get(character, "")
    if not character.isprintable():
        hint = "It cannot be seen, and may have come with pasted text. Delete it."
    if owned := re.search(r"(\w+)'$", span.source_line[: span.column - 1] + character):
        hint = f"To say whose it is, use a dot: `{owned[1]}.name`."
    return fault("strange-character", f"{shown} has no meaning here.", span, hint)


class _Mistake:
    def __init__(self, error: UnexpectedToken, blocks: Blocks, lark: Lark) -> None:
        self.token: Token = error.token
        self.accepted: set[str] = set(error.accepts or error.expected)
        self.blocks = blocks
        self.lark = lark
        at_line_end = self.token.type == "_NL"
        self.before = blocks.previous_line_tokens if at_line_end else blocks.line_tokens

    def layout(self) -> RulesError | None:
        token, blocks = self.token, self.blocks
        if self.accepted == {"_INDENT"} and blocks.previous_line_tokens:
            span = blocks.span(blocks.previous_line_tokens[-1])
            hint = "Indent the lines that belong to it. An empty block is written `do nothing`."
            return fault("empty-block", "Nothing is indented under this line.", span, hint)
        if self.accepted >= {"LET", "GIVE"} and "IF" not in self.accepted:
            message, hint = (
                "A define has `let` lines, then `give`.",
                "End it with `give` and its value.",
            )
            ended = token.type in ("_DEDENT", "$END")
            span = blocks.span(blocks.previous_line_tokens[0] if ended else token)
            return fault("define-lines", message, span, hint)
        if token.type == "_INDENT":
            span = self._after(token)
            return fault("stray-indent", "This line is indented further than it should be.", span)
        if not self.before or blocks.open_brackets:
            return None
        last = self.before[-1]
        on_next_line = token.line != last.end_line
        if "COLON" in self.accepted and (on_next_line or token.type == "_NL"):
            return fault("missing-colon", "This line needs a `:` at its end.", self._after(last))
        if on_next_line and "_NL" in self.accepted and token.type != "$END":
            return fault(
                "stray-indent",
                "This line is indented further than the one above, but does not continue it.",
                blocks.span(token),
                "Line it up with the lines beside it.",
            )
        return None

    def bracket(self) -> RulesError | None:
        brackets = [b for b in self.blocks.open_brackets if b is not self.token]
        left_its_line = self.before and self.token.line != self.before[-1].end_line
        if brackets and (self.token.type in ("$END", "_DEDENT", "COLON") or left_its_line):
            span = self.blocks.span(brackets[-1])
            return fault("unclosed-bracket", f"This `{brackets[-1]}` is never closed.", span)
        return None

    def habit(self) -> RulesError | None:
        """Forms that people bring from spreadsheets, other languages and plain English."""
        token, words = self.token, [str(word) for word in self.before]
        at_token, hint = self.blocks.span(token), ""
        at_start = self.blocks.span(self.before[0]) if words else at_token
        if words[1:2] == ["("] and words[-1] == ")" and "CHOOSES" in self.accepted:
            hint = f"To run a rule, write `do {words[0]}(...)`."
            return fault("unknown-instruction", "This line needs a verb.", at_start, hint)
        if words[-2:] in (["prefer", "highest"], ["prefer", "lowest"]):
            hint = f"Write `prefer options with {words[-1]} ...`."
            return fault("unexpected-word", "This does not say what to compare.", at_token, hint)
        if words[:1] == ["trigger"] and words[1:2] in (["before"], ["after"], ["instead"]):
            hint = f"Give it one first: `trigger my_rule {words[1]} ...`."
            return fault("unexpected-word", "This trigger has no name.", at_start, hint)
        if words[:1] in (["add"], ["move"], ["remove"], ["set"]) and at_start.column == 1:
            is_edit = words[0] == "set" or len(words) > 2 or token.type == "_NL"
            if words[0] == "remove" and token.type == "STRING":
                hint = "Use its name, without quotes. `rulewright list` shows the names."
                return fault("unexpected-word", "This is a label, not a name.", at_token, hint)
            if not is_edit and not closest(token, self._keywords()):
                message = f"This `{words[0]}` is not an edit that a variant can make."
                return fault("unknown-declaration", message, at_start, _INSIDE_A_RULE)
        if {"DOT", "STRING"} <= self.accepted and words[-1:] == [":"]:
            hint = 'A `#` starts a comment, so a colour such as "#c0392b" needs its quotes.'
            return fault("empty-trait", "This line of the look has no value.", at_start, hint)
        is_stray = token.isidentifier() and not closest(token, self._keywords())
        if words == ["replace"] and token == "game":
            hint = "To change what the game is about, write `replace aim:` and `>` lines under it."
        elif token == "[" and words[-2:] == ["seen", "by"]:
            hint = "Make them a side, `team allies: p1, p3`. Then declare this inside `kind Team:`,"
            hint += "\nand end it with `, seen by team`."
        elif is_stray and _TRADING.intersection(words) and words[-1].isdigit():
            hint = f"For so many of a good, write `{words[-1]} * {token}`."
        elif token == ":" and words[-1:] == ["secretly"]:
            hint = "What an option does would give it away. Choose `from` some choices, `secretly`."
        elif token == "then" and "COLON" in self.accepted:
            hint = "End the line with `:` instead."
        elif token.type == "COMPARE" and any(word.type == "COMPARE" for word in self.before):
            hint = "Compare two things at a time: `1 < x and x < 5`."
        elif token in ("in", "not") and ("IS" in self.accepted or _TESTING.intersection(words)):
            hint = "Write `is in` or `is not in`."
        elif words == ["for", "each"] or words == ["for", "every"]:
            hint = f"Leave out `{words[1]}`: `for {token} in ...:`."
        elif words[:1] == ["move"] and "TO" in self.accepted and is_stray:
            hint = "Say only what moves and where to: `move top(deck, 2) to player.hand`."
        elif words[:1] == ["set"] and token == "." and at_start.column == 1:
            hint = "Only a setting is `set` here. For what is printed on a piece, `change pieces`."
        elif token == "name" and words[-2:-1] == ["from"]:
            hint = f"To name a piece, choose from `unique(piece.name for piece in {words[-1]})`."
        elif words[:1] == ["pieces"] and "each" in words and token.type == "INT":
            hint = "`for each` goes through choices, or `player`. Give each number a row."
        elif token == "," and "from" in words and "ASKING" in self.accepted:
            hint = "Put a list in square brackets: `from [yes, no]`."
        elif token in ("=", "+", "-") and "CHOOSES" in self.accepted and "." in words:
            target = "".join(words)
            hint = f"Write `set {target} = ...`, `add 1 to {target}` or `subtract 1 from {target}`."
        elif words[:1] == ["forbid"] and "when" in words and "possible" in words[-2:]:
            hint = "Write `forbid ... as NAME if possible when ...`."
            message = "`if possible` goes before `when`."
            return fault("unexpected-word", message, at_start, hint)
        message = f"`{token}` does not fit here."
        return fault("unexpected-word", message, at_token, hint) if hint else None

    def first_word(self) -> RulesError | None:
        """A line that starts with an unknown word, which the grammar takes for a chooser."""
        if len(self.before) == 1 and "CHOOSES" in self.accepted:
            word = self.before[0]
            if closest(self.token, ["chooses", "may"]):
                return None
            if self.token.type in ("EQUALS", "PLUS", "MINUS"):
                hint = f"Write `set {word} = ...`, `add 1 to {word}` or `let {word} = ...`."
            else:
                hint = _FALSE_STARTS.get(word) or suggestion(word, _STATEMENT_WORDS)
            hint = hint or _AFTER_A_PLAYER * self.token.isidentifier()
            message = f"No instruction starts with `{word}`."
            return fault("unknown-instruction", message, self.blocks.span(word), hint)
        if not self.before and "PHASE" in self.accepted:
            word = self.token
            hint = suggestion(word, self._keywords())
            if word in _STATEMENT_WORDS:
                hint = _INSIDE_A_RULE
            message = f"No declaration starts with `{word.split()[0]}`."
            return fault("unknown-declaration", message, self.blocks.span(word), hint)
        return None

    def rest_of_line(self) -> RulesError:
        token = self.token
        if self.before and self.before[-1].type == "DOT" and token.type == "INT":
            hint = "Count in halves or tenths instead, or divide: `3 * x / 2`."
            return fault("decimal", "Only whole numbers exist here.", self.blocks.span(token), hint)
        expected = self._expected()
        if token.type in ("_NL", "$END", "_DEDENT"):
            span = self._after(self.before[-1]) if self.before else self.blocks.span(token)
            return fault("line-cut-short", f"This line ends where it needs {expected}.", span)
        if token.type == "TABLE_ROW" and self.before:
            return _strange_character("|", self.blocks.span(token.update(value="|")))
        hint, span = suggestion(token, self._keywords()), self.blocks.span(token)
        message = f"`{token[:40]}` does not fit here."
        lead, rest = span.source_line[: span.column - 1], span.source_line[span.end_column - 1 :]
        is_unit = token.type == "NAME" and self.before and self.before[-1].type == "INT"
        if is_unit and not hint and re.match(r" *$| +(to|from)\b", rest):
            hint = f"Write the number alone, without `{token[:40]}`."
            return fault("unexpected-word", message, span, hint, rewrite=lead.rstrip() + rest)
        return fault("unexpected-word", message, span, hint or f"Here it takes {expected}.")

    def _expected(self) -> str:
        accepted, phrases = set(self.accepted), []
        if accepted >= {"NAME", "INT", "LPAR"} and "PLUS" not in accepted:
            accepted -= _VALUE_STARTS
            phrases.append("a value")
        elif "PLUS" in accepted or "WHERE" in accepted:
            accepted -= _OPERATORS
        accepted -= {"_DEDENT", "_INDENT", "$END", "PROSE", "_AND_PART"}
        phrases += sorted(_DESCRIPTIONS.get(n) or f"`{self._spelling(n)}`" for n in accepted)
        return series(phrases, "or") or "something else"

    def _spelling(self, terminal: str) -> str:
        return re.sub(r"\+|\\b", "", self.lark.get_terminal(terminal).pattern.value) or "+"

    def _keywords(self) -> list[str]:
        spellings = (self._spelling(n) for n in self.accepted - {"$END", "_INDENT", "_DEDENT"})
        return [word for word in spellings if word.replace(" ", "").isalpha()]

    def _after(self, token: Token) -> Span:
        return self.blocks.at(token.end_line or 1, token.end_column or 1)


_STATEMENT_WORDS = [
    *("add", "answer", "cancel", "do", "else", "end", "expect", "for", "give", "if", "let"),
    *("move", "put", "repeat", "reveal", "say", "set", "shuffle", "step", "subtract"),
]
