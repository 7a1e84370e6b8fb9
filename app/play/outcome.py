"""How a game came out."""

from rulewright.dsl.diagnostics import series
from rulewright.interpreter.game import Game, compiled_game
from rulewright.interpreter.wording import capitalised
from rulewright.text import counted


def score_parts(game: Game) -> list[tuple[str, list[int]]]:
    """Each part's label, and its value for each seat."""
    parts, values = compiled_game(game.rules).graph(game.players).score_parts, game.score_parts
    return [(capitalised(part.label), values[part.name]) for part in parts]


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
