"""Bringing about the opening position: before play, and again between rounds."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from rulewright.dsl import typed
from rulewright.dsl.conversions import row_of
from rulewright.dsl.graph import model, nodes
from rulewright.dsl.graph.expressions import Expr, Op, arithmetic, blank, constant, every, words
from rulewright.dsl.graph.types import NUMBER, PLAYER, TEXT, Type
from rulewright.dsl.lowering import loops
from rulewright.dsl.lowering.inventory import Inventory
from rulewright.dsl.lowering.simplify import is_constant
from rulewright.dsl.lowering.structure import Body, Dispatch, Instruction, quietly
from rulewright.dsl.source import Span


class Opening(NamedTuple):
    """A sample swaps faces between pieces, so between rounds none is known by its number."""

    inventory: Inventory
    local: loops.NewVariable
    span: Span

    def first_values(self) -> Body:
        """Those that the layout could not write in, in the order declared."""
        worked_out = filter(self._is_worked_out, self.inventory.program.initial)
        return [line for name in worked_out for line in self._state(name)]

    def next_round(self, rounds: typed.Rounds) -> Body:
        program, span = self.inventory.program, self.span
        body: Body = []
        for bank, total in rounds.banks:
            player = self.local(PLAYER, span)
            banked = quietly(bank.with_args((player,)), _given(bank.args[0], player, total))
            body += loops.each(player, every(PLAYER, span), [banked], self.local)
        kept = rounds.kept | {bank.name for bank, _ in rounds.banks}
        number = rounds.counter
        news = words(span, f"{program.variables[number.name].label} ", number, " begins")
        following = arithmetic(Op.ADD, number, constant(1, span))
        body.append(nodes.Assign(span=span, target=number, value=following, saying=news))
        for kind in self.inventory.kinds:
            body += self._pieces(kind, kept) if kind not in kept else []
        known = program.variables
        states = [name for name, v in known.items() if v.role == "state"]
        for name in sorted(states, key=self._is_worked_out):
            if name not in (*kept, model.OWNER):
                body += self._state(name)
                body += self._state(model.SHOWN + name) if model.SHOWN + name in known else []
        return body

    def _is_worked_out(self, state: str) -> bool:
        initial = self.inventory.program.initial.get(state)
        return bool(initial and not is_constant(self.inventory.simplify(initial[0])))

    def _state(self, name: str) -> Body:
        program = self.inventory.program
        variable = program.variables[name]
        value, it = program.initial.get(name) or (blank(variable.type, self.span), None)
        span = value.span
        target = Expr(Op.READ, variable.type, span, name=name)
        if not variable.holder:
            return [quietly(target, value)]
        holder = self.local(_holder_of(variable), span)
        target, value = target.with_args((holder,)), _given(it, holder, value) if it else value
        rows = [row for row in program.rows.values() if name in row.values]
        cells: dict[str, Body] = {row.name: [quietly(target, row.values[name])] for row in rows}
        usual: Body = [quietly(target, value)]
        body: Body = [Dispatch(row_of(holder), cells, usual)] if cells else usual
        return loops.each(holder, every(holder.type, span), body, self.local)

    def _pieces(self, kind: str, kept: set[str]) -> Iterator[Instruction]:
        """They go back in the order of the tables, but for those that lie in a kept zone."""
        inventory, span, one = self.inventory, self.span, Type("piece", kind)
        variables, start = inventory.program.variables, 1
        numbers = inventory.kinds[kind].pieces
        zones = [v for v in variables.values() if v.role == "zone" and v.type.of == kind]
        staying = tuple(self._contents(zone) for zone in zones if zone.name in kept)
        at, piece = self._temporary(NUMBER), self.local(one, span)
        pieces = inventory.pieces[numbers.start : numbers.stop]
        for (name, owner), run in groupby(pieces, lambda each: (each.zone, each.owner)):
            ends = (constant(start, span), constant((start := start + len([*run])) - 1, span))
            places = Expr(Op.RANGE, NUMBER.listed, span, ends)
            found = Expr(Op.INDEX, one, span, (every(one, span), at))
            moving = Expr(Op.MAP, one.listed, span, (places, found), at.value)
            if staying:
                stay = Expr(Op.LIST, one.listed, span, staying)
                moving = Expr(Op.WITHOUT, one.listed, span, (moving, stay))
            seat = constant(owner, span, PLAYER)
            zone = Expr(
                Op.READ, one.listed, span, (seat,) * bool(variables[name].holder), name=name
            )
            if inventory.program.changes_owners:
                owned = quietly(Expr(Op.READ, PLAYER, span, (piece,), name=model.OWNER), seat)
                yield from loops.each(piece, moving, [owned], self.local)
            if name in inventory.boards:
                continue
            move = nodes.Move(
                span=span, pieces=moving, zone=zone, position=None, face_down=False, traceable=False
            )
            yield move.replaced(saying=blank(TEXT, span))
            if variables[name].is_secret:  # and whoever knew one loses track of it
                yield nodes.Reorder(
                    span=span, zone=zone, order=zone, traceable=False, saying=blank(TEXT, span)
                )

    def _contents(self, zone: model.Variable) -> Expr:
        """Those of every holder's zone of that name."""
        read = Expr(Op.READ, zone.type, self.span, name=zone.name)
        if not zone.holder:
            return read
        holder = self._temporary(_holder_of(zone))
        parts = (every(holder.type, self.span), read.with_args((holder,)))
        return Expr(Op.MAP, zone.type, self.span, parts, holder.value)

    def _temporary(self, type_: Type) -> Expr:
        return self.inventory.program.temporary(type_, self.span)


def _holder_of(variable: model.Variable) -> Type:
    return PLAYER if variable.holder == "Player" else Type("piece", variable.holder)


def _given(temporary: Expr, value: Expr, formula: Expr) -> Expr:
    return Expr(Op.LET, formula.type, formula.span, (value, formula), temporary.value)
