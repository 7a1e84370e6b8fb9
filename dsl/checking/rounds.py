"""Checking `rounds`: which phases repeat, what is kept between rounds, and what is banked."""

from rulewright.dsl import typed
from rulewright.dsl.checking.context import Context
from rulewright.dsl.checking.formulas.operands import Operands
from rulewright.dsl.diagnostics import fault
from rulewright.dsl.graph import model
from rulewright.dsl.graph.control import reached
from rulewright.dsl.graph.expressions import Expr, Op, arithmetic, constant
from rulewright.dsl.graph.types import NUMBER, YES_NO
from rulewright.dsl.inflection import spoken
from rulewright.dsl.scopes import Names
from rulewright.dsl.syntax import tree

_STORED = ("state", "zone")


def declare(context: Context, rounds: typed.Rounds) -> None:
    """The round's number can be read anywhere, so it is declared with the states."""
    name, span = rounds.name, rounds.span
    counter = model.Variable(name, NUMBER, span, "state", label=rounds.label or spoken(name))
    context.program.initial[name] = (constant(1, span), None)
    between = typed.Routine(tree.Routine(span, f"next_{name}", role="rule"))
    rounds.learn(counter=context.declare(counter), between=between, banks=[], kept={name})
    if first := context.program.rounds:
        message, hint = "A game has one `rounds`.", f"Write `replace rounds {first.name} ...`."
        raise fault("rounds-twice", message, span, hint, [("the other one", first.span)])
    context.program.rounds = rounds
    label = "score so far"
    standing = model.Variable(f"Player.{label}", NUMBER, span, "state", "Player", label=label)
    rounds.learn(standing=context.declare(standing))
    for kept in rounds.keeping:
        with context.reporting():
            rounds.kept.update(_kept(context, kept))
    rounds.kept.add(standing.name)


def check(operands: Operands, rounds: typed.Rounds) -> None:
    context, phases = operands.context, [*operands.context.declared["phase"]]
    rounds.learn(until=operands.steady(YES_NO, rounds.until, Names()))
    for end in filter(None, (rounds.first, rounds.last)):
        if end.name not in phases:
            raise context.unknown("phase", end, phases, "The phases are")
    if rounds.first and rounds.last:
        first, last = rounds.first.name, rounds.last.name
        if not (phases := phases[phases.index(first) : phases.index(last) + 1]):
            message, hint = f"`{last}` comes before `{first}`.", f"Write `from {last} to {first}`."
            raise fault("rounds-backwards", message, rounds.last.span, hint)
    rounds.learn(phases=phases)


def with_bank(context: Context, part: tree.Declaration, value: Expr, player: Expr) -> Expr:
    """A part of the score, plus what it came to in earlier rounds if a new round wipes it."""
    rounds, variables = context.program.rounds, context.program.variables
    if rounds is None:
        return value
    parts = [*reached(value, context.program.functions)]
    stored = (p for p in parts if p.op is Op.READ and variables[p.name].role in _STORED)
    # A piece's owner lasts if its kind is kept. Boards and teams hold the same in every round.
    read = {p.args[0].type.of if p.name == model.OWNER else p.name for p in stored}
    read |= {name for p in parts for name in p.op.reads}
    read -= {*context.declared["grid"], *[model.TEAMS] * bool(context.declared["team"])}
    lasting = sorted(read & rounds.kept - {rounds.name})
    if read <= rounds.kept:
        return value
    if lasting:
        message = f"`{part.name}` is banked after each round, so `{lasting[0]}` counts every time."
        hint = "Give what is kept a part of its own in `total of`, which is then not banked."
        context.warn("banked-twice", message, part.span, hint)
    label = f"{part.name} banked"
    name = f"Player.{label}"
    variable = model.Variable(name, NUMBER, part.span, "state", "Player", label=label, quiet=True)
    bank = context.declare(variable, player)
    total = arithmetic(Op.ADD, bank, value).with_span(value.span)
    rounds.banks.append((bank, total))
    return total


def _kept(context: Context, kept: tree.Name) -> list[str]:
    """The variables that a name after `keeping` stands for. A kind stands for itself too."""
    variables = context.program.variables
    stored = [name for name, v in variables.items() if v.role in _STORED and name[0] != "$"]
    if kept.name in (*context.program.kinds, "Player"):
        zones = [name for name in stored if variables[name].role == "zone"]
        own = [name for name in stored if variables[name].holder == kept.name]
        return [kept.name, *own, *(z for z in zones if variables[z].type.of == kept.name)]
    if found := [name for name in stored if name.partition("[")[0] == kept.name]:
        return found
    known = [name for name in stored if " " not in name and name not in context.declared["rounds"]]
    raise context.unknown("state, zone or kind", kept, known, "A round can keep")
