"""The pieces in their zones, and who has seen which. All secrecy derives from the marks kept here.

Sets of seats are bit masks, as in `model.SEEN`: bit n is seat n, and bit 0 means face up.
"""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from rulewright.dsl.graph import model
from rulewright.dsl.graph.model import FACE_UP, Graph, Variable
from rulewright.dsl.graph.types import NOTHING

Memory = list[Any]
"""The state's words, the temporaries of expressions, the `WORK` count, and the owning `Machine`."""
WORK = -2
_SEARCHED_ZONE = 100


class Zone(NamedTuple):
    """One zone of the game, of one player, or of one piece. `audiences` is that of its `Slot`.

    Some seats see into a hand, and the others cannot follow its order.
    """

    variable: Variable
    address: int
    seat: int
    piece: int
    audiences: tuple[int, ...]
    is_hand: bool


def read_list(m: Memory, address: int) -> list[int]:
    return m[address + 1 : address + 1 + m[address]]


class Tabletop:
    """`rows`, `owners`, `places`, `seen` and `pickers` are addresses: add a piece's number."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.slots = slots = graph.layout.slots
        self.rows = slots[model.ROW].origin
        self.owners = slots[model.OWNER].origin
        self.places = slots[model.ZONE].origin
        self.seen = slots[model.SEEN].origin
        self.pickers = slots[model.PICKER].origin
        self.seats = (2 << graph.players) - 2
        self.everyone = self.seats | FACE_UP
        self.kinds = [kind for kind in graph.kinds.values() for _ in kind.pieces]
        self.all_seen = slice(self.seen, self.seen + len(self.kinds))
        boards = graph.boards.values()
        self.place_names = {p: name for board in boards for p, name in board.places.items()}
        self.place_labels = {p: label for board in boards for p, label in board.labels.items()}
        self.teams = graph.teams
        # For each kind that can have clues, the first of its rows.
        self.clued = {k: graph.rows_of(k)[0] for k in graph.kinds if model.CLUES + k in slots}
        self.zones: dict[int, Zone] = {}
        self.numbered: set[int] = set()  # the addresses of the zones whose places are known
        self._positions: dict[int, int] = {}  # only guesses, as every game shares them
        self._members: dict[tuple[str, str], list[Variable]] = {}
        for variable in graph.variables.values():
            self._members.setdefault((variable.holder, variable.role), []).append(variable)
            for holder in slots[variable.name].holders if variable.role == "zone" else ():
                address = self.address(variable, holder)
                seat = holder if variable.holder == "Player" else NOTHING
                piece = holder if variable.holder in graph.kinds else NOTHING
                audiences = slots[variable.name].audiences
                is_hand = variable.is_secret and any(audiences) and not variable.numbered
                self.zones[address] = Zone(variable, address, seat, piece, audiences, is_hand)
                if variable.numbered:
                    self.numbered.add(address)

    def members(self, holder: str, role: str) -> list[Variable]:
        """The states or zones of a kind, of `Player`, or of the game itself (`""`)."""
        return self._members.get((holder, role), [])

    def address(self, variable: Variable, holder: int = 0) -> int:
        slot = self.slots[variable.name]
        return slot.origin + holder * slot.stride

    def read(self, m: Memory, variable: Variable, holder: int = 0) -> Any:
        address = self.address(variable, holder)
        return read_list(m, address) if variable.type.many else m[address]

    def zone_of(self, m: Memory, piece: int) -> Zone:
        return self.zones[m[self.places + piece]]

    def position(self, m: Memory, piece: int) -> int:
        """A large zone is gone through once for all its pieces, not once for each."""
        address: int = m[self.places + piece]
        count, guess = m[address], self._positions.get(piece, 0)
        if 0 < guess <= count and m[address + guess] == piece:
            return guess
        if count > _SEARCHED_ZONE:
            self._positions.update(zip(read_list(m, address), range(1, count + 1), strict=True))
        return m.index(piece, address + 1) - address

    def zone_owner(self, m: Memory, zone: Zone) -> int:
        return zone.seat if zone.piece == NOTHING else m[self.owners + zone.piece]

    def audience(self, m: Memory, zone: Zone) -> int:
        """Who sees a piece that is put into this zone."""
        return zone.audiences[max(self.zone_owner(m, zone), 0)]

    def state_audience(self, m: Memory, variable: Variable, holder: int) -> int:
        """Who sees a state. That of a piece is on its face, so it takes knowing the piece."""
        on_piece = variable.holder in self.graph.kinds
        audience: int = m[self.seen + holder] if on_piece else self.everyone
        if not variable.is_secret:
            return audience
        owner = self.zone_owner(m, self.zone_of(m, holder)) if on_piece else holder
        owner = m[self.owners + holder] if owner == NOTHING else owner
        seats = self.slots[variable.name].audiences[max(owner, 0)]
        if shown := self.graph.variables.get(model.SHOWN + variable.name):
            seats |= sum(1 << seat for seat in self.read(m, shown, holder))
        return audience & seats

    def sees_state(self, m: Memory, variable: Variable, holder: int, seat: int | None) -> bool:
        return self.includes(self.state_audience(m, variable, holder), seat)

    def clue(self, piece: int, row: int) -> int:
        """The address of the mask of seats that know that the piece is not of that row."""
        kind = self.kinds[piece].name
        slot = self.slots[model.CLUES + kind]
        return slot.origin + piece * slot.stride + 1 + row - self.clued[kind]

    def forget_clues(self, m: Memory, pieces: Iterable[int], *, moving: bool) -> None:
        """What is left after a move would tell which piece went, unless places are numbered."""
        for piece in pieces:
            zone, slot = m[self.places + piece], self.slots[model.CLUES + self.kinds[piece].name]
            for each in read_list(m, zone) if moving and zone not in self.numbered else [piece]:
                at = slot.origin + each * slot.stride
                m[at : at + slot.stride] = [0] * slot.stride

    def followers(self, m: Memory, piece: int, by_zone: dict[int, int] | None = None) -> int:
        """The seats that can tell a piece's face when a rule points at it.

        After a secret pick, that takes knowing which piece it was. This holds for the whole zone,
        or else the pieces that could still be named would give the pick away. `by_zone` keeps what
        is found of each zone, for a caller who asks about many pieces of one position.
        """
        seats: int = m[self.seen + piece]
        if seats & FACE_UP:
            return seats
        zone, by_zone = self.zone_of(m, piece), {} if by_zone is None else by_zone
        if zone.address not in by_zone:
            aware = self.everyone
            for other in read_list(m, zone.address):
                if m[self.pickers + other] and not m[self.seen + other] & FACE_UP:
                    aware &= self._aware(m, other, zone)
            by_zone[zone.address] = aware
        return seats & by_zone[zone.address]

    def is_secret_pick(self, m: Memory, piece: int) -> bool:
        """Whether onlookers could not tell that it was this piece, were it picked."""
        return not (m[self.seen + piece] & FACE_UP or m[self.places + piece] in self.numbered)

    def note_pick(self, m: Memory, piece: int, seat: int) -> None:
        if self.is_secret_pick(m, piece):
            m[self.pickers + piece] = 1 << seat

    def includes(self, audience: int, seat: int | None) -> bool:
        """`None` is the host, who sees everything. Seat 0 knows what every seat knows."""
        if seat is None:
            return True
        return audience & self.seats == self.seats if seat == 0 else bool(audience >> seat & 1)

    def move(self, m: Memory, piece: int, zone: int, shown: int, traceable: bool) -> None:
        """Put a piece on top of a zone, and show it to the seats in `shown`."""
        source, mark = m[self.places + piece], self.seen + piece
        if not (traceable or m[mark] & FACE_UP or source in self.numbered):
            self._forget_faces(m, piece, self.zones[source], shown)
        at, end = m.index(piece, source + 1), source + m[source]
        if at < end:
            m[at:end] = m[at + 1 : end + 1]
        m[source] -= 1
        m[zone] += 1
        m[zone + m[zone]] = piece
        m[self.places + piece] = zone
        m[mark] = m[mark] & ~FACE_UP | shown
        m[self.pickers + piece] = 0

    def reorder(self, m: Memory, zone: int, order: Sequence[int], traceable: bool) -> None:
        """Unless the new order can be followed, only those who see into a hand keep track."""
        m[zone + 1 : zone + 1 + len(order)] = order
        if traceable:
            return
        audience = self.audience(m, self.zones[zone])
        for piece in order:
            if not m[self.seen + piece] & audience & FACE_UP:
                m[self.seen + piece] &= 0 if audience & FACE_UP else audience
            m[self.pickers + piece] = 0

    def hide_pick(self, m: Memory, piece: int, shown: int) -> None:
        """What `nodes.HidePick` does to each of its pieces."""
        if m[self.pickers + piece] and not m[self.seen + piece] & FACE_UP:
            self._forget_faces(m, piece, self.zone_of(m, piece), shown)
            m[self.pickers + piece] |= shown

    def _aware(self, m: Memory, piece: int, zone: Zone) -> int:
        """Who can tell that this is the piece: its picker, and those who see into its hand."""
        audience, pickers = self.audience(m, zone), int(m[self.pickers + piece])
        return pickers if audience & FACE_UP else pickers | audience

    def _forget_faces(self, m: Memory, piece: int, source: Zone, shown: int) -> None:
        """Take away the marks that would tell an onlooker more than they saw of a secret pick.

        One who does not see the piece forgets all that it could have been. One who sees it, and
        knew of a twin there, cannot tell that the twin is still there.
        """
        seen, onlookers = self.seen, self.seats & ~self._aware(m, piece, source)
        blind, surprised = onlookers & ~shown, onlookers & shown & ~m[seen + piece]
        for other in read_list(m, source.address):
            marks = m[seen + other]
            if marks & onlookers and not marks & FACE_UP:
                twins = all(m[of + other] == m[of + piece] for of in (self.rows, self.owners))
                lost = surprised & marks if twins else 0
                m[seen + other] = marks & ~(blind | lost)
                surprised &= ~lost
