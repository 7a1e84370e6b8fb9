"""Tracing a fault in the merged rules to the edit behind it, since that is what can be changed."""

import re
from collections.abc import Iterator
from dataclasses import replace

from rulewright.dsl.diagnostics import Diagnostic, fault
from rulewright.dsl.variants import bodies
from rulewright.dsl.variants.conflicts import conflict_between
from rulewright.dsl.variants.ruleset import Change, Ruleset

_QUOTED_NAME = re.compile(r"`([\w.]+)`")


def blamed(ruleset: Ruleset, problem: Diagnostic) -> Diagnostic:
    """The same fault, shown at the edit if it lies in text that was sound without that edit."""
    if problem.code in ("name-twice", "uses-removed") and problem.related:
        return _between_authors(ruleset, problem)
    author = problem.span.variant
    unknown = [c for c in reversed(ruleset.changes) if not ruleset.knows(author, c.variant)]
    if problem.code == "unknown-name":
        maker = next((c for c in unknown if problem.span.text in _names_made(c)), None)
        return _lost_name(ruleset, maker, problem) if maker else problem
    words = set(re.findall(r"\w+", problem.span.text))
    for change in unknown if problem.code != "conflict" else ():
        for name in sorted(words.intersection(_names_changed(change))):
            cause = (f"`{change.variant}` changes `{name}` here", change.edit.span)
            return replace(problem, related=(*problem.related, cause))
    return problem


def _between_authors(ruleset: Ruleset, problem: Diagnostic) -> Diagnostic:
    here, there = problem.span, problem.related[0][1]
    quoted = _QUOTED_NAME.search(problem.message)
    if ruleset.knows(here.variant, there.variant) or not quoted:
        return problem
    name = quoted[1] if problem.code == "uses-removed" else here.text
    name = name if name.replace(".", "_").isidentifier() else quoted[1]
    if problem.code == "uses-removed" and ruleset.knows(there.variant, here.variant):
        message = f"This takes away `{name}`, which is still used."
        hint = "Remove or replace what uses it too."
        return Diagnostic(problem.code, message, there, hint, (("it is used here", here),))
    if problem.code == "uses-removed":
        cause = f"`{there.variant}` removes what `{here.variant}` needs: `{name}`"
        return conflict_between(there, here, cause, "Play with one or the other.").diagnostics[0]
    if ruleset.knows(there.variant, here.variant):
        related = (("it is also used here", here),)
        return replace(problem, span=there, related=related, hint="Pick another name.")
    cause = f"both add something called `{name}`"
    return conflict_between(there, here, cause, "Rename it in one of them.").diagnostics[0]


def _lost_name(ruleset: Ruleset, change: Change, problem: Diagnostic) -> Diagnostic:
    name, edit = problem.span.text, change.edit
    if not ruleset.knows(change.variant, problem.span.variant):
        cause = f"`{change.variant}` removes what `{problem.span.variant}` needs: `{name}`"
        error = conflict_between(edit.span, problem.span, cause, "Play with one or the other.")
        return error.diagnostics[0]
    if edit.verb == "move":
        message = f"After this move, `{name}` is used before `{edit.path}` gives it a value."
        hint = "Move the steps that use it too."
    else:
        message = f"This takes away the name `{name}`, which is still used."
        hint = f"Give it a value with `let {name} = ...`, or change what uses it too."
    related = [("it is used here", problem.span)]
    return fault("uses-removed", message, edit.span, hint, related).diagnostics[0]


def _names_made(change: Change) -> list[str]:
    return [name.name for name in bodies.names_made(change.was)] if change.was else []


def _names_changed(change: Change) -> Iterator[str]:
    if change.variant and change.was:
        yield change.edit.path.rpartition(".")[2]
        yield from _names_made(change)
        yield from (parameter.name for parameter in getattr(change.was, "parameters", ()))
