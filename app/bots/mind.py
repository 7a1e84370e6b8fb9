"""What the bots that think share, for one ruleset and number of players: engines and networks."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import TYPE_CHECKING

from rulewright.bots import networks
from rulewright.bots.engines import FAST
from rulewright.dsl.diagnostics import RulesError
from rulewright.interpreter.engines.interface import Engine
from rulewright.interpreter.engines.reference import ReferenceEngine
from rulewright.interpreter.game import Rules, compiled_game
from rulewright.interpreter.machine import Executable
from rulewright.interpreter.worlds.retracing import ReferenceRetracer, Retracer
from rulewright.thinking import FastRetracer, blank_engine, kept_by_thread, thinking_engine

if TYPE_CHECKING:
    from rulewright.codegen.wasm.hosting.thinking import ThinkingEngine

_PROFILED_GAMES = 12

Progress = Callable[[float], object]
"""It is told what part of the training is done, and stops it by raising."""


@dataclass(frozen=True)
class Scoring:
    """What a few random games tell. `usual_lead` is the mean gap from highest score to lowest."""

    lowest_wins: bool
    usual_lead: float


class Mind:
    """For one thread. If it is `in_play`, it never trains for longer than the first stage.

    `blind_decisions` counts those that were made without search, for want of a world.
    """

    def __init__(
        self, rules: Rules, players: int, engine: str = FAST, in_play: bool = False
    ) -> None:
        self.rules, self.engine_name, self._in_play = rules, engine, in_play
        self.players = players
        self.executable = compiled_game(rules).built(Executable, players)
        self.blind_decisions = 0
        self._engines: dict[int, ThinkingEngine] = {}

    @cached_property
    def scoring(self) -> Scoring:
        engine: Engine = ReferenceEngine(self.executable)
        if self.engine_name == FAST:
            engine = blank_engine(self.rules, self.players)
        outcomes = []
        for seed in range(_PROFILED_GAMES):
            with suppress(RulesError):
                outcomes.append(engine.random_game(seed))
        ahead = sum(o.scores[seat - 1] - fmean(o.scores) for o in outcomes for seat in o.winners)
        lead = fmean([max(o.scores) - min(o.scores) for o in outcomes] or [0])
        return Scoring(ahead < -1e-9, max(1.0, lead))

    @property
    def retracer(self) -> Retracer:
        if self.engine_name == FAST:
            return FastRetracer(self.rules, self.players)
        return ReferenceRetracer(self.executable)

    def engine(self, stage: int, progress: Progress = lambda _done: None) -> "ThinkingEngine":
        """With the network of that stage of training. In play, with the best that there is."""
        if self._in_play:
            stored = (
                s for s in range(stage + 1) if s in self._engines or networks.has(self.key, s)
            )
            stage = max(stored, default=0)
        if stage not in self._engines:
            engine = thinking_engine(self.rules, self.executable)
            engine.aim(self.scoring.lowest_wins)
            if not networks.load(engine, self.key, stage):
                self._train(engine, stage, progress)
                networks.store(engine, self.key, stage)
            self._engines[stage] = engine
        return self._engines[stage]

    def _train(self, engine: "ThinkingEngine", stage: int, progress: Progress) -> None:
        """A variant goes on from its base's network, and a base from its stage before."""
        share = 0.5 if self._base else 0.1 * bool(stage)
        if self._base or stage:
            teacher, lesson = (self._base, stage) if self._base else (self, stage - 1)
            engine.weights = teacher.engine(lesson, lambda done: progress(done * share)).weights
        if self._base:
            engine.loosen()
        networks.train(engine, stage, lambda done: progress(share + done * (1 - share)))

    @cached_property
    def _base(self) -> "Mind | None":
        """Rules that play just as their base does have none, and so get the very same bots."""
        compiled, players = compiled_game(self.rules), self.players
        if self.rules.variants or compiled.settings:
            with suppress(RulesError):
                base = Rules(
                    compiled.archive.sealed(), compiled.ruleset.game.header.span.source.name
                )
                if players in base.players:
                    mind = Mind(base, players)
                    return mind if mind.key != self._fingerprint else None
        return None

    @cached_property
    def key(self) -> str:
        """It changes with all that training depends on."""
        return self._fingerprint + (self._base.key[:8] if self._base else "")

    @property
    def _fingerprint(self) -> str:
        return blank_engine(self.rules, self.players).fingerprint


@kept_by_thread
def mind_in_play(rules: Rules, players: int) -> Mind:
    return Mind(rules, players, in_play=True)
