"""Games between bots under one ruleset: the same games that `rulewright run` plays."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from rulewright.bots.engines import FAST, new_engine
from rulewright.bots.mind import Mind, Progress
from rulewright.bots.random_bot import RandomBot
from rulewright.bots.seating import ask, prepare, seated
from rulewright.bots.situation import BotError, BotMaker
from rulewright.bots.strategy_bot import Follower, with_strategies
from rulewright.bots.trained_bot import Trained
from rulewright.dsl.diagnostics import RulesError
from rulewright.interpreter.engines.interface import Engine, Poll
from rulewright.interpreter.engines.outcomes import Outcome, OutcomeColumns
from rulewright.simulation.errors import SimulationError
from rulewright.thinking import thinking_engine

if TYPE_CHECKING:
    from rulewright.codegen.wasm.hosting.studying import StudyEngine


class Arena:
    """For one seating and one thread.

    Random bots, strategies and trained bots play inside an engine, with no Python.
    """

    def __init__(self, mind: Mind, makers: Sequence[BotMaker]) -> None:
        self.mind, self._makers = mind, makers
        own = [make for make in makers if make is not RandomBot and type(make) is not Follower]
        self.stages = sorted({make.stage for make in own if isinstance(make, Trained)})
        automas = mind.executable.graph.automas
        seats = range(1, mind.players + 1)
        self.open_seats = [seat for seat in seats if seat not in automas] or list(seats)
        self.is_unguided = not own
        self.is_guided = bool(own) and mind.engine_name == FAST
        self.is_guided &= all(isinstance(make, Trained) for make in own)

    def prepare(self, progress: Progress) -> None:
        prepare(self.mind, self._makers, progress)

    def play(self, seeds: range, poll: Poll) -> OutcomeColumns:
        if self.is_guided:
            self.guided.guide(self.networks)
            return self.guided.guided_outcomes(seeds, poll)
        if self.is_unguided:
            return self.engine.random_outcomes(seeds, poll)
        return self.engine.outcomes(seeds, lambda seed: self._game(seed, poll, self.engine))

    @property
    def networks(self) -> list[int]:
        """Each seat's, as `guided` numbers them."""
        stages = (make.stage if isinstance(make, Trained) else None for make in self._makers)
        return [0 if stage is None else self.stages.index(stage) + 1 for stage in stages]

    @cached_property
    def weights(self) -> list[bytes]:
        return [self.mind.engine(stage).weights for stage in self.stages]

    @cached_property
    def guided(self) -> "StudyEngine":
        """It has the network of each of `stages`."""
        mind = self.mind
        engine = thinking_engine(mind.rules, with_strategies(mind.executable, self._makers))
        engine.set_networks(self.weights)
        return engine

    @cached_property
    def engine(self) -> Engine:
        """The one whose records `play` gives."""
        if self.is_guided:
            return self.guided
        playing = with_strategies(self.mind.executable, self._makers if self.is_unguided else ())
        return new_engine(self.mind.engine_name, playing, counting=True)

    def fault(self, seed: int, poll: Poll) -> str:
        """The interpreter's message for a game that failed."""
        try:
            self._game(seed, poll, new_engine(self.mind.engine_name, self.mind.executable))
        except RulesError as error:
            return str(error)
        return "The game did not fail when it was played again. Is a bot's play left to chance?"

    def _game(self, seed: int, poll: Poll, engine: Engine) -> Outcome:
        """The bots are asked in a game of the interpreter's. The engine plays along, and counts."""
        bots = seated(self._makers, seed)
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
