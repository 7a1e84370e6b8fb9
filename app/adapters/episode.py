"""What both adapters share: a game played by action numbers, and what it pays."""

import operator
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, SupportsIndex

from rulewright.adapters.actions import Actions, Menu
from rulewright.adapters.observations import OwnDecision
from rulewright.dsl.diagnostics import series
from rulewright.interpreter.game import Game, IllegalAnswer, Rules, compiled_game


def _outcome(game: Game) -> list[float]:
    """The winners share 1 and the others share -1, unless all or none have won.

    Those who play together get 1 each, or -1.
    """
    winners = game.winners
    if game.finished and compiled_game(game.rules).graph(game.players).together:
        return [1.0 if winners else -1.0] * game.players
    losers, seats = game.players - len(winners), range(1, game.players + 1)
    if not (winners and losers):
        return [0.0] * game.players
    return [1 / len(winners) if seat in winners else -1 / losers for seat in seats]


def _score(game: Game) -> list[float]:
    return [float(score) for score in game.scores]


def _penalty(game: Game) -> list[float]:
    return [float(-score) for score in game.scores]


_PAYOFFS: dict[str, Callable[[Game], list[float]]] = {
    "outcome": _outcome,
    "score": _score,
    "penalty": _penalty,
}


def payoff_named(name: str) -> Callable[[Game], list[float]]:
    """What each seat gets from a game that is over."""
    if name not in _PAYOFFS:
        known = series([repr(known) for known in _PAYOFFS], "or")
        raise ValueError(f"There is no payoff {name!r}. Use {known}.")
    return _PAYOFFS[name]


@dataclass
class Episode:
    """`seat` is the one to act, or 0 at the end. Sealed decisions are put to one seat at a time."""

    game: Game
    actions: Actions
    seat: int = 0
    page: int = 0
    run: tuple[int, ...] = ()
    menu: Menu = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._look()

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle holds the seed and the answers, from which the game is played again."""
        game, place = self.game, (self.actions, self.seat, self.page, self.run)
        return _replayed, (game.rules, game.players, game.seed, game.answers, *place)

    def __deepcopy__(self, _memo: object) -> "Episode":
        return replace(self, game=self.game.copy())

    def option_of(self, action: SupportsIndex) -> str | None:
        """What a legal action answers, or `None` if it turns the page."""
        try:
            return self.menu[operator.index(action)]
        except (KeyError, TypeError):
            legal = series([f"{a} ({self.actions.names[a]})" for a in self.menu], "or")
            advice = f"Seat {self.seat} can take {legal}." if self.menu else "The game is over."
            options = tuple(option for option in self.menu.values() if option)
            raise IllegalAnswer(f"Action {action} is not legal. {advice}", options) from None

    def act(self, action: SupportsIndex) -> None:
        """On any error the episode is unchanged."""
        if (option := self.option_of(action)) is None:
            self.page += 1
        else:
            self.game.choose(option)
            self.page, self.run = 0, (*self.run, operator.index(action))
        self._look()

    def decision_of(self, seat: int) -> OwnDecision | None:
        if seat != self.seat:
            return None
        return OwnDecision(self.game.decision.path, self.menu, self.page, self.run)

    def _look(self) -> None:
        decision = None if self.game.over else self.game.decision
        if (seat := decision.player if decision else 0) != self.seat:
            self.seat, self.run = seat, ()
        self.menu = self.actions.menu(decision.options, self.page) if decision else {}


def _replayed(
    rules: Rules, players: int, seed: int, answers: list[tuple[int, str, str]], *place: Any
) -> Episode:
    game = rules.new_game(players, seed)
    for seat, _, option in answers:
        game.choose(option, seat)
    return Episode(game, *place)
