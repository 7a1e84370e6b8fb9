"""The code for nodes that change the state and then go on, as in `interpreter/steps.py`."""

from typing import assert_never

from rulewright.codegen.wasm import counters, hearing
from rulewright.codegen.wasm.context import Items
from rulewright.codegen.wasm.evaluation import lists, scalars, streams
from rulewright.codegen.wasm.evaluation.scope import Scope
from rulewright.codegen.wasm.ranged_values import Word, is_present, less, select, word
from rulewright.codegen.wasm.runtime import clues, draws, scripts, zones
from rulewright.dsl.graph import nodes
from rulewright.dsl.graph.expressions import Expr, Op
from rulewright.interpreter.evaluation.evaluator import PIECE_COST


def store(scope: Scope, name: str, place: tuple[Word, int], value: Word | Items) -> None:
    offset, origin = place
    if isinstance(value, Word):
        scope.out.store(offset, origin, value)
        return
    scope.out.fault(less(scope.context.table.slots[name].capacity, value.count))
    lists.copy(scope, scope.out.pin(offset + (origin + 1)), value)
    scope.out.store(offset, origin, value.count)


def append(scope: Scope, name: str, place: tuple[Word, int], item: Word) -> Word:
    """Add to a stored list, unless the item is `nothing`. Gives the new length."""
    out, (offset, origin) = scope.out, place
    count = out.pin(out.load(offset, origin) + is_present(item))
    with out.when(is_present(item)):
        out.fault(less(scope.context.table.slots[name].capacity, count))
        out.store(offset + count, origin, item)
        out.store(offset, origin, count)
    return count


def assign(scope: Scope, target: Expr, value: Expr) -> None:
    parts = value.args if value.op is Op.LIST else ()
    if len(parts) == 2 and not parts[1].type.many and _same(parts[0], target):
        item = scope.pinned(parts[1])
        append(scope, target.name, scalars.place(scope, target), item)
    else:
        new = scope.evaluated(value)
        store(scope, target.name, scalars.place(scope, target), new)


def _same(a: Expr, b: Expr) -> bool:
    alike = (a.op, a.name, a.value, len(a.args)) == (b.op, b.name, b.value, len(b.args))
    return alike and all(map(_same, a.args, b.args))


def _address(scope: Scope, zone: Expr) -> Word:
    offset, origin = scalars.place(scope, zone)
    return scope.out.pin(offset + origin)


def _move(scope: Scope, node: nodes.Move) -> None:
    out, pieces = scope.out, node.pieces
    hides = node.zone.type.of in scope.facts.hiding
    traceable = node.traceable or not hides
    nests = node.zone.args and scope.context.table.members(pieces.type.of, "zone")
    clued = node.zone.type.of in scope.context.table.clued
    if not (node.position or nests or clued):
        if node.only_piece:
            piece, zone = scope.pinned(node.only_piece), _address(scope, node.zone)
            with out.when(is_present(piece)):
                scope.run(zones.move, piece, zone, _shown(scope, node, zone), traceable, hides)
            return
        if traceable and pieces.op is Op.READ and scope.graph.variables[pieces.name].role == "zone":
            source, zone = _address(scope, pieces), _address(scope, node.zone)
            scope.charge(out.load(source) * PIECE_COST)
            scope.run(zones.move_all, source, zone, _shown(scope, node, zone), hides)
            return
    moving, zone = lists.snapshot(scope, scope.items(pieces)), _address(scope, node.zone)
    position = node.position and scope.pinned(node.position)
    if pieces.op is not Op.LIST:
        scope.charge(moving.count * PIECE_COST)
    if nests:
        scope.run(zones.refuse_nesting, zone, moving.at, moving.count)
    if clued:
        kind = scope.context.memory.kinds[node.zone.type.of]
        scope.run(clues.forget, kind, moving.at, moving.count, True)
    scope.run(zones.move_each, moving.at, moving.count, zone, _shown(scope, node, zone), traceable)
    if position:
        scope.run(zones.lower, zone, moving.at, moving.count, position)


