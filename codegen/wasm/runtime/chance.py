"""The game's generator, as in `interpreter/chance.py`, and the random players' own."""

from rulewright.codegen.wasm.runtime.base import (
    Long,
    inline,
    low_half,
    m,
    r,
    rotated,
    unsigned,
    wide,
)
from rulewright.dsl.graph.model import CHANCES, GENERATOR
from rulewright.interpreter.chance import GOLDEN, STREAM_INCREMENT, STREAM_MULTIPLIER


@inline
def mixed(seed: Long) -> Long:
    """The output function of SplitMix64."""
    once = (seed ^ seed >> 30) * 0xBF58_476D_1CE4_E5B9
    twice = (once ^ once >> 27) * 0x94D0_49BB_1331_11EB
    return twice ^ twice >> 31


def seed_game(seed: Long) -> None:
    """The players' stream starts from the output after the two that the game takes."""
    wide[GENERATOR] = mixed(seed + GOLDEN)
    wide[GENERATOR + 2] = mixed(seed + 2 * GOLDEN)
    r.stream = mixed(seed + 3 * GOLDEN)


@inline
def pick(bound: int) -> int:
    """A number below the bound, from the players' stream."""
    state = r.stream * STREAM_MULTIPLIER + STREAM_INCREMENT
    r.stream = state
    return low_half((state >> 32) * unsigned(bound) >> 32)


@inline
def draw(bound: int) -> int:
    """A number below the bound, from the game's generator."""
    a, b = m[GENERATOR], m[GENERATOR + 1]
    c, d = m[GENERATOR + 2] ^ a, m[GENERATOR + 3] ^ b
    m[GENERATOR] = a ^ d
    m[GENERATOR + 1] = b ^ c
    m[GENERATOR + 2] = c ^ b << 9
    m[GENERATOR + 3] = rotated(d, 11)
    return low_half(unsigned(rotated(b * 5, 7) * 9) * unsigned(bound) >> 32)


@inline
def request(bound: int) -> int:
    m[CHANCES] += 1
    return draw(bound)


def shuffle(zone: int) -> None:
    count = m[zone]
    m[CHANCES] += count > 1
    for top in range(count, 1, -1):
        other = zone + draw(top)
        m[zone + top], m[other + 1] = m[other + 1], m[zone + top]
