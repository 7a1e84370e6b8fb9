"""A game as `run` and `replay` print it: the log, the scores and the winners."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Annotated

import typer

from rulewright.cli.errors import Failure
from rulewright.dsl.diagnostics import RulesError
from rulewright.errors import UsageError
from rulewright.interpreter.game import Game, game_state
from rulewright.play.outcome import verdict
from rulewright.terminal.score_table import score_table
from rulewright.terminal.streams import say, say_json
from rulewright.titles import heading

Seat = Annotated[
    int | None,
    typer.Option("--seat", metavar="N", help="Show only what this seat saw. 0 is an onlooker."),
]
Trace = Annotated[
    bool,
    typer.Option("--trace", help="Show every choice, and the line of rules behind each event."),
]


def require_seat(seat: int | None, players: int) -> None:
    if seat is not None and not 0 <= seat <= players:
        raise UsageError(f"The seats are 1 to {players}, so there is no seat {seat}.")


def reproducible(error: RulesError, command: str) -> Failure:
    return Failure(f"{error}\n\nTo see this fault again:\n  {command}")


def say_log(game: Game, seat: int | None, *, trace: bool) -> None:
    seed = f". Seed: {game.seed}" if seat is None else ""
    say("\n".join([*heading(game.rules), f"Players: {', '.join(game.names)}{seed}"]))
    waiting = sorted(_notes(game, seat), key=lambda note: note[0])
    for lines, entry in enumerate(game.log(seat)):
        while waiting and waiting[0][0] <= lines:
            _say_note(waiting.pop(0)[1])
        if entry.minor and not trace:
            continue
        cause = f"  [{entry.variant}]" if entry.variant else ""
        if trace:
            cause = f"  [{entry.rule}, {entry.file}:{entry.line}]"
        say(f"\n{entry}{cause}" if entry.event == "phase" else f"  {entry}{cause}")
    for _, text in waiting:
        _say_note(text)


def _notes(game: Game, seat: int | None) -> Sequence[tuple[int, str]]:
    """A note may tell what a seat could not know."""
    return game_state(game).notes if seat is None else ()


def _say_note(text: str) -> None:
    """It may be a stranger's, so nothing in it may act on the terminal."""
    say(f"  >> Note: {' '.join(''.join(c if c.isprintable() else ' ' for c in text).split())}")


def say_outcome(
    game: Game, bots: Sequence[str], seat: int | None, *, as_json: bool, trace: bool
) -> None:
    """With a `seat`, nothing is shown that the seat may not know."""
    open_book = seat is None or game.over
    if as_json:
        notes = [{"lines": at, "text": text} for at, text in _notes(game, seat)]
        noted = {"notes": notes} if notes else {}
        say_json({**_as_data(game, bots, seat, open_book=open_book), **noted})
        return
    say_log(game, seat, trace=trace)
    say()
    if open_book:
        say("\n".join(score_table(game)))
        say()
    say(verdict(game))


def _as_data(
    game: Game, bots: Sequence[str], seat: int | None, *, open_book: bool
) -> dict[str, object]:
    return {
        "game": game.rules.name,
        "variants": game.rules.variants,
        "settings": game.rules.settings(game.players),
        "players": game.players,
        "names": game.names,
        "bots": bots,
        "seed": game.seed if seat is None else None,
        "over": game.over,
        "finished": game.finished,
        "decisions": len(game.answers),
        "scores": game.scores if open_book else [p.score for p in game.view(seat).players],
        "score_parts": game.score_parts if open_book else {},
        "winners": game.winners,
        "log": [asdict(entry) for entry in game.log(seat)],
    }
