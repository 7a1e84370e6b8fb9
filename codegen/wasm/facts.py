"""What can be proved about a graph before play, so that the code need not find it out."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from enum import Flag, auto
from functools import cache

from rulewright.codegen.wasm.words import EMPTY, Bounds
from rulewright.dsl.graph import model, nodes
from rulewright.dsl.graph.expressions import Expr, Op
from rulewright.dsl.graph.types import Type
from rulewright.dsl.lowering.simplify import constant_items
from rulewright.interpreter.tabletop import Tabletop

PAUSES = (nodes.Ask, nodes.AskAll, nodes.Stage)
_IN_ORDER = (Op.FILTER, Op.LOWEST, Op.TOP, Op.WITHOUT, Op.UNIQUE)
_REORDERING = (Op.SORT, Op.REVERSE, Op.ROTATE)


class Shape(Flag):
    """What is certain of a list."""

    DISTINCT = auto()
    ONE_PILE = auto()  # its pieces lie in one zone, which is not numbered
    MERGED = auto()  # each piece is an option by itself, and they are in the order of options


class Facts:
    """Pieces of a kind that is not `hiding` are always face up, and keep their rows.

    Those of a kind that is not `moving` stay where they start, and those not `changing_hands`
    keep their owners.
    """

    def __init__(self, table: Tabletop) -> None:
        self.table = table
        self.graph = graph = table.graph
        zones = [v for v in graph.variables.values() if v.role == "zone"]
        self.hiding = {zone.type.of for zone in zones if zone.visibility != "public"}
        self.numbered = {zone.type.of for zone in zones if zone.numbered}
        self.moving: set[str] = set()
        self.changing_hands: set[str] = set()
        callees: defaultdict[str, set[str]] = defaultdict(set)
        for node in graph.nodes:
            self._note_changes(node)
            if type(node) is nodes.Call:
                callees[node.routine].add(node.callee)
        inner = {name: _reached(callees, callees[name]) for name in graph.routines}
        asking = {node.routine for node in graph.nodes if isinstance(node, PAUSES)}
        self.reentrant = {name for name in inner if name in inner[name]}
        self.pausing = {name for name in inner if asking & {name, *inner[name]}}
        self.size = cache(self._size)
        self.rolls = cache(self._rolls)
        self.bounds = cache(self._bounds)
        self._results = cache(self._result)

    def of_type(self, type_: Type) -> Bounds:
        """The bounds of a value, or of a list's items."""
        bounds = self.bounds(type_.element)
        return bounds if type_.many or (type_.is_plain and not type_.optional) else bounds.maybe

    def values(self, type_: Type) -> Sequence[int]:
        """All those of a type other than `number`, in order."""
        graph = self.graph
        match type_.base:
            case "piece":
                return graph.kinds[type_.of].pieces
            case "name":
                return [n for n, row in enumerate(graph.rows) if row.kind == type_.of]
            case "choice":
                return range(len(graph.choices[type_.of]))
            case "player":
                return range(1, graph.players + 1)
        return range(0 if type_.base == "nothing" else 2)

    def shape(self, expr: Expr, bound: Mapping[int, Shape]) -> Shape:
        op, args = expr.op, expr.args
        if not expr.type.many:
            return Shape(0)
        if op is Op.READ and (variable := self.graph.variables[expr.name]).role == "zone":
            return Shape.DISTINCT | (Shape.MERGED if variable.numbered else Shape.ONE_PILE)
        if op is Op.READ and expr.name.startswith(model.EVERY):
            return Shape.DISTINCT
        if (items := constant_items(expr)) is not None:
            return self._constant_shape(expr.type, items)
        if op in _IN_ORDER:
            return self.shape(args[0], bound) | (Shape.DISTINCT if op is Op.UNIQUE else Shape(0))
        if op in _REORDERING:
            return self.shape(args[0], bound) & ~Shape.MERGED
        if op in (Op.IF, Op.OR_ELSE):
            return self.shape(args[-2], bound) & self.shape(args[-1], bound)
        if op is Op.LET:
            return self.shape(args[1], {**bound, expr.value: self.shape(args[0], bound)})
        if op is Op.CALL:
            return self._results(expr.name, tuple(self.shape(arg, bound) for arg in args))
        if op is Op.TEMPORARY:
            return bound.get(expr.value, Shape(0))
        return Shape.DISTINCT if op in (Op.RANGE, Op.REACH, Op.NEIGHBOURS, Op.LINE) else Shape(0)

    def _result(self, name: str, arguments: tuple[Shape, ...]) -> Shape:
        function = self.graph.functions[name]
        return self.shape(function.body, dict(zip(function.parameters, arguments, strict=True)))

    def _constant_shape(self, type_: Type, items: Iterable[int]) -> Shape:
        values = list(items)
        if len(set(values)) < len(values):
            return Shape(0)
        if type_.base != "piece" or type_.of in self.moving:
            return Shape.DISTINCT
        table, opening = self.table, list(self.graph.layout.opening)
        zones = [table.zone_of(opening, piece) for piece in values]
        places = [
            (z.address, table.position(opening, p)) for z, p in zip(zones, values, strict=True)
        ]
        merged = all(zone.variable.numbered for zone in zones) and places == sorted(places)
        return Shape.DISTINCT | Shape.MERGED if merged else Shape.DISTINCT

    def _note_changes(self, node: nodes.Node) -> None:
        if isinstance(node, nodes.Move | nodes.Shuffle | nodes.Reorder):
            self.moving.add(node.zone.type.of)
            if type(node) is nodes.Move and node.face_down:
                self.hiding.add(node.zone.type.of)
        elif type(node) is nodes.Assign and node.target.name == model.OWNER:
            self.changing_hands.add(node.target.args[0].type.of)
        elif type(node) is nodes.Stage and node.action.startswith("put"):
            kind = node.operands[0].type.of
            self.moving.add(kind)
            self.changing_hands.add(kind)
            if node.action == "put face down":
                self.hiding.add(kind)

    def _size(self, expr: Expr) -> int:
        """How many operations it has, with its calls written out."""
        called = self.size(self.graph.functions[expr.name].body) if expr.op is Op.CALL else 0
        return 1 + called + sum(map(self.size, expr.args))

    def _rolls(self, expr: Expr) -> bool:
        return expr.op is Op.ROLL or any(map(self.rolls, expr.args))

    def _bounds(self, type_: Type) -> Bounds:
        if type_.base == "number":
            return Bounds()
        values = self.values(type_)
        return Bounds(values[0], values[-1]) if values else EMPTY


def _reached(callees: Mapping[str, set[str]], first: set[str]) -> set[str]:
    reached, waiting = set(first), list(first)
    while waiting:
        new = callees.get(waiting.pop(), set()) - reached
        reached |= new
        waiting += new
    return reached
