"""How a game came out, as plain lines."""

from rulewright.dsl.diagnostics import series
from rulewright.interpreter.game import Game, compiled_game
from rulewright.text import counted


def score_table(game: Game) -> list[str]:
    """A column for each player, and a row for each part of the score."""
    from rich.cells import cell_len

    labels = {
        part.name: part.label for part in compiled_game(game.rules).graph(game.players).score_parts
    }
    parts = [(labels[name], values) for name, values in game.score_parts.items()]
    rows = [["", *game.names]]
    for label, values in (*parts, ("Score" if game.over else "Score so far", game.scores)):
        rows.append([label[:1].upper() + label[1:], *map(str, values)])
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    lines = []
    for row in rows:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        numbers = (gap + cell for gap, cell in zip(gaps[1:], row[1:], strict=True))
        lines.append("  ".join([row[0] + gaps[0], *numbers]))
    return lines


def verdict(game: Game) -> str:
    if not game.over:
        waiting = series([game.names[decision.player - 1] for decision in game.pending])
        return f"The game is not over: it waits for {waiting}."
    if not game.finished:
        made = counted(len(game.answers), "decision")
        return f"The game is unfinished: it reached the limit of {made}."
    winners = [game.names[seat - 1] for seat in game.winners]
    if len(winners) > 1:
        return f"{series(winners)} share the victory."
    return f"{winners[0]} wins." if winners else "Nobody wins."
