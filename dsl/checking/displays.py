"""Checking the lines of each `display`."""

from rulewright.dsl import displays
from rulewright.dsl.checking.context import Context
from rulewright.dsl.checking.formulas.expressions import Expressions
from rulewright.dsl.checking.formulas.operands import without_dice
from rulewright.dsl.diagnostics import RulesError, fault
from rulewright.dsl.graph.expressions import Expr, Op
from rulewright.dsl.graph.types import NUMBER, PLAYER, TEXT, YES_NO
from rulewright.dsl.scopes import Names
from rulewright.dsl.syntax import tree


def check_displays(context: Context, expressions: Expressions) -> None:
    """A line that fails under a variant which its author did not know is left out in silence.

    That variant may have taken away what the line shows, and must not have to mend it.
    """
    ruleset = context.ruleset
    for line in (line for display in ruleset.displays.values() for line in display.lines):
        try:
            context.program.showings.append(_checked(context, expressions, line))
        except RulesError as error:
            if all(ruleset.knows(line.span.variant, unit.name) for unit in ruleset.variants):
                context.problems += error.diagnostics


def _checked(context: Context, expressions: Expressions, line: tree.Showing) -> displays.Showing:
    if isinstance(line, tree.Interlude):
        routines = {**context.declared["rule"], **context.declared["phase"]}
        if line.routine.name not in routines:
            raise context.unknown("rule or phase", line.routine, routines)
        return displays.Interlude(routine=line.routine.name)
    names, things, item = Names(), None, 0
    if line.things:
        things = _things(expressions, line.things)
        each = context.temporary(things.type.element, line.span)
        names, item = names.inside(each, "it"), each.value
    if isinstance(line, tree.Highlight):
        assert things
        look = (
            line.things.name
            if isinstance(line.things, tree.Name)
            else line.label.lower().replace(" ", "_")
        )
        radius = line.radius and expressions.needing(NUMBER, line.radius, names).code
        return displays.Highlight(
            label=line.label, look=look, things=things, item=item, radius=radius
        ).rewritten(without_dice)
    player = context.temporary(PLAYER, line.span) if line.per_player else None
    names = names.inside(player, "player") if player else names
    if player and things and things.type.base == "player":
        message = "A figure on players is already one for each player."
        raise fault("bad-display", message, line.span, "Leave out `for each player`.")
    value = expressions.value(line.value, names).code
    return displays.Gauge(
        label=line.label,
        things=things,
        item=item,
        player=player.value if player else None,
        value=value if value.type == NUMBER else Expr(Op.TEXT, TEXT, line.span, (value,)),
        limit=line.limit and expressions.needing(NUMBER, line.limit, names).code,
        when=line.when and expressions.needing(YES_NO, line.when, names).code,
    ).rewritten(without_dice)


def _things(expressions: Expressions, written: tree.Expression) -> Expr:
    """One piece serves as a list of it."""
    code = expressions.value(written, Names()).code
    if code.type.base not in ("piece", "player"):
        message = f"A display goes on pieces or players, and this is {code.type}."
        raise fault("bad-display", message, written.span)
    return code if code.type.many else Expr(Op.LIST, code.type.listed, code.span, (code,))