def _note_draw(scope: Scope, node: nodes.Move) -> None:
    """For a study. Pieces that are picked by their faces are no luck of the draw."""
    out, graph, context = scope.out, scope.graph, scope.context
    is_blind = node.traceable and node.zone.type.of in scope.facts.hiding
    if not (context.memory.constants.thinks and is_blind) or node.pieces.rolls or node.zone.rolls:
        return
    with out.when(scope.register("watching")):
        in_turn = word(graph.together)
        if taker := graph.turn_taker:
            is_running = out.load(graph.routines["turn"].frame)
            in_turn = select(is_running, out.load(context.table.slots[taker].origin), in_turn)
        pieces = scope.items(node.pieces)
        scope.run(draws.note_draw, pieces.at, pieces.count, _address(scope, node.zone), in_turn)


def _shown(scope: Scope, node: nodes.Move, zone: Word) -> Word:
    audiences = {0} if node.face_down else set(scope.context.table.slots[node.zone.name].audiences)
    return word(audiences.pop()) if len(audiences) == 1 else scope.run(zones.audience, zone)


def _reorder(scope: Scope, node: nodes.Shuffle | nodes.Reorder) -> None:
    zone = _address(scope, node.zone)
    scope.charge(scope.out.load(zone) * PIECE_COST)
    if isinstance(node, nodes.Reorder):
        order = scope.items(node.order)
        scope.run(zones.reorder, zone, order.at, order.count)
    else:
        scope.run(scripts.shuffle_zone, zone)
        scope.run(draws.note_shuffle, zone)
    traceable = isinstance(node, nodes.Reorder) and node.traceable
    if not traceable and node.zone.type.of in scope.facts.hiding:
        scope.run(zones.lose_track, zone)
    if not traceable and node.zone.type.of in scope.context.table.clued:
        kind = scope.context.memory.kinds[node.zone.type.of]
        scope.run(clues.forget, kind, zone + 1, scope.out.load(zone), False)


def seats_of(scope: Scope, players: Expr) -> Word:
    """Bit n is seat n."""
    out, listed = scope.out, scope.source(players)
    seats = out.variable(0)
    listed(lambda seat, present: out.set(seats, seats | select(present, word(1) << seat, 0)))
    return seats


def _reveal(scope: Scope, node: nodes.Reveal) -> None:
    out, seen, pieces = scope.out, scope.context.table.seen, scope.items(node.pieces)
    seats = seats_of(scope, node.audience) if node.audience else word(scope.context.table.everyone)
    if node.pieces.type.of in scope.facts.hiding:
        streams.each(scope, pieces, lambda p, _: out.store(p, seen, out.load(p, seen) | seats))


def _clue(scope: Scope, node: nodes.Clue) -> None:
    piece, rows = scope.required(node.piece), scope.items(node.rows)
    kind, seats = scope.context.memory.kinds[node.piece.type.of], seats_of(scope, node.audience)
    scope.run(clues.give, kind, piece, rows.at, rows.count, seats)


def write(scope: Scope, node: nodes.Effect) -> None:
    match node:
        case nodes.Assign():
            with hearing.rolls_into(scope, node):
                assign(scope, node.target, node.value)
        case nodes.Move():
            _note_draw(scope, node)
            with hearing.watched(scope, node):
                _move(scope, node)
        case nodes.Shuffle() | nodes.Reorder():
            _reorder(scope, node)
        case nodes.Reveal():
            _reveal(scope, node)
        case nodes.Clue():
            _clue(scope, node)
        case nodes.HidePick():
            pieces = scope.items(node.pieces)
            scope.run(zones.hide_picks, pieces.at, pieces.count, seats_of(scope, node.audience))
        case nodes.Mark():
            counters.count_mark(scope, node)
        case nodes.Say():
            hearing.hear(scope, node, seats_of)
        case _:
            assert_never(node)
