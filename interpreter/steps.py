"""Nodes, turned once into closures. Each does its work and gives the next node, or `PAUSE`."""

from collections.abc import Callable
from functools import partial
from typing import Any, Protocol, assert_never

from rulewright.dsl import limits
from rulewright.dsl.diagnostics import RulesError, fault
from rulewright.dsl.graph import model, nodes
from rulewright.dsl.graph.expressions import Expr, Op
from rulewright.dsl.graph.model import STACK_DEPTH, STACK_USED, Status
from rulewright.dsl.graph.types import NOTHING
from rulewright.interpreter.evaluation.evaluator import PIECE_COST, Evaluator, metered
from rulewright.interpreter.listener import Before, Listener
from rulewright.interpreter.tabletop import Memory, read_list


class Runner(Protocol):
    """What steps need of the `Machine` that runs them."""

    listener: Listener[Any] | None

    def shuffled(self, pieces: list[int]) -> list[int]: ...


Step = Callable[[Runner, Memory], int]
Store = Callable[[Memory, int, Any], None]
PAUSE = -1


def _no_room(variable: model.Variable, source: Expr, count: int, capacity: int) -> RulesError:
    message = f"This list has {count} items, and there is room for {capacity}."
    element = str(variable.type).removeprefix("a list of ")
    if ":#" in variable.name:  # a loop's own copy, which the author never declared
        hint = (
            f"Make room with `let items: list of up to {count} {element} = ...`, and use `items`."
        )
        return fault("list-overflow", message, source.span, hint)
    hint = f"Make room where it is declared, with the type `list of up to {max(count, 200)} ...`."
    related = [("it is declared here", variable.span)]
    return fault("list-overflow", message, source.span, hint, related)


