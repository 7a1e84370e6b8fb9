"""A position that one seat cannot tell from the real one.

Faces are swapped, not pieces, so whatever a running rule refers to stays valid. The result agrees
with the seat's view. It does not model deductions, such as a suit that a player has shown to lack.
"""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress

from rulewright.dsl.diagnostics import RulesError
from rulewright.dsl.graph import nodes
from rulewright.dsl.graph.model import EVERY, FACE_UP, Variable
from rulewright.dsl.graph.types import NOTHING
from rulewright.interpreter.chance import seed_generator
from rulewright.interpreter.machine import Machine
from rulewright.interpreter.tabletop import read_list

_ATTEMPTS = 100


def sample(real: Machine, seat: int, rng: random.Random) -> Machine:
    """Deals again until each open decision has an option, and the seat's own are as before."""
    offers = real.offers()
    own = [offer.names for offer in offers if offer.seat == seat]
    for _ in range(_ATTEMPTS):
        world = _Sampler(real, seat, rng).world(())
        with suppress(RulesError):
            if [offer.names for offer in world.offers() if offer.seat == seat] == own:
                return world
    offered = (group for offer in offers if offer.compiled.of_pieces for group in offer.groups)
    return _Sampler(real, seat, rng).world([piece for group in offered for piece in group])


class _Sampler:
    def __init__(self, real: Machine, seat: int, rng: random.Random) -> None:
        self.machine = Machine(real.executable, real.words())
        self.m = self.machine.memory
        self.table = real.table
        self.seat = seat
        self.rng = rng

    def world(self, pinned: Sequence[int]) -> Machine:
        self._rewind_sealed_answers()
        self._forget_secret_states()
        self._put_picks_first()
        self._deal_unseen(pinned)
        self._hide_picks(pinned)
        self._draw_secret_states()
        seed_generator(self.m, self.rng.getrandbits(64))
        return self.machine

    def _rewind_sealed_answers(self) -> None:
        node, m, table = self.machine.node, self.m, self.table
        if not isinstance(node, nodes.AskAll):
            return
        for seat in self.machine.value(node.players):
            if seat != self.seat:
                m[table.slots[node.progress].origin + seat] = len(node.questions)
                for question in node.questions:
                    answer = table.graph.variables[question.target.name]
                    at, room = table.address(answer, seat), table.slots[answer.name].stride
                    m[at : at + room] = [0] * room if answer.type.many else [NOTHING]

    def _secret_states(self) -> Iterator[tuple[Variable, int]]:
        """Each state that the seat does not see, and its address."""
        table, m = self.table, self.m
        for state in table.graph.variables.values():
            if state.is_secret_state:
                on_pieces = state.holder in table.graph.kinds
                for holder in (
                    self._by_place(state.holder) if on_pieces else table.slots[state.name].holders
                ):
                    if not table.includes(table.state_audience(m, state, holder), self.seat):
                        yield state, table.address(state, holder)

    def _by_place(self, kind: str) -> list[int]:
        """The pieces of a kind. Going by their numbers would tell of the shuffles so far."""
        zones = (zone for zone in self.table.zones.values() if zone.variable.type.of == kind)
        return [piece for zone in zones for piece in read_list(self.m, zone.address)]

    def _forget_secret_states(self) -> None:
        opening = self.table.graph.layout.opening
        for state, at in self._secret_states():
            room = self.table.slots[state.name].stride
            self.m[at : at + room] = opening[at : at + room]

    def _draw_secret_states(self) -> None:
        """A list, or a number that no die sets, has no bounds, and keeps its opening value."""
        for state, at in self._secret_states():
            values: Sequence[int] = range(1, self.table.dice.get(state.name, 0) + 1)
            if state.type.base == "piece":
                values = self._by_place(state.type.of)
            elif state.type.base != "number":
                values = self.table.graph.values(state.type)
            if values and not state.type.many:
                self.m[at] = self.rng.choice(values)

    def _deal_unseen(self, pinned: Sequence[int]) -> None:
        m, table = self.m, self.table
        pieces = (piece for address in table.zones for piece in read_list(m, address))
        unseen = [p for p in pieces if not m[table.seen + p] >> self.seat & 1 and p not in pinned]
        self._swap_faces(unseen, ())

    def _is_anothers_pick(self, piece: int) -> bool:
        pickers, marks = self.m[self.table.pickers + piece], self.m[self.table.seen + piece]
        return bool(pickers) and not pickers >> self.seat & 1 and not marks & FACE_UP

    def _hands_picked_from(self) -> Iterator[tuple[int, list[int]]]:
        for address, zone in self.table.zones.items():
            pieces = read_list(self.m, address) if zone.is_hand else []
            is_picked = any(map(self._is_anothers_pick, pieces))
            if is_picked and not self.table.audience(self.m, zone) >> self.seat & 1:
                yield address, pieces

    def _put_picks_first(self) -> None:
        """Where in a hand a pick lies would tell, say, that it is the card just drawn."""
        for address, pieces in self._hands_picked_from():
            pieces.sort(key=lambda piece: not self._is_anothers_pick(piece))
            self.m[address + 1 : address + 1 + len(pieces)] = pieces

    def _hide_picks(self, pinned: Sequence[int]) -> None:
        """Another seat's pick from its hand could be any card there, even one this seat knows."""
        seen = self.table.seen
        for _, pieces in () if pinned else self._hands_picked_from():
            self._swap_faces([p for p in pieces if not self.m[seen + p] & FACE_UP], (seen,))

    def _swap_faces(self, pieces: Sequence[int], with_columns: tuple[int, ...]) -> None:
        """Faces are sorted first, so that the result does not depend on where they really were."""
        m, table = self.m, self.table
        backs: defaultdict[tuple[str, int], list[int]] = defaultdict(list)
        for piece in pieces:
            backs[table.kinds[piece].name, m[table.owners + piece]].append(piece)
        for (kind, _), alike in backs.items():
            slots = [table.slots[state.name] for state in table.members(kind, "state")]
            columns = [(origin, 1) for origin in (table.rows, *with_columns)]
            columns += [(slot.origin, slot.stride) for slot in slots]
            places = [[slice(o + p * n, o + p * n + n) for o, n in columns] for p in alike]
            listed = table.slots[EVERY + kind].origin
            ranks = {piece: rank for rank, piece in enumerate(read_list(m, listed), 1)}
            faces = sorted(
                ([m[part] for part in parts], ranks[piece])
                for piece, parts in zip(alike, places, strict=True)
            )
            self.rng.shuffle(faces)
            for piece, parts, (face, rank) in zip(alike, places, faces, strict=True):
                m[listed + rank] = piece
                for part, words in zip(parts, face, strict=True):
                    m[part] = words
