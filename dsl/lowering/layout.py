"""Giving every variable its address, and writing the opening position."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import assert_never

from rulewright.dsl import limits
from rulewright.dsl.diagnostics import fault
from rulewright.dsl.graph import model, nodes
from rulewright.dsl.graph.expressions import Expr, Op
from rulewright.dsl.graph.model import Slot, Variable
from rulewright.dsl.graph.operations import Origin
from rulewright.dsl.graph.types import NOTHING, Type
from rulewright.dsl.lowering.inventory import Inventory, cell_value
from rulewright.dsl.lowering.simplify import constant_items, is_constant

_FRAME_HEADER = 2
# A list whose length only play can tell is given room for this many.
_UNKNOWN_LENGTH = 1_000


class Capacities:
    """How long each list can get. A local's capacity covers whatever the rules put into it."""

    def __init__(
        self,
        inventory: Inventory,
        variables: dict[str, Variable],
        graph_nodes: Iterable[nodes.Node],
    ) -> None:
        self.inventory = inventory
        self.program = inventory.program
        self.simplify = inventory.simplify
        self.variables = variables
        self.known: dict[str, int] = {}
        self.inflows: defaultdict[str, list[Expr]] = defaultdict(list)
        self.bound: dict[int, int] = {}  # lengths of the lists in temporaries
        for node in graph_nodes:
            for write in node.footprint().writes:
                self.inflows[write.name].append(write.value)

    def of(self, name: str) -> int:
        if name not in self.known:
            variable = self.variables[name]
            self.known[name] = self._usual(variable.type)
            if name.startswith(model.CLUES):
                rows = enumerate(self.program.rows.values())
                own = [number for number, row in rows if row.kind.name == variable.holder]
                self.known[name] = own[-1] - own[0] + 1
            elif stated := self.program.capacities.get(name):
                self.known[name] = self.simplify.number(stated, "A list's size", limits.LIST_LENGTH)
            elif variable.role in ("local", "internal"):
                longest = max(map(self._length, self.inflows[name]), default=0)
                self.known[name] = min(max(self.known[name], longest), limits.LIST_LENGTH)
        return self.known[name]

    def _usual(self, type_: Type) -> int:
        if type_.base == "piece":
            return self.inventory.kinds[type_.of].count
        return self.simplify.players if type_.base == "player" else limits.DEFAULT_LIST_CAPACITY

    def _length(self, expr: Expr) -> int:
        args = expr.args
        if not expr.type.many:
            return 1
        if (items := constant_items(expr)) is not None:
            return len(items)
        match expr.op.origin:
            case Origin.STORED:
                return self.of(expr.name)
            case Origin.SUBLIST | Origin.REORDERED:
                return self._length(args[0])
            case Origin.JOINED:
                return sum(map(self._length, args))
            case Origin.MAPPED:
                # Joining each holder's zone gives each piece once at most.
                joined = args[1].op is Op.READ and self.variables[args[1].name].role == "zone"
                return self._length(args[1]) * (1 if joined else self._length(args[0]))
            case Origin.EITHER:
                return max(map(self._length, args[-2:]))
            case Origin.BODY:
                self.bound[expr.value] = self._length(args[0])
                return self._length(args[1])
            case Origin.CALLED:
                function, lengths = self.simplify.function(expr.name), list(map(self._length, args))
                self.bound.update(zip(function.parameters, lengths, strict=True))
                return self._length(function.body)
            case Origin.BOUND:
                return self.bound.get(expr.value, self._usual(expr.type))
            case Origin.ADJACENT:
                return max(map(len, self.inventory.relations[expr.name].values()), default=0)
            case Origin.COUNTED:
                return _UNKNOWN_LENGTH
            case Origin.COMPUTED | Origin.CONSTANT | Origin.ITEM | Origin.PRINTED:
                return self._usual(expr.type)
        assert_never(expr.op.origin)


