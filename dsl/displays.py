"""What a `display` adds to the table on a screen: figures, marks, rings and pauses for scores.

Like looks, displays stand apart from the other declarations, so no engine ever has them.
"""

from collections.abc import Iterable

from rulewright.dsl.diagnostics import Diagnostic, suggestion, warning
from rulewright.dsl.graph.expressions import Expr
from rulewright.dsl.graph.frozen import Frozen
from rulewright.dsl.syntax import tree


class Gauge(Frozen):
    """A figure of the table, or of each of `things`, which its formulas find in the temporary
    `item`. With a `player` temporary too, there is one for each player."""

    label: str
    things: Expr | None
    item: int
    player: int | None
    value: Expr
    limit: Expr | None
    when: Expr | None


class Highlight(Frozen):
    """`look` is the name whose icon it has. With a `radius`, of `item`, it is a ring."""

    label: str
    look: str
    things: Expr
    item: int
    radius: Expr | None


class Interlude(Frozen):
    """The scores are shown whenever this rule or phase has run."""

    routine: str


Showing = Gauge | Highlight | Interlude


def is_about_displays(item: tree.Node) -> bool:
    return isinstance(item, tree.Display) or (
        isinstance(item, tree.Edit) and item.category == "display"
    )


def merged(items: Iterable[tree.Node], problems: list[Diagnostic]) -> dict[str, tree.Display]:
    """A later display of one name adds its lines. Displays never conflict."""
    displays: dict[str, tree.Display] = {}
    for item in filter(is_about_displays, items):
        new = item.new if isinstance(item, tree.Edit) else item
        if isinstance(item, tree.Edit) and item.verb != "add" and not displays.pop(item.path, None):
            message, hint = f"There is no display `{item.path}`.", suggestion(item.path, displays)
            problems.append(warning("no-effect", message, item.span, hint))
        if isinstance(new, tree.Display):
            earlier = displays[new.name].lines if new.name in displays else ()
            displays[new.name] = new.replaced(lines=(*earlier, *new.lines))
    return displays
