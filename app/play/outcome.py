"""How a game came out."""

from rulewright.dsl.diagnostics import series
from rulewright.interpreter.game import Game, compiled_game
from rulewright.interpreter.wording import capitalised
from rulewright.text import counted


def score_parts(game: Game) -> list[tuple[str, list[int]]]:
    """Each part's label, and its value for each seat."""
    parts, values = compiled_game(game.rules).graph(game.players).score_parts, game.score_parts
    return [(capitalised(part.label), values[part.name]) for part in parts]


def is_draw(game: Game) -> bool:
    """Whether every one of several rivals is among the winners."""
    together = compiled_game(game.rules).graph(game.players).together
    return not together and len(game.winners) == game.players


def verdict(game: Game) -> str:
    if not game.over:
        waiting = series([game.names[decision.player - 1] for decision in game.pending])
        return f"The game is not over: it waits for {waiting}."
    if not game.finished:
        made = counted(len(game.answers), "decision")
        return f"The game is unfinished: it reached the limit of {made}."
    graph, won = compiled_game(game.rules).graph(game.players), game.winners
    if graph.together:
        return f"{'Everyone' if game.players > 1 else game.names[0]} {'wins' if won else 'loses'}."
    if is_draw(game):
        return "The game is a draw."
    winners = series([game.names[seat - 1] for seat in won])
    for seats, label in graph.team_labels.items():
        if list(seats) == won:
            return f"The winning team is {label}{'' if label == winners else f': {winners}'}."
    if len(won) > 1:
        return f"{winners} share the victory."
    return f"{winners} wins." if won else "Nobody wins."
