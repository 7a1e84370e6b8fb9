"""Numbers that are written straight into a rule. To change one, the rule is copied with another."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import takewhile
from textwrap import dedent

from rulewright.codegen.english.nouns import ordinal
from rulewright.dsl import typed
from rulewright.dsl.source import Span
from rulewright.dsl.syntax import tree
from rulewright.workbench.builder.forms import Form, Slot, form
from rulewright.workbench.builder.vocabulary import Vocabulary

_NOT_LOGIC = re.compile(r"\s*(>|#|assume\b|$)")


def literals(words: Vocabulary) -> Iterator[Form]:
    """Each starts `replace SORT NAME`. A rule with steps has only their numbers."""
    for routine in words.routines:
        group, steps = words.title(routine), words.steps(routine)
        for step in (step for step in steps if not _has_steps(step)):
            yield from _in(step, f"step {step.path}", words.step_words(routine, step), group)
        if not steps:
            yield from _in(routine, f"{routine.role} {routine.name}", f"“{group}”", group)
    for define in words.program.each(typed.Define):
        yield from _in(define, f"define {define.name}", f"“{words.title(define)}”", "Terms")


def _has_steps(step: typed.Step) -> bool:
    return any(isinstance(node, typed.Step) for node in tree.walk(*step.body))


def _in(node: tree.Node, path: str, where: str, group: str) -> Iterator[Form]:
    numbers = [n for n in tree.walk(node) if isinstance(n, typed.Number)]
    numbers = [
        n for n in numbers if n.span.source is node.span.source and n.span.text == str(n.value)
    ]
    total, seen = Counter(n.value for n in numbers), Counter[int]()
    for number in numbers:
        seen[number.value] += 1
        which = f"{ordinal(seen[number.value])} " * (total[number.value] > 1)
        copy = _copied(node.span, number.span)
        if (
            head := re.match(rf"(?:add |replace )?{path.split()[0]} [\w.]+", copy)
        ) and "{0}" in copy:
            rest = re.sub(r'^( ".*?")? (?:before|after) [\w.]+', r"\1", copy[head.end() :])
            slot, said = (
                Slot("integer", str(number.value)),
                f"the {which}{number.value} in {where} to {{0}}",
            )
            yield form(f"replace {path}{rest}", said, slot, group=group)


def _copied(whole: Span, number: Span) -> str:
    """With a slot for the number. Its prose is left behind, since it may spell the old one."""
    first, *rest = lines = list(whole.source.lines[whole.line - 1 :])
    depth = len(first) - len(first.lstrip())
    lines = [first, *takewhile(lambda line: not line[: depth + 1].strip(), rest)]
    if 0 <= (at := number.line - whole.line) < len(lines):
        lines[at] = f"{lines[at][: number.column - 1]}{{0}}{lines[at][number.end_column - 1 :]}"
    return dedent("\n".join(line for line in lines if not _NOT_LOGIC.match(line)))
