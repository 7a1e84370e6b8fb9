"""How a game came out."""

from typing import NamedTuple

from rulewright.dsl.diagnostics import RulesError, series
from rulewright.dsl.graph.expressions import Expr, Op
from rulewright.interpreter.game import Game, compiled_game, game_state
from rulewright.interpreter.machine import Machine
from rulewright.interpreter.words.wording import capitalised
from rulewright.text import counted


class Scoreboard(NamedTuple):
    """Lists are by seat, with `None` for what the reader cannot know. `gains` are since the last
    time that `routine` ended."""

    title: str
    routine: str
    scores: list[int | None]
    parts: list[tuple[str, list[int | None]]]
    gains: list[int | None]


class Criterion(NamedTuple):
    """One key of `define winners`. It has a value for each seat that was still in the running."""

    highest: bool
    values: dict[int, int]


def scoreboard(
    machine: Machine, seat: int | None, title: str, routine: str, last: Scoreboard | None
) -> Scoreboard:
    graph = machine.table.graph

    def known(name: str, player: int) -> int | None:
        function = graph.functions[name]
        machine.memory[machine.executable.evaluator.temporary(function.parameters[0])] = player
        try:
            value, audience = machine.watched_value(function.body, pointing=False)
        except RulesError:
            return None
        return int(value) if machine.table.includes(audience, seat) else None

    seats = range(1, graph.players + 1)
    scores = [known("$score", player) for player in seats]
    parts = [
        (capitalised(p.label), [known(p.function, s) for s in seats]) for p in graph.score_parts
    ]
    pairs = zip(scores, last.scores if last else [None] * len(scores), strict=True)
    gains = [None if now is None or then is None else now - then for now, then in pairs]
    return Scoreboard(title, routine, scores, parts, gains)


def criteria(game: Game) -> list[Criterion]:
    """The keys that it took to find the winners, if they are the players or teams with the best."""
    machine, keys = game_state(game).machine, list[Expr]()
    table, ranked = machine.table, machine.table.graph.functions["winners"].body
    while ranked.op is Op.LOWEST:
        keys, ranked = [ranked, *keys], ranked.args[0]
    members = dict(zip(table.teams, table.graph.team_labels, strict=True))
    found: list[Criterion] = []
    for best in keys if ranked.type.base == "player" or members else ():
        rivals, key = machine.value(best.args[0]), best.args[1]
        if found and len(rivals) < 2:
            break
        highest = key.op is Op.SUBTRACT and key.args[0].op is Op.CONST and not key.args[0].value
        values: dict[int, int] = {}
        for rival in rivals:
            machine.memory[machine.executable.evaluator.temporary(best.value)] = rival
            seats = [rival] if ranked.type.base == "player" else members.get(rival, ())
            values |= dict.fromkeys(seats, int(machine.value(key.args[1] if highest else key)))
        found.append(Criterion(highest, values))
    return found


def score_parts(game: Game) -> list[tuple[str, list[int]]]:
    """Each part's label, and its value for each seat. With what modifiers do, they add up."""
    parts, values = compiled_game(game.rules).graph(game.players).score_parts, game.score_parts
    rows = [(capitalised(part.label), values[part.name]) for part in parts]
    rest = [score - sum(row[at] for _, row in rows) for at, score in enumerate(game.scores)]
    return [*rows, ("Other rules", rest)] if rows and any(rest) else rows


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