class Planner:
    def __init__(self, capacities: Capacities) -> None:
        self.capacities, self.inventory = capacities, capacities.inventory
        self.program, self.simplify = capacities.program, capacities.simplify
        self.variables = capacities.variables
        self.slots: dict[str, Slot] = {}
        self.frames: dict[str, range] = {}
        self.size = model.HEADER_WORDS

    def plan(self, routines: Sequence[str], reentrant: Iterable[str]) -> model.Layout:
        by_routine: defaultdict[str, list[Variable]] = defaultdict(list)
        for variable in self.variables.values():
            by_routine[variable.routine].append(variable)
        for variable in by_routine[""]:
            self._place(variable)
        for routine in routines:
            start = self.size
            self.size += _FRAME_HEADER
            for variable in by_routine[routine]:
                self._place(variable)
            self.frames[routine] = range(start, self.size)
        largest = max((len(self.frames[name]) for name in reentrant), default=0)
        size = min(self.size + largest * limits.REENTRIES, limits.STATE_WORDS)
        return model.Layout(size=size, slots=self.slots, stack=self.size, opening=self._opening())

    def _holders(self, variable: Variable) -> range:
        if variable.holder == "Player":
            return range(1, self.simplify.players + 1)
        if variable.holder == model.ANY_PIECE:
            return range(len(self.inventory.pieces))
        return self.inventory.kinds[variable.holder].pieces if variable.holder else range(1)

    def _place(self, variable: Variable) -> None:
        capacity = self.capacities.of(variable.name) if variable.type.many else 0
        holders, stride = self._holders(variable), capacity + 1
        origin = self.size - holders.start * stride
        audience, sides = model.AUDIENCES[variable.visibility], self.inventory.sides
        seats = (1 << len(sides)) - 2
        audiences = tuple(audience(1 << n & seats, side, seats) for n, side in enumerate(sides))
        self.slots[variable.name] = Slot(
            origin=origin, stride=stride, capacity=capacity, holders=holders, audiences=audiences
        )
        self.size += len(holders) * stride
        if self.size > limits.STATE_WORDS:
            message = f"With this, a position takes over {limits.STATE_WORDS:,} numbers to store."
            hint = "Every zone keeps room for all the pieces of its kind. Use fewer of either."
            raise fault("state-too-large", message, variable.span, hint)

    def _opening(self) -> tuple[int, ...]:
        words = [0] * self.size
        for variable in self.variables.values():
            value: model.Cell = 0 if variable.type.many or variable.type.is_plain else NOTHING
            if initial := self.program.initial.get(variable.name):
                simplified = self.simplify(initial[0])
                value = cell_value(simplified) if is_constant(simplified) else value
            elif variable.name.startswith(model.EVERY):
                value = tuple(self.inventory.kinds[variable.type.of].pieces)
            for holder in self._holders(variable) if value else ():
                self._write(words, variable.name, holder, value)
        for number, (row, owner, zone) in enumerate(self.inventory.pieces):
            slot, holder = self.slots[zone], owner if self.variables[zone].holder else 0
            address = slot.origin + holder * slot.stride
            words[address] += 1
            words[address + words[address]] = number
            facts = {
                model.ROW: self.simplify.row_numbers[row.name],
                model.OWNER: owner,
                model.ZONE: address,
                model.SEEN: slot.audiences[holder],
            }
            for name, fact in facts.items():
                words[self.slots[name].origin + number] = fact
            for name in row.values.keys() & self.variables.keys():
                cell = self.simplify.known(row.values[name], "A cell")
                self._write(words, name, number, cell_value(cell))
        return tuple(words)

    def _write(self, words: list[int], name: str, holder: int, value: model.Cell) -> None:
        slot = self.slots[name]
        address = slot.origin + holder * slot.stride
        if isinstance(value, int):
            words[address] = value
        elif isinstance(value, tuple) and len(value) <= slot.capacity:
            words[address : address + len(value) + 1] = (len(value), *value)
        else:
            message = f"This starts with {len(value)} items, and has room for {slot.capacity}."
            hint = f"Declare it as `list of up to {len(value)} ...`."
            raise fault("list-overflow", message, self.variables[name].span, hint)
