"""Chance: the one generator that both engines use, and the sources that can stand in for it."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from rulewright.dsl.diagnostics import series
from rulewright.dsl.graph.model import GENERATOR
from rulewright.interpreter.tabletop import Memory

GOLDEN = 0x9E37_79B9_7F4A_7C15
# The players' stream is a 64-bit linear congruential generator, with Knuth's constants.
STREAM_MULTIPLIER = 6_364_136_223_846_793_005
STREAM_INCREMENT = 1_442_695_040_888_963_407
_WORD = 0xFFFF_FFFF
_DOUBLE_WORD = 0xFFFF_FFFF_FFFF_FFFF
_SIGN = 0x8000_0000

Outcome = int | str | Sequence[str]


class ChanceError(ValueError):
    """A source gave an outcome that cannot happen."""


@dataclass(frozen=True)
class ChanceRequest:
    """The game's `number`th call on chance, counting from 0.

    A `roll` wants a number from 1 to `sides`. A `pick` wants one of `pieces`, and a `shuffle` all
    of them, bottom first. Pieces are row names; `coin#2` is the second `coin` among them.
    """

    number: int
    action: Literal["roll", "pick", "shuffle"]
    sides: int = 0
    pieces: tuple[str, ...] = ()


class ChanceSource(Protocol):
    def outcome(self, request: ChanceRequest) -> Outcome | None:
        """`None` leaves it to the seeded generator. Copies of a game share their source."""


class ScriptedChance:
    """Gives these outcomes in order, and then leaves the rest to the seeded generator."""

    def __init__(self, outcomes: Iterable[Outcome | None], first: int = 0) -> None:
        self._outcomes = dict(enumerate(outcomes, first))

    def outcome(self, request: ChanceRequest) -> Outcome | None:
        return self._outcomes.get(request.number)


def chosen_or_fresh(seed: int | None) -> int:
    return random.SystemRandom().getrandbits(32) if seed is None else seed


def seed_generator(m: Memory, seed: int) -> None:
    """Fill the generator's four words from two outputs of SplitMix64, low half first."""
    for half in range(2):
        seed = seed + GOLDEN & _DOUBLE_WORD
        mixed = (seed ^ seed >> 30) * 0xBF58_476D_1CE4_E5B9 & _DOUBLE_WORD
        mixed = (mixed ^ mixed >> 27) * 0x94D0_49BB_1331_11EB & _DOUBLE_WORD
        mixed ^= mixed >> 31
        at = GENERATOR + 2 * half
        m[at : at + 2] = _signed((mixed & _WORD, mixed >> 32))


class RandomStream:
    """The choices of the random players in the game with this seed.

    They take one `pick` for every decision, even if it has one option, and always answer the first
    open decision.
    """

    def __init__(self, seed: int) -> None:
        # The third output of SplitMix64, after the two that seed the game.
        header = [0] * (GENERATOR + 4)
        seed_generator(header, seed + 2 * GOLDEN)
        low, high = header[GENERATOR : GENERATOR + 2]
        self._state = high << 32 | low % 2**32

    def pick(self, options: int) -> int:
        self._state = (self._state * STREAM_MULTIPLIER + STREAM_INCREMENT) % 2**64
        return (self._state >> 32) * options >> 32


def draw(m: Memory, bounds: Iterable[int]) -> list[int]:
    """A number below each bound: the next xoshiro128** output times the bound, over 2^32."""
    a, b, c, d = (word & _WORD for word in m[GENERATOR : GENERATOR + 4])
    numbers = []
    for bound in bounds:
        x = b * 5 & _WORD
        numbers.append(((x << 7 | x >> 25) * 9 & _WORD) * bound >> 32)
        shifted = b << 9 & _WORD
        c ^= a
        d ^= b
        b ^= c
        a ^= d
        c ^= shifted
        d = (d << 11 | d >> 21) & _WORD
    m[GENERATOR : GENERATOR + 4] = _signed((a, b, c, d))
    return numbers


def drawn_order(m: Memory, count: int) -> list[int]:
    """A Fisher-Yates shuffle of `range(count)`, working down from the top."""
    order = list(range(count))
    for top, other in zip(range(count - 1, 0, -1), draw(m, range(count, 1, -1)), strict=True):
        order[top], order[other] = order[other], order[top]
    return order


def told_apart(names: Iterable[str]) -> tuple[str, ...]:
    counts: dict[str, int] = {}
    unique = []
    for name in names:
        counts[name] = count = counts.get(name, 0) + 1
        unique.append(name if count == 1 else f"{name}#{count}")
    return tuple(unique)


def interpret(request: ChanceRequest, outcome: Outcome) -> list[int]:
    """An outcome as numbers from 0: the face, the piece picked, or the new order."""
    if request.action == "roll":
        if type(outcome) is not int or not 1 <= outcome <= request.sides:
            raise ChanceError(f"A die with {request.sides} sides cannot show {outcome!r}.")
        return [outcome - 1]
    names = [outcome] if isinstance(outcome, int | str) else outcome
    wanted = 1 if request.action == "pick" else len(request.pieces)
    if len(names) != wanted:
        raise ChanceError(f"This {request.action} needs {wanted} pieces, not {len(names)}.")
    left = {name: at for at, name in enumerate(request.pieces)}
    order = []
    for name in names:
        found = name if name in left else next((n for n in left if n.split("#")[0] == name), None)
        if not isinstance(found, str):
            rest = series(sorted({n.split("#")[0] for n in left}))
            raise ChanceError(f"This {request.action} has no {name!r} left, only {rest}.")
        order.append(left.pop(found))
    return order


def _signed(words: Iterable[int]) -> list[int]:
    return [(word ^ _SIGN) - _SIGN for word in words]
