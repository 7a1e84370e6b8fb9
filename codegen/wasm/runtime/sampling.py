"""Worlds that `r.seat` cannot tell from the real one, as in `interpreter/sampling.py`.

The secrets are taken out once, which leaves the unseen faces in sorted order. Each world is a
shuffle of that blank, so nothing unseen can affect it. A *deck* is a group of pieces with one
back, and is stored as its kind and the list of them.
"""

from rulewright.codegen.wasm.runtime.base import (
    IS_HAND,
    UNCOUNTED,
    Kind,
    Question,
    Sealed,
    State,
    copy_block,
    find_seats,
    inline,
    k,
    low_half,
    m,
    r,
    select,
)
from rulewright.codegen.wasm.runtime.chance import mixed, pick, seed_game
from rulewright.codegen.wasm.runtime.clues import keep, suits
from rulewright.codegen.wasm.runtime.decisions import look
from rulewright.codegen.wasm.runtime.lists import compare, copy_few, new_stamp, widest_gap
from rulewright.codegen.wasm.runtime.zones import audience, move, sees_state, shown_to
from rulewright.dsl.graph.model import FACE_UP, POSITION
from rulewright.dsl.graph.types import NOTHING
from rulewright.interpreter.chance import GOLDEN
from rulewright.interpreter.sampling import REPAIRS

ATTEMPTS = 100


def prepare() -> None:
    """Take the position in hand as the real one."""
    r.pinning = False
    r.signature = look()
    copy_block(k.real, 0, k.size)
    _make_blank()
    r.attempts = 0


def deal() -> int:
    """Try for world number `r.done`. Gives whether the seat has its own options in it.

    It may fault instead, and can then be tried again. The last try leaves alone whatever is on
    offer, and always stands.
    """
    if r.attempts == 0:
        r.stream = mixed(mixed(r.seed) + r.done * GOLDEN)
    r.attempts += 1
    r.effort += k.size >> 4
    if r.attempts > ATTEMPTS:
        copy_block(0, k.real, k.size)
        r.pinning = low_half(new_stamp())
        look()
        _make_blank()
        _shuffle_blank()
        copy_block(k.world, 0, k.size)
        copy_block(0, k.real, k.size)
        prepare()
        copy_block(0, k.world, k.size)
        return True
    _shuffle_blank()
    if r.has_secrets and look() != r.signature:
        return False
    r.attempts = 0
    return True


def _make_blank() -> None:
    r.has_secrets = False
    _rewind_sealed_answers()
    _forget_secret_states(False)
    end = k.decks
    for kind in range(k.kinds, k.kinds + k.kind_count * Kind.SIZE, Kind.SIZE):
        count, zones = 0, m[kind + Kind.ZONES]
        if k.has_uncounted and not r.pinning:
            _scatter_uncounted(zones, False)
        for at in range(zones + 1, zones + 1 + m[zones] * m[kind + Kind.HIDES]):
            _put_picks_first(m[at])
            count = _gather(m[at], 1 << r.seat, count)
        if k.has_clues:
            for n in range(count):
                keep(kind, m[k.unseen + n], 1 << r.seat)
        end = _form_decks(kind, count, end, False)
    r.deck_words = end - k.decks
    r.has_secrets |= r.deck_words
    copy_block(k.blank, 0, k.size)


def _shuffle_blank() -> None:
    copy_block(0, k.blank, k.size)
    _shuffle_decks(k.decks, k.decks + r.deck_words, False)
    if k.has_uncounted and not r.pinning:
        for kind in range(k.kinds, k.kinds + k.kind_count * Kind.SIZE, Kind.SIZE):
            _scatter_uncounted(m[kind + Kind.ZONES], True)
    if not r.pinning:
        _hide_picks()
    _forget_secret_states(True)
    seed_game(mixed(r.stream))


def _rewind_sealed_answers() -> None:
    sealed = m[k.sealed + m[POSITION]]
    if not sealed:
        return
    find_seats(m[POSITION])
    first, count = m[sealed + Sealed.FIRST], m[sealed + Sealed.COUNT]
    m[m[sealed + Sealed.PLAYER]] = r.seat
    for n in range(r.seat_count):
        seat = m[r.seats + n]
        if seat != r.seat:
            m[m[sealed + Sealed.PROGRESS] + seat] = count
            for number in range(first, first + count):
                facts = k.questions + number * Question.SIZE
                answer = m[facts + Question.ORIGIN] + seat * m[facts + Question.STRIDE]
                for at in range(answer, answer + m[facts + Question.STRIDE]):
                    m[at] = select(m[facts + Question.IS_MULTIPLE], 0, NOTHING)


