"""Whose a die is and what it had to show, read from the formula that rolls it."""

from collections.abc import Iterator
from typing import NamedTuple

from rulewright.dsl.diagnostics import RulesError
from rulewright.dsl.graph import nodes
from rulewright.dsl.graph.expressions import Expr, Op
from rulewright.dsl.graph.types import NOTHING, NUMBER, PLAYER
from rulewright.dsl.source import Span
from rulewright.interpreter.machine import Machine


class Purpose(NamedTuple):
    """`whose` is a seat or 0. The rules tell a roll of at least `threshold` from a lower one, and
    act on the lower if `low`. Both hold only what every seat could work out."""

    whose: int = 0
    threshold: int | None = None
    low: bool = False


def purpose_of(rolling: Machine, span: Span) -> Purpose:
    """Of the roll at `span`, which the machine is in the middle of. It must follow secrets."""
    machine = Machine(rolling.executable, rolling.words())
    machine.memory[:-2], machine.secrets = rolling.memory[:-2], rolling.secrets
    node = machine.node
    formulas = [write.value for write in node.footprint().writes]
    formulas += [node.condition] if isinstance(node, nodes.Branch) else []
    chain = next(filter(None, (_leading_to(span, formula) for formula in formulas)), [])
    seats = (_seat_of(machine, each) for each in _candidates(machine, chain))
    return Purpose(next(filter(None, seats), 0), *_test(machine, chain))


def _leading_to(span: Span, formula: Expr) -> list[Expr]:
    """The roll, and then each formula around it."""
    if formula.op is Op.ROLL and formula.span == span:
        return [formula]
    inner = next(filter(None, (_leading_to(span, part) for part in formula.args)), None)
    return [*inner, formula] if inner else []


def _candidates(machine: Machine, chain: list[Expr]) -> Iterator[Expr]:
    """What may say whose roll it is, the likeliest first."""
    node, graph = machine.node, machine.table.graph
    if isinstance(node, nodes.Assign):
        yield from (holder for holder in node.target.args if holder.type == PLAYER)
    for part in chain:
        if part.op is Op.MAP:
            yield Expr(Op.TEMPORARY, part.args[0].type.element, part.span, value=part.value)
    for part in chain:  # as in `roll(6) + strength(ship)`
        if part.op in (Op.ADD, Op.SUBTRACT) and not part.args[1].rolls:
            yield from (e for e in part.args[1].walk() if e.op is Op.READ and not e.args)
            break
    for at in (node, *machine.calls()):
        routine = graph.routines.get(at.routine)
        own = [v for v in graph.variables.values() if v.routine == at.routine and v.type == PLAYER]
        named = [v.name for v in own if "$" not in v.name and not v.holder]
        for name in (*(routine.parameters if routine else ()), *named * (len(named) == 1)):
            if not (isinstance(node, nodes.Assign) and node.target.name == name):
                yield Expr(Op.READ, graph.variables[name].type, at.span, name=name)


def _seat_of(machine: Machine, thing: Expr) -> int:
    if thing.type.many or thing.type.base not in ("player", "piece"):
        return 0
    value = _public(machine, thing)
    if value not in (None, NOTHING) and thing.type.base == "piece":
        assert value is not None
        table = machine.table
        is_seen = table.includes(machine.memory[table.seen + value], 0)
        value = machine.memory[table.owners + value] if is_seen else None
    return max(value or 0, 0)


def _test(machine: Machine, chain: list[Expr]) -> tuple[int | None, bool]:
    if len(chain) < 2 or chain[1].op is not Op.LESS:
        return None, False
    is_first = chain[1].args[0] is chain[0]
    other = chain[1].args[is_first]
    if other.rolls or other.type != NUMBER or (value := _public(machine, other)) is None:
        return None, False
    is_denied = chain[2:] != [] and chain[2].op is Op.NOT
    # `roll <= 2` and `roll < 3` ask for a low roll. `roll < needed` is how a miss is tested for.
    is_low = not is_denied and other.span.text.isdecimal() if is_first else is_denied
    return value + (not is_first), is_low


def _public(machine: Machine, formula: Expr) -> int | None:
    try:
        value, audience = machine.watched_value(formula)
    except RulesError:
        return None
    return int(value) if machine.table.includes(audience, 0) else None
