"""The players and pieces that a line can name, so that a hint offers only those."""

from collections.abc import Iterable

from rulewright.dsl import typed
from rulewright.dsl.diagnostics import series
from rulewright.dsl.program import Program
from rulewright.dsl.scopes import Local
from rulewright.dsl.source import Span
from rulewright.dsl.syntax import tree


def holders_among(locals_: Iterable[Local], kind: str) -> list[str]:
    """The ways to name one of a kind. A piece's owner serves if no player has a name."""
    types = {x.name: x.value.type for x in locals_ if x.value and not x.value.type.many}
    if kind != "Player":
        return [name for name, type_ in types.items() if type_.of == kind]
    players = [name for name, type_ in types.items() if type_.base == "player"]
    return players or [f"{name}.owner" for name, type_ in types.items() if type_.base == "piece"]


def whose(member: str, kind: str, locals_: Iterable[Local]) -> str:
    if holders := holders_among(locals_, kind):
        ways = series([f"`{holder}.{member}`" for holder in holders], "or")
        return f"Say whose: {ways}.{only_owners(holders)}"
    return no_one(kind)


def only_owners(holders: list[str]) -> str:
    """An owner is easily taken for whoever acts."""
    is_so = all(holder.endswith(".owner") for holder in holders)
    return "\nThis rule knows of no other player, such as one who caused it." * is_so


def no_one(kind: str) -> str:
    every = "for player in players" if kind == "Player" else f"for one in {kind}"
    return f"This rule knows of no one {kind}. To reach every one, put the line under `{every}:`."


def locals_at(program: Program, span: Span) -> list[Local]:
    """For a line that could not be read. It may miss a name, but gives none out of scope."""

    def above(node: tree.Node) -> bool:
        return node.span.source is span.source and node.span.line < span.line

    lines = span.source.lines
    top = next((n for n in range(span.line - 1, 0, -1) if lines[n - 1][:1].isalpha()), 0)
    for holder in (*program.each(typed.Trigger), *program.each(typed.Routine)):
        if above(holder) and holder.span.line == top:
            target = getattr(holder, "laid_on", holder)
            is_after = getattr(holder, "timing", "") == "after"
            scope = getattr(target, "scope_after" if is_after else "scope", None)
            return [*scope.locals().values()] if scope else [*getattr(target, "inputs", ())]
    return []
