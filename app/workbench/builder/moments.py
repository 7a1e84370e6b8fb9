"""Finding a game in which a house rule comes into play, to show that moment with and without it."""

import random
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rulewright.dsl.diagnostics import RulesError, series
from rulewright.interpreter.game import Game, Rules

MOST_GAMES = 300
_SECONDS = 6.0
_LINES_BEFORE, _LINES_AFTER = 4, 5
_MOST_OPTIONS = 8

Answers = Sequence[tuple[int, str]]
"""Each with the seat that gave it."""


@dataclass(frozen=True)
class Moment:
    """The two games part ways within the last of the `answers`, or at the question after it.

    Before then the host's log has `common` lines.
    """

    seed: int
    answers: Answers
    common: int
    before: list[str]
    with_it: list[str]
    without_it: list[str]
    lost_options: tuple[str, ...] = ()
    new_options: tuple[str, ...] = ()


def search(rules: Rules, usual: Rules, players: int, first_seed: int) -> tuple[Moment | None, int]:
    """The first moment that random players come to, and the number of games that it took.

    Raises `RulesError` if a game with the house rule meets a fault first.
    """
    deadline = time.monotonic() + _SECONDS
    for games, seed in enumerate(range(first_seed, first_seed + MOST_GAMES), 1):
        moment = moment_in(rules, usual, players, seed)
        if moment or time.monotonic() > deadline:
            return moment, games
    return None, MOST_GAMES


def moment_in(rules: Rules, usual: Rules, players: int, seed: int) -> Moment | None:
    games = new, old = rules.new_game(players, seed), usual.new_game(players, seed)
    choose, answers = random.Random(seed).choice, list[tuple[int, str]]()
    while not new.over and _question(new) == _question(old):
        seat, option = new.decision.player, choose(new.decision.options)
        try:
            old.choose(option)
        except RulesError:
            return None
        new.choose(option)
        answers.append((seat, option))
    # What only changes who sees something shows in a seat's log, and not in the host's.
    for reader in (None, 1):
        logs = [[entry.text for entry in game.log(reader) if not entry.minor] for game in games]
        if logs[0] != logs[1] or (reader and _standing(new) != _standing(old)):
            break
    else:
        return None
    pairs = enumerate(zip(*logs, strict=False))
    common = next((at for at, (a, b) in pairs if a != b), min(map(len, logs)))
    sequels = [list(_sequel(game, log[common:])) for game, log in zip(games, logs, strict=True)]
    before = logs[0][max(0, common - _LINES_BEFORE) : common]
    asked = [_question(game) for game in games]
    is_same_question = logs[0] == logs[1] and asked[0][:2] == asked[1][:2] != ()
    lost, gained = (
        tuple(o for o in a.decision.options if o not in b.decision.options)
        if is_same_question
        else ()
        for a, b in (games[::-1], games)
    )
    if (
        len(sequels[0]) <= _LINES_AFTER
        and not new.over
        and (gained or asked[0][:2] != asked[1][:2])
    ):
        sequels[0] += _taken(new, gained[0] if gained else new.decision.options[-1], reader)
    return Moment(seed, answers, common, before, sequels[0], sequels[1], lost, gained)


def _taken(game: Game, option: str, reader: int | None) -> list[str]:
    """What follows if the choice that the rule brings is taken."""
    label, told = game.decision.labels[game.decision.options.index(option)], len(game.log(reader))
    game.choose(option)
    lines = [entry.text for entry in game.log(reader)[told:] if not entry.minor]
    return [f"The answer is: {label}.", *lines[:_LINES_AFTER]]


def _question(game: Game) -> tuple[object, ...]:
    return () if game.over else (game.decision.player, game.decision.path, game.decision.options)


def _standing(game: Game) -> tuple[object, ...]:
    return (game.scores, game.winners) if game.over else _question(game)


def _sequel(game: Game, lines: Sequence[str]) -> Iterator[str]:
    yield from lines[:_LINES_AFTER]
    if len(lines) > _LINES_AFTER:
        return
    if game.over:
        scores = series([f"{name} {n}" for name, n in zip(game.names, game.scores, strict=True)])
        winners = series([game.names[seat - 1] for seat in game.winners]) or "nobody"
        yield f"The game ends with {scores}. It is won by {winners}."
    else:
        decision = game.decision
        labels = [*decision.labels[:_MOST_OPTIONS], *["…"] * (len(decision.labels) > _MOST_OPTIONS)]
        yield f"{game.names[decision.player - 1]} is asked: {decision.prompt} ({'; '.join(labels)})"
