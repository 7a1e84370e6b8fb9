"""Laying out the module's memory: the state image at 0, then counters, tables and room to work.

Nothing is allocated during play. Each place in the code that makes a list has its own room for the
longest that it could be, which is safe because no define uses itself. Untouched room costs nothing.
"""

from array import array
from collections.abc import Iterable

from rulewright.codegen.wasm.facts import Facts
from rulewright.codegen.wasm.runtime import base, counting, lists
from rulewright.codegen.wasm.translation import REGISTERS
from rulewright.dsl import limits
from rulewright.dsl.diagnostics import fault
from rulewright.dsl.graph import nodes
from rulewright.dsl.graph.model import CLUES, POSITION, SHOWN, Variable
from rulewright.dsl.graph.types import NOTHING
from rulewright.interpreter.engines.outcomes import RecordLayout
from rulewright.interpreter.tabletop import Zone, read_list

LONGEST = limits.LIST_LENGTH + 1
_MOST_WORDS = 2**29
_GAMES_IN_A_BATCH = 4_096
_WORDS_IN_A_BATCH = 2**18


class Memory:
    """`tables` has the words to write before anything runs, by address."""

    def __init__(self, facts: Facts, record: RecordLayout) -> None:
        self.facts = facts
        self.table = facts.table
        self.graph = graph = facts.graph
        self.record = record
        self.tables: dict[int, array[int]] = {}
        self._addresses: dict[bytes, int] = {}
        self.constants = k = base.Constants()
        k.size = self.size = graph.layout.size + record.size - record.counters
        k.stack, k.stack_end = graph.layout.stack, graph.layout.size
        self.registers = self.room(2 * len(REGISTERS))
        self.questions = graph.questions
        self.first_questions: dict[int, int] = {}
        self.kinds: dict[str, int] = {}
        self.batch_size = max(1, min(_GAMES_IN_A_BATCH, _WORDS_IN_A_BATCH // record.size))
        self._describe_pieces()
        self._describe_questions()
        self._make_room()

    def room(self, words: int) -> int:
        start = self.size + self.size % 2
        self.size = start + words
        if self.size > _MOST_WORDS:
            message = "These rules make too many long lists for the fast engine."
            raise fault("state-too-large", message, hint="Use `--engine interpreter`.")
        return start

    def constant(self, values: Iterable[int]) -> int:
        """The address of a table that never changes."""
        words = array("i", values)
        if (key := words.tobytes()) not in self._addresses:
            self._addresses[key] = self.room(len(words) + 1)
            self.tables[self._addresses[key]] = words
        return self._addresses[key]

    def counter(self, column: int) -> int:
        return self.graph.layout.size + column - self.record.counters

    def listed(self, values: Iterable[int]) -> int:
        items = list(values)
        return self.constant([len(items), *items])

    def _describe_pieces(self) -> None:
        k, table, graph = self.constants, self.table, self.graph
        k.players, k.everyone = graph.players, table.everyone
        k.decision_limit = graph.decision_limit
        k.sides, k.together = self.constant(graph.sides), graph.together
        k.thinks = False
        k.has_clues = bool(table.clued)
        k.has_shown = any(name.startswith(SHOWN) for name in graph.variables)
        k.rows, k.owners, k.places = table.rows, table.owners, table.places
        k.seen, k.pickers = table.seen, table.pickers
        opening = [*graph.layout.opening, *[0] * (k.size - graph.layout.stack)]
        opening[POSITION] = graph.entry
        k.opening = self.constant(opening)
        zone_facts, positions = [0] * (max(table.zones, default=0) + 1), [0] * len(table.kinds)
        audiences = [0] * len(zone_facts)
        for address, zone in table.zones.items():
            zone_facts[address] = _zone_facts(zone)
            audiences[address] = self.constant(zone.audiences) + max(zone.seat, 0)
            if zone.variable.type.of not in self.facts.moving:
                for position, piece in enumerate(read_list(opening, address), 1):
                    positions[piece] = position
        k.zone_facts, k.fixed_positions = self.constant(zone_facts), self.constant(positions)
        k.audiences = self.constant(audiences)
        k.have_twins = self.constant(row.copies > 1 for row in graph.rows)
        k.numbers_secrets = bool(self.facts.numbered & self.facts.hiding)
        self.kinds = {name: self.constant(self._kind(name)) for name in graph.kinds}

    def _kind(self, name: str) -> tuple[int, ...]:
        states, clues = self.table.members(name, "state"), self.table.slots.get(CLUES + name)
        return (
            bool(self.table.members(name, "zone")),
            self.listed(map(self.state, states)),
            any(state.is_secret_state for state in states),
            *((clues.origin, clues.stride, self.table.clued[name]) if clues else (0, 0, 0)),
        )

    def state(self, state: Variable) -> int:
        """The address of its `base.State`."""
        slot, type_ = self.table.slots[state.name], state.type
        seats = self.graph.players * (state.holder == "Player")
        audiences = self.constant(slot.audiences) if state.is_secret else 0
        shown = self.table.slots.get(SHOWN + state.name)
        shape = (slot.origin, slot.stride, type_.many, type_.base == "piece", seats)
        return self.constant((*shape, audiences, shown.origin if shown else 0))

    def _describe_questions(self) -> None:
        k, slots, count = self.constants, self.table.slots, 0
        asks, sealed = [-1] * len(self.graph.nodes), [0] * len(self.graph.nodes)
        for index, node in enumerate(self.graph.nodes):
            self.first_questions[index] = count
            if isinstance(node, nodes.Ask):
                asks[index] = count
            elif isinstance(node, nodes.AskAll):
                places = (slots[node.player.name].origin, slots[node.progress].origin)
                sealed[index] = self.constant((count, len(node.questions), *places))
            count += len(node.footprint().questions)
        k.asks, k.sealed = self.constant(asks), self.constant(sealed)
        k.questions = self.constant(
            field
            for question in self.questions
            for field in (
                self.kinds.get(question.options.type.of, 0),
                question.ordered,
                question.most is not None,
                slots[question.target.name].origin,
                slots[question.target.name].stride,
                question.options.type.base == "piece",
            )
        )

    def _make_room(self) -> None:
        k, pieces = self.constants, len(self.table.kinds) + 1
        k.taken, k.first_of_row = self.room(2 * pieces), self.room(len(self.graph.rows))
        k.record_size = self.record.size
        k.records = self.room(self.batch_size * k.record_size)
        k.keys, k.groups = self.room(2 * LONGEST), self.room(2 * LONGEST)
        k.members, k.picks = self.room(LONGEST), self.room(LONGEST)
        k.offers = self.room(base.OFFER_SIZE * LONGEST)
        k.hashes = self.room(lists.HASH_SIZE << lists.HASH_BITS)
        k.plan, k.counted, k.counted_base, k.found = (self.room(counting.ROOM) for _ in range(4))
        k.values, k.base_values, k.slots = (self.room(counting.SLOTS) for _ in range(3))


def _zone_facts(zone: Zone) -> int:
    variable = zone.variable
    flags = base.IS_HAND * zone.is_hand | base.NUMBERED * variable.numbered
    flags |= base.IS_BOX * variable.name.startswith("$box") | base.UNCOUNTED * variable.uncounted
    if zone.piece != NOTHING:
        return flags | zone.piece + 1 << base.HOLDER
    return flags | max(zone.seat, 0) << base.SEAT