def _forget_secret_states(drawing: int) -> None:
    """Set them to their opening values, or else draw those whose values are known."""
    for at in range(k.secret_states + 1, k.secret_states + 1 + m[k.secret_states]):
        state = m[at]
        for holder in range(m[state + State.HOLDERS] > 0, m[state + State.HOLDERS] + 1):
            seats = m[m[state + State.AUDIENCES] + holder] | shown_to(state, holder)
            if not seats >> r.seat & 1:
                _forget(state, holder, drawing)
    for kind in range(k.kinds, k.kinds + k.kind_count * Kind.SIZE, Kind.SIZE):
        states, zones = m[kind + Kind.STATES], m[kind + Kind.ZONES]
        for at in range(states + 1, states + 1 + m[states]):
            state = m[at]
            if not m[state + State.AUDIENCES]:
                continue
            # By place and not by number, which would tell of the shuffles so far.
            for n in range(zones + 1, zones + 1 + m[zones]):
                for place in range(m[n] + 1, m[n] + 1 + m[m[n]]):
                    if not sees_state(state, m[place], r.seat):
                        _forget(state, m[place], drawing)


def _forget(state: int, holder: int, drawing: int) -> None:
    at = m[state + State.ORIGIN] + holder * m[state + State.STRIDE]
    r.has_secrets = True
    if not drawing:
        copy_few(at, k.opening + at, m[state + State.STRIDE])
    elif m[state + State.PIECES]:
        _draw_piece(at, m[m[state + State.PIECES] + Kind.ZONES])
    elif m[state + State.VALUES]:
        values = m[state + State.VALUES]
        if m[values]:
            m[at] = m[values + 1 + pick(m[values])]


def _draw_piece(to: int, zones: int) -> None:
    total = 0
    for at in range(zones + 1, zones + 1 + m[zones]):
        total += m[m[at]]
    place = pick(total)
    for at in range(zones + 1, zones + 1 + m[zones]):
        if place < m[m[at]]:
            m[to] = m[m[at] + 1 + place]
            return
        place -= m[m[at]]


@inline
def _picked_by_another(piece: int) -> int:
    return (m[k.pickers + piece] != 0) & ~m[k.pickers + piece] >> r.seat


def _put_picks_first(zone: int) -> None:
    if not m[k.zone_facts + zone] & IS_HAND or audience(zone) >> r.seat & 1:
        return
    front = zone + 1
    for place in range(zone + 1, zone + 1 + m[zone]):
        piece = m[place]
        if _picked_by_another(piece) and not m[k.seen + piece] & FACE_UP:
            for at in range(place, front, -1):
                m[at] = m[at - 1]
            m[front] = piece
            front += 1


def _hide_picks() -> None:
    """Another seat's pick from its hand could be any card there, even one that this seat knows."""
    spare = k.decks + r.deck_words
    for kind in range(k.kinds, k.kinds + k.kind_count * Kind.SIZE, Kind.SIZE):
        zones = m[kind + Kind.ZONES]
        for at in range(zones + 1, zones + 1 + m[zones] * m[kind + Kind.HIDES]):
            zone, picked = m[at], 0
            if not m[k.zone_facts + zone] & IS_HAND:
                continue
            for place in range(zone + 1, zone + 1 + m[zone]):
                if not m[k.seen + m[place]] & FACE_UP:
                    picked |= _picked_by_another(m[place])
            if picked and not audience(zone) >> r.seat & 1:
                r.has_secrets = True
                end = _form_decks(kind, _gather(zone, FACE_UP, 0), spare, True)
                _shuffle_decks(spare, end, True)


def _gather(zone: int, unless: int, count: int) -> int:
    """Add to `k.unseen` a zone's pieces that have none of these marks.

    Those that another seat has picked come first, so that where they lie cannot matter.
    """
    for wanted in range(1, -1, -1):
        for place in range(zone + 1, zone + 1 + m[zone]):
            piece = m[place]
            if _picked_by_another(piece) == wanted and not m[k.seen + piece] & unless:
                m[k.unseen + count] = piece
                count += not r.pinning or m[k.pinned + piece] != r.pinning
    return count


