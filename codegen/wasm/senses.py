"""The tables by which a module that thinks looks at a game, and its room in memory."""

import math
from collections.abc import Mapping, Sequence

from rulewright.codegen.wasm.memory import LONGEST, Memory
from rulewright.codegen.wasm.runtime import decisions, scripts, searching, studying
from rulewright.codegen.wasm.runtime.learning import features, policy, training, vectors
from rulewright.codegen.wasm.subjects import Subjects
from rulewright.dsl.graph.model import PHASE, Cell, Variable
from rulewright.dsl.graph.nodes import Question
from rulewright.dsl.graph.quiet_answers import is_witnessed
from rulewright.dsl.graph.types import NOTHING, NUMBER, Type
from rulewright.interpreter.worlds import script
from rulewright.interpreter.worlds.sight import has_secrets, name_key

Sights = Mapping[str, Sequence[str]]
"""By a decision's path, the names of its rule that tell its seat nothing secret."""

_SORTS = {
    "number": features.NUMBER,
    "player": features.PLAYER,
    "piece": features.PIECE,
    "name": features.NAME,
}
_BEST_ODDS = 2**15
_MOST_WORLDS, _WORDS_FOR_WORLDS = 256, 2**22


class Senses:
    def __init__(self, memory: Memory, sights: Sights) -> None:
        self.memory, self.table, self.graph = memory, memory.table, memory.graph
        k, graph = memory.constants, memory.graph
        k.thinks = True
        k.guided = sum(
            1 << seat for seat in graph.values(Type("player")) if seat not in graph.automas
        )
        k.game_probes, k.seat_probes = self._states(""), self._states("Player")
        k.asked = memory.constant(
            field for question in memory.questions for field in self._asked(question, sights)
        )
        self._describe_pieces()
        self._describe_zones()
        self._describe_sight()
        self._make_room()
        self._make_room_to_search()
        self._make_room_to_study()

    def _probe(self, name: str, type_: Type, unit: str, *place: int) -> int:
        """A list is read as its length. `unit` tells which numbers are worth comparing."""
        is_order = type_.many and type_.base == "player" and name not in self.graph.attributes
        type_ = NUMBER if type_.many else type_
        units = name_key(type_.base, type_.of, unit * (type_.base in ("number", "yes/no")))
        sort = _SORTS.get(type_.base, features.PLAIN)
        return self.memory.constant((name_key(name), sort, units, is_order, *place))

    def _variable(self, variable: Variable) -> int:
        slot, everyone = self.table.slots[variable.name], [self.table.everyone]
        seats = slot.audiences if variable.is_secret else everyone * (self.graph.players + 1)
        unit = variable.name if variable.holder in self.graph.kinds else ""
        place = (slot.origin, slot.stride, self.memory.constant(seats))
        return self._probe(variable.name, variable.type, unit, *place)

    def _states(self, holder: str) -> int:
        """A piece's secret states are left out."""
        states = self.table.members(holder, "state")
        plain = (s for s in states if not (s.is_secret and holder in self.graph.kinds))
        return self.memory.listed(self._variable(s) for s in plain if s.type.base != "text")

    def _attributes(self, kind: str) -> int:
        probes = []
        for name, attribute in self.graph.attributes.items():
            cells = self.graph.printed[name]
            varies = len(set(cells.values())) > 1
            if attribute.holder == kind and attribute.type.base != "text" and varies:
                column = [_as_number(cells.get(row)) for row in range(len(self.graph.rows))]
                origin = self.memory.constant(column)
                probes.append(self._probe(name, attribute.type, name, origin, 1, 0))
        return self.memory.listed(probes)

    def _asked(self, question: Question, sights: Sights) -> tuple[int, int, int]:
        answer = self._probe(question.path, question.options.type.element, "")
        known = (self.graph.variables.get(name) for name in sights.get(question.path, ()))
        names = (v for v in known if v and not v.holder and v.type.base != "text")
        head = 1 + name_key(question.path) // 2 % (vectors.HEADS - 1)
        return answer, head, self.memory.listed(map(self._variable, names))

    def _describe_pieces(self) -> None:
        memory, table, graph = self.memory, self.table, self.graph
        k, fixed = memory.constants, graph.kinds.keys() - memory.facts.moving - memory.facts.hiding
        looks = {
            kind: memory.constant(
                (
                    self._attributes(kind),
                    self._states(kind),
                    self.memory.listed(map(self._variable, table.members(kind, "zone"))),
                    kind in fixed,
                )
            )
            for kind in graph.kinds
        }
        k.looks = memory.constant(looks[kind.name] for kind in table.kinds)
        k.piece_keys = memory.constant(
            name_key(kind.name, piece - kind.first) * (kind.name in fixed)
            for piece, kind in enumerate(table.kinds)
        )
        k.row_keys = memory.constant(name_key(row.name) for row in graph.rows)
        around = {p: n for board in graph.boards.values() for p, n in board.neighbours.items()}
        k.neighbours = memory.constant(
            self.memory.listed(around.get(piece, ()) if kind.name in fixed else ())
            for piece, kind in enumerate(table.kinds)
        )

    def _describe_zones(self) -> None:
        memory, table, k = self.memory, self.table, self.memory.constants
        shown = [zone for zone in table.zones.values() if not zone.variable.quiet]
        k.every_zone = memory.listed(table.zones)
        k.shown_zones = memory.listed(zone.address for zone in shown)
        k.own_zones = memory.constant(
            memory.listed(z.address for z in shown if z.seat == seat and z.piece == NOTHING)
            for seat in range(self.graph.players + 1)
        )
        keys = {address: name_key(zone.variable.name) for address, zone in table.zones.items()}
        k.zone_keys = memory.constant(keys.get(at, 0) for at in range(max(keys, default=0) + 1))

    def _describe_sight(self) -> None:
        memory, table, graph = self.memory, self.table, self.graph
        k, facts = memory.constants, memory.facts
        k.phase, k.is_open = table.slots[PHASE].origin, not has_secrets(graph)
        k.piece_kinds = memory.constant(memory.kinds[kind.name] for kind in table.kinds)
        states = [*table.members("", "state"), *table.members("Player", "state")]
        k.own_states = memory.listed(map(memory.state, states))
        changing = facts.moving | facts.hiding | facts.changing_hands
        changing |= {kind for kind in graph.kinds if table.members(kind, "state")}
        zones = table.zones.values()
        k.changing_zones = memory.listed(z.address for z in zones if z.variable.type.of in changing)
        k.question_keys = memory.constant(name_key(each.path) for each in memory.questions)
        k.announced = memory.constant(
            name_key(each.name * each.announced) * is_witnessed(graph, index)
            for index, node in enumerate(graph.nodes)
            for each in node.footprint().questions
        )
        k.blank_event = memory.constant((script.BLANK, 0, 0, 0))
        k.script, k.told, k.retraced = (memory.room(scripts.ROOM + script.SIZE) for _ in range(3))
        k.listing_end = k.retraced + scripts.ROOM

    def _make_room_to_search(self) -> None:
        memory, k = self.memory, self.memory.constants
        k.world_size = k.size + 2 * len(self.table.zones) + 2
        k.most_worlds = max(1, min(_MOST_WORLDS, _WORDS_FOR_WORLDS // k.world_size))
        k.worlds, k.spare_world = memory.room(k.most_worlds * k.world_size), memory.room(k.size)
        k.trees = memory.room(k.players * searching.TREE_SIZE)
        k.last_given = memory.room(2**decisions.SLOT_BITS)
        k.path = memory.room(searching.DEEPEST * searching.Path.SIZE)
        k.scores = memory.room(k.players)
        k.worths, k.unsettled, k.latest = (memory.room(k.players + 1) for _ in range(3))
        k.candidates, k.fitting = memory.room(LONGEST + 1), memory.room(LONGEST + 2)
        k.tallies = memory.room(2 * LONGEST + 2)

    def _make_room_to_study(self) -> None:
        memory, k, subjects = self.memory, self.memory.constants, Subjects(self.graph)
        k.row_count, k.subject_count = len(self.graph.rows), subjects.count
        k.first_subjects = memory.constant(map(subjects.first_of, memory.questions))
        k.on_offer, k.in_pile = memory.room(LONGEST + 1), memory.room(k.row_count)
        k.leads, k.notes = memory.room(2 * studying.MOST_LEADS), memory.room(0)
        k.times_offered, k.times_taken = (memory.room(subjects.count) for _ in range(2))
        k.last_offered, k.conduct = (memory.room(subjects.count) for _ in range(2))
        k.luck, k.luck_variance = memory.room(k.players * k.row_count), memory.room(k.row_count)
        k.shuffled, k.notes_end = memory.room(len(self.table.kinds)), memory.room(0)

    def _make_room(self) -> None:
        memory, k = self.memory, self.memory.constants
        falls = (math.exp(-step / 64) for step in range(policy.ODDS_STEPS))
        k.odds_table = memory.constant(int(_BEST_ODDS * fall) for fall in falls)
        k.weights = memory.room(vectors.NETWORKS * vectors.NETWORK_SIZE)
        k.networks = memory.room(k.players + 1)
        k.usual_lead = k.weights + vectors.WEIGHTS
        k.zeros, k.position_sum, k.option_sum = (memory.room(vectors.ROW) for _ in range(3))
        k.position_gradient, k.option_gradient = (memory.room(vectors.ROW) for _ in range(2))
        k.head_gradient = memory.room(vectors.ROW)
        k.preferences, k.odds = memory.room(LONGEST + 1), memory.room(LONGEST + 1)
        k.focus = memory.room(features.FOCUS_SIZE * (features.MOST_IN_FOCUS + 1))
        k.later = memory.room(training.Later.SIZE * (k.players + 1))
        k.traces = memory.room(2 * training.STRETCH + LONGEST + 8)
        k.traces_end = k.traces + 2 * training.STRETCH


def _as_number(cell: Cell | None) -> int:
    return cell if isinstance(cell, int) else NOTHING if cell is None else len(cell)
