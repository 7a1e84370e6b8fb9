"""Tree search over what each seat knows.

A node is a decision as its own seat sees it, so it has the same options in every world in which it
comes up, and the tree of one move serves the next. Each seat that searches has a tree of its own.
Where nothing is hidden, a node is a whole position, and results that need no luck are proved.
"""

from rulewright.codegen.wasm.runtime.base import (
    Long,
    copy_block,
    count_bits,
    inline,
    k,
    long,
    low_half,
    m,
    r,
    select,
    unsigned,
    wide,
)
from rulewright.codegen.wasm.runtime.chance import mixed, pick, seed_game
from rulewright.codegen.wasm.runtime.decisions import answer_slot, give_answer, open_decision
from rulewright.codegen.wasm.runtime.learning.features import names_digest
from rulewright.codegen.wasm.runtime.learning.policy import (
    final_winners,
    play_out,
    play_out_at_random,
    weigh,
    write_down,
)
from rulewright.codegen.wasm.runtime.learning.vectors import ONE, square_root, times
from rulewright.codegen.wasm.runtime.retracing import option_value, options_digest
from rulewright.codegen.wasm.runtime.sight import sight_digest
from rulewright.dsl.graph.model import CHANCES, DECISIONS, POSITION, STACK_USED, STATUS
from rulewright.interpreter.chance import GOLDEN

BUCKETS, TREE_SIZE = 2**14, 2**22
"""A tree is how much of it is used, the first node of each bucket, and then the nodes."""
DEEPEST = 64


class Node:
    """Then come its edges. A `PROOF` is 0, or else the mask of winners with bit 0 set."""

    KEY, NEXT, SEAT, OPTIONS, PROOF = 0, 2, 3, 4, 5
    ALL, SIZE = 6, 10  # the figures of them all


class Edge:
    """Worths count from `FLOOR`, so that none is negative.

    `LATER` has the same figures for the playouts in which the seat gave that answer at any time.
    """

    TOTAL, VISITS, MEAN = 0, 2, 3
    LATER, SLOT, PRIOR, PROOF, SIZE = 4, 8, 9, 10, 12


class Path:
    NODE, EDGE, CHANCES, CLOCK, SIZE = range(5)


FLOOR = -2 * ONE
_SOFTNESS = int(0.7 * ONE)
_DOUBT_OF_THE_UNTRIED = ONE // 10
# Where there is luck, the tree keeps close to the network, and an edge starts at its node's mean.
_LUCKY_BOLDNESS, _LUCKY_EVEN_PART, _LUCKY_VISITS = 3 * ONE // 2, ONE // 4, 4
_BOLDNESS, _EVEN_PART = 4 * ONE, int(0.6 * ONE)  # the rest of the prior goes by the network
# With no luck and many options, an edge goes by `Edge.LATER` until it has some hundred visits.
_WIDE, _WIDE_BOLDNESS, _LATER_REACH = 16, int(0.3 * ONE), 300


