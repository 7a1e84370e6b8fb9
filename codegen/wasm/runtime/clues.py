"""What seats know that pieces are not, as in `interpreter/tabletop.py`. See `model.CLUES`."""

from rulewright.codegen.wasm.runtime.base import NUMBERED, Kind, inline, k, m


@inline
def _masks(kind: int, piece: int) -> int:
    return m[kind + Kind.CLUES] + piece * m[kind + Kind.CLUE_STRIDE]


@inline
def _mask(kind: int, piece: int, row: int) -> int:
    return _masks(kind, piece) + 1 + row - m[kind + Kind.FIRST_ROW]


def give(kind: int, piece: int, rows: int, count: int, seats: int) -> None:
    for n in range(count):
        m[_mask(kind, piece, m[rows + n])] |= seats


def forget(kind: int, pieces: int, count: int, moving: int) -> None:
    for n in range(count):
        zone = m[k.places + m[pieces + n]]
        if moving and not m[k.zone_facts + zone] & NUMBERED:
            for at in range(zone + 1, zone + 1 + m[zone]):
                _clear_clues(kind, m[at])
        else:
            _clear_clues(kind, m[pieces + n])


def _clear_clues(kind: int, piece: int) -> None:
    first = _masks(kind, piece)
    for at in range(first, first + m[kind + Kind.CLUE_STRIDE]):
        m[at] = 0