class Steps:
    """Steps that are not `narrated` go straight past the nodes that only a listener wants."""

    def __init__(self, evaluator: Evaluator, *, narrated: bool) -> None:
        self.narrated = narrated
        self.evaluator = evaluator
        self.closure = evaluator.closure
        self.table = evaluator.table
        self.graph = evaluator.graph
        self.following = [self._link(node.next) for node in self.graph.nodes]

    def all(self) -> list[Step]:
        return [self._step(node, index) for index, node in enumerate(self.graph.nodes)]

    def _step(self, node: nodes.Node, index: int) -> Step:
        match node:
            case nodes.Assign():
                return self._assign(node)
            case nodes.Move():
                return self._move(node)
            case nodes.Shuffle() | nodes.Reorder():
                return self._reorder(node)
            case nodes.Reveal():
                return self._reveal(node)
            case nodes.Clue():
                return self._clue(node)
            case nodes.HidePick():
                return self._hide_pick(node)
            case nodes.Say() | nodes.Mark():
                return self._narration(node)
            case nodes.Call():
                return self._call(node, index)
            case nodes.Return():
                return self._return(node)
            case nodes.Branch():
                test, yes, no = self.closure(node.condition), *map(self._link, node.successors())
                return lambda _machine, m: yes if test(m) else no
            case nodes.Switch(cases=cases, next=default):
                value = self.closure(node.value)
                return lambda _machine, m: cases.get(value(m), default)
            case nodes.Ask() | nodes.Stage():
                return lambda _machine, _m: PAUSE
            case nodes.AskAll():
                players = self.closure(node.players)
                return lambda _machine, m: PAUSE if players(m) else node.next
            case nodes.Fail():
                return partial(_fail, node)
            case nodes.Finish():
                return _finish
        assert_never(node)

    def _link(self, index: int) -> int:
        while not self.narrated and index >= 0 and self.graph.nodes[index].footprint().narrates:
            index = self.graph.nodes[index].next
        return index

    def store(self, name: str, source: Expr) -> Store:
        """Writes a value of the variable's type at an address."""
        variable, capacity = self.graph.variables[name], self.table.slots[name].capacity
        if not variable.type.many:
            return list.__setitem__

        def store_list(m: Memory, at: int, items: list[int]) -> None:
            if (count := len(items)) > capacity:
                raise _no_room(variable, source, count, capacity)
            m[at] = count
            m[at + 1 : at + 1 + count] = items

        return store_list

    def _assign(self, node: nodes.Assign) -> Step:
        target, value, following = node.target, self.closure(node.value), self._link(node.next)
        variable, slot = self.graph.variables[target.name], self.table.slots[target.name]
        address, store = self.evaluator.address(target), self.store(target.name, node.value)
        origin, announced = slot.origin, variable.role == "state" or bool(node.saying)

        def assign_local(_machine: Runner, m: Memory) -> int:
            m[origin] = value(m)
            return following

        def assign(machine: Runner, m: Memory) -> int:
            new, at = value(m), address(m)
            if machine.listener is None or not announced:
                store(m, at, new)
                return following
            holder = (at - origin) // slot.stride
            old = self.table.read(m, variable, holder)
            store(m, at, new)
            machine.listener.assigned(machine, node, holder, old)
            return following

        def assign_list(_machine: Runner, m: Memory) -> int:
            store(m, origin, value(m))
            return following

        if announced or target.args:
            return assign
        return assign_list if target.type.many else assign_local

    def _before(self, m: Memory, pieces: list[int]) -> list[Before]:
        places, seen = self.table.places, self.table.seen
        return [Before(p, m[places + p], m[seen + p]) for p in dict.fromkeys(pieces)]

    def _move(self, node: nodes.Move) -> Step:
        table, following, traceable = self.table, self._link(node.next), node.traceable
        pieces, address = self.closure(node.pieces), self.evaluator.address(node.zone)
        if node.pieces.op is not Op.LIST:
            pieces = metered(pieces, node.pieces, PIECE_COST)
        position = node.position and self.closure(node.position)
        can_nest = node.zone.args and table.members(node.pieces.type.of, "zone")

        audiences = {0} if node.face_down else set(table.slots[node.zone.name].audiences)
        always_shown = audiences.pop() if len(audiences) == 1 else None
        clued = node.zone.type.of in table.clued

        def move(machine: Runner, m: Memory) -> int:
            moving, zone = pieces(m), address(m)
            at = position(m) if position else None
            if can_nest:
                self._refuse_nesting(m, node, moving, zone)
            before = self._before(m, moving) if machine.listener else None
            if clued:
                table.forget_clues(m, moving, moving=True)
            shown = always_shown
            if shown is None:
                shown = table.audience(m, table.zones[zone])
            for piece in moving:
                table.move(m, piece, zone, shown, traceable)
            if at is not None:
                order, stayed = read_list(m, zone), m[zone] - len(set(moving))
                at = max(0, min(at - 1, stayed))
                table.reorder(m, zone, order[:at] + order[stayed:] + order[at:stayed], True)
            if before and machine.listener:
                machine.listener.moved(machine, node, before, zone)
            return following

        return move

    def _refuse_nesting(self, m: Memory, node: nodes.Move, moving: list[int], zone: int) -> None:
        holder = self.table.zones[zone].piece
        while holder != NOTHING:
            if holder in moving:
                raise fault("inside-itself", "This would put a piece inside itself.", node.span)
            holder = self.table.zone_of(m, holder).piece

    def _reorder(self, node: nodes.Shuffle | nodes.Reorder) -> Step:
        address = self.evaluator.address(node.zone)
        order = self.closure(node.order) if isinstance(node, nodes.Reorder) else None
        traceable = isinstance(node, nodes.Reorder) and node.traceable
        contents = metered(self.closure(node.zone), node.zone, PIECE_COST)

        def reorder(machine: Runner, m: Memory) -> int:
            zone, old = address(m), contents(m)
            new = order(m) if order else machine.shuffled(old)
            if order and sorted(new) != sorted(old):
                message = "Setting a zone may only put its own pieces in another order."
                raise fault("not-a-reorder", message, node.span, "To add or take, write `move`.")
            self.table.reorder(m, zone, new, traceable)
            if not traceable and node.zone.type.of in self.table.clued:
                self.table.forget_clues(m, new, moving=False)
            if machine.listener:
                machine.listener.reordered(machine, node, zone, old)
            return node.next

        return reorder

    def _audience(self, players: Expr | None) -> Callable[[Memory], int]:
        if players is None:
            return lambda m: self.table.everyone
        seats = self.closure(players)
        return lambda m: sum({1 << seat for seat in seats(m)})

    def _reveal(self, node: nodes.Reveal) -> Step:
        pieces, audience = self.closure(node.pieces), self._audience(node.audience)

        def reveal(machine: Runner, m: Memory) -> int:
            shown, seats = pieces(m), audience(m)
            before = self._before(m, shown) if machine.listener else None
            for piece in shown:
                m[self.table.seen + piece] |= seats
            if before and machine.listener:
                machine.listener.revealed(machine, node, before, seats)
            return node.next

        return reveal

    def _clue(self, node: nodes.Clue) -> Step:
        piece, rows = self.evaluator.required(node.piece), self.closure(node.rows)
        audience = self._audience(node.audience)

        def clue(machine: Runner, m: Memory) -> int:
            about, ruled_out, seats = piece(m), rows(m), audience(m)
            for row in ruled_out:
                m[self.table.clue(about, row)] |= seats
            if machine.listener:
                machine.listener.clued(machine, node, about, ruled_out, seats)
            return node.next

        return clue

    def _hide_pick(self, node: nodes.HidePick) -> Step:
        pieces, audience = self.closure(node.pieces), self._audience(node.audience)

        def hide(_machine: Runner, m: Memory) -> int:
            picked, shown = pieces(m), audience(m)
            for piece in picked:
                self.table.hide_pick(m, piece, shown)
            return node.next

        return hide

    def _narration(self, node: nodes.Say | nodes.Mark) -> Step:
        audience = self._audience(node.audience if isinstance(node, nodes.Say) else None)

        def tell(machine: Runner, m: Memory) -> int:
            if machine.listener and isinstance(node, nodes.Say):
                machine.listener.said(machine, node, audience(m))
            elif machine.listener and isinstance(node, nodes.Mark):
                machine.listener.entered(machine, node)
            return node.next

        return tell

    def _call(self, node: nodes.Call, index: int) -> Step:
        callee = self.graph.routines[node.callee]
        frame, entry = callee.frame, self._link(callee.entry)
        arguments = [self.closure(argument) for argument in node.arguments]
        stores = [
            (self.store(name, argument), self.table.slots[name].origin)
            for name, argument in zip(callee.parameters, node.arguments, strict=True)
        ]

        first, end = frame + 2, frame + 2 + len(arguments)
        has_lists = any(argument.type.many for argument in node.arguments)

        def call(_machine: Runner, m: Memory) -> int:
            values = [argument(m) for argument in arguments]
            if m[frame]:
                self._push(m, node, callee)
            m[frame] = index + 1
            if has_lists:
                for (store, at), value in zip(stores, values, strict=True):
                    store(m, at, value)
            else:
                m[first:end] = values
            return entry

        return call

    def _push(self, m: Memory, node: nodes.Call, callee: model.Routine) -> None:
        layout, frame, size = self.graph.layout, callee.frame, callee.frame_size
        at = layout.stack + m[STACK_USED]
        if m[STACK_DEPTH] >= limits.REENTRIES or at + size > layout.size:
            message = f"`{callee.name}` keeps running inside itself, {m[STACK_DEPTH]} levels deep."
            hint = "Give it a way to stop, or write it as a `repeat`."
            raise fault("too-deep", message, node.span, hint)
        m[at : at + size] = m[frame : frame + size]
        m[STACK_USED] += size
        m[STACK_DEPTH] += 1
        m[frame + 1] = 1

    def _return(self, node: nodes.Return) -> Step:
        routine, after = self.graph.routines[node.routine], self.following
        frame, size = routine.frame, routine.frame_size
        give = None
        if node.value and node.result:
            give = self._assign(nodes.Assign(span=node.span, target=node.result, value=node.value))

        def return_(machine: Runner, m: Memory) -> int:
            if give:
                give(machine, m)
            following: int = after[m[frame] - 1]
            m[frame] = 0
            if m[frame + 1]:
                m[STACK_USED] -= size
                m[STACK_DEPTH] -= 1
                at = self.graph.layout.stack + m[STACK_USED]
                m[frame : frame + size] = m[at : at + size]
            return following

        return return_


def _fail(node: nodes.Fail, _machine: Runner, _m: Memory) -> int:
    raise fault(node.code, node.message, node.span, node.hint, node.related)


def _finish(_machine: Runner, m: Memory) -> int:
    m[model.STATUS] = int(Status.FINISHED)
    return PAUSE