def deal_world() -> None:
    """Put world number `r.done` in place. All options of a round meet the same luck in it."""
    world = k.worlds + (r.done - r.done // r.world_count * r.world_count) * k.world_size
    copy_block(0, world, k.size)
    r.spent += 16 + (k.size >> 4)
    seed_game(mixed(r.seed) + r.done * GOLDEN)
    piles = world + k.size
    for at in range(piles + 1, piles + 1 + 2 * m[piles], 2):
        zone = m[at]
        for top in range(m[at + 1], 1, -1):
            other = zone + pick(top) + 1
            m[zone + top], m[other] = m[other], m[zone + top]


def explore(first: int) -> None:
    """One playout, which leaves each seat's result at `k.worths`. Unless -1, `first` opens it."""
    depth, is_new, end = 0, 0, m[DECISIONS] + 4 * DEEPEST
    if first >= 0:
        open_decision(r.seat)
        give_answer(first)
    while not m[STATUS] and not is_new and depth < DEEPEST and m[DECISIONS] < end:
        options, option = open_decision(0), 0
        if options > 1:
            node = _node_for(options)
            if not node:
                break
            is_new = not m[node + Node.ALL + Edge.VISITS] and (k.is_open or r.viewer == r.seat)
            option, at = _most_promising(node), k.path + depth * Path.SIZE
            m[at + Path.NODE], m[at + Path.CHANCES] = node, m[CHANCES]
            m[at + Path.EDGE] = node + Node.SIZE + option * Edge.SIZE
            m[at + Path.CLOCK] = r.clock
            depth += 1
        give_answer(option)
    proof, chances = final_winners() | 1 if m[STATUS] else 0, m[CHANCES]
    if r.is_lucky:
        play_out()
    else:
        play_out_at_random()
    for at in range(k.path + (depth - 1) * Path.SIZE, k.path - 1, -Path.SIZE):
        node = m[at + Path.NODE]
        worth = min(max(m[k.worths + m[node + Node.SEAT]] - FLOOR, 0), -3 * FLOOR)
        _count(node + Node.ALL, worth)
        _count(m[at + Path.EDGE], worth)
        if _is_wide(node):
            _count_later(node, m[at + Path.CLOCK], worth)
        if k.is_open and proof and chances == m[at + Path.CHANCES]:
            m[m[at + Path.EDGE] + Edge.PROOF] = proof
            m[node + Node.PROOF] = _proof_of(node)
        proof, chances = m[node + Node.PROOF], m[at + Path.CHANCES]
    r.root = m[k.path + Path.NODE] * (depth > 0)


def _count(edge: int, worth: int) -> None:
    wide[edge + Edge.TOTAL] += worth
    m[edge + Edge.VISITS] += 1
    m[edge + Edge.MEAN] = low_half(wide[edge + Edge.TOTAL] // m[edge + Edge.VISITS])


@inline
def _is_wide(node: int) -> int:
    return k.is_open and not r.is_lucky and m[node + Node.OPTIONS] >= _WIDE


def _count_later(node: int, since: int, worth: int) -> None:
    first = node + Node.SIZE
    for edge in range(first, first + m[node + Node.OPTIONS] * Edge.SIZE, Edge.SIZE):
        if m[m[edge + Edge.SLOT]] - since > 0:
            _count(edge + Edge.LATER, worth)


def _key(options: int) -> Long:
    if not k.is_open:
        return unsigned(sight_digest(r.viewer)) << 32 ^ mixed(
            long(options_digest(options) + names_digest()) + r.viewer
        )
    end = k.stack + m[STACK_USED]
    key = long(m[POSITION]) << 32 ^ m[end - 1]
    for at in range(STACK_USED, end - 1, 2):
        key = (key ^ key >> 29 ^ wide[at]) * GOLDEN
    r.spent += k.stack >> 3
    return mixed(key)


def _node_for(options: int) -> int:
    """Of the open decision. It is made if need be, and is 0 if there is no room for that."""
    key = _key(options)
    bucket = r.tree + 2 + (low_half(key) & BUCKETS - 1)
    node = m[bucket]
    while node and (wide[node + Node.KEY] != key or m[node + Node.OPTIONS] != options):
        node = m[node + Node.NEXT]
    size = Node.SIZE + options * Edge.SIZE
    if node or 2 + BUCKETS + m[r.tree] + size > TREE_SIZE:
        return node
    node = r.tree + 2 + BUCKETS + m[r.tree]
    m[r.tree] += size
    for at in range(node, node + size):
        m[at] = 0
    wide[node + Node.KEY], m[node + Node.NEXT], m[bucket] = key, m[bucket], node
    m[node + Node.SEAT], m[node + Node.OPTIONS] = r.viewer, options
    write_down(k.traces, options)
    total, even = weigh(k.traces, _SOFTNESS), select(r.is_lucky, _LUCKY_EVEN_PART, _EVEN_PART)
    for option in range(options):
        liked = low_half(long(m[k.odds + option]) * (ONE - even) // total)
        edge = node + Node.SIZE + option * Edge.SIZE
        m[edge + Edge.PRIOR] = liked + even // options + pick(8)
        m[edge + Edge.SLOT] = answer_slot(r.question, r.viewer, option_value(option, options))
    if k.is_open and not r.is_lucky and options < _WIDE:
        _prove_endings(node)
    return node


def _prove_endings(node: int) -> None:
    """Try each option of a new node, to see whether it ends the game."""
    copy_block(k.spare_world, 0, k.size)
    for option in range(m[node + Node.OPTIONS]):
        give_answer(option)
        if m[STATUS]:
            m[node + Node.SIZE + option * Edge.SIZE + Edge.PROOF] = final_winners() | 1
        copy_block(0, k.spare_world, k.size)


@inline
def _share(proof: int, seat: int) -> int:
    winners = proof & ~1
    won = count_bits(winners & m[k.sides + seat]) * (winners >> seat & 1)
    return ONE * won // max(count_bits(winners), 1)


def _most_promising(node: int) -> int:
    """By PUCT. A proven win is always taken, and a proven loss never while there is another way."""
    visits, mean = m[node + Node.ALL + Edge.VISITS], m[node + Node.ALL + Edge.MEAN]
    usual = select(r.is_lucky, _LUCKY_BOLDNESS, _BOLDNESS)
    is_wide, boldness = _is_wide(node), square_root(min(visits + 1, ONE - 1) << 16) << 8
    boldness = times(boldness, select(is_wide, _WIDE_BOLDNESS, usual))
    best, highest, seat = 0, -1_000 * ONE, m[node + Node.SEAT]
    r.spent += m[node + Node.OPTIONS]
    for option in range(m[node + Node.OPTIONS]):
        edge = node + Node.SIZE + option * Edge.SIZE
        tries = m[edge + Edge.VISITS]
        promise = select(tries, m[edge + Edge.MEAN], mean - _DOUBT_OF_THE_UNTRIED)
        if tries and r.is_lucky:
            blended = wide[edge + Edge.TOTAL] + _LUCKY_VISITS * mean
            promise = low_half(blended // (tries + _LUCKY_VISITS))
        if is_wide and m[edge + Edge.LATER + Edge.VISITS]:
            later = min(m[edge + Edge.LATER + Edge.VISITS], ONE >> 2)
            part = ONE * later // (later + tries + later * min(tries, ONE) // _LATER_REACH)
            promise += times(m[edge + Edge.LATER + Edge.MEAN] - promise, part)
        promise += times(boldness, m[edge + Edge.PRIOR]) // (tries + 1)
        if k.is_open and m[edge + Edge.PROOF]:
            share = _share(m[edge + Edge.PROOF], seat)
            if share == ONE:
                return option
            promise = select(share or not m[edge + Edge.PROOF] >> 1, promise, promise - 500 * ONE)
        if promise > highest:
            best, highest = option, promise
    return best


def _proof_of(node: int) -> int:
    best, highest, is_whole = 0, -1, True
    for option in range(m[node + Node.OPTIONS]):
        proof = m[node + Node.SIZE + option * Edge.SIZE + Edge.PROOF]
        worth = 2 * _share(proof, m[node + Node.SEAT]) + (proof == 1)
        is_whole &= proof != 0
        if proof and worth > highest:
            best, highest = proof, worth
    return select(is_whole or highest == 2 * ONE, best, 0)


def loses_at_once(first: int) -> int:
    """Whether the game is lost before the seat chooses again, if the next rival replies well."""
    open_decision(r.seat)
    give_answer(first)
    while not m[STATUS] and open_decision(0) == 1:
        give_answer(0)
    if m[STATUS] or m[k.sides + r.seat] >> r.viewer & 1 or m[k.sealed + m[POSITION]]:
        return _is_lost_unasked()
    copy_block(k.spare_world, 0, k.size)
    for reply in range(open_decision(0)):
        copy_block(0, k.spare_world, k.size)
        open_decision(0)
        give_answer(reply)
        if _is_lost_unasked():
            return True
    return False


def _is_lost_unasked() -> int:
    for _ in range(DEEPEST):
        if m[STATUS]:
            winners = final_winners()
            return not winners >> r.seat & 1 and (winners or k.together)
        options = open_decision(0)
        if options > 1 and m[k.sides + r.seat] >> r.viewer & 1:
            break
        give_answer(pick(options))
    return False
