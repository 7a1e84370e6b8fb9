"""Advice for a line that could not be read because it was written as one would say it.

The parser cannot give it, since what is right depends on the names that the game has.
"""

import re
from dataclasses import replace

from rulewright.dsl import typed
from rulewright.dsl.checking.advice.within_reach import (
    holders_among,
    locals_at,
    no_one,
    only_owners,
    whose,
)
from rulewright.dsl.diagnostics import Diagnostic, series
from rulewright.dsl.inflection import inflected, spoken
from rulewright.dsl.program import Program
from rulewright.dsl.syntax.keywords import opening_words

_AMOUNT = re.compile(
    r"(?:(?P<who>[\w.]+) +)?(?:(?P<gain>gain|get|earn|score|receive)|lose|pay)s? +"
    r"(?P<number>\d+)(?: +(?P<noun>[^\W\d]+))?\.?",
    re.IGNORECASE,
)
_ASSIGNMENT = re.compile(r"(\w+) *= *(\S.*)")
_CODE = re.compile(r"[=_(\[|]|\w\.\w|:$")
_UNREAD_START = ("unknown-declaration", "unknown-instruction")
_NEEDS_A_MOMENT = "Indent it under `trigger my_rule after RULE:`. WHO is a player of that rule."


def readvised(mistake: Diagnostic, program: Program) -> Diagnostic:
    line = _Line(mistake, program)
    advice = line.else_() or line.amount() or line.assignment() or line.english()
    return advice or mistake


class _Line:
    def __init__(self, mistake: Diagnostic, program: Program) -> None:
        self._mistake, self._program = mistake, program
        typed_line = mistake.span.source_line
        self._text, self._margin = typed_line.strip(), _margin_of(typed_line)
        self._above = mistake.span.source.lines[: mistake.line - 1]

    def else_(self) -> Diagnostic | None:
        if not re.match(r"else\b", self._text) or self._mistake.code not in (
            *_UNREAD_START,
            "stray-indent",
            "uneven-indent",
        ):
            return None
        ended = set[str]()
        for number, line in reversed([*enumerate(self._above, 1)]):
            margin = _margin_of(line)
            if re.match(r"\s+else *:", line):
                ended.add(margin)
            elif re.match(r"\s+(else +)?if\b", line) and margin not in ended:
                if margin == self._margin:
                    break
                hint = f"Start it in the same column as the `if` of line {number}."
                return self._with(
                    "This `else` does not line up with an `if`.", hint, margin + self._text
                )
            if line[:1].isalpha():
                break
        return None

    def amount(self) -> Diagnostic | None:
        """As in `gain 2 coins`."""
        if not (said := _AMOUNT.fullmatch(self._text)) or self._continues_prose():
            return None
        number, noun = said["number"], inflected((said["noun"] or "").lower(), plural=False)
        known = holders_among(locals_at(self._program, self._mistake.span), "Player")
        named = [said["who"]] if said["who"] in known or "." in (said["who"] or "") else known
        if any(choice.name == noun for some in self._program.choices.values() for choice in some):
            if said["who"]:
                return None
            form = f"{{who}} {'gains' if said['gain'] else 'pays'} {number} * {{what}}"
            counters = [noun]
        else:
            form = f"add {number} to" if said["gain"] else f"subtract {number} from"
            form, counters = f"{form} {{who}}.{{what}}", self._counters(noun)
        if not counters:
            hint = "Players have no number to change. Give them one: `add to kind Player:`,\n"
            hint += f"and under it `state {said['noun'] or 'points'}: number = 0`."
            return self._with(None, hint)
        named_or_not = named or ["player" if self._margin else "WHO"]
        ways = [form.format(who=who, what=what) for who in named_or_not for what in counters]
        hint = f"Write {series([f'`{way}`' for way in ways[:6]], 'or')}."
        if not self._margin:
            hint += f"\n{_NEEDS_A_MOMENT}"
        elif not named:
            hint += f"\n{no_one('Player')}"
        else:
            hint += only_owners(known)
        is_sure = len(ways) == 1 and named
        message = "A player's number is changed with `add` or `subtract`."
        return self._with(message, hint, self._margin + ways[0] if is_sure else "")

    def _counters(self, noun: str) -> list[str]:
        """The numbers that each player has: those called by that noun, or else all."""
        labels = {
            member.name.removeprefix("Player."): f"{spoken(member.name)} {member.label}".lower()
            for member in self._program.each(typed.Member)
            if member.role == "state"
            and member.name.startswith("Player.")
            and member.type
            and (member.type.name, member.type.many, member.each) == ("number", False, None)
        }
        return [name for name, label in labels.items() if noun and noun in label] or [*labels]

    def assignment(self) -> Diagnostic | None:
        said = _ASSIGNMENT.fullmatch(self._text)
        if not said or self._mistake.code not in _UNREAD_START:
            return None
        name, is_setting = said[1], said[1] in self._program.declared["setting"]
        if is_setting and self._margin:
            hint = f"A setting stays the same all game. Write `set {self._text}` at the margin."
            return self._with(None, hint)
        if self._margin and f"Player.{name}" in self._program.declared["state"]:
            told = whose(name, "Player", locals_at(self._program, self._mistake.span))
            return self._with(None, f"Start with `set`. {told}")
        if self._margin or self._mistake.hint:
            return None
        if is_setting:
            return self._with(None, f"Write `set {self._text}`.", f"set {self._text}")
        return self._with(
            None, f"There is no setting `{name}`. To make one, write `setting {self._text}`."
        )

    def english(self) -> Diagnostic | None:
        text, mistake = self._text, self._mistake
        if self._continues_prose():
            hint = "Start every line of the sentence with `>`."
            rewrite = f"{_margin_of(self._above[-1])}> {text}"
            return self._with("This goes on with the sentence above.", hint, rewrite)
        is_unhelped = mistake.code in _UNREAD_START and mistake.hint[:5] in ("", "After")
        names = {"player", *(local.name for local in locals_at(self._program, mistake.span))}
        is_unhelped &= not (self._margin and text.partition(" ")[0] in names)
        is_sentence = text[:1].isupper() or text.endswith(".")
        if _CODE.search(text) or len(text.split()) < 4 or not (is_unhelped or is_sentence):
            return None
        hint = "After a `>` it is printed, but changes nothing in play. To make it a rule, use\n"
        hint += "`Add a rule` in `rulewright serve`, or start from the cookbook."
        return self._with("This is a sentence, and not rules text.", hint)

    def _continues_prose(self) -> bool:
        above = self._above[-1].strip() if self._above else ""
        is_instruction = self._text.partition(" ")[0] in opening_words("_item", "_statement")
        is_open = above.startswith(">") and not above.endswith((".", "!", "?"))
        return (
            is_open
            and not _CODE.search(self._text)
            and (not is_instruction or self._text.endswith("."))
        )

    def _with(self, message: str | None, hint: str, rewrite: str = "") -> Diagnostic:
        return replace(
            self._mistake, message=message or self._mistake.message, hint=hint, rewrite=rewrite
        )


def _margin_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]
