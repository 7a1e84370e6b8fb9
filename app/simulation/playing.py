"""Games between bots under one ruleset: the same games that `rulewright run` plays."""

from collections.abc import Callable, Sequence
from functools import cached_property

from rulewright.bots.engines import FAST, new_engine
from rulewright.bots.mind import Mind, Progress
from rulewright.bots.random_bot import RandomBot
from rulewright.bots.seating import ask, prepare, seated
from rulewright.bots.situation import BotError, BotMaker
from rulewright.bots.strategy_bot import Follower, with_strategies
from rulewright.bots.trained_bot import Trained
from rulewright.dsl.diagnostics import RulesError
from rulewright.interpreter.engine import Engine, Poll
from rulewright.interpreter.game import Rules
from rulewright.interpreter.outcomes import Outcome, OutcomeColumns
from rulewright.simulation.errors import SimulationError
from rulewright.thinking import thinking_engine

_WholeGames = Callable[[Sequence[int], Poll], OutcomeColumns]


class Arena:
    """For one thread."""

    def __init__(self, rules: Rules, makers: Sequence[BotMaker], engine: str) -> None:
        self.mind = Mind(rules, len(makers), engine)
        self._makers, self.sides = makers, self.mind.executable.graph.sides

    def prepare(self, progress: Progress) -> None:
        prepare(self.mind, self._makers, progress)

    def play(self, seeds: range, poll: Poll) -> OutcomeColumns:
        if self._whole_games:
            return self._whole_games(seeds, poll)
        return self._engine.outcomes(seeds, lambda seed: self._game(seed, poll))

    def fault(self, seed: int, poll: Poll) -> str:
        """The interpreter's message for a game that failed."""
        try:
            self._game(seed, poll)
        except RulesError as error:
            return str(error)
        return "The game did not fail when it was played again. Is a bot's play left to chance?"

    @cached_property
    def _whole_games(self) -> _WholeGames | None:
        """Random bots, strategies and one network can play inside an engine, with no Python."""
        mind, makers = self.mind, self._makers
        trained = {make for make in makers if make is not RandomBot and type(make) is not Follower}
        if not trained:
            playing = with_strategies(mind.executable, makers)
            return new_engine(mind.engine_name, playing, counting=True).random_outcomes
        first, *others = trained
        if others or not isinstance(first, Trained) or mind.engine_name != FAST:
            return None
        engine = thinking_engine(
            mind.rules, with_strategies(mind.executable, makers), counting=True
        )
        engine.weights = mind.engine(first.stage).weights
        seats = sum(1 << seat for seat, make in enumerate(makers, 1) if make == first)
        return lambda seeds, poll: engine.guided_outcomes(seeds, seats, poll)

    @cached_property
    def _engine(self) -> Engine:
        return new_engine(self.mind.engine_name, self.mind.executable, counting=True)

    def _game(self, seed: int, poll: Poll) -> Outcome:
        """The bots are asked in a game of the interpreter's. The engine plays along, and counts."""
        engine, bots = self._engine, seated(self._makers, seed)
        game = self.mind.rules.new_game(len(bots), seed)
        engine.start(seed)
        try:
            while not game.over:
                poll()
                decision = game.decision
                option = ask(bots[decision.player - 1], game, decision, self.mind)
                game.choose(option)
                engine.answer(decision.options.index(option))
        except BotError as error:
            raise SimulationError(f"{error}\nThis was in the game with seed {seed}.") from error
        return engine.outcome()