def _form_decks(kind: int, count: int, deck: int, with_marks: int) -> int:
    """Split `k.unseen` by owner into sorted decks. Gives the address after the last."""
    _find_listings(kind)
    for owner in range(k.players + 1):
        size = 0
        for n in range(count):
            m[deck + 2 + size] = m[k.unseen + n]
            size += max(m[k.owners + m[k.unseen + n]], 0) == owner
        if size > 1:
            m[deck], m[deck + 1] = kind, size
            _sort_faces(kind, deck + 2, size, with_marks)
            deck += size + 2
    return deck


def _sort_faces(kind: int, pieces: int, count: int, with_marks: int) -> None:
    gap = widest_gap(count)
    while gap:
        for n in range(gap, count):
            at = pieces + n
            while at - gap >= pieces and _order(kind, m[at - gap], m[at], with_marks) > 0:
                _swap_faces(kind, m[at - gap], m[at], with_marks)
                at -= gap
        gap //= 3


def _shuffle_decks(deck: int, end: int, with_marks: int) -> None:
    kind = 0
    while deck < end:
        if m[deck] != kind:
            kind = m[deck]
            _find_listings(kind)
        for top in range(m[deck + 1], 1, -1):
            _swap_faces(kind, m[deck + 1 + top], m[deck + 2 + pick(top)], with_marks)
        if k.has_clues and m[kind + Kind.CLUE_STRIDE]:
            _heed_clues(kind, deck + 2, m[deck + 1], with_marks)
        r.effort += m[deck + 1]
        deck += m[deck + 1] + 2


def _heed_clues(kind: int, pieces: int, count: int, with_marks: int) -> None:
    wrong = pieces
    for _ in range(REPAIRS):
        if suits(kind, m[wrong], m[wrong]):
            wrong = pieces
            while wrong < pieces + count and suits(kind, m[wrong], m[wrong]):
                wrong += 1
            if wrong == pieces + count:
                return
        other = m[pieces + pick(count)]
        if suits(kind, m[wrong], other):
            _swap_faces(kind, m[wrong], other, with_marks)


def _scatter_uncounted(zones: int, at_random: int) -> None:
    """Of the zones that the seat cannot count, put each unseen piece in any, or in the first."""
    closed, count = 0, 0
    for at in range(zones + 1, zones + 1 + m[zones]):
        m[k.groups + closed] = m[at]
        closed += m[k.zone_facts + m[at]] & UNCOUNTED and not audience(m[at]) >> r.seat & 1
    for owner in range(k.players + 1):
        for n in range(closed):
            zone = m[k.groups + n]
            for place in range(zone + 1, zone + 1 + m[zone]):
                piece = m[place]
                m[k.members + count] = piece
                is_unseen = not m[k.seen + piece] >> r.seat & 1
                count += is_unseen & (max(m[k.owners + piece], 0) == owner)
    r.has_secrets |= count
    for n in range(count):
        to = m[k.groups + (pick(closed) if at_random else 0)]
        m[k.seen + m[k.members + n]] = 0
        move(m[k.members + n], to, audience(to), True, True)


def _find_listings(kind: int) -> None:
    every = m[kind + Kind.EVERY]
    for at in range(every + 1, every + 1 + m[every]):
        m[k.listings + m[at]] = at


def _order(kind: int, a: int, b: int, with_marks: int) -> int:
    order = m[k.rows + a] - m[k.rows + b]
    if with_marks and not order:
        order = m[k.seen + a] - m[k.seen + b]
    states = m[kind + Kind.STATES]
    for at in range(states + 1, states + 1 + m[states] * (order == 0)):
        origin, stride = m[m[at] + State.ORIGIN], m[m[at] + State.STRIDE]
        order = compare(origin + a * stride, origin + b * stride, m[m[at] + State.IS_LIST])
        if order:
            break
    return select(order, order, m[k.listings + a] - m[k.listings + b])


@inline
def _swap_faces(kind: int, a: int, b: int, with_marks: int) -> None:
    m[k.rows + a], m[k.rows + b] = m[k.rows + b], m[k.rows + a]
    listing_a, listing_b = m[k.listings + a], m[k.listings + b]
    if listing_a:
        m[k.listings + a], m[k.listings + b] = listing_b, listing_a
        m[listing_a], m[listing_b] = b, a
    if with_marks:
        m[k.seen + a], m[k.seen + b] = m[k.seen + b], m[k.seen + a]
    states = m[kind + Kind.STATES]
    for at in range(states + 1, states + 1 + m[states]):
        origin, stride = m[m[at] + State.ORIGIN], m[m[at] + State.STRIDE]
        for n in range(origin, origin + stride):
            m[n + a * stride], m[n + b * stride] = m[n + b * stride], m[n + a * stride]
