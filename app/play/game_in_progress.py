"""A game with a person or a bot in each seat."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from rulewright.bots import Bot, ask, maker_of, stream_for
from rulewright.interpreter import saves
from rulewright.interpreter.game import Decision, Game, compiled_game, game_state
from rulewright.interpreter.game_state import CannotUndo
from rulewright.interpreter.narrator import LogEntry
from rulewright.interpreter.worlds.sight import has_secrets
from rulewright.play.seats import DEFAULT_BOT, ONLOOKER, PERSON


class GameInProgress:
    """`seating` has `PERSON` or a bot's name for each seat.

    `bots` last the whole game. Any other seat's bot must be built in, and is made afresh for each
    decision, so that the saved game is all there is to know.
    """

    def __init__(
        self, game: Game, seating: Sequence[str], bots: Mapping[int, Bot] | None = None
    ) -> None:
        self.game, self.seating, self._bots = game, list(seating), bots or {}
        self.people = [seat for seat, who in enumerate(seating, 1) if who == PERSON]

    def decision_of(self, seat: int | None) -> Decision | None:
        return next((decision for decision in self.game.pending if decision.player == seat), None)

    def is_automatic(self, decision: Decision) -> bool:
        return decision.player not in self.people or decision.forced

    def automatic_answer(self, decision: Decision) -> str:
        if bot := self._bots.get(decision.player):
            return ask(bot, self.game, decision)
        if len(decision.options) == 1:
            return decision.options[0]
        return self.hint(decision, self.seating[decision.player - 1])

    def hint(self, decision: Decision, bot: str = DEFAULT_BOT) -> str:
        """What a built-in bot would do, knowing only what the seat knows."""
        make = maker_of(bot, self.game.rules, python=False)
        adviser = make(stream_for(self.game, decision.player))
        return ask(adviser, self.game, decision)

    def prepare_undo(self) -> None:
        """Called before each question, it leaves an undo only the last few answers to go over."""
        game_state(self.game).tracer()

    def undo(self, seat: int | None) -> None:
        """Raises `CannotUndo`, as it does for no seat at all."""
        if seat is None:
            raise CannotUndo("There is no answer to take back.")
        self.game.undo(seat)

    def undo_last(self) -> None:
        """Take back the last answer that any person gave, with the bots' answers since."""
        game, answers = self.game.copy(), self.game.answers
        game.undo()
        while (seat := answers[len(game.answers)][0]) not in self.people:
            game.undo()
        self.undo(seat)

    def has_secrets(self) -> bool:
        """Whether people at one screen must take turns to look at it."""
        game = self.game
        if any(decision.sealed for decision in game.pending):
            return True
        machine = game_state(game).machine
        table, people = machine.table, sum(1 << seat for seat in self.people)
        if not compiled_game(game.rules).built(has_secrets, game.players):
            return False
        marks = machine.memory[table.seen : table.seen + len(table.kinds)]
        if any(mark & people and not table.includes(mark, ONLOOKER) for mark in marks):
            return True
        view, log = game.view(ONLOOKER), shown_log(game, ONLOOKER)
        return any(
            shown_log(game, seat) != log or replace(game.view(seat), seat=ONLOOKER) != view
            for seat in self.people
        )

    def saved(self, folder: Path | None = None) -> str:
        return saves.dumps(self.game, self.seating, folder=folder)


def shown_log(game: Game, seat: int | None) -> list[LogEntry]:
    return [entry for entry in game.log(seat) if not entry.minor]
