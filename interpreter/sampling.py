"""A position that one seat cannot tell from the real one.

Faces are swapped, not pieces, so whatever a running rule refers to stays valid. The result agrees
with the seat's view and clues. It does not model deductions, such as a suit that a player has shown
to lack.
"""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from rulewright.dsl.diagnostics import RulesError
from rulewright.dsl.graph import nodes
from rulewright.dsl.graph.model import EVERY, FACE_UP, Variable
from rulewright.dsl.graph.types import NOTHING
from rulewright.interpreter.chance import seed_generator
from rulewright.interpreter.machine import Machine
from rulewright.interpreter.tabletop import read_list

_ATTEMPTS = 100
REPAIRS = 20_000  # tries at a swap that suits a clue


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
        self._scatter_uncounted(pinned)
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
        """A list, or a number that is not in `draws`, has no bounds: it keeps its opening value."""
        for state, at in self._secret_states():
            values: Sequence[int] = self.table.draws.get(state.name, ())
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
        for piece in (piece for piece in unseen if table.kinds[piece].name in table.clued):
            for row in table.graph.rows_of(table.kinds[piece].name):
                m[table.clue(piece, row)] *= m[table.clue(piece, row)] >> self.seat & 1
        self._swap_faces(unseen, ())

    def _scatter_uncounted(self, pinned: Sequence[int]) -> None:
        """An unseen piece in a zone that the seat cannot count could be in any such zone."""
        m, table, closed = self.m, self.table, defaultdict(list)
        for zone in () if pinned else table.zones.values():
            if zone.variable.uncounted and not table.audience(m, zone) >> self.seat & 1:
                closed[zone.variable.type.of].append(zone)
        for zones in closed.values():
            pieces = (piece for zone in zones for piece in read_list(m, zone.address))
            unseen = (piece for piece in pieces if not m[table.seen + piece] >> self.seat & 1)
            for piece in sorted(unseen, key=lambda piece: m[table.owners + piece]):
                zone, m[table.seen + piece] = self.rng.choice(zones), 0
                table.move(m, piece, zone.address, table.audience(m, zone), True)

    def _heed_clues(self, pieces: list[int], faces: list[Any]) -> None:
        """Swap faces until none is on a piece that the seat knows it not to be."""

        def suits(at: int, face: int) -> bool:
            return not self.m[self.table.clue(pieces[at], faces[face][0][0][0])] >> self.seat & 1

        wrong = 0
        for _ in range(REPAIRS):
            if suits(wrong, wrong):
                wrong = next((at for at in range(len(pieces)) if not suits(at, at)), -1)
                if wrong < 0:
                    return
            if suits(wrong, other := self.rng.randrange(len(pieces))):
                faces[wrong], faces[other] = faces[other], faces[wrong]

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
            slots = [table.slots[state.name] for state in table.on_face(kind)]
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
            if kind in table.clued:
                self._heed_clues(alike, faces)
            for piece, parts, (face, rank) in zip(alike, places, faces, strict=True):
                m[listed + rank] = piece
                for part, words in zip(parts, face, strict=True):
                    m[part] = words
