"""The scores of a game, as plain lines."""

from rulewright.interpreter.game import Game
from rulewright.play.outcome import score_parts


def score_table(game: Game) -> list[str]:
    """A column for each player, and a row for each part of the score."""
    from rich.cells import cell_len

    rows = [["", *game.names]]
    total = ("Score" if game.over else "Score so far", game.scores)
    rows += [[label, *map(str, values)] for label, values in (*score_parts(game), total)]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    lines = []
    for row in rows:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        numbers = (gap + cell for gap, cell in zip(gaps[1:], row[1:], strict=True))
        lines.append("  ".join([row[0] + gaps[0], *numbers]))
    return lines
