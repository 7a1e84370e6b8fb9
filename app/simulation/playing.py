"""Games between bots under one ruleset: the same games that `rulewright run` plays."""

from collections.abc import Sequence

from rulewright.bots.engines import new_engine
from rulewright.bots.random_bot import RandomBot
from rulewright.bots.search import SearchBot
from rulewright.bots.search_worlds import TrialEngine, Worlds
from rulewright.bots.seating import ask, seated
from rulewright.bots.situation import BotError, BotMaker
from rulewright.bots.strategy_bot import Follower, with_strategies
from rulewright.dsl.diagnostics import RulesError
from rulewright.interpreter.engine import Poll
from rulewright.interpreter.game import Rules, compiled_game
from rulewright.interpreter.machine import Executable
from rulewright.interpreter.outcomes import Outcome, OutcomeColumns
from rulewright.simulation.errors import SimulationError


def _is_built_in(make: BotMaker) -> bool:
    return isinstance(make, Follower) or getattr(make, "func", make) in (RandomBot, SearchBot)


class Arena:
    """For one thread."""

    def __init__(self, rules: Rules, makers: Sequence[BotMaker], engine: str) -> None:
        executable = compiled_game(rules).built(Executable, len(makers))
        self._rules, self._makers, self.sides = rules, makers, executable.graph.sides
        self._trials = TrialEngine(executable, engine)  # the search bot knows no one's strategy
        self._at_random = all(make is RandomBot or isinstance(make, Follower) for make in makers)
        self._built_in = all(map(_is_built_in, makers))
        playing = with_strategies(executable, makers) if self._built_in else executable
        self._engine = new_engine(engine, playing, counting=True)

    def play(self, seeds: range, poll: Poll) -> OutcomeColumns:
        if self._at_random:
            return self._engine.random_outcomes(seeds, poll)
        return self._engine.outcomes(seeds, lambda seed: self._game(seed, poll))

    def fault(self, seed: int, poll: Poll) -> str:
        """The interpreter's message for a game that failed."""
        try:
            self._game(seed, poll)
        except RulesError as error:
            return str(error)
        return "The game did not fail when it was played again. Is a bot's play left to chance?"

    def _game(self, seed: int, poll: Poll) -> Outcome:
        try:
            self._play_out(seed, poll)
        except BotError as error:
            raise SimulationError(f"{error}\nThis was in the game with seed {seed}.") from error
        return self._engine.outcome()

    def _play_out(self, seed: int, poll: Poll) -> None:
        """Users' bots need views and names, so for them the interpreter plays along."""
        engine, bots = self._engine, seated(self._makers, seed)
        game = None if self._built_in else self._rules.new_game(len(bots), seed)
        engine.start(seed)
        while pending := engine.pending:
            poll()
            seat, options = pending[0].seat, pending[0].options
            bot = bots[seat - 1]
            if game:
                decision = game.decision
                option = ask(bot, game, decision, self._trials)
                game.choose(option)
                engine.answer(decision.options.index(option))
            elif isinstance(bot, SearchBot):
                engine.answer(bot.pick(Worlds(self._trials, engine.image(), seat), options))
            else:
                assert isinstance(bot, RandomBot)
                engine.answer(bot.pick(options))
