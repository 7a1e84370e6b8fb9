"""For each hook, the edits that a click can insert. Each is valid as it stands."""

import re
from collections.abc import Iterator
from itertools import takewhile
from textwrap import dedent

from rulewright.dsl import typed
from rulewright.dsl.pipeline import as_rules_text
from rulewright.dsl.source import Span
from rulewright.dsl.syntax import tree
from rulewright.hooks import Hook, sections
from rulewright.interpreter.game import Rules, compiled_game
from rulewright.play.printed_text import PrintedText
from rulewright.workbench.messages import Json

_BODY = "  do nothing"
_FLOWS = ("phase", "rule", "event", "ability", "step")
_REMOVABLE = ("trigger", "modifier", "forbid", "allow", "part", "option")

_Edit = tuple[str, str]


def outline(rules: Rules, players: int) -> list[Json]:
    """Names that an edit makes up start with `my_`, and the page numbers any that are taken."""
    edits = _Edits(rules, players)
    found = []
    for section in sections(rules, players):
        hooks = [
            {
                "sort": hook.sort,
                "name": hook.name,
                "inside": bool(hook.inside),
                "detail": edits.printed.about(hook.name) if hook.sort in _FLOWS else hook.detail,
                "scope": list(hook.scope or ()),
                "edits": offered,
            }
            for listed in section.hooks
            for hook in _one_by_one(listed)
            if (offered := [*edits.of(hook)])
        ]
        if hooks:
            found.append({"title": section.title, "hooks": hooks})
    return found


def _one_by_one(hook: Hook) -> list[Hook]:
    if not hook.name.startswith("ROW."):
        return [hook]
    return [Hook(hook.sort, hook.name.replace("ROW", row, 1)) for row in hook.detail.split(", ")]


class _Edits:
    def __init__(self, rules: Rules, players: int) -> None:
        self.printed = PrintedText(rules, players)
        self._rules, self._players = rules, players
        self._declared = compiled_game(rules).program.declared
        self._settings = rules.settings(players)

    def of(self, hook: Hook) -> Iterator[_Edit]:
        """Each as a button's word and the text, the likeliest first."""
        sort, name, word = hook.sort, hook.name, hook.name.replace(".", "_")
        if sort in _FLOWS:
            for timing in ("after", "before"):
                yield timing, f"trigger my_{timing}_{word} {timing} {name}:\n{_BODY}"
        if sort == "setting":
            yield "set", f"set {name} = {self._written(name)}"
        elif sort == "decision":
            sees = f"# The test can use: {', '.join(hook.scope or ['it'])}"
            yield "forbid", f"{sees}\nforbid {name} as my_ban_{word} if possible when no"
            yield "allow", f"{sees}\nallow {name} as my_leave_{word} when no"
        elif sort == "define":
            yield from self._modifier(name)
        elif sort == "pieces":
            yield from self._copies(name)
        elif sort == "choices":
            yield "add", f"add choices {name}: my_choice"
        elif sort == "part":
            yield "add", 'add part score.my_bonus "Bonus" = 0'
        yield from self._replacement(hook)
        if sort in _REMOVABLE:
            yield "remove", f"remove {sort} {name}"

    def _written(self, name: str) -> str:
        setting = self._declared["setting"][name]
        assert isinstance(setting, tree.Setting)
        span = setting.value.span
        if span.line == span.end_line and span.text.count("(") == span.text.count(")"):
            return span.text
        return as_rules_text(self._settings[name])

    def _modifier(self, name: str) -> Iterator[_Edit]:
        define = self._declared["define"][name]
        assert isinstance(define, typed.Define)
        taken = ", ".join(parameter.name for parameter in define.parameters)
        more = " + 1" if define.type.base == "number" else ""
        target = f"{name}({taken})" if taken else name
        yield "adjust", f"modifier my_{name} of {target} = {name}{more}"

    def _copies(self, kind: str) -> Iterator[_Edit]:
        for row in compiled_game(self._rules).ruleset.each(tree.Row):
            if row.kind.name == kind:
                table = f"  | {'name':{len(row.name)}} | copies |\n  | {row.name:4} | 1      |"
                yield "change", f"change pieces {kind}:\n{table}"
                return

    def _replacement(self, hook: Hook) -> Iterator[_Edit]:
        """A copy of what stands there now, to change."""
        sort, declared = hook.sort, self._declared.get(hook.sort, {})
        node = (
            self.printed.part(hook.name) if sort in ("step", "option") else declared.get(hook.name)
        )
        if node is None or sort in ("setting", "choices", "grid", "pieces", "event"):
            return
        opening = re.compile(rf"(?:add |replace )?{sort} [\w.]+")
        if match := opening.match(text := _block_at(node.span)):
            rest = text[match.end() :]
            if sort in ("step", "option"):
                rest = re.sub(r'^( ".*?")? (?:before|after) [\w.]+', r"\1", rest)
            name = hook.name if sort not in ("forbid", "allow") else match[0].split()[-1]
            yield "replace", f"replace {sort} {name}{rest}"


def _block_at(span: Span) -> str:
    """The line of a declaration and all that is indented under it, as its author wrote them."""
    first, *rest = span.source.lines[span.line - 1 :]
    depth = len(first) - len(first.lstrip())
    body = takewhile(lambda line: not line[: depth + 1].strip(), rest)
    return dedent("\n".join([first, *body])).rstrip()
