"""What any drawing of a view needs: its pieces, and a colour and a letter for each player."""

from collections.abc import Iterable, Iterator

from rulewright.codegen.looks import colours
from rulewright.interpreter.views import PieceView, PlayerView, Reading, View

# The terminal has a style for each, and the workbench a class in its style sheet.
COLOURS = colours.SEAT_COLOURS
seat_colours = colours.seat_colours


def _as_colour(word: str) -> str:
    return word.casefold().replace("gray", "grey")


def own_colour(player: PlayerView) -> str:
    """The colour that a player has taken in the game, or else their name, which may be one."""
    words = (r.value for r in player.state.values() if isinstance(r.value, str))
    return next((word for word in words if _as_colour(word) in COLOURS), player.name)


def seat_letters(names: Iterable[str]) -> list[str]:
    """Each player gets the first free letter of their name."""
    taken: list[str] = []
    for name in names:
        letters = (c for c in f"{name.upper()}ABCDEFGHIJKLMNOPQRSTUVWXYZ" if c.isalpha())
        taken.append(next(c for c in letters if c not in taken))
    return taken


def every_piece(view: View) -> Iterator[PieceView]:
    def inside(pieces: Iterable[PieceView]) -> Iterator[PieceView]:
        for piece in pieces:
            yield piece
            for zone in piece.zones.values():
                yield from inside(zone.pieces)

    for zones in (*(player.zones for player in view.players), view.zones):
        for zone in zones.values():
            yield from inside(zone.pieces)
    yield from inside(view.box)


def states_in_use(view: View) -> set[tuple[str, str]]:
    """By kind and name. A 0 is worth showing only if some piece of the kind has another number."""
    return {(p.kind, name) for p in every_piece(view) for name, r in p.state.items() if r.value}


def worth_showing(reading: Reading) -> bool:
    return not (reading.quiet or reading.value is False or reading.value in (None, []))


def clues_of(piece: PieceView) -> list[str]:
    """A piece that is in plain sight says so, lest a clue be read as what it is."""
    clues = ", ".join(
        f"{clue.label} {clue.text}" if isinstance(clue.value[0], int) else clue.text
        for clue in piece.clues.values()
    )
    return [f"told {clues}" if piece.row else clues] if clues else []
