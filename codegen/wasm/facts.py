"""What can be proved about a graph before play, so that the code need not find it out."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from enum import Flag, auto
from functools import cache

from rulewright.codegen.wasm.ranged_values import EMPTY, Bounds
from rulewright.dsl.graph import model, nodes
from rulewright.dsl.graph.control import reachable
from rulewright.dsl.graph.expressions import Expr, Op
from rulewright.dsl.graph.operations import Origin
from rulewright.dsl.graph.types import Type
from rulewright.dsl.lowering.simplify import constant_items
from rulewright.interpreter.tabletop import Tabletop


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
        self.hiding = {zone.type.of for zone in zones if zone.is_secret}
        self.numbered = {zone.type.of for zone in zones if zone.numbered}
        self.moving: set[str] = set()
        self.changing_hands: set[str] = set()
        callees: defaultdict[str, set[str]] = defaultdict(set)
        for node in graph.nodes:
            self._note_changes(node.footprint())
            if type(node) is nodes.Call:
                callees[node.routine].add(node.callee)
        inner = {name: reachable(callees[name], callees.__getitem__) for name in graph.routines}
        askers = {node.routine for node in graph.nodes if node.footprint().pauses}
        self.reentrant = {name for name in inner if name in inner[name]}
        self.pausing = {name for name in inner if askers & {name, *inner[name]}}
        self.size = cache(self._size)
        self.bounds = cache(self._bounds)
        self._results = cache(self._result)

    def of_type(self, type_: Type) -> Bounds:
        """The bounds of a value, or of a list's items."""
        bounds = self.bounds(type_.element)
        return bounds if type_.many or (type_.is_plain and not type_.optional) else bounds.maybe

    def shape(self, expr: Expr, bound: Mapping[int, Shape]) -> Shape:
        args, own = expr.args, Shape.DISTINCT if expr.op.distinct else Shape(0)
        if not expr.type.many:
            return Shape(0)
        if (items := constant_items(expr)) is not None:
            return self._constant_shape(expr.type, items)
        match expr.op.origin:
            case Origin.STORED:
                if (variable := self.graph.variables[expr.name]).role == "zone":
                    return Shape.DISTINCT | (Shape.MERGED if variable.numbered else Shape.ONE_PILE)
                return Shape.DISTINCT if expr.name.startswith(model.EVERY) else own
            case Origin.SUBLIST:
                return self.shape(args[0], bound) | own
            case Origin.REORDERED:
                return self.shape(args[0], bound) & ~Shape.MERGED
            case Origin.EITHER:
                return self.shape(args[-2], bound) & self.shape(args[-1], bound)
            case Origin.BODY:
                return self.shape(args[1], {**bound, expr.value: self.shape(args[0], bound)})
            case Origin.CALLED:
                return self._results(expr.name, tuple(self.shape(arg, bound) for arg in args))
            case Origin.BOUND:
                return bound.get(expr.value, own)
        return own  # to know less of a list only makes the code slower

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

    def _note_changes(self, footprint: nodes.Footprint) -> None:
        if footprint.zone:
            self.moving.add(kind := footprint.zone.type.of)
            if footprint.conceals:
                self.hiding.add(kind)
            if footprint.rigs:
                self.changing_hands.add(kind)
        for write in footprint.writes:
            if write.name == model.OWNER and write.holder:
                self.changing_hands.add(write.holder.type.of)

    def _size(self, expr: Expr) -> int:
        """How many operations it has, with its calls written out."""
        called = self.size(self.graph.functions[expr.name].body) if expr.op is Op.CALL else 0
        return 1 + called + sum(map(self.size, expr.args))

    def _bounds(self, type_: Type) -> Bounds:
        if type_.base == "number":
            return Bounds()
        values = self.graph.values(type_)
        return Bounds(values[0], values[-1]) if values else EMPTY
